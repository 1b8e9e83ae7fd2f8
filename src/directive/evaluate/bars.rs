//! `distribution`, `at_least` and `at_most` lines: a chance for each outcome, or for each bin of them.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::computed::{Bars, Body, Figure};
use super::cost::{self, charge, charged, check_points};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::directive::format::{Formatted, format_grouped, format_percent, format_range};
use crate::directive::parse::Tally;
use crate::directive::resolve::Line;
use crate::distribution::budget::words;
use crate::formula::{Evaluator, Odds, Query, Value};

/// One line's outcomes, ascending, each with its weight.
pub(super) struct Weights {
    line: Arc<Line>,
    tally: Tally,
    entries: Vec<(Value, UBig)>,
    /// Zero for a line that needs a blank cell.
    total: UBig,
    /// The weight of the outcomes below the window.
    below: UBig,
}

/// How outcomes are gathered into rows.
#[derive(Default)]
pub(super) struct Grouping {
    pub(super) window: Option<(Value, Value)>,
    pub(super) bin: Option<RBig>,
}

impl Weights {
    pub(super) fn of(
        line: Arc<Line>,
        tally: Tally,
        odds: &Odds,
        evaluator: &mut Evaluator,
    ) -> Result<Self, Diagnostic> {
        let held = evaluator.distribution(odds, line.span())?;
        charge(held.pass_cost() + held.len() as u64 * cost::TALLIED_OUTCOME, line.span(), evaluator)?;
        Ok(Self { line, tally, entries: held.entries().to_vec(), total: held.total().clone(), below: UBig::ZERO })
    }

    pub(super) fn missing(line: Arc<Line>, tally: Tally) -> Self {
        Self { line, tally, entries: Vec::new(), total: UBig::ZERO, below: UBig::ZERO }
    }

    pub(super) fn outcomes(&self) -> impl Iterator<Item = &Value> {
        self.entries.iter().map(|entry| &entry.0)
    }

    /// Checks that the outcomes are what the line's key and the grouping can work with.
    pub(super) fn check(&self, grouping: &Grouping, evaluator: &mut Evaluator) -> Result<(), Diagnostic> {
        let span = self.line.span();
        let needs_numbers = match (self.tally, &grouping.window, &grouping.bin) {
            (Tally::AtLeast, ..) => Some("`at_least`"),
            (Tally::AtMost, ..) => Some("`at_most`"),
            (Tally::Exactly, Some(_), _) => Some("a window"),
            (Tally::Exactly, None, bin) => bin.as_ref().map(|_| "`bin`"),
        };
        let label = self.outcomes().find(|outcome| matches!(outcome, Value::Label(_)));
        if let Some(blank) =
            label.filter(|label| label.is_blank() && (needs_numbers.is_some() || self.entries.len() == 1))
        {
            evaluator.query(Query::Mean, &Odds::Constant(blank.clone()), span)?;
        }
        match label.and(needs_numbers) {
            Some(what) => Err(Diagnostic::error(span, format!("labels have no order for {what}"))
                .help("use a plain `distribution` line")),
            None => Ok(()),
        }
    }

    /// Sums the outcomes from the `first` on into one.
    pub(super) fn gather_from(&mut self, first: usize) {
        let others = Value::label(&format!("… {} others", self.entries.len() - first));
        let weight = self.entries.drain(first..).map(|entry| entry.1).sum();
        self.entries.insert(self.entries.partition_point(|entry| entry.0 < others), (others, weight));
    }

    /// Drops the outcomes outside a window, and gives their chance.
    fn narrow(&mut self, (low, high): &(Value, Value)) -> RBig {
        let (low, high) = (low.decimal(), high.decimal());
        let end = self.entries.partition_point(|entry| entry.0.decimal() <= high);
        self.entries.truncate(end);
        let start = self.entries.partition_point(|entry| entry.0.decimal() < low);
        self.below = self.entries.drain(..start).map(|entry| entry.1).sum();
        let inside: UBig = self.entries.iter().map(|entry| &entry.1).sum();
        RBig::from_parts((&self.total - inside).into(), self.total.clone())
    }

    /// Sums the weights of equal numbers, or of those in one bin, which the bin's low end then stands for.
    fn merge(&mut self, bin: Option<&Bin>) {
        if let Some(bin) = bin {
            self.entries.iter_mut().for_each(|entry| entry.0 = bin.low(&entry.0));
        }
        self.entries.dedup_by(|later, earlier| {
            let is_same = later.0.canonical() == earlier.0.canonical();
            if is_same {
                earlier.1 += &later.1;
            }
            is_same
        });
    }

    /// Spreads the line's own outcomes over those of the whole figure.
    fn bars(self, outcomes: &[Value], evaluator: &mut Evaluator) -> Result<Bars, Diagnostic> {
        let Self { line, tally, entries, total, below: mut before } = self;
        let (mut own, span) = (entries.into_iter().peekable(), line.span());
        let mut chances: Vec<Formatted> = Vec::with_capacity(outcomes.len());
        let mut last_weight = None;
        for outcome in outcomes {
            let here = own.next_if(|next| next.0.canonical() == outcome.canonical()).map_or(UBig::ZERO, |next| next.1);
            let weight = match tally {
                Tally::Exactly => here.clone(),
                Tally::AtLeast => &total - &before,
                Tally::AtMost => &before + &here,
            };
            before += here;
            let chance = match chances.last() {
                _ if total.is_zero() => Formatted::missing(),
                Some(last) if last_weight.as_ref() == Some(&weight) => last.clone(),
                _ => {
                    charge(cost::reduction(words(&total)), span, evaluator)?;
                    let chance = Value::chance(RBig::from_parts(weight.clone().into(), total.clone()));
                    line.constant(chance)?.grouped(line.thousands)
                }
            };
            chances.push(charged(chance, span, evaluator)?);
            last_weight = Some(weight);
        }
        Ok(Bars { line, tally, at_least: tally == Tally::AtLeast, chances })
    }
}

struct Bin {
    size: RBig,
    /// The size, if it and every outcome are ints.
    whole: Option<i64>,
    is_percent: bool,
}

impl Bin {
    fn new(size: &RBig, lines: &[Weights]) -> Self {
        let outcomes = || lines.iter().flat_map(Weights::outcomes);
        let whole = i64::try_from(size.numerator()).ok().filter(|_| size.is_int());
        let are_ints = outcomes().all(|outcome| matches!(outcome, Value::Int(_)));
        let is_percent = outcomes().all(|outcome| matches!(outcome, Value::Chance(_)));
        Self { size: size.clone(), whole: whole.filter(|_| are_ints), is_percent }
    }

    fn low(&self, outcome: &Value) -> Value {
        match (outcome, self.whole) {
            (Value::Int(int), Some(size)) => Value::Int(int.saturating_sub(int.rem_euclid(size))),
            _ => self.value(RBig::from((outcome.decimal().unwrap_or_default() / &self.size).floor()) * &self.size),
        }
    }

    /// A window cuts the bins at its ends short.
    fn ends(&self, low: &Value, window: Option<&(Value, Value)>) -> (Value, Value) {
        let first = low.decimal().unwrap_or_default();
        let mut ends = (first.clone(), first + &self.size - RBig::from(u8::from(self.whole.is_some())));
        if let Some((from, to)) = window.and_then(|(from, to)| from.decimal().zip(to.decimal())) {
            let (from, to) = if self.whole.is_some() { (from.ceil().into(), to.floor().into()) } else { (from, to) };
            ends = (ends.0.max(from), ends.1.min(to));
        }
        let value = |end| if self.whole.is_some() { Value::ratio(end).canonical() } else { self.value(end) };
        (value(ends.0), value(ends.1))
    }

    fn value(&self, exact: RBig) -> Value {
        if self.is_percent { Value::chance(exact) } else { Value::ratio(exact) }
    }
}

/// `span` is where a figure with too many rows is refused.
pub(super) fn figure(
    label: String,
    mut lines: Vec<Weights>,
    Grouping { window, bin }: Grouping,
    span: Span,
    thousands: Option<char>,
    evaluator: &mut Evaluator,
) -> Result<Figure, Diagnostic> {
    let notes = window.iter().filter_map(|window| narrow(&mut lines, window, thousands)).collect();
    let bin = bin.map(|size| Bin::new(&size, &lines));
    lines.iter_mut().for_each(|line| line.merge(bin.as_ref()));
    let mut outcomes: Vec<Value> = lines.iter().flat_map(Weights::outcomes).cloned().collect();
    outcomes.sort_by_cached_key(Value::canonical);
    outcomes.dedup_by_key(|outcome| outcome.canonical());
    outcomes.shrink_to_fit();
    check_points(outcomes.len() as u64, lines.len(), span)
        .map_err(|diagnostic| diagnostic.help("group the outcomes, as in `bin: 100`"))?;
    let bins = bin.iter().flat_map(|bin| outcomes.iter().map(|low| bin.ends(low, window.as_ref()))).collect();
    // A window that holds no outcome still shows that it does not.
    if let Some((low, _)) = window.as_ref().filter(|_| outcomes.is_empty()) {
        outcomes.push(low.clone());
    }
    let series = lines.into_iter().map(|line| line.bars(&outcomes, evaluator)).collect::<Result<_, _>>()?;
    let body = Body::Distributions { label, outcomes, series };
    Ok(Figure { bins, window, notes, ..Figure::new(body, span, thousands, Arc::default()) })
}

/// Keeps what lies in the window, and says how much does not.
fn narrow(lines: &mut [Weights], window: &(Value, Value), thousands: Option<char>) -> Option<String> {
    let is_alone = lines.len() == 1;
    let share = |line: &mut Weights| {
        let share = format_percent(&line.narrow(window));
        if is_alone { share } else { format!("{share} for {}", abridge(&line.line.label)) }
    };
    let mut shares: Vec<String> = lines.iter_mut().filter(|line| !line.total.is_zero()).map(share).collect();
    shares.dedup();
    let ends = format_range(&format_grouped(&window.0, thousands), &format_grouped(&window.1, thousands));
    (!shares.is_empty()).then(|| format!("The chance of an outcome outside {ends} is {}.", shares.join(", ")))
}
