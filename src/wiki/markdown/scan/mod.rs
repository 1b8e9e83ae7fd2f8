//! Goes through a text once, and finds what the CommonMark parser does not know or would misread.
//!
//! Such a mistake swallows the markup around it, so it cannot be mended after parsing. The parser therefore gets a
//! stand-in: a heading for a line such as `:::if`, nothing for a comment, a letter for a `$` that is only a dollar sign.
//! This file follows the lines, and `inline` looks within them.

mod inline;
pub(super) mod markers;
pub(super) mod source;

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

pub(super) use self::inline::{ends_operand, is_cjk, is_wide_punctuation, starts_operand};
use self::markers::Marker;
use self::source::{JOINER, Source, StandIn, Undo, mask};
use super::dialect::mdx::Mdx;
use super::dialect::{Options, obsidian};
use super::html::allowlist::{self, SCHEMES, scheme};
use crate::diagnostic::{FileId, Span};

pub(super) struct Scanned<'a> {
    pub(super) source: Source<'a>,
    /// In the order of the text.
    pub(super) markers: Vec<Marker>,
    pub(super) components: Vec<(String, Span)>,
}

pub(super) fn scan<'a>(file: FileId, text: &'a str, body_start: usize, options: Options) -> Scanned<'a> {
    let mut scanner = Scanner { file, text, options, mdx: Mdx::new(&text[..body_start]), ..Scanner::default() };
    let mut start = body_start;
    while start < text.len() {
        start = scanner.scan_line(start) + 1;
    }
    let used: FxHashSet<String> = match scanner.doubtful_definitions.is_empty() {
        true => FxHashSet::default(),
        false => scanner.labels.iter().map(|label| normal_label(label)).collect(),
    };
    for (at, label) in std::mem::take(&mut scanner.doubtful_definitions) {
        if !used.contains(&normal_label(label)) {
            scanner.mask(at);
        }
    }
    let Scanner { stand_ins, markers, mdx, .. } = scanner;
    Scanned { source: Source::new(file, text, body_start, stand_ins), markers, components: mdx.components() }
}

/// Its offsets are those of the file.
#[derive(Default)]
pub(super) struct Scanner<'a> {
    pub(super) file: FileId,
    pub(super) text: &'a str,
    pub(super) line: ScannedLine<'a>,
    pub(super) mdx: Mdx<'a>,
    options: Options,
    stand_ins: Vec<StandIn>,
    markers: Vec<Marker>,
    /// The line at hand, once that is known, and else the one above it.
    block: BlockKind,
    /// The list items and indented asides that are open, the innermost last.
    items: Vec<Item>,
    fences: Vec<Fence<'a>>,
    /// How many sections hold rows of the table at hand.
    sections_in_table: usize,
    /// How many asides `///` has opened and not yet closed.
    open_slashes: usize,
    /// Whether a `:::for` has come, after which headings may hold `{expression}`s.
    has_repeats: bool,
    /// Lines such as `[Crit]: 1.5x`, which are text unless one of `labels` uses them.
    doubtful_definitions: Vec<(usize, &'a str)>,
    labels: Vec<&'a str>,
    /// The ends of comments that the rest of the text lacks, so that it is searched only once.
    missing: Vec<&'static str>,
    /// Where the latest mathematics ends.
    math_end: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ScannedLine<'a> {
    /// Indentation, and the marks of quotes and list items.
    pub(super) prefix: &'a str,
    /// What follows that, without spaces at its end, and where it starts.
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Where its line feed is.
    pub(super) end: usize,
    quotes: usize,
    /// How many columns of its indentation the parser does not get.
    outdent: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum BlockKind {
    /// A blank line, or a block that no line continues.
    #[default]
    Ended,
    Paragraph,
    /// A paragraph that holds HTML within an indented aside.
    HtmlInAside,
    Heading,
    Marker,
    Row,
}

#[derive(Clone, Copy, Default)]
struct Item {
    /// Where its text starts.
    column: usize,
    outdent: usize,
    is_aside: bool,
}

struct Fence<'a> {
    /// Its backticks or tildes, or the end tag of `<pre>` and the like.
    end: &'a str,
    holds: Fenced,
    /// What it stands in.
    quotes: usize,
    column: usize,
    outdent: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fenced {
    Code,
    Html,
    Aside,
    /// Markdown that the fence only hides from editors.
    Markdown,
}

impl<'a> Scanner<'a> {
    pub(super) fn replace(&mut self, bytes: Range<usize>, text: impl Into<Cow<'static, str>>, undo: Undo) {
        self.stand_ins.push(StandIn { bytes, text: text.into(), undo });
    }

    /// Makes the mark at `at` plain text.
    fn mask(&mut self, at: usize) {
        self.replace(at..at + 1, mask(self.text.as_bytes()[at]).to_string(), Undo::Everywhere);
    }

    /// Slips in a letter that does not show.
    fn join(&mut self, at: usize) {
        self.replace(at..at, JOINER.to_string(), Undo::Everywhere);
    }

    pub(super) fn line_at(&self, start: usize) -> ScannedLine<'a> {
        let rest = self.text.get(start..).unwrap_or_default();
        let whole = &rest[..rest.find('\n').unwrap_or(rest.len())];
        let (prefix, text) = whole.split_at(prefix_length(whole));
        let (at, end, quotes) =
            (start + prefix.len(), start + whole.len(), prefix.bytes().filter(|&b| b == b'>').count());
        ScannedLine { prefix, text: text.trim_ascii_end(), at, end, quotes, outdent: 0 }
    }

    /// Where a slice of the text stands.
    pub(super) fn bytes(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn is_in_paragraph(&self) -> bool {
        matches!(self.block, BlockKind::Paragraph | BlockKind::HtmlInAside)
    }

    /// Gives the end of the last line that it has dealt with.
    fn scan_line(&mut self, start: usize) -> usize {
        let line = self.line_at(start);
        let above = std::mem::replace(&mut self.line, line);
        let (is_blank, indent) = (line.text.is_empty() && !line.has_bullet(), width(line.indentation()));
        while self.fences.pop_if(|it| line.quotes < it.quotes || !is_blank && indent < it.column).is_some() {}
        if is_blank {
            self.block = BlockKind::Ended;
            return line.end;
        }
        if let Some(&Fence { holds: Fenced::Code | Fenced::Html, outdent, .. }) = self.fences.last() {
            self.outdent(outdent);
            self.close_fence();
            return line.end;
        }
        if !self.is_in_paragraph() || line.starts_block() {
            while self.items.pop_if(|item| indent < item.column).is_some() {}
        }
        let item = self.items.last().copied().unwrap_or_default();
        if self.options.is_mdx {
            let extra = width(line.leading_space()).saturating_sub(item.column);
            self.outdent(item.outdent + if extra < 4 { 0 } else { extra });
        } else if indent >= line.quote_column().max(item.column) + 4 {
            return if self.is_in_paragraph() { self.inline(line.at) } else { line.end };
        }
        if line.has_bullet() {
            self.block = BlockKind::Ended;
            self.open_item(width(line.prefix), false);
        }
        if let Some(end) = self.comment_lines() {
            self.line = above;
            return end;
        }
        let end = self.fence().or_else(|| self.marker(line.quotes > above.quotes));
        end.unwrap_or_else(|| self.text_line())
    }

    fn open_item(&mut self, column: usize, is_aside: bool) {
        let is_aside = is_aside || self.items.last().is_some_and(|item| item.is_aside);
        self.items.push(Item { column, outdent: self.line.outdent, is_aside });
    }

    fn outdent(&mut self, columns: usize) {
        if columns > 0 {
            let space = self.line.leading_space();
            self.line.outdent = columns;
            self.replace(self.bytes(space), " ".repeat(width(space).saturating_sub(columns)), Undo::Nowhere);
        }
    }

    fn open_fence(&mut self, end: &'a str, holds: Fenced) {
        let (ScannedLine { quotes, outdent, .. }, item) = (self.line, self.items.last());
        self.fences.push(Fence { end, holds, quotes, column: item.map_or(0, |item| item.column), outdent });
        self.block = BlockKind::Ended;
    }

    /// Gives what the fence held, if the line at hand closes one.
    fn close_fence(&mut self) -> Option<Fenced> {
        let (line, &Fence { end, holds, quotes, column, .. }) = (self.line, self.fences.last()?);
        if holds == Fenced::Html {
            // The parser knows the end tag only in lower case.
            let at = line.at + line.text.to_ascii_lowercase().find(end)?;
            self.replace(at..at + end.len(), end.to_owned(), Undo::InCode);
        } else {
            let is_in_line = self.options.is_mdx || width(line.prefix) < line.quote_column().max(column) + 4;
            let is_bare = line.text.starts_with(end) && line.text.trim_start_matches(&end[..1]).is_empty();
            (is_bare && is_in_line && line.quotes == quotes && !line.has_bullet()).then_some(())?;
        }
        self.fences.pop().map(|fence| fence.holds)
    }

    /// Deals with a line that opens code, or that opens or closes a fence around Markdown.
    fn fence(&mut self) -> Option<usize> {
        let line = self.line;
        let starts_with = |end: &&str| {
            let (name, rest) = markers::split_word(line.text.strip_prefix('<').unwrap_or_default());
            name.eq_ignore_ascii_case(&end[2..end.len() - 1]) && (rest.is_empty() || rest.starts_with(['>', ' ']))
        };
        let mut raw_text = ["</pre>", "</script>", "</style>", "</textarea>"].into_iter();
        if let Some(end) = line.text.starts_with('<').then(|| raw_text.find(starts_with)).flatten() {
            self.open_fence(end, Fenced::Html);
            self.close_fence();
            return Some(line.end);
        }
        let info = line.text.trim_start_matches(if line.text.starts_with('~') { '~' } else { '`' });
        let (marks, info) = (&line.text[..line.text.len() - info.len()], info.trim_start());
        if marks.len() < 3 || marks.starts_with('`') && info.contains('`') {
            return None;
        }
        if let Some(kind) = info.strip_prefix("ad-").filter(|_| self.options.has_admonition_fences) {
            self.open_fence(marks, Fenced::Aside);
            return Some(self.place_marker(obsidian::admonition(self, kind)));
        }
        match self.close_fence() {
            Some(Fenced::Aside) => return Some(self.place_marker(self.fence_end())),
            Some(Fenced::Markdown | Fenced::Code | Fenced::Html) => self.block = BlockKind::Ended,
            None if info == "mdx-code-block" && self.options.is_mdx => self.open_fence(marks, Fenced::Markdown),
            None => {
                self.open_fence(marks, Fenced::Code);
                return Some(line.end);
            }
        }
        self.replace(line.at..line.end, "", Undo::InCode);
        Some(line.end)
    }

    /// A line of a paragraph, a heading, a table or a block of HTML.
    fn text_line(&mut self) -> usize {
        let (line, may_start) = (self.line, !self.is_in_paragraph());
        if let Some(end) = (self.options.is_mdx && may_start).then(|| self.mdx_statement()).flatten() {
            return end;
        }
        self.block = match line.text.as_bytes().first() {
            _ if is_delimiter_row(line.text) => {
                // The parser takes no tab here, and GitHub does.
                if line.text.contains('\t') {
                    self.replace(self.bytes(line.text), line.text.replace('\t', " "), Undo::InCode);
                }
                BlockKind::Row
            }
            Some(b'|') => BlockKind::Row,
            _ if self.block == BlockKind::Row && line.text.contains('|') => BlockKind::Row,
            Some(b'#') if line.text.trim_start_matches('#').starts_with([' ', '\t']) => BlockKind::Heading,
            Some(b'-' | b'=') if is_underline(line.text) => {
                // Below HTML it is a rule, and makes no heading of the lines above.
                if self.block == BlockKind::HtmlInAside && line.text.starts_with("---") {
                    self.replace(self.bytes(line.text), "***", Undo::InCode);
                }
                BlockKind::Ended
            }
            // MkDocs reads a rule right below a tag.
            Some(b'*') if line.text == "***" && self.text[..line.at].trim_ascii_end().ends_with('>') && !may_start => {
                self.replace(line.at..line.at, format!("\n{}", line.margin()), Undo::InCode);
                BlockKind::Ended
            }
            Some(b'[') if may_start => self.definition(),
            Some(b'<') => self.tag_line(),
            _ if may_start => BlockKind::Paragraph,
            _ => self.block,
        };
        if self.block != BlockKind::Row {
            self.sections_in_table = 0;
        }
        if self.block == BlockKind::Paragraph && self.has_repeats && is_underline(self.line_at(line.end + 1).text) {
            self.block = BlockKind::Heading;
        }
        self.inline(line.at)
    }

    /// A tag that opens a line starts a block of HTML, in which no Markdown is read up to the next blank line.
    fn tag_line(&mut self) -> BlockKind {
        const READS_MARKDOWN: [&str; 4] =
            [" markdown>", " markdown=\"1\">", " markdown=\"span\">", " markdown=\"block\">"];
        let line = self.line;
        let (name, rest) = markers::split_word(line.text[1..].trim_start_matches('/'));
        if name.is_empty() || self.options.is_mdx {
            return BlockKind::Paragraph;
        }
        // MkDocs knows no such blocks within an aside, nor after `<div markdown>`.
        if self.items.last().is_some_and(|item| item.is_aside) {
            self.join(line.at);
            return BlockKind::HtmlInAside;
        }
        if READS_MARKDOWN.iter().any(|end| line.text.ends_with(end)) {
            let below = self.line_at(line.end + 1);
            if !below.text.starts_with('<') && width(below.prefix) < width(line.prefix) + 4 {
                self.replace(line.end..line.end, format!("\n{}", line.margin()), Undo::InCode);
                return BlockKind::Ended;
            }
        } else if rest == ">" && !allowlist::is_element(&name.to_ascii_lowercase()) {
            self.join(line.at);
        }
        BlockKind::Paragraph
    }

    /// `[^note]: text` or `[label]: address "title"`
    fn definition(&mut self) -> BlockKind {
        let line = self.line;
        let Some((label, rest)) = line.text[1..].split_once("]:").filter(|(label, _)| !label.contains(['[', ']']))
        else {
            return BlockKind::Paragraph;
        };
        if label.starts_with('^') {
            self.open_item(line.quote_column().max(self.items.last().map_or(0, |item| item.column)) + 4, false);
            return BlockKind::Paragraph;
        }
        let rest = if rest.is_empty() { self.line_at(line.end + 1).text } else { rest.trim_start() };
        let (address, title) = match rest.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
            Some(parts) => parts,
            None => rest.split_once([' ', '\t']).unwrap_or((rest, "")),
        };
        if !title.is_empty() && !title.trim_start().starts_with(['"', '\'', '(']) {
            return BlockKind::Paragraph;
        }
        let is_comment = label.starts_with("//") || label.starts_with("_metadata_") || label == "comment";
        if !is_comment && !names_file_or_site(address) {
            self.doubtful_definitions.push((line.at, label));
        }
        BlockKind::Ended
    }
}

impl<'a> ScannedLine<'a> {
    fn has_bullet(&self) -> bool {
        self.indentation().len() < self.prefix.len()
    }

    /// With the marks of quotes.
    fn indentation(&self) -> &'a str {
        &self.prefix[..self.prefix.bytes().take_while(|byte| b" \t>".contains(byte)).count()]
    }

    fn leading_space(&self) -> &'a str {
        &self.prefix[..self.prefix.len() - self.prefix.trim_ascii_start().len()]
    }

    /// Where the text of its innermost quote starts.
    fn quote_column(&self) -> usize {
        self.indentation().rfind('>').map_or(0, |at| width(&self.prefix[..at]) + 2)
    }

    /// The prefix of a new line that stays in this one's quotes and list items.
    pub(super) fn margin(&self) -> String {
        let space = self.leading_space();
        let marks = self.prefix[space.len()..].replace(|c| !matches!(c, '\t' | '>'), " ");
        " ".repeat(width(space).saturating_sub(self.outdent)) + &marks
    }

    /// Whether it ends a paragraph above it.
    fn starts_block(&self) -> bool {
        let marks = ["#", "|", "```", "~~~", ":::", "!!!", "???", "===", "[^"];
        self.text.is_empty() || self.has_bullet() || marks.iter().any(|mark| self.text.starts_with(mark))
    }
}

fn prefix_length(line: &str) -> usize {
    let mut rest = line.as_bytes();
    loop {
        rest = &rest[rest.iter().take_while(|byte| b" \t>".contains(byte)).count()..];
        rest = match (rest.iter().take_while(|byte| byte.is_ascii_digit()).count(), rest) {
            (0, [b'-' | b'+' | b'*', b' ' | b'\t', ..]) => &rest[1..],
            (digits @ 1..=9, _) if matches!(rest[digits..], [b'.' | b')', b' ' | b'\t', ..]) => &rest[digits + 1..],
            _ => return line.len() - rest.len(),
        };
    }
}

/// In columns.
fn width(prefix: &str) -> usize {
    prefix.bytes().fold(0, |column, byte| if byte == b'\t' { column / 4 * 4 + 4 } else { column + 1 })
}

/// The line below a table's header.
fn is_delimiter_row(row: &str) -> bool {
    row.bytes().all(|byte| b"|-: \t".contains(&byte)) && row.contains('|') && row.contains('-')
}

fn is_underline(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| b"-=".contains(&byte))
}

fn normal_label(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_uppercase()
}

/// `[note]: # (…)` and `[note]: <> (…)` name their own page, and are a common way to write a comment.
fn names_file_or_site(address: &str) -> bool {
    let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
    let extension = path.split('?').next().and_then(|path| path.rsplit_once('.')).map_or("", |(_, it)| it);
    let is_of_one_case = extension == extension.to_lowercase() || extension == extension.to_uppercase();
    path.is_empty() && anchor.parse::<f64>().is_err()
        || path.contains("://")
        || scheme(path).is_some_and(|scheme| SCHEMES.contains(&scheme.as_str()))
        || path.starts_with("www.")
        || path.starts_with(['/', '.']) && path.contains('/')
        || path.ends_with('/')
        || extension.len() > 1 && is_of_one_case && extension.starts_with(|c: char| c.is_ascii_alphabetic())
}
