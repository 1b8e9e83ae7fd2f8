// Shows one tab of each group at a time, and opens whatever hides the place that a link leads to.
(() => {
  "use strict";

  const shared = window.sourcedive;

  /** @type {Map<Element, () => void>} */
  const openers = new Map();

  for (const group of document.querySelectorAll(".tabs")) {
    const panels = [...group.querySelectorAll(":scope > .tab:has(> .tab-title)")];
    if (panels.length === 0) continue;
    const buttons = panels.map((panel) => shared.element("button", "", panel.querySelector(".tab-title")?.textContent ?? ""));

    /** @param {number} chosen */
    const select = (chosen) =>
      buttons.forEach((button, n) => {
        button.ariaSelected = String(panels[n].classList.toggle("open", n === chosen));
        button.tabIndex = n === chosen ? 0 : -1;
      });

    for (const [n, button] of buttons.entries()) {
      button.id = `tab.${openers.size}`;
      button.setAttribute("role", "tab");
      panels[n].setAttribute("role", "tabpanel");
      panels[n].setAttribute("aria-labelledby", button.id);
      openers.set(panels[n], () => select(n));
      button.addEventListener("click", () => select(n));
      button.addEventListener("keydown", (event) => {
        const [back, on] = group.matches(":dir(rtl)") ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
        const next = { [back]: n - 1, [on]: (n + 1) % buttons.length, Home: 0, End: -1 }[event.key];
        if (next === undefined || event.altKey) return;
        event.preventDefault();
        buttons.at(next)?.focus();
        buttons.at(next)?.click();
      });
    }
    const list = shared.element("div", "tab-list", ...buttons);
    list.setAttribute("role", "tablist");
    group.prepend(list);
    select(0);
  }

  shared.reveal = (element) => {
    for (let outer = element.parentElement; outer; outer = outer.parentElement) {
      if (outer instanceof HTMLDetailsElement) outer.open = true;
      openers.get(outer)?.();
    }
  };

  // No browser opens a tab when a link leads into it, and not every one opens a folded formula.
  function revealTarget() {
    const target = document.querySelector(":target");
    if (!target?.closest("details:not([open]), [role=tabpanel]:not(.open)")) return;
    shared.reveal(target);
    target.scrollIntoView();
  }
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
  // A link to the address that the page already has changes no hash.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) revealTarget();
  });
})();
