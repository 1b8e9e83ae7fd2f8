//! The queries, by their definitions.

use dashu_ratio::RBig;

use super::Paths;
use crate::formula::resolve::tree::Query;
use crate::formula::value::Value;
use crate::formula::value::arithmetic::convert;

pub(super) fn answer(query: Query, source: &Paths, operands: &[Value]) -> Option<Value> {
    let mean_of = |term: &dyn Fn(RBig) -> RBig| {
        source.iter().try_fold(RBig::ZERO, |sum, (value, chance)| Some(sum + term(value.exact()?) * chance))
    };
    let mean = mean_of(&|x| x)?;
    let typed = |exact| {
        convert(
            &Value::ratio(exact),
            source.keys().filter_map(Value::numeric).chain(Value::ratio(RBig::ONE).numeric()).max()?,
        )
        .ok()
    };
    match query {
        Query::Chance => Some(Value::chance(mean_of(&|x| RBig::from(u8::from(!x.is_zero())))?)),
        Query::Mean => typed(mean),
        Query::Variance => typed(mean_of(&|x| (x - &mean).sqr())?),
        Query::Lowest => source.keys().next().cloned(),
        Query::Highest => source.keys().last().cloned(),
        Query::Stdev => Some(Value::Double(libm::sqrt(mean_of(&|x| (x - &mean).sqr())?.to_f64().value()))),
        Query::Median | Query::Quantile => {
            let share = operands.first().map_or(Some(RBig::ONE / RBig::from(2)), Value::decimal)?;
            let up_to = |value: &Value| source.range(..=value).fold(RBig::ZERO, |sum, (_, chance)| sum + chance);
            source.keys().find(|value| up_to(value) >= share).cloned()
        }
        Query::MeanTries => mean_tries(source, operands[0].int()?).map(Value::ratio),
        Query::TriesFor => {
            let (miss, wanted) = (mean_of(&|x| RBig::from(u8::from(x.is_zero())))?, operands[0].decimal()?);
            (0..10_000).find(|&tries| RBig::ONE - miss.pow(tries) >= wanted).map(|tries| Value::Int(tries as i64))
        }
    }
}

/// For gains that are ints. One try is spent, and it gains nothing or leaves less to go.
fn mean_tries(gains: &Paths, left: i64) -> Option<RBig> {
    if left <= 0 {
        return Some(RBig::ZERO);
    }
    let (mut tries, mut progress) = (RBig::ONE, RBig::ZERO);
    for (gain, chance) in gains.iter().filter(|(gain, _)| gain.truth() == Some(true)) {
        tries += mean_tries(gains, left - gain.int()?)? * chance;
        progress += chance;
    }
    (!progress.is_zero()).then(|| tries / progress)
}
