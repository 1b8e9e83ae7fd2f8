//! The variables that every template gets. `docs/theme.md` promises their names.

use tera::{Context, Value};

use super::Renderer;
use crate::wiki::Config;
use crate::wiki::links::encode;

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

pub(super) fn site(config: &Config, has_formulas: bool, has_categories: bool) -> Value {
    object([
        ("title", config.title.as_str().into()),
        ("language", config.language.as_str().into()),
        ("base_url", config.base_url.as_deref().into()),
        ("repository", config.repository.as_deref().into()),
        ("has_formulas", has_formulas.into()),
        ("has_categories", has_categories.into()),
    ])
}

/// What `base.html` says about the page that it frames.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) output: &'a str,
    pub(super) title: &'a str,
    pub(super) description: &'a str,
    /// Its place in the navigation, which special pages lack.
    pub(super) node: Option<usize>,
}

impl Renderer<'_> {
    pub(super) fn context(&self, frame: &Frame) -> Context {
        let mut context = Context::new();
        context.insert_value("root", root(frame.output).into());
        context.insert_value("url", encode(frame.output).into());
        context.insert_value("title", frame.title.into());
        context.insert_value("description", frame.description.into());
        context.insert_value("breadcrumbs", self.navigation.breadcrumbs(frame.node));
        context.insert_value("menus", self.navigation.menus(frame.node));
        context
    }
}
