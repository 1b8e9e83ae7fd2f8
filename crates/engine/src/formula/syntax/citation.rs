//! The `///` lines above a definition: its description, and the game code that it cites.

use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::value::{Table, Value};

/// Lines of a game's code: `/// source: ivan Main/Source/gear.cpp:335-349, 360`.
#[derive(Clone, Debug)]
pub struct Citation {
    pub source: String,
    pub path: String,
    /// First and last lines. With none, the whole file is cited.
    pub lines: Vec<(u32, u32)>,
    pub span: Span,
}

impl Citation {
    /// The cells of a table's column `source` that have the form of a citation, each with its row.
    /// Such a cell is one only if the configuration pins its source.
    pub fn in_table(table: &Table) -> impl Iterator<Item = (usize, Self)> {
        let column = (0..table.columns.len()).find(|&column| table.is_source(column));
        (0..table.rows().len()).filter_map(move |row| {
            let Value::Label(cell) = table.cell(row, column?) else { return None };
            Some((row, Self::parse(cell, cell.cell.unwrap_or(table.row_span(row)))?))
        })
    }

    pub fn parse(text: &str, span: Span) -> Option<Self> {
        let (source, place) = text.trim().split_once(char::is_whitespace)?;
        let (path, lines) = match place.rsplit_once(':') {
            Some((path, lines)) => (path, lines.split(',').map(line_range).collect::<Option<_>>()?),
            None => (place, Vec::new()),
        };
        let path = path.trim();
        let is_inside = path.split('/').all(|part| !matches!(part, "" | "." | "..")) && !path.contains([':', '\\']);
        is_inside.then(|| Self { source: source.to_owned(), path: path.to_owned(), lines, span })
    }
}

fn line_range(text: &str) -> Option<(u32, u32)> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (0 < first && first <= last).then_some((first, last))
}

/// Parts `///` lines into prose and citations.
pub fn read_doc(
    block: &Excerpt,
    lines: &[std::ops::Range<usize>],
    diagnostics: &mut Vec<Diagnostic>,
) -> (String, Vec<Citation>) {
    let (mut prose, mut citations) = (Vec::new(), Vec::new());
    for bytes in lines {
        let line = block.text()[bytes.clone()].trim();
        let Some(cited) = line.strip_prefix("source:") else {
            prose.extend(Some(line).filter(|line| !line.is_empty()));
            continue;
        };
        let span = block.slice(bytes.clone()).trimmed().whole();
        match Citation::parse(cited, span) {
            Some(citation) => citations.push(citation),
            None => diagnostics.push(
                Diagnostic::error(span, "this is not a source's name, a path and lines")
                    .help("write it as `source: ivan Main/Source/gear.cpp:335-349`"),
            ),
        }
    }
    (prose.join(" "), citations)
}
