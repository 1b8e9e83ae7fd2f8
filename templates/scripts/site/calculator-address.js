// Changes the query of the page's address, without adding to the browser's history.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** Browsers limit how often the address may change, and a slider moves faster than that. */
  const PAUSE_MS = 300;

  let timer = 0;
  /** @type {Map<string, string | null>} */
  const changes = new Map();
  /** @type {object | undefined} */
  let state;

  shared.flushAddress = () => {
    if (changes.size === 0) return;
    const address = new URL(location.href);
    for (const [name, value] of changes) {
      if (value === null) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    changes.clear();
    history.replaceState({ ...history.state, ...state }, "", address);
  };

  function flushAndPause() {
    timer = changes.size > 0 ? setTimeout(flushAndPause, PAUSE_MS) : 0;
    shared.flushAddress();
  }

  shared.setAddress = (values, entry) => {
    for (const [name, value] of values) changes.set(name, value);
    state = entry;
    if (!timer) flushAndPause();
  };

  // What is still waiting belongs to the entry of the history that the reader is about to leave.
  addEventListener("click", shared.flushAddress, { capture: true });
  addEventListener("beforeunload", shared.flushAddress);
  addEventListener("popstate", () => changes.clear());

  shared.followAddress = (read) => {
    addEventListener("popstate", read);
    addEventListener("pageshow", (event) => event.persisted && read());
    read();
  };
})();
