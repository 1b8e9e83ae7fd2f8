//! `claim`: what somebody stated or observed, held against the formula.

use dashu_ratio::RBig;

use super::computed::{Claim, LineResult};
use super::cost::charge;
use super::line::blame;
use super::template::optional_text;
use super::{binomial, stated};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::directive::format::format_percent;
use crate::directive::parse::Evidence;
use crate::directive::resolve::ResolvedClaim;
use crate::formula::{Evaluator, Odds, Query, Value};
use crate::words::Phrase;

impl ResolvedClaim {
    pub(super) fn evaluate(&self, evaluator: &mut Evaluator, outer: &[Value]) -> Result<Claim, Diagnostic> {
        let (line, (evidence, span)) = (&self.value, &self.evidence);
        let blame = |error| blame(error, line.span(), &[], &[]);
        let odds = line.odds(evaluator, outer).map_err(blame)?;
        let formatted = line.format(&odds, evaluator, outer).map_err(blame)?;
        let lowest = formatted.endless.then(|| evaluator.query(Query::Lowest, &odds, line.span())).transpose()?;
        let is_blank_stated = matches!(evidence, Evidence::Stated(text) if text == "\"\"");
        if formatted.value.is_blank() && !is_blank_stated {
            evaluator.query(Query::Mean, &Odds::Constant(formatted.value.clone()), line.span())?;
        }
        let mut computed = LineResult { line: line.text.clone(), formatted, spread: None };
        let (reported, p_value, holds) = match *evidence {
            Evidence::Stated(ref text) => stated::judge(text, *span, line, &mut computed.formatted, lowest.as_ref())
                .map(|(reported, holds)| (reported, None, holds))?,
            Evidence::Observed { seen, tries } => judge_observation(seen, tries, *span, &computed, evaluator)?,
        };
        let (says, source) =
            (self.says.shown(evaluator, outer)?, optional_text(self.source.as_ref(), evaluator, outer)?);
        let claim = Claim { says, source, reported, p_value, computed, holds, overturned: None };
        Ok(Claim { overturned: (holds != self.holds).then(|| surprise(&claim, *span)), ..claim })
    }
}

fn surprise(claim: &Claim, evidence: Span) -> Diagnostic {
    let (outcome, marked, fix) = if claim.holds { ("holds", "wrong", "holds") } else { ("is wrong", "holds", "wrong") };
    let (reported, computed) = (abridge(&claim.reported), abridge(&claim.computed.formatted.text));
    let key = if claim.p_value.is_some() { "observed" } else { "stated" };
    let mut diagnostic = Diagnostic::error(evidence, format!("this claim {outcome}, but its verdict is `{marked}`"))
        .note(format!("{key} {reported}, computed {computed}"));
    if let Some(p_value) = &claim.p_value {
        diagnostic = diagnostic.note(format!("a count no likelier has a chance of {p_value}, and under 1% rejects it"));
    }
    diagnostic.help(format!("fix the formula or the figure, or write `verdict: {fix}`"))
}

fn judge_observation(
    seen: u64,
    tries: u64,
    span: Span,
    computed: &LineResult,
    evaluator: &mut Evaluator,
) -> Result<(Phrase, Option<Phrase>, bool), Diagnostic> {
    let chance = computed.formatted.value.decimal().filter(|_| !computed.formatted.is_random_number());
    let Some(chance) = chance.filter(|chance| (RBig::ZERO..=RBig::ONE).contains(chance)) else {
        let message = format!("an observed count is held against a chance, not {}", abridge(&computed.formatted.text));
        return Err(
            Diagnostic::error(computed.line.span, message).help("say what counts as a success, as in `d6 >= 5`")
        );
    };
    charge(binomial::cost(tries), span, evaluator)?;
    let p_value = binomial::two_sided(seen, tries, &chance);
    let spelled = match Value::Double(p_value).decimal() {
        Some(_) if p_value > 0.9995 => Phrase::number("100%"),
        Some(exact) if p_value >= 1e-6 => Phrase::number(format_percent(&exact)),
        _ => Phrase::word("result.under", [("number", Phrase::number("0.0001%"))]),
    };
    let share = format_percent(&(RBig::from(seen) / RBig::from(tries)));
    let values = [("count", seen.to_string()), ("total", tries.to_string()), ("share", share)];
    let reported = Phrase::word("result.observed", values.map(|(name, number)| (name, Phrase::number(number))));
    Ok((reported, Some(spelled), !binomial::rejects(p_value)))
}
