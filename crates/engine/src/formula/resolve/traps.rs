//! Finds what C computes one way and a writer almost surely meant another.
//!
//! A trap that the text gives away is an error at once. One that hangs on an outcome is marked with
//! `Kind::Watched`, for the evaluator to judge.

use rustc_hash::FxHashMap;

use super::tree::{Division, Draw, Kind, Node, Query, Sink, Slot, Trap};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::value::Value;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::{Function, Gives};

/// Each operator that is watched adds a level to the tree.
const MOST_WATCHED_IN_A_CHAIN: usize = 4;

/// What becomes of a node's value.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Plain,
    /// `int(…)` says that the remainder is dropped on purpose.
    Cast,
    RoundedBy(Function),
}

/// The type that C would give a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum CType {
    #[default]
    Int,
    /// A ratio or a real number, which C does not have. Rounding one is meant to give an int.
    Exact,
    Float,
}

/// What the text of a node tells of its value.
#[derive(Clone, Copy, Default)]
struct Facts {
    c_type: CType,
    /// Whether it may come from a division, in a way that a dropped remainder is followed.
    may_be_quotient: bool,
    /// Whether it is made from the roll of a die.
    is_roll: bool,
}

impl Facts {
    /// A call, or a name that no `let` binds.
    const UNKNOWN: Self = Self { c_type: CType::Int, may_be_quotient: true, is_roll: false };

    fn of_type(c_type: CType) -> Self {
        Self { c_type, ..Self::default() }
    }

    fn join(self, other: Self) -> Self {
        Self {
            c_type: self.c_type.max(other.c_type),
            may_be_quotient: self.may_be_quotient || other.may_be_quotient,
            is_roll: self.is_roll || other.is_roll,
        }
    }

    fn combine(self, operator: Operator, right: Self) -> Self {
        let own = Self { may_be_quotient: operator == Operator::Divide, ..Self::default() };
        if operator.keeps_type() { self.join(right).join(own) } else { Self::default() }
    }
}

struct Watcher<'d> {
    /// Of the names that a `let` binds.
    facts: FxHashMap<Slot, Facts>,
    /// The names whose value is rounded.
    uses: FxHashMap<Slot, Use>,
    errors: &'d mut Vec<Diagnostic>,
}

pub(super) fn watch(node: &mut Node, errors: &mut Vec<Diagnostic>) {
    let mut watcher = Watcher { facts: FxHashMap::default(), uses: FxHashMap::default(), errors };
    watcher.learn(node);
    watcher.watch(node, Use::Plain);
}

/// For an expression that a page shows as a percentage, odds, a fraction or a decimal.
pub(super) fn watch_share(node: &mut Node) {
    let mut watcher = Watcher { facts: FxHashMap::default(), uses: FxHashMap::default(), errors: &mut Vec::new() };
    watcher.learn(node);
    watcher.watch_quotient(node, Sink::Share);
}

impl Watcher<'_> {
    fn learn(&mut self, node: &Node) {
        let bindings = if let Kind::Let(bindings, _) = &node.kind { &bindings[..] } else { &[] };
        for (position, (child, _)) in node.children().into_iter().enumerate() {
            self.learn(child);
            if let Some(binding) = bindings.get(position) {
                self.facts.insert(binding.variable.slot, self.facts_of(child));
            }
        }
    }

    fn facts_of(&self, node: &Node) -> Facts {
        let kind = &node.kind;
        let joined = |nodes: &mut dyn Iterator<Item = &Node>| {
            nodes.fold(Facts::default(), |facts, node| facts.join(self.facts_of(node)))
        };
        if let Kind::Chain(first, rest) = kind {
            rest.iter()
                .fold(self.facts_of(first), |left, (operator, right)| left.combine(*operator, self.facts_of(right)))
        } else if let Kind::Apply(function, operands) = kind {
            let operands = || joined(&mut operands.iter());
            match function.gives() {
                Gives::Float if function.is_rounding() && operands().c_type == CType::Exact => Facts::default(),
                Gives::Float => Facts::of_type(CType::Float),
                Gives::ItsArgumentsType => operands(),
                Gives::Ratio => Facts::of_type(CType::Exact),
                Gives::NoFloat => Facts::default(),
            }
        } else if let Kind::Local(slot) = kind {
            self.facts.get(slot).copied().unwrap_or(Facts::UNKNOWN)
        } else if let Kind::Call(..) = kind {
            Facts::UNKNOWN
        } else if let Kind::Constant(Value::Float(_) | Value::Double(_)) = kind {
            Facts::of_type(CType::Float)
        } else if let Kind::Constant(Value::Chance(_)) | Kind::Query(..) | Kind::Draw(Draw::Uniform, _) = kind {
            Facts::of_type(CType::Exact)
        } else if let Kind::Draw(Draw::Rand | Draw::Between | Draw::Dice, _) = kind {
            Facts { is_roll: true, ..Facts::default() }
        } else if let Kind::Redraw(_, source, _) = kind {
            Facts { is_roll: self.facts_of(source).is_roll, ..Facts::default() }
        } else {
            let children = node.children().into_iter().enumerate();
            joined(&mut children.filter(|(position, _)| node.passes_on(*position)).map(|(_, child)| child.0))
        }
    }

    /// Goes from the last child to the first, so that a `let` knows what becomes of its name.
    fn watch(&mut self, node: &mut Node, used: Use) {
        if let Kind::Apply(function, operands) = &mut node.kind
            && (*function == Function::Int || function.is_rounding())
        {
            self.watch(&mut operands[0], if function.is_rounding() { Use::RoundedBy(*function) } else { Use::Cast });
            // Languages without int division write `floor(a / b)` for it, which is too common to follow.
            if !matches!(function, Function::Int | Function::Floor) {
                self.watch_quotient(&mut operands[0], Sink::Rounding(*function));
            }
            return;
        } else if let (Kind::Local(slot), Use::RoundedBy(_)) = (&node.kind, used) {
            self.uses.insert(*slot, used);
        }
        let bindings = if let Kind::Let(bindings, _) = &node.kind { &bindings[..] } else { &[] };
        let bound: Vec<_> = bindings.iter().map(|binding| binding.variable.slot).collect();
        let passed: Vec<_> = (0..node.children().len()).map(|position| node.passes_on(position)).collect();
        for (position, (child, _)) in node.children_mut().into_iter().enumerate().rev() {
            let of_name = bound.get(position).and_then(|slot| self.uses.get(slot).copied());
            self.watch(child, if passed[position] { used } else { of_name.unwrap_or(Use::Plain) });
        }
        if let Kind::Draw(draw @ (Draw::Rand | Draw::Between), bounds) = &node.kind
            && bounds.iter().any(|bound| matches!(bound.kind, Kind::Constant(Value::Float(_) | Value::Double(_))))
        {
            self.errors.push(float_bound(*draw, node.span));
        } else if let Kind::Draw(Draw::Chance, chance) | Kind::Query(Query::Quantile | Query::TriesFor, _, chance) =
            &mut node.kind
        {
            self.watch_quotient(&mut chance[0], Sink::Chance);
        } else if let Kind::Chain(..) = node.kind {
            self.watch_chain(node, used);
        }
    }

    fn watch_quotient(&self, node: &mut Node, sink: Sink) {
        if self.facts_of(node).may_be_quotient {
            node.watch_for(Trap::Quotient(sink));
        }
    }

    fn watch_chain(&mut self, node: &mut Node, used: Use) {
        let Kind::Chain(first, rest) = node.take().kind else { return };
        if let Some(pair) = rest.windows(2).find(|pair| is_same_kind_of_comparison(pair[0].0, pair[1].0)) {
            self.errors.push(chained_comparison(&pair[0].1, node.span));
        }
        let (mut facts, mut left, mut pending) = (self.facts_of(&first), *first, Vec::new());
        let (count, mut watched) = (rest.len(), 0);
        for (position, (operator, mut right)) in rest.into_iter().enumerate() {
            let int = |node: &Node| if let Kind::Constant(Value::Int(int)) = node.kind { Some(int) } else { None };
            let (left_int, right_facts) = (int(&left).filter(|_| position == 0), self.facts_of(&right));
            let (rolled, other, other_int) =
                if facts.is_roll { (&left, right_facts, int(&right)) } else { (&right, facts, left_int) };
            // A roll that is written in place is random when it is compared, so only a name needs a mark.
            let is_in_place = matches!(rolled.kind, Kind::Draw(..) | Kind::Redraw(..));
            if operator.is_comparison()
                && (facts.is_roll || right_facts.is_roll)
                && !(other.is_roll || other_int.is_some() || is_in_place)
            {
                right.watch_for(Trap::Roll { is_left: facts.is_roll });
            }
            facts = facts.combine(operator, right_facts);
            let division = match if position + 1 == count { used } else { Use::Plain } {
                _ if operator != Operator::Divide || watched == MOST_WATCHED_IN_A_CHAIN => None,
                Use::Cast => None,
                Use::RoundedBy(function) => (function == Function::Floor).then_some(Division::Floored),
                Use::Plain if left_int.is_some_and(|left| left == 1 || int(&right).is_some()) => {
                    Some(Division::OfLiterals)
                }
                Use::Plain => (facts.c_type == CType::Float).then_some(Division::FloatInC),
            };
            if let Some(division) = division {
                left = chain(chain(left, std::mem::take(&mut pending)), vec![(operator, right)]);
                left.watch_for(Trap::Division(division));
                watched += 1;
            } else {
                pending.push((operator, right));
            }
        }
        node.kind = chain(left, pending).kind;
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

fn chained_comparison(middle: &Node, span: Span) -> Diagnostic {
    let both = if matches!(middle.kind, Kind::Local(_) | Kind::Constant(_)) {
        "write `a < x && x < b`"
    } else {
        "name the middle so that it is drawn once: `let x = …; a < x && x < b`"
    };
    let message = "these comparisons are chained, so the second compares the true or false of the first, as 1 or 0";
    EvalError::trap(message).help(format!("to test both, {both}; to mean it, write `(a < x) < b`")).at(span)
}

pub(super) fn idle_query(span: Span) -> Diagnostic {
    let help = "a name holds one outcome, so move the draw inside, as in `p(let x = d6; x > 3)`; \
                if nothing is meant to be random, leave the query out";
    EvalError::trap("nothing is drawn inside this query").help(help).at(span)
}

fn float_bound(draw: Draw, span: Span) -> Diagnostic {
    let (name, real) = if draw == Draw::Rand { ("rand", "uniform(0, n)") } else { ("between", "uniform(a, b)") };
    EvalError::trap(format!("`{name}` draws only whole numbers, though a bound is written with a point"))
        .help(format!("for a real number, write `{real}`; for whole numbers, write the bound as an int"))
        .at(span)
}
