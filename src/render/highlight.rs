//! Colours code at build time, with a few short classes.

use std::sync::OnceLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use syntect::util::LinesWithEndings;

use crate::wiki::text::escape;

/// The grammars' regular expressions can take quadratic time on a line.
const LONGEST_LINE: usize = 500;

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

/// Loads its grammars when it first meets code.
#[derive(Default)]
pub(crate) struct Highlighter(OnceLock<Grammars>);

struct Grammars {
    syntaxes: SyntaxSet,
    classes: Vec<(Scope, &'static str)>,
}

impl Highlighter {
    /// Gives nothing for code that stays plain.
    pub(crate) fn html(&self, language: &str, code: &str) -> Option<String> {
        let language = language.to_ascii_lowercase();
        if matches!(language.as_str(), "" | "text" | "txt") || code.lines().any(|line| line.len() > LONGEST_LINE) {
            return None;
        }
        let grammars = self.0.get_or_init(Grammars::load);
        let mut state = ParseState::new(grammars.syntaxes.find_syntax_by_token(token(&language))?);
        let (mut scopes, mut spans) = (ScopeStack::new(), Spans::default());
        for line in LinesWithEndings::from(code) {
            let mut done = 0;
            for (at, change) in state.parse_line(line, &grammars.syntaxes).ok()? {
                if at > done {
                    spans.push(grammars.class(&scopes), line.get(done..at)?);
                    done = at;
                }
                scopes.apply(&change).ok()?;
            }
            spans.push(grammars.class(&scopes), line.get(done..)?);
        }
        spans.switch_to("");
        Some(spans.html)
    }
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
            self.html.push_str(&escape(text));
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
        let highlighter = Highlighter::default();
        for language in ["c", "cpp", "C++", "cs", "c#", "csharp"] {
            let html = highlighter.html(language, "void f() { return 1 < 2; } // <b>\n").unwrap();
            assert!(html.contains("<span class=\"hl-keyword\">return</span>"), "{language}: {html}");
            assert!(html.contains("<span class=\"hl-comment\">// &lt;b&gt;"), "{language}: {html}");
        }
        assert_eq!(highlighter.html("no-such-language", "return 1;\n"), None);
    }
}
