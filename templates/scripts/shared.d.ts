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
  /** The text as it is, or folded if it has dozens of digits. */
  foldDigits(text: string): HTMLElement | string;
  /** Opens the folded blocks and the tabs around an element. */
  reveal(element: Element): void;
  /** Called by a script of `special/menu/`, with its own address and its list's items in HTML. */
  branch(address: string, items: string): void;

  /** A table's cell as plain text, without the marks of its footnotes. */
  cellText(cell: HTMLTableCellElement): string;

  /** Lets a reader read out a chart's values, and save it. */
  connectChart(chart: Element): void;
  saveChart(chart: Element): void;

  /** Makes a function that asks the engine. Its answer is null once a newer question is asked. */
  engine(lane: "results" | "curves"): (bundle: Bundle, question: Question) => Promise<Reply | null>;
  /** Set by the engine's script: the worker's source, and the packed module in Base64. */
  engineFiles?: { worker: string; module: string };
  /** Gives what a file of `special/theme/data/` holds. */
  loadData(name: string): Promise<unknown>;
  dataFiles?: Record<string, unknown>;
  showAnswer(place: HTMLElement, answer: Answer): void;
  showChart(area: HTMLElement, html?: string): void;

  /** Changes parts of the address's query. Null removes one. */
  setAddress(values: [name: string, value: string | null][]): void;
  /** Calls `read` now, and whenever Back or Forward has changed the address. */
  followAddress(read: () => void): void;
  /** The inputs of the calculators that have one `remember` name. */
  recall(name: string): Map<string, string>;
  remember(name: string, input: string, text: string | null): void;
  calculatorField(element: Element, edited: () => void): Field;
  /** Gives a function that copies the results again. */
  calculatorSummary(calculator: Element): () => void;
  calculatorPin(calculator: Element, fields: Field[]): { button: HTMLButtonElement; update(): void };

  /** Set by `special/playground.js`. */
  playgroundIndex?: PlaygroundIndex;
  playgroundNames(index: PlaygroundIndex): WikiNames;
  completeNames(input: HTMLTextAreaElement, names: WikiNames, builtins: PlaygroundIndex["builtins"]): void;
}

interface Field {
  name: string;
  label: string;
  control: HTMLInputElement | HTMLSelectElement;
  read(): string;
  write(text: string): void;
  /** Moves only the slider. */
  follow(text: string): void;
  setBounds(state: FieldState): void;
}

interface WikiNames {
  startingWith(prefix: string): Promise<WikiName[]>;
  /** What a text names, and all that those need. */
  reachedBy(text: string): Promise<WikiName[]>;
  loaded(): WikiName[];
  bundleOf(names: WikiName[]): Bundle;
  bundleWithStandIns(reached: WikiName[]): Bundle;
}

// The rest mirrors `src/browser/`.

interface Bundle {
  definitions: [game: string, text: string][];
  tables: BundledTable[];
  games?: GameVersions[];
}

interface BundledTable {
  columns: string[];
  rows?: unknown;
  /** The data file that has the rows. */
  file?: string;
}

interface GameVersions {
  game: string;
  versions: string[];
  default: number;
}

interface PlaygroundIndex {
  /** Without formulas and tables. */
  bundle: Bundle;
  builtins: [name: string, signature: string][];
  /** All the names of a small wiki. */
  names: WikiName[];
  /** Those of a large one, by the first `name game` in each file. */
  parts: [first: string, file: string][];
}

/** A formula, with `text`, or a table. */
interface WikiName {
  name: string;
  game: string;
  text?: string;
  parameters?: string;
  doc?: string;
  needs?: [name: string, game: string][];
  table?: BundledTable;
}

interface Wanted {
  text: string;
  /** Whether it is an error outside the input's bounds, and does not give way to them. */
  firm: boolean;
}

type Question =
  | { results: (Wanted | null)[] }
  | { curve: (Wanted | null)[] }
  | { expression: { text: string; versions: number[] } };

interface Reply {
  answers?: Answer[];
  fields?: FieldState[];
  /** Which inputs gave way to their bounds. */
  notes?: string[];
  /** In HTML. */
  curve?: string;
  /** Why there are no answers. */
  error?: Message | null;
  /** The input that the error is about. */
  wrong?: number;
}

/** An input's value, and its bounds or choices where they read other inputs. */
interface FieldState {
  value: string;
  low?: string;
  high?: string;
  step?: string;
  choices?: string[];
}

interface Answer {
  text?: string;
  exact?: string;
  /** The distribution, in HTML. */
  chart?: string;
  error?: Message | null;
}

interface Message {
  message: string;
  details?: string[];
  /** The line of a playground's expression that is at fault. */
  place?: [before: string, at: string, after: string] | null;
  /** Whether the text could not be compiled, which more of the wiki's names might explain. */
  unresolved?: boolean;
}
