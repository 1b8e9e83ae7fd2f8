//! Mathematics in LaTeX, which browsers show as MathML with no script or font.

use math_core::{LatexToMathML, MathDisplay};

use crate::diagnostic::{Diagnostic, Span};

/// The converter recurses, at worst once for each byte.
const LONGEST: usize = 4000;

#[derive(Debug)]
pub(crate) struct Math {
    /// Without comments. Each `%` that is left is a percent sign.
    pub(crate) latex: String,
    /// Whether it stands on a line of its own.
    pub(crate) display: bool,
    span: Span,
}

impl Math {
    pub(super) fn new(latex: &str, display: bool, span: Span) -> Self {
        // GitHub also takes $`x`$.
        let lines = latex.trim_matches('`').trim().lines().map(|line| if display { uncommented(line) } else { line });
        Self { latex: lines.collect::<Vec<_>>().join("\n"), display, span }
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
        let latex = self.latex.replace("\\%", "%").replace('%', "\\%");
        let convert = |latex: &str| LatexToMathML::default().convert_with_local_state(latex, display);
        // KaTeX takes colours where the converter does not, as in `\text`, and the words matter more.
        match convert(&latex).or_else(|_| convert(&without_colours(&latex))) {
            // `\href` takes any address, and would get past the allowlist and the link check.
            Ok(converted) if converted.mathml.contains("<a ") => Err(refuse("it may not hold a link")),
            Ok(converted) => Ok(converted.mathml),
            Err(error) => Err(refuse(&error.error_message())),
        }
    }
}

fn without_colours(latex: &str) -> String {
    let mut parts = latex.split("\\color{");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest))).collect()
}

/// In `15% + s` and `hp % 10`, LaTeX would take the rest of the line for a comment too.
fn uncommented(line: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], line[at..].trim_start_matches('%').trim_start());
        let is_sign = before.replace("\\\\", " ").ends_with(|c: char| c.is_ascii_digit() || c == '\\');
        !is_sign && (before.trim().is_empty() || after.chars().next().is_none_or(char::is_alphabetic))
    };
    // A longer line is refused whole.
    let mut signs = line.match_indices('%').map(|(at, _)| at).take_while(|&at| at <= LONGEST);
    &line[..signs.find(starts_comment).unwrap_or(line.len())]
}
