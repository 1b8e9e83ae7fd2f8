use super::*;
use crate::diagnostic::Sources;

/// The table with `|` between its cells, and the diagnostics by line.
fn read(text: &str) -> (String, Vec<String>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let table = parse(sources.add("a.csv", text), "ivan/a.csv", text, &mut diagnostics);
    let shown = table.map(|table| {
        let rows =
            table.rows.iter().map(|row| row.1.iter().map(|cell| cell.value.to_string()).collect::<Vec<_>>().join("|"));
        [table.columns.join("|")].into_iter().chain(rows).collect::<Vec<_>>().join(" / ")
    });
    let found = sources.diagnose(diagnostics).iter().map(|it| format!("{}: {}", it.line(), it.message())).collect();
    (shown.unwrap_or_default(), found)
}

#[test]
fn every_way_to_save_a_sheet_gives_one_table() {
    for text in [
        "name,kg,odds,magic\n\"Whip, runed\",-4.5,12.5%,true\n",
        "name;kg;odds;magic\nWhip, runed;−4,5;12,5\u{a0}%;TRUE",
        "name\tkg\todds\tmagic\nWhip, runed\t-4,5\t12,5%\tTrue\n",
        "sep=|\nname|kg|odds|magic\nWhip, runed|-4.5|12.5%|true\n",
        "Weapons, by weight;;;;\n;;;;\n;name ; kg;odds;magic;\n\n; \"Whip, runed\" ;\"-4,5\";12,5%;true;\n;;;;\n",
        "Weapons\nSaved,2024-01-01\n\nname,kg,odds,magic\n\"Whip, runed\",-4.5,12.5%,true\n",
    ] {
        assert_eq!(read(text), ("name|kg|odds|magic / Whip, runed|-4.5|1/8|true".into(), vec![]), "{text:?}");
    }
}

#[test]
fn narrow_tables_keep_their_header() {
    assert_eq!(read("name\nwhip\nmace\n").0, "name / whip / mace");
    assert_eq!(read(",kg\nwhip,2\n").0, "|kg / whip|2");
    assert_eq!(read(",slot\n\nhood,head\n").0, "|slot / hood|head");
    assert_eq!(read("Gear\n\n,slot,set\n\nhood,head,grey\n").0, "|slot|set / hood|head|grey");
    assert_eq!(read("drop,weight\n,5\nwhip,1\n"), ("drop|weight / |5 / whip|1".into(), vec![]));
    assert_eq!(read("name;kg\nwhip;1,125\nmace;2,5\n").0, "name|kg / whip|1.125 / mace|2.5");
}

#[test]
fn what_could_be_misread_is_reported() {
    for (text, expected) in [
        ("name;g\nwhip;1.250\n", "2: the mark in `1.250`"),
        ("name\tg\nwhip\t1,250\n", "2: the mark in `1,250`"),
        ("name,g\nwhip,\"1,250\"\n", "2: `1,250` is read as a label"),
        ("name,g\nwhip,1\nmace,1,5\n", "3: the header has 2 cells, and this row has 3"),
        ("name,g\nwhip,\"1\nmace,2\n", "2: a quote in this row is never closed"),
        ("name,g,g\nwhip,1,2\n", "1: two columns are named `g`"),
        ("name,g\nwhip,(0.5)\n", "2: `(0.5)` is read as a label"),
        ("name,g\nwhip,1\nTotal,1\n", "3: this row looks like a total"),
        ("name,g\n,kg\nwhip,1\n", "2: this row looks like the units"),
        ("name,g\nwhip,1\nname,g\n", "3: this row repeats the header"),
    ] {
        let diagnostics = read(text).1;
        assert!(diagnostics.len() == 1 && diagnostics[0].starts_with(expected), "{text:?}: {diagnostics:?}");
    }
}
