//! Results that are more than text: links to pages, images, and citations of the game's code.

use serde::Serialize;

use super::Widgets;
use crate::diagnostic::Span;
use crate::directive::{Formatted, Link, Markup, Name};
use crate::formula::Citation;

/// What `widgets/pieces.html` shows, with commas between.
#[derive(Default, Serialize)]
pub(super) struct Piece {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<Image>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_dead: bool,
    /// Whether the next follows without a comma or a space.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    runs_on: bool,
}

#[derive(Serialize)]
struct Image {
    src: String,
    width: Option<u32>,
    height: Option<u32>,
}

impl Piece {
    pub(super) fn link(text: String, href: String) -> Self {
        Self { text, href: Some(href), ..Self::default() }
    }
}

impl Widgets<'_> {
    /// Nothing for a result that is plain text. `in_link` says that it stands in a link, which cannot hold another.
    pub(super) fn pieces(&self, formatted: &Formatted, in_link: bool) -> Vec<Piece> {
        let mut pieces = match formatted.markup.as_deref() {
            Some(Markup::Names(names)) => names.iter().map(|name| self.name(name)).collect(),
            Some(Markup::Prose(names)) => names.iter().map(|name| Piece { runs_on: true, ..self.name(name) }).collect(),
            Some(Markup::Source) => self.citation(&formatted.text).unwrap_or_default(),
            None => Vec::new(),
        };
        if in_link {
            pieces.iter_mut().for_each(|piece| piece.href = None);
        }
        pieces
    }

    fn name(&self, Name { text, link }: &Name) -> Piece {
        let plain = Piece { text: text.shown(&self.theme.words).into_owned(), ..Piece::default() };
        let Some(link) = link else { return plain };
        match (link, (self.place.link)(link)) {
            (Link::Web(address), _) => Piece::link(plain.text, address.clone()),
            (Link::Image(_), Some(src)) => image(text, src),
            (Link::Page(_) | Link::Row { .. } | Link::Key { .. }, Some(href)) => {
                Piece::link((self.place.title)(link).unwrap_or(plain.text), href)
            }
            (Link::Page(_) | Link::Image(_), None) => Piece { is_dead: true, ..plain },
            (Link::Row { .. } | Link::Key { .. }, None) => plain,
        }
    }

    fn citation(&self, text: &str) -> Option<Vec<Piece>> {
        self.cited_lines(&Citation::parse(text, Span::default())?)
    }

    /// A link to each run of lines, the first with the file's path, or else one to the whole file.
    pub(super) fn cited_lines(&self, citation: &Citation) -> Option<Vec<Piece>> {
        let (source, path) = (self.config.sources.get(&citation.source)?, &citation.path);
        if citation.lines.is_empty() {
            return Some(vec![Piece::link(path.clone(), source.url(path, None))]);
        }
        let link = |(place, &(first, last)): (usize, &(u32, u32))| {
            let lines = if first == last { first.to_string() } else { format!("{first}–{last}") };
            Piece::link(
                if place == 0 { format!("{path}:{lines}") } else { lines },
                source.url(path, Some((first, last))),
            )
        };
        Some(citation.lines.iter().enumerate().map(link).collect())
    }
}

/// As in `![[…]]`, a size or a description may follow a `|`.
fn image(label: &str, src: String) -> Piece {
    let (file, after) = label.split_once('|').unwrap_or((label, label));
    let (width, height) = after.split_once('x').unwrap_or((after, ""));
    let (width, height) = (width.trim().parse().ok(), height.trim().parse().ok());
    let text = if width.is_some() { file } else { after }.trim().to_owned();
    Piece { text, image: Some(Image { src, width, height: width.and(height) }), ..Piece::default() }
}
