//! Finds the character that a block names, and which of its fields the block shows.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::calculator::Form;
use super::dependencies::{Dependency, DependencyFinder};
use super::resolver::{Line, Resolver, Scope};
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span, Suggestion, abridge};
use crate::directive::errors::{Checked, Errors, all};
use crate::directive::parse::{
    CalculatorSpec, CharacterSheet, CharacterSpec, InputSpec, LetSpec, plain_name, written_name,
};
use crate::formula::syntax::{self, Name, Syntax, words};
use crate::formula::{Context, DefId, Definition, Expression, Program};
use crate::hash::fingerprint;

/// The variable that holds a character's constant. No expression can spell it.
pub(in crate::directive) const STARTING_VALUES: &str = "(character)";

/// A wiki's characters, as the readers of one language see them.
#[derive(Default)]
pub struct Characters {
    declared: Vec<Arc<CharacterSheet>>,
    /// The blocks with `show:` that give this language its labels. The first for a character counts.
    translated: Vec<Arc<CharacterSheet>>,
}

impl Characters {
    /// `all` are the wiki's `character` blocks, and `translated` those in the translations of one language.
    pub fn new<'a>(
        all: impl IntoIterator<Item = &'a Arc<CharacterSheet>>,
        translated: impl IntoIterator<Item = &'a Arc<CharacterSheet>>,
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
    pub(super) fn bind(
        &self,
        spec: &mut CalculatorSpec,
        lets: &mut Vec<LetSpec>,
        block: &Excerpt,
        scope: Scope,
    ) -> Checked<()> {
        let Some(character) = &spec.character else { return Ok(()) };
        let sheet = self.sheet_of(character, scope)?;
        let mut shown = BTreeSet::from_iter(0..sheet.inputs.len());
        if !character.is_whole {
            // Which fields are read shows only once the lines are resolved, so they are first resolved with all.
            let (mut with_all, mut found) = (lets.clone(), Vec::new());
            spec.show(sheet.narrowed(shown), &mut with_all);
            let form = Resolver::run(scope, &with_all, &mut found, |resolver| resolver.calculator(spec));
            let form =
                form.ok_or_else(|| Errors::from_iter(found.into_iter().map(|it| sheet.offer_field(it, block))))?;
            shown = fields_read(&form, sheet.inputs.len(), scope.program);
        }
        spec.show(sheet.narrowed(shown), lets);
        Ok(())
    }

    /// Refuses a result that reads a character other than its calculator's, since it would ignore what a reader has entered.
    pub(super) fn refuse_starting_values(&self, form: &Form, program: &Program) -> Checked<()> {
        let reached = if self.declared.is_empty() { Vec::new() } else { program.reach(form.uses().iter()).0 };
        let mut errors = Vec::new();
        for character in reached.into_iter().map(|id| program.definition(id)) {
            let Some(sheet) = self.declaration(character) else { continue };
            let fields = Vec::from_iter(sheet.inputs.iter().map(InputSpec::name));
            let mut finder = DependencyFinder::new(program, Some((character.id, &fields)));
            for line in form.lines() {
                errors.extend(finder.of(&line.expression.body, 0).into_iter().filter_map(|found| match found {
                    Dependency::StartingValues(span) => Some(stuck_at_the_start(character, span, form, line)),
                    Dependency::Variable(_) => None,
                }));
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(Errors::from_iter(errors)) }
    }

    /// Refuses each character that a `formula` block of this file names in its `show:` line.
    pub fn refuse_as_formulas(&self, file: FileId, program: &Program) -> Vec<Diagnostic> {
        let refuse = |&(span, id): &(Span, DefId)| {
            let name = self.declaration(program.definition(id))?.plain_name();
            let help = format!("show it in a `character` block, with the line `show: {name}`");
            Some(Diagnostic::error(span, format!("`{name}` is a character, and no formula")).help(help))
        };
        program.shown_by(file).into_iter().flat_map(|shown| &shown.calls).filter_map(refuse).collect()
    }

    fn declaration(&self, constant: &Definition) -> Option<&CharacterSheet> {
        self.declared.iter().find(|sheet| sheet.name.span == constant.span).map(Arc::as_ref)
    }

    /// The declared sheet, with its labels for this block and the name under which it is stored.
    fn sheet_of(&self, character: &CharacterSpec, scope: Scope) -> Checked<CharacterSheet> {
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
        let mut sheet = self.declaration(definition).ok_or_else(|| self.unknown(name, scope.game))?.clone();

        let is_of_it = |it: &&Arc<CharacterSheet>| {
            definition_of(&it.name, &it.game, program).is_some_and(|it| it.id == definition.id)
        };
        if let Some(translated) = self.translated.iter().find(is_of_it) {
            sheet.relabel(translated);
        }
        if let Some(own) = own.filter(|own| !own.is_declared) {
            all(own.inputs.iter().map(|input| sheet.require_field(&input.variable.syntax.name)))?;
            sheet.relabel(own);
        }
        // Two games may each have a `hero`, and a reader's level in one is not that in the other.
        let is_namesake =
            |other: &Arc<CharacterSheet>| other.game != sheet.game && other.plain_name() == definition.name;
        let is_shared = self.declared.iter().any(|other| other.remember.is_none() && is_namesake(other));
        let usual = if is_shared { definition.qualified_name() } else { definition.name.clone() };
        sheet.remember.get_or_insert(usual);
        Ok(sheet)
    }

    fn unknown(&self, name: &Syntax, game: &str) -> Diagnostic {
        let typed = written_name(name);
        let written = |sheet: &Arc<CharacterSheet>| match sheet.game.is_empty() || sheet.game == game {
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

/// Of a form's first inputs, those that its results, its other inputs and its curve depend on.
fn fields_read(form: &Form, fields: usize, program: &Program) -> BTreeSet<usize> {
    let (mut finder, mut found) = (DependencyFinder::new(program, None), BTreeSet::new());
    for input in &form.inputs[fields..] {
        input.variable.domain.iter().for_each(|it| _ = it.form.map(|part| found.extend(finder.of(part, fields))));
        found.extend(input.start.iter().flat_map(|start| finder.of(&start.body, fields)));
    }
    found.extend(form.lines().flat_map(|line| finder.of(&line.expression.body, fields)));
    let swept = form.x.iter().map(|x| x.0).filter(|&x| x < fields);
    found.into_iter().filter_map(Dependency::variable).chain(swept).collect()
}

/// `span` is where the character is named.
fn stuck_at_the_start(character: &Definition, span: Span, form: &Form, line: &Line) -> Diagnostic {
    let name = &character.name;
    let written = if character.game == form.game { name.clone() } else { character.qualified_name() };
    let help = match form.character {
        Some(_) => format!("a calculator answers for one character; give it inputs of its own for `{name}`"),
        None => format!("add the line `character: {written}` to the calculator"),
    };
    Diagnostic::error(span, format!("here `{name}` holds its starting values, whatever a reader enters"))
        .related(line.text.span, "this calculator reads it")
        .help(help)
}

impl CharacterSheet {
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
            if let Some(theirs) = theirs(input).filter(|theirs| !theirs.choices.is_empty()) {
                input.choices.clone_from(&theirs.choices);
            }
        }
    }

    /// Where an error is about a field's bare name, says how a calculator reads that field.
    fn offer_field(&self, error: Diagnostic, block: &Excerpt) -> Diagnostic {
        let is_field = |word: &str| self.inputs.iter().any(|input| input.name() == word);
        let words = words(block);
        let bare = words.windows(2).find(|it| it[1].1.span == error.span && is_field(it[1].0) && it[0].0 != ".");
        let meant = bare.map(|it| Suggestion::new(it[1].0, format!("{}.{}", self.plain_name(), it[1].0)));
        error.suggest(meant)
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
    pub(super) fn show(&mut self, sheet: CharacterSheet, lets: &mut Vec<LetSpec>) {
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
