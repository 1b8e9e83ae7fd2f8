//! No two things may be written to one place, on any file system.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::redirects::OldAddress;
use super::{Page, PageAlias, PageId, Routes};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::wiki::path::{file_name, stem};
use crate::wiki::{Dialect, Languages, Loaded, Publication};

const RESERVED: &str =
    "choose another name: `special/`, `sitemap.xml` and numbered names such as `index.2.html` are taken";

/// A file of the output, and the page, asset or alias that asks for it.
#[derive(Clone, Copy)]
struct Claim<'a> {
    output: &'a str,
    span: Span,
    is_alias: bool,
    row: Option<&'a str>,
}

/// The aliases that get no redirect, each as its page and its place there: those without a `/` are names first.
pub(super) fn only_names(wiki: &Loaded, routes: &Routes) -> Vec<(PageId, usize)> {
    let is_address = |alias: &PageAlias| alias.name.contains('/') && wiki.config.dialect != Dialect::Obsidian;
    let (addresses, names): (Vec<_>, Vec<_>) =
        routes.aliases().partition(|&(page, nth, output)| is_address(&page.aliases[nth]) && output != page.output);
    if names.is_empty() {
        return Vec::new();
    }
    let mut taken = Taken::new(wiki, routes);
    wiki.redirects.iter().for_each(|redirect| taken.add(&redirect.output));
    addresses.into_iter().for_each(|(_, _, output)| taken.add(output));
    names.into_iter().filter(|(_, _, output)| !taken.redirect(output)).map(|(page, nth, _)| (page.id, nth)).collect()
}

impl Routes {
    /// A file that is not published takes no place.
    pub(crate) fn check(&self, wiki: &Loaded, publication: &Publication, diagnostics: &mut Vec<Diagnostic>) {
        let of_file = |output, file, row| Claim { output, span: Span::new(file, 0..0), is_alias: false, row };
        let pages = self.pages().iter().map(|page| of_file(&page.output, page.file.file, key(page)));
        let assets =
            publication.files.iter().map(|&file| of_file(&wiki.assets[file].path, wiki.assets[file].file, None));
        let aliases = self.old_addresses().map(|OldAddress { output, target, span, .. }| Claim {
            output,
            span,
            is_alias: true,
            row: self.page(target).filter(|page| page.file.file == span.file).and_then(key),
        });
        // A draft may keep its line.
        for (redirect, target) in self.redirects.iter().zip(&self.redirected) {
            if target.is_none() && !wiki.withheld.contains(&stem(&redirect.page).to_lowercase()) {
                let message =
                    format!("dead redirect: `{}` is no page", abridge(&wiki.config.content_path(&redirect.page)));
                let dead =
                    Diagnostic::error(redirect.span, message).help("name the page's new file, or remove the line");
                diagnostics.push(dead.with_severity(wiki.config.dead_links));
            }
        }
        for folder in self.folders().iter().filter(|folder| self.labelled.contains_key(&folder.path)) {
            let page = self.pages.iter().find(|page| page.path.starts_with(&format!("{}/", folder.path)));
            let message = format!("`{}/` is the address of a version, so no folder may have that name", folder.path);
            diagnostics.extend(page.map(|page| Diagnostic::error(Span::new(page.file.file, 0..0), message)));
        }
        report(wiki, self, &pages.chain(assets).chain(aliases).collect::<Vec<_>>(), diagnostics);
    }
}

fn key(page: &Page) -> Option<&str> {
    page.row.as_ref().map(|row| row.key.as_str())
}

/// By name in lower case: each file, and each folder with the way that it is spelled.
pub(crate) struct Taken<'a>(FxHashMap<String, Option<&'a str>>, &'a Languages);

impl<'a> Taken<'a> {
    /// By pages, generated indexes and files.
    pub(crate) fn new(wiki: &'a Loaded, routes: &'a Routes) -> Self {
        let mut taken = Self(FxHashMap::default(), &wiki.config.languages);
        routes.pages_and_indexes().for_each(|target| taken.add(routes.output(target)));
        wiki.assets.iter().for_each(|asset| taken.add(&asset.path));
        taken
    }

    /// Takes the place for a redirect, if it is free.
    pub(crate) fn redirect(&mut self, output: &'a str) -> bool {
        let is_free = self.has_room(output) && !is_reserved(&output.to_lowercase(), true, self.1);
        if is_free {
            self.add(output);
        }
        is_free
    }

    fn add(&mut self, output: &'a str) {
        self.0.extend(folders_of(output).map(|folder| (folder.to_lowercase(), Some(folder))));
        self.0.insert(output.to_lowercase(), None);
    }

    fn has_room(&self, output: &str) -> bool {
        let fits = |folder: &str| self.0.get(&folder.to_lowercase()).is_none_or(|&spelled| spelled == Some(folder));
        !self.0.contains_key(&output.to_lowercase()) && folders_of(output).all(fits)
    }
}

fn folders_of(output: &str) -> impl Iterator<Item = &str> {
    output.match_indices('/').map(|(at, _)| &output[..at])
}

fn report(wiki: &Loaded, routes: &Routes, claims: &[Claim], diagnostics: &mut Vec<Diagnostic>) {
    let name = |claim: Claim| {
        let path = wiki.sources.path(claim.span.file);
        let row = claim.row.map(|key| format!("the row `{}` of ", abridge(key))).unwrap_or_default();
        format!("{}{row}`{path}`", if claim.is_alias { "an alias of " } else { "" })
    };
    let clash = |first: Claim, second: Claim, what: String| {
        Diagnostic::error(second.span, format!("{} and {} {what}", name(first), name(second)))
            .help("rename or remove one of them; letter case does not tell names apart on Windows and macOS")
    };

    let mut files = FxHashMap::default();
    for &claim in claims {
        match files.entry(claim.output.to_lowercase()) {
            Entry::Occupied(first) => {
                diagnostics.push(clash(*first.get(), claim, format!("are both written to `{}`", claim.output)));
            }
            Entry::Vacant(free) if is_reserved(free.key(), claim.is_alias, &routes.languages) => {
                let message = format!("`{}` is kept for the pages that the build generates", claim.output);
                diagnostics.push(Diagnostic::error(claim.span, message).help(RESERVED));
            }
            Entry::Vacant(free) => {
                free.insert(claim);
            }
        }
    }

    let mut folders: FxHashMap<String, (&str, Claim)> = FxHashMap::default();
    for &claim in claims {
        for folder in folders_of(claim.output) {
            let key = folder.to_lowercase();
            if let Some(&file) = files.get(&key) {
                diagnostics.push(clash(file, claim, format!("need `{folder}` as a file and as a folder")));
                break;
            }
            let (spelled, first) = *folders.entry(key).or_insert((folder, claim));
            if spelled != folder {
                diagnostics.push(clash(first, claim, format!("spell one folder as `{spelled}` and `{folder}`")));
                break;
            }
        }
    }

    for index in routes.folders.iter().map(|folder| &folder.output) {
        let key = index.to_lowercase();
        let file = files.get(&key).filter(|claim| claim.is_alias);
        if let Some(claim) = file.or(folders.get(&key).map(|(_, claim)| claim)) {
            diagnostics.push(Diagnostic::error(claim.span, format!("`{index}` is already the index of a folder")));
        }
    }
}

/// `output` is in lower case. A wiki may write its own `404.md`.
fn is_reserved(output: &str, is_alias: bool, languages: &Languages) -> bool {
    let is_numbered = |name: &str, before: &str, after: &str| {
        name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(|n| n.parse::<u32>().is_ok())
    };
    match languages.split(output).1.split('/').next().unwrap_or_default() {
        "special" | "sitemap.xml" => true,
        "404.html" => is_alias || output.contains("404.html/"),
        top => is_numbered(top, "sitemap-", ".xml") || is_numbered(file_name(output), "index.", ".html"),
    }
}
