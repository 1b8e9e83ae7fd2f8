//! Writes the list of changes, for a terminal or as Markdown.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::cli::console::counted;
use crate::cli::markdown::{MOST_BYTES, code};
use crate::compare::{Change, ChangeStatus, Comparison, Difference, MovedDefault};
use crate::diagnostic::printable_line;

/// Of the different ways in which one line changes on the pages that it makes.
const MOST_CASES: usize = 10;
const MOST_NAMES: usize = 3;
const MOST_ADDRESSES: usize = 20;
const KEEPING: &str =
    "Links to these lead nowhere. To keep one, add it to the `aliases` of the page that takes its place.";

/// One line of a file, with its changes on all the rows' pages and versions that show it.
struct LineChanges<'c, 'a> {
    first: &'c Change<'a>,
    /// On how many pages.
    pages: usize,
    /// The rows and versions that change alike, and how.
    cases: Vec<(String, &'c [Difference])>,
    left_out: usize,
}

pub(super) struct ChangeListing<'c, 'a> {
    moved_defaults: &'c [MovedDefault<'a>],
    groups: Vec<LineChanges<'c, 'a>>,
    /// The first of those that are gone, and what is said of the rest.
    addresses: (&'c [String], Option<String>),
}

impl<'c, 'a> ChangeListing<'c, 'a> {
    /// In the order of files and lines. Unless `all`, only the first cases of each are kept.
    pub(super) fn new(comparison: &'c Comparison<'a>, all: bool) -> Self {
        let mut lines: BTreeMap<_, Vec<&Change>> = BTreeMap::new();
        for change in &comparison.changes {
            let place = (change.path, change.line, change.span.start);
            // A row's page may fill in its own label.
            let label = change.label.filter(|_| change.page.row.is_none());
            lines.entry((place, change.status, &change.expression, label)).or_default().push(change);
        }
        let groups = lines.into_values().map(|changes| group(&changes, all)).collect();
        let lost = &comparison.lost_addresses;
        let (listed, rest) = lost.split_at(if all { lost.len() } else { lost.len().min(MOST_ADDRESSES) });
        let rest = (!rest.is_empty()).then(|| format!("and {} more; `--all` lists them", rest.len()));
        Self { moved_defaults: &comparison.moved_defaults, groups, addresses: (listed, rest) }
    }
}

fn group<'c, 'a>(changes: &[&'c Change<'a>], all: bool) -> LineChanges<'c, 'a> {
    let (mut alike, mut places): (Vec<Vec<&Change>>, _) = (Vec::new(), HashMap::new());
    for change in changes {
        let place = *places.entry(&change.differences).or_insert(alike.len());
        alike.resize_with(alike.len().max(place + 1), Vec::new);
        alike[place].push(change);
    }
    let (most_cases, most_names) = if all { (usize::MAX, usize::MAX) } else { (MOST_CASES, MOST_NAMES) };
    LineChanges {
        first: changes[0],
        pages: pages(changes.iter().copied()),
        cases: alike.iter().take(most_cases).map(|case| (names(case, most_names), &case[0].differences[..])).collect(),
        left_out: alike.iter().skip(most_cases).map(Vec::len).sum(),
    }
}

/// `Axe, Bow and 98 more in versions 1.0 and 2.0`. Empty for a written page without versions.
fn names(changes: &[&Change], most: usize) -> String {
    let mut versions_of: Vec<(String, Vec<&str>)> = Vec::new();
    let mut places = HashMap::new();
    for Change { page, span, scope, .. } in changes {
        let host = (page.file.file != span.file).then(|| format!("on {}", page.source()));
        let parts =
            [page.row.as_ref().map(|row| row.key.clone()).or(host), Some(scope.clone()).filter(|it| !it.is_empty())];
        let name = parts.into_iter().flatten().collect::<Vec<_>>().join(" for ");
        let place = *places.entry(name.clone()).or_insert(versions_of.len());
        versions_of.extend((place == versions_of.len()).then(|| (name, Vec::new())));
        versions_of[place].1.extend(page.version.as_ref().map(|version| version.label.as_str()));
    }
    versions_of.iter_mut().for_each(|(_, versions)| versions.sort_unstable());
    let in_versions = |name: &str, versions: &[&str]| match versions {
        [] => name.to_owned(),
        [only] => format!("{name} in version {only}").trim_start().to_owned(),
        [earlier @ .., last] => format!("{name} in versions {} and {last}", earlier.join(", ")).trim_start().to_owned(),
    };
    let shared = Some(&versions_of[0].1).filter(|first| versions_of.iter().all(|(_, versions)| versions == *first));
    let own = |(name, versions): &(String, Vec<&str>)| in_versions(name, if shared.is_some() { &[] } else { versions });
    let mut text = versions_of.iter().take(most).map(own).collect::<Vec<_>>().join(", ");
    if versions_of.len() > most {
        text += &format!(" and {} more", versions_of.len() - most);
    }
    in_versions(&text, shared.map_or(&[], Vec::as_slice))
}

fn pages<'c, 'a: 'c>(changes: impl Iterator<Item = &'c Change<'a>>) -> usize {
    changes.map(|change| &change.page.path).collect::<BTreeSet<_>>().len()
}

pub(super) fn summary(Comparison { changes, moved_defaults, lost_addresses }: &Comparison) -> String {
    let count = |status| changes.iter().filter(|change| change.status == status).count();
    let [changed, added, removed, sampled] =
        [ChangeStatus::Changed, ChangeStatus::Added, ChangeStatus::Removed, ChangeStatus::Sampled].map(count);
    let (results, pages) = (counted(changed, "result"), counted(pages(changes.iter()), "page"));
    let mut parts = Vec::new();
    if !moved_defaults.is_empty() {
        parts.push(format!("{} moved", counted(moved_defaults.len(), "default version")));
    }
    if changed + added + removed > 0 {
        parts.push(format!("{results} changed, {added} added and {removed} removed, on {pages}"));
    }
    if sampled > 0 {
        parts.push(format!("{} may have changed outside the sample", counted(sampled, "calculator result")));
    }
    if parts.is_empty() {
        parts.push("No published number changes".to_owned());
    }
    match lost_addresses.len() {
        0 => {}
        1 => parts.push("1 address is gone".to_owned()),
        count => parts.push(format!("{count} addresses are gone")),
    }
    parts.join("; ")
}

fn moved(MovedDefault { game, old, new }: &MovedDefault, quote: fn(&str) -> String) -> String {
    format!("The default version of {} moved from {} to {}.", quote(game), quote(old), quote(new))
}

impl LineChanges<'_, '_> {
    /// Each difference, with the rows, versions and inputs that it holds for.
    fn differences(&self) -> impl Iterator<Item = Difference> {
        let listed = self.cases.iter().flat_map(|(names, differences)| {
            differences.iter().map(move |difference| {
                let comma = if names.is_empty() || difference.inputs.is_empty() { "" } else { ", " };
                Difference { inputs: format!("{names}{comma}{}", difference.inputs), ..difference.clone() }
            })
        });
        let rest = format!("and {} more, of {}; `--all` lists them", self.left_out, counted(self.pages, "page"));
        listed.chain((self.left_out > 0).then_some(Difference { inputs: rest, old: None, new: None }))
    }
}

pub(super) fn human(ChangeListing { moved_defaults, groups, addresses: (addresses, rest) }: &ChangeListing) -> String {
    let mut lines: Vec<_> = moved_defaults.iter().flat_map(|it| [moved(it, str::to_owned), String::new()]).collect();
    for file in groups.chunk_by(|a, b| a.first.path == b.first.path) {
        lines.push(file[0].first.path.to_owned());
        for group in file {
            let Change { line, kind, label, expression, .. } = group.first;
            let label = label.map(|label| format!(" \"{label}\"")).unwrap_or_default();
            let pages = if group.pages > 1 { format!(", on {} pages", group.pages) } else { String::new() };
            lines.push(format!("  line {line}, {kind}{label}: {expression}{pages}"));
            for Difference { inputs, old, new } in group.differences() {
                let values = match (old, new) {
                    (Some(old), Some(new)) => format!("{old} → {new}"),
                    (Some(old), None) => format!("removed, was {old}"),
                    (None, Some(new)) => format!("added, {new}"),
                    (None, None) => String::new(),
                };
                let colon = if inputs.is_empty() || values.is_empty() { "" } else { ": " };
                lines.push(format!("    {inputs}{colon}{values}"));
            }
        }
        lines.push(String::new());
    }
    if !addresses.is_empty() {
        lines.push("Addresses that are gone".to_owned());
        lines.extend(addresses.iter().chain(rest).map(|address| format!("  {address}")));
        lines.extend([KEEPING.to_owned(), String::new()]);
    }
    lines.iter().map(|line| printable_line(line) + "\n").collect()
}

pub(super) fn markdown(
    ChangeListing { moved_defaults, groups, addresses: (addresses, rest) }: &ChangeListing,
    summary: &str,
) -> String {
    let mut text = format!("## Published numbers\n\n{summary}.\n");
    text.extend(moved_defaults.iter().map(|it| format!("\n{}\n", moved(it, code))));
    if !addresses.is_empty() {
        text += &format!("\n### Addresses that are gone\n\n{KEEPING}\n\n");
        for line in addresses.iter().map(|address| code(address)).chain(rest.clone()) {
            if text.len() > MOST_BYTES / 2 {
                text += "- The rest did not fit.\n";
                break;
            }
            text += &format!("- {line}\n");
        }
    }
    for (index, group) in groups.iter().enumerate() {
        let Change { path, line, kind, label, expression, .. } = group.first;
        if index == 0 || groups[index - 1].first.path != *path {
            text += &format!("\n### {}\n\n| Line | In | Result | Old | New |\n|--:|---|---|---|---|\n", code(path));
        }
        for Difference { inputs, old, new } in group.differences() {
            if text.len() > MOST_BYTES {
                let rest = counted(groups.len() - index, "more result");
                return text + &format!("\n{rest} did not fit. Run `sourcedive diff` to see them all.\n");
            }
            let name = code(label.unwrap_or(expression));
            let result = if inputs.is_empty() { name } else { format!("{name}, {}", code(&inputs)) };
            let [old, new] = [old, new].map(|side| side.as_deref().map_or_else(|| "—".to_owned(), code));
            text += &format!("| {line} | {kind} | {result} | {old} | {new} |\n");
        }
    }
    text
}
