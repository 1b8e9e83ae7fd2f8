//! The inverted index: for each term, the pages that have it and how much it weighs there.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Document, runs, words};

const SHARD_BYTES: usize = 8_000;
const DOCUMENTS_PER_TASK: usize = 512;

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

/// A page's number and the term's weight there.
type Posting = (u32, u8);

/// Every term, in the order in which JavaScript compares strings.
pub(super) fn collect(documents: &[Document]) -> Vec<Term> {
    let tasks = documents.par_chunks(DOCUMENTS_PER_TASK).enumerate();
    let parts: Vec<Index> = tasks.map(|(task, documents)| Index::of(task * DOCUMENTS_PER_TASK, documents)).collect();
    let mut merged = FxHashMap::<String, Encoder>::default();
    for (term, postings) in parts.into_iter().flat_map(|part| part.0) {
        let encoder = merged.entry(term).or_default();
        postings.into_iter().for_each(|posting| encoder.push(posting));
    }
    let mut terms: Vec<Term> = merged.into_iter().map(|(term, encoder)| (term, encoder.text)).collect();
    terms.par_sort_unstable_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
    terms
}

pub(super) fn shards(terms: &[Term]) -> Vec<&[Term]> {
    runs(terms, SHARD_BYTES, |(term, postings)| term.len() + postings.len() + r#"["",""],"#.len())
}

#[derive(Default)]
struct Index(FxHashMap<String, Vec<Posting>>);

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
        let Some(postings) = self.0.get_mut(term) else {
            self.0.insert(term.to_owned(), vec![(page, change(0))]);
            return;
        };
        match postings.last_mut() {
            Some((last, weight)) if *last == page => *weight = change(*weight),
            _ => postings.push((page, change(0))),
        }
    }
}

/// Writes the gap from the page before, then the weight. A number is in base 32, lowest digit
/// first: its last digit counts from `#` and the others from `]`, which JSON need not escape.
#[derive(Default)]
struct Encoder {
    text: String,
    last_page: u32,
}

impl Encoder {
    fn push(&mut self, (page, weight): Posting) {
        for mut number in [page - self.last_page, u32::from(weight)] {
            while number >= 32 {
                self.text.push(char::from(b']' + (number % 32) as u8));
                number /= 32;
            }
            self.text.push(char::from(b'#' + number as u8));
        }
        self.last_page = page;
    }
}
