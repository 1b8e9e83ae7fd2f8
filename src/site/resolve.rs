//! The resolve phase: the formulas of all pages become one program.

use rayon::prelude::*;

use super::{Error, Report};
use crate::diagnostic::{Diagnostic, LocatedDiagnostic, Severity, abridge, did_you_mean};
use crate::formula::{Block, CallLog, GameVersions, Program};
use crate::wiki::{Config, Loaded, PageFile};

pub(crate) struct Resolved {
    /// Its data tables have moved to the program.
    pub(crate) loaded: Loaded,
    pub(crate) program: Program,
    /// All that the phases so far have found.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// As many as there are files, until the compute phase knows better.
    pub(super) pages: usize,
    /// Where the compute phase notes the calls that pages make.
    pub(super) call_log: Option<CallLog>,
    shown_as: String,
}

impl Resolved {
    pub(super) fn new(mut loaded: Loaded, mut diagnostics: Vec<Diagnostic>, shown_as: String) -> Self {
        let (blocks, found): (Vec<_>, Vec<_>) = loaded.files.par_iter().map(|file| parse_blocks(file)).unzip();
        diagnostics.extend(found.into_iter().flatten());
        let blocks = blocks.into_iter().flatten().collect();
        let games = loaded.config.games.iter();
        let versions = games.map(|(name, game)| GameVersions {
            game: name.clone(),
            versions: game.versions.clone(),
            default: game.default,
        });
        let program =
            Program::with_versions(blocks, std::mem::take(&mut loaded.tables), versions.collect(), &mut diagnostics);
        diagnostics.extend(unknown_sources(&program, &loaded.config));
        Self { pages: loaded.files.len(), loaded, program, diagnostics, call_log: None, shown_as }
    }

    /// No pages and no definitions, for an expression that stands alone.
    pub(super) fn empty() -> Self {
        let program = Program::new(Vec::new(), Vec::new(), &mut Vec::new());
        Self {
            loaded: Loaded::default(),
            program,
            diagnostics: Vec::new(),
            pages: 0,
            call_log: None,
            shown_as: String::new(),
        }
    }

    /// Sorts diagnostics by place, with paths as the user would type them.
    pub(crate) fn locate(&self, diagnostics: Vec<Diagnostic>) -> Vec<LocatedDiagnostic> {
        self.loaded
            .sources
            .diagnose(diagnostics)
            .into_iter()
            .map(|diagnostic| diagnostic.under(&self.shown_as))
            .collect()
    }

    /// Fails if the diagnostics so far stop the run.
    pub(super) fn verdict(&self, strict: bool) -> Result<(), Error> {
        let mildest_fault = if strict { Severity::Warning } else { Severity::Error };
        let fails = self.diagnostics.iter().any(|diagnostic| diagnostic.severity <= mildest_fault);
        if fails { Err(Error::Invalid(self.report())) } else { Ok(()) }
    }

    pub(super) fn report(&self) -> Report {
        Report::new(self.locate(self.diagnostics.clone()), self.pages)
    }
}

fn parse_blocks(page: &PageFile) -> (Vec<Block>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let directives = page.document.outline.directives.iter();
    let formulas = directives.filter(|directive| directive.is_formula());
    let blocks = formulas.map(|formula| Block::parse(&page.game, formula.text.clone(), &mut diagnostics)).collect();
    (blocks, diagnostics)
}

fn unknown_sources<'a>(program: &'a Program, config: &'a Config) -> impl Iterator<Item = Diagnostic> + 'a {
    let citations = program.definitions().iter().flat_map(|definition| &definition.citations);
    citations.filter(|citation| !config.sources.contains_key(&citation.source)).map(|citation| {
        let name = abridge(&citation.source);
        let help = did_you_mean(&citation.source, config.sources.keys().map(String::as_str)).unwrap_or_else(|| {
            format!("add `[sources.{name}]` to sourcedive.toml, with a `repository` and a `commit`")
        });
        Diagnostic::error(citation.span, format!("unknown source `{name}`")).help(help)
    })
}
