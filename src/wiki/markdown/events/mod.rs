//! Transforms the Markdown parser's events into a tree.

mod autolink;
mod code;
pub(super) mod containers;
pub(super) mod leftovers;
mod table;
mod text;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, OffsetIter, Parser, Tag, TagEnd};

use self::containers::Containers;
use self::table::TablePlace;
use super::builder::{HEADINGS, Opened, TreeBuilder};
use super::dialect::obsidian::Highlight;
use super::dialect::{Options, github_wiki};
use super::html::HtmlReader;
use super::scan::markers::{Extent, Marker, MarkerKind};
use super::scan::source::Source;
use super::scan::{Scanned, ends_operand, starts_operand};
use super::{Attribute, DirectiveKind, Element, Link, LinkKind, attributes};
use crate::diagnostic::{Excerpt, Span};

/// How other tools ask for a table of contents. Every page has one already.
const CONTENTS: [&str; 3] = ["[[toc]]", "[TOC]", "[[_TOC_]]"];

pub(super) fn read(Scanned { source, markers, .. }: &Scanned, options: Options, builder: &mut TreeBuilder) {
    let (open, lists, containers, table, highlight) = Default::default();
    let mut reader = EventReader {
        source,
        markers,
        options,
        has_addresses: autolink::may_have_address(&source.text)
            || source.text.contains("&#")
            || source.text.contains('\\'),
        events: (parse(&source.text), 0),
        ahead: None,
        builder,
        html: HtmlReader::new(options),
        open,
        lists,
        containers,
        table,
        highlight,
        last_number: None,
        tabs: None,
        block_end: 0,
        skip_until: 0,
    };
    for (_, definition) in reader.events.0.reference_definitions().iter() {
        let address = source.unmask(&definition.dest).into_owned();
        reader.builder.tree.link_definitions.push((address, source.span(&definition.span)));
    }
    reader.next();
    while let Some((event, bytes)) = reader.next() {
        reader.event(event, bytes);
    }
    reader.containers.finish(reader.builder);
}

/// The directive that a fence opens, by the text after its backticks. An `include` has no kind.
pub(crate) fn fenced_directive(info: &str) -> Option<Option<DirectiveKind>> {
    code::block_kind(info.split_whitespace().next()?)
}

fn parse(text: &str) -> OffsetIter<'_> {
    use pulldown_cmark::Options as Extensions;
    let extensions = Extensions::ENABLE_TABLES
        | Extensions::ENABLE_FOOTNOTES
        | Extensions::ENABLE_STRIKETHROUGH
        | Extensions::ENABLE_TASKLISTS
        | Extensions::ENABLE_MATH
        | Extensions::ENABLE_WIKILINKS;
    Parser::new_ext(text, extensions).into_offset_iter()
}

/// Its offsets are those of the source's text.
struct EventReader<'a, 'b> {
    source: &'a Source<'a>,
    markers: &'a [Marker],
    options: Options,
    /// Whether any text may hold a bare address, which spares searching each.
    has_addresses: bool,
    /// With the offset at which their text starts.
    events: (OffsetIter<'a>, usize),
    ahead: Option<(Event<'a>, Range<usize>)>,
    builder: &'b mut TreeBuilder,
    html: HtmlReader,
    /// What to do at the end of each Markdown construct that is open.
    open: Vec<Ending>,
    lists: Vec<OpenList>,
    /// That of the last item of the latest list.
    last_number: Option<u64>,
    containers: Containers,
    table: TablePlace,
    highlight: Highlight,
    /// The latest group of tabs.
    tabs: Option<Opened>,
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
    /// Emphasis that shows as the stars of a product.
    Stars(&'static str),
    List,
}

/// Its element is opened with its first item, since the list may hold only the body of an aside.
#[derive(Default)]
struct OpenList {
    opened: Option<Opened>,
    /// The items that have a number, and that number.
    numbers: Vec<(Opened, u64)>,
}

impl<'a> EventReader<'a, '_> {
    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        let (events, start) = &mut self.events;
        let next = events.next().map(|(event, bytes)| (event, *start + bytes.start..*start + bytes.end));
        std::mem::replace(&mut self.ahead, next)
    }

    fn next_if(&mut self, wanted: impl Fn(&Event) -> bool) -> Option<(Event<'a>, Range<usize>)> {
        if self.ahead.as_ref().is_some_and(|(event, _)| wanted(event)) { self.next() } else { None }
    }

    /// Drops the events up to the end of the construct that has just started.
    fn skip_construct(&mut self) {
        self.flattened();
    }

    fn written(&self, bytes: &Range<usize>) -> &'a str {
        self.source.text.get(bytes.clone()).unwrap_or_default()
    }

    /// Reads inline Markdown that the parser has passed over. With the `|` or `[` before it, it is one paragraph.
    fn read_line(&mut self, bytes: Range<usize>) {
        let line = (parse(self.written(&(bytes.start - 1..bytes.end))), bytes.start - 1);
        let outer = (std::mem::replace(&mut self.events, line), self.ahead.take());
        self.skip_until = bytes.end - self.written(&bytes).trim_ascii_start().len();
        self.next();
        while let Some((event, bytes)) = self.next() {
            if !matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)) {
                self.event(event, bytes);
            }
        }
        (self.events, self.ahead) = outer;
    }

    fn event(&mut self, event: Event<'a>, bytes: Range<usize>) {
        let (span, written) = (self.source.span(&bytes), self.written(&bytes));
        if let Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) = event {
            self.block_end = bytes.end;
        }
        match event {
            Event::Text(text) if bytes.end > self.skip_until => self.text(text.into(), bytes),
            Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, &bytes),
            Event::Start(Tag::HtmlBlock) => {
                let (markup, _) = self.lines(bytes.start, false);
                self.html.block(&markup, self.builder);
            }
            Event::Start(Tag::Image { link_type, dest_url, title, .. }) => {
                let link = self.link(link_type, &dest_url, LinkKind::Image, span);
                let unnamed = (link.kind == LinkKind::WikiImage).then_some(link.target.as_str());
                let mut image = attributes::described(&self.flattened(), unnamed);
                self.attribute_list(bytes.end, &mut image);
                self.open_link(image, link, &title);
            }
            Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. })
                if let Some(link) =
                    self.options.has_text_first_in_links.then(|| github_wiki::link(written)).flatten() =>
            {
                self.skip_construct();
                let target = self.source.unmask(link.target).into();
                let opened = self.open_link(link.element, Link { kind: link.kind, target, span }, "");
                self.read_line(bytes.start + 2..bytes.start + 2 + link.text.len());
                self.builder.close(opened);
            }
            Event::Start(Tag::TableRow)
                if let Some(marker) = self.marker_at(bytes.end - written.trim_ascii_start().len()) =>
            {
                self.start_row(span);
                self.skip_construct();
                self.containers.mark(marker, self.builder);
            }
            Event::Start(Tag::Paragraph) if CONTENTS.contains(&written.trim_ascii()) => self.skip_construct(),
            Event::Start(Tag::Paragraph | Tag::TableRow) if let Some(id) = self.lone_block_id(&bytes) => {
                self.name_block_above(id, &bytes);
            }
            Event::Start(tag) => {
                let ending = self.start(tag, &bytes, span);
                self.open.push(ending);
            }
            Event::End(tag) => self.end(tag, &bytes),
            _ if bytes.start < self.skip_until => {}
            Event::Text(_) => {}
            Event::Code(text) => {
                let written = &self.source.original[span.start as usize..span.end as usize];
                code::span(&self.source.unmask(&text), written, span, self.options, self.builder);
            }
            Event::InlineMath(latex) => self.builder.math(&self.source.unmask(&latex), false, span),
            Event::DisplayMath(latex) => self.builder.math(&self.source.unmask(&latex), true, span),
            Event::Html(markup) | Event::InlineHtml(markup) => {
                let markup = Excerpt::new(span.file, span.start as usize, &self.source.unmask(&markup));
                if let Some((name, _)) = self.html.read(&markup, true, self.builder) {
                    self.skip_element(name, bytes.end);
                }
            }
            Event::FootnoteReference(label) => self.builder.refer_to_note(&self.source.unmask(&label), span),
            Event::SoftBreak if !self.options.keeps_line_breaks || self.is_before_block_id() => {
                self.builder.text(if written == "\n" { written } else { "\n" });
            }
            Event::SoftBreak | Event::HardBreak => self.builder.leaf(Element::new("br"), "\n", span),
            Event::Rule => self.builder.leaf(Element::new("hr"), "\n", span),
            Event::TaskListMarker(done) => {
                let input = Element::new("input").with("type", "checkbox").with("disabled", "");
                let input = if done { input.with("checked", "") } else { input };
                self.builder.leaf(input, " ", span);
            }
        }
    }

    fn start(&mut self, tag: Tag<'a>, bytes: &Range<usize>, span: Span) -> Ending {
        let element = match tag {
            Tag::Paragraph => Element::new("p"),
            Tag::Heading { level, .. } => match self.marker_at(bytes.start) {
                Some(marker) => return self.marker(marker),
                None => Element::new(HEADINGS[level as usize - 1]),
            },
            Tag::BlockQuote(_) if self.is_before_callout() => return Ending::Nothing,
            Tag::BlockQuote(_) => Element::new("blockquote"),
            Tag::List(_) => {
                self.lists.push(OpenList::default());
                return Ending::List;
            }
            Tag::Item => return Ending::Close(self.item(bytes, span)),
            Tag::FootnoteDefinition(label) => {
                let span = self
                    .source
                    .span(&(bytes.start..bytes.start + self.written(bytes).find("]:").map_or(0, |at| at + 1)));
                return Ending::Close(self.builder.define_note(&self.source.unmask(&label), span));
            }
            Tag::Table(alignments) => {
                self.table = TablePlace { alignments, ..TablePlace::default() };
                let frame = self.builder.open(Element::new("div").with("class", "scroll").with("tabindex", "0"), span);
                self.builder.open(Element::new("table"), span);
                return Ending::Close(frame);
            }
            Tag::TableHead => {
                let head = self.builder.open(Element::new("thead"), span);
                self.builder.open(Element::new("tr"), span);
                return Ending::Close(head);
            }
            Tag::TableRow => {
                self.start_row(span);
                Element::new("tr")
            }
            Tag::TableCell => self.cell(),
            Tag::Emphasis | Tag::Strong if let Some(stars) = self.stars_of_products(tag == Tag::Strong, bytes) => {
                self.builder.text(stars);
                return Ending::Stars(stars);
            }
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Strikethrough => Element::new("del"),
            Tag::Link { link_type, dest_url, title, .. } => {
                let link = self.link(link_type, &dest_url, LinkKind::Address, span);
                return Ending::Close(self.open_link(Element::new("a"), link, &title));
            }
            // The rest are extensions that are switched off.
            _ => Element::new("span"),
        };
        Ending::Close(self.builder.open(element, span))
    }

    fn end(&mut self, tag: TagEnd, bytes: &Range<usize>) {
        match tag {
            TagEnd::TableCell => self.table.cell_end = bytes.end,
            TagEnd::TableRow => self.extra_cells(bytes),
            TagEnd::Link => self.attribute_list(bytes.end, &mut Element::new("a")),
            _ => {}
        }
        match self.open.pop() {
            None | Some(Ending::Nothing) => {}
            Some(Ending::Close(opened)) => self.builder.close(opened),
            Some(Ending::CloseTabs(group)) => {
                self.builder.close(group);
                self.tabs = Some(group);
            }
            Some(Ending::BeforeBody { title, aside, tabs }) => {
                title.into_iter().for_each(|title| self.builder.close(title));
                self.enter_body(tabs.map_or(Ending::Close(aside), Ending::CloseTabs));
            }
            Some(Ending::Stars(stars)) => self.builder.text(stars),
            Some(Ending::List) => self.end_list(),
        }
    }

    /// In `a*b + c*d` and `x**2 + y**2`, the parser takes the stars of two products for emphasis.
    fn stars_of_products(&self, is_double: bool, bytes: &Range<usize>) -> Option<&'static str> {
        let (stars, text) = (if is_double { "**" } else { "*" }, &self.source.text);
        let inner = self.written(bytes).strip_prefix(stars)?.strip_suffix(stars)?;
        let starts =
            |it: &str| if is_double { it.starts_with(|c: char| c.is_ascii_digit()) } else { starts_operand(it) };
        (ends_operand(&text[..bytes.start]) && starts(inner) && ends_operand(inner) && starts(&text[bytes.end..]))
            .then_some(stars)
    }

    fn item(&mut self, bytes: &Range<usize>, span: Span) -> Opened {
        let number =
            self.written(bytes).trim_start_matches([' ', '\t', '\n', '>']).split(|c: char| !c.is_ascii_digit()).next();
        let (number, mut list) = (number.and_then(|it| it.parse().ok()), self.lists.pop().unwrap_or_default());
        list.opened.get_or_insert_with(|| match number {
            None => self.builder.open(Element::new("ul"), span),
            Some(1) => self.builder.open(Element::new("ol"), span),
            Some(first) => self.builder.open(Element::new("ol").with("start", format!("{first}")), span),
        });
        let item = self.builder.open(Element::new("li"), span);
        list.numbers.extend(number.map(|number| (item, number)));
        self.lists.push(list);
        item
    }

    /// Items show the numbers that were written. Only a list with one number throughout counts by itself.
    fn end_list(&mut self) {
        let Some(OpenList { opened: Some(list), numbers }) = self.lists.pop() else { return };
        if numbers.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            for pair in numbers.windows(2).filter(|pair| pair[0].1 + 1 != pair[1].1) {
                self.builder.set(pair[1].0, "value", Attribute::Text(pair[1].1.to_string().into()));
            }
        }
        // A section's edge divides one list, which the page then joins again.
        let above = std::mem::replace(&mut self.last_number, numbers.last().map(|&(_, number)| number));
        if let (Some(above), Some(&(item, first @ 2..))) = (above, numbers.first())
            && !(above..=above + 1).contains(&first)
            && !self.builder.outline.sections.is_empty()
        {
            self.builder.set(item, "value", Attribute::Text(first.to_string().into()));
        }
        self.builder.close(list);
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
        let tabs = (extent == Some(Extent::Tab)).then(|| {
            let group = self.tabs.take().and_then(|group| self.builder.reopen(group));
            group.unwrap_or_else(|| self.builder.open(Element::new("div").with("class", "tabs"), marker.span))
        });
        let Some((open, extent)) = self.containers.mark(marker, self.builder).zip(extent) else {
            return Ending::Nothing;
        };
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
        let Some((list, bytes)) = self.next_if(|event| matches!(event, Event::Start(Tag::List(_)))) else { return };
        self.event(list, bytes);
        self.next_if(|event| matches!(event, Event::Start(Tag::Item)));
        self.open.push(ending);
        if self.next_if(|event| matches!(event, Event::Start(Tag::Heading { .. }))).is_some() {
            self.skip_construct();
        }
    }

    fn attribute_list(&mut self, at: usize, element: &mut Element) {
        if let Some(length) = attributes::attribute_list(&self.source.text[at..], element) {
            self.skip_until = self.skip_until.max(at + length);
        }
    }

    /// `kind` is the link's unless it has double brackets.
    fn link(&self, link_type: LinkType, written: &str, kind: LinkKind, span: Span) -> Link {
        let written = self.source.unmask(written);
        let (kind, target) = match link_type {
            // In a table the bar is written `\|`, and the parser leaves the backslash on the target.
            LinkType::WikiLink { .. } => {
                let kind = if kind == LinkKind::Image { LinkKind::WikiImage } else { LinkKind::Wiki };
                (kind, written.trim_end_matches('\\').trim().to_owned())
            }
            LinkType::Email => (kind, format!("mailto:{written}")),
            _ => (kind, written.into()),
        };
        Link { kind, target, span }
    }

    fn open_link(&mut self, mut element: Element, link: Link, title: &str) -> Opened {
        let (span, attribute) = (link.span, if element.name == "img" { "src" } else { "href" });
        self.builder.link(&mut element, attribute, link);
        let titled =
            if title.is_empty() { element } else { element.with("title", self.source.unmask(title).into_owned()) };
        self.builder.open(titled, span)
    }

    fn code_block(&mut self, kind: &CodeBlockKind, bytes: &Range<usize>) {
        let fence = bytes.start..bytes.start + self.written(bytes).lines().next().unwrap_or_default().len();
        let (text, text_end) = self.lines(fence.end, true);
        let is_closed = self.written(&(text_end..bytes.end)).contains(['`', '~']);
        let info = if let CodeBlockKind::Fenced(info) = kind { self.source.unmask(info) } else { "".into() };
        code::block(&info, text, self.source.span(&fence), is_closed, self.builder);
    }

    /// The text of a code block or an HTML block, and where it ends.
    fn lines(&mut self, mut end: usize, is_code: bool) -> (Excerpt, usize) {
        let mut lines = Excerpt::new(self.source.file, self.source.offset(end), "");
        while let Some((Event::Text(line) | Event::Html(line), bytes)) = self.next() {
            end = bytes.end;
            // The parser makes spaces of what is left of a tab.
            if *line == *self.written(&bytes) {
                self.source.copy(bytes, is_code, &mut lines);
            } else {
                lines.push(self.source.offset(bytes.start), &self.source.unmask(&line));
            }
        }
        (lines, end)
    }

    /// An image's description, up to its end.
    fn flattened(&mut self) -> String {
        let (mut text, mut depth, source) = (String::new(), 0_usize, self.source);
        while let Some((event, bytes)) = self.next() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Text(part) => {
                    self.html.leftovers.in_markdown(&source.text, &bytes, &|bytes| source.span(&bytes), self.builder);
                    text.push_str(&part);
                }
                Event::Code(part) | Event::InlineMath(part) => text.push_str(&part),
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                _ => {}
            }
        }
        source.unmask(&text).into_owned()
    }

    /// Drops the code within a `<script>` or the like that stands in a line of text.
    /// With no end tag in the same block, it is prose that mentions the element.
    fn skip_element(&mut self, name: &str, start: usize) {
        let rest = self.written(&(start..self.block_end));
        let is_end_tag =
            |at: usize| rest.get(at + 2..at + 2 + name.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(name));
        match rest.match_indices("</").find(|&(at, _)| is_end_tag(at)) {
            Some((at, _)) => self.skip_until = start + at,
            // Searching the same block again and again would take quadratic time.
            None => self.block_end = 0,
        }
    }
}
