//! Titles, descriptions, labels and headings, where `{…}` fills in numbers.

use rustc_hash::FxHashMap;

use super::{Change, Difference, Side, Status};
use crate::diagnostic::{Excerpt, Span};
use crate::wiki::routes::Page;

/// Whether `{…}` filled in something else. Rewording moves no number, so an edited text counts only if its numbers differ.
pub(super) fn is_filled_in_otherwise([old_source, new_source]: [&str; 2], [old, new]: [&str; 2]) -> bool {
    fn numbers(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '−'));
        words.map(|word| word.trim_matches('.')).filter(|word| word.contains(|c: char| c.is_ascii_digit()))
    }
    if old_source == new_source {
        old != new
    } else {
        old_source.contains('{') && new_source.contains('{') && numbers(old).ne(numbers(new))
    }
}

/// One change for each page whose headings are filled in with other values.
pub(super) fn of_headings<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<Change<'a>> {
    let earlier: FxHashMap<&str, &[String]> =
        old.headings.iter().map(|&(page, fills)| (&*page.output, fills)).collect();
    let change = |&(page, fills): &(&'a Page, &'a [String])| {
        let before = earlier.get(&*page.output).filter(|before| **before != fills)?;
        let span = Span::new(page.file.file, 0..0);
        Some(Change {
            page,
            span,
            path: new.sources.path(span.file),
            line: 1,
            kind: "headings",
            title: None,
            label: None,
            expression: "{…}".to_owned(),
            scope: String::new(),
            status: Status::Changed,
            differences: vec![Difference::of_texts("", before.join(", "), fills.join(", "))],
        })
    };
    new.headings.iter().filter_map(change).collect()
}

pub(super) fn changes<'a, K: std::hash::Hash + Eq>(
    old: &Side<'a>,
    new: &Side<'a>,
    identity: fn(&'a Page) -> K,
) -> Vec<Change<'a>> {
    let earlier: FxHashMap<K, &Page> = old.pages.iter().map(|&page| (identity(page), page)).collect();
    let mut changes = Vec::new();
    for &page in new.pages.iter().filter(|page| page.row.is_some()) {
        let Some(before) = earlier.get(&identity(page)) else { continue };
        for ((kind, template, text), (_, old_template, old_text)) in texts(page).into_iter().zip(texts(before)) {
            let (Some(old_template), Some(template)) = (old_template, template) else { continue };
            if !is_filled_in_otherwise([old_template.text(), template.text()], [old_text, text]) {
                continue;
            }
            let span = template.whole();
            changes.push(Change {
                page,
                span,
                path: new.sources.path(span.file),
                line: new.sources.line(span),
                kind,
                title: None,
                label: None,
                expression: template.text().to_owned(),
                scope: String::new(),
                status: Status::Changed,
                differences: vec![Difference::of_texts("", old_text, text)],
            });
        }
    }
    changes
}

fn texts(page: &Page) -> [(&'static str, Option<&Excerpt>, &str); 2] {
    let front = &page.file.front;
    [
        ("title", front.title.as_ref(), &page.title),
        ("description", front.description.as_ref(), page.description.as_deref().unwrap_or_default()),
    ]
}
