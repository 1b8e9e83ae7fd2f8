//! A page that somebody wrote: its body, its directives, and the frame around them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use tera::Value;

use super::body::{self, Body, Fragment, Heading};
use super::variables::{Frame, list, object, root};
use super::widgets::{self, WidgetError, Widgets};
use super::{Renderer, Sink, search};
use crate::diagnostic::Diagnostic;
use crate::directive::Kind;
use crate::formula::DefId;
use crate::wiki::Page;
use crate::wiki::links::{Destination, encode, relative};
use crate::wiki::markdown::DirectiveKind;
use crate::wiki::text::shorten;

/// A page that every other links to must not grow with the wiki.
const MOST_BACKLINKS: usize = 30;

impl Renderer<'_> {
    /// Hands the page to `sink`, and gives back what search should know of it.
    pub(super) fn page(&self, id: usize, sink: Sink) -> Result<search::Document, Diagnostic> {
        let page = &self.input.wiki.pages[id];
        let title = &self.navigation.nodes()[id].title;
        let (body, infoboxes) = self.body(id)?;

        // A link preview would show a spoiler's first lines to someone who never opened it.
        let summary = if page.front.spoiler.is_some() { String::new() } else { shorten(&body.summary) };
        let description = page.front.description.as_deref().unwrap_or(&summary);
        let mut context = self.context(&Frame { output: &page.output, title, description, node: Some(id) });
        context.insert_value("page", self.page_variable(id, &body, &infoboxes));
        sink(&page.output, self.theme.render("page.html", &context)?.into_bytes());

        Ok(search::Document {
            url: encode(&page.output),
            title: title.clone(),
            section: self.navigation.section(id).to_owned(),
            aliases: page.front.aliases.iter().map(|alias| alias.output.clone()).collect(),
            headings: body.headings.into_iter().map(|heading| (heading.id, heading.text)).collect(),
            formulas: self.references.definitions[id].iter().map(|definition| definition.name.clone()).collect(),
            text: body.text,
            spoiler: page.front.spoiler.is_some(),
        })
    }

    /// Also gives the HTML of the infoboxes, which leave their place for the top of the page.
    fn body(&self, id: usize) -> Result<(Body, String), Diagnostic> {
        let super::Input { wiki, program, computed, links } = self.input;
        let page = &wiki.pages[id];
        let widgets = Widgets {
            tera: self.theme.tera(),
            program,
            config: &wiki.config,
            href: &|definition| self.definition_href(id, definition),
            root: &root(&page.output),
            calculator_budget: Default::default(),
        };
        let directives = &page.document.outline.directives;
        let mut infoboxes = String::new();
        let mut failure = None;
        let body = body::render(&page.document, &page.title, &links[id], &self.highlighter, &mut |n, in_link| {
            if failure.is_some() {
                return Fragment::default();
            }
            let directive = &directives[n];
            let (html, text) = match &computed[id][n] {
                Some(computed) => (widgets.directive(computed, in_link), computed.text()),
                None => {
                    let folded = directive.kind == DirectiveKind::Formula { folded: true };
                    (widgets.formula(directive.text.whole(), folded), String::new())
                }
            };
            let mut html = html.unwrap_or_else(|error| {
                failure = Some(match error {
                    WidgetError::Template(error) => self.theme.diagnostic(&error),
                    WidgetError::Calculator(_) => Diagnostic::error(directive.span, error.to_string()),
                });
                String::new()
            });
            if directive.kind == DirectiveKind::Computed(Kind::Infobox) {
                infoboxes.push_str(&std::mem::take(&mut html));
            }
            Fragment { html, text }
        });
        failure.map_or(Ok((body, infoboxes)), Err)
    }

    fn definition_href(&self, from: usize, definition: DefId) -> String {
        let pages = &self.input.wiki.pages;
        let definition = self.input.program.definition(definition);
        let home = self.references.home(definition);
        let page = if home == from { String::new() } else { relative(&pages[from].output, &pages[home].output) };
        format!("{page}#{}", widgets::anchor(&definition.name))
    }

    fn page_variable(&self, id: usize, body: &Body, infoboxes: &str) -> Value {
        let page = &self.input.wiki.pages[id];
        let backlinks = &self.references.backlinks[id];
        let heading = body.title.as_ref();
        let heading = heading.map(|h1| object([("id", h1.id.as_str().into()), ("html", Value::safe_string(&h1.html))]));
        object([
            ("path", page.path.as_str().into()),
            ("heading", heading.into()),
            ("content", Value::safe_string(&body.html)),
            ("infobox", Value::safe_string(infoboxes)),
            ("toc", table_of_contents(&body.headings)),
            ("spoiler", page.front.spoiler.is_some().into()),
            ("spoiler_text", page.front.spoiler.as_deref().unwrap_or_default().into()),
            ("versions", self.versions(id)),
            ("children", self.unlinked_children(id)),
            ("categories", list(self.references.categories[id].iter().map(|&n| self.categories[n].link()))),
            ("backlinks", self.navigation.links(backlinks.iter().copied().take(MOST_BACKLINKS))),
            ("more_backlinks", backlinks.len().saturating_sub(MOST_BACKLINKS).into()),
            ("edit_url", self.repository_url("edit", page).into()),
            ("history_url", self.repository_url("commits", page).into()),
            ("extra", Value::from_serializable(&page.front.extra)),
        ])
    }

    /// An index page lists what its author left out, so that every page can be reached.
    fn unlinked_children(&self, id: usize) -> Value {
        let linked: FxHashSet<usize> = self.input.links[id].iter().filter_map(Destination::page).collect();
        let children = self.navigation.nodes()[id].children.iter().copied();
        self.navigation.links(children.filter(|child| !linked.contains(child)))
    }

    /// The pinned code that the page's numbers rest on, through however many formulas.
    fn versions(&self, id: usize) -> Value {
        let super::Input { wiki, program, .. } = self.input;
        if wiki.config.sources.is_empty() {
            return list([]);
        }
        let (reached, _) = program.reach(self.references.uses(&self.input, id));
        let reached = reached.into_iter().map(|definition| program.definition(definition));
        let definitions = reached.chain(self.references.definitions[id].iter().copied());
        let names: BTreeSet<&str> = definitions.flat_map(|d| &d.citations).map(|cited| cited.source.as_str()).collect();
        list(names.into_iter().filter_map(|name| {
            let source = wiki.config.sources.get(name)?;
            let url = format!("{}/tree/{}", source.repository, encode(&source.commit));
            Some(object([("name", name.into()), ("version", source.version.as_str().into()), ("url", url.into())]))
        }))
    }

    fn repository_url(&self, action: &str, page: &Page) -> Option<String> {
        let config = &self.input.wiki.config;
        let repository = config.repository.as_ref()?;
        Some(format!("{repository}/{action}/{}/content/{}", encode(&config.branch), encode(&page.path)))
    }
}

/// The two highest levels that the page uses.
fn table_of_contents(headings: &[Heading]) -> Value {
    let top = headings.iter().map(|heading| heading.level).min().unwrap_or_default();
    let listed = headings.iter().filter(|heading| heading.level <= top + 1 && !heading.text.trim().is_empty());
    list(listed.map(|heading| {
        object([
            ("id", heading.id.as_str().into()),
            ("title", heading.text.as_str().into()),
            ("inner", (heading.level > top).into()),
        ])
    }))
}
