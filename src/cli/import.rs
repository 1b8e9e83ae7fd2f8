//! `sourcedive import`

use std::cell::RefCell;
use std::path::PathBuf;

use super::console::counted;
use super::{Console, Failure, Outcome};
use crate::import::{Event, FetchError, ImportError, import};

/// Write another tool's wiki into an empty folder
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    tool: OldTool,
}

#[derive(clap::Subcommand)]
enum OldTool {
    /// Import a running MediaWiki. The same command goes on with an import that was interrupted
    Mediawiki {
        /// The address of the wiki's api.php, which its page Special:Version names
        #[arg(value_parser = address)]
        api: String,
        /// The folder for the new wiki
        dir: PathBuf,
        /// The index.php that credits and links lead to, when you import from a local copy
        #[arg(long, value_name = "URL", value_parser = address)]
        old_wiki: Option<String>,
    },
}

fn address(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    match rest.and_then(|rest| rest.split_once('/')) {
        Some((host, _)) if host.contains('@') => Err("a name or a password in it would be published"),
        Some((host, path)) if !host.is_empty() && !path.is_empty() && !text.contains(['?', '#', ' ']) => {
            Ok(text.to_owned())
        }
        _ => Err("write a script's full address without a query, such as https://example.org/w/api.php"),
    }
}

pub(super) fn run(Args { tool: OldTool::Mediawiki { api, dir, old_wiki } }: Args, console: &Console) -> Outcome {
    let bar = RefCell::new(indicatif::ProgressBar::hidden());
    let tell = |event| match event {
        Event::Step(name, count) => {
            bar.borrow().finish_and_clear();
            console.summary(&format!("{name}: {count}"));
            bar.replace(console.progress(count as u64));
        }
        Event::Advanced => bar.borrow().inc(1),
        Event::Waiting(seconds) => {
            bar.borrow().suspend(|| console.summary(&format!("The host is busy. Waiting for {seconds} s")));
        }
    };
    let imported = import(&api, old_wiki.as_deref(), &dir, &tell);
    bar.borrow().finish_and_clear();
    let dir = dir.display();
    let imported = imported.map_err(|error| {
        Failure::new(format!("cannot import {api} into `{dir}`: {error}")).help(match error {
            ImportError::Occupied => "name a new folder, or an empty one",
            ImportError::Edited(_) => "import into another folder, and copy what this one lacks",
            ImportError::Fetch(FetchError::Refused(_)) => {
                "ask the host to let `sourcedive` in, or load a dump into a local MediaWiki, as docs/reference/import.md shows"
            }
            ImportError::Fetch(FetchError::Insecure(..)) => {
                "the host needs a current certificate for its name, from an authority that browsers trust; a local copy can use http://"
            }
            ImportError::NoWiki(_) => "check the address: the wiki's page Special:Version names its api.php",
            ImportError::Fetch(_) | ImportError::Disk(_) => "run the same command again to go on where it stopped",
        })
    })?;
    let Some(imported) = imported else {
        console.summary(&format!("`{dir}` holds this import already, and is left as it is"));
        return Ok(());
    };
    let [pages, rows, parts, files] = imported.counts.map(|(count, noun)| counted(count, noun));
    console.summary(&format!("Imported {pages}, {rows}, {parts} and {files}"));
    console.summary(&format!("`IMPORT.md` lists what was not carried over. Next: sourcedive serve {dir}"));
    if !imported.is_complete {
        console
            .summary("The host failed on some pages or files. To try those again, repeat the command before you edit.");
    }
    Ok(())
}
