//! Titles, descriptions, labels and headings, where `{…}` fills in numbers.

use rustc_hash::FxHashMap;

use super::versions::counterparts;
use super::{Change, ChangeStatus, Difference, RevisionResults};
use crate::diagnostic::Span;
use crate::wiki::routes::Page;

pub(super) fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '−'));
    words.map(|word| word.trim_matches('.')).filter(|word| word.contains(|c: char| c.is_ascii_digit()))
}

/// Whether `{…}` filled in something else. Rewording moves no number, so an edited text counts only if its numbers differ.
pub(super) fn is_filled_in_otherwise([old_source, new_source]: [&str; 2], [old, new]: [&str; 2]) -> bool {
    if old_source == new_source {
        old != new
    } else {
        old_source.contains('{') && new_source.contains('{') && numbers(old).ne(numbers(new))
    }
}

/// A text of a page that has no directive of its own.
struct FilledText<'a> {
    page: &'a Page,
    kind: &'static str,
    span: Span,
    source: &'a str,
    text: String,
}

fn filled<'a>(side: &RevisionResults<'a>) -> impl Iterator<Item = FilledText<'a>> {
    let in_front_matter = side.pages.iter().filter(|page| page.row.is_some()).flat_map(|&page| {
        let (front, description) = (&page.file.front, page.description.as_deref().unwrap_or_default());
        let both = [("title", &front.title, page.title.as_str()), ("description", &front.description, description)];
        both.into_iter().filter_map(move |(kind, source, text)| {
            let source = source.as_ref()?;
            Some(FilledText { page, kind, span: source.whole(), source: source.text(), text: text.to_owned() })
        })
    });
    in_front_matter.chain(side.headings.iter().map(|&(page, fills)| FilledText {
        page,
        kind: "headings",
        span: Span::new(page.file.file, 0..0),
        source: "{…}",
        text: fills.join(", "),
    }))
}

/// Two pages are compared if they have the same path and language, and a version in common.
pub(super) fn changes<'a>([old, new]: [&RevisionResults<'a>; 2]) -> Vec<Change<'a>> {
    let mut earlier = FxHashMap::default();
    let key = |page: &'a Page, kind, version| (&page.path, &page.language().folder, kind, version);
    for FilledText { page, kind, source, text, .. } in filled(old) {
        earlier
            .extend(counterparts(page, old, new).into_iter().map(|at| (key(page, kind, at), (source, text.clone()))));
    }
    let change = |FilledText { page, kind, span, source, text }: FilledText<'a>| {
        let (old_source, old_text) = earlier.get(&key(page, kind, counterparts(page, new, new)[0]))?;
        is_filled_in_otherwise([old_source, source], [old_text, &text]).then(|| Change {
            page,
            span,
            path: new.sources.path(span.file),
            line: new.sources.line(span),
            kind,
            label: None,
            expression: source.to_owned(),
            scope: String::new(),
            status: ChangeStatus::Changed,
            differences: vec![Difference::of_texts("", old_text, text)],
        })
    };
    filled(new).filter_map(change).collect()
}
