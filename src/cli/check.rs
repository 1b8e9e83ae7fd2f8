//! `sourcedive check`

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::console::done;
use super::failure::verdict;
use super::{Console, Failure, Outcome};
use crate::diagnostic::LocatedDiagnostic;
use crate::site::{Error, Wiki};

/// Check all that build checks, and write nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive check
  sourcedive check my-wiki --strict --format github")]
pub(super) struct Args {
    /// The folder that holds content/
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// Who reads the diagnostics
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Underlined lines, on standard error
    Human,
    /// Annotations for a pull request, on standard output
    Github,
    /// One object, on standard output
    Json,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let start = Instant::now();
    let mut wiki = Wiki::open(&args.wiki)?.strict(args.strict);
    if args.format == Format::Github
        && let Some(folder) = place_in_repository(&args.wiki)
    {
        wiki = wiki.shown_as(folder);
    }
    let (report, passed) = match console.follow(wiki).check() {
        Ok(report) => (report, true),
        Err(Error::Invalid(report)) => (report, false),
        Err(error) => return Err(error.into()),
    };
    let diagnostics = report.diagnostics();
    match args.format {
        Format::Human => console.diagnostics(diagnostics),
        Format::Github => console.print(&diagnostics.iter().map(|each| each.github() + "\n").collect::<String>())?,
        Format::Json => {
            let diagnostics: Vec<_> = diagnostics.iter().map(LocatedDiagnostic::json).collect();
            console.print(&format!("{}\n", json!({ "diagnostics": diagnostics })))?;
        }
    }
    console.summary(&if passed { done("Checked", &report, start.elapsed()) } else { verdict(&report) });
    if passed { Ok(()) } else { Err(Failure::reported()) }
}

/// GitHub wants paths from the repository's root, wherever the command runs.
fn place_in_repository(wiki: &Path) -> Option<String> {
    let wiki = wiki.canonicalize().ok()?;
    let repository = wiki.ancestors().find(|folder| folder.join(".git").exists())?;
    Some(wiki.strip_prefix(repository).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}
