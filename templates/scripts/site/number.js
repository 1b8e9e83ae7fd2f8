// Shows the working of a number beside it. Without this script the number links to its formula.
(() => {
  /** @type {{number: HTMLElement, card: HTMLElement} | null} */
  let open = null;

  function close() {
    open?.number.setAttribute("aria-expanded", "false");
    open?.card.remove();
    open = null;
  }

  /** @param {HTMLElement} number */
  function describe(number) {
    const { element } = window.sourcedive;
    const list = element("dl", "", element("dt", "", "Expression"), element("dd", "", element("code", "", number.title)));
    const exact = number.querySelector("data")?.value;
    if (exact) {
      const spelled = number.dataset.mean ? exact.replace("..", " to ") : exact;
      list.append(element("dt", "", "Exactly"), element("dd", "", spelled));
    }
    if (number.dataset.mean) list.append(element("dt", "", "Mean"), element("dd", "", number.dataset.mean));
    // Addresses are percent-encoded, so spaces can separate them.
    const addresses = (number.dataset.working ?? "").split(" ").filter(Boolean);
    if (addresses.length > 0) list.append(element("dt", "", addresses.length > 1 ? "Formulas" : "Formula"));
    for (const address of addresses) {
      const link = element("a", "", decodeURIComponent(address.slice(address.indexOf("#def.") + "#def.".length)));
      link.setAttribute("href", address);
      list.append(element("dd", "", link));
    }
    const card = element("div", "working", list);
    card.tabIndex = -1;
    card.setAttribute("role", "dialog");
    card.setAttribute("aria-label", `The working of ${number.textContent}`);
    return card;
  }

  /** @param {HTMLElement} number */
  function show(number) {
    const card = describe(number);
    // In the body, no table that scrolls can clip the card.
    document.body.append(card);
    const margin = 8;
    const box = number.getBoundingClientRect();
    const left = Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - margin);
    const above = box.top - card.offsetHeight - margin;
    const fitsBelow = box.bottom + card.offsetHeight + margin < innerHeight;
    card.style.left = `${scrollX + Math.max(margin, left)}px`;
    card.style.top = `${scrollY + (fitsBelow || above < 0 ? box.bottom + margin : above)}px`;
    number.setAttribute("aria-expanded", "true");
    open = { number, card };
    card.focus({ preventScroll: true });
  }

  for (const number of document.querySelectorAll("[data-working]")) {
    if (!(number instanceof HTMLElement)) continue;
    number.tabIndex = 0;
    number.setAttribute("role", "button");
    number.setAttribute("aria-haspopup", "dialog");
    number.setAttribute("aria-expanded", "false");
    /** @param {Event} event */
    const toggle = (event) => {
      event.preventDefault();
      const wasOpen = open?.number === number;
      close();
      if (!wasOpen) show(number);
    };
    number.addEventListener("click", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.shiftKey) toggle(event);
    });
    number.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") toggle(event);
    });
  }

  // Not every browser opens a folded formula when a link leads into it.
  function unfoldTarget() {
    const folded = document.querySelector(".definition:target")?.closest("details");
    if (!folded || folded.open) return;
    folded.open = true;
    document.querySelector(":target")?.scrollIntoView();
  }
  addEventListener("hashchange", unfoldTarget);
  addEventListener("load", unfoldTarget);

  document.addEventListener("click", ({ target }) => {
    if (!open || !(target instanceof Element) || open.number.contains(target)) return;
    if (!open.card.contains(target) || target.closest("a")) close();
  });
  document.addEventListener("keydown", (event) => {
    if (!open) return;
    // The card is last in the page, so a Tab that leaves it has to be led back to the text.
    const stops = [open.card, ...open.card.querySelectorAll("a")];
    const leaves = event.key === "Tab" && event.target === stops.at(event.shiftKey ? 0 : -1);
    if (event.key !== "Escape" && !leaves) return;
    open.number.focus();
    close();
  });
})();
