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

  /** @param {Failure} failure */
  function failureMessage({ message, details, place }) {
    const box = shared.element("span", "answer-error", shared.element("strong", "", ...withCode(message)));
    if (place) box.append(shared.element("code", "", place[0], shared.element("mark", "", place[1] || " ")));
    box.append(...details.map((detail) => shared.element("span", "", ...withCode(detail))));
    return box;
  }

  /**
   * @param {Spread} spread
   * @param {boolean} open
   */
  function outcomeTable({ bars }, open) {
    const possible = bars.filter((bar) => bar.chance);
    const heads = ["Outcome", "Chance", "Exactly"].map((name) => shared.element("th", "", name));
    const rows = possible.map(({ label, chance, exact }) =>
      shared.element("tr", "", ...[label, chance, exact].map((cell) => shared.element("td", "", cell))),
    );
    const head = shared.element("thead", "", shared.element("tr", "", ...heads));
    const scroller = shared.element(
      "div",
      "spread-table",
      shared.element("table", "", head, shared.element("tbody", "", ...rows)),
    );
    scroller.tabIndex = 0;
    const details = shared.element("details", "", shared.element("summary", "", "As a table"), scroller);
    details.open = open;
    return details;
  }

  /** @param {Spread} spread */
  function drawing({ bars, ordered, summary }) {
    const plot = shared.element("div", ordered ? "spread-bars" : "spread-bars spread-named");
    plot.setAttribute("role", "img");
    plot.setAttribute("aria-label", "The chance of each outcome");
    for (const { label, chance, height } of bars) {
      const bar = shared.element("span", "", ordered ? "" : `${label}: ${chance}`);
      if (chance) bar.title = `${label}: ${chance}`;
      bar.style.setProperty("--share", `${height}%`);
      plot.append(bar);
    }
    const ends = [bars[0].label, summary, bars[bars.length - 1].label].map((text) => shared.element("span", "", text));
    return ordered ? [plot, shared.element("p", "spread-axis", ...ends)] : [plot];
  }

  shared.showAnswer = (place, { text, exact, spread, error }) => {
    const output = /** @type {HTMLElement} */ (place.querySelector("output"));
    if (error) output.replaceChildren(failureMessage(error));
    else output.replaceChildren(shared.element("b", "", text), " ", shared.element("small", "", exact));
    const area = /** @type {HTMLElement} */ (place.querySelector("[data-spread]"));
    const open = area.querySelector("details")?.open ?? false;
    area.replaceChildren(...(spread ? [...drawing(spread), outcomeTable(spread, open)] : []));
  };

  /**
   * Reads out the bar under the pointer or finger, in place of the summary.
   * @param {PointerEvent} event
   */
  function readOut({ target, clientX }) {
    const plot = target instanceof Element && target.closest(".spread-bars:not(.spread-named)");
    const caption = plot && plot.nextElementSibling?.children[1];
    if (!plot || !(caption instanceof HTMLElement)) return;
    const { left, width } = plot.getBoundingClientRect();
    const bar = plot.children[Math.floor(((clientX - left) / width) * plot.children.length)];
    const summary = (caption.dataset.summary ??= caption.textContent ?? "");
    caption.textContent = bar?.getAttribute("title") ?? summary;
    /** @type {HTMLElement} */ (plot).onmouseleave = () => (caption.textContent = summary);
  }

  for (const area of document.querySelectorAll("[data-spread]")) {
    if (area instanceof HTMLElement) area.onpointermove = area.onpointerdown = readOut;
  }
})();
