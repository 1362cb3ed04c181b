// The mapper's result follows its form as that is filled in. Nothing is saved until the form is sent.
(() => {
  const form = document.querySelector("[data-preview]")?.previousElementSibling;
  let timer, asking;

  async function preview() {
    asking?.abort();
    asking = new AbortController();
    const body = new URLSearchParams(new FormData(form));
    body.set("then", "preview");
    body.delete("drawn"); // it changes nothing, so no answer need be kept
    const answer = await fetch(form.action, { method: "POST", body, signal: asking.signal });
    const result = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("[data-preview]");
    if (answer.ok && result) document.querySelector("[data-preview]").replaceWith(result);
  }

  form?.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => preview().catch(() => {}), 300); // the last result stays
  });
})();
