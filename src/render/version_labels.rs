//! The line under a page's title that says which version of a game its numbers are from.

use std::collections::BTreeSet;

use tera::Value;

use super::Renderer;
use super::variables::{list, object, root};
use crate::wiki::PageUses;
use crate::wiki::links::encode;
use crate::wiki::routes::{Page, Version, changes_output};

impl Renderer<'_> {
    /// The pinned code that the page's numbers rest on, through however many formulas.
    pub(super) fn version_labels(&self, page: &Page, uses: &PageUses) -> Value {
        let (config, program, reading) = (&self.wiki.config, self.program, page.version.as_deref());
        if config.sources.is_empty() && config.games.is_empty() {
            return list([]);
        }
        let (reached, _) = program.reach(uses.called.iter().map(|&formula| &program.definition(formula).uses));
        let formulas: Vec<_> = uses.formulas().chain(reached).map(|formula| program.definition(formula)).collect();

        // A game's own pages have a switch that names their version. Elsewhere only this line does, so it leaves out
        // code that was read in another.
        let tables = uses.columns.iter().map(|&(table, _)| program.tables()[table].game.as_str());
        let is_other = |game: &&str| config.games.contains_key(*game) && reading.is_none_or(|own| own.game != *game);
        let games = formulas.iter().map(|formula| formula.game.as_str()).chain(tables);
        let mut unnamed: BTreeSet<&str> = games.filter(is_other).collect();
        let mut cited = BTreeSet::new();
        for formula in formulas {
            let label = Version::label_for(&formula.game, reading, config);
            for citation in config.citations_in(label, &formula.citations, |citation| &citation.source) {
                let Some(source) = config.sources.get(&citation.source) else { continue };
                let is_that_version = label.is_some_and(|label| {
                    source.of_version.is_some() || format!(" {} ", source.version).contains(&format!(" {label} "))
                });
                if is_that_version || !is_other(&formula.game.as_str()) {
                    unnamed.remove(formula.game.as_str());
                    cited.insert(citation.source.as_str());
                }
            }
        }

        let label = |name: &str, version: &str, url: String| {
            object([("name", name.into()), ("version", version.into()), ("url", url.into())])
        };
        let cited = cited.into_iter().map(|name| {
            let source = &config.sources[name];
            label(source.of_version.as_ref().map_or(name, |(name, _)| name), &source.version, source.tree_url())
        });
        let unnamed = unnamed.into_iter().map(|game| {
            let version = Version::label_for(game, reading, config).unwrap_or_default();
            let version = if reading.is_some() { &format!("{game} {version}") } else { version };
            label(game, version, root(&page.output) + &encode(&self.language.output(&changes_output(game))))
        });
        list(cited.chain(unnamed))
    }
}
