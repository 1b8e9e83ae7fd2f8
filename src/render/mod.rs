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
mod overview;
mod page;
mod sanitize;
mod search;
mod theme;
mod variables;
mod version_labels;
mod widgets;

use self::body::Bodies;
use self::browser_data::Publisher;
use self::categories::Categories;
pub(crate) use self::changes::ChangedPage;
use self::menu::MenuItems;
use self::navigation::Navigation;
pub(crate) use self::overview::Overview;
pub(crate) use self::search::{Document as SearchDocument, Index as SearchIndex};
use self::theme::Theme;
use crate::diagnostic::Diagnostic;
use crate::formula::Program;
use crate::wiki::Loaded;
use crate::wiki::routes::Routes;

/// Takes a file's path in the site and its bytes, from many threads and in no set order.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, Vec<u8>) + Sync);

/// What all pages share. Each page's results are handed to it, and it computes nothing.
pub(crate) struct Renderer<'a> {
    wiki: &'a Loaded,
    program: &'a Program,
    routes: &'a Routes,
    pub(crate) overview: &'a Overview,
    theme: Theme,
    navigation: Navigation<'a>,
    categories: Categories<'a>,
    bodies: Bodies<'a>,
    publisher: Publisher<'a>,
    menu_items: MenuItems,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(
        wiki: &'a Loaded,
        program: &'a Program,
        routes: &'a Routes,
        overview: &'a Overview,
    ) -> Result<Self, Diagnostic> {
        let categories = Categories::new(routes);
        let site = variables::site(&wiki.config, program.has_definitions(), !categories.all.is_empty());
        let (theme, navigation) =
            rayon::join(|| Theme::load(wiki, site), || Navigation::new(routes, overview, &wiki.config.title));
        let (theme, bodies, publisher) = (theme?, Bodies::new(wiki), Publisher::new(program, wiki.config.thousands));
        let menu_items = MenuItems::new(&theme)?;
        Ok(Self { wiki, program, routes, overview, theme, menu_items, navigation, categories, bodies, publisher })
    }

    pub(crate) fn theme_file(&self, output: &str) -> Option<&[u8]> {
        self.theme.asset(output)
    }
}
