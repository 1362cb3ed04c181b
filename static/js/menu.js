// On a phone the menu is one line that scrolls. It starts at the present page.
for (const item of document.querySelectorAll("#menu [aria-current]")) {
  const menu = item.closest("#menu");
  menu.scrollLeft = item.offsetLeft - (menu.clientWidth - item.offsetWidth) / 2;
}
