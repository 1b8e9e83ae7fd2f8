//! The command line: arguments, the terminal and the exit status. Each command has a module.

mod build;
mod check;
mod completions;
mod console;
mod diff;
mod drift;
mod eval;
mod export;
mod failure;
mod import;
mod init;
mod lsp;
mod markdown;
mod move_page;
mod rename;
mod serve;
mod theme;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use self::console::Console;
use self::failure::Failure;

type Outcome = Result<(), Failure>;

const EXAMPLES: &str = "\
Examples:
  sourcedive init my-wiki      Start a wiki
  sourcedive serve my-wiki     Preview it while you write
  sourcedive build my-wiki     Write it to my-wiki/site
  sourcedive eval '2d6 + 1'    Show exact odds

Exit status: 0 done, 1 the input has errors, 2 wrong usage.";

#[derive(Parser)]
#[command(name = "sourcedive", version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print no summary and no progress bar
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(init::Args),
    Import(import::Args),
    Serve(serve::Args),
    Build(build::Args),
    Check(check::Args),
    Eval(eval::Args),
    Export(export::Args),
    Verify(verify::Args),
    Diff(diff::Args),
    Drift(drift::Args),
    Rename(rename::Args),
    Move(move_page::Args),
    Lsp(lsp::Args),
    Theme(theme::Args),
    Completions(completions::Args),
}

/// Runs the `sourcedive` program on this process's arguments.
///
/// Exits the process on wrong usage, and after `--help` or `--version`.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let outcome = match cli.command {
        Command::Init(args) => init::run(args, &console),
        Command::Import(args) => import::run(args, &console),
        Command::Serve(args) => serve::run(args, &console),
        Command::Build(args) => build::run(args, &console),
        Command::Check(args) => check::run(args, &console),
        Command::Eval(args) => eval::run(args, &console),
        Command::Export(args) => export::run(args, &console),
        Command::Verify(args) => verify::run(args, &console),
        Command::Diff(args) => diff::run(args, &console),
        Command::Drift(args) => drift::run(args, &console),
        Command::Rename(args) => rename::run(args, &console),
        Command::Move(args) => move_page::run(args, &console),
        Command::Lsp(args) => lsp::run(args),
        Command::Theme(args) => theme::run(args, &console),
        Command::Completions(args) => completions::run(args, &console),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.show(&console);
            ExitCode::FAILURE
        }
    }
}
