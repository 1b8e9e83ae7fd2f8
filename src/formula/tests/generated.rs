//! Small random programs that use every form of the language.

use proptest::prelude::*;
use proptest::sample::select;

/// Arguments that are read once, twice, in a redraw and in recursion.
pub(crate) const DEFINITIONS: &str = "
    def once(a, b) = a - b
    def twice(a, b) = if a > b then a + a else b
    def again(a) = repeat(2, a + d2)
    def walk(n, at) = if n <= 0 then at else one_in(2) ? walk(n - 1, at + d2) : walk(n - 1, at)";

const LEAVES: &[&str] = &[
    "0",
    "1",
    "2",
    "-3",
    "7",
    "true",
    "x",
    "x",
    "y",
    "y",
    "d2",
    "d3",
    "rand(2)",
    "2d2",
    "between(-1, 1)",
    "one_in(3)",
    "ratio(1, 2)",
    "0.1f",
    "1.5",
    "chance(0.3)",
    "d2 * 100",
    "pick(1 => 0, 2 => 1, 1 => 500)",
];
const OPERATORS: &[&str] = &["+", "+", "+", "-", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "&"];
/// `A`, `B` and `C` stand for expressions, and `N` for a small count.
const FORMS: &[&str] = &[
    "(if A then B else C)",
    "(A ? B : one_in(2) ? C : 4)",
    "(let x = A; B)",
    "(let x = A; let y = B; C)",
    "(let y = A; let x = y + B; let y = x * x; y - C)",
    "min(A, B)",
    "max(A, B, C)",
    "clamp(A, -1, 2)",
    "abs(A)",
    "!A",
    "-A",
    "floor(A)",
    "[A, B, C][rand(3)]",
    "repeat(N, A)",
    "best(N, A)",
    "worst(N, A)",
    "keep_highest(N, 3, A)",
    "keep_lowest(2, N, A)",
    "explode(A, rand(3))",
    "tries(A, N, N)",
    "given(x = A, x > B)",
    "sum(x = 1..N, A)",
    "sum(y = N..2, y * A)",
    "pick(N => A, 0.5 => B)",
    "dice(N, d3)",
    "rand(N + 1)",
    "p(A)",
    "mean(A)",
    "variance(A)",
    "median(A)",
    "lowest(A)",
    "highest(A)",
    "once(A, B)",
    "twice(A, B)",
    "again(A)",
    "walk(2, A)",
];
const COUNTS: &[&str] = &["0", "1", "2", "2", "3", "d2", "rand(3)"];

pub(crate) fn expression() -> impl Strategy<Value = String> {
    let inner = select(LEAVES).prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        let chain = (inner.clone(), select(OPERATORS), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})"));
        let form = (select(FORMS), [inner.clone(), inner.clone(), inner], select(COUNTS))
            .prop_map(|(form, [a, b, c], n)| form.replace('N', n).replace('A', &a).replace('B', &b).replace('C', &c));
        prop_oneof![1 => chain, 2 => form]
    });
    inner.prop_map(|body| format!("let x = d2; let y = rand(3); {body}"))
}
