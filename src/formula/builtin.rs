//! The names that the language brings, each with one entry.

use super::arithmetic::Operator;

/// Reads one outcome of each argument and draws nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Not,
    Negate,
    Index,
    List,
    /// Passes on a chance that was written as a division, unless ints were divided.
    Quotient,
    Clamp,
    Abs,
    Len,
    Ratio,
    Int,
    Float,
    Double,
    Floor,
    Ceil,
    Round,
    RoundEven,
    Sqrt,
    Log,
    Exp,
    Pow,
}

/// Reads one outcome of each argument, then draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Draw {
    Rand,
    Between,
    Dice,
    OneIn,
    Chance,
}

/// Draws its argument `e` as often as it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Redraw {
    Repeat,
    Best,
    Worst,
    KeepHighest,
    KeepLowest,
    Explode,
    Tries,
}

/// Sums over the draws in its argument `e`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Function(Function),
    Draw(Draw),
    Redraw(Redraw),
    Query(Query),
    Fold(Operator),
    Pick,
    Given,
    Sum,
}

pub(super) struct Entry {
    pub(super) name: &'static str,
    /// One named `e` is drawn anew, and one named `q` is a chance.
    pub(super) parameters: &'static [&'static str],
    pub(super) builtin: Builtin,
}

impl Entry {
    pub(super) fn usage(&self) -> String {
        format!("write it as `{}({})`", self.name, self.parameters.join(", "))
    }
}

const fn entry(name: &'static str, parameters: &'static [&'static str], builtin: Builtin) -> Entry {
    Entry { name, parameters, builtin }
}

pub(super) const BUILTINS: &[Entry] = &[
    entry("rand", &["n"], Builtin::Draw(Draw::Rand)),
    entry("between", &["a", "b"], Builtin::Draw(Draw::Between)),
    entry("dice", &["n", "sides"], Builtin::Draw(Draw::Dice)),
    entry("one_in", &["n"], Builtin::Draw(Draw::OneIn)),
    entry("chance", &["q"], Builtin::Draw(Draw::Chance)),
    entry("pick", &["weight => e", "…"], Builtin::Pick),
    entry("repeat", &["n", "e"], Builtin::Redraw(Redraw::Repeat)),
    entry("best", &["n", "e"], Builtin::Redraw(Redraw::Best)),
    entry("worst", &["n", "e"], Builtin::Redraw(Redraw::Worst)),
    entry("keep_highest", &["k", "n", "e"], Builtin::Redraw(Redraw::KeepHighest)),
    entry("keep_lowest", &["k", "n", "e"], Builtin::Redraw(Redraw::KeepLowest)),
    entry("explode", &["e", "depth"], Builtin::Redraw(Redraw::Explode)),
    entry("given", &["x = e", "condition"], Builtin::Given),
    entry("tries", &["e", "total", "limit"], Builtin::Redraw(Redraw::Tries)),
    entry("p", &["e"], Builtin::Query(Query::Chance)),
    entry("mean", &["e"], Builtin::Query(Query::Mean)),
    entry("variance", &["e"], Builtin::Query(Query::Variance)),
    entry("stdev", &["e"], Builtin::Query(Query::Stdev)),
    entry("median", &["e"], Builtin::Query(Query::Median)),
    entry("quantile", &["e", "q"], Builtin::Query(Query::Quantile)),
    entry("lowest", &["e"], Builtin::Query(Query::Lowest)),
    entry("highest", &["e"], Builtin::Query(Query::Highest)),
    entry("mean_tries", &["e", "total"], Builtin::Query(Query::MeanTries)),
    entry("tries_for", &["e", "q"], Builtin::Query(Query::TriesFor)),
    entry("min", &["a", "b", "…"], Builtin::Fold(Operator::Min)),
    entry("max", &["a", "b", "…"], Builtin::Fold(Operator::Max)),
    entry("clamp", &["x", "low", "high"], Builtin::Function(Function::Clamp)),
    entry("abs", &["x"], Builtin::Function(Function::Abs)),
    entry("len", &["list"], Builtin::Function(Function::Len)),
    entry("ratio", &["a", "b"], Builtin::Function(Function::Ratio)),
    entry("sum", &["i = a..b", "term"], Builtin::Sum),
    entry("int", &["x"], Builtin::Function(Function::Int)),
    entry("float", &["x"], Builtin::Function(Function::Float)),
    entry("double", &["x"], Builtin::Function(Function::Double)),
    entry("floor", &["x"], Builtin::Function(Function::Floor)),
    entry("ceil", &["x"], Builtin::Function(Function::Ceil)),
    entry("round", &["x"], Builtin::Function(Function::Round)),
    entry("round_even", &["x"], Builtin::Function(Function::RoundEven)),
    entry("sqrt", &["x"], Builtin::Function(Function::Sqrt)),
    entry("log", &["x"], Builtin::Function(Function::Log)),
    entry("exp", &["x"], Builtin::Function(Function::Exp)),
    entry("pow", &["x", "y"], Builtin::Function(Function::Pow)),
];

pub(super) fn find(name: &str) -> Option<&'static Entry> {
    BUILTINS.iter().find(|entry| entry.name == name)
}
