// Reads the index that `src/render/search/` writes, loading only the files that a query needs.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** @typedef {{version: string, first_terms: string[], page_counts: number[]}} Manifest */

  const FOLDER = `${document.documentElement.dataset.root ?? ""}special/search/`;
  const NAME_MARK = "!";
  /** A prefix of one or two letters may start a large share of all words. */
  const MOST_SHARDS = 3;
  const WHOLE_WORD_BONUS = 2;

  /** @type {Map<string, Promise<unknown>>} */
  const requests = new Map();
  /** @type {Map<string, unknown>} */
  const arrived = new Map();

  shared.searchData = (name, data) => void arrived.set(name, data);

  /**
   * @param {string} name
   * @param {string} version
   */
  function file(name, version) {
    let request = requests.get(name);
    if (!request) {
      request = shared.load(`${FOLDER}${name}.js?v=${version}`).then(() => arrived.get(name));
      request.catch(() => requests.delete(name));
      requests.set(name, request);
    }
    return request;
  }

  // The manifest's version is not in the page, or every edit would change every page.
  const manifest = () => /** @type {Promise<Manifest>} */ (file("manifest", String(Date.now())));

  /**
   * Pairs of a page's number and a weight, from the encoding in `terms.rs`.
   * @param {string} encoded
   * @returns {Generator<[number, number]>}
   */
  function* postings(encoded) {
    let at = 0;
    const next = () => {
      let number = 0;
      for (let scale = 1; at < encoded.length; scale *= 32) {
        const code = encoded.charCodeAt(at++);
        if (code < 93) return number + (code - 35) * scale;
        number += (code - 93) * scale;
      }
      return number;
    };
    for (let page = 0; at < encoded.length;) yield [(page += next()), next()];
  }

  /**
   * The best weight on each page of the terms that start with `prefix`.
   * @param {string} prefix
   */
  async function lookUp(prefix) {
    const { version, first_terms: firsts } = await manifest();
    const start = Math.max(
      0,
      firsts.findLastIndex((first) => first <= prefix),
    );
    const shards = [...firsts.keys()].filter((n) => n === start || firsts[n].startsWith(prefix));
    const loaded = await Promise.all(shards.slice(0, MOST_SHARDS).map((n) => file(`terms-${n}`, version)));
    /** @type {Map<number, number>} */
    const weights = new Map();
    for (const [term, encoded] of /** @type {[string, string][][]} */ (loaded).flat()) {
      if (!term.startsWith(prefix)) continue;
      const bonus = term === prefix ? WHOLE_WORD_BONUS : 1;
      for (const [page, weight] of postings(encoded))
        weights.set(page, Math.max(weights.get(page) ?? 0, weight * bonus));
    }
    return { weights, complete: shards.length <= MOST_SHARDS };
  }

  /**
   * Scores the pages that have a word. A match in a name outranks any in the text.
   * @param {string} word
   */
  async function score(word) {
    const [names, text] = await Promise.all([lookUp(NAME_MARK + word), lookUp(word)]);
    const scores = text.weights;
    for (const [page, weight] of names.weights) scores.set(page, (scores.get(page) ?? 0) / 4 + weight * 10);
    return { scores, complete: names.complete && text.complete };
  }

  shared.search = async (words) => {
    const found = await Promise.all(words.map(score));
    const pages = [...found[0].scores.keys()]
      .filter((page) => found.every(({ scores }) => scores.has(page)))
      .map((page) => ({ page, total: found.reduce((sum, { scores }) => sum + (scores.get(page) ?? 0), 0) }))
      .sort((a, b) => b.total - a.total || a.page - b.page)
      .map(({ page }) => page);
    return { pages, complete: found.every(({ complete }) => complete) };
  };

  shared.searchPage = async (page) => {
    const { version, page_counts: counts } = await manifest();
    let [chunk, place] = [0, page];
    while (place >= counts[chunk]) place -= counts[chunk++];
    return /** @type {PageRecord[]} */ (await file(`pages-${chunk}`, version))[place];
  };
})();
