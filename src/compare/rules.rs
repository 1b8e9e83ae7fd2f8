//! Tells whether a calculator's line reads the same code and cells on both sides, which spares trying it.

use std::slice;

use sourcedive_engine::hash::fingerprint;

use super::calculator::CalculatorLine;
use super::item::name_of;
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::Calculator;
use crate::formula::syntax::words;
use crate::formula::{Domain, Value};
use crate::wiki::columns::TableIndex;
use crate::wiki::reach::{CalculatorPart, Reach, ReachedTable};

/// Past this many, a line counts as reading every row.
const MOST_VALUES: usize = 2000;

/// At every setting of the inputs.
pub(super) fn agree(sides: [&CalculatorLine; 2]) -> bool {
    let places = sides.map(CalculatorLine::inputs_read);
    let inputs =
        || sides.iter().zip(&places).flat_map(|(live, read)| read.iter().map(|&at| &live.calculator.inputs[at]));
    let lists = inputs().filter_map(|input| if let Domain::Choices(list) = &input.domain { Some(list) } else { None });
    let choices: Vec<Value> = lists.flat_map(|list| list.iter()).take(MOST_VALUES + 1).cloned().collect();
    if inputs().all(|input| !input.is_dependent) && are_plain(&choices) {
        return agree_at(sides, &choices);
    }
    // What the inputs may be is then part of the rule.
    let read_by = |live: &CalculatorLine| {
        read(live, &code_of(live, &["let", "input"]), &Reach::of(&TableIndex::new(live.program), live.calculator))
    };
    read_by(sides[0]) == read_by(sides[1])
}

/// Where the inputs take any of `choices`.
pub(super) fn agree_at(sides: [&CalculatorLine; 2], choices: &[Value]) -> bool {
    let read_by = |live: &CalculatorLine| {
        let (text, uses) = (&code_of(live, &["let"]), slice::from_ref(&live.line.text.uses));
        let part = CalculatorPart { text, uses, choices, most_values: MOST_VALUES };
        read(live, text, &Reach::of_part(&TableIndex::new(live.program), live.calculator, &part))
    };
    are_plain(choices) && read_by(sides[0]) == read_by(sides[1])
}

/// A row belongs to one side's tables, and means nothing to the other.
fn are_plain(choices: &[Value]) -> bool {
    choices.len() <= MOST_VALUES && choices.iter().all(Value::is_plain)
}

fn code_of(live: &CalculatorLine, keys: &[&str]) -> String {
    format!("{}\n{}", live.line.text.source, lines_with(&live.calculator.form.code(), keys))
}

/// A fingerprint of all that is read. Comments, spacing and the order of definitions play no part.
fn read(live: &CalculatorLine, code: &str, reach: &Reach) -> u64 {
    let own = Excerpt::new(FileId::default(), 0, code);
    let texts = reach.definitions.iter().map(|definition| &definition.text).chain([&own]);
    let texts: Vec<Vec<&str>> = texts.map(|text| words(text).into_iter().map(|(word, _)| word).collect()).collect();
    let cells = |ReachedTable { table, columns, rows }: &ReachedTable| {
        let column = |&at: &usize| fingerprint((&table.columns[at], table.fingerprint(at, rows.as_deref())));
        fingerprint((&table.name, unordered(columns.iter().map(column))))
    };
    // A version of a table that is not in force has no rows here.
    let tables = reach.tables.iter().filter(|reached| reached.rows.as_ref().is_none_or(|rows| !rows.is_empty()));
    // A row's cells are among those of its table. A character comes last, and the inputs take the place of its fields.
    let Calculator { outer, form, .. } = live.calculator;
    let outer = outer[..outer.len() - usize::from(form.character.is_some())].iter().map(|(_, value)| {
        if value.row().is_some() { Value::label(&name_of(value, live.program)) } else { value.clone() }
    });
    let asks_for_version = texts.iter().flatten().any(|word| ["version", "since", "in_version"].contains(word));
    let versions = asks_for_version.then(|| {
        let games = live.program.versions().iter().map(|game| (&game.game, &game.versions));
        (games.collect::<Vec<_>>(), &live.calculator.versions, Vec::from_iter(tables.clone().map(|it| &it.table.since)))
    });
    fingerprint((unordered(texts.iter().map(fingerprint).chain(tables.map(cells))), Vec::from_iter(outer), versions))
}

fn unordered(fingerprints: impl Iterator<Item = u64>) -> u64 {
    fingerprints.fold(0, u64::wrapping_add)
}

/// The lines of a block that have one of `keys`, with the indented lines that continue them.
pub(super) fn lines_with(block: &str, keys: &[&str]) -> String {
    let mut is_wanted = false;
    let wanted = |line: &&str| {
        let has_key = keys.iter().any(|key| line.trim_start().starts_with(key));
        is_wanted = has_key || is_wanted && line.starts_with(char::is_whitespace);
        is_wanted
    };
    block.split_inclusive('\n').filter(wanted).collect()
}
