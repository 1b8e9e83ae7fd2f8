//! Counts that have no highest outcome: `steps` of a loop whose states recur, and `tries`.

use dashu_int::UBig;

use super::Odds;
use super::store::Store;
use crate::formula::Value;
use crate::formula::resolve::tree::Query;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::Function;

#[derive(Debug)]
pub(crate) struct Endless;

/// The error for an operation, such as "`sqrt`", that an endless count does not take.
pub(super) fn refuse(operation: &str) -> EvalError {
    EvalError::new(format!("{operation} cannot take a count that has no highest outcome yet"))
}

pub(super) fn tries(_: &mut Store, _: &Odds, _: &Value) -> Result<Odds, EvalError> {
    Err(refuse("`tries`"))
}

pub(super) fn mix(_: &mut Store, _: Vec<(Odds, UBig)>) -> Result<Odds, EvalError> {
    Err(refuse("a choice"))
}

pub(super) fn binary(_: &mut Store, _: Operator, _: &Odds, _: &Odds) -> Result<Odds, EvalError> {
    Err(refuse("an operator"))
}

pub(super) fn truth(_: &mut Store, _: &Odds) -> Result<Odds, EvalError> {
    Err(refuse("a condition"))
}

pub(super) fn apply(_: &mut Store, function: Function, _: &[Odds]) -> Result<Odds, EvalError> {
    Err(refuse(&format!("`{}`", function.name())))
}

pub(super) fn query(_: &mut Store, _: Query, _: &Endless, _: &[Value]) -> Result<Value, EvalError> {
    Err(refuse("a query"))
}
