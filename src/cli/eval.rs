//! `sourcedive eval`

use std::path::PathBuf;

use serde::Serialize;

use super::{Console, Outcome};
use crate::directive::format_percent;
use crate::site::{Distribution, Wiki};

/// Print the exact distribution of an expression
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive eval '2d6 + 1'
  sourcedive eval 'mean(keep_highest(3, 4, d6))'
  sourcedive eval 'ivan.cleptia_steals(favor = 600)' --json")]
pub(super) struct Args {
    /// Any expression of the formula language
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// The wiki whose formulas it may use [default: the current folder, if that is a wiki]
    #[arg(long)]
    wiki: Option<PathBuf>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let wiki = match args.wiki {
        Some(root) => Some(Wiki::open(root)?),
        None => Wiki::open(".").ok(),
    };
    let distribution = match wiki {
        Some(wiki) => wiki.eval(&args.expression)?,
        None => Distribution::of(&args.expression)?,
    };
    console.diagnostics(distribution.warnings());
    console.print(&if args.json { json(&distribution) } else { table(&distribution) })
}

fn json(distribution: &Distribution) -> String {
    #[derive(Serialize)]
    struct Entry {
        value: String,
        p: String,
    }
    let entries = distribution.outcomes().iter().map(|(value, p)| Entry { value: value.to_string(), p: p.to_string() });
    let outcomes = serde_json::to_string(&entries.collect::<Vec<_>>()).expect("strings are valid JSON");
    format!("{{\"outcomes\":{outcomes}}}\n")
}

fn table(distribution: &Distribution) -> String {
    /// Longer fractions would push the bars off the screen. `--json` has them.
    const LONGEST_FRACTION: usize = 24;
    /// A longer value makes only its own row wider.
    const WIDEST_COLUMN: usize = 40;
    let outcomes = distribution.outcomes();
    let tallest = outcomes.iter().map(|(_, p)| p.to_f64()).fold(0.0, f64::max);
    let fraction = |p: String| (p.len() <= LONGEST_FRACTION).then_some(p);
    let fractions: Option<Vec<_>> = outcomes.iter().map(|(_, p)| fraction(p.to_string())).collect();

    let values = outcomes.iter().map(|(value, _)| value.to_string().replace(char::is_control, "\u{fffd}")).collect();
    let mut columns = vec![("value", values), ("chance", outcomes.iter().map(|(_, p)| format_percent(&p.0)).collect())];
    columns.extend(fractions.map(|cells| ("exact", cells)));

    let mut lines = vec![String::new(); outcomes.len() + 1];
    for (heading, cells) in &columns {
        let cells = || [*heading].into_iter().chain(cells.iter().map(String::as_str));
        let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            *line += &format!("{cell:>width$}  ");
        }
    }
    for (line, (_, p)) in lines[1..].iter_mut().zip(outcomes) {
        *line += &bar(p.to_f64() / tallest);
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn bar(share: f64) -> String {
    const LONGEST: f64 = 40.0;
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * LONGEST * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
