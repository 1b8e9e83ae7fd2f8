//! A calculator, resolved. The browser resolves the same text again, and so runs the same code as the build.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::{STARTING_VALUES, value_of};
use super::dependencies::{Dependency, DependencyFinder};
use super::resolver::{LabelledLine, Line, Resolver, Scope, Template, Variable};
use crate::diagnostic::{Diagnostic, Excerpt, Suggestion, abridge};
use crate::directive::errors::{Checked, Errors, all, both};
use crate::directive::parse::{
    CalculatorSpec, CharacterSheet, CharacterSpec, ContentSpec, InputSpec, Kind, LetSpec, Spec, plain_name,
};
use crate::formula::syntax::words;
use crate::formula::{DefId, Expression, Program, Uses};

pub struct Form {
    /// The block without its comments.
    pub text: String,
    /// Only the build knows it.
    pub character: Option<FormCharacter>,
    pub(in crate::directive) game: String,
    pub(in crate::directive) thousands: Option<char>,
    /// The outer variables that the block names, each with its place in the scope.
    pub(in crate::directive) outer: Vec<(String, usize)>,
    /// Whether it is evaluated for many rows.
    pub(in crate::directive) is_repeated: bool,
    pub(in crate::directive) inputs: Vec<ResolvedInput>,
    /// They read the inputs and then `outer`.
    pub(in crate::directive) lines: Vec<LabelledLine>,
    pub(in crate::directive) x: Option<(usize, Option<Template>)>,
    pub(in crate::directive) remember: Option<String>,
    uses: Arc<[Uses]>,
}

/// The character whose fields are a form's first inputs.
pub struct FormCharacter {
    /// Its constant.
    pub id: DefId,
    /// Reads that constant. Its value is the form's last outer variable, so that no setting computes it again.
    pub(in crate::directive) start: Expression,
    /// The name under which it is stored.
    pub remember: String,
    /// How many of the form's inputs are its fields.
    pub inputs: usize,
    pub sheet: SentSheet,
}

/// What the browser needs of a character.
#[derive(Clone, Serialize, Deserialize)]
pub struct SentSheet {
    game: String,
    /// A `character` block with only the fields that are shown.
    text: String,
    /// Whether the form is itself a `character` block.
    pub is_whole: bool,
}

pub struct ResolvedInput {
    /// Its domain and `start` read the earlier inputs and then the outer variables.
    pub variable: Variable,
    pub start: Option<Expression>,
    /// Whether its domain reads an earlier input.
    pub is_dependent: bool,
    pub group: Option<Template>,
    /// The label and the value of each `choice` line. Both read the input itself, and then the outer variables.
    pub choices: Vec<(Template, Expression)>,
}

impl FormCharacter {
    fn new(spec: &CharacterSpec, start: Expression) -> Option<Self> {
        let sheet = spec.sheet.as_ref()?;
        Some(Self {
            id: start.uses.calls.first()?.1,
            start,
            remember: sheet.remember.clone()?,
            inputs: sheet.inputs.len(),
            sheet: SentSheet { game: sheet.game.clone(), text: sheet.text(), is_whole: spec.is_whole },
        })
    }
}

impl Form {
    /// The `y` lines, in the order of a calculator's results.
    pub fn lines(&self) -> impl Iterator<Item = &Arc<Line>> {
        self.lines.iter().map(|y| &y.line)
    }

    pub fn compile(text: &Excerpt, sheet: Option<&SentSheet>, scope: Scope) -> Option<Self> {
        let kind = if sheet.is_some_and(|sheet| sheet.is_whole) { Kind::Character } else { Kind::Calculator };
        let Spec { mut lets, content, .. } = Spec::parse(kind, text).ok()?;
        let ContentSpec::Calculator(mut calculator) = content else { return None };
        if let Some(SentSheet { game, text: inputs, .. }) = sheet {
            calculator.show(CharacterSheet::parse(game, &Excerpt::new(text.whole().file, 0, inputs))?, &mut lets);
        }
        Resolver::run(scope, &lets, &mut Vec::new(), |resolver| resolver.calculator(&calculator))
    }

    /// The places of the inputs that can have a say in one of its lines, leaving aside the bounds that they move.
    pub fn inputs_read(&self, line: &Line, program: &Program) -> Vec<usize> {
        let found = DependencyFinder::new(program, None).of(&line.expression.body, self.inputs.len());
        found.into_iter().filter_map(Dependency::variable).collect()
    }

    /// All the code that it is made of, but for the formulas that it calls.
    pub fn code(&self) -> String {
        [self.character.as_ref().map_or("", |character| &character.sheet.text), &self.text].concat()
    }

    pub fn uses(&self) -> &Arc<[Uses]> {
        &self.uses
    }
}

impl Resolver<'_> {
    pub(super) fn calculator(&mut self, spec: &CalculatorSpec) -> Checked<Form> {
        self.is_drawn = true;
        // A page sends the browser the value of each outer variable, so those that cannot be read are dropped.
        let scope = self.scope;
        let named = scope.variables.iter().zip(0..).filter(|(name, _)| spec.text.contains(**name));
        let (names, places): (Vec<&str>, Vec<usize>) = named.unzip();
        let start = spec.character.as_ref().and_then(|it| value_of(&it.name, scope.game, scope.program).ok());
        self.uses.extend(start.iter().map(|start| start.uses.clone()));
        let constant = start.as_ref().and_then(|start| start.uses.calls.first());
        self.character = constant.zip(self.lets.first()).map(|(call, record)| (call.1, &record.1));
        let kept = [&names[..], spec.character.as_ref().map_or(&[], |_| &[STARTING_VALUES])].concat();
        self.add_outer(&kept[names.len()..]);
        let uses_before = self.uses.len();
        let own = spec.input_names();
        let own: Vec<&str> = own.iter().map(String::as_str).collect();
        let sheet = spec.character.as_ref().and_then(|it| it.sheet.as_ref());
        let mut inputs = sheet.map(|sheet| self.fields(sheet, &own)).transpose()?.unwrap_or_default();
        let (own_inputs, (lines, x)) = self.with_outer(kept, |resolver| {
            let own_inputs = resolver.inputs(&spec.inputs, &own);
            let x = spec
                .x
                .as_ref()
                .map(|(name, label)| both(place_of(name, &own, spec), resolver.text(label.as_ref(), &[])));
            both(own_inputs, both(resolver.lines(&spec.lines, &own, &[]), x.transpose()))
        })?;
        inputs.extend(own_inputs);
        // An input may reach a formula only through a `let` that gives a later input its bound.
        let lets = self.let_values(&own);
        let passed = |(place, input): (usize, ResolvedInput)| {
            let mut variable = input.variable.passed_by(&lines, place);
            variable.parameters.extend(lets.iter().flat_map(|value| value.passed_to(place)));
            // A field starts alike in every calculator, whatever default a formula has for it.
            variable.parameters.retain(|_| place >= spec.fields().len());
            ResolvedInput { variable, ..input }
        };
        Ok(Form {
            text: spec.text.clone(),
            character: spec.character.as_ref().zip(start).and_then(|(it, start)| FormCharacter::new(it, start)),
            game: scope.game.to_owned(),
            thousands: scope.thousands,
            outer: names.into_iter().map(str::to_owned).zip(places).collect(),
            is_repeated: !scope.variables.is_empty(),
            inputs: inputs.into_iter().enumerate().map(passed).collect(),
            lines,
            x,
            remember: spec.remember.clone(),
            uses: self.uses[uses_before..].into(),
        })
    }

    /// A character's inputs mean what they do in its own block, in its own game. `names` are theirs in this one.
    fn fields(&mut self, sheet: &CharacterSheet, names: &[&str]) -> Checked<Vec<ResolvedInput>> {
        let scope = Scope { game: &sheet.game, variables: &[], ..self.scope };
        let lets: Vec<LetSpec> = sheet.lets.iter().map(|(binding, _)| binding.clone()).collect();
        let (own, mut found) = (Vec::from_iter(sheet.inputs.iter().map(InputSpec::name)), Vec::new());
        let resolved = Resolver::run(scope, &lets, &mut found, |resolver| {
            Ok((resolver.inputs(&sheet.inputs, &own)?, std::mem::take(&mut resolver.uses)))
        });
        let (mut inputs, uses) = resolved.ok_or_else(|| Errors::from_iter(found))?;
        self.uses.extend(uses);
        inputs.iter_mut().zip(names).for_each(|(input, name)| input.variable.name = (*name).to_owned());
        Ok(inputs)
    }

    /// `names` end with those of `specs`.
    fn inputs(&mut self, specs: &[InputSpec], names: &[&str]) -> Checked<Vec<ResolvedInput>> {
        let first = names.len() - specs.len();
        all(specs.iter().zip(first..).map(|(spec, place)| self.input(spec, &names[..place])))
    }

    fn input(
        &mut self,
        spec @ InputSpec { variable, start, group, .. }: &InputSpec,
        earlier: &[&str],
    ) -> Checked<ResolvedInput> {
        // In a domain, a table's name means the table even if an input has that name too.
        let Scope { program, game, .. } = self.scope;
        let is_table = |name: &str| !name.contains('.') && program.table(game, name).is_some();
        let earlier: Vec<&str> = earlier.iter().map(|name| if is_table(name) { "" } else { name }).collect();
        let mut is_dependent = false;
        if let Some((form, _)) = &variable.syntax.domain {
            form.map(|part| is_dependent |= self.reads(part, &earlier));
        }
        let (variable, start) = both(self.variable(variable, &earlier), self.optional(start.as_ref(), &earlier))?;
        // A translation's lines join a character's, whose `let` lines they cannot know.
        let choices = self.before_let(0, |resolver| {
            let own = &[spec.name()];
            all(spec.choices.iter().map(|it| both(resolver.label(&it.label, own), resolver.expression(&it.value, own))))
        })?;
        Ok(ResolvedInput { variable, start, is_dependent, group: self.text(group.as_ref(), &[])?, choices })
    }
}

/// Of the input that an `x` line names.
fn place_of(written: &Excerpt, names: &[&str], spec: &CalculatorSpec) -> Result<usize, Diagnostic> {
    let name: String = words(written).into_iter().map(|(word, _)| word).collect();
    let sheet = spec.character.as_ref().filter(|it| it.is_whole).map(|it| format!("{}.", plain_name(&it.name)));
    let name = sheet.and_then(|prefix| name.strip_prefix(&prefix)).unwrap_or(&name);
    names.iter().position(|known| *known == name).ok_or_else(|| {
        Diagnostic::error(written.whole(), "in a calculator, `x` names one of the inputs")
            .help(format!("the inputs are {}", abridge(&names.join(", "))))
            .suggest(Suggestion::nearest(written.text(), names.iter().copied()))
    })
}
