//! Finds the id that a link's `#anchor` stands for.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Links;
use crate::diagnostic::FileId;
use crate::formula::tokens;
use crate::wiki::markdown::{BLOCK_PREFIX, Directive, Layout, LinkKind, slug};
use crate::wiki::{Dialect, Loaded};

impl Links<'_> {
    /// The id is empty for the top of the page.
    pub(super) fn find_anchor<R>(&self, layout: &Layout<R>, anchor: &str, kind: LinkKind) -> Option<String> {
        let is_defined = |name| self.definitions.has(layout.file, name);
        if layout.anchors.contains(anchor) || anchor.strip_prefix("def.").is_some_and(is_defined) {
            return Some(anchor.to_owned());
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

/// The names that each file's formula blocks define, read when a link first asks.
pub(super) struct Definitions<'w> {
    wiki: &'w Loaded,
    by_file: OnceLock<FxHashMap<FileId, OnceLock<FxHashSet<&'w str>>>>,
}

impl<'w> Definitions<'w> {
    pub(super) fn new(wiki: &'w Loaded) -> Self {
        Self { wiki, by_file: OnceLock::new() }
    }

    fn has(&self, file: FileId, name: &str) -> bool {
        let by_file =
            self.by_file.get_or_init(|| self.wiki.files.iter().map(|file| (file.file, OnceLock::new())).collect());
        let blocks = self.wiki.file(file).document.outline.directives.iter().filter(|block| block.is_formula());
        by_file[&file].get_or_init(|| blocks.flat_map(defined_names).collect()).contains(name)
    }
}

fn defined_names(block: &Directive) -> Vec<&str> {
    let words: Vec<_> = tokens(&block.text).into_iter().map(|token| &block.text.text()[token.bytes]).collect();
    words.windows(2).filter(|pair| pair[0] == "def").map(|pair| pair[1]).collect()
}
