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
  /** Where `text` has words that start with one of `words`, in order. */
  hits(text: string, words: string[]): SearchHit[];
  /** `text` in pieces, with a `<mark>` around each hit. */
  marked(text: string, words: string[]): (Node | string)[];
  /** The entries of one of the index's lists from the key `low` to `high`, in at most `most` files. */
  listed(list: "terms" | "spellings", low: string, high: string, most: number): Promise<SearchList>;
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
