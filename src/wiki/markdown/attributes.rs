//! The attributes that other tools add to Markdown: `![alt|200](a.png)`, `{ width=200 }`, `{#id}`; and MkDocs's icons.

use super::Element;

/// An attribute list is short, and each image may be followed by a brace that is never closed.
const LONGEST_LIST: usize = 500;
const KNOWN: [&str; 12] =
    ["align", "alt", "class", "download", "height", "id", "loading", "rel", "style", "target", "title", "width"];

/// `alt` is the image's description as written. `![[a.png|200]]` has only a size, and then `unnamed` describes it.
pub(super) fn described(alt: &str, unnamed: Option<&str>) -> Element {
    let (words, size) = match (alt.rsplit_once('|'), unnamed) {
        (Some((words, size)), _) => (words.trim_end(), size.trim()),
        (None, Some(name)) => (name, alt.trim()),
        (None, None) => (alt, ""),
    };
    let (width, height) = size.split_once('x').map_or((size, None), |(width, height)| (width, Some(height)));
    if !is_pixels(width) || !height.is_none_or(is_pixels) {
        return Element::new("img").with("alt", alt.to_owned());
    }
    let image = Element::new("img").with("alt", words.to_owned()).with("width", width.to_owned());
    height.into_iter().fold(image, |image, height| image.with("height", height.to_owned()))
}

pub(super) fn is_pixels(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads the attribute list that `rest` starts with, and gives its length. Of its attributes, only those that size or
/// align an image are kept.
pub(super) fn attribute_list(rest: &str, element: &mut Element) -> Option<usize> {
    let list = rest.strip_prefix('{')?;
    let length = list.bytes().take(LONGEST_LIST).take_while(|&byte| byte != b'\n').position(|byte| byte == b'}')?;
    let attributes = attributes(list[..length].trim_start_matches(':')).filter(|found| !found.is_empty())?;
    // In a game's notes, `{hp=20}` is text.
    let is_known = |key: &str| key.starts_with(['.', '#']) || key.contains('-') || KNOWN.contains(&key);
    if !attributes.iter().any(|(key, _)| is_known(key)) {
        return None;
    }
    for (key, value) in attributes {
        let value = value.trim_end_matches("px");
        let key = match key {
            "width" if is_pixels(value.trim_end_matches('%')) => "width",
            "height" if is_pixels(value) => "height",
            "align" if matches!(value, "left" | "right") => "align",
            _ => continue,
        };
        if element.name == "img" && element.get(key).is_none() {
            element.attributes.push((key, super::Attribute::Text(value.to_owned().into())));
        }
    }
    Some(length + 2)
}

/// Splits `Critical hits {#crits}` into the length of its words and its id. Classes and options may go with the id.
pub(super) fn heading_id(text: &str) -> Option<(usize, &str)> {
    let (words, list) = text.trim_end().strip_suffix('}')?.rsplit_once('{')?;
    // MDX takes braces for code, unless they hold a comment.
    let list = list.trim_start_matches(':').trim().trim_start_matches("/*").trim_end_matches("*/");
    let mut ids = attributes(list)?
        .into_iter()
        .filter_map(|(key, value)| key.strip_prefix('#').or((key == "id").then_some(value)));
    Some((words.trim_end().len(), ids.find(|id| !id.is_empty())?))
}

/// Whether `text` is only a list such as `{ .wide }`, which MkDocs takes on the last line of a block.
pub(super) fn is_class_list(text: &str) -> bool {
    let starts_with_class = text.trim_start_matches(['{', ':', ' ']).starts_with('.');
    starts_with_class && attribute_list(text, &mut Element::new("p")) == Some(text.len())
}

/// Takes off an icon such as `:material-cog:` that adorns the words after it. A tick or a cross says something, and stays.
pub(super) fn without_icon(text: &str) -> Option<&str> {
    let (name, rest) = text.strip_prefix(':')?.split_once(':')?;
    let mut words = name.split('-');
    let is_icon =
        matches!(words.next(), Some("material" | "octicons" | "fontawesome" | "simple")) && name.contains('-');
    let adorns = is_icon && !name.contains(' ') && !words.any(|word| matches!(word, "check" | "close" | "x" | "xmark"));
    rest[attribute_list(rest, &mut Element::new("span")).unwrap_or(0)..].strip_prefix(' ').filter(|_| adorns)
}

/// Gives nothing where the braces hold ordinary words. The declarations of a `style` count as attributes.
fn attributes(mut list: &str) -> Option<Vec<(&str, &str)>> {
    let mut found = Vec::new();
    loop {
        list = list.trim_start_matches([' ', ',', ';']);
        let (word, rest) = list.split_at(list.find([' ', '=']).unwrap_or(list.len()));
        let Some(rest) = rest.strip_prefix('=') else {
            match word {
                "" => return Some(found),
                _ if word.starts_with(['.', '#']) => found.push((word, "")),
                _ => return None,
            }
            list = rest;
            continue;
        };
        let quoted = ['"', '\''].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
        let (value, rest) = quoted.or(rest.split_once([' ', ','])).unwrap_or((rest, ""));
        found.push((word, value));
        if word == "style" {
            let rules = value.split(';').filter_map(|rule| rule.split_once(':'));
            found.extend(rules.map(|(key, value)| (key.trim(), value.trim())));
        }
        list = rest;
    }
}
