// Pins a calculator's results, so that a reader can compare them with the next.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  shared.calculatorPin = (calculator, fields) => {
    const button = shared.calculatorButton("calculator.pin", toggle);
    const summary = shared.element("p", "calculator-pinned");
    const outputs = [...calculator.querySelectorAll("[data-answer] output")];
    const copies = outputs.map(() => shared.element("p", "answer-pinned"));
    /** The inputs of the pinned results. @type {string[] | null} */
    let pinned = null;

    function update() {
      const differing = pinned?.filter((text, n) => text !== fields[n].described()) ?? [];
      const inputs = differing.join(shared.word("result.separator"));
      summary.textContent = shared.word(inputs ? "calculator.pinned_at" : "calculator.compare", { inputs });
      const hasResult = outputs.some((output) => /[^–]/.test(output.querySelector("b")?.textContent ?? ""));
      button.disabled = !pinned && !hasResult;
    }

    function toggle() {
      // Results that are still on their way would be pinned with the wrong inputs.
      if (!pinned && calculator.hasAttribute("aria-busy")) return void requestAnimationFrame(toggle);
      pinned = pinned ? null : fields.map((field) => field.described());
      button.textContent = shared.word(pinned ? "calculator.unpin" : "calculator.pin");
      for (const [n, output] of outputs.entries()) {
        const result = output.querySelector(":scope > b") ? output.cloneNode(true).childNodes : ["–"];
        copies[n].replaceChildren(shared.word("calculator.pinned"), " ", ...result);
        if (pinned) output.after(copies[n]);
        else copies[n].remove();
      }
      if (pinned) button.parentElement?.append(summary);
      else summary.remove();
      update();
    }

    return { button, update };
  };
})();
