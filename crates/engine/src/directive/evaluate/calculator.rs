//! `calculator`: its inputs, and its results and curve at one setting of them. The browser calls these too.

use std::sync::Arc;

use super::axis::Axis;
use super::computed::{Body, Calculator, Figure, Input, LineResult};
use super::figure::is_drawable;
use super::line::{blame, joined};
use super::spread::with_spread;
use super::sweep::{self, Series};
use super::template::optional_text;
use super::variable::nearest_in;
use crate::diagnostic::{Cause, Diagnostic};
use crate::directive::errors::{Checked, all};
use crate::directive::format::Formatted;
use crate::directive::resolve::{Form, ResolvedInput, STARTING_VALUES};
use crate::formula::{Domain, Evaluator, Value};

/// Each is an option of a drop-down in the page.
const MOST_CHOICES: u64 = 10_000;
const MOST_CURVE_POINTS: u64 = 101;

impl Form {
    /// `scope` has the values of all the outer variables. Everywhere else, `outer` has only those that are named.
    pub(super) fn evaluate(
        self: &Arc<Self>,
        title: Option<String>,
        evaluator: &mut Evaluator,
        scope: &[Value],
    ) -> Checked<Calculator> {
        let mut outer: Vec<Value> = self.outer.iter().map(|&(_, place)| scope[place].clone()).collect();
        if let Some(character) = &self.character {
            outer.extend(evaluator.eval_value(&character.start, &[])?.constant().cloned());
        }
        let inputs = self.inputs_with(true, evaluator, &outer, &mut |_, input| input.start.clone())?;
        let (names, values) = (self.names(), starts(&inputs));
        let results = all(self.lines.iter().enumerate().map(|(place, y)| {
            self.answer(place, evaluator, &inputs, &outer).map_err(|error| blame(error, y.line.span(), &names, &values))
        }))?;
        Ok(Calculator {
            versions: evaluator.versions(),
            title,
            game: self.game.clone(),
            form: self.clone(),
            curve: self.curve(evaluator, &inputs, &outer)?,
            outer: self
                .outer
                .iter()
                .map(|(name, _)| name.clone())
                .chain([STARTING_VALUES.to_owned()])
                .zip(outer)
                .collect(),
            inputs,
            results,
            x: self.x.as_ref().map(|x| x.0),
            remember: self.remember.clone(),
        })
    }

    /// Each input in turn gets its domain from the values chosen so far, and `choose` then gives its `start`.
    pub fn inputs(
        &self,
        evaluator: &mut Evaluator,
        outer: &[Value],
        choose: &mut dyn FnMut(usize, &Input) -> Value,
    ) -> Result<Vec<Input>, Diagnostic> {
        self.inputs_with(false, evaluator, outer, choose)
    }

    /// The result of one `y` line.
    pub fn answer(
        &self,
        place: usize,
        evaluator: &mut Evaluator,
        inputs: &[Input],
        outer: &[Value],
    ) -> Result<LineResult, Diagnostic> {
        let line = self.lines[place].filled(evaluator, outer)?;
        with_spread(line, false, evaluator, &joined(&starts(inputs), outer))
    }

    /// The lines that are numbers, along the input that `x` names. A point that fails is left out.
    pub fn curve(
        &self,
        evaluator: &mut Evaluator,
        inputs: &[Input],
        outer: &[Value],
    ) -> Result<Option<Figure>, Diagnostic> {
        let Some((swept, label)) = &self.x else { return Ok(None) };
        let input = &inputs[*swept];
        let label = optional_text(label.as_ref(), evaluator, outer)?.unwrap_or_else(|| input.label.clone());
        let x = Axis::sampled(label, &input.variable, &input.domain, MOST_CURVE_POINTS, self.thousands);
        let x = x.with_labels(&input.choice_labels);
        let lines =
            self.lines.iter().map(|y| Ok(Series { line: y.filled(evaluator, outer)?.text.clone(), runs: Vec::new() }));
        let mut series: Vec<Series> = lines.collect::<Result<_, Diagnostic>>()?;
        for point in 0..x.len() {
            let wanted = |place: usize, domain: &Domain| match &inputs[place] {
                _ if place == *swept => x.item(point),
                held if held.is_dependent => nearest_in(domain, &held.start),
                held => held.start.clone(),
            };
            let values = unless_failed(self.setting(inputs, wanted, evaluator, outer))?;
            for (line, Series { runs, .. }) in self.lines().zip(&mut series) {
                let formatted = evaluator.recorded(|evaluator| {
                    values.as_ref().map_or(Ok(None), |values| unless_failed(line.evaluate(evaluator, values)))
                });
                sweep::extend(runs, &x, point, formatted?.filter(is_drawable).unwrap_or_else(Formatted::missing));
            }
        }
        series.retain(|series| series.results().any(|formatted| formatted.number().is_some()));
        let body = (!series.is_empty()).then_some(Body::Lines { x, series });
        Ok(body.map(|body| Figure::new(body, self.inputs[*swept].variable.span, self.thousands, self.uses().clone())))
    }

    /// The values for the lines where each input is what `wanted` picks from its domain there.
    pub fn setting(
        &self,
        inputs: &[Input],
        mut wanted: impl FnMut(usize, &Domain) -> Value,
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<Vec<Value>, Diagnostic> {
        let mut values = Vec::with_capacity(inputs.len() + outer.len());
        for (place, input) in inputs.iter().enumerate() {
            let moved = input.is_dependent.then(|| self.domain(&values, evaluator, outer)).transpose()?;
            values.push(wanted(place, moved.as_ref().unwrap_or(&input.domain)));
        }
        values.extend_from_slice(outer);
        Ok(values)
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.inputs.iter().map(|input| &*input.variable.name).collect()
    }

    /// Of the input that follows `earlier`.
    fn domain(&self, earlier: &[Value], evaluator: &mut Evaluator, outer: &[Value]) -> Result<Domain, Diagnostic> {
        let ResolvedInput { variable, is_dependent, .. } = &self.inputs[earlier.len()];
        let domain = variable.domain(evaluator, &joined(earlier, outer)).map_err(|diagnostic| match is_dependent {
            true => diagnostic.note(super::line::setting(&self.names(), earlier)),
            false => diagnostic,
        })?;
        if matches!(domain, Domain::Choices(_)) && domain.count() > MOST_CHOICES {
            let message = format!("this makes {} choices, past the limit of {MOST_CHOICES}", domain.count());
            return Err(Diagnostic::error(variable.span, message));
        }
        Ok(domain)
    }

    /// Only `is_strict`ly is a start outside its domain an error, since a reader may move the bounds past it.
    fn inputs_with(
        &self,
        is_strict: bool,
        evaluator: &mut Evaluator,
        outer: &[Value],
        choose: &mut dyn FnMut(usize, &Input) -> Value,
    ) -> Result<Vec<Input>, Diagnostic> {
        let (mut inputs, mut earlier) = (Vec::with_capacity(self.inputs.len()), Vec::new());
        for (place, ResolvedInput { variable, start, is_dependent, group, .. }) in self.inputs.iter().enumerate() {
            let domain = self.domain(&earlier, evaluator, outer)?;
            let start = match start {
                Some(start) => {
                    let odds = evaluator.eval(start, &joined(&earlier, outer))?;
                    let nearest = |value| (!is_strict).then(|| nearest_in(&domain, value));
                    let value = odds.constant().and_then(|value| domain.member(value).or_else(|| nearest(value)));
                    value
                        .ok_or_else(|| Diagnostic::error(start.span(), "an input starts at one value of its domain"))?
                }
                None => {
                    let defaults = variable.parameters.iter().map(|&(id, at)| evaluator.parameter_default(id, at));
                    let defaults: Vec<Option<Value>> = defaults.collect::<Result<_, _>>()?;
                    defaults.iter().flatten().find_map(|value| domain.member(value)).unwrap_or_else(|| domain.nth(0))
                }
            };
            let label = optional_text(variable.label.as_ref(), evaluator, outer)?;
            let label = label.unwrap_or_else(|| Input::readable(variable.name.rsplit('.').next().unwrap_or_default()));
            let (group, is_dependent) = (optional_text(group.as_ref(), evaluator, outer)?, *is_dependent);
            let choice_labels = self.choice_labels(place, (&domain, &start), is_strict, evaluator, outer)?;
            let variable = variable.name.clone();
            let mut input = Input { label, group, variable, domain, choice_labels, start, is_dependent };
            input.start = choose(place, &input);
            earlier.push(input.start.clone());
            inputs.push(input);
        }
        Ok(inputs)
    }
}

fn starts(inputs: &[Input]) -> Vec<Value> {
    inputs.iter().map(|input| input.start.clone()).collect()
}

/// Past the work limit every later point would fail too, and a trap is a mistake wherever it lies.
fn unless_failed<T>(result: Result<T, Diagnostic>) -> Result<Option<T>, Diagnostic> {
    match result {
        Err(diagnostic) if matches!(diagnostic.cause, Cause::WorkLimit | Cause::Trap) => Err(diagnostic),
        other => Ok(other.ok()),
    }
}

impl Input {
    /// `max_hp` and `maxHp` read "Max hp". Capitals that stand together stay, as in `baseDV`.
    pub fn readable(name: &str) -> String {
        let letters: Vec<char> = name.chars().collect();
        let mut spaced = String::new();
        for (at, &letter) in letters.iter().enumerate() {
            let starts_word = letter.is_uppercase() && at > 0 && letters[at - 1].is_lowercase();
            spaced.extend(starts_word.then_some(' '));
            match letter {
                '_' => spaced.push(' '),
                _ if starts_word && letters.get(at + 1).is_some_and(|next| next.is_lowercase()) => {
                    spaced.extend(letter.to_lowercase());
                }
                _ => spaced.push(letter),
            }
        }
        let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut letters = words.chars();
        letters.next().map_or_else(|| name.to_owned(), |first| first.to_uppercase().chain(letters).collect())
    }
}
