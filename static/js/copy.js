// A button with data-copied copies what stands before it. It stays hidden where
// the browser offers no clipboard, as over plain HTTP.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copied]") : []) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = label), 2000);
  });
}
