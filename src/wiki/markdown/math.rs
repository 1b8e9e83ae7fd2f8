//! Mathematics in LaTeX, which browsers show as MathML with no script or font.

use math_core::{LatexToMathML, MathDisplay};

use crate::diagnostic::{Diagnostic, Span};

/// The converter recurses, at worst once for each byte.
const LONGEST: usize = 4000;

#[derive(Debug)]
pub(crate) struct Math {
    pub(crate) latex: String,
    /// Whether it stands on a line of its own.
    pub(crate) display: bool,
    span: Span,
}

impl Math {
    pub(super) fn new(latex: &str, display: bool, span: Span) -> Self {
        // GitHub also takes $`x`$.
        Self { latex: latex.trim_matches('`').trim().to_owned(), display, span }
    }

    /// What keeps it from showing whole.
    pub(super) fn check(&self) -> Option<Diagnostic> {
        let loses_text = |line: &str| {
            let unescaped = line.replace("\\\\", "").replace("\\%", "");
            // A `%` that ends its line joins it to the next, and one that opens it is a comment on purpose.
            unescaped.split_once('%').is_some_and(|(before, after)| {
                !before.trim().is_empty() && (!after.trim().is_empty() || before.trim_end().ends_with(char::is_numeric))
            })
        };
        if self.latex.contains('%')
            && (self.latex.lines().any(loses_text) || self.latex.starts_with('%') && !self.display)
        {
            let message = "`%` starts a comment in mathematics, so it and the rest of its line are left out";
            return Some(Diagnostic::warning(self.span, message).help("for a percent sign, write `\\%`"));
        }
        self.to_mathml().err()
    }

    pub(crate) fn to_mathml(&self) -> Result<String, Diagnostic> {
        let refuse = |reason: &str| {
            Diagnostic::warning(self.span, format!("this mathematics shows as its source: {reason}"))
                .help("for a plain dollar sign, write `\\$`")
        };
        if self.latex.len() > LONGEST {
            return Err(refuse(&format!("it is longer than {LONGEST} bytes")));
        }
        let display = if self.display { MathDisplay::Block } else { MathDisplay::Inline };
        match LatexToMathML::default().convert_with_local_state(&self.latex, display) {
            // `\href` takes any address, and would get past the allowlist and the link check.
            Ok(converted) if converted.mathml.contains("<a ") => Err(refuse("it may not hold a link")),
            Ok(converted) => Ok(converted.mathml),
            Err(error) => Err(refuse(&error.error_message())),
        }
    }
}
