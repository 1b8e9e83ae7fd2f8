//! Walks every path of a formula with plain fractions. `None` is an error on some path.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::distribution::Budget;
use crate::formula::resolve::tree::{Draw, Query, Redraw};
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::arithmetic::{Operator, binary, compare, convert};
use crate::formula::value::{functions, operand};
use crate::formula::{Program, Value};

pub(super) type Paths<T = Value> = BTreeMap<T, RBig>;

fn constant<T: Ord>(outcome: T) -> Option<Paths<T>> {
    Some(Paths::from([(outcome, RBig::ONE)]))
}

fn then<T, U: Ord>(paths: &Paths<T>, mut next: impl FnMut(&T) -> Option<Paths<U>>) -> Option<Paths<U>> {
    let mut all = Paths::new();
    for (outcome, chance) in paths {
        for (result, share) in next(outcome)? {
            *all.entry(result).or_default() += chance * share;
        }
    }
    Some(all)
}

fn normalised<T: Ord>(weights: impl IntoIterator<Item = (T, RBig)>) -> Option<Paths<T>> {
    let weights: Vec<_> = weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
    let total = weights.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
    (!weights.is_empty()).then(|| weights.into_iter().map(|(outcome, weight)| (outcome, weight / &total)).collect())
}

fn uniform((low, high): (i64, i64)) -> Option<Paths> {
    normalised((low..=high).map(|int| (Value::Int(int), RBig::ONE)))
}

/// One outcome of each, in every way.
fn tuples(parts: impl IntoIterator<Item = Option<Paths>>) -> Option<Paths<Vec<Value>>> {
    parts.into_iter().try_fold(constant(Vec::new())?, |so_far, part| {
        let part = part?;
        then(&so_far, |front| then(&part, |last| constant([front.clone(), vec![last.clone()]].concat())))
    })
}

fn operate(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    binary(operator, left, right, &mut Budget::new(u64::MAX)).ok()
}

fn total(terms: &[Value]) -> Option<Value> {
    let Some((first, rest)) = terms.split_first() else { return Some(Value::Int(0)) };
    rest.iter().try_fold(convert(first, first.numeric()?).ok()?, |sum, term| operate(Operator::Add, &sum, term))
}

fn with(frame: &[Value], slot: usize, value: &Value) -> Vec<Value> {
    let mut frame = frame.to_vec();
    frame.resize(frame.len().max(slot + 1), Value::Int(0));
    frame[slot] = value.clone();
    frame
}

pub(super) fn paths(program: &Program, node: &Node, frame: &[Value]) -> Option<Paths> {
    let walk = |node| paths(program, node, frame);
    let all = |nodes| tuples(<[Node]>::iter(nodes).map(walk));
    let truth = |node| then(&walk(node)?, |value| constant(Value::Bool(value.truth()?)));
    let rest_of = |kind| paths(program, &Node { kind, span: node.span }, frame);
    match &node.kind {
        Kind::Constant(value) => constant(value.clone()),
        Kind::Local(slot) => constant(frame[*slot].clone()),
        Kind::Chain(first, rest) => rest.iter().try_fold(walk(first)?, |left, (operator, right)| {
            then(&left, |left| match operator {
                Operator::And if !left.truth()? => constant(Value::Bool(false)),
                Operator::Or if left.truth()? => constant(Value::Bool(true)),
                Operator::And | Operator::Or => truth(right),
                _ => then(&walk(right)?, |right| constant(operate(*operator, left, right)?)),
            })
        }),
        Kind::If(arms, otherwise) => match arms.split_first() {
            Some(((condition, taken), rest)) => then(&walk(condition)?, |holds| {
                if holds.truth()? { walk(taken) } else { rest_of(Kind::If(rest.to_vec(), otherwise.clone())) }
            }),
            None => walk(otherwise),
        },
        Kind::Let(bindings, body) => {
            let frames = bindings.iter().try_fold(constant(frame.to_vec())?, |frames, binding| {
                then(&frames, |frame| {
                    then(&paths(program, &binding.value, frame)?, |value| {
                        constant(with(frame, binding.variable.slot, value))
                    })
                })
            })?;
            then(&frames, |frame| paths(program, body, frame))
        }
        Kind::Call(id, arguments) => {
            let arguments = tuples(arguments.iter().flatten().map(walk))?;
            then(&arguments, |frame| paths(program, &program.definition(*id).body.root, frame))
        }
        Kind::Apply(function, operands) => then(&all(operands)?, |values| {
            constant(functions::apply(*function, values, &mut Budget::new(u64::MAX)).ok()?)
        }),
        Kind::Draw(draw, operands) => then(&all(operands)?, |values| drawn(*draw, values)),
        Kind::Redraw(redraw, source, operands) => {
            then(&all(operands)?, |values| redrawn(*redraw, walk(source), values))
        }
        Kind::Query(query, source, _) => constant(answer(*query, &walk(source)?)?),
        Kind::Pick { weights, branches } => then(&all(weights)?, |weights| {
            let weights = weights.iter().map(|weight| operand::weight(weight).ok()).collect::<Option<Vec<_>>>()?;
            then(&normalised(weights.into_iter().enumerate())?, |&at| walk(&branches[at]))
        }),
        Kind::Given { variable, source, condition } => {
            let joint = then(&walk(source)?, |value| {
                then(&paths(program, condition, &with(frame, variable.slot, value))?, |holds| {
                    constant((value.clone(), holds.truth()?))
                })
            })?;
            normalised(joint.into_iter().filter(|((_, holds), _)| *holds).map(|((value, _), chance)| (value, chance)))
        }
        Kind::Watched(_, inner) => walk(inner),
        Kind::Field(..)
        | Kind::Record(..)
        | Kind::Replace(..)
        | Kind::Comprehension(_)
        | Kind::Loop(_)
        | Kind::Approx(_)
        | Kind::ByVersion(..)
        | Kind::InVersion(..) => None,
        Kind::Broken => None,
    }
}

fn drawn(draw: Draw, values: &[Value]) -> Option<Paths> {
    match draw {
        Draw::Rand => uniform(operand::rand_range(&values[0]).ok()?),
        Draw::Between => uniform(operand::between_range(&values[0], &values[1]).ok()?),
        Draw::OneIn => then(&drawn(Draw::Rand, values)?, |roll| constant(Value::Bool(!roll.truth()?))),
        Draw::Chance => {
            let chance = operand::chance(&values[0]).ok()?;
            normalised([(Value::Bool(false), RBig::ONE - &chance), (Value::Bool(true), chance)])
        }
        Draw::Uniform | Draw::Parse | Draw::Deal => return None,
        Draw::Dice => {
            let (count, sides) = operand::dice(&values[0], &values[1]).ok()?;
            then(&tuples((0..count).map(|_| uniform((1, sides as i64))))?, |rolls| constant(total(rolls)?))
        }
    }
}

fn redrawn(redraw: Redraw, source: Option<Paths>, values: &[Value]) -> Option<Paths> {
    let count = operand::count(values.last()?).ok()? + u64::from(redraw == Redraw::Explode);
    if redraw == Redraw::Tries && !operand::is_goal(&values[0]).ok()? {
        return constant(Value::Int(0));
    }
    then(&tuples((0..count).map(|_| source.clone()))?, |rolls| {
        let mut sorted = rolls.clone();
        sorted.sort();
        if matches!(redraw, Redraw::Best | Redraw::KeepHighest) {
            sorted.reverse();
        }
        total(rolls)?;
        constant(match redraw {
            Redraw::Pool => return None,
            Redraw::Repeat => total(rolls)?,
            Redraw::Best | Redraw::Worst => sorted.first()?.clone(),
            Redraw::KeepHighest | Redraw::KeepLowest => {
                total(&sorted[..operand::count(&values[0]).ok()?.min(count) as usize])?
            }
            Redraw::Explode => {
                let top = source.as_ref()?.keys().last()?;
                total(&rolls[..=rolls.iter().position(|roll| roll.cmp_size(top).is_lt()).unwrap_or(rolls.len() - 1)])?
            }
            Redraw::Tries => {
                let reaches = |tried: &usize| compare(&total(&rolls[..*tried]).unwrap(), &values[0]).unwrap().is_ge();
                Value::Int((1..rolls.len()).find(reaches).unwrap_or(rolls.len()) as i64)
            }
        })
    })
}

fn answer(query: Query, source: &Paths) -> Option<Value> {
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
        Query::Median => {
            let up_to = |value: &Value| source.range(..=value).fold(RBig::ZERO, |sum, (_, chance)| sum + chance);
            source.keys().find(|value| up_to(value) * RBig::from(2) >= RBig::ONE).cloned()
        }
        _ => unreachable!("the generator writes no {query:?}"),
    }
}
