//! `sourcedive check`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::console::{counted, done, tally};
use super::failure::verdict;
use super::markdown::{MOST_BYTES, code};
use super::{Console, Failure, Outcome};
use crate::diagnostic::LocatedDiagnostic;
use crate::site::{Error, Report, Wiki};

/// Check all that build checks, and write nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive check
  sourcedive check my-wiki --strict --format github")]
pub(super) struct Args {
    /// The wiki's folder
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// Who reads the diagnostics
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    /// List the directives that cost most
    #[arg(long)]
    timings: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Underlined lines, on standard error
    Human,
    /// Annotations for a pull request, on standard output, and a table in the run's summary
    Github,
    /// One object, on standard output
    Json,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let start = Instant::now();
    let mut wiki = Wiki::open(&args.wiki)?.strict(args.strict).timed(args.timings);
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
        Format::Github => {
            console.print_verbatim(&diagnostics.iter().map(|each| each.github() + "\n").collect::<String>())?;
            add_to_run_summary(&report, console);
        }
        Format::Json => {
            let diagnostics: Vec<_> = diagnostics.iter().map(LocatedDiagnostic::json).collect();
            console.print_json(&format!("{}\n", json!({ "diagnostics": diagnostics })))?;
        }
    }
    console.timings(&report);
    console.summary(&if passed { done("Checked", &report, start.elapsed()) } else { verdict(&report) });
    if passed { Ok(()) } else { Err(Failure::reported()) }
}

/// GitHub shows only ten annotations of a kind, so the run's page lists them all.
fn add_to_run_summary(report: &Report, console: &Console) {
    let path = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let (Some(path), Some(tally)) = (path, tally(report)) else { return };
    let mut text = format!("## {tally}\n\n| | Place | Message | Help |\n|---|---|---|---|\n");
    let mut diagnostics: Vec<_> = report.diagnostics().iter().collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity());
    for (index, each) in diagnostics.iter().enumerate() {
        if text.len() > MOST_BYTES {
            text +=
                &format!("\n{} did not fit. The log has them all.\n", counted(diagnostics.len() - index, "more row"));
            break;
        }
        let place = format!("{}:{}:{}", each.path(), each.line(), each.column());
        let cells = [&place, each.message(), each.help().unwrap_or_default()].map(code).join(" | ");
        text += &format!("| {} | {cells} |\n", each.level());
    }
    let written = File::options().create(true).append(true).open(path).and_then(|mut file| writeln!(file, "{text}"));
    if let Err(error) = written {
        console.summary(&format!("note: cannot add to the run's summary: {error}"));
    }
}

/// GitHub wants paths from the repository's root, wherever the command runs.
fn place_in_repository(wiki: &Path) -> Option<String> {
    let wiki = wiki.canonicalize().ok()?;
    let repository = wiki.ancestors().find(|folder| folder.join(".git").exists())?;
    Some(wiki.strip_prefix(repository).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}
