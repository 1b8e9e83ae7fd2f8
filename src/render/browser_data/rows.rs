//! Which formulas and rows a calculator can reach, at any setting of its inputs.
//!
//! A label cannot be computed, but for `concat`: it is written in a formula, or comes from an input,
//! a variable of the page or a cell. So where a table has labels for keys and is only ever looked
//! up, as `items[name]`, the rows that can be reached are those of the labels that can be. Any other
//! table is needed whole.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Publisher;
use crate::browser::datum;
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::{Calculator, words};
use crate::formula::{Cell, Definition, Domain, RowId, Table, TokenKind, Value, identifier, label_literal};

/// Where the rows that can be reached have more values than this, the tables' shared files are used.
const MOST_VALUES: usize = 400;

pub(super) enum Carried {
    Whole,
    Rows(BTreeSet<usize>),
}

pub(super) struct Reach<'a> {
    pub(super) definitions: Vec<&'a Definition>,
    pub(super) tables: Vec<(&'a Table, Carried)>,
    /// The calculator's block.
    text: &'a str,
}

/// What the texts that a calculator reaches do with labels.
#[derive(Default)]
struct Reading {
    labels: Vec<Value>,
    /// The names that stand anywhere but before a `[` or as a parameter's domain.
    bare_names: FxHashSet<String>,
    makes_labels: bool,
}

impl<'a> Reach<'a> {
    pub(super) fn of(publisher: &Publisher<'a>, calculator: &'a Calculator) -> Self {
        let program = publisher.program;
        let (definitions, tables) = program.reach(calculator.form.uses().iter());
        let definitions: Vec<_> = definitions.into_iter().map(|id| program.definition(id)).collect();
        let mut reach = Self { definitions, tables: Vec::new(), text: &calculator.form.text };
        let reading = if tables.is_empty() { Reading::default() } else { reach.read() };
        let is_listed = |table: &Table| {
            calculator.inputs.iter().any(|input| match &input.domain {
                Domain::Choices(choices) => choices.table().is_some_and(|listed| listed.index == table.index),
                Domain::Range(_) | Domain::Bool => false,
            })
        };
        let mut unused = Vec::new();
        for table in tables.into_iter().map(|place| &*program.tables()[place]) {
            let in_force = program.table_in(&table.game, &table.name, |game| calculator.versions[game]);
            if in_force.is_some_and(|other| other.index != table.index) && !reading.bare_names.contains("in_version") {
                unused.push((table, Carried::Rows(BTreeSet::new())));
                continue;
            }
            let is_whole = reading.makes_labels
                || reading.bare_names.contains(&identifier(&table.name))
                || is_listed(table)
                || !publisher.has_only_label_keys(table);
            reach.tables.push((table, if is_whole { Carried::Whole } else { Carried::Rows(BTreeSet::new()) }));
        }

        let mut values = reading.labels;
        values.extend(program.versions().iter().flat_map(|game| game.labels()));
        for input in &calculator.inputs {
            if let Domain::Choices(choices) = &input.domain {
                values.extend(choices.iter().cloned());
            }
        }
        for (name, value) in &calculator.outer {
            match (value, reach.fields_read(name)) {
                (Value::Record(record), Some(read)) => {
                    values.extend(read.iter().filter_map(|field| record.get(field).cloned()))
                }
                _ => values.push(value.clone()),
            }
        }
        if reach.follow(values, publisher).is_none() {
            reach.tables.iter_mut().for_each(|(_, carried)| *carried = Carried::Whole);
        }
        reach.tables.append(&mut unused);
        for (name, value) in &calculator.outer {
            if let Value::Table(table) = value {
                *reach.carried(&program.tables()[table.index]) = Carried::Whole;
            } else if let Some(row) = row_of(value).filter(|_| reach.fields_read(name).is_none())
                && let Carried::Rows(rows) = reach.carried(&program.tables()[row.table])
            {
                rows.insert(row.position);
            }
        }
        reach
    }

    /// The words for a variable of the page. A record of which only some fields are read has only those.
    pub(super) fn outer(&self, name: &str, value: &Value) -> Vec<String> {
        let place = |index: usize| self.tables.iter().position(|(table, _)| table.index == index).unwrap_or_default();
        let mut words = Vec::new();
        if let (Value::Record(_), Some(read)) = (value, self.fields_read(name)) {
            datum::write_fields(value, |field| read.contains(&field), &mut words);
        } else if let Value::Table(table) = value {
            words.push(format!("T{}", place(table.index)));
        } else if let Some(RowId { table, position }) = row_of(value) {
            let position = match &self.tables[place(table)].1 {
                Carried::Whole => position,
                Carried::Rows(rows) => rows.range(..position).count(),
            };
            words.push(format!("R{} {position}", place(table)));
        } else {
            datum::write(&Cell::new(value.clone()), &mut words);
        }
        words
    }

    fn carried(&mut self, table: &'a Table) -> &mut Carried {
        let place = self.tables.iter().position(|(known, _)| known.index == table.index).unwrap_or_else(|| {
            self.tables.push((table, Carried::Rows(BTreeSet::new())));
            self.tables.len() - 1
        });
        &mut self.tables[place].1
    }

    /// The fields of a variable that the block names, unless it ever stands without one.
    fn fields_read(&self, variable: &str) -> Option<Vec<&'a str>> {
        let is_name_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let sides =
            self.text.match_indices(variable).map(|(at, _)| (&self.text[..at], &self.text[at + variable.len()..]));
        let mentions =
            sides.filter(|(before, after)| !before.ends_with(is_name_part) && !after.starts_with(is_name_part));
        let field = |after: &'a str| after.strip_prefix('.')?.split(|letter| !is_name_part(letter)).next();
        mentions.map(|(_, after)| field(after).filter(|field| !field.is_empty())).collect()
    }

    fn read(&self) -> Reading {
        let mut reading = Reading::default();
        self.definitions.iter().for_each(|definition| reading.add(&definition.text));
        // Line by line, since a title is no formula, and may have a quotation mark of its own.
        self.text.lines().for_each(|line| reading.add(&Excerpt::new(FileId::default(), 0, line)));
        reading.makes_labels |= reading.bare_names.contains("concat");
        reading
    }

    /// Adds the row of each label, and then of each label in those rows. `None` where that leads too far.
    fn follow(&mut self, mut values: Vec<Value>, publisher: &Publisher) -> Option<()> {
        if self.tables.iter().all(|(_, carried)| matches!(carried, Carried::Whole)) {
            return Some(());
        }
        for (table, _) in self.tables.iter().filter(|(_, carried)| matches!(carried, Carried::Whole)) {
            values.extend_from_slice(publisher.file(table).is_none().then(|| table.rows())?);
        }
        let mut left = MOST_VALUES;
        while let Some(value) = values.pop() {
            match &value {
                Value::Table(_) => return None,
                Value::Label(_) => {}
                Value::List(_) | Value::Record(_) => values.extend_from_slice(value.contents()?.values()),
                Value::Bool(_)
                | Value::Int(_)
                | Value::Ratio(_)
                | Value::Chance(_)
                | Value::Float(_)
                | Value::Double(_) => continue,
            }
            for (table, carried) in self.tables.iter_mut().filter(|_| value.as_label().is_some()) {
                let Carried::Rows(rows) = carried else { continue };
                for position in table.rows_of_key(&value).into_iter().filter(|&row| rows.insert(row as usize)) {
                    let row = &table.rows()[position as usize];
                    left = left.checked_sub(size(row))?;
                    values.push(row.clone());
                }
            }
        }
        Some(())
    }
}

impl Reading {
    fn add(&mut self, text: &Excerpt) {
        let words = words(text);
        let word = |at: usize| words.get(at).map_or("", |(word, _)| *word);
        for (at, (text, token)) in words.iter().enumerate() {
            if token.kind == TokenKind::Label {
                self.labels.extend(label_literal(text).ok());
                // What a label's `{expression}` reads is not looked into.
                self.makes_labels |= text.contains('{') && text.contains(['(', '[']);
            } else if matches!(token.kind, TokenKind::Name | TokenKind::Dice) && word(at + 1) != "[" {
                let start = if word(at.wrapping_sub(1)) == "." { at.wrapping_sub(2) } else { at };
                let is_domain = word(start.wrapping_sub(1)) == ":"
                    && ["(", ","].contains(&word(start.wrapping_sub(3)))
                    && [",", ")", "="].contains(&word(at + 1));
                if !is_domain {
                    self.bare_names.insert((*text).to_owned());
                }
            }
        }
    }
}

fn row_of(value: &Value) -> Option<RowId> {
    if let Value::Record(record) = value { record.row() } else { None }
}

fn size(value: &Value) -> usize {
    value.contents().map_or(1, |contents| contents.values().iter().map(size).sum())
}
