//! `sourcedive drift`: which formulas cite game code that has changed since the pinned commit.

use std::path::PathBuf;

use super::console::counted;
use super::{Console, Failure, Outcome};
use crate::diagnostic::{did_you_mean, printable};
use crate::formula::Definition;
use crate::history::{Drift, Fate, GitError, Repository};
use crate::site::Wiki;

/// A rewritten file would otherwise bury the rest of the report.
const LONGEST_PATCH: usize = 80;

/// List the formulas whose cited game code has changed since the pinned commit
#[derive(clap::Args)]
#[command(after_help = "\
Lines that only moved, or changed only in spacing, do not fail the command.

Examples:
  sourcedive drift ivan ../ivan
  sourcedive drift ivan ../ivan --to v059")]
pub(super) struct Args {
    /// The game, as in [sources.NAME] of sourcedive.toml
    name: String,
    /// A git clone of the game's code
    checkout: PathBuf,
    /// The wiki's folder
    #[arg(long, default_value = ".")]
    wiki: PathBuf,
    /// The revision of the game to compare with [default: HEAD]
    #[arg(long, value_name = "REV")]
    to: Option<String>,
}

/// The worst that has become of a formula's citations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Unchanged,
    Moved,
    Changed,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let resolved = Wiki::open(&args.wiki)?.resolve()?;
    let (games, sources) = (&resolved.loaded.config.sources, &resolved.loaded.sources);
    let Some(game) = games.get(&args.name) else {
        let help = did_you_mean(&args.name, games.keys().map(String::as_str))
            .unwrap_or_else(|| "add that table, with the game's `repository` and `commit`".to_owned());
        return Err(Failure::new(format!("sourcedive.toml has no `[sources.{}]`", args.name)).help(help));
    };
    let repository = Repository::open(&args.checkout)?;
    let pinned = repository.commit(&game.commit)?;
    let target = repository.commit(args.to.as_deref().unwrap_or("HEAD"))?;
    if args.to.is_none() && repository.has_uncommitted_edits() {
        console.summary("note: the checkout has uncommitted edits, which are not compared");
    }

    let mut drift = Drift::new(&repository, &pinned, &target)?;
    let cites = |definition: &&Definition| definition.citations.iter().any(|citation| citation.source == args.name);
    let mut findings = Vec::new();
    for definition in resolved.program.definitions().iter().filter(cites) {
        let (status, details) = examine(definition, &args.name, &mut drift)?;
        let place = format!(
            "{}:{}",
            sources.path(definition.citations[0].span.file),
            sources.line(definition.citations[0].span)
        );
        findings.push((status, format!("{} ({place})\n{details}", definition.qualified_name())));
    }

    let with = |wanted| findings.iter().filter(move |(status, _)| *status == wanted).map(|(_, text)| text);
    for (status, word) in [(Status::Changed, "changed"), (Status::Moved, "moved")] {
        for text in with(status) {
            console.print(&printable(&format!("{word}: {text}\n")))?;
        }
    }
    let [changed, moved, unchanged] = [Status::Changed, Status::Moved, Status::Unchanged].map(|s| with(s).count());
    let (formulas, from, to) = (counted(findings.len(), "formula"), pinned.short(), target.short());
    console
        .summary(&format!("{formulas} from {from} to {to}: {changed} changed, {moved} moved, {unchanged} unchanged"));
    if changed == 0 { Ok(()) } else { Err(Failure::reported()) }
}

fn examine(definition: &Definition, source: &str, drift: &mut Drift) -> Result<(Status, String), GitError> {
    let (mut status, mut details) = (Status::Unchanged, String::new());
    for citation in definition.citations.iter().filter(|citation| citation.source == source) {
        let whole_file = citation.lines.is_empty().then_some(None);
        for lines in citation.lines.iter().copied().map(Some).chain(whole_file) {
            let cited = lines.map_or_else(|| citation.path.clone(), |lines| place(&citation.path, lines));
            let (found, text) = match drift.fate(&citation.path, lines)? {
                Fate::Unchanged => continue,
                Fate::Moved { path, lines } => (Status::Moved, format!("is now {}\n", place(&path, lines))),
                Fate::Invalid(reason) => (Status::Changed, format!("is cited wrongly: {reason}\n")),
                Fate::Changed { place: None, patch } => {
                    (Status::Changed, format!("has changed: the file is gone\n{}", indented(&patch)))
                }
                Fate::Changed { place: Some((path, line)), patch } => {
                    (Status::Changed, format!("has changed, near {path}:{line}\n{}", indented(&patch)))
                }
            };
            status = status.max(found);
            details += &format!("  {cited} {text}");
        }
    }
    Ok((status, details))
}

fn place<Line: std::fmt::Display + PartialEq>(path: &str, (first, last): (Line, Line)) -> String {
    if first == last { format!("{path}:{first}") } else { format!("{path}:{first}-{last}") }
}

fn indented(patch: &[(char, String)]) -> String {
    let mut text: String = patch.iter().take(LONGEST_PATCH).map(|(sign, line)| format!("    {sign}{line}\n")).collect();
    if patch.len() > LONGEST_PATCH {
        text += &format!("    and {}\n", counted(patch.len() - LONGEST_PATCH, "more line"));
    }
    text
}
