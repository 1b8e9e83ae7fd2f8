// Small things that several scripts need.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  // A script element works where `fetch` does not: in a site that is opened from a folder.
  shared.load = (address) =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = address;
      script.onload = script.onerror = (event) => {
        script.remove();
        if (typeof event !== "string" && event.type === "load") resolve();
        else reject(new Error(`${address} did not load`));
      };
      document.head.append(script);
    });

  shared.element = (tag, className, ...children) => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  };

  const MOST_DIGITS = 20;

  shared.foldDigits = (text) => {
    const digits = text.replace(/\D/g, "").length;
    if (digits <= MOST_DIGITS) return text;
    const summary = shared.element("summary", "", shared.word("working.all_digits", { count: digits }));
    return shared.element("details", "digits", summary, text);
  };
})();
