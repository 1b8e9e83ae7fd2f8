//! Each file's directives, parsed and resolved for all the pages that show them.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pages::RowHeader;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, MOST_ERRORS};
use crate::directive::{Bindings, Compiled, Condition, Each, Include, Scope, Template, fingerprint};
use crate::formula::{Program, Uses};
use crate::wiki::markdown::{DirectiveKind, SectionKind};
use crate::wiki::{Loaded, PageFile};

/// Something that a page can evaluate. It is `None` where it has an error, which is reported already.
pub(super) struct Item<T> {
    pub(super) resolved: Option<T>,
    /// Equal for equal text with equal names, wherever in its file the text stands.
    pub(super) fingerprint: u64,
}

#[expect(clippy::large_enum_variant, reason = "a file has one for each of its few sections")]
pub(super) enum Header {
    If(Condition),
    For(Each),
}

/// Each list is numbered as that of the file's outline.
#[derive(Default)]
pub(super) struct ResolvedFile {
    pub(super) directives: Vec<Item<Compiled>>,
    pub(super) sections: Vec<Item<Header>>,
    pub(super) fills: Vec<Item<Template>>,
    pub(super) includes: Vec<Item<(Vec<String>, Bindings)>>,
}

impl Header {
    pub(super) fn uses(&self) -> Vec<&Uses> {
        match self {
            Self::If(condition) => condition.uses(),
            Self::For(each) => each.uses(),
        }
    }
}

/// What is known of a file with one list of names.
struct Resolution {
    /// From the second time that it is asked for, since most files make one page and their trees are large.
    kept: Option<Arc<ResolvedFile>>,
    diagnostics: Vec<Diagnostic>,
}

type Resolutions = FxHashMap<(FileId, Vec<String>), Resolution>;

pub(super) struct Files<'w> {
    wiki: &'w Loaded,
    program: &'w Program,
    resolutions: Mutex<Resolutions>,
}

impl<'w> Files<'w> {
    pub(super) fn new(wiki: &'w Loaded, program: &'w Program) -> Self {
        Self { wiki, program, resolutions: Mutex::default() }
    }

    /// Comes before the pages, so that a part's mistakes can say where it is included.
    pub(super) fn check_parts(&self) {
        let parts = self.wiki.files.iter().filter(|file| file.is_part());
        let parts: FxHashMap<&str, &PageFile> = parts.map(|file| (file.path.as_str(), &**file)).collect();
        for file in &self.wiki.files {
            for include in &file.document.outline.includes {
                let Some(part) = include.path(&file.path).and_then(|path| parts.get(path.as_str())) else { continue };
                let Some(parsed) = Include::parse(&include.text, &mut Vec::new()) else { continue };
                let names = parsed.names().into_iter().map(str::to_owned).collect();
                self.resolve(part, names, |diagnostic| match diagnostic.related {
                    Some(_) => diagnostic,
                    None => diagnostic.related(include.page.whole(), "included here"),
                });
            }
        }
    }

    /// Resolves the files that no page has asked for.
    pub(super) fn check_rest(&self, row_files: &FxHashMap<FileId, RowHeader>) {
        self.wiki.files.par_iter().filter(|file| !file.is_part()).for_each(|file| {
            let key = (file.file, Vec::from_iter(row_files.get(&file.file).map(|header| header.variable.clone())));
            let is_checked = self.resolutions().contains_key(&key);
            if !is_checked {
                self.get(file, key.1);
            }
        });
    }

    pub(super) fn get(&self, file: &PageFile, names: Vec<String>) -> Arc<ResolvedFile> {
        self.resolve(file, names, |diagnostic| diagnostic)
    }

    fn resolve(
        &self,
        file: &PageFile,
        names: Vec<String>,
        explain: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Arc<ResolvedFile> {
        let key = (file.file, names);
        if let Some(kept) = self.resolutions().get(&key).and_then(|known| known.kept.clone()) {
            return kept;
        }
        let mut resolver = Resolver { files: self, file, diagnostics: Vec::new(), errors: 0 };
        let resolved = Arc::new(resolver.file(&key.1));
        let diagnostics = resolver.diagnostics.into_iter().map(explain).collect();
        let first = Resolution { kept: None, diagnostics };
        self.resolutions().entry(key).and_modify(|known| known.kept = Some(resolved.clone())).or_insert(first);
        resolved
    }

    fn resolutions(&self) -> MutexGuard<'_, Resolutions> {
        self.resolutions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn finish(self, diagnostics: &mut Vec<Diagnostic>) {
        let mut all = Vec::from_iter(self.resolutions().drain());
        all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        diagnostics.extend(all.into_iter().flat_map(|(_, resolution)| resolution.diagnostics));
    }
}

struct Resolver<'a> {
    files: &'a Files<'a>,
    file: &'a PageFile,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl Resolver<'_> {
    fn file(&mut self, outer: &[String]) -> ResolvedFile {
        let outline = &self.file.document.outline;
        let mut resolved = ResolvedFile::default();
        // The names within each section. They are unknown within a `:::for` that has an error.
        let mut within: Vec<Option<Vec<String>>> = Vec::new();
        let names = |within: &[Option<Vec<String>>], section: Option<usize>| {
            section.map_or_else(|| Some(outer.to_vec()), |section| within[section].clone())
        };
        for section in &outline.sections {
            let around = names(&within, section.parent);
            let is_if = section.kind == SectionKind::If;
            let header =
                self.item(("section", is_if), &section.header, &around, |text, scope, found| match section.kind {
                    SectionKind::If => Condition::new(text, scope, found).map(Header::If),
                    SectionKind::For => Each::new(text, scope, found).map(Header::For),
                });
            within.push(match &header.resolved {
                Some(Header::For(each)) => around.map(|names| [names, vec![each.variable().to_owned()]].concat()),
                Some(Header::If(_)) | None => around.filter(|_| is_if),
            });
            resolved.sections.push(header);
        }
        for directive in &outline.directives {
            let kind = match directive.kind {
                DirectiveKind::Computed(kind) => Some(kind),
                DirectiveKind::Formula { .. } => None,
            };
            let compile = |text: &Excerpt, scope: Scope, found: &mut _| Compiled::new(kind?, text, scope, found);
            resolved.directives.push(self.item(kind, &directive.text, &names(&within, directive.section), compile));
        }
        for fill in &outline.fills {
            resolved.fills.push(self.item("fill", &fill.text, &names(&within, fill.section), Template::new));
        }
        for include in &outline.includes {
            let item = self.item("include", &include.text, &names(&within, include.section), |text, scope, found| {
                let include = Include::parse(text, found)?;
                Some((include.names().into_iter().map(str::to_owned).collect(), include.resolve(scope, found)?))
            });
            resolved.includes.push(item);
        }
        resolved
    }

    fn item<T>(
        &mut self,
        kind: impl Hash,
        text: &Excerpt,
        names: &Option<Vec<String>>,
        resolve: impl FnOnce(&Excerpt, Scope, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Item<T> {
        let (before, span) = (self.diagnostics.len(), text.whole());
        let resolved = names.as_ref().filter(|_| self.errors < MOST_ERRORS).and_then(|names| {
            let variables: Vec<&str> = names.iter().map(String::as_str).collect();
            let Files { wiki, program, .. } = self.files;
            let scope =
                Scope { program, game: &self.file.game, variables: &variables, thousands: wiki.config.thousands };
            let resolved = resolve(text, scope, &mut self.diagnostics);
            self.errors += self.diagnostics[before..].iter().filter(|diagnostic| diagnostic.is_error()).count();
            self.diagnostics.extend((self.errors >= MOST_ERRORS).then(|| Diagnostic::too_many(span)));
            resolved
        });
        let fingerprint = fingerprint((kind, span.file, text.text(), span.end - span.start, names, resolved.is_some()));
        Item { resolved, fingerprint }
    }
}
