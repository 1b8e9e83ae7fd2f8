//! `sourcedive build`

use std::path::PathBuf;
use std::time::Instant;

use super::console::done;
use super::{Console, Outcome};
use crate::site::Wiki;
use crate::wiki::Config;

/// Write the site
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive build
  sourcedive build my-wiki --out public --strict
  sourcedive build --base-url https://example.org/wiki/")]
pub(super) struct Args {
    /// The wiki's folder
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// Where to write the site [default: WIKI/site]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The site's address, for the 404 page, the sitemap and canonical links
    #[arg(long, value_name = "URL", value_parser = Config::parse_base_url)]
    base_url: Option<String>,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    /// List the directives that cost most
    #[arg(long)]
    timings: bool,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let start = Instant::now();
    let wiki = Wiki::open(&args.wiki)?.strict(args.strict).timed(args.timings).base_url(args.base_url);
    let output = args.out.unwrap_or_else(|| args.wiki.strip_prefix(".").unwrap_or(&args.wiki).join("site"));
    let report = console.follow(wiki).build(&output)?;
    console.diagnostics(report.diagnostics());
    console.timings(&report);
    console.summary(&format!("{}: {}", done("Built", &report, start.elapsed()), output.join("index.html").display()));
    Ok(())
}
