//! Small random programs that use every form of the language.

use proptest::prelude::*;
use proptest::sample::select;

/// Arguments that are read once, twice, in a redraw and in recursion.
pub const DEFINITIONS: &str = "
    def once(a, b) = a - b
    def twice(a, b) = if a > b then a + a else b
    def again(a) = repeat(2, a + d2)
    def walk(n, at) = if n <= 0 then at else one_in(2) ? walk(n - 1, at + d2) : walk(n - 1, at)
    def usual(a, b: 1..3 = d2) = a * b
    def band(r, a) = r < 1 ? a : r < 3 ? 7 : d2";

/// For a game `g` that has the versions "1" and "2".
pub(super) const VERSIONED: &str = "def patched() = since(\"2\") ? d3 : version == \"1\"";
const VERSION_FORMS: &[&str] = &["(g.patched() + A)", "in_version(\"2\", g.patched() * A)"];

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
    "25%",
    "3D2kh2",
    "2d3kl1",
    "parse(\"1-3\")",
    "parse(\"2d2+1\")",
    "parse(\"1 in 3\")",
];
const OPERATORS: &[&str] =
    &["+", "+", "+", "-", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "&", "|", "<<", ">>"];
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
    "given(x = A, x > B || x == 1)",
    "sum(x = 1..N, A)",
    "sum(y = N..2, y * A)",
    "pick(N => A, 0.5 => B)",
    "dice(N, d3)",
    "rand(N + 1)",
    "p(one_in(2) ? A : B)",
    "mean(one_in(2) ? A : B)",
    "variance(one_in(2) ? A : B)",
    "median(one_in(2) ? A : B)",
    "lowest(one_in(2) ? A : B)",
    "highest(one_in(2) ? A : B)",
    "(A and !B or !C)",
    "once(A, B)",
    "twice(A, B)",
    "again(A)",
    "walk(2, A)",
    "usual(a = A)",
    "stdev(one_in(2) ? A : B)",
    "quantile(one_in(2) ? A : B, 0.3)",
    "mean_tries(rand(3) + !A, N)",
    "tries_for(one_in(2) || A, 90%)",
    "(pick(1 => \"a\", 2 => concat(\"a\", N)) == \"a1\" ? A : B)",
    // Functions of one value share their code with brute force, so one form serves several.
    "(int(A) + ceil(B) + round(C) + round_even(A))",
    "(float(A) * double(B) + ratio(C, 2) + pow(A, 2))",
    "(sqrt(abs(A)) + exp(sign(B)) + log(2) + log2(N + 1) + log10(N + 1) + sin(y) + cos(x))",
    "(choose(3, N) + isqrt(N) + xor(N, x) + (not A))",
    // Records and lists.
    "{a = A, b = B}.a",
    "(let s = {a = A, b = d2}; {...s, b = s.a}.b - s.b)",
    "({a = x, b = A} == {b = B, a = 1})",
    "[A for y in 1..2][rand(2)]",
    "len([A for x in 1..N if B])",
    "sum(A for x in [1, 2] for y in x..2)",
    "sum(A for x in 0..N step 2 if B)",
    "sum([A, B])",
    "product(A for y in 1..N)",
    "min(A for x in [y, 3] if x == 3 || B)",
    "max([A, B])",
    "any(A for x in 1..N)",
    "all([A, B])",
    "pick(x => A for x in 1..3 if x != N)",
    "(A in [B, 2])",
    "(N in 1..x)",
    "sorted([A, B])[0]",
    "input_start([N, 2])",
    "len(unique(append([A, 1], B)))",
    // Pools and decks.
    "pool(2, A)[rand(2)]",
    "sum(pool(N, A))",
    "deal(2, 2 => A, N => 5)[0]",
    "sum(deal(N, x => x for x in 1..2))",
    // Loops, whose states stay few.
    "iterate(N, x = A, x + B)",
    "until(y = N, y >= 3 || one_in(3), A ? y + 1 : rand(2))",
    "until(s = {x = 0, n = N}, s.n > 2, {x = !A, n = s.n + rand(2)}).x",
    "until(s = 1, s == 0, A || s < 2 && one_in(2) ? 0 : 3 - s)",
    "min(steps(y = N, y >= 2, A ? y + 1 : d2), 4)",
    "mean(steps(x = 0, x == 2, one_in(2) || A ? x + 1 : 0))",
    "mean_cost(y = N, y >= 2 || one_in(4), rand(3), y + !A)",
    // Endless counts, told apart only while they are low.
    "(tries(one_in(2) + !A, N) <= 3)",
    "min(2 * tries(one_in(3), N) + 1, 7)",
    "(let n = tries(rand(2), 1); n < 3 ? n * A : B)",
    "(tries(one_in(2), 1) + repeat(N, tries(one_in(2) + !A, 1)) <= 4)",
    "clamp(5 - tries(one_in(3), N), 1, 3)",
    "(let n = tries(rand(2), 1); clamp(n, 2, 3) + (max(n, N) < 4 ? A : B))",
    // Reals, which change a result only at quarters.
    "(uniform(0, 2) < N)",
    "floor(uniform(-1, N) * d2)",
    "round(uniform(0, 1) - N + (A ? ratio(1, 2) : 0))",
    "ceil(clamp(uniform(-1, 3), 0, N))",
    "int(max(-1, one_in(2) ? -uniform(0, 3) : N) / 2)",
    "mean(uniform(0, 3) + N)",
    "(let r = uniform(0, 4); r < N ? A : r < 3 ? B : C)",
    "(let r = uniform(-1, 2); floor(r * 2) + (A ? ceil(r) : round(-r)) + int(clamp(r, 0, N) * 2))",
    "(let r = uniform(-1, 2); abs(r) < N ? round_even(r) : max(r, 1) > 1.5 ? A : B)",
    "(let r = uniform(0, 2); ((A ? r : B ? 2 * r : 1) < 1.5) + floor(pick(1 => r, N => -r) + d2) + (r * d2 > 1))",
    "(let n = tries(rand(2), 1); repeat(2, (A ? n : 3) + rand(2) == 3) + min(B ? n : 2, 3))",
    "floor(max(abs(uniform(-2, 1)), uniform(0, 2)) + worst(2, rand(2)))",
    "ceil(best(2, uniform(0, 2) - N))",
    "band(uniform(0, 4), A)",
    "approx(A)",
];
const COUNTS: &[&str] = &["0", "1", "2", "2", "3", "d2", "rand(3)"];

/// An expression that may need `VERSIONED`.
pub(super) fn with_versions() -> impl Strategy<Value = String> {
    of_forms([FORMS, VERSION_FORMS].concat())
}

/// Each form once, with draws for its parts.
pub(super) fn each_form() -> impl Iterator<Item = String> {
    let forms = FORMS.iter().chain(VERSION_FORMS).chain(LEAVES);
    forms.map(|form| with_names(&fill(form, ["(x - rand(2))", "y", "d2"], "d2")))
}

fn fill(form: &str, [a, b, c]: [&str; 3], count: &str) -> String {
    let part = |letter| [('A', a), ('B', b), ('C', c), ('N', count)].into_iter().find(|part| part.0 == letter);
    form.chars().map(|letter| part(letter).map_or_else(|| letter.to_string(), |part| part.1.to_owned())).collect()
}

fn with_names(body: &str) -> String {
    format!("let x = d2; let y = rand(3); {body}")
}

fn of_forms(forms: Vec<&'static str>) -> impl Strategy<Value = String> {
    let inner = select(LEAVES).prop_map(str::to_owned).prop_recursive(3, 8, 2, move |inner| {
        let chain = (inner.clone(), select(OPERATORS), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})"));
        let form = (select(forms.clone()), [inner.clone(), inner.clone(), inner], select(COUNTS))
            .prop_map(|(form, [a, b, c], n)| fill(form, [&a, &b, &c], n));
        prop_oneof![1 => chain, 2 => form]
    });
    inner.prop_map(|body| with_names(&body))
}

#[test]
fn every_builtin_has_a_form() {
    let text = each_form().collect::<String>() + VERSIONED;
    let calls = text.split('(').filter_map(|before| before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
    let calls: Vec<_> = calls.collect();
    let missing: Vec<_> = crate::formula::builtin_signatures().filter(|(name, _)| !calls.contains(name)).collect();
    assert_eq!(missing, []);
}
