//! The cases in `tests/cases/language.tsv`, and the examples of the language's reference.

use super::evaluate;
use crate::formula::resolve::builtin;

const CASES: &str = include_str!("../../../../../tests/cases/language.tsv");
const REFERENCE: &str = concat!(
    include_str!("../../../../../docs/reference/language.md"),
    include_str!("../../../../../docs/reference/lists.md"),
    include_str!("../../../../../docs/reference/reals.md")
);

fn assert_case(definitions: &str, expression: &str, expected: &str) {
    let result = evaluate(definitions, expression);
    assert_eq!(result.as_deref().unwrap_or("error"), expected, "{expression}: {result:?}");
}

#[test]
fn worked_cases() {
    let lines = CASES.lines();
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
    let docs = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference")).unwrap();
    let manual: String = docs.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect();
    for signature in builtin::all() {
        assert!(manual.contains(&format!("`{}(", signature.name)), "{}", signature.written());
    }
}
