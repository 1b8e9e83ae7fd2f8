// The search box: a combobox whose options are links.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  const RESULTS_AT_ONCE = 6;
  /** Long enough that a word typed in one go loads nothing for its first letters. */
  const PAUSE_MS = 140;
  const MOST_WORDS = 12;

  /** @param {SearchMatches} matches */
  function summary({ pages, corrections, partial, complete }) {
    if (pages.length === 0) return shared.word("search.no_match");
    let total = shared.word("list.pages", { count: pages.length });
    if (!complete) return shared.word("search.incomplete", { pages: total });
    if (corrections.length > 0) total = shared.word("search.corrected", { pages: total, words: corrections.join(" ") });
    return partial ? shared.word("search.partial", { pages: total }) : total;
  }

  /** @param {HTMLElement} box */
  function setUpSearch(box) {
    const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
    const panel = /** @type {HTMLElement} */ (box.querySelector("[data-panel]"));
    const list = /** @type {HTMLElement} */ (box.querySelector("[role=listbox]"));
    const status = /** @type {HTMLElement} */ (box.querySelector("[role=status]"));
    let selected = 0;
    let timer = 0;
    let latest = 0;
    /** The query that the list answers, or failed to. */
    let shown = "";
    let hasFailed = false;

    /** @param {boolean} open */
    function setOpen(open) {
      panel.hidden = !open;
      list.hidden = list.children.length === 0;
      input.setAttribute("aria-expanded", String(open && !list.hidden));
    }

    /** @param {number} place */
    function select(place) {
      selected = place;
      for (const [n, option] of [...list.children].entries()) option.setAttribute("aria-selected", String(n === place));
      const option = list.children[place];
      if (option) input.setAttribute("aria-activedescendant", option.id);
      else input.removeAttribute("aria-activedescendant");
      option?.scrollIntoView({ block: "nearest" });
    }

    /**
     * @param {string[]} words
     * @param {number} count
     */
    async function find(words, count) {
      const matches = await searching.match(words);
      const { pages } = matches;
      /** @type {HTMLElement[]} */
      const options = await Promise.all(
        pages
          .slice(0, count)
          .map(async ({ page, inText }) => searching.result(await searching.page(page), matches.words, inText)),
      );
      if (pages.length > count) {
        const more = shared.element("div", "search-result", shared.word("search.more"));
        more.addEventListener("click", () => update(count + RESULTS_AT_ONCE));
        options.push(more);
      }
      return { options, message: summary(matches) };
    }

    async function update(count = RESULTS_AT_ONCE) {
      clearTimeout(timer);
      const [ticket, query] = [++latest, input.value];
      const words = searching.queryWords(query).slice(0, MOST_WORDS);
      const found = words.length > 0 ? await find(words, count).catch(() => null) : { options: [], message: "" };
      if (ticket !== latest) return;
      const { options, message } = found ?? { options: [], message: shared.word("search.not_loaded") };
      hasFailed = !found;
      for (const [n, option] of options.entries()) {
        Object.assign(option, { id: `search.${n}`, tabIndex: -1 });
        option.setAttribute("role", "option");
      }
      shown = query;
      list.replaceChildren(...options);
      setOpen(message !== "" && box.contains(document.activeElement));
      status.textContent = message;
      select(count - RESULTS_AT_ONCE);
    }

    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => update(), PAUSE_MS);
    });
    input.addEventListener("focus", () => input.value && update());
    input.addEventListener("keydown", async (event) => {
      if (event.isComposing) return;
      const count = list.children.length;
      if ((event.key === "ArrowDown" || event.key === "ArrowUp") && count > 0) {
        event.preventDefault();
        if (panel.hidden) setOpen(true);
        else select((selected + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
      } else if (event.key === "Enter") {
        if (hasFailed && shown === input.value) return update();
        if (shown !== input.value) await update();
        /** @type {HTMLElement | undefined} */ (list.children[selected])?.click();
      } else if (event.key === "Escape" && !panel.hidden) {
        event.preventDefault();
        setOpen(false);
      }
    });
    // The box keeps the focus during a click on a result, which would else close the list first.
    panel.addEventListener("mousedown", (event) => event.preventDefault());
    // A result may be on this page, which a phone's keyboard would then cover.
    list.addEventListener("click", (event) => {
      if (event.target instanceof Element && event.target.closest("a")) input.blur();
    });
    box.addEventListener("focusout", () => setOpen(false));
    document.addEventListener("keydown", (event) => {
      const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      input.focus();
      input.select();
    });
  }

  const box = document.querySelector("[data-search]");
  if (box instanceof HTMLElement) setUpSearch(box);
})();
