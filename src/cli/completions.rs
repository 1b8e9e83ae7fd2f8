//! `sourcedive completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console, Outcome};

/// Print a script that completes sourcedive's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive completions bash > ~/.local/share/bash-completion/completions/sourcedive
  sourcedive completions fish > ~/.config/fish/completions/sourcedive.fish")]
pub(super) struct Args {
    /// The shell that reads the script
    shell: Shell,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sourcedive", &mut script);
    console.print_verbatim(&String::from_utf8_lossy(&script))
}
