//! What has become of the lines of a game's code that formulas cite.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::git::{Commit, GitError, Repository};
use super::hunks::{self, Hunk};

/// Fewer lines than this can turn up in another place by accident.
const DISTINCTIVE_LINES: usize = 3;
const MOST_FILES_SEARCHED: usize = 20;
/// Languages in which indentation is part of the rule.
const INDENTED: [&str; 8] = [".py", ".rpy", ".gd", ".nim", ".hs", ".fs", ".yml", ".yaml"];

#[derive(Debug)]
pub(crate) enum Fate {
    Unchanged,
    /// The same code, spacing aside. Lines count from 1 and include both ends, as in a citation.
    Moved {
        path: String,
        lines: (usize, usize),
    },
    /// `place` is the file and line where the code is now, unless the file is gone.
    Changed {
        place: Option<(String, usize)>,
        patch: Vec<(char, String)>,
    },
    /// The citation does not fit the pinned commit.
    Invalid(String),
}

/// A cited file at both commits.
struct FileHistory {
    old: Vec<String>,
    new: Vec<String>,
    new_path: Option<String>,
    hunks: Vec<Hunk>,
}

pub(crate) struct Drift<'a> {
    repository: &'a Repository,
    pinned: &'a Commit,
    target: &'a Commit,
    renames: BTreeMap<String, String>,
    files: BTreeMap<String, Option<Rc<FileHistory>>>,
}

impl<'a> Drift<'a> {
    pub(crate) fn new(repository: &'a Repository, pinned: &'a Commit, target: &'a Commit) -> Result<Self, GitError> {
        Ok(Self { repository, pinned, target, renames: repository.renames(pinned, target)?, files: BTreeMap::new() })
    }

    /// Without `lines`, the whole file is cited.
    pub(crate) fn fate(&mut self, path: &str, lines: Option<(u32, u32)>) -> Result<Fate, GitError> {
        let Some(file) = self.history(path)? else {
            return Ok(Fate::Invalid("the pinned commit has no such file".to_owned()));
        };
        let cited = lines.map_or(0..file.old.len(), |(first, last)| first.saturating_sub(1) as usize..last as usize);
        if cited.is_empty() || cited.end > file.old.len() {
            return Ok(Fate::Invalid(format!("at the pinned commit the file has {} lines", file.old.len())));
        }
        let first_edit = file.hunks.iter().find(|hunk| lines.is_none() || hunk.touches(&cited));
        let followed = hunks::follow(&file.hunks, cited.start);
        let found = match first_edit {
            None => file.new_path.clone().map(|path| (path, followed)),
            Some(_) if lines.is_none() => None,
            Some(_) => self.find_elsewhere(path, &file, &cited)?,
        };
        Ok(match found {
            Some((new_path, start)) if new_path == path && start == cited.start => Fate::Unchanged,
            Some((path, start)) => Fate::Moved { path, lines: (start + 1, start + cited.len()) },
            None => {
                let start = first_edit.map_or(followed, |hunk| followed.min(hunk.new.start));
                let patch = hunks::show(&file.hunks, &cited, &file.old, &file.new);
                Fate::Changed { place: file.new_path.clone().map(|path| (path, start + 1)), patch }
            }
        })
    }

    fn history(&mut self, path: &str) -> Result<Option<Rc<FileHistory>>, GitError> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), self.read_history(path)?.map(Rc::new));
        }
        Ok(self.files[path].clone())
    }

    fn read_history(&self, path: &str) -> Result<Option<FileHistory>, GitError> {
        let Some(old) = self.lines(self.pinned, path)? else { return Ok(None) };
        let new_path = self.renames.get(path).map_or(path, String::as_str);
        let Some(new) = self.lines(self.target, new_path)? else {
            let hunks = vec![Hunk { old: 0..old.len(), new: 0..0 }];
            return Ok(Some(FileHistory { old, new: Vec::new(), new_path: None, hunks }));
        };
        let spacing = if is_indented(path) { "--ignore-space-at-eol" } else { "--ignore-all-space" };
        let patch = self.repository.patch((self.pinned, path), (self.target, new_path), spacing)?;
        Ok(Some(FileHistory { old, new, new_path: Some(new_path.to_owned()), hunks: hunks::parse(&patch) }))
    }

    fn lines(&self, commit: &Commit, path: &str) -> Result<Option<Vec<String>>, GitError> {
        let text = self.repository.file(commit, path)?;
        Ok(text.map(|text| text.lines().map(|line| line.trim_end().to_owned()).collect()))
    }

    /// git shows code that was cut and pasted as deleted. It counts as moved only if there is no doubt that it
    /// is the same code: a line such as `if (rand() % 5)` stands in many places, so its neighbours must come too.
    fn find_elsewhere(
        &self,
        path: &str,
        file: &FileHistory,
        cited: &Range<usize>,
    ) -> Result<Option<(String, usize)>, GitError> {
        let only_deleted = file.hunks.iter().filter(|hunk| hunk.touches(cited)).all(|hunk| hunk.new.is_empty());
        let indented = is_indented(path);
        for margin in 0..=DISTINCTIVE_LINES {
            let window = cited.start.saturating_sub(margin)..file.old.len().min(cited.end + margin);
            let block = &file.old[window.clone()];
            let distinctive = block.iter().filter(|line| line.contains(char::is_alphanumeric)).count();
            if (distinctive < DISTINCTIVE_LINES && !only_deleted) || occurrences(block, &file.old, indented).len() > 1 {
                continue;
            }
            let mut places: Vec<(String, usize)> = Vec::new();
            if let Some(new_path) = &file.new_path {
                places.extend(occurrences(block, &file.new, indented).into_iter().map(|at| (new_path.clone(), at)));
            }
            if places.is_empty() {
                places = self.arrivals(block, indented)?;
            }
            match places.pop() {
                Some((path, start)) if places.is_empty() => {
                    return Ok(Some((path, start + cited.start - window.start)));
                }
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }

    /// The places of a block in files that did not hold it at the pinned commit.
    fn arrivals(&self, block: &[String], indented: bool) -> Result<Vec<(String, usize)>, GitError> {
        let longest = block.iter().map(|line| line.trim()).max_by_key(|line| line.len()).unwrap_or_default();
        let mut places = Vec::new();
        for path in self.repository.files_with(self.target, longest).iter().take(MOST_FILES_SEARCHED) {
            let old_path = self.renames.iter().find(|(_, new)| *new == path).map_or(path, |(old, _)| old);
            let found = occurrences(block, &self.lines(self.target, path)?.unwrap_or_default(), indented);
            if !found.is_empty()
                && occurrences(block, &self.lines(self.pinned, old_path)?.unwrap_or_default(), indented).is_empty()
            {
                places.extend(found.into_iter().map(|start| (path.clone(), start)));
            }
        }
        Ok(places)
    }
}

fn is_indented(path: &str) -> bool {
    INDENTED.iter().any(|extension| path.ends_with(extension))
}

fn occurrences(block: &[String], lines: &[String], indented: bool) -> Vec<usize> {
    fn code(line: &str) -> impl Iterator<Item = char> {
        line.chars().filter(|character| !character.is_whitespace())
    }
    let same = |(a, b): (&String, &String)| if indented { a == b } else { code(a).eq(code(b)) };
    let windows = lines.windows(block.len()).enumerate();
    windows.filter(|(_, window)| window.iter().zip(block).all(same)).map(|(start, _)| start).collect()
}
