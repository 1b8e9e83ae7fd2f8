//! The cases in `tests/cases/language.tsv`, and the examples of the language's reference.

use super::evaluate;
use crate::formula::resolve::builtin;

const REFERENCE: &str = include_str!("../../../docs/language.md");

fn assert_case(definitions: &str, expression: &str, expected: &str) {
    let result = evaluate(definitions, expression);
    assert_eq!(result.as_deref().unwrap_or("error"), expected, "{expression}: {result:?}");
}

#[test]
fn worked_cases() {
    let lines = include_str!("../../../tests/cases/language.tsv").lines();
    let cases: Vec<_> = lines.filter_map(|line| line.split_once('\t')).collect();
    assert!(cases.len() > 50);
    for (expression, expected) in cases {
        assert_case("", expression, expected);
    }
}

#[test]
fn examples_of_the_reference() {
    let blocks = |language| REFERENCE.split("```").filter_map(move |block| block.strip_prefix(language));
    let definitions: String = blocks("formula\n").collect();
    let examples: Vec<_> = blocks("example\n").flat_map(str::lines).collect();
    assert!(examples.len() > 30);
    for example in examples {
        let (expression, expected) = example.split_once('→').unwrap();
        assert_case(&definitions, expression, expected.trim());
    }
}

#[test]
fn the_reference_has_every_builtin() {
    for signature in builtin::all() {
        let usage = signature.written();
        assert!(REFERENCE.contains(&usage), "{usage}");
    }
}
