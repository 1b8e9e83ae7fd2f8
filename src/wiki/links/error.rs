//! What is wrong with a link, and how to mend it.

use percent_encoding::percent_decode_str;

use super::{Links, Origin, relative};
use crate::diagnostic::{Cause, Diagnostic, Span, Suggestion, abridge, nearest};
use crate::wiki::markdown::{DeadEmbed, Include, Link, LinkKind, slug};
use crate::wiki::page::{is_markdown, is_part};
use crate::wiki::path::{file_name, stem};
use crate::wiki::routes::PageId;

const PARTS: &str = "a file or folder whose name starts with `_` only holds text for pages to include: rename it";

pub(super) enum LinkError {
    /// The path is under `content/`.
    NoFile(String),
    /// A folder's generated index is no page.
    NoAnchor {
        page: Option<PageId>,
        anchor: String,
    },
    NoImage,
    /// An `include` block names what is no Markdown or HTML file.
    NoText,
    Outside,
    Unwritten,
    /// With `is_guessed`, the link leads to the first.
    Ambiguous {
        pages: [PageId; 2],
        is_guessed: bool,
    },
    /// The link leads to `titled`.
    TitleAndFile {
        titled: PageId,
        filed: PageId,
    },
}

/// Gives the ids of a page.
pub(super) type AnchorsOf<'a, 'l> = &'a dyn Fn(PageId) -> &'l [String];

impl LinkError {
    /// Suggests other names only where it is given the anchors.
    pub(super) fn explain(self, link: &Link, origin: Origin, links: &Links, suggest: Option<AnchorsOf>) -> Diagnostic {
        let (routes, config, written) = (links.routes, &links.wiki.config, abridge(&link.target));
        let what = if matches!(link.kind, LinkKind::Image | LinkKind::WikiImage) { "image" } else { "link" };
        let dead = |reason: String| links.dead(link.span, format!("dead {what}: {reason}"));
        let by_path = |page: PageId| format!("`[[/{}]]`", stem(&routes[page].path));
        let diagnostic = match self {
            Self::NoFile(path) if is_part(&path) && is_markdown(&path) => {
                dead(format!("`{}` makes no page", abridge(&config.content_path(&path)))).help(PARTS)
            }
            Self::Unwritten if links.paths.find_part(origin, link.target.split('#').next().unwrap_or("")).is_some() => {
                Diagnostic::warning(link.span, format!("`{written}` makes no page")).help(PARTS)
            }
            Self::NoFile(path) => {
                let (shown, files) = (abridge(&config.content_path(&path)), links.paths.sources());
                let advice = suggest.and_then(|_| suggest_file((&link.target, &path), origin, links, files));
                advised(dead(format!("`{shown}` does not exist, or is not published")), advice)
            }
            Self::NoAnchor { page: None, .. } => dead(format!("`{written}` is a generated page, which has no anchors")),
            Self::NoAnchor { page: Some(page), anchor } => {
                let error = dead(format!("`{}` has no anchor `#{}`", routes[page].source(), abridge(&anchor)));
                advised(error, suggest.and_then(|anchors| suggest_anchor(&anchor, anchors(page))))
            }
            Self::NoImage => dead(format!("`{written}` is a page, not an image"))
                .help("to embed a page, write `![[Page]]` alone in a paragraph"),
            Self::NoText => dead(format!("`{written}` is no Markdown file")),
            Self::Outside => {
                let content =
                    if config.content.is_empty() { "the wiki".into() } else { format!("`{}/`", config.content) };
                dead(format!("`{written}` is outside {content}, so it is not published"))
                    .help(format!("move the file into {content}, or give its full `https:` address"))
            }
            Self::Unwritten => {
                let name = link.target.split('#').next().unwrap_or_default();
                let titles = routes.main_versions().map(|page| page.title.as_str());
                Diagnostic::warning(link.span, format!("no page has the title or file name `{}` yet", abridge(name)))
                    .suggest(suggest.and_then(|_| Suggestion::nearest(name, titles.filter(|&title| title != name))))
            }
            Self::Ambiguous { pages, is_guessed } => {
                let [first, second] = pages.map(|page| &routes[page].path);
                let message = format!("`{written}` names several pages, such as `{first}` and `{second}`");
                let new = if is_guessed { Diagnostic::warning } else { Diagnostic::error };
                new(link.span, message)
                    .with_cause(Cause::AmbiguousLink)
                    .help(format!("give the path: {}", by_path(pages[0])))
            }
            Self::TitleAndFile { titled, filed } => {
                let [title, file] = [titled, filed].map(|page| &routes[page].path);
                let message = format!("`{written}` leads to `{title}` by its title, but is also the name of `{file}`");
                Diagnostic::warning(link.span, message).help(format!(
                    "give the path: {} or {}",
                    by_path(titled),
                    by_path(filed)
                ))
            }
        };
        match origin.page.version.as_ref().filter(|version| !version.is_default) {
            Some(version) => diagnostic.note(format!("in version {}", abridge(&version.label))),
            None => diagnostic,
        }
    }

    /// Always an error, since the page would lack some of its text.
    pub(super) fn explain_include(self, include: &Include, origin: Origin, links: &Links) -> Diagnostic {
        let (span, written) = (include.page.whole(), abridge(include.page.text()));
        let Self::NoFile(path) = self else {
            return Diagnostic::error(span, format!("`{written}` is no page of this wiki, so it cannot be included"));
        };
        let files = links.wiki.files.iter().map(|file| file.path.as_str());
        let shown = abridge(&links.wiki.config.content_path(&path));
        let error = Diagnostic::error(span, format!("cannot include `{shown}`: it does not exist, or is a draft"));
        advised(error, suggest_file((&include.page, &path), origin, links, files))
    }
}

impl Links<'_> {
    pub(super) fn dead_embed(&self, embed: &DeadEmbed) -> Diagnostic {
        let path = &self.wiki.file(embed.file).path;
        self.dead(embed.span, format!("dead embed: `{path}` shows no `#{}`", abridge(&embed.heading)))
    }

    pub(super) fn dead_alias(&self, span: Span, anchor: &str, ids: &[String]) -> Diagnostic {
        let error = self.dead(span, format!("dead alias: this page has no anchor `#{}`", abridge(anchor)));
        advised(error.help("write `%23` for a `#` within the address"), suggest_anchor(anchor, ids))
    }

    fn dead(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::error(span, message).with_severity(self.wiki.config.dead_links).with_cause(Cause::DeadLink)
    }
}

/// A fix, and words that say more than "did you mean".
type Advice = (Option<Suggestion>, Option<String>);

fn advised(diagnostic: Diagnostic, advice: Option<Advice>) -> Diagnostic {
    let (fix, words) = advice.unwrap_or_default();
    diagnostic.suggest(fix).maybe_help(words)
}

fn letter_case(fix: Suggestion) -> Advice {
    let words = format!("letter case matters on the web: write `{}`", fix.meant);
    (Some(fix), Some(words))
}

fn suggest_anchor(anchor: &str, ids: &[String]) -> Option<Advice> {
    let fix = |id: &str| Suggestion::new(format!("#{anchor}"), format!("#{id}"));
    if ids.contains(&anchor.to_lowercase()) {
        return Some(letter_case(fix(&anchor.to_lowercase())));
    }
    nearest(&slug(anchor), ids.iter().map(String::as_str)).map(|id| (Some(fix(id)), None))
}

/// `path` is what the address `written` spells out.
fn suggest_file<'a>(
    (written, path): (&str, &str),
    origin: Origin,
    links: &Links,
    files: impl Iterator<Item = &'a str>,
) -> Option<Advice> {
    let fix = |to: &str| {
        let address = percent_decode_str(&relative(&origin.file.path, to)).decode_utf8_lossy().replace(' ', "%20");
        Suggestion::new(written.split(['#', '?']).next().unwrap_or_default(), address)
    };
    if path.contains('\\') {
        return Some((None, Some("write `/` between folders".to_owned())));
    }
    let (namesakes, lower) = (links.paths.named(file_name(path)), path.to_lowercase());
    if namesakes.contains(&path) {
        return Some((None, Some("another version has that page: put the link in an `:::if`".to_owned())));
    }
    if let Some(found) = namesakes.iter().find(|found| found.to_lowercase() == lower) {
        return Some(letter_case(fix(found)));
    }
    let folder = &path[..path.len() - file_name(path).len()];
    let siblings = files.filter_map(|source| source.strip_prefix(folder));
    let found = match namesakes {
        [moved] => (*moved).to_owned(),
        _ => format!("{folder}{}", nearest(file_name(path), siblings)?),
    };
    Some((Some(fix(&found)), None))
}
