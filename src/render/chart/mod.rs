//! Charts: a figure becomes axes and layers of SVG paths, which `widgets/chart.html` sets.

mod axis;
mod bars;
mod canvas;
mod distribution;
mod heat;
mod lines;

use serde::Serialize;

use self::axis::{Axis, Scale, finite};
use self::canvas::Canvas;
use crate::directive::{self, Body, Figure, Grid, Series, Shown};
use crate::formula::Value;

/// The style sheet has this many looks for a series, and later series repeat them.
const LOOKS: usize = 6;

#[derive(Serialize)]
pub(super) struct Chart {
    kind: &'static str,
    size: i32,
    panels: Vec<Panel>,
}

impl Chart {
    /// `grid` is the figure's own, whose rows the reader's pointer reads out.
    pub(super) fn draw(figure: &Figure, grid: &Grid) -> Option<Self> {
        let (kind, panels) = match &figure.body {
            Body::Lines { x, series } => {
                // The author's title is for the unit of the first line.
                let mut title = figure.axis.as_deref();
                let panels = by_unit(series).map(|group| {
                    let results = result_axis(title.take(), &group);
                    if x.is_range() {
                        lines::draw(x, results, &group, grid)
                    } else {
                        bars::draw(results, labels(&group), grid)
                    }
                });
                (if x.is_range() { "lines" } else { "bars" }, panels.collect())
            }
            Body::Distributions { outcomes, series, .. } => {
                ("distribution", vec![distribution::draw(outcomes, series, grid)])
            }
            Body::Heat { x, rows, line, cells } => ("heat", vec![heat::draw(x, rows, &line.label, cells, grid)]),
            Body::Data { .. } => return None,
        };
        Some(Self { kind, size: canvas::SIZE, panels })
    }
}

/// Chances and plain numbers cannot share an axis, so each get a panel. A series keeps its place.
fn by_unit(series: &[Series]) -> impl Iterator<Item = Vec<(usize, &Series)>> {
    let is_percent = |series: &Series| scale_of(results(series)) == Scale::Percent;
    let first = series.first().map(is_percent);
    let groups: (Vec<_>, Vec<_>) = series.iter().enumerate().partition(|(_, series)| Some(is_percent(series)) == first);
    [groups.0, groups.1].into_iter().filter(|group| !group.is_empty())
}

fn results(series: &Series) -> impl Iterator<Item = &Shown> + Clone {
    series.runs.iter().map(|run| &run.shown)
}

/// One pair of axes and what is drawn between them.
#[derive(Serialize)]
struct Panel {
    x: Axis,
    y: Axis,
    /// From back to front.
    layers: Vec<Layer>,
    legend: Vec<Entry>,
    scale: Option<heat::Shades>,
    description: String,
    hint: Option<&'static str>,
    /// In lines of text, for a panel that grows with its rows.
    height: Option<f64>,
    /// Where the rows of the grid lie, as `chart.js` reads them.
    across: String,
    down: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Mark {
    Grid,
    Baseline,
    Band,
    Line,
    Dots,
    Bars,
    Whiskers,
    Cells,
}

#[derive(Serialize)]
struct Layer {
    mark: Mark,
    series: Option<usize>,
    /// Percent of the way along a heat map's scale.
    shade: Option<usize>,
    path: String,
}

#[derive(Serialize)]
struct Entry {
    label: String,
    series: usize,
    mark: Mark,
}

impl Panel {
    fn new(x: Axis, y: Axis, description: String) -> Self {
        Self {
            x,
            y,
            layers: Vec::new(),
            legend: Vec::new(),
            scale: None,
            description,
            hint: None,
            height: None,
            across: String::new(),
            down: String::new(),
        }
    }

    fn canvas(&self) -> Canvas {
        Canvas { x: self.x.range.clone(), y: self.y.range.clone() }
    }

    fn add(&mut self, mark: Mark, series: Option<usize>, path: String) {
        if !path.is_empty() {
            self.layers.push(Layer { mark, series: series.map(look), shade: None, path });
        }
    }

    /// Rules a line at each number of both axes.
    fn rule(&mut self) {
        let canvas = self.canvas();
        let numbers =
            |axis: &Axis| axis.ticks.iter().filter(|_| !axis.named).map(|tick| tick.value).collect::<Vec<_>>();
        let upright = numbers(&self.x).into_iter().map(|x| vec![(x, canvas.y.start), (x, canvas.y.end)]);
        let level = numbers(&self.y).into_iter().map(|y| vec![(canvas.x.start, y), (canvas.x.end, y)]);
        self.add(Mark::Grid, None, canvas.lines(upright.chain(level)));
        let zero = if self.y.named {
            vec![(0.0, canvas.y.start), (0.0, canvas.y.end)]
        } else {
            vec![(canvas.x.start, 0.0), (canvas.x.end, 0.0)]
        };
        self.add(Mark::Baseline, None, canvas.lines([zero]));
    }

    /// Lists the series above the plot, unless its axis already names the only one.
    fn name_series(&mut self, mark: Mark, series: impl IntoIterator<Item = (usize, String)>) {
        self.legend = series.into_iter().map(|(place, label)| Entry { label, series: look(place), mark }).collect();
        if matches!(&self.legend[..], [only] if only.label == self.x.title || only.label == self.y.title) {
            self.legend.clear();
        }
    }
}

fn look(place: usize) -> usize {
    place % LOOKS + 1
}

/// The axis for some series' results. Without a title it is named after the only one, or after their unit.
fn result_axis(title: Option<&str>, group: &[(usize, &Series)]) -> Axis {
    let all = || group.iter().flat_map(|(_, series)| results(series));
    let (scale, (low, high)) = (scale_of(all()), extent(all().flat_map(|shown| <[f64; 2]>::from(band(shown)))));
    let title = match (title, group) {
        (Some(title), _) => title,
        (None, [(_, only)]) => &only.line.label,
        _ if scale == Scale::Percent => "Percent",
        _ => "Value",
    };
    Axis::result(title, low, high, scale)
}

fn labels(group: &[(usize, &Series)]) -> Vec<(usize, String)> {
    group.iter().map(|&(place, series)| (place, series.line.label.clone())).collect()
}

fn listed(labels: &[(usize, String)]) -> String {
    labels.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(", ")
}

/// One chance among them makes a scale of percentages, since a branch may give a plain 0 or 1.
fn scale_of<'a>(mut results: impl Iterator<Item = &'a Shown> + Clone) -> Scale {
    if results.clone().any(|shown| shown.percent) {
        Scale::Percent
    } else if results.all(|shown| height(shown).fract() == 0.0 && band(shown).1.fract() == 0.0) {
        Scale::Whole
    } else {
        Scale::Fractional
    }
}

fn input_scale(first: &Value, points: &[f64]) -> Scale {
    match first {
        Value::Chance(_) => Scale::Percent,
        _ if points.iter().all(|point| point.fract() == 0.0) => Scale::Whole,
        _ => Scale::Fractional,
    }
}

/// A directive refuses to chart a result that is no number.
fn height(shown: &Shown) -> f64 {
    shown.number().unwrap_or_default()
}

fn band(shown: &Shown) -> (f64, f64) {
    shown.band().unwrap_or_else(|| (height(shown), height(shown)))
}

fn place(value: &Value) -> f64 {
    finite(value.to_f64().unwrap_or_default())
}

fn points(axis: &directive::Axis) -> Vec<f64> {
    (0..axis.len()).map(|point| place(&axis.value(point))).collect()
}

fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers.fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)))
}

/// The least distance between ascending points, or 1 if there is no distance.
fn spacing(points: &[f64]) -> f64 {
    points.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
}

/// The first and last of a range's points in each row of a grid.
fn row_ends(grid: &Grid, points: &[f64]) -> Vec<(f64, f64)> {
    let first_of = |order: Option<f64>| points.partition_point(|&point| point < finite(order.unwrap_or_default()));
    let starts: Vec<usize> = grid.rows.iter().map(|row| first_of(row.order)).chain([points.len()]).collect();
    starts.windows(2).map(|pair| (points[pair[0]], points[pair[1].max(pair[0] + 1) - 1])).collect()
}

fn stops(axis: &Axis, ends: impl IntoIterator<Item = (f64, f64)>) -> String {
    let stop = |(from, to)| match (axis.position(from), axis.position(to)) {
        (from, to) if from == to => from.to_string(),
        (from, to) => format!("{from}:{to}"),
    };
    ends.into_iter().map(stop).collect::<Vec<_>>().join(" ")
}
