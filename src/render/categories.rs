//! The categories that pages name in their front matter, and where each is listed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tera::Value;

use super::navigation::sort_key;
use super::variables::object;
use crate::wiki::Page;
use crate::wiki::links::encode;

/// In characters, which keeps a file's name under 255 bytes.
const LONGEST_SLUG: usize = 50;

pub(super) struct Category<'a> {
    /// As its first page spells it. Names that differ only in letter case are one category.
    pub(super) name: &'a str,
    pub(super) output: String,
    /// By title.
    pub(super) pages: Vec<usize>,
}

impl Category<'_> {
    pub(super) fn link(&self) -> Value {
        let url = encode(&self.output);
        object([("title", self.name.into()), ("url", url.into()), ("count", self.pages.len().into())])
    }
}

/// In the order of their names.
pub(super) fn collect(pages: &[std::sync::Arc<Page>]) -> Vec<Category<'_>> {
    let mut found = BTreeMap::new();
    for (id, page) in pages.iter().enumerate() {
        for name in &page.front.categories {
            let key = (sort_key(name), name.to_lowercase());
            found.entry(key).or_insert_with(|| (name.as_str(), Vec::new())).1.push(id);
        }
    }
    let mut taken = FxHashMap::default();
    let category = |(name, mut members): (_, Vec<usize>)| {
        members.dedup();
        members.sort_by_cached_key(|&id| sort_key(&pages[id].title));
        let slug = slug(name);
        // `C++` and `C#` share a slug. No slug has a `_`, so the numbered name is free.
        let output = match *taken.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("special/categories/{slug}.html"),
            count => format!("special/categories/{slug}_{count}.html"),
        };
        Category { name, output, pages: members }
    };
    found.into_values().map(category).collect()
}

fn slug(name: &str) -> String {
    let lower: String = name.to_lowercase().chars().take(LONGEST_SLUG).collect();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "category".into() } else { words.join("-") }
}
