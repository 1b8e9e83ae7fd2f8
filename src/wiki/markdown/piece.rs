//! What a text is made of, once it is read.

use std::borrow::Cow;

use super::Math;
use super::headings::FILL;
use crate::diagnostic::{Excerpt, Span};
use crate::directive::Kind;

/// The name in the `Close` of a [`Piece::Branch`].
pub(super) const BRANCH: &str = "section-branch";
/// Starts the anchor of a block that `^id` names. No heading's anchor can hold the dot.
pub(crate) const BLOCK_PREFIX: &str = "block.";

#[derive(Debug)]
pub(crate) enum Piece<'a> {
    Open(Element<'a>),
    /// Follows every `Open`, that of a void element too, and every `Branch`.
    Close(&'static str),
    Text(Cow<'a, str>),
    /// Text that the author did not write, which stays out of anchors and search.
    Label(Box<str>),
    Code {
        language: Box<str>,
        text: Box<str>,
    },
    Math(Box<Math>),
    Directive(Box<Directive>),
    Fill(Box<Fill>),
    /// Opens the body of a section. This and the cases below are gone once a page is laid out.
    Branch(usize),
    Include(Box<Include>),
    /// A reference to one of the file's notes.
    Footnote(usize),
}

#[derive(Debug)]
pub(crate) struct Element<'a> {
    pub(crate) name: &'static str,
    pub(crate) attributes: Vec<(&'static str, Attribute<'a>)>,
}

#[derive(Debug)]
pub(crate) enum Attribute<'a> {
    Text(Cow<'a, str>),
    Link(Link),
    Anchor(Anchor),
}

/// An id, which the page's layout makes unique.
#[derive(Debug)]
pub(crate) enum Anchor {
    Written(String),
    /// From the text of the heading that it stands on or in, and these words after it.
    OfHeading(String),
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

impl<'a> Element<'a> {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new() }
    }

    pub(super) fn with(mut self, name: &'static str, value: impl Into<Cow<'a, str>>) -> Self {
        self.attributes.push((name, Attribute::Text(value.into())));
        self
    }

    pub(super) fn with_anchor(mut self, name: &'static str, anchor: Anchor) -> Self {
        self.attributes.push((name, Attribute::Anchor(anchor)));
        self
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.attributes.iter().find_map(|(name, value)| match value {
            Attribute::Text(text) if *name == wanted => Some(&**text),
            Attribute::Text(_) | Attribute::Link(_) | Attribute::Anchor(_) => None,
        })
    }

    pub(crate) fn link(&self) -> Option<&Link> {
        self.attributes.iter().find_map(|(_, value)| if let Attribute::Link(link) = value { Some(link) } else { None })
    }

    pub(super) fn written_id(&self) -> Option<&str> {
        self.attributes.iter().find_map(|attribute| match attribute {
            ("id", Attribute::Anchor(Anchor::Written(id))) => Some(id.as_str()),
            _ => None,
        })
    }

    pub(super) fn block_id(&self) -> Option<&str> {
        self.written_id()?.strip_prefix(BLOCK_PREFIX)
    }

    pub(crate) fn heading_level(&self) -> Option<u8> {
        match self.name.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }
}

pub(crate) fn is_void(name: &str) -> bool {
    matches!(name, "br" | "col" | "hr" | "img" | "input" | "source" | "wbr")
}

/// Whether the element may stand within a paragraph.
#[rustfmt::skip]
pub(crate) fn is_inline(name: &str) -> bool {
    matches!(
        name,
        "a" | "abbr" | "audio" | "b" | "bdi" | "bdo" | "br" | "cite" | "code" | "del" | "dfn" | "em" | "i" | "img"
            | "input" | "ins" | "kbd" | "label" | "mark" | "meter" | "picture" | "progress" | "q" | "rp" | "rt" | "ruby"
            | "s" | "samp" | "small" | "source" | "span" | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u"
            | "var" | "video" | "wbr"
            | super::footnotes::REFERENCE
    )
}

/// The pieces within an element, given all that follow its `Open`.
pub(super) fn contents<'p, 'a>(rest: &'p [Piece<'a>]) -> &'p [Piece<'a>] {
    let mut depth = 1_usize;
    let end = rest.iter().position(|piece| {
        depth += usize::from(matches!(piece, Piece::Open(_) | Piece::Branch(_)));
        depth -= usize::from(matches!(piece, Piece::Close(_)));
        depth == 0
    });
    &rest[..end.unwrap_or(rest.len())]
}

/// The text as the author wrote it, without markup.
pub(super) fn source_text(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(part) => text.push_str(part),
            Piece::Math(math) => text.push_str(&math.latex),
            Piece::Directive(directive) => text.extend(["= ", directive.text.text()]),
            Piece::Fill(_) => text.push_str(FILL),
            Piece::Open(_) | Piece::Close(_) | Piece::Label(_) | Piece::Code { .. } => {}
            Piece::Branch(_) | Piece::Include(_) | Piece::Footnote(_) => {}
        }
    }
    text
}
