//! A file of a game's code as lines of tokens, so that spacing counts only where it has a meaning.
//!
//! One rough lexer serves all languages. Where it misreads one, it sees a change that is none.

use std::collections::HashMap;
use std::ops::Range;

use crate::wiki::Asset;
use sourcedive_engine::hash::fingerprint;

/// Longest first. `a + ++b` and `a++ + b` differ only in these.
const OPERATORS: &str = ">>>= <<= >>= >>> === !== <=> ... **= //= ??= &&= ||= ->* ++ -- && || == != <= >= += -= *= /= \
    %= &= |= ^= << >> -> => :: := ~= <> <- ** // /* */ ?? ?. .. ##";
/// These open a string that may span lines.
const LONG_QUOTES: [&str; 3] = ["\"\"\"", "'''", "`"];
const MOST_COMPARED_WORDS: usize = 40;
/// Between two tokens of a key.
const GAP: char = '\u{1f}';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    /// A statement may be broken over lines anywhere.
    Free,
    /// Line breaks may count, as in Lua, Go or a game's own scripts.
    Lines,
    Indented,
    /// Every space and tab counts.
    Table,
}

impl Spacing {
    fn of(path: &str) -> Self {
        match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "cs" | "java" | "rs" | "json" => Self::Free,
            "py" | "rpy" | "gd" | "nim" | "hs" | "fs" | "yml" | "yaml" | "coffee" | "moon" | "dm" => Self::Indented,
            "csv" | "tsv" => Self::Table,
            _ => Self::Lines,
        }
    }
}

pub(super) struct CodeLine {
    pub(super) text: String,
    /// Its tokens. Two lines are the same code if they have the same key.
    pub(super) key: String,
    /// Whether the line breaks around it count, as they do around a comment or a `#define`.
    stands_alone: bool,
}

impl CodeLine {
    /// A brace or a blank line says nothing of which code this is.
    pub(super) fn has_words(&self) -> bool {
        self.text.contains(char::is_alphanumeric)
    }

    pub(super) fn shared_words(&self, other: &Self) -> usize {
        let words = self.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let theirs = || other.text.split(|c: char| !c.is_alphanumeric()).take(MOST_COMPARED_WORDS);
        words.take(MOST_COMPARED_WORDS).filter(|word| theirs().any(|other| other == *word)).count()
    }

    /// The first two words after a `#` that starts the line.
    fn directive(&self) -> [&str; 2] {
        let mut words = self.key.strip_prefix('#').unwrap_or_default().split(GAP).skip(1);
        [(); 2].map(|()| words.next().unwrap_or_default())
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn opens_function(&self) -> bool {
        const CONTROL: [&str; 10] =
            ["if", "else", "elif", "elseif", "for", "foreach", "while", "switch", "case", "catch"];
        let first = self.text.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty());
        self.text.contains('(') && first.is_some_and(|word| !CONTROL.contains(&word))
    }
}

#[derive(Default)]
pub(super) struct LexedFile {
    pub(super) lines: Vec<CodeLine>,
    /// Whether it is only what stands for a file in Git LFS.
    pub(super) is_pointer: bool,
    counts: HashMap<String, usize>,
}

/// What a line starts within.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Code,
    Comment,
    /// A string that may span lines, and what closes it.
    String(&'static str),
}

impl LexedFile {
    pub(super) fn new(path: &str, text: &str) -> Self {
        let (spacing, mut within) = (Spacing::of(path), Within::Code);
        let text = text.trim_start_matches('\u{feff}');
        let mut lines: Vec<CodeLine> = text.lines().map(|line| read_line(line, spacing, &mut within)).collect();
        if spacing == Spacing::Free {
            add_conditions(&mut lines);
        }
        let mut counts = HashMap::new();
        lines.iter().for_each(|line| *counts.entry(line.key.clone()).or_default() += 1);
        Self { lines, is_pointer: Asset::is_lfs_pointer(text.as_bytes()), counts }
    }

    /// How many of its lines are the same code as `line`.
    pub(super) fn count(&self, line: &CodeLine) -> usize {
        self.counts.get(&line.key).copied().unwrap_or(0)
    }

    /// The lines at which `block` starts.
    pub(super) fn find(&self, block: &[CodeLine]) -> Vec<usize> {
        let same = |window: &[CodeLine]| window.iter().zip(block).all(|(a, b)| a.key == b.key);
        self.lines.windows(block.len()).enumerate().filter(|(_, window)| same(window)).map(|(at, _)| at).collect()
    }

    /// A line of keys for each line, for git to compare.
    pub(super) fn keys(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.key, "\n"]).collect()
    }

    /// The tokens of some lines, with the line breaks that count.
    pub(super) fn tokens(&self, lines: Range<usize>) -> String {
        let filled = self.lines[lines].iter().filter(|line| !line.key.is_empty());
        filled.map(|line| if line.stands_alone { format!("\n{}\n", line.key) } else { line.key.clone() }).collect()
    }

    /// The first line of the function that holds some lines, or else of the innermost block, judged by indentation.
    pub(super) fn header(&self, lines: &Range<usize>) -> Option<&CodeLine> {
        let is_code = |line: &&CodeLine| line.has_words() && !line.text.trim_start().starts_with(['#', '/', '*']);
        let mut below = self.lines[lines.clone()].iter().filter(is_code);
        let first = below.next()?;
        let opens_block = below.next().is_some_and(|second| second.indent() > first.indent());
        let mut indent = first.indent();
        let above = self.lines[..lines.start].iter().rev().filter(is_code);
        let outer = above.filter(|line| {
            let encloses = line.indent() < indent;
            indent = indent.min(line.indent());
            encloses
        });
        let headers: Vec<&CodeLine> = opens_block.then_some(first).into_iter().chain(outer).collect();
        headers.iter().rfind(|line| line.opens_function()).or(headers.first()).copied()
    }
}

/// Code that a preprocessor's `#if` has come to enclose may be switched off, and so is not the same code.
fn add_conditions(lines: &mut [CodeLine]) {
    // A fingerprint for each open `#if`, of it and those around it. A header's guard has none.
    let mut open: Vec<Option<u64>> = Vec::new();
    for at in 0..lines.len() {
        let around = open.last().copied().flatten();
        match lines[at].directive() {
            ["ifndef", name]
                if open.is_empty() && lines.get(at + 1).is_some_and(|next| next.directive() == ["define", name]) =>
            {
                open.push(None);
            }
            ["if" | "ifdef" | "ifndef", _] => open.push(Some(fingerprint((around, &lines[at].key)))),
            ["else" | "elif" | "elifdef" | "elifndef", _] if open.pop().is_some() => {
                open.push(Some(fingerprint((around, &lines[at].key))));
            }
            ["endif", _] => _ = open.pop(),
            _ => {}
        }
        if let Some(condition) = around.filter(|_| !lines[at].key.is_empty()) {
            lines[at].key += &format!("{condition:x}{GAP}");
        }
    }
}

fn read_line(text: &str, spacing: Spacing, within: &mut Within) -> CodeLine {
    let code = text.trim_start();
    let mut line =
        CodeLine { text: text.trim_end().to_owned(), key: String::new(), stands_alone: spacing != Spacing::Free };
    let mut rest = text;
    match *within {
        _ if spacing == Spacing::Table => return CodeLine { key: text.to_owned(), ..line },
        Within::String(_) => line.key.push('"'),
        _ if code.is_empty() => return line,
        // Code that has been commented out is not the same code.
        Within::Comment => line.key.push('*'),
        Within::Code if spacing == Spacing::Indented => line.key += &text[..text.len() - code.len()],
        Within::Code => {}
    }
    line.stands_alone |= *within != Within::Code || code.starts_with('#') || code.trim_end().ends_with('\\');
    let mut is_line_comment = false;
    while !rest.is_empty() {
        let length = if let Within::String(quote) = *within {
            let end = string_end(rest, quote);
            *within = end.map_or(*within, |_| Within::Code);
            line.stands_alone = true;
            end.unwrap_or(rest.len())
        } else {
            rest = rest.trim_start();
            token_length(rest, *within == Within::Code && !is_line_comment)
        };
        let (token, after) = rest.split_at(length);
        match (token, *within) {
            ("*/", Within::Comment) => *within = Within::Code,
            (_, Within::Comment | Within::String(_)) => {}
            _ if is_line_comment => {}
            ("//", _) if spacing != Spacing::Indented => is_line_comment = true,
            ("/*", _) => *within = Within::Comment,
            _ => *within = LONG_QUOTES.into_iter().find(|quote| token == *quote).map_or(Within::Code, Within::String),
        }
        if !token.is_empty() {
            // `#define F (x)` is no `#define F(x)`.
            let is_macro = line.key == format!("#{GAP}define{GAP}") && after.starts_with('(');
            line.key.extend([token, if is_macro { "(" } else { "" }]);
            line.key.push(GAP);
        }
        rest = after;
    }
    line.stands_alone |= is_line_comment;
    line
}

fn token_length(text: &str, has_strings: bool) -> usize {
    let Some(first) = text.chars().next() else { return 0 };
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.' && first.is_ascii_digit();
    if in_word(first) {
        text.find(|c| !in_word(c)).unwrap_or(text.len())
    } else if let Some(quote) = LONG_QUOTES.iter().find(|quote| has_strings && text.starts_with(*quote)) {
        quote.len()
    } else if has_strings && matches!(first, '"' | '\'') {
        string_end(&text[1..], &text[..1]).map_or(text.trim_end().len(), |end| end + 1)
    } else {
        let second_is_sign = text[first.len_utf8()..].starts_with(|c: char| c.is_ascii_punctuation());
        let operator = || OPERATORS.split(' ').find(|operator| text.starts_with(operator));
        second_is_sign.then(operator).flatten().map_or(first.len_utf8(), str::len)
    }
}

/// Just past the closing quote.
fn string_end(text: &str, quote: &str) -> Option<usize> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text[at..].starts_with(quote) {
            return Some(at + quote.len());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(path: &str, a: &str, b: &str) -> bool {
        let tokens = |text| Some(LexedFile::new(path, text)).map(|code| code.tokens(0..code.lines.len()));
        tokens(a) == tokens(b)
    }

    #[test]
    fn a_line_under_another_condition_is_other_code() {
        let key = |around: &str| {
            let lines = LexedFile::new("a.cpp", &around.replace("LINE", "hit();")).lines;
            lines.into_iter().find(|line| line.text == "hit();").unwrap().key
        };
        for (a, b) in [("LINE", "#if 0\n#endif\nLINE"), ("LINE", "#ifndef A_H\n#define A_H\nLINE\n#endif")] {
            assert_eq!(key(a), key(b), "{b}");
        }
        assert_eq!(key("#if A\nLINE\n#endif"), key("f();\n# if  A\nLINE\n#endif"));
        for (a, b) in [
            ("LINE", "#if 0\nLINE\n#endif"),
            ("#if A\nLINE", "#if A\n#else\nLINE"),
            ("#if A\n#else\nLINE", "#if B\n#else\nLINE"),
            ("#if A\nLINE", "#if 0\n#if A\nLINE"),
        ] {
            assert_ne!(key(a), key(b), "{b}");
        }
    }

    #[test]
    fn spacing_counts_only_where_it_has_a_meaning() {
        for (path, a, b) in [
            ("a.c", "x=-f( a,b );", "\tx = -f(a, b); "),
            ("a.c", "if (a)\n{\n\n  b();\n}", "if (a) { b(); }"),
            ("a.c", "f(\"a\\\"\" , 'b'); // don't  go", "f(\"a\\\"\", 'b'); //don't go"),
            ("a.py", "if a:\n    b( 1 )", "if a :\n\n    b(1)"),
        ] {
            assert!(same(path, a, b), "{a} | {b}");
        }
        for (path, a, b) in [
            ("a.c", "\"fire sword\"", "\"firesword\""),
            ("a.c", "\"fire sword\"", "\"fire  sword\""),
            ("a.c", "' '", "''"),
            ("a.c", "a + ++b", "a++ + b"),
            ("a.c", "a & &b", "a && b"),
            ("a.c", "else if (a)", "elseif (a)"),
            ("a.c", "{1 2}", "{12}"),
            ("a.c", "// a\nb();", "// a b();"),
            ("a.c", "#define F (x)", "#define F(x)"),
            ("a.c", "#define A 1\n+ 2", "#define A 1 + 2"),
            ("a.js", "return\nx", "return x"),
            ("a.js", "`\n a  b\n`", "`\n a b\n`"),
            ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
            ("a.tsv", "a\t\t1", "a\t1\t"),
        ] {
            assert!(!same(path, a, b), "{a} | {b}");
        }
    }
}
