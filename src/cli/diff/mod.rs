//! `sourcedive diff`: which published numbers differ from a git revision.

mod list;

use std::path::{Path, PathBuf};

use super::{Console, Failure, Outcome};
use crate::compare::{self, Side};
use crate::diagnostic::{Severity, printable_line};
use crate::history::Repository;
use crate::site::{Computation, Error, Wiki, in_pool};

/// List the published numbers that differ from a git revision
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive diff HEAD                     What your uncommitted edits move
  sourcedive diff main --format markdown   The same against a branch, for a pull request")]
pub(super) struct Args {
    /// The commit, branch or tag to compare with
    rev: String,
    /// The wiki's folder
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// Who reads the list
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// List every row's page, where a line changes on many
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Markdown,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let wiki = Wiki::open(&args.wiki)?;
    let old = at_revision(&args.rev, &args.wiki, console)?;
    let new = wiki.compute()?;
    let changes = in_pool(|| compare::between_revisions(old.as_ref().map(side), side(&new)));
    let (groups, summary) = (list::groups(&changes, args.all), list::summary(&changes));
    console.print(&match args.format {
        Format::Human => list::human(&groups),
        Format::Markdown => list::markdown(&groups, &summary),
    })?;
    console.summary(&summary);
    Ok(new.verdict()?)
}

/// Gives `None` if there was no wiki yet, as in the pull request that adds it.
fn at_revision(revision: &str, folder: &Path, console: &Console) -> Result<Option<Computation>, Failure> {
    let repository = Repository::open(folder)?;
    let commit = repository.commit(revision)?;
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let export = repository.export(&commit, scratch.path())?;
    for path in export.iter().flat_map(|export| &export.missing) {
        console.summary(&format!(
            "note: the submodule `{}` is left out of `{revision}`, since this clone lacks that commit of it",
            printable_line(path)
        ));
    }
    let Some(Ok(wiki)) = export.map(|export| Wiki::open(export.root)) else {
        console.summary(&format!("note: `{revision}` has no wiki in this folder, so every number is new"));
        return Ok(None);
    };
    match wiki.shown_as(commit.short().to_owned()).compute().and_then(|old| old.verdict().map(|()| old)) {
        Err(Error::Invalid(report)) => {
            let errors = report.diagnostics().iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
            console.diagnostics(&errors.cloned().collect::<Vec<_>>());
            Err(Failure::new(format!("the wiki does not build at `{revision}`, so it has no numbers to compare"))
                .help(format!("compare with a revision that builds, such as an earlier one: `{revision}~1`")))
        }
        computed => Ok(Some(computed?)),
    }
}

fn side(wiki: &Computation) -> Side<'_> {
    Side {
        program: &wiki.resolved.program,
        sources: &wiki.resolved.loaded.sources,
        pages: wiki.routes.pages().iter().collect(),
        published: wiki.published().collect(),
        headings: wiki.filled_headings().collect(),
    }
}
