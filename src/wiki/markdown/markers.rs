//! Finds the lines that open and close sections, asides and tabs: `:::if`, `:::note`, `!!! note`, `> [!note]`.
//!
//! Each is rewritten as a heading, because a heading is one line that ends the block before it and holds inline
//! Markdown. An indented body goes into a list item, and a marker between the rows of a table becomes a row. The
//! parser then decides which of the lines stand in code.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};
use rustc_hash::FxHashSet;

use super::lookalikes::is_delimiter_row;
use super::source::{Edit, Source, lines};
use crate::diagnostic::{Diagnostic, Excerpt, Span};

#[derive(Clone, Debug)]
pub(super) struct Marker {
    /// Its heading or row starts where this does.
    pub(super) span: Span,
    pub(super) colons: usize,
    pub(super) kind: MarkerKind,
}

#[derive(Clone, Debug)]
pub(super) enum MarkerKind {
    If(Excerpt),
    /// With what follows the word, which should be nothing.
    Else(Excerpt),
    For(Excerpt),
    End,
    Aside(Aside, Extent),
}

#[derive(Clone, Debug)]
pub(super) struct Aside {
    /// In lower case.
    pub(super) kind: String,
    pub(super) fold: Fold,
    pub(super) title: Title,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    Never,
    Closed,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title {
    /// It is the text of the marker's heading.
    Written,
    OfKind,
    None,
}

/// Where an aside ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Colons,
    Indented,
    /// Indented, and in a group with its neighbours.
    Tab,
    Quote,
    /// `:::note Text :::`
    Line,
}

/// A line that looks like a marker.
struct Candidate {
    marker: Marker,
    edits: Vec<Edit>,
}

/// Gives the markers in the order of the text.
pub(super) fn rewrite(source: &mut Source, diagnostics: &mut Vec<Diagnostic>) -> Vec<Marker> {
    if !may_have_markers(source.text().as_bytes()) {
        return Vec::new();
    }
    let mut candidates = candidates(source);
    if candidates.is_empty() {
        return Vec::new();
    }
    let edits = |candidates: &[Candidate]| candidates.iter().flat_map(|found| found.edits.clone()).collect();
    let mut trial = source.clone();
    trial.apply(edits(&candidates));
    let blocks = trial.events().filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. } | Tag::TableRow)));
    let start = |bytes: Range<usize>| trial.offset(bytes.end - trial.text()[bytes].trim_start().len());
    let blocks: FxHashSet<usize> = blocks.map(|(_, bytes)| start(bytes)).collect();
    candidates.retain(|found| blocks.contains(&(found.marker.span.start as usize)));
    drop_stray_ends(&mut candidates, diagnostics);
    source.apply(edits(&candidates));
    candidates.into_iter().map(|found| found.marker).collect()
}

/// Looks for `:::`, `!!!`, `???`, `===` and `[!`. A fold does not stop early, so it can test many bytes at once.
fn may_have_markers(text: &[u8]) -> bool {
    text.windows(3).fold(false, |found, three| {
        let is_mark = (three[0] == b':') | (three[0] == b'!') | (three[0] == b'?') | (three[0] == b'=');
        found | is_mark & (three[0] == three[1]) & (three[1] == three[2]) | (three[0] == b'[') & (three[1] == b'!')
    })
}

/// Colons that close nothing stay text. On a page that opens nothing with them, they are an ornament.
fn drop_stray_ends(candidates: &mut Vec<Candidate>, diagnostics: &mut Vec<Diagnostic>) {
    let mut open = None::<usize>;
    candidates.retain(|found| {
        match (&found.marker.kind, open) {
            (MarkerKind::If(_) | MarkerKind::For(_) | MarkerKind::Aside(_, Extent::Colons), _) => {
                open = Some(open.unwrap_or(0) + 1);
            }
            (MarkerKind::End, None) => return false,
            (MarkerKind::End, Some(0)) => {
                diagnostics
                    .push(Diagnostic::warning(found.marker.span, "this `:::` closes nothing, and shows as text"));
                return false;
            }
            (MarkerKind::End, Some(count)) => open = Some(count - 1),
            (MarkerKind::Else(_) | MarkerKind::Aside(..), _) => {}
        }
        true
    });
}

fn candidates(source: &Source) -> Vec<Candidate> {
    let (mut found, mut quotes_above, mut table) = (Vec::new(), 0, TableRows::default());
    for (start, text) in lines(source.text()) {
        let (prefix, rest) = text.split_at(prefix_length(text));
        let line = Line { source, prefix, at: start + prefix.len(), text: rest.trim_end() };
        let quotes = prefix.matches('>').count();
        let candidate = match rest.as_bytes() {
            [b':', b':', b':', ..] => line.colons(),
            [b'!', b'!', b'!', ..] | [b'?', b'?', b'?', ..] | [b'=', b'=', b'=', ..] => line.indented(),
            [b'[', b'!', ..] if prefix.trim_end().ends_with('>') && (quotes > quotes_above || line.has_bullet()) => {
                line.callout()
            }
            _ => None,
        };
        found.extend(table.place(&line, candidate));
        quotes_above = quotes;
    }
    found
}

/// Follows the lines, to tell which sections hold rows of a table.
#[derive(Default)]
struct TableRows {
    /// Whether the line above is a row, or a marker that has become one.
    is_in_table: bool,
    open_sections: usize,
}

impl TableRows {
    fn place(&mut self, line: &Line, candidate: Option<Candidate>) -> Option<Candidate> {
        let depth = match candidate.as_ref().filter(|_| self.is_in_table).map(|found| &found.marker.kind) {
            Some(MarkerKind::If(_) | MarkerKind::For(_)) => line.has_row_below().then_some(self.open_sections + 1),
            Some(MarkerKind::Else(_)) => Some(self.open_sections).filter(|&open| open > 0),
            Some(MarkerKind::End) => self.open_sections.checked_sub(1),
            Some(MarkerKind::Aside(..)) | None => None,
        };
        self.is_in_table = depth.is_some() || line.text.starts_with('|');
        self.open_sections = depth.unwrap_or(if self.is_in_table { self.open_sections } else { 0 });
        let as_row = || vec![Edit::replace(line.bytes(line.text), "| x |")];
        candidate.map(|found| if depth.is_some() { Candidate { edits: as_row(), ..found } } else { found })
    }
}

/// Indentation, and the marks of quotes and list items.
fn prefix_length(line: &str) -> usize {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[char] = if after_number.len() < rest.len() { &['.', ')'] } else { &['-', '+', '*'] };
        match after_number.strip_prefix(marks).filter(|after| after.starts_with([' ', '\t'])) {
            Some(after) => rest = after,
            None => return line.len() - rest.len(),
        }
    }
}

/// Every part of it that a method takes is a slice of `text`.
struct Line<'a> {
    source: &'a Source,
    prefix: &'a str,
    /// Where `text` starts.
    at: usize,
    text: &'a str,
}

impl Line<'_> {
    fn colons(&self) -> Option<Candidate> {
        let rest = self.text.trim_start_matches(':');
        let colons = self.text.len() - rest.len();
        let (word, rest) = split_word(rest.trim_start().trim_start_matches("{."));
        let header = || {
            let header = self.bytes(rest.trim());
            Excerpt::new(self.source.file(), self.source.offset(header.start), rest.trim())
        };
        let (kind, title) = match word.to_lowercase().as_str() {
            "" if rest.is_empty() => (MarkerKind::End, None),
            "if" => (MarkerKind::If(header()), None),
            "else" => (MarkerKind::Else(header()), None),
            "for" => (MarkerKind::For(header()), None),
            kind if !kind.is_empty() && rest.chars().next().is_none_or(|c| c.is_whitespace() || "[{}".contains(c)) => {
                let extent = if rest.ends_with(" :::") { Extent::Line } else { Extent::Colons };
                let title = colon_title(rest.strip_suffix(" :::").unwrap_or(rest));
                let fold = if kind == "details" { Fold::Closed } else { Fold::Never };
                // These only group their contents, in the tools that have them.
                let is_untitled = matches!(kind, "code-group" | "raw" | "v-pre" | "tabs" | "center");
                let shown = title.map_or(if is_untitled { Title::None } else { Title::OfKind }, |_| Title::Written);
                (MarkerKind::Aside(Aside { kind: kind.to_owned(), fold, title: shown }, extent), title)
            }
            _ => return None,
        };
        Some(self.candidate(colons, kind, title))
    }

    fn indented(&self) -> Option<Candidate> {
        let (mark, rest) = self.text.split_at(3);
        let (fold, extent) = match mark {
            "???" if rest.starts_with('+') => (Fold::Open, Extent::Indented),
            "???" => (Fold::Closed, Extent::Indented),
            "!!!" => (Fold::Never, Extent::Indented),
            _ => (Fold::Never, Extent::Tab),
        };
        let (word, rest) = split_word(rest.strip_prefix(['+', '!']).unwrap_or(rest).trim_start());
        let rest = ["inline", "end"].iter().fold(rest.trim_start(), |rest, side| match split_word(rest) {
            (word, after) if word == *side => after.trim_start(),
            _ => rest,
        });
        let quoted = ['"', '\''].iter().find_map(|&quote| rest.strip_prefix(quote)?.strip_suffix(quote));
        let is_marker = match extent {
            Extent::Tab => word.is_empty() && quoted.is_some(),
            _ => !word.is_empty() && (quoted.is_some() || self.has_indented_body()),
        };
        let title = quoted.unwrap_or(rest);
        let shown = match title {
            "" if quoted.is_some() && fold == Fold::Never => Title::None,
            "" => Title::OfKind,
            _ => Title::Written,
        };
        let kind = MarkerKind::Aside(Aside { kind: word.to_lowercase(), fold, title: shown }, extent);
        is_marker.then(|| self.candidate(0, kind, Some(title)))
    }

    fn callout(&self) -> Option<Candidate> {
        let (written, rest) = self.text[2..].split_once(']')?;
        // After a bar, Obsidian's themes take options.
        let kind = written.split('|').next().unwrap_or_default().trim().to_lowercase();
        let is_of_github = rest.is_empty() && GITHUB_ALERTS.iter().any(|alert| written.eq_ignore_ascii_case(alert));
        let is_word = kind.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
        if is_of_github || kind.is_empty() || !is_word || rest.starts_with('(') {
            return None;
        }
        let (fold, title) = match rest.as_bytes().first() {
            Some(b'-') => (Fold::Closed, rest[1..].trim()),
            Some(b'+') => (Fold::Open, rest[1..].trim()),
            _ => (Fold::Never, rest.trim()),
        };
        let aside = Aside { kind, fold, title: if title.is_empty() { Title::OfKind } else { Title::Written } };
        Some(self.candidate(0, MarkerKind::Aside(aside, Extent::Quote), Some(title)))
    }

    fn candidate(&self, colons: usize, kind: MarkerKind, title: Option<&str>) -> Candidate {
        let line = self.bytes(self.text);
        let title = title.map_or(line.end..line.end, |title| self.bytes(title));
        let margin = self.margin();
        let extent = if let MarkerKind::Aside(_, extent) = kind { Some(extent) } else { None };
        // Only a blank line ends a block of HTML.
        let is_first_in_block = self.has_bullet() || extent == Some(Extent::Quote);
        let before = if is_first_in_block { "# ".to_owned() } else { format!("\n{margin}# ") };
        // The last `#` keeps one that ends the title. A blank line makes paragraphs of what the list item holds.
        let after = match extent {
            Some(Extent::Indented | Extent::Tab) => format!(" #\n{margin}1)  #\n{margin}"),
            Some(Extent::Colons | Extent::Quote | Extent::Line) | None => " #".to_owned(),
        };
        let edits = vec![Edit::replace(line.start..title.start, before), Edit::replace(title.end..line.end, after)];
        Candidate { marker: Marker { span: self.source.span(&line), colons, kind }, edits }
    }

    fn bytes(&self, part: &str) -> Range<usize> {
        let start = self.at + (part.as_ptr().addr() - self.text.as_ptr().addr());
        start..start + part.len()
    }

    fn has_bullet(&self) -> bool {
        self.prefix.contains(|c| !matches!(c, ' ' | '\t' | '>'))
    }

    /// The prefix of a line that stays in this one's quotes and list items.
    fn margin(&self) -> String {
        self.prefix.replace(|c| !matches!(c, '\t' | '>'), " ")
    }

    /// Whether a row follows, after a few more markers at most, that starts no table of its own.
    fn has_row_below(&self) -> bool {
        let below =
            self.source.text()[self.at..].lines().take(10).map(|line| line.trim_start_matches([' ', '\t', '>']));
        let mut below = below.skip_while(|line| line.starts_with(":::"));
        below.next().is_some_and(|line| line.starts_with('|')) && !below.next().is_some_and(is_delimiter_row)
    }

    fn has_indented_body(&self) -> bool {
        let is_margin = |c| matches!(c, ' ' | '\t' | '>');
        let width = |margin: &str| margin.len() + 3 * margin.matches('\t').count();
        let mut below = self.source.text()[self.at..].lines().skip(1);
        let first = below.find_map(|line| line.find(|c| !is_margin(c)).map(|text| &line[..text]));
        first.is_some_and(|margin| width(margin) >= width(self.prefix) + 4)
    }
}

/// The parser reads these itself, where they have no title.
const GITHUB_ALERTS: [&str; 5] = ["note", "tip", "important", "warning", "caution"];

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').unwrap_or(text.len()))
}

/// What follows the kind in `:::note Title`, `:::note[Title]{.wide}` or `::: {.note}`.
fn colon_title(rest: &str) -> Option<&str> {
    let attributes = rest.strip_suffix('}').and_then(|rest| rest.rsplit_once('{').or(Some((&rest[..0], rest))));
    let is_attribute = |word: &str| word.starts_with(['.', '#']) || word.contains('=') || word == "open";
    let rest = attributes.filter(|(_, list)| list.split_whitespace().all(is_attribute)).map_or(rest, |(rest, _)| rest);
    let bracketed = rest.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    Some(bracketed.unwrap_or(rest).trim()).filter(|title| !title.is_empty())
}
