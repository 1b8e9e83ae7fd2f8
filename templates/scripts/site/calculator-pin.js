// Pins a calculator's results, so that a reader can compare them with the next.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  shared.calculatorPin = (calculator, fields) => {
    const button = shared.element("button", "", "Pin this result");
    button.type = "button";
    const summary = shared.element("p", "calculator-pinned");
    const outputs = [...calculator.querySelectorAll("[data-answer] output")];
    const copies = outputs.map(() => shared.element("p", "answer-pinned"));
    /** The inputs of the pinned results. @type {string[] | null} */
    let pinned = null;

    function update() {
      const differing = fields.flatMap((field, n) => {
        if (!pinned || pinned[n] === field.read()) return [];
        const text = field.control.type === "checkbox" ? (pinned[n] === "true" ? "on" : "off") : pinned[n];
        return [`${field.label} ${text}${field.control.dataset.unit ?? ""}`];
      });
      summary.textContent = differing.length > 0 ? `Pinned at ${differing.join(", ")}.` : "Change an input to compare.";
      button.disabled = !pinned && !outputs.some((output) => /[^–]/.test(output.querySelector("b")?.textContent ?? ""));
    }

    button.addEventListener("click", () => {
      // Results that are still on their way would be pinned with the wrong inputs.
      if (!pinned && calculator.hasAttribute("aria-busy")) return void requestAnimationFrame(() => button.click());
      pinned = pinned ? null : fields.map((field) => field.read());
      button.textContent = pinned ? "Unpin" : "Pin this result";
      for (const [n, output] of outputs.entries()) {
        copies[n].replaceChildren("Pinned: ", shared.element("b", "", output.querySelector("b")?.textContent ?? "–"));
        if (pinned) output.after(copies[n]);
        else copies[n].remove();
      }
      if (pinned) button.parentElement?.append(summary);
      else summary.remove();
      update();
    });
    return { button, update };
  };
})();
