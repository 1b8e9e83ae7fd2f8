// Draws one search result: where it leads, and the words around the match.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const SNIPPET_LENGTH = 150;
  const LEAD_IN = 35;
  /** A letter of a script without spaces, or else a word. */
  const PIECE = /[\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af]|(?:(?![\u3005-\u9fff])[\p{L}\p{N}\p{M}])+/gu;

  /** @typedef {{start: number, end: number, word: string}} Hit */

  /**
   * Where `text` has the words of a query, in order.
   * @param {string} text
   * @param {string[]} words
   */
  function hits(text, words) {
    const pieces = [...text.matchAll(PIECE)];
    /** @type {Map<string, string[]>} */
    const known = new Map();
    const terms = pieces.map(([piece]) => {
      if (!known.has(piece)) known.set(piece, shared.words(piece));
      return known.get(piece) ?? [];
    });
    return pieces.flatMap(({ 0: piece, index: start }, n) => {
      const end = start + piece.length;
      const word = words.find((word) => terms[n].some((term) => term.startsWith(word)));
      if (word) return [{ start, end, word }];
      const pair = pieces[n + 1]?.index === end && terms[n].join("") + terms[n + 1].join("");
      return pair && words.includes(pair) ? [{ start, end: end + pieces[n + 1][0].length, word: pair }] : [];
    });
  }

  /** @param {Hit[]} found */
  const distinct = (found) => new Set(found.map((hit) => hit.word)).size;

  /**
   * @param {string} text
   * @param {string[]} words
   */
  function marked(text, words) {
    /** @type {(Node | string)[]} */
    const nodes = [];
    let done = 0;
    for (const { start, end } of hits(text, words)) {
      nodes.push(text.slice(done, start), shared.element("mark", "", text.slice(Math.max(start, done), end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  }

  /**
   * The first stretch of `text` that has the most of the query's words.
   * @param {string} text
   * @param {string[]} words
   */
  function snippet(text, words) {
    const found = hits(text, words);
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
   * @param {PageRecord} page
   * @param {string[]} words
   */
  function bestPart(page, words) {
    const formulas = page.formulas.map((name) => [`def.${name}`, name]);
    let best = { id: "", text: "", count: distinct(hits(page.title, words)) };
    for (const [id, text] of [...page.headings, ...formulas]) {
      const count = distinct(hits(text || id, words));
      if (count > best.count && count * 2 > words.length) best = { id, text, count };
    }
    return best.id ? best : null;
  }

  shared.searchResult = (page, words) => {
    const part = bestPart(page, words);
    const title = shared.element(
      "span",
      "search-title",
      ...marked(part?.text ? `${page.title} › ${part.text}` : page.title, words),
    );
    const link = shared.element("a", "search-result", title);
    link.href = `${document.documentElement.dataset.root ?? ""}./${page.url}${part ? `#${encodeURIComponent(part.id)}` : ""}`;
    if (page.section) link.append(" ", shared.element("span", "search-section", page.section));
    const text = page.text === null ? ["This page has spoilers."] : marked(snippet(page.text, words), words);
    link.append(shared.element("span", "search-snippet", ...text));
    return link;
  };
})();
