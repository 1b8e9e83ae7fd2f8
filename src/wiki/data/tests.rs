use super::*;
use crate::diagnostic::Sources;

/// The table with `|` between its cells, and the diagnostics by line.
fn read(text: &str) -> (String, Vec<String>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let table = parse(sources.add("a.csv", text), "ivan/a.csv", text, &mut diagnostics).unwrap();
    let rows =
        table.rows.iter().map(|row| row.1.iter().map(|cell| cell.value.to_string()).collect::<Vec<_>>().join("|"));
    let shown = [table.columns.join("|")].into_iter().chain(rows).collect::<Vec<_>>().join(" / ");
    diagnostics.extend(table.error);
    let found = sources.diagnose(diagnostics).iter().map(|it| format!("{}: {}", it.line(), it.message())).collect();
    (shown, found)
}

#[test]
fn every_way_to_save_a_sheet_gives_one_table() {
    for text in [
        "name,kg,odds,magic\n\"Whip, runed\",-4.5,12.5%,true\n",
        "name;kg;odds;magic\nWhip, runed;−4,5;12,5\u{a0}%;TRUE",
        "name\tkg\todds\tmagic\nWhip, runed\t-4,5\t12,5%\tTrue\n",
        "name,kg,odds,magic\n\"Whip, runed\",\"-4,5\",\"12,5%\",true\n",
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
fn other_cells_say_what_a_mark_means() {
    for (text, expected) in [
        ("n,g\na,\"1,250\"\nb,\"-12,000.5\"\nc,1.250\n", "n|g / a|1250 / b|-12000.5 / c|1.25"),
        ("n,g,h\na,\"1,250\",\"4,5\"\nb,1.250,1\n", "n|g|h / a|1.25|4.5 / b|1250|1"),
        ("n;g\na;1.250\nb;1.000.000\nc;1.250,5\n", "n|g / a|1250 / b|1000000 / c|1250.5"),
        ("n\tg\na\t1.250\nb\t0.125\n", "n|g / a|1.25 / b|0.125"),
        ("patch;g\n1.10;4,5\n1.250;1,250\n", "patch|g / 1.1|4.5 / 1.25|1.25"),
        ("n;g\na;1\u{202f}250\nb;1'250\nc;1 250,5\n", "n|g / a|1250 / b|1250 / c|1250.5"),
        ("n,floors\na,\"1,2\"\nb,\"1,2,3\"\nc,\"1,100\"\n", "n|floors / a|1,2 / b|1,2,3 / c|1,100"),
        ("n,floors,g\na,\"1,2\",0.5\n", "n|floors|g / a|1,2|0.5"),
    ] {
        assert_eq!(read(text).0, expected, "{text:?}");
    }
}

#[test]
fn what_could_be_misread_is_reported() {
    for (text, expected) in [
        ("", "1: this data table is empty"),
        ("name;g\nwhip;1.250\n", "2: the mark in `1.250`"),
        ("name;g\nwhip;1,250\n", "2: the mark in `1,250`"),
        ("name\tg\nwhip\t1.250\n", "2: the mark in `1.250`"),
        ("name\tg\nwhip\t1,250%\n", "2: the mark in `1,250%`"),
        ("name;g\n1.;1,250\n", "2: the mark in `1,250`"),
        ("name,g\nwhip,1\nmace,1,5\n", "3: the header has 2 cells, and this row has 3"),
        ("name,g\nwhip,\"1\nmace,2\n", "2: a quote in this row is never closed"),
        ("name,g,g\nwhip,1,2\n", "1: two columns are named `g`"),
        ("name,g\nwhip,(0.5)\n", "2: `(0.5)` is read as a label"),
        ("name,g\nwhip,1\nname,g\n", "3: this row repeats the header"),
        ("name,g\nwhip,1\nmace,#N/A\n", "3: `#N/A` is a spreadsheet's mark"),
        ("name;g\nwhip;#DIV/0!\n", "2: `#DIV/0!` is a spreadsheet's mark"),
        ("name;g\nwhip;#WERT!\n", "2: `#WERT!` is a spreadsheet's mark"),
        ("name,g\n,kg\nwhip,1\n", "2: this row has words above"),
        ("name,g,price\n,-,$\nwhip,1,2\n", "2: this row has words above"),
        ("Gear,Edge,Heft,Kind\nname,cut,kg,kind\nwhip,1,2,lash\n", "2: this row has words above"),
        ("name,g\nwhip,1\nTotal,1\n", "3: this row is the sum or mean"),
        ("id,name,g,kind\n1,whip,1,a\n2,mace,4,b\n,Grand total:,5,\n", "4: this row is the sum or mean"),
        ("name,g\nwhip,1\nmace,2\naxe,2\nAverage,1.67\n", "5: this row is the sum or mean"),
        ("name,g\nwhip,1\nmace,2\nSum,3\nMean,1.5\nSaved in May,\n", "5: this row is the sum or mean"),
        ("name,g\nwhip,1\nSubtotal,1\nmace,2\nИтого,3\n", "5: this row is the sum or mean"),
        ("name,odds\nwhip,33.3%\nmace,33.3%\naxe,33.3%\nTOTAL,100.0%\n", "5: this row is the sum or mean"),
    ] {
        let diagnostics = read(text).1;
        assert!(diagnostics.len() == 1 && diagnostics[0].starts_with(expected), "{text:?}: {diagnostics:?}");
    }
}

#[test]
fn what_only_looks_like_a_mistake_is_none() {
    for text in [
        "name,tag,drop\nrat,#1,N/A\nogre,#FF0000,#?\n",
        "name,cost\njab,1\nkick,2\nTotal,3\nsweep,9\n",
        "name,cost\njab,1\nkick,2\nTotal,2\n",
        "name,cost\nbronze,1\nsilver,2\ngold,3\n",
        "name,cost,hands\njab,1,1\nkick,2,1\nTotal Eclipse,40,1\n",
        "name,cut,fire\nghost,n/a,N/A\nrat,1,2\n",
        "name,cut,fire,hp\nghost,none,immune,5\nrat,1,2,3\n",
        "name,cut,fire\nghost,none,immune\nrat,1,2\nbat,none,3\nelk,4,5\n",
        "name,rate,amount\ncoins,1 in 8,2d6\ngem,1,1\n",
        "floor,hp\nBoss,many\n1,5\n2,6\n",
        "name,home,mood\neel,bog,wet\nowl,wood,calm\n",
    ] {
        assert_eq!(read(text).1, [""; 0], "{text:?}");
    }
}
