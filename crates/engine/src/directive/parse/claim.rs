//! `claim`: what somebody stated or observed, and the author's verdict on it.

use super::block::{Block, BlockLine};
use super::keys;
use super::line::LineSpec;
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::errors::{Checked, both};

const MOST_TRIES: u64 = 1_000_000_000;

pub struct ClaimSpec {
    pub says: Excerpt,
    pub source: Option<Excerpt>,
    pub value: LineSpec,
    pub evidence: (Evidence, Span),
    pub holds: bool,
}

pub enum Evidence {
    /// How it is read depends on whether the value is a label.
    Stated(String),
    Observed {
        seen: u64,
        tries: u64,
    },
}

pub(super) fn claim(mut block: Block) -> Checked<ClaimSpec> {
    let says = block.require(keys::SAYS, "It triggers one time in five.");
    let holds = block.take(keys::VERDICT).map_or(Ok(true), |line| verdict(&line.value));
    let evidence = evidence(&mut block);
    let value = block.require(keys::VALUE, "one_in(5)").and_then(LineSpec::of);
    let ((says, holds), (evidence, value)) = both(both(says, holds), both(evidence, value))?;
    let source = block.take(keys::SOURCE).map(|line| line.text());
    Ok(ClaimSpec { says: says.text(), source, value, evidence, holds })
}

fn verdict(text: &Excerpt) -> Result<bool, Diagnostic> {
    match text.text() {
        "holds" => Ok(true),
        "wrong" => Ok(false),
        _ => Err(Diagnostic::error(text.whole(), "a verdict is `holds` or `wrong`")),
    }
}

fn evidence(block: &mut Block) -> Result<(Evidence, Span), Diagnostic> {
    match (block.take(keys::STATED), block.take(keys::OBSERVED)) {
        (Some(stated), None) => Ok((Evidence::Stated(plain_spaces(stated.text().text())), stated.value.whole())),
        (None, Some(observed)) => Ok((observation(&observed)?, observed.value.whole())),
        (Some(_), Some(observed)) => {
            Err(Diagnostic::error(observed.span, "a claim takes `stated` or `observed`, but not both"))
        }
        (None, None) => Err(Diagnostic::error(block.span, "this claim needs a `stated` or an `observed` line")
            .help("add one, such as `stated: 20%` or `observed: 8 of 92`")),
    }
}

fn observation(line: &BlockLine) -> Result<Evidence, Diagnostic> {
    let error = |message: String| Err(Diagnostic::error(line.value.whole(), message));
    let counts = match line.value.text().split_whitespace().collect::<Vec<_>>()[..] {
        [seen, "of", tries] => seen.parse::<u64>().ok().zip(tries.parse().ok()),
        _ => None,
    };
    match counts.filter(|&(seen, tries)| seen <= tries && tries > 0) {
        Some((seen, tries @ ..=MOST_TRIES)) => Ok(Evidence::Observed { seen, tries }),
        Some(_) => error(format!("this passes the limit of {MOST_TRIES} tries")),
        None => error("expected a count of successes and of tries, such as `8 of 92`".to_owned()),
    }
}

/// A no-break space, or any other, counts as a space.
pub fn plain_spaces(text: &str) -> String {
    text.replace(char::is_whitespace, " ")
}
