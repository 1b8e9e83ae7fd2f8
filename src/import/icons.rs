//! An icon whose file the old wiki lacks may be the only word for something, such as the currency of a price.
//! It gets a stand-in, which shows its name.

use super::html::HtmlNode;
use super::passage::PassageKind::*;
use super::passage::{OldPassage, Purpose, visit, words};
use crate::wiki::path::stem;
use crate::wiki::text::{escape, shorten};

/// In pixels.
const LARGEST: u32 = 64;

/// From the link that stands in a missing picture's place. Nothing for a larger picture.
pub(super) fn missing(link: &HtmlNode) -> Option<OldPassage> {
    let size = |key| link.find(&|node| node.has(key))?.get(key).parse().ok();
    let (size, text) = (size("data-width").max(size("data-height")), link.text().replace('_', " "));
    let name = stem(text.rsplit([':', '/']).next()?).split(' ').filter(|word| !word.eq_ignore_ascii_case("icon"));
    let name: Vec<&str> = name.collect();
    size.map_or(name.len() <= 2, |size: u32| size <= LARGEST).then(|| MissingIcon(shorten(&name.join(" "))).alone())
}

/// As an SVG, which can be read on a light page and on a dark one.
pub(super) fn stand_in(name: &str) -> String {
    let width = 8 + name.chars().map(|c| if c < '\u{2e80}' { 8 } else { 13 }).sum::<usize>();
    format!(include_str!("icon.svg"), width = width, name = escape(name))
}

/// Keeps the icons that stand beside a number, within a sentence or alone in a cell, unless the text names them too.
/// `row` is the text of a row, within a cell of it that has none.
pub(super) fn drop_idle(passages: &mut Vec<OldPassage>, row: Option<&str>) {
    let is_telling = |at: usize, name: String| {
        let (before, after) = (beside(passages[..at].iter().rev()), beside(passages[at + 1..].iter()));
        let (last, next) =
            (before.rsplit(' ').take(3).collect::<Vec<_>>(), after.split(' ').take(3).collect::<Vec<_>>());
        let is_number = |word: &str| word.contains(char::is_numeric) && word.matches(char::is_alphabetic).count() < 2;
        let is_in_sentence = before.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase);
        let near = row.map_or_else(|| [&last[..], &next].concat().join(" "), str::to_owned).to_lowercase();
        let is_named = name.to_lowercase().split(' ').any(|word| word.len() > 2 && near.contains(word));
        !is_named && (row.is_some() || is_number(last[0]) || is_number(next[0]) || is_in_sentence)
    };
    let kept = (0..passages.len()).map(|at| name(&passages[at]).is_none_or(|name| is_telling(at, name)));
    let mut kept = kept.collect::<Vec<_>>().into_iter();
    passages.retain(|_| kept.next() == Some(true));
    let text = matches!(passages.first(), Some(OldPassage { kind: Cell { .. }, .. })).then(|| words(passages));
    for passage in passages.iter_mut().filter(|passage| name(passage).is_none()) {
        let is_cell = matches!(passage.kind, Cell { columns: 1, .. } | Group(Purpose::Label | Purpose::Value));
        let is_wordless_cell = is_cell && words(&passage.children).is_empty();
        drop_idle(&mut passage.children, if is_wordless_cell { text.as_deref().or(Some("")) } else { row });
    }
}

/// Of an icon, with any links and styles around it.
fn name(passage: &OldPassage) -> Option<String> {
    let (passage, mut name) = (Some(std::slice::from_ref(passage)).filter(|it| !it[0].kind.is_block())?, None);
    visit(passage, &mut |it| name = if let MissingIcon(own) = &it.kind { Some(own.clone()) } else { name.take() });
    name.filter(|_| words(passage).is_empty())
}

/// The nearest words of the same line.
fn beside<'p>(passages: impl Iterator<Item = &'p OldPassage>) -> String {
    let line = passages.take(4).take_while(|it| !it.kind.is_block() && it.kind != Break);
    line.map(|it| words(std::slice::from_ref(it))).find(|text| !text.is_empty()).unwrap_or_default()
}
