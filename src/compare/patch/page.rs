//! What differs on one page between two versions.

use rustc_hash::FxHashSet;

use super::causes::{ChangedCell, NoteCause, NoteInputs};
use super::passages::{PageVersion, Passage, PassageSpan, asks_for_version};
use super::{NoteForm, NotePart, Patch, PatchNote};
use crate::compare::rules::lines_with;
use crate::compare::surroundings::sentence_end;
use crate::compare::{ChangeStatus, item};
use crate::directive::{Computed, LineText};
use crate::formula::{DefId, Value};
use crate::page::{ComputedPage, Published};
use crate::wiki::routes::{Page, PageId};
use crate::words::Phrase;

#[derive(Default)]
pub(crate) struct PageNotes {
    /// In the older and the newer version. A page that only one has gets no notes.
    pub(crate) pages: [Option<PageId>; 2],
    /// The formulas whose rule differs, and that it shows, has in a calculator, or has a number of that moved.
    pub(crate) rules: Vec<DefId>,
    pub(crate) calculators: Vec<RuleInCalculator>,
    /// In the order of the page.
    pub(crate) notes: Vec<PlacedNote>,
    /// Those that it is seen to read.
    pub(crate) cells: FxHashSet<ChangedCell>,
}

/// Where a reader can try a rule that differs.
pub(crate) struct RuleInCalculator {
    pub(crate) rule: DefId,
    /// Of the heading above the calculator, in each version.
    pub(crate) anchors: [Option<String>; 2],
}

pub(crate) struct PlacedNote {
    pub(crate) note: PatchNote,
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
    pub(super) anchors: [Option<String>; 2],
}

impl Patch<'_> {
    /// For the `versions` of one page, its notes in each patch in which it differs, with that patch's place among `all`.
    pub(crate) fn notes_of_page(all: &[Self], versions: &[Page], computed: &[ComputedPage]) -> Vec<(usize, PageNotes)> {
        let game = versions[0].version.as_ref().map(|version| version.game.as_str());
        let own = all.iter().enumerate().filter(|(_, patch)| Some(patch.game()) == game);
        let (steps, longer): (Vec<_>, Vec<_>) = own.partition(|(_, patch)| patch.is_step());
        let Some((_, first)) = steps.first() else { return Vec::new() };
        let read = |(page, computed)| PageVersion::new(first.wiki, first.index.program, page, computed);
        let versions = Vec::from_iter(versions.iter().zip(computed).map(read));
        let notes = |(place, patch): (usize, &Self)| Some((place, patch.notes_between(&versions)?));
        let mut found = Vec::from_iter(steps.into_iter().filter_map(notes));
        // Most pages differ in few steps or none, and so cannot differ across the others.
        let may_differ = |(_, patch): &(usize, &Self)| found.iter().any(|&(step, _)| patch.has_step(&all[step]));
        found.append(&mut longer.into_iter().filter(may_differ).filter_map(notes).collect());
        found.sort_by_key(|&(place, _)| place);
        found
    }

    fn notes_between(&self, versions: &[PageVersion]) -> Option<PageNotes> {
        let sides = self.pair.versions.map(|number| {
            versions.iter().find(|it| it.page.version.as_ref().is_some_and(|version| version.number == number))
        });
        let found = PageNotes { pages: sides.map(|side| side.map(|it| it.page.id)), ..PageNotes::default() };
        let [Some(old), Some(new)] = sides else { return (found.pages != [None, None]).then_some(found) };
        let mut taker = NoteTaker { patch: self, found, title: String::new(), anchors: [None, None] };
        let shown = new.computed.summary.uses.shown.iter().chain(&old.computed.summary.uses.shown);
        let is_own = |is_spoiler: bool| !is_spoiler || new.page.file.front.spoiler.is_some();
        taker.add_rules(shown.filter(|it| is_own(it.1) && self.differs(it.0)).map(|it| it.0));
        old.paired_with(new).into_iter().for_each(|both| taker.passage(both));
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
    pub(super) fn add(&mut self, note: PatchNote, read_from: &NoteInputs) {
        let mut causes = self.patch.causes(read_from, &mut self.found.cells);
        causes.extend((causes.is_empty() && !read_from.uses.is_empty()).then_some(NoteCause::Page));
        self.add_rules(causes.iter().filter_map(|&it| if let NoteCause::Rule(rule) = it { Some(rule) } else { None }));
        self.found.notes.push(PlacedNote { note, title: self.title.clone(), anchor: self.anchors[1].clone(), causes });
    }

    fn passage(&mut self, both: [Option<&Passage>; 2]) {
        let Some(passage) = both[1].or(both[0]) else { return };
        self.title = passage.heading.as_ref().map(|(_, text)| text.clone()).unwrap_or_default();
        self.anchors = both.map(|side| Some(side?.heading.as_ref()?.0.to_owned()));
        match (both, both.map(|side| side?.block)) {
            (_, [Some(old), Some(new)]) => {
                item::title(new.computed).inspect(|&title| title.clone_into(&mut self.title));
                self.block([old, new]);
            }
            ([Some(old), Some(new)], _) if old.place == new.place => self.sentences(old, new),
            ([Some(_), Some(_)], _) => {}
            _ => self.whole(passage, ChangeStatus::of(&both)),
        }
    }

    /// A passage that came or went.
    fn whole(&mut self, passage: &Passage, status: ChangeStatus) {
        let text = match passage.block {
            Some(block) => super::blocks::caption(block.computed, self.patch.index.program),
            None if passage.is_heading => String::new(),
            None => passage.text(),
        };
        if !text.is_empty() {
            let parts = vec![NotePart::Text(Phrase::typed(text))];
            let known = Vec::from_iter(passage.is_by_version(self.patch.wiki).then_some(NoteCause::Page));
            let read_from = NoteInputs { known, ..NoteInputs::default() };
            self.add(PatchNote { status, form: NoteForm::Sentence, name: Phrase::default(), parts }, &read_from);
        }
    }

    /// Each sentence in which a value moved. Its other numbers are left out, so that the eye finds those.
    fn sentences(&mut self, old: &Passage, new: &Passage) {
        if !old.values().zip(new.values()).any(|(old, new)| self.patch.has_moved([old, new])) {
            return;
        }
        let (mut parts, mut read_from) = (Vec::new(), NoteInputs::default());
        for pair in old.spans.iter().zip(&new.spans) {
            match pair {
                (PassageSpan::Value(before, old), PassageSpan::Value(after, new)) => {
                    if let (true, Computed::Inline(result)) = (self.patch.has_moved([old, new]), after.computed) {
                        parts.push(NotePart::between(Phrase::default(), [Some(old), Some(new)]));
                        read_from.add([*before, *after], &result.line);
                    } else {
                        let is_label = new.value.as_label().is_some() && new.names().len() < 2;
                        let is_name = is_label || after.scope.contains(&new.value);
                        parts.push(NotePart::Text(if is_name { new.phrase() } else { Phrase::typed("…") }));
                    }
                }
                (_, &PassageSpan::Text(mut text)) => {
                    while let Some(end) = sure_sentence_end(text) {
                        parts.push(NotePart::Text(Phrase::typed(&text[..end])));
                        self.sentence(std::mem::take(&mut parts), &std::mem::take(&mut read_from));
                        text = &text[end..];
                    }
                    parts.push(NotePart::Text(Phrase::typed(text)));
                }
                (PassageSpan::Text(_), PassageSpan::Value(..)) => {}
            }
        }
        self.sentence(parts, &read_from);
    }

    fn sentence(&mut self, parts: Vec<NotePart>, read_from: &NoteInputs) {
        if !read_from.uses.is_empty() {
            self.add(
                PatchNote { status: ChangeStatus::Changed, form: NoteForm::Sentence, name: Phrase::default(), parts },
                read_from,
            );
        }
    }
}

/// Not at a full stop that may end an abbreviation, as in `e.g. a`, `z. B.` or `Lv. 5`.
fn sure_sentence_end(text: &str) -> Option<usize> {
    let mut end = 0;
    loop {
        end += sentence_end(&text[end..])?;
        let Some(before) = text[..end].strip_suffix('.') else { return Some(end) };
        let last_word = before.rsplit_once([' ', '\n', '.', '(']).map_or("", |(_, word)| word);
        let is_letter = last_word.chars().count() == 1 && last_word.starts_with(char::is_alphabetic);
        if !is_letter && !text[end..].trim_start().starts_with(|next: char| next.is_lowercase() || next.is_numeric()) {
            return Some(end);
        }
    }
}

impl<'r> NoteInputs<'r> {
    /// One line of a directive, which each version evaluated with its own names.
    pub(super) fn add(&mut self, sides: [Published; 2], line: &'r LineText) {
        self.uses.push(&line.uses);
        self.values.extend(sides.iter().flat_map(|side| side.scope).map(Value::clone));
        let code = || format!("{}\n{}", line.source, lines_with(sides[1].directive.text.text(), &["let"]));
        self.known.extend((line.uses.version && asks_for_version(&code())).then_some(NoteCause::Page));
    }
}
