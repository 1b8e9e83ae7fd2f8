//! Turns the Markdown parser's events into pieces.

mod autolink;
mod code;
mod containers;
mod pitfalls;
mod text;

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, OffsetIter, Tag, TagEnd};

use self::containers::Containers;
use self::pitfalls::Pitfalls;
use super::markers::{Aside, Extent, Fold, Marker, MarkerKind, Title};
use super::source::{JOINER, Source};
use super::tree::{Opened, Tree};
use super::{Document, Element, LinkKind, Math, Piece};
use super::{allowlist, attributes, footnotes, html, lookalikes};
use crate::diagnostic::{Excerpt, Span};
use crate::wiki::config::Dialect;

/// With `check`, the tree also gets the warnings of [`Pitfalls`].
pub(super) fn read<'a>(document: &'a Document, check: bool, tree: &mut Tree<'a>) {
    let source = &document.source;
    let mut events = source.events();
    tree.pieces.reserve(source.text().len() / 16);
    let mut reader = Reader {
        source,
        markers: &document.markers,
        dialect: document.dialect,
        has_addresses: autolink::may_have_address(source.text())
            || source.text().contains("&#")
            || source.text().contains('\\'),
        ahead: events.next(),
        events,
        pitfalls: check.then(|| Pitfalls::new(source)),
        tree,
        open: Vec::new(),
        containers: Containers::default(),
        tabs: None,
        table: TableState::default(),
        block_end: 0,
        skip_until: 0,
    };
    while let Some((event, bytes)) = reader.next() {
        reader.event(event, bytes);
    }
    reader.containers.finish(reader.tree);
    if let Some(pitfalls) = reader.pitfalls {
        let definitions = reader.events.reference_definitions().iter();
        let definitions = definitions.map(|(label, link)| (label.to_owned(), link.dest.to_string(), link.span.clone()));
        tree.diagnostics.extend(pitfalls.finish(definitions.collect()));
    }
}

struct Reader<'a, 't> {
    source: &'a Source,
    markers: &'a [Marker],
    dialect: Dialect,
    /// Whether any text may hold a bare address, which spares searching each.
    has_addresses: bool,
    events: OffsetIter<'a>,
    ahead: Option<(Event<'a>, Range<usize>)>,
    pitfalls: Option<Pitfalls<'a>>,
    tree: &'t mut Tree<'a>,
    /// What to do at the end of each Markdown construct that is open.
    open: Vec<Ending>,
    containers: Containers,
    /// The latest group of tabs, and how many pieces there were when it was closed.
    tabs: Option<(Opened, usize)>,
    table: TableState,
    /// Where the latest block of text ends.
    block_end: usize,
    /// Where the script or attribute list that is being dropped ends.
    skip_until: usize,
}

#[derive(Clone, Copy)]
enum Ending {
    Nothing,
    Close(Opened),
    CloseTabs(Opened),
    /// The title of an aside, whose body is the list item that follows.
    BeforeBody {
        title: Option<Opened>,
        aside: Opened,
        tabs: Option<Opened>,
    },
    /// The list that holds such a body. The author's own items may follow in it.
    BodyList,
}

#[derive(Default)]
struct TableState {
    alignments: Vec<Alignment>,
    row: usize,
    column: usize,
}

impl<'a> Reader<'a, '_> {
    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        let (event, bytes) = std::mem::replace(&mut self.ahead, self.events.next())?;
        if let Some(pitfalls) = &mut self.pitfalls {
            pitfalls.watch(&event, &bytes);
        }
        Some((event, bytes))
    }

    fn next_if(&mut self, wanted: impl Fn(&Event) -> bool) -> Option<(Event<'a>, Range<usize>)> {
        if self.ahead.as_ref().is_some_and(|(event, _)| wanted(event)) { self.next() } else { None }
    }

    /// Drops the events up to the end of the construct that has just started.
    fn skip_construct(&mut self) {
        self.flattened();
    }

    fn written(&self, bytes: &Range<usize>) -> &'a str {
        self.source.text().get(bytes.clone()).unwrap_or_default()
    }

    fn event(&mut self, event: Event<'a>, bytes: Range<usize>) {
        let span = self.source.span(&bytes);
        if let Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) = event {
            self.block_end = bytes.end;
        }
        match event {
            Event::Text(text) if bytes.end > self.skip_until => self.text(text.into(), bytes),
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let fence = bytes.start..bytes.start + self.written(&bytes).lines().next().unwrap_or_default().len();
                let fence = self.source.span(&fence);
                let text = self.lines(fence.end);
                code::block(info, text, fence, self.tree);
            }
            Event::Start(Tag::HtmlBlock) => _ = html::read(&self.lines(span.start), self.tree),
            Event::Start(Tag::Image { link_type, dest_url, title, .. }) => {
                let (kind, target) = target(link_type, &dest_url, LinkKind::Image, LinkKind::WikiImage);
                let mut image =
                    attributes::described(&self.flattened(), (kind == LinkKind::WikiImage).then_some(&target));
                self.attribute_list(bytes.end, &mut image);
                let image = self.linked(image, "src", kind, target, title.into(), span);
                self.tree.open(image, span);
            }
            Event::Start(Tag::TableRow)
                if let Some(marker) = self.marker_at(bytes.end - self.written(&bytes).trim_start().len()) =>
            {
                self.start_row(span);
                self.skip_construct();
                self.containers.mark(marker, self.tree);
            }
            Event::Start(Tag::Paragraph | Tag::TableRow) if self.lone_block_id(&bytes).is_some() => {
                self.name_block_above(&bytes);
            }
            Event::Start(tag) => {
                let ending = self.start(tag, &bytes, span);
                self.open.push(ending);
            }
            Event::End(tag) => self.end(tag, &bytes),
            _ if bytes.start < self.skip_until => {}
            Event::Text(_) => {}
            Event::Code(text) => {
                code::span(text.into(), self.written(&bytes), span, self.dialect == Dialect::Obsidian, self.tree);
            }
            Event::InlineMath(latex) if lookalikes::is_math(self.source.text(), &bytes) => {
                self.math(&latex, false, span)
            }
            Event::InlineMath(_) => self.tree.text(self.written(&bytes)),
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
            Event::SoftBreak if self.dialect != Dialect::Obsidian || self.is_before_block_id() => self.tree.text("\n"),
            Event::SoftBreak | Event::HardBreak => self.tree.leaf(Element::new("br"), "\n", span),
            Event::Rule => self.tree.leaf(Element::new("hr"), "\n", span),
            Event::TaskListMarker(done) => {
                let input = Element::new("input").with("type", "checkbox").with("disabled", "");
                let input = if done { input.with("checked", "") } else { input };
                self.tree.leaf(input.with("aria-label", "Done"), " ", span);
            }
        }
    }

    fn start(&mut self, tag: Tag<'a>, bytes: &Range<usize>, span: Span) -> Ending {
        let element = match tag {
            Tag::Paragraph => Element::new("p"),
            Tag::Heading { level, .. } => match self.marker_at(bytes.start) {
                Some(marker) => return self.marker(marker),
                None => Element::new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1]),
            },
            Tag::BlockQuote(None) if self.is_before_callout() => return Ending::Nothing,
            Tag::BlockQuote(None) => Element::new("blockquote"),
            Tag::BlockQuote(Some(kind)) => return self.alert(kind, span),
            Tag::List(None) => Element::new("ul"),
            Tag::List(Some(1)) => Element::new("ol"),
            Tag::List(Some(first)) => Element::new("ol").with("start", first.to_string()),
            Tag::Item => {
                if let Some(list @ Ending::BodyList) = self.open.last_mut() {
                    *list = Ending::Close(self.tree.open(Element::new("ol"), span));
                }
                Element::new("li")
            }
            Tag::FootnoteDefinition(label) => return Ending::Close(footnotes::define(label.into(), span, self.tree)),
            Tag::Table(alignments) => {
                self.table = TableState { alignments, row: 0, column: 0 };
                let frame = self.tree.open(Element::new("div").with("class", "scroll").with("tabindex", "0"), span);
                self.tree.open(Element::new("table"), span);
                return Ending::Close(frame);
            }
            Tag::TableHead => {
                let head = self.tree.open(Element::new("thead"), span);
                self.tree.open(Element::new("tr"), span);
                return Ending::Close(head);
            }
            Tag::TableRow => {
                self.start_row(span);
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
        Ending::Close(self.tree.open(element, span))
    }

    fn end(&mut self, tag: TagEnd, bytes: &Range<usize>) {
        match self.open.pop() {
            None | Some(Ending::Nothing | Ending::BodyList) => {}
            Some(Ending::Close(opened)) => self.tree.close(opened),
            Some(Ending::CloseTabs(group)) => {
                let is_open = self.tree.is_open(group);
                self.tree.close(group);
                self.tabs = is_open.then_some((group, self.tree.pieces.len()));
            }
            Some(Ending::BeforeBody { title, aside, tabs }) => {
                title.into_iter().for_each(|title| self.tree.close(title));
                self.enter_body(tabs.map_or(Ending::Close(aside), Ending::CloseTabs));
            }
        }
        if tag == TagEnd::Link {
            self.attribute_list(bytes.end, &mut Element::new("a"));
        }
    }

    fn marker_at(&self, at: usize) -> Option<&'a Marker> {
        let found = self.markers.binary_search_by_key(&self.source.offset(at), |marker| marker.span.start as usize);
        found.ok().map(|found| &self.markers[found])
    }

    fn is_before_callout(&self) -> bool {
        let Some((Event::Start(Tag::Heading { .. }), bytes)) = &self.ahead else { return false };
        self.marker_at(bytes.start).is_some_and(|marker| matches!(marker.kind, MarkerKind::Aside(_, Extent::Quote)))
    }

    fn marker(&mut self, marker: &Marker) -> Ending {
        let extent = if let MarkerKind::Aside(_, extent) = marker.kind { Some(extent) } else { None };
        let tabs =
            (extent == Some(Extent::Tab)).then(|| containers::open_tabs(self.tabs.take(), marker.span, self.tree));
        let Some((open, extent)) = self.containers.mark(marker, self.tree).zip(extent) else { return Ending::Nothing };
        match (extent, self.open.last_mut()) {
            (Extent::Indented | Extent::Tab, _) => {
                return Ending::BeforeBody { title: open.title, aside: open.aside, tabs };
            }
            (Extent::Quote, Some(quote @ Ending::Nothing)) => *quote = Ending::Close(open.aside),
            (Extent::Quote | Extent::Line, _) => return Ending::Close(open.aside),
            (Extent::Colons, _) => {}
        }
        open.title.map_or(Ending::Nothing, Ending::Close)
    }

    /// Steps into the list item that holds an indented body, and past the empty heading that opens it.
    fn enter_body(&mut self, ending: Ending) {
        if self.next_if(|event| matches!(event, Event::Start(Tag::List(_)))).is_some() {
            self.open.push(Ending::BodyList);
        }
        self.next_if(|event| matches!(event, Event::Start(Tag::Item)));
        self.open.push(ending);
        if self.next_if(|event| matches!(event, Event::Start(Tag::Heading { .. }))).is_some() {
            self.skip_construct();
        }
    }

    fn alert(&mut self, kind: BlockQuoteKind, span: Span) -> Ending {
        let kind = match kind {
            BlockQuoteKind::Note => "note",
            BlockQuoteKind::Tip => "tip",
            BlockQuoteKind::Important => "important",
            BlockQuoteKind::Warning => "warning",
            BlockQuoteKind::Caution => "caution",
        };
        let aside = Aside { kind: kind.to_owned(), fold: Fold::Never, title: Title::OfKind };
        Ending::Close(containers::open_aside(&aside, Extent::Quote, span, self.tree).aside)
    }

    fn attribute_list(&mut self, at: usize, element: &mut Element<'a>) {
        if let Some(length) = attributes::attribute_list(&self.source.text()[at..], element) {
            self.skip_until = self.skip_until.max(at + length);
        }
    }

    fn start_row(&mut self, span: Span) {
        if self.table.row == 0 {
            self.tree.open(Element::new("tbody"), span);
        }
        (self.table.row, self.table.column) = (self.table.row + 1, 0);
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

    /// The text of a code block or an HTML block, up to its end.
    fn lines(&mut self, start: u32) -> Excerpt {
        let mut lines = Excerpt::new(self.source.file(), start as usize, "");
        while let Some((Event::Text(line) | Event::Html(line), bytes)) = self.next() {
            lines.push(self.source.offset(bytes.start), &line);
        }
        lines
    }

    /// An image's description, up to its end.
    fn flattened(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 0_usize);
        while let Some((event, _)) = self.next() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Text(part) | Event::Code(part) | Event::InlineMath(part) => text.push_str(&part),
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                _ => {}
            }
        }
        text.replace(JOINER, "")
    }

    /// Drops the code within a `<script>` or the like that stands in a line of text.
    /// With no end tag in the same block, it is prose that mentions the element.
    fn skip_element(&mut self, name: &str, start: usize) {
        let rest = self.source.text().get(start..self.block_end).unwrap_or_default();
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
    let written = written.replace(JOINER, "");
    match link_type {
        // In a table the bar is written `\|`, and the parser leaves the backslash on the target.
        LinkType::WikiLink { .. } => (wiki, written.trim_end_matches('\\').trim().to_owned()),
        LinkType::Email => (plain, format!("mailto:{written}")),
        _ => (plain, written),
    }
}
