//! Writes pieces as HTML, and notes the page's text, headings and summary on the way.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use super::prepared::Prepared;
use super::{Body, Fragment, Heading, Title};
use crate::directive::Kind;
use crate::render::sanitize::Trusted;
use crate::wiki::links::Destination;
use crate::wiki::markdown::{Attribute, DirectiveKind, Document, Element, Layout, LinkKind, Piece, is_inline, is_void};
use crate::wiki::text::{escape, one_line};

pub(super) struct Writer<'w> {
    body: Body,
    destinations: slice::Iter<'w, Destination>,
    ids: slice::Iter<'w, String>,
    fills: slice::Iter<'w, String>,
    /// Gives the next directive, when told whether it stands within a link.
    directive: &'w mut dyn FnMut(bool) -> Fragment,
    /// On a page that is to be sanitized, our own markup waits here.
    trusted: Option<Trusted>,
    open: Vec<Open<'w>>,
    /// The page's title, until something has come that its heading would have to precede.
    title: Option<&'w str>,
    /// Whether the title was taken from a heading, whose text may have directives in it.
    has_title_heading: bool,
    is_embedded: bool,
    /// The list that was closed last, and where its end tag stands.
    closed_list: Option<(Open<'w>, Range<usize>)>,
}

/// An element whose end tag is still to come, and where it starts in the output.
struct Open<'w> {
    name: &'static str,
    heading: Option<(u8, &'w str)>,
    is_hidden: bool,
    tag_start: usize,
    html_start: usize,
    text_start: usize,
}

impl<'w> Writer<'w> {
    pub(super) fn new<R>(
        layout: &'w Layout<R>,
        document: &Document,
        title: &'w str,
        destinations: &'w [Destination],
        has_html: bool,
        directive: &'w mut dyn FnMut(bool) -> Fragment,
    ) -> Self {
        let size = document.size();
        Self {
            body: Body { html: String::with_capacity(2 * size), text: String::with_capacity(size), ..Body::default() },
            destinations: destinations.iter(),
            ids: layout.anchors.in_order().iter(),
            fills: layout.fills.iter(),
            directive,
            trusted: has_html.then(Trusted::default),
            open: Vec::new(),
            title: Some(title),
            has_title_heading: document.outline.title.as_deref() == Some(title),
            is_embedded: false,
            closed_list: None,
        }
    }

    pub(super) fn run(&mut self, text: &Prepared, mut pieces: Range<usize>, is_embedded: bool) {
        self.is_embedded = is_embedded;
        if let Some(Piece::Open(list)) = text.pieces.get(pieces.start)
            && self.continue_list(list)
        {
            pieces.start += 1;
        }
        for (at, piece) in pieces.clone().zip(&text.pieces[pieces]) {
            let has_markup = matches!(piece, Piece::Code { .. } | Piece::Math(_));
            self.piece(piece, has_markup.then(|| text.markup[&at].as_str()));
        }
    }

    /// `markup` is that of code or mathematics.
    pub(super) fn piece(&mut self, piece: &Piece, markup: Option<&str>) {
        match piece {
            Piece::Open(element) => self.open(element),
            Piece::Close(_) => self.close(),
            Piece::Text(text) => self.text(text),
            Piece::Label(text) => self.body.html.push_str(&escape(text)),
            Piece::Code { text, .. } => self.fragment(markup.unwrap_or_default(), text, false),
            Piece::Math(math) => self.fragment(markup.unwrap_or_default(), &math.latex, true),
            Piece::Directive(directive) => {
                let in_link = self.is_in_link();
                let Fragment { html, text } = (self.directive)(in_link);
                self.fragment(&html, &text, directive.kind == DirectiveKind::Computed(Kind::Inline));
            }
            Piece::Fill(_) => {
                let text = self.fills.next();
                self.text(text.map_or("", String::as_str));
            }
            Piece::Branch(_) | Piece::Include(_) | Piece::Footnote(_) => {}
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

    fn open(&mut self, element: &Element) {
        let link = element.link().map(|link| (link, self.destinations.as_slice().first().and_then(Destination::href)));
        let name = match (element.name, link) {
            ("a", Some((_, None))) => "span",
            ("img", Some((link, href))) if link.kind == LinkKind::WikiImage || href.is_some_and(is_page) => {
                match embedding_element(href.unwrap_or(&link.target)) {
                    "a" if href.is_none() => "span",
                    name => name,
                }
            }
            // The page has its own title.
            ("h1", _) if self.is_embedded => "h2",
            (name, _) => name,
        };
        self.break_text(name);
        let tag_start = self.body.html.len();
        let id = self.start_tag(name, element);
        let (html_start, text_start) = (self.body.html.len(), self.body.text.len());
        let heading = element.heading_level().map(|level| level.max(1 + u8::from(self.is_embedded))).zip(id);
        let is_hidden = element.get("hidden").is_some();
        self.open.push(Open { name, heading, is_hidden, tag_start, html_start, text_start });
        if element.name == "img" && matches!(name, "a" | "span") {
            self.text(element.get("alt").unwrap_or_default());
        }
    }

    /// Gives the element's id.
    fn start_tag(&mut self, name: &str, element: &Element) -> Option<&'w str> {
        let (html, mut id) = (&mut self.body.html, None);
        html.extend(["<", name]);
        let is_red_link = name == "span" && element.name != name;
        if is_red_link {
            html.push_str(" class=\"red-link\" title=\"This page does not exist yet\"");
        } else if element.name == "img" && matches!(name, "audio" | "video") {
            html.push_str(" controls=\"\"");
        }
        for (key, value) in &element.attributes {
            let (key, value) = match value {
                Attribute::Text(_) if *key == "alt" && name != "img" => continue,
                Attribute::Text(text) => (*key, Some(&**text)),
                Attribute::Link(_) => {
                    (if name == "a" { "href" } else { key }, self.destinations.next().and_then(Destination::href))
                }
                Attribute::Anchor(_) => {
                    let anchor = self.ids.next().map(String::as_str);
                    id = id.or(anchor.filter(|_| *key == "id"));
                    (*key, anchor)
                }
            };
            if let Some(value) = value.filter(|_| !is_red_link || matches!(key, "id" | "hidden")) {
                html.extend([" ", key, "=\"", &escape(value), "\""]);
            }
        }
        html.push('>');
        id
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        if open.is_hidden {
            self.body.text.truncate(open.text_start);
        }
        if let Some((level, id)) =
            open.heading.filter(|_| !open.is_hidden && !self.open.iter().any(|outer| outer.is_hidden))
        {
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
        if matches!(open.name, "ul" | "ol") && !open.is_hidden {
            self.closed_list = Some((open, tag_start..self.body.html.len()));
        }
    }

    fn lift_title(&mut self, id: &str, heading: &Open) {
        self.body.title = Some(Title { id: id.to_owned(), html: self.body.html[heading.html_start..].to_owned() });
        self.body.html.truncate(heading.tag_start);
        self.body.text.truncate(heading.text_start);
        self.closed_list = None;
    }

    fn end_heading(&mut self, level: u8, id: &str, text: String) {
        if !self.is_in_link() {
            let anchor = ["<a class=\"anchor\" href=\"#", &escape(id), "\" aria-label=\"Link to this section\"></a>"];
            self.body.html.extend(anchor);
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
        self.body.html.push_str(&escape(text));
        self.body.text.push_str(text);
    }

    fn fragment(&mut self, html: &str, text: &str, inline: bool) {
        match &mut self.trusted {
            Some(trusted) => trusted.hold(html, &mut self.body.html),
            None => self.body.html.push_str(html),
        }
        let gap = if inline { "" } else { "\n" };
        self.body.text.extend([gap, text, gap]);
        if !inline && !text.is_empty() {
            self.title = None;
        }
    }

    pub(super) fn finish(mut self, sanitize: impl Fn(&str) -> Arc<str>) -> Body {
        if let Some(trusted) = &self.trusted {
            for html in [&mut self.body.html].into_iter().chain(self.body.title.as_mut().map(|title| &mut title.html)) {
                *html = trusted.restore(&sanitize(html));
            }
        }
        self.body
    }
}

fn is_page(href: &str) -> bool {
    !href.contains(':') && (href.starts_with('#') || href.split('#').next().is_some_and(|path| path.ends_with(".html")))
}

/// The element in which `![[file]]` shows a file of this kind.
fn embedding_element(href: &str) -> &'static str {
    let path = href.split('#').next().unwrap_or_default();
    match mime_guess::from_path(path).first_raw().and_then(|kind| kind.split('/').next()) {
        Some("image") => "img",
        Some("audio") => "audio",
        Some("video") => "video",
        None if path.contains('.') => "img",
        _ => "a",
    }
}
