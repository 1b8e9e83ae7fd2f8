//! The categories that pages name in their front matter, and where each is listed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tera::Value;

use super::navigation::sort_key;
use super::variables::object;
use crate::wiki::Language;
use crate::wiki::links::encode;
use crate::wiki::routes::{PageId, Routes};

/// In characters, which keeps a file's name under 255 bytes.
const LONGEST_SLUG: usize = 50;

pub(super) struct Category<'a> {
    /// As its first page spells it. Names that differ only in letter case are one category.
    pub(super) name: &'a str,
    pub(super) output: String,
    /// One version of each, by title.
    pub(super) pages: Vec<PageId>,
}

impl Category<'_> {
    pub(super) fn link(&self) -> Value {
        let url = encode(&self.output);
        object([("title", self.name.into()), ("url", url.into()), ("count", self.pages.len().into())])
    }
}

pub(super) struct Categories<'a> {
    /// In the order of their names.
    pub(super) all: Vec<Category<'a>>,
    /// The places in `all`, by each way that pages spell a name.
    by_name: FxHashMap<&'a str, usize>,
}

pub(crate) fn category_outputs(routes: &Routes, language: &Language) -> Vec<String> {
    Categories::new(routes, language).all.into_iter().map(|category| category.output).collect()
}

impl<'a> Categories<'a> {
    pub(super) fn new(routes: &'a Routes, language: &Language) -> Self {
        let mut spellings = FxHashMap::<&str, Vec<PageId>>::default();
        let mut found = BTreeMap::<_, Vec<&str>>::new();
        for page in routes.pages().iter().filter(|page| routes.is_found(page.id, language)) {
            for name in &page.categories {
                let members = spellings.entry(name).or_insert_with(|| {
                    found.entry((sort_key(name), name.to_lowercase())).or_default().push(name);
                    Vec::new()
                });
                members.push(page.id);
            }
        }
        let mut categories = Self { all: Vec::new(), by_name: FxHashMap::default() };
        let mut taken = FxHashMap::default();
        for names in found.into_values() {
            let mut pages: Vec<PageId> = names.iter().flat_map(|name| &spellings[name]).copied().collect();
            pages.sort_by_cached_key(|&page| (sort_key(&routes[page].title), routes.place(page)));
            pages.dedup();
            let slug = slug(names[0]);
            // `C++` and `C#` share a slug. No slug has a `_`, so the numbered name is free.
            let output = match *taken.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("special/categories/{slug}.html"),
                count => format!("special/categories/{slug}_{count}.html"),
            };
            categories.by_name.extend(names.iter().map(|&name| (name, categories.all.len())));
            categories.all.push(Category { name: names[0], output: language.output(&output), pages });
        }
        categories
    }

    /// Those that a page names, in order. One that no listed page names has no page, and is left out.
    pub(super) fn named(&self, names: &[String]) -> impl Iterator<Item = &Category<'a>> {
        let places: BTreeSet<usize> =
            names.iter().filter_map(|name| self.by_name.get(name.as_str())).copied().collect();
        places.into_iter().map(|place| &self.all[place])
    }
}

fn slug(name: &str) -> String {
    let lower: String = name.to_lowercase().chars().take(LONGEST_SLUG).collect();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "category".into() } else { words.join("-") }
}
