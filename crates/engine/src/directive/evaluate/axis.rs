//! The points that a chart or table runs over.

use std::ops;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::cost::check_points;
use super::names::{key, key_of_row};
use super::template::optional_text;
use super::variable::table_of;
use crate::diagnostic::Diagnostic;
use crate::directive::format::{Link, Name, grouped_phrase};
use crate::directive::resolve::{Selection, Variable};
use crate::formula::{Domain, Evaluator, Program, Range, Value};
use crate::words::Phrase;

pub struct Axis {
    pub label: String,
    pub variable: String,
    points: Points,
    /// Whether points with equal results may share a row. With a step, that would speak for the values between them.
    merges: bool,
    thousands: Option<char>,
}

enum Points {
    /// Ascending numbers. `kept` has the places in the domain that `where` leaves.
    Range {
        domain: Domain,
        count: usize,
        kept: Option<Vec<usize>>,
    },
    Categories(Vec<Category>),
}

struct Category {
    /// What the variable holds, which may be a whole row.
    item: Value,
    key: Value,
    name: Name,
}

impl Axis {
    /// Each point has `results` results.
    pub(super) fn of(
        variable: &Variable,
        selection: &Selection,
        results: usize,
        thousands: Option<char>,
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<Self, Diagnostic> {
        let (domain, name) = (variable.domain(evaluator, outer)?, &variable.name);
        check_points(domain.count(), results, variable.span).map_err(|diagnostic| {
            diagnostic.help(format!("narrow the range or give it a `step`, as in `{name} = 0..1000000 step 1000`"))
        })?;
        let own = |place: usize| vec![domain.nth(place as u64)];
        let kept = (!selection.is_empty())
            .then(|| selection.apply(&[name], domain.count() as usize, table_of(&domain), own, evaluator, outer))
            .transpose()?;
        kept.iter().try_for_each(|kept| selection.check_kept(kept, outer))?;
        let label = optional_text(variable.label.as_ref(), evaluator, outer)?.unwrap_or_else(|| name.clone());
        let points = Points::of(domain, kept, selection.order.is_some(), thousands);
        let merges = points.has_every_int() && !variable.has_step(evaluator.program());
        Ok(Self { label, variable: name.clone(), points, merges, thousands })
    }

    /// The items of a `for`. Keys link to their rows' pages only if they `are_shown`.
    pub(super) fn of_items(
        label: String,
        variable: &str,
        items: Vec<Value>,
        are_shown: bool,
        thousands: Option<char>,
        program: &Program,
    ) -> Self {
        let category = |item| {
            let (key, name) = key(&item, program, thousands);
            Category { item, key, name: Name { link: name.link.filter(|_| are_shown), ..name } }
        };
        let points = Points::Categories(items.into_iter().map(category).collect());
        Self { label, variable: variable.to_owned(), points, merges: false, thousands }
    }

    /// At most `most` points, spread evenly over a domain with both its ends.
    pub(super) fn sampled(label: String, variable: &str, domain: &Domain, most: u64, thousands: Option<char>) -> Self {
        let last = domain.count() - 1;
        let stride = last.div_ceil(most - 1).max(1);
        let points = match domain {
            Domain::Range(range) => {
                let step = range.step.decimal().unwrap_or_default() * RBig::from(stride);
                let step = match range.step {
                    Value::Int(_) => Value::ratio(step).canonical(),
                    _ => Value::like(&range.step, step),
                };
                Points::of(Domain::Range(Range { step, ..range.clone() }), None, false, thousands)
            }
            Domain::Bool | Domain::Choices(_) => {
                let kept = (0..last).step_by(stride as usize).chain([last]).map(|place| place as usize);
                Points::of(domain.clone(), Some(kept.collect()), false, thousands)
            }
        };
        Self { label, variable: variable.to_owned(), merges: points.has_every_int(), points, thousands }
    }

    /// The same, where some categories go by other names.
    pub(super) fn with_labels(mut self, labels: &FxHashMap<Value, String>) -> Self {
        if let Points::Categories(categories) = &mut self.points {
            for Category { item, name, .. } in categories {
                labels.get(item).inspect(|&label| name.text = Phrase::typed(label));
            }
        }
        self
    }

    pub fn len(&self) -> usize {
        match &self.points {
            Points::Range { count, .. } => *count,
            Points::Categories(categories) => categories.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A number, a bool or a label. A row is known by its key.
    pub fn value(&self, point: usize) -> Value {
        match &self.points {
            Points::Range { domain, kept, .. } => domain.nth(kept.as_ref().map_or(point, |kept| kept[point]) as u64),
            Points::Categories(categories) => categories[point].key.clone(),
        }
    }

    /// What the variable holds at a point.
    pub(super) fn item(&self, point: usize) -> Value {
        self.category(point).map_or_else(|| self.value(point), |category| category.item.clone())
    }

    /// A point in words. A key is spelled as its table spells it.
    pub fn name(&self, point: usize) -> String {
        self.phrase(point).text
    }

    pub fn phrase(&self, point: usize) -> Phrase {
        let number = || grouped_phrase(&self.value(point), self.thousands);
        self.category(point).map_or_else(number, |category| category.name.text.clone())
    }

    pub fn link(&self, point: usize) -> Option<&Link> {
        self.category(point)?.name.link.as_ref()
    }

    /// Whether the points are ascending numbers. Otherwise they are categories.
    pub fn is_range(&self) -> bool {
        matches!(self.points, Points::Range { .. })
    }

    pub(super) fn merges_rows(&self) -> bool {
        self.merges
    }

    /// Whether the points are a range with none left out.
    pub(super) fn is_whole_range(&self) -> bool {
        matches!(self.points, Points::Range { kept: None, .. })
    }

    /// Whether a point follows the one before it in a range, with none left out between.
    pub fn continues(&self, point: usize) -> bool {
        let Points::Range { kept, .. } = &self.points else { return false };
        point > 0 && kept.as_ref().is_none_or(|kept| kept[point - 1] + 1 == kept[point])
    }

    /// Whether the variable has no value between a point and the one before, so that a change there is a true step.
    pub fn is_next_to_previous(&self, point: usize) -> bool {
        self.continues(point)
            && matches!((self.value(point - 1), self.value(point)), (Value::Int(a), Value::Int(b)) if a + 1 == b)
    }

    /// Some neighbouring points in words: `5`, `0–199`, `−200 to −1`.
    pub fn name_of_run(&self, points: ops::Range<usize>) -> Phrase {
        let first = self.phrase(points.start);
        if points.len() > 1 { Phrase::range(first, self.phrase(points.end - 1)) } else { first }
    }

    fn category(&self, point: usize) -> Option<&Category> {
        match &self.points {
            Points::Range { .. } => None,
            Points::Categories(categories) => Some(&categories[point]),
        }
    }
}

impl Points {
    fn has_every_int(&self) -> bool {
        matches!(self, Self::Range { domain: Domain::Range(Range { step: Value::Int(1), .. }), .. })
    }

    fn of(domain: Domain, kept: Option<Vec<usize>>, is_sorted: bool, thousands: Option<char>) -> Self {
        let count = kept.as_ref().map_or_else(|| domain.count() as usize, Vec::len);
        if matches!(domain, Domain::Range(_)) && !is_sorted {
            return Self::Range { domain, count, kept };
        }
        let table = table_of(&domain);
        let category = |point: usize| {
            let place = kept.as_ref().map_or(point, |kept| kept[point]);
            let item = domain.nth(place as u64);
            let plain = || Name { text: grouped_phrase(&item, thousands), link: None };
            Category { name: table.map_or_else(plain, |table| key_of_row(table, place).1), key: item.clone(), item }
        };
        Self::Categories((0..count).map(category).collect())
    }
}
