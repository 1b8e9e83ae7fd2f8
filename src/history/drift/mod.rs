//! What has become of the lines of a game's code that a wiki cites. In doubt, they have changed.

mod code;
mod hunks;
mod rewrite;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use self::code::{CodeLine, LexedFile};
use self::hunks::Hunk;
pub(crate) use self::rewrite::rewritten;
use super::git::{self, Commit, GitError, Repository};

/// Fewer lines than this can turn up in another place by accident.
const DISTINCTIVE_LINES: usize = 3;
const MOST_FILES_SEARCHED: usize = 20;

/// Lines count from 1 and include both ends, as in a citation.
#[derive(Debug)]
pub(crate) enum Finding {
    Unchanged,
    /// The same tokens, in another place.
    Moved {
        path: String,
        lines: (usize, usize),
    },
    /// The same tokens are there, but they may be a copy: the function that held them is also somewhere else.
    Copied {
        path: String,
        lines: (usize, usize),
        header: String,
    },
    /// `place` is the file and line where the code is now, unless the file is gone.
    Changed {
        place: Option<(String, usize)>,
        patch: Vec<(char, String)>,
    },
    /// The file is in Git LFS and differs, and its text is not to be had.
    ChangedUnseen,
    /// The citation does not fit the pinned commit.
    Invalid(String),
}

/// A cited file at both commits.
struct FileHistory {
    old: LexedFile,
    new: Rc<LexedFile>,
    new_path: Option<String>,
    hunks: Vec<Hunk>,
}

impl FileHistory {
    /// One that only breaks the same tokens into other lines is none.
    fn is_edit(&self, hunk: &Hunk) -> bool {
        self.new_path.is_none() || self.old.tokens(hunk.old.clone()) != self.new.tokens(hunk.new.clone())
    }
}

/// Lines of a file at the newer commit.
struct CodePlace {
    path: String,
    code: Rc<LexedFile>,
    lines: Range<usize>,
}

pub(crate) struct Drift<'a> {
    repository: &'a Repository,
    pinned: Commit,
    target: &'a Commit,
    renames: BTreeMap<String, String>,
    /// Or why the path cannot be cited.
    files: BTreeMap<String, Result<Rc<FileHistory>, String>>,
}

impl<'a> Drift<'a> {
    pub(crate) fn new(repository: &'a Repository, pinned: Commit, target: &'a Commit) -> Result<Self, GitError> {
        let renames = repository.renames(&pinned, target)?;
        Ok(Self { repository, pinned, target, renames, files: BTreeMap::new() })
    }

    /// Without `lines`, the whole file is cited.
    pub(crate) fn follow(&mut self, path: &str, lines: Option<(u32, u32)>) -> Result<Finding, GitError> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), self.history(path)?.map(Rc::new));
        }
        let file = match self.files[path].clone() {
            Ok(file) => file,
            Err(reason) => return Ok(Finding::Invalid(reason)),
        };
        if file.old.is_pointer || file.new.is_pointer {
            let is_same = file.hunks.is_empty() && file.new_path.as_deref() == Some(path);
            return Ok(if is_same { Finding::Unchanged } else { Finding::ChangedUnseen });
        }
        let length = file.old.lines.len();
        let cited = lines.map_or(0..length, |(first, last)| first.saturating_sub(1) as usize..last as usize);
        if cited.is_empty() || cited.end > length {
            return Ok(Finding::Invalid(format!("at the pinned commit the file has {length} lines")));
        }
        let edits = file.hunks.iter().filter(|hunk| (lines.is_none() || hunk.touches(&cited)) && file.is_edit(hunk));
        let edits: Vec<&Hunk> = edits.collect();
        let followed = hunks::follow_range(&file.hunks, &cited);
        let found = match (&edits[..], lines) {
            ([], None) if file.new_path.as_deref() == Some(path) => return Ok(Finding::Unchanged),
            ([], _) => {
                file.new_path.clone().map(|path| CodePlace { path, code: file.new.clone(), lines: followed.clone() })
            }
            (_, None) => None,
            (_, Some(_)) => self.find_elsewhere(&file, &cited, &edits)?,
        };
        let Some(found) = found.filter(|found| !found.lines.is_empty()) else {
            let shown = file.hunks.iter().filter(|hunk| lines.is_none() || hunk.touches(&cited));
            let shown: Vec<Hunk> = shown.map(|hunk| hunk.within(&cited, &file.old.lines, &file.new.lines)).collect();
            let first = shown.first().filter(|hunk| hunk.old.start == cited.start);
            let start = first.map_or(followed.start, |hunk| hunk.new.start);
            let patch = hunks::show(&shown, &cited, &file.old.lines, &file.new.lines);
            return Ok(Finding::Changed { place: file.new_path.clone().map(|path| (path, start + 1)), patch });
        };
        let lines = (found.lines.start + 1, found.lines.end);
        Ok(match file.old.header(&cited).filter(|header| has_rival(&file, header, &found)) {
            Some(header) => Finding::Copied { path: found.path, lines, header: header.text.trim().to_owned() },
            None if found.path == path && found.lines == cited => Finding::Unchanged,
            None => Finding::Moved { path: found.path, lines },
        })
    }

    fn history(&self, path: &str) -> Result<Result<FileHistory, String>, GitError> {
        if let Some(reason) = self.repository.why_no_file(&self.pinned, path) {
            return Ok(Err(reason));
        }
        let Some(old) = self.code(&self.pinned, path)? else {
            return Ok(Err("the pinned commit has no such file".to_owned()));
        };
        let new_path = self.renames.get(path).map_or(path, String::as_str);
        let Some(new) = self.code(self.target, new_path)? else {
            let hunks = vec![Hunk { old: 0..old.lines.len(), new: 0..0 }];
            return Ok(Ok(FileHistory { old, new: Rc::default(), new_path: None, hunks }));
        };
        let hunks = hunks::parse(&git::patch(&old.keys(), &new.keys())?);
        Ok(Ok(FileHistory { old, new: Rc::new(new), new_path: Some(new_path.to_owned()), hunks }))
    }

    fn code(&self, commit: &Commit, path: &str) -> Result<Option<LexedFile>, GitError> {
        Ok(self.repository.file(commit, path)?.map(|text| LexedFile::new(path, &text)))
    }

    /// git shows code that was cut and pasted as deleted. It counts as moved only if there is no doubt that it
    /// is the same code: a line such as `if (rand() % 5)` stands in many places, so its neighbours must come too.
    fn find_elsewhere(
        &self,
        file: &FileHistory,
        cited: &Range<usize>,
        edits: &[&Hunk],
    ) -> Result<Option<CodePlace>, GitError> {
        let mut written = edits.iter().flat_map(|hunk| &file.new.lines[hunk.new.clone()]);
        // New code in its place may be the rule rewritten, and the lines elsewhere a copy of the old one.
        if written.any(|line| line.has_words() && file.old.count(line) == 0) {
            return Ok(None);
        }
        let only_deleted = edits.iter().all(|hunk| hunk.new.is_empty());
        for margin in 0..=DISTINCTIVE_LINES {
            let window = cited.start.saturating_sub(margin)..file.old.lines.len().min(cited.end + margin);
            let block = &file.old.lines[window.clone()];
            let distinctive = block.iter().filter(|line| line.has_words()).count();
            if (distinctive < DISTINCTIVE_LINES && !only_deleted) || file.old.find(block).len() > 1 {
                continue;
            }
            let mut places: Vec<CodePlace> =
                file.new_path.iter().flat_map(|path| places(path, &file.new, block)).collect();
            if places.is_empty() {
                places = self.arrivals(block)?;
            }
            match places.pop() {
                Some(place) if places.is_empty() => {
                    let start = place.lines.start + cited.start - window.start;
                    let place = CodePlace { lines: start..start + cited.len(), ..place };
                    return Ok(self.is_the_original(file, cited, &place)?.then_some(place));
                }
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }

    /// Whether the lines took their function with them, and left nothing of theirs behind.
    fn is_the_original(&self, file: &FileHistory, cited: &Range<usize>, place: &CodePlace) -> Result<bool, GitError> {
        let here = usize::from(file.new_path.as_ref() == Some(&place.path));
        let stayed = |line: &CodeLine| line.has_words() && file.old.count(line) == 1 && file.new.count(line) > here;
        let header = file.old.header(cited);
        let key = |header: Option<&CodeLine>| header.map(|line| line.key.clone());
        if file.old.lines[cited.clone()].iter().any(stayed) || key(header) != key(place.code.header(&place.lines)) {
            return Ok(false);
        }
        let arrivals = header.map(|header| self.arrivals(std::slice::from_ref(header))).transpose()?;
        Ok(arrivals.into_iter().flatten().all(|other| other.path == place.path))
    }

    /// The places of a block in files that did not hold it at the pinned commit.
    fn arrivals(&self, block: &[CodeLine]) -> Result<Vec<CodePlace>, GitError> {
        let longest = block.iter().map(|line| line.text.trim()).max_by_key(|line| line.len()).unwrap_or_default();
        let mut arrivals = Vec::new();
        for path in self.repository.files_with(self.target, longest).iter().take(MOST_FILES_SEARCHED) {
            let old_path = self.renames.iter().find(|(_, new)| *new == path).map_or(path, |(old, _)| old);
            let found = places(path, &Rc::new(self.code(self.target, path)?.unwrap_or_default()), block);
            if !found.is_empty() && self.code(&self.pinned, old_path)?.unwrap_or_default().find(block).is_empty() {
                arrivals.extend(found);
            }
        }
        Ok(arrivals)
    }
}

fn places(path: &str, code: &Rc<LexedFile>, block: &[CodeLine]) -> Vec<CodePlace> {
    let place = |start| CodePlace { path: path.to_owned(), code: code.clone(), lines: start..start + block.len() };
    code.find(block).into_iter().map(place).collect()
}

/// Whether the cited file now has a function that starts with `header`, other than the one at `found`
/// and those that it had before.
fn has_rival(file: &FileHistory, header: &CodeLine, found: &CodePlace) -> bool {
    let is_own = file.new_path.as_ref() == Some(&found.path)
        && found.code.header(&found.lines).is_some_and(|line| line.key == header.key);
    file.new.count(header) >= file.old.count(header) + usize::from(is_own)
}
