//! A wiki's files as they stand at one moment, with their formulas and tables as one program.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Error, Report};
use crate::diagnostic::{Diagnostic, FileId, LocatedDiagnostic, Severity, Suggestion, abridge};
use crate::formula::{Definition, Program};
use crate::wiki::{Config, Loaded};

#[derive(Default)]
pub(crate) struct Resolved {
    pub(crate) loaded: Loaded,
    pub(crate) program: Program,
    /// What reading the files has found.
    pub(super) diagnostics: Vec<Diagnostic>,
    shown_as: String,
}

impl Resolved {
    pub(super) fn new(loaded: Loaded, mut diagnostics: Vec<Diagnostic>, shown_as: String) -> Self {
        let formulas = loaded.files.iter().map(|file| Arc::clone(&file.formulas));
        let (tables, versions) = (loaded.tables.iter().cloned(), loaded.config.game_versions());
        Self { program: Program::lazy(formulas, tables, versions, &mut diagnostics), loaded, diagnostics, shown_as }
    }

    /// All that is wrong with the files and their formulas, which it resolves to find out.
    pub(super) fn mistakes(&self) -> Vec<Diagnostic> {
        let Self { loaded, program, .. } = self;
        let in_formulas =
            loaded.files.par_iter().flat_map_iter(|file| formula_mistakes(program, &loaded.config, file.file));
        [self.diagnostics.clone(), in_formulas.collect()].concat()
    }

    pub(crate) fn errors_in_settings(&self) -> Vec<Diagnostic> {
        let settings = self.loaded.sources.find("sourcedive.toml");
        self.diagnostics.iter().filter(|it| it.is_error() && Some(it.span.file) == settings).cloned().collect()
    }

    /// Sorts diagnostics by place, with paths as the user would type them.
    pub(crate) fn locate(&self, diagnostics: Vec<Diagnostic>) -> Vec<LocatedDiagnostic> {
        let located = self.loaded.sources.diagnose(diagnostics).into_iter();
        located.map(|diagnostic| diagnostic.under(&self.shown_as)).collect()
    }

    /// Fails if the diagnostics stop the run.
    pub(super) fn verdict(&self, diagnostics: Vec<Diagnostic>, pages: usize, strict: bool) -> Result<Report, Error> {
        let fails = fails(&diagnostics, strict);
        let report = Report::new(self.locate(diagnostics), pages);
        if fails { Err(Error::Invalid(report)) } else { Ok(report) }
    }

    /// Fails if a file or a formula has an error.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.verdict(super::in_pool(|| self.mistakes()), self.loaded.files.len(), false).map(drop)
    }
}

pub(super) fn fails(diagnostics: &[Diagnostic], strict: bool) -> bool {
    let mildest_fault = if strict { Severity::Warning } else { Severity::Error };
    diagnostics.iter().any(|diagnostic| diagnostic.severity <= mildest_fault)
}

pub(super) fn formula_mistakes(program: &Program, config: &Config, file: FileId) -> Vec<Diagnostic> {
    let citations = program.definitions_of(file).iter().flat_map(|it| unknown_sources(it, config));
    program.mistakes_in(file).chain(citations).collect()
}

fn unknown_sources<'a>(definition: &'a Definition, config: &'a Config) -> impl Iterator<Item = Diagnostic> + 'a {
    definition.citations.iter().filter(|citation| !config.sources.contains_key(&citation.source)).map(|citation| {
        let name = abridge(&citation.source);
        Diagnostic::error(citation.span, format!("unknown source `{name}`"))
            .help(format!("add `[sources.{name}]` to sourcedive.toml, with a `repository` and a `commit`"))
            .suggest(Suggestion::nearest(&citation.source, config.sources.keys().map(String::as_str)))
    })
}
