//! `chart` and `table`, which take nearly the same keys and differ in how they are set.

use super::block::{Block, BlockLine};
use super::keys::{self, Kind};
use super::line::{self, LineSpec, VariableSpec, expression};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::errors::{Checked, all, both};
use crate::directive::format::Format;
use crate::formula::syntax::line::{EachSyntax, names, variable};
use crate::formula::syntax::{DomainForm, Syntax, parser};

pub struct FigureSpec {
    /// The block's first line.
    pub span: Span,
    pub axis: Option<Excerpt>,
    pub log: Log,
    pub body: BodySpec,
}

/// Where each axis is asked to be logarithmic.
#[derive(Clone, Copy, Default)]
pub struct Log {
    pub x: Option<Span>,
    pub y: Option<Span>,
}

pub enum BodySpec {
    /// `each` repeats the lines.
    Lines {
        x: VariableSpec,
        each: Option<EachSyntax>,
        selection: SelectionSpec,
        lines: Vec<LineSpec>,
    },
    /// `each` gives the rows or bars, and `label` names them.
    Items {
        label: Option<Excerpt>,
        each: EachSyntax,
        selection: SelectionSpec,
        lines: Vec<LineSpec>,
    },
    Heat {
        x: VariableSpec,
        rows: VariableSpec,
        line: LineSpec,
    },
    Distributions(DistributionsSpec),
    Data {
        table: Excerpt,
        selection: SelectionSpec,
    },
}

pub struct DistributionsSpec {
    pub label: Option<Excerpt>,
    pub window: Option<(DomainForm<Syntax>, Span)>,
    pub bin: Option<Syntax>,
    pub each: Option<(EachSyntax, SelectionSpec)>,
    pub lines: Vec<(Tally, LineSpec)>,
}

/// Which outcomes count toward the chance that stands beside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    Exactly,
    AtLeast,
    AtMost,
}

/// The `where`, `sort` and `limit` lines.
#[derive(Clone, Default)]
pub struct SelectionSpec {
    pub condition: Option<Syntax>,
    pub order: Option<Syntax>,
    pub limit: Option<Syntax>,
}

const TALLIES: [(keys::Key, Tally); 3] =
    [(keys::DISTRIBUTION, Tally::Exactly), (keys::AT_LEAST, Tally::AtLeast), (keys::AT_MOST, Tally::AtMost)];

pub(super) fn figure(kind: Kind, mut block: Block) -> Checked<FigureSpec> {
    let shown = [keys::Y, keys::HEAT, keys::DISTRIBUTION, keys::AT_LEAST, keys::AT_MOST, keys::DATA];
    let Some(first) = block.first_of(&shown).map(|line| line.key) else {
        return Err(Diagnostic::error(block.span, format!("this {} has nothing to show", kind.name()))
            .help("add a `y`, `heat`, `distribution`, `at_least`, `at_most` or `data` line")
            .into());
    };
    let log = block.take(keys::LOG).map_or(Ok(Log::default()), |line| log(&line.value));
    let axis = if first == keys::Y { block.take(keys::AXIS).map(|line| line.text()) } else { None };
    let body = if first == keys::Y {
        lines(&mut block)
    } else if first == keys::HEAT {
        heat(&mut block)
    } else if first == keys::DATA {
        data(kind, &mut block)
    } else {
        distributions(&mut block)
    };
    let span = block.span;
    let ((), (log, body)) = both(block.finish(first), both(log, body))?;
    Ok(FigureSpec { span, axis, log, body })
}

fn lines(block: &mut Block) -> Checked<BodySpec> {
    let lines = all(block.take_all(&[keys::Y]).into_iter().map(LineSpec::of));
    let x = block.take(keys::X);
    let ((each, selection), lines) = both(both(each(block), selection(block)), lines)?;
    match (x, each) {
        (None, None) => Err(block.missing(keys::X, "level = 1..20").into()),
        (None, Some(each)) => Ok(BodySpec::Items { label: None, each, selection, lines }),
        (Some(x), Some(each)) if x.value.text().is_empty() => {
            Ok(BodySpec::Items { label: x.label, each, selection, lines })
        }
        (Some(x), each) => {
            let x = VariableSpec::of(x)?;
            if let Some(each) = each.as_ref().filter(|each| each.name.text == x.name()) {
                return Err(Diagnostic::error(each.span, "`x` and `for` need different names").into());
            }
            Ok(BodySpec::Lines { x, each, selection, lines })
        }
    }
}

fn heat(block: &mut Block) -> Checked<BodySpec> {
    let mut variable = |key| block.require(key, "level = 1..20").and_then(VariableSpec::of);
    let variables = both(variable(keys::X), variable(keys::ROWS));
    let ((x, rows), line) = both(variables, block.require(keys::HEAT, "2d6").and_then(LineSpec::of))?;
    if x.name() == rows.name() {
        return Err(Diagnostic::error(rows.syntax.span, "`x` and `rows` need different names").into());
    }
    Ok(BodySpec::Heat { x, rows, line })
}

fn data(kind: Kind, block: &mut Block) -> Checked<BodySpec> {
    let (selection, data) = both(selection(block), block.require(keys::DATA, "weapons"))?;
    if kind == Kind::Chart {
        return Err(Diagnostic::error(data.span, "a chart cannot draw a whole data table")
            .help("use a `table` block, or `for: row in NAME` with `y` lines")
            .into());
    }
    Ok(BodySpec::Data { table: data.value, selection })
}

fn distributions(block: &mut Block) -> Checked<BodySpec> {
    let lines = all(block.take_all(&TALLIES.map(|tally| tally.0)).into_iter().map(tallied_line));
    let (label, window) = block.take(keys::X).map_or((None, Ok(None)), |x| (x.label, window(x.value)));
    let bin = expression(block.take(keys::BIN));
    let selection = block.first_of(&[keys::FOR]).is_some().then(|| selection(block)).transpose();
    let (((window, bin), (each, selection)), lines) =
        both(both(both(window, bin), both(each(block), selection)), lines)?;
    Ok(BodySpec::Distributions(DistributionsSpec { label, window, bin, each: each.zip(selection), lines }))
}

fn tallied_line(line: BlockLine) -> Result<(Tally, LineSpec), Diagnostic> {
    let tally = TALLIES.iter().find(|tally| tally.0 == line.key).map_or(Tally::Exactly, |tally| tally.1);
    let line = LineSpec::of(line)?;
    if line.format != Format::Auto && !line.format.shows_a_share() {
        return Err(Diagnostic::error(line.expression.span, "a suffix here sets how the chances show")
            .help("use `as percent`, `as decimal`, `as odds` or `as fraction`, or none"));
    }
    Ok((tally, line))
}

fn window(text: Excerpt) -> Result<Option<(DomainForm<Syntax>, Span)>, Diagnostic> {
    match parser::domain(&text) {
        _ if names(&text).is_ok_and(|names| names.is_empty()) => Ok(None),
        Ok(range @ (DomainForm::Range { .. }, _)) => Ok(Some(range)),
        Err(error) if variable(&text).is_err() => Err(error),
        _ => Err(Diagnostic::error(text.whole(), "the outcomes of a distribution are its `x`")
            .help("give only a label, `x \"Damage\":`, or a window too, `x \"Damage\": 0..200`")),
    }
}

pub(super) fn each(block: &mut Block) -> Result<Option<EachSyntax>, Diagnostic> {
    block.take(keys::FOR).map(|line| line::each(&line.value)).transpose()
}

fn selection(block: &mut Block) -> Checked<SelectionSpec> {
    let [condition, order, limit] = [keys::WHERE, keys::SORT, keys::LIMIT].map(|key| expression(block.take(key)));
    let ((condition, order), limit) = both(both(condition, order), limit)?;
    Ok(SelectionSpec { condition, order, limit })
}

fn log(text: &Excerpt) -> Result<Log, Diagnostic> {
    let (mut log, refusal) = (Log::default(), |span| Diagnostic::error(span, "`log` takes `x`, `y` or `x y`"));
    for name in names(text).map_err(|error| refusal(error.span))? {
        match &*name.text {
            "x" => log.x = Some(name.span),
            "y" => log.y = Some(name.span),
            _ => return Err(refusal(name.span)),
        }
    }
    Ok(log)
}
