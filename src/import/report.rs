//! `IMPORT.md`: what could not be carried over, by cause.

use std::collections::BTreeMap;

use super::inline::{escaped, web_link};

pub(super) const NAME: &str = "IMPORT.md";
const MOST_LISTED: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    NotFetched,
    Page,
    Markup,
    Licence,
    File,
    MissingFile,
    Error,
    Interactive,
    Tooltip,
    Table,
    Address,
    Redirect,
    OtherNamespace,
    Unwritten,
    Anchor,
}

impl Loss {
    fn heading_and_advice(self) -> (&'static str, &'static str) {
        match self {
            Self::NotFetched => ("Not fetched", "The host failed. To try again, repeat the command before you edit."),
            Self::Page => ("Pages that could not be read", "Links to them lead to the old wiki."),
            Self::Markup => {
                ("Pages that a build would refuse", "Each has a link to the old page, and its plain text if that fits.")
            }
            Self::Licence => ("No licence", "Ask the authors before you publish their text."),
            Self::File => ("Files that were not copied", "The pages link to them on the old wiki."),
            Self::MissingFile => ("Files that the old wiki lacks", "They are left out, and their captions stay."),
            Self::Error => ("Errors and missing templates", "The old wiki shows these, and they are left out."),
            Self::Interactive => ("Forms, frames and drawings", "They are left out. A frame is a link."),
            Self::Tooltip => ("Tooltips in infoboxes", "The text that had them stays."),
            Self::Table => ("Tables that formulas cannot read", "Their values stand in the pages too."),
            Self::Address => ("Addresses that no file can have", "Links within the wiki work, but not from outside."),
            Self::Redirect => ("Redirects that lead to no article", "They are left out."),
            Self::OtherNamespace => ("Linked pages that are no articles", "The links lead to the old wiki."),
            Self::Unwritten => ("Linked pages that nobody has written", "The links are red, or plain text."),
            Self::Anchor => ("Linked sections that do not exist", "The links lead to the top of the page."),
        }
    }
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

    pub(super) fn markdown(&self, api: &str, summary: &str) -> String {
        let mut text = format!("{}\n{summary}. {ALWAYS_LOST}\n", head(api));
        for (loss, listed) in &self.0 {
            let (heading, advice) = loss.heading_and_advice();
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
