//! Which formulas, columns and rows a calculator can reach, at any setting of its inputs.
//!
//! A label cannot be computed, but for `concat`: it is written in a formula, or comes from an input,
//! a variable of the page or a cell. So where a table has labels for keys and is only ever looked
//! up, as `items[name]`, the rows that can be reached are those of the labels that can be. Any other
//! table is needed whole.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::columns::{Column, TableIndex, columns_of, leaves};
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::Calculator;
use crate::formula::syntax::words;
use crate::formula::{Definition, Domain, Table, TableId, TokenKind, Uses, Value, identifier};

/// Of those that a page carries.
const MOST_VALUES: usize = 400;

pub(crate) struct Reach<'a> {
    pub(crate) definitions: Vec<&'a Definition>,
    /// In the order of their ids.
    pub(crate) tables: Vec<ReachedTable<'a>>,
}

pub(crate) struct ReachedTable<'a> {
    pub(crate) table: &'a Table,
    /// Ascending, as `rows` are.
    pub(crate) columns: Vec<usize>,
    /// `None` for all of them.
    pub(crate) rows: Option<Vec<usize>>,
}

/// The rows of each table, where not all are reached.
type RowsByTable = BTreeMap<TableId, Option<BTreeSet<usize>>>;

/// Some lines of a calculator, with their `let`s.
pub(crate) struct CalculatorPart<'p> {
    pub(crate) text: &'p str,
    pub(crate) uses: &'p [Uses],
    /// What the inputs may be.
    pub(crate) choices: &'p [Value],
    /// Where more values than this would have to be followed, every row counts as reached.
    pub(crate) most_values: usize,
}

impl<'a> Reach<'a> {
    pub(crate) fn of(index: &TableIndex<'a>, calculator: &Calculator) -> Self {
        let domains = calculator.inputs.iter().map(|input| &input.domain);
        let lists = domains.filter_map(|domain| if let Domain::Choices(list) = domain { Some(list) } else { None });
        let choices: Vec<Value> = lists.clone().flat_map(|list| list.iter()).take(MOST_VALUES + 1).cloned().collect();
        let (text, uses) = (&calculator.form.code(), calculator.form.uses());
        let mut reach = Self::of_part(
            index,
            calculator,
            &CalculatorPart { text, uses, choices: &choices, most_values: MOST_VALUES },
        );
        let is_listed = |table: &Table| lists.clone().any(|list| list.table().is_some_and(|it| it.id == table.id));
        reach.tables.iter_mut().filter(|reached| is_listed(reached.table)).for_each(|reached| reached.rows = None);
        reach
    }

    pub(crate) fn of_part(index: &TableIndex<'a>, calculator: &Calculator, part: &CalculatorPart) -> Self {
        let program = index.program;
        let (definitions, named) = program.reach(part.uses);
        let definitions: Vec<_> = definitions.into_iter().map(|id| program.definition(id)).collect();
        let uses: Vec<&Uses> = part.uses.iter().collect();
        let outer: Vec<Value> = calculator.outer.iter().map(|(_, value)| value.clone()).collect();
        let columns = index.columns(&uses, &[&outer, part.choices].concat());
        let reads = || uses.iter().copied().chain(definitions.iter().map(|it| &it.uses)).map(|uses| &uses.reads);

        let bare = if named.is_empty() { FxHashSet::default() } else { bare_names(&definitions, part.text) };
        let is_whole = |table: &Table| {
            reads().any(|reads| reads.makes_labels)
                || bare.contains(&identifier(&table.name))
                || !table.has_only_label_keys()
        };
        let is_in_force = |table: &&Table| {
            let in_force = program.table_in(&table.game, &table.name, |game| calculator.versions[game]);
            in_force.is_none_or(|other| other.id == table.id) || bare.contains("in_version")
        };
        let in_force = named.iter().map(|&table| &*program.tables()[table]).filter(is_in_force);
        let mut rows: RowsByTable = in_force.map(|table| (table.id, (!is_whole(table)).then(BTreeSet::new))).collect();
        let labels = reads().flat_map(|reads| &reads.labels).chain(part.choices);
        if follow(&mut rows, labels.chain(&outer), index, &columns, part.most_values).is_none() {
            rows.values_mut().for_each(|rows| *rows = None);
        }

        for &(table, _) in &columns {
            rows.entry(table).or_insert_with(|| Some(BTreeSet::new()));
        }
        for value in leaves(&outer) {
            if let Value::Table(table) = value {
                rows.insert(table.id, None);
            } else if let Some(row) = value.row() {
                rows.get_mut(&row.table).into_iter().flatten().for_each(|rows| _ = rows.insert(row.position));
            }
        }
        let table = |(table, rows): (TableId, Option<BTreeSet<usize>>)| ReachedTable {
            table: &program.tables()[table],
            columns: columns_of(&columns, table),
            rows: rows.map(Vec::from_iter),
        };
        Self { tables: rows.into_iter().map(table).collect(), definitions }
    }
}

/// Adds the row of each label, and then of each label in those rows. `None` where that leads too far.
fn follow<'v>(
    rows: &mut RowsByTable,
    values: impl Iterator<Item = &'v Value>,
    index: &TableIndex<'v>,
    columns: &BTreeSet<Column>,
    most: usize,
) -> Option<()> {
    if rows.values().all(Option::is_none) {
        return Some(());
    }
    let tables = index.program.tables();
    let whole = rows.iter().filter(|(_, rows)| rows.is_none()).flat_map(|(&table, _)| tables[table].rows());
    let mut pending: Vec<&Value> = values.chain(whole).take(most + 1).collect();
    let mut left = most.checked_sub(pending.len())?;
    while let Some(value) = pending.pop() {
        let known = pending.len();
        if let Value::Table(_) = value {
            return None;
        } else if let Some(row) = value.row() {
            let cell = |column| tables[row.table].cell(row.position, column);
            pending.extend(columns_of(columns, row.table).into_iter().map(cell));
        } else if let Some(contents) = value.contents() {
            pending.extend(contents.values());
        } else if value.as_label().is_some() {
            for (table, rows) in rows.iter_mut().filter_map(|(&table, rows)| Some((&tables[table], rows.as_mut()?))) {
                let found = table.rows_of_key(value).into_iter().map(|row| row as usize);
                pending.extend(found.filter(|&row| rows.insert(row)).map(|row| &table.rows()[row]));
            }
        }
        left = left.checked_sub(pending.len() - known)?;
    }
    Some(())
}

/// The names that stand anywhere but before a `[` or as a parameter's domain.
fn bare_names(definitions: &[&Definition], block: &str) -> FxHashSet<String> {
    // Line by line, since a title is no formula, and may have a quotation mark of its own.
    let lines: Vec<_> = block.lines().map(|line| Excerpt::new(FileId::default(), 0, line)).collect();
    let mut names = FxHashSet::default();
    for words in definitions.iter().map(|definition| &definition.text).chain(&lines).map(words) {
        let word = |at: usize| words.get(at).map_or("", |(word, _)| *word);
        for (at, (text, token)) in words.iter().enumerate() {
            if token.kind == TokenKind::Label && text.contains('{') {
                // Any word of a label's `{expression}` may be a name.
                names.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned));
            } else if matches!(token.kind, TokenKind::Name | TokenKind::Dice) && word(at + 1) != "[" {
                let start = if word(at.wrapping_sub(1)) == "." { at.wrapping_sub(2) } else { at };
                let is_domain = word(start.wrapping_sub(1)) == ":"
                    && ["(", ","].contains(&word(start.wrapping_sub(3)))
                    && [",", ")", "="].contains(&word(at + 1));
                names.extend((!is_domain).then(|| (*text).to_owned()));
            }
        }
    }
    names
}
