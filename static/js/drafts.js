// A change of language loads the page again. What has been typed goes along, within this tab.
(() => {
  const fields = () => [...document.querySelectorAll("main :is(textarea, input:not([type=hidden], [type=password], [type=file], [type=checkbox], [type=radio]))")];
  const nameOf = (field) => `${field.form?.getAttribute("action")} ${field.name} ${field.form?.elements.do?.value}`;

  document.querySelector("a[lang]")?.addEventListener("click", () => {
    const typed = fields().filter((field) => field.value);
    sessionStorage.draft = JSON.stringify(Object.fromEntries(typed.map((field) => [nameOf(field), field.value])));
  });

  const draft = JSON.parse(sessionStorage.draft ?? "{}");
  sessionStorage.removeItem("draft");
  for (const field of fields()) {
    if (draft[nameOf(field)] === undefined || draft[nameOf(field)] === field.value) continue;
    field.value = draft[nameOf(field)];
    field.closest("details")?.setAttribute("open", "");
  }
})();
