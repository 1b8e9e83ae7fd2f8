// Finds what a misspelt word stands for, in the lists that `src/render/search/spellings.rs` writes.
(() => {
  "use strict";

  const searching = (window.sourcedive.searching ??= /** @type {Searching} */ ({}));

  const SHORTEST = 3;
  const LONG_WORD = 8;
  /** A misspelt word may also lack an ending, as `whpi` does where the wiki has only `whips`. */
  const ENDING = 2;
  const MOST_FILES_PER_LETTER = 5;
  const MOST_CORRECTIONS = 5;

  /**
   * How many wrong, missing, extra or swapped letters turn each start of `word` into `typed`.
   * @param {string[]} typed
   * @param {string[]} word
   */
  function mistakes(typed, word) {
    let [before, last] = [[0], [...word.keys(), word.length]];
    for (const [i, letter] of typed.entries()) {
      const row = [i + 1];
      for (const [j, other] of word.entries()) {
        const swap = letter === word[j - 1] && other === typed[i - 1] ? before[j - 1] + 1 : Infinity;
        row.push(Math.min(last[j] + Number(letter !== other), last[j + 1] + 1, row[j] + 1, swap));
      }
      [before, last] = [last, row];
    }
    return last;
  }

  /**
   * How far `typed` is from `word`, or infinitely far if it has too many mistakes.
   * @param {string[]} typed
   * @param {string[]} word
   */
  function distance(typed, word) {
    const counts = mistakes(typed, word);
    const allowed = Math.max(typed.length, word.length) >= LONG_WORD ? 2 : 1;
    const whole = counts[word.length];
    if (whole <= 1) return whole;
    if (typed.length > SHORTEST && counts.slice(typed.length).includes(1)) return 1.5;
    return whole <= allowed ? whole : Infinity;
  }

  searching.corrections = async (misspelt) => {
    const typed = [...misspelt];
    if (typed.length < SHORTEST || /^[\p{N}.]+$/u.test(misspelt)) return [];
    const most = typed.length + 2 >= LONG_WORD ? 2 : 1;
    const lengths = [typed.length - most, typed.length + ENDING].map((length) => String(length).padStart(2, "0"));
    const lists = await Promise.all(
      typed
        .slice(0, most + 1)
        .map((letter) => searching.listed("spellings", letter + lengths[0], letter + lengths[1], MOST_FILES_PER_LETTER)),
    );
    const words = new Set(lists.flatMap(({ entries }) => entries.flatMap(([, words]) => words.split(" "))));
    const near = [...words]
      .map((word) => ({ word, far: distance(typed, [...word]) }))
      .filter(({ far }) => far < Infinity)
      .sort((a, b) => a.far - b.far);
    const nearest = near.filter(({ far }) => far === near[0].far);
    return nearest.slice(0, MOST_CORRECTIONS).map(({ word }) => word);
  };
})();
