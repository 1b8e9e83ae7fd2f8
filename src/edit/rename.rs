//! Gives a formula or a character another name, in its definition, its uses and the links to its anchor.

use super::character::keep_stored_name;
use super::survey::{FileSurvey, Intent, NameTarget, WikiSurvey};
use super::{Edits, Refusal, Views, address, is_name_letter};
use crate::diagnostic::{Excerpt, FileId, Span, abridge, did_you_mean};
use crate::formula::{Definition, Mention, Program, TokenKind, builtin_signatures, identifier, tokens};
use crate::site::Memo;
use crate::wiki::decode::composed;
use crate::wiki::links::Lead;

/// `old` may leave out its game if only one has the name. `memo` must be a lasting one.
pub(crate) fn rename(views: &Views, old: &str, new: &str, memo: &Memo) -> Result<Edits, Refusal> {
    views.check_settings()?;
    let (view, new) = (views.with_drafts(), composed(new.to_owned()));
    let definition = find(&view.program, &composed(old.to_owned()))?;
    let new = new.strip_prefix(&format!("{}.", definition.game)).unwrap_or(&new);
    check_name(&view.program, definition, new)?;

    let (survey, sources, mut edits) = (WikiSurvey::of(views), &view.loaded.sources, Edits::default());
    let old = NameTarget::of(Mention::Formula(definition.id), view).expect("a formula has a meaning");
    let unsure = survey.0.values().filter(|file| file.may_hide(&old.name)).flat_map(|file| file.errors.clone());
    if let unsure @ [_, ..] = &Vec::from_iter(unsure)[..] {
        let refusal = Refusal::new(format!("nothing was changed, since an error may hide a use of `{}`", old.name));
        return Err(refusal.showing(view.locate(unsure.to_vec())));
    }
    for own in survey.0.values() {
        for (span, _) in own.names.iter().filter(|(_, meaning)| meaning.is_same(&old)) {
            edits.replace(sources, *span, new);
        }
        let is_named = |lead: &Lead| formula_at(lead, views).is_some_and(|it| it.id == definition.id);
        for (link, _) in own.links.iter().filter(|(_, lead)| lead.as_ref().is_some_and(is_named)) {
            for written in address::written(&own.file, sources.text(own.file.file), link) {
                let start = written.rfind("def.").map_or(written.len(), |at| at + "def.".len());
                edits.replace(sources, written.span(start..written.len()), new);
            }
        }
        let tried = format!("playground.html?try={}", definition.qualified_name());
        let tries = own.links.iter().filter(|(link, _)| link.target.ends_with(&tried) && !link.is_full_address());
        for written in tries.flat_map(|(link, _)| address::written(&own.file, sources.text(own.file.file), link)) {
            edits.replace(sources, written.span(written.len() - old.name.len()..written.len()), new);
        }
        let anchor = format!("#def.{}", old.name);
        for alias in own.file.front.names.iter().filter(|it| own.file.path == old.path && it.ends_with(&anchor)) {
            edits.replace(sources, alias.span(alias.len() - old.name.len()..alias.len()), new);
        }
    }
    keep_stored_name(&views.published, definition, &mut edits);
    let name = |meaning: &NameTarget| if meaning.is_same(&old) { new.to_owned() } else { meaning.name.clone() };
    survey.confirm(views, edits, &Intent { path: &str::to_owned, name: &name }, memo)
}

/// The formula whose anchor a link leads to. A page has the anchors of its own formulas and of its parts'.
pub(crate) fn formula_at<'v>(lead: &Lead, views: &'v Views) -> Option<&'v Definition> {
    let name = lead.anchor.trim_start_matches("user-content-").strip_prefix("def.")?;
    let (view, file) = views.page_file(lead.file?)?;
    let of = |file: FileId| view.program.definitions_of(file).iter().find(|definition| definition.name == name);
    let mut parts = Vec::from_iter(view.loaded.files.iter().filter(|part| part.is_part()));
    parts.sort_by_key(|part| part.game != file.game);
    of(file.original).or_else(|| parts.iter().find_map(|part| of(part.file)))
}

fn find<'p>(program: &'p Program, written: &str) -> Result<&'p Definition, Refusal> {
    let namesakes = Vec::from_iter(program.definitions().filter(|definition| definition.name == written));
    let all = |definitions: &[&Definition]| Vec::from_iter(definitions.iter().map(|it| it.qualified_name()));
    match (program.formula_named("", &identifier(written)), &namesakes[..]) {
        (Some(id), _) => Ok(program.definition(id)),
        (None, [only]) => Ok(only),
        (None, []) => {
            let names = Vec::from_iter(program.definitions().flat_map(|it| [it.qualified_name(), it.name.clone()]));
            let help = did_you_mean(written, names.iter().map(String::as_str));
            let help = help.unwrap_or_else(|| "name it with its game, as in `moss.hit_chance`".to_owned());
            Err(Refusal::new(format!("the wiki has no formula `{}`", abridge(written))).help(help))
        }
        (None, _) => Err(Refusal::new(format!("several games have a formula `{written}`"))
            .help(format!("write `{}`", all(&namesakes).join("` or `")))),
    }
}

fn check_name(program: &Program, old: &Definition, new: &str) -> Result<(), Refusal> {
    let taken = |by: String| Err(Refusal::new(format!("the name `{new}` is taken by {by}")));
    let words = tokens(&Excerpt::new(FileId::default(), 0, new));
    if !matches!(&words[..], [word] if word.kind == TokenKind::Name && word.bytes.len() == new.len()) {
        let help = "use letters, digits and `_`, start with a letter, and take no keyword and no die such as `d6`";
        Err(Refusal::new(format!("`{}` cannot be the name of a formula", abridge(new))).help(help))
    } else if let Some(other) = program.formula_named(&old.game, new) {
        taken(format!("the formula `{}`", program.definition(other).qualified_name()))
    } else if builtin_signatures().any(|(name, _)| name == new) {
        taken("a built-in function".to_owned())
    } else if old.is_constant && !program.table_versions(&old.game, new).is_empty() {
        taken("a data table".to_owned())
    } else {
        Ok(())
    }
}

impl FileSurvey {
    /// Whether the file has an error, and code with the word `name` whose meaning is not known.
    fn may_hide(&self, name: &str) -> bool {
        let (outline, front) = (&self.file.document.outline, &self.file.front);
        let single = [&front.each, &front.title, &front.description, &front.slug, &front.row_order].into_iter();
        let of_rows = single.flatten().chain(&front.categories).chain(&front.names).filter(|_| front.each.is_some());
        let mut code = (outline.directives.iter().map(|it| &it.text))
            .chain(outline.sections.iter().map(|it| &it.header))
            .chain(outline.fills.iter().map(|it| &it.text))
            .chain(outline.includes.iter().map(|it| &it.text))
            .chain(of_rows);
        let is_known = |word: Span| self.names.iter().any(|(span, _)| *span == word);
        let has_unknown = |text: &Excerpt| {
            let words = text.split(|letter| !is_name_letter(letter));
            let mut starts = words.filter(|&word| word == name).map(|it| it.as_ptr().addr() - text.as_ptr().addr());
            starts.any(|start| !is_known(text.span(start..start + name.len())))
        };
        !self.errors.is_empty() && code.any(has_unknown)
    }
}
