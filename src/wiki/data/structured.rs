//! Data tables from JSON and YAML: a list of objects, or an object of objects.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_saphyr::{MessageFormatter, NonFiniteFloatPolicy, UserMessageFormatter};

use super::cell::WidestNumber;
use super::{MOST_CELLS, Row};
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};
use crate::formula::{Cell, Shape, Value, identifier};
use crate::wiki::decode::composed;
use crate::wiki::front_matter::value::{Kind, Value as Item, Yaml};

const MOST_LEVELS: usize = 32;

pub(super) struct Document<'t> {
    pub(super) file: FileId,
    pub(super) text: &'t str,
}

impl Document<'_> {
    pub(super) fn json(&self) -> Result<(Vec<String>, Vec<Row>), Diagnostic> {
        let root = serde_json::from_str(self.text).map_err(|error| self.json_error(&error, 0))?;
        self.table(self.json_item(root, 0)?)
    }

    pub(super) fn yaml(&self) -> Result<(Vec<String>, Vec<Row>), Diagnostic> {
        let options = serde_saphyr::options! {
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
            with_snippet: false,
            // References could otherwise multiply a few lines into gigabytes.
            budget: serde_saphyr::budget! {
                max_depth: MOST_LEVELS,
                max_nodes: 2 * MOST_CELLS,
                max_events: 4 * MOST_CELLS,
                max_total_scalar_bytes: 32 << 20,
            },
        };
        let root = serde_saphyr::from_str_with_options::<Yaml>(self.text, options).map_err(|error| {
            let characters = error.location().map_or(0, |location| location.span().offset() as usize);
            let start = self.text.char_indices().nth(characters).map_or(self.text.len(), |(at, _)| at);
            let message = match error.budget_breach() {
                Some(_) => "this table nests or repeats too much".to_owned(),
                None => format!("invalid YAML: {}", UserMessageFormatter.format_message(&error)),
            };
            Diagnostic::error(Span::new(self.file, start..start), message)
        })?;
        self.table(root.into())
    }

    /// Reads one level at a time, since only the raw text has a value's place and a number's digits.
    fn json_item(&self, raw: &RawValue, level: usize) -> Result<Item, Diagnostic> {
        let text = raw.get();
        let start = text.as_ptr().addr() - self.text.as_ptr().addr();
        let (bytes, invalid) = (start..start + text.len(), |error| self.json_error(&error, start));
        let inner = |raw| self.json_item(raw, level + 1);
        let kind = match text.as_bytes()[0] {
            b'[' | b'{' if level == MOST_LEVELS => {
                let message = format!("this passes the limit of {MOST_LEVELS} levels of nesting");
                return Err(Diagnostic::error(Span::new(self.file, start..start + 1), message));
            }
            b'[' => Kind::List(
                serde_json::from_str::<Vec<_>>(text)
                    .map_err(invalid)?
                    .into_iter()
                    .map(inner)
                    .collect::<Result<_, _>>()?,
            ),
            b'{' => {
                let Members(members) = serde_json::from_str(text).map_err(invalid)?;
                Kind::Map(members.into_iter().map(|(name, value)| Ok((inner(name)?, inner(value)?))).collect::<Result<
                    _,
                    Diagnostic,
                >>(
                )?)
            }
            b'"' => Kind::Text(serde_json::from_str(text).map_err(invalid)?),
            _ => Kind::Bare,
        };
        Ok(Item { bytes, kind })
    }

    /// `start` is where the text that had the error starts.
    fn json_error(&self, error: &serde_json::Error, start: usize) -> Diagnostic {
        let lines: usize =
            self.text[start..].split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = self.text.floor_char_boundary(start + lines + error.column().saturating_sub(1));
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        Diagnostic::error(Span::new(self.file, at..at), format!("invalid JSON: {message}"))
    }

    fn span(&self, item: &Item) -> Span {
        Span::new(self.file, item.bytes.clone())
    }

    fn table(&self, root: Item) -> Result<(Vec<String>, Vec<Row>), Diagnostic> {
        let objects = match root.kind {
            Kind::List(items) => items,
            Kind::Map(entries) => entries.into_iter().map(|(key, object)| self.with_key(key, object)).collect(),
            Kind::Absent | Kind::Text(_) | Kind::Bare => vec![root],
        };
        if let Some(other) = objects.iter().find(|item| !matches!(item.kind, Kind::Map(_))) {
            return Err(Diagnostic::error(
                self.span(other),
                "this is no object, so it cannot be a row of a data table",
            )
            .help("a table holds a list of objects, or an object of objects"));
        }
        let (mut layout, mut room) = (Layout::default(), MOST_CELLS);
        objects.iter().for_each(|object| layout.learn(object, self));
        let rows = objects.iter().map(|object| Ok((self.span(object), self.cells(object, &layout, &mut room)?)));
        let rows = rows.collect::<Result<_, Diagnostic>>()?;
        Ok((layout.fields.into_iter().map(|field| field.0).collect(), rows))
    }

    /// Makes an object's key its first field. JSON can only quote a key, so a plain int there is read as one.
    fn with_key(&self, mut key: Item, mut object: Item) -> Item {
        let is_int = |text: &str| text.parse::<i64>().is_ok_and(|int| int.to_string() == text);
        object.bytes = key.bytes.clone();
        if matches!(&key.kind, Kind::Text(text) if is_int(text) && self.text[key.bytes.clone()].len() == text.len() + 2)
        {
            key = Item { bytes: key.bytes.start + 1..key.bytes.end - 1, kind: Kind::Bare };
        }
        if let Kind::Map(fields) = &mut object.kind {
            let is_taken = fields.iter().any(|(name, _)| self.name(name) == "key");
            fields.insert(0, (Item::from(if is_taken { "" } else { "key" }.to_owned()), key));
        }
        object
    }

    fn name(&self, key: &Item) -> String {
        composed(key.text(self.text).unwrap_or_default().to_owned())
    }

    /// An object's value for each field of its layout.
    fn cells(&self, object: &Item, layout: &Layout, room: &mut usize) -> Result<Vec<Cell>, Diagnostic> {
        self.take_room(object, layout.fields.len(), room)?;
        let mut cells = vec![None; layout.fields.len()];
        for (key, item) in if let Kind::Map(fields) = &object.kind { &fields[..] } else { &[] } {
            let name = self.name(key);
            if self.is_rest_of_number(key, item) {
                let message = format!("`{}` is read as a field of its own, without a value", abridge(&name));
                return Err(Diagnostic::error(self.span(key), message)
                    .help("between `{` and `}` a comma ends a field, so write `1250` or `4.5`"));
            }
            let position = layout.positions[&identifier(&name)];
            if cells[position].replace(self.cell(item, &layout.fields[position].1, room)?).is_some() {
                return Err(Diagnostic::error(self.span(key), format!("two fields are named `{}`", abridge(&name))));
            }
        }
        let blank = Cell::new(Value::label_at("", self.span(object)));
        Ok(cells.into_iter().map(|cell| cell.unwrap_or_else(|| blank.clone())).collect())
    }

    /// The `250` of `{hp: 1,250}`.
    fn is_rest_of_number(&self, key: &Item, item: &Item) -> bool {
        let is_digits = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let has_colon = || self.text.get(key.bytes.end..).is_some_and(|rest| rest.trim_start().starts_with(':'));
        self.text.get(key.bytes.clone()).is_some_and(is_digits) && !has_colon() && item.text(self.text).is_some()
    }

    /// A number, a bool, a date or nothing.
    fn bare(&self, item: &Item) -> Cell {
        let typed = item.text(self.text).filter(|typed| !["null", "Null", "NULL"].contains(typed)).unwrap_or_default();
        match Value::literal(&typed.to_ascii_lowercase()).or_else(|| large_number(typed)) {
            Some(value) => Cell::typed(value, typed),
            None => Cell::new(Value::label_at(typed, self.span(item))),
        }
    }

    fn cell(&self, item: &Item, layout: &Layout, room: &mut usize) -> Result<Cell, Diagnostic> {
        Ok(match &item.kind {
            Kind::Text(text) => Cell::new(Value::label_at(&composed(text.trim().to_owned()), self.span(item))),
            Kind::Absent | Kind::Bare => {
                let mut cell = self.bare(item);
                layout.widest.widen(&mut cell);
                cell
            }
            Kind::List(items) => {
                self.take_room(item, items.len(), room)?;
                Cell::new(Value::list_of_cells(
                    items.iter().map(|item| self.cell(item, layout, room)).collect::<Result<_, _>>()?,
                ))
            }
            Kind::Map(_) => Cell::new(Value::record_of_cells(layout.shape(), self.cells(item, layout, room)?, None)),
        })
    }

    fn take_room(&self, item: &Item, cells: usize, room: &mut usize) -> Result<(), Diagnostic> {
        *room = room.checked_sub(cells).ok_or_else(|| {
            Diagnostic::error(self.span(item), format!("here the table passes the limit of {MOST_CELLS} cells"))
                .note("a field that any object has is a cell in every object at the same place")
        })?;
        Ok(())
    }
}

/// Whole digits past the end of the ints, which are a number all the same.
fn large_number(typed: &str) -> Option<Value> {
    let digits = typed.strip_prefix('-').unwrap_or(typed);
    let is_whole = !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit());
    typed.parse().ok().filter(|_| is_whole && digits.len() < 400).map(Value::ratio)
}

/// The fields that the objects at one place in a document have between them, so that a missing one is blank.
#[derive(Default)]
struct Layout {
    /// In the order in which they were first met.
    fields: Vec<(String, Layout)>,
    positions: FxHashMap<String, usize>,
    /// Of the values at this place, and of the items of its lists.
    widest: WidestNumber,
    shape: OnceLock<(Arc<Shape>, Vec<usize>)>,
}

impl Layout {
    fn learn(&mut self, item: &Item, document: &Document) {
        match &item.kind {
            Kind::Absent | Kind::Text(_) => {}
            Kind::Bare => self.widest.note(&document.bare(item).value),
            Kind::List(items) => items.iter().for_each(|item| self.learn(item, document)),
            Kind::Map(fields) => {
                for (key, item) in fields {
                    let name = document.name(key);
                    let position = *self.positions.entry(identifier(&name)).or_insert(self.fields.len());
                    if position == self.fields.len() {
                        self.fields.push((name, Self::default()));
                    }
                    self.fields[position].1.learn(item, document);
                }
            }
        }
    }

    fn shape(&self) -> &(Arc<Shape>, Vec<usize>) {
        self.shape.get_or_init(|| {
            let names: Vec<_> = self.fields.iter().map(|field| identifier(&field.0)).collect();
            Shape::new(&names.iter().map(String::as_str).collect::<Vec<_>>(), None)
        })
    }
}

/// An object's names and values in the file's order, with any repeats.
struct Members<'t>(Vec<(&'t RawValue, &'t RawValue)>);

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}
