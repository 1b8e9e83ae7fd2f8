//! `special/versions.js`, which tells `versions.js` where a link can be led to the version that the reader chose.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Renderer, Sink};
use crate::wiki::links::encode;
use crate::wiki::routes::Version;

#[derive(Serialize)]
struct VersionedPages<'a> {
    game: &'a str,
    /// Those of the default version, in each language.
    folders: Vec<String>,
    /// For each other version, the listed pages of those folders that it does not have.
    lacking: BTreeMap<&'a str, Vec<String>>,
}

impl Renderer<'_> {
    pub(super) fn write_versioned_pages(&self, sink: Sink) {
        let (routes, config) = (self.routes, &self.wiki.config);
        let of_game = |game: &String| {
            let listed = &config.games[game];
            let is_default = |version: Option<&Version>| version.is_some_and(|it| it.is_default && it.game == *game);
            let top = routes.folders().iter().find(|it| is_default(it.version.as_deref()) && !it.path.contains('/'))?;
            let others = listed.versions.iter().enumerate().filter(|&(number, _)| number != listed.default);
            let mut lacking = BTreeMap::from_iter(others.map(|(_, label)| (label.as_str(), Vec::new())));
            let all = routes.pages_and_indexes().filter(|&page| routes.is_listed(page));
            for page in all.filter(|&page| is_default(routes.version(page))) {
                let language = routes.language(page);
                let versions =
                    routes.versions(routes.original(page)).iter().map(|&it| routes.in_language(it, language));
                let own = versions.filter(|&it| routes.language(it) == language).filter_map(|it| routes.version(it));
                let others = lacking.iter_mut().filter(|(label, _)| own.clone().all(|it| it.label != **label));
                others.for_each(|(_, pages)| pages.push(encode(routes.output(page))));
            }
            let folders = config.languages.iter().map(|language| encode(&language.output(&top.path))).collect();
            serde_json::to_value(VersionedPages { game, folders, lacking }).ok()
        };
        if !config.games.is_empty() {
            let games = serde_json::Value::from_iter(config.games.keys().filter_map(of_game));
            sink("special/versions.js", format!("sourcedive.versionedPages = {games};\n").into_bytes());
        }
    }
}
