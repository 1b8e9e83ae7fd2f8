//! Sums up diagnostics of one kind where there are too many to read, as when a wiki moves in.

use std::collections::HashMap;

use super::{Cause, LocatedDiagnostic, Severity};

/// Up to this many of one kind are all shown.
const MOST_OF_A_KIND: usize = 50;
const EXAMPLES: usize = 5;
/// Every large calculator has this note, and nothing can be done about it, so past these they get no examples.
const MOST_UNFINISHED_CHECKS: usize = 5;

/// Diagnostics of one kind that are not shown one by one.
pub(crate) struct Repeats {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) help: String,
}

/// The diagnostics to show, in their order, and what to say of the rest.
pub(crate) fn sum_up(diagnostics: &[LocatedDiagnostic]) -> (Vec<&LocatedDiagnostic>, Vec<Repeats>) {
    let mut kinds: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        kinds.entry(kind(diagnostic)).or_default().push(index);
    }
    let is_unfinished = |all: &[usize]| diagnostics[all[0]].cause == Cause::UnfinishedCheck;
    let most = |all: &[usize]| if is_unfinished(all) { MOST_UNFINISHED_CHECKS } else { MOST_OF_A_KIND };
    let (mut many, few): (Vec<_>, Vec<_>) = kinds.into_values().partition(|all| all.len() > most(all));
    many.sort();
    let mut shown: Vec<usize> = few.into_iter().flatten().collect();
    shown.extend(many.iter().filter(|all| !is_unfinished(all)).flat_map(|all| &all[..EXAMPLES]));
    shown.sort_unstable();
    let repeats = many.iter().map(|all| repeats(&diagnostics[all[0]], all.len())).collect();
    (shown.into_iter().map(|index| &diagnostics[index]).collect(), repeats)
}

/// Without a cause of their own, those that differ only in names and numbers are of one kind.
fn kind(diagnostic: &LocatedDiagnostic) -> (Severity, Cause, String) {
    let unquoted = diagnostic.message.split('`').step_by(2).flat_map(str::chars).filter(|c| !c.is_ascii_digit());
    let wording = if diagnostic.cause == Cause::Other { unquoted.collect() } else { String::new() };
    (diagnostic.severity, diagnostic.cause, wording)
}

fn repeats(first: &LocatedDiagnostic, count: usize) -> Repeats {
    let setting = match (first.cause, first.severity) {
        (Cause::DeadLink, Severity::Error) => {
            "in sourcedive.toml, `dead_links = \"warn\"` publishes the wiki with them, and a `dialect` reads links \
             as Obsidian, GitHub's wiki or Docusaurus does; "
        }
        (Cause::DeadLink, Severity::Warning) => {
            "in sourcedive.toml, a `dialect` reads links as Obsidian, GitHub's wiki or Docusaurus does; "
        }
        (Cause::AmbiguousLink, Severity::Error) => {
            "in sourcedive.toml, `dialect = \"obsidian\"` lets such a link take the nearest page; "
        }
        _ => "",
    };
    let (rest, level, example) = (count - EXAMPLES, first.level(), &first.message);
    Repeats {
        severity: first.severity,
        message: match first.cause {
            Cause::UnfinishedCheck => {
                format!("the checks of {count} calculators stopped at a limit, and found no failure")
            }
            _ => format!("{rest} more {level}s of one kind are not shown, of {count} like this: {example}"),
        },
        help: format!("{setting}`sourcedive check --format json` lists them all"),
    }
}
