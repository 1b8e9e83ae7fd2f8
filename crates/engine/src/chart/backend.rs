//! The plotters backend, which writes SVG that fits any width and both themes.
//!
//! Paths go into a `viewBox` that stretches to the plot. Text and markers stand outside it, at
//! percentages, so they keep their size. A "colour" is an [`Ink`], and is written as a class.

use std::convert::Infallible;
use std::fmt::Write;

use plotters::style::RGBColor;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};

use super::labels::{Labels, percent};

/// The width and height of the plot. One unit is less than a pixel of any screen.
pub(super) const SIZE: i32 = 10_000;
/// Plotters draws no labels without an area for them. Their real room is the SVG's padding.
pub(super) const LABEL_AREA: i32 = 1;
/// The style sheet has this many looks for a series, and later series repeat them.
pub(super) const LOOKS: usize = 12;

/// Each is used twice: filled, and then hollow.
const MARKERS: [&str; LOOKS / 2] = [
    "M-4 0a4 4 0 108 0a4 4 0 10-8 0",
    "M-3.5-3.5h7v7h-7z",
    "M0-5l4.5 8h-9z",
    "M0-5l5 5l-5 5l-5-5z",
    "M0 5l4.5-8h-9z",
    "M-4-4h8l-8 8h8z",
];

/// What a path or a text is in the chart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Mesh,
    Axis,
    Band,
    Line,
    Dots,
    /// A shape on a line, which tells it from many others.
    Marker,
    Bars,
    /// A thick dashed line over a bar, which tells it from its neighbours.
    Stripes,
    Whiskers,
    Cells,
    /// Where a calculator's input is.
    Current,
    CurrentDot,
    XLabel,
    YLabel,
    AxisName,
}

/// In the order of the enum.
const MARKS: [(Mark, &str); 15] = [
    (Mark::Mesh, "mesh"),
    (Mark::Axis, "axis"),
    (Mark::Band, "band"),
    (Mark::Line, "line"),
    (Mark::Dots, "dots"),
    (Mark::Marker, "marker"),
    (Mark::Bars, "bars"),
    (Mark::Stripes, "stripes"),
    (Mark::Whiskers, "whiskers"),
    (Mark::Cells, "cells"),
    (Mark::Current, "current"),
    (Mark::CurrentDot, "current-dot"),
    (Mark::XLabel, "x"),
    (Mark::YLabel, "y"),
    (Mark::AxisName, "name"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ink {
    pub(super) mark: Mark,
    /// From 1 to [`LOOKS`] for a series, and else 0.
    look: u8,
    /// Percent of the way along a heat map's scale.
    shade: u8,
}

impl Mark {
    pub(super) fn plain(self) -> Ink {
        Ink { mark: self, look: 0, shade: 0 }
    }

    /// `series` is a place among the chart's lines.
    pub(super) fn of(self, series: usize) -> Ink {
        Ink { look: (series % LOOKS) as u8 + 1, ..self.plain() }
    }
}

impl Ink {
    pub(super) fn shaded(shade: u8) -> Self {
        Self { shade, ..Mark::Cells.plain() }
    }

    pub(super) fn color(self) -> RGBColor {
        RGBColor(self.mark as u8, self.look, self.shade)
    }

    fn from_color(color: BackendColor) -> Self {
        let (mark, look, shade) = color.rgb;
        Self { mark: MARKS[usize::from(mark)].0, look, shade }
    }

    pub(super) fn attributes(self) -> String {
        let name = MARKS[self.mark as usize].1;
        match self.look {
            _ if self.mark == Mark::Cells => format!("class=\"{name}\" style=\"--heat:{}%\"", self.shade),
            0 => format!("class=\"{name}\""),
            look => format!("class=\"{name} s{look}\""),
        }
    }

    /// A series' marker, centred on a place.
    pub(super) fn marker(self, x: &str, y: &str) -> String {
        let shape = MARKERS[usize::from(self.look - 1) % MARKERS.len()];
        format!("<svg x=\"{x}\" y=\"{y}\"><path {} d=\"{shape}\"/></svg>", self.attributes())
    }
}

pub(super) struct SvgBackend {
    paths: String,
    /// What the last `<path>` is drawn with. Shapes that follow with the same ink join it.
    open: Option<Ink>,
    markers: String,
    pub(super) labels: Labels,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl SvgBackend {
    pub(super) fn new(labels: Labels) -> Self {
        Self { paths: String::new(), open: None, markers: String::new(), labels }
    }

    pub(super) fn write(&self, html: &mut String) {
        let close = if self.open.is_some() { "\"/>" } else { "" };
        let _ = write!(
            html,
            "<svg class=\"drawing\"><svg viewBox=\"0 0 {SIZE} {SIZE}\" preserveAspectRatio=\"none\">{}{close}</svg>{}",
            self.paths, self.markers
        );
        self.labels.write(html);
        html.push_str("</svg>");
    }

    fn trace(&mut self, points: &mut dyn Iterator<Item = BackendCoord>, color: BackendColor, width: u32, end: &str) {
        let corners = corners(points);
        let Some((x, y)) = corners.first().filter(|_| color.alpha > 0.0) else { return };
        let (ink, data) = (Ink::from_color(color), &mut self.paths);
        if self.open != Some(ink) {
            let close = if self.open.replace(ink).is_some() { "\"/>" } else { "" };
            let _ = write!(data, "{close}<path {}", ink.attributes());
            if ink.mark == Mark::Stripes {
                let _ = write!(data, " stroke-width=\"{width}\"");
            }
            data.push_str(" d=\"");
        }
        let _ = write!(data, "M{x} {y}");
        if corners.len() == 1 {
            // A line without length shows as a dot.
            data.push_str("h0");
        }
        for pair in corners.windows(2) {
            let _ = match (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1) {
                (across, 0) => write!(data, "h{across}"),
                (0, down) => write!(data, "v{down}"),
                (across, down) => write!(data, "l{across} {down}"),
            };
        }
        data.push_str(end);
    }
}

/// Plotters sets its axes just outside the plot.
fn in_plot((x, y): BackendCoord) -> BackendCoord {
    ((x - LABEL_AREA).clamp(0, SIZE), y.clamp(0, SIZE))
}

/// Drops the points at which a line goes straight on.
fn corners(points: &mut dyn Iterator<Item = BackendCoord>) -> Vec<BackendCoord> {
    let mut kept: Vec<BackendCoord> = Vec::new();
    for next in points.map(in_plot) {
        match kept[..] {
            [.., last] if last == next => continue,
            [.., before, last] => {
                let (a, b) = ((last.0 - before.0, last.1 - before.1), (next.0 - last.0, next.1 - last.1));
                if a.0 * b.1 == a.1 * b.0 && a.0 * b.0 + a.1 * b.1 > 0 {
                    kept.pop();
                }
            }
            _ => {}
        }
        kept.push(next);
    }
    kept
}

impl DrawingBackend for SvgBackend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        let side = (SIZE + 1 + LABEL_AREA) as u32;
        (side, side)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.trace(&mut [point].into_iter(), color, 1, "");
        Ok(())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.trace(&mut path.into_iter(), style.color(), style.stroke_width(), "");
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Drawn {
        self.fill_polygon([(from.0, to.1), from, (to.0, from.1), to], style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, outline: I, style: &S) -> Drawn {
        self.trace(&mut outline.into_iter(), style.color(), 1, "z");
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, _: u32, style: &S, _: bool) -> Drawn {
        let (ink, (x, y)) = (Ink::from_color(style.color()), in_plot(centre));
        if ink.mark != Mark::Marker {
            return self.draw_pixel(centre, style.color());
        }
        self.markers.push_str(&ink.marker(&(percent(x) + "%"), &(percent(y) + "%")));
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (mark, (x, y)) = (Ink::from_color(style.color()).mark, in_plot(at));
        if mark == Mark::XLabel {
            self.labels.add_x_label(text, x);
        } else if mark == Mark::YLabel {
            self.labels.add_y_label(text, y);
        } else if matches!(style.transform(), FontTransform::None) {
            self.labels.add_x_name(text);
        } else {
            self.labels.add_y_name(text);
        }
        Ok(())
    }

    /// Only for labels on the right, which no chart has. Plotters' own estimate needs a web page.
    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        _: &str,
        _: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((0, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_run_is_one_segment_and_a_spike_keeps_its_tip() {
        let stair = [(1, 9), (2, 9), (3, 9), (3, 5), (3, 5), (8, 0)];
        assert_eq!(corners(&mut stair.into_iter()), [(0, 9), (2, 9), (2, 5), (7, 0)]);
        assert_eq!(corners(&mut [(5, 9), (5, 0), (5, 9)].into_iter()).len(), 3);
    }

    #[test]
    fn an_ink_survives_as_a_colour() {
        assert!(MARKS.iter().enumerate().all(|(place, (mark, _))| *mark as usize == place));
    }
}
