// Leads from a search result to the place in the text, given as `#find=whip+stings`, and marks it.
(() => {
  "use strict";

  const searching = (window.sourcedive.searching ??= /** @type {Searching} */ ({}));

  const BLOCK = "p, li, tr, dl > div, dt, dd, pre, h1, h2, h3, h4, h5, h6, summary, figcaption, div";
  const NOT_TEXT = "nav, footer, script, style, svg, math, select, textarea, output, [hidden], .table-tools";

  searching.anchor = (words) => `#${new URLSearchParams({ find: words.join(" ") })}`;

  /**
   * The first paragraph, row or other block that has the most of the words, with its pieces of text
   * that have one. A whole word counts for more than the start of one.
   * @param {string[]} words
   */
  function bestBlock(words) {
    const main = document.querySelector("main") ?? document.body;
    /** @type {Map<Element, {nodes: Text[], scores: Map<string, number>}>} */
    const blocks = new Map();
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    for (let node; (node = /** @type {Text | null} */ (walker.nextNode())); ) {
      const hits = searching.hits(node.data, words);
      if (hits.length === 0 || node.parentElement?.closest(NOT_TEXT)) continue;
      const block = node.parentElement?.closest(BLOCK) ?? main;
      const found = blocks.get(block) ?? { nodes: /** @type {Text[]} */ ([]), scores: new Map() };
      blocks.set(block, found);
      found.nodes.push(node);
      for (const { start, end, word } of hits)
        found.scores.set(word, Math.max(found.scores.get(word) ?? 0, end - start === word.length ? 1.05 : 1));
    }
    const scored = [...blocks.values()].map(({ nodes, scores }) => ({
      nodes,
      score: [...scores.values()].reduce((sum, score) => sum + score),
    }));
    return scored.sort((a, b) => b.score - a.score)[0]?.nodes ?? [];
  }

  /** Marks the words that the address names, and gives the first mark. */
  function mark() {
    for (const old of document.querySelectorAll("mark.found")) old.replaceWith(...old.childNodes);
    const words = searching.queryWords(new URLSearchParams(location.hash.slice(1)).get("find") ?? "");
    if (words.length === 0) return null;
    document.body.normalize();
    const marks = bestBlock(words).flatMap((node) => {
      const pieces = searching.marked(node.data, words);
      node.replaceWith(...pieces);
      return pieces.filter((piece) => piece instanceof HTMLElement);
    });
    for (const mark of marks) mark.className = "found";
    for (let outer = marks[0]?.parentElement; outer; outer = outer.parentElement) {
      if (outer instanceof HTMLDetailsElement) outer.open = true;
    }
    return marks[0];
  }

  function go() {
    const first = mark();
    if (!first) return;
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
    first.scrollIntoView({ block: "center", inline: "nearest" });
  }

  addEventListener("hashchange", go);
  // A link to the address that the page already has changes no hash.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) setTimeout(go);
  });
  // After Back the browser restores the place where the reader was.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  addEventListener("load", arrival?.type === "back_forward" ? mark : go);
})();
