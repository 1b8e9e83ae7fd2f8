// Remembers which version of a game the reader chose. An address always opens in the version that it names, so the
// choice only steers the site's own links and search, and a page in another version offers to switch.
(() => {
  "use strict";

  /** @typedef {{game: string, folders: string[], lacking: Record<string, string[]>}} VersionedPages */
  const shared = /** @type {Sourcedive & {versionedPages?: VersionedPages[]}} */ (window.sourcedive);
  const { root } = shared;
  // Several wikis may share one host, and so one storage.
  const PREFIX = `sourcedive.version ${root.pathname} `;

  /** The label of the chosen version, by game. */
  function remembered() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return new Map(keys.map((key) => [key.slice(PREFIX.length), localStorage.getItem(key) ?? ""]));
    } catch {
      return new Map();
    }
  }

  const chosen = remembered();
  const bar = document.querySelector(".version-switch");
  const ownGame = bar instanceof HTMLElement ? bar.dataset.game : undefined;

  /**
   * Makes a link to this page in another version keep the place and a calculator's inputs, and remember the choice.
   * @param {HTMLAnchorElement} link
   */
  function switches(link) {
    const choose = () => {
      link.href = link.href.replace(/[?#].*/, "") + location.search + location.hash;
      shared.store(PREFIX + ownGame, link.dataset.version ?? "");
    };
    for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, choose);
  }

  if (bar && ownGame) {
    const links = [...bar.querySelectorAll("a")].filter((link) => link.dataset.version);
    links.forEach(switches);
    const current = links.find((link) => link.hasAttribute("aria-current"));
    const wanted = links.find((link) => link !== current && link.dataset.version === chosen.get(ownGame));
    if (wanted) {
      const link = shared.element("a", "", shared.word("versions.switch", { version: wanted.dataset.version ?? "" }));
      [link.href, link.dataset.version] = [wanted.href, wanted.dataset.version];
      switches(link);
      const text = shared.word("versions.offer", { version: current?.dataset.version ?? "" });
      bar.parentElement?.after(shared.element("p", "version-offer", text, " ", link));
    }
    // Search stays in the version at hand, unless the reader chose one.
    const isDefault = !current || "default" in current.dataset;
    if (!chosen.has(ownGame) && !isDefault) chosen.set(ownGame, current.dataset.version);
  }

  /**
   * Leads a link to a game's default version to the chosen one, if that has the page.
   * @param {Element} link
   */
  function steer(link) {
    if (!(link instanceof HTMLAnchorElement)) return;
    if (link.closest(".changes, .version-switch, .version-offer, [data-names-version]")) return;
    const [path, rest] = [shared.pathOf(link.href) ?? "", link.search + link.hash];
    for (const { game, folders, lacking } of shared.versionedPages ?? []) {
      const [folder, label] = [folders.find((folder) => path.startsWith(`${folder}/`)), chosen.get(game)];
      // A page's links stay in its version, as its numbers do.
      const stays = game === ownGame && !link.matches(".search-result");
      if (!folder || stays || !Object.hasOwn(lacking, label) || !/(\.html|\/)$/.test(path)) continue;
      const page = path.slice(folder.length + 1);
      if (!lacking[label].includes(path)) link.href = `${root}${folder}%40${encodeURIComponent(label)}/${page}${rest}`;
    }
  }

  if (chosen.size > 0) {
    // Without the list, links lead to the default version, whose pages offer to switch.
    shared.load(`${root}special/versions.js`).then(() => shared.watch("a", steer), () => {});
  }
})();
