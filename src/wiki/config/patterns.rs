//! The patterns of `copy` and `exclude`, which are written as in `.gitignore`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Paths are from the folder of pages. Letter case makes no difference, as on Windows and macOS.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns(Option<Gitignore>);

impl Patterns {
    /// Gives nothing where the patterns are too many to compile.
    pub(super) fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut builder = GitignoreBuilder::new(".");
        builder.case_insensitive(true).ok()?;
        for line in lines {
            builder.add_line(None, line).ok()?;
        }
        Some(Self(Some(builder.build().ok()?).filter(|patterns| !patterns.is_empty())))
    }

    /// Whether the patterns name a file or folder, or a folder that holds it.
    pub(crate) fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.0.as_ref().is_some_and(|patterns| patterns.matched_path_or_any_parents(path, is_folder).is_ignore())
    }
}

/// Refuses the spellings that would silently match nothing. `content` is the folder of pages.
pub(super) fn pattern(text: &str, content: &str) -> Result<String, &'static str> {
    let path = text.trim_start_matches('!');
    if path.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric)) {
        Err("needs `/` between folders")
    } else if path.split('/').any(|name| matches!(name, "." | "..")) {
        Err("takes patterns as `.gitignore` does, without `./` or `../`")
    } else if !content.is_empty() && path.strip_prefix(content).is_some_and(|rest| rest.starts_with('/')) {
        Err("starts within the folder of pages, so leave out that folder's name, or write `/` before a namesake in it")
    } else if text.contains('\n') || Patterns::new([text]).is_none() {
        Err("must be a list of patterns as in `.gitignore`, such as [\"notes/\", \"*.psd\"]")
    } else {
        Ok(text.to_owned())
    }
}
