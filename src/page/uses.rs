//! Sums up what a page uses, as it is evaluated.

use rustc_hash::FxHashSet;

use crate::diagnostic::Span;
use crate::directive::{Body, Computed};
use crate::formula::{DefId, TableId, Uses, Value};
use crate::wiki::PageUses;
use crate::wiki::columns::{TableIndex, table_of};

pub(super) struct UsesCollector<'w> {
    index: &'w TableIndex<'w>,
    /// Each text, with the tables of the rows around it. The rounds of a `:::for` use the same.
    seen: FxHashSet<(Span, Vec<TableId>)>,
    pub(super) uses: PageUses,
}

impl<'w> UsesCollector<'w> {
    pub(super) fn new(index: &'w TableIndex<'w>) -> Self {
        Self { index, seen: FxHashSet::default(), uses: PageUses::default() }
    }

    /// The expressions of the text `at`, with the values of the names around it.
    pub(super) fn expressions(&mut self, at: Span, uses: &[&Uses], values: &[Value]) {
        let names_nothing =
            values.is_empty() && uses.iter().all(|uses| uses.calls.is_empty() && uses.tables.is_empty());
        if !names_nothing && self.seen.insert((at, values.iter().filter_map(table_of).collect())) {
            self.uses.called.extend(uses.iter().flat_map(|uses| &uses.calls).map(|&(_, formula)| formula));
            self.uses.columns.extend(self.index.columns(uses, values));
        }
    }

    /// A `data` table shows every column, and names none.
    pub(super) fn result(&mut self, computed: &Computed) {
        if let Computed::Table(figure) = computed
            && let Body::Data { columns, .. } = &figure.body
        {
            let named = computed.uses().into_iter().flat_map(|uses| &uses.tables);
            for &table in named.filter(|&&table| self.index.program.tables()[table].columns == *columns) {
                self.uses.columns.extend((0..columns.len()).map(|column| (table, column)));
            }
        }
    }

    /// A `character` block shows its character as a `formula` block does a formula.
    pub(super) fn character(&mut self, character: DefId, is_spoiler: bool, has_anchors: bool) {
        self.uses.shown.push((character, is_spoiler));
        self.uses.anchored.extend(has_anchors.then_some(character));
    }

    /// A `formula` block that the page shows.
    pub(super) fn formulas(&mut self, block: Span, is_spoiler: bool, has_anchors: bool) {
        for (definition, is_own) in self.index.program.shown_in(block) {
            self.uses.shown.push((definition.id, is_spoiler));
            self.uses.anchored.extend((has_anchors && is_own).then_some(definition.id));
            self.expressions(definition.span, &[&definition.uses], &[]);
        }
    }
}
