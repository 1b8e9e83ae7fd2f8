// Draws one search result: where it leads, and the words around the match.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  const SNIPPET_LENGTH = 150;
  const LEAD_IN = 35;

  /** @param {SearchHit[]} found */
  const distinct = (found) => new Set(found.map((hit) => hit.word)).size;

  /**
   * The first stretch of `text` that has the most of the query's words.
   * @param {string} text
   * @param {string[]} words
   */
  function snippet(text, words) {
    const found = searching.hits(text, words);
    let best = { start: 0, count: 0 };
    for (const [n, { start }] of found.entries()) {
      const count = distinct(found.slice(n, n + 20).filter((hit) => hit.end <= start + SNIPPET_LENGTH - LEAD_IN));
      if (count > best.count) best = { start, count };
    }
    let start = Math.max(0, best.start - LEAD_IN);
    if (start > 0) start += text.slice(start, best.start).search(/\s/) + 1;
    const end = start + SNIPPET_LENGTH;
    const cut = end < text.length ? `${text.slice(start, end).replace(/\s\S{0,15}$/, "")}…` : text.slice(start);
    return start > 0 ? `…${cut}` : cut;
  }

  /**
   * The heading or formula that fits the query better than the page's title, if there is one.
   * @param {SearchPage} page
   * @param {string[]} words
   */
  function bestPart(page, words) {
    const formulas = page.formulas.map((name) => [`def.${name}`, name]);
    let best = { id: "", text: "", count: distinct(searching.hits(page.title, words)) };
    // A formula shows how a chance comes about, and the text shows what it is.
    const asksChance = words.some((word) => searching.role(word) === "chance");
    for (const [id, text] of [...page.headings, ...(asksChance ? [] : formulas)]) {
      const count = distinct(searching.hits(text, words));
      if (count > best.count && count * 2 > words.length) best = { id, text, count };
    }
    return best.id ? best : null;
  }

  searching.result = (page, words, inText) => {
    const part = bestPart(page, words);
    const title = searching.marked(part ? `${page.title} › ${part.text}` : page.title, words);
    const link = shared.element("a", "search-result", shared.element("span", "search-title", ...title));
    const named = searching.hits(`${page.title} ${page.section}`, words).map((hit) => hit.word);
    const sought = words.filter((word) => !named.includes(word));
    const isPlaced = sought.some((word) => inText || searching.role(word) === "chance");
    const place = isPlaced ? searching.anchor(sought) : "";
    const anchor = part ? `#${encodeURIComponent(part.id)}` : place;
    link.href = `${document.documentElement.dataset.root ?? ""}./${page.url}${anchor}`;
    if (page.section) link.append(" ", shared.element("span", "search-section", page.section));
    const text = page.spoiler ? `${page.text} ${shared.word("search.spoiler")}`.trim() : snippet(page.text, words);
    link.append(shared.element("span", "search-snippet", ...searching.marked(text, words)));
    return link;
  };
})();
