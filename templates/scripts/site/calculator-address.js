// Keeps what a reader enters in the page's address, and in the browser's storage.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** Browsers limit how often the address may change, and a slider moves faster than that. */
  const PAUSE_MS = 300;

  let timer = 0;
  /** @type {Map<string, string | null>} */
  const changes = new Map();

  function flush() {
    if (changes.size === 0) return;
    const address = new URL(location.href);
    for (const [name, value] of changes) {
      if (value === null) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    changes.clear();
    history.replaceState(history.state, "", address);
  }

  function flushAndPause() {
    timer = changes.size > 0 ? setTimeout(flushAndPause, PAUSE_MS) : 0;
    flush();
  }

  shared.setAddress = (values) => {
    for (const [name, value] of values) changes.set(name, value);
    if (!timer) flushAndPause();
  };

  // What is still waiting belongs to the entry of the history that the reader is about to leave.
  addEventListener("click", flush, { capture: true });
  addEventListener("beforeunload", flush);
  addEventListener("popstate", () => changes.clear());

  shared.followAddress = (read) => {
    addEventListener("popstate", read);
    addEventListener("pageshow", (event) => event.persisted && read());
    read();
  };

  /**
   * Several wikis may share a host, and with it the storage.
   * @param {string} name
   */
  const storageKey = (name) =>
    `sourcedive ${new URL(document.documentElement.dataset.root || ".", location.href).pathname} ${name}`;

  // A browser may refuse its storage. Calculators then share their inputs within a page only.
  shared.recall = (name) => {
    try {
      const pairs = Object.entries(JSON.parse(localStorage.getItem(storageKey(name)) ?? "{}"));
      return new Map(pairs.map(([input, text]) => [input, String(text)]));
    } catch {
      return new Map();
    }
  };

  shared.remember = (name, input, text) => {
    const known = shared.recall(name);
    if (text === null) known.delete(input);
    else known.set(input, text);
    try {
      localStorage.setItem(storageKey(name), JSON.stringify(Object.fromEntries(known)));
    } catch {
      // As above.
    }
  };
})();
