//! Each infobox template's data table, and the blocks that read their values from it.

use std::collections::{BTreeMap, BTreeSet};

use super::infobox::{InfoboxField, OldInfobox};
use super::inline::Notation;
use super::markdown::{PageWriter, fenced};
use super::passage::PassageKind::Text;
use super::passage::{OldPassage, visit, words};
use crate::formula::Value;
use crate::wiki::trial;

const KEY_COLUMN: &str = "page";
/// In characters. Longer text is easier to edit in its page.
const LONGEST_CELL: usize = 200;
const MOST_COLUMNS: usize = 300;

#[derive(Default)]
pub(super) struct InfoboxTable {
    columns: Vec<String>,
    /// By key: the cells that are filled, each with its column's place.
    rows: BTreeMap<String, Vec<(usize, String)>>,
    /// For a label and a column, in how many more rows the field shows the cell than not. That tells which of two
    /// equal cells a field shows, and keeps it from one that is equal by chance.
    agreement: BTreeMap<(String, usize), i64>,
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
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("_").chars().take(50).collect();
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
    let digits = |text: &str| text.trim_matches(['+', '-', '−', '(', ')', '%', ' ']).to_owned();
    if !text.contains(char::is_numeric) || digits(text).contains(|c: char| !c.is_numeric() && !" .,'’".contains(c)) {
        return Some(text.to_owned());
    }
    let is_grouped = |whole: &str, mark| {
        let Some((first, rest)) = whole.split_once(mark) else { return false };
        (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.split(mark).all(|group| group.len() == 3)
    };
    let is_foreign = has_decimal_comma && (text.contains(',') || is_grouped(&digits(text), '.'));
    let text = if is_foreign { text.replace('.', "").replace(',', ".") } else { text.to_owned() };
    let whole = digits(text.split('.').next()?);
    let plain = if is_grouped(&whole, ',') || is_grouped(&whole, ' ') {
        text.replace([',', ' '], "")
    } else {
        text.replace(" %", "%")
    };
    let is_version = text.chars().all(|c| c.is_ascii_digit() || c == '.') && !is_grouped(&text, '.');
    (is_version || Value::literal(&plain.replace('−', "-")).is_some()).then_some(text)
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
        let (table, mut row) = (tables.entry(name).or_default(), Vec::new());
        let mut add = |name: &str, value: &str| table.add_cell(&mut row, name, as_cell(value, has_decimal_comma)?);
        // A label names a column better than a parameter's number does.
        let named =
            infobox.call.parameters.iter().filter(|(name, _)| infobox.fields.is_empty() || name.parse::<u8>().is_err());
        let given: Vec<_> = named.filter(|(name, value)| add(name, value).is_some()).collect();
        // A module may look its values up, and a parameter may hold a link.
        for field in infobox.fields.iter().filter(|field| !field.label.is_empty()) {
            let is_given = |text: &String| given.iter().any(|(_, cell)| find_whole(text, cell).is_some());
            if let Some(text) = only_words(field).filter(|text| !is_given(text)) {
                add(&field.label, &text);
            }
        }
        for field in infobox.fields.iter().filter(|field| !field.label.is_empty()) {
            let text = words(&field.value);
            for (column, cell) in row.iter().filter(|_| !text.is_empty()) {
                let key = (field.label.clone(), *column);
                match find_whole(&text, cell) {
                    Some(_) => *table.agreement.entry(key).or_default() += 1,
                    None => _ = table.agreement.entry(key).and_modify(|count| *count -= 2),
                }
            }
        }
        // A key alone would look like a stray note.
        if row.is_empty() {
            table.add_cell(&mut row, "name", key.clone());
        }
        table.rows.insert(key, row);
    }
}

impl InfoboxTable {
    fn add_cell(&mut self, row: &mut Vec<(usize, String)>, name: &str, cell: String) -> Option<()> {
        let name = plain_name(name);
        let column = self.columns.iter().position(|known| *known == name).unwrap_or(self.columns.len());
        (column < MOST_COLUMNS && row.iter().all(|(known, _)| *known != column)).then(|| {
            self.columns.extend((column == self.columns.len()).then_some(name));
            row.push((column, cell));
        })
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Also says whether formulas can read it. From here on, only the cells that show as they were typed are kept.
    pub(super) fn csv(&mut self) -> (String, bool) {
        let mut rows: Vec<_> = self.rows.iter_mut().collect();
        // A first row without a number would look like a second header.
        let has_number = |row: &[(usize, String)]| row.iter().any(|(_, cell)| Value::literal(cell).is_some());
        let first = rows.iter().position(|(_, row)| has_number(row)).unwrap_or(0);
        rows[..=first].rotate_right(1);
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record([KEY_COLUMN].into_iter().chain(self.columns.iter().map(String::as_str)));
        for (key, row) in &rows {
            let mut cells = vec![""; self.columns.len()];
            row.iter().for_each(|(column, cell)| cells[*column] = cell);
            _ = writer.write_record([key.as_str()].into_iter().chain(cells));
        }
        let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
        let read = trial::table(&text)
            .filter(|read| read.rows.len() == rows.len() && read.columns.len() == self.columns.len() + 1);
        for (at, (_, row)) in rows.iter_mut().enumerate() {
            row.retain(|(column, typed)| {
                let Some(cell) = read.as_ref().map(|read| &read.rows[at].1[column + 1]) else { return false };
                let shown = cell.typed.as_deref().map_or_else(|| cell.value.to_string(), str::to_owned);
                shown == *typed
                    && !matches!(cell.value, Value::Bool(_))
                    && !(cell.typed.is_some() && typed.ends_with(['f', '.']))
            });
        }
        (text, read.is_some())
    }
}

impl PageWriter<'_> {
    pub(super) fn infoboxes(&mut self, infoboxes: &[OldInfobox], tables: &InfoboxTables) -> Vec<String> {
        let shown =
            infoboxes.iter().zip(places(self.title, infoboxes)).filter(|(infobox, _)| !infobox.fields.is_empty());
        shown.map(|(infobox, (name, key))| self.infobox(infobox, &name, &key, &tables[&name])).collect()
    }

    fn infobox(
        &mut self,
        OldInfobox { fields, is_on_top, .. }: &OldInfobox,
        name: &str,
        key: &str,
        table: &InfoboxTable,
    ) -> String {
        let (row, mut lines, mut read) = (&table.rows[key], Vec::new(), BTreeSet::new());
        for (at, InfoboxField { label, value }) in fields.iter().enumerate() {
            let is_title = at == 0 && fields.len() > 1 && value.iter().all(OldPassage::is_blank);
            let braced = label.replace('{', "{{").replace('}', "}}");
            let mut text = if is_title { braced.clone() } else { self.lines(value, Notation::Infobox).join("<br>") };
            let whole = if is_title { label.clone() } else { words(value) };
            // Nothing but the whole text tells which cell a title or a caption shows.
            let agreement = |column: usize, cell: &str| match is_title || label.is_empty() {
                true => i64::from(cell == whole && cell.contains(char::is_alphabetic)),
                false => table.agreement.get(&(label.clone(), column)).copied().unwrap_or(0),
            };
            let mut cells: Vec<_> = row.iter().filter(|(column, cell)| agreement(*column, cell) > 0).collect();
            cells.sort_by_key(|(column, cell)| {
                let is_namesake = plain_name(label).contains(&table.columns[*column]);
                (
                    *cell != whole,
                    -agreement(*column, cell),
                    !is_namesake,
                    read.contains(column),
                    usize::MAX - cell.len(),
                )
            });
            for (column, cell) in cells {
                if let Some(start) = find_whole(&masked(&text, cell), cell) {
                    text.replace_range(start..start + cell.len(), &format!("{{row.{}}}", table.columns[*column]));
                    read.insert(*column);
                }
            }
            let quoted = format!("\"{}\"", braced.replace('\\', "\\\\").replace('"', "\\\""));
            let only_cell =
                text.strip_prefix("{row.").and_then(|it| it.strip_suffix('}')).filter(|it| !it.contains('}'));
            lines.push(match only_cell {
                _ if is_title => format!("title: {text}"),
                _ if label.is_empty() => format!("text: {text}"),
                Some(column) => format!("y {quoted}: row.{column}"),
                None => format!("text {quoted}: {text}").trim_end().to_owned(),
            });
        }
        let key = key.replace('\\', "\\\\").replace('"', "\\\"");
        let (row, lines) = (format!("{name}[\"{key}\"]"), lines.join("\n"));
        match is_on_top {
            true if read.is_empty() => fenced("infobox", &lines),
            true => fenced("infobox", &format!("let: row = {row}\n{lines}")),
            // Only an infobox that is repeated stays beside the text that it is about.
            false => format!(
                ":::for row in [{}]\n{}\n:::",
                if read.is_empty() { "1" } else { &row },
                fenced("infobox", &lines)
            ),
        }
    }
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
