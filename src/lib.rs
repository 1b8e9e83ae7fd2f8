//! Builds game-mechanics wikis in which every number is computed exactly from a formula.
//!
//! A contributor writes a game's rule once, as a formula in a Markdown page. Prose, tables,
//! charts and calculators all derive from it. [`Wiki`] does what the `sourcedive` program does:
//!
//! ```no_run
//! let wiki = sourcedive::Wiki::open("my-wiki")?;
//! for (value, probability) in wiki.eval("2d6")?.outcomes() {
//!     println!("{value}: {probability}");
//! }
//! let report = wiki.build("my-wiki/site")?;
//! println!("{} pages", report.pages());
//! # Ok::<(), sourcedive::Error>(())
//! ```

// The browser's build uses only a part of the engine.
#![cfg_attr(not(feature = "site"), allow(dead_code, unreachable_pub, unused_imports))]

// A module uses only those above it.
mod diagnostic;

mod distribution;

mod formula;

mod directive;

mod chart;

mod browser;

#[cfg(feature = "site")]
mod wiki;

#[cfg(feature = "site")]
mod compare;

#[cfg(feature = "site")]
mod render;

#[cfg(feature = "site")]
mod site;

#[cfg(feature = "site")]
mod history;

#[cfg(feature = "site")]
mod cli;

#[cfg(feature = "site")]
pub use {
    cli::run,
    diagnostic::{LocatedDiagnostic as Diagnostic, Severity},
    site::{Distribution, Error, Probability, Report, Value, Wiki},
};
