//! Which fields a tree may read, so that the browser is sent no other column of a data table.

use rustc_hash::FxHashMap;

use super::tree::{Clause, Kind, Node, Slot, Source};
use crate::formula::value::functions::Function;
use crate::formula::value::{TableId, Value, identifier};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reads {
    /// Each name comes with a table, where the record is sure to be a row of that table.
    pub fields: Vec<(Option<TableId>, String)>,
    /// Whether a computed key may name a field, as in `row[stat]`.
    pub has_computed_field: bool,
    /// The labels that are written out, of which such a key may be any.
    pub labels: Vec<Value>,
    /// Whether it may make a label that is written nowhere.
    pub makes_labels: bool,
}

impl Reads {
    pub(super) fn add(&mut self, root: &Node) {
        let (mut pending, mut rows) = (vec![root], FxHashMap::<Slot, Vec<TableId>>::default());
        while let Some(node) = pending.pop() {
            if let Kind::Constant(value) = &node.kind {
                self.add_labels(value);
            } else if let Kind::Field(record, name) = &node.kind {
                self.add_field(tables_of_row(record, &rows), name.as_str());
            } else if let Kind::Replace(names, _) = &node.kind {
                names.iter().for_each(|name| self.add_field(Vec::new(), name.as_str()));
            } else if let Kind::Apply(Function::Index, operands) = &node.kind
                && tables(&operands[0]).is_empty()
            {
                match operands[1].constant().map(Value::as_label) {
                    Some(Some(name)) => self.add_field(tables_of_row(&operands[0], &rows), &identifier(name)),
                    Some(None) => {}
                    None => self.has_computed_field = true,
                }
            } else if let Kind::Apply(Function::Pure(pure), _) = &node.kind {
                self.makes_labels |= pure.name == "concat";
            } else if let Kind::Comprehension(inner) = &node.kind {
                for clause in &inner.clauses {
                    if let Clause::For(variable, Source::Items { items, lookup }) = clause {
                        lookup.iter().for_each(|(name, _)| self.add_field(tables(items), name.as_str()));
                        rows.insert(variable.slot, tables(items));
                    }
                }
            }
            pending.extend(node.children().into_iter().map(|(child, _)| child));
        }
    }

    fn add_field(&mut self, tables: Vec<TableId>, name: &str) {
        self.fields.extend(tables.is_empty().then(|| (None, name.to_owned())));
        self.fields.extend(tables.into_iter().map(|table| (Some(table), name.to_owned())));
    }

    fn add_labels(&mut self, value: &Value) {
        self.labels.extend(value.as_label().map(|_| value.clone()));
        value.contents().into_iter().flat_map(|contents| contents.values()).for_each(|inner| self.add_labels(inner));
    }
}

/// The versions of the table that a node names, if it names one.
fn tables(node: &Node) -> Vec<TableId> {
    let versions = if let Kind::ByVersion(_, nodes) = &node.kind { nodes } else { std::slice::from_ref(node) };
    let table = |node: &Node| if let Some(Value::Table(table)) = node.constant() { Some(table.id) } else { None };
    versions.iter().filter_map(table).collect()
}

fn tables_of_row(record: &Node, rows: &FxHashMap<Slot, Vec<TableId>>) -> Vec<TableId> {
    if let Kind::Apply(Function::Index, operands) = &record.kind {
        tables(&operands[0])
    } else if let Kind::Local(slot) = &record.kind {
        rows.get(slot).cloned().unwrap_or_default()
    } else {
        Vec::new()
    }
}
