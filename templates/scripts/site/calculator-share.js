// Sending a calculator to a friend, and being sent one.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const COPIED_MS = 2000;

  shared.calculatorButton = (word, pressed) => {
    const button = shared.element("button", "", shared.word(word));
    button.type = "button";
    button.addEventListener("click", pressed);
    return button;
  };

  shared.copyButton = (link) => {
    // A browser has no clipboard for a site without HTTPS, and may refuse it to any.
    const field = shared.element("textarea", "");
    Object.assign(field, { readOnly: true, dir: "ltr", ariaLabel: shared.word("calculator.copy_link") });
    field.addEventListener("blur", () => setTimeout(() => field.matches(":focus") || field.remove()));
    const button = shared.calculatorButton("calculator.copy_link", async () => {
      field.value = link();
      try {
        await navigator.clipboard.writeText(field.value);
        button.textContent = shared.word("calculator.copied");
        setTimeout(() => (button.textContent = shared.word("calculator.copy_link")), COPIED_MS);
      } catch {
        button.parentElement?.append(field);
        field.focus();
        field.select();
      }
    });
    button.setAttribute("aria-live", "polite");
    return button;
  };

  shared.visitorNotice = (calculator, fields, inputs) => {
    const visitors = () => [...new Set(fields.map(({ store }) => store))].filter((store) => store.isVisiting);
    const answer = (/** @type {(store: InputStore) => void} */ choice) => () => {
      visitors().forEach(choice);
      // The button that had the focus is gone.
      const next = /** @type {HTMLElement | null} */ (calculator.querySelector(".calculator-actions button:enabled"));
      next?.focus({ preventScroll: true });
    };
    const notice = shared.element(
      "div",
      "calculator-visitor",
      shared.element("p", "", shared.word("calculator.visitor")),
      shared.calculatorButton("calculator.keep_visitor", answer(inputs.keepVisitor)),
      shared.calculatorButton("calculator.back_to_own", answer(inputs.dismissVisitor)),
    );
    notice.setAttribute("role", "status");
    // A link opens with the results on the screen.
    const below = calculator.querySelector(".answers") ?? calculator.querySelector("fieldset");
    return () => {
      if (visitors().length === 0) notice.remove();
      else if (!notice.isConnected) below?.before(notice);
    };
  };
})();
