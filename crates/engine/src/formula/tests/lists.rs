//! What comprehensions and tables cost, and that an index finds what a scan does.

use super::evaluate;
use crate::diagnostic::{Excerpt, FileId, Span};
use crate::distribution::Budget;
use crate::formula::{Cell, Context, Evaluator, FormulaFile, Program, TableData, Value};

/// The value of an expression and its steps, with a table `t` whose rows are `"k0"`, `"k1"` and so on.
fn on_table(groups: &[Value], expression: &str) -> (Value, u64) {
    let row = |(at, group): (usize, &Value)| {
        let cells = [Value::label(&format!("k{at}")), group.clone(), Value::Int(at as i64)];
        (Span::default(), cells.map(Cell::new).to_vec())
    };
    let (columns, rows) =
        (["name", "group", "n"].map(str::to_owned).to_vec(), groups.iter().enumerate().map(row).collect());
    let block = FormulaFile::parse("", vec![Excerpt::new(FileId(0), 0, "def n(name: t) = t[name].n")], &mut Vec::new());
    let program = Program::new(
        vec![block],
        vec![TableData { name: "t".into(), columns, rows, ..TableData::default() }],
        &mut Vec::new(),
    );
    let compiled =
        program.compile(&Excerpt::new(FileId(1), 0, expression), Context::default(), &mut Vec::new()).unwrap();
    let mut evaluator = Evaluator::with_budget(&program, Budget::new(u64::MAX));
    let value = evaluator.eval(&compiled, &[]).unwrap().constant().unwrap().clone();
    (value, u64::MAX - evaluator.budget().left())
}

#[test]
fn an_index_finds_the_rows_that_a_scan_does() {
    let groups = ["1", "1.0", "1f", "100%", "true", "2", "0.1", "0.1f", "16777217", "16777216f"]
        .map(|text| Value::literal(text).unwrap());
    let groups = [&groups[..], &[Value::label("1"), Value::label("")]].concat();
    for wanted in &groups {
        let rows = |condition: String| on_table(&groups, &format!("sum(1 << r.n for r in t if {condition})")).0;
        let wanted = wanted.source();
        assert_eq!(
            rows(format!("r.n >= 0 && {wanted} == r.group")),
            rows(format!("!(r.group != {wanted})")),
            "{wanted}"
        );
    }
}

#[test]
fn the_cost_follows_the_rows_that_are_read() {
    let steps =
        |rows: i64, expression| on_table(&(0..rows).map(|n| Value::Int(n / 4)).collect::<Vec<_>>(), expression).1;
    let lookup = "sum(r.n for r in t if r.group == 3)";
    assert_eq!(steps(100, lookup), steps(5000, lookup));
    let as_domain = "sum(n(r.name) for r in t)";
    assert!(steps(5000, as_domain) < 60 * steps(100, as_domain));
}

#[test]
fn a_fold_never_lists_the_outcomes_of_its_list() {
    assert_eq!(evaluate("", "mean(sum([d6 for i in 1..100]))").unwrap(), "350");
    assert_eq!(evaluate("", "mean(len([i for i in 1..100 if one_in(4)]))").unwrap(), "25");
    assert_eq!(evaluate("", "p(max(d2 for i in 1..40) == 1) == pow(50%, 40)").unwrap(), "true");
}

#[test]
fn huge_lists_meet_a_limit() {
    for (expression, limit) in [
        ("len(sorted([i for i in 1..200000]))", "100000 items"),
        ("len([[i for i in 1..90000] for j in 1..90000][0])", "100000 items"),
        ("sum(1 for i in 0..9223372036854775807)", "work limit"),
        ("sum(1 for i in 0..1 step 1e-12)", "work limit"),
        ("choose(100000000, 50000000)", "limit"),
    ] {
        assert!(evaluate("", expression).unwrap_err().message.contains(limit), "{expression}");
    }
}

const OPPOSED: &str = "
    def pairs_won(mine, theirs, sides) =
      iterate(sides, s = {face = sides, a = 0, b = 0, won = 0},
        let a = s.a + repeat(mine - s.a, one_in(s.face));
        let b = s.b + repeat(theirs - s.b, one_in(s.face));
        {face = s.face - 1, a = a, b = b, won = s.won + max(0, min(a, theirs) - max(s.a, b))}).won
    def hand_by_hand(mine, theirs, sides) =
      let a = pool(mine, dice(1, sides));
      let b = pool(theirs, dice(1, sides));
      sum(a[mine - i] > b[theirs - i] for i in 1..min(mine, theirs))";

#[test]
fn opposed_pools_face_by_face_are_those_hand_by_hand() {
    let odds = |expression: &str| super::evaluate(OPPOSED, expression).unwrap();
    for sizes in ["3, 2, 6", "2, 4, 5", "4, 4, 4"] {
        assert_eq!(odds(&format!("pairs_won({sizes})")), odds(&format!("hand_by_hand({sizes})")));
    }
    // A mean needs each pair only by itself.
    assert_eq!(odds("mean(pairs_won(5, 5, 20)) == sum(p(pool(5, d20)[i] > pool(5, d20)[i]) for i in 0..4)"), "true");
}
