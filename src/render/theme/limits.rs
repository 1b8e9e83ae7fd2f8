//! Stops a wiki's own template that loops or writes without end, since Tera has no limit of its own.
//!
//! This catches slips. It is no sandbox: templates are code, which the wiki's owner reviews.

use std::cell::Cell;
use std::io::{self, Write};

use tera::{Context, Error, ErrorKind, Kwargs, State, Tera, TeraResult};

/// For one page or one widget.
const MOST_NUMBERS: usize = 1_000_000;
const MOST_BYTES: usize = 100_000_000;

thread_local! {
    /// What `range` may still give. Tera does not tell it which rendering calls it, but a rendering stays on its thread.
    static NUMBERS_LEFT: Cell<usize> = const { Cell::new(MOST_NUMBERS) };
}

pub(super) fn render(tera: &Tera, template: &str, context: &Context) -> TeraResult<String> {
    NUMBERS_LEFT.set(MOST_NUMBERS);
    let mut output = CappedWriter(Vec::new());
    match tera.render_to(template, context, &mut output) {
        Ok(()) => Ok(String::from_utf8(output.0)?),
        Err(error) if matches!(error.kind(), ErrorKind::Io(_)) => {
            Err(Error::message(format!("the templates write more than {} MB for one page", MOST_BYTES / 1_000_000)))
        }
        Err(error) => Err(error),
    }
}

/// Takes the place of Tera's `range`, whose limit is for each call, so that loops inside loops multiply it.
pub(super) fn range(arguments: Kwargs, _: &State) -> TeraResult<Vec<i64>> {
    let (start, end): (i64, i64) = (arguments.get("start")?.unwrap_or(0), arguments.must_get("end")?);
    let step: i64 = arguments.get("step_by")?.unwrap_or(1);
    if step == 0 || (step > 0 && start > end) {
        return Err(Error::message(format!("`range` cannot get from {start} to {end} in steps of {step}")));
    }
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    let numbers = numbers.take_while(|&number| if step > 0 { number < end } else { number > end });
    let numbers: Vec<i64> = numbers.take(NUMBERS_LEFT.get() + 1).collect();
    let Some(left) = NUMBERS_LEFT.get().checked_sub(numbers.len()) else {
        let message =
            format!("`range` gives more than {MOST_NUMBERS} numbers for one page; use shorter or fewer loops");
        return Err(Error::message(message));
    };
    NUMBERS_LEFT.set(left);
    Ok(numbers)
}

struct CappedWriter(Vec<u8>);

impl Write for CappedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MOST_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn range_gives_what_teras_own_does() {
        let mut counting = Tera::new();
        counting.register_function("range", range);
        for start in -3..4 {
            for (end, step) in (-3..4).flat_map(|end| (-2..3).map(move |step| (end, step))) {
                let source =
                    format!("{{{{ range(start={start}, end={end}, step_by={step}) }}}} {{{{ range(end=2) }}}}");
                let [ours, teras] =
                    [&counting, &Tera::new()].map(|tera| tera.render_str(&source, &Context::new(), false).ok());
                assert_eq!(ours, teras, "{source}");
                assert!(ours.is_some() || step == 0 || start > end, "{source}");
            }
        }
    }
}
