// Decides which pages answer a query, and in what order.
//
// Each word counts by how rare it is in the wiki, times how prominent it is on the page. A title that
// the query has in full is the most prominent by far, so `troll damage` is a question about the troll.
(() => {
  "use strict";

  const searching = (window.sourcedive.searching ??= /** @type {Searching} */ ({}));

  // The weights of `src/render/search/terms.rs`.
  const NAME_MARK = "!";
  const HEADING = 16;
  const SECTION = 1;
  const ALIAS = 10;
  const LONG_TITLE = 16;
  const TITLE = 31;

  const PROMINENCE = { text: 1, repeated: 0.5, heading: 0.7, formula: 1.8, alias: 2.5, title: 2.5, wholeTitle: 7 };
  const FIT = { word: 1, otherForm: 0.95, start: 0.6 };
  const ROLE = { subject: 1, chance: 0.4, filler: 0.05 };
  /** Where a query has two titles, this is for the one that stands where its subject usually does. */
  const LEADING_NAME = 1.6;
  /** Text has so many short words that they would spell nearly anything. */
  const SHORTEST_PART = { name: 2, text: 3 };

  /**
   * How a page has a word. `parts` is how many of the page's words it stands for.
   * @typedef {{weight: number, fit: number, parts: number}} Match
   * @typedef {Map<number, Match>} Matches
   * @typedef {{spellings: string[], names: Matches, text: Matches, complete: boolean}} Found
   */

  /**
   * Keeps the better match for each page.
   * @param {Matches} matches
   * @param {Map<number, number>} weights
   * @param {number} fit
   */
  function add(matches, weights, fit, parts = 1) {
    for (const [page, weight] of weights) {
      const old = matches.get(page);
      if (!old || weight * fit > old.weight * old.fit) matches.set(page, { weight, fit, parts });
    }
  }

  /**
   * Adds the pages that have `word` in the singular or the plural.
   * @param {Matches} matches
   * @param {string} mark
   * @param {string} word
   */
  async function addForms(matches, mark, word, parts = 1) {
    const lists = await Promise.all(searching.forms(word).map((form) => searching.terms(mark + form, false)));
    for (const { term, pages } of lists.flatMap(({ terms }) => terms))
      add(matches, pages, term === mark + word && parts === 1 ? FIT.word : FIT.otherForm, parts);
  }

  /**
   * Adds the pages that have `word` as several words, such as `long` and `sword`.
   * @param {Matches} matches
   * @param {string} mark
   * @param {string} word
   * @param {Map<number, number>} [before] the pages that have all earlier parts
   */
  async function addParts(matches, mark, word, before, parts = 1) {
    /** @param {string} part */
    const pagesWith = async (part) => {
      const pages = [...((await searching.terms(mark + part, false)).terms[0]?.pages ?? [])];
      const shared = pages.filter(([page]) => before?.has(page) ?? true);
      return new Map(shared.map(([page, weight]) => [page, Math.min(weight, before?.get(page) ?? weight)]));
    };
    for (const form of before ? searching.forms(word) : []) add(matches, await pagesWith(form), FIT.otherForm, parts);
    if (before && !mark) return;
    const shortest = mark ? SHORTEST_PART.name : SHORTEST_PART.text;
    for (let cut = word.length - shortest; cut >= shortest; cut--) {
      const pages = await pagesWith(word.slice(0, cut));
      if (pages.size === 0) continue;
      await addParts(matches, mark, word.slice(cut), pages, parts + 1);
      // Each further way to cut a name would multiply the work.
      if (before) return;
    }
  }

  /**
   * @param {string[]} spellings
   * @param {string[]} joined the word with its neighbour in the query, as one word
   * @returns {Promise<Found>}
   */
  async function lookUp(spellings, joined) {
    const found = { spellings, names: new Map(), text: new Map(), complete: true };
    for (const word of spellings) {
      /** @type {(matches: Matches, mark: string) => Promise<void>} */
      const fill = async (matches, mark) => {
        const { terms, complete } = await searching.terms(mark + word, true);
        found.complete &&= complete;
        for (const { pages } of terms) add(matches, pages, FIT.start);
        await addForms(matches, mark, word);
        for (const both of joined) await addForms(matches, mark, both, 1 / 2);
      };
      await Promise.all([fill(found.names, NAME_MARK), fill(found.text, "")]);
      if (/^[\d.]+$/.test(word)) continue;
      await addParts(found.names, NAME_MARK, word);
      if (found.text.size === 0) await addParts(found.text, "", word);
    }
    return found;
  }

  /** @param {Found} found */
  const pagesOf = ({ names, text }) => new Set([...names.keys(), ...text.keys()]);

  /**
   * How often a page's text has a word, as far as the index counts.
   * @param {Match | undefined} match
   */
  const uses = (match) => Math.max(1, (match?.weight ?? 0) % HEADING);

  /** @param {Match | undefined} name */
  const isInTitle = (name) => (name?.weight ?? 0) >= LONG_TITLE;

  /**
   * How much of a page's title the query has, from 0 to 1.
   * @param {Found[]} found
   * @param {number} page
   */
  function titleShare(found, page) {
    let share = 0;
    for (const [n, { names, spellings }] of found.entries()) {
      const { weight = 0, fit = 0, parts = 0 } = names.get(page) ?? {};
      if (weight < LONG_TITLE) continue;
      // In a title without spaces each letter counts as a word, and the query's last pair stands for two.
      const second = searching.secondOfPair(spellings[0] ?? "");
      const letters = second && !found[n + 1]?.spellings[0]?.startsWith(second) ? 2 : 1;
      share += (parts * letters * (fit === FIT.start ? fit : 1)) / (TITLE + 1 - weight);
    }
    return share > 0.99 ? 1 : share;
  }

  /**
   * @param {Found} found
   * @param {number} page
   * @param {number} share of the title
   * @param {boolean} isAlone whether the query needs no other word
   */
  function prominence({ names, text }, page, share, isAlone) {
    const [name, body] = [names.get(page), text.get(page)];
    const heading = body && body.weight >= HEADING ? PROMINENCE.heading : 0;
    const inText = body ? body.fit * (PROMINENCE.text + heading + PROMINENCE.repeated * (1 - 1 / uses(body))) : 0;
    if (!name) return inText;
    // The pages of a section are as much about it as its index is, so the other words decide among them.
    if (name.weight === SECTION) return name.fit * (isAlone ? PROMINENCE.text : PROMINENCE.wholeTitle) + inText / 10;
    const title = PROMINENCE.title + (PROMINENCE.wholeTitle - PROMINENCE.title) * share ** 2;
    const inName = isInTitle(name) ? title : name.weight >= ALIAS ? PROMINENCE.alias : PROMINENCE.formula;
    return Math.max(inText, name.fit * inName + inText / 10);
  }

  searching.match = async (typed) => {
    const roles = typed.map(searching.role);
    const needed = roles.map((role) => role === "subject" || !roles.includes("subject"));
    const neededCount = needed.filter(Boolean).length;
    const found = await Promise.all(
      typed.map(async (word, n) => {
        const joined = [typed[n - 1] && typed[n - 1] + word, typed[n + 1] && word + typed[n + 1]];
        // Two numbers are not one longer number.
        const exact = await lookUp([word], joined.filter((both) => both && !/^[\d.]+$/.test(both)));
        if (roles[n] !== "subject" || exact.names.size + exact.text.size > 0) return exact;
        return lookUp(await searching.corrections(word), []);
      }),
    );
    const leading = needed.indexOf(true, searching.subjectStart(typed));
    const pageCount = await searching.pageCount();
    /** @type {Map<number, {page: number, share: number, count: number, score: number, inText: boolean}>} */
    const pages = new Map();
    for (const [n, word] of found.entries()) {
      const having = [...pagesOf(word)];
      const spread = having.reduce((sum, page) => sum + Math.sqrt(uses(word.text.get(page))), 0);
      const worth = Math.log(1 + pageCount / spread) * ROLE[roles[n]];
      for (const page of having) {
        const sum = pages.get(page) ?? { page, share: titleShare(found, page), count: 0, score: 0, inText: false };
        pages.set(page, sum);
        sum.count += Number(needed[n]);
        const name = word.names.get(page);
        const isWholeName = name?.weight === SECTION || (sum.share === 1 && isInTitle(name));
        const lead = n === leading && isWholeName ? LEADING_NAME : 1;
        sum.score += worth * lead * prominence(word, page, sum.share, neededCount === 1);
        sum.inText ||= word.text.has(page);
      }
    }
    const ranked = [...pages.values()].filter(({ count }) => count > 0);
    ranked.sort((a, b) => b.score - a.score || a.page - b.page);
    const most = ranked.reduce((most, { count }) => Math.max(most, count), 0);
    const firstFull = ranked.findIndex(({ count }) => count === most);
    const words = [...new Set(found.flatMap(({ spellings }, n) => (needed[n] || roles[n] === "chance" ? spellings : [])))];
    return {
      // A page may lack words if the query names it.
      pages: ranked.filter(({ count, share }, n) => count === most || share === 1 || (share > 0 && n < firstFull)),
      words,
      corrections: words.filter((word) => !typed.includes(word)),
      partial: most < neededCount,
      complete: found.every(({ complete }, n) => complete || !needed[n]),
    };
  };
})();
