//! The copy of a tree in which dropped remainders are followed: see `exact/walk/remainders.rs`.
//!
//! In the copy, `Trap::Carry` marks the arithmetic that passes a true quotient on beside its int, and
//! `Trap::Forget` stands wherever one could get from a name or a call into anything else.

use rustc_hash::FxHashSet;

use super::tree::{Body, Kind, Node, Slot, Trap};
use crate::formula::value::functions::Gives;

impl Body {
    /// Its parameters and its result may carry a true quotient.
    pub fn followed(&self) -> &Self {
        self.followed.get_or_init(|| {
            let mut root = self.root.clone();
            follow(&mut root, true, &mut FxHashSet::default());
            Box::new(Self::new(root, self.slots))
        })
    }
}

/// Goes from the last child to the first, so that a `let` knows whether its name is among the `wanted`.
fn follow(node: &mut Node, is_wanted: bool, wanted: &mut FxHashSet<Slot>) {
    if let Kind::Watched(Trap::Division(_), inner) = &mut node.kind {
        *node = inner.take();
    }
    let is_arithmetic = if let Kind::Chain(_, rest) = &node.kind {
        rest.last().is_some_and(|(operator, _)| operator.keeps_type())
    } else {
        matches!(node.kind, Kind::Apply(function, _) if function.gives() == Gives::ItsArgumentsType)
    };
    let carries = is_arithmetic && is_wanted;
    let wants_all = carries || matches!(node.kind, Kind::Call(..) | Kind::Watched(Trap::Quotient(_), _));
    let bindings = if let Kind::Let(bindings, _) = &node.kind { &bindings[..] } else { &[] };
    let bound: Vec<_> = bindings.iter().map(|binding| binding.variable.slot).collect();
    let passed: Vec<_> = (0..node.children().len()).map(|position| is_wanted && node.passes_on(position)).collect();
    for (position, (child, _)) in node.children_mut().into_iter().enumerate().rev() {
        let is_name_wanted = bound.get(position).is_some_and(|slot| wanted.contains(slot));
        follow(child, wants_all || passed[position] || is_name_wanted, wanted);
    }
    if carries {
        node.watch_for(Trap::Carry);
    } else if let (Kind::Local(slot), true) = (&node.kind, is_wanted) {
        wanted.insert(*slot);
    } else if !is_wanted && matches!(node.kind, Kind::Local(_) | Kind::Call(..)) {
        node.watch_for(Trap::Forget);
    }
}
