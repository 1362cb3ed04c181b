// A page whose body has data-live fetches itself again every few seconds, and
// changes only the nodes that differ. So focus, scroll, ticks and open details
// stay as the reader left them. Forms marked data-still are never touched.
(() => {
  const pause = document.body.hasAttribute("data-brisk") ? 1000 : 3000;
  const regions = ["menu", "main"];
  let aimedAt = 0;
  let hasTyped = false;

  function patch(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    } else if (!old.hasAttribute("data-still")) {
      patchAttributes(old, fresh);
      patchChildren(old, fresh);
    }
  }

  function patchAttributes(old, fresh) {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
  }

  // Children are paired by id, or else by tag and order. The leftovers go first,
  // so that no survivor has to move: moving a node takes its focus away.
  function patchChildren(old, fresh) {
    const unpaired = [...old.childNodes];
    const pairs = [...fresh.childNodes].map((node) => {
      const index = unpaired.findIndex((other) => other.nodeName === node.nodeName && other.id === node.id);
      return [index < 0 ? null : unpaired.splice(index, 1)[0], node];
    });
    // A ticked row stays, or a button that was meant for it would act on the whole list.
    const ticked = unpaired.filter((node) => node.querySelector?.("tbody input:checked"));
    unpaired.forEach((node) => (ticked.includes(node) ? node.classList.add("gone") : node.remove()));

    let place = old.firstChild;
    for (const [kept, node] of pairs) {
      while (ticked.includes(place)) place = place.nextSibling;
      if (kept) patch(kept, node);
      else if (node.id) node.classList.add("arrived");
      if (kept && kept === place) place = place.nextSibling;
      else old.insertBefore(kept ?? node, place);
    }
  }

  // Rows must not slide away under a pointer, nor text change while it is being copied.
  function readerIsBusy() {
    return document.hidden || Date.now() - aimedAt < 1500 || !getSelection().isCollapsed;
  }

  async function refresh() {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(20000) });
    if (answer.redirected && !hasTyped) return location.reload(); // the session has ended
    if (answer.redirected || !answer.ok) throw new Error(answer.statusText);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (readerIsBusy()) return;
    const focused = document.activeElement;
    for (const id of regions) patch(document.getElementById(id), page.getElementById(id));
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    document.body.toggleAttribute("data-live", page.body.hasAttribute("data-live"));
  }

  function showPulse(alive) {
    document.getElementById("pulse-live").hidden = !alive;
    document.getElementById("pulse-lost").hidden = alive;
  }

  async function loop() {
    if (!readerIsBusy()) await refresh().then(() => showPulse(true), () => showPulse(false));
    if (document.body.hasAttribute("data-live")) setTimeout(loop, pause);
    else document.getElementById("pulse-live").hidden = true; // nothing more will change
  }

  if (document.body.hasAttribute("data-live")) {
    document.addEventListener("pointermove", (event) => {
      if (event.target.closest?.("tbody")) aimedAt = Date.now();
    });
    document.addEventListener("input", () => (hasTyped = true));
    showPulse(true);
    setTimeout(loop, pause);
  }
})();
