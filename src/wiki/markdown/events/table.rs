//! The rows and cells of a table.

use std::ops::Range;

use pulldown_cmark::Alignment;

use super::EventReader;
use crate::diagnostic::Span;
use crate::wiki::markdown::Element;

#[derive(Default)]
pub(super) struct TablePlace {
    pub(super) alignments: Vec<Alignment>,
    pub(super) row: usize,
    pub(super) column: usize,
    /// Where the latest cell ends.
    pub(super) cell_end: usize,
}

impl EventReader<'_, '_> {
    pub(super) fn start_row(&mut self, span: Span) {
        if self.table.row == 0 {
            self.builder.open(Element::new("tbody"), span);
        }
        (self.table.row, self.table.column) = (self.table.row + 1, 0);
    }

    pub(super) fn cell(&mut self) -> Element {
        let cell = Element::new(if self.table.row == 0 { "th" } else { "td" });
        self.table.column += 1;
        match self.table.alignments.get(self.table.column - 1) {
            Some(Alignment::Left) => cell.with("align", "left"),
            Some(Alignment::Center) => cell.with("align", "center"),
            Some(Alignment::Right) => cell.with("align", "right"),
            Some(Alignment::None) | None => cell,
        }
    }

    /// The parser drops the cells for which the header has no column.
    pub(super) fn extra_cells(&mut self, row: &Range<usize>) {
        let start = self.table.cell_end;
        let rest = self.written(&(start..row.end)).trim_end_matches(['|', ' ', '\t', '\n']);
        if rest.is_empty() {
            return;
        }
        let span = self.source.span(&(start..start + rest.len()));
        let help = "add a column to the header; for a `|` within a cell, write `\\|`";
        self.builder.warn(span, "this row has more cells than its header", help);
        let bars = rest.match_indices('|').map(|(at, _)| at).filter(|&at| !rest[..at].ends_with('\\'));
        for cell in bars.chain([rest.len()]).collect::<Vec<_>>().windows(2) {
            let opened = self.builder.open(Element::new("td"), span);
            self.read_line(start + cell[0] + 1..start + cell[1]);
            self.builder.close(opened);
        }
    }
}
