//! The pages that files make: one for each version of their game, and with `each` one for each row.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, Origin};
use super::row_names::RowNames;
use super::rows::{Filled, Found, MOST_ROW_PAGES, RowFile};
use crate::diagnostic::{Diagnostic, Excerpt, FileId, abridge};
use crate::formula::{Program, RowId};
use crate::page::{EvaluatorSource, RowFiles, RowHeader};
use crate::wiki::path::{folder_of, stem, within};
use crate::wiki::routes::{Page, PageAlias, Version, Versions};
use crate::wiki::{Loaded, PageFile};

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
    let mut places = RowPlaces {
        written,
        rows: FxHashMap::default(),
        originals: FxHashMap::default(),
        pages: &mut made.pages,
        wiki,
        program: evaluators.program,
    };
    let mut room = MOST_ROW_PAGES;
    row_files.sort_by_key(|row_file| row_file.file.is_translation());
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
                if let Err((kind, error)) = places.add(row_file, filled, &row_names.of(&filled.name), is_new, version) {
                    misnamed.entry(kind).or_default().push((Some(filled.row.key.clone()), version, error));
                }
            }
        }
        let (file, rows) =
            (row_file.file, versions.iter().flat_map(|(it, rows)| rows.iter().map(move |row| (it, row))));
        let is_known = |(version, filled): (&Option<&Arc<Version>>, &Filled)| {
            places.originals.contains_key(&(file.original, version.map(|it| it.number), filled.row.id))
        };
        let has_own_rows = file.is_translation() && row_file.span.file == file.file && rows.clone().next().is_some();
        if has_own_rows && !rows.clone().any(is_known) {
            let error = Diagnostic::error(row_file.span, "the original makes a page of none of these rows");
            diagnostics.push(error.help("give the translation the `each` of its original"));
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

/// An original file, the number of a version, and a row.
type OriginalRow = (FileId, Option<usize>, RowId);

/// Gives each row its place among the pages.
struct RowPlaces<'a> {
    wiki: &'a Loaded,
    program: &'a Program,
    pages: &'a mut Vec<Page>,
    /// The places in `pages`, by output in lower case.
    written: FxHashMap<String, usize>,
    /// The key of the row at each output.
    rows: FxHashMap<String, String>,
    /// The places in `pages` of the rows' pages, if the wiki has translations.
    originals: FxHashMap<OriginalRow, usize>,
}

impl RowPlaces<'_> {
    fn add(
        &mut self,
        &RowFile { file, span, .. }: &RowFile,
        filled @ Filled { row, order, title, description, categories, aliases, .. }: &Filled,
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
        let aliases = aliases.iter().map(|(nth, alias)| PageAlias::new(alias, file.front.names[*nth].whole()));
        let aliases = aliases.collect::<Result<_, _>>().map_err(|error| (Misnamed::Alias, error))?;
        let identity = (file.original, version.map(|version| version.number), row.id);
        if file.is_translation() {
            self.add_translation(file, identity, filled, aliases);
            return Ok(());
        }
        let folder = folder_of(&file.shared_path);
        let output = Page::output(&within(folder, &format!("{name}.html")), version, &file.language);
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
        } else if self.wiki.withheld.contains(&within(folder, name).to_lowercase()) {
            return Ok(());
        } else if name == "index" {
            return refuse(Misnamed::Index, format!("the row `{}` would take the place of its folder's index", key()));
        }
        self.originals.extend((self.wiki.config.languages.len() > 1).then_some((identity, self.pages.len())));
        self.pages.push(Page {
            id: Default::default(),
            file: file.clone(),
            version: version.cloned(),
            row: Some(row.clone()),
            stands_for: Vec::new(),
            path: within(folder, &format!("{name}.md")),
            output,
            title: title.clone(),
            description: description.clone(),
            order: *order,
            categories: categories.clone(),
            aliases,
        });
        Ok(())
    }

    /// It has the name of the original's page, and whatever else it does not give. Without that page there is none.
    fn add_translation(&mut self, file: &Arc<PageFile>, row: OriginalRow, own: &Filled, aliases: Vec<PageAlias>) {
        let Some(original) = self.originals.get(&row).map(|&at| self.pages[at].clone()) else { return };
        let output = file.language.output(&original.output);
        let is_draft = self.wiki.withheld.contains(&stem(&file.language.output(&original.path)).to_lowercase());
        if is_draft || self.written.contains_key(&output.to_lowercase()) {
            return;
        }
        self.pages.push(Page {
            file: file.clone(),
            output,
            title: if file.front.title.is_some() { own.title.clone() } else { original.title },
            description: own.description.clone(),
            categories: if file.front.categories.is_empty() { original.categories } else { own.categories.clone() },
            aliases,
            ..original
        });
    }
}
