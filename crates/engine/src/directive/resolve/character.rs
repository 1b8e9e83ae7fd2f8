//! Finds the character that a block names, and which of its fields the block shows.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::calculator::Form;
use super::dependencies::{Dependency, DependencyFinder};
use super::resolver::{Resolver, Scope};
use crate::diagnostic::{Diagnostic, Span, Suggestion, abridge};
use crate::directive::errors::{Checked, Errors, all};
use crate::directive::parse::{CalculatorSpec, CharacterSpec, InputSpec, LetSpec, Sheet, plain_name, written_name};
use crate::formula::syntax::{self, Name, Syntax};
use crate::formula::{Context, Definition, Expression, Program};
use crate::hash::fingerprint;

/// The variable that holds a character's constant. No expression can spell it.
pub(in crate::directive) const STARTING_VALUES: &str = "(character)";

/// A wiki's characters, as the readers of one language see them.
#[derive(Default)]
pub struct Characters {
    declared: Vec<Arc<Sheet>>,
    /// The blocks with `show:` that give this language its labels. The first for a character counts.
    translated: Vec<Arc<Sheet>>,
}

impl Characters {
    /// `all` are the wiki's `character` blocks, and `translated` those in the translations of one language.
    pub fn new<'a>(
        all: impl IntoIterator<Item = &'a Arc<Sheet>>,
        translated: impl IntoIterator<Item = &'a Arc<Sheet>>,
    ) -> Self {
        Self {
            declared: all.into_iter().filter(|sheet| sheet.is_declared).cloned().collect(),
            translated: translated.into_iter().filter(|sheet| !sheet.is_declared).cloned().collect(),
        }
    }

    /// Of all that a calculator takes from them, wherever in their files they stand.
    pub fn fingerprint(&self) -> u64 {
        let sheets = self.declared.iter().chain(&self.translated).map(|sheet| {
            let groups = sheet.inputs.iter().map(|input| input.group.as_deref());
            (&sheet.game, sheet.text(), &sheet.remember, Vec::from_iter(groups))
        });
        fingerprint(Vec::from_iter(sheets))
    }

    /// Gives a calculator the fields that it shows, and the `let` line that makes a record of them.
    pub(super) fn bind(&self, spec: &mut CalculatorSpec, lets: &mut Vec<LetSpec>, scope: Scope) -> Checked<()> {
        let Some(character) = &spec.character else { return Ok(()) };
        let (definition, sheet) = self.sheet_of(character, scope)?;
        let (is_whole, named_at) = (character.is_whole, character.name.span);
        let fields: Vec<&str> = sheet.inputs.iter().map(InputSpec::name).collect();

        // Which fields are read shows only once the lines are resolved, so they are first resolved with all.
        let (mut with_all, mut found) = (lets.clone(), Vec::new());
        spec.show(sheet.narrowed((0..fields.len()).collect()), &mut with_all);
        let form = Resolver::run(scope, &with_all, &mut found, |resolver| resolver.calculator(spec));
        let read = fields_read(&form.ok_or_else(|| Errors::from_iter(found))?, definition, &fields, scope.program)?;
        if !is_whole && read.is_empty() {
            return Err(Diagnostic::error(named_at, format!("no result reads a field of `{}`", definition.name))
                .help(format!("read one, or remove this line; the fields are {}", abridge(&fields.join(", "))))
                .into());
        }
        spec.show(sheet.narrowed(if is_whole { (0..fields.len()).collect() } else { read }), lets);
        Ok(())
    }

    /// The declared sheet, with its labels for this block and the name under which it is stored.
    fn sheet_of<'p>(&self, character: &CharacterSpec, scope: Scope<'p>) -> Checked<(&'p Definition, Sheet)> {
        let (name, program) = (&character.name, scope.program);
        if value_of(name, scope.game, program).is_err_and(|errors| errors.is_empty()) {
            return Err(Errors::default());
        }
        let definition = definition_of(name, scope.game, program).ok_or_else(|| self.unknown(name, scope.game))?;
        let own = character.sheet.as_ref();
        if own.is_some_and(|own| own.is_declared && name.span != definition.span) {
            // The program has reported that the name is defined twice.
            return Err(Errors::default());
        }
        let declared = self.declared.iter().find(|sheet| sheet.name.span == definition.span);
        let mut sheet = Sheet::clone(declared.ok_or_else(|| self.unknown(name, scope.game))?);

        let is_of_it =
            |it: &&Arc<Sheet>| definition_of(&it.name, &it.game, program).is_some_and(|it| it.id == definition.id);
        if let Some(translated) = self.translated.iter().find(is_of_it) {
            sheet.relabel(translated);
        }
        if let Some(own) = own.filter(|own| !own.is_declared) {
            all(own.inputs.iter().map(|input| sheet.require_field(&input.variable.syntax.name)))?;
            sheet.relabel(own);
        }
        // Two games may each have a `hero`, and a reader's level in one is not that in the other.
        let is_namesake = |other: &Arc<Sheet>| other.game != sheet.game && other.plain_name() == definition.name;
        let is_shared = self.declared.iter().any(|other| other.remember.is_none() && is_namesake(other));
        let usual = if is_shared { definition.qualified_name() } else { definition.name.clone() };
        sheet.remember.get_or_insert(usual);
        Ok((definition, sheet))
    }

    fn unknown(&self, name: &Syntax, game: &str) -> Diagnostic {
        let typed = written_name(name);
        let written = |sheet: &Arc<Sheet>| match sheet.game.is_empty() || sheet.game == game {
            true => sheet.plain_name().to_owned(),
            false => format!("{}.{}", sheet.game, sheet.plain_name()),
        };
        let names: Vec<String> = self.declared.iter().map(written).collect();
        let help = match names.is_empty() {
            true => format!("declare it in a `character` block, with the line `name: {}`", plain_name(name)),
            false => format!("the characters are {}", abridge(&names.join(", "))),
        };
        Diagnostic::error(name.span, format!("there is no character `{}`", abridge(&typed)))
            .help(help)
            .suggest(Suggestion::nearest(&typed, names.iter().map(String::as_str)))
    }
}

/// The errors are empty where the name's constant has a mistake of its own.
pub(super) fn value_of(name: &Syntax, game: &str, program: &Program) -> Result<Expression, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    program.resolve(name.clone(), Context { game, ..Context::default() }, &mut errors).ok_or(errors)
}

fn definition_of<'p>(name: &Syntax, game: &str, program: &'p Program) -> Option<&'p Definition> {
    Some(program.definition(value_of(name, game, program).ok()?.uses.calls.first()?.1))
}

/// The places of the fields that the results, the other inputs and the curve depend on.
fn fields_read(form: &Form, character: &Definition, fields: &[&str], program: &Program) -> Checked<BTreeSet<usize>> {
    let (mut finder, mut found) = (DependencyFinder::new(program, Some((character.id, fields))), BTreeSet::new());
    for input in &form.inputs[fields.len()..] {
        input
            .variable
            .domain
            .iter()
            .for_each(|domain| _ = domain.form.map(|part| found.extend(finder.of(part, fields.len()))));
        found.extend(input.start.iter().flat_map(|start| finder.of(&start.body, fields.len())));
    }
    found.extend(form.lines().flat_map(|line| finder.of(&line.expression.body, fields.len())));
    found.extend(form.x.iter().filter(|x| x.0 < fields.len()).map(|x| Dependency::Variable(x.0)));
    let place = |dependency| match dependency {
        Dependency::Variable(place) => Ok(place),
        Dependency::StartingValues(span) => Err(stuck_at_the_start(&character.name, span, form)),
    };
    all(found.into_iter().map(place)).map(BTreeSet::from_iter)
}

fn stuck_at_the_start(name: &str, span: Span, form: &Form) -> Diagnostic {
    let error = Diagnostic::error(span, format!("here `{name}` holds its starting values, whatever a reader enters"))
        .help(format!("give the formula a parameter, and pass it `{name}` from the calculator's line"));
    form.lines().take(1).fold(error, |error, line| error.related(line.text.span, "this calculator reads it"))
}

impl Sheet {
    /// Takes the labels and groups of `other`. The order stays, since an input may read those above it.
    fn relabel(&mut self, other: &Self) {
        let theirs = |input: &InputSpec| other.inputs.iter().find(|theirs| theirs.name() == input.name());
        let group_of = |input: &InputSpec| {
            let fellows = self.inputs.iter().filter(|it| it.group.as_deref() == input.group.as_deref());
            let known = [input].into_iter().chain(fellows).find_map(|it| theirs(it)?.group.clone());
            known.or_else(|| input.group.clone())
        };
        let groups: Vec<_> = self.inputs.iter().map(group_of).collect();
        for (input, group) in self.inputs.iter_mut().zip(groups) {
            let label = theirs(input).and_then(|theirs| theirs.variable.label.clone());
            (input.variable.label, input.group) = (label.or(input.variable.label.take()), group);
        }
    }

    fn require_field(&self, name: &Name) -> Result<(), Diagnostic> {
        let fields = || self.inputs.iter().map(InputSpec::name);
        fields().any(|field| field == name.text).then_some(()).ok_or_else(|| {
            Diagnostic::error(name.span, format!("`{}` has no input `{}`", self.plain_name(), abridge(&name.text)))
                .suggest(Suggestion::nearest(&name.text, fields()))
        })
    }
}

impl CalculatorSpec {
    /// Makes the inputs of `sheet` its first, and puts `let: hero = {...hero, level = level}` before `lets`.
    pub(super) fn show(&mut self, sheet: Sheet, lets: &mut Vec<LetSpec>) {
        let Some(character) = &mut self.character else { return };
        character.sheet = Some(sheet);
        let (name, span) = (character.name.clone(), character.name.span);
        let field = |(input, variable): (&InputSpec, String)| {
            (Name { text: input.name().to_owned(), span }, Syntax { form: syntax::Form::Name(variable), span })
        };
        let fields = self.fields().iter().zip(self.input_names()).map(field).collect();
        let bound = Name { text: plain_name(&name).to_owned(), span };
        let start = Syntax { form: syntax::Form::Name(STARTING_VALUES.to_owned()), span };
        lets.insert(0, (bound, Syntax { form: syntax::Form::Record(Some(Box::new(start)), fields), span }));
    }

    /// The character's inputs that it shows.
    pub(super) fn fields(&self) -> &[InputSpec] {
        self.character.as_ref().and_then(|it| it.sheet.as_ref()).map_or(&[], |sheet| &sheet.inputs)
    }

    /// Of the fields and then its own inputs. No expression can spell `hero.level` as one name, so a field hides none
    /// of the calculator's or the page's.
    pub(super) fn input_names(&self) -> Vec<String> {
        let prefix = self.character.as_ref().filter(|it| !it.is_whole).map(|it| format!("{}.", plain_name(&it.name)));
        let fields = self.fields().iter().map(|field| format!("{}{}", prefix.as_deref().unwrap_or(""), field.name()));
        fields.chain(self.inputs.iter().map(|input| input.name().to_owned())).collect()
    }
}
