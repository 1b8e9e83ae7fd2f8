//! Turns a computed wiki into the files of its site, without touching the disk.

mod accent;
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
mod recent;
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
use self::menu::MenuTemplates;
use self::navigation::Navigation;
pub(crate) use self::overview::Overview;
pub(crate) use self::search::{Document as SearchDocument, Index as SearchIndex};
use self::theme::Theme;
pub(crate) use self::theme::built_in_files;
use crate::diagnostic::Diagnostic;
use crate::formula::Program;
use crate::wiki::routes::Routes;
use crate::wiki::{Loaded, MenuFiles};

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
    menu_templates: MenuTemplates,
    /// Whether one of the wiki's own templates names the variable `menus`, which the built-in ones do not need.
    has_flat_menus: bool,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(
        wiki: &'a Loaded,
        program: &'a Program,
        routes: &'a Routes,
        menus: MenuFiles<'a>,
        overview: &'a Overview,
    ) -> Result<Self, Diagnostic> {
        let categories = Categories::new(routes);
        let site = variables::site(&wiki.config, program.has_definitions(), !categories.all.is_empty());
        let (theme, navigation) =
            rayon::join(|| Theme::load(wiki, site), || Navigation::new(routes, overview, menus, &wiki.config.title));
        let (theme, bodies, publisher) = (theme?, Bodies::new(wiki), Publisher::new(program, wiki.config.thousands));
        let menu_templates = MenuTemplates::new(&theme)?;
        let has_flat_menus = wiki
            .templates
            .keys()
            .any(|path| path.ends_with(".html") && wiki.sources.text(wiki.templates[path].file).contains("menus"));
        Ok(Self {
            wiki,
            program,
            routes,
            overview,
            theme,
            menu_templates,
            has_flat_menus,
            navigation,
            categories,
            bodies,
            publisher,
        })
    }

    /// A style sheet, a script or a static file, also a script of the menu.
    pub(crate) fn theme_file(&self, output: &str) -> Option<Vec<u8>> {
        self.theme.asset(output).map(Vec::from).or_else(|| self.menu_script(output))
    }
}
