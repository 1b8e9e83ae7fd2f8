//! The sizes that other tools give an image: `![alt|200x100](a.png)` and `![alt](a.png){ width=200 }`.

use super::Element;

/// An attribute list is short, and each image may be followed by a brace that is never closed.
const LONGEST_LIST: usize = 500;

/// `alt` is the image's description as written. `![[a.png|200]]` has only a size, and then `unnamed` describes it.
pub(super) fn described<'a>(alt: &str, unnamed: Option<&str>) -> Element<'a> {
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

fn is_pixels(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads the attribute list that `rest` starts with, and gives its length. Of its attributes, only those that size or
/// align an image are kept.
pub(super) fn attribute_list<'a>(rest: &str, element: &mut Element<'a>) -> Option<usize> {
    let list = rest.strip_prefix('{')?;
    let length = list.bytes().take(LONGEST_LIST).take_while(|&byte| byte != b'\n').position(|byte| byte == b'}')?;
    let attributes = attributes(list[..length].trim_start_matches(':')).filter(|found| !found.is_empty())?;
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
