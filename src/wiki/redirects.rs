//! `_redirects.txt`: old addresses, each on a line with the page that it leads to.

use percent_encoding::percent_decode_str;

use super::decode::composed;
use super::front_matter::Alias;
use crate::diagnostic::{Diagnostic, FileId, Span};

/// At the top of the folder of pages.
pub(crate) const REDIRECTS: &str = "_redirects.txt";

pub(crate) struct Redirect {
    /// Under the output: `old/whips/index.html`.
    pub(crate) output: String,
    /// Under `content/`: `gear/whips.md`.
    pub(crate) page: String,
    pub(crate) span: Span,
}

impl Redirect {
    pub(super) fn parse_all(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Self> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let parse = |line: &str| {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            Self::parse(line, Span::new(file, start..start + line.len())).map_err(|error| diagnostics.push(error)).ok()
        };
        lines.filter_map(parse).collect()
    }

    fn parse(line: &str, span: Span) -> Result<Self, Diagnostic> {
        let malformed = || {
            Diagnostic::error(span, "a redirect is an old address and a page, as in `/old/whips/ gear/whips.md`")
                .help("write `%20` for a space in the address")
        };
        let (address, page) = line.split_once([' ', '\t']).ok_or_else(malformed)?;
        let Alias { output, .. } = Alias::parse(&address.replace('#', "%23"), span)?.ok_or_else(malformed)?;
        let page = composed(percent_decode_str(page.trim().trim_start_matches('/')).decode_utf8_lossy().into_owned());
        Ok(Self { output, page, span })
    }

    /// The line for an address, and the file that it asks for. Nothing where no file could stand for the address.
    pub(crate) fn line(address: &str, page: &str) -> Option<(String, String)> {
        let line = format!("{} {}", address.replace('%', "%25").replace(' ', "%20"), page.replace('%', "%25"));
        let output = Self::parse(&line, Span::default()).ok()?.output;
        Some((line, output))
    }
}
