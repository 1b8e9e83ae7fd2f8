//! Marks what C computes one way and a writer almost surely meant another. The values do not change.

use super::tree::{Binding, Body, DefId, Division, Draw, Kind, Node, Trap, Variable};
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

pub(super) fn watch(node: &mut Node, used: Use) {
    if let Kind::Apply(function, operands) = &mut node.kind
        && (*function == Function::Int || function.is_rounding())
    {
        return watch(&mut operands[0], if function.is_rounding() { Use::RoundedBy(*function) } else { Use::Cast });
    }
    let results: Vec<*const Node> = results(node).into_iter().map(|result| &raw const *result).collect();
    let mut results = results.iter().peekable();
    for (child, _) in node.children_mut() {
        let is_result = results.next_if(|result| std::ptr::eq(**result, child)).is_some();
        watch(child, if is_result { used } else { Use::Plain });
    }
    if let Kind::Draw(draw @ (Draw::Rand | Draw::Between), bounds) = &node.kind
        && bounds.iter().any(|bound| matches!(bound.kind, Kind::Constant(Value::Float(_) | Value::Double(_))))
    {
        node.kind = Kind::Watched(Trap::FloatBound(*draw), Box::new(node.take()));
    } else if let Kind::Chain(..) = node.kind {
        watch_chain(node, used);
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

fn watch_chain(node: &mut Node, used: Use) {
    let Kind::Chain(first, rest) = node.take().kind else { return };
    let chained = rest.windows(2).find(|pair| is_same_kind_of_comparison(pair[0].0, pair[1].0));
    let chained = chained.map(|pair| matches!(pair[0].1.kind, Kind::Local(_) | Kind::Constant(_)));
    let (mut is_float, mut left, mut pending) = (is_float_in_c(&first), *first, Vec::new());
    let (count, mut watched) = (rest.len(), 0);
    for (position, (operator, right)) in rest.into_iter().enumerate() {
        is_float = keeps_type(operator) && (is_float || is_float_in_c(&right));
        let int = |node: &Node| if let Kind::Constant(Value::Int(int)) = node.kind { Some(int) } else { None };
        let of_literals = position == 0 && int(&left).is_some_and(|left| left == 1 || int(&right).is_some());
        let division = match if position + 1 == count { used } else { Use::Plain } {
            _ if operator != Operator::Divide || watched == MOST_WATCHED_IN_A_CHAIN => None,
            Use::Cast => None,
            Use::RoundedBy(function) => Some(Division::RoundedBy(function)),
            Use::Plain | Use::ShownAsFraction if of_literals => Some(Division::OfLiterals),
            Use::ShownAsFraction => Some(Division::ShownAsFraction),
            Use::Plain => is_float.then_some(Division::FloatInC),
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

/// A name counts as an int, since `let x = floor(y)` is how `int x = floor(y)` is transcribed.
fn is_float_in_c(node: &Node) -> bool {
    let kind = &node.kind;
    if let Kind::Chain(first, rest) = kind {
        let step =
            |is_float, (operator, next): &(Operator, Node)| keeps_type(*operator) && (is_float || is_float_in_c(next));
        rest.iter().fold(is_float_in_c(first), step)
    } else if let Kind::Apply(function, operands) = kind {
        function.gives() == Gives::Float
            || (function.gives() == Gives::ItsArgumentsType && operands.iter().any(is_float_in_c))
    } else if let Kind::If(arms, otherwise) = kind {
        is_float_in_c(otherwise) || arms.iter().any(|arm| is_float_in_c(&arm.1))
    } else if let Kind::Let(_, inner) | Kind::Watched(_, inner) = kind {
        is_float_in_c(inner)
    } else {
        matches!(kind, Kind::Constant(Value::Float(_) | Value::Double(_)))
    }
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

pub(crate) fn at_sight(trap: Trap, span: Span) -> Option<Diagnostic> {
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
pub(crate) fn dropped_remainder(division: Division, (a, b): (i64, i64), meant: &Value, span: Span) -> Diagnostic {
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
