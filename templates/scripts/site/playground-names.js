// The wiki's formulas and tables, for the playground. A large wiki has them in many files, sorted
// by name, and only the files of the names that are typed are loaded.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  /** For one prefix. */
  const MOST_FILES = 3;
  const MOST_STAND_INS = 2000;

  shared.playgroundNames = ({ bundle, parts, names: inline }) => {
    /** @type {Set<WikiName>} */
    const seen = new Set(inline);

    /**
     * The names of the files that hold what sorts from `low` to `high`.
     * @param {string} low
     * @param {string} high
     */
    async function around(low, high) {
      const holding = parts.filter(([first], n) => first <= high && !(parts[n + 1]?.[0] < low)).slice(0, MOST_FILES);
      const loaded = /** @type {WikiName[][]} */ (await Promise.all(holding.map(([, file]) => shared.loadData(file))));
      const names = [...inline, ...loaded.flat()];
      for (const name of names) seen.add(name);
      return names;
    }

    /** @param {[name: string, game: string]} key */
    async function find([name, game]) {
      const key = `${name.toLowerCase()} ${game}`;
      return (await around(key, key)).filter((found) => found.name === name && found.game === game);
    }

    /** @param {WikiName[]} names */
    const bundleOf = (names) => ({
      ...bundle,
      definitions: names.flatMap(({ game, text }) => (text ? [/** @type {[string, string]} */ ([game, text])] : [])),
      tables: names.flatMap(({ table }) => table ?? []),
    });

    return {
      async startingWith(prefix) {
        const start = prefix.toLowerCase();
        return (await around(start, `${start}\uffff`)).filter(({ name }) => name.toLowerCase().startsWith(start));
      },

      find,

      async reachedBy(text, game = "") {
        const words = [...text.matchAll(/([\p{L}_][\p{L}\p{N}_]*)(?=(?:\s*\.\s*([\p{L}_][\p{L}\p{N}_]*))?)/gu)];
        /** @type {[string, string][]} */
        let wanted = [];
        for (const [, word, next] of words) {
          wanted.push([word, ""], [word, game]);
          if (next) wanted.push([next, word]);
        }
        /** @type {Set<WikiName>} */
        const reached = new Set();
        while (wanted.length > 0) {
          const found = new Set((await Promise.all(wanted.map(find))).flat().filter((name) => !reached.has(name)));
          for (const name of found) reached.add(name);
          wanted = [...found].flatMap((name) => name.needs ?? []);
        }
        return [...reached];
      },

      loaded: () => [...seen],

      bundleOf,

      // What is not named is never run, so an empty formula or table serves for a "did you mean".
      bundleWithStandIns(reached) {
        const others = [...seen].filter((name) => !reached.includes(name)).slice(-MOST_STAND_INS);
        const standIn = (/** @type {WikiName} */ other) =>
          other.table
            ? { ...other, table: { ...other.table, file: undefined, rows: [] } }
            : { ...other, text: `def ${other.name}${other.parameters === null ? "" : "()"} = 0` };
        return bundleOf([...reached, ...others.map(standIn)]);
      },
    };
  };
})();
