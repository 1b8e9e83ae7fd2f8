//! Charts and tables.

use std::sync::Arc;

use super::axis::Axis;
use super::bars::{self, Grouping, Weights};
use super::computed::{Body, Figure};
use super::cost::{self, charge, check_points};
use super::line::{blame, certain, unless_blank};
use super::names;
use super::selection::{Instance, instances};
use super::sweep::{self, Series};
use super::template::optional_text;
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::directive::errors::{Checked, all};
use crate::directive::format::{Formatted, Markup, format_number};
use crate::directive::parse::Log;
use crate::directive::resolve::{Line, ResolvedBody, ResolvedData, ResolvedDistributions, ResolvedFigure, Selection};
use crate::formula::{Domain, Evaluator, Value};
use crate::words::Phrase;

/// A figure with what it is evaluated for.
pub(super) struct Drawing<'a> {
    pub(super) resolved: &'a ResolvedFigure,
    pub(super) is_chart: bool,
    pub(super) thousands: Option<char>,
    pub(super) outer: &'a [Value],
}

impl Drawing<'_> {
    pub(super) fn evaluate(&self, title: Option<String>, evaluator: &mut Evaluator) -> Checked<Box<Figure>> {
        let Self { resolved, outer, thousands, .. } = *self;
        let figure = match &resolved.body {
            ResolvedBody::Lines { x, selection, repeat, lines } => {
                let lines = instances(lines, repeat.as_ref(), evaluator, outer)?;
                self.series(Axis::of(x, selection, lines.len(), thousands, evaluator, outer)?, lines, evaluator)?
            }
            ResolvedBody::Items { label, items, lines } => {
                let (each, items) = (&items.each, items.items(evaluator, outer)?);
                check_points(items.len() as u64, lines.len(), each.span)
                    .map_err(|diagnostic| diagnostic.help("keep fewer rows with an `if` or a `limit`"))?;
                let has_heads = self.is_chart || label.is_some();
                let label = optional_text(label.as_ref(), evaluator, outer)?;
                let are_records = matches!(items.first(), Some(Value::Record(_)));
                let default_label = (are_records && label.is_none()).then(|| Phrase::word("result.name", []));
                let label = label.unwrap_or_else(|| default_label.as_deref().unwrap_or(&each.name).to_owned());
                let lines = if items.is_empty() { Vec::new() } else { instances(lines, None, evaluator, outer)? };
                let x = Axis::of_items(label, &each.name, items, has_heads, thousands, evaluator.program());
                Figure { has_heads, default_label, ..self.series(x, lines, evaluator)? }
            }
            ResolvedBody::Heat { x, rows, line } => {
                let x = Axis::of(x, &Selection::default(), 1, thousands, evaluator, outer)?;
                let rows = Axis::of(rows, &Selection::default(), x.len(), thousands, evaluator, outer)?;
                let line = line.filled(evaluator, outer)?;
                let mut cells = sweep::cells(&line, &x, &rows, evaluator, outer)?;
                if !self.can_show(&line, &cells)? {
                    cells.clear();
                }
                self.figure(Body::Heat { x, rows: Box::new(rows), line: line.text.clone(), cells })
            }
            ResolvedBody::Distributions(distributions) => self.distributions(distributions, evaluator)?,
            ResolvedBody::Data(data) => self.figure(self.data(data, evaluator)?),
        };
        check_log(&figure.body, resolved.log)?;
        Ok(Box::new(Figure {
            title,
            axis: optional_text(resolved.axis.as_ref(), evaluator, outer)?,
            log_x: resolved.log.x.is_some(),
            log_y: resolved.log.y.is_some(),
            uses: resolved.uses.clone(),
            ..figure
        }))
    }

    fn figure(&self, body: Body) -> Figure {
        Figure::new(body, self.resolved.span, self.thousands, self.resolved.uses.clone())
    }

    fn series(&self, x: Axis, lines: Vec<Instance>, evaluator: &mut Evaluator) -> Checked<Figure> {
        let series = all(lines.into_iter().map(|Instance { line, variables, values, .. }| {
            let runs = sweep::runs(&line, &x, &variables, &values, evaluator)?;
            let series = Series { line: line.text.clone(), runs };
            self.can_show(&line, series.results()).map(|can_show| can_show.then_some(series))
        }))?;
        Ok(self.figure(Body::Lines { x, series: series.into_iter().flatten().collect() }))
    }

    fn distributions(&self, resolved: &ResolvedDistributions, evaluator: &mut Evaluator) -> Checked<Figure> {
        let grouping = self.grouping(resolved, evaluator)?;
        let mut outcomes = 0;
        let lines =
            all(instances(&resolved.lines, resolved.repeat.as_ref(), evaluator, self.outer)?.iter().map(|each| {
                let (line, tally) = (&each.line, resolved.tallies[each.place]);
                let weights = line.odds(evaluator, &each.values).and_then(|odds| {
                    let weights = Weights::of(line.clone(), tally, &odds, evaluator)?;
                    weights.check(&grouping, evaluator).map(|()| weights)
                });
                let weights =
                    unless_blank(weights).map_err(|diagnostic| each.blame(diagnostic, evaluator.program()))?;
                outcomes += weights.iter().flat_map(Weights::outcomes).count();
                if outcomes > MOST_TALLIED_OUTCOMES {
                    let message = format!("these lines pass the limit of {MOST_TALLIED_OUTCOMES} outcomes in all");
                    return Err(Diagnostic::error(self.resolved.span, message));
                }
                Ok(weights.or_else(|| (!self.is_chart).then(|| Weights::missing(line.clone(), tally))))
            }))?;
        let label = optional_text(resolved.label.as_ref(), evaluator, self.outer)?;
        let (lines, span) = (lines.into_iter().flatten().collect(), resolved.lines[0].line.span());
        Ok(bars::figure(label, lines, grouping, span, self.thousands, evaluator)?)
    }

    fn grouping(&self, resolved: &ResolvedDistributions, evaluator: &mut Evaluator) -> Result<Grouping, Diagnostic> {
        let mut grouping = Grouping::default();
        if let Some(syntax) = &resolved.window {
            let Domain::Range(range) = evaluator.domain_at(syntax, self.outer)? else {
                return Err(Diagnostic::error(syntax.span, "a window is a range, such as `0..200`"));
            };
            grouping.window = Some((range.low, range.high));
        }
        if let Some(bin) = &resolved.bin {
            let size = certain(bin, "`bin`", evaluator, self.outer)?.decimal().filter(|size| *size > 0.into());
            let refusal = || Diagnostic::error(bin.span(), "`bin` takes a number above 0, as in `bin: 10`");
            grouping.bin = Some(size.ok_or_else(refusal)?);
        }
        Ok(grouping)
    }

    fn data(&self, data: &ResolvedData, evaluator: &mut Evaluator) -> Result<Body, Diagnostic> {
        let ResolvedData { table: (game, name), span, columns, selection } = data;
        let missing = || Diagnostic::error(*span, format!("the table `{name}` does not exist in this version"));
        let table = evaluator.table(game, name).ok_or_else(missing)?.clone();
        let present = table.column_names();
        let place = |name: &String| present.iter().position(|column| column == name);
        let places: Vec<Option<usize>> = columns.iter().map(place).collect();
        let own = |row: usize| {
            let cell = |place: &Option<usize>| place.map_or_else(|| Value::label(""), |at| table.cell(row, at).clone());
            places.iter().map(cell).chain([table.rows()[row].clone()]).collect()
        };
        let names: Vec<&str> = columns.iter().map(String::as_str).collect();
        let kept = selection.apply(&names, table.rows().len(), Some(&table), own, evaluator, self.outer)?;
        selection.check_kept(&kept, self.outer)?;
        check_points(kept.len() as u64, table.columns.len(), *span)
            .map_err(|diagnostic| diagnostic.help("keep fewer rows with `where`"))?;
        let mut cell = |row, column| {
            let mut cell = Formatted::of_cell(&table, row, column);
            if column == 0 {
                cell.markup = Some(Arc::new(Markup::Names(vec![names::key_of_row(&table, row).1])));
            }
            charge(cost::cell(&cell), *span, evaluator).map(|()| cell)
        };
        let rows = kept.into_iter().map(|row| (0..table.columns.len()).map(|column| cell(row, column)).collect());
        Ok(Body::Data { columns: table.columns.clone(), rows: rows.collect::<Result<_, _>>()? })
    }

    /// A chart refuses words, and leaves out a line that has only blanks.
    fn can_show<'f>(&self, line: &Line, results: impl IntoIterator<Item = &'f Formatted>) -> Result<bool, Diagnostic> {
        if !self.is_chart {
            return Ok(true);
        }
        let mut filled = results.into_iter().filter(|formatted| !formatted.value.is_blank()).peekable();
        let has_any = filled.peek().is_some();
        match filled.find(|formatted| !is_drawable(formatted)) {
            None => Ok(has_any),
            Some(formatted) => {
                Err(Diagnostic::error(line.span(), format!("a chart cannot draw `{}`", abridge(&formatted.text)))
                    .help("use a `table` block, or chart a number or a comparison"))
            }
        }
    }
}

/// Of a figure's lines together, before a window or bins make them fewer.
const MOST_TALLIED_OUTCOMES: usize = 4_000_000;

pub(super) fn is_drawable(formatted: &Formatted) -> bool {
    // Far enough from the end of the doubles that an axis can be padded.
    let fits = |number: f64| number.abs() < 1e300;
    formatted.number().is_some_and(fits)
        && (formatted.range.is_none() || formatted.band().is_some_and(|(low, high)| fits(low) && fits(high)))
}

fn check_log(body: &Body, log: Log) -> Result<(), Diagnostic> {
    let on_axis = |axis: &Axis, span| (0..axis.len()).try_for_each(|point| check_positive(&axis.value(point), span));
    match body {
        Body::Lines { x, series } => {
            log.x.map_or(Ok(()), |span| on_axis(x, span))?;
            let Some(span) = log.y else { return Ok(()) };
            for Series { line, runs } in series {
                for run in runs.iter().filter(|run| !run.formatted.value.is_blank()) {
                    let lowest = run.formatted.range.as_ref().map_or(&run.formatted.value, |ends| &ends.0);
                    let at = [x.value(run.points.start)];
                    check_positive(lowest, span).map_err(|error| blame(error, line.span, &[&x.variable], &at))?;
                }
            }
            Ok(())
        }
        Body::Distributions { outcomes, .. } => {
            log.x.map_or(Ok(()), |span| outcomes.iter().try_for_each(|outcome| check_positive(outcome, span)))
        }
        Body::Heat { x, rows, .. } => {
            log.x.map_or(Ok(()), |span| on_axis(x, span))?;
            log.y.map_or(Ok(()), |span| on_axis(rows, span))
        }
        Body::Data { .. } => Ok(()),
    }
}

fn check_positive(value: &Value, span: Span) -> Result<(), Diagnostic> {
    if value.to_f64().is_some_and(|number| number > 0.0) {
        return Ok(());
    }
    Err(Diagnostic::error(span, format!("a logarithmic axis has no place for `{}`", abridge(&format_number(value))))
        .help("it takes numbers above 0: leave the others out with `where` or a narrower range, or remove `log`"))
}
