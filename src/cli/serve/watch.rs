//! Waits until a file that the build reads has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Failure, Outcome};
use crate::wiki::{Config, is_skipped};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// An editor's save is several events: it may write a copy, move the original away, and rename.
const PAUSE: Duration = Duration::from_millis(10);
/// Changes that never pause still get their builds.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct FileWatcher {
    root: PathBuf,
    watcher: Box<dyn Watcher>,
    config: Config,
    events: Receiver<notify::Result<Event>>,
    /// Watched beside the root. They are found anew when a folder or a link changes.
    targets: Vec<PathBuf>,
}

impl FileWatcher {
    /// With `poll`, it looks at the files' times, where the system would tell of no change.
    pub(super) fn watch(root: &Path, poll: bool) -> Result<Self, Failure> {
        let root = root.canonicalize().map_err(|error| cannot_watch(error.into()))?;
        let (sender, events) = channel();
        // The build's own reading must not count as a change.
        let options = notify::Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watcher: Box<dyn Watcher> = if poll {
            Box::new(PollWatcher::new(sender, options.with_poll_interval(POLL_INTERVAL)).map_err(cannot_watch)?)
        } else {
            Box::new(RecommendedWatcher::new(sender, options).map_err(cannot_watch)?)
        };
        // Not the whole tree, which may hold `target/` and `node_modules/`.
        watcher.watch(&root, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
        let mut watcher = Self { root, watcher, config: Config::default(), events, targets: Vec::new() };
        watcher.watch_targets()?;
        Ok(watcher)
    }

    pub(super) fn wait(&mut self) -> Outcome {
        let ended = |_| Failure::new("the watch on the wiki's files has ended");
        let mut events = vec![self.events.recv().map_err(ended)?];
        while !self.matters(&events[0]) {
            events[0] = self.events.recv().map_err(ended)?;
        }
        let start = Instant::now();
        while start.elapsed() < PATIENCE
            && let Ok(event) = self.events.recv_timeout(PAUSE)
        {
            events.push(event);
        }
        // Finding the targets walks the whole wiki, which the save of a page need not wait for.
        let may_need_a_watch =
            |path: &PathBuf| path.ends_with("sourcedive.toml") || path.symlink_metadata().is_ok_and(|it| !it.is_file());
        if events.iter().any(|event| concerns(event, may_need_a_watch)) { self.watch_targets() } else { Ok(()) }
    }

    /// A folder that is made or replaced while the server runs needs a watch of its own, and so
    /// does whatever a symbolic link leads to elsewhere in the wiki.
    fn watch_targets(&mut self) -> Outcome {
        self.config = Config::peek(&self.root);
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let inputs = entries.filter(|entry| self.config.reads(&entry.file_name().to_string_lossy()));
        let mut pending: Vec<_> = inputs.map(|entry| entry.path()).collect();
        self.targets.clear();
        while let Some(path) = pending.pop() {
            let Ok(target) = path.canonicalize() else { continue };
            if !target.starts_with(&self.root) || self.targets.iter().any(|known| target.starts_with(known)) {
                continue;
            }
            let entries = walkdir::WalkDir::new(&target).into_iter().flatten();
            pending.extend(entries.filter(|entry| entry.path_is_symlink()).map(|entry| entry.path().to_owned()));
            self.targets.push(target);
        }
        // The root's own files are watched with it.
        for target in self.targets.iter().filter(|it| it.is_dir() || it.parent() != Some(&self.root)) {
            // A watch on a file would end when an editor replaces it.
            let watched = match target.parent() {
                Some(folder) if !target.is_dir() => self.watcher.watch(folder, RecursiveMode::NonRecursive),
                _ => self.watcher.watch(target, RecursiveMode::Recursive),
            };
            match watched {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(error));
                }
                // What has vanished or cannot be read is the build's to report.
                _ => {}
            }
        }
        Ok(())
    }

    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let is_input = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let at_root = path.parent() == Some(&self.root) && self.config.reads(&name);
            at_root || (!is_skipped(&name) && self.targets.iter().any(|target| path.starts_with(target)))
        };
        concerns(event, is_input)
    }
}

/// After an error or an overflow, anything may have changed.
fn concerns(event: &notify::Result<Event>, is_wanted: impl Fn(&PathBuf) -> bool) -> bool {
    event.as_ref().map_or(true, |event| event.need_rescan() || event.paths.iter().any(is_wanted))
}

fn cannot_watch(error: notify::Error) -> Failure {
    Failure::new(format!("cannot watch the wiki's files: {error}")).help("`--poll` needs no watch from the system")
}
