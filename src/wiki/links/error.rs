//! What is wrong with a link, and how to mend it.

use percent_encoding::percent_decode_str;

use super::{Resolver, relative};
use crate::diagnostic::{Diagnostic, abridge, did_you_mean, nearest};
use crate::wiki::markdown::{Link, LinkKind, slug};
use crate::wiki::path::file_name;

pub(super) enum LinkError {
    /// Both paths are under `content/`.
    NoFile {
        path: String,
        from: String,
    },
    /// A generated page has no index.
    NoAnchor {
        page: Option<usize>,
        anchor: String,
    },
    NoImage,
    Outside,
    Unwritten,
    Ambiguous([usize; 2]),
}

impl LinkError {
    pub(super) fn explain(self, link: &Link, resolver: &Resolver, suggest: bool) -> Diagnostic {
        let (pages, written) = (&resolver.wiki.pages, abridge(&link.target));
        let what = if matches!(link.kind, LinkKind::Image | LinkKind::WikiImage) { "image" } else { "link" };
        let dead = |reason: String| {
            Diagnostic::error(link.span, format!("dead {what}: {reason}"))
                .with_severity(resolver.wiki.config.dead_links)
        };
        match self {
            Self::NoFile { path, from } => {
                dead(format!("`content/{}` does not exist, or is not published", abridge(&path)))
                    .maybe_help(suggest.then(|| suggest_file(&path, &from, resolver)).flatten())
            }
            Self::NoAnchor { page: None, .. } => dead(format!("`{written}` is a generated page, which has no anchors")),
            Self::NoAnchor { page: Some(page), anchor } => {
                let suggestion = || {
                    if pages[page].document.outline.anchors.contains(&anchor.to_lowercase()) {
                        return Some(format!("letter case matters on the web: write `#{}`", anchor.to_lowercase()));
                    }
                    let mut anchors: Vec<_> = pages[page].document.outline.anchors.iter().map(String::as_str).collect();
                    anchors.sort_unstable();
                    nearest(&slug(&anchor), anchors).map(|id| format!("did you mean `#{id}`?"))
                };
                dead(format!("`{}` has no anchor `#{}`", pages[page].path, abridge(&anchor)))
                    .maybe_help(suggest.then(suggestion).flatten())
            }
            Self::NoImage => dead(format!("`{written}` is a page, not an image")),
            Self::Outside => dead(format!("`{written}` is outside `content/`, so it is not published"))
                .help("move the file into `content/`, or give its full `https:` address"),
            Self::Unwritten => {
                let name = link.target.split('#').next().unwrap_or_default();
                let titles = pages.iter().map(|page| page.title.as_str());
                Diagnostic::warning(link.span, format!("no page has the title or file name `{}` yet", abridge(name)))
                    .maybe_help(suggest.then(|| did_you_mean(name, titles)).flatten())
            }
            Self::Ambiguous(found) => {
                let [first, second] = found.map(|page| &pages[page].path);
                Diagnostic::error(
                    link.span,
                    format!("`{written}` names several pages, such as `{first}` and `{second}`"),
                )
                .help(format!("give the path: `[[/{}]]`", first.rsplit_once('.').map_or("", |(stem, _)| stem)))
            }
        }
    }
}

fn suggest_file(path: &str, from: &str, resolver: &Resolver) -> Option<String> {
    let paths = &resolver.paths;
    let address = |to: &str| percent_decode_str(&relative(from, to)).decode_utf8_lossy().replace(' ', "%20");
    if path.contains('\\') {
        return Some("write `/` between folders".to_owned());
    }
    let (namesakes, lower) = (paths.named(file_name(path)), path.to_lowercase());
    if let Some(found) = namesakes.iter().find(|found| found.to_lowercase() == lower) {
        return Some(format!("letter case matters on the web: write `{}`", address(found)));
    }
    let folder = &path[..path.len() - file_name(path).len()];
    let siblings = paths.sources().filter_map(|source| source.strip_prefix(folder));
    let found = match namesakes {
        [moved] => (*moved).to_owned(),
        _ => format!("{folder}{}", nearest(file_name(path), siblings)?),
    };
    Some(format!("did you mean `{}`?", address(&found)))
}
