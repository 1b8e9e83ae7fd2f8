//! Finds the parts of a tree that may be costly, and what each of them reads.
//!
//! A part has one result for the same inputs, so the evaluator remembers it as it does a call. In
//! `sum(r.price for r in items) - it.price` the sum has no inputs, and is computed once for all rows.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHashSet;

use super::tree::{Clause, Kind, Node, Part, Slot, Source, Variable};
use crate::formula::value::Value;
use crate::formula::value::container::FieldName;
use crate::formula::value::functions::Function;
use crate::hash::fingerprint;

/// Puts `Kind::Remembered` around each such part.
pub(super) fn remember(node: &mut Node) {
    node.children_mut().into_iter().for_each(|(child, _)| remember(child));
    let is_costly = if let Kind::Apply(Function::Pure(pure), operands) = &node.kind {
        // What is sorted anew in each state of a loop is not worth a look in the cache.
        let may_be_long = |list: &Node| !matches!(list.kind, Kind::Local(_) | Kind::Field(..) | Kind::Apply(..));
        matches!(pure.name, "sorted" | "unique") && may_be_long(&operands[0])
    } else {
        matches!(&node.kind, Kind::Comprehension(inner) if !inner.clauses.is_empty())
            || matches!(node.kind, Kind::Query(..))
    };
    if is_costly {
        node.kind = Kind::Remembered(Box::new(Part::of(node)), Box::new(node.take()));
    }
}

impl Part {
    pub(super) fn of(node: &Node) -> Self {
        let (mut inputs, mut bound) = (Vec::new(), FxHashSet::default());
        find_inputs(node, &mut inputs, &mut bound);
        inputs.retain(|(slot, _)| !bound.contains(slot));
        inputs.sort_by(|a, b| {
            (a.0, a.1.as_ref().map(FieldName::as_str)).cmp(&(b.0, b.1.as_ref().map(FieldName::as_str)))
        });
        inputs.dedup();
        Self { fingerprint: fingerprint(Unplaced(node)), inputs: inputs.into() }
    }
}

fn find_inputs(node: &Node, inputs: &mut Vec<(Slot, Option<FieldName>)>, bound: &mut FxHashSet<Slot>) {
    if let Kind::Local(slot) = node.kind {
        inputs.push((slot, None));
    } else if let Kind::Field(record, name) = &node.kind
        && let Kind::Local(slot) = record.kind
    {
        inputs.push((slot, Some(name.clone())));
    } else if let Kind::Remembered(part, _) = &node.kind {
        inputs.extend(part.inputs.iter().cloned());
    } else {
        bound.extend(variables(node).into_iter().map(|variable| variable.slot));
        node.children().into_iter().for_each(|(child, _)| find_inputs(child, inputs, bound));
    }
}

/// The names that a node binds.
fn variables(node: &Node) -> Vec<&Variable> {
    if let Kind::Let(bindings, _) = &node.kind {
        bindings.iter().map(|binding| &binding.variable).collect()
    } else if let Kind::Given { variable, .. } = &node.kind {
        vec![variable]
    } else if let Kind::Loop(inner) = &node.kind {
        vec![&inner.variable]
    } else if let Kind::Comprehension(inner) = &node.kind {
        (inner.clauses.iter())
            .filter_map(|clause| if let Clause::For(name, _) = clause { Some(name) } else { None })
            .collect()
    } else {
        Vec::new()
    }
}

/// Hashes all of a tree but where it is written.
struct Unplaced<'a>(&'a Node);

impl Hash for Unplaced<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(&self.0.kind).hash(state);
        match &self.0.kind {
            Kind::Remembered(part, _) => return part.fingerprint.hash(state),
            Kind::Constant(value) => hash_value(value, state),
            Kind::Local(place) | Kind::ByVersion(place, _) => place.hash(state),
            Kind::Chain(_, rest) => rest.iter().for_each(|(operator, _)| operator.hash(state)),
            Kind::Call(id, arguments) => (id, arguments.iter().map(Option::is_some).collect::<Vec<_>>()).hash(state),
            Kind::Apply(function, _) => function.hash(state),
            Kind::Field(_, name) => name.as_str().hash(state),
            Kind::Record(shape, _) => shape.names().for_each(|name| name.hash(state)),
            Kind::Replace(names, _) => names.iter().for_each(|name| name.as_str().hash(state)),
            Kind::Draw(draw, _) => draw.hash(state),
            Kind::Redraw(redraw, ..) => redraw.hash(state),
            Kind::Query(query, ..) => query.hash(state),
            Kind::Comprehension(inner) => {
                let nodes = |clause: &Clause| match clause {
                    Clause::If(_) => None,
                    Clause::For(_, Source::Items { lookup, .. }) => Some(usize::from(lookup.is_some())),
                    Clause::For(_, Source::Range(ends)) => Some(ends.len()),
                };
                (inner.fold, inner.clauses.iter().map(nodes).collect::<Vec<_>>()).hash(state);
            }
            Kind::Loop(inner) => inner.form.hash(state),
            Kind::Watched(trap, _) => trap.hash(state),
            Kind::If(..) | Kind::Let(..) | Kind::Pick { .. } | Kind::Given { .. } => {}
            Kind::Approx(_) | Kind::InVersion(..) | Kind::Broken => {}
        }
        variables(self.0).hash(state);
        self.0.children().into_iter().map(|(child, _)| Unplaced(child)).collect::<Vec<_>>().hash(state);
    }
}

/// The hash of a value is for maps, and leaves out what rarely differs.
fn hash_value(value: &Value, state: &mut impl Hasher) {
    discriminant(value).hash(state);
    if let Value::Record(record) = value {
        record.shape().names().for_each(|name| name.hash(state));
    }
    if let Value::Table(table) = value {
        table.id.hash(state);
    } else if let Some(contents) = value.contents() {
        contents.values().len().hash(state);
        contents.values().iter().for_each(|inner| hash_value(inner, state));
    } else {
        value.hash(state);
    }
}
