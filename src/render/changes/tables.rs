//! The rows and cells of data tables that a game's list of changes may show.
//!
//! It has only columns that its quotable pages read. Where a spoiler or an unlisted page reads the table too, or a row
//! has no page while others do, it has only the cells that a quotable page is seen to read. That is known by keys, so
//! there the rows of a repeated key are told only as the pages show them.

use rustc_hash::FxHashSet;

use super::UNFOLDED_NOTES;
use super::game::{Effect, Effects};
use super::topic::{NoteSource, Topic, note_variable, tally};
use crate::compare::{ChangeStatus, ChangedKey, NoteCause, PageNotes, Patch};
use crate::directive::Input;
use crate::formula::TableId;
use crate::render::Renderer;
use crate::wiki::columns::Column;
use crate::wiki::routes::{Page, PageId, Target};

/// Of the numbers that the rows of one key move.
const EXAMPLES: usize = 2;
/// A number that reaches more may not read this row at all.
const MOST_CAUSES: usize = 4;

/// What the site's pages read of its tables.
#[derive(Default)]
pub(super) struct TableReads {
    public: FxHashSet<Column>,
    /// By spoilers and unlisted pages.
    private: FxHashSet<Column>,
    with_row_pages: FxHashSet<TableId>,
}

impl TableReads {
    pub(super) fn new(renderer: &Renderer) -> Self {
        let mut reads = Self::default();
        for page in renderer.routes.pages() {
            let summary = &renderer.overview[page.id].summary;
            let is_public = page.is_quotable() && !summary.layout.directives.iter().any(|placed| placed.is_spoiler);
            if is_public { &mut reads.public } else { &mut reads.private }.extend(&summary.uses.columns);
            reads.with_row_pages.extend(page.row.as_ref().map(|row| row.id.table));
        }
        reads
    }
}

/// Tables, keys and columns are given by their places in the patch.
pub(super) struct PublicCells {
    /// For each table, and each of its keys, the columns.
    columns: Vec<Vec<Vec<usize>>>,
    /// Likewise, the page of the key's row.
    pages: Vec<Vec<Option<PageId>>>,
}

impl PublicCells {
    pub(super) fn new(renderer: &Renderer, reads: &TableReads, patch: &Patch, quotable: &[&PageNotes]) -> Self {
        let (routes, tables) = (renderer.routes, renderer.program.tables());
        let mut cells = Self { columns: Vec::new(), pages: Vec::new() };
        let mut is_hidden = Vec::new();
        for table in &patch.tables {
            let own = reads.public.iter().filter(|&&(id, _)| table.is_version(id));
            let read = Vec::from_iter(own.filter_map(|&(id, column)| table.column(&tables[id], column)));
            let is_open = !reads.private.iter().any(|&(id, _)| table.is_version(id));
            let has_pages = reads.with_row_pages.iter().any(|&id| table.is_version(id));
            let pages = |key: &ChangedKey| {
                Vec::from_iter(key.rows().flat_map(|row| routes.pages_of_row(row)).map(|&it| &routes[it]))
            };
            let pages: Vec<Vec<&Page>> = table.keys.iter().map(pages).collect();
            let first =
                Vec::from_iter(pages.iter().map(|pages| pages.iter().find(|it| it.is_quotable()).map(|it| it.id)));
            let columns = first
                .iter()
                .map(|page| if is_open && (page.is_some() || !has_pages) { read.clone() } else { Vec::new() });
            let hides = |(nth, key): (usize, &ChangedKey)| {
                !pages[nth].is_empty() && first[nth].is_none() || key.is_repeated && !is_open
            };
            is_hidden.push(Vec::from_iter(table.keys.iter().enumerate().map(hides)));
            cells.columns.push(columns.collect());
            cells.pages.push(first);
        }
        for &(table, key, column) in quotable.iter().flat_map(|notes| &notes.cells) {
            let columns = &mut cells.columns[table][key];
            columns.extend((!is_hidden[table][key] && !columns.contains(&column)).then_some(column));
        }
        cells
    }

    pub(super) fn has_key(&self, table: usize, key: usize) -> bool {
        !self.columns[table][key].is_empty()
    }
}

impl Renderer<'_> {
    /// Rows that changed come before those that went and came. A short list is not folded.
    pub(super) fn table_topic(
        &self,
        patch: &Patch,
        place: usize,
        cells: &PublicCells,
        effects: &Effects,
    ) -> Option<Topic> {
        let (table, words, mut keys) = (&patch.tables[place], &self.theme.words, Vec::new());
        let mut statuses = Vec::new();
        for (nth, key) in table.keys.iter().enumerate().filter(|&(nth, _)| cells.has_key(place, nth)) {
            let mut notes = table.notes(key, |column| cells.columns[place][nth].contains(&column));
            notes.sort_by_key(|note| note.status);
            statuses.extend(notes.iter().map(|note| note.status));
            let Some(status) = notes.first().map(|note| note.status) else { continue };
            let page = cells.pages[place][nth].map(|page| self.routes.listed_in(Target::Page(page), self.language));
            let link = || page.map(|page| self.navigation.link(page));
            let source = || Some(NoteSource { page: link(), is_name: true, ..NoteSource::default() });
            let mut variables = Vec::from_iter(notes.iter().map(|note| note_variable(note, source(), words)));

            // A number that only repeats a cell says nothing more.
            let mut told = FxHashSet::from_iter(notes.iter().flat_map(|note| note.values()));
            let moved = effects.get(&NoteCause::Key { table: place, key: nth }).into_iter().flatten();
            let most_causes = if status == ChangeStatus::Changed { MOST_CAUSES } else { 1 };
            let is_sure = |(_, it): &&Effect| it.note.status == ChangeStatus::Changed && it.causes.len() <= most_causes;
            let mut moved = Vec::from_iter(moved.filter(is_sure));
            moved.sort_by_key(|(_, it)| it.causes.len());
            let news =
                moved.into_iter().filter(|(_, it)| it.note.values().filter(|&value| told.insert(value)).count() > 0);
            let effect = |&effect| self.effect(effect, NoteSource { is_effect: true, ..NoteSource::default() }, true);
            variables.extend(news.take(EXAMPLES).map(effect));
            keys.push((status, variables));
        }
        keys.sort_by_key(|(status, _)| *status);
        let rows = Vec::from_iter(keys.into_iter().flat_map(|(_, variables)| variables));
        let of_whole = effects.get(&NoteCause::Table(place)).map_or(&[][..], Vec::as_slice);
        let mut topic =
            self.with_effects(Topic { title: Input::readable(table.name), ..Topic::default() }, of_whole, false);
        if rows.len() > UNFOLDED_NOTES {
            topic.summary = tally(statuses.into_iter(), words);
            topic.rest.splice(..0, rows);
        } else {
            topic.notes.splice(..0, rows);
        }
        (!topic.notes.is_empty() || !topic.rest.is_empty()).then_some(topic)
    }
}
