// What search knows of English: plurals, and the words of a question that do not name its subject.
(() => {
  "use strict";

  const searching = (window.sourcedive.searching ??= /** @type {Searching} */ ({}));

  /** A singular's ending, and its plural's. `es` is not among them, or `runes` would find `run`. */
  const ENDINGS = `:s s:ses x:xes z:zes ch:ches sh:shes o:oes y:ies f:ves fe:ves ff:ves man:men us:i
    ouse:ice ooth:eeth oot:eet oose:eese`
    .split(/\s+/)
    .map((pair) => pair.split(":"));
  const SHORTEST_SINGULAR = 3;

  const FILLERS = new Set(
    `a an and are at be by can do does for from get has have how i in is it its many much my of on or s the to
    what when where which who why with you your`.split(/\s+/),
  );
  const CHANCE_WORD = /^(chances?|odds|probability|rates?|often|likely|percent(age)?)$/;
  const CHANCE = /(?<![\d.,])\d[\d.,]*\s?%|\b1 in \d+(,\d+)*/g;

  searching.forms = (word) => {
    /** @type {(from: string, to: string) => string[]} */
    const swap = (from, to) => (word.endsWith(from) ? [word.slice(0, word.length - from.length) + to] : []);
    if (word.length < SHORTEST_SINGULAR || !/^[a-z]+$/.test(word)) return [word];
    const others = ENDINGS.flatMap(([singular, plural]) => [...swap(singular, plural), ...swap(plural, singular)]);
    return [word, ...others.filter((form) => form.length >= SHORTEST_SINGULAR)];
  };

  searching.role = (word) => (FILLERS.has(word) ? "filler" : CHANCE_WORD.test(word) ? "chance" : "subject");

  searching.subjectStart = (words) => words.findIndex((word) => word === "of" || word === "for") + 1;

  searching.chancesFor = (word, text) => (CHANCE_WORD.test(word) ? [...text.matchAll(CHANCE)] : []);
})();
