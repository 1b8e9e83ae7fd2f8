// Keeps a reader in their language on a page that only the original has. The page itself is the same for everyone:
// the language of the page that they came from only steers its links, its menu and search.
(() => {
  "use strict";

  const shared = window.sourcedive;
  if (shared.translationFolders.length === 0) return;
  // Several wikis may share one host, and so one storage.
  const KEY = `sourcedive.language ${shared.root.pathname}`;

  /**
   * Leads a link to the translation, if that has its anchor, and gives it the label of that language's menu.
   * @param {Element} link
   * @param {TranslatedPages} list
   */
  function steer(link, { pages, labels }) {
    if (!(link instanceof HTMLAnchorElement) || link.hreflang || link.getAttribute("href")?.startsWith("#")) return;
    const path = shared.pathOf(link.href) ?? "";
    const isEntry = link.closest(".site-nav, .breadcrumbs") && !link.closest(".nav-more") && !link.search && !link.hash;
    if (isEntry && Object.hasOwn(labels, path)) relabel(link, labels[path]);
    if (!Object.hasOwn(pages, path)) return;
    // Only a written page has anchors that may differ.
    const hasAnchor = path.startsWith("special/") || pages[path].some((id) => new URL(`#${id}`, link.href).hash === link.hash);
    if (!link.hash || hasAnchor) link.href = `${shared.root}${shared.languageFolder}${path}${link.search}${link.hash}`;
  }

  /**
   * @param {Element} element
   * @param {string} label
   */
  function relabel(element, label) {
    element.textContent = label;
    element.setAttribute("lang", shared.languageFolder.slice(0, -1));
  }

  /** @param {TranslatedPages} list */
  function follow(list) {
    shared.watch("a", (link) => steer(link, list));
    shared.watch(".site-nav .branch > button:first-child", (group) => {
      if (Object.hasOwn(list.groups, group.textContent)) relabel(group, list.groups[group.textContent]);
    });
    const [text, language] = [shared.element("span", ""), shared.word("language.name")];
    relabel(text, list.notice);
    text.dir = "auto";
    const leave = shared.element("button", "", shared.word("page.continue_in", { language }));
    leave.addEventListener("click", () => {
      shared.store(KEY, "");
      location.reload();
    });
    document.querySelector(".page-top")?.after(shared.element("p", "language-notice", text, " ", leave));
  }

  // Whoever opens an original that has their translation wants the original, unless an anchor led them there.
  const wanted = shared.languageFolder ? "" : shared.translationFolders.find((it) => it === shared.stored(KEY));
  if (wanted && (location.hash || !document.querySelector(`link[hreflang="${wanted.slice(0, -1)}"]`))) {
    shared.languageFolder = wanted;
    const loaded = shared.load(`${shared.root}${wanted}special/translated.js`);
    loaded.then(() => shared.translatedPages && follow(shared.translatedPages), () => {});
  }

  // It is stored as a link is followed, so that two tabs may be in two languages.
  for (const event of ["click", "auxclick", "contextmenu"]) {
    document.addEventListener(event, ({ target }) => {
      const link = target instanceof Element && target.closest("a");
      if (link) shared.store(KEY, link.hreflang ? "" : shared.languageFolder);
    });
  }
})();
