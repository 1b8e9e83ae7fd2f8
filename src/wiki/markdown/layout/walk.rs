//! Lays out a page by following the marks of its outline. It needs no pieces, so nothing is parsed again.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::{Anchors, Taken, Wanted};
use super::{DeadEmbed, Embedded, Evaluate, Layout, Placed, PlacedLink, Run};
use crate::diagnostic::{Diagnostic, Span};
use crate::wiki::markdown::headings::FILL;
use crate::wiki::markdown::outline::{Heading, Mark, MarkKind};
use crate::wiki::markdown::{Anchor, BLOCK_PREFIX, Document, Element, Piece, SectionKind, footnotes, slug};
use crate::wiki::page_id::PageId;

/// Of repeated and embedded text on one page, in bytes: see [`Mark::size`].
const LARGEST_COPY: usize = 32_000_000;
/// Of rounds of `:::for`, embeds and includes on one page.
const MOST_COPIES: usize = 50_000;
const DEEPEST_EMBED: usize = 20;

impl<R> Layout<R> {
    pub(crate) fn new<'w, E: Evaluate<'w, Result = R>>(
        document: &'w Document,
        scope: E::Scope,
        evaluate: &mut E,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (runs, directives, links, fills, anchors, embeds, dead_embeds) = Default::default();
        let layout = Self { file: document.file(), runs, directives, links, fills, anchors, embeds, dead_embeds };
        let frames = vec![Frame { document, scope, origin: None, is_embedded: false, round: None }];
        let (anchors, written_ids, heading_ids, heading, chain, notes, note_numbers, shown) = Default::default();
        let mut walk = Walk {
            evaluate,
            diagnostics,
            layout,
            frames,
            anchors,
            written_ids,
            heading_ids,
            heading,
            chain,
            notes,
            note_numbers,
            shown,
            copies: 0,
            copied: 0,
            has_stopped: false,
        };
        walk.marks(0, 0, 0, &mut Window::Whole);
        let of_footnotes = walk.footnotes();
        walk.layout.runs.shrink_to_fit();
        walk.layout.directives.shrink_to_fit();
        Self { anchors: Anchors::new(walk.anchors, of_footnotes, walk.written_ids), ..walk.layout }
    }
}

struct Walk<'w, 'e, E: Evaluate<'w>> {
    evaluate: &'e mut E,
    diagnostics: &'e mut Vec<Diagnostic>,
    layout: Layout<E::Result>,
    /// All that there have been, since a footnote is laid out last with the names of its place.
    frames: Vec<Frame<'w, E::Scope>>,
    anchors: Vec<Wanted>,
    /// The ids that the page's own headings were given, by the anchor of their text, and then as a set.
    written_ids: FxHashMap<String, String>,
    heading_ids: FxHashSet<String>,
    /// The text of the latest heading.
    heading: String,
    /// The embeds and includes that led to the text at hand.
    chain: Vec<Span>,
    notes: Vec<UsedNote>,
    /// By frame and note.
    note_numbers: FxHashMap<(usize, usize), usize>,
    /// The marks of the page's own file that a `:::for` has shown.
    shown: FxHashSet<usize>,
    copies: usize,
    copied: usize,
    has_stopped: bool,
}

/// A text with one set of names.
struct Frame<'w, Scope> {
    document: &'w Document,
    scope: Scope,
    origin: Option<PageId>,
    is_embedded: bool,
    /// The `:::for` that this is a round of, and the frame that holds it.
    round: Option<(usize, usize)>,
}

struct UsedNote {
    frame: usize,
    note: usize,
    references: usize,
    chain: Vec<Span>,
}

/// Which part of an embedded file shows.
enum Window {
    Whole,
    Before {
        wanted: String,
        seen: Taken,
    },
    /// Up to the piece `end`, or to a heading of `level` or above in the same element.
    Open {
        level: u8,
        end: usize,
        is_item: bool,
    },
    After,
}

impl<'w, E: Evaluate<'w>> Walk<'w, '_, E> {
    /// Walks from the mark `at` and the piece `from` to the next `End` that is not a branch's within.
    fn marks(&mut self, frame: usize, mut at: usize, mut from: usize, window: &mut Window) {
        let Frame { document, origin, .. } = self.frames[frame];
        let (file, marks) = (document.file(), &document.outline.marks);
        while let Some(mark) = marks.get(at).filter(|_| !self.has_stopped) {
            if frame > 0 {
                self.copied += mark.size;
            }
            let fills = self.move_window(frame, at, &mut from, window);
            let is_shown = match window {
                Window::Whole | Window::Open { .. } => true,
                Window::Before { .. } => false,
                Window::After => return,
            };
            match &mark.kind {
                MarkKind::End => return self.show(frame, from..mark.piece, window),
                &MarkKind::Branch { section, .. } => {
                    self.show(frame, from..mark.piece, window);
                    at = self.section(frame, section, at, window);
                    from = marks[at].piece + 1;
                }
                _ if !is_shown => {}
                &MarkKind::Link(link) => self.layout.links.push(PlacedLink { file, link, origin }),
                &MarkKind::Directive(directive) => {
                    let result = self.evaluate.directive(file, directive, &self.frames[frame].scope);
                    let is_copy = self.is_copy(frame, at);
                    self.layout.directives.push(Placed { file, directive, is_copy, result });
                }
                MarkKind::Heading(heading) => {
                    self.layout.fills.extend(fills);
                    if let Some(id) = heading.written_id.as_ref().filter(|_| !self.frames[frame].is_embedded) {
                        self.written_ids.entry(slug(&self.heading)).or_insert_with(|| id.clone());
                    }
                }
                MarkKind::Anchor(anchor) => {
                    let (text, is_written) = match anchor {
                        Anchor::Written(id) => (id.clone(), true),
                        Anchor::OfHeading(more) => ([&self.heading, more.as_str()].concat(), false),
                    };
                    let names_heading = is_written
                        && at > 0
                        && matches!(marks[at - 1].kind, MarkKind::Heading(_))
                        && marks[at - 1].piece == mark.piece;
                    let is_copy = self.is_copy(frame, at) || names_heading && !self.heading_ids.insert(text.clone());
                    self.anchors.push(Wanted { text, is_written, is_copy });
                }
                MarkKind::Block { .. } => {}
                &MarkKind::Embeds { links: ref numbers, end } => {
                    let links = &document.outline.links[numbers.clone()];
                    let pages: Option<Vec<_>> = links.iter().map(|link| self.evaluate.embed(file, link)).collect();
                    if let Some(pages) = pages {
                        self.show(frame, std::mem::replace(&mut from, end)..mark.piece, window);
                        self.layout.embeds.extend(numbers.clone().map(|link| PlacedLink { file, link, origin }));
                        pages.into_iter().zip(links).for_each(|(page, link)| self.embed(page, link.span, origin));
                        at += marks[at + 1..].iter().take_while(|within| within.piece < end).count();
                    }
                }
                &MarkKind::Include(number) => {
                    self.show(frame, std::mem::replace(&mut from, mark.piece + 1)..mark.piece, window);
                    if let Some(embedded) = self.evaluate.include(file, number, &self.frames[frame].scope) {
                        self.embed(embedded, document.outline.includes[number].page.whole(), origin);
                    }
                }
                &MarkKind::Footnote(note) => {
                    self.show(frame, std::mem::replace(&mut from, mark.piece + 1)..mark.piece, window);
                    self.refer(frame, note);
                }
            }
            at += 1;
        }
    }

    fn show(&mut self, frame: usize, pieces: Range<usize>, window: &Window) {
        let Frame { document, is_embedded, .. } = self.frames[frame];
        if matches!(window, Window::Whole | Window::Open { .. }) && !pieces.is_empty() {
            self.layout.runs.push(Run::Pieces { file: document.file(), pieces, is_embedded });
        }
    }

    fn is_copy(&mut self, frame: usize, mark: usize) -> bool {
        self.frames[frame].is_embedded || frame > 0 && !self.shown.insert(mark)
    }

    /// Opens or shuts the window where the mark `at` calls for it. At a heading, gives the results of its fills.
    fn move_window(&mut self, frame: usize, at: usize, from: &mut usize, window: &mut Window) -> Vec<String> {
        let mark = &self.frames[frame].document.outline.marks[at];
        let heading = if let MarkKind::Heading(heading) = &mark.kind { Some(heading) } else { None };
        if let Window::Open { level, end, is_item } = *window
            && (mark.piece >= end || heading.is_some_and(|next| next.level <= level && next.parent_end == end))
        {
            self.show(frame, *from..mark.piece.min(end), window);
            self.layout.runs.extend(is_item.then(|| Run::Added(vec![Piece::Close("ul")])));
            *window = Window::After;
        }
        let fills = match (heading, &window) {
            (Some(heading), Window::Whole | Window::Before { .. } | Window::Open { .. }) => self.fill(frame, heading),
            (None, _) | (_, Window::After) => Vec::new(),
        };
        let Window::Before { wanted, seen } = window else { return fills };
        let block = wanted.strip_prefix('^').or(wanted.strip_prefix(BLOCK_PREFIX));
        *window = match (&mark.kind, heading) {
            (&MarkKind::Block { ref id, end, is_item }, _)
                if block.is_some_and(|block| block.eq_ignore_ascii_case(id)) =>
            {
                self.layout.runs.extend(is_item.then(|| Run::Added(vec![Piece::Open(Element::new("ul"))])));
                Window::Open { level: 0, end, is_item }
            }
            (_, Some(heading))
                if block.is_none()
                    && (seen.heading(&self.heading) == slug(wanted) || heading.written_id.as_ref() == Some(wanted)) =>
            {
                Window::Open { level: heading.level, end: heading.parent_end, is_item: false }
            }
            _ => return fills,
        };
        *from = mark.piece;
        fills
    }

    fn fill(&mut self, frame: usize, heading: &Heading) -> Vec<String> {
        let Frame { document, scope, .. } = &self.frames[frame];
        let fills: Vec<_> =
            heading.fills.clone().map(|fill| self.evaluate.fill(document.file(), fill, scope)).collect();
        self.heading.clear();
        for (nth, words) in heading.text.split(FILL).enumerate() {
            self.heading.extend([words, fills.get(nth).map_or("", String::as_str)]);
        }
        self.copied += fills.iter().map(String::len).sum::<usize>();
        fills
    }

    /// `at` is the mark of the section's first branch. Gives the mark that ends its last.
    fn section(&mut self, frame: usize, section: usize, at: usize, window: &mut Window) -> usize {
        let Frame { document, origin, is_embedded, .. } = self.frames[frame];
        let (file, outline) = (document.file(), &document.outline);
        let branch = |at: usize| match outline.marks.get(at).map(|mark| &mark.kind) {
            Some(&MarkKind::Branch { section: own, end }) if own == section => Some((at, end)),
            _ => None,
        };
        let Some(first) = branch(at) else { return at };
        let second = branch(first.1 + 1);
        let end = second.unwrap_or(first).1;
        let has_target = |mark: &Mark| matches!(mark.kind, MarkKind::Heading(_) | MarkKind::Block { .. });
        if matches!(window, Window::Before { .. }) && !outline.marks[at..end].iter().any(has_target) {
            self.copied += end - at;
            return end;
        }
        match outline.sections[section].kind {
            SectionKind::If => {
                let holds = self.evaluate.condition(file, section, &self.frames[frame].scope);
                if let Some((at, _)) = holds.and_then(|holds| if holds { Some(first) } else { second }) {
                    self.marks(frame, at + 1, outline.marks[at].piece + 1, window);
                }
            }
            SectionKind::For => {
                for scope in self.evaluate.repeat(file, section, &self.frames[frame].scope) {
                    let round = Frame { document, scope, origin, is_embedded, round: Some((section, frame)) };
                    let Some(round) = self.enter(round, outline.sections[section].span) else { break };
                    self.marks(round, at + 1, outline.marks[at].piece + 1, window);
                }
            }
        }
        end
    }

    /// Counts a round or an embed against the limits.
    fn enter(&mut self, frame: Frame<'w, E::Scope>, span: Span) -> Option<usize> {
        self.copies += 1;
        let excess = match () {
            () if self.has_stopped => return None,
            () if self.copies > MOST_COPIES => format!("more than {MOST_COPIES} repeats and embeds"),
            () if self.copied > LARGEST_COPY => format!("more than {} MB of repeated text", LARGEST_COPY / 1_000_000),
            () if self.chain.len() > DEEPEST_EMBED => format!("embeds that nest more than {DEEPEST_EMBED} deep"),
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

    /// `outer` is the origin of the text that holds the embed, which a file without a page of its own shares.
    fn embed(&mut self, embedded: Embedded<'w, E::Scope>, span: Span, outer: Option<PageId>) {
        let Embedded { document, page, heading, scope } = embedded;
        if let Some(start) = self.chain.iter().position(|&earlier| earlier == span) {
            return self.stop(self.loop_error(&self.chain[start..]));
        }
        self.chain.push(span);
        let frame = Frame { document, scope, origin: page.or(outer), is_embedded: true, round: None };
        if let Some(frame) = self.enter(frame, span) {
            // Obsidian names a subsection by the way to it: `Page#Combat#Misses`.
            let wanted =
                heading.as_deref().and_then(|written| written.rsplit('#').find(|part| !part.trim().is_empty()));
            let before = |wanted: &str| Window::Before { wanted: wanted.trim().to_owned(), seen: Taken::default() };
            let mut window = wanted.map_or(Window::Whole, before);
            self.marks(frame, 0, 0, &mut window);
            if let Window::Before { wanted, .. } = window
                && !self.has_stopped
            {
                self.layout.dead_embeds.push(DeadEmbed { span, file: document.file(), heading: wanted });
            }
        }
        self.chain.pop();
    }

    /// Starts at the same place whichever page met the loop, so that it is reported once.
    fn loop_error(&self, cycle: &[Span]) -> Diagnostic {
        let first = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or_default();
        let files = cycle.iter().cycle().skip(first).take(cycle.len() + 1);
        let paths: Vec<_> = files.map(|span| format!("`{}`", self.evaluate.path(span.file))).collect();
        Diagnostic::error(cycle[first], format!("this text embeds itself: {}", paths.join(" → ")))
            .help("link to one of them instead, or embed only a section of it")
    }

    /// A note belongs to the round of the `:::for` that it is written in, and else to its whole text.
    fn refer(&mut self, mut frame: usize, note: usize) {
        let outline = &self.frames[frame].document.outline;
        let definition = outline.notes[note].definition;
        let mut around = std::iter::successors(definition.section, |&section| outline.sections[section].parent);
        let home = around.find(|&section| outline.sections[section].kind == SectionKind::For);
        while let Some((_, outer)) = self.frames[frame].round.filter(|&(section, _)| Some(section) != home) {
            frame = outer;
        }
        // The outline has reported it, and the note's text would lack the round's names.
        if home.is_some() && self.frames[frame].round.is_none() {
            return;
        }
        let number = *self.note_numbers.entry((frame, note)).or_insert_with(|| {
            self.notes.push(UsedNote { frame, note, references: 0, chain: self.chain.clone() });
            self.notes.len()
        });
        self.notes[number - 1].references += 1;
        self.layout.runs.push(Run::Added(footnotes::reference(number, self.notes[number - 1].references)));
    }

    /// Gives their ids.
    fn footnotes(&mut self) -> Vec<String> {
        if self.notes.is_empty() {
            return Vec::new();
        }
        self.layout.runs.push(Run::Added(footnotes::list_start()));
        // A note may refer to an earlier one, so the links back are made last.
        let mut ends = Vec::new();
        while let Some(used) = self.notes.get_mut(ends.len()) {
            let (frame, note) = (used.frame, &self.frames[used.frame].document.outline.notes[used.note]);
            self.chain = std::mem::take(&mut used.chain);
            self.layout.runs.push(Run::Added(footnotes::note_start(ends.len() + 1)));
            self.marks(frame, note.first_mark, note.first_piece, &mut Window::Whole);
            ends.push((self.layout.runs.len(), note.ends_in_paragraph));
            self.layout.runs.push(Run::Added(Vec::new()));
        }
        self.layout.runs.push(Run::Added(footnotes::list_end()));
        let mut ids = Vec::new();
        for (number, (used, (run, in_paragraph))) in (1..).zip(self.notes.iter().zip(ends)) {
            self.layout.runs[run] = Run::Added(footnotes::note_end(number, used.references, in_paragraph));
            ids.push(footnotes::note_id(number));
            ids.extend((1..=used.references).map(|nth| footnotes::reference_id(number, nth)));
        }
        ids
    }
}
