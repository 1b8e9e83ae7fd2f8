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

    /// The file of every redirect, where it leads, and to which anchor. Beside the old addresses, those are the same
    /// in each version and language, and the lasting addresses. They yield to whatever else wants their place.
    pub(crate) fn redirects(&self, wiki: &Loaded) -> Vec<(String, Target, &str)> {
        let mut derived = Vec::new();
        for target in self.pages_and_indexes().filter(|&it| self.version(it).is_some_and(|it| it.is_default)) {
            derived.push((self.permalink(target), target, ""));
        }
        let front = self.folders[0].index_page();
        derived.extend(self.languages[1..].iter().map(|language| (language.output("index.html"), front, "")));
        let of_pages = self.pages.iter().filter(|page| page.language().is_original()).flat_map(|page| {
            let aliases = page.aliases.iter().filter_map(|alias| Some((alias.output.as_deref()?, &*alias.anchor)));
            aliases.map(|(output, anchor)| (output, Target::Page(page.id), anchor))
        });
        let listed = self.redirects.iter().zip(&self.redirected).flat_map(|(redirect, target)| {
            let target = target.iter().filter(|&&target| self.language(target).is_original());
            let versions = target.flat_map(|target| self.versions(*target).iter().chain([target]));
            versions.map(|&target| (&*redirect.output, target, ""))
        });
        for (output, original, anchor) in of_pages.chain(listed).filter(|it| self.languages.split(it.0).0.is_original())
        {
            let labelled = self.version(original).filter(|version| version.holds(output)).map(|it| it.labelled(output));
            let plain = (self.in_version(original, None) == Some(original)).then_some(output);
            for target in self.translations(original) {
                let outputs = labelled.as_deref().into_iter().chain(plain);
                derived.extend(outputs.map(|output| (self.language(target).output(output), target, anchor)));
            }
        }

        for page in self.pages.iter().filter(|page| !page.language().is_original()) {
            for (output, anchor) in page.aliases.iter().filter_map(|it| Some((it.output.as_deref()?, &*it.anchor))) {
                let (language, shared) = self.languages.split(output);
                let labelled = page.version.as_ref().filter(|it| it.holds(&shared)).map(|it| it.labelled(&shared));
                derived.extend(labelled.map(|output| (language.output(&output), Target::Page(page.id), anchor)));
            }
        }

        let mut all = Vec::from_iter(self.old_addresses().map(|it| (it.output.to_owned(), it.target, it.anchor)));
        if !derived.is_empty() {
            let mut taken = Taken::new(wiki, self);
            self.old_addresses().for_each(|address| _ = taken.redirect(address.output));
            all.extend(derived.iter().filter(|(output, ..)| taken.redirect(output)).cloned());
        }
        all
    }

    /// The address that shows the same version when another has become the default.
    pub(crate) fn permalink(&self, target: Target) -> String {
        match self.version(target).filter(|version| version.is_default) {
            Some(version) => self.language(target).output(&version.labelled(self.output_without_language(target))),
            None => self.output(target).to_owned(),
        }
    }
}
