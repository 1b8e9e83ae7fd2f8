//! The double brackets of GitHub's wiki, which have the text first, and may hold an image or another site's address.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use crate::wiki::markdown::scheme;
use crate::wiki::markdown::source::{Edit, Source};

pub(in crate::wiki::markdown) fn rewrite_links(source: &mut Source) {
    if !source.text().contains("[[") {
        return;
    }
    let links =
        source.ranges(|event| matches!(event, Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. })));
    let edits = links.0.into_iter().filter_map(|bytes| link(source.text(), bytes)).flatten().collect();
    source.apply(edits);
}

fn link(text: &str, bytes: Range<usize>) -> Option<[Edit; 2]> {
    let inner = text[bytes.clone()].strip_prefix("[[")?.strip_suffix("]]")?;
    let (first, second) = inner.split_once('|').unwrap_or((inner, ""));
    // In a table, the bar has a backslash.
    let (first, bar) = first.strip_suffix('\\').map_or((first, "|"), |first| (first, "\\|"));
    let (start, first_end) = (bytes.start + 2, bytes.start + 2 + first.len());
    let target = if second.trim().is_empty() { first.trim() } else { second.trim() };
    let around = |before: String, after: String| {
        Some([Edit::replace(bytes.start..start, before), Edit::replace(first_end..bytes.end, after)])
    };
    if is_image(first.trim()) {
        let options = second.split([',', '|']).filter_map(|option| option.trim_end_matches('\\').split_once('='));
        let option = |wanted| options.clone().find(|(key, _)| key.trim() == wanted).map(|(_, value)| value.trim());
        let alt = option("alt").or(Some(second).filter(|words| !words.contains('='))).unwrap_or_default();
        let sizes = ["width", "height"].into_iter().filter_map(|key| Some(format!("{key}={} ", option(key)?)));
        let sizes = Some(sizes.collect::<String>()).filter(|list| !list.is_empty()).map(|list| format!("{{{list}}}"));
        around(
            format!("![{}](<", alt.replace('[', "\\[").replace(']', "\\]")),
            format!(">){}", sizes.unwrap_or_default()),
        )
    } else if scheme(target).is_some() && (target.contains("://") || target.starts_with("mailto:")) {
        around("[".into(), format!("](<{target}>)"))
    } else if target == "_TOC_" {
        // Every page has its table of contents already.
        Some([Edit::replace(bytes.clone(), ""), Edit::insert(bytes.end, "")])
    } else {
        around(format!("[[{target}{bar}"), "]]".into()).filter(|_| !second.trim().is_empty())
    }
}

fn is_image(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default();
    mime_guess::from_path(path).first_raw().is_some_and(|kind| kind.starts_with("image/"))
}
