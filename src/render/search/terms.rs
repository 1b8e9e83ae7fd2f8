//! The inverted index: for each term, the pages that have it and how much it weighs there.

use std::mem::take;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::words::{self, Term};
use super::{Document, Listed, script_order};

const FEWEST_PER_TASK: usize = 256;

/// Starts the terms of titles, aliases and formula names. They sort together, away from the text,
/// so a prefix of one or two letters finds them in a single shard.
pub(super) const NAME_MARK: char = '!';

/// Weights stay below 32, to take one character each.
const MOST_FOR_TEXT: u8 = 8;
const HEADING: u8 = 16;
const FORMULA: u8 = 6;
const ALIAS: u8 = 10;
/// A title of one word. Each further word takes one off, so that the closest title comes first.
const TITLE: u8 = 31;
const LONG_TITLE: u8 = 16;

/// Every term with its encoded postings, in order.
pub(super) fn collect(documents: &[Document]) -> Vec<Listed> {
    let per_task = documents.len().div_ceil(rayon::current_num_threads()).max(FEWEST_PER_TASK);
    let tasks = documents.par_chunks(per_task).enumerate();
    let mut parts: Vec<_> =
        tasks.flat_map_iter(|(task, documents)| Index::of(task * per_task, documents).into_terms()).collect();
    // The sort is stable, so the parts of one term stay in the order of their pages.
    parts.par_sort_by_cached_key(|(term, _)| script_order(term));
    parts.par_chunk_by(|a, b| a.0 == b.0).map(|parts| (parts[0].0.clone(), join(parts))).collect()
}

fn join(parts: &[(String, Postings)]) -> String {
    let (mut text, mut last_page) = (String::new(), 0);
    for (_, postings) in parts {
        encode(postings.first_page - last_page, &mut text);
        text.push_str(&postings.rest);
        last_page = postings.last_page;
    }
    text
}

/// The terms of some pages.
#[derive(Default)]
struct Index {
    text: Terms,
    names: Terms,
}

impl Index {
    fn of(first: usize, documents: &[Document]) -> Self {
        let Self { mut text, mut names } = Self::default();
        for (page, document) in (first as u32..).zip(documents) {
            text.add(&document.text, |weight| MOST_FOR_TEXT.min(weight + 1));
            // The name of a game narrows a query: "elin damage".
            for extra in [&document.section, &document.description] {
                text.add(extra, |weight| weight.max(1));
            }
            for (_, heading) in &document.headings {
                text.add(heading, |weight| weight | HEADING);
            }
            let mut title_words = 0;
            words::split(&document.title, |_| title_words = (title_words + 1).min(TITLE));
            names.add(&document.title, |_| LONG_TITLE.max(TITLE + 1 - title_words.max(1)));
            for alias in &document.aliases {
                names.add(alias.strip_suffix(".html").unwrap_or(alias), |weight| weight.max(ALIAS));
            }
            for formula in &document.formulas {
                names.add(formula, |weight| weight.max(FORMULA));
            }
            text.end_page(page);
            names.end_page(page);
        }
        Self { text, names }
    }

    fn into_terms(self) -> impl Iterator<Item = (String, Postings)> {
        let names = self.names.into_terms().map(|(name, postings)| (format!("{NAME_MARK}{name}"), postings));
        self.text.into_terms().chain(names)
    }
}

/// Terms go by numbers, so that what each word of a text touches is small enough to stay in the cache.
#[derive(Default)]
struct Terms {
    /// Two halves need less padding than a `u128`.
    packed: FxHashMap<(u64, u64), u32>,
    long: FxHashMap<String, u32>,
    /// By term, for the page at hand.
    weights: Vec<u8>,
    /// The terms whose weight is not zero.
    on_page: Vec<u32>,
    /// By term.
    postings: Vec<Postings>,
    /// Room for the terms of one text.
    found: Vec<u32>,
}

impl Terms {
    /// Applies `change`, which never gives zero, to the weight of each term in `text`.
    fn add(&mut self, text: &str, change: impl Fn(u8) -> u8) {
        words::split(text, |term| {
            let next = (self.packed.len() + self.long.len()) as u32;
            self.found.push(*match term {
                Term::Packed(bytes) => self.packed.entry((bytes as u64, (bytes >> 64) as u64)).or_insert(next),
                Term::Long(text) => self.long.entry(text.to_owned()).or_insert(next),
            });
        });
        self.weights.resize(self.packed.len() + self.long.len(), 0);
        // Whether a term is new to the page cannot be predicted, so this keeps the new ones without a branch.
        let mut new = 0;
        for at in 0..self.found.len() {
            let term = self.found[at];
            let weight = &mut self.weights[term as usize];
            self.found[new] = term;
            new += usize::from(*weight == 0);
            *weight = change(*weight);
        }
        self.on_page.extend(&self.found[..new]);
        self.found.clear();
    }

    /// Pages come in order.
    fn end_page(&mut self, page: u32) {
        let new = || Postings { first_page: page, last_page: page, rest: String::new() };
        self.postings.resize_with(self.weights.len(), new);
        for term in self.on_page.drain(..) {
            let postings = &mut self.postings[term as usize];
            if postings.last_page != page {
                encode(page - postings.last_page, &mut postings.rest);
                postings.last_page = page;
            }
            encode(take(&mut self.weights[term as usize]).into(), &mut postings.rest);
        }
    }

    fn into_terms(mut self) -> impl Iterator<Item = (String, Postings)> {
        let text = |(low, high)| Term::Packed(u128::from(low) | u128::from(high) << 64).text();
        let terms = self.packed.into_iter().map(move |(halves, term)| (text(halves), term)).chain(self.long);
        terms.map(move |(text, term)| (text, take(&mut self.postings[term as usize])))
    }
}

/// For each page that has a term, the gap from the page before and then the weight. The first gap
/// depends on other tasks, so only the rest is encoded.
#[derive(Default)]
struct Postings {
    first_page: u32,
    last_page: u32,
    rest: String,
}

/// A number is in base 32, lowest digit first: its last digit counts from `#` and the others from
/// `]`, which JSON need not escape.
fn encode(mut number: u32, text: &mut String) {
    while number >= 32 {
        text.push(char::from(b']' + (number % 32) as u8));
        number /= 32;
    }
    text.push(char::from(b'#' + (number % 32) as u8));
}
