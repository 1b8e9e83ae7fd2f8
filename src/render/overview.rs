//! What pages show of each other: the links to each, their computed titles, and the pages behind each formula.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::changes::OwnChanges;
use super::{Renderer, widgets};
use crate::diagnostic::FileId;
use crate::formula::DefId;
use crate::history::History;
use crate::page::{LinkedPage, PageSummary};
use crate::wiki::links::relative;
use crate::wiki::routes::{Page, PageId, Routes, Target};

/// It holds only ids that outlast an edit, so a preview can use the last build's. Some of its pages may then be gone.
#[derive(Default)]
pub(crate) struct Overview {
    pages: FxHashMap<PageId, LinkedPage>,
    /// By original, from the pages of all languages. They are in the order of the pages, without repeats.
    backlinks: FxHashMap<Target, Vec<PageId>>,
    /// The first page to show a formula with its anchor, if possible one that lists may quote.
    homes: FxHashMap<DefId, PageId>,
    /// Where no page shows a formula, a reader is sent to the first page of its file.
    first_pages: FxHashMap<FileId, PageId>,
    pub(super) history: History,
    /// Filled in as the pages are rendered.
    pub(super) own_changes: OwnChanges,
}

impl Overview {
    /// `linked` is in the order of the routes' pages.
    pub(crate) fn new(routes: &Routes, linked: Vec<LinkedPage>, history: History) -> Self {
        let mut own = Self { history, ..Self::default() };
        for (from, linked) in routes.pages().iter().zip(&linked).filter(|(page, _)| !page.file.front.unlisted) {
            let own_page = routes.original(Target::Page(from.id));
            for to in linked.linked_pages().map(|to| routes.original(Target::Page(to))) {
                // A link from outside a game counts for every version, and one from inside for its own.
                for &version in routes.versions(to).iter().chain([&to]) {
                    if let Target::Page(to) = version
                        && version != own_page
                        && routes.sees(to, from.id)
                    {
                        let backlinks = own.backlinks.entry(version).or_default();
                        backlinks.extend(Some(from.id).filter(|from| backlinks.last() != Some(from)));
                    }
                }
            }
        }
        let mut pages = Vec::from_iter(routes.pages().iter().zip(linked));
        pages.sort_by_key(|(page, _)| (!page.is_quotable(), page.language().number, !routes.is_main_version(page.id)));
        for (page, linked) in pages {
            own.first_pages.entry(page.file.file).or_insert(page.id);
            linked.summary.uses.anchored.iter().for_each(|&formula| _ = own.homes.entry(formula).or_insert(page.id));
            own.pages.insert(page.id, linked);
        }
        own
    }

    pub(crate) fn get(&self, page: PageId) -> Option<&LinkedPage> {
        self.pages.get(&page)
    }

    pub(super) fn title<'a>(&'a self, page: &'a Page) -> &'a str {
        let has_results = !page.file.document.outline.title_directives.is_empty();
        has_results.then(|| self.get(page.id)?.summary.title.as_deref()).flatten().unwrap_or(&page.title)
    }

    pub(super) fn has_anchor(&self, page: PageId, formula: DefId) -> bool {
        self.get(page).is_some_and(|page| page.summary.uses.anchored.contains(&formula))
    }
}

impl Index<PageId> for Overview {
    type Output = LinkedPage;

    fn index(&self, page: PageId) -> &LinkedPage {
        &self.pages[&page]
    }
}

impl Renderer<'_> {
    /// The other pages that link to a page.
    pub(super) fn backlinks(&self, page: PageId) -> impl Iterator<Item = Target> + Clone {
        let all = self.overview.backlinks.get(&self.routes.original(Target::Page(page))).into_iter().flatten();
        let all = all.filter(|&&from| self.routes.place(from).is_some()).map(|&from| Target::Page(from));
        all.filter(|&from| self.routes.is_read_in(from, self.language))
    }

    /// Where a reader is sent for a formula. One in a part that no page includes has no such page.
    pub(super) fn home(&self, formula: DefId) -> Option<PageId> {
        let first_page = || self.overview.first_pages.get(&self.program.definition(formula).span.file);
        self.overview.homes.get(&formula).or_else(first_page).copied().filter(|&page| self.routes.place(page).is_some())
    }

    /// The address of a formula from a page, which stays on that page or in its version where it can.
    pub(super) fn formula_href(&self, formula: DefId, from: &Page, own: &PageSummary) -> String {
        let anchor = || widgets::anchor(&self.program.definition(formula).name);
        if own.uses.anchored.contains(&formula) {
            return format!("#{}", anchor());
        }
        let Some(home) = self.home(formula) else {
            return relative(&from.output, &self.language.output("special/formulas.html"));
        };
        let nearest = self.routes.counterpart(home, from.id).unwrap_or(home);
        let untranslated = self.routes.page(self.routes.original(Target::Page(nearest))).map_or(home, |page| page.id);
        match [nearest, untranslated, home].into_iter().find(|&page| self.overview.has_anchor(page, formula)) {
            Some(page) => format!("{}#{}", relative(&from.output, &self.routes[page].output), anchor()),
            None => relative(&from.output, &self.routes[nearest].output),
        }
    }

    /// A formula's anchor on its [`home`](Self::home). A hidden section has none.
    pub(super) fn formula_anchor(&self, formula: DefId) -> Option<String> {
        self.overview.homes.contains_key(&formula).then(|| widgets::anchor(&self.program.definition(formula).name))
    }

    /// The names of the formulas that search finds on this page, and on no other.
    pub(super) fn defined_on(&self, page: PageId, own: &PageSummary) -> Vec<String> {
        let mut unnamed = own.uses.anchored.clone();
        let formulas = own.uses.shown.iter().map(|(formula, _)| formula).filter(|formula| unnamed.remove(formula));
        let at_home = formulas.filter(|formula| self.overview.homes.get(formula) == Some(&page));
        at_home.map(|&formula| self.program.definition(formula).name.clone()).collect()
    }

    /// The pages that call each formula.
    pub(super) fn callers(&self) -> FxHashMap<DefId, Vec<PageId>> {
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for page in self.found_pages() {
            for &called in &self.overview[page.id].summary.uses.called {
                callers.entry(called).or_default().push(page.id);
            }
        }
        callers
    }
}
