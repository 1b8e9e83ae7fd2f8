//! GitHub's wiki: its emoji codes, and its double brackets, which have the text first and may hold an image or an address.

use crate::wiki::markdown::attributes::{attribute_list, is_pixels};
use crate::wiki::markdown::builder::TreeBuilder;
use crate::wiki::markdown::{Element, LinkKind, Piece, scheme};

pub(crate) struct WikiLink<'a> {
    /// A link or an image, still without its address.
    pub(crate) element: Element,
    pub(crate) kind: LinkKind,
    pub(crate) target: &'a str,
    /// Markdown, which starts right after the brackets.
    pub(crate) text: &'a str,
}

/// Gives nothing for `[[Page]]`, which means the same in every dialect.
pub(crate) fn link(written: &str) -> Option<WikiLink<'_>> {
    let inner = written.strip_prefix("[[")?.strip_suffix("]]")?;
    let (first, second) = inner.split_once('|').unwrap_or((inner, ""));
    // In a table, the bar has a backslash.
    let (text, second) = (first.strip_suffix('\\').unwrap_or(first), second.trim());
    if is_image(text.trim()) {
        return Some(WikiLink { element: image(second), kind: LinkKind::Image, target: text.trim(), text: "" });
    }
    let target = if second.is_empty() { text.trim() } else { second };
    let is_address = scheme(target).is_some() && (target.contains("://") || target.starts_with("mailto:"));
    let kind = if is_address { LinkKind::Address } else { LinkKind::Wiki };
    (is_address || !second.is_empty()).then(|| WikiLink { element: Element::new("a"), kind, target, text })
}

/// `options` is a description, or a list such as `alt=The map, width=200px`.
fn image(options: &str) -> Element {
    let pairs = options.split([',', '|']).filter_map(|option| option.trim_end_matches('\\').split_once('='));
    let option = |wanted| pairs.clone().find(|(key, _)| key.trim() == wanted).map(|(_, value)| value.trim());
    let alt = option("alt").or(Some(options).filter(|words| !words.contains('='))).unwrap_or_default();
    let size =
        |key| Some((key, option(key)?.trim_end_matches("px"))).filter(|(_, it)| is_pixels(it.trim_end_matches('%')));
    let sizes = ["width", "height"].into_iter().filter_map(size);
    sizes.fold(Element::new("img").with("alt", alt.to_owned()), |image, (key, size)| image.with(key, size.to_owned()))
}

fn is_image(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default();
    mime_guess::from_path(path).first_raw().is_some_and(|kind| kind.starts_with("image/"))
}

/// `code` is with its colons.
pub(crate) fn emoji(code: &str) -> Option<&'static str> {
    emojis::get_by_shortcode(code.strip_prefix(':')?.strip_suffix(':')?).map(emojis::Emoji::as_str)
}

/// Hands the text between the emoji codes to `words`. `1:100:5` and an address hold none.
pub(crate) fn text_with_emoji(text: &str, builder: &mut TreeBuilder, words: impl Fn(&str, &mut TreeBuilder)) {
    let (mut done, is_code) = (0, builder.innermost(&["code", "pre"]).is_some());
    for (start, _) in text.match_indices(':').filter(|_| !is_code) {
        let end = text[start + 1..].find(':').map_or(start, |length| start + length + 2);
        let is_apart = !text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
        if start >= done && is_apart && emoji(&text[start..end]).is_some() {
            words(&text[done..start], builder);
            builder.text(&text[start..end]);
            if let Some(Piece::Text { start, length }) = builder.tree.pieces.pop() {
                builder.push(Piece::Emoji { start, length });
            }
            // MkDocs may style it.
            done = end + attribute_list(&text[end..], &mut Element::new("span")).unwrap_or(0);
        }
    }
    words(&text[done..], builder);
}
