// Leads from a search result to the place in the text, given as `#find=whip+stings`, and marks it.
(() => {
  "use strict";

  const searching = (window.sourcedive.searching ??= /** @type {Searching} */ ({}));

  const HEADING = "h1, h2, h3, h4, h5, h6";
  const BLOCK = `p, li, tr, dl > div, pre, ${HEADING}, summary, figcaption, div`;
  const NOT_TEXT = "nav, footer, script, style, svg, math, select, textarea, output, [hidden], .table-tools, .tab-list";
  /** What a word counts for in a block, by the kind of its hit, or where only the block's heading has it. */
  const WORTH = { word: 1, start: 0.9, chance: 0.9, above: 0.6 };
  const NUMBER_BONUS = 0.25;
  /** The text has the answer, and a formula only its working. */
  const IN_FORMULA = 0.5;
  /** How far the reader may scroll before the page's name goes. */
  const LABEL_REACH = 80;

  searching.anchor = (words) => `#${new URLSearchParams({ find: words.join(" ") })}`;

  /**
   * The cell of a table's row that stands under one of the words.
   * @param {Element} block
   * @param {string[]} words
   */
  function cellUnder(block, words) {
    if (!(block instanceof HTMLTableRowElement)) return undefined;
    const heads = [...(block.closest("table")?.tHead?.rows[0]?.cells ?? [])];
    const counts = heads.map((head, n) => (n > 0 ? searching.hits(head.textContent ?? "", words).length : 0));
    return counts.some(Boolean) ? block.cells[counts.indexOf(Math.max(...counts))] : undefined;
  }

  /**
   * The first paragraph, row or other block that answers best, with its pieces of text that have a word.
   * @param {string[]} words
   */
  function bestBlock(words) {
    const main = document.querySelector("main") ?? document.body;
    /** @type {Map<Element, {nodes: Text[], hits: SearchHit[], heading: Element | null}>} */
    const blocks = new Map();
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    /** @type {Element | null} */
    let heading = null;
    for (let node; (node = /** @type {Text | null} */ (walker.nextNode())); ) {
      heading = node.parentElement?.closest(HEADING) ?? heading;
      const hits = searching.hits(node.data, words);
      if (hits.length === 0 || node.parentElement?.closest(NOT_TEXT)) continue;
      const block = node.parentElement?.closest(BLOCK) ?? main;
      const found = blocks.get(block) ?? { nodes: /** @type {Text[]} */ ([]), hits: [], heading };
      blocks.set(block, found);
      found.nodes.push(node);
      found.hits = found.hits.concat(hits);
    }
    const scored = [...blocks].map(([block, { nodes, hits, heading }]) => {
      const above = [heading, block.closest("table")?.tHead, block.closest("figure")?.querySelector("figcaption")];
      const hitsAbove = searching.hits(above.map((part) => part?.textContent ?? "").join("\n"), words);
      let score = /\d/.test(block.textContent ?? "") ? NUMBER_BONUS : 0;
      for (const word of words) {
        const kinds = hits.filter((hit) => hit.word === word).map(({ kind }) => kind);
        const worths = [...new Set(kinds)].map((kind) => WORTH[kind]);
        const worth = Math.max(hitsAbove.some((hit) => hit.word === word) ? WORTH.above : 0, ...worths);
        // The word "chance" is little use without the figure.
        score += searching.role(word) === "chance" && !kinds.includes("chance") ? worth / 2 : worth;
      }
      return { block, nodes, score: block.closest(".formula") ? score * IN_FORMULA : score };
    });
    return scored.sort((a, b) => b.score - a.score).at(0);
  }

  /** Marks the words that the address names, and gives the first mark and what should be in view. */
  function mark() {
    for (const old of document.querySelectorAll("mark.found")) old.replaceWith(...old.childNodes);
    const words = searching.queryWords(new URLSearchParams(location.hash.slice(1)).get("find") ?? "");
    if (words.length === 0) return null;
    document.body.normalize();
    const best = bestBlock(words);
    if (!best) return null;
    const marks = best.nodes.flatMap((node) => {
      const pieces = searching.marked(node.data, words);
      node.replaceWith(...pieces);
      return pieces.filter((piece) => piece instanceof HTMLElement);
    });
    for (const mark of marks) mark.className = "found";
    window.sourcedive.reveal(marks[0]);
    return { first: marks[0], answer: cellUnder(best.block, words) ?? best.block };
  }

  /** Where the header ends, which stays at the top of the screen. */
  const screenTop = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;

  /**
   * Says which page this is, until the reader moves on.
   * @param {Element} title
   */
  function label(title) {
    const name = window.sourcedive.element("div", "found-page", title.textContent ?? "");
    name.ariaHidden = "true";
    name.style.top = `${screenTop()}px`;
    document.body.append(name);
    const landed = scrollY;
    addEventListener("scroll", function leave() {
      if (Math.abs(scrollY - landed) < LABEL_REACH) return;
      name.remove();
      removeEventListener("scroll", leave);
    });
  }

  /** Brings the answer on to the screen, with the page's title if both fit. */
  function go() {
    document.querySelector(".found-page")?.remove();
    const found = mark();
    if (!found) return;
    const { first, answer } = found;
    history.replaceState({ ...history.state, hasLanded: true }, "");
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
    const [room, title] = [innerHeight - screenTop(), document.querySelector("main h1")];
    const shown = answer.getBoundingClientRect().height < room ? answer : first;
    shown.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    if (!title || title.getBoundingClientRect().top >= screenTop()) return;
    // What follows a heading or a table's first row is the answer, so some room stays below.
    const spare = shown.matches(`${HEADING}, thead *, figcaption`) ? room / 3 : 0;
    const fits = shown.getBoundingClientRect().bottom + spare - title.getBoundingClientRect().top < room;
    if (fits) scrollBy({ top: title.getBoundingClientRect().top - screenTop(), behavior: "instant" });
    else label(title);
  }

  // After Back, Forward or a reload the browser restores the place where the reader was.
  const arrive = () => (history.state?.hasLanded ? mark() : go());
  addEventListener("hashchange", arrive);
  addEventListener("load", arrive);
  // A link to the address that the page already has changes no hash.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) setTimeout(go);
  });
})();
