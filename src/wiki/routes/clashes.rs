//! No two things may be written to one place, on any file system.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Page, PageId, Routes};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::wiki::path::file_name;
use crate::wiki::{Dialect, Loaded};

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

/// Gives the aliases that give way, each as its page and its place there: those without a `/` are names first.
pub(super) fn check(wiki: &Loaded, routes: &Routes, diagnostics: &mut Vec<Diagnostic>) -> Vec<(PageId, usize)> {
    let of_file = |output, file, row| Claim { output, span: Span::new(file, 0..0), is_alias: false, row };
    let pages = routes.pages().iter().map(|page| of_file(&page.output, page.file.file, key(page)));
    let assets = wiki.assets.iter().map(|asset| of_file(&asset.path, asset.file, None));
    let mut claims: Vec<Claim> = pages.chain(assets).collect();
    let only_names = claim_aliases(routes, wiki.config.dialect, &mut claims);
    report(wiki, routes, &claims, diagnostics);
    only_names
}

fn key(page: &Page) -> Option<&str> {
    page.row.as_ref().map(|row| row.key.as_str())
}

fn claim_aliases<'a>(routes: &'a Routes, dialect: Dialect, claims: &mut Vec<Claim<'a>>) -> Vec<(PageId, usize)> {
    let (mut yielding, mut only_names) = (Vec::new(), Vec::new());
    for page in routes.listed() {
        for (nth, alias) in page.aliases.iter().enumerate() {
            let Some(output) = &alias.output else { continue };
            let claim = Claim { output, span: alias.span, is_alias: true, row: key(page) };
            if *output == page.output {
                only_names.push((page.id, nth));
            } else if alias.name.contains('/') && dialect != Dialect::Obsidian {
                claims.push(claim);
            } else {
                yielding.push((page.id, nth, claim));
            }
        }
    }
    if yielding.is_empty() {
        return only_names;
    }
    let indexes = routes.folders().iter().map(|folder| folder.output.as_str());
    let mut taken = Taken::default();
    claims.iter().map(|claim| claim.output).chain(indexes).for_each(|output| taken.add(output));
    for (page, nth, claim) in yielding {
        if taken.has_room(claim.output) && !is_reserved(&claim.output.to_lowercase(), true) {
            taken.add(claim.output);
            claims.push(claim);
        } else {
            only_names.push((page, nth));
        }
    }
    only_names
}

/// By name in lower case: each file, and each folder with the way that it is spelled.
#[derive(Default)]
struct Taken<'a>(FxHashMap<String, Option<&'a str>>);

impl<'a> Taken<'a> {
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
            Entry::Vacant(free) if is_reserved(free.key(), claim.is_alias) => {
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

    for index in routes.folders().iter().map(|folder| &folder.output) {
        let key = index.to_lowercase();
        let file = files.get(&key).filter(|claim| claim.is_alias);
        if let Some(claim) = file.or(folders.get(&key).map(|(_, claim)| claim)) {
            diagnostics.push(Diagnostic::error(claim.span, format!("`{index}` is already the index of a folder")));
        }
    }
}

/// `output` is in lower case. A wiki may write its own `404.md`.
fn is_reserved(output: &str, is_alias: bool) -> bool {
    let is_numbered = |name: &str, before: &str, after: &str| {
        name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(|n| n.parse::<u32>().is_ok())
    };
    match output.split('/').next().unwrap_or_default() {
        "special" | "sitemap.xml" => true,
        "404.html" => is_alias || output.contains('/'),
        top => is_numbered(top, "sitemap-", ".xml") || is_numbered(file_name(output), "index.", ".html"),
    }
}
