//! One pair of axes and what is drawn between them.

use serde::Serialize;

use super::axis::Axis;
use super::canvas::Canvas;
use super::heat;

/// The style sheet has this many looks for a series, and later series repeat them.
const LOOKS: usize = 6;

#[derive(Serialize)]
pub(super) struct Panel {
    pub(super) x: Axis,
    pub(super) y: Axis,
    /// From back to front.
    pub(super) layers: Vec<Layer>,
    legend: Vec<Entry>,
    pub(super) scale: Option<heat::Shades>,
    description: String,
    pub(super) hint: Option<&'static str>,
    /// In lines of text, for a panel that grows with its rows.
    pub(super) height: Option<f64>,
    /// Where the rows of the grid lie, as `chart.js` reads them.
    pub(super) across: String,
    pub(super) down: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mark {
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
pub(super) struct Layer {
    pub(super) mark: Mark,
    pub(super) series: Option<usize>,
    /// Percent of the way along a heat map's scale.
    pub(super) shade: Option<usize>,
    pub(super) path: String,
}

#[derive(Serialize)]
struct Entry {
    label: String,
    series: usize,
    mark: Mark,
}

impl Panel {
    pub(super) fn new(x: Axis, y: Axis, description: String) -> Self {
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

    pub(super) fn canvas(&self) -> Canvas {
        Canvas { x: self.x.range.clone(), y: self.y.range.clone() }
    }

    pub(super) fn add(&mut self, mark: Mark, series: Option<usize>, path: String) {
        if !path.is_empty() {
            self.layers.push(Layer { mark, series: series.map(look), shade: None, path });
        }
    }

    /// Rules a line at each number of both axes.
    pub(super) fn rule(&mut self) {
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
    pub(super) fn name_series(&mut self, mark: Mark, series: impl IntoIterator<Item = (usize, String)>) {
        self.legend = series.into_iter().map(|(place, label)| Entry { label, series: look(place), mark }).collect();
        if matches!(&self.legend[..], [only] if only.label == self.x.title || only.label == self.y.title) {
            self.legend.clear();
        }
    }
}

fn look(place: usize) -> usize {
    place % LOOKS + 1
}

pub(super) fn stops(axis: &Axis, ends: impl IntoIterator<Item = (f64, f64)>) -> String {
    let stop = |(from, to)| match (axis.position(from), axis.position(to)) {
        (from, to) if from == to => from.to_string(),
        (from, to) => format!("{from}:{to}"),
    };
    ends.into_iter().map(stop).collect::<Vec<_>>().join(" ")
}
