// Added to each page by `sourcedive serve`: reloads it after a build, and shows a failed build's errors.
(() => {
  const SCROLL = `sourcedive-scroll:${location.pathname}`;
  const version = document.currentScript?.dataset["version"];
  /** @type {EventSource | undefined} */
  let events;

  /** @param {string | null} error */
  function showError(error) {
    document.getElementById("sourcedive.error")?.remove();
    if (error === null) return;
    const overlay = document.createElement("pre");
    overlay.id = "sourcedive.error";
    overlay.setAttribute("role", "alert");
    overlay.tabIndex = 0;
    overlay.textContent = error;
    overlay.style.cssText =
      "position:fixed;inset:0 0 auto;z-index:2147483647;max-height:70vh;overflow:auto;margin:0;padding:1.5rem;" +
      "border:0;border-bottom:4px solid #f66;border-radius:0;background:#201416;color:#fee;font:14px/1.45 monospace";
    document.body.append(overlay);
  }

  // A browser allows six connections to a host, so a tab in the background gives its own up.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/.sourcedive/events");
    events.addEventListener("message", (message) => {
      /** @type {{version: string, error: string | null}} */
      const state = JSON.parse(message.data);
      showError(state.error);
      if (state.version !== version) {
        sessionStorage.setItem(SCROLL, String(scrollY));
        location.reload();
      }
    });
  }

  addEventListener("load", () => {
    const top = sessionStorage.getItem(SCROLL);
    sessionStorage.removeItem(SCROLL);
    if (top !== null) scrollTo({ top: Number(top), behavior: "instant" });
    listen();
    document.addEventListener("visibilitychange", listen);
  });
})();
