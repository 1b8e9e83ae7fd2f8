//! `sourcedive eval`

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Console, Outcome};
use crate::diagnostic::printable_line;
use crate::directive::format_chance;
use crate::site::{Distribution, Error, Value, Wiki};

/// Print the exact distribution of an expression
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive eval '2d6 + 1'
  sourcedive eval 'one_in(8) as odds'
  sourcedive eval 'mean(keep_highest(3, 4, d6))'
  sourcedive eval 'ivan.cleptia_steals(favor = 600)' --json
  sourcedive eval 'ivan.cleptia_steals(favor = 600)' --in-version 0.59")]
pub(super) struct Args {
    /// Any expression of the formula language. With a suffix, such as `as percent`, it prints what a page would show
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    within: WikiChoice,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
}

/// What an expression may use.
#[derive(clap::Args)]
pub(super) struct WikiChoice {
    /// The wiki whose formulas it may use [default: the current folder, if that is a wiki]
    #[arg(long)]
    wiki: Option<PathBuf>,
    /// Put every game that lists this version in it [default: each game's default version]
    #[arg(long, value_name = "VERSION")]
    pub(super) in_version: Option<String>,
}

impl WikiChoice {
    /// An expression needs no wiki, so the current folder may be none.
    pub(super) fn open(&self) -> Result<Option<Wiki>, Error> {
        self.wiki.as_ref().map_or_else(|| Ok(Wiki::open(".").ok()), |root| Wiki::open(root).map(Some))
    }
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let (wiki, version) = (args.within.open()?, args.within.in_version.as_deref());
    let distribution = Distribution::in_version(wiki.as_ref(), &args.expression, version)?;
    match &distribution.shown {
        _ if args.json => console.print_json(&json(&distribution)),
        Some(shown) => console.print(&(printable_line(shown) + "\n")),
        None => console.print(&table(&distribution)),
    }
}

/// A label that reads as another outcome, as `"1"` does beside `1`, gets its quotes.
fn spellings(distribution: &Distribution) -> Vec<String> {
    let values = || distribution.outcomes().iter().map(|(value, _)| value);
    let has_labels = values().any(|value| value.as_str().is_some());
    let others = values().filter(|value| has_labels && value.as_str().is_none());
    let others: FxHashSet<_> = others.map(Value::to_string).collect();
    let is_taken = |value: &Value| value.as_str().is_some_and(|label| others.contains(label));
    values().map(|value| if is_taken(value) { value.0.source() } else { value.to_string() }).collect()
}

fn json(distribution: &Distribution) -> String {
    #[derive(Serialize)]
    struct JsonOutcome {
        value: String,
        p: String,
    }
    let spelled = spellings(distribution).into_iter().zip(distribution.outcomes());
    let entries = spelled.map(|(value, (_, p))| JsonOutcome { value, p: p.to_string() });
    let outcomes = serde_json::to_string(&entries.collect::<Vec<_>>()).expect("strings are valid JSON");
    let approximate = if distribution.is_approximate() { ",\"approximate\":true" } else { "" };
    let shown = distribution.shown.as_deref().map(|shown| format!(",\"shown\":{}", serde_json::Value::from(shown)));
    format!("{{\"outcomes\":{outcomes}{approximate}{}}}\n", shown.unwrap_or_default())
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

    let values = spellings(distribution).iter().map(|value| printable_line(value)).collect();
    let mut columns = vec![
        ("value", values),
        ("chance", outcomes.iter().map(|(_, p)| format_chance(&p.fraction, distribution.is_approximate())).collect()),
    ];
    columns
        .extend(fractions.map(|cells| (if distribution.is_approximate() { "approximately" } else { "exact" }, cells)));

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
