// Reads the index that `src/render/search/` writes, loading only the files that a query needs.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  /** @typedef {{version: string, first_terms: string[], first_spellings: string[], page_counts: number[]}} Manifest */

  const FOLDER = `${document.documentElement.dataset.root ?? ""}special/search/`;
  const NAME_MARK = "!";
  /** A prefix of one or two letters may start a large share of all words. */
  const MOST_FILES = 3;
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

  searching.listed = async (list, low, high, most) => {
    const { version, first_terms, first_spellings } = await manifest();
    const firsts = list === "terms" ? first_terms : first_spellings;
    const files = [...firsts.keys()].filter((n) => firsts[n] <= high && (firsts[n + 1] ?? low) >= low);
    const loaded = await Promise.all(files.slice(0, most).map((n) => file(`${list}-${n}`, version)));
    const entries = /** @type {SearchList["entries"][]} */ (loaded).flat();
    return { entries: entries.filter(([key]) => low <= key && key <= high), complete: files.length <= most };
  };

  /**
   * The best weight on each page of the terms that start with one of `prefixes`.
   * @param {string[]} prefixes
   */
  async function lookUp(prefixes) {
    const lists = await Promise.all(prefixes.map((low) => searching.listed("terms", low, `${low}\uffff`, MOST_FILES)));
    /** @type {Map<number, number>} */
    const weights = new Map();
    for (const [term, encoded] of lists.flatMap(({ entries }) => entries)) {
      const bonus = prefixes.includes(term) ? WHOLE_WORD_BONUS : 1;
      for (const [page, weight] of postings(encoded))
        weights.set(page, Math.max(weights.get(page) ?? 0, weight * bonus));
    }
    return { weights, complete: lists.every(({ complete }) => complete) };
  }

  /**
   * Scores the pages that have a word in one of its spellings. A match in a name outranks any in the text.
   * @param {string[]} spellings
   */
  async function score(spellings) {
    const [names, text] = await Promise.all([lookUp(spellings.map((word) => NAME_MARK + word)), lookUp(spellings)]);
    const scores = new Map(text.weights);
    for (const [page, weight] of names.weights) scores.set(page, (scores.get(page) ?? 0) / 4 + weight * 10);
    return { spellings, scores, inText: text.weights, complete: names.complete && text.complete };
  }

  searching.match = async (typed) => {
    const found = await Promise.all(
      typed.map(async (word) => {
        const exact = await score([word]);
        return exact.scores.size > 0 ? exact : score(await searching.corrections(word));
      }),
    );
    /** @type {Map<number, {page: number, count: number, total: number, inText: boolean}>} */
    const pages = new Map();
    for (const { scores, inText } of found) {
      for (const [page, score] of scores) {
        const sum = pages.get(page) ?? { page, count: 0, total: 0, inText: false };
        pages.set(page, { page, count: sum.count + 1, total: sum.total + score, inText: sum.inText || inText.has(page) });
      }
    }
    const ranked = [...pages.values()].sort((a, b) => b.count - a.count || b.total - a.total || a.page - b.page);
    const words = [...new Set(found.flatMap(({ spellings }) => spellings))];
    return {
      pages: ranked.filter(({ count }) => count === ranked[0].count),
      words,
      corrections: words.filter((word) => !typed.includes(word)),
      partial: ranked[0]?.count < typed.length,
      complete: found.every(({ complete }) => complete),
    };
  };

  searching.page = async (page) => {
    const { version, page_counts: counts } = await manifest();
    let [chunk, place] = [0, page];
    while (place >= counts[chunk]) place -= counts[chunk++];
    return /** @type {SearchPage[]} */ (await file(`pages-${chunk}`, version))[place];
  };
})();
