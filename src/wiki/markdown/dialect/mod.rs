//! What other tools read in their own way. The rest of the reader knows a dialect only by its options.

pub(super) mod github_wiki;
mod jsx;
pub(super) mod mdx;
pub(super) mod mkdocs;
pub(super) mod obsidian;

use crate::wiki::config::Dialect;

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) title: TitleSource,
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
    /// `:smile:`
    pub(super) has_emoji_codes: bool,
    /// `++ctrl+c++`
    pub(super) has_keys: bool,
    pub(super) is_mdx: bool,
}

/// What titles a page whose front matter does not.
#[derive(Clone, Copy, Default)]
pub(super) enum TitleSource {
    #[default]
    FirstHeading,
    /// A `#` heading with no text before it.
    OpeningHeading,
    FileName,
}

impl Options {
    pub(super) fn of(dialect: Dialect) -> Self {
        let other_tool = Self { title: TitleSource::OpeningHeading, ..Self::default() };
        match dialect {
            Dialect::Plain => Self::default(),
            Dialect::Obsidian => Self {
                has_percent_comments: true,
                has_highlights: true,
                has_admonition_fences: true,
                has_dataview: true,
                has_short_block_names: true,
                keeps_line_breaks: true,
                ..other_tool
            },
            Dialect::GithubWiki => Self {
                title: TitleSource::FileName,
                has_text_first_in_links: true,
                has_emoji_codes: true,
                ..other_tool
            },
            Dialect::MkDocs => Self { has_emoji_codes: true, has_keys: true, ..other_tool },
            Dialect::Docusaurus | Dialect::Starlight => Self { is_mdx: true, ..other_tool },
        }
    }
}
