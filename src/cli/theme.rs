//! `sourcedive theme`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::{Console, Failure, Outcome};
use crate::diagnostic::{abridge, did_you_mean};
use crate::render::built_in_files;
use crate::site::Wiki;

/// Copy a built-in template or style into the wiki, to change it there
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive theme
  sourcedive theme footer.html
  sourcedive theme styles/colors.css --wiki my-wiki")]
pub(super) struct Args {
    /// The file to copy into templates/ [default: list them]
    file: Option<String>,
    /// The wiki's folder
    #[arg(long, default_value = ".", value_name = "WIKI")]
    wiki: PathBuf,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    // The engine and the fonts are not for editing.
    let files = built_in_files().into_iter().filter(|(_, bytes)| str::from_utf8(bytes).is_ok());
    let (names, contents): (Vec<&str>, Vec<&[u8]>) = files.filter(|(name, _)| !name.ends_with(".d.ts")).unzip();
    let Some(typed) = args.file.map(|file| file.replace('\\', "/")) else { return console.print(&names.join("\n")) };
    let name = typed.trim_start_matches("./").trim_start_matches("templates/");
    let Some(found) = names.iter().position(|known| *known == name) else {
        let in_folder = names.iter().find(|known| known.ends_with(&format!("/{name}")));
        let help =
            in_folder.map(|known| format!("did you mean `{known}`?")).or_else(|| did_you_mean(name, names.clone()));
        let failure = Failure::new(format!("the built-in theme has no file `{}`", abridge(name)));
        return Err(failure.help(help.unwrap_or_else(|| "`sourcedive theme` lists them".into())));
    };
    Wiki::open(&args.wiki)?;
    let path = args.wiki.strip_prefix(".").unwrap_or(&args.wiki).join("templates").join(name);
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    match folder.and_then(|()| File::create_new(&path)?.write_all(contents[found])) {
        Ok(()) => {
            console.summary(&format!("Wrote {}", path.display()));
            Ok(())
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_file() => {
            Err(Failure::new(format!("`{}` exists already", path.display())).help("to start afresh, delete it first"))
        }
        Err(error) => Err(Failure::new(format!("cannot write `{}`: {error}", path.display()))),
    }
}
