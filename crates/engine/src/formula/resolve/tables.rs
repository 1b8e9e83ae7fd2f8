//! A program's data tables.

use std::ops::{Deref, Index};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::versions::GameVersions;
use crate::diagnostic::Diagnostic;
use crate::formula::value::{Table, TableData, TableId, identifier};

/// In the order in which they were given.
#[derive(Debug, Default)]
pub struct Tables {
    all: Vec<Arc<Table>>,
    places: FxHashMap<TableId, usize>,
}

impl Tables {
    /// Gives `false` for a second table of one name. That is an error once something names it.
    pub(super) fn add(&mut self, table: Arc<Table>) -> bool {
        let place = *self.places.entry(table.id).or_insert(self.all.len());
        let Some(twin) = self.all.get_mut(place) else {
            self.all.push(table);
            return true;
        };
        let clash = Diagnostic::error(table.span, format!("two data tables are named `{}`", table.name));
        let error = Some(clash.related(twin.span, "the other one").help("rename one of the files"));
        let (name, game, since) = (table.name.clone(), table.game.clone(), table.since.clone());
        *twin = Arc::new(Table::new(TableData { name, game, since, error, span: twin.span, ..TableData::default() }));
        false
    }

    pub fn find(&self, id: TableId) -> Option<&Arc<Table>> {
        self.places.get(&id).map(|&place| &self.all[place])
    }
}

impl Index<TableId> for Tables {
    type Output = Arc<Table>;

    fn index(&self, id: TableId) -> &Arc<Table> {
        &self.all[self.places[&id]]
    }
}

impl Deref for Tables {
    type Target = [Arc<Table>];

    fn deref(&self) -> &[Arc<Table>] {
        &self.all
    }
}

impl TableData {
    /// Settles what a file's `@suffix` means. Other errors wait until something names the table, but one for no
    /// version would never be named.
    pub fn in_versions(&mut self, games: &[GameVersions]) -> Result<(), Diagnostic> {
        match (&self.since, games.iter().find(|versions| versions.game == self.game)) {
            (Some(suffix), None) => (self.name, self.since) = (format!("{}@{}", self.name, identifier(suffix)), None),
            (Some(suffix), Some(game)) if game.position(suffix).is_none() && self.error.is_none() => {
                let message =
                    format!("this table is named for version `{suffix}`, which `{}` does not have", game.game);
                let help = format!("rename the file; the versions are {}", game.versions.join(", "));
                return Err(Diagnostic::error(self.span, message).help(help));
            }
            _ => {}
        }
        Ok(())
    }
}
