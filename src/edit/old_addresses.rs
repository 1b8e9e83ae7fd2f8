//! Keeps the addresses that a move takes away: by an alias where a file makes one page, and else in `_redirects.txt`.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::FileMoves;
use super::{Edits, Refusal};
use crate::diagnostic::Span;
use crate::page::PageContext;
use crate::wiki::links::LinkedPlace;
use crate::wiki::path::{folder_of, stem, within};
use crate::wiki::routes::{Page, PageId, Routes, Target};
use crate::wiki::{Loaded, REDIRECTS, Redirect, new_alias};

/// `after` has the files moved, and their names and links rewritten.
pub(super) fn keep(
    before: &PageContext,
    after: &PageContext,
    moves: &FileMoves,
    edits: &mut Edits,
) -> Result<(), Refusal> {
    let (wiki, old, new) = (before.wiki, before.routes, after.routes);
    let successors = successors(before, after, moves)?;
    // No site can have two files whose names differ only in letter case.
    let outputs =
        new.pages_and_indexes().map(|target| new.output(target)).chain(new.old_addresses().map(|it| it.output));
    let kept = FxHashSet::from_iter(outputs.map(str::to_lowercase));
    let is_lost = |output: &str| !kept.contains(&output.to_lowercase());
    let mut lines = BTreeMap::new();
    // The old address of a translation follows from that of its original, if that moves too.
    let needs_own = |page: &&Page| {
        let original = wiki.file(page.file.original);
        original.file == page.file.file || moves.path(&original.path) == original.path
    };
    for (page, now) in old.pages().iter().filter(needs_own).filter_map(|it| Some((it, *successors.get(&it.id)?))) {
        let [path, new_path] = [page, now].map(|page| page.language().output(&page.path));
        let plain = match page.row {
            Some(_) => format!("{}.html", stem(&path)),
            None => page.language().output(&page.file.output),
        };
        if old.is_main_version(page.id) && new_path != path && is_lost(&plain) {
            let address = format!("/{}", plain.replace('%', "%25").replace('#', "%23"));
            match new_alias(wiki.sources.text(page.file.file), &address).filter(|_| page.row.is_none()) {
                Some((bytes, text)) => edits.replace(&wiki.sources, Span::new(page.file.file, bytes), text),
                None => _ = lines.insert(plain, new_path.clone()),
            }
        }
        if page.version.is_some() && page.file.game != now.file.game {
            lines.insert(old.permalink(Target::Page(page.id)), new_path.clone());
        }
    }
    // The index of a folder that is left without pages leads to that of the folder above.
    let folders = FxHashSet::from_iter(new.folders().iter().map(|folder| &*folder.path));
    for folder in old.folders().iter().filter(|folder| folder.index.is_none() && !folders.contains(&*folder.path)) {
        let moved = moves.shared_path(&folder.path);
        let nearest =
            std::iter::successors(Some(&*moved), |path| Some(folder_of(path))).find(|it| folders.contains(it));
        lines.insert(within(&folder.path, "index.html"), within(nearest.unwrap_or_default(), "index.html"));
    }
    lines.retain(|output, _| is_lost(output));
    mend_redirects(wiki, old, moves, &successors, edits);
    let lines = lines.iter().filter_map(|(output, page)| Some(Redirect::line(&format!("/{output}"), page)?.0 + "\n"));
    append_redirects(wiki, lines.collect(), edits);
    Ok(())
}

/// What each page becomes. A written page or a draft takes the place of a row's page, so a move could publish that.
fn successors<'r>(
    before: &PageContext,
    after: &PageContext<'r, '_>,
    moves: &FileMoves,
) -> Result<FxHashMap<PageId, &'r Page>, Refusal> {
    let key = |page: &Page| LinkedPlace { version: None, ..LinkedPlace::of(page) };
    let moved = |page: &Page| LinkedPlace { path: moves.path(&page.file.path), ..key(page) };
    let now = FxHashMap::from_iter(after.routes.pages().iter().map(|page| (key(page), page)));
    let expected = FxHashSet::from_iter(before.routes.pages().iter().map(moved));
    // Whoever moves a page into a folder of parts, or out of one, means that.
    let parts = |wiki: &Loaded, path: &dyn Fn(&str) -> String| {
        FxHashSet::from_iter(wiki.files.iter().filter(|file| file.is_part()).map(|file| path(&file.path)))
    };
    let (were_parts, are_parts) = (parts(before.wiki, &|path| moves.path(path)), parts(after.wiki, &str::to_owned));
    let is_added = |page: &&Page| !were_parts.contains(&page.file.path) && !expected.contains(&key(page));
    let is_dropped = |page: &&Page| !are_parts.contains(&moved(page).path) && !now.contains_key(&moved(page));
    if let Some(page) = after.routes.pages().iter().find(is_added) {
        let message = format!("the move would publish `{}` from `{}`", page.output, page.file.path);
        return Err(Refusal::new(message).help("a draft or a written page holds it back; move the two together"));
    } else if let Some(page) = before.routes.pages().iter().find(is_dropped) {
        let help = "a written page takes the place of a row's, and a draft holds back its translations";
        return Err(Refusal::new(format!("the site would lose `{}`", page.output)).help(help));
    }
    Ok(before.routes.pages().iter().filter_map(|page| Some((page.id, *now.get(&moved(page))?))).collect())
}

/// Each line goes on leading to its page, and goes where the page has come back to its address.
fn mend_redirects(
    wiki: &Loaded,
    old: &Routes,
    moves: &FileMoves,
    successors: &FxHashMap<PageId, &Page>,
    edits: &mut Edits,
) {
    for Redirect { output, page, span } in wiki.redirects.iter() {
        let (path, is_back) = match old.find(page, None, wiki.config.languages.original()) {
            Some(Target::Page(id)) => match successors.get(&id).filter(|now| now.source() != old[id].source()) {
                Some(now) => (now.source().to_owned(), now.output == *output),
                None => continue,
            },
            _ => (moves.shared_path(page), moves.shared_path(page) == *output),
        };
        let text = &wiki.sources.text(span.file)[span.start as usize..];
        let line = &text[..(span.end - span.start) as usize];
        if is_back {
            let end = span.start + text.find('\n').map_or(text.len(), |at| at + 1) as u32;
            edits.replace(&wiki.sources, Span { end, ..*span }, "");
        } else if let Some((_, written)) = line.split_once([' ', '\t']).filter(|_| path != *page) {
            let start = span.end - written.trim_start().len() as u32;
            edits.replace(&wiki.sources, Span { start, ..*span }, path.replace('%', "%25"));
        }
    }
}

fn append_redirects(wiki: &Loaded, lines: String, edits: &mut Edits) {
    let path = wiki.config.content_path(REDIRECTS);
    match wiki.sources.find(&path).map(|file| (file, wiki.sources.text(file))) {
        _ if lines.is_empty() => {}
        Some((file, text)) => {
            let start = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            edits.replace(&wiki.sources, Span::new(file, text.len()..text.len()), [start, &lines].concat());
        }
        None => edits.create(path, lines),
    }
}
