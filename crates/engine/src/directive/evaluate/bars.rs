//! `distribution`, `at_least` and `at_most` lines: a chance for each outcome, or for each bin of them.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_ratio::RBig;

use super::computed::{Bars, Body, Figure};
use super::cost::{self, charge, check_points};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::directive::format::{Formatted, format_chance, grouped_phrase};
use crate::directive::parse::Tally;
use crate::directive::resolve::Line;
use crate::distribution::budget::words;
use crate::formula::{Evaluator, Odds, Query, Value, spell_apart};
use crate::words::Phrase;

/// One line's outcomes, ascending, each with its weight.
pub(super) struct Weights {
    line: Arc<Line>,
    tally: Tally,
    entries: Vec<(Value, UBig)>,
    /// Zero for a line that needs a blank cell.
    total: UBig,
    /// The weight of the outcomes below the window.
    below: UBig,
    is_approximate: bool,
    /// A count with no end, of which `entries` has the first outcomes.
    endless: Option<Odds>,
    /// The name of the outcome that others were summed into.
    others: Option<Phrase>,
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
        let (span, mut weights) = (line.span(), Self::missing(line, tally));
        weights.is_approximate = evaluator.is_approximate();
        if odds.is_endless() {
            weights.endless = Some(odds.clone());
            weights.list_to(None, evaluator)?;
            return Ok(weights);
        }
        let held = evaluator.distribution(odds, span)?;
        charge(held.pass_cost() + held.len() as u64 * cost::TALLIED_OUTCOME, span, evaluator)?;
        Ok(Self { entries: held.entries().to_vec(), total: held.total().clone(), ..weights })
    }

    pub(super) fn missing(line: Arc<Line>, tally: Tally) -> Self {
        let (entries, total, below) = Default::default();
        Self { line, tally, entries, total, below, is_approximate: false, endless: None, others: None }
    }

    /// Lists an endless count up to `top`, or else until 99.9% is reached. Other lines stay as they are.
    fn list_to(&mut self, top: Option<&Value>, evaluator: &mut Evaluator) -> Result<(), Diagnostic> {
        let head = match (&self.endless, top) {
            (Some(odds), None) => evaluator.endless_head(odds, self.line.span())?,
            (Some(odds), Some(last)) if self.outcomes().last() != top => {
                evaluator.endless_head_to(odds, last, self.line.span())?
            }
            _ => None,
        };
        let Some(head) = head else { return Ok(()) };
        let mut total = head.rest.denominator().clone();
        for (_, chance) in head.outcomes.iter().rev() {
            charge(cost::TALLIED_OUTCOME + cost::reduction(words(&total)), self.line.span(), evaluator)?;
            total *= chance.denominator() / (&total).gcd(chance.denominator());
        }
        let weight = |chance: RBig| chance.numerator().unsigned_abs() * (&total / chance.denominator());
        self.entries = head.outcomes.into_iter().map(|(outcome, chance)| (outcome, weight(chance))).collect();
        self.is_approximate |= !head.is_exact;
        // Rounded chances may add up to a little more than the whole.
        self.total = self.entries.iter().map(|entry| &entry.1).sum::<UBig>() + weight(head.rest);
        Ok(())
    }

    /// The chance of the outcomes that are not listed, in words.
    fn unlisted(&self) -> String {
        let listed: UBig = self.entries.iter().map(|entry| &entry.1).sum();
        format_chance(&RBig::from_parts((&self.total - listed).into(), self.total.clone()), self.is_approximate)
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
        let count = Phrase::number((self.entries.len() - first).to_string());
        let others = Value::label(self.others.insert(Phrase::word("result.others", [("count", count)])));
        let weight = self.entries.drain(first..).map(|entry| entry.1).sum();
        self.entries.insert(self.entries.partition_point(|entry| entry.0 < others), (others, weight));
    }

    /// Drops the outcomes outside a window.
    fn narrow(&mut self, (low, high): &(Value, Value)) {
        let (low, high) = (low.decimal(), high.decimal());
        let end = self.entries.partition_point(|entry| entry.0.decimal() <= high);
        self.entries.truncate(end);
        let start = self.entries.partition_point(|entry| entry.0.decimal() < low);
        self.below = self.entries.drain(..start).map(|entry| entry.1).sum();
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
        let Self { line, tally, entries, total, below: mut before, is_approximate, .. } = self;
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
                    line.finished(line.constant(chance)?, is_approximate)?
                }
            };
            chances.push(line.charged(chance, evaluator)?);
            last_weight = Some(weight);
        }
        Ok(Bars { line: line.text.clone(), tally, chances })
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
    label: Option<String>,
    mut lines: Vec<Weights>,
    Grouping { window, bin }: Grouping,
    span: Span,
    thousands: Option<char>,
    evaluator: &mut Evaluator,
) -> Result<Figure, Diagnostic> {
    let bin = bin.map(|size| Bin::new(&size, &lines));
    let notes = cut(&mut lines, window.as_ref(), bin.as_ref(), thousands, evaluator)?.into_iter().collect();
    lines.iter_mut().for_each(|line| line.merge(bin.as_ref()));
    let mut keyed: Vec<(Value, Value)> =
        lines.iter().flat_map(Weights::outcomes).map(|outcome| (outcome.clone(), outcome.canonical())).collect();
    keyed.sort_by(|a, b| a.1.cmp(&b.1));
    keyed.dedup_by(|a, b| a.1 == b.1);
    spell_apart(&mut keyed);
    let mut outcomes: Vec<Value> = keyed.iter().map(|(outcome, _)| outcome.clone()).collect();
    check_points(outcomes.len() as u64, lines.len(), span)
        .map_err(|diagnostic| diagnostic.help("group the outcomes, as in `bin: 100`"))?;
    let bins = bin.iter().flat_map(|bin| outcomes.iter().map(|low| bin.ends(low, window.as_ref()))).collect();
    // A window that holds no outcome still shows that it does not.
    if let Some((low, _)) = window.as_ref().filter(|_| outcomes.is_empty()) {
        outcomes.push(low.clone());
    }
    let default_label = label.is_none().then(|| Phrase::word("result.outcome", []));
    let label = label.or_else(|| default_label.as_deref().map(str::to_owned)).unwrap_or_default();
    let others = lines.iter().find_map(|line| line.others.clone());
    let series = lines.into_iter().map(|line| line.bars(&outcomes, evaluator)).collect::<Result<_, _>>()?;
    let body = Body::Distributions { label, outcomes, series };
    Ok(Figure { bins, window, notes, default_label, others, ..Figure::new(body, span, thousands, Arc::default()) })
}

/// Cuts the lines to the window, or else lists each endless count as far as any line goes. Says what is left out.
fn cut(
    lines: &mut [Weights],
    window: Option<&(Value, Value)>,
    bin: Option<&Bin>,
    thousands: Option<char>,
    evaluator: &mut Evaluator,
) -> Result<Option<Phrase>, Diagnostic> {
    let spell = |value| grouped_phrase(value, thousands);
    if let Some(window) = window {
        for line in lines.iter_mut() {
            line.list_to(Some(&window.1), evaluator)?;
            line.narrow(window);
        }
        let ends = Phrase::range(spell(&window.0), spell(&window.1));
        let shares = unlisted(lines, |line| !line.total.is_zero());
        return Ok(shares.map(|shares| Phrase::word("result.outside_window", [("range", ends), ("chance", shares)])));
    }
    let numbers = lines.iter().filter_map(|line| line.outcomes().filter(|value| value.to_f64().is_some()).last());
    let Some(highest) = lines.iter().any(|line| line.endless.is_some()).then(|| numbers.max().cloned()).flatten()
    else {
        return Ok(None);
    };
    let top = bin.map_or(highest.clone(), |bin| bin.ends(&bin.low(&highest), None).1);
    let lacks_top = bin.is_some_and(|bin| bin.whole.is_none());
    for line in lines.iter_mut() {
        line.list_to(Some(&top), evaluator)?;
        line.entries.pop_if(|last| lacks_top && last.0.decimal() == top.decimal());
    }
    let beyond = Phrase::word(if lacks_top { "result.or_more" } else { "result.more_than" }, [("number", spell(&top))]);
    let shares = unlisted(lines, |line| line.endless.is_some());
    Ok(shares.map(|shares| Phrase::word("result.endless", [("outcomes", beyond), ("chance", shares)])))
}

/// The chance of what is not listed, for each line that `is_told`.
fn unlisted(lines: &[Weights], is_told: impl Fn(&&Weights) -> bool) -> Option<Phrase> {
    let share = |line: &Weights| {
        let (chance, name) = (Phrase::number(line.unlisted()), Phrase::typed(abridge(&line.line.text.label)));
        if lines.len() == 1 { chance } else { Phrase::word("result.for_line", [("chance", chance), ("name", name)]) }
    };
    let mut shares: Vec<Phrase> = lines.iter().filter(is_told).map(share).collect();
    shares.dedup_by(|a, b| a.text == b.text);
    (!shares.is_empty()).then(|| Phrase::list(shares))
}
