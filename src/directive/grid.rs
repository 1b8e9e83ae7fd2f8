//! A figure as rows and columns: a table's body, and a chart's text alternative.

use super::{Axis, Body, Figure, Formatted, Line, Series, format_number};

pub(crate) struct Grid<'a> {
    /// The heading above the rows' own headings.
    pub(crate) corner: String,
    pub(crate) columns: Vec<Column<'a>>,
    pub(crate) rows: Vec<Row<'a>>,
}

pub(crate) struct Column<'a> {
    pub(crate) label: String,
    /// What computed the cells. A data table's columns have none.
    pub(crate) line: Option<&'a Line>,
}

pub(crate) struct Row<'a> {
    /// One input or a merged run of them: `Mjolak`, `0–199`.
    pub(crate) head: String,
    /// The first of those inputs, where it is a number.
    pub(crate) order: Option<f64>,
    pub(crate) cells: Vec<&'a Formatted>,
}

impl Figure {
    pub(crate) fn grid(&self) -> Grid<'_> {
        match &self.body {
            Body::Lines { x, series } => Grid {
                corner: x.label.clone(),
                columns: series.iter().map(|series| Column::of(&series.line)).collect(),
                rows: merged(x, changes(x, series), |point| series.iter().map(|series| series.at(point)).collect()),
            },
            Body::Heat { x, rows, line, cells } => Grid {
                corner: format!("{} \\ {}", rows.label, x.label),
                columns: (0..x.len())
                    .map(|point| Column { label: format_number(&x.value(point)), line: Some(line) })
                    .collect(),
                rows: merged(rows, (0..rows.len()).collect(), |row| cells[row * x.len()..][..x.len()].iter().collect()),
            },
            Body::Distributions { label, outcomes, series } => Grid {
                corner: label.clone(),
                columns: series.iter().map(|bars| Column { label: bars.heading(), line: Some(&bars.line) }).collect(),
                rows: (outcomes.iter().enumerate())
                    .map(|(at, outcome)| Row {
                        head: format_number(outcome),
                        order: outcome.to_f64(),
                        cells: series.iter().map(|bars| &bars.chances[at]).collect(),
                    })
                    .collect(),
            },
            Body::Data { columns, rows } => Grid {
                corner: columns.first().cloned().unwrap_or_default(),
                columns: columns.iter().skip(1).map(|label| Column { label: label.clone(), line: None }).collect(),
                rows: (rows.iter().filter_map(|row| row.split_first()))
                    .map(|(key, cells)| Row {
                        head: format_number(&key.value),
                        order: key.number(),
                        cells: cells.iter().collect(),
                    })
                    .collect(),
            },
        }
    }
}

impl<'a> Column<'a> {
    fn of(line: &'a Line) -> Self {
        Self { label: line.label.clone(), line: Some(line) }
    }
}

/// The points at which a new row may begin.
fn changes(x: &Axis, series: &[Series]) -> Vec<usize> {
    if !x.is_range() {
        return (0..x.len()).collect();
    }
    let mut starts: Vec<usize> = series.iter().flat_map(|series| &series.runs).map(|run| run.points.start).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn merged<'a>(axis: &Axis, starts: Vec<usize>, cells_at: impl Fn(usize) -> Vec<&'a Formatted>) -> Vec<Row<'a>> {
    let mut kept: Vec<(usize, Vec<&Formatted>)> = Vec::new();
    for start in starts {
        let cells = cells_at(start);
        let same = |last: &[&Formatted]| last.iter().zip(&cells).all(|(a, b)| a.fingerprint == b.fingerprint);
        if !(axis.continues(start) && kept.last().is_some_and(|(_, last)| same(last))) {
            kept.push((start, cells));
        }
    }
    let ends: Vec<usize> = kept.iter().skip(1).map(|row| row.0).chain([axis.len()]).collect();
    let row =
        |((start, cells), end)| Row { head: axis.format_number(start..end), order: axis.value(start).to_f64(), cells };
    kept.into_iter().zip(ends).map(row).collect()
}
