//! A table or a chart of a page as plain rows, so that two of them can be paired by their content.

use super::rows::{self, RowCell, RowPair};
use crate::directive::{Axis, Body, Figure, Formatted, LineText, Tally};
use crate::formula::Value;
use crate::words::{Phrase, Words};

pub(super) struct FigureRows<'a> {
    pub(super) columns: Vec<FigureColumn<'a>>,
    pub(super) rows: Vec<FigureRow<'a>>,
    /// What the keys are, such as `Favor`.
    pub(super) axis: &'a str,
    /// Whether the keys are ascending numbers.
    pub(super) is_range: bool,
}

pub(super) struct FigureColumn<'a> {
    pub(super) label: Phrase,
    /// A `data` table has none.
    pub(super) line: Option<&'a LineText>,
    pub(super) tally: Tally,
}

pub(super) struct FigureRow<'a> {
    pub(super) key: Value,
    pub(super) name: Phrase,
    pub(super) cells: Vec<&'a Formatted>,
}

impl<'a> FigureRows<'a> {
    pub(super) fn of(figure: &'a Figure) -> Self {
        let column = |line: &'a LineText| FigureColumn {
            label: Phrase::typed(&line.label),
            line: Some(line),
            tally: Tally::Exactly,
        };
        let along = |axis: &'a Axis, columns, cells: &dyn Fn(usize) -> Vec<&'a Formatted>| {
            let row = |at| FigureRow { key: axis.value(at), name: axis.phrase(at), cells: cells(at) };
            Self { columns, rows: (0..axis.len()).map(row).collect(), axis: &axis.label, is_range: axis.is_range() }
        };
        match &figure.body {
            Body::Lines { x, series } => along(x, series.iter().map(|it| column(&it.line)).collect(), &|at| {
                series.iter().map(|it| it.at(at)).collect()
            }),
            Body::Heat { x, rows, line, cells } => {
                let columns = (0..x.len()).map(|at| FigureColumn {
                    label: Phrase::named(Phrase::typed(&x.label), x.phrase(at)),
                    ..column(line)
                });
                along(rows, columns.collect(), &|row| cells.iter().skip(row * x.len()).take(x.len()).collect())
            }
            Body::Distributions { label, outcomes, series } => {
                let heads = figure.grid(&Words::default()).rows.into_iter().zip(outcomes);
                let rows =
                    heads.map(|(row, outcome)| FigureRow { key: outcome.clone(), name: row.head, cells: row.cells });
                let columns = series.iter().map(|bars| FigureColumn { tally: bars.tally, ..column(&bars.line) });
                let is_range = outcomes.iter().all(|outcome| outcome.numeric().is_some());
                Self { columns: columns.collect(), rows: rows.collect(), axis: label, is_range }
            }
            Body::Data { columns, rows } => {
                let row = |cells: &'a Vec<Formatted>| FigureRow {
                    key: cells[0].value.clone(),
                    name: cells[0].phrase(),
                    cells: cells.iter().collect(),
                };
                Self {
                    columns: columns
                        .iter()
                        .map(|name| FigureColumn { label: Phrase::typed(name), line: None, tally: Tally::Exactly })
                        .collect(),
                    rows: rows.iter().map(row).collect(),
                    axis: columns.first().map_or("", String::as_str),
                    is_range: false,
                }
            }
        }
    }
}

/// Two figures side by side.
pub(super) struct PairedFigures {
    /// The places of each column in the old and the new figure.
    pub(super) columns: Vec<[Option<usize>; 2]>,
    /// Their `told_by` are places in `columns`.
    pub(super) rows: Vec<RowPair>,
}

pub(super) fn pair(sides: [&FigureRows; 2]) -> PairedFigures {
    // The first column of a data table holds its keys, whatever it is called.
    let heading = |(nth, it): (usize, &FigureColumn)| {
        vec![RowCell::key((nth > 0 || it.line.is_some()).then_some(&it.label.text))]
    };
    let headings = sides.map(|figure| Vec::from_iter(figure.columns.iter().enumerate().map(heading)));
    let columns = Vec::from_iter(rows::pair([&headings[0], &headings[1]]).into_iter().map(|pair| pair.rows));
    let cells = [0, 1].map(|side| {
        let cells = |row: &FigureRow| {
            let cell = |places: &[Option<usize>; 2]| places[1 - side].and(places[side]);
            let cells =
                columns.iter().map(|places| cell(places).map(|at| RowCell::of(row.cells[at])).unwrap_or_default());
            [RowCell::key(&row.name.text)].into_iter().chain(cells).collect()
        };
        Vec::from_iter(sides[side].rows.iter().map(cells))
    });
    let mut rows = rows::pair([&cells[0], &cells[1]]);
    rows.iter_mut().flat_map(|pair| &mut pair.told_by).for_each(|column| *column -= 1);
    PairedFigures { columns, rows }
}
