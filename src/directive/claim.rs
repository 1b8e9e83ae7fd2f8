//! `claim`: what somebody stated or observed, held against the formula.

use dashu_ratio::RBig;

use super::entries::{Entries, Entry, Key};
use super::formatted::charge;
use super::number::format_percent;
use super::{Context, Kind, Line, LineResult, binomial, stated};
use crate::diagnostic::{Diagnostic, Excerpt, abridge};
use crate::formula::Value;

const KEYS: [Key; 6] = [
    Key::plain("says"),
    Key::plain("source"),
    Key::plain("value"),
    Key::plain("stated"),
    Key::plain("observed"),
    Key::plain("verdict"),
];

pub(crate) struct Claim {
    pub(crate) says: String,
    pub(crate) source: Option<String>,
    /// The stated figure, `5–10`, or the observed count, `8 of 92 (8.7%)`.
    pub(crate) reported: String,
    /// For an observation only: the chance of a count that is no likelier, as a percentage.
    pub(crate) p_value: Option<String>,
    pub(crate) computed: LineResult,
    pub(crate) holds: bool,
    /// The error, already reported, if `holds` is not the author's verdict.
    pub(crate) overturned: Option<Diagnostic>,
}

impl Claim {
    pub(super) fn compute(context: &mut Context, text: &Excerpt) -> Option<Self> {
        let entries = Entries::parse(context, Kind::Claim, text, &KEYS)?;
        let says = entries.require(context, "says", "It triggers one time in five.");
        let expected = context.report(verdict(entries.get("verdict")));
        let evidence = match (entries.get("stated"), entries.get("observed")) {
            (Some(_), Some(observed)) => {
                context.fail(Diagnostic::error(observed.span, "a claim takes `stated` or `observed`, but not both"))
            }
            (None, None) => context.fail(
                Diagnostic::error(entries.span, "this claim needs a `stated` or an `observed` line")
                    .help("add one, such as `stated: 20%` or `observed: 8 of 92`"),
            ),
            (stated, observed) => stated.or(observed),
        };
        let value = entries.require(context, "value", "one_in(5)")?;
        let mut computed = Line::of_entry(context, value, &[])?.read(context, &[], &[])?;
        let (evidence, expected) = (evidence?, expected?);
        let judged = if evidence.key == "stated" {
            stated::judge(evidence, &mut computed).map(|(reported, holds)| (reported, None, holds))
        } else {
            judge_observation(context, evidence, &computed)
        };
        let (reported, p_value, holds) = context.report(judged)?;
        let (says, source) = (says?.text(), entries.text("source"));
        let claim = Self { says, source, reported, p_value, computed, holds, overturned: None };
        Some(Self { overturned: (holds != expected).then(|| claim.surprise(evidence)), ..claim })
    }

    fn surprise(&self, evidence: &Entry) -> Diagnostic {
        let (outcome, marked, mend) =
            if self.holds { ("holds", "wrong", "holds") } else { ("is wrong", "holds", "wrong") };
        let (reported, computed) = (abridge(&self.reported), abridge(&self.computed.formatted.text));
        let mut diagnostic =
            Diagnostic::error(evidence.value.whole(), format!("this claim {outcome}, but its verdict is `{marked}`"))
                .note(format!("{} {reported}, computed {computed}", evidence.key));
        if let Some(p_value) = &self.p_value {
            diagnostic =
                diagnostic.note(format!("a count no likelier has a chance of {p_value}, and under 1% rejects it"));
        }
        diagnostic.help(format!("mend the formula or the figure, or write `verdict: {mend}`"))
    }
}

fn verdict(entry: Option<&Entry>) -> Result<bool, Diagnostic> {
    let Some(entry) = entry else { return Ok(true) };
    match entry.value.text() {
        "holds" => Ok(true),
        "wrong" => Ok(false),
        _ => Err(Diagnostic::error(entry.value.whole(), "a verdict is `holds` or `wrong`")),
    }
}

fn judge_observation(
    context: &mut Context,
    observed: &Entry,
    computed: &LineResult,
) -> Result<(String, Option<String>, bool), Diagnostic> {
    let span = observed.value.whole();
    let text = observed.text();
    let counts = text.split_once(" of ").and_then(|(seen, tries)| seen.parse().ok().zip(tries.parse().ok()));
    let Some((seen, tries)) = counts.filter(|&(seen, tries): &(u64, u64)| seen <= tries && tries > 0) else {
        return Err(Diagnostic::error(span, "expected a count of successes and of tries, such as `8 of 92`"));
    };
    if tries > binomial::MOST_TRIES {
        return Err(Diagnostic::error(span, format!("this passes the limit of {} tries", binomial::MOST_TRIES)));
    }
    let chance = computed.formatted.value.decimal().filter(|_| computed.formatted.range.is_none());
    let Some(chance) = chance.filter(|chance| (RBig::ZERO..=RBig::ONE).contains(chance)) else {
        let message = format!("an observed count is held against a chance, not {}", abridge(&computed.formatted.text));
        return Err(Diagnostic::error(computed.line.expression.text.whole(), message)
            .help("say what counts as a success, as in `d6 >= 5`"));
    };
    charge(binomial::cost(tries), span, context.evaluator)?;
    let p_value = binomial::two_sided(seen, tries, &chance);
    let spelled = match Value::Double(p_value).decimal() {
        Some(_) if p_value > 0.9995 => "100%".to_owned(),
        Some(exact) if p_value >= 1e-6 => format_percent(&exact),
        _ => "under 0.0001%".to_owned(),
    };
    let share = format_percent(&(RBig::from(seen) / RBig::from(tries)));
    Ok((format!("{seen} of {tries} ({share})"), Some(spelled), !binomial::rejects(p_value)))
}
