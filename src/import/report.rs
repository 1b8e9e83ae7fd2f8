//! `IMPORT.md`: what could not be carried over, by cause.

use std::collections::BTreeMap;

use super::inline::{escaped, web_link};

pub(super) const NAME: &str = "IMPORT.md";
const MOST_LISTED: usize = 1000;

/// A cause: its place in the report, its heading, and what has become of the things that it lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loss(u8, &'static str, &'static str);

impl Loss {
    pub(super) const NOT_FETCHED: Self = Self(0, "Not fetched", "To try again, repeat the command before you edit.");
    pub(super) const PAGE: Self = Self(1, "Pages that could not be read", "Links to them lead to the old wiki.");
    pub(super) const MARKUP: Self =
        Self(2, "Pages that a build would refuse", "Each has a link, and plain text if it fits.");
    pub(super) const LICENCE: Self = Self(3, "No licence", "Ask the authors before you publish their text.");
    pub(super) const FILE: Self = Self(4, "Files that were not copied", "The pages link to them on the old wiki.");
    pub(super) const MISSING_FILE: Self =
        Self(5, "Files that the old wiki lacks", "Icons that matter show their names.");
    pub(super) const ERROR: Self =
        Self(6, "Errors and missing templates", "The old wiki shows these. They are left out.");
    pub(super) const INTERACTIVE: Self = Self(7, "Forms, frames and drawings", "They are left out. A frame is a link.");
    pub(super) const TOOLTIP: Self = Self(8, "Tooltips in infoboxes", "The text that had them stays.");
    pub(super) const TABLE: Self = Self(9, "Tables that formulas cannot read", "Their values stand in the pages too.");
    pub(super) const ADDRESS: Self = Self(10, "Addresses that no file can have", "Only links within the wiki work.");
    pub(super) const REDIRECT: Self = Self(11, "Redirects that lead to no article", "They are left out.");
    pub(super) const NO_ARTICLE: Self =
        Self(12, "Linked pages that are no articles", "The links lead to the old wiki.");
    pub(super) const UNWRITTEN: Self =
        Self(13, "Linked pages that nobody has written", "The links are red, or plain text.");
    pub(super) const ANCHOR: Self =
        Self(14, "Linked sections that do not exist", "The links lead to the top of the page.");
}

/// For each thing that is lost, the first page that has it, the last one, and their number.
#[derive(Default)]
pub(super) struct Losses(BTreeMap<Loss, BTreeMap<String, (String, String, usize)>>);

impl Losses {
    /// `page` is empty for what stands on no page.
    pub(super) fn add(&mut self, loss: Loss, what: &str, page: &str) {
        let (listed, what) = (self.0.entry(loss).or_default(), crate::wiki::text::shorten(what));
        if let Some((_, last, count)) = listed.get_mut(&what) {
            *count += usize::from(std::mem::replace(last, page.to_owned()) != page);
        } else if listed.len() < MOST_LISTED {
            listed.insert(what, (page.to_owned(), page.to_owned(), 1));
        }
    }

    pub(super) fn has(&self, loss: Loss) -> bool {
        self.0.contains_key(&loss)
    }

    pub(super) fn markdown(&self, api: &str) -> String {
        let mut text = format!("{}\n{ALWAYS_LOST}\n", head(api));
        for (Loss(_, heading, advice), listed) in &self.0 {
            let cut =
                if listed.len() == MOST_LISTED { format!(" These are the first {MOST_LISTED}.") } else { "".into() };
            text += &format!("\n## {heading}\n\n{advice}{cut}\n\n");
            for (what, (page, _, count)) in listed {
                let place = match count {
                    _ if page.is_empty() => String::new(),
                    1 => format!(", on *{}*", escaped(page)),
                    _ => format!(", on *{}* and {} more", escaped(page), count - 1),
                };
                text += &format!("- {}{place}\n", escaped(what));
            }
        }
        text
    }
}

const ALWAYS_LOST: &str = "Colours, sizes and hidden text are left out, and so are the pages of namespaces that hold \
    no articles, such as talk pages and the descriptions of categories and files.";

/// How the report of an import from this address starts.
pub(super) fn head(api: &str) -> String {
    format!("# The import\n\nThis wiki comes from {}.\n", web_link(api, api))
}
