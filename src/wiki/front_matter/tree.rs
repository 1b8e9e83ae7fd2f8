//! YAML and TOML as one tree, which keeps each value's place and its text as written.

use std::collections::HashMap;

use serde_json::Value as Json;
use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::wiki::config::toml_problem;

const DEEPEST: usize = 32;
/// YAML's references could otherwise multiply a few lines into gigabytes.
const MOST_REPEATED_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Node {
    pub(super) span: Span,
    pub(super) kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// `bare` text had no quotes, so it may stand for a number, a bool or nothing.
    Scalar {
        text: String,
        bare: bool,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text.trim()),
            _ => None,
        }
    }

    /// A number stays text unless it prints as written, so that version 0.50 keeps its zero.
    pub(super) fn json(&self) -> Json {
        match &self.kind {
            Kind::Scalar { text, bare: true } if text.is_empty() => Json::Null,
            Kind::Scalar { text, bare } => {
                let typed = text.parse::<Json>().ok().filter(|value| *bare && format!("{value}") == *text);
                typed.unwrap_or_else(|| text.as_str().into())
            }
            Kind::List(items) => items.iter().map(Node::json).collect(),
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), value.json())).collect()
            }
        }
    }

    /// Its size in memory, roughly, and how deep it nests.
    fn measure(&self) -> (usize, usize) {
        let (bytes, children): (usize, Vec<&Node>) = match &self.kind {
            Kind::Scalar { text, .. } => (text.len(), Vec::new()),
            Kind::List(items) => (0, items.iter().collect()),
            Kind::Map(entries) => (0, entries.iter().flat_map(|(key, value)| [key, value]).collect()),
        };
        let measures = children.into_iter().map(Node::measure);
        measures.fold((bytes + size_of::<Node>(), 0), |all, child| (all.0 + child.0, all.1.max(child.1 + 1)))
    }
}

/// `offset` is where `text` starts in the file.
pub(super) fn toml(file: FileId, text: &str, offset: usize) -> Result<Node, Diagnostic> {
    fn convert(value: &Spanned<DeValue>, file: FileId, text: &str, offset: usize) -> Node {
        let place = |bytes: std::ops::Range<usize>| Span::new(file, offset + bytes.start..offset + bytes.end);
        let quoted = |text: &str| Kind::Scalar { text: text.to_owned(), bare: false };
        let kind = match value.get_ref() {
            DeValue::String(string) => quoted(string),
            DeValue::Array(items) => Kind::List(items.iter().map(|item| convert(item, file, text, offset)).collect()),
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    (Node { span: place(key.span()), kind: quoted(key.get_ref()) }, convert(value, file, text, offset))
                });
                Kind::Map(entries.collect())
            }
            _ => Kind::Scalar { text: text[value.span()].to_owned(), bare: true },
        };
        Node { span: place(value.span()), kind }
    }
    let table = DeTable::parse(text).map_err(|error| toml_problem(file, text, offset, &error))?;
    Ok(convert(&Spanned::new(table.span(), DeValue::Table(table.into_inner())), file, text, offset))
}

/// Gives nothing where there are only comments.
pub(super) fn yaml(file: FileId, text: &str, offset: usize) -> Result<Option<Node>, Diagnostic> {
    let at = |marker: &Marker| offset + marker.byte_offset().unwrap_or(marker.index()).min(text.trim_end().len());
    let mut open: Vec<(Span, usize, Vec<Node>)> = Vec::new();
    let mut anchors = HashMap::new();
    let (mut root, mut repeated) = (None, 0);
    for event in Parser::new_from_str(text) {
        let (event, place) = event.map_err(|error| {
            let start = at(error.marker());
            Diagnostic::error(Span::new(file, start..start + 1), format!("invalid YAML: {}", error.info()))
                .help("indent with spaces, and quote a value that holds `: ` or starts with a sign such as `[` or `*`")
        })?;
        let span = Span::new(file, at(&place.start)..at(&place.end));
        let too_much = || Diagnostic::error(span, "this front matter nests or repeats too much");
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let bare = matches!(style, ScalarStyle::Plain { .. });
                let text = if bare && value == "~" { String::new() } else { value.into_owned() };
                (Node { span, kind: Kind::Scalar { text, bare } }, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((span, anchor_id, Vec::new()));
                if open.len() > DEEPEST {
                    return Err(too_much());
                }
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((start, anchor, items)) = open.pop() else { continue };
                let kind = if matches!(event, Event::SequenceEnd { .. }) { Kind::List(items) } else { pairs(items) };
                (Node { span: start.to(span), kind }, anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let node: &Node = anchors.get(&anchor_id).ok_or_else(too_much)?;
                let (bytes, depth) = node.measure();
                repeated += bytes;
                if repeated > MOST_REPEATED_BYTES || depth + open.len() > DEEPEST {
                    return Err(too_much());
                }
                (node.clone(), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some((_, _, items)) => items.push(node),
            None => root = Some(node),
        }
    }
    Ok(root)
}

fn pairs(items: Vec<Node>) -> Kind {
    let mut items = items.into_iter();
    Kind::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect())
}
