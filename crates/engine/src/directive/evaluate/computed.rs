//! What evaluation gives: the data that a page shows, and nothing that it was computed from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::axis::Axis;
use super::sweep::Series;
use crate::diagnostic::{Diagnostic, Span};
use crate::directive::format::{Formatted, Link};
use crate::directive::parse::Tally;
use crate::directive::resolve::{Form, LineText};
use crate::formula::{DefId, Domain, Uses, Value};
use crate::words::{Phrase, Words};

pub enum Computed {
    Inline(LineResult),
    Table(Box<Figure>),
    Chart(Box<Figure>),
    Infobox(Infobox),
    Calculator(Box<Calculator>),
    Claim(Box<Claim>),
}

/// A line that has one result.
pub struct LineResult {
    pub line: Arc<LineText>,
    pub formatted: Formatted,
    /// The chances of a random result, in a calculator or the playground.
    pub spread: Option<Box<Figure>>,
}

pub struct Infobox {
    pub title: Option<String>,
    pub results: Vec<LineResult>,
}

pub struct Figure {
    pub title: Option<String>,
    /// What the `y` lines measure, which names the upright axis of a chart.
    pub axis: Option<String>,
    pub body: Body,
    /// Whether a table starts each row with its point of `x`. One whose rows come from `for` does not.
    pub has_heads: bool,
    /// Every number on such an axis is above 0, but for the chance of an outcome that a line does not have.
    pub log_x: bool,
    pub log_y: bool,
    /// The ends of each outcome's bin, or nothing. Two ints both belong to their bin, and other bins lack their top.
    pub bins: Vec<(Value, Value)>,
    pub window: Option<(Value, Value)>,
    /// Sentences on what is not shown.
    pub notes: Vec<Phrase>,
    /// What heads the points or the outcomes, where the author gave them no label.
    pub(super) default_label: Option<Phrase>,
    /// The name of the outcome that stands for all those past the last bar.
    pub(super) others: Option<Phrase>,
    pub thousands: Option<char>,
    pub(super) span: Span,
    pub(super) uses: Arc<[Uses]>,
}

/// In a chart every result is a number or a blank. Unless the figure `is_empty`, no axis and no list of series is.
pub enum Body {
    Lines {
        x: Axis,
        series: Vec<Series>,
    },
    /// `outcomes` are those of all the series, ascending, and `label` names their axis.
    Distributions {
        label: String,
        outcomes: Vec<Value>,
        series: Vec<Bars>,
    },
    /// The cell of a row and a point of `x` is `cells[row * x.len() + point]`.
    Heat {
        x: Axis,
        rows: Box<Axis>,
        line: Arc<LineText>,
        cells: Vec<Formatted>,
    },
    /// Never in a chart.
    Data {
        columns: Vec<String>,
        rows: Vec<Vec<Formatted>>,
    },
}

/// A `distribution`, `at_least` or `at_most` line.
pub struct Bars {
    pub line: Arc<LineText>,
    pub tally: Tally,

    /// One for each of the figure's outcomes.
    pub chances: Vec<Formatted>,
}

pub struct Calculator {
    pub title: Option<String>,
    /// Whose names the lines use.
    pub game: String,
    /// For each of `Program::versions`, the place of the version that it computes in.
    pub versions: Vec<usize>,
    pub form: Arc<Form>,
    /// The outer variables that it names. Its lines read the inputs and then these.
    pub outer: Vec<(String, Value)>,
    pub inputs: Vec<Input>,
    pub results: Vec<LineResult>,
    /// The place of the input that `curve` runs along.
    pub x: Option<usize>,
    pub curve: Option<Figure>,
    pub remember: Option<String>,
}

impl Calculator {
    /// The constant of the character whose whole sheet it is.
    pub fn sheet(&self) -> Option<DefId> {
        self.form.character.as_ref().filter(|character| character.sheet.is_whole).map(|character| character.id)
    }

    /// Whether its block makes a calculator for each of many rows.
    pub fn is_repeated(&self) -> bool {
        self.form.is_repeated
    }
}

pub struct Input {
    pub label: String,
    /// The heading that it stands under.
    pub group: Option<String>,
    /// In a calculator, a character's field is `hero.level`.
    pub variable: String,
    pub domain: Domain,
    /// How the choices of a drop-down show, where that is not as they are typed.
    pub choice_labels: FxHashMap<Value, String>,
    /// Always one of the domain's values, or between the ends of its range.
    pub start: Value,
    /// Whether its domain changes with an earlier input.
    pub is_dependent: bool,
}

pub struct Claim {
    pub says: String,
    pub source: Option<String>,
    /// The stated figure, `5–10`, or the observed count, `8 of 92 (8.7%)`.
    pub reported: Phrase,
    /// For an observation only: the chance of a count that is no likelier, as a percentage.
    pub p_value: Option<Phrase>,
    pub computed: LineResult,
    pub holds: bool,
    /// The error, already reported, if `holds` is not the author's verdict.
    pub overturned: Option<Diagnostic>,
}

impl Computed {
    pub fn overturned(&self) -> Option<&Diagnostic> {
        if let Self::Claim(claim) = self { claim.overturned.as_ref() } else { None }
    }

    /// Whether a `for` gave no rows, so that the page shows nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Table(figure) | Self::Chart(figure) => figure.is_empty(),
            Self::Infobox(infobox) => infobox.results.is_empty(),
            Self::Inline(_) | Self::Calculator(_) | Self::Claim(_) => false,
        }
    }

    /// The definitions and data tables that its lines name. `Compiled::uses` has all else that the directive reads.
    pub fn uses(&self) -> Vec<&Uses> {
        match self {
            Self::Table(figure) | Self::Chart(figure) => figure.uses.iter().collect(),
            Self::Calculator(calculator) => calculator.form.uses().iter().collect(),
            Self::Inline(_) | Self::Infobox(_) | Self::Claim(_) => {
                self.results().iter().map(|result| &result.line.uses).collect()
            }
        }
    }

    /// The number of results that it holds, which its memory follows.
    pub fn size(&self) -> usize {
        match self {
            Self::Table(figure) | Self::Chart(figure) => figure.size(),
            Self::Calculator(calculator) => {
                let spreads = calculator.results.iter().filter_map(|result| result.spread.as_deref());
                calculator.results.len() + spreads.chain(&calculator.curve).map(Figure::size).sum::<usize>()
            }
            Self::Inline(_) | Self::Infobox(_) | Self::Claim(_) => self.results().len(),
        }
    }

    /// The pages and images that its results lead to, each with the place that asks for it.
    pub fn links(&self) -> Vec<(Span, &Link)> {
        fn of(span: Span, formatted: &Formatted) -> impl Iterator<Item = (Span, &Link)> {
            formatted.names().iter().filter_map(move |name| Some((span, name.link.as_ref()?)))
        }
        fn keys(span: Span, axis: &Axis) -> impl Iterator<Item = (Span, &Link)> {
            let count = if axis.is_range() { 0 } else { axis.len() };
            (0..count).filter_map(move |point| Some((span, axis.link(point)?)))
        }
        match self {
            Self::Table(figure) => match &figure.body {
                Body::Lines { x, series } => {
                    let cells = series.iter().flat_map(|each| each.results().flat_map(|cell| of(each.line.span, cell)));
                    keys(figure.span, x).chain(cells).collect()
                }
                Body::Heat { rows, line, cells, .. } => {
                    keys(figure.span, rows).chain(cells.iter().flat_map(|cell| of(line.span, cell))).collect()
                }
                Body::Data { rows, .. } => rows.iter().flatten().flat_map(|cell| of(figure.span, cell)).collect(),
                Body::Distributions { .. } => Vec::new(),
            },
            Self::Chart(_) | Self::Calculator(_) => Vec::new(),
            Self::Inline(_) | Self::Infobox(_) | Self::Claim(_) => {
                self.results().iter().flat_map(|result| of(result.line.span, &result.formatted)).collect()
            }
        }
    }

    fn results(&self) -> &[LineResult] {
        match self {
            Self::Inline(result) => std::slice::from_ref(result),
            Self::Infobox(infobox) => &infobox.results,
            Self::Calculator(calculator) => &calculator.results,
            Self::Claim(claim) => std::slice::from_ref(&claim.computed),
            Self::Table(_) | Self::Chart(_) => &[],
        }
    }
}

impl Figure {
    pub(super) fn new(body: Body, span: Span, thousands: Option<char>, uses: Arc<[Uses]>) -> Self {
        let (title, axis, bins, window, notes, default_label, others) = Default::default();
        Self {
            title,
            axis,
            body,
            has_heads: true,
            log_x: false,
            log_y: false,
            bins,
            window,
            notes,
            default_label,
            others,
            thousands,
            span,
            uses,
        }
    }

    pub fn lines(&self) -> Vec<&LineText> {
        match &self.body {
            Body::Lines { series, .. } => series.iter().map(|series| &*series.line).collect(),
            Body::Distributions { series, .. } => series.iter().map(|bars| &*bars.line).collect(),
            Body::Heat { line, .. } => vec![line],
            Body::Data { .. } => Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0
    }

    fn size(&self) -> usize {
        match &self.body {
            Body::Lines { series, .. } => series.iter().map(|series| series.runs.len()).sum(),
            Body::Distributions { outcomes, series, .. } => outcomes.len() * series.len(),
            Body::Heat { cells, .. } => cells.len(),
            Body::Data { columns, rows } => columns.len() * rows.len(),
        }
    }
}

impl Bars {
    pub fn heading(&self, words: &Words) -> String {
        match self.tally {
            Tally::Exactly => self.line.label.clone(),
            Tally::AtLeast => words.fill("result.at_least", &[("name", &self.line.label)]),
            Tally::AtMost => words.fill("result.at_most", &[("name", &self.line.label)]),
        }
    }
}
