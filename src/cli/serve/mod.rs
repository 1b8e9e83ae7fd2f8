//! `sourcedive serve`: builds in memory, serves on loopback, and builds again on each change.

mod http;
mod preview;
mod rebuild;
mod watch;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use self::preview::Preview;
use self::rebuild::Rebuilder;
use self::watch::FileWatcher;
use super::{Console, Failure, Outcome};
use crate::site::Wiki;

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
    let mut watcher = FileWatcher::watch(&args.wiki, args.poll)?;
    let preview = Arc::new(Preview::default());
    let mut rebuilder = Rebuilder::new(Arc::clone(&preview), *console);
    let open = || Wiki::open(&args.wiki).map(|wiki| wiki.base_url(Some(address.clone())));
    rebuilder.start(open());
    preview.wait_for(|status| !status.building);
    http::spawn(listener, preview).map_err(cannot_listen)?;
    console.print(&format!("Serving at {address} (press Ctrl+C to stop)\n"))?;
    loop {
        watcher.wait()?;
        rebuilder.start(open());
    }
}
