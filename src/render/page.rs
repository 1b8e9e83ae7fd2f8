//! A page that somebody wrote: its body, its directives, and the frame around them.

use rustc_hash::FxHashSet;
use tera::Value;

use super::body::{Body, Fragment, Heading};
use super::variables::{Frame, list, object, root};
use super::widgets::{Place, Widgets};
use super::{Renderer, SearchDocument, Sink};
use crate::diagnostic::Diagnostic;
use crate::directive::{Computed, Kind, Link};
use crate::formula::RowId;
use crate::page::{LinkedPage, PageSummary};
use crate::wiki::PageFile;
use crate::wiki::links::encode;
use crate::wiki::markdown::{Directive, DirectiveKind, LinkKind, SectionKind};
use crate::wiki::path::is_picture;
use crate::wiki::routes::{Page, Target};
use crate::wiki::text::shorten;

/// A page that every other links to must not grow with the wiki.
pub(super) const MOST_BACKLINKS: usize = 30;

impl Renderer<'_> {
    /// Hands the page to `sink`, and gives back what search should know of it, if it is to be found.
    pub(crate) fn page(
        &self,
        page: &Page,
        linked: &LinkedPage,
        results: &[Computed],
        sink: Sink,
    ) -> Result<Option<SearchDocument>, Diagnostic> {
        let place = Target::Page(page.id);
        let title = linked.summary.title.as_deref().filter(|it| !it.is_empty()).unwrap_or(self.navigation.title(place));
        let (body, infoboxes) = self.body(page, linked, results)?;

        // A link preview would show a spoiler's first lines to someone who never opened it.
        let spoiler = page.file.front.spoiler.is_some();
        let summary = if spoiler { String::new() } else { shorten(&body.summary) };
        let description = page.description.as_deref().unwrap_or(&summary);
        let image = self.first_picture(page, linked).filter(|_| !spoiler);
        let frame = Frame { output: &page.output, title, description, image, place: Some(place), other_part: None };
        let children = self.unlinked_children(page, linked);
        let parts = self.parts_of_pages(&page.output, &children);
        for (nth, part) in parts.parts.iter().enumerate() {
            let pages = self.navigation.links(children[part.entries.clone()].iter().copied());
            let (template, variable) = match nth {
                0 => ("page.html", ("page", self.page_variable(page, &linked.summary, &body, &infoboxes, pages))),
                _ => ("listing.html", ("pages", pages)),
            };
            self.write(template, parts.frame(nth, frame), [variable, ("parts", parts.links.clone())], sink)?;
        }

        Ok(self.routes.is_found(page.id, self.language).then(|| SearchDocument {
            url: encode(&page.output),
            title: title.to_owned(),
            description: page.description.clone().unwrap_or_default(),
            section: self.navigation.section(place).to_owned(),
            aliases: page.aliases.iter().map(|alias| alias.output.as_ref().unwrap_or(&alias.name).clone()).collect(),
            headings: body.headings.into_iter().map(|heading| (heading.id, heading.text)).collect(),
            formulas: self.defined_on(page.id, &linked.summary),
            text: body.text,
            spoiler,
        }))
    }

    /// Also gives the HTML of the infoboxes, which leave their place for the top of the page.
    fn body(&self, page: &Page, linked: &LinkedPage, results: &[Computed]) -> Result<(Body, String), Diagnostic> {
        let (Self { wiki, program, .. }, LinkedPage { summary, destinations, of_results }) = (self, linked);
        let (root, version, layout) = (root(&page.output), page.version.as_deref(), &summary.layout);
        let href = |formula| self.formula_href(formula, page, summary);
        let link = |link: &Link| of_results.get(link)?.href().map(str::to_owned);
        let title = |link: &Link| {
            let &Link::Row { table, row } = link else { return None };
            let own_page = self.routes.of_row(RowId { table, position: row }, page.id)?;
            Some(self.navigation.title(Target::Page(own_page)).to_owned())
        };
        let playground = root.clone() + &self.language.output("special/playground.html");
        let playground = (!page.file.front.unlisted).then_some(playground.as_str());
        let widgets = |is_repeat| {
            let place = Place { href: &href, link: &link, title: &title, root: &root, playground, version, is_repeat };
            Widgets::new(&self.theme, program, &wiki.config, &self.publisher, place)
        };
        let (widgets, repeats) = (widgets(false), widgets(true));
        let (mut infoboxes, mut failure) = (String::new(), None);
        let body = self.bodies.render(layout, &page.title, &self.theme.words, destinations, &mut |placed, in_link| {
            let directive = placed.written(wiki);
            let widgets = if placed.has_anchors() { &widgets } else { &repeats };
            let (html, text) = match (placed.computed(results), directive.kind) {
                _ if failure.is_some() => return Fragment::default(),
                (Some(computed), _) => (widgets.directive(computed, in_link), computed.text(&self.theme.words)),
                (None, DirectiveKind::Formula { folded }) => {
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

    fn page_variable(
        &self,
        page: &Page,
        summary: &PageSummary,
        body: &Body,
        infoboxes: &str,
        children: Value,
    ) -> Value {
        let backlinks = self.backlinks(page.id);
        let (config, front) = (&self.wiki.config, &page.file.front);
        let (sources, row) = (&self.wiki.sources, self.row_span(page).filter(|_| config.repository.is_some()));
        let changes = self.overview.own_changes.at_foot(page.id).map(|folded| body.html.clone() + &folded);
        let heading = body.title.as_ref();
        let heading = heading.map(|h1| object([("id", h1.id.as_str().into()), ("html", Value::safe_string(&h1.html))]));
        object([
            ("path", page.file.path.as_str().into()),
            ("heading", heading.into()),
            ("content", Value::safe_string(changes.as_ref().unwrap_or(&body.html))),
            ("infobox", Value::safe_string(infoboxes)),
            ("toc", table_of_contents(&body.headings)),
            ("spoiler", front.spoiler.is_some().into()),
            ("spoiler_text", front.spoiler.as_deref().unwrap_or_default().into()),
            ("unlisted", front.unlisted.into()),
            ("versions", self.version_labels(page, &summary.uses)),
            ("children", children),
            ("categories", list(self.categories.named(&page.categories).map(|category| category.link()))),
            ("backlinks", self.navigation.links(backlinks.clone().take(MOST_BACKLINKS))),
            ("more_backlinks", backlinks.count().saturating_sub(MOST_BACKLINKS).into()),
            ("edit_url", config.edit_url(&page.file.path).into()),
            ("history_url", config.history_url(&page.file.path).into()),
            (
                "edit_row_url",
                row.and_then(|row| config.edit_line_url(sources.path(row.file), sources.line(row))).into(),
            ),
            ("report_url", config.report_url(self.navigation.title(Target::Page(page.id)), &page.output).into()),
            ("changed", self.changed(page).into()),
            ("extra", Value::from_serializable(&front.extra)),
        ])
    }

    /// An index page lists what its author left out, so that every page can be reached.
    fn unlinked_children(&self, page: &Page, linked: &LinkedPage) -> Vec<Target> {
        let children = self.navigation.children(Target::Page(page.id));
        if children.is_empty() {
            return Vec::new();
        }
        let linked: FxHashSet<Target> =
            linked.linked_pages().map(|page| self.routes.original(Target::Page(page))).collect();
        children.into_iter().filter(|child| !linked.contains(child)).collect()
    }

    /// That of an infobox or a table, or else of the text. What the page embeds may be a spoiler, and does not count.
    fn first_picture(&self, page: &Page, linked: &LinkedPage) -> Option<&str> {
        let (summary, file) = (&linked.summary, &page.file);
        let computed =
            summary.result_links.iter().filter(|(span, link)| span.file == file.file && matches!(link, Link::Image(_)));
        let is_image =
            |link: usize| matches!(file.document.outline.links[link].kind, LinkKind::Image | LinkKind::WikiImage);
        let written = summary.layout.links.iter().zip(&linked.destinations);
        let written = written.filter(|(placed, _)| placed.file == file.file && is_image(placed.link));
        let all = computed.filter_map(|(_, link)| linked.of_results.get(link)).chain(written.map(|(_, to)| to));
        all.filter_map(|to| Some(&*self.wiki.assets[to.asset()?].path)).find(|path| is_picture(path))
    }
}

fn is_repeated(file: &PageFile, directive: &Directive) -> bool {
    let sections = &file.document.outline.sections;
    let mut around = std::iter::successors(directive.section, |&section| sections[section].parent);
    around.any(|section| sections[section].kind == SectionKind::For)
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
