// What search knows of a language: plurals, and the words of a question that do not name its subject.
// The index holds words as they are written, and a query tries each form. Accents are gone by then, so `Götter` is `gotter`.
(() => {
  "use strict";

  const shared = window.sourcedive;
  const searching = (shared.searching ??= /** @type {Searching} */ ({}));

  /**
   * `endings` pairs a singular's with its plural's, and the subject of a question follows a word of `before`.
   * @type {Record<string, {endings?: string, fillers: string, chances: string, before?: string}>}
   */
  const GRAMMARS = {
    en: {
      // `es` is not among them, or `runes` would find `run`.
      endings: `:s s:ses x:xes z:zes ch:ches sh:shes o:oes y:ies f:ves fe:ves ff:ves man:men us:i
        ouse:ice ooth:eeth oot:eet oose:eese`,
      fillers: `a an and are at be by can do does for from get has have how i in is it its many much my of on or s the
        to what when where which who why with you your`,
      chances: "chances? odds probability rates? often likely percent(age)?",
      before: "of for",
    },
    de: {
      endings: ":e :en :er :ern :es e:en el:eln er:ern in:innen nis:nisse um:en um:ien us:en a:en al:alien",
      fillers: `am auf bei das dem den der des die ein eine einem einen einer eines fur hat ich im ist kann man mein
        meine mit oder sind und viel viele von wann warum was welche welcher welches wer wie wo zu zum zur`,
      chances: "chancen wahrscheinlich(keit(en)?)? oft prozent",
      before: "von fur des eines einer",
    },
    // Text without spaces is searched by pairs of letters. A pair with a particle spans two words.
    ja: { fillers: String.raw`\p{sc=Han}[のはをにがと] [のはをにがと]\p{sc=Han} とは`, chances: "確率" },
    zh: { fillers: ".[的是吗] [的是]. 多少 什么 怎么 如何", chances: "[概几机]率" },
  };
  // A game's own terms, and the pages without a translation, are often English.
  const language = (shared.languageFolder || document.documentElement.lang).toLowerCase().split(/[-/]/)[0];
  const grammars = [...new Set(["en", language])].flatMap((tag) => GRAMMARS[tag] ?? []);

  /** @param {keyof (typeof GRAMMARS)[string]} list */
  const listed = (list) => grammars.flatMap((grammar) => grammar[list]?.split(/\s+/) ?? []);

  const ENDINGS = listed("endings").map((pair) => pair.split(":"));
  const SHORTEST_SINGULAR = 3;
  const [FILLER, CHANCE_WORD, BEFORE] = [listed("fillers"), listed("chances"), listed("before")].map(
    (patterns) => new RegExp(`^(?:${patterns.join("|")})$`, "u"),
  );
  const ODDS = shared
    .word("result.odds", { count: "1", total: "0" })
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace("0", String.raw`\d+(?:[.,]\d+)*`);
  const CHANCE = new RegExp(String.raw`(?<![\d.,])(?:\d[\d.,]*\s?%|${ODDS})`, "g");

  searching.forms = (word) => {
    if (word.length < SHORTEST_SINGULAR || !/^[a-z]+$/.test(word)) return [word];
    // Without the keys for umlauts, `Götter` is typed `Goetter`.
    const spellings = language === "de" ? [word, word.replace(/([aou])e/g, "$1")] : [word];
    const others = spellings.flatMap((spelling) => {
      /** @type {(from: string, to: string) => string[]} */
      const swap = (from, to) => (spelling.endsWith(from) ? [spelling.slice(0, spelling.length - from.length) + to] : []);
      return ENDINGS.flatMap(([singular, plural]) => [...swap(singular, plural), ...swap(plural, singular)]);
    });
    return [...new Set([...spellings, ...others])].filter((form) => form.length >= SHORTEST_SINGULAR);
  };

  searching.role = (word) => (FILLER.test(word) ? "filler" : CHANCE_WORD.test(word) ? "chance" : "subject");

  searching.subjectStart = (words) => words.findIndex((word) => BEFORE.test(word)) + 1;

  searching.chancesFor = (word, text) => (CHANCE_WORD.test(word) ? [...text.matchAll(CHANCE)] : []);
})();
