//! What three other tools read in their own way. The rest of the reader knows a dialect only by its options.

pub(super) mod github_wiki;
mod jsx;
pub(super) mod mdx;
pub(super) mod obsidian;

use crate::wiki::config::Dialect;

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    /// The level of the lowest heading that may give a page's title.
    pub(super) deepest_title: u8,
    /// `%%note%%`
    pub(super) has_percent_comments: bool,
    /// `==marked==`
    pub(super) has_highlights: bool,
    /// A fence such as `ad-note` holds an aside.
    pub(super) has_admonition_fences: bool,
    /// `` `= this.hp` `` is a query of the Dataview plug-in, and stays code.
    pub(super) has_dataview: bool,
    /// `x ^2` names a block, and is no power.
    pub(super) has_short_block_names: bool,
    pub(super) keeps_line_breaks: bool,
    /// `[[text|Page]]`
    pub(super) has_text_first_in_links: bool,
    pub(super) is_mdx: bool,
}

impl Options {
    pub(super) fn of(dialect: Dialect) -> Self {
        let other_tool = Self { deepest_title: 1, ..Self::default() };
        match dialect {
            Dialect::Plain => Self { deepest_title: 6, ..Self::default() },
            Dialect::Obsidian => Self {
                has_percent_comments: true,
                has_highlights: true,
                has_admonition_fences: true,
                has_dataview: true,
                has_short_block_names: true,
                keeps_line_breaks: true,
                ..other_tool
            },
            Dialect::GithubWiki => Self { has_text_first_in_links: true, ..other_tool },
            Dialect::Docusaurus => Self { is_mdx: true, ..other_tool },
        }
    }
}
