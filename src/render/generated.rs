//! The pages that nobody writes: indexes, redirects, the playground, the sitemap and the 404 page.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tera::Value;

use super::categories::Category;
use super::lists::Parts;
use super::page::MOST_BACKLINKS;
use super::variables::{Frame, list, object};
use super::{ChangedPage, Renderer, Sink};
use crate::compare::Patch;
use crate::diagnostic::Diagnostic;
use crate::formula::Definition;
use crate::wiki::links::{encode, encode_anchor, relative};
use crate::wiki::path::file_name;
use crate::wiki::routes::{NOT_FOUND_OUTPUT, PageId, Target};
use crate::wiki::{Exposure, Publication};

/// Search engines read no more of one file.
const LONGEST_SITEMAP: usize = if cfg!(test) { 100 } else { 50_000 };

pub(super) type Written = Result<(), Diagnostic>;

impl Renderer<'_> {
    /// All but the pages, the files that they use and the search index. It comes after the pages.
    /// `renderers` are those of each language.
    pub(crate) fn generated(
        renderers: &[Self],
        publication: &Publication,
        changes: (&[Patch], &[ChangedPage]),
        sink: Sink,
    ) -> Vec<Diagnostic> {
        let original = &renderers[0];
        // Keeps GitHub from running Jekyll, which would drop names that start with `_`.
        sink(".nojekyll", Vec::new());
        original.write_versioned_pages(sink);
        let in_each_language = || {
            let index = original.publisher.write(publication, sink);
            let write = |own: &Self| own.in_own_language(original, publication, changes, &index, sink);
            renderers.par_iter().flat_map(write).collect::<Vec<_>>()
        };
        let (faults, once) =
            rayon::join(in_each_language, || [Self::redirects(renderers, sink), original.sitemap(sink)]);
        faults.into_iter().chain(once.into_iter().filter_map(Result::err)).collect()
    }

    /// `index` is the address of the playground's formulas.
    fn in_own_language(
        &self,
        original: &Self,
        publication: &Publication,
        changes: (&[Patch], &[ChangedPage]),
        index: &str,
        sink: Sink,
    ) -> Vec<Diagnostic> {
        self.theme.write_assets(sink);
        self.write_menu_scripts(sink);
        self.write_translated_pages(original, sink);
        let writers: [&(dyn Fn() -> Written + Sync); 8] = [
            &|| self.changes(changes, publication, sink),
            &|| self.playground(index, sink),
            &|| self.formula_list(publication, sink),
            &|| self.category_list(sink),
            &|| self.category_pages(sink),
            &|| self.folder_indexes(sink),
            &|| self.not_found(sink),
            &|| self.recent_changes(sink),
        ];
        writers.par_iter().filter_map(|write| write().err()).collect()
    }

    /// `variables` are those that the template gets beyond every page's.
    pub(super) fn write<const N: usize>(
        &self,
        template: &str,
        frame: Frame,
        variables: [(&'static str, Value); N],
        sink: Sink,
    ) -> Written {
        let mut context = self.context(&frame);
        variables.into_iter().for_each(|(name, value)| context.insert_value(name, value));
        let mut html = self.theme.render(template, &context)?;
        // Where a wiki's own template knows nothing of parts, the rest of its list could not be reached.
        if frame.other_part.is_some_and(|other| !html.contains(&encode(file_name(other)))) {
            let end = html.rfind("</main>").or_else(|| html.rfind("</body>")).unwrap_or(html.len());
            let [parts, turn] = ["parts.html", "turn.html"].map(|links| self.theme.render(links, &context));
            html.insert_str(end, &(parts? + &turn?));
        }
        sink(frame.output, html.into_bytes());
        Ok(())
    }

    /// Writes each part of a list, with its entries in the variable `name`.
    pub(super) fn write_list(
        &self,
        template: &str,
        frame: Frame,
        parts: Parts,
        (name, entries): (&'static str, impl Fn(Range<usize>) -> Value + Sync),
        sink: Sink,
    ) -> Written {
        first_error(parts.parts.par_iter().enumerate().map(|(nth, part)| {
            let variables = [(name, entries(part.entries.clone())), ("parts", parts.links.clone())];
            self.write(template, parts.frame(nth, frame), variables, sink)
        }))
    }

    /// The frame of a page whose title and description are the words of those keys.
    pub(super) fn described<'f>(&'f self, output: &'f str, title: &'f str, description: &'f str) -> Frame<'f> {
        special(output, self.theme.words.get(title), self.theme.words.get(description))
    }

    fn playground(&self, index: &str, sink: Sink) -> Written {
        let output = self.language.output("special/playground.html");
        let script = ("script", (relative(&output, "special/") + index).into());
        let new_issue = self.wiki.config.new_issue().into_iter().flat_map(|(title, text)| [title.into(), text.into()]);
        let frame = self.described(&output, "playground.title", "playground.description");
        self.write("playground.html", frame, [script, ("new_issue", list(new_issue))], sink)
    }

    fn not_found(&self, sink: Sink) -> Written {
        let output = self.language.output(NOT_FOUND_OUTPUT);
        if self.routes.pages().iter().any(|page| page.output.eq_ignore_ascii_case(&output)) {
            return Ok(());
        }
        self.write("404.html", special(&output, self.theme.words.get("not_found.title"), ""), [], sink)
    }

    fn sitemap(&self, sink: Sink) -> Written {
        // A sitemap may hold only absolute addresses.
        if self.wiki.config.base_url.is_none() {
            return Ok(());
        }
        let routes = self.routes;
        let outputs =
            routes.pages_and_indexes().filter(|&target| routes.is_listed(target)).map(|target| routes.output(target));
        let outputs = outputs.chain(self.categories.all.iter().map(|category| category.output.as_str()));
        let urls: Vec<Value> = outputs.map(|output| encode(output).into()).collect();
        let write = |template, output: &str, urls: &[Value]| {
            self.write(template, special(output, "Sitemap", ""), [("urls", list(urls.iter().cloned()))], sink)
        };
        if urls.len() <= LONGEST_SITEMAP {
            return write("sitemap.xml", "sitemap.xml", &urls);
        }
        let mut sitemaps = Vec::new();
        for (nth, urls) in urls.chunks(LONGEST_SITEMAP).enumerate() {
            // A sitemap may list only what lies below it, so these stand at the top too.
            let output = format!("sitemap-{}.xml", nth + 1);
            write("sitemap.xml", &output, urls)?;
            sitemaps.push(output.into());
        }
        write("sitemap-index.xml", "sitemap.xml", &sitemaps)
    }

    fn folder_indexes(&self, sink: Sink) -> Written {
        let generated = self.routes.folders().par_iter().filter(|folder| folder.index.is_none());
        let places = generated.map(|folder| self.routes.in_language(Target::Folder(folder.id), self.language));
        // A language may have written the index that the original lacks.
        let is_own =
            |&place: &Target| self.routes.language(place) == self.language && self.routes.page(place).is_none();
        first_error(places.filter(is_own).map(|place| {
            let (output, title) = (self.routes.output(place), self.navigation.title(place));
            let frame = Frame { place: Some(place), ..special(output, title, "") };
            self.page_list("listing.html", frame, &self.navigation.children(place), sink)
        }))
    }

    fn category_pages(&self, sink: Sink) -> Written {
        first_error(self.categories.all.par_iter().map(|category| {
            let pages: Vec<Target> = category.pages.iter().copied().map(Target::Page).collect();
            self.page_list("category.html", special(&category.output, category.name, ""), &pages, sink)
        }))
    }

    fn page_list(&self, template: &str, frame: Frame, pages: &[Target], sink: Sink) -> Written {
        let links = |entries: Range<usize>| self.navigation.links(pages[entries].iter().copied());
        self.write_list(template, frame, self.parts_of_pages(frame.output, pages), ("pages", links), sink)
    }

    fn category_list(&self, sink: Sink) -> Written {
        let output = self.language.output("special/categories.html");
        let frame = self.described(&output, "categories.title", "categories.description");
        let all = &self.categories.all;
        let parts = Parts::new(frame.output, all.iter().map(|category| (category.name, 1)));
        let links = |entries: Range<usize>| list(all[entries].iter().map(Category::link));
        self.write_list("categories.html", frame, parts, ("categories", links), sink)
    }

    /// Each is in the language of the page that it leads to.
    fn redirects(renderers: &[Self], sink: Sink) -> Written {
        let Self { routes, wiki, .. } = renderers[0];
        first_error(routes.redirects(wiki).par_iter().map(|&(ref output, target, anchor)| {
            let own = &renderers[routes.language(target).number];
            let address = [encode(routes.output(target)), encode_anchor(anchor)];
            let address = address[..1 + usize::from(!anchor.is_empty())].join("#");
            let frame = special(output, own.navigation.title(target), "");
            own.write("redirect.html", frame, [("target", address.into())], sink)
        }))
    }

    /// Every formula that is published and no spoiler, under the page that defines it.
    fn formula_list(&self, publication: &Publication, sink: Sink) -> Written {
        let (output, playground) =
            (self.language.output("special/formulas.html"), self.language.output("special/playground.html"));
        let frame = self.described(&output, "formulas.title", "formulas.description");
        let Self { program, routes, .. } = self;
        let callers = self.callers();
        let formula = |definition: &&Definition| {
            let parameters = definition.parameters.iter().map(|parameter| parameter.name.as_str().into());
            let is_shown = publication.formulas[&definition.id] == Exposure::Shown;
            let callers = callers.get(&definition.id).map_or(&[][..], Vec::as_slice);
            object([
                ("name", definition.qualified_name().into()),
                ("id", self.formula_anchor(definition.id).unwrap_or_default().into()),
                ("parameters", list(parameters)),
                ("constant", definition.is_constant.into()),
                ("doc", if is_shown { definition.doc.as_str() } else { "" }.into()),
                ("used_on", self.navigation.links(callers.iter().take(MOST_BACKLINKS).map(|&page| Target::Page(page)))),
                ("more", callers.len().saturating_sub(MOST_BACKLINKS).into()),
            ])
        };
        let mut by_page = FxHashMap::<Option<PageId>, Vec<&Definition>>::default();
        let is_listed = |it: &&Definition| publication.formulas.get(&it.id).is_some_and(|&it| it != Exposure::Spoiler);
        for definition in program.definitions().filter(is_listed) {
            let home = self.home(definition.id);
            if home.is_none_or(|page| routes[page].is_quotable()) {
                by_page.entry(home).or_default().push(definition);
            }
        }
        let mut pages = Vec::from_iter(by_page);
        pages.sort_by_key(|&(page, _)| page.map(|page| routes.place(page)));
        let on_no_page = self.theme.words.get("formulas.on_no_page");
        let title = |page: Option<PageId>| page.map_or(on_no_page, |page| self.navigation.title(Target::Page(page)));
        let section = |(page, formulas): &(Option<PageId>, Vec<&Definition>)| {
            object([
                ("title", title(*page).into()),
                ("section", page.map_or("", |page| self.navigation.section(Target::Page(page))).into()),
                ("url", encode(page.map_or(&playground, |page| &routes[page].output)).into()),
                ("formulas", list(formulas.iter().map(formula))),
            ])
        };
        let parts = Parts::new(frame.output, pages.iter().map(|(page, formulas)| (title(*page), formulas.len())));
        let sections = |entries: Range<usize>| list(pages[entries].iter().map(section));
        self.write_list("formulas.html", frame, parts, ("sections", sections), sink)
    }
}

pub(super) fn special<'a>(output: &'a str, title: &'a str, description: &'a str) -> Frame<'a> {
    Frame { output, title, description, ..Frame::default() }
}

/// The first in their order, whichever thread is first to fail.
pub(super) fn first_error(results: impl ParallelIterator<Item = Written>) -> Written {
    results.find_first(Result::is_err).unwrap_or(Ok(()))
}
