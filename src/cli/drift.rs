//! `sourcedive drift`: which formulas and table rows cite game code that has changed since the pinned commit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::console::counted;
use super::{Console, Failure, Outcome};
use crate::diagnostic::{Sources, Span, did_you_mean, printable_line};
use crate::edit::Edits;
use crate::formula::{Citation, Program};
use crate::history::{Commit, Drift, Finding, GitError, Repository, rewritten};
use crate::site::{Wiki, in_pool};
use crate::wiki::{Config, Files};

/// A rewritten file would otherwise bury the rest of the report.
const LONGEST_PATCH: usize = 200;
/// Of the lines that stay, go or come together. A longer run would keep the next from being shown.
const LONGEST_RUN: usize = 40;

/// List the formulas and table rows whose cited game code has changed since the pinned commit
#[derive(clap::Args)]
#[command(after_help = "\
Lines that only moved, or changed only in spacing, do not fail the command.

Examples:
  sourcedive drift ivan ../ivan
  sourcedive drift ivan ../ivan --to v059
  sourcedive drift ivan ../ivan --write")]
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
    /// Rewrite the citations that only moved, and the pinned commit too unless one has changed
    #[arg(long)]
    write: bool,
}

/// The worst that has become of some citations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DriftStatus {
    Unchanged,
    Moved,
    Changed,
}

/// A formula or a table's row, with its citations in all versions.
struct Citer {
    name: String,
    is_row: bool,
    citations: Vec<Citation>,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let mut resolved = Wiki::open(&args.wiki)?.resolve()?;
    if args.write && !resolved.loaded.withheld.is_empty() {
        // A draft's citations go with the pin too. Its mistakes are nobody's concern yet.
        let with_drafts = Wiki::of(Files::on_disk(&args.wiki).showing_drafts())?;
        resolved = in_pool(|| with_drafts.read(None));
    }
    let (config, sources) = (&resolved.loaded.config, &resolved.loaded.sources);
    let Some(game) = config.sources.get(&args.name) else {
        let help = did_you_mean(&args.name, config.sources.keys().map(String::as_str))
            .unwrap_or_else(|| "add that table, with the game's `repository` and `commit`".to_owned());
        return Err(Failure::new(format!("sourcedive.toml has no `[sources.{}]`", args.name)).help(help));
    };
    let repository = Repository::open(&args.checkout)?;
    let pinned = repository.pinned_commit(&game.commit)?;
    let target = repository.commit(args.to.as_deref().unwrap_or("HEAD"))?;
    if args.to.is_none() && repository.has_uncommitted_edits() {
        console.summary("note: the checkout has uncommitted edits, which are not compared");
    }

    // Until the pin follows them, rewritten citations do not fit it, and to move them again would lose their place.
    let reminder =
        format!(" # the citations of {} that only moved are no longer those of {}", args.name, pinned.short());
    let settings = sources.text(game.commit_span.file);
    if settings.contains(&reminder) {
        let message =
            format!("an earlier `--write` has rewritten citations of `{}`, but its `commit` is as it was", args.name);
        if args.write {
            return Err(Failure::new(message)
                .help("mend the citations that changed, and set the `commit` that the comment beside it names"));
        }
        console.summary(&format!("note: {message}, so what is said of those means nothing"));
    }

    // Only a source's own citations go with its pin.
    let own = (&*args.name, &pinned);
    let nearest = if args.write {
        vec![(own.0, pinned.clone())]
    } else {
        nearest_pins(config, own, &target, &repository, console)?
    };
    let (mut pins, mut rewrite) = (Vec::new(), Rewrite { sources, edits: Edits::default(), done: 0, left: 0 });
    for (name, commit) in nearest {
        pins.push((name, Drift::new(&repository, commit, &target)?));
    }
    let (mut findings, mut rows) = (Vec::new(), 0);
    for Citer { name, is_row, mut citations } in in_pool(|| citers(&resolved.program)) {
        let cited = pins.iter_mut().find(|(pin, _)| citations.iter().any(|citation| citation.source == *pin));
        let Some((pin, drift)) = cited else { continue };
        citations.retain(|citation| citation.source == *pin);
        let (status, details) = examine(&citations, drift, &mut rewrite)?;
        let span = citations[0].span;
        let title = printable_line(&format!("{name} ({}:{})", sources.path(span.file), sources.line(span)));
        let since = if *pin == args.name { String::new() } else { format!(", since {pin}") };
        findings.push((status, format!("{title}{since}\n{details}")));
        rows += usize::from(is_row);
    }

    let with = |wanted| findings.iter().filter(move |(status, _)| *status == wanted).map(|(_, text)| text);
    for (status, word) in [(DriftStatus::Changed, "changed"), (DriftStatus::Moved, "moved")] {
        for text in with(status) {
            console.print(&format!("{word}: {text}\n"))?;
        }
    }
    let [changed, moved, unchanged] =
        [DriftStatus::Changed, DriftStatus::Moved, DriftStatus::Unchanged].map(|s| with(s).count());
    let formulas = counted(findings.len() - rows, "formula");
    let all = if rows == 0 { formulas } else { format!("{formulas} and {}", counted(rows, "table row")) };
    let (from, to) = (pinned.short(), target.short());
    console.summary(&format!("{all} from {from} to {to}: {changed} changed, {moved} moved, {unchanged} unchanged"));
    let Rewrite { mut edits, done, left, .. } = rewrite;
    if args.write && done > 0 {
        let Span { file, start, end } = game.commit_span;
        if left == 0 {
            let start = start as usize + settings[start as usize..].find(&game.commit).unwrap_or(0);
            let is_plain = settings[start..].starts_with(&game.commit);
            let (bytes, quote) =
                if is_plain { (start..start + game.commit.len(), "") } else { (start..end as usize, "\"") };
            edits.replace(sources, Span::new(file, bytes), format!("{quote}{}{quote}", target.hash()));
        } else {
            let line_end = settings[end as usize..].find('\n').map_or(settings.len(), |at| end as usize + at);
            edits.replace(
                sources,
                Span::new(file, line_end..line_end),
                format!("{reminder}, but of {}", target.hash()),
            );
        }
        edits.write(&resolved.loaded.root)?;
        let (citations, name) = (counted(done, "citation"), &args.name);
        console.summary(&match left {
            0 => format!("Rewrote {citations}, and set the `commit` of `{name}` to {to}. Check its `version` too"),
            _ => format!(
                "Rewrote {citations}. Mend the other {left}, and then set the `commit` of `{name}` to {}",
                target.hash()
            ),
        });
    }
    if changed == 0 && (left == 0 || !args.write) { Ok(()) } else { Err(Failure::reported()) }
}

/// What `--write` would write.
struct Rewrite<'a> {
    sources: &'a Sources,
    edits: Edits,
    /// How many citations those are for, and how many others do not fit the new commit.
    done: usize,
    left: usize,
}

impl Rewrite<'_> {
    /// `places` has the file and lines of each of the citation's ranges that has not changed. Gives whether all is well.
    fn add(&mut self, citation: &Citation, places: &[(String, (usize, usize))]) -> bool {
        let (paths, lines): (Vec<_>, Vec<_>) = places.iter().cloned().unzip();
        let is_whole = paths.len() == citation.lines.len().max(1) && paths.iter().all(|path| *path == paths[0]);
        let Some(edits) = is_whole.then(|| rewritten(self.sources, citation, &paths[0], &lines)).flatten() else {
            self.left += 1;
            return false;
        };
        self.done += 1;
        edits.into_iter().for_each(|(span, text)| self.edits.replace(self.sources, span, text));
        true
    }
}

fn citers(program: &Program) -> Vec<Citer> {
    let formulas = program.definitions().map(|definition| Citer {
        name: definition.qualified_name(),
        is_row: false,
        citations: definition.citations.clone(),
    });
    // A row is the same in all versions of its table. Where keys repeat, so does the count after it.
    let mut rows: BTreeMap<(String, usize), Vec<Citation>> = BTreeMap::new();
    for table in program.tables().iter() {
        let (game, mut repeats) = (if table.game.is_empty() { "" } else { "." }, BTreeMap::new());
        for (row, citation) in Citation::in_table(table) {
            let name = format!("{}{game}{}[{:?}]", table.game, table.name, table.key_text(row));
            let count = *repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
            rows.entry((name, count)).or_default().push(citation);
        }
    }
    formulas.chain(rows.into_iter().map(|((name, _), citations)| Citer { name, is_row: true, citations })).collect()
}

/// The source's own pin and those of its versions on the way from there to `target`, the nearest to `target` first.
fn nearest_pins<'a>(
    config: &'a Config,
    (name, pinned): (&'a str, &Commit),
    target: &Commit,
    repository: &Repository,
    console: &Console,
) -> Result<Vec<(&'a str, Commit)>, GitError> {
    let mut pins = vec![(name, pinned.clone())];
    let of_versions =
        config.sources.iter().filter(|(_, it)| it.of_version.as_ref().is_some_and(|(base, _)| base == name));
    for (other, source) in of_versions {
        match repository.pinned_commit(&source.commit) {
            Ok(commit) if commit == *target => pins.insert(0, (other, commit)),
            Ok(commit) if repository.is_ancestor(pinned, &commit) && repository.is_ancestor(&commit, target) => {
                let place = pins.iter().position(|(_, earlier)| repository.is_ancestor(earlier, &commit));
                pins.insert(place.unwrap_or(0), (other, commit));
            }
            Ok(_) => {}
            Err(error @ GitError::MovingPin { .. }) => return Err(error),
            Err(error) => console.summary(&format!("note: the citations of `{other}` are not followed: {error}")),
        }
    }
    Ok(pins)
}

fn examine(
    citations: &[Citation],
    drift: &mut Drift,
    rewrite: &mut Rewrite,
) -> Result<(DriftStatus, String), GitError> {
    let (mut status, mut details) = (DriftStatus::Unchanged, String::new());
    for citation in citations {
        let (mut own, mut places) = (DriftStatus::Unchanged, Vec::new());
        let whole_file = citation.lines.is_empty().then_some(None);
        for lines in citation.lines.iter().copied().map(Some).chain(whole_file) {
            let cited = lines.map_or_else(|| citation.path.clone(), |lines| place(&citation.path, lines));
            let (found, text, patch) = match drift.follow(&citation.path, lines)? {
                Finding::Unchanged => {
                    let (first, last) = lines.unwrap_or_default();
                    places.push((citation.path.clone(), (first as usize, last as usize)));
                    continue;
                }
                Finding::Moved { path, lines } => {
                    places.push((path.clone(), lines));
                    (DriftStatus::Moved, format!("is now {}", place(&path, lines)), vec![])
                }
                Finding::Copied { path, lines, header } => {
                    let copy = place(&path, lines);
                    (
                        DriftStatus::Changed,
                        format!("may have changed: {copy} is the same, but another place has `{header}`"),
                        vec![],
                    )
                }
                Finding::ChangedUnseen => {
                    let text =
                        "has changed, or other lines of its file have: with Git LFS installed, they are compared";
                    (DriftStatus::Changed, text.into(), vec![])
                }
                Finding::Invalid(reason) => (DriftStatus::Changed, format!("is cited wrongly: {reason}"), vec![]),
                Finding::Changed { place: None, patch } => {
                    (DriftStatus::Changed, "has changed: the file is gone".into(), patch)
                }
                Finding::Changed { place: Some((path, line)), patch } => {
                    (DriftStatus::Changed, format!("has changed, near {path}:{line}"), patch)
                }
            };
            own = own.max(found);
            details += &format!("  {}\n{}", printable_line(&format!("{cited} {text}")), indented(&patch));
        }
        if own != DriftStatus::Unchanged && !rewrite.add(citation, &places) && own == DriftStatus::Moved {
            details += "  `--write` cannot rewrite this: its lines are in several files, or its text needs escapes\n";
        }
        status = status.max(own);
    }
    Ok((status, details))
}

fn place<Line: std::fmt::Display + PartialEq>(path: &str, (first, last): (Line, Line)) -> String {
    if first == last { format!("{path}:{first}") } else { format!("{path}:{first}-{last}") }
}

fn indented(patch: &[(char, String)]) -> String {
    let mut lines = Vec::new();
    for run in patch.chunk_by(|a, b| a.0 == b.0) {
        let mut shown: Vec<String> = run.iter().map(|(sign, line)| format!("    {sign}{line}\n")).collect();
        if run.len() > LONGEST_RUN {
            let ends = if run[0].0 == ' ' { 3 } else { LONGEST_RUN / 2 };
            shown.splice(ends..run.len() - ends, [format!("    … {}\n", counted(run.len() - 2 * ends, "line"))]);
        }
        lines.append(&mut shown);
    }
    if lines.len() > LONGEST_PATCH {
        lines.splice(LONGEST_PATCH.., ["    … and more\n".to_owned()]);
    }
    lines.concat()
}
