//! Old addresses of a page.

use percent_encoding::percent_decode_str;

use crate::diagnostic::{Diagnostic, Span};
use crate::wiki::decode::composed;
use crate::wiki::walk::extension;

#[derive(Clone, Debug)]
pub(crate) struct Alias {
    /// Under the output: `old/x.html`.
    pub(crate) output: String,
    /// The place on the page that it leads to, or nothing.
    pub(crate) anchor: String,
}

impl Alias {
    /// Gives nothing for an alias that is only a name, such as `Who goes there?`.
    pub(crate) fn parse(text: &str, span: Span) -> Result<Option<Self>, Diagnostic> {
        // In a name, such as `C# notes`, the sign is text.
        let (path, anchor) = text.split_once('#').filter(|_| text.starts_with('/')).unwrap_or((text, ""));
        let decode = |text| composed(percent_decode_str(text).decode_utf8().unwrap_or(text.into()).into_owned());
        let (path, anchor) = (decode(path), decode(anchor));
        let is_address = path.starts_with('/') || path.split(['/', '\\']).any(|name| name == "..") || is_html(&path);
        match output(&path) {
            Some(output) => Ok(Some(Self { output, anchor })),
            None if is_address && !path.contains("://") => {
                Err(Diagnostic::error(span, "an alias must be a path within the site, such as `/old/whips.html`")
                    .note("it cannot hold `..`, a hidden name, or any of `\\ : * ? \" < > |`"))
            }
            None => Ok(None),
        }
    }
}

fn is_html(path: &str) -> bool {
    matches!(extension(path).as_str(), "html" | "htm")
}

/// The file that GitHub Pages would serve for an old address.
fn output(path: &str) -> Option<String> {
    let path = path.strip_prefix('/').unwrap_or(path);
    let output = if path.is_empty() || path.ends_with('/') {
        format!("{path}index.html")
    } else if is_html(path) {
        path.to_owned()
    } else {
        format!("{}.html", path.strip_suffix(".md").unwrap_or(path))
    };
    let is_name = |name: &str| (1..=200).contains(&name.len()) && !name.starts_with('.') && !name.ends_with(['.', ' ']);
    let forbidden = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    (output.len() <= 1000 && output.split('/').all(is_name) && !output.contains(forbidden)).then_some(output)
}
