//! The last word on a page with raw HTML.
//!
//! Reading the page has already applied the allowlist, and has said what it left out. Here the result is parsed as a
//! browser parses it and held to the list again, so that no mistake in the first step can publish a script.

use std::sync::LazyLock;

use ammonia::Builder;

use crate::wiki::markdown::{ATTRIBUTES, ELEMENTS, SCHEMES, kept_style};

/// No page can forge a slot: its name is not on the allowlist, and a quote mark in an attribute is escaped.
const SLOT: &str = "trusted-slot";
const SLOT_START: &str = "<trusted-slot id=\"";
const SLOT_END: &str = "\"></trusted-slot>";

static SANITIZER: LazyLock<Builder> = LazyLock::new(|| {
    let mut builder = Builder::empty();
    builder
        .add_tags(ELEMENTS)
        .add_tags([SLOT, "input"])
        .add_generic_attributes(ATTRIBUTES)
        .add_generic_attributes(["style", "tabindex"])
        .add_tag_attributes("a", ["href", "name", "data-names-version"])
        .add_tag_attributes("audio", ["src"])
        .add_tag_attributes("img", ["src"])
        .add_tag_attributes("input", ["checked", "disabled"])
        .add_tag_attributes("source", ["src", "srcset"])
        .add_tag_attributes("video", ["src", "poster"])
        .attribute_filter(
            |_, name, value| if name == "style" { kept_style(value).map(Into::into) } else { Some(value.into()) },
        )
        .url_schemes(SCHEMES.iter().copied().collect())
        .link_rel(None);
    builder
});

/// Charts, mathematics and other markup of our own, which the allowlist would not pass.
#[derive(Default)]
pub(super) struct Trusted(Vec<String>);

impl Trusted {
    /// Writes an element to `html` that [`clean`] keeps, and [`restore`](Self::restore) replaces with `markup`.
    pub(super) fn hold(&mut self, markup: &str, html: &mut String) {
        html.extend([SLOT_START, &self.0.len().to_string(), SLOT_END]);
        self.0.push(markup.to_owned());
    }

    pub(super) fn restore(&self, cleaned: &str) -> String {
        let mut parts = cleaned.split(SLOT_START);
        let mut html = parts.next().unwrap_or_default().to_owned();
        for (number, rest) in parts.filter_map(|part| part.split_once(SLOT_END)) {
            html.extend(number.parse().ok().and_then(|number: usize| self.0.get(number)).map(String::as_str));
            html.push_str(rest);
        }
        html
    }
}

pub(super) fn clean(html: &str) -> String {
    SANITIZER.clean(html).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trusted_markup_gets_past_the_allowlist() {
        let (mut trusted, mut html) = (Trusted::default(), String::from("<p onclick=\"x()\"><svg></svg>"));
        trusted.hold("<math></math>", &mut html);
        html.push_str("<a href=\"javascript:x()\">link</a><script>x()</script>");
        assert_eq!(trusted.restore(&clean(&html)), "<p><math></math><a>link</a></p>");
    }
}
