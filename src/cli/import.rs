//! `sourcedive import`

use super::{Console, Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Console) -> Outcome {
    Err(Failure::new("`import` is not written yet"))
}
