// The box in a table's header ticks its every row. Its attribute names their boxes.
for (const all of document.querySelectorAll("[data-tick-all]")) all.hidden = false;

document.addEventListener("change", ({ target }) => {
  const table = target.closest("table");
  const all = table?.querySelector("[data-tick-all]");
  if (!all) return;
  const rows = [...table.querySelectorAll(`[name="${all.dataset.tickAll}"]`)];
  if (target === all) rows.forEach((row) => (row.checked = all.checked));
  const ticked = rows.filter((row) => row.checked).length;
  all.checked = ticked === rows.length;
  all.indeterminate = ticked > 0 && !all.checked;
});
