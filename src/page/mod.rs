//! One page, from the files that it reads to its results. It knows nothing of other pages' results.

mod compute;
mod evaluators;
mod inputs;
mod links;
mod recordings;
mod summary;
mod timings;
mod trees;
mod trials;
mod uses;

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

pub(crate) use self::evaluators::EvaluatorSource;
pub(crate) use self::links::LinkedPage;
pub(crate) use self::recordings::Recordings;
pub(crate) use self::summary::{ComputedPage, PageSummary, Published, Shown};
pub(crate) use self::timings::{Timing, Timings};
pub(crate) use self::trees::FileTrees;
pub(crate) use self::trials::Trials;
use crate::diagnostic::FileId;
use crate::formula::{Program, Uses};
use crate::wiki::Loaded;
use crate::wiki::columns::TableIndex;
use crate::wiki::links::Links;
use crate::wiki::routes::Routes;

/// What all pages are computed with.
pub(crate) struct PageContext<'w, 'l> {
    pub(crate) wiki: &'w Loaded,
    pub(crate) evaluators: &'w EvaluatorSource<'w>,
    pub(crate) routes: &'w Routes,
    pub(crate) links: &'w Links<'l>,
    pub(crate) trees: &'w FileTrees<'w>,
    pub(crate) tables: &'w TableIndex<'w>,
    pub(crate) row_files: &'w RowFiles,
    pub(crate) timings: Option<&'w Timings>,
    /// Only where files are edited.
    pub(crate) trials: Option<&'w Trials>,
}

pub(crate) type RowFiles = FxHashMap<FileId, RowHeader>;

/// The front matter of a file with `each`, as its pages need it.
pub(crate) struct RowHeader {
    /// The name under which the file knows its row.
    pub(crate) variable: String,
    uses: Vec<Uses>,
    hash: u64,
}

impl RowHeader {
    pub(crate) fn new(variable: String, uses: Vec<Uses>, program: &Program) -> Self {
        // The cells that the front matter reads reach a page only through its title and the like, which are not kept.
        let code = Vec::from_iter(uses.iter().map(|uses| Uses { calls: uses.calls.clone(), ..Uses::default() }));
        let hash = fingerprint((Vec::from_iter(uses.iter().map(Uses::names)), program.fingerprint(&code)));
        Self { variable, uses, hash }
    }
}
