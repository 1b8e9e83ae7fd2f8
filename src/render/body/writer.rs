//! Writes pieces as HTML, and notes the page's text, headings and summary on the way.

use std::ops::Range;
use std::slice;

use pulldown_cmark_escape::{escape_html, escape_html_body_text};

use super::snippets::Snippets;
use super::{Body, Fragment, Heading, Title};
use crate::directive::Kind;
use crate::render::sanitize::Trusted;
use crate::wiki::links::Destination;
use crate::wiki::markdown::{
    ASIDE_KIND, Attribute, DirectiveKind, Document, Element, Layout, Link, LinkKind, Piece, emoji, is_inline, is_void,
    title_of,
};
use crate::wiki::text::one_line;
use crate::words::Words;

/// Highlighting is the slowest step by far, so code past this many bytes of a page stays plain.
const MOST_HIGHLIGHTED: usize = 200_000;

pub(super) struct BodyWriter<'w> {
    body: Body,
    destinations: slice::Iter<'w, Destination>,
    ids: slice::Iter<'w, String>,
    fills: slice::Iter<'w, String>,
    /// Gives the next directive, when told whether it stands within a link.
    directive: &'w mut dyn FnMut(bool) -> Fragment,
    snippets: &'w Snippets,
    pub(super) words: &'w Words,
    /// The bytes of code so far that name their language.
    highlighted: usize,
    /// On a page that is to be sanitized, our own markup waits here.
    trusted: Option<Trusted>,
    open: Vec<OpenTag<'w>>,
    /// The page's title, until something has come that its heading would have to precede.
    title: Option<&'w str>,
    /// Whether the title was taken from a heading, whose text may have directives in it.
    has_title_heading: bool,
    is_embedded: bool,
    is_spoiler: bool,
    /// The list that was closed last, and where its end tag stands.
    closed_list: Option<(OpenTag<'w>, Range<usize>)>,
}

/// An element whose end tag is still to come, and where it starts in the output.
struct OpenTag<'w> {
    name: &'static str,
    heading: Option<(u8, &'w str)>,
    tag_start: usize,
    html_start: usize,
    text_start: usize,
}

impl<'w> BodyWriter<'w> {
    pub(super) fn new<R>(
        layout: &'w Layout<R>,
        document: &Document,
        title: &'w str,
        destinations: &'w [Destination],
        snippets: &'w Snippets,
        words: &'w Words,
        directive: &'w mut dyn FnMut(bool) -> Fragment,
    ) -> Self {
        let size = document.tree.size();
        Self {
            body: Body { html: String::with_capacity(2 * size), text: String::with_capacity(size), ..Body::default() },
            destinations: destinations.iter(),
            ids: layout.anchors.in_order().iter(),
            fills: layout.fills.iter(),
            directive,
            snippets,
            words,
            highlighted: 0,
            trusted: None,
            open: Vec::new(),
            title: Some(title),
            has_title_heading: document.outline.title.as_deref() == Some(title),
            is_embedded: false,
            is_spoiler: false,
            closed_list: None,
        }
    }

    /// Must come before anything is written.
    pub(super) fn sanitize(&mut self) {
        self.trusted = Some(Trusted::default());
    }

    pub(super) fn html(&mut self) -> &mut String {
        &mut self.body.html
    }

    pub(super) fn run(&mut self, document: &Document, pieces: Range<usize>, is_embedded: bool, is_spoiler: bool) {
        let Document { tree, outline, .. } = document;
        (self.is_embedded, self.is_spoiler) = (is_embedded, is_spoiler);
        let mut at = pieces.start + usize::from(tree.element(pieces.start).is_some_and(|it| self.continue_list(it)));
        while at < pieces.end {
            at += 1;
            match tree.pieces[at - 1] {
                Piece::Open(element) => {
                    let element = &tree.elements[element as usize];
                    self.open(element, element.link().map(|link| &outline.links[link]));
                }
                Piece::Close => self.close(),
                Piece::Text { start, length } => self.text(tree.text(start, length)),
                Piece::Emoji { start, length } => self.text(emoji(tree.text(start, length)).unwrap_or_default()),
                Piece::Code(code) => {
                    let code = &tree.code[code as usize];
                    self.highlighted += if code.language.is_empty() { 0 } else { code.text.len() };
                    let is_coloured = !code.language.is_empty() && self.highlighted <= MOST_HIGHLIGHTED;
                    self.fragment(&self.snippets.code(code, is_coloured), &code.text, false);
                }
                Piece::Math(math) => {
                    let math = &tree.math[math as usize];
                    self.fragment(&self.snippets.math(math), &math.latex, true);
                }
                Piece::Directive(directive) => {
                    let (kind, in_link) = (outline.directives[directive as usize].kind, self.is_in_link());
                    let Fragment { html, text } = (self.directive)(in_link);
                    self.fragment(&html, &text, kind == DirectiveKind::Computed(Kind::Inline));
                }
                Piece::Fill(_) => {
                    let text = self.fills.next();
                    self.text(text.map_or("", String::as_str));
                }
                Piece::Skip(end) => at = end as usize,
                Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_) => {}
            }
        }
    }

    fn is_in_link(&self) -> bool {
        self.open.iter().any(|open| matches!(open.name, "a" | "summary"))
    }

    /// The items on both sides of a section's edge, and those of each round of a `:::for`, make one list.
    fn continue_list(&mut self, list: &Element) -> bool {
        let is_plain = list.attributes.iter().all(|(key, _)| *key == "start");
        let end = self.body.html.len();
        let Some((open, tag)) =
            self.closed_list.take_if(|(open, tag)| is_plain && open.name == list.name && tag.end == end)
        else {
            return false;
        };
        self.body.html.truncate(tag.start);
        self.open.push(open);
        true
    }

    pub(super) fn open(&mut self, element: &Element, link: Option<&Link>) {
        let link = link.map(|link| (link, self.destinations.as_slice().first().and_then(Destination::href)));
        let name = match (element.name, link) {
            ("a", Some((_, None))) => "span",
            ("img", Some((link, href))) if link.kind == LinkKind::WikiImage || href.is_some_and(is_page) => {
                match embedding_element(href.unwrap_or(&link.target)) {
                    "a" if href.is_none() => "span",
                    name => name,
                }
            }
            ("img", Some((_, Some(href)))) if let player @ ("audio" | "video") = embedding_element(href) => player,
            // The page has its own title.
            ("h1", _) if self.is_embedded => "h2",
            (name, _) => name,
        };
        self.break_text(name);
        let tag_start = self.body.html.len();
        let id = self.start_tag(name, element);
        let (html_start, text_start) = (self.body.html.len(), self.body.text.len());
        let heading = element.heading_level().map(|level| level.max(1 + u8::from(self.is_embedded))).zip(id);
        self.open.push(OpenTag { name, heading, tag_start, html_start, text_start });
        if element.name == "img" && matches!(name, "a" | "span") {
            self.text(element.get("alt").unwrap_or_default());
        } else if let Some(kind) = element.get(ASIDE_KIND) {
            self.text(&self.words.find(&format!("aside.{kind}")).map_or_else(|| title_of(kind), str::to_owned));
        }
    }

    /// Gives the element's id.
    fn start_tag(&mut self, name: &str, element: &Element) -> Option<&'w str> {
        let (html, mut id) = (&mut self.body.html, None);
        html.extend(["<", name]);
        let is_red_link = name == "span" && element.name != name;
        if is_red_link {
            html.push_str(" class=\"red-link\"");
            push_attribute(html, "title", self.words.get("page.missing"));
        } else if element.name == "img" && matches!(name, "audio" | "video") {
            html.push_str(" controls=\"\"");
        }
        for (key, value) in &element.attributes {
            let (key, value) = match value {
                Attribute::Text(_) if *key == "alt" && name != "img" || *key == ASIDE_KIND => continue,
                Attribute::Text(text) => (*key, Some(&**text)),
                Attribute::Link(_) => {
                    let destination = self.destinations.next();
                    if destination.is_some_and(|destination| destination.names_version) {
                        html.push_str(" data-names-version=\"\"");
                    }
                    (if name == "a" { "href" } else { key }, destination.and_then(Destination::href))
                }
                Attribute::Anchor(_) | Attribute::HeadingAnchor => {
                    let anchor = self.ids.next().map(String::as_str);
                    id = id.or(anchor.filter(|_| *key == "id"));
                    (*key, anchor)
                }
            };
            if let Some(value) = value.filter(|_| !is_red_link || key == "id") {
                push_attribute(html, key, value);
            }
        }
        if name == "input" {
            push_attribute(html, "aria-label", self.words.get("page.task"));
        }
        html.push('>');
        id
    }

    pub(super) fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        // Such a paragraph held only what is hidden, or was ended by a block of HTML.
        if open.name == "p" && self.body.html[open.tag_start..].trim_ascii_end() == "<p>" {
            return self.body.html.truncate(open.tag_start);
        }
        if let Some((level, id)) = open.heading {
            let text = one_line(&self.body.text[open.text_start..]);
            let is_title = self.title.take().is_some_and(|title| self.has_title_heading || title == text);
            let opens_page = || self.body.text[..open.text_start].trim().is_empty();
            if is_title && level == 1 && opens_page() && self.open.iter().all(|outer| outer.heading.is_none()) {
                return self.lift_title(id, &open);
            }
            self.end_heading(level, id, text);
        }
        if open.name == "p" && self.body.summary.is_empty() && self.open.is_empty() {
            self.body.summary = one_line(&self.body.text[open.text_start..]);
        }
        let tag_start = self.body.html.len();
        if !is_void(open.name) {
            self.body.html.extend(["</", open.name, ">"]);
        }
        if self.open.is_empty() && !is_inline(open.name) {
            self.body.html.push('\n');
        }
        self.break_text(open.name);
        if matches!(open.name, "ul" | "ol") {
            self.closed_list = Some((open, tag_start..self.body.html.len()));
        }
    }

    fn lift_title(&mut self, id: &str, heading: &OpenTag) {
        self.body.title = Some(Title { id: id.to_owned(), html: self.body.html[heading.html_start..].to_owned() });
        self.body.html.truncate(heading.tag_start);
        self.body.text.truncate(heading.text_start);
        self.closed_list = None;
    }

    fn end_heading(&mut self, level: u8, id: &str, text: String) {
        if !self.is_in_link() {
            self.body.html.push_str("<a class=\"anchor\" href=\"#");
            _ = escape_html(&mut self.body.html, id);
            self.body.html.push('"');
            push_attribute(&mut self.body.html, "aria-label", self.words.get("page.section_link"));
            self.body.html.push_str("></a>");
        }
        if !text.is_empty() {
            self.body.headings.push(Heading { level, id: id.to_owned(), text });
        }
    }

    /// Keeps the words of neighbouring blocks apart.
    fn break_text(&mut self, name: &str) {
        if !is_inline(name) && !self.body.text.is_empty() && !self.body.text.ends_with('\n') {
            self.body.text.push('\n');
        }
    }

    fn text(&mut self, text: &str) {
        _ = escape_html_body_text(&mut self.body.html, text);
        self.body.text.push_str(if self.is_spoiler { "" } else { text });
    }

    fn fragment(&mut self, html: &str, text: &str, inline: bool) {
        match &mut self.trusted {
            Some(trusted) => trusted.hold(html, &mut self.body.html),
            None => self.body.html.push_str(html),
        }
        let gap = if inline { "" } else { "\n" };
        self.body.text.extend([gap, if self.is_spoiler { "" } else { text }, gap]);
        if !inline && !text.is_empty() {
            self.title = None;
        }
    }

    pub(super) fn finish(mut self) -> Body {
        while !self.open.is_empty() {
            self.close();
        }
        if let Some(trusted) = &self.trusted {
            for html in [&mut self.body.html].into_iter().chain(self.body.title.as_mut().map(|title| &mut title.html)) {
                *html = trusted.restore(&self.snippets.sanitized(html));
            }
        }
        self.body
    }
}

fn push_attribute(html: &mut String, name: &str, value: &str) {
    html.extend([" ", name, "=\""]);
    _ = escape_html(&mut *html, value);
    html.push('"');
}

fn is_page(href: &str) -> bool {
    !href.contains(':') && (href.starts_with('#') || href.split('#').next().is_some_and(|path| path.ends_with(".html")))
}

/// The element in which `![[file]]` shows a file of this kind.
fn embedding_element(href: &str) -> &'static str {
    let path = href.split(['#', '?']).next().unwrap_or_default();
    match mime_guess::from_path(path).first_raw().and_then(|kind| kind.split('/').next()) {
        Some("image") => "img",
        Some("audio") => "audio",
        Some("video") => "video",
        None if path.contains('.') => "img",
        _ => "a",
    }
}
