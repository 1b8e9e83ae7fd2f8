//! Names for a real number or an endless count, whose outcomes cannot be tried one by one.
//!
//! The scope of such a name is evaluated for a whole *piece* of its outcomes at once. A comparison
//! that the piece does not settle stops the evaluation and asks for a cut, and the scope is
//! evaluated again for each smaller piece. In the end every comparison is certain within every
//! piece, so it tells nothing more about the name. One other use of the name is then as good as a
//! fresh draw from the piece. A second would have to agree with the first, and is an error, unless
//! the piece is a bounded part of a count, which is then listed after all.
//!
//! `choices` follows a name through the branches of a random condition.
//! A rounding is many comparisons at once. So it counts as a use, and asks for a cut only if there is another.

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::name_uses::{Branches, NameView, UnlistedName};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::fraction::{self, whole_weights};
use crate::formula::Value;
use crate::formula::exact::endless::{Endless, Tail};
use crate::formula::exact::{At, Evaluated, Evaluator, MapFailure, Odds, Stop, endless, real};
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::Function;

/// The levels of the native stack that naming takes.
const NAMING_LEVELS: usize = 6;

pub(crate) enum Cut {
    Real(Odds, RBig),
    /// A piece of a count, and the ascending numbers of its steps at which new pieces begin.
    Count(Tail, Option<u64>, Vec<u64>),
}

#[derive(Clone)]
pub(super) enum NamePiece {
    Listed(Odds),
    Real(Odds),
    /// The tail, as long as it takes fewer steps than the length. Until the piece is done with,
    /// its share is that of the whole tail.
    Count(Tail, Option<u64>),
}

impl Evaluator<'_> {
    /// Evaluates one of some branches. `UnlistedNames::join` must follow the last.
    #[inline]
    pub(crate) fn in_branch(
        &mut self,
        branches: &mut Branches,
        evaluate: impl FnOnce(&mut Self) -> Evaluated,
    ) -> Evaluated {
        let before = (!self.names.is_empty()).then(|| self.names.uses());
        let result = evaluate(self)?;
        before.into_iter().for_each(|before| self.names.leave_branch(&before, branches));
        Ok(result)
    }

    /// A node that draws its part anew would draw a name anew too, so one use there counts as two.
    #[inline(never)]
    pub(crate) fn node_among_names(&mut self, node: &Node) -> Evaluated {
        self.store.budget.spend_each(self.names.names.len(), cost::NODE).at(node.span)?;
        let before = self.names.uses();
        let result = self.dispatch(node)?;
        if matches!(node.kind, Kind::Redraw(..) | Kind::Query(..) | Kind::Given { .. } | Kind::Loop(_)) {
            let used = self.names.names.iter_mut().zip(before).filter(|(name, before)| name.uses > *before);
            used.for_each(|(name, _)| name.uses += 1);
        }
        Ok(result)
    }

    /// Evaluates `scope` with one outcome of `odds`, which cannot be listed, at a place on the stack.
    #[inline(never)]
    pub(crate) fn with_name(
        &mut self,
        (name, place): (&str, usize),
        odds: &Odds,
        span: Span,
        scope: &mut dyn FnMut(&mut Self) -> Evaluated,
    ) -> Evaluated {
        let mut waiting = self.first_pieces(odds).at(span)?;
        let (mut results, mut branches) = (Vec::new(), Branches::default());
        let mut follows_choices = self.names.follows_choices();
        while let Some((piece, share)) = waiting.pop() {
            let before = self.names.uses();
            let tried = self.nested(NAMING_LEVELS, span, |this| {
                this.try_piece((name, place), (&piece, follows_choices), span, scope)
            })?;
            let length = if let NamePiece::Count(tail, Some(length)) = &piece { Some((tail, *length)) } else { None };
            let share = match (&tried, length) {
                (Tried::Cut(_) | Tried::Overused, _) | (_, None) => share,
                (_, Some((tail, length))) => {
                    let [within, beyond] = tail.sides(&mut self.store, length).at(span)?;
                    let total = &within + beyond;
                    self.part_of(&share, within, &total).at(span)?
                }
            };
            let mut abandoned = Branches::default();
            self.names.leave_branch(&before, if let Tried::Done(_) = tried { &mut branches } else { &mut abandoned });
            match tried {
                Tried::Done(result) => results.push((result, share)),
                Tried::Overused => {
                    follows_choices = true;
                    waiting.push((piece, share));
                }
                Tried::List(listed) => waiting.push((NamePiece::Listed(listed), share)),
                Tried::Cut(cut) => waiting.extend(self.cut(cut, share).at(span)?.into_iter().rev()),
            }
        }
        self.names.join(branches);
        let weights = whole_weights(results.iter().map(|(_, share)| share), &mut self.store.budget).at(span)?;
        self.store.blend(results.into_iter().map(|(result, _)| result).zip(weights)).at(span)
    }

    fn first_pieces(&mut self, odds: &Odds) -> Result<Vec<(NamePiece, RBig)>, EvalError> {
        let Odds::Endless(endless) = odds else {
            // Any cut gives the pieces addresses of their own, and sets ordinary outcomes apart.
            return self.cut(Cut::Real(odds.clone(), RBig::ZERO), RBig::ONE);
        };
        let tails = endless.tails.iter().map(|(tail, weight)| (NamePiece::Count(tail.clone(), None), weight));
        let listed = endless.listed.iter().map(|(listed, weight)| (NamePiece::Listed(listed.clone()), weight));
        Ok(tails.chain(listed).map(|(piece, weight)| (piece, weight.clone().into())).collect())
    }

    fn try_piece(
        &mut self,
        (name, place): (&str, usize),
        (piece, follows_choices): (&NamePiece, bool),
        span: Span,
        scope: &mut dyn FnMut(&mut Self) -> Evaluated,
    ) -> Result<Tried, Stop> {
        let (odds, bounded) = match piece {
            NamePiece::Listed(listed) => {
                let result = self.mix_over(listed, span, &mut |this, value| {
                    this.stack[place] = Odds::Constant(value.clone());
                    scope(this)
                        .map_failure(|diagnostic| super::bindings::with_named(diagnostic, [(name, value)].into_iter()))
                });
                return result.map(Tried::Done);
            }
            NamePiece::Real(real) => (real.clone(), None),
            NamePiece::Count(tail, length) => (
                Odds::Endless(Endless::of(&mut self.store, tail.clone()).at(span)?),
                length.map(|length| (tail, length)),
            ),
        };
        self.store.budget.spend(cost::ERROR).at(span)?;
        let (own, top) = (self.names.names.len(), self.stack.len());
        let views = [(odds.clone(), NameView { factor: RBig::ONE, shift: RBig::ZERO })].into_iter().collect();
        self.names.names.push(UnlistedName {
            views,
            uses: 0,
            piece: piece.clone(),
            open_rounding: None,
            choices: follows_choices.then(FxHashMap::default),
        });
        self.stack[place] = odds;
        let result = scope(self);
        self.stack.truncate(top);
        let (uses, rounding) = self.names.names.pop().map_or((0, None), |name| (name.uses, name.open_rounding));
        // An error may come of outcomes that cannot happen together.
        let is_in_doubt = match &result {
            Ok(_) => uses > 1,
            Err(stop) => matches!(stop, Stop::Failed(error) if uses > 1 || !error.cause.is_too_costly()),
        };
        if let Some((_, cut)) = rounding.filter(|_| is_in_doubt) {
            return Ok(Tried::Cut(cut));
        }
        match (result, bounded) {
            (Err(Stop::Cut(place, cut)), _) if place == own => Ok(Tried::Cut(*cut)),
            (Ok(_) | Err(Stop::Failed(_)), Some((tail, length))) if uses > 0 => {
                tail.list_below(&mut self.store, length, None).map(Tried::List).at(span)
            }
            _ if is_in_doubt && uses > 1 && !follows_choices => Ok(Tried::Overused),
            (Ok(_), _) if uses > 1 => Err(used_again(name, piece, span).into()),
            (result, _) => result.map(Tried::Done),
        }
    }

    /// The pieces that can happen, in ascending order.
    fn cut(&mut self, cut: Cut, share: RBig) -> Result<Vec<(NamePiece, RBig)>, EvalError> {
        let mut pieces = Vec::new();
        match cut {
            Cut::Real(real, at) => {
                let parts = real::cut(&mut self.store, &real, &at)?;
                let total = parts.iter().map(|(_, weight)| weight).sum();
                for (part, weight) in parts {
                    let piece = if part.can_list() { NamePiece::Listed(part) } else { NamePiece::Real(part) };
                    pieces.push((piece, self.part_of(&share, weight, &total)?));
                }
            }
            Cut::Count(mut tail, length, points) => {
                let (mut share, mut skipped) = (share, 0);
                for point in points {
                    let steps = point - std::mem::replace(&mut skipped, point);
                    let [before, later] = tail.sides(&mut self.store, steps)?;
                    if !before.is_zero() {
                        pieces.push((NamePiece::Count(tail.clone(), Some(steps)), share.clone()));
                    }
                    if later.is_zero() {
                        return Ok(pieces);
                    }
                    let total = before + &later;
                    (share, tail) = (self.part_of(&share, later, &total)?, tail.after(&mut self.store, steps)?);
                }
                let length = length.map(|length| length - skipped);
                if tail.fewest_steps(&mut self.store)? < length.unwrap_or(u64::MAX) {
                    pieces.push((NamePiece::Count(tail, length), share));
                }
            }
        }
        Ok(pieces)
    }

    fn part_of(&mut self, share: &RBig, weight: UBig, total: &UBig) -> Result<RBig, EvalError> {
        let budget = &mut self.store.budget;
        let part = fraction::product(&weight.into(), &RBig::from_parts(1.into(), total.clone()), budget)?;
        Ok(fraction::product(share, &part, budget)?)
    }

    /// An operator of which one operand stands for a name. `None` leaves it to be counted as a use.
    #[inline(never)]
    pub(crate) fn named_binary(
        &mut self,
        operator: Operator,
        [left, right]: [&Odds; 2],
        span: Span,
    ) -> Result<Option<Odds>, Stop> {
        let (named, other, is_first) = if left.can_list() { (right, left, false) } else { (left, right, true) };
        if !other.can_list() {
            return Ok(None);
        }
        let Some((place, view)) = self.names.find(named) else {
            let mut with_other = |this: &mut Self, branch| {
                let (left, right) = if is_first { (branch, other.clone()) } else { (other.clone(), branch) };
                this.binary(operator, left, right, span)
            };
            return self.in_each_branch(named, span, &mut with_other).transpose();
        };
        let view = view.clone();
        let operator_seen = if is_first { Some(operator) } else { endless::mirrored(operator) };
        let is_bound = matches!(operator, Operator::Min | Operator::Max);
        if let Some(operator) = operator_seen.filter(|operator| operator.is_comparison() || is_bound) {
            match self.compare_named(place, &view, operator, named, other).at(span)? {
                Compared::Settled(result) => return Ok(Some(result)),
                Compared::Open(cut) => return Err(Stop::Cut(place, Box::new(cut))),
                Compared::Used => {}
            }
        }
        if other.is_random() && self.names.follows_choices() {
            return self.with_each_number(operator, (named, is_first), other, span).map(Some);
        }
        self.shift_named((place, view), operator, [left, right]).at(span)
    }

    /// Whether a name stands in some order to 0. That takes none of its reads.
    pub(crate) fn compare_aside(&mut self, operator: Operator, named: &Odds, span: Span) -> Result<bool, Stop> {
        self.names.count_read(named);
        Ok(self.binary(operator, named.clone(), Odds::ZERO, span)? == Odds::TRUE)
    }

    /// `result` is `odds`, rounded by `function`.
    pub(crate) fn note_rounding(
        &mut self,
        function: Function,
        odds: &Odds,
        result: &Odds,
        span: Span,
    ) -> Result<(), Stop> {
        let Some((place, view)) = self.names.find(odds).map(|(place, view)| (place, view.clone())) else {
            return Ok(());
        };
        let outcomes = self.store.list(result).at(span)?;
        if outcomes.len() == 1 {
            self.names.pass_on(odds);
            return Ok(());
        }
        let name = &mut self.names.names[place];
        if let NamePiece::Real(real) = &name.piece
            && name.open_rounding.as_ref().is_none_or(|(fewest, _)| outcomes.len() < *fewest)
        {
            let middle = outcomes.entries()[outcomes.len() / 2].0.exact().unwrap_or_default();
            // How far below the middle outcome the numbers begin that are rounded to it, in halves.
            let halves = match function.name() {
                "round" | "round_even" => 1,
                "ceil" => 2,
                "int" if middle <= RBig::ZERO => 2,
                _ => 0,
            };
            let at = middle - RBig::from_parts(halves.into(), 2u8.into());
            name.open_rounding = Some((outcomes.len(), Cut::Real(real.clone(), (at - view.shift) / view.factor)));
        }
        name.open_rounding.take_if(|_| name.uses > 1).map_or(Ok(()), |(_, cut)| Err(Stop::Cut(place, Box::new(cut))))
    }

    /// Notes the result of an operator with a number as another view of the name, where it is one.
    fn shift_named(
        &mut self,
        (place, view): (usize, NameView),
        operator: Operator,
        [left, right]: [&Odds; 2],
    ) -> Result<Option<Odds>, EvalError> {
        let (other, is_first) = if left.can_list() { (left, false) } else { (right, true) };
        let Some(number) = other.constant().and_then(Value::decimal) else { return Ok(None) };
        let result = self.store.binary(operator, left.clone(), right.clone())?;
        let budget = &mut self.store.budget;
        let (factor, shift) = if operator == Operator::Add {
            (RBig::ONE, number)
        } else if operator == Operator::Subtract {
            if is_first { (RBig::ONE, -number) } else { (RBig::NEG_ONE, number) }
        } else if operator == Operator::Multiply {
            (number, RBig::ZERO)
        } else if operator == Operator::Divide && is_first {
            (RBig::ONE / number, RBig::ZERO)
        } else if matches!(operator, Operator::Min | Operator::Max) {
            // The whole piece lies on the side that is kept.
            (RBig::ONE, RBig::ZERO)
        } else {
            return Ok(Some(result));
        };
        let shift = fraction::sum(&fraction::product(&view.shift, &factor, budget)?, &shift, budget)?;
        let factor = fraction::product(&view.factor, &factor, budget)?;
        self.names.names[place].views.insert(result.clone(), NameView { factor, shift });
        Ok(Some(result))
    }

    /// A comparison, `min` or `max` with the name on its left.
    fn compare_named(
        &mut self,
        place: usize,
        view: &NameView,
        operator: Operator,
        named: &Odds,
        other: &Odds,
    ) -> Result<Compared, EvalError> {
        let numbers = self.store.list(other)?;
        let piece = self.names.names[place].piece.clone();
        let is_bound = !operator.is_comparison();
        // Whether `min` or `max` may give the name's own outcome.
        let mut is_kept = false;
        let (cut, any_outcome) = if let (Odds::Endless(endless), NamePiece::Count(own, bound)) = (named, &piece) {
            let (tail, length) = (&endless.tails[0].0, bound.unwrap_or(u64::MAX));
            let mut points = Vec::new();
            for number in numbers.outcomes() {
                if is_bound {
                    points.push(tail.first_past(&mut self.store, Operator::AtLeast, number)?);
                } else {
                    points.extend(tail.turning_points(&mut self.store, operator, number)?);
                }
            }
            let keeps = |&point: &u64| if tail.is_ended_by(operator) { point >= length } else { point == 0 };
            is_kept = is_bound && points.iter().any(keeps);
            points.retain(|point| (1..length).contains(point));
            points.sort_unstable();
            points.dedup();
            (
                (!points.is_empty()).then(|| Cut::Count(own.clone(), *bound, points)),
                Odds::Constant(tail.value(&mut self.store, 0)?),
            )
        } else if let NamePiece::Real(real) = piece {
            let mut open = Vec::new();
            let kept_if = if operator == Operator::Min { Operator::Less } else { Operator::Greater };
            for number in numbers.outcomes() {
                let test = if is_bound { kept_if } else { operator };
                let holds = self.store.binary(test, named.clone(), Odds::Constant(number.clone()))?;
                open.extend(number.decimal().filter(|_| holds.is_random()));
                is_kept |= is_bound && holds == Odds::TRUE;
            }
            // Cutting at the middle one keeps the pieces' work in balance.
            let middle = open.get(open.len() / 2).map(|number| Cut::Real(real, (number - &view.shift) / &view.factor));
            (middle, named.clone())
        } else {
            return Ok(Compared::Used);
        };
        if let Some(cut) = cut {
            return Ok(Compared::Open(cut));
        } else if is_kept {
            return Ok(Compared::Used);
        }
        self.names.pass_on(named);
        self.store.binary(operator, any_outcome, other.clone()).map(Compared::Settled)
    }
}

enum Compared {
    Settled(Odds),
    /// The piece holds outcomes on both sides.
    Open(Cut),
    /// It counts as a use of the name.
    Used,
}

enum Tried {
    Done(Odds),
    Cut(Cut),
    /// The piece must be tried outcome by outcome.
    List(Odds),
    /// It is to be tried again, with its choices followed.
    Overused,
}

#[cold]
fn used_again(name: &str, piece: &NamePiece, span: Span) -> Diagnostic {
    let (what, free, help) = match piece {
        NamePiece::Count(..) => (
            "a count that has no highest outcome",
            "compared with numbers",
            format!("bound it first, as in `{name} <= 100 ? … : …`, or name `min(count, 100)` in its place"),
        ),
        NamePiece::Real(_) | NamePiece::Listed(_) => (
            "a real number from `uniform`",
            "rounded, clamped and compared with numbers",
            "name a rounded number in its place, as in `floor(100 * uniform(0, 1))`".to_owned(),
        ),
    };
    Diagnostic::error(
        span,
        format!("`{name}` is {what}, so it cannot be combined with itself or held fixed in a draw or a query"),
    )
    .note(format!("it can be {free} any number of times, and go into one other calculation"))
    .help(help)
}
