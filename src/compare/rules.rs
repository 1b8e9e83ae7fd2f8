//! Tells whether a calculator's code and data are the same on both sides, which spares trying it.

use std::sync::OnceLock;

use super::calculator::Live;
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::{fingerprint, words};
use crate::formula::{DefId, Program, Uses, Value};

/// The fingerprints of a program's definitions and tables, each made once.
pub(super) struct Rules {
    definitions: Vec<OnceLock<u64>>,
    tables: Vec<OnceLock<u64>>,
}

impl Rules {
    pub(super) fn new(program: &Program) -> Self {
        let cells = |count| vec![OnceLock::new(); count];
        Self { definitions: cells(program.definitions().len()), tables: cells(program.tables().len()) }
    }

    /// Of all that a line's results depend on. Comments, spacing and the order of definitions play no part.
    pub(super) fn of_line(&self, live: &Live) -> u64 {
        self.fingerprint(live, [&live.line.text.uses], (&live.line.text.source, &["let"]))
    }

    /// Of all that the ranges of a calculator's inputs depend on.
    pub(super) fn of_inputs(&self, live: &Live) -> u64 {
        self.fingerprint(live, live.calculator.form.uses().iter(), ("", &["let", "input"]))
    }

    fn fingerprint<'a>(
        &self,
        live: &Live<'a>,
        uses: impl IntoIterator<Item = &'a Uses> + Clone,
        (expression, keys): (&str, &[&str]),
    ) -> u64 {
        let Live { program, calculator, version, .. } = *live;
        let (definitions, mut tables) = program.reach(uses.clone());
        let outer = || calculator.outer.iter().map(|(_, value)| value);
        tables
            .extend(outer().filter_map(|value| if let Value::Table(table) = value { Some(table.index) } else { None }));
        let definition =
            |id: DefId| *self.definitions[id.0 as usize].get_or_init(|| code(program.definition(id).text.text()));
        let table = |index: usize| {
            let table = &program.tables()[index];
            *self.tables[index].get_or_init(|| fingerprint((&table.name, &table.since, &table.columns, table.rows())))
        };
        let mut reached: Vec<u64> =
            definitions.into_iter().map(definition).chain(tables.into_iter().map(table)).collect();
        reached.sort_unstable();
        // `since` and `in_version` also depend on which versions there are, and on the other games' defaults.
        let is_versioned = uses.into_iter().any(|uses| program.is_versioned(uses));
        let games: Vec<_> = program.versions().iter().map(|game| (&game.game, &game.versions, game.default)).collect();
        let version = is_versioned.then(|| (version.map(|version| &version.label), games));
        let own = (code(expression), code(&lines_with(&calculator.form.text, keys)));
        fingerprint((own, reached, outer().collect::<Vec<_>>(), version))
    }
}

fn code(text: &str) -> u64 {
    fingerprint(words(&Excerpt::new(FileId::default(), 0, text)).into_iter().map(|(word, _)| word).collect::<Vec<_>>())
}

/// The lines of a block that have one of `keys`, with the indented lines that continue them.
fn lines_with(block: &str, keys: &[&str]) -> String {
    let mut is_wanted = false;
    let wanted = |line: &&str| {
        let has_key = keys.iter().any(|key| line.trim_start().starts_with(key));
        is_wanted = has_key || is_wanted && line.starts_with(char::is_whitespace);
        is_wanted
    };
    block.split_inclusive('\n').filter(wanted).collect()
}
