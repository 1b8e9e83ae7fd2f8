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

use rayon::prelude::*;
use serde::Serialize;
use sourcedive_engine::hash::content_hash;

use self::terms::TermIndex;
use super::Sink;

const TERM_FILE_BYTES: usize = 8_000;
const SPELLING_FILE_BYTES: usize = 12_000;

/// A key, and what the index lists under it. Keys are in [`script_order`].
type Listed = (String, String);

/// What can be found on one page.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchDocument {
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
    /// A spoiler is found by its text, but a result shows only its title and description.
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

/// Takes the pages a batch at a time, so that their text is not held until the end.
pub(crate) struct SearchIndex<'a> {
    files: IndexFiles<'a>,
    terms: TermIndex,
    /// Indexed, and too few so far to fill a file.
    unwritten: Vec<SearchDocument>,
    page_counts: Vec<usize>,
    /// Of the files of pages so far.
    hash: u64,
}

impl<'a> SearchIndex<'a> {
    /// `folder` is that of its language.
    pub(crate) fn new(folder: &'a str, sink: Sink<'a>) -> Self {
        Self {
            files: IndexFiles { folder, sink },
            terms: TermIndex::default(),
            unwritten: Vec::new(),
            page_counts: Vec::new(),
            hash: 0,
        }
    }

    /// Equal matches rank in the order in which their pages are added.
    pub(crate) fn add(&mut self, documents: Vec<SearchDocument>) {
        documents.iter().for_each(|document| self.terms.add(document));
        self.unwritten.extend(documents);
        self.write_pages(false);
    }

    pub(crate) fn finish(mut self) {
        self.write_pages(true);
        let Self { files: output, terms, page_counts, hash, .. } = self;
        let write_list = |name: &str, list: &[Listed], file_bytes: usize| {
            let files = runs(list, file_bytes, |(key, listed)| key.len() + listed.len() + r#"["",""],"#.len());
            let hashes = files.par_iter().enumerate().map(|(n, file)| output.write(&format!("{name}-{n}"), file));
            (files.iter().map(|file| file[0].0.clone()).collect(), hashes.reduce(|| 0, u64::wrapping_add))
        };
        let terms = terms.into_listed();
        let ((first_terms, terms_hash), (first_spellings, _)) = rayon::join(
            || write_list("terms", &terms, TERM_FILE_BYTES),
            || write_list("spellings", &spellings::collect(&terms), SPELLING_FILE_BYTES),
        );
        let version = format!("{:x}", hash.wrapping_add(terms_hash));
        output.write("manifest", &Manifest { version, first_terms, first_spellings, page_counts });
    }

    /// The last file waits for more pages, unless it `is_final`.
    fn write_pages(&mut self, is_final: bool) {
        let mut chunks = pages::chunks(&self.unwritten);
        chunks.pop_if(|_| !is_final);
        let (first, output) = (self.page_counts.len(), &self.files);
        let write_chunk = |(n, chunk): (usize, &&[SearchDocument])| {
            output.write(&format!("pages-{}", first + n), &pages::records(chunk))
        };
        let hash = chunks.par_iter().enumerate().map(write_chunk).reduce(|| 0, u64::wrapping_add);
        self.hash = self.hash.wrapping_add(hash);
        self.page_counts.extend(chunks.iter().map(|chunk| chunk.len()));
        self.unwritten.drain(..self.page_counts[first..].iter().sum::<usize>());
    }
}

/// Sorts as JavaScript compares strings: by UTF-16, where the characters from U+E000 to
/// U+FFFF come after all others. In UTF-8 those start with the bytes `EE` and `EF`.
fn script_order(key: &str) -> (u128, Vec<u8>) {
    let rank = |byte: u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte };
    let mut bytes = key.bytes().map(rank);
    // Nearly every key fits in the number, and so is compared without following a pointer.
    (u128::from_be_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0))), bytes.collect())
}

struct IndexFiles<'a> {
    folder: &'a str,
    sink: Sink<'a>,
}

impl IndexFiles<'_> {
    /// Gives the file's hash.
    fn write(&self, name: &str, data: &impl Serialize) -> u64 {
        let mut script = format!("sourcedive.searchData(\"{name}\",").into_bytes();
        serde_json::to_writer(&mut script, data).expect("strings and numbers can be written to memory");
        script.extend_from_slice(b");\n");
        let hash = content_hash(&script);
        (self.sink)(&format!("{}special/search/{name}.js", self.folder), script);
        hash
    }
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
