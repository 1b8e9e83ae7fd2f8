//! What the evaluator tells its callers about a result.

use std::hash::BuildHasher;
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Evaluator, MeteredDist, Odds};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::words;
use crate::distribution::cost::store as cost;
use crate::formula::resolve::tree::Query;
use crate::formula::value::error::At;
use crate::formula::value::{Numeric, Value};

impl Evaluator<'_> {
    pub fn distribution(&mut self, odds: &Odds, span: Span) -> Result<Rc<MeteredDist>, Diagnostic> {
        self.store.list(odds).at(span)
    }

    /// For a query that takes no further argument.
    pub fn query(&mut self, query: Query, odds: &Odds, span: Span) -> Result<Value, Diagnostic> {
        let answer = self.store.query(query, std::slice::from_ref(odds)).at(span)?;
        Ok(self.distribution(&answer, span)?.lowest().clone())
    }

    /// For `verify`, which is content with a rounded chance where the exact one is too long.
    pub(in crate::formula) fn chance_at_most(
        &mut self,
        odds: &Odds,
        bound: &Value,
        span: Span,
    ) -> Result<RBig, Diagnostic> {
        use crate::formula::value::arithmetic::Operator;
        let compare =
            |this: &mut Self| this.store.binary(Operator::AtMost, odds.clone(), Odds::Constant(bound.clone()));
        let holds = compare(self).or_else(|_| {
            self.store.approximate();
            compare(self)
        });
        Ok(self.query(Query::Chance, &holds.at(span)?, span)?.exact().unwrap_or_default())
    }

    /// Tells results apart that are not listed, by their ends, mean and variance.
    pub fn fingerprint(&mut self, odds: &Odds, span: Span) -> Result<u64, Diagnostic> {
        let queries = [Query::Lowest, Query::Highest, Query::Mean, Query::Variance];
        let answers = queries.into_iter().map(|query| Ok(self.query(query, odds, span)?.canonical()));
        Ok(FxBuildHasher.hash_one(answers.collect::<Result<Vec<_>, Diagnostic>>()?))
    }

    /// As a reader gets them: bools first, equal numbers merged, chances in lowest terms.
    pub fn outcomes(&mut self, odds: &Odds, span: Span) -> Result<Vec<(Value, RBig)>, Diagnostic> {
        let dist = self.distribution(odds, span)?;
        let budget = &mut self.store.budget;
        budget.spend_each(dist.len(), cost::spell_chance(words(dist.total()))).at(span)?;
        let mut entries = dist.entries().to_vec();
        entries.sort_by_key(|(value, _)| !matches!(value, Value::Bool(_)));
        entries.dedup_by(|later, earlier| {
            let is_number = |value: &Value| value.numeric().is_some() && !matches!(value, Value::Bool(_));
            let is_same = is_number(&later.0) && is_number(&earlier.0) && later.0.cmp_size(&earlier.0).is_eq();
            if is_same {
                earlier.1 += &later.1;
            }
            is_same
        });
        let outcomes = entries.into_iter().map(|(value, weight)| Ok((value, dist.chance(weight, budget).at(span)?)));
        let mut outcomes = outcomes.collect::<Result<Vec<_>, Diagnostic>>()?;
        spell_apart(&mut outcomes);
        Ok(outcomes)
    }
}

/// `0.1f` and `0.1` are two numbers with one spelling. Where both occur, the float becomes the
/// double of the same size, which has more digits. A double that reads as some int becomes a ratio.
pub fn spell_apart<T>(outcomes: &mut [(Value, T)]) {
    for narrow in [Numeric::Float, Numeric::Double] {
        let has = |is_narrow| {
            outcomes.iter().filter_map(|(value, _)| value.numeric()).any(|own| (own == narrow) == is_narrow)
        };
        if !has(true) || !has(false) {
            continue;
        }
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for (number, _) in outcomes.iter().filter(|(value, _)| value.numeric().is_some()) {
            *uses.entry(number.to_string()).or_default() += 1;
        }
        for (value, _) in outcomes.iter_mut() {
            if value.numeric() == Some(narrow) && uses[&value.to_string()] > 1 {
                *value = if let Value::Float(float) = *value { Value::Double(float.into()) } else { value.canonical() };
            }
        }
    }
}
