//! A plot in a page: with its legend, its text alternative, and what `chart.js` needs to read it out.

use std::fmt::Write;

use super::axis::Axis;
use super::backend::{LOOKS, Mark, SIZE};
use super::labels::percent;
use super::plot::Plot;
use super::text::escape;
use crate::words::Words;

/// A series' place among the chart's lines, and its name.
pub(super) type SeriesName = (usize, String);

pub(super) struct Panel {
    pub(super) plot: Plot,
    description: String,
    pub(super) legend: String,
    /// The key to a heat map's shades.
    pub(super) key: Option<Plot>,
    /// The key of a sentence on how to read it.
    pub(super) note: Option<&'static str>,
    /// In pixels, for a plot that grows with its rows.
    pub(super) height: Option<usize>,
    /// Where the rows of the grid lie.
    pub(super) across: String,
    pub(super) down: String,
}

/// Dashes alone tell this many lines apart. More also get markers.
pub(super) fn needs_markers(names: &[SeriesName]) -> bool {
    names.iter().any(|(place, _)| *place >= LOOKS / 2)
}

impl Panel {
    pub(super) fn new(plot: Plot, description: String) -> Self {
        let (legend, across, down) = Default::default();
        Self { plot, description, legend, key: None, note: None, height: None, across, down }
    }

    /// Lists the series above the plot, unless an axis already names the only one.
    pub(super) fn add_legend(&mut self, mark: Mark, names: &[SeriesName]) {
        if matches!(names, [(_, only)] if *only == self.plot.x().title || *only == self.plot.y().title) {
            return;
        }
        for &(place, ref name) in names {
            let ink = mark.of(place).attributes();
            let _ = if mark == Mark::Bars {
                let stripes = Mark::Stripes.of(place).attributes();
                write!(
                    self.legend,
                    "<li><svg viewBox=\"0 0 1440 480\"><path {ink} d=\"M0 0h1440v480h-1440z\"/>\
                     <path {stripes} stroke-width=\"480\" d=\"M0 240h1440\"/>"
                )
            } else {
                let marker = needs_markers(names).then(|| Mark::Marker.of(place).marker("18", "6"));
                write!(self.legend, "<li><svg><path {ink} d=\"M1 6h34\"/>{}", marker.unwrap_or_default())
            };
            let _ = write!(self.legend, "</svg>{}</li>", escape(name));
        }
    }

    pub(super) fn write(&self, html: &mut String, title: Option<&str>, words: &Words) {
        html.push_str("<div class=\"chart-panel\">");
        if !self.legend.is_empty() {
            let _ = write!(html, "<ul class=\"chart-legend\">{}</ul>", self.legend);
        }
        let title = title.map(|title| escape(title) + ". ").unwrap_or_default();
        let mut attributes = format!(
            "class=\"chart-plot\" role=\"img\" aria-label=\"{title}{}\" data-plot",
            escape(&words.fill("chart.description", &[("chart", &self.description)]))
        );
        let mut data = vec![("across", &self.across), ("down", &self.down)];
        if let Some(key) = &self.key {
            key.write(html, "class=\"chart-key\" aria-hidden=\"true\"", None);
            let [x, y, heat] = [self.plot.x(), self.plot.y(), key.y()].map(|axis| &axis.title);
            data.extend([("x-title", x), ("y-title", y), ("heat-title", heat)]);
        }
        for (name, value) in data.into_iter().filter(|(_, value)| !value.is_empty()) {
            let _ = write!(attributes, " data-{name}=\"{}\"", escape(value));
        }
        self.plot.write(html, &attributes, self.height);
        if let Some(note) = self.note {
            write_note(html, words.get(note));
        }
        html.push_str("</div>");
    }
}

pub(super) fn write_note(html: &mut String, note: &str) {
    let _ = write!(html, "<p class=\"chart-note\">{}</p>", escape(note));
}

/// Where some rows lie on an axis, each as `from:to` in percent or as one number. Evenly spaced ones
/// are given as the first, the last and `*count`.
pub(super) fn stops(axis: &Axis, ends: impl IntoIterator<Item = (f64, f64)>) -> String {
    let units = |value| (axis.share(value) * f64::from(SIZE)).round() as i32;
    let stops: Vec<(i32, i32)> = ends.into_iter().map(|(from, to)| (units(from), units(to))).collect();
    let text = |&(from, to): &(i32, i32)| if from == to { percent(from) } else { percent(from) + ":" + &percent(to) };
    if let [first, _, _, .., last] = &stops[..] {
        let gaps = (stops.len() - 1) as f64;
        let is_on_line = |place: usize, at: i32, first: i32, last: i32| {
            (f64::from(first) + f64::from(last - first) * place as f64 / gaps - f64::from(at)).abs() <= 1.0
        };
        let mut places = stops.iter().enumerate();
        if places.all(|(n, at)| is_on_line(n, at.0, first.0, last.0) && is_on_line(n, at.1, first.1, last.1)) {
            return format!("{} {} *{}", text(first), text(last), stops.len());
        }
    }
    stops.iter().map(text).collect::<Vec<_>>().join(" ")
}
