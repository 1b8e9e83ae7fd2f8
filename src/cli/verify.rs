//! `sourcedive verify`: rolls every random formula against its exact odds.

use std::path::PathBuf;

use rayon::prelude::*;

use super::console::counted;
use super::{Console, Failure, Outcome};
use crate::formula::CallLog;
use crate::formula::verify::{Effort, ROLLS, Trial, log_usual_calls, misfits, needs_calls, roll};
use crate::site::{Wiki, in_pool};

/// Roll every random formula, and hold the counts against the exact odds
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sourcedive verify\n  sourcedive verify my-wiki --seed 7")]
pub(super) struct Args {
    /// The wiki's folder
    #[arg(default_value = ".")]
    wiki: PathBuf,
    /// Picks the rolls, and the points between a domain's ends
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let (resolved, log) = (Wiki::open(&args.wiki)?.resolve()?, CallLog::default());
    let program = &resolved.program;
    let definitions = Vec::from_iter(program.definitions());
    if needs_calls(program) {
        resolved.log_calls(&log);
        in_pool(|| definitions.par_iter().for_each(|definition| log_usual_calls(program, definition, &log)));
    }
    let effort = Effort { seed: args.seed, rolls: ROLLS };
    let bar = console.progress(definitions.len() as u64).with_message("rolling");
    let trials: Vec<Trial> = in_pool(|| {
        let definitions = definitions.par_iter().with_max_len(1);
        definitions
            .map(|definition| roll(program, definition, &log, effort))
            .inspect(|_| bar.inc(1))
            .flatten()
            .collect()
    });
    drop(bar);
    let mut diagnostics = misfits(&trials);
    let failed = diagnostics.len();
    diagnostics.extend(trials.iter().flat_map(|trial| trial.skipped.clone()));
    console.diagnostics(&resolved.locate(diagnostics));
    if failed > 0 {
        return Err(Failure::new(format!("the rolls do not fit the exact odds at {}", counted(failed, "point"))));
    }
    let rolled = trials.iter().filter(|trial| trial.points() > 0).count();
    let skipped = match trials.iter().filter(|trial| !trial.skipped.is_empty()).count() {
        0 => String::new(),
        count => format!("; skipped all or part of {count}"),
    };
    console.summary(&format!(
        "Verified {} at {} with {} rolls{skipped}",
        counted(rolled, "formula"),
        counted(trials.iter().map(Trial::points).sum(), "point"),
        trials.iter().map(|trial| trial.rolls).sum::<u64>(),
    ));
    Ok(())
}
