//! The order of the phases, and the library's face.
//!
//! The phases are load, resolve, compute, render and write. Each gives values and diagnostics, and
//! changes nothing that came before it.

mod compute;
mod error;
mod eval;
mod output;
mod report;
mod resolve;
mod threads;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::compute::Purpose;
pub(crate) use self::compute::{Computation, Memory};
pub use self::error::Error;
pub use self::eval::{Distribution, Probability, Value};
use self::output::Output;
pub use self::report::Report;
pub(crate) use self::resolve::Resolved;
pub(crate) use self::threads::{in_pool, with_stack};
use crate::render::{self, Sink};
use crate::wiki;

/// Hears of each page that a phase finishes: the phase's name, and how many pages there are.
type Observer = Arc<dyn Fn(&'static str, usize) + Send + Sync>;

/// A folder with Markdown pages in `content/`. Each operation reads the files afresh.
#[derive(Clone)]
pub struct Wiki {
    root: PathBuf,
    /// What diagnostics put before each path.
    shown_as: String,
    base_url: Option<String>,
    strict: bool,
    observer: Observer,
}

impl Wiki {
    /// Finds the wiki at `root`, without reading it yet.
    ///
    /// # Errors
    ///
    /// [`Error::NotAWiki`] if there is no `content` folder, or none of the name that `sourcedive.toml` gives it.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Error> {
        let root = root.as_ref().to_owned();
        if !root.join(wiki::Config::peek(&root).content).is_dir() {
            return Err(Error::NotAWiki(root));
        }
        let shown_as = root.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Self { root, shown_as, base_url: None, strict: false, observer: Arc::new(|_, _| ()) })
    }

    /// Whether a warning fails [`check`](Self::check) and [`build`](Self::build) as an error does.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Checks all that [`build`](Self::build) does, and writes nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] with every diagnostic, if any is an error.
    pub fn check(&self) -> Result<Report, Error> {
        self.render_into(&|_, _| ())
    }

    /// Writes the site to `output`. Only files that an earlier build wrote are replaced or removed.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check), and when the output cannot be written. The last site then stays.
    pub fn build(&self, output: impl AsRef<Path>) -> Result<Report, Error> {
        let folder = output::resolve(&self.root, output.as_ref())?;
        in_pool(|| {
            let computation = self.compute_pages(Purpose::Build)?;
            let output = Output::open(folder)?;
            let report = self.render(computation, &|path, bytes| output.add(path, &bytes))?;
            output.commit().map(|()| report)
        })
    }

    /// The exact distribution of an expression, which may use the wiki's formulas and data tables.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the expression has an error, or the pages that it needs have one.
    pub fn eval(&self, expression: &str) -> Result<Distribution, Error> {
        eval::eval(Some(self), expression)
    }

    /// Overrides the configuration's, with an address that `Config::parse_base_url` gave.
    pub(crate) fn base_url(self, base_url: Option<String>) -> Self {
        Self { base_url, ..self }
    }

    pub(crate) fn shown_as(self, shown_as: String) -> Self {
        Self { shown_as, ..self }
    }

    pub(crate) fn observed(self, observer: impl Fn(&'static str, usize) + Send + Sync + 'static) -> Self {
        Self { observer: Arc::new(observer), ..self }
    }

    /// The phases up to resolve.
    pub(crate) fn resolve(&self) -> Result<Resolved, Error> {
        let resolved = in_pool(|| self.resolve_names());
        resolved.verdict(false)?;
        Ok(resolved)
    }

    /// The phases up to compute. Overturned claims leave every number known, so they fail only its `verdict`.
    pub(crate) fn compute(&self) -> Result<Computation, Error> {
        let computation = in_pool(|| Computation::new(self.resolve_names(), Purpose::Compare, &|_| ()));
        if computation.has_mistakes() {
            computation.verdict()?;
        }
        Ok(computation)
    }

    /// The phases up to render.
    pub(crate) fn render_into(&self, sink: Sink) -> Result<Report, Error> {
        in_pool(|| self.render(self.compute_pages(Purpose::Build)?, sink))
    }

    /// As [`render_into`](Self::render_into), without evaluating what `memory` has from the build before.
    pub(crate) fn render_again(&self, memory: &mut Memory, sink: Sink) -> Result<Report, Error> {
        in_pool(|| self.render(self.compute_pages(Purpose::Serve(memory))?, sink))
    }

    fn resolve_names(&self) -> Resolved {
        let mut diagnostics = Vec::new();
        let mut loaded = wiki::load(&self.root, &mut diagnostics);
        loaded.config.base_url = self.base_url.clone().or(loaded.config.base_url);
        Resolved::new(loaded, diagnostics, self.shown_as.clone())
    }

    fn compute_pages(&self, purpose: Purpose) -> Result<Computation, Error> {
        let computation = Computation::new(self.resolve_names(), purpose, &|pages| (self.observer)("Computing", pages));
        computation.resolved.verdict(self.strict)?;
        Ok(computation)
    }

    fn render(&self, mut computation: Computation, sink: Sink) -> Result<Report, Error> {
        let Resolved { loaded, program, .. } = &computation.resolved;
        let Computation { routes, contents, publication, .. } = &computation;
        let counted = |path: &str, bytes| {
            sink(path, bytes);
            if path.ends_with(".html") {
                (self.observer)("Rendering", routes.pages().len());
            }
        };
        let mut diagnostics = computation.with_recomputing(|recompute| {
            render::site(&render::Input { wiki: loaded, program, routes, contents, publication, recompute }, &counted)
        });
        let copy = |&file: &usize| {
            let (asset, mut found) = (&loaded.assets[file], Vec::new());
            asset.bytes(&mut found).into_iter().for_each(|bytes| sink(&asset.path, bytes));
            found
        };
        diagnostics.par_extend(publication.files.par_iter().flat_map_iter(copy));
        let left_out = loaded.assets.len() - publication.files.len();
        computation.resolved.diagnostics.append(&mut diagnostics);
        let report =
            computation.resolved.verdict(self.strict).map(|()| computation.resolved.report().leaving_out(left_out));
        // Freeing a large wiki takes a twentieth of its build, and nobody need wait for that.
        rayon::spawn(move || drop(computation));
        report
    }
}

impl fmt::Debug for Wiki {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wiki").field("root", &self.root).field("strict", &self.strict).finish_non_exhaustive()
    }
}
