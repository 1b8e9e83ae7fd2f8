//! What three other tools read in their own way, rewritten as the Markdown that means the same here.

pub(super) mod github_wiki;
mod jsx;
pub(super) mod mdx;
pub(super) mod obsidian;
