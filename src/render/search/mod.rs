//! The search index: small scripts under `special/search/`, of which a query loads a few.
//!
//! They are scripts because a site that is opened from a folder cannot `fetch`. Each passes its
//! data to `sourcedive.searchData`, in `templates/scripts/site/search-index.js`.

mod pages;
mod spellings;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::FxHasher;
use serde::Serialize;

const TERM_FILE_BYTES: usize = 8_000;
const SPELLING_FILE_BYTES: usize = 12_000;

/// A key, and what the index lists under it. Keys are in [`script_order`].
type Listed = (String, String);

/// What can be found on one page.
#[derive(Debug, Default)]
pub(crate) struct Document {
    /// The page's address from the site's root, percent-encoded: `ivan/whips.html`.
    pub(crate) url: String,
    pub(crate) title: String,
    /// The title of its folder, which tells pages of one name apart. May be empty.
    pub(crate) section: String,
    /// From the front matter. May be empty.
    pub(crate) description: String,
    /// Old output paths, as the front matter gives them.
    pub(crate) aliases: Vec<String>,
    /// The id and the plain text of each heading.
    pub(crate) headings: Vec<(String, String)>,
    /// The names of the formulas that it defines, without their game. Each has the id `def.NAME`.
    pub(crate) formulas: Vec<String>,
    /// The plain text of its body.
    pub(crate) text: String,
    /// A spoiler is found by its text, but a result shows only its description and headings.
    pub(crate) spoiler: bool,
}

/// Tells the browser which file holds a term or a page.
#[derive(Serialize)]
struct Manifest {
    /// Goes into the other files' addresses, so that a cache cannot mix two builds.
    version: String,
    first_terms: Vec<String>,
    first_spellings: Vec<String>,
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
    let emit_list = |name: &str, list: &[Listed], file_bytes: usize| {
        let files = runs(list, file_bytes, |(key, listed)| key.len() + listed.len() + r#"["",""],"#.len());
        let scripts = files.par_iter().enumerate().map(|(n, file)| script(&format!("{name}-{n}"), file));
        let hash = scripts.map(emit).reduce(|| 0, u64::wrapping_add);
        (files.iter().map(|file| file[0].0.clone()).collect(), hash)
    };
    let terms = terms::collect(documents);
    let ((first_terms, terms_hash), (first_spellings, _)) = rayon::join(
        || emit_list("terms", &terms, TERM_FILE_BYTES),
        || emit_list("spellings", &spellings::collect(&terms), SPELLING_FILE_BYTES),
    );
    let chunks = pages::chunks(documents);
    let page_files =
        chunks.par_iter().enumerate().map(|(n, chunk)| script(&format!("pages-{n}"), &pages::records(chunk)));
    let version = page_files.map(emit).reduce(|| 0, u64::wrapping_add).wrapping_add(terms_hash);
    let page_counts = chunks.iter().map(|chunk| chunk.len()).collect();
    emit(script("manifest", &Manifest { version: format!("{version:x}"), first_terms, first_spellings, page_counts }));
}

/// Sorts as JavaScript compares strings: by UTF-16, where the characters from U+E000 to
/// U+FFFF come after all others. In UTF-8 those start with the bytes `EE` and `EF`.
fn script_order(key: &str) -> (u128, Vec<u8>) {
    let rank = |byte: u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte };
    let mut bytes = key.bytes().map(rank);
    // Nearly every key fits in the number, and so is compared without following a pointer.
    (u128::from_be_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0))), bytes.collect())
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
