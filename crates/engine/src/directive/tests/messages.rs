//! What an author is told about the lines of a block.

use super::*;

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
