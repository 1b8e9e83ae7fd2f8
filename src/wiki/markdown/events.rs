//! Turns the Markdown parser's events into pieces.

use std::borrow::Cow;
use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, OffsetIter, Options, Parser, Tag};

use super::tree::{Opened, Tree};
use super::{Document, Element, LinkKind, Math, Piece, allowlist, autolink, code, footnotes, html, lookalikes};
use crate::diagnostic::{Diagnostic, Excerpt, Span};

pub(super) fn parser(text: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH
        | Options::ENABLE_GFM
        | Options::ENABLE_WIKILINKS;
    Parser::new_ext(text, options).into_offset_iter()
}

pub(super) fn read<'a>(document: &'a Document, tree: &mut Tree<'a>) {
    let parsed = document.masked.as_deref().unwrap_or(document.body());
    let events = parser(parsed).peekable();
    let mut reader = Reader {
        document,
        parsed,
        events,
        tree,
        open: Vec::new(),
        table: TableState::default(),
        block_end: 0,
        skip_until: 0,
    };
    while let Some((event, bytes)) = reader.events.next() {
        reader.event(event, bytes);
    }
}

struct Reader<'a, 't> {
    document: &'a Document,
    parsed: &'a str,
    events: Peekable<OffsetIter<'a>>,
    tree: &'t mut Tree<'a>,
    /// The outermost element of each Markdown construct that is open.
    open: Vec<Opened>,
    table: TableState,
    /// Where the latest block of text ends.
    block_end: usize,
    /// Where the script that is being dropped ends.
    skip_until: usize,
}

#[derive(Default)]
struct TableState {
    alignments: Vec<Alignment>,
    row: usize,
    column: usize,
}

impl<'a> Reader<'a, '_> {
    fn span(&self, bytes: &Range<usize>) -> Span {
        let start = self.document.body_start;
        Span::new(self.document.file, start + bytes.start..start + bytes.end)
    }

    fn source(&self, bytes: &Range<usize>) -> &'a str {
        self.document.body().get(bytes.clone()).unwrap_or_default()
    }

    fn event(&mut self, event: Event<'a>, bytes: Range<usize>) {
        let span = self.span(&bytes);
        if let Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) = event {
            self.block_end = bytes.end;
        }
        match event {
            _ if bytes.start < self.skip_until && !matches!(event, Event::Start(_) | Event::End(_)) => {}
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let fence = self.source(&bytes).lines().next().unwrap_or_default();
                let fence = Span { end: span.start + fence.len() as u32, ..span };
                let text = self.lines(fence.end);
                code::block(info, text, fence, self.tree);
            }
            Event::Start(Tag::HtmlBlock) => _ = html::read(&self.lines(span.start), self.tree),
            Event::Start(Tag::Image { link_type, dest_url, title, .. }) => {
                let alt = self.flattened();
                let (kind, target) = target(link_type, &dest_url, LinkKind::Image, LinkKind::WikiImage);
                let image = self.linked(Element::new("img").with("alt", alt), "src", kind, target, title.into(), span);
                self.tree.open(image, span);
            }
            Event::Start(tag) => {
                let opened = self.start(tag, span);
                self.open.push(opened);
            }
            Event::End(_) => self.open.pop().into_iter().for_each(|opened| self.tree.close(opened)),
            Event::Text(text) => self.text(text.into(), bytes),
            Event::Code(text) => code::span(text.into(), self.source(&bytes), span, self.tree),
            Event::InlineMath(latex) if lookalikes::is_math(self.parsed, &bytes) => self.math(&latex, false, span),
            Event::InlineMath(_) => self.tree.text(self.source(&bytes)),
            Event::DisplayMath(latex) => self.math(&latex, true, span),
            Event::Html(markup) | Event::InlineHtml(markup) => {
                let unclosed = html::read(&Excerpt::new(span.file, span.start as usize, &markup), self.tree);
                if let Some(name) = unclosed {
                    self.skip_element(name, bytes.end);
                }
            }
            Event::FootnoteReference(label) => {
                let opened = self.tree.open(Element::new(footnotes::REFERENCE).with("label", label), span);
                self.tree.close(opened);
            }
            Event::SoftBreak => self.tree.text("\n"),
            Event::HardBreak => self.tree.leaf(Element::new("br"), "\n", span),
            Event::Rule => self.tree.leaf(Element::new("hr"), "\n", span),
            Event::TaskListMarker(done) => {
                let input = Element::new("input").with("type", "checkbox").with("disabled", "");
                let input = if done { input.with("checked", "") } else { input };
                self.tree.leaf(input.with("aria-label", "Done"), " ", span);
            }
        }
    }

    fn start(&mut self, tag: Tag<'a>, span: Span) -> Opened {
        let element = match tag {
            Tag::Paragraph => Element::new("p"),
            Tag::Heading { level, .. } => Element::new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1]),
            Tag::BlockQuote(None) => Element::new("blockquote"),
            Tag::BlockQuote(Some(kind)) => return self.alert(kind, span),
            Tag::List(None) => Element::new("ul"),
            Tag::List(Some(1)) => Element::new("ol"),
            Tag::List(Some(first)) => Element::new("ol").with("start", first.to_string()),
            Tag::Item => Element::new("li"),
            Tag::FootnoteDefinition(label) => return footnotes::define(label.into(), span, self.tree),
            Tag::Table(alignments) => {
                self.table = TableState { alignments, row: 0, column: 0 };
                let frame = self.tree.open(Element::new("div").with("class", "scroll").with("tabindex", "0"), span);
                self.tree.open(Element::new("table"), span);
                return frame;
            }
            Tag::TableHead => {
                let head = self.tree.open(Element::new("thead"), span);
                self.tree.open(Element::new("tr"), span);
                return head;
            }
            Tag::TableRow => {
                if self.table.row == 0 {
                    self.tree.open(Element::new("tbody"), span);
                }
                (self.table.row, self.table.column) = (self.table.row + 1, 0);
                Element::new("tr")
            }
            Tag::TableCell => self.cell(),
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Strikethrough => Element::new("del"),
            Tag::Link { link_type, dest_url, title, .. } => {
                let (kind, target) = target(link_type, &dest_url, LinkKind::Address, LinkKind::Wiki);
                self.linked(Element::new("a"), "href", kind, target, title.into(), span)
            }
            // The rest are extensions that are switched off.
            _ => Element::new("span"),
        };
        self.tree.open(element, span)
    }

    fn alert(&mut self, kind: BlockQuoteKind, span: Span) -> Opened {
        let (class, title) = match kind {
            BlockQuoteKind::Note => ("alert alert-note", "Note"),
            BlockQuoteKind::Tip => ("alert alert-tip", "Tip"),
            BlockQuoteKind::Important => ("alert alert-important", "Important"),
            BlockQuoteKind::Warning => ("alert alert-warning", "Warning"),
            BlockQuoteKind::Caution => ("alert alert-caution", "Caution"),
        };
        let alert = self.tree.open(Element::new("div").with("class", class), span);
        self.tree.leaf(Element::new("p").with("class", "alert-title"), title, span);
        alert
    }

    fn cell(&mut self) -> Element<'a> {
        let cell = Element::new(if self.table.row == 0 { "th" } else { "td" });
        self.table.column += 1;
        match self.table.alignments.get(self.table.column - 1) {
            Some(Alignment::Left) => cell.with("align", "left"),
            Some(Alignment::Center) => cell.with("align", "center"),
            Some(Alignment::Right) => cell.with("align", "right"),
            Some(Alignment::None) | None => cell,
        }
    }

    fn linked(
        &mut self,
        mut element: Element<'a>,
        attribute: &'static str,
        kind: LinkKind,
        target: String,
        title: Cow<'a, str>,
        span: Span,
    ) -> Element<'a> {
        let address = allowlist::address(kind, target, span, &mut self.tree.diagnostics);
        element.attributes.extend(address.map(|address| (attribute, address)));
        if title.is_empty() { element } else { element.with("title", title) }
    }

    fn math(&mut self, latex: &str, display: bool, span: Span) {
        self.tree.pieces.push(Piece::Math(Math::new(latex, display, span).into()));
    }

    /// The parser splits text at every character that might have been markup, also within a URL.
    fn text(&mut self, first: Cow<'a, str>, mut bytes: Range<usize>) {
        let mut text = self.unmasked(first, &bytes);
        while let Some((Event::Text(next), more)) = self.events.next_if(|(event, _)| matches!(event, Event::Text(_))) {
            let next = self.unmasked(next.into(), &more);
            text.to_mut().push_str(&next);
            bytes.end = more.end;
        }
        let span = self.span(&bytes);
        if text.contains('`') && self.source(&bytes).replace("\\`", "").contains("`= ") {
            let help = "end it with a backtick; in a table, write `|` as `\\|`";
            self.tree
                .diagnostics
                .push(Diagnostic::warning(span, "this directive is not closed, and shows as text").help(help));
        }
        autolink::text(text, span, self.tree);
    }

    fn unmasked(&self, text: Cow<'a, str>, bytes: &Range<usize>) -> Cow<'a, str> {
        let is_verbatim = || self.parsed.get(bytes.clone()) == Some(&*text);
        if self.document.masked.is_some() && is_verbatim() { self.source(bytes).into() } else { text }
    }

    /// The text of a code block or an HTML block, up to its end.
    fn lines(&mut self, start: u32) -> Excerpt {
        let mut lines = Excerpt::new(self.document.file, start as usize, "");
        while let Some((Event::Text(line) | Event::Html(line), bytes)) = self.events.next() {
            lines.push(self.document.body_start + bytes.start, &line);
        }
        lines
    }

    /// An image's description, up to its end.
    fn flattened(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 0_usize);
        while let Some((event, bytes)) = self.events.next() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Text(part) | Event::Code(part) | Event::InlineMath(part) => {
                    text.push_str(&self.unmasked(part.into(), &bytes));
                }
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                _ => {}
            }
        }
        text
    }

    /// Drops the code within a `<script>` or the like that stands in a line of text.
    /// With no end tag in the same block, it is prose that mentions the element.
    fn skip_element(&mut self, name: &str, start: usize) {
        let rest = self.parsed.get(start..self.block_end).unwrap_or_default();
        let is_end_tag =
            |at: usize| rest.get(at + 2..at + 2 + name.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(name));
        match rest.match_indices("</").find(|&(at, _)| is_end_tag(at)) {
            Some((at, _)) => self.skip_until = start + at,
            // Searching the same block again and again would take quadratic time.
            None => self.block_end = 0,
        }
    }
}

fn target(link_type: LinkType, written: &str, plain: LinkKind, wiki: LinkKind) -> (LinkKind, String) {
    match link_type {
        // In a table the bar is written `\|`, and the parser leaves the backslash on the target.
        LinkType::WikiLink { .. } => (wiki, written.trim_end_matches('\\').trim().to_owned()),
        LinkType::Email => (plain, format!("mailto:{written}")),
        _ => (plain, written.to_owned()),
    }
}
