//! The `style` attribute: whether it hides its element, and which of its declarations are kept.

/// None of these can move an element over the theme.
#[rustfmt::skip]
const KEPT: &[&str] = &[
    "background", "background-color", "color", "float", "font-weight", "text-align", "text-decoration",
    "text-decoration-line", "vertical-align", "width",
];
/// Any other function, such as `url(…)`, might load something.
const FUNCTIONS: &[&str] = &["rgb", "rgba", "hsl", "hsla", "linear-gradient"];

/// Each property with its value, in lower case.
fn declarations(style: &str) -> impl Iterator<Item = (String, String)> {
    style.split(';').filter_map(|rule| {
        let (property, value) = rule.split_once(':')?;
        let value = value.split('!').next().unwrap_or_default();
        Some((property.trim().to_ascii_lowercase(), value.trim().to_ascii_lowercase()))
    })
}

pub(super) fn hides(style: &str) -> bool {
    declarations(style).any(|(property, value)| match (property.as_str(), value.as_str()) {
        ("display", "none") | ("visibility" | "content-visibility", "hidden" | "collapse") => true,
        ("opacity" | "font-size", size) => {
            size.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse() == Ok(0.0)
        }
        _ => false,
    })
}

pub(crate) fn kept_style(style: &str) -> Option<String> {
    let is_plain = |value: &str| {
        let mut calls = value.match_indices('(').map(|(at, _)| value[..at].rsplit([' ', ',', '(']).next());
        value.chars().all(|c| c.is_ascii_alphanumeric() || " #%.,-/()".contains(c))
            && calls.all(|name| name.is_some_and(|name| FUNCTIONS.contains(&name)))
    };
    let kept = declarations(style).filter(|(property, value)| KEPT.contains(&property.as_str()) && is_plain(value));
    let kept: Vec<String> = kept.map(|(property, value)| format!("{property}: {value}")).collect();
    (!kept.is_empty()).then(|| kept.join("; "))
}
