//! Lays out a page by walking over its tree, and over those of the files that it embeds.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::{Anchors, Wanted};
use super::window::Window;
use super::{DeadEmbed, Embedded, Evaluate, Layout, Placed, PlacedLink, Run, note_id, reference_id, slug};
use crate::diagnostic::{Diagnostic, Span};
use crate::wiki::markdown::{Attribute, Document, Element, LinkKind, Piece, SectionKind};
use crate::wiki::page_id::PageId;

/// Of repeated and embedded text on one page, in bytes.
const LARGEST_COPY: usize = 32_000_000;
/// Of rounds of `:::for`, embeds and includes on one page.
const MOST_COPIES: usize = 50_000;
const DEEPEST_EMBED: usize = 20;
/// What a piece counts for beside its text. A result takes far more room than a tag.
const PIECE_SIZE: usize = 8;
const RESULT_SIZE: usize = 200;

impl<R> Layout<R> {
    pub(crate) fn new<'w, E: Evaluate<'w, Result = R>>(
        document: &'w Document,
        scope: E::Scope,
        evaluate: &mut E,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (runs, directives, links, fills, anchors, embeds, dead_embeds, rounds, copied_bytes) = Default::default();
        let file = document.file();
        let layout = Self { file, runs, directives, links, fills, anchors, embeds, dead_embeds, rounds, copied_bytes };
        let frames = vec![Frame { document, scope, origin: None, is_embedded: false, is_spoiler: false, round: None }];
        let mut walk = Walk { evaluate, diagnostics, layout, frames, met: Met::default(), has_stopped: false };
        walk.pieces(0, 0..document.tree.pieces.len(), &mut Window::Whole);
        let of_footnotes = walk.footnotes();
        walk.layout.runs.shrink_to_fit();
        walk.layout.directives.shrink_to_fit();
        Self { anchors: Anchors::new(walk.met.anchors, of_footnotes, walk.met.written_ids), ..walk.layout }
    }
}

struct Walk<'w, 'e, E: Evaluate<'w>> {
    evaluate: &'e mut E,
    diagnostics: &'e mut Vec<Diagnostic>,
    layout: Layout<E::Result>,
    /// All that there have been, since a footnote is laid out last with the names of its place.
    frames: Vec<Frame<'w, E::Scope>>,
    met: Met,
    has_stopped: bool,
}

/// What the walk has come past.
#[derive(Default)]
struct Met {
    anchors: Vec<Wanted>,
    /// The ids that the page's own headings were given, by the anchor of their text, and then as a set.
    written_ids: FxHashMap<String, String>,
    heading_ids: FxHashSet<String>,
    /// The embeds and includes that led to the text at hand.
    chain: Vec<Span>,
    notes: Vec<UsedNote>,
    /// By frame and note.
    note_numbers: FxHashMap<(usize, usize), usize>,
    /// The numbers of the notes that wait for a list within the text, by its frame and place.
    listed: FxHashMap<(usize, usize), VecDeque<usize>>,
    /// The anchors and directives of the page's own file that a `:::for` has shown.
    repeated: FxHashSet<usize>,
}

/// A text with one set of names.
struct Frame<'w, Scope> {
    document: &'w Document,
    scope: Scope,
    origin: Option<PageId>,
    is_embedded: bool,
    is_spoiler: bool,
    /// The `:::for` that this is a round of, and the frame that holds it.
    round: Option<(usize, usize)>,
}

/// The pages that some links embed, each with the link's number.
type Pages<'w, Scope> = Vec<(usize, Embedded<'w, Scope>)>;

struct UsedNote {
    frame: usize,
    note: usize,
    references: usize,
    /// The one that led to its text. Nothing once the note is shown.
    chain: Option<Vec<Span>>,
}

impl<'w, E: Evaluate<'w>> Walk<'w, '_, E> {
    fn pieces(&mut self, frame: usize, pieces: Range<usize>, window: &mut Window<'w>) {
        let Frame { document, origin, is_spoiler, .. } = self.frames[frame];
        let (file, Document { tree, outline, .. }) = (document.file(), document);
        // The pieces in `from..at` show, and are in no run yet.
        let (mut from, mut at) = (pieces.start, pieces.start);
        while at < pieces.end && !self.has_stopped && !matches!(window, Window::After { .. }) {
            if let Window::Before(search) = window {
                let Some(next) = search.next_place(at, outline).filter(|&next| next < pieces.end) else { return };
                (from, at) = (next, next);
            }
            if frame > 0 {
                self.layout.copied_bytes += size(tree.pieces[at], document);
            }
            let mut next = at + 1;
            match tree.pieces[at] {
                Piece::Open(element) => {
                    let element = &tree.elements[element as usize];
                    let heading = element.heading_level().filter(|_| !window.ends_before(element));
                    let heading = heading.map(|_| self.heading(frame, at));
                    let was_before = matches!(window, Window::Before(_));
                    if !window.enter(element, heading.as_ref().map(|(text, _)| text.as_str())) {
                        (from, at) = if was_before { (next, next) } else { (from, at) };
                        continue;
                    }
                    let embeds = self.lone_embeds(frame, at, element);
                    // An embed takes the place of its paragraph, and stands within an item or a cell.
                    let stays = usize::from(embeds.is_none() || element.name != "p");
                    if stays == 1 && !element.attributes.is_empty() {
                        self.attributes(frame, at, element, heading.unwrap_or_default());
                    }
                    if let Some((pages, close)) = embeds {
                        self.show(frame, from..at + stays);
                        for (link, page) in pages {
                            self.layout.embeds.push(PlacedLink { file, link, origin });
                            self.embed(page, outline.links[link].span, frame);
                        }
                        (from, next) = (close + 1 - stays, close);
                    } else if element.lists_notes() {
                        self.show(frame, std::mem::replace(&mut from, next)..next);
                        self.listed_notes(frame, at);
                    }
                }
                Piece::Close => next = at + usize::from(window.leave()),
                Piece::Text { .. } | Piece::Emoji { .. } | Piece::Code(_) | Piece::Math(_) | Piece::Fill(_) => {}
                Piece::Skip(end) => next = end as usize,
                Piece::Directive(directive) => {
                    let directive = directive as usize;
                    let result = self.evaluate.directive(file, directive, &self.frames[frame].scope);
                    let is_copy = self.is_copy(frame, at);
                    self.layout.directives.push(Placed { file, directive, is_copy, is_spoiler, result });
                }
                Piece::Section(section) => {
                    next = outline.sections[section as usize].pieces.end;
                    self.show(frame, std::mem::replace(&mut from, next)..at);
                    self.section(frame, section as usize, window);
                }
                Piece::Include(number) => {
                    self.show(frame, std::mem::replace(&mut from, next)..at);
                    if let Some(embedded) = self.evaluate.include(file, number as usize, &self.frames[frame].scope) {
                        self.embed(embedded, outline.includes[number as usize].page.whole(), frame);
                    }
                }
                Piece::Footnote(note) => {
                    self.show(frame, std::mem::replace(&mut from, next)..at);
                    self.refer(frame, note as usize);
                }
            }
            at = next;
        }
        self.show(frame, from..at);
    }

    fn show(&mut self, frame: usize, pieces: Range<usize>) {
        let Frame { document, is_embedded, is_spoiler, .. } = self.frames[frame];
        if !pieces.is_empty() {
            self.layout.runs.push(Run::Pieces { file: document.file(), pieces, is_embedded, is_spoiler });
        }
    }

    fn is_copy(&mut self, frame: usize, piece: usize) -> bool {
        self.frames[frame].is_embedded || frame > 0 && !self.met.repeated.insert(piece)
    }

    /// Gives the heading's text, and the results of the `{expression}`s in it.
    fn heading(&mut self, frame: usize, at: usize) -> (String, Vec<String>) {
        let (Frame { document, scope, .. }, mut fills) = (&self.frames[frame], Vec::new());
        let text = document.tree.heading_text(at, &document.outline, |number| {
            let filled = self.evaluate.fill(document.file(), number, scope);
            self.layout.copied_bytes += filled.len();
            fills.push(filled.clone());
            filled
        });
        (text, fills)
    }

    fn attributes(&mut self, frame: usize, at: usize, element: &Element, (mut heading, fills): (String, Vec<String>)) {
        let Frame { document, origin, is_embedded, .. } = self.frames[frame];
        self.layout.fills.extend(fills);
        let mut is_copy = None;
        for (key, value) in &element.attributes {
            let (text, is_written) = match value {
                Attribute::Text(_) => continue,
                &Attribute::Link(link) => {
                    self.layout.links.push(PlacedLink { file: document.file(), link, origin });
                    continue;
                }
                Attribute::Anchor(id) => (id.to_string(), true),
                Attribute::HeadingAnchor => (std::mem::take(&mut heading), false),
            };
            let mut is_copy = *is_copy.get_or_insert_with(|| self.is_copy(frame, at));
            if is_written && *key == "id" && element.heading_level().is_some() && !is_embedded {
                self.met.written_ids.entry(slug(&heading)).or_insert_with(|| text.clone());
                is_copy = is_copy || !self.met.heading_ids.insert(text.clone());
            }
            self.met.anchors.push(Wanted { text, is_written, is_copy });
        }
    }

    /// If the element at `at` holds only `![[…]]`s of pages, gives each link with its page, and the place of the end.
    fn lone_embeds(&mut self, frame: usize, mut at: usize, element: &Element) -> Option<(Pages<'w, E::Scope>, usize)> {
        let (document, mut links) = (self.frames[frame].document, Vec::new());
        let Document { tree, outline, .. } = document;
        if !matches!(element.name, "p" | "li" | "td") {
            return None;
        }
        loop {
            at += 1;
            match (tree.pieces[at], tree.element(at)) {
                (Piece::Text { start, length }, _) if tree.text(start, length).trim_ascii_start().is_empty() => {
                    continue;
                }
                (Piece::Close, _) if !links.is_empty() => break,
                (_, Some(element)) if element.name == "br" => {}
                (_, element) => {
                    links.push(element?.link().filter(|&link| outline.links[link].kind == LinkKind::WikiImage)?)
                }
            }
            at += 1;
        }
        let page = |link: usize| Some((link, self.evaluate.embed(document.file(), &outline.links[link])?));
        Some((links.into_iter().map(page).collect::<Option<_>>()?, at))
    }

    fn section(&mut self, frame: usize, number: usize, window: &mut Window<'w>) {
        let Frame { document, origin, is_embedded, is_spoiler, .. } = self.frames[frame];
        let (file, section) = (document.file(), &document.outline.sections[number]);
        let first = section.pieces.start + 1..section.otherwise.unwrap_or(section.pieces.end);
        match section.kind {
            SectionKind::If => match self.evaluate.condition(file, number, &self.frames[frame].scope) {
                Some(true) => self.pieces(frame, first, window),
                Some(false) => self.pieces(frame, first.end + 1..section.pieces.end, window),
                None => {}
            },
            SectionKind::For => {
                for scope in self.evaluate.repeat(file, number, &self.frames[frame].scope) {
                    let round =
                        Frame { document, scope, origin, is_embedded, is_spoiler, round: Some((number, frame)) };
                    let Some(round) = self.enter(round, section.span) else { break };
                    self.pieces(round, first.clone(), window);
                    if matches!(window, Window::After { .. }) {
                        break;
                    }
                }
            }
        }
    }

    /// Counts a round or an embed against the limits.
    fn enter(&mut self, frame: Frame<'w, E::Scope>, span: Span) -> Option<usize> {
        self.layout.rounds += 1;
        let excess = match () {
            () if self.has_stopped => return None,
            () if self.layout.rounds > MOST_COPIES => format!("more than {MOST_COPIES} repeats and embeds"),
            () if self.layout.copied_bytes > LARGEST_COPY => {
                format!("more than {} MB of repeated text", LARGEST_COPY / 1_000_000)
            }
            () if self.met.chain.len() > DEEPEST_EMBED => format!("embeds that nest more than {DEEPEST_EMBED} deep"),
            () => {
                self.frames.push(frame);
                return Some(self.frames.len() - 1);
            }
        };
        let error = Diagnostic::error(span, format!("a page goes past its limit here, with {excess}"));
        self.stop(error.help("show less with `if`, use a `table` block, or make a page for each row with `each`"));
        None
    }

    fn stop(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        self.has_stopped = true;
    }

    /// `outer` is the frame that holds the embed. A file without a page of its own shares its origin.
    fn embed(&mut self, embedded: Embedded<'w, E::Scope>, span: Span, outer: usize) {
        let Embedded { document, page, heading, scope } = embedded;
        if let Some(start) = self.met.chain.iter().position(|&earlier| earlier == span) {
            return self.stop(self.loop_error(&self.met.chain[start..]));
        }
        self.met.chain.push(span);
        let (origin, is_spoiler) = (page.or(self.frames[outer].origin), self.frames[outer].is_spoiler);
        let is_spoiler = is_spoiler || document.is_spoiler;
        if let Some(frame) =
            self.enter(Frame { document, scope, origin, is_embedded: true, is_spoiler, round: None }, span)
        {
            let (mut window, first_run) = (Window::new(document, heading.as_deref()), self.layout.runs.len());
            self.pieces(frame, 0..document.tree.pieces.len(), &mut window);
            if let Window::After { was_item: true } = window {
                self.layout.runs.insert(first_run, Run::ListStart);
                self.layout.runs.push(Run::ListEnd);
            }
            if let (Window::Before(_), Some(heading), false) = (window, heading, self.has_stopped) {
                self.layout.dead_embeds.push(DeadEmbed { span, file: document.file(), heading });
            }
        }
        self.met.chain.pop();
    }

    /// Starts at the same place whichever page met the loop, so that it is reported once.
    fn loop_error(&self, cycle: &[Span]) -> Diagnostic {
        let first = (0..cycle.len())
            .min_by_key(|&at| (self.evaluate.path(cycle[at].file), cycle[at].start))
            .unwrap_or_default();
        let files = cycle.iter().cycle().skip(first).take(cycle.len() + 1);
        let paths: Vec<_> = files.map(|span| format!("`{}`", self.evaluate.path(span.file))).collect();
        Diagnostic::error(cycle[first], format!("this text embeds itself: {}", paths.join(" → ")))
            .help("link to one of them instead, or embed only a section of it")
    }

    /// A note belongs to the round of the `:::for` that it is written in, and else to its whole text.
    fn refer(&mut self, mut frame: usize, note: usize) {
        let Document { tree, outline, .. } = self.frames[frame].document;
        let mut around = outline.sections_around(tree.notes[note].section);
        let home = around.find(|&section| outline.sections[section].kind == SectionKind::For);
        while let Some((_, outer)) = self.frames[frame].round.filter(|&(section, _)| Some(section) != home) {
            frame = outer;
        }
        let Met { notes, note_numbers, listed, chain, .. } = &mut self.met;
        let number = *note_numbers.entry((frame, note)).or_insert_with(|| {
            notes.push(UsedNote { frame, note, references: 0, chain: Some(chain.clone()) });
            if let Some(list) = tree.notes[note].list {
                listed.entry((frame, list)).or_default().push_back(notes.len());
            }
            notes.len()
        });
        notes[number - 1].references += 1;
        self.layout.runs.push(Run::Reference { number, nth: notes[number - 1].references });
    }

    fn note(&mut self, number: usize, nth: usize, is_at_foot: bool) {
        let UsedNote { frame, note, ref mut chain, .. } = self.met.notes[number - 1];
        let outer = std::mem::replace(&mut self.met.chain, chain.take().unwrap_or_default());
        self.layout.runs.push(Run::NoteStart { number, nth, is_at_foot });
        self.pieces(frame, self.frames[frame].document.tree.notes[note].pieces.clone(), &mut Window::Whole);
        self.layout.runs.push(Run::NoteEnd { number, references: 0 });
        self.met.chain = outer;
    }

    /// Shows those of the list at `at` that the text above refers to. A note may refer to one more.
    fn listed_notes(&mut self, frame: usize, at: usize) {
        let mut nth = 0;
        while let Some(number) = self.met.listed.get_mut(&(frame, at)).and_then(VecDeque::pop_front) {
            nth += 1;
            self.note(number, nth, false);
        }
        self.layout.runs.extend((nth > 0).then_some(Run::ListEnd));
    }

    /// Shows the notes that no list has shown, and gives the ids of all.
    fn footnotes(&mut self) -> Vec<String> {
        let (mut number, mut nth) = (0, 0);
        while let Some(used) = self.met.notes.get(number) {
            number += 1;
            if used.chain.is_some() {
                nth += 1;
                self.note(number, nth, true);
            }
        }
        // A note may refer to an earlier one, so the references are counted last.
        let mut ids = Vec::new();
        for run in &mut self.layout.runs {
            if let Run::NoteEnd { number, ref mut references } = *run {
                *references = self.met.notes[number - 1].references;
                ids.push(note_id(number));
                ids.extend((1..=*references).map(|nth| reference_id(number, nth)));
            }
        }
        ids
    }
}

/// Roughly the bytes of HTML that a piece makes.
fn size(piece: Piece, Document { tree, outline, .. }: &Document) -> usize {
    let of_attribute = |(_, value): &(_, Attribute)| match value {
        Attribute::Text(text) => text.len(),
        Attribute::Anchor(id) => id.len(),
        &Attribute::Link(link) => outline.links[link].target.len(),
        Attribute::HeadingAnchor => 0,
    };
    let own = match piece {
        Piece::Open(element) => tree.elements[element as usize].attributes.iter().map(of_attribute).sum(),
        Piece::Text { length, .. } | Piece::Emoji { length, .. } => length.into(),
        Piece::Code(code) => tree.code[code as usize].text.len(),
        Piece::Math(math) => RESULT_SIZE + tree.math[math as usize].latex.len(),
        Piece::Directive(directive) => RESULT_SIZE + outline.directives[directive as usize].text.len(),
        Piece::Close | Piece::Fill(_) | Piece::Skip(_) | Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_) => {
            0
        }
    };
    PIECE_SIZE + own
}
