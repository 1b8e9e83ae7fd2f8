//! `calculator`: inputs with their domains, and the results for the values that they start at.

use super::entries::{Entries, Entry, Key};
use super::line::words;
use super::variable::{Variable, parameters};
use super::{Context, Kind, Line, LineResult, all};
use crate::diagnostic::{Diagnostic, Excerpt, abridge};
use crate::formula::{Domain, Odds, Value};

const KEYS: [Key; 3] = [Key::plain("title"), Key::repeated("input"), Key::repeated("y")];
/// Each is an option of a drop-down in the page.
const MOST_CHOICES: u64 = 10_000;

pub(crate) struct Calculator {
    pub(crate) title: Option<String>,
    /// Whose names the lines use.
    pub(crate) game: String,
    /// In the order of the lines' variables.
    pub(crate) inputs: Vec<Input>,
    pub(crate) results: Vec<LineResult>,
}

pub(crate) struct Input {
    pub(crate) label: String,
    pub(crate) variable: String,
    pub(crate) domain: Domain,
    /// Always one of the domain's values, or between the ends of its range.
    pub(crate) start: Value,
}

impl Calculator {
    pub(super) fn compute(context: &mut Context, text: &Excerpt) -> Option<Self> {
        let entries = Entries::parse(context, Kind::Calculator, text, &KEYS)?;
        entries.require(context, "input", "level = 1..20").zip(entries.require(context, "y", "dice(level, 6)"))?;
        let declared = all(entries.any_of(&["input"]).map(|entry| context.report(declaration(entry))))?;
        let names: Vec<&str> = declared.iter().map(|(variable, _)| &*variable.name).collect();
        if let Some(again) = (1..names.len()).find(|&place| names[..place].contains(&names[place])) {
            let message = format!("there is already an input `{}`", abridge(names[again]));
            return context.fail(Diagnostic::error(declared[again].0.span, message));
        }
        let lines = all(entries.any_of(&["y"]).map(|y| Line::of_entry(context, y, &names)))?;
        let inputs = all(declared
            .iter()
            .enumerate()
            .map(|(place, (variable, start))| Input::compute(context, variable, start.as_ref(), &lines, place)))?;
        let values: Vec<Value> = inputs.iter().map(|input| input.start.clone()).collect();
        let results = all(lines.into_iter().map(|line| line.read(context, &names, &values)))?;
        Some(Self { title: entries.text("title"), game: context.game.to_owned(), inputs, results })
    }
}

impl Input {
    fn compute(
        context: &mut Context,
        variable: &Variable,
        start: Option<&Excerpt>,
        lines: &[Line],
        place: usize,
    ) -> Option<Self> {
        let domain = variable.domain(context, lines, place, &mut Vec::new())?;
        if matches!(domain, Domain::Choices(_)) && domain.count() > MOST_CHOICES {
            let message = format!("this makes {} choices, past the limit of {MOST_CHOICES}", domain.count());
            return context.fail(Diagnostic::error(variable.span, message));
        }
        let start = match start {
            Some(text) => written_start(context, text, &domain)?,
            None => {
                let defaults = parameters(lines, place).map(|(id, at)| context.evaluator.parameter_default(id, at));
                let defaults: Result<Vec<_>, _> = defaults.collect();
                let mut defaults = context.report(defaults)?.into_iter().flatten();
                defaults.find_map(|default| member(&domain, &default)).unwrap_or_else(|| domain.nth(0))
            }
        };
        Some(Self { label: variable.label.clone(), variable: variable.name.clone(), domain, start })
    }
}

/// Splits `favor = 0..1000 at 600` into the variable and its start.
fn declaration(entry: &Entry) -> Result<(Variable, Option<Excerpt>), Diagnostic> {
    let text = &entry.value;
    match words(text).into_iter().skip(1).find(|(word, _)| *word == "at") {
        Some((_, at)) => Ok((
            Variable::parse(entry, &text.slice(0..at.bytes.start))?,
            Some(text.slice(at.bytes.end..text.text().len()).trimmed()),
        )),
        None => Ok((Variable::parse(entry, text)?, None)),
    }
}

fn written_start(context: &mut Context, text: &Excerpt, domain: &Domain) -> Option<Value> {
    let expression = context.program.compile(context.game, text, &[], context.diagnostics)?;
    let odds = context.evaluator.eval(&expression, &[]);
    let start = match context.report(odds)? {
        Odds::Constant(value) => member(domain, &value),
        _ => None,
    };
    start.or_else(|| context.fail(Diagnostic::error(text.whole(), "an input starts at one value of its domain")))
}

/// The domain's own form of a value, so that the page and the browser compute with the same type.
fn member(domain: &Domain, value: &Value) -> Option<Value> {
    let Domain::Range(range) = domain else {
        let same = |choice: &Value| choice == value || choice.decimal().is_some_and(|n| Some(n) == value.decimal());
        return (0..domain.count()).map(|place| domain.nth(place)).find(same);
    };
    let (number, low) = (value.decimal()?, range.low.decimal()?);
    if number < low || number > range.high.decimal()? {
        return None;
    }
    let steps = (number - low) / range.step.decimal()?;
    let place = u64::try_from(steps.numerator()).ok().filter(|_| steps.denominator().is_one());
    Some(place.map_or_else(|| value.clone(), |place| domain.nth(place)))
}
