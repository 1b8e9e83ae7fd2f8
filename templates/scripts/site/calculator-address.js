// Changes the query of the page's address, without adding to the browser's history.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  // A reload or a copy may follow any change, so the address is written at once. But a slider moves faster than
  // browsers allow, which in Safari is 100 changes in 30 s: after a burst, each change waits for a pause.
  const BURST = 20;
  const PAUSE_MS = 400;

  let timer = 0;
  /** When a pause will have passed for each change so far. */
  let restedAt = 0;
  /** @type {Map<string, string | null>} */
  const changes = new Map();
  /** @type {object | undefined} */
  let state;

  function write() {
    if (changes.size === 0) return;
    const address = new URL(location.href);
    for (const [name, value] of changes) {
      if (value === null) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    changes.clear();
    restedAt = Math.max(restedAt, performance.now()) + PAUSE_MS;
    history.replaceState({ ...history.state, ...state }, "", address);
  }

  shared.setAddress = (values, entry) => {
    for (const [name, value] of values) changes.set(name, value);
    state = entry;
    const wait = restedAt - BURST * PAUSE_MS - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(write, wait);
    else write();
  };

  // What is still waiting belongs to the entry of the history that a link is about to leave.
  addEventListener("click", write, { capture: true });
  // Once a reload has begun, a change would only make it lose the entry's state.
  addEventListener("beforeunload", () => clearTimeout(timer));
  addEventListener("popstate", () => changes.clear());

  shared.followAddress = (read) => {
    addEventListener("popstate", read);
    addEventListener("pageshow", (event) => event.persisted && read());
    read();
  };
})();
