//! The pages that nobody writes: indexes, redirects, the playground, the sitemap and the 404 page.

use rayon::prelude::*;
use tera::Value;

use super::variables::{Frame, list, object};
use super::{Renderer, Sink, widgets};
use crate::browser::Bundle;
use crate::diagnostic::Diagnostic;
use crate::formula::Definition;
use crate::wiki::links::encode;

/// A template, and the one variable that it gets beyond those of every page.
struct Generated<'a> {
    template: &'static str,
    frame: Frame<'a>,
    variable: Option<(&'static str, Value)>,
}

impl<'a> Generated<'a> {
    fn new(template: &'static str, output: &'a str, title: &'a str) -> Self {
        Self { template, frame: Frame { output, title, ..Frame::default() }, variable: None }
    }

    fn with(self, name: &'static str, value: Value) -> Self {
        Self { variable: Some((name, value)), ..self }
    }

    fn described(mut self, description: &'a str) -> Self {
        self.frame.description = description;
        self
    }
}

impl Renderer<'_> {
    pub(super) fn generated(&self, sink: Sink) -> Vec<Diagnostic> {
        // Keeps GitHub from running Jekyll, which would drop names that start with `_`.
        sink(".nojekyll", Vec::new());
        sink("special/playground.js", Bundle::whole(self.input.program).script().into_bytes());

        let mut pages = self.special_pages();
        pages.extend(self.folder_indexes().chain(self.category_pages()).chain(self.redirects()));
        let render = |page: Generated| {
            let mut context = self.context(&page.frame);
            if let Some((name, value)) = page.variable {
                context.insert_value(name, value);
            }
            self.theme.render(page.template, &context).map(|text| sink(page.frame.output, text.into_bytes()))
        };
        pages.into_par_iter().filter_map(|page| render(page).err()).collect()
    }

    fn special_pages(&self) -> Vec<Generated<'_>> {
        let wiki = self.input.wiki;
        let mut pages = vec![
            Generated::new("formulas.html", "special/formulas.html", "Formulas")
                .described("Every formula of the wiki, and the pages that use it.")
                .with("sections", self.formula_sections()),
            Generated::new("playground.html", "special/playground.html", "Playground")
                .described("The exact odds of any expression over the wiki's formulas."),
            Generated::new("categories.html", "special/categories.html", "Categories")
                .described("The wiki's pages by subject.")
                .with("categories", list(self.categories.iter().map(|category| category.link()))),
        ];
        if !wiki.pages.iter().any(|page| page.output.eq_ignore_ascii_case("404.html")) {
            pages.push(Generated::new("404.html", "404.html", "Page not found"));
        }
        // A sitemap may hold only absolute addresses.
        if wiki.config.base_url.is_some() {
            let outputs = self.navigation.nodes().iter().map(|node| node.output.as_str());
            let outputs = outputs.chain(self.categories.iter().map(|category| category.output.as_str()));
            let urls = outputs.filter(|&output| output != "404.html").map(|output| encode(output).into());
            pages.push(Generated::new("sitemap.xml", "sitemap.xml", "Sitemap").with("urls", list(urls)));
        }
        pages
    }

    fn folder_indexes(&self) -> impl Iterator<Item = Generated<'_>> {
        self.navigation.generated().map(|id| {
            let node = &self.navigation.nodes()[id];
            let mut index = Generated::new("listing.html", &node.output, &node.title);
            index.frame.node = Some(id);
            index.with("pages", self.navigation.links(node.children.iter().copied()))
        })
    }

    fn category_pages(&self) -> impl Iterator<Item = Generated<'_>> {
        self.categories.iter().map(|category| {
            Generated::new("category.html", &category.output, category.name)
                .with("pages", self.navigation.links(category.pages.iter().copied()))
        })
    }

    fn redirects(&self) -> impl Iterator<Item = Generated<'_>> {
        self.input.wiki.pages.iter().zip(self.navigation.nodes()).flat_map(|(page, node)| {
            page.front.aliases.iter().map(|alias| {
                Generated::new("redirect.html", &alias.output, &node.title).with("target", encode(&page.output).into())
            })
        })
    }

    /// Every formula, under the page that defines it.
    fn formula_sections(&self) -> Value {
        let callers = self.references.callers(&self.input);
        let formula = |definition: &&Definition| {
            let parameters = definition.parameters.iter().map(|parameter| parameter.name.as_str().into());
            object([
                ("name", definition.qualified_name().into()),
                ("id", widgets::anchor(&definition.name).into()),
                ("parameters", list(parameters)),
                ("doc", definition.doc.as_str().into()),
                ("used_on", self.navigation.links(callers.get(&definition.id).into_iter().flatten().copied())),
            ])
        };
        let pages = self.input.wiki.pages.iter().zip(&self.references.definitions).enumerate();
        list(pages.filter(|(_, (_, definitions))| !definitions.is_empty()).map(|(id, (page, definitions))| {
            object([
                ("title", self.navigation.nodes()[id].title.as_str().into()),
                ("section", self.navigation.section(id).into()),
                ("url", encode(&page.output).into()),
                ("formulas", list(definitions.iter().map(formula))),
            ])
        }))
    }
}
