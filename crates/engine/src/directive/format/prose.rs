//! An infobox's `text` line: words with `[[links]]`, `![[images]]`, `[links](https://…)` and `<br>`.

use std::sync::Arc;

use super::{Formatted, Link, Markup, Name};
use crate::words::Phrase;

impl Formatted {
    pub(in crate::directive) fn of_prose(text: &str) -> Self {
        let text = text.replace("<br>", "\n");
        let (mut names, mut plain, mut rest) = (Vec::new(), String::new(), text.as_str());
        while let Some(letter) = rest.chars().next() {
            if let Some((name, after)) = link(rest) {
                names.extend([Name { text: Phrase::typed(std::mem::take(&mut plain)), link: None }, name]);
                rest = after;
            } else {
                plain.push(letter);
                rest = &rest[letter.len_utf8()..];
            }
        }
        names.push(Name { text: Phrase::typed(plain), link: None });
        let words = names.iter().filter(|name| !matches!(name.link, Some(Link::Image(_))));
        let words = Self::words(Phrase::typed(words.map(|name| &*name.text).collect::<String>()));
        Self { markup: Some(Arc::new(Markup::Prose(names))), ..words }
    }
}

/// The link that `text` starts with, and what follows it.
fn link(text: &str) -> Option<(Name, &str)> {
    let (is_image, text) = text.strip_prefix('!').map_or((false, text), |text| (true, text));
    let (is_double, text) =
        text.strip_prefix("[[").map(|it| (true, it)).or(text.strip_prefix('[').map(|it| (false, it)))?;
    let (inner, rest) = text.split_at(text.find(['[', ']'])?);
    if is_double {
        let (target, shown) = inner.split_once('|').unwrap_or((inner, inner));
        let target = Some(target.trim().to_owned()).filter(|target| !target.is_empty())?;
        let (shown, link) = if is_image { (inner, Link::Image(target)) } else { (shown.trim(), Link::Page(target)) };
        return Some((Name { text: Phrase::typed(shown), link: Some(link) }, rest.strip_prefix("]]")?));
    }
    let rest =
        rest.strip_prefix("](").filter(|it| !is_image && (it.starts_with("https://") || it.starts_with("http://")))?;
    let mut depth = 0;
    let is_end = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth < 0 || letter == ' '
    };
    let (address, rest) = rest.split_at(rest.find(is_end)?);
    Some((Name { text: Phrase::typed(inner), link: Some(Link::Web(address.to_owned())) }, rest.strip_prefix(')')?))
}
