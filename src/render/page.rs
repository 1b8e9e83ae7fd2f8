//! A page that somebody wrote: its body, its directives, and the frame around them.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;
use tera::Value;

use super::body::{Body, Fragment, Heading};
use super::variables::{Frame, list, object, root};
use super::widgets::{Place, Widgets};
use super::{Input, Renderer, Sink, search};
use crate::diagnostic::Diagnostic;
use crate::directive::{Kind, Link};
use crate::formula::RowId;
use crate::wiki::links::encode;
use crate::wiki::markdown::{Directive, DirectiveKind, Placed, SectionKind};
use crate::wiki::routes::{Page, Target};
use crate::wiki::text::{one_line, shorten};
use crate::wiki::{PageContent, PageFile, Shown};

/// A page that every other links to must not grow with the wiki.
pub(super) const MOST_BACKLINKS: usize = 30;

impl Renderer<'_> {
    /// Hands the page to `sink`, and gives back what search should know of it, if it is to be found.
    pub(super) fn page(&self, page: &Page, sink: Sink) -> Result<Option<search::Document>, Diagnostic> {
        let place = Target::Page(page.id);
        let title = self.navigation.title(place);
        let (body, infoboxes) = self.body(page)?;

        // A link preview would show a spoiler's first lines to someone who never opened it.
        let spoiler = page.file.front.spoiler.is_some();
        let summary = if spoiler { String::new() } else { shorten(&body.summary) };
        let description = page.description.as_deref().unwrap_or(&summary);
        let frame = Frame { output: &page.output, title, description, place: Some(place), other_part: None };
        let children = self.unlinked_children(page);
        let parts = self.parts_of_pages(&page.output, &children);
        for (nth, part) in parts.parts.iter().enumerate() {
            let pages = self.navigation.links(children[part.entries.clone()].iter().copied());
            let (template, variable) = match nth {
                0 => ("page.html", ("page", self.page_variable(page, &body, &infoboxes, pages))),
                _ => ("listing.html", ("pages", pages)),
            };
            self.write(template, parts.frame(nth, frame), [variable, ("parts", parts.links.clone())], sink)?;
        }

        Ok(self.input.routes.is_found(page.id).then(|| search::Document {
            url: encode(&page.output),
            title: title.to_owned(),
            description: page.description.clone().unwrap_or_default(),
            section: self.navigation.section(place).to_owned(),
            aliases: page.aliases.iter().map(|alias| alias.output.as_ref().unwrap_or(&alias.name).clone()).collect(),
            headings: body.headings.into_iter().map(|heading| (heading.id, heading.text)).collect(),
            formulas: self.references.defined_on(page.id).iter().map(|definition| definition.name.clone()).collect(),
            text: body.text,
            spoiler,
        }))
    }

    /// Also gives the HTML of the infoboxes, which leave their place for the top of the page.
    fn body(&self, page: &Page) -> Result<(Body, String), Diagnostic> {
        let Input { wiki, program, contents, .. } = self.input;
        let PageContent { layout, destinations, is_dropped, .. } = &contents[page.id];
        let recomputed = is_dropped.then(|| (self.input.recompute)(page));
        let layout = recomputed.as_ref().unwrap_or(layout);
        let (root, version) = (root(&page.output), page.version.as_deref());
        let hrefs = RefCell::<Option<Arc<FxHashMap<_, Option<String>>>>>::default();
        let href = |definition| self.references.href(definition, page);
        let link = |link: &Link| hrefs.borrow().as_ref()?.get(link)?.clone();
        let title = |link: &Link| {
            let &Link::Row { table, row } = link else { return None };
            let own_page = self.input.routes.of_row(RowId { table, position: row }, page.id)?;
            Some(self.navigation.title(Target::Page(own_page)).to_owned())
        };
        let widgets = |is_repeat| {
            let place = Place { href: &href, link: &link, title: &title, root: &root, version, is_repeat };
            Widgets::new(&self.theme, program, &wiki.config, &self.publisher, place)
        };
        let (widgets, repeats) = (widgets(false), widgets(true));
        let (mut infoboxes, mut failure) = (String::new(), None);
        let body = self.bodies.render(layout, &page.title, destinations, &mut |placed, in_link| {
            let directive = wiki.directive(placed);
            hrefs.replace(placed.result.hrefs.clone());
            let (html, text) = match (&placed.result.computed, directive.kind) {
                _ if failure.is_some() => return Fragment::default(),
                (Some(computed), _) => {
                    let make = || widgets.directive(computed, in_link);
                    // Rendering a calculator also asks for its data files, and counts towards a limit.
                    let is_kept = directive.kind != DirectiveKind::Computed(Kind::Calculator);
                    let html = placed.result.rendered.as_ref().filter(|_| is_kept).map_or_else(make, |rendered| {
                        let calls = computed.uses().into_iter().flat_map(|uses| &uses.calls);
                        let formulas: Vec<_> = calls.map(|&(_, called)| href(called)).collect();
                        let links: Vec<_> = computed.links().into_iter().map(|(_, to)| (link(to), title(to))).collect();
                        rendered.get_or_make(fingerprint((self.theme_fingerprint(), in_link, formulas, links)), make)
                    });
                    (html, computed.text())
                }
                (None, DirectiveKind::Formula { folded }) => {
                    let widgets = if placed.has_anchors() { &widgets } else { &repeats };
                    (widgets.formula(directive.text.whole(), folded), String::new())
                }
                (None, DirectiveKind::Computed(_)) => return Fragment::default(),
            };
            let mut html = html.map_err(|error| failure = Some(error.at(directive.span))).unwrap_or_default();
            // One that is embedded or repeated stays with the text that it is about.
            if directive.kind == DirectiveKind::Computed(Kind::Infobox)
                && placed.result.embedded_at.is_none()
                && !is_repeated(&page.file, directive)
            {
                infoboxes.push_str(&std::mem::take(&mut html));
            }
            Fragment { html, text }
        });
        failure.map_or(Ok((body, infoboxes)), Err)
    }

    /// Of what a widget's template can read beside its result. The configuration cannot differ where results are kept.
    fn theme_fingerprint(&self) -> u64 {
        *self.theme_fingerprint.get_or_init(|| {
            let files: Vec<_> = self.input.wiki.templates.iter().map(|(path, file)| (path, &file.bytes)).collect();
            fingerprint((files, self.categories.all.is_empty()))
        })
    }

    fn page_variable(&self, page: &Page, body: &Body, infoboxes: &str, children: Value) -> Value {
        let backlinks = self.references.backlinks(page.id);
        let (config, front) = (&self.input.wiki.config, &page.file.front);
        let heading = body.title.as_ref();
        let heading = heading.map(|h1| object([("id", h1.id.as_str().into()), ("html", Value::safe_string(&h1.html))]));
        object([
            ("path", page.file.path.as_str().into()),
            ("heading", heading.into()),
            ("content", Value::safe_string(&body.html)),
            ("infobox", Value::safe_string(infoboxes)),
            ("toc", table_of_contents(&body.headings)),
            ("spoiler", front.spoiler.is_some().into()),
            ("spoiler_text", front.spoiler.as_deref().unwrap_or_default().into()),
            ("unlisted", front.unlisted.into()),
            ("versions", self.version_labels(page)),
            ("children", children),
            ("categories", list(self.categories.named(&page.categories).map(|category| category.link()))),
            ("backlinks", self.navigation.links(backlinks.iter().take(MOST_BACKLINKS).map(|&from| Target::Page(from)))),
            ("more_backlinks", backlinks.len().saturating_sub(MOST_BACKLINKS).into()),
            ("edit_url", config.edit_url(&page.file.path).into()),
            ("history_url", config.history_url(&page.file.path).into()),
            ("extra", Value::from_serializable(&front.extra)),
        ])
    }

    /// An index page lists what its author left out, so that every page can be reached.
    fn unlinked_children(&self, page: &Page) -> Vec<Target> {
        let children = self.navigation.children(Target::Page(page.id));
        if children.is_empty() {
            return Vec::new();
        }
        let linked: FxHashSet<Target> = self.input.contents[page.id].linked_pages().map(Target::Page).collect();
        children.iter().copied().filter(|child| !linked.contains(child)).collect()
    }
}

fn is_repeated(file: &PageFile, directive: &Directive) -> bool {
    let sections = &file.document.outline.sections;
    let mut around = std::iter::successors(directive.section, |&section| sections[section].parent);
    around.any(|section| sections[section].kind == SectionKind::For)
}

/// A title that comes from a heading has the heading's results in place of its directives.
pub(super) fn title(input: &Input, page: &Page) -> String {
    let outline = &page.file.document.outline;
    let (mut shown, mut rest) = (String::new(), page.title.as_str());
    let in_title = |placed: &&Placed<Shown>| !placed.is_copy && outline.title_directives.contains(&placed.directive);
    for placed in input.contents[page.id].layout.directives.iter().filter(in_title) {
        let (directive, Some(result)) = (input.wiki.directive(placed), &placed.result.computed) else { continue };
        let Some((before, after)) = rest.split_once(&one_line(&format!("= {}", directive.text.text()))) else { break };
        shown.extend([before, &result.text()]);
        rest = after;
    }
    shown + rest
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
