//! The terminal: results go to standard output, and all else to standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Failure, Outcome};
use crate::diagnostic::{LocatedDiagnostic, Severity, printable, printable_json, printable_line, sum_up};
use crate::page::Timing;
use crate::site::{Report, Wiki};

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HELP: Style = AnsiColor::BrightCyan.on_default().bold();

#[derive(Clone, Copy)]
pub(super) struct Console {
    quiet: bool,
}

impl Console {
    pub(super) fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    /// Writes a result, which may quote the wiki.
    pub(super) fn print(&self, text: &str) -> Outcome {
        self.print_verbatim(&printable(text))
    }

    pub(super) fn print_json(&self, json: &str) -> Outcome {
        self.print_verbatim(&printable_json(json))
    }

    /// A reader that has seen enough, as `head` does, is no failure.
    pub(super) fn print_verbatim(&self, text: &str) -> Outcome {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn summary(&self, line: &str) {
        if !self.quiet {
            tell(&printable(line));
        }
    }

    pub(super) fn diagnostics(&self, diagnostics: &[LocatedDiagnostic]) {
        let color = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        if !diagnostics.is_empty() {
            tell(&readable(diagnostics, color));
        }
    }

    pub(super) fn timings(&self, report: &Report) {
        for (place, Timing { time, evaluations }) in report.timings() {
            let (times, text) = (counted(*evaluations, "time"), place.message());
            let at = format!("{}:{}:{}", place.path(), place.line(), place.column());
            tell(&printable_line(&format!("{:8.3} s {times:>11}  {at}  {text}", time.as_secs_f64())));
        }
    }

    pub(super) fn error(&self, message: &str, help: Option<&str>) {
        tell(&notice(Severity::Error, message, help, true));
    }

    /// A bar that only a terminal shows, and that leaves no trace.
    pub(super) fn progress(&self, length: u64) -> ProgressBar {
        if self.quiet || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg:>10} [{bar:30}] {pos}/{len}").expect("the template is valid");
        ProgressBar::new(length).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
    }

    /// Shows a wiki's phases once they have taken a moment. The bar goes when the wiki is dropped.
    pub(super) fn follow(&self, wiki: Wiki) -> Wiki {
        const MOMENT: Duration = Duration::from_millis(300);
        let (bar, start, done) = (self.progress(0), Instant::now(), Mutex::new(("", 0)));
        if bar.is_hidden() {
            return wiki;
        }
        wiki.observed(move |phase, pages| {
            let Ok(mut done) = done.lock() else { return };
            *done = (phase, if done.0 == phase { pages.min(done.1 + 1) } else { 1 });
            if start.elapsed() > MOMENT {
                if bar.message() != phase {
                    bar.set_length(pages as u64);
                    bar.set_message(phase);
                }
                bar.set_position(done.1 as u64);
            }
        })
    }
}

/// Each diagnostic with its line, but only the first few where there are hundreds of a kind.
pub(super) fn readable(diagnostics: &[LocatedDiagnostic], color: bool) -> String {
    let (shown, repeats) = sum_up(diagnostics);
    let repeats = repeats.iter().map(|it| notice(it.severity, &printable_line(&it.message), Some(&it.help), color));
    shown.iter().map(|it| it.human(color)).chain(repeats).map(|text| text + "\n").collect::<Vec<_>>().join("\n")
}

/// A message that has no place in a file.
fn notice(severity: Severity, message: &str, help: Option<&str>, color: bool) -> String {
    let line = |word: &str, style: Style, text: &str| {
        let style = if color { style } else { Style::new() };
        format!("{style}{word}{style:#}: {}", printable(text))
    };
    let message = match severity {
        Severity::Error => line("error", ERROR, message),
        Severity::Note => line("note", HELP, message),
        _ => line("warning", WARNING, message),
    };
    message + &help.map(|help| format!("\n{}", line("help", HELP, help))).unwrap_or_default()
}

/// When standard error is closed there is nobody left to tell.
fn tell(text: &str) {
    anstream::stderr().write_all(format!("{text}\n").as_bytes()).ok();
}

/// `1 page`, `2 pages`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `2 errors and 1 warning`, or nothing when the report is clean.
pub(super) fn tally(report: &Report) -> Option<String> {
    let counts = [(report.count(Severity::Error), "error"), (report.count(Severity::Warning), "warning")];
    let parts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).map(|&(n, noun)| counted(n, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

/// `Built 12 pages in 0.03 s, with 1 warning`.
pub(super) fn done(verb: &str, report: &Report, time: Duration) -> String {
    let warnings = tally(report).map(|tally| format!(", with {tally}")).unwrap_or_default();
    let left_out = match report.left_out() {
        0 => String::new(),
        count => format!(" ({} left out, which `copy` can publish)", counted(count, "unlinked file")),
    };
    format!("{verb} {} in {:.2} s{warnings}{left_out}", counted(report.pages(), "page"), time.as_secs_f64())
}
