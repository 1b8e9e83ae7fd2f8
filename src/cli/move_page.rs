//! `sourcedive move`

use std::path::PathBuf;

use super::console::counted;
use super::rename::plan_and_write;
use super::{Console, Outcome};
use crate::edit;

/// Move a page or a folder, fix the links to it and in it, and keep its old address
#[derive(clap::Args)]
#[command(after_help = "\
Paths start in the folder of pages. A page's translations move with it.

Examples:
  sourcedive move ivan/whips.md ivan/gear/whips.md
  sourcedive move ivan/whips.md ivan/gear/
  sourcedive move ivan/gods ivan/religion/gods")]
pub(super) struct Args {
    /// The page, other file or folder
    from: String,
    /// Its new path, or a folder with a final `/`
    to: String,
    /// The wiki's folder
    #[arg(long, default_value = ".")]
    wiki: PathBuf,
}

pub(super) fn run(Args { from, to, wiki }: Args, console: &Console) -> Outcome {
    let edits = plan_and_write(&wiki, console, |views, memo| edit::move_page(views, &from, &to, memo))?;
    edits.moves.iter().for_each(|(from, to)| console.summary(&format!("Moved `{from}` to `{to}`")));
    console.summary(&format!("Changed {}", counted(edits.files.len(), "file")));
    Ok(())
}
