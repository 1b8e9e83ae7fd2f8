// Repeats a long calculator's first results above its inputs, where they stay in sight while the reader scrolls.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** With this many, a phone cannot show the first input together with the results. */
  const FEWEST_INPUTS = 8;
  const MOST_RESULTS = 3;

  shared.calculatorSummary = (calculator) => {
    const fields = [...calculator.querySelectorAll("[data-field]")];
    const answers = [...calculator.querySelectorAll("[data-answer]")].slice(0, MOST_RESULTS);
    if (fields.length < FEWEST_INPUTS || answers.length === 0) return () => {};
    const summary = shared.element("div", "calculator-summary");
    // A screen reader announces the results themselves.
    summary.setAttribute("aria-hidden", "true");
    calculator.querySelector("legend")?.after(summary);
    const isUnfolded = (/** @type {Element} */ field) => !field.closest(".calculator-character:not([open])");
    const fit = () => (summary.hidden = fields.filter(isUnfolded).length < FEWEST_INPUTS);
    calculator.querySelector(".calculator-character")?.addEventListener("toggle", fit);
    fit();

    const update = () =>
      summary.replaceChildren(
        ...answers.map((answer) =>
          shared.element(
            "div",
            "",
            shared.element("span", "", answer.querySelector("dt")?.textContent ?? ""),
            shared.element("b", "", answer.querySelector("output > b")?.textContent ?? "–"),
          ),
        ),
      );
    update();
    return update;
  };
})();
