//! `sourcedive serve`: builds in memory, serves on loopback, and builds again on each change.

mod http;
mod preview;
mod watch;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use self::preview::{Files, Preview};
use self::watch::Changes;
use super::console::{done, readable};
use super::{Console, Failure, Outcome};
use crate::site::{Error, Memory, Wiki};

/// Preview the wiki in a browser, which reloads when you save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive serve
  sourcedive serve my-wiki --port 8080
  sourcedive serve /mnt/c/my-wiki --poll")]
pub(super) struct Args {
    /// The wiki's folder
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 4000)]
    port: u16,
    /// Look for changes twice a second, as a network drive, WSL's /mnt or a container's mount needs
    #[arg(long)]
    poll: bool,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    Wiki::open(&args.wiki)?;
    let cannot_listen = |error: std::io::Error| match error.kind() {
        ErrorKind::AddrInUse => Failure::new(format!("port {} is in use", args.port))
            .help("stop the program that has it, or choose another with `--port`"),
        _ => Failure::new(format!("cannot listen on port {}: {error}", args.port)),
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(cannot_listen)?;
    let address = format!("http://{}/", listener.local_addr().map_err(cannot_listen)?);

    // Watching starts first, so that a save during the first build is not missed.
    let mut changes = Changes::watch(&args.wiki, args.poll)?;
    let (preview, mut memory) = (Arc::new(Preview::new()), Memory::default());
    rebuild(&args.wiki, &address, &preview, &mut memory, console);
    http::spawn(listener, Arc::clone(&preview)).map_err(cannot_listen)?;
    console.print(&format!("Serving at {address} (press Ctrl+C to stop)\n"))?;
    loop {
        changes.wait()?;
        rebuild(&args.wiki, &address, &preview, &mut memory, console);
    }
}

fn rebuild(root: &Path, address: &str, preview: &Preview, memory: &mut Memory, console: &Console) {
    let start = Instant::now();
    let files = Mutex::new(Files::default());
    let result = Wiki::open(root).and_then(|wiki| {
        console.follow(wiki.base_url(Some(address.to_owned()))).render_again(memory, &|path, bytes| {
            files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), bytes.into());
        })
    });
    match result {
        Ok(report) => {
            preview.succeed(files.into_inner().unwrap_or_else(PoisonError::into_inner));
            console.diagnostics(report.diagnostics());
            console.summary(&done("Built", &report, start.elapsed()));
        }
        Err(error) => {
            preview.fail(match &error {
                Error::Invalid(report) => readable(report.diagnostics(), false),
                other => other.to_string(),
            });
            Failure::from(error).show(console);
        }
    }
}
