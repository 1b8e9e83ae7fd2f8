//! What is published. It starts from the pages, and follows what they use.
//!
//! Drafts, parts and excluded files make no page, so nothing starts from them. A page's own HTML never depends on this.

mod addresses;

use std::collections::{BTreeMap, BTreeSet};

use super::Loaded;
use super::columns::Column;
use super::routes::Page;
use super::walk::WELL_KNOWN;
use crate::diagnostic::FileId;
use crate::formula::{DefId, Program};

/// What browsers, search engines and GitHub Pages ask for by name.
const FILES_OF_THE_HOST: [&str; 3] = ["CNAME", "robots.txt", "favicon.ico"];

/// What one page uses, in the text that it shows. A hidden section adds nothing.
#[derive(Default)]
pub(crate) struct PageUses {
    /// The formulas whose text it shows, each with whether that is within a spoiler.
    pub(crate) shown: Vec<(DefId, bool)>,
    /// Those of them that have their anchor on the page.
    pub(crate) anchored: BTreeSet<DefId>,
    /// The formulas that those and its own expressions call.
    pub(crate) called: BTreeSet<DefId>,
    /// The columns that all these read, through however many formulas.
    pub(crate) columns: BTreeSet<Column>,
}

impl PageUses {
    /// The formulas that it shows or calls.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = DefId> {
        self.shown.iter().map(|&(formula, _)| formula).chain(self.called.iter().copied())
    }
}

/// How much of a formula the pages show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    /// Only its results, so its comment stays behind.
    Reached,
    /// No list has it, or quotes its comment.
    Spoiler,
    Shown,
}

/// All that the site holds beside its pages and its theme.
pub(crate) struct Publication {
    /// By their places in [`Loaded::assets`].
    pub(crate) files: BTreeSet<usize>,
    /// For the playground and the list of formulas.
    pub(crate) formulas: BTreeMap<DefId, Exposure>,
    /// For the playground.
    pub(crate) columns: BTreeSet<Column>,
}

impl Publication {
    /// Each page comes with the files that its links and images lead to. Those and `of_menu` are places in
    /// [`Loaded::assets`].
    pub(crate) fn new<'a>(
        wiki: &Loaded,
        program: &Program,
        of_menu: &[usize],
        pages: impl Iterator<Item = (&'a Page, &'a PageUses, impl Iterator<Item = usize>)>,
    ) -> Self {
        let mut own = Self { files: addresses::of_theme(wiki), formulas: BTreeMap::new(), columns: BTreeSet::new() };
        own.files.extend(of_menu.iter().copied().chain(wiki.logo().and_then(Result::ok)));
        let is_asked_for = |path: &str| {
            FILES_OF_THE_HOST.contains(&path)
                || path.split('/').next() == Some(WELL_KNOWN)
                || wiki.config.copy.matches(path, false)
        };
        own.files.extend((0..wiki.assets.len()).filter(|&file| is_asked_for(&wiki.assets[file].path)));
        // An unlisted page needs its files, but the playground's names are a list like any other.
        let mut unlisted_files = BTreeSet::new();
        for (page, uses, files) in pages {
            if page.file.front.unlisted {
                unlisted_files.extend(files);
                continue;
            }
            own.files.extend(files);
            own.columns.extend(&uses.columns);
            uses.called.iter().for_each(|&formula| own.expose(formula, Exposure::Reached));
            for &(formula, is_spoiler) in &uses.shown {
                own.expose(formula, if is_spoiler { Exposure::Spoiler } else { Exposure::Shown });
            }
        }
        let (reached, _) = program.reach(own.formulas.keys().map(|&formula| &program.definition(formula).uses));
        reached.into_iter().for_each(|formula| own.expose(formula, Exposure::Reached));

        let copied: BTreeSet<FileId> = own.files.iter().map(|&file| wiki.assets[file].file).collect();
        for table in program.tables().iter().filter(|table| table.error.is_none() && copied.contains(&table.span.file))
        {
            own.columns.extend((0..table.columns.len()).map(|column| (table.id, column)));
        }
        own.files.append(&mut unlisted_files);
        addresses::add_those_of_files(wiki, &mut own.files);
        own
    }

    fn expose(&mut self, formula: DefId, exposure: Exposure) {
        let known = self.formulas.entry(formula).or_insert(exposure);
        *known = exposure.max(*known);
    }
}
