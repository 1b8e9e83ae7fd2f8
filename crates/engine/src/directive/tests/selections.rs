//! Which rows `where` keeps and at what cost, and the order that `sort` gives them.

use super::*;

fn sorted(labels: &str) -> Result<String, String> {
    let list: Vec<String> = labels.split('|').map(|label| format!("{label:?}")).collect();
    let text = format!("for: label in [{}]\nsort: label\ny: label", list.join(", "));
    match run(Kind::Table, &text) {
        Ok(computed) => Ok(computed.text(&Words::default()).split('\n').skip(1).collect::<Vec<_>>().join("|")),
        Err(errors) => Err(errors[0].message.clone()),
    }
}

#[test]
fn labels_sort_as_the_numbers_and_dates_that_they_are() {
    for order in [
        "1/512|1 in 200|1/40|5%|3/8|2|1d6|2-7|rare|",
        "2023-12-01|2024/2/9|2024/11/1 9:00|2024/11/1 10:00",
        "2.11.2023|25.11.2023|1.12.2023|01/01/2024",
        "12/31/99|02/11/24|11/02/24",
        "1/1/2023|2/2/2023",
        "30 Dec 2023|January 5th, 2024|Feb 2024",
        "1.2.10|1.10.2|1.10.11",
        "3/6/12|5/10/15|10/10/10",
        "apple|Level 9|level 10|Zebra",
    ] {
        let reversed = order.rsplit('|').collect::<Vec<_>>().join("|");
        assert_eq!(sorted(&reversed).as_deref(), Ok(order));
    }
}

#[test]
fn dates_whose_day_and_month_could_be_swapped_do_not_sort() {
    for dates in ["12/01/2023|2/11/2024", "1.2.2023|unknown|", "12/01/23|2/11/24", "25/1/2023|1/25/2023"] {
        assert!(sorted(dates).unwrap_err().contains("could be swapped"), "{dates}");
    }
}

#[test]
fn a_list_sorts_by_each_item_in_turn() {
    let text = "for: n in 0..2\nsort: [n == 0, [\"1/9\", \"1/8\", \"1/40\"][n]]\ny: n";
    assert_eq!(table(text), ["2 | 2", "1 | 1", "0 | 0"]);
}

/// A table on the page of the eighth of `count` rows, and the steps that it takes.
fn on_a_row_page(text: &str, count: i64) -> (String, u64) {
    let row = |n: i64| (Span::default(), [Value::label(&format!("i{n}")), Value::Int(n / 2)].map(Cell::new).to_vec());
    let (columns, rows) = (vec!["name".to_owned(), "pair".to_owned()], (0..count).map(row).collect());
    let items = TableData { name: "items".to_owned(), columns, rows, ..TableData::default() };
    let (program, found) = (Program::new(Vec::new(), vec![items], &mut Vec::new()), &mut Vec::new());
    let scope = Scope { program: &program, game: "", variables: &["it"], thousands: None };
    let compiled = Compiled::new(Kind::Table, &Excerpt::new(FileId(0), 0, text), scope, found);
    let evaluator = &mut Evaluator::new(&program);
    let before = evaluator.budget().left();
    let computed =
        compiled.and_then(|it| it.evaluate(evaluator, &program.tables().first().unwrap().rows()[7..8], found));
    assert_eq!(*found, [], "{text}");
    (computed.unwrap().text(&Words::default()), before - evaluator.budget().left())
}

#[test]
fn rows_that_are_picked_by_equality_cost_the_same_in_any_table_and_are_those_of_a_full_search() {
    for (block, condition) in [
        ("for: r in items\ny: r.name", "r.pair == it.pair"),
        ("for: r in items if r.pair > 1\ny: r.name", "r.name != it.name && it.pair == r.pair"),
        ("for: r in items\nlet: own = it.pair\nlet: next = r.pair + 1\ny: r.name", "next > 0 && r.pair == own"),
        ("data: items", "pair == it.pair && name != it.name"),
        ("data: items\nlet: own = it.name", "name == own"),
        ("x: k = items\ny: 1", "k == it.name"),
        ("x: k = items\ny: 1", "items[k].pair == it.pair"),
    ] {
        let picked = |count| on_a_row_page(&format!("{block}\nwhere: {condition}"), count);
        let searched = on_a_row_page(&format!("{block}\nwhere: {condition} || false"), 20);
        assert_eq!(picked(20), picked(200), "{block}");
        assert_eq!(picked(20).0, searched.0, "{block}");
        assert!(searched.0.contains("i6") || searched.0.contains("i7"));
    }
}

#[test]
fn an_equality_that_only_looks_like_a_lookup_is_none() {
    assert_eq!(on_a_row_page("data: items\nlet: pair = 3\nwhere: pair == it.pair", 9).0.lines().count(), 10);
    assert_eq!(on_a_row_page("data: items\nwhere: pair == pair + 0", 9).0.lines().count(), 10);
    assert_eq!(on_a_row_page("data: items\nwhere: it.pair != 3 && pair == 6 / (it.pair - 3)", 9).0, "");
}
