//! What an error says, and what it underlines.

use super::{evaluate, program_with};

const RULES: &str = r#"
    def steals(favor: -1000..1000 = 0, by_player = true) = rand(10 - favor / 200) == 0
    def skill(kind: ["melee", "ranged"]) = 1"#;

#[test]
fn errors_point_at_the_mistake_and_say_what_to_do() {
    for (expression, underlined, said) in [
        ("1 + steels(0)", "steels", "did you mean `steals`?"),
        ("if false then stels() else 1", "stels", "did you mean `steals`?"),
        ("steals(favour = 1)", "favour", "did you mean `favor`?"),
        ("steals(1, true, 3)", "3", "takes 2, not 3"),
        ("steals(1, favor = 2)", "2", "given twice"),
        ("skill()", "skill()", "needs an argument for `kind`"),
        ("skill(\"mellee\")", "\"mellee\"", "did you mean `melee`?"),
        ("steals(\"high\")", "\"high\"", "it takes a number"),
        ("steals", "steals", "call it as"),
        ("7%2", "2", "put spaces around it"),
        ("chance(1 / 3)", "1 / 3", "ratio(a, b)"),
        ("let n = 3; chance(1 - 2 / n)", "1 - 2 / n", "ratio(a, b)"),
        ("ln(2)", "ln", "`log(x)`"),
        ("sqr(2)", "sqr", "`x * x`"),
        ("asin(1)", "asin", "no such function"),
        ("2 ** 3", "*", "`pow(x, y)`"),
        ("rand(2.5)", "rand(2.5)", "`uniform(0, n)`"),
        ("010", "010", "octal"),
        ("2 + 6 / (d2 - 1)", "6 / (d2 - 1)", "division by zero"),
        ("let x = rand(3); 6 / x", "6 / x", "with x = 0"),
    ] {
        let error = evaluate(RULES, expression).unwrap_err();
        assert_eq!(&expression[error.span.start as usize..error.span.end as usize], underlined);
        let text = format!("{} {} {}", error.message, error.notes.join(" "), error.help.as_deref().unwrap_or(""));
        assert!(text.contains(said), "{expression}: {text}");
    }
}

#[test]
fn a_definition_takes_the_place_of_any_builtin() {
    assert_eq!(evaluate("def rand(n) = between(1, n) def mean(x) = 10 * x", "mean(rand(2))").unwrap(), "10:1/2 20:1/2");
}

#[test]
fn a_name_with_another_number_is_not_suggested() {
    let error = evaluate("def bonus2() = 2", "bonus3()").unwrap_err();
    assert_eq!(error.help, None);
}

#[test]
fn an_error_in_one_outcome_names_the_arguments() {
    assert_eq!(evaluate(RULES, "steals(1000 * d2)").unwrap_err().notes, ["in steals(favor = 2000, by_player = true)"]);
}

#[test]
fn every_mistake_of_a_block_is_reported_once() {
    let mut diagnostics = Vec::new();
    let block = "def a() = 1 +\ndef b() = a() + nope + nor()\ndef b() = 2\ndef c(x) = p(x > 3)\ndef d() = p(b())";
    program_with(block, &mut diagnostics);
    let messages: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect();
    let expected = [
        "expected a value, but the formula ends",
        "`b` is defined twice",
        "unknown name `nope`",
        "unknown formula `nor`",
        "nothing is drawn inside this query",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn domains_and_defaults_are_checked_without_a_call() {
    for parameter in ["x: 5..1", "x: 0..5 step 0", "x: 0..d6", "x: 7", "x: []", "x: [\"a\"] = \"b\"", "x = 1 / 0"] {
        assert!(evaluate(&format!("def f({parameter}) = 1"), "1").is_err(), "{parameter}");
    }
}
