//! A block that many pages share, such as a navigation box, is written once.

use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;

use super::addresses::FreePaths;
use super::markdown::PageWriter;
use super::passage::PassageKind::*;
use super::passage::{LinkedThing, OldPassage, PassageKind, Purpose, plain_words, runs, visit, words};
use crate::wiki::path::stem;

/// How many pages make a part of a box of links, and of any other block.
const FEWEST_PAGES: (usize, usize) = (3, 10);
/// In bytes of text. A smaller block is easier to read in its place.
const SMALLEST: usize = 100;

#[derive(Default)]
pub(super) struct SharedBlocks {
    /// How many pages have each block, by its fingerprint.
    counts: FxHashMap<u64, usize>,
    /// What embeds each part.
    pub(super) written: FxHashMap<u64, String>,
    paths: FreePaths,
    /// The path under `content/` and the text of each part that the latest page has added.
    pub(super) new: Vec<(String, String)>,
}

impl SharedBlocks {
    /// `source` holds the page's wikitext. What is typed there belongs to the page, though a translation may repeat it.
    pub(super) fn count(&mut self, body: &[OldPassage], source: &str) {
        let typed: FxHashSet<&str> = source.split(|c: char| !c.is_alphanumeric()).collect();
        let is_from_template = |block: &OldPassage| {
            let text = words(&block.children);
            let all: FxHashSet<&str> = text.split(|c: char| !c.is_alphanumeric()).collect();
            10 * all.intersection(&typed).count() < 8 * all.len()
        };
        let mut found = FxHashSet::default();
        visit(body, &mut |passage| found.extend(key(passage).filter(|_| is_from_template(passage))));
        found.into_iter().for_each(|key| *self.counts.entry(key).or_default() += 1);
    }
}

/// Nothing for a block that cannot be a part. Some things belong to their page.
fn key(passage: &OldPassage) -> Option<u64> {
    let is_own = |kind: &PassageKind| match kind {
        Link(LinkedThing::Page { title, .. }) => title.is_empty(),
        _ => matches!(kind, Heading { .. } | NoteMark(_) | Notes(_) | Infobox(_)),
    };
    let is_box =
        matches!(passage.kind, Group(Purpose::Unknown | Purpose::Floating | Purpose::Infobox) | Table(_) | Aside(_));
    (is_box && !passage.has(&is_own) && words(&passage.children).len() >= SMALLEST).then(|| fingerprint(passage))
}

/// The words that a block opens with.
fn name(passages: &[OldPassage]) -> Option<String> {
    passages.split(|it| it.kind == Break).flat_map(runs).find_map(|run| match run {
        [block] if block.kind.is_block() => name(&block.children),
        _ => Some(plain_words(&words(run), 40, " ")).filter(|it| it.matches(char::is_alphabetic).count() > 1),
    })
}

impl PageWriter<'_> {
    /// What embeds the block, if it is shared.
    pub(super) fn part(&mut self, block: &OldPassage) -> Option<Vec<String>> {
        let key = key(block).filter(|_| !self.is_in_part)?;
        let fewest = if block.is_mostly_links() { FEWEST_PAGES.0 } else { FEWEST_PAGES.1 };
        self.shared.counts.get(&key).filter(|&&count| count >= fewest)?;
        if !self.shared.written.contains_key(&key) {
            let anchors = std::mem::take(&mut self.anchors);
            self.is_in_part = true;
            // On a phone, a box from the margin would push the article off the screen.
            let is_aside = matches!(block.kind, Group(purpose) | Table(purpose) if purpose != Purpose::Unknown);
            let folded = is_aside.then(|| Aside("details").around(vec![block.clone()]));
            let text = self.block(folded.as_ref().unwrap_or(block)).join("\n\n") + "\n";
            (self.is_in_part, self.anchors) = (false, anchors);
            if !super::is_only_text(&text, 0) {
                return None;
            }
            let path = self.shared.paths.take("_parts", &name(&block.children).unwrap_or("Box".into()), ".md");
            self.shared.new.push((format!("wiki/{path}"), text));
            self.shared.written.insert(key, format!("![[{}]]", stem(&path)));
        }
        Some(vec![self.shared.written[&key].clone()])
    }
}
