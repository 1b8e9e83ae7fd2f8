//! The items of the side bar. Every page lists up to sixty, so their template is rendered once and then filled in.

use tera::Context;

use super::theme::Theme;
use super::variables::object;
use crate::diagnostic::Diagnostic;

/// Stand for the way back to the root, the address and the title.
const HOLES: [char; 3] = ['\u{1}', '\u{2}', '\u{3}'];

/// Markup, each piece with the hole that follows it.
type Pattern = Vec<(String, Option<usize>)>;

pub(super) struct MenuItems {
    plain: Pattern,
    current: Pattern,
}

impl MenuItems {
    pub(super) fn new(theme: &Theme) -> Result<Self, Diagnostic> {
        let pattern = |is_current: bool| {
            let [root, url, title] = HOLES.map(|hole| hole.to_string().into());
            let mut context = Context::new();
            context.insert_value("root", root);
            context.insert_value("link", object([("url", url), ("title", title)]));
            context.insert_value("current", is_current.into());
            let piece = |text: &str| (text.replace(HOLES, ""), HOLES.iter().position(|&hole| text.ends_with(hole)));
            theme
                .render("menu-item.html", &context)
                .map(|html| html.trim_end().split_inclusive(HOLES).map(piece).collect())
        };
        Ok(Self { plain: pattern(false)?, current: pattern(true)? })
    }

    /// `values` are escaped already, and in the order of [`HOLES`].
    pub(super) fn write(&self, html: &mut String, values: [&str; 3], is_current: bool) {
        for (markup, hole) in if is_current { &self.current } else { &self.plain } {
            html.extend([markup.as_str(), hole.map_or("", |hole| values[hole])]);
        }
    }
}
