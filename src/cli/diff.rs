//! `sourcedive diff`: which published numbers differ from a git revision.

use std::path::{Path, PathBuf};

use super::console::counted;
use super::markdown::{MOST_BYTES, code};
use super::{Console, Failure, Outcome};
use crate::diagnostic::{Severity, printable_line};
use crate::history::{self, Change, Difference, Repository, Status};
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
    let changes = in_pool(|| history::changes(old.as_ref(), &new));
    let summary = summary(&changes);
    console.print(&match args.format {
        Format::Human => human(&changes),
        Format::Markdown => markdown(&changes, &summary),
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

fn by_page(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    changes.chunk_by(|a, b| a.page == b.page)
}

fn summary(changes: &[Change]) -> String {
    let [added, removed] =
        [Status::Added, Status::Removed].map(|status| changes.iter().filter(|change| change.status == status).count());
    let pages = counted(by_page(changes).count(), "page");
    match changes.len() - added - removed {
        _ if changes.is_empty() => "No published number changes".to_owned(),
        changed => format!("{} changed, {added} added and {removed} removed, on {pages}", counted(changed, "result")),
    }
}

fn human(changes: &[Change]) -> String {
    let mut text = String::new();
    for page in by_page(changes) {
        text += &format!("{}\n", page[0].page);
        for change in page {
            let label = change.label.as_ref().map(|label| format!(" \"{label}\"")).unwrap_or_default();
            text += &format!("  line {}, {}{label}: {}\n", change.line, change.kind.name(), change.expression);
            for Difference { inputs, old, new } in &change.differences {
                let values = match (old, new) {
                    (Some(old), Some(new)) => format!("{old} → {new}"),
                    (Some(old), None) => format!("removed, was {old}"),
                    (None, Some(new)) => format!("added, {new}"),
                    (None, None) => String::new(),
                };
                let colon = if inputs.is_empty() || values.is_empty() { "" } else { ": " };
                text += &format!("    {inputs}{colon}{values}\n");
            }
        }
        text.push('\n');
    }
    text
}

fn markdown(changes: &[Change], summary: &str) -> String {
    let mut text = format!("## Published numbers\n\n{summary}.\n");
    for (index, change) in changes.iter().enumerate() {
        if text.len() > MOST_BYTES {
            let rest = counted(changes.len() - index, "more result");
            return text + &format!("\n{rest} did not fit. Run `sourcedive diff` to see them all.\n");
        }
        if index == 0 || changes[index - 1].page != change.page {
            text +=
                &format!("\n### {}\n\n| Line | In | Result | Old | New |\n|--:|---|---|---|---|\n", code(&change.page));
        }
        for Difference { inputs, old, new } in &change.differences {
            let name = code(change.label.as_ref().unwrap_or(&change.expression));
            let result = if inputs.is_empty() { name } else { format!("{name}, {}", code(inputs)) };
            let [old, new] = [old, new].map(|side| side.as_deref().map_or_else(|| "—".to_owned(), code));
            text += &format!("| {} | {} | {result} | {old} | {new} |\n", change.line, change.kind.name());
        }
    }
    text
}
