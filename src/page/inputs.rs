//! The hash of all that a page reads, which is known without computing it.

use rustc_hash::FxHashSet;
use sourcedive_engine::hash::fingerprint;

use super::PageContext;
use crate::wiki::links::Included;
use crate::wiki::routes::Page;

impl PageContext<'_, '_> {
    /// Pages with equal hashes have equal results, also in two revisions. It covers the page's row and version, its
    /// file and all that this may embed, and the formulas and tables that those reach.
    pub(crate) fn hash_of_inputs(&self, page: &Page) -> u64 {
        let (mut hash, program) = (self.hash_of_settings(), self.tables.program);
        // A value in a title or a label is worded as it is computed.
        hash ^= self.wiki.words(page.language()).fingerprint_of_notation();
        hash ^= self.row_files.get(&page.file.file).map_or(0, |header| header.hash);
        let (mut pending, mut seen) = (vec![(page, &*page.file, Vec::new())], FxHashSet::default());
        while let Some((owner, file, lets)) = pending.pop() {
            let inputs = self.trees.inputs(file, self.names_in(owner, file, &lets));
            let row = owner.row.as_ref().map(|row| row.id);
            let row = row.map(|row| program.tables()[row.table].fingerprint_as_read(Some(row.position)));
            // A translation may be a spoiler only by its original's front matter.
            hash = fingerprint((hash, owner.id, row, inputs.hash, file.document.is_spoiler));

            let outline = &file.document.outline;
            let embeds = inputs
                .embeds
                .iter()
                .map(|&link| (self.links.embedded(page.id, file.file, &outline.links[link]), page, &[][..]));
            let includes = inputs.includes.iter().map(|(nth, lets)| {
                (self.links.included(page.id, file.file, &outline.includes[*nth]).ok(), owner, &lets[..])
            });
            for (found, owner, lets) in embeds.chain(includes) {
                hash = fingerprint((hash, found.as_ref().map(|found| (found.file, found.page, &found.heading))));
                let Some(Included { file, page: own, .. }) = found else { continue };
                let owner = own.map_or(owner, |own| &self.routes[own]);
                if seen.insert((owner.id, file, lets.to_vec())) {
                    pending.push((owner, self.wiki.file(file), lets.to_vec()));
                }
            }
        }
        hash
    }

    /// Of the settings that change results.
    pub(super) fn hash_of_settings(&self) -> u64 {
        let games = self.tables.program.versions().iter().map(|game| (&game.game, &game.versions, game.default));
        fingerprint((self.wiki.config.thousands, self.wiki.config.dialect as u8, Vec::from_iter(games)))
    }
}
