//! The pages that files make: one for each version of their game, and with `each` one for each row.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, Origin};
use super::row_names::RowNames;
use super::rows::{Filled, Found, MOST_ROW_PAGES, RowFile};
use crate::diagnostic::{Diagnostic, Excerpt, abridge};
use crate::formula::Program;
use crate::page::{EvaluatorSource, RowFiles, RowHeader};
use crate::wiki::Loaded;
use crate::wiki::path::within;
use crate::wiki::routes::{Page, PageAlias, Version, Versions};

/// Of a row's page, in bytes. A file system allows 255.
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub(super) struct Pages {
    pub(super) pages: Vec<Page>,
    pub(super) row_files: RowFiles,
}

pub(super) fn pages(wiki: &Loaded, evaluators: &EvaluatorSource, diagnostics: &mut Vec<Diagnostic>) -> Pages {
    let games = Versions::new(&wiki.config);
    let (mut made, mut row_files) = (Pages::default(), Vec::new());
    for file in wiki.files.iter().filter(|file| !file.is_part()) {
        match &file.front.each {
            Some(each) => {
                let variable = each.split_whitespace().next().unwrap_or_default().to_owned();
                let row_file = RowFile::new(wiki, evaluators.program, file, each, &variable, diagnostics);
                let uses = row_file.iter().flat_map(RowFile::uses).collect();
                made.row_files.insert(file.file, RowHeader::new(variable, uses, evaluators.program));
                row_files.extend(row_file);
            }
            None => made.pages.extend(games.of(file).map(|version| Page::of(file, version))),
        }
    }
    if row_files.is_empty() {
        return made;
    }

    let written = made.pages.iter().enumerate().map(|(at, page)| (page.output.to_lowercase(), at)).collect();
    let mut names =
        Names { written, rows: FxHashMap::default(), pages: &mut made.pages, wiki, program: evaluators.program };
    let mut room = MOST_ROW_PAGES;
    for row_file in &row_files {
        let (mut found, mut misnamed) = (Vec::new(), BTreeMap::<Misnamed, Vec<Found>>::new());
        let fill = |version| {
            let rows = row_file.fill(evaluators, version, room, &mut found);
            room = room.saturating_sub(rows.len());
            (version, rows)
        };
        let versions = Vec::from_iter(games.of(row_file.file).map(fill));
        let row_names = RowNames::new(versions.iter().map(|(_, rows)| rows.iter().map(|filled| &*filled.name)));
        for &(version, ref rows) in &versions {
            let mut keys = FxHashSet::default();
            for filled in rows.iter() {
                let is_new = keys.insert(&filled.row.key);
                if let Err((kind, error)) = names.add(row_file, filled, &row_names.of(&filled.name), is_new, version) {
                    misnamed.entry(kind).or_default().push((Some(filled.row.key.clone()), version, error));
                }
            }
        }
        for found in misnamed.values().chain([&found]) {
            let mut findings = Findings::default();
            for (row, version, diagnostic) in found {
                let origin =
                    Origin { file: row_file.file.file, row: row.as_deref(), version: version.map(Arc::as_ref) };
                findings.add(origin, [diagnostic.clone()]);
            }
            diagnostics.extend(findings.diagnostics(&wiki.config));
        }
    }
    made
}

/// Why a row gets no page. Each kind is reported once for a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Misnamed {
    Key,
    Empty,
    Long,
    Taken,
    Index,
    Alias,
}

/// Gives each row its place among the pages.
struct Names<'a> {
    wiki: &'a Loaded,
    program: &'a Program,
    pages: &'a mut Vec<Page>,
    /// The places in `pages`, by output in lower case.
    written: FxHashMap<String, usize>,
    /// The key of the row at each output.
    rows: FxHashMap<String, String>,
}

impl Names<'_> {
    fn add(
        &mut self,
        &RowFile { file, span, .. }: &RowFile,
        Filled { row, order, title, description, categories, aliases, .. }: &Filled,
        name: &str,
        has_new_key: bool,
        version: Option<&Arc<Version>>,
    ) -> Result<(), (Misnamed, Diagnostic)> {
        let refuse = |kind, message: String| {
            let (span, help) = match kind == Misnamed::Key {
                true => (span, "put a column such as an id first; `slug` and `title` can then name the pages"),
                false => (
                    file.front.slug.as_ref().map_or(span, Excerpt::whole),
                    "name the pages with a `slug`, such as `slug: \"{item.id}-{item.name}\"`",
                ),
            };
            let place = self.program.tables()[row.id.table].row_span(row.id.position);
            Err((kind, Diagnostic::error(span, message).related(place, "the row").help(help)))
        };
        let output = within(file.folder(), &format!("{name}.html"));
        let output = version.map(|version| version.output(&output)).unwrap_or(output);
        let key = || abridge(&row.key);
        if row.key.is_empty() {
            return refuse(Misnamed::Key, "a row with a blank key cannot have a page".into());
        } else if !has_new_key {
            return refuse(
                Misnamed::Key,
                format!("two rows have the key `{}`, so they cannot have a page each", key()),
            );
        } else if name.is_empty() {
            return refuse(Misnamed::Empty, format!("the row `{}` gives its page an empty name", key()));
        } else if name.len() > LONGEST_NAME {
            return refuse(Misnamed::Long, format!("the name of this row's page is longer than {LONGEST_NAME} bytes"));
        } else if let Some(other) = self.rows.insert(output.clone(), row.key.clone()) {
            return refuse(
                Misnamed::Taken,
                format!("the rows `{}` and `{}` both make `{output}`", abridge(&other), key()),
            );
        } else if let Some(&written) = self.written.get(&output.to_lowercase()) {
            self.pages[written].stands_for.push(row.id);
            return Ok(());
        } else if self.wiki.withheld.contains(&within(file.folder(), name).to_lowercase()) {
            return Ok(());
        } else if name == "index" {
            return refuse(Misnamed::Index, format!("the row `{}` would take the place of its folder's index", key()));
        }
        let aliases = aliases.iter().map(|(nth, alias)| PageAlias::new(alias, file.front.names[*nth].whole()));
        self.pages.push(Page {
            id: Default::default(),
            file: file.clone(),
            version: version.cloned(),
            row: Some(row.clone()),
            stands_for: Vec::new(),
            path: within(file.folder(), &format!("{name}.md")),
            output,
            title: title.clone(),
            description: description.clone(),
            order: *order,
            categories: categories.clone(),
            aliases: aliases.collect::<Result<_, _>>().map_err(|error| (Misnamed::Alias, error))?,
        });
        Ok(())
    }
}
