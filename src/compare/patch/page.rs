//! What differs on one page between two versions.

use rustc_hash::FxHashSet;

use super::causes::{ChangedCell, NoteCause, Reading};
use super::passages::{Passage, PassageSpan, asks_for_version, passages};
use super::{Note, NoteForm, NotePart, Patch};
use crate::compare::figure_rows::{key_cell, row_cell};
use crate::compare::rules::lines_with;
use crate::compare::surroundings::sentence_end;
use crate::compare::{Status, item, rows};
use crate::directive::{Computed, LineText};
use crate::formula::{DefId, Value};
use crate::page::{ComputedPage, Published};
use crate::wiki::routes::{Page, PageId};
use crate::words::Phrase;

pub(crate) struct PageNotes {
    /// In the older and the newer version. A page that only one has gets no notes.
    pub(crate) pages: [Option<PageId>; 2],
    /// The formulas whose rule differs, and that it shows, has in a calculator, or has a number of that moved.
    pub(crate) rules: Vec<DefId>,
    /// In the order of the page.
    pub(crate) notes: Vec<PlacedNote>,
    /// Those that it is seen to read.
    pub(crate) cells: FxHashSet<ChangedCell>,
}

pub(crate) struct PlacedNote {
    pub(crate) note: Note,
    /// The title of its block, or else the heading above it.
    pub(crate) title: String,
    pub(crate) anchor: Option<String>,
    /// Text that a row's cell shows or hides has none.
    pub(crate) causes: Vec<NoteCause>,
}

/// Gathers the notes of a page.
pub(super) struct NoteTaker<'t, 'a> {
    pub(super) patch: &'t Patch<'a>,
    pub(super) found: PageNotes,
    /// Of the passage at hand.
    title: String,
    anchor: Option<String>,
}

impl Patch<'_> {
    /// For the `versions` of one page, its notes in each patch in which it differs, with that patch's place among `all`.
    pub(crate) fn notes_of_page(all: &[Self], versions: &[Page], computed: &[ComputedPage]) -> Vec<(usize, PageNotes)> {
        all.iter().enumerate().filter_map(|(nth, it)| Some((nth, it.page_notes(versions, computed)?))).collect()
    }

    /// `versions` are those of one page. Gives nothing where it is the same in both of this patch's.
    pub(crate) fn page_notes(&self, versions: &[Page], computed: &[ComputedPage]) -> Option<PageNotes> {
        let sides = self.pair.versions.map(|number| {
            let is_wanted =
                |page: &Page| page.version.as_ref().is_some_and(|it| it.number == number && it.game == self.game());
            versions.iter().zip(computed).find(|(page, _)| is_wanted(page))
        });
        let pages = sides.map(|side| side.map(|(page, _)| page.id));
        let found = PageNotes { pages, rules: Vec::new(), notes: Vec::new(), cells: FxHashSet::default() };
        let [Some(old), Some(new)] = sides else { return (pages != [None, None]).then_some(found) };
        let mut taker = NoteTaker { patch: self, found, title: String::new(), anchor: None };
        let shown = new.1.summary.uses.shown.iter().chain(&old.1.summary.uses.shown);
        let is_own = |is_spoiler: bool| !is_spoiler || new.0.file.front.spoiler.is_some();
        taker.add_rules(shown.filter(|it| is_own(it.1) && self.differs(it.0)).map(|it| it.0));
        taker.passages([old, new].map(|(page, computed)| passages(self.wiki, page, computed)));
        let PageNotes { rules, notes, cells, .. } = &taker.found;
        (!rules.is_empty() || !notes.is_empty() || !cells.is_empty()).then_some(taker.found)
    }
}

impl NoteTaker<'_, '_> {
    pub(super) fn add_rules(&mut self, rules: impl Iterator<Item = DefId>) {
        for rule in rules {
            if !self.found.rules.contains(&rule) {
                self.found.rules.push(rule);
            }
        }
    }

    /// A number that nothing else explains is put down to the page itself.
    pub(super) fn add(&mut self, note: Note, reading: &Reading) {
        let mut causes = self.patch.causes(reading, &mut self.found.cells);
        causes.extend((causes.is_empty() && !reading.uses.is_empty()).then_some(NoteCause::Page));
        self.add_rules(causes.iter().filter_map(|&it| if let NoteCause::Rule(rule) = it { Some(rule) } else { None }));
        self.found.notes.push(PlacedNote { note, title: self.title.clone(), anchor: self.anchor.clone(), causes });
    }

    fn passages(&mut self, sides: [Vec<Passage>; 2]) {
        let program = self.patch.index.program;
        let cells = sides.each_ref().map(|passages| {
            let cells = |passage: &Passage| {
                let first = passage
                    .spans
                    .iter()
                    .find_map(|it| if let PassageSpan::Value(it, _) = it { Some(it) } else { None });
                let scope = passage.block.as_ref().or(first).map_or(&[][..], |it| it.scope);
                // The names that an `include` passes may be the very numbers that move.
                let names = scope.iter().filter(|it| it.numeric().is_none()).map(|it| item::name_of(it, program));
                let key = key_cell((passage.place, Vec::from_iter(passage.texts()), Vec::from_iter(names)));
                let numbers = scope.iter().filter(|it| it.numeric().is_some()).map(key_cell);
                let title = passage.block.map(|it| key_cell(item::title(it.computed)));
                Vec::from_iter([key].into_iter().chain(numbers).chain(title).chain(passage.values().map(row_cell)))
            };
            Vec::from_iter(passages.iter().map(cells))
        });
        let mut pairs = rows::pair([&cells[0], &cells[1]]);
        // What went follows the last passage that stayed.
        let mut order = vec![0; sides[0].len()];
        for pair in &pairs {
            if let [Some(old), Some(new)] = pair.rows {
                order[old] = new + 1;
            }
        }
        (1..order.len()).for_each(|old| order[old] = order[old].max(order[old - 1]));
        pairs.sort_by_key(|pair| (pair.rows[1].or(pair.rows[0].map(|old| order[old])), pair.rows[1].is_some()));
        for pair in pairs {
            let both = [0, 1].map(|side| pair.rows[side].map(|at| &sides[side][at]));
            let Some(passage) = both[1].or(both[0]) else { continue };
            let block_title = passage.block.and_then(|block| item::title(block.computed));
            self.title =
                block_title.or(passage.heading.as_ref().map(|(_, text)| &**text)).unwrap_or_default().to_owned();
            self.anchor = both[1].and_then(|it| Some(it.heading.as_ref()?.0.to_owned()));
            match (both, both.map(|side| side?.block)) {
                (_, [Some(old), Some(new)]) => self.block([old, new]),
                ([Some(old), Some(new)], _) => self.sentences(old, new),
                _ => self.whole(passage, Status::of(&both)),
            }
        }
    }

    /// A passage that came or went.
    fn whole(&mut self, passage: &Passage, status: Status) {
        let text = match passage.block {
            Some(block) => super::blocks::caption(block.computed, self.patch.index.program),
            None if passage.is_heading => String::new(),
            None => passage.text(),
        };
        if !text.is_empty() {
            let parts = vec![NotePart::Text(Phrase::typed(text))];
            let known = Vec::from_iter(passage.is_by_version(self.patch.wiki).then_some(NoteCause::Page));
            let reading = Reading { known, ..Reading::default() };
            self.add(Note { status, form: NoteForm::Sentence, name: Phrase::default(), parts }, &reading);
        }
    }

    /// Each sentence in which a value moved. Its other numbers are left out, so that the eye finds those.
    fn sentences(&mut self, old: &Passage, new: &Passage) {
        if !old.values().zip(new.values()).any(|(old, new)| self.patch.has_moved([old, new])) {
            return;
        }
        let (mut parts, mut reading) = (Vec::new(), Reading::default());
        for pair in old.spans.iter().zip(&new.spans) {
            match pair {
                (PassageSpan::Value(before, old), PassageSpan::Value(after, new)) => {
                    if let (true, Computed::Inline(result)) = (self.patch.has_moved([old, new]), after.computed) {
                        parts.push(NotePart::between(Phrase::default(), [Some(old), Some(new)]));
                        reading.add([*before, *after], &result.line);
                    } else {
                        let is_label = new.value.as_label().is_some() && new.names().len() < 2;
                        let is_name = is_label || after.scope.contains(&new.value);
                        parts.push(NotePart::Text(if is_name { new.phrase() } else { Phrase::typed("…") }));
                    }
                }
                (_, &PassageSpan::Text(mut text)) => {
                    while let Some(end) = sentence_end(text) {
                        parts.push(NotePart::Text(Phrase::typed(&text[..end])));
                        self.sentence(std::mem::take(&mut parts), &std::mem::take(&mut reading));
                        text = &text[end..];
                    }
                    parts.push(NotePart::Text(Phrase::typed(text)));
                }
                (PassageSpan::Text(_), PassageSpan::Value(..)) => {}
            }
        }
        self.sentence(parts, &reading);
    }

    fn sentence(&mut self, parts: Vec<NotePart>, reading: &Reading) {
        if !reading.uses.is_empty() {
            self.add(
                Note { status: Status::Changed, form: NoteForm::Sentence, name: Phrase::default(), parts },
                reading,
            );
        }
    }
}

impl<'r> Reading<'r> {
    /// One line of a directive, which each version evaluated with its own names.
    pub(super) fn add(&mut self, sides: [Published; 2], line: &'r LineText) {
        self.uses.push(&line.uses);
        self.values.extend(sides.iter().flat_map(|side| side.scope).map(Value::clone));
        let code = || format!("{}\n{}", line.source, lines_with(sides[1].directive.text.text(), &["let"]));
        self.known.extend((line.uses.version && asks_for_version(&code())).then_some(NoteCause::Page));
    }
}
