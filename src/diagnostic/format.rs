//! A diagnostic written for people, for programs, and for GitHub's pull requests.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::located::{LocatedDiagnostic, Place};
use super::{Severity, printable, printable_line, without_commands};

impl LocatedDiagnostic {
    /// The message with its line underlined, without a final line break.
    pub(crate) fn human(&self, color: bool) -> String {
        // A note needs no mending, so it takes one line of each build's output.
        if self.severity == Severity::Note {
            let Place { path, line, column, .. } = &self.place;
            let notes = if self.notes.is_empty() { String::new() } else { format!(" ({})", self.notes.join(", ")) };
            let text = format!("note: {path}:{line}:{column}: {}{notes}", self.message);
            return without_commands(&printable_line(&text));
        }
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group =
            Group::with_title(level.primary_title(printable_line(&self.message))).element(quoted(&self.place, None));
        if let Some((place, label)) = &self.related {
            group = group.element(quoted(place, Some(label)));
            if place.quote.is_empty() {
                group = group.element(Level::NOTE.message(printable(label)));
            }
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))))
            .elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        let text = if color { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        // The renderer marks a second place with `:::`, which a workflow's runner would take for a command.
        without_commands(&if self.related.is_some() { second_arrow(&text) } else { text })
    }

    /// One workflow command, which GitHub shows beside the line.
    pub(crate) fn github(&self) -> String {
        let Place { path, line, column, end_line, end_column, .. } = &self.place;
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let path = printable_line(path);
        let file = escape(&path).replace(':', "%3A").replace(',', "%2C");
        // GitHub takes columns only within one line, and counts the last one in.
        let columns = if line == end_line {
            format!(",col={column},endColumn={}", (end_column - 1).max(*column))
        } else {
            String::new()
        };
        let mut lines = vec![printable_line(&self.message)];
        lines.extend(self.related.iter().map(|(place, label)| format!("{}:{}: {label}", place.path, place.line)));
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        // The log shows only the message, so it repeats the place.
        let message = escape(&printable(&format!("{path}:{line}:{column}: {}", lines.join("\n"))));
        let command = if self.severity == Severity::Note { "notice" } else { self.level() };
        format!("::{command} file={file},line={line},endLine={end_line}{columns}::{message}")
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let related = self.related.as_ref().map(
            |(place, label)| json!({ "path": place.path, "line": place.line, "column": place.column, "message": label }),
        );
        json!({
            "severity": self.level(),
            "message": self.message,
            "path": self.place.path,
            "line": self.place.line,
            "column": self.place.column,
            "end_line": self.place.end_line,
            "end_column": self.place.end_column,
            "notes": self.notes,
            "help": self.help,
            "related": related,
        })
    }
}

impl fmt::Display for LocatedDiagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.human(false))
    }
}

fn second_arrow(text: &str) -> String {
    let is_place = |line: &str| line.find(":::").is_some_and(|at| !line[..at].contains(['|', '=']));
    let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
    let lines = rest.lines().map(|line| if is_place(line) { line.replacen(":::", "-->", 1) } else { line.to_owned() });
    std::iter::once(title.to_owned()).chain(lines).collect::<Vec<_>>().join("\n")
}

fn quoted<'a>(place: &'a Place, label: Option<&'a str>) -> Element<'a> {
    let origin = || Origin::path(printable_line(&place.path)).line(place.line).char_column(place.column);
    // The renderer takes the column from the quote, which would be wrong for one that is cut.
    if place.quote.is_empty() || place.quote[..place.marked.start].chars().count() + 1 != place.column {
        return origin().into();
    }
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(place.marked.clone()).label(label.map(printable_line));
    Snippet::source(&place.quote).path(printable_line(&place.path)).line_start(place.line).annotation(mark).into()
}

#[cfg(test)]
mod tests {
    use super::super::{Diagnostic, Sources, Span};
    use super::*;

    fn at(path: &str, text: &str, word: &str) -> LocatedDiagnostic {
        let mut sources = Sources::default();
        let start = text.find(word).unwrap();
        let span = Span::new(sources.add(path, text), start..start + word.len());
        sources.locate(&Diagnostic::error(span, "100% unknown").help("rename it"))
    }

    #[test]
    fn people_see_the_line_underlined() {
        let shown = at("a.md", "one\nÉpée wrong\n", "wrong").under("./wiki/").to_string();
        assert!(shown.contains("wiki/a.md:2:6") && shown.contains("2 | Épée wrong\n  |      ^^^^^"), "{shown}");
    }

    #[test]
    fn a_second_place_has_an_arrow_too() {
        let mut sources = Sources::default();
        let [first, second] = ["a.md", "b.md"].map(|path| Span::new(sources.add(path, ":::if x"), 6..7));
        let shown = sources.locate(&Diagnostic::error(first, "wrong").related(second, "here")).to_string();
        assert!(shown.contains("\n --> b.md:1:7\n") && shown.matches("1 | :::if x").count() == 2, "{shown}");
    }

    #[test]
    fn a_very_long_line_keeps_its_column() {
        let shown = at("a.md", &format!("{}wrong", "é".repeat(5000)), "wrong").to_string();
        assert!(shown.contains("a.md:1:5001") && shown.len() < 1000, "{shown}");
    }

    #[test]
    fn an_annotation_escapes_what_github_would_misread() {
        assert_eq!(
            at("a,b.md", "is wrong", "wrong").github(),
            "::error file=a%2Cb.md,line=1,endLine=1,col=4,endColumn=8::a,b.md:1:4: 100%25 unknown%0Ahelp: rename it"
        );
        assert!(!at("a.md", "one\ntwo", "one\ntwo").github().contains("col="));
    }
}
