//! What an author is told about the lines of a block.

use super::*;
use crate::diagnostic::Cause;

/// Each diagnostic with the text that it points to.
fn told(kind: Kind, text: &str) -> String {
    let tell = |diagnostic: &Diagnostic| {
        let place = &text[diagnostic.span.start as usize..diagnostic.span.end as usize];
        let details: Vec<&str> = diagnostic.notes.iter().chain(&diagnostic.help).map(String::as_str).collect();
        format!("`{place}`: {}\n    {}", diagnostic.message, details.join("; ")).trim_end().to_owned()
    };
    evaluate(kind, text).1.iter().map(tell).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_trap_is_an_error_at_any_point_of_a_sweep_and_any_setting_of_a_calculator() {
    for (kind, text) in [
        (Kind::Table, "x: n = 2..3\ny: (n + 1) / n as percent"),
        (Kind::Table, "x: hp = 0..100\ny: ceil(hp / 10)"),
        (Kind::Calculator, "input: n = 1..10 at 10\ny: n / 10 as percent"),
        (Kind::Calculator, "input: n = 0..10\nx: n\ny: n / 10 as odds"),
        (Kind::Table, "data: weapons\nwhere: name == \"axe\" && weight > 0\nlimit: 1"),
        (Kind::Table, "data: weapons\nwhere: !(name == \"axe\" || weight > 100)"),
        (Kind::Table, "data: weapons\nwhere: name != \"axe\""),
        (Kind::Table, "for: w in weapons\nwhere: w.name == \"axe\"\ny: 1"),
    ] {
        assert_eq!(errors(kind, text)[0].cause, Cause::Trap, "{text}");
    }
    assert_eq!(table("x: n = 2..3\ny: (n + 1) / n as signed"), ["2–3 | +1"]);
}

#[test]
fn mistakes_in_keys() {
    let told = [
        (Kind::Table, "for: n = 1..3\ny: n"),
        (Kind::Table, "for: n in 1..3\nlimit: -1\ny: n"),
        (Kind::Table, "for: n in 1..d6\ny: n"),
        (Kind::Table, "x: n = 1..3\nfor: n in 1..3\ny: n"),
        (Kind::Table, "x: n = 1..3\nfor: k in 1..2000\ny: n"),
        (Kind::Table, "x: n = 1..3\nfor: k in 1..2\ny \"{k\": n\ny \"{n}\": n"),
        (Kind::Table, "x: n = 1..3\nbin: 2\ny: n"),
        (Kind::Table, "bin: 0\ndistribution: d6"),
        (Kind::Table, "x: n = 1..3\ndistribution: d6"),
        (Kind::Table, "at_most: pick(1 => \"a\", 1 => \"b\")"),
        (Kind::Infobox, "let: a = nothing\nlet: b = missing\ny: a\ny: 2 * a"),
        (Kind::Infobox, "let: 3\ny: d6 as yesno"),
        (Kind::Infobox, "y: d6 as yesno\ny: 3 as image"),
        (Kind::Chart, "log: z\nx: n = 1..3\ny: n"),
        (Kind::Chart, "log: x\nx: n = 0..3\ny: 1"),
        (Kind::Chart, "log: y\nx: n = 1..3\ny: between(3 - n, 9)"),
        (Kind::Calculator, "input: level = 1..3\nx: levl\ny: level"),
        (Kind::Calculator, "input: a = 1..b\ninput: b = 1..3\ny: a"),
        (Kind::Calculator, "input: n = 0..3 at 1\ny: 6 / n"),
    ]
    .map(|(kind, text)| told(kind, text));
    insta::assert_snapshot!(told.join("\n"));
}
