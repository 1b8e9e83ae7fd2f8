// Splits text as `src/render/search/words.rs` does. Both are held to `tests/cases/search-words.json`.
(() => {
  "use strict";

  const shared = (window.sourcedive ??= /** @type {Sourcedive} */ ({}));

  const LONGEST = 32;
  const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}`;
  const RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, "gu");
  const WORD = /[\p{Alphabetic}\p{N}\p{M}]+/gu;
  /** @type {Record<string, string>} */
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

  /** @param {string} text */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter])
      .replace(/[ァ-ヶ]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) - 0x60));

  /**
   * The terms of each word, or of each stretch of text without spaces.
   * @param {string} text
   */
  const runs = (text) =>
    (fold(text).match(WORD) ?? [])
      .flatMap((word) => [...word.matchAll(RUN)])
      .map(([run, unspaced]) => {
        const letters = [...run];
        if (!unspaced) return [letters.slice(0, LONGEST).join("")];
        return letters.map((letter, at) => letter + (letters[at + 1] ?? ""));
      });

  shared.words = (text) => runs(text).flat();

  // In a query, the pairs of a stretch already cover its last letter.
  shared.queryWords = (text) => [...new Set(runs(text).flatMap((run) => (run.length > 1 ? run.slice(0, -1) : run)))];
})();
