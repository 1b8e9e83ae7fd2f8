//! Follows a dropped remainder to where it makes a number wrong, as in `ceil(max(1, hp / 2))`.
//!
//! Ints carry nothing, so that transcribed code costs nothing more. But it is rare for an int to be
//! rounded, or taken as a chance. An expression in which that happens is evaluated once more, by an
//! evaluator of its own, in which an int that comes from a division carries the true quotient.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::traps::dropped_remainder;
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::distribution::Budget;
use crate::distribution::cost::values as cost;
use crate::formula::Expression;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Stop};
use crate::formula::resolve::tree::{Body, Kind, Node, Sink};
use crate::formula::value::arithmetic::{Operator, binary};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::{self, Function};
use crate::formula::value::{Shape, Value};

/// Following has a budget of its own, so that it never makes a page pass the work limit. That is one
/// part in so many of the page's.
const SHARE_OF_THE_BUDGET: u64 = 4;
/// What a plain expression needs. It gets that, at the page's cost, whatever others have taken.
const LEAST_STEPS: u64 = 20_000;

#[derive(Default)]
pub(crate) struct Remainders<'p> {
    pub(crate) suspects: Suspects,
    follower: Option<Box<Evaluator<'p>>>,
    /// Whether the last expression's verdict may hang on what its divisions drop.
    is_delicate: bool,
    /// Only the follower has this.
    following: Option<Following>,
}

/// How many ints have been used as if they were fractions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Suspects {
    /// Rounded, or taken as a chance.
    inner: u64,
    /// Shown as a share, which only a whole expression is.
    shown: u64,
}

impl Suspects {
    pub(crate) fn add(&mut self, other: Self) {
        (self.inner, self.shown) = (self.inner + other.inner, self.shown + other.shown);
    }
}

struct Following {
    /// Of the records that hold an int, its true quotient, and a label that stands at the division.
    shape: Arc<Shape>,
    has_judged: bool,
}

/// The int, the true quotient and the division, if the value carries them.
fn carried<'v>(value: &'v Value, shape: &Arc<Shape>) -> Option<&'v [Value]> {
    if let Value::Record(record) = value { Arc::ptr_eq(record.shape(), shape).then(|| record.values()) } else { None }
}

fn part<'v>(value: &'v Value, at: usize, shape: &Arc<Shape>) -> &'v Value {
    carried(value, shape).map_or(value, |parts| &parts[at])
}

fn is_int(value: &Value) -> bool {
    matches!(value, Value::Int(_))
}

impl Evaluator<'_> {
    /// Whether the last expression might be an error for other variables that give the same quotients.
    pub fn hangs_on_remainders(&self) -> bool {
        self.remainders.is_delicate
    }

    pub(crate) fn is_following(&self) -> bool {
        self.remainders.following.is_some()
    }

    /// The tree that this evaluator runs for a body.
    #[inline]
    pub(crate) fn tree<'b>(&self, body: &'b Body) -> &'b Body {
        if self.is_following() { body.followed() } else { body }
    }

    /// For an expression that has just been evaluated, and began with the suspects of `before`.
    pub(crate) fn follow_remainders(
        &mut self,
        expression: &Expression,
        variables: &[Value],
        before: Suspects,
    ) -> Result<(), Diagnostic> {
        self.remainders.is_delicate = false;
        // A call that is remembered does not show its suspects again.
        let Suspects { inner, shown } = self.remainders.suspects;
        if shown == before.shown && inner == if expression.uses.calls.is_empty() { before.inner } else { 0 } {
            return Ok(());
        }
        let mut follower = self.remainders.follower.take().unwrap_or_else(|| {
            let mut follower = self.fresh(Budget::new(self.allowance / SHARE_OF_THE_BUDGET));
            let shape = Shape::new(&["int", "quotient", "where"], None).0;
            follower.remainders.following = Some(Following { shape, has_judged: false });
            Box::new(follower)
        });
        let lent = LEAST_STEPS.saturating_sub(follower.store.budget.left());
        if self.store.budget.spend(lent).is_ok() {
            follower.store.budget.refund(lent);
        }
        follower.world.choose(self.world.versions().clone());
        follower.selection = self.selection;
        // Any other error is the first evaluation's to report.
        let error = follower.precisely(|this| this.run(&expression.body, variables)).err();
        self.remainders.is_delicate = follower.remainders.following.as_ref().is_some_and(|own| own.has_judged);
        self.remainders.follower = Some(follower);
        error.filter(|error| error.cause == Cause::Trap).map_or(Ok(()), Err)
    }

    fn shape(&self) -> Arc<Shape> {
        self.remainders.following.as_ref().expect("only a followed tree carries quotients").shape.clone()
    }

    /// A node that must not be an int which has dropped a remainder.
    pub(crate) fn quotient(&mut self, sink: Sink, node: &Node) -> Evaluated {
        let odds = self.node(node)?;
        let Some(following) = &mut self.remainders.following else {
            let Suspects { inner, shown } = &mut self.remainders.suspects;
            *(if sink == Sink::Share { shown } else { inner }) += u64::from(odds.any_known(is_int));
            return Ok(odds);
        };
        let shape = following.shape.clone();
        if !odds.any_known(|value| carried(value, &shape).is_some()) {
            return Ok(odds);
        }
        following.has_judged = true;
        let judged = self.store.map(&odds, |value, budget| {
            let Some([int, quotient, division]) = carried(value, &shape) else { return Ok(value.clone()) };
            let meant = match sink {
                Sink::Rounding(function) => functions::apply(function, std::slice::from_ref(quotient), budget)?,
                Sink::Share | Sink::Chance => quotient.clone(),
            };
            if meant.cmp_size(int).is_eq() {
                return Ok(int.clone());
            }
            let error = dropped_remainder(sink).note(format!("this gives {int}, not {meant}"));
            let division = if let Value::Label(label) = division { label.cell } else { None };
            let elsewhere = division.into_iter().filter(|division| *division != node.span);
            Err(elsewhere.fold(error, |error, division| error.related(division, "the remainder is dropped here")))
        });
        judged.at(node.span)
    }

    /// The node's outcomes without what they carry.
    pub(crate) fn forget(&mut self, node: &Node) -> Evaluated {
        let (odds, shape) = (self.node(node)?, self.shape());
        if !odds.any_known(|value| carried(value, &shape).is_some()) {
            return Ok(odds);
        }
        self.store.map(&odds, |value, _| Ok(part(value, 0, &shape).clone())).at(node.span)
    }

    /// Arithmetic that is done on the true quotients as well.
    pub(crate) fn carry(&mut self, node: &Node) -> Evaluated {
        if let Kind::Apply(function, operands) = &node.kind {
            let operands = self.all(operands)?;
            return match self.on_quotients(QuotientStep::Function(*function), &operands, node.span)? {
                Some(result) => Ok(result),
                None => self.store.apply(*function, &operands).at(node.span),
            };
        }
        let Kind::Chain(first, rest) = &node.kind else { return self.node(node) };
        let mut left = self.node(first)?;
        for (operator, next) in rest {
            let (pair, span) = ([left, self.node(next)?], first.span.to(next.span));
            left = match (self.on_quotients(QuotientStep::Operator(*operator), &pair, span)?, pair) {
                (Some(result), _) => result,
                (None, [left, right]) => self.binary(*operator, left, right, span)?,
            };
        }
        Ok(left)
    }

    /// One step of a fold. `None` where no quotient has a part in it.
    #[inline]
    pub(crate) fn fold_quotients(
        &mut self,
        operator: Operator,
        so_far: Option<&Odds>,
        item: &Odds,
        span: Span,
    ) -> Result<Option<Odds>, Stop> {
        match (self.is_following(), so_far) {
            (false, _) => Ok(None),
            (true, Some(so_far)) => {
                self.on_quotients(QuotientStep::Operator(operator), &[so_far.clone(), item.clone()], span)
            }
            (true, None) => self.on_quotients(QuotientStep::Operator(Operator::Add), &[Odds::ZERO, item.clone()], span),
        }
    }

    /// `None` where the step neither meets a quotient nor makes one.
    fn on_quotients(&mut self, step: QuotientStep, operands: &[Odds], span: Span) -> Result<Option<Odds>, Stop> {
        let (shape, is_division) = (self.shape(), matches!(step, QuotientStep::Operator(Operator::Divide)));
        let has_quotient = operands.iter().any(|odds| odds.any_known(|value| carried(value, &shape).is_some()));
        let divides_ints = is_division && operands.iter().all(|odds| odds.any_known(is_int));
        if !has_quotient && !divides_ints {
            return Ok(None);
        } else if !operands.iter().all(Odds::can_list) {
            let plain = |odds: &Odds| match odds.can_list() {
                true => self.store.map(odds, |value, _| Ok(part(value, 0, &shape).clone())),
                false => Ok(odds.clone()),
            };
            let plain = operands.iter().map(plain).collect::<Result<Vec<_>, _>>().at(span)?;
            return match step {
                QuotientStep::Operator(operator) => self.binary(operator, plain[0].clone(), plain[1].clone(), span),
                QuotientStep::Function(function) => self.store.apply(function, &plain).at(span),
            }
            .map(Some);
        }
        let here = Value::label_at("", span);
        let result = self.store.each(operands, |store, values| {
            let budget = &mut store.budget;
            let ints: Vec<_> = values.iter().map(|value| part(value, 0, &shape).clone()).collect();
            let int = step.take(&ints, budget)?;
            let earlier = values.iter().find_map(|value| carried(value, &shape));
            let division = earlier.map(|parts| &parts[2]).or(is_division.then_some(&here));
            let quotients = values.iter().map(|value| part(value, 1, &shape).exact().unwrap_or(RBig::ZERO));
            let quotients: Vec<_> = quotients.map(Value::ratio).collect();
            budget.spend(cost::container(3))?;
            Ok(Odds::Constant(match (division.filter(|_| is_int(&int)), step.take(&quotients, budget)) {
                (Some(division), Ok(quotient)) => Value::record(&shape, [int, quotient, division.clone()])?,
                _ => int,
            }))
        });
        result.map(Some).at(span)
    }
}

#[derive(Clone, Copy)]
enum QuotientStep {
    Operator(Operator),
    Function(Function),
}

impl QuotientStep {
    fn take(self, operands: &[Value], budget: &mut Budget) -> Result<Value, EvalError> {
        match self {
            Self::Operator(operator) => binary(operator, &operands[0], &operands[1], budget),
            Self::Function(function) => functions::apply(function, operands, budget),
        }
    }
}
