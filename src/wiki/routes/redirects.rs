//! The addresses that only lead to a page: old ones, and those with the default version's label.

use super::{Page, PageAlias, Routes, Taken, Target};
use crate::diagnostic::Span;
use crate::wiki::Loaded;

/// An address that a file asks for.
pub(crate) struct OldAddress<'r> {
    pub(crate) output: &'r str,
    pub(crate) target: Target,
    pub(crate) anchor: &'r str,
    pub(crate) span: Span,
}

/// An output, where it leads, and to which anchor.
type RedirectFile<'r> = (String, Target, &'r str);

impl Routes {
    /// Each alias as it is written, and the lines of `_redirects.txt`.
    pub(crate) fn old_addresses(&self) -> impl Iterator<Item = OldAddress<'_>> {
        let aliases = self.aliases().map(|(page, nth, output)| {
            let PageAlias { anchor, span, .. } = &page.aliases[nth];
            OldAddress { output, target: Target::Page(page.id), anchor, span: *span }
        });
        let listed = self.redirects.iter().zip(&self.redirected).filter_map(|(redirect, &target)| {
            Some(OldAddress { output: &redirect.output, target: target?, anchor: "", span: redirect.span })
        });
        aliases.chain(listed)
    }

    /// Each alias that has an output, with its page and its place there.
    pub(super) fn aliases(&self) -> impl Iterator<Item = (&Page, usize, &str)> {
        let pages = self.pages.iter().filter(|page| !page.aliases.is_empty() && self.is_main_version(page.id));
        pages.flat_map(|page| {
            page.aliases.iter().enumerate().filter_map(move |(nth, it)| Some((page, nth, it.output.as_deref()?)))
        })
    }

    /// The old addresses, and those that yield to whatever else wants their place: the permalinks, a front page for
    /// each language, and the old addresses in the other versions and languages.
    pub(crate) fn redirects(&self, wiki: &Loaded) -> Vec<RedirectFile<'_>> {
        let defaults = self.pages_and_indexes().filter(|&it| self.version(it).is_some_and(|it| it.is_default));
        let mut derived = Vec::from_iter(defaults.map(|target| (self.permalink(target), target, "")));
        let front = self.folders[0].index_page();
        derived.extend(self.languages[1..].iter().map(|language| (language.output("index.html"), front, "")));
        derived.extend(self.in_each_version_and_language());
        derived.extend(self.of_translations_in_each_version());

        let mut all = Vec::from_iter(self.old_addresses().map(|it| (it.output.to_owned(), it.target, it.anchor)));
        if !derived.is_empty() {
            let mut taken = Taken::new(wiki, self);
            self.old_addresses().for_each(|address| _ = taken.redirect(address.output));
            all.extend(derived.iter().filter(|(output, ..)| taken.redirect(output)).cloned());
        }
        all
    }

    /// The old addresses of the originals.
    fn in_each_version_and_language(&self) -> Vec<RedirectFile<'_>> {
        let originals = self.pages.iter().filter(|page| page.language().is_original());
        let listed = self.redirects.iter().zip(&self.redirected).flat_map(|(redirect, target)| {
            let target = target.iter().filter(|&&target| self.language(target).is_original());
            let versions = target.flat_map(|target| self.versions(*target).iter().chain([target]));
            versions.map(|&target| (&*redirect.output, target, ""))
        });
        let names_no_language = |(output, ..): &(&str, _, _)| self.languages.split(output).0.is_original();
        let mut all = Vec::new();
        for (output, original, anchor) in originals.flat_map(addresses_of).chain(listed).filter(names_no_language) {
            let labelled = self.version(original).and_then(|version| version.labelled_within(output));
            let plain = (self.in_version(original, None) == Some(original)).then_some(output);
            for target in self.translations(original) {
                let outputs = labelled.as_deref().into_iter().chain(plain);
                all.extend(outputs.map(|output| (self.language(target).output(output), target, anchor)));
            }
        }
        all
    }

    /// The aliases that only a translation has.
    fn of_translations_in_each_version(&self) -> impl Iterator<Item = RedirectFile<'_>> {
        let translations = self.pages.iter().filter(|page| !page.language().is_original());
        translations.flat_map(addresses_of).filter_map(|(output, target, anchor)| {
            let (language, shared) = self.languages.split(output);
            Some((language.output(&self.version(target)?.labelled_within(&shared)?), target, anchor))
        })
    }

    /// The address that shows the same version when another has become the default.
    pub(crate) fn permalink(&self, target: Target) -> String {
        match self.version(target).filter(|version| version.is_default) {
            Some(version) => self.language(target).output(&version.labelled(self.output_without_language(target))),
            None => self.output(target).to_owned(),
        }
    }
}

fn addresses_of(page: &Page) -> impl Iterator<Item = (&str, Target, &str)> {
    page.aliases.iter().filter_map(|alias| Some((alias.output.as_deref()?, Target::Page(page.id), &*alias.anchor)))
}
