//! Real numbers: `uniform`, and what can be made of it exactly.

use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{Lease, Odds, Store};
use crate::distribution::Standing;
use crate::distribution::cost::store as cost;
use crate::distribution::fraction::{self, whole_weights};
use crate::distribution::piecewise::{Piecewise, Rounding};
use crate::formula::Value;
use crate::formula::value::arithmetic::{Operator, division_by_zero, overflow};
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::functions::Function;
use crate::formula::value::operand::decimal;

#[derive(Debug)]
pub struct Real {
    form: RealForm,
    pub(crate) memory: Lease,
}

#[derive(Debug)]
enum RealForm {
    Pure(Piecewise),
    /// A pure real and ordinary outcomes, by weight. They stay apart since a branch keeps its own
    /// type: half of the int 7 is 3.
    Mixed([(Odds, UBig); 2]),
}

impl Real {
    /// A real that `min` or `max` has pressed into single points has a list of outcomes after all.
    pub(crate) fn can_list(&self) -> bool {
        match &self.form {
            RealForm::Pure(spread) => spread.is_discrete(),
            RealForm::Mixed(parts) => parts.iter().all(|(odds, _)| odds.can_list()),
        }
    }
}

/// The error for an operation, such as "`sqrt`", that a real number does not take.
pub(crate) fn refuse(operation: &str) -> EvalError {
    with_uses(format!("{operation} cannot take a real number from `uniform`"))
}

fn with_uses(message: String) -> EvalError {
    EvalError::new(message).help(
        "a real can be added, scaled by a number, given to `abs`, `min`, `max`, `clamp`, `best` or `worst`, compared, \
         rounded by `floor`, `ceil`, `round` or `int`, or summed up by `mean`, `variance`, `stdev`, `lowest` or `highest`",
    )
}

fn form(odds: &Odds) -> Option<&RealForm> {
    if let Odds::Real(real) = odds { Some(&real.form) } else { None }
}

fn ordered(low: &Value, high: &Value) -> Result<(RBig, RBig), EvalError> {
    match (decimal(low)?, decimal(high)?) {
        (from, to) if from <= to => Ok((from, to)),
        _ => Err(EvalError::new(format!("the low end {} is above the high end {}", quote(low), quote(high)))),
    }
}

pub(crate) fn uniform(store: &mut Store, low: &Value, high: &Value) -> Result<Odds, EvalError> {
    store.budget.spend(2 * cost::READ_DECIMAL)?;
    let (from, to) = ordered(low, high)?;
    hold(store, Piecewise::uniform(from, to))
}

fn hold(store: &mut Store, spread: Piecewise) -> Result<Odds, EvalError> {
    hold_form(store, spread.bytes(), RealForm::Pure(spread))
}

fn hold_form(store: &mut Store, bytes: u64, form: RealForm) -> Result<Odds, EvalError> {
    store.budget.spend(cost::HOLD + bytes / cost::HELD_BYTES)?;
    Ok(Odds::Real(Rc::new(Real { form, memory: store.lease(bytes)? })))
}

/// Some of the parts are reals, and none is endless.
pub(crate) fn mix(store: &mut Store, parts: Vec<(Odds, UBig)>) -> Result<Odds, EvalError> {
    let per_weight = RBig::ONE / RBig::from(parts.iter().map(|(_, weight)| weight).sum::<UBig>());
    let mut shares = Vec::new();
    for (odds, weight) in parts {
        let share = fraction::product(&RBig::from(weight), &per_weight, &mut store.budget)?;
        match form(&odds) {
            Some(RealForm::Mixed(parts)) => {
                let per_weight = share / RBig::from(&parts[0].1 + &parts[1].1);
                shares.extend(parts.iter().map(|(odds, own)| (odds.clone(), &per_weight * RBig::from(own.clone()))));
            }
            Some(RealForm::Pure(_)) | None => shares.push((odds, share)),
        }
    }
    let weights = whole_weights(shares.iter().map(|(_, share)| share), &mut store.budget)?;
    let (reals, plain): (Vec<_>, Vec<_>) =
        shares.into_iter().map(|(odds, _)| odds).zip(weights).partition(|(odds, _)| form(odds).is_some());
    let [real_weight, plain_weight] = [&reals, &plain].map(|parts| parts.iter().map(|part| &part.1).sum::<UBig>());
    let mut spread = Piecewise::default();
    for (odds, weight) in reals {
        if let Some(RealForm::Pure(part)) = form(&odds) {
            spread.include(part, &RBig::from_parts(weight.into(), real_weight.clone()), &mut store.budget)?;
        }
    }
    let real = hold(store, spread)?;
    if plain.is_empty() {
        return Ok(real);
    }
    let form = RealForm::Mixed([(real, real_weight), (store.blend(plain)?, plain_weight)]);
    hold_form(store, 0, form)
}

/// The outcomes of a real that `can_list`, as ratios.
pub(crate) fn list(store: &mut Store, real: &Real) -> Result<Odds, EvalError> {
    match &real.form {
        RealForm::Mixed(parts) => each_part(store, parts, Store::listed),
        RealForm::Pure(spread) if spread.is_discrete() => {
            let weights = whole_weights(spread.points().map(|(_, chance)| chance), &mut store.budget)?;
            store.hold_entries(spread.points().map(|(at, _)| Value::ratio(at.clone())).zip(weights).collect())
        }
        RealForm::Pure(_) => Err(EvalError::new(
            "this needs single outcomes, and a real number from `uniform` has none",
        )
        .help("compare it with a number, round it with `floor`, `ceil`, `round` or `int`, or ask for its `mean`")),
    }
}

fn each_part(
    store: &mut Store,
    parts: &[(Odds, UBig)],
    mut then: impl FnMut(&mut Store, &Odds) -> Result<Odds, EvalError>,
) -> Result<Odds, EvalError> {
    let results = parts.iter().map(|(odds, weight)| Ok((then(store, odds)?, weight.clone())));
    let results = results.collect::<Result<Vec<_>, EvalError>>()?;
    store.blend(results)
}

/// An operator on independent draws, of which one at least is a real.
pub(crate) fn binary(store: &mut Store, operator: Operator, left: &Odds, right: &Odds) -> Result<Odds, EvalError> {
    match (form(left), form(right)) {
        (Some(RealForm::Mixed(parts)), _) => {
            each_part(store, parts, |store, part| store.binary(operator, part.clone(), right.clone()))
        }
        (_, Some(RealForm::Mixed(parts))) => {
            each_part(store, parts, |store, part| store.binary(operator, left.clone(), part.clone()))
        }
        (Some(RealForm::Pure(spread)), _) if right.can_list() => store
            .each(std::slice::from_ref(right), |store, values| with_number(store, operator, spread, &values[0], false)),
        (_, Some(RealForm::Pure(spread))) if left.can_list() => store
            .each(std::slice::from_ref(left), |store, values| with_number(store, operator, spread, &values[0], true)),
        (Some(RealForm::Pure(ours)), Some(RealForm::Pure(theirs))) if operator == Operator::Add => {
            let sum = ours.plus(theirs, &mut store.budget)?;
            hold(store, sum)
        }
        (Some(RealForm::Pure(ours)), Some(RealForm::Pure(theirs)))
            if matches!(operator, Operator::Min | Operator::Max) =>
        {
            let (sign, budget) = (if operator == Operator::Max { RBig::ONE } else { RBig::NEG_ONE }, &mut store.budget);
            let higher = ours.times(&sign, budget)?.higher(&theirs.times(&sign, budget)?, budget)?;
            let extreme = higher.times(&sign, budget)?;
            hold(store, extreme)
        }
        (Some(RealForm::Pure(ours)), Some(RealForm::Pure(theirs)))
            if operator == Operator::Subtract || operator.is_comparison() =>
        {
            let negated = theirs.times(&RBig::NEG_ONE, &mut store.budget)?;
            let difference = ours.plus(&negated, &mut store.budget)?;
            with_number(store, operator, &difference, &Value::Int(0), false)
        }
        _ => Err(with_uses(format!("`{}` cannot take two real numbers from `uniform`", operator.symbol()))),
    }
}

/// The `Min` or `Max` of a number of draws above 0.
pub(crate) fn extreme_of(store: &mut Store, operator: Operator, source: &Odds, draws: u64) -> Result<Odds, EvalError> {
    let source = store.as_number(source)?;
    let mut extreme = source.clone();
    for bit in (0..draws.ilog2()).rev() {
        extreme = store.binary(operator, extreme.clone(), extreme)?;
        if draws >> bit & 1 == 1 {
            extreme = store.binary(operator, extreme, source.clone())?;
        }
    }
    Ok(extreme)
}

fn with_number(
    store: &mut Store,
    operator: Operator,
    spread: &Piecewise,
    value: &Value,
    is_number_first: bool,
) -> Result<Odds, EvalError> {
    if let (Operator::Equal | Operator::Unequal, Value::Label(_)) = (operator, value) {
        return Ok(Odds::Constant(Value::Bool(operator == Operator::Unequal)));
    }
    let budget = &mut store.budget;
    budget.spend(cost::READ_DECIMAL)?;
    let number = decimal(value)?;
    let result = match operator {
        Operator::Less
        | Operator::AtMost
        | Operator::Greater
        | Operator::AtLeast
        | Operator::Equal
        | Operator::Unequal => {
            let chances = spread.chances_around(&number, budget)?;
            let scale = fraction::common_denominator(&chances, budget)?;
            let [less, equal, greater] = chances.map(|chance| fraction::scaled(&chance, &scale).into_parts().1);
            let standing = Standing { less, equal, greater };
            let standing = if is_number_first { standing.reversed() } else { standing };
            return store.flip(standing.split(|order| operator.holds(order)));
        }
        Operator::Add => spread.plus(&Piecewise::point(number), budget)?,
        Operator::Subtract if is_number_first => {
            spread.times(&RBig::NEG_ONE, budget)?.plus(&Piecewise::point(number), budget)?
        }
        Operator::Subtract => spread.plus(&Piecewise::point(-number), budget)?,
        Operator::Multiply => spread.times(&number, budget)?,
        Operator::Divide if is_number_first && spread.is_discrete() => {
            let divisor = hold(store, spread.clone())?;
            let dividend = Piecewise::point(number);
            return store.each(&[divisor], |store, by| with_number(store, operator, &dividend, &by[0], false));
        }
        Operator::Divide if is_number_first => return Err(refuse("the right side of `/`")),
        Operator::Divide if number.is_zero() => return Err(division_by_zero()),
        Operator::Divide => spread.times(&(RBig::ONE / number), budget)?,
        Operator::Min | Operator::Max => {
            let [below, _, above] = spread.split(&number, budget)?;
            let mut kept = if operator == Operator::Min { below } else { above };
            let rest = RBig::ONE - kept.moment(0, budget)?;
            kept.include(&Piecewise::point(number), &rest, budget)?;
            kept
        }
        Operator::Remainder
        | Operator::ShiftLeft
        | Operator::ShiftRight
        | Operator::BitAnd
        | Operator::BitOr
        | Operator::And
        | Operator::Or => return Err(refuse(&format!("`{}`", operator.symbol()))),
    };
    hold(store, result)
}

/// A function of operands of which one at least is a real.
pub(crate) fn apply(store: &mut Store, function: Function, operands: &[Odds]) -> Result<Odds, EvalError> {
    let (first, rest) = (&operands[0], &operands[1..]);
    let with_first = |first: &Odds| [std::slice::from_ref(first), rest].concat();
    let spread = match form(first) {
        Some(RealForm::Mixed(parts)) => {
            return each_part(store, parts, |store, part| store.apply(function, &with_first(part)));
        }
        Some(RealForm::Pure(spread)) if rest.iter().all(Odds::can_list) => spread,
        Some(RealForm::Pure(_)) | None => return store.apply_to_lists(function, operands),
    };
    match function {
        Function::Floor => round(store, spread, Rounding::Down),
        Function::Ceil => round(store, spread, Rounding::Up),
        Function::Round => round(store, spread, Rounding::Nearest),
        Function::RoundEven => round(store, spread, Rounding::NearestEven),
        Function::Int => round(store, spread, Rounding::TowardZero),
        Function::Negate => with_number(store, Operator::Subtract, spread, &Value::Int(0), true),
        Function::Clamp => store.each(rest, |store, ends| {
            let (low, high) = (Odds::Constant(ends[0].clone()), Odds::Constant(ends[1].clone()));
            ordered(&ends[0], &ends[1])?;
            let raised = binary(store, Operator::Max, first, &low)?;
            binary(store, Operator::Min, &raised, &high)
        }),
        Function::Pure(pure) if pure.name == "abs" => {
            let budget = &mut store.budget;
            let [below, zero, mut folded] = spread.split(&RBig::ZERO, budget)?;
            folded.include(&zero, &RBig::ONE, budget)?;
            folded.include(&below.times(&RBig::NEG_ONE, budget)?, &RBig::ONE, budget)?;
            hold(store, folded)
        }
        Function::Pure(pure) if pure.name == "ratio" => binary(store, Operator::Divide, first, &rest[0]),
        Function::Not | Function::Index | Function::List | Function::Float | Function::Double | Function::Pure(_) => {
            store.apply_to_lists(function, operands)
        }
    }
}

/// The lowest and highest outcomes, or the numbers that the outcomes come ever closer to.
pub(crate) fn span(store: &mut Store, odds: &Odds) -> Result<(RBig, RBig), EvalError> {
    match form(odds) {
        Some(RealForm::Pure(spread)) => {
            Ok(spread.ends().map(|(low, high)| (low.clone(), high.clone())).unwrap_or_default())
        }
        Some(RealForm::Mixed([(real, _), (plain, _)])) => {
            let (ours, theirs) = (span(store, real)?, span(store, plain)?);
            Ok((ours.0.min(theirs.0), ours.1.max(theirs.1)))
        }
        None => {
            let [low, high] = store.ends(odds)?;
            Ok((decimal(&low)?, decimal(&high)?))
        }
    }
}

/// The mean of the outcomes to a power.
pub(crate) fn moment(store: &mut Store, real: &Real, power: usize) -> Result<RBig, EvalError> {
    match &real.form {
        RealForm::Pure(spread) => Ok(spread.moment(power, &mut store.budget)?),
        RealForm::Mixed([real, (plain @ Odds::LongSum(_), weight)]) => {
            store.moment_of_parts(&[real.clone(), (plain.clone(), weight.clone())], power)
        }
        RealForm::Mixed([real, (plain, weight)]) => {
            let decimals = store.map(plain, |value, _| decimal(value).map(Value::ratio))?;
            store.moment_of_parts(&[real.clone(), (decimals, weight.clone())], power)
        }
    }
}

fn round(store: &mut Store, spread: &Piecewise, rounding: Rounding) -> Result<Odds, EvalError> {
    let rounded = spread.rounded(rounding, &mut store.budget)?;
    let entries = rounded
        .entries()
        .iter()
        .map(|(whole, weight)| Ok((Value::Int(i64::try_from(whole).map_err(|_| overflow())?), weight.clone())));
    let entries = entries.collect::<Result<_, EvalError>>()?;
    store.hold_entries(entries)
}

/// The parts of a real that lie below, at and above a number, with their weights.
pub(crate) fn cut(store: &mut Store, odds: &Odds, at: &RBig) -> Result<Vec<(Odds, UBig)>, EvalError> {
    match form(odds) {
        None => Ok(vec![(odds.clone(), UBig::ONE)]),
        Some(RealForm::Mixed([(real, real_weight), (plain, plain_weight)])) => {
            let parts = cut(store, real, at)?;
            let total: UBig = parts.iter().map(|(_, weight)| weight).sum();
            let parts = parts.into_iter().map(|(part, weight)| (part, weight * real_weight));
            Ok(parts.chain([(plain.clone(), plain_weight * total)]).collect())
        }
        Some(RealForm::Pure(spread)) => {
            let (mut parts, mut chances) = (Vec::new(), Vec::new());
            for part in spread.split(at, &mut store.budget)?.iter().filter(|part| !part.is_empty()) {
                let chance = part.moment(0, &mut store.budget)?;
                let mut whole = Piecewise::default();
                whole.include(part, &(RBig::ONE / &chance), &mut store.budget)?;
                parts.push(hold(store, whole)?);
                chances.push(chance);
            }
            Ok(parts.into_iter().zip(whole_weights(&chances, &mut store.budget)?).collect())
        }
    }
}
