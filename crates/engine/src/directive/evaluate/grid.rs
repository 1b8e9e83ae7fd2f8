//! A figure as rows and columns: a table's body, and a chart's text alternative.

use std::borrow::Cow;
use std::ops::Range;

use super::axis::Axis;
use super::computed::{Body, Computed, Figure};
use super::sweep::Series;
use crate::directive::format::{Formatted, Link, grouped_phrase};
use crate::directive::resolve::LineText;
use crate::formula::Value;
use crate::words::{Phrase, Words};

pub struct Grid<'a> {
    /// The heading above the rows' own headings.
    pub corner: String,
    pub columns: Vec<GridColumn<'a>>,
    pub rows: Vec<GridRow<'a>>,
}

pub struct GridColumn<'a> {
    pub label: String,
    /// What computed the cells. A data table's columns have none.
    pub line: Option<&'a LineText>,
}

pub struct GridRow<'a> {
    /// One input or a merged run of them: `Mjolak`, `0–199`.
    pub head: Phrase,
    pub link: Option<&'a Link>,
    /// The first of those inputs, where it is a number.
    pub order: Option<f64>,
    /// The places of those inputs on their axis.
    pub points: Range<usize>,
    pub cells: Vec<&'a Formatted>,
}

impl Figure {
    /// Its headings are in the language of `words`.
    pub fn grid(&self, words: &Words) -> Grid<'_> {
        let corner = |label: &str| self.default_label.as_ref().map_or(label.into(), |it| it.shown(words)).into_owned();
        match &self.body {
            Body::Lines { x, series } => Grid {
                corner: corner(&x.label),
                columns: series.iter().map(|series| GridColumn::of(&series.line)).collect(),
                rows: merged(x, changes(x, series), |point| series.iter().map(|series| series.at(point)).collect()),
            },
            Body::Heat { x, rows, line, cells } => Grid {
                corner: format!("{} \\ {}", rows.label, x.label),
                columns: (0..x.len())
                    .map(|point| GridColumn { label: x.phrase(point).shown(words).into_owned(), line: Some(line) })
                    .collect(),
                rows: merged(rows, (0..rows.len()).collect(), |row| cells[row * x.len()..][..x.len()].iter().collect()),
            },
            Body::Distributions { label, outcomes, series } => Grid {
                corner: corner(label),
                columns: series
                    .iter()
                    .map(|bars| GridColumn { label: bars.heading(words), line: Some(&bars.line) })
                    .collect(),
                rows: (outcomes.iter().enumerate())
                    .map(|(at, outcome)| GridRow {
                        head: self.outcome_name(at, outcome),
                        link: None,
                        order: outcome.to_f64(),
                        points: at..at + 1,
                        cells: series.iter().map(|bars| &bars.chances[at]).collect(),
                    })
                    .collect(),
            },
            Body::Data { columns, rows } => Grid {
                corner: columns.first().cloned().unwrap_or_default(),
                columns: columns.iter().skip(1).map(|label| GridColumn { label: label.clone(), line: None }).collect(),
                rows: (rows.iter().filter_map(|row| row.split_first()).enumerate())
                    .map(|(at, (key, cells))| GridRow {
                        head: key.phrase(),
                        link: key.names().first().and_then(|name| name.link.as_ref()),
                        order: key.number(),
                        points: at..at + 1,
                        cells: cells.iter().collect(),
                    })
                    .collect(),
            },
        }
    }

    /// Under `as range`, inputs share a row when their ranges agree, whatever their means.
    pub fn rows_have_one_mean(&self) -> bool {
        let agree = |a: &Formatted, b: &Formatted| a.fingerprint != b.fingerprint || a.number() == b.number();
        match &self.body {
            Body::Lines { x, series } => {
                let mut neighbours = series.iter().flat_map(|series| series.runs.windows(2));
                !x.merges_rows() || neighbours.all(|pair| agree(&pair[0].formatted, &pair[1].formatted))
            }
            Body::Heat { x, rows, cells, .. } => {
                !rows.merges_rows() || cells.iter().zip(&cells[x.len()..]).all(|(cell, next)| agree(cell, next))
            }
            Body::Distributions { .. } | Body::Data { .. } => true,
        }
    }

    fn outcome_name(&self, at: usize, outcome: &Value) -> Phrase {
        let spell = |value| grouped_phrase(value, self.thousands);
        match self.bins.get(at) {
            Some((low @ Value::Int(_), high @ Value::Int(_))) if low != high => Phrase::range(spell(low), spell(high)),
            Some((low, high)) if low != high => {
                Phrase::word("result.bin", [("low", spell(low)), ("high", spell(high))])
            }
            Some((only, _)) => spell(only),
            None => self
                .others
                .clone()
                .filter(|others| outcome.as_label() == Some(others))
                .unwrap_or_else(|| spell(outcome)),
        }
    }
}

impl Computed {
    /// The words that a search should find. A chart's numbers are left out, since they are many and say little.
    pub fn text(&self, words: &Words) -> String {
        let titled = |title: &Option<String>, rest: Vec<String>, separator| {
            title.iter().cloned().chain(rest).collect::<Vec<_>>().join(separator)
        };
        match self {
            _ if self.is_empty() => String::new(),
            Self::Inline(result) => result.formatted.shown(words).into_owned(),
            Self::Claim(claim) => claim.says.clone(),
            Self::Chart(chart) => {
                titled(&chart.title, chart.lines().iter().map(|line| line.label.clone()).collect(), " · ")
            }
            Self::Calculator(calculator) => {
                titled(&calculator.title, calculator.results.iter().map(|y| y.line.label.clone()).collect(), " · ")
            }
            Self::Infobox(infobox) => {
                let lines = infobox.results.iter().map(|y| format!("{} {}", y.line.label, y.formatted.shown(words)));
                titled(&infobox.title, lines.collect(), "\n")
            }
            Self::Table(table) => {
                let grid = table.grid(words);
                let line = |head: &str, cells: Vec<Cow<str>>| {
                    let cells = cells.iter().map(|cell| &**cell);
                    table.has_heads.then_some(head).into_iter().chain(cells).collect::<Vec<_>>().join(" ")
                };
                let labels = grid.columns.iter().map(|column| column.label.as_str().into());
                let mut lines = vec![line(&grid.corner, labels.collect())];
                if let Body::Heat { line, .. } = &table.body {
                    lines.insert(0, line.label.clone());
                }
                lines.extend(
                    grid.rows.iter().map(|row| {
                        line(&row.head.shown(words), row.cells.iter().map(|cell| cell.shown(words)).collect())
                    }),
                );
                titled(&table.title, lines, "\n")
            }
        }
    }
}

impl<'a> GridColumn<'a> {
    fn of(line: &'a LineText) -> Self {
        Self { label: line.label.clone(), line: Some(line) }
    }
}

/// The points at which a new row may begin.
fn changes(x: &Axis, series: &[Series]) -> Vec<usize> {
    if !x.merges_rows() {
        return (0..x.len()).collect();
    }
    let mut starts: Vec<usize> = series.iter().flat_map(|series| &series.runs).map(|run| run.points.start).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn merged<'a>(axis: &'a Axis, starts: Vec<usize>, cells_at: impl Fn(usize) -> Vec<&'a Formatted>) -> Vec<GridRow<'a>> {
    let mut kept: Vec<(usize, Vec<&Formatted>)> = Vec::new();
    for start in starts {
        let cells = cells_at(start);
        let same = |last: &[&Formatted]| last.iter().zip(&cells).all(|(a, b)| a.fingerprint == b.fingerprint);
        if !(axis.merges_rows() && axis.continues(start) && kept.last().is_some_and(|(_, last)| same(last))) {
            kept.push((start, cells));
        }
    }
    let ends: Vec<usize> = kept.iter().skip(1).map(|row| row.0).chain([axis.len()]).collect();
    let row = |((start, cells), end)| GridRow {
        head: axis.name_of_run(start..end),
        link: axis.link(start),
        order: axis.value(start).to_f64(),
        points: start..end,
        cells,
    };
    kept.into_iter().zip(ends).map(row).collect()
}
