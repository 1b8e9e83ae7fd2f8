//! `sourcedive init`: writes the starter wiki.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Console, Failure, Outcome};

macro_rules! starter {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../../starter/", $path)))),*] };
}

const STARTER: &[(&str, &str)] = starter![
    ".github/workflows/wiki.yml",
    ".gitignore",
    "README.md",
    "content/dungeon/combat.md",
    "content/dungeon/weapons.csv",
    "content/dungeon/weapons.md",
    "content/index.md",
    "sourcedive.toml",
];

const NEXT_STEPS: &str = "
To see it, run `sourcedive serve` in that folder. To publish it on GitHub:
  1. in .github/workflows/wiki.yml, fill in SOURCEDIVE_REPOSITORY
  2. set the repository's Settings > Pages > Source to \"GitHub Actions\"
  3. push to the main branch";

/// Write a starter wiki, with its GitHub Pages workflow
#[derive(clap::Args)]
#[command(after_help = "No file is overwritten.\n\nExamples:\n  sourcedive init my-wiki\n  sourcedive init .")]
pub(super) struct Args {
    /// The folder to write to, which is made if it is missing
    dir: PathBuf,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    // The starter's pages could collide with those of a wiki that is already there.
    let has_pages = fs::read_dir(args.dir.join("content")).is_ok_and(|mut entries| entries.next().is_some());
    if has_pages {
        return Err(Failure::new(format!(
            "`{}` already exists, so nothing was written",
            args.dir.join("content").display()
        ))
        .help("name a new folder; to publish this wiki, copy .github/workflows/wiki.yml from there"));
    }
    let mut written = 0;
    for (name, text) in STARTER {
        let path = args.dir.join(name);
        match write_new(&path, text) {
            Ok(true) => written += 1,
            Ok(false) => console.summary(&format!("Kept {}, which already exists", path.display())),
            Err(error) => return Err(Failure::new(format!("cannot write `{}`: {error}", path.display()))),
        }
    }
    console.summary(&format!("Wrote a starter wiki of {written} files to {}\n{NEXT_STEPS}", args.dir.display()));
    Ok(())
}

/// Gives `false` if something, even a dangling link, already has the name.
fn write_new(path: &Path, text: &str) -> io::Result<bool> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    match fs::File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map(|()| true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
