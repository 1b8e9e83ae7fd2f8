//! The wiki as a whole: its pages and addresses, the memo of their results, the output, and the library's face.

mod build;
mod compute;
mod draft;
mod error;
mod eval;
mod findings;
mod limits;
mod memo;
mod mentions;
mod one_file;
mod output;
mod pages;
mod records;
mod report;
mod resolve;
mod revisions;
mod row_names;
mod rows;
#[cfg(test)]
mod tests;
mod threads;
mod translations;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use self::build::Checked;
pub(crate) use self::compute::{Followers, Site};
pub use self::error::Error;
pub use self::eval::{Distribution, Probability, Value};
pub(crate) use self::memo::Memo;
pub(crate) use self::one_file::{CheckedFile, InlineValue};
pub(crate) use self::output::Journal;
use self::output::Output;
pub(crate) use self::records::Records;
pub use self::report::Report;
pub(crate) use self::resolve::Resolved;
pub(crate) use self::revisions::RevisionError;
pub(crate) use self::threads::{in_pool, with_stack};
use crate::page::Timings;
use crate::wiki::{self, Files};

/// Hears of each page that a pass finishes: the name of the pass, and how many pages there are.
type Observer = Arc<dyn Fn(&'static str, usize) + Send + Sync>;

/// A folder with Markdown pages in `content/`. Each operation reads the files afresh.
#[derive(Clone)]
pub struct Wiki {
    files: Files,
    /// What diagnostics put before each path.
    shown_as: String,
    base_url: Option<String>,
    strict: bool,
    is_timed: bool,
    observer: Observer,
}

impl Wiki {
    /// Finds the wiki at `root`, without reading it yet.
    ///
    /// # Errors
    ///
    /// [`Error::NotAWiki`] if there is no `content` folder, or none of the name that `sourcedive.toml` gives it.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(Files::on_disk(root.as_ref()))
    }

    pub(crate) fn of(files: Files) -> Result<Self, Error> {
        let root = files.root();
        if wiki::Config::lacks_pages(root) {
            return Err(Error::NotAWiki(root.to_owned()));
        }
        let shown_as = root.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Self { files, shown_as, base_url: None, strict: false, is_timed: false, observer: Arc::new(|_, _| ()) })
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
        self.run(|site, checked| site.render(checked, self.strict, &|_, _| ()))
    }

    /// Writes the site to `output`. Only files that an earlier build wrote are replaced or removed.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check), and when the output cannot be written. The last site then stays.
    pub fn build(&self, output: impl AsRef<Path>) -> Result<Report, Error> {
        let folder = output::resolve(self.files.root(), output.as_ref())?;
        self.run(|site, checked| {
            let output = Output::open(folder)?;
            let report = site.render(checked, self.strict, &|path, bytes| output.add(path, &bytes))?;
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

    /// Makes reports list the directives that cost most.
    pub(crate) fn timed(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// The files and the formulas, if they have no error.
    pub(crate) fn resolve(&self) -> Result<Resolved, Error> {
        let resolved = in_pool(|| self.read(None));
        resolved.check().map(|()| resolved)
    }

    /// Takes from `earlier` the files that have not changed since.
    pub(crate) fn read(&self, earlier: Option<&Resolved>) -> Resolved {
        let mut diagnostics = Vec::new();
        let mut loaded = wiki::load(&self.files, earlier.map(|earlier| &earlier.loaded), &mut diagnostics);
        loaded.config.base_url = self.base_url.clone().or(loaded.config.base_url);
        Resolved::new(loaded, diagnostics, self.shown_as.clone())
    }

    /// `render` is only reached without errors.
    fn run(&self, render: impl FnOnce(&Site, &Checked) -> Result<Report, Error> + Send) -> Result<Report, Error> {
        in_pool(|| {
            let (resolved, timings) = (self.read(None), Timings::default());
            let followers = Followers {
                progress: Some(&*self.observer),
                timings: self.is_timed.then_some(&timings),
                ..Followers::default()
            };
            let (result, checked) = resolved.with_site(&Memo::default(), followers, |site| {
                match site.check(self.strict).expect("only a preview's build becomes outdated") {
                    Ok(checked) => (render(site, &checked), Some(checked)),
                    Err(error) => (Err(error), None),
                }
            });
            let result = match result {
                Ok(report) => Ok(report.timed(timings, &resolved)),
                Err(Error::Invalid(report)) => Err(Error::Invalid(report.timed(timings, &resolved))),
                Err(error) => Err(error),
            };
            // Freeing a large wiki takes a twentieth of its build, and nobody need wait for that.
            rayon::spawn(move || drop((resolved, checked)));
            result
        })
    }
}

impl fmt::Debug for Wiki {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wiki").field("root", &self.files.root()).field("strict", &self.strict).finish_non_exhaustive()
    }
}
