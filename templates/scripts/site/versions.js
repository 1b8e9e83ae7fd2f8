// Remembers which version of a game the reader chose, and opens the game's pages in it.
{
  const bar = document.querySelector("[data-game]");
  if (bar instanceof HTMLElement) {
    // Several wikis may share one host, and so one storage.
    const wiki = new URL(document.documentElement.dataset.root || ".", location.href).pathname;
    const key = `sourcedive.version ${wiki} ${bar.dataset.game}`;
    const links = [...bar.querySelectorAll("a")].filter((link) => link.dataset.version);

    /**
     * The same place in another version, with a calculator's inputs.
     * @param {HTMLAnchorElement} link
     */
    const address = (link) => link.href.replace(/[?#].*/, "") + location.search + location.hash;

    for (const link of links) {
      const choose = () => {
        link.href = address(link);
        try {
          localStorage.setItem(key, link.dataset.version ?? "");
        } catch {
          // Without storage the switch still works, and is forgotten.
        }
      };
      for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, choose);
    }

    const remembered = () => {
      try {
        return localStorage.getItem(key);
      } catch {
        return null;
      }
    };

    // An address that names a version means it, and so does going back.
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const chosen = links.find((link) => link.dataset.version === remembered() && !link.hasAttribute("aria-current"));
    if (chosen && bar.querySelector("[data-default][aria-current]") && arrival?.type !== "back_forward") {
      location.replace(address(chosen));
    }
  }
}
