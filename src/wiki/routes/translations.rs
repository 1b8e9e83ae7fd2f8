//! Which page is which in another language.

use rustc_hash::FxHashMap;

use super::{Routes, Target};
use crate::wiki::Language;

impl Routes {
    pub(crate) fn language(&self, target: Target) -> &Language {
        match target {
            Target::Page(page) if self.languages.len() > 1 => self[page].language(),
            Target::Folder(folder) => &self[folder].language,
            Target::Special(page) => &self.languages[page * self.languages.len() / self.special.len()],
            Target::Page(_) | Target::Asset(_) => self.languages.original(),
        }
    }

    /// What a translation translates. An original is its own, and so is a page that only one other language has.
    pub(crate) fn original(&self, target: Target) -> Target {
        self.originals.get(&target).copied().unwrap_or(target)
    }

    /// The original, where there is no such translation.
    pub(crate) fn in_language(&self, target: Target, language: &Language) -> Target {
        let original = self.original(target);
        self.translations.get(&(original, language.number)).copied().unwrap_or(original)
    }

    /// What a menu or a list has in that language. An unlisted translation counts as none.
    pub(crate) fn listed_in(&self, target: Target, language: &Language) -> Target {
        let (original, own) = (self.original(target), self.in_language(target, language));
        if own == original || self.is_listed(own) || !self.is_listed(original) { own } else { original }
    }

    /// The same page in each language that has it, the original first.
    pub(crate) fn translations(&self, target: Target) -> impl Iterator<Item = Target> {
        let original = self.original(target);
        let others = (1..self.languages.len()).filter_map(move |number| self.translations.get(&(original, number)));
        [original].into_iter().chain(others.copied())
    }

    /// Whether it is in that language, or an original that the language lacks.
    pub(crate) fn is_read_in(&self, target: Target, language: &Language) -> bool {
        self.listed_in(target, language) == target && [0, language.number].contains(&self.language(target).number)
    }

    /// As the original's would be.
    pub(crate) fn output_without_language(&self, target: Target) -> &str {
        &self.output(target)[self.language(target).folder.len()..]
    }

    pub(super) fn join_languages(&mut self) {
        if self.languages.len() == 1 {
            return;
        }
        let all = self.pages_and_indexes().chain(self.special_pages());
        let (originals, translations): (Vec<_>, Vec<_>) = all.partition(|&target| self.language(target).is_original());
        let originals: FxHashMap<&str, Target> = originals.into_iter().map(|it| (self.output(it), it)).collect();
        let pair = |translation| {
            let original = *originals.get(self.output_without_language(translation))?;
            Some(((original, self.language(translation).number), translation))
        };
        self.translations = translations.into_iter().filter_map(pair).collect();
        self.originals =
            self.translations.iter().map(|(&(original, _), &translation)| (translation, original)).collect();
    }
}
