//! Moves the point where a name's outcomes are told apart down to where they are read.
//!
//! In `let a = d100; let b = d100; a * a + b * b` the two names never meet, so there is no need to
//! visit each pair. It becomes `let a0 = d100; …; (let a = a0; a * a) + …`, where `a0` is read once
//! and so holds its whole distribution. The draw, and any error in it, stays where it was written.

use crate::formula::tree::{Binding, Kind, Node, Slot, Variable};

/// Puts a `let` for `variable` around the least part of `reader` that has all its reads.
/// The new `let` takes its value from `holder`.
pub(super) fn narrow(reader: &mut Node, variable: &Variable, holder: Slot) {
    let mut readers = parts(&mut reader.kind)
        .into_iter()
        .filter_map(|(part, is_redrawn)| reads(part, variable.slot).then_some((part, is_redrawn)));
    if let (Some((only, false)), None) = (readers.next(), readers.next()) {
        return narrow(only, variable, holder);
    }
    let span = reader.span;
    let value = Node { kind: Kind::Local(holder), span };
    let binding = Binding { variable: variable.clone(), value, reads: Vec::new(), last_reader: 1, read_once: false };
    let inner = Node { kind: std::mem::replace(&mut reader.kind, Kind::Broken), span };
    reader.kind = Kind::Let(vec![binding], Box::new(inner));
}

fn reads(node: &mut Node, slot: Slot) -> bool {
    matches!(node.kind, Kind::Local(read) if read == slot)
        || parts(&mut node.kind).into_iter().any(|(part, _)| reads(part, slot))
}

/// A node's children, and whether each is drawn anew while a name around it stays fixed.
fn parts(kind: &mut Kind) -> Vec<(&mut Node, bool)> {
    let (once, anew): (Vec<&mut Node>, Vec<&mut Node>) = match kind {
        Kind::Constant(_) | Kind::Local(_) | Kind::Broken => (vec![], vec![]),
        Kind::Chain(first, rest) => (rest.iter_mut().map(|(_, next)| next).chain([&mut **first]).collect(), vec![]),
        Kind::If(arms, otherwise) => (
            arms.iter_mut().flat_map(|(condition, then)| [condition, then]).chain([&mut **otherwise]).collect(),
            vec![],
        ),
        // The inner run keeps its own account of who reads what, which a new `let` does not touch.
        Kind::Let(bindings, body) => {
            (bindings.iter_mut().map(|binding| &mut binding.value).chain([&mut **body]).collect(), vec![])
        }
        Kind::Call(_, arguments) => (arguments.iter_mut().flatten().collect(), vec![]),
        Kind::Apply(_, operands) | Kind::Draw(_, operands) => (operands.iter_mut().collect(), vec![]),
        Kind::Redraw(_, source, operands) | Kind::Query(_, source, operands) => {
            (operands.iter_mut().collect(), vec![source])
        }
        Kind::Pick { weights, branches } => (weights.iter_mut().chain(branches).collect(), vec![]),
        Kind::Given { source, condition, .. } => (vec![], vec![source, condition]),
        Kind::Sum { ends, term, .. } => (ends.iter_mut().collect(), vec![term]),
    };
    once.into_iter().map(|part| (part, false)).chain(anew.into_iter().map(|part| (part, true))).collect()
}
