//! Turns a computed wiki into the files of its site, without touching the disk.

mod body;
mod browser_data;
mod categories;
mod changes;
mod generated;
mod highlight;
mod lists;
mod menu;
mod navigation;
mod page;
mod references;
mod sanitize;
mod search;
mod theme;
mod variables;
mod version_labels;
mod widgets;

use std::sync::OnceLock;

use rayon::prelude::*;

use self::body::Bodies;
use self::browser_data::Publisher;
use self::categories::Categories;
use self::menu::MenuItems;
use self::navigation::Navigation;
use self::references::References;
use self::theme::Theme;
use crate::diagnostic::Diagnostic;
use crate::formula::Program;
use crate::wiki::markdown::Layout;
use crate::wiki::routes::{ByPage, Page, Routes};
use crate::wiki::{Loaded, PageContent, Publication, Shown};

/// One batch is indexed for search while the next is rendered.
const PAGES_AT_ONCE: usize = 512;

/// What the earlier phases made of a wiki that has no errors.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) wiki: &'a Loaded,
    pub(crate) program: &'a Program,
    pub(crate) routes: &'a Routes,
    pub(crate) contents: &'a ByPage<PageContent>,
    /// Only generated pages read this.
    pub(crate) publication: &'a Publication,
    /// Computes again a page whose figures were dropped.
    pub(crate) recompute: &'a (dyn Fn(&Page) -> Layout<Shown> + Sync),
}

/// Takes a file's path in the site and its bytes, from many threads and in no set order.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, Vec<u8>) + Sync);

/// Renders all of the site but the assets of `content/`.
pub(crate) fn site(input: &Input, sink: Sink) -> Vec<Diagnostic> {
    let renderer = match Renderer::new(*input) {
        Ok(renderer) => renderer,
        Err(diagnostic) => return vec![diagnostic],
    };
    let (mut index, mut documents, mut diagnostics) = (search::Index::new(sink), Vec::new(), Vec::new());
    for batch in input.routes.pages().chunks(PAGES_AT_ONCE) {
        let render = || batch.par_iter().with_max_len(8).map(|page| renderer.page(page, sink)).collect::<Vec<_>>();
        let ((), pages) = rayon::join(|| index.add(std::mem::take(&mut documents)), render);
        for page in pages {
            match page {
                Ok(document) => documents.extend(document),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
    }
    let finish_index = || {
        index.add(documents);
        index.finish();
    };
    diagnostics.extend(rayon::join(finish_index, || renderer.generated(sink)).1);
    renderer.theme.write_assets(sink);
    // Every page meets the same mistake in a template, each in slightly other words.
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup_by_key(|diagnostic| diagnostic.span);
    diagnostics
}

/// What all pages share.
struct Renderer<'a> {
    input: Input<'a>,
    theme: Theme<'a>,
    navigation: Navigation<'a>,
    categories: Categories<'a>,
    references: References<'a>,
    bodies: Bodies<'a>,
    publisher: Publisher<'a>,
    menu_items: MenuItems,
    theme_fingerprint: OnceLock<u64>,
}

impl<'a> Renderer<'a> {
    fn new(input: Input<'a>) -> Result<Self, Diagnostic> {
        let Input { wiki, program, routes, .. } = input;
        let categories = Categories::new(routes);
        let site = variables::site(&wiki.config, !program.definitions().is_empty(), !categories.all.is_empty());
        let navigation =
            || Navigation::new(routes, &routes.by_page(|page| page::title(&input, page)), &wiki.config.title);
        let (theme, (navigation, references)) =
            rayon::join(|| Theme::load(wiki, site), || rayon::join(navigation, || References::new(input)));
        let (bodies, publisher) = (Bodies::new(wiki), Publisher::new(program, wiki.config.thousands));
        let theme = theme?;
        let menu_items = MenuItems::new(&theme)?;
        Ok(Self {
            input,
            theme,
            menu_items,
            theme_fingerprint: OnceLock::new(),
            navigation,
            categories,
            references,
            bodies,
            publisher,
        })
    }
}
