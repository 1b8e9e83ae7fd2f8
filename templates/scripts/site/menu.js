// Folds the menu's branches, loads the large ones when they are opened, and makes the menu a drawer on a phone.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const menu = /** @type {HTMLElement} */ (document.getElementById("page.menu"));
  if (!menu) return;
  const { root } = shared;

  /** @type {Map<string, string>} */
  const branches = new Map();
  shared.branch = (address, items) => branches.set(address, items);
  /** Each entry as the build wrote it, before it is led to the reader's version or language. @type {WeakMap<Element, string>} */
  const names = new WeakMap();

  /**
   * The list that a script of `special/menu/` holds. If it does not load, `link` leads to the folder's page.
   * @param {string} address
   * @param {HTMLAnchorElement | null} link
   * @param {HTMLElement} item
   */
  async function loadList(address, link, item) {
    if (item.ariaBusy) return null;
    item.ariaBusy = "true";
    await shared.load(new URL(address, root).href).catch(() => link && location.assign(link.href));
    item.ariaBusy = null;
    const items = branches.get(address);
    if (items === undefined) return null;
    // The build has escaped every text in it.
    const list = Object.assign(document.createElement("ul"), { innerHTML: items });
    for (const inner of list.querySelectorAll("a")) inner.href = new URL(inner.getAttribute("href") ?? "", root).href;
    connect(list);
    return list;
  }

  /** @param {HTMLElement} item */
  function connectBranch(item) {
    const title = /** @type {HTMLElement} */ (item.firstElementChild);
    const link = title instanceof HTMLAnchorElement ? title : null;
    const button = shared.element("button", "");
    button.ariaExpanded = String(item.classList.contains("open"));
    if (link && !item.hasAttribute("data-group")) {
      button.ariaLabel = shared.word("menu.branch", { title: title.textContent });
      link.after(button);
    } else {
      button.append(...title.childNodes);
      title.replaceWith(button);
    }
    button.addEventListener("click", async () => {
      if (item.dataset.branch && !item.querySelector("ul")) {
        const list = await loadList(item.dataset.branch, link, item);
        if (!list) return;
        item.append(list);
      }
      button.ariaExpanded = String(item.classList.toggle("open"));
    });
  }

  /**
   * Puts the rest of a long level among the entries that the page has, which stay as they are.
   * @param {HTMLElement} item
   */
  function connectMore(item) {
    const link = item.querySelector("a");
    link?.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const [level, whole] = [item.parentElement, await loadList(item.dataset.more ?? "", link, item)];
      if (!level || !whole) return;
      let next = level.firstElementChild ?? item;
      // The reader goes on where the link was.
      const last = item.previousElementSibling;
      for (const entry of [...whole.children]) {
        if (next !== item && names.get(entry) === names.get(next)) next = next.nextElementSibling ?? item;
        else next.before(entry);
      }
      item.remove();
      /** @type {HTMLElement} */ ((last?.nextElementSibling ?? level).querySelector("a, button")).focus();
    });
  }

  /** @param {HTMLElement} list */
  function connect(list) {
    for (const item of list.querySelectorAll("li")) {
      const title = item.firstElementChild;
      names.set(item, `${title?.textContent} ${title instanceof HTMLAnchorElement && title.href}`);
      if (item.classList.contains("branch")) connectBranch(item);
      else if (item.dataset.more) connectMore(item);
    }
  }

  connect(menu);
  const current = /** @type {HTMLElement | null} */ (menu.querySelector("[aria-current]"));
  if (current && current.offsetTop > menu.clientHeight * 0.75) menu.scrollTop = current.offsetTop - menu.clientHeight / 2;

  const opener = /** @type {HTMLElement} */ (document.querySelector(".menu-link"));
  if (!opener) return;
  const narrow = matchMedia("(width < 58rem)");
  const isOpen = () => opener.ariaExpanded === "true";

  /** @param {boolean} open */
  function setDrawer(open) {
    opener.ariaExpanded = String(open);
    document.documentElement.classList.toggle("drawer-open", open);
    if (open) (current?.offsetParent ? current : menu.querySelector("a"))?.focus({ preventScroll: true });
  }

  opener.setAttribute("role", "button");
  setDrawer(false);
  document.addEventListener("click", (event) => {
    if (!narrow.matches || !(event.target instanceof Element) || event.defaultPrevented) return;
    if (event.target.closest('[href="#page.menu"]')) {
      event.preventDefault();
      setDrawer(!isOpen());
    } else if (event.target.closest("a, input") || !event.target.closest(".site-nav, .site-header")) {
      setDrawer(false);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === " " && event.target === opener) {
      event.preventDefault();
      opener.click();
    } else if (event.key === "Escape" && isOpen()) {
      setDrawer(false);
      opener.focus();
    } else if (event.key === "Tab" && isOpen()) {
      // The text lies between the button and the menu, and the drawer covers it.
      const entries = /** @type {HTMLElement[]} */ ([...menu.querySelectorAll("a, button")]);
      const stops = [opener, ...entries.filter((entry) => entry.offsetParent)];
      const at = stops.findIndex((stop) => stop === event.target);
      event.preventDefault();
      stops.at((at + (event.shiftKey ? -1 : 1)) % stops.length)?.focus();
    }
  });
  narrow.addEventListener("change", () => setDrawer(false));
})();
