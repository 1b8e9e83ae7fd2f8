//! Which translations have fallen behind their originals, lost them, or show more than they do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, FileId, Severity, Span, abridge};
use crate::formula::{DefId, Program};
use crate::page::PageSummary;
use crate::wiki::routes::{NOT_FOUND_OUTPUT, Page, Routes, Target};
use crate::wiki::{Loaded, PageFile};

const MOST_NAMED: usize = 5;

/// A note for each file whose pages use other formulas than its original's. It fails no build, since whoever changes
/// the original may not know the language.
pub(super) fn fallen_behind<'p>(
    wiki: &Loaded,
    program: &Program,
    pages: impl Iterator<Item = (&'p Page, &'p PageSummary)>,
) -> Vec<Diagnostic> {
    let translated: BTreeSet<FileId> =
        wiki.files.iter().filter(|file| file.is_translation()).map(|file| file.original).collect();
    let mut used = BTreeMap::<FileId, BTreeSet<DefId>>::new();
    for (page, summary) in pages.filter(|(page, summary)| summary.is_whole && translated.contains(&page.file.original))
    {
        used.entry(page.file.file).or_default().extend(summary.uses.formulas());
    }
    let names = |these: &BTreeSet<DefId>, others: &BTreeSet<DefId>| {
        let mut names = Vec::from_iter(these.difference(others).map(|&it| abridge(&program.definition(it).name)));
        names.sort();
        let more =
            if names.len() > MOST_NAMED { format!(" and {} more", names.len() - MOST_NAMED) } else { String::new() };
        names.truncate(MOST_NAMED);
        (!names.is_empty()).then(|| format!("`{}`{more}", names.join("`, `")))
    };
    let note = |(&file, own): (&FileId, &BTreeSet<DefId>)| {
        let original = wiki.file(file).original;
        let theirs = used.get(&original).filter(|&theirs| theirs != own)?;
        let lacking = names(theirs, own).map(|names| format!("it lacks {names}"));
        let extra = names(own, theirs).map(|names| format!("only it has {names}"));
        let (path, reasons) = (wiki.sources.path(original), Vec::from_iter(lacking.into_iter().chain(extra)));
        let message = format!("this translation does not show the same formulas as `{path}`: {}", reasons.join("; "));
        Some(Diagnostic::error(Span::new(file, 0..0), message).with_severity(Severity::Note))
    };
    used.iter().filter_map(note).collect()
}

/// A note for each file that is published in its own language alone, since its original may have been renamed.
pub(super) fn without_original(routes: &Routes) -> Vec<Diagnostic> {
    let is_alone = |page: &&Page| {
        let has_original = routes.original(Target::Page(page.id)) != Target::Page(page.id);
        !page.language().is_original() && !has_original && page.file.output != NOT_FOUND_OUTPUT
    };
    let files = BTreeMap::from_iter(routes.pages().iter().filter(is_alone).map(|page| (page.file.file, &page.file)));
    let note = |(file, own): (FileId, &Arc<PageFile>)| {
        let (original, tag) = (&own.shared_path, &own.language.tag);
        Diagnostic::error(
            Span::new(file, 0..0),
            format!("the original has no `{original}`, so this page is only in `{tag}`"),
        )
        .with_severity(Severity::Note)
    };
    files.into_iter().map(note).collect()
}

/// An error for each written page that translates the page of a row and is less private. It cannot inherit, since
/// front matter is read before any row.
pub(super) fn less_private(routes: &Routes) -> Vec<Diagnostic> {
    let error = |page: &Page| {
        let original = routes.page(routes.original(Target::Page(page.id)))?;
        let (own, theirs) = (&page.file.front, &original.file.front);
        let key = match (theirs.unlisted && !own.unlisted, theirs.spoiler.is_some() && own.spoiler.is_none()) {
            (true, _) => "unlisted",
            (_, true) => "spoiler",
            (false, false) => return None,
        };
        let message = format!("this translates a page of `{}`, which says `{key}`", original.file.path);
        Some(Diagnostic::error(Span::new(page.file.file, 0..0), message).help(format!("write `{key}: true` here too")))
    };
    routes.pages().iter().filter(|page| !page.language().is_original()).filter_map(error).collect()
}
