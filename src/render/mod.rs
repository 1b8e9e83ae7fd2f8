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
mod translated_pages;
mod variables;
mod version_labels;
mod version_pages;
mod widgets;

use std::sync::Arc;

use rayon::prelude::*;

use self::body::Bodies;
use self::browser_data::Publisher;
use self::categories::Categories;
pub(crate) use self::categories::category_outputs;
pub(crate) use self::changes::ChangedPage;
use self::menu::MenuTemplates;
use self::navigation::Navigation;
pub(crate) use self::overview::Overview;
pub(crate) use self::search::{SearchDocument, SearchIndex};
use self::theme::Theme;
pub(crate) use self::theme::built_in_files;
use crate::diagnostic::Diagnostic;
use crate::formula::Program;
use crate::wiki::routes::{Page, Routes};
use crate::wiki::{Language, Loaded, MenuFiles};

/// Takes a file's path in the site and its bytes, from many threads and in no set order.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, Vec<u8>) + Sync);

/// What all pages of one language share. Each page's results are handed to it, and it computes nothing.
pub(crate) struct Renderer<'a> {
    wiki: &'a Loaded,
    program: &'a Program,
    routes: &'a Routes,
    language: &'a Language,
    pub(crate) overview: &'a Overview,
    theme: Theme,
    navigation: Navigation<'a>,
    categories: Categories<'a>,
    bodies: Bodies<'a>,
    /// The calculators of all languages load the same data.
    publisher: Arc<Publisher<'a>>,
    menu_templates: MenuTemplates,
    /// Whether one of the wiki's own templates names the variable `menus`, which the built-in ones do not need.
    has_flat_menus: bool,
}

impl<'a> Renderer<'a> {
    pub(crate) fn of_each_language(
        wiki: &'a Loaded,
        program: &'a Program,
        routes: &'a Routes,
        menus: &(dyn Fn(&Language) -> MenuFiles<'a> + Sync),
        overview: &'a Overview,
    ) -> Result<Vec<Self>, Diagnostic> {
        let publisher = Arc::new(Publisher::new(program, wiki.config.thousands));
        let new = |it: &'a Arc<Language>| Self::new(wiki, program, routes, it, menus(it), overview, publisher.clone());
        wiki.config.languages.par_iter().map(new).collect::<Vec<_>>().into_iter().collect()
    }

    fn new(
        wiki: &'a Loaded,
        program: &'a Program,
        routes: &'a Routes,
        language: &'a Language,
        menus: MenuFiles<'a>,
        overview: &'a Overview,
        publisher: Arc<Publisher<'a>>,
    ) -> Result<Self, Diagnostic> {
        let categories = Categories::new(routes, language);
        let site = variables::site(wiki, routes, language, program.has_definitions(), !categories.all.is_empty());
        let (theme, navigation) = rayon::join(
            || Theme::load(wiki, site, language),
            || Navigation::new(routes, language, overview, menus, wiki.title(language)),
        );
        let (theme, bodies) = (theme?, Bodies::new(wiki));
        let menu_templates = MenuTemplates::new(&theme)?;
        let has_flat_menus = wiki
            .templates
            .keys()
            .any(|path| path.ends_with(".html") && wiki.sources.text(wiki.templates[path].file).contains("menus"));
        Ok(Self {
            wiki,
            program,
            routes,
            language,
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

    /// One version of each listed page, in this language if it can be.
    fn found_pages(&self) -> impl Iterator<Item = &'a Page> {
        self.routes.pages().iter().filter(|page| self.routes.is_found(page.id, self.language))
    }

    /// A style sheet, a script or a static file, also a script of the menu.
    pub(crate) fn theme_file(&self, output: &str) -> Option<Vec<u8>> {
        self.theme.asset(output).map(Vec::from).or_else(|| self.menu_script(output))
    }
}
