//! The names that the language brings, each with one entry.

use super::tree::{Draw, Fold, LoopForm, Query, Redraw};
use crate::formula::value::functions::{self, Function, Gives, Pure, on_real};
use crate::formula::value::{domain, lists};

/// How a built-in treats an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Once,
    /// Drawn once, and may be left out.
    Optional,
    /// Drawn anew as often as needed.
    Anew,
    /// Stands for any number of further arguments.
    More,
    /// Has a form of its own, such as `x = e`, which the resolver reads.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Function(Function),
    Draw(Draw),
    Redraw(Redraw),
    Query(Query),
    Fold(Fold),
    Loop(LoopForm),
    Deal,
    Given,
    Approx,
    Since,
    InVersion,
}

impl Builtin {
    /// How a message names it.
    pub fn name(self) -> &'static str {
        let listed = if self == Self::Draw(Draw::Deal) { Self::Deal } else { self };
        all().find(|entry| entry.builtin == listed).map_or("this", |entry| entry.name)
    }
}

pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Passing)],
    pub builtin: Builtin,
}

impl Signature {
    pub fn written(&self) -> String {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.0).collect();
        format!("`{}({})`", self.name, names.join(", "))
    }

    pub fn usage(&self) -> String {
        format!("write it as {}", self.written())
    }
}

const fn entry(name: &'static str, parameters: &'static [(&'static str, Passing)], builtin: Builtin) -> Signature {
    Signature { name, parameters, builtin }
}

/// The whole of a function that draws nothing: its name, its parameters, its type in C, and its code.
macro_rules! pure {
    ($name:literal, $parameters:expr, $gives:ident, $apply:expr) => {
        entry(
            $name,
            $parameters,
            Builtin::Function(Function::Pure(&Pure { name: $name, gives: Gives::$gives, apply: $apply })),
        )
    };
}

use Passing::{Anew, More, Once, Optional, Special};

const X: &[(&str, Passing)] = &[("x", Once)];
const E: &[(&str, Passing)] = &[("e", Anew)];
const LIST: &[(&str, Passing)] = &[("list", Once)];
const A_B: &[(&str, Passing)] = &[("a", Once), ("b", Once)];
const A_B_MORE: &[(&str, Passing)] = &[("a", Once), ("b", Once), ("…", More)];
const N_E: &[(&str, Passing)] = &[("n", Once), ("e", Anew)];
const K_N_E: &[(&str, Passing)] = &[("k", Once), ("n", Once), ("e", Anew)];
const UNTIL: &[(&str, Passing)] = &[("s = start", Special), ("done", Anew), ("next", Anew)];

/// Each gives way to a wiki's own definition of the same name, so a new one breaks no wiki.
const BUILTINS: &[Signature] = &[
    entry("rand", &[("n", Once)], Builtin::Draw(Draw::Rand)),
    entry("between", A_B, Builtin::Draw(Draw::Between)),
    entry("dice", &[("n", Once), ("sides", Once)], Builtin::Draw(Draw::Dice)),
    entry("one_in", &[("n", Once)], Builtin::Draw(Draw::OneIn)),
    entry("chance", &[("q", Once)], Builtin::Draw(Draw::Chance)),
    entry("pick", &[("weight => e", Special), ("…", More)], Builtin::Fold(Fold::Pick)),
    entry("repeat", N_E, Builtin::Redraw(Redraw::Repeat)),
    entry("best", N_E, Builtin::Redraw(Redraw::Best)),
    entry("worst", N_E, Builtin::Redraw(Redraw::Worst)),
    entry("keep_highest", K_N_E, Builtin::Redraw(Redraw::KeepHighest)),
    entry("keep_lowest", K_N_E, Builtin::Redraw(Redraw::KeepLowest)),
    entry("explode", &[("e", Anew), ("depth", Once)], Builtin::Redraw(Redraw::Explode)),
    entry("given", &[("x = e", Special), ("condition", Anew)], Builtin::Given),
    entry("tries", &[("e", Anew), ("total", Once), ("limit", Optional)], Builtin::Redraw(Redraw::Tries)),
    entry("p", E, Builtin::Query(Query::Chance)),
    entry("mean", E, Builtin::Query(Query::Mean)),
    entry("variance", E, Builtin::Query(Query::Variance)),
    entry("stdev", E, Builtin::Query(Query::Stdev)),
    entry("median", E, Builtin::Query(Query::Median)),
    entry("quantile", &[("e", Anew), ("q", Once)], Builtin::Query(Query::Quantile)),
    entry("lowest", E, Builtin::Query(Query::Lowest)),
    entry("highest", E, Builtin::Query(Query::Highest)),
    entry("mean_tries", &[("e", Anew), ("total", Once)], Builtin::Query(Query::MeanTries)),
    entry("tries_for", &[("e", Anew), ("q", Once)], Builtin::Query(Query::TriesFor)),
    entry("min", A_B_MORE, Builtin::Fold(Fold::Min)),
    entry("max", A_B_MORE, Builtin::Fold(Fold::Max)),
    entry("sum", &[("i = a..b", Special), ("term", Anew)], Builtin::Fold(Fold::Sum)),
    entry("clamp", &[("x", Once), ("low", Once), ("high", Once)], Builtin::Function(Function::Clamp)),
    entry("int", X, Builtin::Function(Function::Int)),
    entry("float", X, Builtin::Function(Function::Float)),
    entry("double", X, Builtin::Function(Function::Double)),
    entry("floor", X, Builtin::Function(Function::Floor)),
    entry("ceil", X, Builtin::Function(Function::Ceil)),
    entry("round", X, Builtin::Function(Function::Round)),
    entry("round_even", X, Builtin::Function(Function::RoundEven)),
    pure!("abs", X, ItsArgumentsType, functions::abs),
    pure!("len", LIST, NoFloat, lists::len),
    pure!("ratio", A_B, Ratio, functions::ratio),
    pure!("sqrt", X, Float, |x, _| on_real(&x[0], libm::sqrt)),
    pure!("log", X, Float, |x, _| on_real(&x[0], libm::log)),
    pure!("exp", X, Float, |x, _| on_real(&x[0], libm::exp)),
    pure!("pow", &[("x", Once), ("y", Once)], Float, functions::pow),
    entry("uniform", A_B, Builtin::Draw(Draw::Uniform)),
    entry("parse", &[("cell", Once)], Builtin::Draw(Draw::Parse)),
    entry("pool", N_E, Builtin::Redraw(Redraw::Pool)),
    entry("deal", &[("n", Once), ("count => card", Special), ("…", More)], Builtin::Deal),
    entry("iterate", &[("n", Once), ("s = start", Special), ("next", Anew)], Builtin::Loop(LoopForm::Iterate)),
    entry("until", UNTIL, Builtin::Loop(LoopForm::Until)),
    entry("steps", UNTIL, Builtin::Loop(LoopForm::Steps)),
    entry(
        "mean_cost",
        &[("s = start", Special), ("done", Anew), ("next", Anew), ("cost", Anew)],
        Builtin::Loop(LoopForm::MeanCost),
    ),
    entry("approx", &[("e", Once)], Builtin::Approx),
    entry("product", LIST, Builtin::Fold(Fold::Product)),
    entry("any", LIST, Builtin::Fold(Fold::Any)),
    entry("all", LIST, Builtin::Fold(Fold::All)),
    entry("since", &[("version", Once)], Builtin::Since),
    entry("in_version", &[("version", Once), ("e", Anew)], Builtin::InVersion),
    pure!("sorted", LIST, NoFloat, lists::sorted),
    pure!("unique", LIST, NoFloat, lists::unique),
    pure!("append", &[("list", Once), ("x", Once)], NoFloat, lists::append),
    pure!("concat", &[("a", Once), ("b", Optional), ("…", More)], NoFloat, lists::concat),
    pure!("log2", X, Float, |x, _| on_real(&x[0], libm::log2)),
    pure!("log10", X, Float, |x, _| on_real(&x[0], libm::log10)),
    pure!("sin", X, Float, |x, _| on_real(&x[0], libm::sin)),
    pure!("cos", X, Float, |x, _| on_real(&x[0], libm::cos)),
    pure!("choose", &[("n", Once), ("k", Once)], Ratio, functions::choose),
    pure!("isqrt", X, NoFloat, functions::isqrt),
    pure!("sign", X, NoFloat, functions::sign),
    pure!("xor", A_B, NoFloat, functions::xor),
    pure!("input_start", &[("domain", Once), ("at", Optional)], NoFloat, domain::input_start),
];

pub fn all() -> impl Iterator<Item = &'static Signature> {
    BUILTINS.iter()
}

/// Each name, and how a call of it is written.
pub fn builtin_signatures() -> impl Iterator<Item = (&'static str, String)> {
    all().map(|signature| (signature.name, signature.written()))
}

pub fn find(name: &str) -> Option<&'static Signature> {
    all().find(|signature| signature.name == name)
}
