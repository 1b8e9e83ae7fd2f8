//! One pair of axes, and what plotters draws between them.

use std::cell::RefCell;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use plotters::prelude::{
    AreaSeries, Cartesian2d, ChartBuilder, ChartContext, Circle, Color, DrawingArea, LineSeries, Polygon, Rectangle,
    TextStyle,
};
use plotters::style::{FontDesc, FontFamily, FontStyle};

use super::axis::{Axis, Scale};
use super::backend::{Ink, LABEL_AREA, LOOKS, Mark, SIZE, SvgBackend};
use super::labels::{Labels, Side};

pub(super) type Point = (f64, f64);

const MARKERS_PER_LINE: usize = 3;

pub(super) struct Plot {
    backend: Rc<RefCell<SvgBackend>>,
    chart: ChartContext<'static, SvgBackend, Cartesian2d<Axis, Axis>>,
}

/// The backend writes to a string, and measures no text.
fn done<T, E>(drawn: Result<T, E>) -> T {
    drawn.unwrap_or_else(|_| unreachable!("drawing cannot fail"))
}

fn font(mark: Mark) -> TextStyle<'static> {
    FontDesc::new(FontFamily::SansSerif, 1.0, FontStyle::Normal).color(&mark.plain().color())
}

impl Plot {
    /// Draws the axes with their labels, and a mesh at the numbers of both unless it would be `covered`.
    pub(super) fn new(x: Axis, y: Axis, side: Side, covered: bool) -> Self {
        let backend = Rc::new(RefCell::new(SvgBackend::new(Labels::new(&x, &y, side))));
        let (x_title, y_title) = (x.title.clone(), y.title.clone());
        let [x_mesh, y_mesh] = [&x, &y].map(|axis| axis.scale != Scale::Names && !covered);
        let zero = match side {
            Side::Left => [(x.range.start, 0.0), (x.range.end, 0.0)],
            Side::Above => [(0.0, y.range.start), (0.0, y.range.end)],
        };
        let crosses_zero = !covered && (if side == Side::Left { &y } else { &x }).range.start < 0.0;

        let area = DrawingArea::from(&backend);
        let mut builder = ChartBuilder::on(&area);
        let mut chart =
            done(builder.x_label_area_size(LABEL_AREA).y_label_area_size(LABEL_AREA).build_cartesian_2d(x, y));
        let mut mesh = chart.configure_mesh();
        if !x_mesh {
            mesh.disable_x_mesh();
        }
        if !y_mesh {
            mesh.disable_y_mesh();
        }
        mesh.set_all_tick_mark_size(0).bold_line_style(Mark::Mesh.plain().color());
        mesh.axis_style(Mark::Axis.plain().color()).x_label_style(font(Mark::XLabel)).y_label_style(font(Mark::YLabel));
        done(mesh.x_desc(x_title).y_desc(y_title).axis_desc_style(font(Mark::AxisName)).draw());

        let mut plot = Self { backend, chart };
        if crosses_zero {
            plot.line(Mark::Axis.plain(), zero.to_vec());
        }
        plot
    }

    pub(super) fn x(&self) -> &Axis {
        self.chart.as_coord_spec().x_spec()
    }

    pub(super) fn y(&self) -> &Axis {
        self.chart.as_coord_spec().y_spec()
    }

    pub(super) fn line(&mut self, ink: Ink, points: Vec<Point>) {
        self.thick_line(ink, points, 0.0);
    }

    /// Fills what lies between a line and 0.
    pub(super) fn area(&mut self, ink: Ink, points: Vec<Point>) {
        done(self.chart.draw_series(AreaSeries::new(points, 0.0, ink.color())));
    }

    pub(super) fn polygon(&mut self, ink: Ink, outline: Vec<Point>) {
        done(self.chart.draw_series([Polygon::new(outline, ink.color())]));
    }

    pub(super) fn rectangle(&mut self, ink: Ink, x: Range<f64>, y: Range<f64>) {
        done(self.chart.draw_series([Rectangle::new([(x.start, y.start), (x.end, y.end)], ink.color().filled())]));
    }

    pub(super) fn dot(&mut self, ink: Ink, at: Point) {
        done(self.chart.draw_series([Circle::new(at, 1, ink.color())]));
    }

    /// A series' bars, each as its slot and its result. Those of later series are striped.
    pub(super) fn bars(&mut self, series: usize, bars: &[(Range<f64>, f64)], side: Side) {
        for (slot, result) in bars.iter().cloned() {
            match side {
                Side::Left => self.rectangle(Mark::Bars.of(series), slot, 0.0..result),
                Side::Above => self.rectangle(Mark::Bars.of(series), 0.0..result, slot),
            }
        }
        for (slot, result) in bars.iter().filter(|_| !series.is_multiple_of(LOOKS)) {
            let axis = if side == Side::Left { self.x() } else { self.y() };
            let (middle, width) = (slot.start.midpoint(slot.end), axis.share(slot.end) - axis.share(slot.start));
            let spine = [0.0, *result].map(|end| if side == Side::Left { (middle, end) } else { (end, middle) });
            self.thick_line(Mark::Stripes.of(series), spine.to_vec(), width);
        }
    }

    /// Sets a series' marker on its line a few times, at other places than those of other series.
    pub(super) fn markers(&mut self, series: usize, stretches: &[Vec<Point>]) {
        for turn in 0..MARKERS_PER_LINE {
            let share = (turn as f64 + ((series * 5 % LOOKS) as f64 + 0.5) / LOOKS as f64) / MARKERS_PER_LINE as f64;
            let x = self.x().value_at(share);
            let Some(line) = stretches.iter().find(|line| line.last().is_some_and(|end| end.0 >= x)) else { break };
            let next = line.partition_point(|point| point.0 < x);
            let is_level = next > 0 && line[next - 1].1 == line[next].1;
            self.dot(Mark::Marker.of(series), if is_level { (x, line[next].1) } else { line[next] });
        }
    }

    /// `attributes` go on the element around the SVG, and `height` is the plot's, in pixels.
    pub(super) fn write(&self, html: &mut String, attributes: &str, height: Option<usize>) {
        let backend = self.backend.borrow();
        let height = height.map(|height| format!(";--height:{height}px")).unwrap_or_default();
        let _ = write!(html, "<div {attributes} style=\"{}{height}\">", backend.labels.style());
        backend.write(html);
        html.push_str("</div>");
    }

    /// `width` is a share of the plot.
    fn thick_line(&mut self, ink: Ink, points: Vec<Point>, width: f64) {
        let style = ink.color().stroke_width((width * f64::from(SIZE)).ceil() as u32);
        done(self.chart.draw_series(LineSeries::new(points, style)));
    }
}
