// Small things that several scripts need.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  shared.root = new URL(document.documentElement.dataset.root || ".", document.baseURI);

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

  shared.watch = (selector, visit) => {
    /** @param {Node} top */
    const visitWithin = (top) => {
      if (top instanceof Element) [top, ...top.querySelectorAll(selector)].filter((it) => it.matches(selector)).forEach(visit);
    };
    visitWithin(document.body);
    const observer = new MutationObserver((changes) => changes.forEach((it) => it.addedNodes.forEach(visitWithin)));
    observer.observe(document.body, { childList: true, subtree: true });
  };

  shared.pathOf = (address) =>
    address.startsWith(shared.root.href) ? address.slice(shared.root.href.length).replace(/[?#].*/, "") : null;

  shared.stored = (key) => {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  };

  shared.store = (key, text) => {
    try {
      localStorage.setItem(key, text);
    } catch {
      // A browser may refuse its storage, or have it full. The choice then lasts only for the page.
    }
  };

  const MOST_DIGITS = 20;

  shared.foldDigits = (text) => {
    const digits = text.replace(/\D/g, "").length;
    if (digits <= MOST_DIGITS) return text;
    const summary = shared.element("summary", "", shared.word("working.all_digits", { count: digits }));
    return shared.element("details", "digits", summary, text);
  };
})();
