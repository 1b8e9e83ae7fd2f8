// Added to each page by `sourcedive serve`: reloads the page when it changes, and shows how the build stands.
(() => {
  const SCROLL = `sourcedive-scroll:${location.pathname}`;
  const OVER_PAGE = "position:fixed;z-index:2147483647;margin:0;border:0;font:14px/1.45 monospace;overflow:auto;";
  const version = `"${document.currentScript?.dataset["version"]}"`;
  /** @type {EventSource | undefined} */
  let events;

  /**
   * Replaces the notice `name`, and removes it where there is no text.
   * @param {string} name
   * @param {string | null} text
   * @param {(text: string) => HTMLElement} make
   */
  function show(name, text, make) {
    const shown = document.getElementById(`sourcedive.${name}`);
    if ((shown?.dataset["text"] ?? null) === text) return;
    shown?.remove();
    if (text === null) return;
    const notice = make(text);
    notice.id = `sourcedive.${name}`;
    notice.dataset["text"] = text;
    document.body.append(notice);
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {string} style
   */
  function element(name, text, style) {
    const made = document.createElement(name);
    made.textContent = text;
    made.style.cssText = style;
    return made;
  }

  /** @param {string} text */
  function errors(text) {
    const style = "inset:0 0 auto;max-height:70vh;padding:1.5rem;border-bottom:4px solid #f66;border-radius:0;";
    const notice = element("pre", text, `${OVER_PAGE}${style}background:#201416;color:#fee`);
    return Object.assign(notice, { role: "alert", tabIndex: 0 });
  }

  /** @param {string} text Its first line sums up the others. */
  function warnings(text) {
    const [summary = "", ...lines] = text.split("\n");
    const style = "inset:auto auto 0 0;max-width:100%;max-height:50vh;padding:.5rem 1rem;border-radius:0 6px 0 0;";
    const notice = element("details", "", `${OVER_PAGE}${style}background:#fd6;color:#210`);
    const list = element("pre", lines.join("\n"), "margin:0;border:0;background:none;color:inherit;font:inherit");
    notice.append(element("summary", summary, "cursor:pointer"), list);
    return notice;
  }

  /** @param {string} text */
  function progress(text) {
    const style = "inset:auto 0 0 auto;padding:.5rem 1rem;border-radius:6px 0 0;background:#223;color:#fff";
    return Object.assign(element("p", text, OVER_PAGE + style), { role: "status" });
  }

  async function reloadIfChanged() {
    const reply = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
    if (!reply || reply.headers.get("etag") === version) return;
    sessionStorage.setItem(SCROLL, String(scrollY));
    location.reload();
  }

  // A browser allows six connections to a host, so a tab in the background gives its own up.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/.sourcedive/events");
    events.addEventListener("message", (message) => {
      /** @type {{building: boolean, error: string | null, warnings: string | null}} */
      const status = JSON.parse(message.data);
      show("error", status.error, errors);
      show("warnings", status.warnings, warnings);
      show("building", status.building ? "Building…" : null, progress);
      void reloadIfChanged();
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
