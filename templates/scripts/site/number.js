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
    const { element, foldDigits, word, number: marked } = window.sourcedive;
    const list = element("dl", "", element("dt", "", word("working.expression")));
    list.append(element("dd", "", element("code", "", number.title)));
    const exact = number.querySelector("data")?.value;
    if (exact) {
      const [low, high] = exact.split("..").map(marked);
      // Labels, and a count without end, are exact as they show.
      let spelled = number.textContent;
      if (/^-?\d[\d./e%+-]*f?$/.test(exact)) spelled = high ? word("result.signed_range", { low, high }) : low;
      else if (exact === "true" || exact === "false") spelled = word(`result.${exact}`);
      list.append(element("dt", "", word("working.exactly")), element("dd", "", foldDigits(spelled)));
    }
    if (number.dataset.mean) list.append(element("dt", "", word("working.mean")), element("dd", "", number.dataset.mean));
    // Addresses are percent-encoded, so spaces can separate them.
    const addresses = (number.dataset.working ?? "").split(" ").filter(Boolean);
    if (addresses.length > 0) list.append(element("dt", "", word("working.formulas", { count: addresses.length })));
    for (const address of addresses) {
      const link = element("a", "", decodeURIComponent(address.slice(address.indexOf("#def.") + "#def.".length)));
      link.setAttribute("href", address);
      list.append(element("dd", "", link));
    }
    const card = element("div", "working", list);
    card.tabIndex = -1;
    card.setAttribute("role", "dialog");
    card.setAttribute("aria-label", word("working.title", { number: number.textContent }));
    return card;
  }

  /** Puts the card below its number, or above where only that shows all of it. */
  function place() {
    if (!open) return;
    const { number, card } = open;
    const margin = 8;
    // Where it was, the card may be widening the page.
    card.style.left = "0";
    const box = number.getBoundingClientRect();
    const left = Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - margin);
    const above = box.top - card.offsetHeight - margin;
    const headerEnd = Math.max(0, document.querySelector(".site-header")?.getBoundingClientRect().bottom ?? 0);
    const fitsBelow = box.bottom + card.offsetHeight + margin < innerHeight;
    card.style.left = `${scrollX + Math.max(margin, left)}px`;
    card.style.top = `${scrollY + (fitsBelow || above < headerEnd ? box.bottom + margin : above)}px`;
  }

  /** @param {HTMLElement} number */
  function show(number) {
    const card = describe(number);
    // In the body, no table that scrolls can clip the card.
    document.body.append(card);
    card.addEventListener("toggle", place, { capture: true });
    number.setAttribute("aria-expanded", "true");
    open = { number, card };
    place();
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  addEventListener("resize", place);
  document.addEventListener("scroll", ({ target }) => target !== document && place(), { capture: true });

  const numbers = [...document.querySelectorAll("[data-working]")].filter((number) => number instanceof HTMLElement);

  // A reader who follows a link in the card comes back to its number, though the card is gone.
  function focusAfterBack() {
    const { leftAtNumber, ...state } = history.state ?? {};
    if (leftAtNumber === undefined) return;
    history.replaceState(state, "");
    // The browser resets the focus after these events.
    setTimeout(() => numbers[leftAtNumber]?.focus({ preventScroll: true }));
  }
  addEventListener("popstate", focusAfterBack);
  addEventListener("pageshow", focusAfterBack);

  for (const number of numbers) {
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

  // For browsers that lack the `::details-content` of `print.css`.
  addEventListener("beforeprint", () => {
    for (const folded of document.querySelectorAll("details.formula:not([open])")) {
      folded.toggleAttribute("open", true);
      addEventListener("afterprint", () => folded.removeAttribute("open"), { once: true });
    }
  });

  document.addEventListener("click", ({ target }) => {
    if (!open || !(target instanceof Element) || open.number.contains(target)) return;
    if (open.card.contains(target)) {
      if (!target.closest("a")) return;
      history.replaceState({ ...history.state, leftAtNumber: numbers.indexOf(open.number) }, "");
    }
    close();
  });
  document.addEventListener("keydown", (event) => {
    if (!open) return;
    // The card is last in the page, so a Tab that leaves it has to be led back to the text.
    const stops = [open.card, ...open.card.querySelectorAll("summary, a")];
    const leaves = event.key === "Tab" && event.target === stops.at(event.shiftKey ? 0 : -1);
    if (event.key !== "Escape" && !leaves) return;
    open.number.focus();
    close();
  });
})();
