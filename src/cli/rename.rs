//! `sourcedive rename`

use std::path::{Path, PathBuf};

use super::console::counted;
use super::{Console, Failure, Outcome};
use crate::edit::{self, Edits, Refusal, Views};
use crate::site::{Memo, in_pool};
use crate::wiki::Files;

/// Rename a formula or a character in every expression and anchor link, and in no prose
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive rename ivan.steals steals_weapon")]
pub(super) struct Args {
    /// The formula or character, with its game
    old: String,
    /// Its new name
    new: String,
    /// The wiki's folder
    #[arg(long, default_value = ".")]
    wiki: PathBuf,
}

pub(super) fn run(Args { old, new, wiki }: Args, console: &Console) -> Outcome {
    let edits = plan_and_write(&wiki, console, |views, memo| edit::rename(views, &old, &new, memo))?;
    console.summary(&format!("Renamed `{old}` to `{new}` in {}", counted(edits.files.len(), "file")));
    Ok(())
}

pub(super) fn plan_and_write(
    wiki: &Path,
    console: &Console,
    plan: impl FnOnce(&Views, &Memo) -> Result<Edits, Refusal> + Send,
) -> Result<Edits, Failure> {
    let views = in_pool(|| Views::read(Files::on_disk(wiki), None))?;
    let edits = in_pool(|| plan(&views, &Memo::lasting())).map_err(|Refusal { message, help, diagnostics }| {
        console.diagnostics(&diagnostics);
        help.into_iter().fold(Failure::new(message), Failure::help)
    })?;
    edits.write(wiki)?;
    Ok(edits)
}
