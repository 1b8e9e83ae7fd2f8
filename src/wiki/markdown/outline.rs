//! What the other phases need to know of a page's text.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tree::{contents, source_text};
use super::{Attribute, Piece};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::Kind;
use crate::wiki::text::{one_line, shorten};

/// Links and directives are numbered in the order of the text, in which rendering meets them again.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The plain text of the first heading, cut to a length that every page can repeat.
    pub(crate) title: Option<String>,
    /// Which of `directives` stand in that heading.
    pub(crate) title_directives: Range<usize>,
    /// The ids of headings, footnotes and raw HTML.
    pub(crate) anchors: FxHashSet<String>,
    pub(crate) links: Vec<Link>,
    pub(crate) directives: Vec<Directive>,
}

impl Outline {
    pub(super) fn of(pieces: Vec<Piece>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (title, title_directives) = first_heading(&pieces).unzip();
        let mut outline = Self { title, title_directives: title_directives.unwrap_or_default(), ..Self::default() };
        for piece in pieces {
            match piece {
                Piece::Open(element) => {
                    for attribute in element.attributes {
                        match attribute {
                            (_, Attribute::Link(link)) => outline.links.push(link),
                            ("id" | "name", Attribute::Text(id)) => _ = outline.anchors.insert(id.into_owned()),
                            _ => {}
                        }
                    }
                }
                Piece::Math(math) => diagnostics.extend(math.to_mathml().err()),
                Piece::Directive(directive) => outline.directives.push(*directive),
                _ => {}
            }
        }
        outline
    }
}

fn first_heading(pieces: &[Piece]) -> Option<(String, Range<usize>)> {
    let at =
        pieces.iter().position(|piece| matches!(piece, Piece::Open(element) if element.heading_level().is_some()))?;
    let heading = contents(&pieces[at..]);
    let directives = |pieces: &[Piece]| pieces.iter().filter(|piece| matches!(piece, Piece::Directive(_))).count();
    let (title, first) = (shorten(&one_line(&source_text(heading))), directives(&pieces[..at]));
    (!title.is_empty()).then(|| (title, first..first + directives(heading)))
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
    /// `![[picture.png]]`
    WikiImage,
}

#[derive(Debug)]
pub(crate) struct Directive {
    pub(crate) kind: DirectiveKind,
    /// What follows `= ` in a code span, or the lines between the fences.
    pub(crate) text: Excerpt,
    /// The code span, or the opening fence.
    pub(crate) span: Span,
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
