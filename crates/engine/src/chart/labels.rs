//! The text around a plot, and the room that it needs. All sizes are in pixels, for a font of 13.

use std::fmt::Write;

use super::axis::{Axis, PHONE_COLUMNS, Scale, with_point};
use super::text::{columns, label, wrap};

const COLUMN: usize = 8;
pub(super) const LINE: usize = 16;
/// Between the plot and a label.
const GAP: usize = 6;
/// Room for a finger at the ends of the plot.
const LEAST_MARGIN: usize = 16;
/// What fits on a line of a phone.
const NAME_COLUMNS: usize = 40;
const WIDE_NAME_COLUMNS: usize = 70;
const MOST_NAME_LINES: usize = 6;
/// For the name of a heat map's row or column.
const SLOT_COLUMNS: usize = 14;

/// Where the labels of the upright axis go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    /// Inside the plot, each above its bars, where a phone has room for long names.
    Above,
}

pub(super) struct Labels {
    side: Side,
    /// Whether the names under the plot are too wide to stand side by side.
    is_slanted: bool,
    minor: Vec<String>,
    top: usize,
    right: usize,
    bottom: usize,
    left: usize,
    x_labels: String,
    y_labels: String,
    names: String,
}

impl Labels {
    pub(super) fn new(x: &Axis, y: &Axis, side: Side) -> Self {
        let is_named = x.scale == Scale::Names;
        let beside = match side {
            Side::Left if y.scale == Scale::Names => y.columns().min(SLOT_COLUMNS),
            Side::Left => y.columns(),
            Side::Above => 0,
        };
        let is_slanted = is_named && x.ticks.len() * (x.columns() + 1) + beside > PHONE_COLUMNS + 4;
        let slant = if is_slanted { x.columns().min(SLOT_COLUMNS) * COLUMN } else { 0 };
        let overhang = if is_named { 0 } else { (x.columns() + 1) * COLUMN / 2 }.max(LEAST_MARGIN);
        Self {
            side,
            is_slanted,
            minor: x.ticks.iter().filter(|tick| tick.minor).map(|tick| tick.text.clone()).collect(),
            top: if side == Side::Left && !y.ticks.is_empty() { LINE * 3 / 4 } else { GAP / 2 },
            right: overhang,
            bottom: GAP + (slant * 3 / 4 + GAP).max(LINE),
            left: (beside * COLUMN + 2 * GAP).max(overhang).max(slant / 2),
            x_labels: String::new(),
            y_labels: String::new(),
            names: String::new(),
        }
    }

    pub(super) fn add_x_label(&mut self, text: &str, x: i32) {
        let x = percent(x);
        let _ = if self.is_slanted {
            let text = label(&wrap(text, SLOT_COLUMNS, 1).concat());
            let turn = "transform=\"translate(4 -5)rotate(-50)\" text-anchor=\"end\"";
            write!(self.x_labels, "<svg x=\"{x}%\"><text {turn}>{text}</text></svg>")
        } else {
            let class = if self.minor.iter().any(|minor| minor == text) { " class=\"minor\"" } else { "" };
            write!(self.x_labels, "<text x=\"{x}%\"{class}>{}</text>", label(text))
        };
    }

    pub(super) fn add_y_label(&mut self, text: &str, y: i32) {
        let (y, room) = (percent(y), (self.left - 2 * GAP) / COLUMN);
        let (lines, attributes) = match self.side {
            Side::Left if columns(text) > room => (wrap(text, room, 2), [" dy=\"-7\"", " dy=\"7\""]),
            // The style sheet shows the one that fits.
            Side::Above if columns(text) > NAME_COLUMNS => {
                let [short, long] = [NAME_COLUMNS, WIDE_NAME_COLUMNS].map(|width| wrap(text, width, 1).concat());
                (vec![short, long], [" class=\"narrow\"", " class=\"minor\""])
            }
            Side::Left | Side::Above => (vec![text.to_owned()], [""; 2]),
        };
        for (line, attribute) in lines.iter().zip(attributes) {
            let _ = write!(self.y_labels, "<text y=\"{y}%\"{attribute}>{}</text>", label(line));
        }
    }

    pub(super) fn add_x_name(&mut self, text: &str) {
        // It is centred under the plot, which the labels on the left push aside.
        let width = NAME_COLUMNS - (self.left.saturating_sub(self.right) / COLUMN).min(NAME_COLUMNS / 2);
        for line in wrap(text, width, MOST_NAME_LINES) {
            self.bottom += LINE;
            let place = format!("x=\"50%\" y=\"100%\" dy=\"{}\" text-anchor=\"middle\"", self.bottom - 3);
            let _ = write!(self.names, "<text {place}>{}</text>", label(&line));
        }
    }

    /// It is set level, above the plot, where it needs no turning of the head and takes no width.
    pub(super) fn add_y_name(&mut self, text: &str) {
        let lines = wrap(text, NAME_COLUMNS, MOST_NAME_LINES);
        self.top += LINE * lines.len();
        let x = if self.side == Side::Left { self.left } else { 0 } as i32;
        for (place, line) in lines.iter().enumerate() {
            let y = (LINE * place + 12) as i32 - self.top as i32;
            let _ = write!(self.names, "<text x=\"{}\" y=\"{y}\">{}</text>", -x, label(line));
        }
    }

    /// The room around the plot, as the style sheet reads it.
    pub(super) fn style(&self) -> String {
        let Self { top, right, bottom, left, .. } = self;
        format!("--pad:{top}px {right}px {bottom}px {left}px;--sides:{}px", left + right)
    }

    pub(super) fn write(&self, html: &mut String) {
        let y_group = match self.side {
            Side::Left => "text-anchor=\"end\" transform=\"translate(-6 4)\"",
            Side::Above => "class=\"rows\" transform=\"translate(4 14)\"",
        };
        let _ = write!(
            html,
            "<svg y=\"100%\"><g text-anchor=\"middle\" transform=\"translate(0 17)\">{}</g></svg>\
             <g {y_group}>{}</g><g class=\"names\">{}</g>",
            self.x_labels, self.y_labels, self.names
        );
    }
}

/// A distance in the backend's units, as a percentage of the plot.
pub(super) fn percent(units: i32) -> String {
    with_point(&units.to_string(), 2)
}
