//! The inverted index: for each term, the pages that have it and how much it weighs there.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Document, runs, words};

const SHARD_BYTES: usize = 8_000;
const FEWEST_PER_TASK: usize = 256;

/// Starts the terms of titles, aliases and formula names. They sort together, away from the text,
/// so a prefix of one or two letters finds them in a single shard.
const NAME_MARK: char = '!';

/// Weights stay below 32, to take one character each.
const MOST_FOR_TEXT: u8 = 8;
const HEADING: u8 = 16;
const FORMULA: u8 = 6;
const ALIAS: u8 = 10;
/// A title of one word. Each further word takes one off, so that the closest title comes first.
const TITLE: u8 = 31;
const LONG_TITLE: u8 = 16;

/// A term and its encoded postings.
pub(super) type Term = (String, String);

/// Every term, in the order in which JavaScript compares strings.
pub(super) fn collect(documents: &[Document]) -> Vec<Term> {
    let per_task = documents.len().div_ceil(rayon::current_num_threads()).max(FEWEST_PER_TASK);
    let tasks = documents.par_chunks(per_task).enumerate();
    let mut parts: Vec<_> =
        tasks.flat_map_iter(|(task, documents)| Index::of(task * per_task, documents).into_terms()).collect();
    // The sort is stable, so the parts of one term stay in the order of their pages.
    parts.par_sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
    parts.par_chunk_by(|a, b| a.0 == b.0).map(|parts| (parts[0].0.clone(), join(parts))).collect()
}

fn join(parts: &[(String, Postings)]) -> String {
    let (mut text, mut last_page) = (String::new(), 0);
    for (_, postings) in parts {
        encode(postings.first_page - last_page, &mut text);
        text.push_str(&postings.between);
        encode(postings.last_weight.into(), &mut text);
        last_page = postings.last_page;
    }
    text
}

pub(super) fn shards(terms: &[Term]) -> Vec<&[Term]> {
    runs(terms, SHARD_BYTES, |(term, postings)| term.len() + postings.len() + r#"["",""],"#.len())
}

#[derive(Default)]
struct Index {
    /// Nearly every term fits in a key that is compared without following a pointer. No term holds a zero.
    short: FxHashMap<u128, Postings>,
    long: FxHashMap<String, Postings>,
}

impl Index {
    fn of(first: usize, documents: &[Document]) -> Self {
        let mut index = Self::default();
        for (page, document) in (first as u32..).zip(documents) {
            words::split(&document.text, |term| index.weigh(term, page, |weight| MOST_FOR_TEXT.min(weight + 1)));
            for (_, heading) in &document.headings {
                words::split(heading, |term| index.weigh(term, page, |weight| weight | HEADING));
            }
            let mut title_words = 0;
            words::split(&document.title, |_| title_words = (title_words + 1).min(TITLE));
            index.add_name(&document.title, page, LONG_TITLE.max(TITLE + 1 - title_words.max(1)));
            for alias in &document.aliases {
                index.add_name(alias.strip_suffix(".html").unwrap_or(alias), page, ALIAS);
            }
            for formula in &document.formulas {
                index.add_name(formula, page, FORMULA);
            }
            // Lets the name of a game narrow a query: "elin damage".
            words::split(&document.section, |term| index.weigh(term, page, |weight| weight.max(1)));
        }
        index
    }

    fn add_name(&mut self, name: &str, page: u32, least: u8) {
        words::split(name, |term| self.weigh(&format!("{NAME_MARK}{term}"), page, |weight| weight.max(least)));
    }

    fn weigh(&mut self, term: &str, page: u32, change: impl Fn(u8) -> u8) {
        let new = || Postings { first_page: page, between: String::new(), last_page: page, last_weight: 0 };
        let postings = if term.len() <= size_of::<u128>() {
            let key = term.bytes().fold(0, |key, byte| key << 8 | u128::from(byte));
            self.short.entry(key).or_insert_with(new)
        } else {
            self.long.entry(term.to_owned()).or_insert_with(new)
        };
        if postings.last_page != page {
            encode(std::mem::take(&mut postings.last_weight).into(), &mut postings.between);
            encode(page - postings.last_page, &mut postings.between);
            postings.last_page = page;
        }
        postings.last_weight = change(postings.last_weight);
    }

    fn into_terms(self) -> impl Iterator<Item = (String, Postings)> {
        let spell = |key: u128| String::from_utf8_lossy(&key.to_be_bytes()).trim_start_matches('\0').to_owned();
        self.short.into_iter().map(move |(key, postings)| (spell(key), postings)).chain(self.long)
    }
}

/// For each page that has a term, the gap from the page before and then the weight. The first gap
/// depends on other tasks and the last weight may still grow, so only the rest is encoded.
struct Postings {
    first_page: u32,
    between: String,
    last_page: u32,
    last_weight: u8,
}

/// A number is in base 32, lowest digit first: its last digit counts from `#` and the others from
/// `]`, which JSON need not escape.
fn encode(mut number: u32, text: &mut String) {
    while number >= 32 {
        text.push(char::from(b']' + (number % 32) as u8));
        number /= 32;
    }
    text.push(char::from(b'#' + number as u8));
}
