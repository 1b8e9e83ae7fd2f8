//! `character`: a sheet of inputs that calculators share, and the constant that holds its starting values.

use std::collections::BTreeSet;

use super::block::{Block, BlockLine};
use super::calculator::{self, InputSpec};
use super::keys::{self, BlockKind, Kind};
use super::line::{self, LetSpec};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::errors::{Checked, all, both};
use crate::formula::syntax::{DomainForm, Name, Syntax, line::names, parser, without_comments, words};

/// The inputs of a `character` block. With `show:` they have only labels and groups.
#[derive(Clone)]
pub struct CharacterSheet {
    pub(in crate::directive) game: String,
    /// What follows `name:` or `show:`.
    pub(in crate::directive) name: Syntax,
    pub(in crate::directive) is_declared: bool,
    pub(in crate::directive) remember: Option<String>,
    pub(in crate::directive) inputs: Vec<InputSpec>,
    /// Each with its text.
    pub(in crate::directive) lets: Vec<(LetSpec, Excerpt)>,
}

impl CharacterSheet {
    /// Gives nothing for a block with a mistake, which is reported where the block is compiled.
    pub fn parse(game: &str, text: &Excerpt) -> Option<Self> {
        let mut block = Block::parse(BlockKind::Computed(Kind::Character), text).ok()?;
        Some(Self { game: game.to_owned(), ..Self::take(&mut block).ok()? })
    }

    /// Leaves the `let` lines in the block, since its results may read them too.
    pub(super) fn take(block: &mut Block) -> Checked<Self> {
        let (line, remember) = (block.take_all(&[keys::NAME, keys::SHOW]), block.take(keys::REMEMBER));
        let line = match &line[..] {
            [only] => only,
            [] => return Err(block.missing(keys::NAME, "hero").into()),
            [_, second, ..] => {
                let help = "`name` declares a character, and `show` shows one that is declared elsewhere";
                return Err(Diagnostic::error(second.span, "`show` does not go with `name`").help(help).into());
            }
        };
        let is_declared = line.key == keys::NAME;
        if is_declared && block.first_of(&[keys::INPUT]).is_none() {
            return Err(block.missing(keys::INPUT, "level = 1..20").into());
        } else if let Some(remember) = remember.as_ref().filter(|_| !is_declared) {
            return Err(Diagnostic::error(remember.span, "`remember` does not go with `show`")
                .help("a character is stored as its declaration says")
                .into());
        }
        let (name, inputs) = both(character_name(line), calculator::inputs(block))?;
        all(inputs.iter().map(|input| check_domain(input, is_declared)))?;
        let binding = |line: &BlockLine| line::binding(line).map(|binding| (binding, line.value.clone()));
        let lets = all(block.all_of(keys::LET).map(binding))?;
        let remember = remember.map(|line| line.text().text().to_owned());
        Ok(Self { game: String::new(), name, is_declared, remember, inputs, lets })
    }

    /// The name of the record in a calculator's lines.
    pub(in crate::directive) fn plain_name(&self) -> &str {
        plain_name(&self.name)
    }

    /// Only the `wanted` inputs, and the inputs and `let` lines that their domains and starts read.
    pub(in crate::directive) fn narrowed(&self, mut wanted: BTreeSet<usize>) -> Self {
        let mut lets = BTreeSet::new();
        for place in (0..self.inputs.len()).rev() {
            if wanted.contains(&place) {
                let (read_lets, read_names) = self.read_by(&self.inputs[place]);
                wanted.extend((0..place).filter(|&earlier| read_names.contains(self.inputs[earlier].name())));
                lets.extend(read_lets);
            }
        }
        Self {
            inputs: wanted.into_iter().map(|place| self.inputs[place].clone()).collect(),
            lets: lets.into_iter().map(|place| self.lets[place].clone()).collect(),
            ..self.clone()
        }
    }

    /// The places of the `let` lines that an input's line may read, and all the names in those and in it.
    fn read_by<'s>(&'s self, input: &'s InputSpec) -> (BTreeSet<usize>, BTreeSet<&'s str>) {
        let (mut lets, mut names) = (BTreeSet::new(), BTreeSet::from_iter(names_after_the_first(&input.text)));
        for (place, ((name, _), text)) in self.lets.iter().enumerate().rev() {
            if names.contains(name.text.as_str()) {
                lets.insert(place);
                names.extend(names_after_the_first(text));
            }
        }
        (lets, names)
    }

    /// As a block without comments and groups, which the browser parses again.
    pub(in crate::directive) fn text(&self) -> String {
        let code = |text: &Excerpt| without_comments(text).replace('\n', " ");
        let quoted =
            |label: &Excerpt| format!(" \"{}\"", label.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " "));
        let input = |input: &InputSpec| {
            let label = input.variable.label.as_ref().map(quoted).unwrap_or_default();
            let choices = input.choices.iter().map(|it| format!("choice{}: {}\n", quoted(&it.label), code(&it.text)));
            format!("input{label}: {}\n{}", code(&input.text), choices.collect::<String>())
        };
        let lines = self.inputs.iter().map(input).chain(self.lets.iter().map(|it| format!("let: {}\n", code(&it.1))));
        let key = if self.inputs.is_empty() { keys::SHOW } else { keys::NAME };
        format!("{}: {}\n{}", key.name, self.plain_name(), lines.collect::<String>())
    }

    /// The value of a block's `name` line, whatever is wrong with its other lines, and where that line starts.
    pub fn declared_name(block: &Excerpt) -> Option<(Excerpt, u32)> {
        block.split('\n').find_map(|line| {
            let value = line.trim_start().strip_prefix(keys::NAME.name)?.trim_start().strip_prefix(':')?;
            let start = |part: &str| part.as_ptr().addr() - block.as_ptr().addr();
            let name = block.slice(start(value)..start(value) + value.len());
            let [Name { .. }] = names(&name).ok()?[..] else { return None };
            let key = start(line.trim_start());
            Some((name.slice(words(&name)[0].1.bytes.clone()), block.span(key..key).start))
        })
    }

    /// The text of the constant that a `character` block declares, with its spans in the block:
    /// `def hero = let level = input_start({low = 1, high = 30}, 3); {level = level}`.
    ///
    /// After a mistake in the block it has no value, so that its name is known and its readers stay quiet.
    pub fn definition(block: &Excerpt) -> Option<Excerpt> {
        let (name, at) = Self::declared_name(block)?;
        let mut text = GeneratedText { text: block.slice(0..0), at: at as usize };
        text.write("def ");
        text.copy(&name);
        text.write(" =");
        let Some(sheet) = Self::parse("", block) else { return Some(text.text) };
        let mut written = BTreeSet::new();
        for input in &sheet.inputs {
            text.at = input.key.start as usize;
            for place in sheet.read_by(input).0.into_iter().filter(|&place| written.insert(place)) {
                text.write("\n  let ");
                text.copy_words(&sheet.lets[place].1, 0..usize::MAX);
                text.write(";");
            }
            text.start_of(input);
        }
        let fields: Vec<String> = sheet.inputs.iter().map(|input| format!("{0} = {0}", input.name())).collect();
        text.write(&format!("\n  {{{}}}", fields.join(", ")));
        Some(text.text)
    }
}

/// `hero`, or where a character is only named, also `game.hero`.
pub(super) fn character_name(line: &BlockLine) -> Result<Syntax, Diagnostic> {
    let is_name = |syntax: &Syntax| match syntax.as_field() {
        Some((game, _)) => line.key != keys::NAME && game.as_name().is_some(),
        None => syntax.as_name().is_some(),
    };
    parser::expression(&line.value).ok().filter(is_name).ok_or_else(|| {
        Diagnostic::error(line.value.whole(), "a character's name is one word, as a formula's is")
            .help(format!("write `{}: hero`", line.key.name))
    })
}

pub(in crate::directive) fn plain_name(name: &Syntax) -> &str {
    name.as_field().map(|(_, name)| name).or(name.as_name()).unwrap_or_default()
}

pub(in crate::directive) fn written_name(name: &Syntax) -> String {
    let game = name.as_field().and_then(|(game, _)| game.as_name());
    game.map_or_else(|| plain_name(name).to_owned(), |game| format!("{game}.{}", plain_name(name)))
}

fn check_domain(input: &InputSpec, is_declared: bool) -> Result<(), Diagnostic> {
    let (name, syntax) = (input.name(), &input.variable.syntax);
    if is_declared && syntax.domain.is_none() {
        Err(Diagnostic::error(syntax.span, "an input of a character needs a domain")
            .help(format!("give it one here, as in `{name} = 0..100`")))
    } else if !is_declared && (syntax.domain.is_some() || input.start.is_some()) {
        Err(Diagnostic::error(input.text.whole(), "with `show`, an input only gets a label")
            .help(format!("write `input \"Label\": {name}`; its domain and its start stay with the declaration")))
    } else {
        Ok(())
    }
}

/// The first word is the name that the line binds, and one after a dot is a field.
fn names_after_the_first(line: &Excerpt) -> Vec<&str> {
    words(line).windows(2).filter(|pair| pair[0].0 != ".").map(|pair| pair[1].0).collect()
}

/// Code that is partly copied from a block, so that a mistake in it is shown at its line.
struct GeneratedText {
    text: Excerpt,
    /// The place in the file of all that is not copied.
    at: usize,
}

impl GeneratedText {
    fn write(&mut self, code: &str) {
        code.chars().for_each(|letter| self.text.push(self.at, letter.encode_utf8(&mut [0; 4])));
    }

    fn copy(&mut self, from: &Excerpt) {
        for (at, letter) in from.char_indices() {
            self.text.push(from.span(at..at).start as usize, letter.encode_utf8(&mut [0; 4]));
        }
    }

    /// Copies a run of a line's words, with what stands between them.
    fn copy_words(&mut self, line: &Excerpt, wanted: std::ops::Range<usize>) {
        let words = words(line);
        let last = wanted.end.min(words.len()) - 1;
        self.copy(&line.slice(words[wanted.start].1.bytes.start..words[last].1.bytes.end));
    }

    fn start_of(&mut self, InputSpec { variable, start, text, .. }: &InputSpec) {
        let words = words(text);
        // A part may start with a bracket that its span leaves out, so it is found by the word that leads to it.
        let before = |word: &str, part: Span| {
            words.iter().rposition(|it| it.0 == word && it.1.span.start < part.start).unwrap_or(words.len())
        };
        let at = start.as_ref().map_or(words.len(), |start| before("at", start.span));
        self.write("\n  let ");
        self.copy_words(text, 0..1);
        self.write(" = input_start(");
        match variable.syntax.domain.as_ref().map(|domain| &domain.0) {
            Some(DomainForm::Range { high, step, .. }) => {
                let (dots, stride) = (before("..", high.span), step.as_ref().map(|step| before("step", step.span)));
                self.write("{low = ");
                self.copy_words(text, 2..dots);
                self.write(", high = ");
                self.copy_words(text, dots + 1..stride.unwrap_or(at));
                if let Some(stride) = stride {
                    self.write(", step = ");
                    self.copy_words(text, stride + 1..at);
                }
                self.write("}");
            }
            Some(DomainForm::Choices(_)) => self.copy_words(text, 2..at),
            Some(DomainForm::Bool) | None => self.write("[false, true]"),
        }
        if start.is_some() {
            self.write(", ");
            self.copy_words(text, at + 1..words.len());
        }
        // The call then spans the whole line.
        self.text.push(words[words.len() - 1].1.span.end as usize - 1, ")");
        self.write(";");
    }
}
