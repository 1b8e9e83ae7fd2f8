// Reads the index that `src/render/search/` writes, loading only the files that a query needs.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  /** @typedef {{version: string, first_terms: string[], first_spellings: string[], page_counts: number[]}} Manifest */

  const FOLDER = `${document.documentElement.dataset.root ?? ""}${shared.languageFolder}special/search/`;
  /** A prefix of one or two letters may start a large share of all words. */
  const MOST_FILES = 3;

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
      request = shared.load(`${FOLDER}${name}.js?v=${version}`).then(() => {
        // A network that wants a login may answer with something else.
        if (!arrived.has(name)) throw new Error(`${name}.js is no part of the index`);
        return arrived.get(name);
      });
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

  searching.terms = async (word, isPrefix) => {
    const { entries, complete } = await searching.listed("terms", word, isPrefix ? `${word}\uffff` : word, MOST_FILES);
    return { terms: entries.map(([term, encoded]) => ({ term, pages: new Map(postings(encoded)) })), complete };
  };

  searching.pageCount = async () => (await manifest()).page_counts.reduce((sum, count) => sum + count, 0);

  searching.page = async (page) => {
    const { version, page_counts: counts } = await manifest();
    let [chunk, place] = [0, page];
    while (place >= counts[chunk]) place -= counts[chunk++];
    return /** @type {SearchPage[]} */ (await file(`pages-${chunk}`, version))[place];
  };
})();
