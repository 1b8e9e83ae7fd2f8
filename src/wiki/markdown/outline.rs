//! What the other phases need to know of a file's text.

use std::ops::Range;

use super::footnotes::{DEFINITION, Definition};
use super::headings::FILL;
use super::piece::{BRANCH, contents, source_text};
use super::tree::Tree;
use super::{Anchor, Attribute, Directive, Element, Fill, Include, Link, LinkKind, Piece, Section};
use crate::diagnostic::Diagnostic;
use crate::wiki::text::{one_line, shorten};

/// What a piece counts for beside its text, in the size of a page. A result takes far more room than a tag.
const PIECE_SIZE: usize = 8;
const DIRECTIVE_SIZE: usize = 200;

/// Links and directives are numbered in the order of the text, with those of footnotes last.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The plain text of the first heading outside any section, cut to a length that every page can repeat.
    pub(crate) title: Option<String>,
    /// Which of `directives` stand in that heading.
    pub(crate) title_directives: Range<usize>,
    pub(crate) links: Vec<Link>,
    pub(crate) directives: Vec<Directive>,
    /// Each comes after those that hold it.
    pub(crate) sections: Vec<Section>,
    pub(crate) fills: Vec<Fill>,
    pub(crate) includes: Vec<Include>,
    /// The text's, and then each note's. Each of those ends with [`MarkKind::End`].
    pub(super) marks: Vec<Mark>,
    pub(super) notes: Vec<Note>,
}

/// A place among the pieces where pages made from the file may differ.
#[derive(Debug)]
pub(super) struct Mark {
    pub(super) piece: usize,
    /// Roughly the bytes of HTML since the mark before.
    pub(super) size: usize,
    pub(super) kind: MarkKind,
}

#[derive(Debug)]
pub(super) enum MarkKind {
    Link(usize),
    Directive(usize),
    Heading(Box<Heading>),
    Anchor(Anchor),
    /// An element that `^id` names, which takes the pieces up to `end`.
    Block {
        id: String,
        end: usize,
        is_item: bool,
    },
    /// The body of a section, up to the mark `end`. An `:::else` is a second one that follows at once.
    Branch {
        section: usize,
        end: usize,
    },
    /// A paragraph that holds only `![[…]]`s. If all these links name pages, those replace the pieces up to `end`.
    Embeds {
        links: Range<usize>,
        end: usize,
    },
    Include(usize),
    Footnote(usize),
    End,
}

#[derive(Debug)]
pub(super) struct Heading {
    pub(super) level: u8,
    /// As written, with [`FILL`] for each of `fills`.
    pub(super) text: String,
    pub(super) fills: Range<usize>,
    pub(super) written_id: Option<String>,
    /// The piece that closes the element which holds it, sections aside.
    pub(super) parent_end: usize,
}

#[derive(Debug)]
pub(super) struct Note {
    pub(super) definition: Definition,
    pub(super) first_piece: usize,
    pub(super) first_mark: usize,
    /// If so, its last mark stands before that paragraph's end tag.
    pub(super) ends_in_paragraph: bool,
}

impl Outline {
    /// Only a heading of at most `title_level` gives the title.
    pub(super) fn of(tree: Tree, title_level: u8, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Tree { mut pieces, sections, footnotes, .. } = tree;
        let outline = Self { sections, ..Self::default() };
        let mut reader = Reader { outline, title_level, ..Reader::default() };
        let mut definitions = footnotes.iter().copied();
        for at in 0..pieces.len() {
            reader.size += PIECE_SIZE;
            // What comes later is still needed whole, and what came before is not.
            let piece = std::mem::replace(&mut pieces[at], Piece::Close(""));
            match piece {
                Piece::Open(element) if element.name == DEFINITION => {
                    reader.start_note(definitions.next(), at, contents(&pieces[at + 1..]));
                }
                Piece::Open(element) => reader.open(element, at, &pieces[at + 1..]),
                Piece::Close(DEFINITION) => reader.end_note(at),
                Piece::Close(_) => reader.close(at),
                Piece::Branch(section) => {
                    let mark = reader.mark(at, MarkKind::Branch { section, end: 0 });
                    reader.open.push(Open { name: BRANCH, waiting: vec![mark], hides: true });
                }
                Piece::Text(text) => reader.size += text.len(),
                Piece::Label(_) => {}
                Piece::Code { text, .. } => reader.size += text.len(),
                Piece::Math(math) => {
                    reader.size += DIRECTIVE_SIZE + math.latex.len();
                    diagnostics.extend(math.check());
                }
                Piece::Directive(directive) => {
                    reader.size += DIRECTIVE_SIZE + directive.text.text().len();
                    reader.mark(at, MarkKind::Directive(reader.outline.directives.len()));
                    reader.outline.directives.push(*directive);
                }
                Piece::Fill(fill) => reader.outline.fills.push(*fill),
                Piece::Include(include) => {
                    reader.mark(at, MarkKind::Include(reader.outline.includes.len()));
                    reader.outline.includes.push(*include);
                }
                Piece::Footnote(note) => {
                    reader.mark(at, MarkKind::Footnote(note));
                    diagnostics.extend(reader.check_reference(footnotes[note]));
                }
            }
        }
        if reader.outline.notes.is_empty() {
            reader.mark(pieces.len(), MarkKind::End);
        }
        reader.outline.marks.shrink_to_fit();
        reader.outline.links.shrink_to_fit();
        reader.outline.directives.shrink_to_fit();
        reader.outline
    }
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    title_level: u8,
    has_met_title: bool,
    open: Vec<Open>,
    size: usize,
    /// How many fills belong to the headings so far.
    claimed_fills: usize,
}

struct Open {
    name: &'static str,
    /// The marks that need to know where it ends.
    waiting: Vec<usize>,
    /// Whether a reader may never see what it holds.
    hides: bool,
}

impl Reader {
    fn mark(&mut self, piece: usize, kind: MarkKind) -> usize {
        self.outline.marks.push(Mark { piece, size: std::mem::take(&mut self.size), kind });
        self.outline.marks.len() - 1
    }

    fn open(&mut self, element: Element, at: usize, rest: &[Piece]) {
        let mut open = Open { name: element.name, waiting: Vec::new(), hides: element.get("hidden").is_some() };
        if let Some(level) = element.heading_level() {
            self.heading(level, &element, at, contents(rest));
        }
        if let Some(id) = element.block_id() {
            let block = MarkKind::Block { id: id.to_owned(), end: 0, is_item: element.name == "li" };
            open.waiting.push(self.mark(at, block));
        }
        let first = self.outline.links.len();
        let embeds = matches!(element.name, "p" | "li").then(|| lone_embeds(rest)).flatten();
        if let Some((count, length)) = embeds.filter(|_| open.name == "p") {
            self.mark(at, MarkKind::Embeds { links: first..first + count, end: at + length + 2 });
        }
        self.attributes(element, at);
        // The items of a tight list have no paragraphs.
        if let Some((count, length)) = embeds.filter(|_| open.name == "li") {
            self.mark(at + 1, MarkKind::Embeds { links: first..first + count, end: at + length + 1 });
        }
        self.open.push(open);
    }

    fn attributes(&mut self, element: Element, at: usize) {
        for (_, attribute) in element.attributes {
            match attribute {
                Attribute::Text(text) => self.size += text.len(),
                Attribute::Link(link) => {
                    self.size += link.target.len();
                    self.mark(at, MarkKind::Link(self.outline.links.len()));
                    self.outline.links.push(link);
                }
                Attribute::Anchor(anchor) => _ = self.mark(at, MarkKind::Anchor(anchor)),
            }
        }
    }

    fn heading(&mut self, level: u8, element: &Element, at: usize, within: &[Piece]) {
        let count = |wanted: fn(&Piece) -> bool| within.iter().filter(|piece| wanted(piece)).count();
        let text = source_text(within);
        let is_shown = element.get("hidden").is_none() && !self.open.iter().any(|open| open.hides);
        if is_shown && level <= self.title_level && !std::mem::replace(&mut self.has_met_title, true) {
            let first = self.outline.directives.len();
            self.outline.title = Some(shorten(&one_line(&text))).filter(|title| !title.is_empty());
            self.outline.title_directives = first..first + count(|piece| matches!(piece, Piece::Directive(_)));
        }
        let fills_end = self.outline.fills.len() + count(|piece| matches!(piece, Piece::Fill(_)));
        let fills = self.claimed_fills..fills_end.max(self.claimed_fills);
        self.claimed_fills = fills.end;
        debug_assert!(fills.is_empty() || text.contains(FILL));
        let written_id = element.written_id().map(str::to_owned);
        let heading = Heading { level, text, fills, written_id, parent_end: usize::MAX };
        let mark = self.mark(at, MarkKind::Heading(heading.into()));
        if let Some(parent) = self.open.iter_mut().rfind(|open| open.name != BRANCH) {
            parent.waiting.push(mark);
        }
    }

    fn close(&mut self, at: usize) {
        let Some(open) = self.open.pop() else { return };
        let end_mark = if open.name == BRANCH { self.mark(at, MarkKind::End) } else { 0 };
        for mark in open.waiting {
            match &mut self.outline.marks[mark].kind {
                MarkKind::Heading(heading) => heading.parent_end = at,
                MarkKind::Block { end, .. } => *end = at + 1,
                MarkKind::Branch { end, .. } => *end = end_mark,
                MarkKind::Link(_) | MarkKind::Directive(_) | MarkKind::Anchor(_) | MarkKind::Embeds { .. } => {}
                MarkKind::Include(_) | MarkKind::Footnote(_) | MarkKind::End => {}
            }
        }
    }

    /// A note's text is computed and shown with the section that it is written in, so it cannot be used outside.
    fn check_reference(&self, definition: Definition) -> Option<Diagnostic> {
        let Outline { marks, notes, sections, .. } = &self.outline;
        let branch = self.open.iter().rfind(|open| open.name == BRANCH).map(|open| &marks[open.waiting[0]].kind);
        let innermost = match branch {
            Some(&MarkKind::Branch { section, .. }) => Some(section),
            _ => notes.last().and_then(|note| note.definition.section),
        };
        let home = definition.section?;
        let is_within = std::iter::successors(innermost, |&section| sections[section].parent).any(|it| it == home);
        (!is_within).then(|| {
            Diagnostic::error(definition.span, "this footnote is written within a section, and used outside it")
                .help("move it below the `:::`")
        })
    }

    fn start_note(&mut self, definition: Option<Definition>, at: usize, within: &[Piece]) {
        if self.outline.notes.is_empty() {
            self.mark(at, MarkKind::End);
        }
        // An embed takes its paragraph with it.
        let last = within.iter().rposition(|piece| matches!(piece, Piece::Open(element) if element.name == "p"));
        let is_embed = last.and_then(|last| lone_embeds(&within[last + 1..])).is_some();
        let ends_in_paragraph = matches!(within.last(), Some(Piece::Close("p"))) && !is_embed;
        let first_mark = self.outline.marks.len();
        let note = |definition| Note { definition, first_piece: at + 1, first_mark, ends_in_paragraph };
        self.outline.notes.extend(definition.map(note));
    }

    fn end_note(&mut self, at: usize) {
        let ends_in_paragraph = self.outline.notes.last().is_some_and(|note| note.ends_in_paragraph);
        self.mark(at - usize::from(ends_in_paragraph), MarkKind::End);
    }
}

/// If an element holds only `![[…]]`s, gives their number and that of its pieces. `rest` follows its `Open`.
fn lone_embeds(rest: &[Piece]) -> Option<(usize, usize)> {
    let (mut count, mut at) = (0, 0);
    loop {
        at += match rest.get(at)? {
            Piece::Open(image) if image.link().is_some_and(|link| link.kind == LinkKind::WikiImage) => {
                count += 1;
                2
            }
            Piece::Open(element) if element.name == "br" => 2,
            Piece::Text(text) if text.trim().is_empty() => 1,
            Piece::Close(_) if count > 0 => return Some((count, at)),
            _ => return None,
        };
    }
}
