//! What refers to what: the links to each page, and the pages behind each formula.

use rustc_hash::FxHashMap;

use super::Input;
use crate::diagnostic::FileId;
use crate::formula::{DefId, Definition, Uses};
use crate::wiki::links::Destination;
use crate::wiki::routes::{ByPage, Page, PageId, Target};

/// Each list is in ascending order, without repeats.
pub(super) struct References<'a> {
    input: Input<'a>,
    backlinks: ByPage<Vec<PageId>>,
    definitions: FxHashMap<FileId, Vec<&'a Definition>>,
    /// The first listed page that shows each file's formulas.
    homes: FxHashMap<FileId, PageId>,
}

impl<'a> References<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        let routes = input.routes;
        let mut backlinks = routes.by_page(|_| Vec::new());
        for from in routes.pages() {
            for to in input.links[from.id.number()].iter().filter_map(Destination::page) {
                let to = routes.pages()[to].id;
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
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        for definition in input.program.definitions() {
            definitions.entry(definition.span.file).or_default().push(definition);
        }
        let mut homes = FxHashMap::default();
        for page in routes.listed() {
            homes.entry(page.file.file).or_insert(page.id);
        }
        Self { input, backlinks, definitions, homes }
    }

    /// The other pages that link to a page.
    pub(super) fn backlinks(&self, page: PageId) -> &[PageId] {
        &self.backlinks[page]
    }

    /// The page that shows a formula to a reader of `from`.
    pub(super) fn home(&self, definition: &Definition, from: &Page) -> Option<PageId> {
        if definition.span.file == from.file.file {
            return Some(from.id);
        }
        let home = *self.homes.get(&definition.span.file)?;
        Some(self.input.routes.counterpart(home, from.id).unwrap_or(home))
    }

    /// The formulas of a page's file.
    pub(super) fn defined_in(&self, page: &Page) -> &[&'a Definition] {
        self.definitions.get(&page.file.file).map_or(&[], Vec::as_slice)
    }

    /// The formulas that lists and search find on this page, and on no other.
    pub(super) fn defined_on(&self, page: PageId) -> &[&'a Definition] {
        let page = &self.input.routes[page];
        if self.homes.get(&page.file.file) == Some(&page.id) { self.defined_in(page) } else { &[] }
    }

    /// What a page's directives and formulas name themselves.
    pub(super) fn uses(&self, page: &Page) -> impl Iterator<Item = &'a Uses> {
        let directives = self.input.computed[page.id.number()].iter().flatten().flat_map(|computed| computed.uses());
        directives.chain(self.defined_in(page).iter().map(|definition| &definition.uses))
    }

    /// The pages that call each formula.
    pub(super) fn callers(&self) -> FxHashMap<DefId, Vec<PageId>> {
        let mut callers = FxHashMap::default();
        for page in self.input.routes.listed() {
            for &(_, called) in self.uses(page).flat_map(|uses| &uses.calls) {
                push_once(callers.entry(called).or_default(), page.id);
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
