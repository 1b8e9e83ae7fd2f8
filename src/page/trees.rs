//! Each file's directives, parsed and resolved for all the pages that show them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use super::RowFiles;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, MOST_ERRORS};
use crate::directive::{
    Bindings, Characters, Compiled, Condition, Each, Include, Scope, Template, fingerprint_of_rule,
};
use crate::formula::{Program, Uses};
use crate::wiki::markdown::{Directive, DirectiveKind, LinkKind, SectionKind};
use crate::wiki::{Language, Loaded, PageFile};

pub(super) enum Header {
    If(Condition),
    For(Each),
}

/// Each list is numbered as that of the file's outline. What has an error is `None`.
#[derive(Default)]
pub(super) struct ResolvedFile {
    pub(super) directives: Vec<Option<Compiled>>,
    pub(super) sections: Vec<Option<Header>>,
    pub(super) fills: Vec<Option<Template>>,
    pub(super) includes: Vec<Option<(Vec<String>, Bindings)>>,
    /// The names around the file, and those within each section. They are unknown within a `:::for` that has an error.
    outer: Vec<String>,
    within: Vec<Option<Vec<String>>>,
    rules: OnceLock<Vec<u64>>,
}

impl ResolvedFile {
    /// By which the languages of a page know a directive of `file`.
    pub(super) fn rule(&self, file: &PageFile, number: usize) -> u64 {
        let rule = |directive: &Directive| match directive.kind {
            DirectiveKind::Computed(kind) => {
                fingerprint((fingerprint_of_rule(kind, &directive.text), &file.game, self.names(directive.section)))
            }
            DirectiveKind::Formula { .. } => 0,
        };
        self.rules.get_or_init(|| file.document.outline.directives.iter().map(rule).collect())[number]
    }

    fn names(&self, section: Option<usize>) -> Option<Vec<String>> {
        section.map_or_else(|| Some(self.outer.clone()), |section| self.within[section].clone())
    }
}

impl Header {
    pub(super) fn uses(&self) -> Vec<&Uses> {
        match self {
            Self::If(condition) => condition.uses(),
            Self::For(each) => each.uses(),
        }
    }
}

/// What computing a file reads.
pub(super) struct FileInputs {
    /// Of its text, and of the formulas and tables that it reaches.
    pub(super) hash: u64,
    /// The links that may be embeds, by their numbers in the outline.
    pub(super) embeds: Vec<usize>,
    /// Likewise its includes, each with the names that it passes.
    pub(super) includes: Vec<(usize, Vec<String>)>,
}

/// What is known of a file with one list of names.
#[derive(Default)]
struct Resolution {
    /// Only where several pages will ask, since most files make one page and their trees are large.
    kept: Option<Arc<ResolvedFile>>,
    inputs: Option<Arc<FileInputs>>,
    diagnostics: Vec<Diagnostic>,
}

type Resolutions = FxHashMap<(FileId, Vec<String>), Resolution>;

pub(crate) struct FileTrees<'w> {
    wiki: &'w Loaded,
    program: &'w Program,
    /// For each language.
    characters: Vec<Characters>,
    resolutions: Mutex<Resolutions>,
}

impl<'w> FileTrees<'w> {
    pub(crate) fn new(wiki: &'w Loaded, program: &'w Program) -> Self {
        let declaring = Vec::from_iter(wiki.files.iter().filter(|file| !file.characters.is_empty()));
        let in_language = |language: &Arc<Language>| {
            let translations =
                declaring.iter().filter(|file| !language.is_original() && file.language.number == language.number);
            let all = declaring.iter().flat_map(|file| &file.characters);
            Characters::new(all, translations.flat_map(|file| &file.characters))
        };
        let characters = wiki.config.languages.iter().map(in_language).collect();
        Self { wiki, program, characters, resolutions: Mutex::default() }
    }

    /// `is_shared` says that other pages will ask for it too.
    pub(super) fn get(&self, file: &PageFile, names: Vec<String>, is_shared: bool) -> Arc<ResolvedFile> {
        let key = (file.file, names);
        if let Some(kept) = self.resolutions().get(&key).and_then(|known| known.kept.clone()) {
            return kept;
        }
        let mut resolver = FileResolver { trees: self, file, diagnostics: Vec::new(), errors: 0 };
        let resolved = Arc::new(resolver.file(&key.1));
        let mut all = self.resolutions();
        let known = all.entry(key).or_default();
        (known.kept, known.diagnostics) = (is_shared.then(|| resolved.clone()), resolver.diagnostics);
        resolved
    }

    pub(super) fn inputs(&self, file: &PageFile, names: Vec<String>) -> Arc<FileInputs> {
        let key = (file.file, names);
        if let Some(inputs) = self.resolutions().get(&key).and_then(|known| known.inputs.clone()) {
            return inputs;
        }
        let ResolvedFile { directives, sections, fills, includes, .. } = &*self.get(file, key.1.clone(), false);
        let defined = self.program.definitions_of(file.file).iter().map(|definition| &definition.uses);
        let shown = defined.chain(self.program.shown_by(file.file)).map(|uses| Some(vec![uses]));
        let items = (directives.iter().map(|it| it.as_ref().map(|it| Vec::from_iter(it.uses()))))
            .chain(sections.iter().map(|it| it.as_ref().map(Header::uses)))
            .chain(fills.iter().map(|it| it.as_ref().map(Template::uses)))
            .chain(includes.iter().map(|it| it.as_ref().map(|(_, lets)| lets.uses())));
        let items: Vec<Option<Vec<&Uses>>> = items.chain(shown).collect();
        let meanings =
            items.iter().map(|uses| uses.as_ref().map(|uses| Vec::from_iter(uses.iter().map(|it| it.names()))));
        let reached = self.program.fingerprint(items.iter().flatten().flatten().copied());
        let links = file.document.outline.links.iter().zip(0..);
        let inputs = Arc::new(FileInputs {
            hash: fingerprint((
                file.file,
                self.wiki.sources.hash(file.file),
                &key.1,
                Vec::from_iter(meanings),
                reached,
                directives
                    .iter()
                    .flatten()
                    .any(Compiled::has_character)
                    .then(|| self.characters[file.language.number].fingerprint()),
            )),
            embeds: links.filter_map(|(link, nth)| (link.kind == LinkKind::WikiImage).then_some(nth)).collect(),
            includes: includes.iter().zip(0..).filter_map(|(it, nth)| Some((nth, it.as_ref()?.0.clone()))).collect(),
        });
        self.resolutions().entry(key).or_default().inputs = Some(inputs.clone());
        inputs
    }

    /// Finds the names in a part that no `include` names, though a page may embed it.
    pub(crate) fn resolve_unless_included(&self, part: &PageFile) {
        if !self.resolutions().keys().any(|(file, _)| *file == part.file) {
            self.get(part, Vec::new(), false);
        }
    }

    /// The mistakes in the files that are wanted, whether or not a page has asked for them.
    pub(crate) fn diagnostics_of(&self, row_files: &RowFiles, is_wanted: &dyn Fn(FileId) -> bool) -> Vec<Diagnostic> {
        let (parts, files): (Vec<_>, Vec<_>) = self.wiki.files.iter().partition(|file| file.is_part());
        let parts: FxHashMap<&str, _> = parts.into_iter().map(|file| (file.path.as_str(), file.file)).collect();
        // A part is checked with the names of each `include`, and its mistakes say where that stands.
        let mut included_at = FxHashMap::default();
        for file in &self.wiki.files {
            for include in &file.document.outline.includes {
                let Some(&part) = include.path(&file.path).and_then(|path| parts.get(path.as_str())) else { continue };
                let Some(parsed) = Include::parse(&include.text, &mut Vec::new()) else { continue };
                let names = parsed.names().into_iter().map(str::to_owned).collect();
                included_at.entry((part, names)).or_insert(include.page.whole());
            }
        }
        let own_names = |file| Vec::from_iter(row_files.get(&file).map(|header| header.variable.clone()));
        let keys = files.into_iter().map(|file| (file.file, own_names(file.file))).chain(included_at.keys().cloned());
        let unchecked: Vec<_> = keys.filter(|key| is_wanted(key.0) && !self.resolutions().contains_key(key)).collect();
        unchecked.into_par_iter().for_each(|(file, names)| _ = self.get(self.wiki.file(file), names, false));

        let all = self.resolutions();
        let mut faulty = Vec::from_iter(all.iter().filter(|(_, known)| !known.diagnostics.is_empty()));
        faulty.sort_unstable_by_key(|(key, _)| *key);
        let explain = |key, diagnostic: &Diagnostic| match included_at.get(key).filter(|_| diagnostic.related.is_none())
        {
            Some(&include) => diagnostic.clone().related(include, "included here"),
            None => diagnostic.clone(),
        };
        faulty.into_iter().flat_map(|(key, known)| known.diagnostics.iter().map(move |it| explain(key, it))).collect()
    }

    fn resolutions(&self) -> MutexGuard<'_, Resolutions> {
        self.resolutions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct FileResolver<'a> {
    trees: &'a FileTrees<'a>,
    file: &'a PageFile,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl FileResolver<'_> {
    fn file(&mut self, outer: &[String]) -> ResolvedFile {
        let outline = &self.file.document.outline;
        let mut resolved = ResolvedFile { outer: outer.to_vec(), ..ResolvedFile::default() };
        for section in &outline.sections {
            let around = resolved.names(section.parent);
            let is_if = section.kind == SectionKind::If;
            let header = self.item(&section.header, &around, |text, scope, found| match section.kind {
                SectionKind::If => Condition::new(text, scope, found).map(Header::If),
                SectionKind::For => Each::new(text, scope, found).map(Header::For),
            });
            resolved.within.push(match &header {
                Some(Header::For(each)) => around.map(|names| [names, vec![each.variable().to_owned()]].concat()),
                Some(Header::If(_)) | None => around.filter(|_| is_if),
            });
            resolved.sections.push(header);
        }
        let characters = &self.trees.characters[self.file.language.number];
        for directive in &outline.directives {
            let kind = match directive.kind {
                DirectiveKind::Computed(kind) => Some(kind),
                DirectiveKind::Formula { .. } => None,
            };
            let compile = |text: &Excerpt, scope: Scope, found: &mut _| {
                Compiled::with_characters(kind?, text, scope, characters, found)
            };
            resolved.directives.push(self.item(&directive.text, &resolved.names(directive.section), compile));
        }
        for fill in &outline.fills {
            resolved.fills.push(self.item(&fill.text, &resolved.names(fill.section), Template::new));
        }
        for include in &outline.includes {
            let item = self.item(&include.text, &resolved.names(include.section), |text, scope, found| {
                let include = Include::parse(text, found)?;
                Some((include.names().into_iter().map(str::to_owned).collect(), include.resolve(scope, found)?))
            });
            resolved.includes.push(item);
        }
        self.diagnostics.extend(characters.refuse_as_formulas(self.file.file, self.trees.program));
        resolved
    }

    fn item<T>(
        &mut self,
        text: &Excerpt,
        names: &Option<Vec<String>>,
        resolve: impl FnOnce(&Excerpt, Scope, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Option<T> {
        let names = names.as_ref().filter(|_| self.errors < MOST_ERRORS)?;
        let (before, variables) = (self.diagnostics.len(), Vec::from_iter(names.iter().map(String::as_str)));
        let FileTrees { wiki, program, .. } = self.trees;
        let scope = Scope { program, game: &self.file.game, variables: &variables, thousands: wiki.config.thousands };
        let resolved = resolve(text, scope, &mut self.diagnostics);
        self.errors += self.diagnostics[before..].iter().filter(|diagnostic| diagnostic.is_error()).count();
        self.diagnostics.extend((self.errors >= MOST_ERRORS).then(|| Diagnostic::too_many(text.whole())));
        resolved
    }
}
