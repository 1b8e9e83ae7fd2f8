//! The search index: small scripts under `special/search/`, of which a query loads a few.
//!
//! They are scripts because a site that is opened from a folder cannot `fetch`. Each passes its
//! data to `sourcedive.searchData`, in `templates/scripts/site/search-index.js`.

mod pages;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::FxHasher;
use serde::Serialize;

/// What can be found on one page.
#[derive(Debug, Default)]
pub(crate) struct Document {
    /// The page's address from the site's root, percent-encoded: `ivan/whips.html`.
    pub(crate) url: String,
    pub(crate) title: String,
    /// The title of its folder, which tells pages of one name apart. May be empty.
    pub(crate) section: String,
    /// Old output paths, as the front matter gives them.
    pub(crate) aliases: Vec<String>,
    /// The id and the plain text of each heading.
    pub(crate) headings: Vec<(String, String)>,
    /// The names of the formulas that it defines, without their game. Each has the id `def.NAME`.
    pub(crate) formulas: Vec<String>,
    /// The plain text of its body.
    pub(crate) text: String,
    /// A spoiler is found by its text, but none of that is shown.
    pub(crate) spoiler: bool,
}

/// Tells the browser which file holds a term or a page.
#[derive(Serialize)]
struct Manifest<'a> {
    /// Goes into the other files' addresses, so that a cache cannot mix two builds.
    version: String,
    first_terms: Vec<&'a str>,
    page_counts: Vec<usize>,
}

/// Hands each file of the index to `sink`, with its path in the site. Equal matches rank in the
/// order of `documents`.
pub(crate) fn write(documents: &[Document], sink: &(impl Fn(String, Vec<u8>) + Sync + ?Sized)) {
    let emit = |(path, script): (String, Vec<u8>)| {
        let mut hasher = FxHasher::default();
        hasher.write(&script);
        sink(path, script);
        hasher.finish()
    };
    let terms = terms::collect(documents);
    let shards = terms::shards(&terms);
    let chunks = pages::chunks(documents);
    let term_files = shards.par_iter().enumerate().map(|(n, shard)| script(&format!("terms-{n}"), shard));
    let page_files =
        chunks.par_iter().enumerate().map(|(n, chunk)| script(&format!("pages-{n}"), &pages::records(chunk)));
    let version = term_files.chain(page_files).map(emit).reduce(|| 0, u64::wrapping_add);
    let manifest = Manifest {
        version: format!("{version:x}"),
        first_terms: shards.iter().map(|shard| shard[0].0.as_str()).collect(),
        page_counts: chunks.iter().map(|chunk| chunk.len()).collect(),
    };
    emit(script("manifest", &manifest));
}

fn script(name: &str, data: &impl Serialize) -> (String, Vec<u8>) {
    let mut script = format!("sourcedive.searchData(\"{name}\",").into_bytes();
    serde_json::to_writer(&mut script, data).expect("strings and numbers can be written to memory");
    script.extend_from_slice(b");\n");
    (format!("special/search/{name}.js"), script)
}

/// Cuts `items` into runs of at most `limit` bytes. A larger item has a run to itself.
fn runs<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut runs = Vec::new();
    let (mut start, mut filled) = (0, 0);
    for (at, item) in items.iter().enumerate() {
        let size = size(item);
        if at > start && filled + size > limit {
            runs.push(&items[start..at]);
            (start, filled) = (at, 0);
        }
        filled += size;
    }
    runs.extend((start < items.len()).then(|| &items[start..]));
    runs
}
