//! What refers to what: the links to each page, and the pages behind each formula.

use rustc_hash::FxHashMap;

use super::Input;
use super::categories::Category;
use crate::diagnostic::FileId;
use crate::formula::{DefId, Definition, Uses};
use crate::wiki::links::Destination;

/// Each list is in ascending order, without repeats.
pub(super) struct References<'a> {
    page_of_file: FxHashMap<FileId, usize>,
    /// By page: the other pages that link to it.
    pub(super) backlinks: Vec<Vec<usize>>,
    /// By page: the formulas that it defines.
    pub(super) definitions: Vec<Vec<&'a Definition>>,
    /// By page: its categories.
    pub(super) categories: Vec<Vec<usize>>,
}

impl<'a> References<'a> {
    pub(super) fn new(input: &Input<'a>, categories: &[Category]) -> Self {
        let pages = &input.wiki.pages;
        let mut references = Self {
            page_of_file: pages.iter().enumerate().map(|(id, page)| (page.file, id)).collect(),
            backlinks: vec![Vec::new(); pages.len()],
            definitions: vec![Vec::new(); pages.len()],
            categories: vec![Vec::new(); pages.len()],
        };
        for (from, links) in input.links.iter().enumerate() {
            for to in links.iter().filter_map(Destination::page).filter(|&to| to != from) {
                push_once(&mut references.backlinks[to], from);
            }
        }
        for definition in input.program.definitions() {
            let home = references.home(definition);
            references.definitions[home].push(definition);
        }
        for (id, category) in categories.iter().enumerate() {
            category.pages.iter().for_each(|&page| references.categories[page].push(id));
        }
        references
    }

    /// The page that defines a formula.
    pub(super) fn home(&self, definition: &Definition) -> usize {
        self.page_of_file[&definition.span.file]
    }

    /// What a page's directives and formulas name themselves.
    pub(super) fn uses(&self, input: &Input<'a>, page: usize) -> impl Iterator<Item = &'a Uses> {
        let directives = input.computed[page].iter().flatten().flat_map(|computed| computed.uses());
        directives.chain(self.definitions[page].iter().map(|definition| &definition.uses))
    }

    /// The pages that call each formula.
    pub(super) fn callers(&self, input: &Input<'a>) -> FxHashMap<DefId, Vec<usize>> {
        let mut callers = FxHashMap::default();
        for page in 0..input.wiki.pages.len() {
            for &(_, called) in self.uses(input, page).flat_map(|uses| &uses.calls) {
                push_once(callers.entry(called).or_default(), page);
            }
        }
        callers
    }
}

fn push_once(ascending: &mut Vec<usize>, page: usize) {
    if ascending.last() != Some(&page) {
        ascending.push(page);
    }
}
