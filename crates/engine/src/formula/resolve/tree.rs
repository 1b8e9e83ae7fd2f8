//! A formula with its names resolved, as the exact evaluator and the sampler read it.

use std::sync::{Arc, OnceLock};

use crate::diagnostic::Span;
use crate::formula::value::Value;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::container::{FieldName, Shape};
use crate::formula::value::functions::Function;

/// Follows from a formula's game and name, so it outlasts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(u64);

impl DefId {
    pub(super) fn of(game: &str, name: &str) -> Self {
        Self(crate::hash::id_of(&[game, name]))
    }
}

/// The place of a parameter or bound name in its formula's frame.
pub type Slot = usize;

/// A tree with the frame that it runs in. Parameters take the first slots.
#[derive(Clone, Debug)]
pub struct Body {
    pub root: Node,
    pub slots: usize,
    pub height: usize,
    /// For a calculator's line that reaches its character's constant: that constant, and the record that takes its place.
    pub character: Option<Arc<(DefId, Body)>>,
    pub(super) followed: OnceLock<Box<Body>>,
}

impl Body {
    pub fn new(root: Node, slots: usize) -> Self {
        // Unlike the tree as it grew, a copy has no spare room in its lists. That room is most of its memory.
        Self { height: root.height(), root: root.clone(), slots, character: None, followed: OnceLock::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Constant(Value),
    Local(Slot),
    Chain(Box<Node>, Vec<(Operator, Node)>),
    If(Vec<(Node, Node)>, Box<Node>),
    Let(Vec<Binding>, Box<Node>),
    /// One argument for each parameter; a missing one takes its default.
    Call(DefId, Vec<Option<Node>>),
    Apply(Function, Vec<Node>),
    Field(Box<Node>, FieldName),
    /// The values are in the order of the shape.
    Record(Arc<Shape>, Vec<Node>),
    /// `{...s, hp = 1}`: the record and then a new value for each name.
    Replace(Vec<FieldName>, Vec<Node>),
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
    Comprehension(Box<Comprehension>),
    Loop(Box<Loop>),
    Approx(Box<Node>),
    /// One node for each version of a game, which is given by its place in the program.
    ByVersion(usize, Vec<Node>),
    /// A version, by its place among those of all the games, and what is computed in it.
    InVersion(Box<Node>, Box<Node>),
    /// Has the value of the node, which may not be what its writer meant.
    Watched(Trap, Box<Node>),
    /// Has the value of the node, which is worth computing only once for the same inputs.
    Remembered(Box<Part>, Box<Node>),
    /// Stands for a mistake that is reported already.
    Broken,
}

/// All that the value of a node depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The same for the same tree, wherever it is written.
    pub fingerprint: u64,
    /// The names from outside that it reads, or the fields of them.
    pub inputs: Box<[(Slot, Option<FieldName>)]>,
}

/// Reads one outcome of each argument, then draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Rand,
    Between,
    Dice,
    OneIn,
    Chance,
    Uniform,
    Parse,
    /// Takes the number of cards, and one list of a count, its card, the next count and so on.
    Deal,
}

/// Draws one argument as often as it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Redraw {
    Repeat,
    Best,
    Worst,
    KeepHighest,
    KeepLowest,
    Explode,
    /// Has no limit where only the total follows.
    Tries,
    Pool,
}

/// Sums over the draws in one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Chance,
    Mean,
    Variance,
    Stdev,
    Median,
    Quantile,
    Lowest,
    Highest,
    MeanTries,
    TriesFor,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Variable {
    pub name: String,
    pub slot: Slot,
}

/// One of a run of `let`s.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub variable: Variable,
    pub value: Node,
    /// The earlier bindings of this run that `value` reads, by position.
    pub reads: Vec<usize>,
    /// The position of the last binding that reads this one. The body comes after them all.
    pub last_reader: usize,
    /// A name that is read just once can hold a whole distribution, as if it were written there.
    pub read_once: bool,
}

/// Each time that all the clauses are passed, the items are drawn anew and folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub fold: Fold,
    pub clauses: Vec<Clause>,
    pub items: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    List,
    Count,
    Sum,
    Product,
    Min,
    Max,
    Any,
    All,
    /// The items are a weight and its branch.
    Pick,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For(Variable, Source),
    If(Node),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A list or a table. With a `lookup`, the condition that follows holds only for rows with that value in that column.
    Items { items: Node, lookup: Option<(FieldName, Node)> },
    /// The two ends, and perhaps a step.
    Range(Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub form: LoopForm,
    pub variable: Variable,
    pub start: Node,
    pub next: Node,
    /// Only `iterate` has a count, and only it has no `done`.
    pub count: Option<Node>,
    pub done: Option<Node>,
    pub cost: Option<Node>,
    /// The names from outside the loop that `done`, `next` and `cost` read.
    pub captures: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopForm {
    Iterate,
    Until,
    Steps,
    MeanCost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trap {
    /// The node is one division, which is an error where it drops a remainder that matters.
    Division(Division),
    /// The node is the right side of a comparison, and one of the sides is a named roll of dice.
    Roll {
        is_left: bool,
    },
    /// The node must not be an int that has dropped a remainder.
    Quotient(Sink),
    /// These two are only in the copy that `Body::followed` makes.
    Carry,
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Division {
    OfLiterals,
    Floored,
    FloatInC,
}

/// A use of a number that shows that its writer took it for a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Rounding(Function),
    Chance,
    /// A page shows it as a percentage, odds, a fraction or a decimal.
    Share,
}

/// Every pass over a tree lists each node's children, so those of most nodes take no allocation.
type Few<T> = smallvec::SmallVec<[T; 4]>;

/// Lists a node's children, and whether each is drawn anew while a name around it stays fixed.
/// It is a macro so that one list serves both for reading and for changing.
macro_rules! children {
    ($name:ident, $iter:ident $(, $mut:tt)?) => {
        pub fn $name(&$($mut)? self) -> Few<(&$($mut)? Node, bool)> {
            let (mut once, mut anew): (Few<&$($mut)? Node>, Few<&$($mut)? Node>) = (Few::new(), Few::new());
            match &$($mut)? self.kind {
                Kind::Constant(_) | Kind::Local(_) | Kind::Broken => {}
                Kind::Chain(first, rest) => {
                    once.push(first);
                    once.extend(rest.$iter().map(|(_, next)| next));
                }
                Kind::If(arms, otherwise) => {
                    once.extend(arms.$iter().flat_map(|(condition, then)| [condition, then]));
                    once.push(otherwise);
                }
                Kind::Let(bindings, body) => {
                    once.extend(bindings.$iter().map(|Binding { value, .. }| value));
                    once.push(body);
                }
                Kind::Call(_, arguments) => once.extend(arguments.$iter().flatten()),
                Kind::Apply(_, nodes) | Kind::Draw(_, nodes) | Kind::ByVersion(_, nodes) => once.extend(nodes),
                Kind::Record(_, nodes) | Kind::Replace(_, nodes) => once.extend(nodes),
                Kind::Field(node, _) | Kind::Approx(node) | Kind::Watched(_, node) => once.push(node),
                Kind::Remembered(_, node) => once.push(node),
                Kind::InVersion(version, node) => {
                    once.push(version);
                    anew.push(node);
                }
                Kind::Redraw(_, source, operands) | Kind::Query(_, source, operands) => {
                    once.extend(operands);
                    anew.push(source);
                }
                Kind::Pick { weights, branches } => once.extend(weights.$iter().chain(branches)),
                Kind::Given { source, condition, .. } => {
                    anew.push(source);
                    anew.push(condition);
                }
                Kind::Comprehension(comprehension) => {
                    let Comprehension { clauses, items, .. } = &$($mut)? **comprehension;
                    let is_plain_list = clauses.is_empty();
                    for (position, clause) in clauses.$iter().enumerate() {
                        let nodes = if position == 0 { &mut once } else { &mut anew };
                        match clause {
                            Clause::If(condition) => nodes.push(condition),
                            Clause::For(_, Source::Range(ends)) => nodes.extend(ends),
                            Clause::For(_, Source::Items { items, lookup }) => {
                                nodes.push(items);
                                anew.extend(lookup.$iter().map(|(_, wanted)| wanted));
                            }
                        }
                    }
                    if is_plain_list { once.extend(items) } else { anew.extend(items) }
                }
                Kind::Loop(inner) => {
                    let Loop { form, start, next, count, done, cost, .. } = &$($mut)? **inner;
                    once.extend(count);
                    if *form == LoopForm::MeanCost { anew.push(start) } else { once.push(start) }
                    anew.extend(done.$iter().chain([next]).chain(cost));
                }
            }
            once.into_iter().map(|node| (node, false)).chain(anew.into_iter().map(|node| (node, true))).collect()
        }
    };
}

impl Node {
    children!(children, iter);
    children!(children_mut, iter_mut, mut);

    pub fn constant(&self) -> Option<&Value> {
        if let Kind::Constant(value) = &self.kind { Some(value) } else { None }
    }

    /// Leaves a placeholder behind, for the node to be put back inside another.
    pub fn take(&mut self) -> Self {
        Self { kind: std::mem::replace(&mut self.kind, Kind::Broken), span: self.span }
    }

    pub fn watch_for(&mut self, trap: Trap) {
        self.kind = Kind::Watched(trap, Box::new(self.take()));
    }

    /// Whether the value of a child, by its place among `children`, may become the node's own, or a term of it.
    pub fn passes_on(&self, child: usize) -> bool {
        match &self.kind {
            Kind::If(arms, _) => child % 2 == 1 || child == 2 * arms.len(),
            Kind::Let(bindings, _) => child == bindings.len(),
            Kind::Pick { weights, .. } => child >= weights.len(),
            Kind::InVersion(..) => child == 1,
            Kind::Comprehension(inner) => {
                let sources = inner.clauses.iter().map(|clause| match clause {
                    Clause::If(_) => 1,
                    Clause::For(_, Source::Items { lookup, .. }) => 1 + usize::from(lookup.is_some()),
                    Clause::For(_, Source::Range(ends)) => ends.len(),
                });
                matches!(inner.fold, Fold::Sum | Fold::Product | Fold::Min | Fold::Max) && child >= sources.sum()
            }
            Kind::Approx(_) | Kind::ByVersion(..) | Kind::Watched(..) | Kind::Remembered(..) => true,
            Kind::Constant(_) | Kind::Local(_) | Kind::Chain(..) | Kind::Call(..) | Kind::Apply(..) => false,
            Kind::Field(..) | Kind::Record(..) | Kind::Replace(..) | Kind::Draw(..) | Kind::Redraw(..) => false,
            Kind::Query(..) | Kind::Given { .. } | Kind::Loop(_) | Kind::Broken => false,
        }
    }

    pub fn reads(&self, slot: Slot) -> bool {
        matches!(self.kind, Kind::Local(read) if read == slot)
            || self.children().iter().any(|child| child.0.reads(slot))
    }

    /// The levels of the native stack that evaluating it takes.
    fn height(&self) -> usize {
        let clauses = if let Kind::Comprehension(inner) = &self.kind { 2 + 2 * inner.clauses.len() } else { 0 };
        1 + clauses + self.children().iter().map(|child| child.0.height()).max().unwrap_or(0)
    }
}
