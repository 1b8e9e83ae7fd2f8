//! Colours code at build time, with a few short classes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use pulldown_cmark_escape::escape_html_body_text;
use rustc_hash::FxHashMap;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use syntect::util::LinesWithEndings;

/// The grammars' regular expressions can take quadratic time on a line.
const LONGEST_LINE: usize = 500;
/// How many lines a thread keeps for when they come again, and in how many states each.
const MOST_KEPT_LINES: usize = 2000;
const MOST_KEPT_STATES: usize = 16;

/// The first scope that fits gives the class. An empty class leaves the text plain.
const CLASSES: [(&str, &str); 18] = [
    ("comment", "hl-comment"),
    ("string", "hl-string"),
    ("constant.character", "hl-string"),
    ("constant.numeric", "hl-number"),
    ("constant.language", "hl-number"),
    ("keyword.operator", ""),
    ("keyword", "hl-keyword"),
    ("storage.type", "hl-type"),
    ("storage", "hl-keyword"),
    ("entity.name.function", "hl-function"),
    ("entity.name.tag", "hl-keyword"),
    ("entity.name", "hl-type"),
    ("variable.function", "hl-function"),
    ("variable.language", "hl-keyword"),
    ("support.function", "hl-function"),
    ("support.type", "hl-type"),
    ("markup.inserted", "hl-inserted"),
    ("markup.deleted", "hl-deleted"),
];

/// Loaded for the first block of code.
static GRAMMARS: LazyLock<Grammars> = LazyLock::new(Grammars::load);

struct Grammars {
    syntaxes: SyntaxSet,
    classes: Vec<(Scope, &'static str)>,
}

thread_local! {
    /// The code on a wiki's pages has many lines in common, and a grammar is slow. Its state cannot leave its thread.
    static KEPT_LINES: RefCell<FxHashMap<Box<str>, Vec<Rc<Line>>>> = RefCell::default();
}

/// All that decides how the next line is coloured.
#[derive(Clone, PartialEq)]
struct State {
    parser: ParseState,
    scopes: ScopeStack,
}

struct Line {
    before: Rc<State>,
    /// Each class, and the byte at which it ends.
    classes: Vec<(&'static str, usize)>,
    after: Rc<State>,
}

/// Gives nothing for code that stays plain.
pub(super) fn html(language: &str, code: &str) -> Option<String> {
    let language = language.to_ascii_lowercase();
    if matches!(language.as_str(), "" | "text" | "txt") || code.lines().any(|line| line.len() > LONGEST_LINE) {
        return None;
    }
    let parser = ParseState::new(GRAMMARS.syntaxes.find_syntax_by_token(token(&language))?);
    let (mut state, mut spans) = (Rc::new(State { parser, scopes: ScopeStack::new() }), Spans::default());
    for text in LinesWithEndings::from(code) {
        let (line, mut done) = (GRAMMARS.line(text, state)?, 0);
        for &(class, end) in &line.classes {
            spans.push(class, text.get(std::mem::replace(&mut done, end)..end)?);
        }
        state = line.after.clone();
    }
    spans.switch_to("");
    Some(spans.html)
}

/// Names that GitHub knows and the grammars do not.
fn token(language: &str) -> &str {
    match language {
        "csharp" => "cs",
        "shell" => "sh",
        "golang" => "go",
        "javascript" | "jsx" | "mjs" | "ts" | "tsx" | "typescript" => "js",
        "jsonc" | "json5" => "json",
        other => other,
    }
}

impl Grammars {
    fn load() -> Self {
        let classes = CLASSES.iter().filter_map(|&(scope, class)| Some((Scope::new(scope).ok()?, class)));
        Self { syntaxes: SyntaxSet::load_defaults_newlines(), classes: classes.collect() }
    }

    fn line(&self, text: &str, before: Rc<State>) -> Option<Rc<Line>> {
        let kept = KEPT_LINES.with_borrow(|kept| kept.get(text)?.iter().find(|line| line.before == before).cloned());
        if kept.is_some() {
            return kept;
        }
        let (mut state, mut classes, mut done) = (State::clone(&before), Vec::new(), 0);
        for (at, change) in state.parser.parse_line(text, &self.syntaxes).ok()? {
            if at > done {
                classes.push((self.class(&state.scopes), at));
                done = at;
            }
            state.scopes.apply(&change).ok()?;
        }
        classes.push((self.class(&state.scopes), text.len()));
        let after = if state == *before { before.clone() } else { Rc::new(state) };
        let line = Rc::new(Line { before, classes, after });
        KEPT_LINES.with_borrow_mut(|kept| {
            if kept.len() < MOST_KEPT_LINES {
                let states = kept.entry(text.into()).or_default();
                states.extend((states.len() < MOST_KEPT_STATES).then(|| line.clone()));
            }
        });
        Some(line)
    }

    /// The innermost scope that has a class decides.
    fn class(&self, scopes: &ScopeStack) -> &'static str {
        let fitting = |&scope: &Scope| self.classes.iter().find(|(prefix, _)| prefix.is_prefix_of(scope));
        scopes.as_slice().iter().rev().find_map(fitting).map_or("", |&(_, class)| class)
    }
}

/// HTML in which neighbouring text of one class shares a span.
#[derive(Default)]
struct Spans {
    html: String,
    class: &'static str,
}

impl Spans {
    fn push(&mut self, class: &'static str, text: &str) {
        if !text.is_empty() {
            self.switch_to(class);
            _ = escape_html_body_text(&mut self.html, text);
        }
    }

    fn switch_to(&mut self, class: &'static str) {
        if class == self.class {
            return;
        }
        if !self.class.is_empty() {
            self.html.push_str("</span>");
        }
        if !class.is_empty() {
            self.html.extend(["<span class=\"", class, "\">"]);
        }
        self.class = class;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_languages_of_games_are_coloured_and_escaped() {
        for language in ["c", "cpp", "C++", "cs", "c#", "csharp"] {
            let html = html(language, "void f() { return 1 < 2; } // <b>\n").unwrap();
            assert!(html.contains("<span class=\"hl-keyword\">return</span>"), "{language}: {html}");
            assert!(html.contains("<span class=\"hl-comment\">// &lt;b&gt;"), "{language}: {html}");
        }
        assert_eq!(html("no-such-language", "return 1;\n"), None);
    }

    #[test]
    fn a_line_that_comes_again_is_coloured_for_its_place() {
        let html = html("c", "return;\n/*\nreturn;\n*/\nreturn;\n").unwrap();
        assert_eq!(html.matches("<span class=\"hl-keyword\">return</span>").count(), 2, "{html}");
    }
}
