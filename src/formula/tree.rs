//! A formula with its names resolved, as the exact evaluator and the sampler read it.

use super::arithmetic::Operator;
use super::builtin::{Draw, Function, Query, Redraw};
use super::{DefId, Value};
use crate::diagnostic::Span;

/// The place of a parameter or bound name in its formula's frame.
pub(super) type Slot = usize;

/// A tree with the frame that it runs in. Parameters take the first slots.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub(super) root: Node,
    pub(super) slots: usize,
    pub(super) height: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Constant(Value),
    Local(Slot),
    Chain(Box<Node>, Vec<(Operator, Node)>),
    If(Vec<(Node, Node)>, Box<Node>),
    Let(Vec<Binding>, Box<Node>),
    /// One argument for each parameter; a missing one takes its default.
    Call(DefId, Vec<Option<Node>>),
    Apply(Function, Vec<Node>),
    Draw(Draw, Vec<Node>),
    /// The expression that is drawn anew, then the other arguments.
    Redraw(Redraw, Box<Node>, Vec<Node>),
    Query(Query, Box<Node>, Vec<Node>),
    Pick {
        weights: Vec<Node>,
        branches: Vec<Node>,
    },
    Given {
        variable: Variable,
        source: Box<Node>,
        condition: Box<Node>,
    },
    Sum {
        variable: Variable,
        ends: Vec<Node>,
        term: Box<Node>,
    },
    /// Stands for a mistake that is reported already.
    Broken,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) slot: Slot,
}

/// One of a run of `let`s.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub(super) variable: Variable,
    pub(super) value: Node,
    /// The earlier bindings of this run that `value` reads, by position.
    pub(super) reads: Vec<usize>,
    /// The position of the last binding that reads this one. The body comes after them all.
    pub(super) last_reader: usize,
    /// A name that is read just once can hold a whole distribution, as if it were written there.
    pub(super) read_once: bool,
}
