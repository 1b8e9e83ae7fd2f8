//! No two things may be written to one place, on any file system.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Loaded;
use super::path::within;
use crate::diagnostic::{Diagnostic, Span};

/// What the build writes in `special/`. A wiki's own pages may stand beside these.
const GENERATED: [&str; 7] =
    ["categories", "categories.html", "formulas.html", "playground.html", "playground.js", "search", "theme"];

/// A file of the output, and the page, asset or alias that asks for it.
#[derive(Clone, Copy)]
struct Claim<'a> {
    output: &'a str,
    span: Span,
    is_alias: bool,
}

pub(super) fn check(wiki: &Loaded, diagnostics: &mut Vec<Diagnostic>) {
    let of_file = |output, file| Claim { output, span: Span::new(file, 0..0), is_alias: false };
    let pages = wiki.pages.iter().map(|page| of_file(&page.output, page.file));
    let assets = wiki.assets.iter().map(|asset| of_file(&asset.path, asset.file));
    let aliases = wiki.pages.iter().flat_map(|page| &page.front.aliases);
    let aliases = aliases.map(|alias| Claim { output: &alias.output, span: alias.span, is_alias: true });
    let claims: Vec<Claim> = pages.chain(assets).chain(aliases).collect();

    let name = |claim: Claim| {
        let path = wiki.sources.path(claim.span.file);
        if claim.is_alias { format!("an alias of `{path}`") } else { format!("`{path}`") }
    };
    let clash = |first: Claim, second: Claim, what: String| {
        Diagnostic::error(second.span, format!("{} and {} {what}", name(first), name(second)))
            .help("rename or remove one of them; letter case does not tell names apart on Windows and macOS")
    };

    let mut files = HashMap::new();
    for &claim in &claims {
        match files.entry(claim.output.to_lowercase()) {
            Entry::Occupied(first) => {
                diagnostics.push(clash(*first.get(), claim, format!("are both written to `{}`", claim.output)));
            }
            Entry::Vacant(free) if is_reserved(free.key(), claim.is_alias) => {
                let message = format!("`{}` is kept for the pages that the build generates", claim.output);
                diagnostics.push(Diagnostic::error(claim.span, message).help("choose another name"));
            }
            Entry::Vacant(free) => {
                free.insert(claim);
            }
        }
    }

    let mut folders: HashMap<String, (&str, Claim)> = HashMap::new();
    for &claim in &claims {
        for folder in claim.output.match_indices('/').map(|(at, _)| &claim.output[..at]) {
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

    for folder in &wiki.folders {
        let index = within(folder, "index.html");
        let key = index.to_lowercase();
        let file = files.get(&key).filter(|claim| claim.is_alias);
        if let Some(claim) = file.or(folders.get(&key).map(|(_, claim)| claim)) {
            diagnostics.push(Diagnostic::error(claim.span, format!("`{index}` is already the index of a folder")));
        }
    }
}

/// A wiki may write its own `404.md`.
fn is_reserved(output: &str, is_alias: bool) -> bool {
    let mut names = output.split('/');
    match names.next() {
        Some("sitemap.xml") => true,
        Some("special") => names.next().is_none_or(|name| GENERATED.contains(&name)),
        Some("404.html") => is_alias || output.contains('/'),
        _ => false,
    }
}
