//! The pages, files and anchors that a link may name.

use lsp_types::CompletionItemKind as ItemKind;

use super::{Offer, item};
use crate::diagnostic::Span;
use crate::edit::relative_address;
use crate::lsp::snapshot::Snapshot;
use crate::site::{Resolved, Site};
use crate::wiki::PageFile;
use crate::wiki::links::WrittenLink;
use crate::wiki::markdown::LinkKind;
use crate::wiki::routes::{Page, Target};

/// `line` ends at the cursor.
pub(super) fn offer<'t>(snapshot: &Snapshot, view: &Resolved, file: &PageFile, line: &'t str) -> Option<Offer<'t>> {
    let after = |opening, closing: &[char]| line.rsplit_once(opening).map(|it| it.1).filter(|it| !it.contains(closing));
    let named = after("[[", &[']', '|']).map(|typed| (LinkKind::Wiki, typed));
    let (kind, typed) = after("](", &[')', ' ', ':']).map(|typed| (LinkKind::Address, typed)).or(named)?;
    snapshot.with_site(view, |site| match typed.rsplit_once('#') {
        Some((page, anchor)) => anchors(site, file, Some(kind), (page, anchor)),
        None if kind == LinkKind::Wiki => Some(titles(site, file, typed)),
        None => {
            let (wiki, pages) = (site.context().wiki, pages_for(site, file).into_iter());
            let pages = pages.map(|page| (relative_address(&file.shared_path, &page.path), &*page.title));
            let assets = wiki.assets.iter().map(|asset| (relative_address(&file.path, &asset.path), ""));
            Some(paths(pages.chain(assets), typed))
        }
    })
}

/// After the `page:` of an `include` block.
pub(super) fn included<'t>(snapshot: &Snapshot, view: &Resolved, file: &PageFile, typed: &'t str) -> Option<Offer<'t>> {
    let files = view.loaded.files.iter().filter(|other| other.language.is_original() && other.file != file.file);
    match typed.rsplit_once('#') {
        Some(written) => snapshot.with_site(view, |site| anchors(site, file, None, written)),
        None => Some(paths(files.map(|it| (relative_address(&file.shared_path, &it.shared_path), &*it.title)), typed)),
    }
}

/// The nearest come first.
fn paths<'t, 'a>(all: impl Iterator<Item = (String, &'a str)>, typed: &'t str) -> Offer<'t> {
    let mut items = Vec::from_iter(all.map(|(path, title)| item(path, ItemKind::FILE, title)));
    items.sort_by_key(|item| item.label.matches('/').count());
    Offer { typed, items }
}

/// Each page once, in the file's language where there is a translation.
fn pages_for<'s>(site: &'s Site, file: &PageFile) -> Vec<&'s Page> {
    let routes = site.context().routes;
    let is_read = |page: &&Page| routes.in_language(Target::Page(page.id), &file.language) == Target::Page(page.id);
    let is_spoken = |page: &&Page| page.language().is_original() || page.file.language == file.language;
    routes.pages().iter().filter(|page| routes.is_main_version(page.id)).filter(is_spoken).filter(is_read).collect()
}

/// Those of the file's own game come first.
fn titles<'t>(site: &Site, file: &PageFile, typed: &'t str) -> Offer<'t> {
    let mut pages = pages_for(site, file);
    pages.retain(|page| !page.title.is_empty());
    pages.sort_by_key(|page| (page.file.game != file.game, page.row.is_some()));
    Offer { typed, items: pages.iter().map(|page| item(&page.title, ItemKind::FILE, page.source())).collect() }
}

fn anchors<'t>(
    site: &Site,
    file: &PageFile,
    kind: Option<LinkKind>,
    (page, typed): (&str, &'t str),
) -> Option<Offer<'t>> {
    let (context, link) =
        (site.context(), WrittenLink { kind, target: format!("{page}#"), span: Span::new(file.file, 0..0) });
    let lead = context.links.leads().of(file.file, &link)?;
    let own = || context.routes.pages().iter().rfind(|page| Some(page.file.file) == lead.file);
    let page = lead.target.and_then(|target| context.routes.page(target)).or_else(own)?;
    let formulas =
        context.wiki.file(page.file.original).formulas.defined_names().map(|name| format!("def.{}", name.text));
    let ids = site.anchors(page.id).into_iter().chain(formulas);
    Some(Offer { typed, items: ids.map(|id| item(id, ItemKind::REFERENCE, &page.title)).collect() })
}
