//! One page at once, ahead of the build.
//!
//! Its own text and numbers are fresh. What it shows of other pages' results, which is the links to it, their anchors
//! and the titles that they compute, is as the last build left it. So is the date of its last change.

use std::sync::OnceLock;

use super::compute::Site;
use crate::render::{Overview, Renderer};
use crate::wiki::routes::{Page, Target};

pub(crate) struct Drafts<'a, 'w, 'l> {
    site: &'a Site<'w, 'l>,
    renderers: Vec<Renderer<'a>>,
}

impl<'w, 'l> Site<'w, 'l> {
    /// `None` where the theme has an error.
    pub(crate) fn drafts<'a>(&'a self, last: &'a Overview) -> Option<Drafts<'a, 'w, 'l>> {
        Some(Drafts { site: self, renderers: self.renderers(last).ok()? })
    }
}

impl Drafts<'_, '_, '_> {
    /// A page without errors, or a file that is published as it is. All else needs the whole build.
    pub(crate) fn file(&self, output: &str) -> Option<Vec<u8>> {
        let context = &self.site.context;
        match context.routes.at(output) {
            Some(Target::Page(page)) => self.page(&context.routes[page]),
            Some(Target::Asset(asset)) => context.wiki.assets[asset].bytes(&mut Vec::new()),
            Some(Target::Folder(_) | Target::Special(_)) => None,
            None => self.renderers.iter().find_map(|renderer| renderer.theme_file(output)),
        }
    }

    fn page(&self, page: &Page) -> Option<Vec<u8>> {
        let Site { context, memo, resolved, .. } = self.site;
        let computed = memo.page(context, page);
        let is_unreadable = resolved.diagnostics.iter().any(|it| it.is_error() && it.span.file == page.file.file);
        if is_unreadable || !computed.summary.is_whole {
            return None;
        }
        let renderer = &self.renderers[page.language().number];
        let summary_of = |other| Some(&*renderer.overview.get(other)?.summary);
        let ((linked, ..), html) = (context.link(page.id, &computed.summary, summary_of), OnceLock::new());
        let keep = |output: &str, bytes| _ = (output == page.output).then(|| html.set(bytes));
        renderer.page(page, &linked, &computed.results, &keep).ok()?;
        html.into_inner()
    }
}
