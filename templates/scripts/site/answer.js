// Shows an answer of the engine, in the markup that `widgets/calculator.html` has for the defaults.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /**
   * The engine's messages put code between backticks.
   * @param {string} text
   */
  const withCode = (text) =>
    text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? shared.element("code", "", part) : part));

  /** @param {Message} message */
  function messageBox({ message, details = [], place }) {
    const box = shared.element("span", "answer-error", shared.element("strong", "", ...withCode(message)));
    if (place) box.append(shared.element("code", "", place[0], shared.element("mark", "", place[1] || " "), place[2]));
    box.append(...details.map((detail) => shared.element("span", "", ...withCode(detail))));
    return box;
  }

  shared.showChart = (area, html = "") => {
    const wasOpen = area.querySelector("details")?.open ?? false;
    // The engine has escaped every text in it.
    area.innerHTML = html;
    for (const details of area.querySelectorAll("details")) details.open = wasOpen;
    area.querySelectorAll("[data-chart]").forEach(shared.connectChart);
  };

  shared.showAnswer = (place, { text = "", is_long: isLong, exact = "", chart, error }) => {
    const output = /** @type {HTMLElement} */ (place.querySelector("output"));
    const figure = shared.element("b", isLong ? "answer-long" : "", text);
    if (error) output.replaceChildren(messageBox(error));
    else output.replaceChildren(figure, " ", shared.element("small", "", shared.foldDigits(exact)));
    shared.showChart(/** @type {HTMLElement} */ (place.querySelector("[data-spread]")), chart);
  };
})();
