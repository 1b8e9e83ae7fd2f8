//! `de/special/translated.js`, with which `language-fallback.js` keeps a German reader in their language on a page
//! that only the original has.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Renderer, Sink, widgets};
use crate::wiki::links::encode;
use crate::wiki::text::shorten;

/// A page goes by the address of its original.
#[derive(Default, Serialize)]
struct TranslatedPages {
    notice: String,
    /// Each with the anchors that both languages have.
    pages: BTreeMap<String, Vec<String>>,
    /// What the menu calls a page, where that differs.
    labels: BTreeMap<String, String>,
    /// The same for a group, which goes by its label.
    groups: BTreeMap<String, String>,
}

impl Renderer<'_> {
    pub(super) fn write_translated_pages(&self, original: &Self, sink: Sink) {
        let Self { routes, language, .. } = *self;
        if language.is_original() {
            return;
        }
        let words = &self.theme.words;
        let notice = words.fill("page.original", &[("language", words.get("language.name"))]);
        let mut list = TranslatedPages { notice, ..TranslatedPages::default() };
        let anchors = |target| Some(&self.overview[routes.page(target)?.id].summary.layout.anchors);
        for own in routes.pages_and_indexes().filter(|&it| routes.language(it) == language && routes.is_listed(it)) {
            let theirs = routes.original(own);
            let is_shared = |id: &&String| anchors(theirs).is_some_and(|theirs| theirs.contains(id));
            let shared = anchors(own).into_iter().flat_map(|own| own.in_order()).filter(is_shared).cloned();
            let shown = routes.page(own).into_iter().flat_map(|page| &self.overview[page.id].summary.uses.shown);
            let shared = shared.chain(shown.map(|&(id, _)| widgets::anchor(&self.program.definition(id).name)));
            list.pages.extend((theirs != own).then(|| (encode(routes.output(theirs)), shared.collect())));
        }
        let special = routes.special_pages().filter(|&it| routes.language(it) == language);
        let categories = self.categories.all.iter().map(|category| category.output.as_str());
        for output in special.map(|it| routes.output(it)).chain(categories) {
            list.pages.insert(encode(&output[language.folder.len()..]), Vec::new());
        }

        let generated = [
            ("index.html", "menu.front_page"),
            ("special/playground.html", "playground.title"),
            ("special/formulas.html", "formulas.title"),
            ("special/categories.html", "categories.title"),
            ("special/recent.html", "recent.title"),
        ];
        list.labels.extend(generated.map(|(output, key)| (output.to_owned(), words.get(key).to_owned())));
        let trees = original.navigation.trees().zip(self.navigation.trees());
        for [theirs, own] in trees.flat_map(|(theirs, own)| theirs.counterparts(own)) {
            let ([output, _, before], [.., label]) = (theirs.texts(&original.navigation), own.texts(&self.navigation));
            match own.is_group() {
                _ if label == before => None,
                true => list.groups.insert(shorten(before), shorten(label)),
                false => list.labels.insert(encode(output), shorten(label)),
            };
        }
        let script = format!("sourcedive.translatedPages = {};\n", serde_json::json!(list));
        sink(&language.output("special/translated.js"), script.into_bytes());
    }
}
