//! The variables that every template gets. `docs/reference/theme.md` promises their names.

use tera::{Context, Value};

use super::{Renderer, accent};
use crate::wiki::links::encode;
use crate::wiki::routes::{Routes, Target};
use crate::wiki::{Language, Loaded};

pub(super) fn object<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect::<tera::Map>().into()
}

pub(super) fn list(items: impl IntoIterator<Item = Value>) -> Value {
    items.into_iter().collect::<Vec<_>>().into()
}

/// The way from a page back to the site's root: `../` for `ivan/whips.html`.
pub(super) fn root(output: &str) -> String {
    "../".repeat(output.matches('/').count())
}

/// The template variable of that name.
pub(super) fn site(
    wiki: &Loaded,
    routes: &Routes,
    language: &Language,
    has_formulas: bool,
    has_categories: bool,
) -> Value {
    let (config, home) = (&wiki.config, routes.listed_in(routes.folders()[0].index_page(), language));
    object([
        ("title", wiki.title(language).into()),
        ("logo", config.logo.as_ref().map(|(path, _)| encode(path)).into()),
        ("accent", config.accent.map(accent::variable).into()),
        ("language", language.tag.as_str().into()),
        ("folder", language.folder.as_str().into()),
        ("translations", list(config.languages[1..].iter().map(|it| it.tag.as_str().into()))),
        ("home", encode(routes.output(home)).into()),
        ("base_url", config.base_url.as_deref().into()),
        ("repository", config.repository.as_deref().into()),
        ("has_history", config.history.is_some().into()),
        ("has_formulas", has_formulas.into()),
        ("has_categories", has_categories.into()),
    ])
}

/// What `base.html` says about the page that it frames.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame<'a> {
    pub(super) output: &'a str,
    pub(super) title: &'a str,
    pub(super) description: &'a str,
    /// The output of the picture for a link preview.
    pub(super) image: Option<&'a str>,
    /// Its place in the navigation, which special pages lack.
    pub(super) place: Option<Target>,
    /// In a long list, the output of a part that the page must link to.
    pub(super) other_part: Option<&'a str>,
}

impl Renderer<'_> {
    pub(super) fn context(&self, frame: &Frame) -> Context {
        let mut context = Context::new();
        context.insert_value("root", root(frame.output).into());
        context.insert_value("url", encode(frame.output).into());
        context.insert_value("title", frame.title.into());
        context.insert_value("description", frame.description.into());
        context.insert_value("breadcrumbs", self.navigation.breadcrumbs(frame.place));
        let logo = self.wiki.config.logo.as_ref().map(|(path, _)| path.as_str());
        context.insert_value("image", frame.image.or(logo).map(encode).into());
        self.menu(frame).into_iter().for_each(|(name, value)| context.insert_value(name, value));
        if self.has_flat_menus {
            context.insert_value("menus", self.flat_menus(frame));
        }
        context.insert_value("game", frame.place.and_then(|place| self.game(place)).into());
        let is_whole = |&place: &Target| self.routes.output(place) == frame.output;
        let permalink = frame.place.filter(is_whole).map(|place| self.routes.permalink(place));
        context.insert_value("permalink", encode(permalink.as_deref().unwrap_or(frame.output)).into());
        context.insert_value("languages", self.languages(frame));
        context
    }

    /// The same page in each language that has it, if there are several.
    fn languages(&self, frame: &Frame) -> Value {
        let routes = self.routes;
        let place = self.wiki.config.languages.get(1).and_then(|_| frame.place.or_else(|| routes.at(frame.output)));
        let is_offered = |&it: &Target| Some(it) == frame.place || routes.listed_in(it, routes.language(it)) == it;
        let all = Vec::from_iter(place.into_iter().flat_map(|it| routes.translations(it)).filter(is_offered));
        list(all.iter().filter(|_| all.len() > 1).map(|&other| {
            object([
                ("tag", routes.language(other).tag.as_str().into()),
                ("name", self.wiki.words(routes.language(other)).get("language.name").into()),
                ("url", encode(routes.output(other)).into()),
                ("current", (routes.language(other) == self.language).into()),
            ])
        }))
    }

    /// The switch between the versions of a page.
    fn game(&self, place: Target) -> Option<Value> {
        let routes = self.routes;
        let shown = routes.version(place)?;
        let versions = routes.versions(routes.original(place)).iter().filter_map(|&other| {
            let other = routes.in_language(other, self.language);
            let version = routes.version(other)?;
            Some(object([
                ("label", version.label.as_str().into()),
                ("url", encode(routes.output(other)).into()),
                ("current", (other == place).into()),
                ("default", version.is_default.into()),
            ]))
        });
        Some(object([
            ("name", shown.game.as_str().into()),
            ("version", shown.label.as_str().into()),
            ("versions", list(versions)),
            ("changes_url", self.changes_url(place, &shown.game).into()),
        ]))
    }
}
