// The playground: any expression over the wiki's formulas, kept in the page's address as `e`.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const PAUSE_MS = 120;

  /** @param {HTMLElement} playground */
  async function setUpPlayground(playground) {
    const input = /** @type {HTMLTextAreaElement} */ (playground.querySelector("textarea"));
    const place = /** @type {HTMLElement} */ (playground.querySelector("[data-answer]"));
    const blank = { text: "", exact: "", spread: null, error: null };
    input.value = new URLSearchParams(location.search).get("e") ?? input.value;
    try {
      await shared.load(playground.dataset.playground ?? "");
    } catch {
      shared.showAnswer(place, { ...blank, error: { message: "the formulas did not load", details: [], place: null } });
      return;
    }
    const ask = shared.engine(shared.playgroundBundle);
    let timer = 0;

    async function update() {
      const expression = input.value;
      playground.setAttribute("aria-busy", "true");
      const reply = await ask({ expression });
      if (!reply || expression !== input.value) return;
      shared.showAnswer(place, reply.answers[0] ?? { ...blank, error: expression.trim() ? reply.error : null });
      playground.removeAttribute("aria-busy");
    }

    function changed() {
      playground.setAttribute("aria-busy", "true");
      shared.setQuery([["e", input.value]]);
      clearTimeout(timer);
      timer = setTimeout(update, PAUSE_MS);
    }

    input.addEventListener("input", changed);
    for (const example of playground.querySelectorAll("[data-example]")) {
      example.addEventListener("click", () => {
        input.value = example.textContent ?? "";
        changed();
      });
    }
    input.disabled = false;
    update();
  }

  const playground = document.querySelector("[data-playground]");
  if (playground instanceof HTMLElement) {
    document.addEventListener("DOMContentLoaded", () => setUpPlayground(playground));
  }
})();
