// Splits text into words, and finds a query's words in it. The split is that of
// `src/render/search/words.rs`, and both are held to `tests/cases/search-words.json`.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  const LONGEST = 32;
  const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}`;
  const LETTER = String.raw`[\p{Alphabetic}\p{N}\p{M}]`;
  /** A number such as `5.3.2`. It is tried only at the first of several digits. */
  const DOTTED = String.raw`(?<!\d)\d+(?:\.\d+)+`;
  const WORD = `${DOTTED}|(?:(?!${DOTTED}|[${UNSPACED}])${LETTER})+`;
  const UNSPACED_LETTER = `(?=${LETTER})[${UNSPACED}]`;
  const RUN = new RegExp(`((?:${UNSPACED_LETTER})+)|${WORD}`, "gu");
  const PIECE = new RegExp(`${UNSPACED_LETTER}|${WORD}`, "gu");
  const PAIR = new RegExp(`^[${UNSPACED}](.)$`, "u");
  /** What may stand between the parts of a name that is typed as one word. */
  const JOINT = /^[\s'’_-]?$/;
  /** @type {Record<string, string>} */
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9" };

  /** @param {string} text */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]|\u0640/g, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(/[ßæœøłđıς\u064a\u0649\u0643]/g, (letter) => PLAIN[letter])
      .replace(/[ァ-ヶ]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) - 0x60));

  /**
   * The terms of each word, or of each stretch of text without spaces.
   * @param {string} text
   */
  const runs = (text) =>
    [...fold(text).matchAll(RUN)].map(([run, unspaced]) => {
      const letters = [...run];
      if (!unspaced) return [letters.slice(0, LONGEST).join("")];
      return letters.map((letter, at) => letter + (letters[at + 1] ?? ""));
    });

  searching.fold = fold;
  searching.secondOfPair = (word) => PAIR.exec(word)?.[1];
  shared.words = (text) => runs(text).flat();

  // In a query, the pairs of a stretch already cover its last letter.
  searching.queryWords = (text) => [...new Set(runs(text).flatMap((run) => (run.length > 1 ? run.slice(0, -1) : run)))];

  /** @type {Map<string, string>} */
  const foldedPieces = new Map();

  /** @param {string} text */
  const piecesOf = (text) =>
    [...text.matchAll(PIECE)].map(({ 0: piece, index: start }) => {
      const term = foldedPieces.get(piece) ?? fold(piece);
      foldedPieces.set(piece, term);
      return { start, end: start + piece.length, term };
    });

  searching.hits = (text, words) => {
    const pieces = piecesOf(text);
    const found = words.flatMap((word, nth) => {
      const joined = [words[nth - 1] && words[nth - 1] + word, words[nth + 1] && word + words[nth + 1]];
      const forms = [word, ...joined].flatMap((spelling) => (spelling ? searching.forms(spelling) : []));
      /** @type {SearchHit[]} */
      const hits = [];
      for (const [n, { start, end, term }] of pieces.entries()) {
        // Several pieces may spell the word: `Long Sword`, or a pair of letters in a script without spaces.
        let [last, spelt] = [n, term];
        while (!forms.includes(spelt) && word.startsWith(spelt) && last + 1 < pieces.length) {
          if (!JOINT.test(text.slice(pieces[last].end, pieces[last + 1].start))) break;
          spelt += pieces[++last].term;
        }
        if (forms.includes(spelt)) hits.push({ start, end: pieces[last].end, word, kind: "word" });
        else if (term.startsWith(word)) hits.push({ start, end, word, kind: "start" });
      }
      for (const { 0: chance, index: start } of searching.chancesFor(word, text))
        hits.push({ start, end: start + chance.length, word, kind: "chance" });
      return hits;
    });
    return found.sort((a, b) => a.start - b.start || b.end - a.end);
  };

  searching.marked = (text, words) => {
    /** @type {(Node | string)[]} */
    const nodes = [];
    let done = 0;
    for (const { start, end } of searching.hits(text, words)) {
      if (end <= done) continue;
      nodes.push(text.slice(done, start), shared.element("mark", "", text.slice(Math.max(start, done), end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  };
})();
