//! Moves the point where a name's outcomes are told apart down to where they are read.
//!
//! In `let a = d100; let b = d100; a * a + b * b` the two names never meet, so there is no need to
//! visit each pair. It becomes `let a0 = d100; …; (let a = a0; a * a) + …`, where `a0` is read once
//! and so holds its whole distribution. The draw, and any error in it, stays where it was written.

use super::tree::{Binding, Kind, Node, Slot, Variable};

/// Puts a `let` for `variable` around the least part of `reader` that has all its reads.
/// The new `let` takes its value from `holder`.
pub(super) fn narrow(reader: &mut Node, variable: &Variable, holder: Slot) {
    let mut readers = reader.children_mut().into_iter().filter(|(child, _)| child.reads(variable.slot));
    let first_two = (readers.next(), readers.next());
    drop(readers);
    if let (Some((only, false)), None) = first_two {
        return narrow(only, variable, holder);
    }
    let span = reader.span;
    let value = Node { kind: Kind::Local(holder), span };
    let binding = Binding { variable: variable.clone(), value, reads: Vec::new(), last_reader: 1, read_once: false };
    reader.kind = Kind::Let(vec![binding], Box::new(reader.take()));
}
