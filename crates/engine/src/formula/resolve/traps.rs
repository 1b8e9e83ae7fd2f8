//! Marks what C computes one way and a writer almost surely meant another. The values do not change.

use rustc_hash::FxHashMap;

use super::tree::{Binding, Body, DefId, Division, Draw, Kind, Node, Slot, Trap, Variable};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::value::Value;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::functions::{Function, Gives};

/// Each division that is watched adds a level to the tree.
const MOST_WATCHED_IN_A_CHAIN: usize = 4;
/// The most calls that are followed to the division that a page shows.
const MOST_CALLS_FOLLOWED: usize = 16;

/// What becomes of a node's value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Plain,
    /// `int(…)` says that the remainder is dropped on purpose.
    Cast,
    RoundedBy(Function),
    ShownAsFraction,
}

/// The type that C would give a value, as far as its text tells.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum CType {
    #[default]
    Int,
    /// A ratio or a real number, which C does not have. Rounding one is meant to give an int.
    Exact,
    Float,
}

#[derive(Default)]
struct Watcher {
    /// Of the names that a `let` binds.
    types: FxHashMap<Slot, CType>,
    /// The names whose value is rounded, or shown as a fraction.
    uses: FxHashMap<Slot, Use>,
}

pub(super) fn watch(node: &mut Node, used: Use) {
    let mut watcher = Watcher::default();
    watcher.learn_types(node);
    watcher.watch(node, used);
}

impl Watcher {
    fn learn_types(&mut self, node: &Node) {
        let bindings = if let Kind::Let(bindings, _) = &node.kind { &bindings[..] } else { &[] };
        for (position, (child, _)) in node.children().into_iter().enumerate() {
            self.learn_types(child);
            if let Some(binding) = bindings.get(position) {
                self.types.insert(binding.variable.slot, self.type_of(child));
            }
        }
    }

    fn type_of(&self, node: &Node) -> CType {
        let (kind, widest) =
            (&node.kind, |nodes: &[Node]| nodes.iter().map(|node| self.type_of(node)).max().unwrap_or_default());
        if let Kind::Chain(first, rest) = kind {
            rest.iter().fold(self.type_of(first), |left, (operator, right)| self.combined(left, *operator, right))
        } else if let Kind::Apply(function, operands) = kind {
            match function.gives() {
                Gives::Float if function.is_rounding() && widest(operands) == CType::Exact => CType::Int,
                Gives::Float => CType::Float,
                Gives::ItsArgumentsType => widest(operands),
                Gives::Ratio => CType::Exact,
                Gives::NoFloat => CType::Int,
            }
        } else if let Kind::If(arms, otherwise) = kind {
            arms.iter().map(|arm| self.type_of(&arm.1)).fold(self.type_of(otherwise), CType::max)
        } else if let Kind::Let(_, inner) | Kind::Watched(_, inner) = kind {
            self.type_of(inner)
        } else if let Kind::Local(slot) = kind {
            self.types.get(slot).copied().unwrap_or_default()
        } else if let Kind::Constant(Value::Float(_) | Value::Double(_)) = kind {
            CType::Float
        } else if let Kind::Constant(Value::Chance(_)) | Kind::Query(..) | Kind::Draw(Draw::Uniform, _) = kind {
            CType::Exact
        } else {
            CType::Int
        }
    }

    fn combined(&self, left: CType, operator: Operator, right: &Node) -> CType {
        if keeps_type(operator) { left.max(self.type_of(right)) } else { CType::Int }
    }

    /// Goes from the last child to the first, so that a `let` knows what becomes of its name.
    fn watch(&mut self, node: &mut Node, used: Use) {
        if let Kind::Apply(function, operands) = &mut node.kind
            && (*function == Function::Int || function.is_rounding())
        {
            let used = if function.is_rounding() { Use::RoundedBy(*function) } else { Use::Cast };
            return self.watch(&mut operands[0], used);
        } else if let (Kind::Local(slot), Use::RoundedBy(_) | Use::ShownAsFraction) = (&node.kind, used) {
            self.uses.insert(*slot, used);
        }
        let bindings = if let Kind::Let(bindings, _) = &node.kind { &bindings[..] } else { &[] };
        let bound: Vec<_> = bindings.iter().map(|binding| binding.variable.slot).collect();
        let mut results: Vec<*const Node> = results(node).into_iter().map(|result| &raw const *result).collect();
        for (position, (child, _)) in node.children_mut().into_iter().enumerate().rev() {
            let own = results.pop_if(|result| std::ptr::eq(*result, child)).map(|_| used);
            let of_name = bound.get(position).and_then(|slot| self.uses.get(slot).copied());
            self.watch(child, own.or(of_name).unwrap_or(Use::Plain));
        }
        if let Kind::Draw(draw @ (Draw::Rand | Draw::Between), bounds) = &node.kind
            && bounds.iter().any(|bound| matches!(bound.kind, Kind::Constant(Value::Float(_) | Value::Double(_))))
        {
            node.kind = Kind::Watched(Trap::FloatBound(*draw), Box::new(node.take()));
        } else if let Kind::Chain(..) = node.kind {
            self.watch_chain(node, used);
        }
    }

    fn watch_chain(&self, node: &mut Node, used: Use) {
        let Kind::Chain(first, rest) = node.take().kind else { return };
        let chained = rest.windows(2).find(|pair| is_same_kind_of_comparison(pair[0].0, pair[1].0));
        let chained = chained.map(|pair| matches!(pair[0].1.kind, Kind::Local(_) | Kind::Constant(_)));
        let (mut c_type, mut left, mut pending) = (self.type_of(&first), *first, Vec::new());
        let (count, mut watched) = (rest.len(), 0);
        for (position, (operator, right)) in rest.into_iter().enumerate() {
            c_type = self.combined(c_type, operator, &right);
            let int = |node: &Node| if let Kind::Constant(Value::Int(int)) = node.kind { Some(int) } else { None };
            let of_literals = position == 0 && int(&left).is_some_and(|left| left == 1 || int(&right).is_some());
            let division = match if position + 1 == count { used } else { Use::Plain } {
                _ if operator != Operator::Divide || watched == MOST_WATCHED_IN_A_CHAIN => None,
                Use::Cast => None,
                Use::RoundedBy(function) => Some(Division::RoundedBy(function)),
                Use::Plain | Use::ShownAsFraction if of_literals => Some(Division::OfLiterals),
                Use::ShownAsFraction => Some(Division::ShownAsFraction),
                Use::Plain => (c_type == CType::Float).then_some(Division::FloatInC),
            };
            if let Some(division) = division {
                let divided = chain(chain(left, std::mem::take(&mut pending)), vec![(operator, right)]);
                left = Node { span: divided.span, kind: Kind::Watched(Trap::Division(division), Box::new(divided)) };
                watched += 1;
            } else {
                pending.push((operator, right));
            }
        }
        node.kind = chain(left, pending).kind;
        if let Some(is_named) = chained {
            node.kind = Kind::Watched(Trap::ChainedComparison { is_named }, Box::new(node.take()));
        }
    }
}

/// The children whose value becomes the node's own, in the order of `Node::children`.
fn results(node: &mut Node) -> Vec<&mut Node> {
    let kind = &mut node.kind;
    if let Kind::If(arms, otherwise) = kind {
        arms.iter_mut().map(|arm| &mut arm.1).chain([&mut **otherwise]).collect()
    } else if let Kind::Let(_, body) | Kind::Approx(body) | Kind::InVersion(_, body) = kind {
        vec![body]
    } else if let Kind::Pick { branches, .. } = kind {
        branches.iter_mut().collect()
    } else {
        Vec::new()
    }
}

fn chain(first: Node, rest: Vec<(Operator, Node)>) -> Node {
    match rest.last() {
        Some((_, last)) => Node { span: first.span.to(last.span), kind: Kind::Chain(Box::new(first), rest) },
        None => first,
    }
}

/// `a < b == c` compares a bool with `c`, which C programmers do mean.
fn is_same_kind_of_comparison(first: Operator, second: Operator) -> bool {
    let is_equality = |operator| matches!(operator, Operator::Equal | Operator::Unequal);
    first.is_comparison() && second.is_comparison() && is_equality(first) == is_equality(second)
}

fn keeps_type(operator: Operator) -> bool {
    use Operator::{Add, Divide, Max, Min, Multiply, Subtract};
    matches!(operator, Add | Subtract | Multiply | Divide | Min | Max)
}

/// A copy of `body` with the definitions that give its result written out, where one of them ends
/// in a division. The same definition may be right elsewhere, so only the copy watches that.
pub(super) fn probe<'p>(
    body: &Body,
    definition: &impl Fn(DefId) -> (&'p Body, Vec<(&'p str, Option<&'p Body>)>),
) -> Option<Body> {
    let (mut root, mut slots, mut calls) = (body.root.clone(), body.slots, 0);
    write_out(&mut root, &mut slots, &mut calls, definition).then(|| Body::new(root, slots))
}

fn write_out<'p>(
    node: &mut Node,
    slots: &mut usize,
    calls: &mut usize,
    definition: &impl Fn(DefId) -> (&'p Body, Vec<(&'p str, Option<&'p Body>)>),
) -> bool {
    let mut placed = |body: &Body| {
        let mut root = body.root.clone();
        root.shift_slots(*slots);
        *slots += body.slots;
        (root, *slots - body.slots)
    };
    if let Kind::Call(id, arguments) = &node.kind
        && *calls < MOST_CALLS_FOLLOWED
    {
        *calls += 1;
        let (body, parameters) = definition(*id);
        let (mut root, base) = placed(body);
        let mut bindings = Vec::new();
        for (argument, (name, default)) in arguments.iter().zip(&parameters) {
            let Some(value) = argument.clone().or_else(|| default.map(|default| placed(default).0)) else {
                return false;
            };
            let variable = Variable { name: (*name).to_owned(), slot: base + bindings.len() };
            bindings.push(Binding {
                variable,
                value,
                reads: Vec::new(),
                last_reader: parameters.len(),
                read_once: false,
            });
        }
        let divides = write_out(&mut root, slots, calls, definition);
        if divides {
            node.kind = Kind::Let(bindings, Box::new(root));
        }
        return divides;
    } else if let Kind::Chain(_, rest) = &mut node.kind
        && *calls > 0
        && let Some(last) = rest.pop_if(|last| last.0 == Operator::Divide)
    {
        let Kind::Chain(first, rest) = node.take().kind else { return false };
        let divided = chain(chain(*first, rest), vec![last]);
        node.kind = Kind::Watched(Trap::Division(Division::ShownAsFraction), Box::new(divided));
        return true;
    }
    results(node).into_iter().fold(false, |divides, result| write_out(result, slots, calls, definition) | divides)
}

/// The warnings that need no outcome, so that a definition gets them though no page calls it.
pub(super) fn warn_at_sight(node: &Node, warnings: &mut Vec<Diagnostic>) {
    if let Kind::Watched(trap, inner) = &node.kind {
        warnings.extend(at_sight(*trap, inner.span));
    }
    node.children().into_iter().for_each(|(child, _)| warn_at_sight(child, warnings));
}

pub fn at_sight(trap: Trap, span: Span) -> Option<Diagnostic> {
    let (message, help) = match trap {
        Trap::Division(_) => return None,
        Trap::ChainedComparison { is_named } => (
            "these comparisons are chained, so the second compares the true or false of the first, as 1 or 0",
            if is_named {
                "to test both, write `a < x && x < b`; to mean it, write `(a < x) < b`"
            } else {
                "to test both, name the middle so that it is drawn once: `let x = …; a < x && x < b`; to mean it, write `(a < x) < b`"
            },
        ),
        Trap::FloatBound(Draw::Rand) => (
            "`rand` draws only whole numbers below its bound, though this bound is written with a point",
            "for a real number from 0 to n, write `uniform(0, n)`; for whole numbers, write the bound as an int",
        ),
        Trap::FloatBound(_) => (
            "`between` draws only whole numbers, though a bound is written with a point",
            "for a real number, write `uniform(a, b)`; for whole numbers, write the bounds as ints",
        ),
    };
    Some(Diagnostic::warning(span, message).help(help))
}

/// `meant` is what the writer would have got from the true quotient.
pub fn dropped_remainder(division: Division, (a, b): (i64, i64), meant: &Value, span: Span) -> Diagnostic {
    let cast = "to drop the remainder on purpose, write `int(a / b)`";
    let (message, help) = match division {
        Division::OfLiterals => (
            "dividing ints drops the remainder".to_owned(),
            format!("for the exact fraction, write `ratio(a, b)`; {cast}"),
        ),
        Division::ShownAsFraction => (
            "this is shown as a fraction, but dividing ints drops the remainder".to_owned(),
            format!("for the exact fraction, write `ratio(a, b)`; {cast}"),
        ),
        Division::RoundedBy(function) => (
            format!("dividing ints drops the remainder before `{}` can round it", function.name()),
            format!("to round the true quotient, write `{}(ratio(a, b))`; {cast}", function.name()),
        ),
        Division::FloatInC => (
            "this divides ints and drops the remainder, where C would divide floats".to_owned(),
            format!("to divide as C does, write `double(a) / b` or `float(a) / b`; {cast}"),
        ),
    };
    Diagnostic::warning(span, message).note(format!("{a} / {b} gives {}, not {meant}", a / b)).help(help)
}
