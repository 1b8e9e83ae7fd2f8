// What the scripts share. Each runs in a block of its own, so they meet on `window.sourcedive`.

interface Window {
  sourcedive: Sourcedive;
}

interface Sourcedive {
  /** Runs a script of the site, given its address. */
  load(address: string): Promise<void>;
  /** Makes an element. Strings among the children stay text. */
  element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag];

  words(text: string): string[];
  queryWords(text: string): string[];
  search(words: string[]): Promise<Matches>;
  searchPage(page: number): Promise<PageRecord>;
  searchResult(page: PageRecord, words: string[]): HTMLAnchorElement;
  /** Called by each file of the search index. */
  searchData(name: string, data: unknown): void;

  /** Lets a reader read out a chart's values, and save it. */
  connectChart(chart: Element): void;
  saveChart(chart: Element): void;

  /** Makes a function that asks the engine. Its answer is null once a newer question is asked. */
  engine(bundle: unknown): (question: Question) => Promise<Reply | null>;
  showAnswer(place: HTMLElement, answer: Answer): void;
  setQuery(values: [name: string, value: string | null][]): void;
  /** Set by the engine's script: the worker's source, and the gzipped module in Base64. */
  engineFiles?: { worker: string; module: string };
  /** Set by `special/playground.js`. */
  playgroundBundle?: unknown;
}

interface Matches {
  /** Numbers of pages, best first. */
  pages: number[];
  /** False where a short prefix starts more words than were loaded. */
  complete: boolean;
}

interface PageRecord {
  url: string;
  title: string;
  section: string;
  headings: [id: string, text: string][];
  formulas: string[];
  text: string | null;
}

// The rest mirrors `src/browser/`.

type Question = { calculator: { typed: string[] } } | { expression: string };

interface Reply {
  answers: Answer[];
  /** Why there are no answers. */
  error: Failure | null;
}

interface Answer {
  text: string;
  exact: string;
  spread: Spread | null;
  error: Failure | null;
}

interface Failure {
  message: string;
  details: string[];
  /** The text before the fault, and the text at fault, in a playground's expression. */
  place: [before: string, at: string] | null;
}

interface Spread {
  summary: string;
  ordered: boolean;
  bars: { label: string; chance: string; exact: string; height: number }[];
}
