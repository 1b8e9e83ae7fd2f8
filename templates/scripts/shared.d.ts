// What the scripts share. Each runs in a block of its own, so they meet on `window.sourcedive`.

interface Window {
  sourcedive: Sourcedive;
}

interface Sourcedive {
  root: URL;
  /** An address from the root, without its query and its anchor. One of another site has none. */
  pathOf(address: string): string | null;
  /** Reads and writes the browser's storage, and does without it where it is refused. */
  stored(key: string): string | null;
  store(key: string, text: string): void;
  /** Visits each such element, also those that come later: search results, and large branches of the menu. */
  watch(selector: string, visit: (element: Element) => void): void;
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

  /** Changes parts of the address's query. Null removes one. `entry` goes into the history's state. */
  setAddress(values: [name: string, value: string | null][], entry?: object): void;
  /** Calls `read` now, and whenever Back or Forward has changed the address. */
  followAddress(read: () => void): void;
  /** `changed` is called whenever any store has. */
  calculatorInputs(changed: () => void): PageInputs;
  calculatorField(element: Element, store: InputStore, edited: () => void): Field;
  calculatorButton(word: string, pressed: () => void): HTMLButtonElement;
  copyButton(link: () => string): HTMLButtonElement;
  /** Gives a function that shows the notice if the fields are a visitor's. */
  visitorNotice(calculator: Element, fields: Field[], inputs: PageInputs): () => void;
  /** Gives a function that copies the results again. */
  calculatorSummary(calculator: Element): () => void;
  calculatorPin(calculator: Element, fields: Field[]): { button: HTMLButtonElement; update(): void };

  /** Set by `special/playground.js`. */
  playgroundIndex?: PlaygroundIndex;
  playgroundNames(index: PlaygroundIndex): WikiNames;
  /** Nothing unless the address names a formula to change. */
  triedChange(playground: HTMLElement, names: WikiNames): Promise<TriedChange | undefined>;
  completeNames(input: HTMLTextAreaElement, names: WikiNames, builtins: PlaygroundIndex["builtins"]): void;
}

/** The inputs of a character, of a `remember` name, or of one calculator. */
interface InputStore {
  name: string;
  isRemembered: boolean;
  /** What the reader has entered, by input, in no language's notation. */
  values: Map<string, string>;
  /** Whether the values came with a link, and differ from the reader's own. */
  isVisiting: boolean;
}

interface PageInputs {
  store(name: string, isRemembered: boolean): InputStore;
  /** Adds a calculator's fields, in the order of the page. */
  add(fields: Field[]): void;
  /** Fills the stores from the address and from storage. Gives the fields that the address names. */
  restore(): Field[];
  textOf(field: Field): string | undefined;
  /** A field without a text goes back to its start. */
  save(changes: [field: Field, text: string | undefined][]): void;
  keepVisitor(store: InputStore): void;
  dismissVisitor(store: InputStore): void;
  /** The page's lasting address, with every one of a calculator's fields. */
  link(fields: Field[], key: string): string;
}

/** A run of keystrokes in one field. */
interface Typing {
  place: number;
  text: string;
  /** Whether the last one deleted. */
  isShorter: boolean;
  /** What was saved before the first. */
  before: string | undefined;
}

interface TriedChange {
  game: string;
  /** The formula, and an expression that uses it. */
  start(answer: (text: string) => Promise<Answer[] | null>): Promise<string>;
  /** The answers are those with the change and without it. */
  show(text: string, answers: Answer[]): void;
}

interface Field {
  name: string;
  label: string;
  control: HTMLInputElement | HTMLSelectElement;
  store: InputStore;
  /** Its text at the starting inputs. */
  start: string;
  /** Whether its bounds or choices read other inputs. */
  isDependent: boolean;
  /** What it holds, in no language's notation. */
  read(): string;
  /** The same, or what stands in for a text that is refused. */
  value(): string;
  /** Whether it is plain without the engine that its text is within its bounds. */
  seemsToFit(): boolean;
  /** Its label and its value, for a reader. */
  described(): string;
  write(text: string): void;
  /** Moves only the slider. */
  follow(text: string): void;
  setState(state: FieldState): void;
}

interface WikiNames {
  find(key: [name: string, game: string]): Promise<WikiName[]>;
  startingWith(prefix: string): Promise<WikiName[]>;
  /** What a text names, and all that those need. */
  reachedBy(text: string, game?: string): Promise<WikiName[]>;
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
  /** Null for a constant. */
  parameters?: string | null;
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
  | { expression: { text: string; versions: number[]; changes?: string } }
  | { example: [game: string, name: string] };

interface Reply {
  answers?: Answer[];
  fields?: FieldState[];
  /** Which inputs gave way to their bounds. */
  notes?: string[];
  /** In HTML. */
  curve?: string;
  /** Why there are no answers. */
  error?: Message | null;
  /** The inputs that cannot be what the reader wants. The error is about the first. */
  refused?: number[];
  /** A call of the formula that was asked about. */
  example?: string;
}

/** An input's value, and its bounds or choices where they read other inputs. */
interface FieldState {
  value: string;
  low?: string;
  high?: string;
  step?: string;
  choices?: [value: string, shown: string][];
}

interface Answer {
  text?: string;
  is_long?: boolean;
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
