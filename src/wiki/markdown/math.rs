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
