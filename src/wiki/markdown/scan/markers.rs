//! The lines that open and close sections, asides and tabs: `:::if`, `:::note`, `!!! note`, `> [!note]`.
//!
//! A heading stands in for each, because a heading is one line that ends the block before it and holds inline Markdown.
//! An indented body goes into a list item, and a marker between the rows of a table becomes a row.

use super::source::Undo;
use super::{BlockKind, ScannedLine, Scanner, is_delimiter_row, width};
use crate::diagnostic::{Excerpt, Span};

#[derive(Clone, Debug)]
pub(crate) struct Marker {
    /// Its heading or row starts where this does.
    pub(crate) span: Span,
    /// Zero where other marks open and close it.
    pub(crate) colons: usize,
    pub(crate) kind: MarkerKind,
}

#[derive(Clone, Debug)]
pub(crate) enum MarkerKind {
    If(Excerpt),
    /// With what follows the word, which should be nothing.
    Else(Excerpt),
    For(Excerpt),
    End,
    Aside(Aside, Extent),
}

#[derive(Clone, Debug)]
pub(crate) struct Aside {
    /// In lower case.
    pub(crate) kind: String,
    pub(crate) fold: Fold,
    pub(crate) title: Title,
    /// Whether its kind is a slip of the finger for `if`.
    pub(crate) is_slip: bool,
    /// Whether the text flows around it.
    pub(crate) is_inline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Never,
    Closed,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Title {
    /// It is the text of the marker's heading.
    Written,
    OfKind,
    None,
}

/// Where an aside ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Colons,
    Indented,
    /// Indented, and in a group with its neighbours.
    Tab,
    Quote,
    /// `:::note Text :::`
    Line,
}

/// A marker, with the slice of the text that is its title.
pub(crate) type Titled<'a> = (Marker, Option<&'a str>);

impl Aside {
    pub(crate) fn new(kind: &str, fold: Fold, title: Option<&str>) -> Self {
        Self {
            kind: kind.to_lowercase(),
            fold,
            title: title.map_or(Title::OfKind, |_| Title::Written),
            is_slip: false,
            is_inline: false,
        }
    }
}

impl<'a> Scanner<'a> {
    /// Gives the end of the line at hand, if it is a marker.
    pub(super) fn marker(&mut self, opens_quote: bool) -> Option<usize> {
        let line = self.line;
        let is_first_in_quote = line.prefix.trim_end().ends_with('>') && (opens_quote || line.has_bullet());
        let (colons, kind, title) = match line.text.as_bytes() {
            [b':', b':', b':', ..] => self.colons(self.uncommented()),
            [b'!', b'!', b'!', ..] | [b'?', b'?', b'?', ..] | [b'=', b'=', b'=', ..] => {
                self.indented(self.uncommented())
            }
            [b'/', b'/', b'/', ..] => self.slashes(self.uncommented()),
            [b'[', b'!', ..] if is_first_in_quote => callout(self.uncommented()),
            _ => None,
        }?;
        let span = Span::new(self.file, self.bytes(self.uncommented()));
        Some(self.place_marker((Marker { span, colons, kind }, title)))
    }

    pub(super) fn fence_end(&self) -> Titled<'a> {
        (Marker { span: Span::new(self.file, self.bytes(self.line.text)), colons: 0, kind: MarkerKind::End }, None)
    }

    /// The line at hand, without a comment that ends it.
    fn uncommented(&self) -> &'a str {
        let text = self.line.text;
        let first =
            text.match_indices(['<', '%', '{']).find_map(|(at, _)| Some((at, self.comment_marks(&text[at..])?)));
        let ends_line = |&(at, (opening, closing)): &(usize, (&str, &str))| {
            text[at + opening.len()..].split_once(closing).is_none_or(|(_, rest)| rest.is_empty())
        };
        first.filter(ends_line).map_or(text, |(at, _)| text[..at].trim_end())
    }

    /// Gives the end of the marker's last line.
    pub(super) fn place_marker(&mut self, (marker, title): Titled<'a>) -> usize {
        let (line, bytes) = (self.line, marker.span.start as usize..marker.span.end as usize);
        let title = title.map_or(bytes.end..bytes.end, |title| self.bytes(title));
        let extent = if let MarkerKind::Aside(_, extent) = marker.kind { Some(extent) } else { None };
        let is_row = self.is_between_rows(&marker.kind);
        self.has_repeats |= matches!(marker.kind, MarkerKind::For(_));
        self.markers.push(marker);
        // Only a blank line ends a block of HTML.
        let (margin, is_first_in_block) = (line.margin(), line.has_bullet() || extent == Some(Extent::Quote));
        let before = if is_first_in_block { "# ".to_owned() } else { format!("\n{margin}# ") };
        // The last `#` keeps one that ends the title. A blank line makes paragraphs of what the list item holds.
        let after = match extent {
            Some(Extent::Indented | Extent::Tab) => {
                self.open_item(width(line.prefix) + 4, true);
                format!(" #\n{margin}1)  #\n{margin}")
            }
            Some(Extent::Quote) => {
                // The text below may leave out its `>`, which it could not do below a heading.
                let below = self.line_at(line.end + 1);
                if below.quotes < line.quotes && !below.starts_block() && !below.text.starts_with(['<', '%', '-']) {
                    self.replace(self.bytes(below.prefix), margin, Undo::InCode);
                }
                " #".to_owned()
            }
            Some(Extent::Colons | Extent::Line) | None => " #".to_owned(),
        };
        let (before, after) = if is_row { ("| x |".to_owned(), String::new()) } else { (before, after) };
        self.replace(bytes.start..title.start, before, Undo::InCode);
        let end = self.bytes(self.text[bytes.end..].trim_start_matches([' ', '\t'])).start;
        self.replace(title.end..end, after, Undo::InCode);
        self.block = BlockKind::Marker;
        let mut end = self.inline(title.start);
        if end < bytes.end {
            end = self.inline(bytes.end);
        }
        self.block = if is_row { BlockKind::Row } else { BlockKind::Ended };
        end
    }

    /// Keeps count of the sections that hold rows of a table.
    fn is_between_rows(&mut self, kind: &MarkerKind) -> bool {
        let open = self.sections_in_table;
        let after = match kind {
            _ if self.block != BlockKind::Row => None,
            MarkerKind::If(_) | MarkerKind::For(_) => self.has_row_below().then_some(open + 1),
            MarkerKind::Else(_) => Some(open).filter(|&open| open > 0),
            MarkerKind::End => open.checked_sub(1),
            MarkerKind::Aside(..) => None,
        };
        self.sections_in_table = after.unwrap_or(0);
        after.is_some()
    }

    pub(crate) fn lines_below(&self) -> impl Iterator<Item = ScannedLine<'a>> {
        let below = |line: &ScannedLine| (line.end < self.text.len()).then(|| self.line_at(line.end + 1));
        std::iter::successors(below(&self.line), below)
    }

    /// Whether a row follows, after a few more markers at most, that starts no table of its own.
    fn has_row_below(&self) -> bool {
        let mut below = self.lines_below().take(10).map(|line| line.text).skip_while(|line| line.starts_with(":::"));
        below.next().is_some_and(|line| line.starts_with('|')) && !below.next().is_some_and(is_delimiter_row)
    }

    fn has_indented_body(&self) -> bool {
        let first = self.lines_below().find(|line| !line.text.is_empty());
        first.is_some_and(|line| width(line.indentation()) >= width(self.line.prefix) + 4)
    }

    fn colons(&self, text: &'a str) -> Option<(usize, MarkerKind, Option<&'a str>)> {
        let rest = text.trim_start_matches(':');
        let colons = text.len() - rest.len();
        let (word, rest) = split_word(rest.trim_start().trim_start_matches("{."));
        let header = || Excerpt::new(self.file, self.bytes(rest.trim()).start, rest.trim());
        let is_aside = !word.is_empty() && rest.chars().next().is_none_or(|c| c.is_whitespace() || "[{}".contains(c));
        let (kind, title) = match word.to_lowercase().as_str() {
            "" if rest.is_empty() => (MarkerKind::End, None),
            "if" => (MarkerKind::If(header()), None),
            "else" => (MarkerKind::Else(header()), None),
            "for" => (MarkerKind::For(header()), None),
            kind if is_aside || is_slip_for_if(kind, rest) => {
                let extent = if rest.ends_with(" :::") { Extent::Line } else { Extent::Colons };
                let title = colon_title(rest.strip_suffix(" :::").unwrap_or(rest));
                let mut aside = Aside::new(kind, if kind == "details" { Fold::Closed } else { Fold::Never }, title);
                aside.is_slip = is_slip_for_if(kind, rest);
                // These only group their contents, in the tools that have them.
                if title.is_none() && matches!(kind, "code-group" | "raw" | "v-pre" | "tabs" | "center") {
                    aside.title = Title::None;
                }
                (MarkerKind::Aside(aside, extent), title)
            }
            _ => return None,
        };
        Some((colons, kind, title))
    }

    /// MkDocs's `/// note | Title`, up to a line with `///`.
    fn slashes(&mut self, text: &'a str) -> Option<(usize, MarkerKind, Option<&'a str>)> {
        let (kind, rest) = split_word(text.trim_start_matches('/').trim_start());
        let title = rest.trim_start().strip_prefix('|').map(str::trim_start).filter(|title| !title.is_empty());
        if kind.is_empty() && rest.is_empty() {
            self.open_slashes = self.open_slashes.checked_sub(1)?;
            return Some((0, MarkerKind::End, None));
        }
        if !kind.starts_with(|c: char| c.is_ascii_lowercase()) || title.is_none() && !rest.is_empty() {
            return None;
        }
        self.open_slashes += 1;
        let mut aside = Aside::new(kind, if kind == "details" { Fold::Closed } else { Fold::Never }, title);
        if kind.ends_with("caption") && title.is_none() {
            aside.title = Title::None;
        }
        Some((0, MarkerKind::Aside(aside, Extent::Colons), title))
    }

    fn indented(&self, text: &'a str) -> Option<(usize, MarkerKind, Option<&'a str>)> {
        let (mark, rest) = text.split_at(3);
        let (fold, extent) = match mark {
            "???" if rest.starts_with('+') => (Fold::Open, Extent::Indented),
            "???" => (Fold::Closed, Extent::Indented),
            "!!!" => (Fold::Never, Extent::Indented),
            _ => (Fold::Never, Extent::Tab),
        };
        // `inline` and `end` place the aside, and may stand on either side of its kind.
        let (mut kind, mut rest, mut has_words) =
            ("", rest.strip_prefix(['+', '!']).unwrap_or(rest).trim_start(), false);
        let mut is_inline = false;
        loop {
            match split_word(rest) {
                ("inline" | "end", after) => (is_inline, rest) = (true, after.trim_start()),
                (word, after) if kind.is_empty() && !word.is_empty() => (kind, rest) = (word, after.trim_start()),
                _ => break,
            }
            has_words = true;
        }
        let quoted = ['"', '\''].iter().find_map(|&quote| rest.strip_prefix(quote)?.strip_suffix(quote));
        let is_marker = match extent {
            Extent::Tab => !has_words && quoted.is_some(),
            _ => has_words && (quoted.is_some() || self.has_indented_body()),
        };
        let title = Some(quoted.unwrap_or(rest)).filter(|title| !title.is_empty());
        let mut aside = Aside { is_inline, ..Aside::new(if kind.is_empty() { "note" } else { kind }, fold, title) };
        if quoted == Some("") && fold == Fold::Never {
            aside.title = Title::None;
        }
        is_marker.then_some((0, MarkerKind::Aside(aside, extent), title))
    }
}

/// GitHub's `> [!TIP]`, or Obsidian's `> [!faq]- Title`.
fn callout(text: &str) -> Option<(usize, MarkerKind, Option<&str>)> {
    let (written, rest) = text[2..].split_once(']')?;
    // After a bar, Obsidian's themes take options.
    let kind = written.split('|').next().unwrap_or_default().trim();
    if kind.is_empty() || !kind.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) || rest.starts_with('(') {
        return None;
    }
    let (fold, title) = match rest.as_bytes().first() {
        Some(b'-') => (Fold::Closed, &rest[1..]),
        Some(b'+') => (Fold::Open, &rest[1..]),
        _ => (Fold::Never, rest),
    };
    let title = Some(title.trim()).filter(|title| !title.is_empty());
    Some((0, MarkerKind::Aside(Aside::new(kind, fold, title), Extent::Quote), title))
}

/// As the kind of an aside, such a word would show what was meant to be hidden. `kind` is in lower case.
fn is_slip_for_if(kind: &str, rest: &str) -> bool {
    let is_word = matches!(kind, "id" | "in" | "is" | "it" | "of" | "gif" | "ii" | "iv" | "ix" | "io" | "ip");
    // The space is missing, as in `:::iflevel > 3`.
    let is_condition = |start| {
        matches!(start, "true" | "false") || rest.trim_start().starts_with(['.', '(', '<', '>', '=', '!', '&', '|'])
    };
    let runs_on = kind.strip_prefix("if").is_some_and(is_condition);
    runs_on || !is_word && kind.len() <= 4 && strsim::osa_distance(kind, "if") == 1
}

pub(crate) fn split_word(text: &str) -> (&str, &str) {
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
