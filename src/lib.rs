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

#![warn(missing_docs, unreachable_pub)]

use sourcedive_engine::{browser, chart, directive, distribution, formula, words};

// A module uses only those above it.
mod diagnostic;

mod wiki;

mod history;

mod page;

mod compare;

mod render;

mod site;

mod edit;

mod lsp;

mod import;

mod cli;

pub use cli::run;
pub use diagnostic::{LocatedDiagnostic as Diagnostic, Severity};
pub use site::{Distribution, Error, Probability, Report, Value, Wiki};
