//! `sourcedive lsp`

use super::{Failure, Outcome};

/// Run a language server for an editor, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
An editor starts it, and it finds the wiki of each file that is opened.

Examples:
  sourcedive lsp")]
pub(super) struct Args {
    /// Some editors pass this, and it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(_: Args) -> Outcome {
    crate::lsp::serve().map_err(|error| Failure::new(error.to_string()))
}
