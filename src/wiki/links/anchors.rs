//! Finds the id that a link's `#anchor` stands for.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Links;
use crate::diagnostic::FileId;
use crate::wiki::markdown::{BLOCK_PREFIX, Layout, LinkKind, slug};
use crate::wiki::{Dialect, Loaded};

impl Links<'_> {
    /// The id is empty for the top of the page.
    pub(super) fn find_anchor<R>(&self, layout: &Layout<R>, anchor: &str, kind: LinkKind) -> Option<String> {
        if layout.anchors.contains(anchor) {
            return Some(anchor.to_owned());
        }
        if let Some(block) = anchor.strip_prefix("def.").and_then(|name| self.definitions.block(layout.file, name)) {
            // A formula in a hidden section exists, but has no place on the page.
            let is_shown = layout.directives.iter().any(|placed| placed.directive == block && !placed.is_copy);
            return Some(if is_shown { anchor.to_owned() } else { String::new() });
        }
        // GitHub puts this prefix before every id, and shows a folder's page at `#readme`.
        let id = anchor.trim_start_matches("user-content-");
        let may_be_text = match kind {
            LinkKind::Wiki | LinkKind::WikiImage => true,
            LinkKind::Address | LinkKind::Image => self.wiki.config.dialect != Dialect::Plain || id.starts_with('^'),
        };
        // Obsidian names a subsection by the way to it: `Page#Combat#Misses`.
        let texts = [id, id.rsplit('#').next().unwrap_or(id)].into_iter().filter(|_| may_be_text);
        let exact = layout.anchors.contains(id).then(|| id.to_owned());
        let found = exact.or_else(|| texts.map(usual_id).find_map(|id| layout.anchors.of_text(id)));
        found.or_else(|| matches!(anchor, "top" | "readme").then(String::new))
    }
}

/// The id of a heading with this text, or of the block that `^id` names.
pub(super) fn usual_id(text: &str) -> String {
    text.strip_prefix('^').map_or_else(|| slug(text), |block| format!("{BLOCK_PREFIX}{block}"))
}

/// The block of each name that a file defines, found when a link first asks.
pub(super) struct Definitions<'w> {
    wiki: &'w Loaded,
    by_file: OnceLock<FxHashMap<FileId, OnceLock<FxHashMap<&'w str, usize>>>>,
}

impl<'w> Definitions<'w> {
    pub(super) fn new(wiki: &'w Loaded) -> Self {
        Self { wiki, by_file: OnceLock::new() }
    }

    /// The number of the directive that defines `name`.
    fn block(&self, file: FileId, name: &str) -> Option<usize> {
        let by_file =
            self.by_file.get_or_init(|| self.wiki.files.iter().map(|file| (file.file, OnceLock::new())).collect());
        let file = self.wiki.file(file);
        let (directives, mut block) = (&file.document.outline.directives, 0);
        // Both are in the order of the text.
        let names = file.formulas.defined_names().filter_map(|name| {
            block += directives[block..].iter().position(|it| name.span.end <= it.text.whole().end)?;
            Some((name.text.as_str(), block))
        });
        by_file[&file.file].get_or_init(|| names.collect()).get(name).copied()
    }
}
