//! The whole site: every page's summary, then its links, and then each page's HTML and the generated files.

use std::sync::Arc;

use rayon::prelude::*;

use super::compute::{Halt, Site};
use super::resolve::fails;
use super::translations::{fallen_behind, less_private, without_original};
use super::{Error, Report};
use crate::compare::Patch;
use crate::diagnostic::Diagnostic;
use crate::history::History;
use crate::page::{ComputedPage, PageContext};
use crate::render::{ChangedPage, Overview, Renderer, SearchDocument, SearchIndex, Sink};
use crate::wiki::links::Destination;
use crate::wiki::routes::{Page, PageId};
use crate::wiki::{Language, MenuFiles, Publication};

/// One batch is indexed for search while the next is rendered.
const PAGES_AT_ONCE: usize = 256;

/// A site whose pages are all computed and linked.
pub(crate) struct Checked {
    pub(crate) overview: Overview,
    publication: Publication,
    diagnostics: Vec<Diagnostic>,
}

/// What is left of a page's versions once they are rendered.
struct Rendered {
    documents: Vec<(PageId, SearchDocument)>,
    changes: Vec<ChangedPage>,
}

impl Site<'_, '_> {
    /// Finds every mistake that needs no template. `None` is for a build that has become outdated.
    pub(crate) fn check(&self, strict: bool) -> Option<Result<Checked, Error>> {
        let PageContext { wiki, routes, links, .. } = self.context;
        let (pages, mut diagnostics) = (routes.pages(), self.check_formulas());
        self.memo.forget_all_but(routes);
        let summaries = match self.summaries(&Vec::from_iter(pages)) {
            Ok(summaries) => summaries,
            Err(Halt::Outdated) => return None,
            Err(Halt::Limit(error)) => {
                return Some(Err(self.refusal([self.mistakes(), diagnostics, vec![error]].concat())));
            }
        };
        diagnostics.extend(self.mistakes());

        let summary_of = |page| Some(&*summaries[routes.place(page)?]);
        let linked = pages.par_iter().zip(&summaries).map(|(page, own)| self.context.link(page.id, own, summary_of));
        let (linked, (faults, dead)): (Vec<_>, (Vec<_>, Vec<_>)) = linked.map(|(a, b, c)| (a, (b, c))).unzip();
        let found = summaries.iter().zip(&dead).map(|(own, dead)| [&own.diagnostics[..], &own.overturned, dead]);
        diagnostics.extend(self.told_once(pages.iter().zip(found).flat_map(|(page, all)| all.map(|it| (page, it)))));
        let layout_of = |page| &summary_of(page).expect("links lead only to the site's pages").layout;
        links.report(faults.into_iter().flatten(), &layout_of, &mut diagnostics);

        let mut of_menus = Vec::new();
        for language in wiki.config.languages.iter() {
            let menus = MenuFiles::new(wiki, routes, links, language, &|page| Some(layout_of(page)));
            diagnostics.extend(menus.diagnostics);
            of_menus.extend(menus.assets);
        }
        diagnostics.extend(fallen_behind(
            wiki,
            &self.resolved.program,
            pages.iter().zip(summaries.iter().map(Arc::as_ref)),
        ));
        diagnostics.extend([without_original(routes), less_private(routes)].concat());
        let history = History::read(wiki, &mut diagnostics);

        let uses = pages
            .iter()
            .zip(&linked)
            .map(|(page, own)| (page, &own.summary.uses, own.all_destinations().filter_map(Destination::asset)));
        let publication = Publication::new(wiki, &self.resolved.program, &of_menus, uses);
        routes.check(wiki, &publication, &mut diagnostics);
        Some(match fails(&diagnostics, strict) {
            true => Err(self.refusal(diagnostics)),
            false => Ok(Checked { overview: Overview::new(routes, linked, history), publication, diagnostics }),
        })
    }

    /// Hands every file of the site to `sink`. A build that becomes outdated stops with only some.
    pub(crate) fn render(&self, checked: &Checked, strict: bool, sink: Sink) -> Result<Report, Error> {
        let (wiki, Checked { publication, .. }) = (self.context.wiki, checked);
        let mut faults = self.render_pages(checked, sink);
        // Every page meets the same mistake in a template, each in slightly other words.
        faults.sort_by_key(|diagnostic| diagnostic.span);
        faults.dedup_by_key(|diagnostic| diagnostic.span);
        faults.par_extend(publication.files.par_iter().flat_map_iter(|&file| {
            let (asset, mut found) = (&wiki.assets[file], Vec::new());
            asset.bytes(&mut found).into_iter().for_each(|bytes| sink(&asset.path, bytes));
            found
        }));
        faults.extend_from_slice(&checked.diagnostics);
        let report = self.resolved.verdict(faults, self.context.routes.pages().len(), strict)?;
        Ok(report.leaving_out(wiki.assets.len() - publication.files.len()))
    }

    pub(super) fn refusal(&self, diagnostics: Vec<Diagnostic>) -> Error {
        Error::Invalid(Report::new(self.resolved.locate(diagnostics), self.context.routes.pages().len()))
    }

    /// One for each language, by its number.
    pub(super) fn renderers<'a>(&'a self, overview: &'a Overview) -> Result<Vec<Renderer<'a>>, Diagnostic> {
        let PageContext { wiki, routes, links, .. } = self.context;
        let layout_of = |page| Some(&overview.get(page)?.summary.layout);
        let menus = |language: &Language| MenuFiles::new(wiki, routes, links, language, &layout_of);
        Renderer::of_each_language(wiki, &self.resolved.program, routes, &menus, overview)
    }

    fn render_pages(&self, Checked { overview, publication, .. }: &Checked, sink: Sink) -> Vec<Diagnostic> {
        let renderers = match self.renderers(overview) {
            Ok(renderers) => renderers,
            Err(diagnostic) => return vec![diagnostic],
        };
        let (routes, languages) = (self.context.routes, &self.context.wiki.config.languages);
        let mut indexes = Vec::from_iter(languages.iter().map(|language| SearchIndex::new(&language.folder, sink)));
        let (mut unindexed, mut changes) = (Vec::new(), Vec::new());
        let patches = Patch::all(self.context.wiki, self.context.tables);
        let all = Vec::from_iter(routes.pages().chunk_by(|a, b| a.path == b.path && a.language() == b.language()));
        for batch in all.chunks(PAGES_AT_ONCE) {
            let wanted = batch.par_iter().with_max_len(4).filter(|_| !self.is_outdated());
            let render = |versions: &&[Page]| {
                self.render_versions(versions, &renderers[versions[0].language().number], (&patches, publication), sink)
            };
            let index = || self.add_to_indexes(&mut indexes, std::mem::take(&mut unindexed));
            let ((), rendered) = rayon::join(index, || wanted.map(render).collect::<Vec<_>>());
            let faults: Vec<_> = rendered.iter().filter_map(|rendered| rendered.as_ref().err()).cloned().collect();
            // A template that passes its limit would take as long again on each later page.
            if !faults.is_empty() || self.is_outdated() {
                return faults;
            }
            for rendered in rendered.into_iter().flatten() {
                unindexed.extend(rendered.documents);
                changes.extend(rendered.changes);
            }
        }
        let finish_index = || {
            self.add_to_indexes(&mut indexes, unindexed);
            indexes.into_par_iter().for_each(SearchIndex::finish);
        };
        rayon::join(finish_index, || Renderer::generated(&renderers, publication, (&patches, &changes), sink)).1
    }

    /// There is an index for each language. A page is in its own, and an original also where it is not translated.
    fn add_to_indexes(&self, indexes: &mut [SearchIndex], documents: Vec<(PageId, SearchDocument)>) {
        let PageContext { wiki, routes, .. } = self.context;
        let mut found = vec![Vec::new(); indexes.len()];
        for (page, document) in documents {
            let readers =
                Vec::from_iter(wiki.config.languages.iter().filter(|language| routes.is_found(page, language)));
            let copies = std::iter::repeat_n(document, readers.len());
            readers.iter().zip(copies).for_each(|(language, copy)| found[language.number].push(copy));
        }
        indexes.par_iter_mut().zip(found).for_each(|(index, documents)| index.add(documents));
    }

    /// The versions of a page are rendered together, so that they can be compared before their results go.
    fn render_versions(
        &self,
        versions: &[Page],
        renderer: &Renderer,
        (patches, publication): (&[Patch], &Publication),
        sink: Sink,
    ) -> Result<Rendered, Diagnostic> {
        let computed: Vec<ComputedPage> = versions.par_iter().map(|page| self.memo.page(&self.context, page)).collect();
        let changes = Patch::notes_of_page(patches, versions, &computed);
        let mut rendered = Rendered { documents: Vec::new(), changes };
        renderer.own_changes(versions, (patches, &rendered.changes), publication, sink)?;
        for (page, computed) in versions.iter().zip(&computed) {
            let document = renderer.page(page, &renderer.overview[page.id], &computed.results, sink)?;
            rendered.documents.extend(document.map(|document| (page.id, document)));
            self.followers.progress.inspect(|progress| progress("Rendering", self.context.routes.pages().len()));
        }
        Ok(rendered)
    }
}
