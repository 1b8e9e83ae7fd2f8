//! `calculator`: inputs, the lines that read them, and the input that a live chart runs along.

use super::block::{Block, BlockLine};
use super::keys;
use super::line::{LineSpec, VariableSpec, or_help};
use super::sheet::{self, CharacterSheet};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::directive::errors::{Checked, all, both};
use crate::formula::syntax::{Syntax, line, parser};

pub struct CalculatorSpec {
    /// The block without its comments.
    pub text: String,
    pub character: Option<CharacterSpec>,
    pub inputs: Vec<InputSpec>,
    pub lines: Vec<LineSpec>,
    /// What the `x` line names, and its label.
    pub x: Option<(Excerpt, Option<Excerpt>)>,
    pub remember: Option<String>,
}

pub struct CharacterSpec {
    pub name: Syntax,
    /// Whether the block is a `character`, which shows every field and reads each by its own name.
    pub is_whole: bool,
    /// A `character` block's own lines at first. Resolving puts the fields that are shown in their place.
    pub sheet: Option<CharacterSheet>,
}

#[derive(Clone)]
pub struct InputSpec {
    pub variable: VariableSpec,
    /// What follows its `at`.
    pub start: Option<Syntax>,
    /// The nearest `group` above it.
    pub group: Option<Excerpt>,
    /// The `choice` lines below it.
    pub choices: Vec<ChoiceSpec>,
    pub(super) key: Span,
    /// What follows the colon.
    pub(super) text: Excerpt,
}

/// `choice "Label": value`, which says how a drop-down shows that value.
#[derive(Clone)]
pub struct ChoiceSpec {
    pub label: Excerpt,
    pub value: Syntax,
    /// What follows the colon.
    pub(super) text: Excerpt,
}

impl InputSpec {
    pub fn name(&self) -> &str {
        self.variable.name()
    }
}

/// `text` is the block without its comments.
pub(super) fn calculator(mut block: Block, text: String) -> Checked<CalculatorSpec> {
    let name = block.take(keys::CHARACTER).map(|line| sheet::character_name(&line)).transpose()?;
    let has_inputs = name.is_some() || block.first_of(&[keys::INPUT]).is_some();
    let inputs = if has_inputs { inputs(&mut block) } else { Err(block.missing(keys::INPUT, "level = 1..20").into()) };
    let lines = block.require_all(keys::Y, "dice(level, 6)").map_err(Into::into);
    let (inputs, lines) = both(inputs, lines.and_then(|lines| all(lines.into_iter().map(LineSpec::of))))?;
    let remember = block.take(keys::REMEMBER).map(|line| line.text().text().to_owned());
    let character = name.map(|name| CharacterSpec { name, is_whole: false, sheet: None });
    Ok(CalculatorSpec { text, character, inputs, lines, x: curve(&mut block), remember })
}

/// A `character` block is a calculator whose inputs are all the character's, and which may have no results.
pub(super) fn character(mut block: Block, sheet: CharacterSheet, text: String) -> Checked<CalculatorSpec> {
    let lines = all(block.take_all(&[keys::Y]).into_iter().map(LineSpec::of))?;
    if lines.is_empty() && block.first_of(&[keys::CURVE]).is_some() {
        return Err(block.missing(keys::Y, "dice(level, 6)").into());
    }
    let character = Some(CharacterSpec { name: sheet.name.clone(), is_whole: true, sheet: Some(sheet) });
    Ok(CalculatorSpec { text, character, inputs: Vec::new(), lines, x: curve(&mut block), remember: None })
}

/// Takes the `input`, `choice` and `group` lines.
pub(super) fn inputs(block: &mut Block) -> Checked<Vec<InputSpec>> {
    let mut lines = block.take_all(&[keys::GROUP, keys::INPUT, keys::CHOICE]).into_iter().peekable();
    let (mut inputs, mut group) = (Vec::new(), None);
    while let Some(line) = lines.next() {
        if line.key == keys::INPUT {
            let choices = Vec::from_iter(std::iter::from_fn(|| lines.next_if(|next| next.key == keys::CHOICE)));
            inputs.push(input(line, choices, group.clone()));
        } else if line.key == keys::CHOICE {
            inputs.push(Err(Diagnostic::error(line.span, "a `choice` stands below the `input` that has it")));
        } else if lines.peek().is_some_and(|next| next.key == keys::INPUT) {
            group = Some(line.text());
        } else {
            let help = "a `group` is a heading for the `input` lines below it";
            inputs.push(Err(Diagnostic::error(line.span, "this group has no inputs").help(help)));
        }
    }
    let inputs = all(inputs)?;
    let is_repeat = |&place: &usize| inputs[..place].iter().any(|earlier| earlier.name() == inputs[place].name());
    if let Some(again) = (1..inputs.len()).find(is_repeat).map(|place| &inputs[place]) {
        let message = format!("there is already an input `{}`", abridge(again.name()));
        return Err(Diagnostic::error(again.variable.syntax.span, message).into());
    }
    Ok(inputs)
}

fn input(line: BlockLine, choices: Vec<BlockLine>, group: Option<Excerpt>) -> Result<InputSpec, Diagnostic> {
    let BlockLine { label, value, span, .. } = line;
    let example = "write `input: level`, `input: level = 1..20` or `input: level = 1..20 at 5`";
    let (syntax, start) = line::input(&value).map_err(|error| or_help(error, example))?;
    let choices = choices.into_iter().map(choice).collect::<Result<_, _>>()?;
    Ok(InputSpec { variable: VariableSpec { label, syntax }, start, group, choices, key: span, text: value })
}

fn choice(BlockLine { label, value, span, .. }: BlockLine) -> Result<ChoiceSpec, Diagnostic> {
    let example = "write `choice \"Two hands\": \"two_hand\"`";
    let label = label.ok_or_else(|| Diagnostic::error(span, "a `choice` needs a label").help(example))?;
    Ok(ChoiceSpec { label, value: parser::expression(&value).map_err(|error| or_help(error, example))?, text: value })
}

fn curve(block: &mut Block) -> Option<(Excerpt, Option<Excerpt>)> {
    block.take(keys::CURVE).map(|line| (line.value, line.label))
}
