//! What the other phases need to know of a file's text.

use std::ops::Range;

use super::dialect::TitleSource;
use super::{Element, Piece, Tree};
use crate::diagnostic::{Excerpt, Span};
use crate::directive::Kind;
use crate::wiki::text::{one_line, shorten};

/// Each list is in the order of the text, and also holds what is hidden. A page's `Layout` says what shows.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The plain text of the heading that titles the page, cut to a length that every page can repeat.
    pub(crate) title: Option<String>,
    /// Which of `directives` stand in that heading.
    pub(crate) title_directives: Range<usize>,
    pub(crate) links: Vec<Link>,
    pub(crate) directives: Vec<Directive>,
    /// Each comes after those that hold it.
    pub(crate) sections: Vec<Section>,
    pub(crate) fills: Vec<Fill>,
    pub(crate) includes: Vec<Include>,
}

impl Outline {
    pub(super) fn find_title(&mut self, tree: &Tree, source: TitleSource) {
        let level = |at: usize| tree.element(at).and_then(Element::heading_level);
        let is_text = |at: usize| match tree.pieces[at] {
            Piece::Text { start, length } => !tree.text(start, length).trim().is_empty(),
            Piece::Directive(number) => self.directives[number as usize].kind == DirectiveKind::Computed(Kind::Inline),
            piece => matches!(piece, Piece::Code(_) | Piece::Math(_)),
        };
        let heading = match source {
            TitleSource::FirstHeading => tree.always_shown(0, self).find(|&at| level(at).is_some()),
            TitleSource::OpeningHeading => {
                tree.always_shown(0, self).take_while(|&at| !is_text(at)).find(|&at| level(at) == Some(1))
            }
            TitleSource::FileName => None,
        };
        let Some(at) = heading else { return };
        let number = |piece| if let Piece::Directive(number) = piece { Some(number as usize) } else { None };
        let directives: Vec<usize> = tree.contents(at, self).filter_map(number).collect();
        self.title_directives =
            directives.first().zip(directives.last()).map_or(0..0, |(&first, last)| first..last + 1);
        let title = shorten(&one_line(&tree.heading_text(at, self, |_| String::new())));
        self.title = Some(title).filter(|title| !title.is_empty());
    }

    /// Those that hold a piece of the tree.
    pub(crate) fn sections_at(&self, piece: usize) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.pieces.contains(&piece))
    }

    /// `section` and those around it, the innermost first.
    pub(super) fn sections_around(&self, section: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(section, |&section| self.sections[section].parent)
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) kind: LinkKind,
    /// As the author wrote it, with Markdown's and HTML's escapes undone.
    pub(crate) target: String,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Address,
    Image,
    /// `[[Title]]`
    Wiki,
    /// `![[picture.png]]`, or `![[Page]]`
    WikiImage,
}

#[derive(Debug)]
pub(crate) struct Directive {
    pub(crate) kind: DirectiveKind,
    /// What follows `= ` in a code span, or the lines between the fences.
    pub(crate) text: Excerpt,
    /// The code span, or the opening fence.
    pub(crate) span: Span,
    /// The innermost that holds it.
    pub(crate) section: Option<usize>,
}

impl Directive {
    pub(crate) fn is_formula(&self) -> bool {
        matches!(self.kind, DirectiveKind::Formula { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DirectiveKind {
    Formula { folded: bool },
    Computed(Kind),
}

/// An `:::if` with its `:::else`, or a `:::for`.
#[derive(Debug)]
pub(crate) struct Section {
    pub(crate) kind: SectionKind,
    /// What follows the word.
    pub(crate) header: Excerpt,
    pub(crate) parent: Option<usize>,
    /// The opening line.
    pub(crate) span: Span,
    /// Of both branches, each with the [`Piece::Section`] before it.
    pub(super) pieces: Range<usize>,
    /// Where the second starts.
    pub(super) otherwise: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionKind {
    If,
    For,
}

/// An `{expression}` in a heading within a `:::for`.
#[derive(Debug)]
pub(crate) struct Fill {
    /// With its braces.
    pub(crate) text: Excerpt,
    pub(crate) section: Option<usize>,
}

/// An `include` block.
#[derive(Debug)]
pub(crate) struct Include {
    /// A path as in a link, which may end in a `#heading`.
    pub(crate) page: Excerpt,
    /// The lines between the fences.
    pub(crate) text: Excerpt,
    pub(crate) section: Option<usize>,
    /// The opening fence.
    pub(crate) span: Span,
}
