//! Compares the values that a calculator's input can take.

use rustc_hash::FxHashSet;
use sourcedive_engine::hash::fingerprint;

use super::Difference;
use crate::directive::{format_number, format_range};
use crate::formula::{Domain, Value};

const MOST_LISTED_CHOICES: usize = 5;

/// A reader can no longer reach some results, or can reach new ones.
pub(super) fn difference(label: &str, old: &Domain, new: &Domain) -> Option<Difference> {
    let describe = |domain: &Domain, other: &Domain| match domain {
        Domain::Range(range) => {
            let ends = format_range(&format_number(&range.low), &format_number(&range.high));
            let is_plain = range.step.canonical() == Value::Int(1);
            if is_plain { ends } else { format!("{ends} in steps of {}", format_number(&range.step)) }
        }
        Domain::Bool | Domain::Choices(_) => {
            let theirs: FxHashSet<u64> = choices(other).map(fingerprint).collect();
            let own: Vec<Value> = choices(domain).filter(|choice| !theirs.contains(&fingerprint(choice))).collect();
            let named: Vec<String> = own.iter().take(MOST_LISTED_CHOICES).map(format_number).collect();
            let more =
                if own.len() > named.len() { format!(" and {} more", own.len() - named.len()) } else { "".into() };
            let with = if own.is_empty() { String::new() } else { format!(", with {}{more}", named.join(", ")) };
            format!("{} choices{with}", domain.count())
        }
    };
    // Each row's page may list the whole table.
    let keys =
        |domain: &Domain| if let Domain::Choices(it) = domain { Some(it.table()?.fingerprint(0, None)) } else { None };
    let has_same_keys = keys(old).is_some() && keys(old) == keys(new);
    (!has_same_keys && domain_fingerprint(old) != domain_fingerprint(new)).then(|| {
        let [before, after] = [describe(old, new), describe(new, old)];
        Difference::of_texts(format!("the range of {label}"), before, after)
    })
}

fn choices(domain: &Domain) -> impl Iterator<Item = Value> {
    let count = if matches!(domain, Domain::Range(_)) { 0 } else { domain.count() };
    (0..count).map(|nth| domain.nth(nth))
}

/// The order of choices plays no part.
fn domain_fingerprint(domain: &Domain) -> u64 {
    match domain {
        Domain::Range(range) => fingerprint([&range.low, &range.high, &range.step].map(Value::canonical)),
        Domain::Bool | Domain::Choices(_) => choices(domain).map(fingerprint).fold(0, u64::wrapping_add),
    }
}
