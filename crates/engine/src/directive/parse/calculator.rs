//! `calculator`: inputs, the lines that read them, and the input that a live chart runs along.

use super::block::{Block, BlockLine};
use super::keys;
use super::line::{LineSpec, VariableSpec, or_help};
use crate::diagnostic::{Diagnostic, Excerpt, abridge, did_you_mean};
use crate::directive::errors::{Checked, all, both};
use crate::formula::syntax::{Syntax, line};

pub struct CalculatorSpec {
    /// The block without its comments.
    pub text: String,
    /// Each with what follows its `at`.
    pub inputs: Vec<(VariableSpec, Option<Syntax>)>,
    pub lines: Vec<LineSpec>,
    /// The place of the input that `x` names, and the label of that line.
    pub x: Option<(usize, Option<Excerpt>)>,
    pub remember: Option<String>,
}

pub(super) fn calculator(mut block: Block, text: String) -> Checked<CalculatorSpec> {
    let (inputs, lines) =
        both(block.require_all(keys::INPUT, "level = 1..20"), block.require_all(keys::Y, "dice(level, 6)"))?;
    let (inputs, lines) = both(all(inputs.into_iter().map(input)), all(lines.into_iter().map(LineSpec::of)))?;
    let names: Vec<&str> = inputs.iter().map(|(variable, _)| variable.name()).collect();
    if let Some(again) = (1..names.len()).find(|&place| names[..place].contains(&names[place])) {
        let message = format!("there is already an input `{}`", abridge(names[again]));
        return Err(Diagnostic::error(inputs[again].0.syntax.span, message).into());
    }
    let x = block.take(keys::CURVE).map(|line| curve(line, &names)).transpose()?;
    let remember = block.take(keys::REMEMBER).map(|line| line.text().text().to_owned());
    Ok(CalculatorSpec { text, inputs, lines, x, remember })
}

fn input(BlockLine { label, value, .. }: BlockLine) -> Result<(VariableSpec, Option<Syntax>), Diagnostic> {
    let example = "write `input: level`, `input: level = 1..20` or `input: level = 1..20 at 5`";
    let (syntax, start) = line::input(&value).map_err(|error| or_help(error, example))?;
    Ok((VariableSpec { label, syntax }, start))
}

fn curve(line: BlockLine, names: &[&str]) -> Result<(usize, Option<Excerpt>), Diagnostic> {
    let place = match line::names(&line.value).as_deref() {
        Ok([only]) => names.iter().position(|name| *name == only.text),
        _ => None,
    };
    place.map(|place| (place, line.label)).ok_or_else(|| {
        Diagnostic::error(line.value.whole(), "in a calculator, `x` names one of the inputs")
            .help(format!("the inputs are {}", abridge(&names.join(", "))))
            .maybe_help(did_you_mean(line.value.text(), names.iter().copied()))
    })
}
