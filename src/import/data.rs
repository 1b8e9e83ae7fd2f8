//! Each infobox template's data table, and the blocks that read their values from it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::infobox::{InfoboxField, OldInfobox};
use super::inline::Notation;
use super::markdown::{PageWriter, fenced};
use super::passage::PassageKind::Text;
use super::passage::{OldPassage, plain_words, visit, words};
use crate::formula::{Cell, Value};
use crate::wiki::trial;

const KEY_COLUMN: &str = "page";
/// In characters. Longer text is easier to edit in its page.
const LONGEST_CELL: usize = 200;
const MOST_COLUMNS: usize = 300;
/// Among so many rows, a label that hardly any has is a part of its page, and makes no column.
const MANY_ROWS: usize = 10;

#[derive(Default)]
pub(super) struct InfoboxTable {
    /// By name: its place, and its weight. That is the number of its rows, and far more for a parameter.
    columns: BTreeMap<String, (usize, usize)>,
    /// By key: the cells that are filled, by their columns.
    pub(super) rows: BTreeMap<String, BTreeMap<String, String>>,
    /// For a label and a column, in how many more rows the field shows the cell than not. That tells which of two
    /// equal cells a field shows, and keeps it from one that is equal by chance.
    agreement: BTreeMap<(String, String), i64>,
}

/// By their names.
pub(super) type InfoboxTables = BTreeMap<String, InfoboxTable>;

/// The table and the key of each of a page's infoboxes.
fn places(title: &str, infoboxes: &[OldInfobox]) -> Vec<(String, String)> {
    let is_number = title.split('.').all(|digits| digits.parse::<u32>().is_ok() && !digits.starts_with('+'));
    let is_label = title.contains(char::is_alphabetic)
        && Value::literal(&title.to_lowercase()).is_none()
        && as_cell(title, false).is_some();
    let key = if is_number || is_label { title.to_owned() } else { format!("Page {title}") };
    let mut counts = BTreeMap::<String, usize>::new();
    let place = |infobox: &OldInfobox| {
        let mut subpages = infobox.call.template.rsplit('/').map(plain_name);
        let name = subpages.find(|name| name != "infobox").unwrap_or("infobox".into());
        // So that it is no keyword, function or device.
        let name = if name.contains("infobox") { name } else { format!("{name}_infobox") };
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        // No title has a `#`.
        (name, if count == 1 { key.clone() } else { format!("{key} #{count}") })
    };
    infoboxes.iter().map(place).collect()
}

fn plain_name(text: &str) -> String {
    let name = plain_words(&text.to_lowercase(), 50, "_");
    if name.starts_with(char::is_alphabetic) && name != KEY_COLUMN { name } else { format!("field_{name}") }
}

/// A value as a cell, whose number has a decimal point. Nothing for what a spreadsheet would run or has failed at, or
/// for digits that make no number.
fn as_cell(text: &str, has_decimal_comma: bool) -> Option<String> {
    let is_formula = text.starts_with(['=', '@']) || text.starts_with(['+', '-']) && text.contains(['(', '|', '!']);
    let is_markup = ["[", "]", "{", "}", "<br>"].iter().any(|marks| text.contains(marks));
    let is_failure =
        text.starts_with("Err:") || text.starts_with('#') && text[1..].starts_with(|c: char| !c.is_numeric());
    (!is_formula && !is_markup && !is_failure && (1..=LONGEST_CELL).contains(&text.chars().count())).then_some(())?;
    let digits = text.trim_matches(['+', '-', '−', '(', ')', '%', ' ']);
    let is_figure = digits.contains(char::is_numeric) && digits.chars().all(|c| c.is_numeric() || " .,'’".contains(c));
    if has_decimal_comma && is_figure && trial::number(text, ',').is_some() {
        return Some(text.replace('.', "").replace(',', "."));
    }
    let is_version = text.chars().all(|c| c.is_ascii_digit() || c == '.') && trial::number(text, ',').is_none();
    (!is_figure || is_version || trial::number(text, '.').is_some()).then(|| text.to_owned())
}

/// The one run of words that a field has, beside any icons.
fn only_words(field: &InfoboxField) -> Option<String> {
    let (text, mut is_one_run) = (words(&field.value), false);
    visit(&field.value, &mut |it| is_one_run |= matches!(it.kind, Text(_)) && words(std::slice::from_ref(it)) == text);
    Some(text).filter(|text| is_one_run && !text.is_empty())
}

/// Where `cell` stands in `text` as whole words, or as a number before its unit.
fn find_whole(text: &str, cell: &str) -> Option<usize> {
    let goes_on = |edge: Option<char>, mut beyond: Box<dyn Iterator<Item = char> + '_>| match (edge, beyond.next()) {
        (Some(edge), Some('.' | ',')) if edge.is_numeric() => beyond.next().is_some_and(char::is_numeric),
        (Some(edge), Some(next)) if edge.is_numeric() => next.is_numeric(),
        (_, next) => next.is_some_and(char::is_alphanumeric),
    };
    text.match_indices(cell).map(|(at, _)| at).find(|&at| {
        !goes_on(cell.chars().next(), Box::new(text[..at].chars().rev()))
            && !goes_on(cell.chars().next_back(), Box::new(text[at + cell.len()..].chars()))
    })
}

pub(super) fn add_rows(tables: &mut InfoboxTables, title: &str, infoboxes: &[OldInfobox], has_decimal_comma: bool) {
    for (infobox, (name, key)) in infoboxes.iter().zip(places(title, infoboxes)) {
        let (table, mut row) = (tables.entry(name).or_default(), BTreeMap::new());
        let mut add = |name: &str, value: &str, weight| {
            let (name, place) = (plain_name(name), table.columns.len());
            let cell = as_cell(value, has_decimal_comma).filter(|_| !row.contains_key(&name))?;
            table.columns.entry(name.clone()).or_insert((place, 0)).1 += weight;
            row.insert(name, cell);
            Some(())
        };
        // A label names a column better than a parameter's number does.
        let named =
            infobox.call.parameters.iter().filter(|(name, _)| infobox.fields.is_empty() || name.parse::<u8>().is_err());
        let given: Vec<_> = named.filter(|(name, value)| add(name, value, 1000).is_some()).collect();
        // A module may look its values up, and a parameter may hold a link.
        for field in infobox.fields.iter().filter(|field| !field.label.is_empty()) {
            let is_given = |text: &String| given.iter().any(|(_, cell)| find_whole(text, cell).is_some());
            if let Some(text) = only_words(field).filter(|text| !is_given(text)) {
                add(&field.label, &text, 1);
            }
        }
        for field in infobox.fields.iter().filter(|field| !field.label.is_empty()) {
            let text = words(&field.value);
            for (column, cell) in row.iter().filter(|_| !text.is_empty()) {
                let key = (field.label.clone(), column.clone());
                match find_whole(&text, cell) {
                    Some(_) => *table.agreement.entry(key).or_default() += 1,
                    None => _ = table.agreement.entry(key).and_modify(|count| *count -= 2),
                }
            }
        }
        table.rows.insert(key, row);
    }
}

impl InfoboxTable {
    /// The columns that are written, in the order in which pages have named them.
    fn kept_columns(&self) -> Vec<String> {
        let rare = if self.rows.len() < MANY_ROWS { 0 } else { self.rows.len().div_ceil(50) };
        let mut columns = Vec::from_iter(self.columns.iter().filter(|(_, (_, weight))| *weight > rare));
        columns.sort_by_key(|&(_, &(place, weight))| (Reverse(weight), place));
        columns.truncate(MOST_COLUMNS);
        columns.sort_by_key(|&(_, &(place, _))| place);
        columns.into_iter().map(|(name, _)| name.clone()).collect()
    }

    /// Also says whether formulas can read it. From here on, only the cells that show as they were typed are kept.
    pub(super) fn csv(&mut self) -> (String, bool) {
        let mut columns = self.kept_columns();
        for (key, row) in &mut self.rows {
            row.retain(|column, _| columns.contains(column));
            // A key alone would look like a stray note.
            if row.is_empty() {
                row.insert("name".into(), key.clone());
                columns.extend(Some("name".to_owned()).filter(|name| !columns.contains(name)));
            }
        }
        let mut rows: Vec<_> = self.rows.iter_mut().collect();
        // A first row without a number would look like a second header.
        let first = rows.iter().position(|(_, row)| row.values().any(|cell| Value::literal(cell).is_some()));
        rows[..=first.unwrap_or(0)].rotate_right(1);
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record([KEY_COLUMN].into_iter().chain(columns.iter().map(String::as_str)));
        for (key, row) in &rows {
            let cells = columns.iter().map(|column| row.get(column).map_or("", String::as_str));
            _ = writer.write_record([key.as_str()].into_iter().chain(cells));
        }
        let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
        let read =
            trial::table(&text).filter(|it| (it.rows.len(), it.columns.len()) == (rows.len(), columns.len() + 1));
        for (at, (_, row)) in rows.iter_mut().enumerate() {
            let cells = BTreeMap::from_iter(columns.iter().zip(read.iter().flat_map(|read| &read.rows[at].1[1..])));
            row.retain(|column, typed| cells.get(column).is_some_and(|cell| shows_as(cell, typed)));
        }
        (text, read.is_some())
    }
}

fn shows_as(cell: &Cell, typed: &str) -> bool {
    match &cell.typed {
        Some(kept) => **kept == *typed && !typed.ends_with(['f', '.']),
        None => cell.value.to_string() == typed && !matches!(cell.value, Value::Bool(_)),
    }
}

impl PageWriter<'_> {
    pub(super) fn infoboxes(&mut self, infoboxes: &[OldInfobox], tables: &InfoboxTables) -> Vec<String> {
        let shown =
            infoboxes.iter().zip(places(self.title, infoboxes)).filter(|(infobox, _)| !infobox.fields.is_empty());
        shown.map(|(infobox, (name, key))| self.infobox(infobox, &name, &key, &tables[&name])).collect()
    }

    fn infobox(&mut self, infobox: &OldInfobox, name: &str, key: &str, table: &InfoboxTable) -> String {
        let OldInfobox { fields, is_on_top, .. } = infobox;
        let (row, mut lines, mut read) = (&table.rows[key], Vec::new(), BTreeSet::new());
        for (at, InfoboxField { label, value }) in fields.iter().enumerate() {
            let is_title = at == 0 && fields.len() > 1 && value.iter().all(OldPassage::is_blank);
            let braced = label.replace('{', "{{").replace('}', "}}");
            let mut text = if is_title { braced.clone() } else { self.lines(value, Notation::Infobox).join("<br>") };
            let whole = if is_title { label.clone() } else { words(value) };
            // Nothing but the whole text tells which cell a title or a caption shows.
            let agreement = |column: &str, cell: &str| match is_title || label.is_empty() {
                true => i64::from(cell == whole && cell.contains(char::is_alphabetic)),
                false => table.agreement.get(&(label.clone(), column.to_owned())).copied().unwrap_or(0),
            };
            let mut cells: Vec<_> = row.iter().filter(|(column, cell)| agreement(column, cell) > 0).collect();
            cells.sort_by_key(|(column, cell)| {
                let (is_namesake, is_read) = (plain_name(label).contains(*column), read.contains(column));
                (**cell != whole, -agreement(column, cell), !is_namesake, is_read, Reverse(cell.len()))
            });
            for (column, cell) in cells {
                if let Some(start) = find_whole(&masked(&text, cell), cell) {
                    text.replace_range(start..start + cell.len(), &format!("{{row.{column}}}"));
                    read.insert(column);
                }
            }
            let quoted = in_quotes(&braced);
            let only_cell =
                text.strip_prefix("{row.").and_then(|it| it.strip_suffix('}')).filter(|it| !it.contains('}'));
            lines.push(match only_cell {
                _ if is_title => format!("title: {text}"),
                _ if label.is_empty() => format!("text: {text}"),
                Some(column) => format!("y {quoted}: row.{column}"),
                None => format!("text {quoted}: {text}").trim_end().to_owned(),
            });
        }
        let row = (!read.is_empty()).then(|| format!("{name}[{}]", in_quotes(key)));
        let lines = lines.join("\n");
        match (is_on_top, row) {
            (true, None) => fenced("infobox", &lines),
            (true, Some(row)) => fenced("infobox", &format!("let: row = {row}\n{lines}")),
            // Only an infobox that is repeated stays beside the text that it is about.
            (false, row) => {
                format!(":::for row in [{}]\n{}\n:::", row.unwrap_or("1".into()), fenced("infobox", &lines))
            }
        }
    }
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A `text` line with its markup blanked out, but for a link that is only `cell`.
fn masked(text: &str, cell: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text);
    let marks = [("![[", "]]"), ("[[", "]]"), ("](", ")"), ("{", "}"), ("<br", ">")];
    while let Some((start, (_, end))) = marks.iter().filter_map(|it| Some((rest.find(it.0)?, it))).min() {
        let end = rest[start..].find(end).map_or(rest.len(), |length| start + length + end.len());
        let is_cell = rest[start..end] == format!("[[{cell}]]");
        shown += &if is_cell { rest[..end].to_owned() } else { rest[..start].to_owned() + &"\0".repeat(end - start) };
        rest = &rest[end..];
    }
    shown + rest
}
