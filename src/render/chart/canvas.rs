//! A plotters backend that writes SVG path data.
//!
//! It writes no colour and no text. The style sheet colours each path, so one drawing serves both
//! themes, and labels are set around it, so they keep their size when it stretches to a screen.

use std::convert::Infallible;
use std::fmt::Write;
use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{BLACK, Cartesian2d, DrawingArea, IntoDrawingArea, PathElement, Polygon};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};

/// The width and height of a drawing. One unit is less than a pixel of any screen.
pub(super) const SIZE: i32 = 10_000;

pub(super) type Point = (f64, f64);

/// The ranges of data that a drawing spans.
pub(super) struct Canvas {
    pub(super) x: Range<f64>,
    pub(super) y: Range<f64>,
}

type Area<'a> = DrawingArea<PathData<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

impl Canvas {
    /// The path data of open lines.
    pub(super) fn lines(&self, lines: impl IntoIterator<Item = Vec<Point>>) -> String {
        self.draw(lines, |area, points| area.draw(&PathElement::new(points, BLACK)).is_ok())
    }

    /// The path data of closed shapes.
    pub(super) fn shapes(&self, shapes: impl IntoIterator<Item = Vec<Point>>) -> String {
        self.draw(shapes, |area, points| area.draw(&Polygon::new(points, BLACK)).is_ok())
    }

    fn draw(&self, items: impl IntoIterator<Item = Vec<Point>>, draw: impl Fn(&Area, Vec<Point>) -> bool) -> String {
        let mut data = String::new();
        let coordinates = Cartesian2d::new(self.x.clone(), self.y.clone(), (0..SIZE, Range { start: SIZE, end: 0 }));
        let area = PathData(&mut data).into_drawing_area().apply_coord_spec(coordinates);
        for points in items {
            let drawn = draw(&area, points);
            debug_assert!(drawn, "writing to a string cannot fail");
        }
        drop(area);
        data
    }
}

pub(super) fn rectangle(x: Range<f64>, y: Range<f64>) -> Vec<Point> {
    vec![(x.start, y.start), (x.start, y.end), (x.end, y.end), (x.end, y.start)]
}

struct PathData<'a>(&'a mut String);

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl PathData<'_> {
    fn trace(&mut self, points: impl IntoIterator<Item = BackendCoord>) {
        let corners = corners(points);
        let Some((x, y)) = corners.first() else { return };
        let _ = write!(self.0, "M{x} {y}");
        if corners.len() == 1 {
            // A line without length shows as a dot.
            self.0.push_str("h0");
        }
        for pair in corners.windows(2) {
            let _ = match (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1) {
                (across, 0) => write!(self.0, "h{across}"),
                (0, down) => write!(self.0, "v{down}"),
                (across, down) => write!(self.0, "l{across} {down}"),
            };
        }
    }
}

/// Drops the points at which a line goes straight on.
fn corners(points: impl IntoIterator<Item = BackendCoord>) -> Vec<BackendCoord> {
    let mut kept: Vec<BackendCoord> = Vec::new();
    for next in points {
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

impl DrawingBackend for PathData<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (SIZE as u32, SIZE as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, _: BackendColor) -> Drawn {
        self.trace([point]);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, _: &S) -> Drawn {
        self.trace(path);
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, outline: I, _: &S) -> Drawn {
        let before = self.0.len();
        self.trace(outline);
        if self.0.len() > before {
            self.0.push('z');
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CANVAS: Canvas = Canvas { x: 0.0..10.0, y: 0.0..1.0 };

    #[test]
    fn a_straight_run_is_one_segment() {
        let stair = vec![(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (2.0, 0.5), (2.0, 0.5), (10.0, 1.0)];
        assert_eq!(CANVAS.lines([stair]), "M0 10000h2000v-5000l8000 -5000");
    }

    #[test]
    fn a_spike_keeps_its_tip() {
        assert_eq!(CANVAS.lines([vec![(5.0, 0.0), (5.0, 1.0), (5.0, 0.0)]]), "M5000 10000v-10000v10000");
    }
}
