//! What refers to what: the links to each page, and the pages behind each formula.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Input, widgets};
use crate::diagnostic::Span;
use crate::formula::{DefId, Definition};
use crate::wiki::links::relative;
use crate::wiki::routes::{ByPage, Page, PageId, Target};

/// Each list is in ascending order, without repeats.
pub(super) struct References<'a> {
    input: Input<'a>,
    backlinks: ByPage<Vec<PageId>>,
    /// The `formula` blocks that each page shows with their anchors.
    shown: FxHashSet<(PageId, Span)>,
    homes: FxHashMap<DefId, Home>,
    defined_on: FxHashMap<PageId, Vec<&'a Definition>>,
}

/// Where a reader is sent for a formula.
#[derive(Clone, Copy)]
struct Home {
    /// The first to show its block, if possible one that lists may quote. Where none does, the first of its file.
    page: PageId,
    block: Span,
}

impl<'a> References<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        let routes = input.routes;
        let mut backlinks = routes.by_page(|_| Vec::new());
        for from in routes.pages().iter().filter(|page| routes.is_listed(Target::Page(page.id))) {
            for to in input.contents[from.id].linked_pages() {
                // A link from outside a game counts for every version, and one from inside for its own.
                for &version in routes.versions(Target::Page(to)).iter().chain([&Target::Page(to)]) {
                    if let Target::Page(to) = version
                        && to != from.id
                        && routes.sees(to, from.id)
                    {
                        push_once(&mut backlinks[to], from.id);
                    }
                }
            }
        }
        let (mut shown, mut showing, mut first_pages) =
            (FxHashSet::default(), FxHashMap::default(), FxHashMap::default());
        let mut pages = Vec::from_iter(routes.pages());
        pages.sort_by_key(|page| (!page.is_quotable(), !routes.is_main_version(page.id)));
        for page in pages {
            first_pages.entry(page.file.file).or_insert(page.id);
            let directives = input.contents[page.id].layout.directives.iter();
            for placed in directives.filter(|placed| placed.result.computed.is_none() && placed.has_anchors()) {
                let directive = input.wiki.directive(placed);
                let Some(block) = directive.is_formula().then(|| directive.text.whole()) else { continue };
                shown.insert((page.id, block));
                showing.entry(block).or_insert(page.id);
            }
        }
        let (mut homes, mut defined_on) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let directives = input.wiki.files.iter().flat_map(|file| &file.document.outline.directives);
        for block in directives.filter(|directive| directive.is_formula()).map(|directive| directive.text.whole()) {
            let Some(&page) = showing.get(&block).or(first_pages.get(&block.file)) else { continue };
            for definition in input.program.defined_in(block) {
                homes.insert(definition.id, Home { page, block });
                if showing.contains_key(&block) {
                    defined_on.entry(page).or_default().push(definition);
                }
            }
        }
        Self { input, backlinks, shown, homes, defined_on }
    }

    /// The other pages that link to a page.
    pub(super) fn backlinks(&self, page: PageId) -> &[PageId] {
        &self.backlinks[page]
    }

    /// The address of a formula from a page, which stays on that page or in its version where it can.
    pub(super) fn href(&self, definition: DefId, from: &Page) -> String {
        let Input { routes, program, .. } = self.input;
        let Some(&Home { page: home, block }) = self.homes.get(&definition) else {
            return relative(&from.output, "special/formulas.html");
        };
        let nearest = routes.counterpart(home, from.id).unwrap_or(home);
        let anchor = || widgets::anchor(&program.definition(definition).name);
        match [from.id, nearest, home].into_iter().find(|&page| self.shown.contains(&(page, block))) {
            Some(page) if page == from.id => format!("#{}", anchor()),
            Some(page) => format!("{}#{}", relative(&from.output, &routes[page].output), anchor()),
            None => relative(&from.output, &routes[nearest].output),
        }
    }

    /// A formula in a part that no page includes has none.
    pub(super) fn home(&self, definition: DefId) -> Option<PageId> {
        self.homes.get(&definition).map(|home| home.page)
    }

    /// A formula's anchor on its [`home`](Self::home). A hidden section has none.
    pub(super) fn anchor(&self, definition: &Definition) -> Option<String> {
        let home = self.homes.get(&definition.id)?;
        self.shown.contains(&(home.page, home.block)).then(|| widgets::anchor(&definition.name))
    }

    /// The formulas that search finds on this page, and on no other.
    pub(super) fn defined_on(&self, page: PageId) -> &[&'a Definition] {
        self.defined_on.get(&page).map_or(&[], Vec::as_slice)
    }

    /// The pages that call each formula.
    pub(super) fn callers(&self) -> FxHashMap<DefId, Vec<PageId>> {
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for page in self.input.routes.pages().iter().filter(|page| self.input.routes.is_found(page.id)) {
            for &called in &self.input.contents[page.id].uses.called {
                callers.entry(called).or_default().push(page.id);
            }
        }
        callers
    }
}

fn push_once(ascending: &mut Vec<PageId>, page: PageId) {
    if ascending.last() != Some(&page) {
        ascending.push(page);
    }
}
