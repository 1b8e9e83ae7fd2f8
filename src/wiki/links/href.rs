//! Reading and writing relative addresses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::wiki::decode::composed;

/// A colon is encoded too, or the start of a file's name would read as a scheme.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const RESERVED_IN_ANCHOR: &AsciiSet = &RESERVED.remove(b'=').remove(b'&').remove(b',').remove(b':').remove(b'+');
/// What the author has encoded stays so.
const RESERVED_IN_QUERY: &AsciiSet = &RESERVED_IN_ANCHOR.remove(b'%');

pub(crate) fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

pub(crate) fn encode_anchor(id: &str) -> String {
    utf8_percent_encode(id, RESERVED_IN_ANCHOR).to_string()
}

/// The address of one output file as seen from another.
pub(crate) fn relative(mut from: &str, mut to: &str) -> String {
    while let (Some((left, from_rest)), Some((right, to_rest))) = (from.split_once('/'), to.split_once('/'))
        && left == right
    {
        (from, to) = (from_rest, to_rest);
    }
    let mut href = "../".repeat(from.matches('/').count());
    href.extend(utf8_percent_encode(to, RESERVED));
    href
}

/// What follows a site's address in a full one, whatever their schemes and letter case.
pub(crate) fn below<'a>(address: &'a str, site: &str) -> Option<&'a str> {
    let [address_host, site_host] = [address, site].map(|it| it.find("//").map(|at| at + 2));
    let site = site[site_host?..].trim_start_matches("www.").trim_end_matches('/');
    let (start, rest) = address[address_host?..].trim_start_matches("www.").split_at_checked(site.len())?;
    let is_web = ["//", "http://", "https://"].contains(&&address[..address_host?]);
    let is_below = is_web && start.eq_ignore_ascii_case(site) && (rest.is_empty() || rest.starts_with(['/', '#', '?']));
    is_below.then(|| rest.trim_start_matches('/'))
}

/// The parts of a relative address.
pub(super) struct Address {
    /// Decoded, as `anchor` is.
    pub(super) path: String,
    /// Encoded, and without its `?`.
    pub(super) query: String,
    pub(super) anchor: String,
}

pub(super) fn split(address: &str) -> Address {
    let (rest, anchor) = address.split_once('#').unwrap_or((address, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let decode = |text| composed(percent_decode_str(text).decode_utf8_lossy().into_owned());
    Address {
        path: decode(path),
        query: utf8_percent_encode(query, RESERVED_IN_QUERY).to_string(),
        anchor: decode(anchor),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_climbs_only_as_far_as_it_must() {
        assert_eq!(relative("a/b/c.html", "a/d/e.html"), "../d/e.html");
        assert_eq!(relative("a/b.html", "ab/c.html"), "../ab/c.html");
        assert_eq!(relative("index.html", "C#: 50%.html"), "C%23%3A%2050%25.html");
    }
}
