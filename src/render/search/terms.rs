//! The inverted index: for each term, the pages that have it and how much it weighs there.

use std::mem::{replace, take};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::words::{self, Term};
use super::{Listed, SearchDocument, script_order};

/// Starts the terms of titles, aliases, formulas and sections. They sort together, away from the text,
/// so a prefix of one or two letters finds them in a single shard.
pub(super) const NAME_MARK: char = '!';

/// Weights stay below 32, to take one character each. `templates/scripts/site/search-rank.js` reads them.
const MOST_FOR_TEXT: u8 = 8;
const HEADING: u8 = 16;
const SECTION: u8 = 1;
const FORMULA: u8 = 6;
const ALIAS: u8 = 10;
/// A title of one word. Each further word takes one off, so that a query can tell when it has the whole title.
const TITLE: u8 = 31;
const LONG_TITLE: u8 = 16;

#[derive(Default)]
pub(super) struct TermIndex {
    text: Terms,
    names: Terms,
    pages: u32,
}

impl TermIndex {
    pub(super) fn add(&mut self, document: &SearchDocument) {
        let Self { text, names, pages } = self;
        text.add(&document.text, |weight| MOST_FOR_TEXT.min(weight + 1));
        text.add(&document.description, |weight| weight.max(1));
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
        // The name of a game narrows a query: "elin damage".
        names.add(&document.section, |weight| weight.max(SECTION));
        text.end_page(*pages);
        names.end_page(*pages);
        *pages += 1;
    }

    /// Every term with its encoded postings, in order.
    pub(super) fn into_listed(self) -> Vec<Listed> {
        let names = self.names.into_listed().map(|(name, postings)| (format!("{NAME_MARK}{name}"), postings));
        let mut listed: Vec<Listed> = self.text.into_listed().chain(names).collect();
        listed.par_sort_by_cached_key(|(term, _)| script_order(term));
        listed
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
    unnumbered: Vec<(u64, u64)>,
}

impl Terms {
    /// Applies `change`, which never gives zero, to the weight of each term in `text`.
    fn add(&mut self, text: &str, change: impl Fn(u8) -> u8) {
        words::split(text, |term| match term {
            Term::Packed(bytes) => self.unnumbered.push((bytes as u64, (bytes >> 64) as u64)),
            Term::Long(text) => {
                let next = (self.packed.len() + self.long.len()) as u32;
                self.found.push(*self.long.entry(text.to_owned()).or_insert(next));
            }
        });
        // In a loop of their own, the lookups wait for memory side by side.
        for halves in self.unnumbered.drain(..) {
            let next = (self.packed.len() + self.long.len()) as u32;
            self.found.push(*self.packed.entry(halves).or_insert(next));
        }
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
        self.postings.resize_with(self.weights.len(), Postings::default);
        for term in self.on_page.drain(..) {
            let Postings { last_page, encoded } = &mut self.postings[term as usize];
            encode(page - replace(last_page, page), encoded);
            encode(take(&mut self.weights[term as usize]).into(), encoded);
        }
    }

    fn into_listed(mut self) -> impl Iterator<Item = Listed> {
        let text = |(low, high)| Term::Packed(u128::from(low) | u128::from(high) << 64).text();
        let terms = self.packed.into_iter().map(move |(halves, term)| (text(halves), term)).chain(self.long);
        terms.map(move |(text, term)| (text, take(&mut self.postings[term as usize].encoded)))
    }
}

#[derive(Default)]
struct Postings {
    last_page: u32,
    /// For each page that has the term, the gap from the page before and then the weight.
    encoded: String,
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
