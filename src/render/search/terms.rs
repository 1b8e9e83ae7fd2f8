//! The inverted index: for each term, the pages that have it and how much it weighs there.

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
        text.push_str(&postings.between);
        encode(postings.last_weight.into(), &mut text);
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
            text.add(&document.text, page, |weight| MOST_FOR_TEXT.min(weight + 1));
            // The name of a game narrows a query: "elin damage".
            for extra in [&document.section, &document.description] {
                text.add(extra, page, |weight| weight.max(1));
            }
            for (_, heading) in &document.headings {
                text.add(heading, page, |weight| weight | HEADING);
            }
            let mut title_words = 0;
            words::split(&document.title, |_| title_words = (title_words + 1).min(TITLE));
            names.add(&document.title, page, |_| LONG_TITLE.max(TITLE + 1 - title_words.max(1)));
            for alias in &document.aliases {
                names.add(alias.strip_suffix(".html").unwrap_or(alias), page, |weight| weight.max(ALIAS));
            }
            for formula in &document.formulas {
                names.add(formula, page, |weight| weight.max(FORMULA));
            }
        }
        Self { text, names }
    }

    fn into_terms(self) -> impl Iterator<Item = (String, Postings)> {
        let names = self.names.into_terms().map(|(name, postings)| (format!("{NAME_MARK}{name}"), postings));
        self.text.into_terms().chain(names)
    }
}

#[derive(Default)]
struct Terms {
    packed: FxHashMap<u128, Postings>,
    long: FxHashMap<String, Postings>,
}

impl Terms {
    /// Applies `change` to the weight on `page` of each term in `text`. Pages come in order.
    fn add(&mut self, text: &str, page: u32, change: impl Fn(u8) -> u8) {
        let new = || Postings { first_page: page, between: String::new(), last_page: page, last_weight: 0 };
        words::split(text, |term| {
            let postings = match term {
                Term::Packed(bytes) => self.packed.entry(bytes).or_insert_with(new),
                Term::Long(text) => self.long.entry(text.to_owned()).or_insert_with(new),
            };
            if postings.last_page != page {
                encode(std::mem::take(&mut postings.last_weight).into(), &mut postings.between);
                encode(page - postings.last_page, &mut postings.between);
                postings.last_page = page;
            }
            postings.last_weight = change(postings.last_weight);
        });
    }

    fn into_terms(self) -> impl Iterator<Item = (String, Postings)> {
        self.packed.into_iter().map(|(bytes, postings)| (Term::Packed(bytes).text(), postings)).chain(self.long)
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
    text.push(char::from(b'#' + (number % 32) as u8));
}
