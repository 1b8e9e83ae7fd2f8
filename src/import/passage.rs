//! An article as a tree of what it says, without the markup of MediaWiki and its extensions.

use self::PassageKind::*;

#[derive(Clone, Debug, Hash, PartialEq)]
pub(super) struct OldPassage {
    pub(super) kind: PassageKind,
    pub(super) children: Vec<OldPassage>,
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub(super) enum PassageKind {
    Text(String),
    Break,
    /// With the id that it gets here.
    Anchor(String),
    NoteMark(String),
    Math {
        latex: String,
        is_display: bool,
    },
    /// Or a sound or a video.
    Image {
        file: String,
        alt: String,
        width: Option<u32>,
    },
    /// A small picture that the old wiki lacks, by the name that its stand-in shows.
    MissingIcon(String),
    Link(LinkedThing),
    /// By the name of its element, such as `b` or `sup`.
    Style(&'static str),
    Tooltip(String),

    Group(Purpose),
    Heading {
        level: usize,
        id: String,
    },
    Rule,
    Fence {
        language: &'static str,
        code: String,
    },
    /// With its first number, if it has numbers.
    List(Option<u32>),
    Quote,
    /// With its kind, such as `note` or `details`.
    Aside(&'static str),
    Tab(String),
    /// A list of references, by their ids.
    Notes(Vec<String>),
    /// Stands for one of the article's infoboxes, by its number.
    Infobox(usize),
    /// It holds rows, and a caption.
    Table(Purpose),
    Row,
    Cell {
        is_header: bool,
        columns: usize,
        rows: usize,
    },
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub(super) enum LinkedThing {
    /// The title is empty for a fragment of the page itself.
    Page {
        title: String,
        fragment: String,
    },
    File(String),
    Web(String),
}

/// What a group or a table is for, as far as its markup tells.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Purpose {
    Unknown,
    Paragraph,
    Infobox,
    /// It stands to the right of the text, as an infobox would.
    Floating,
    Gallery,
    /// It stands in a line with its neighbours.
    Beside,
    /// The two halves of a field, as in an infobox.
    Label,
    Value,
}

impl PassageKind {
    pub(super) fn around(self, children: Vec<OldPassage>) -> OldPassage {
        OldPassage { kind: self, children }
    }

    pub(super) fn alone(self) -> OldPassage {
        self.around(Vec::new())
    }

    pub(super) fn is_block(&self) -> bool {
        match self {
            Text(_) | Break | Anchor(_) | NoteMark(_) | Image { .. } | MissingIcon(_) => false,
            Link(_) | Style(_) | Tooltip(_) => false,
            Math { is_display, .. } => *is_display,
            Group(_) | Heading { .. } | Rule | Fence { .. } | List(_) | Quote | Aside(_) | Tab(_) => true,
            Notes(_) | Infobox(_) | Table(_) | Row | Cell { .. } => true,
        }
    }
}

impl OldPassage {
    pub(super) fn text(text: &str) -> Self {
        Text(text.to_owned()).alone()
    }

    /// Whether it, or anything within it, fits.
    pub(super) fn has(&self, fits: &dyn Fn(&PassageKind) -> bool) -> bool {
        fits(&self.kind) || any(&self.children, fits)
    }

    pub(super) fn is_blank(&self) -> bool {
        !self.has(&|kind| match kind {
            Text(text) => !text.trim().is_empty(),
            NoteMark(_) | Math { .. } | Image { .. } | MissingIcon(_) | Fence { .. } | Rule | Tab(_) => true,
            Notes(_) | Infobox(_) => true,
            _ => false,
        })
    }

    /// As a navigation box is.
    pub(super) fn is_mostly_links(&self) -> bool {
        let mut linked = 0;
        visit(&self.children, &mut |it| linked += if let Link(_) = it.kind { words(&it.children).len() } else { 0 });
        2 * linked > words(&self.children).len()
    }
}

pub(super) fn any(passages: &[OldPassage], fits: &dyn Fn(&PassageKind) -> bool) -> bool {
    passages.iter().any(|passage| passage.has(fits))
}

/// In the order of the text.
pub(super) fn visit<'p>(passages: &'p [OldPassage], see: &mut dyn FnMut(&'p OldPassage)) {
    for passage in passages {
        see(passage);
        visit(&passage.children, see);
    }
}

/// The words alone, on one line.
pub(super) fn words(passages: &[OldPassage]) -> String {
    fn add(passages: &[OldPassage], text: &mut String) {
        for OldPassage { kind, children } in passages {
            let gap = if kind.is_block() || *kind == Break { " " } else { "" };
            text.push_str(if let Text(own) = kind { own } else { gap });
            add(children, text);
            text.push_str(gap);
        }
    }
    let mut text = String::new();
    add(passages, &mut text);
    single_spaced(&text)
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// So many characters of the letters and digits alone, with `gap` between the words.
pub(super) fn plain_words(text: &str, most: usize, gap: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(gap).chars().take(most).collect()
}

/// Each block alone, and what stands between blocks together.
pub(super) fn runs(passages: &[OldPassage]) -> impl Iterator<Item = &[OldPassage]> {
    passages.chunk_by(|a, b| !a.kind.is_block() && !b.kind.is_block())
}

pub(super) fn bold(passages: &[OldPassage]) -> OldPassage {
    Style("b").around(passages.to_vec())
}

pub(super) fn paragraph(passages: Vec<OldPassage>) -> OldPassage {
    Group(Purpose::Paragraph).around(passages)
}
