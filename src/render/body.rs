//! Writes a page's text as HTML, and as plain text for search.

use std::slice;

use super::highlight::Highlighter;
use super::sanitize::{self, Trusted};
use crate::directive::Kind;
use crate::wiki::links::Destination;
use crate::wiki::markdown::{Attribute, DirectiveKind, Document, Element, Math, Piece, is_inline, is_void};
use crate::wiki::text::{escape, one_line};

/// Highlighting is the slowest step by far, so code past this many bytes of a page stays plain.
const MOST_HIGHLIGHTED: usize = 200_000;

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) html: String,
    /// Without markup, and with a line for each block.
    pub(crate) text: String,
    /// The first paragraph, as plain text.
    pub(crate) summary: String,
    pub(crate) headings: Vec<Heading>,
    /// The heading that opens the page, where it is the title. It is then in none of the other fields.
    pub(crate) title: Option<Title>,
}

#[derive(serde::Serialize)]
pub(crate) struct Heading {
    pub(crate) level: u8,
    pub(crate) id: String,
    pub(crate) text: String,
}

#[derive(serde::Serialize)]
pub(crate) struct Title {
    pub(crate) id: String,
    pub(crate) html: String,
}

/// What a directive shows.
#[derive(Default)]
pub(crate) struct Fragment {
    pub(crate) html: String,
    pub(crate) text: String,
}

/// `directive` gets the directive's number, and whether it stands within a link.
pub(crate) fn render(
    document: &Document,
    title: &str,
    destinations: &[Destination],
    highlighter: &Highlighter,
    directive: &mut dyn FnMut(usize, bool) -> Fragment,
) -> Body {
    let mut writer = Writer {
        body: Body::default(),
        destinations: destinations.iter(),
        trusted: document.has_html.then(Trusted::default),
        open: Vec::new(),
        may_lift_title: document.outline.title.as_deref() == Some(title),
        highlighted: 0,
    };
    let mut directives = 0;
    for piece in document.pieces() {
        match piece {
            Piece::Open(element) => writer.open(&element),
            Piece::Close(_) => writer.close(),
            Piece::Text(text) => writer.text(&text),
            Piece::Label(text) => writer.body.html.push_str(&escape(&text)),
            Piece::Code { language, text } => writer.code(&language, &text, highlighter),
            Piece::Math(math) => writer.math(&math),
            Piece::Directive(found) => {
                let in_link = writer.open.iter().any(|open| matches!(open.name, "a" | "summary"));
                writer.fragment(directive(directives, in_link), found.kind == DirectiveKind::Computed(Kind::Inline));
                directives += 1;
            }
        }
    }
    writer.finish()
}

struct Writer<'w> {
    body: Body,
    destinations: slice::Iter<'w, Destination>,
    /// On a page that is to be sanitized, our own markup waits here.
    trusted: Option<Trusted>,
    open: Vec<Open>,
    may_lift_title: bool,
    highlighted: usize,
}

/// An element whose end tag is still to come, and where it starts in the output.
struct Open {
    name: &'static str,
    heading: Option<(u8, String)>,
    tag_start: usize,
    html_start: usize,
    text_start: usize,
}

impl Writer<'_> {
    fn open(&mut self, element: &Element) {
        let is_red_link = element.name == "a"
            && element.attributes.iter().any(|(_, value)| matches!(value, Attribute::Link(_)))
            && self.destinations.as_slice().first().and_then(Destination::href).is_none();
        let name = if is_red_link { "span" } else { element.name };
        self.break_text(name);
        let html = &mut self.body.html;
        let tag_start = html.len();
        html.extend(["<", name]);
        if is_red_link {
            html.push_str(" class=\"red-link\" title=\"This page does not exist yet\"");
        }
        for (key, value) in &element.attributes {
            let value = match value {
                Attribute::Text(text) => Some(&**text),
                Attribute::Link(_) => self.destinations.next().and_then(Destination::href),
            };
            if let Some(value) = value.filter(|_| !is_red_link || *key == "id") {
                html.extend([" ", key, "=\"", &escape(value), "\""]);
            }
        }
        html.push('>');
        let heading = element.heading_level().zip(element.get("id").map(str::to_owned));
        self.open.push(Open { name, heading, tag_start, html_start: html.len(), text_start: self.body.text.len() });
    }

    fn close(&mut self) {
        let Some(mut open) = self.open.pop() else { return };
        if let Some((level, id)) = open.heading.take() {
            let opens_page =
                std::mem::take(&mut self.may_lift_title) && self.body.text[..open.text_start].trim().is_empty();
            if opens_page && level == 1 && self.open.iter().all(|outer| outer.heading.is_none()) {
                return self.lift_title(id, &open);
            }
            self.end_heading(level, id, &open);
        }
        if open.name == "p" && self.body.summary.is_empty() && self.open.is_empty() {
            self.body.summary = one_line(&self.body.text[open.text_start..]);
        }
        if !is_void(open.name) {
            self.body.html.extend(["</", open.name, ">"]);
        }
        if self.open.is_empty() && !is_inline(open.name) {
            self.body.html.push('\n');
        }
        self.break_text(open.name);
    }

    fn lift_title(&mut self, id: String, heading: &Open) {
        self.body.title = Some(Title { id, html: self.body.html[heading.html_start..].to_owned() });
        self.body.html.truncate(heading.tag_start);
        self.body.text.truncate(heading.text_start);
    }

    fn end_heading(&mut self, level: u8, id: String, heading: &Open) {
        let text = one_line(&self.body.text[heading.text_start..]);
        if !self.open.iter().any(|outer| matches!(outer.name, "a" | "summary")) {
            let anchor = ["<a class=\"anchor\" href=\"#", &escape(&id), "\" aria-label=\"Link to this section\"></a>"];
            self.body.html.extend(anchor);
        }
        if !text.is_empty() {
            self.body.headings.push(Heading { level, id, text });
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

    fn code(&mut self, language: &str, code: &str, highlighter: &Highlighter) {
        let mut html = String::from("<pre tabindex=\"0\"><code");
        if !language.is_empty() {
            html.extend([" class=\"language-", &escape(language), "\""]);
            self.highlighted += code.len();
        }
        let coloured = (self.highlighted <= MOST_HIGHLIGHTED).then(|| highlighter.html(language, code)).flatten();
        html.extend([">", &coloured.map_or_else(|| escape(code), Into::into), "</code></pre>\n"]);
        self.fragment(Fragment { html, text: code.to_owned() }, false);
    }

    fn math(&mut self, math: &Math) {
        let html = match math.to_mathml() {
            Ok(mathml) if math.display => format!("<span class=\"math-block\" tabindex=\"0\">{mathml}</span>"),
            Ok(mathml) => mathml,
            Err(_) => format!("<code class=\"math-error\">{}</code>", escape(&math.latex)),
        };
        self.fragment(Fragment { html, text: math.latex.clone() }, true);
    }

    fn fragment(&mut self, fragment: Fragment, inline: bool) {
        match &mut self.trusted {
            Some(trusted) => trusted.hold(fragment.html, &mut self.body.html),
            None => self.body.html.push_str(&fragment.html),
        }
        let gap = if inline { "" } else { "\n" };
        self.body.text.extend([gap, &fragment.text, gap]);
        self.may_lift_title &= inline || fragment.text.is_empty();
    }

    fn finish(mut self) -> Body {
        if let Some(trusted) = &self.trusted {
            for html in [&mut self.body.html].into_iter().chain(self.body.title.as_mut().map(|title| &mut title.html)) {
                *html = sanitize::clean(html, trusted);
            }
        }
        self.body
    }
}
