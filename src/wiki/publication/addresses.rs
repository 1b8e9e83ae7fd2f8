//! The files that a wiki's theme, its style sheets and its drawings name. None of those is parsed for links.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::wiki::Loaded;
use crate::wiki::path::{folder_of, normal};
use crate::wiki::walk::{extension, is_theme_text};

/// What ends an address in markup. `}` also ends `{{ root }}`.
const QUOTES: [char; 7] = ['"', '\'', '`', '{', '}', '?', '#'];
/// These may stand in a file's name too.
const BRACKETS: [char; 5] = ['(', ')', '<', '>', '='];

/// Those whose paths stand in the theme, or under a key of the front matter that the theme names.
pub(super) fn of_theme(wiki: &Loaded) -> BTreeSet<usize> {
    let texts = wiki.templates.iter().filter(|(path, _)| is_theme_text(path));
    let text: String = texts.map(|(_, file)| String::from_utf8_lossy(&file.bytes)).collect();
    let pieces = text.split(QUOTES).flat_map(|piece| piece.split(BRACKETS).chain([piece]));
    let mut files: BTreeSet<usize> =
        pieces.filter_map(|piece| find(wiki, "", piece.trim().trim_start_matches("../"))).collect();

    let words: BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
    for file in wiki.files.iter().filter(|file| words.contains("extra") && !file.is_part()) {
        let named = file.front.extra.iter().filter(|(key, _)| words.contains(key.as_str()));
        let mut values: Vec<&Value> = named.map(|(_, value)| value).collect();
        while let Some(value) = values.pop() {
            values.extend(value.as_array().into_iter().flatten());
            values.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
            files.extend(value.as_str().and_then(|path| find(wiki, file.folder(), path).or(find(wiki, "", path))));
        }
    }
    files
}

/// Adds what the drawings and style sheets among `files` load.
pub(super) fn add_those_of_files(wiki: &Loaded, files: &mut BTreeSet<usize>) {
    let mut pending = Vec::from_iter(files.iter().copied());
    while let Some(asset) = pending.pop().map(|file| &wiki.assets[file]) {
        let loads = matches!(extension(&asset.path).as_str(), "svg" | "css");
        let bytes = loads.then(|| asset.bytes(&mut Vec::new())).flatten().unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let rests = ["href=", "url(", "@import "].into_iter().flat_map(|start| text.split(start).skip(1));
        let addresses = rests.filter_map(|rest| match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(QUOTES).next(),
            None => rest.split([')', '?', '#']).next(),
        });
        let found = addresses.filter_map(|address| find(wiki, folder_of(&asset.path), address));
        pending.extend(found.filter(|&file| files.insert(file)));
    }
}

fn find(wiki: &Loaded, folder: &str, address: &str) -> Option<usize> {
    let folder = if address.starts_with('/') { "" } else { folder };
    let path = normal(&format!("{folder}/{}", percent_decode_str(address).decode_utf8_lossy()))?;
    wiki.assets.binary_search_by(|asset| asset.path.cmp(&path)).ok()
}
