// What the scripts know of languages.

/** As `src/render/translated_pages.rs` writes it. */
interface TranslatedPages {
  notice: string;
  pages: Record<string, string[]>;
  labels: Record<string, string>;
  groups: Record<string, string>;
}

interface Sourcedive {
  /** Each key of `templates/languages/` with its text in the page's language. The build puts it before the scripts. */
  wordList: [key: string, text: string][];
  /** What opens the addresses in the reader's language: `de/`, and nothing for the original. */
  languageFolder: string;
  /** Those of all the wiki's translations. */
  translationFolders: string[];
  translatedPages?: TranslatedPages;
  /** The text for a key, with its placeholders filled. The value `count` chooses between singular and plural. */
  word(key: string, values?: Record<string, string | number>): string;
  /** Gives a plain number, such as `1.5` or `7.14%`, the marks of the page's language. */
  number(plain: string): string;
  /** A number as the reader typed it, such as `1.234,5`, in plain form. Other text is left for the engine to refuse. */
  readNumber(typed: string): string;
}
