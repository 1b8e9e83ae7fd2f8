//! The title and description of a row's page, where `{…}` fills in numbers.

use rustc_hash::FxHashMap;

use super::{Change, Difference, Side, Status};
use crate::diagnostic::Excerpt;
use crate::wiki::routes::Page;

/// Only where the front matter reads the same on both sides, since rewording moves no number.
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
            let is_same_template = |template: &&Excerpt| old_template.map(Excerpt::text) == Some(template.text());
            let Some(template) = template.filter(is_same_template).filter(|_| text != old_text) else { continue };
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
