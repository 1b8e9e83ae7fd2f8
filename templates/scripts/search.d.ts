// What the parts of search share, on `window.sourcedive.searching`.

interface Sourcedive {
  searching: Searching;
  /** The terms of a text, as the index has them. */
  words(text: string): string[];
  /** Called by each file of the index. */
  searchData(name: string, data: unknown): void;
}

interface Searching {
  /** Drops the differences that a reader does not type, such as case and accents. */
  fold(text: string): string;
  queryWords(text: string): string[];
  /** The second letter of a word that is a pair of letters from a script without spaces. */
  secondOfPair(word: string): string | undefined;
  /** The word itself, and then what may be its singular or its plural. */
  forms(word: string): string[];
  /** A page need not have a filler, such as `the`, nor a word that asks for a chance, such as `odds`. */
  role(word: string): "subject" | "chance" | "filler";
  /** A query starts with its subject, unless it has the form `armor of a troll`. */
  subjectStart(words: string[]): number;
  /** The chances in `text`, such as `20%`, if `word` asks for one. */
  chancesFor(word: string, text: string): RegExpExecArray[];
  /** Where `text` has one of `words`, in order. */
  hits(text: string, words: string[]): SearchHit[];
  /** `text` in pieces, with a `<mark>` around each hit. */
  marked(text: string, words: string[]): (Node | string)[];
  /** The entries of one of the index's lists from the key `low` to `high`, in at most `most` files. */
  listed(list: "terms" | "spellings", low: string, high: string, most: number): Promise<SearchList>;
  /** The term `word`, or those that start with it, each with its weight on each page. */
  terms(word: string, isPrefix: boolean): Promise<SearchTerms>;
  pageCount(): Promise<number>;
  page(page: number): Promise<SearchPage>;
  /** The words of the wiki that a misspelt word may stand for. */
  corrections(word: string): Promise<string[]>;
  match(words: string[]): Promise<SearchMatches>;
  result(page: SearchPage, words: string[], inText: boolean): HTMLAnchorElement;
  /** The anchor that leads to the place where a page has these words. */
  anchor(words: string[]): string;
}

interface SearchHit {
  start: number;
  end: number;
  word: string;
  /** The word in some form, a longer word that starts with it, or a chance that it asks for. */
  kind: "word" | "start" | "chance";
}

interface SearchTerms {
  terms: { term: string; pages: Map<number, number> }[];
  complete: boolean;
}

interface SearchList {
  entries: [key: string, listed: string][];
  /** False where there are more than were loaded. */
  complete: boolean;
}

interface SearchMatches {
  /** Best first. */
  pages: { page: number; inText: boolean }[];
  /** The words that were looked for, with corrections in the place of misspelt ones. */
  words: string[];
  corrections: string[];
  /** Whether the pages have only some of the words. */
  partial: boolean;
  /** False where a short prefix starts more words than were loaded. */
  complete: boolean;
}

/** Mirrors `src/render/search/pages.rs`. */
interface SearchPage {
  url: string;
  title: string;
  section: string;
  headings: [id: string, text: string][];
  formulas: string[];
  text: string;
  spoiler: boolean;
}
