//! The languages of a wiki, and which of them a file is in.

use std::borrow::Cow;
use std::sync::Arc;

use super::page::syntax_of;
use super::path::stem;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub(crate) tag: String,
    /// 0 for the original, and then in the order of `translations`.
    pub(crate) number: usize,
    /// What opens the outputs of its pages: `de/`, and nothing for the original.
    pub(crate) folder: String,
}

/// The original comes first.
#[derive(Clone, Debug)]
pub(crate) struct Languages(Arc<[Arc<Language>]>);

impl Language {
    pub(crate) fn is_original(&self) -> bool {
        self.number == 0
    }

    /// Where an output of the original is written in this language.
    pub(crate) fn output(&self, path: &str) -> String {
        [&self.folder, path].concat()
    }

    fn is_called(&self, name: &str) -> bool {
        name.len() == self.tag.len() && name.replace('_', "-").eq_ignore_ascii_case(&self.tag)
    }
}

impl Languages {
    pub(super) fn new(tags: &[String]) -> Self {
        let language = |(number, tag): (usize, &String)| {
            let folder = if number == 0 { String::new() } else { format!("{tag}/") };
            Arc::new(Language { tag: tag.clone(), number, folder })
        };
        Self(tags.iter().enumerate().map(language).collect())
    }

    pub(crate) fn original(&self) -> &Arc<Language> {
        &self.0[0]
    }

    /// The language that a path names, and the path without it. `moss/whips.de.md` and `de/moss/whips.md` both give
    /// German and `moss/whips.md`. In a wiki of one language, no name means one.
    pub(crate) fn split<'p>(&self, path: &'p str) -> (&Arc<Language>, Cow<'p, str>) {
        let called = |name| self.0.iter().find(|language| self.0.len() > 1 && language.is_called(name));
        let of_folder = || {
            let (top, rest) = path.split_once('/')?;
            Some((called(top)?, rest.into()))
        };
        let of_suffix = || {
            let (name, suffix) = stem(path).rsplit_once('.')?;
            let language = called(suffix).filter(|_| syntax_of(path).is_some())?;
            Some((language, [name, &path[stem(path).len()..]].concat().into()))
        };
        of_folder().or_else(of_suffix).unwrap_or_else(|| (self.original(), path.into()))
    }
}

impl std::ops::Deref for Languages {
    type Target = [Arc<Language>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
