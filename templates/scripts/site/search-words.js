// Splits text into words, and finds a query's words in it. The split is that of
// `src/render/search/words.rs`, and both are held to `tests/cases/search-words.json`.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  const LONGEST = 32;
  const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}`;
  const RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, "gu");
  const WORD = /[\p{Alphabetic}\p{N}\p{M}]+/gu;
  /** A letter of a script without spaces, or else a word. */
  const PIECE = /[\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af]|(?:(?![\u3005-\u9fff])[\p{L}\p{N}\p{M}])+/gu;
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

  searching.fold = fold;
  shared.words = (text) => runs(text).flat();

  // In a query, the pairs of a stretch already cover its last letter.
  searching.queryWords = (text) => [...new Set(runs(text).flatMap((run) => (run.length > 1 ? run.slice(0, -1) : run)))];

  /** @type {Map<string, string[]>} */
  const termsOfPiece = new Map();

  searching.hits = (text, words) => {
    const pieces = [...text.matchAll(PIECE)];
    const terms = pieces.map(([piece]) => {
      if (!termsOfPiece.has(piece)) termsOfPiece.set(piece, shared.words(piece));
      return termsOfPiece.get(piece) ?? [];
    });
    return pieces.flatMap(({ 0: piece, index: start }, n) => {
      const end = start + piece.length;
      const word = words.find((word) => terms[n].some((term) => term.startsWith(word)));
      if (word) return [{ start, end, word }];
      const pair = pieces[n + 1]?.index === end && terms[n].join("") + terms[n + 1].join("");
      return pair && words.includes(pair) ? [{ start, end: end + pieces[n + 1][0].length, word: pair }] : [];
    });
  };

  searching.marked = (text, words) => {
    /** @type {(Node | string)[]} */
    const nodes = [];
    let done = 0;
    for (const { start, end } of searching.hits(text, words)) {
      nodes.push(text.slice(done, start), shared.element("mark", "", text.slice(Math.max(start, done), end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  };
})();
