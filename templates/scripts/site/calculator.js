// Brings `widgets/calculator.html` to life, and keeps its inputs in the page's address.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** @typedef {HTMLInputElement | HTMLSelectElement} Field */

  /** @param {Field} field */
  const read = (field) =>
    field instanceof HTMLInputElement && field.type === "checkbox" ? String(field.checked) : field.value;

  /**
   * Sets a field from the address. A value that it cannot hold leaves it blank, which the engine
   * reports: the default in its place would answer a question that the link did not ask.
   * @param {Field} field
   * @param {string} value
   */
  function write(field, value) {
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = ["true", "1"].includes(value);
    else if (field instanceof HTMLSelectElement || /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(value)) field.value = value;
    else field.value = "";
  }

  /**
   * @param {HTMLElement} calculator
   * @param {number} place Among the page's calculators, from 0.
   */
  function setUpCalculator(calculator, place) {
    const { bundle, question } = JSON.parse(calculator.dataset.calculator ?? "");
    const ask = shared.engine(bundle);
    const fields = /** @type {Field[]} */ ([...calculator.querySelectorAll("[data-input]")]);
    const answers = /** @type {HTMLElement[]} */ ([...calculator.querySelectorAll("[data-answer]")]);
    const defaults = fields.map(read);
    const keys = fields.map((field) => field.dataset.input + (place === 0 ? "" : `.${place + 1}`));

    async function update() {
      calculator.setAttribute("aria-busy", "true");
      const reply = await ask({ calculator: { ...question.calculator, typed: fields.map(read) } });
      if (!reply) return;
      for (const [n, answer] of answers.entries()) {
        // A fault in an input is told once, and no result of the earlier inputs stays.
        shared.showAnswer(
          answer,
          reply.answers[n] ?? { text: "–", exact: "", spread: null, error: n === 0 ? reply.error : null },
        );
      }
      calculator.removeAttribute("aria-busy");
    }

    const query = new URLSearchParams(location.search);
    for (const [n, field] of fields.entries()) {
      const given = query.get(keys[n]);
      if (given !== null) write(field, given);
      const slider = field.closest("[data-field]")?.querySelector("input[type=range]");
      if (!(slider instanceof HTMLInputElement)) continue;
      const follow = () => field.value !== "" && (slider.value = field.value);
      follow();
      field.addEventListener("input", follow);
      slider.addEventListener("input", () => (field.value = slider.value));
    }
    calculator.addEventListener("input", () => {
      shared.setQuery(fields.map((field, n) => [keys[n], read(field) === defaults[n] ? null : read(field)]));
      update();
    });
    calculator.querySelector("fieldset")?.removeAttribute("disabled");

    if (keys.some((key) => query.has(key))) {
      if (!location.hash) calculator.scrollIntoView({ block: "center" });
      update();
      return;
    }
    // The engine loads when the calculator comes into view, so that the first input need not wait.
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      shared.engine(bundle)({ expression: "0" });
    });
    watcher.observe(calculator);
  }

  // By then every script has run, whatever their order.
  document.addEventListener("DOMContentLoaded", () => {
    /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-calculator]")).forEach(setUpCalculator);
  });
})();
