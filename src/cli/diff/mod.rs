//! `sourcedive diff`: which published numbers differ from a git revision.

mod json;
mod list;

use std::path::{Path, PathBuf};

use super::{Console, Failure, Outcome};
use crate::diagnostic::{Severity, printable_line};
use crate::history::Repository;
use crate::site::{Error, RevisionError, Wiki};

/// List the published numbers that differ from a git revision, and the addresses that are gone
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
    format: DiffFormat,
    /// List every row's page where a line changes on many, and every address that is gone
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    Human,
    Markdown,
    Json,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let wiki = Wiki::open(&args.wiki)?;
    let old = at_revision(&args.rev, &args.wiki, console)?;
    let compared = wiki.compare(old.as_ref(), |changes| {
        let (listing, summary) = (list::ChangeListing::new(changes, args.all), list::summary(changes));
        match args.format {
            DiffFormat::Human => (list::human(&listing), summary),
            DiffFormat::Markdown => (list::markdown(&listing, &summary), summary),
            DiffFormat::Json => (json::json(changes), summary),
        }
    });
    let ((list, summary), overturned) = compared.map_err(|error| match error {
        RevisionError::Old(Error::Invalid(report)) => {
            let errors = report.diagnostics().iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
            console.diagnostics(&errors.cloned().collect::<Vec<_>>());
            Failure::new(format!("the wiki does not build at `{}`, so it has no numbers to compare", args.rev))
                .help(format!("compare with a revision that builds, such as an earlier one: `{}~1`", args.rev))
        }
        RevisionError::Old(error) | RevisionError::New(error) => error.into(),
    })?;
    if matches!(args.format, DiffFormat::Json) { console.print_json(&list) } else { console.print(&list) }?;
    console.summary(&summary);
    Ok(overturned?)
}

/// Gives `None` if there was no wiki yet, as in the pull request that adds it.
fn at_revision(revision: &str, folder: &Path, console: &Console) -> Result<Option<Wiki>, Failure> {
    let repository = Repository::open(folder)?;
    let commit = repository.commit(revision)?;
    let export = repository.export(&commit)?;
    for path in export.iter().flat_map(|export| &export.missing) {
        console.summary(&format!(
            "note: the submodule `{}` is left out of `{revision}`, since this clone lacks that commit of it",
            printable_line(path)
        ));
    }
    let wiki = export.and_then(|export| Wiki::of(export.files).ok());
    if wiki.is_none() {
        console.summary(&format!("note: `{revision}` has no wiki in this folder, so every number is new"));
    }
    Ok(wiki.map(|wiki| wiki.shown_as(commit.short().to_owned())))
}
