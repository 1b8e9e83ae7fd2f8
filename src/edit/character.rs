//! What a character needs beyond a constant: its block, and the name under which readers have stored it.

use super::Edits;
use crate::diagnostic::{Excerpt, Span};
use crate::directive::Kind;
use crate::formula::Definition;
use crate::site::Resolved;
use crate::wiki::markdown::DirectiveKind;

/// The text of the `character` block that makes a definition, if one does.
pub(crate) fn character_block<'v>(view: &'v Resolved, definition: &Definition) -> Option<&'v Excerpt> {
    let directives = view.loaded.file(definition.span.file).document.outline.directives.iter();
    let mut blocks = directives.filter(|it| it.kind == DirectiveKind::Computed(Kind::Character)).map(|it| &it.text);
    blocks.find(|block| (block.whole().start..block.whole().end).contains(&definition.span.start))
}

/// Readers' saved inputs and links go by a character's name unless it has a `remember` line, so `renamed` gets one.
/// So do its namesakes in other games, which are stored with their games' names only as long as there are several.
pub(super) fn keep_stored_name(published: &Resolved, renamed: &Definition, edits: &mut Edits) {
    let is_remember = |line: &str| line.split_once(':').is_some_and(|(key, _)| key.trim() == "remember");
    let goes_by_name = |it: &&Definition| character_block(published, it).is_some_and(|it| !it.lines().any(is_remember));
    let all = Vec::from_iter(published.program.definitions().filter(|it| it.name == renamed.name).filter(goes_by_name));
    if all.iter().all(|character| character.id != renamed.id) {
        return;
    }
    for character in &all {
        let (Span { file, end, .. }, sources) = (character.span, &published.loaded.sources);
        let (before, after) = sources.text(file).split_at(end as usize);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let margin = &line[..line.find("name").unwrap_or(0)];
        let stored = if all.len() > 1 { character.qualified_name() } else { character.name.clone() };
        let at = before.len() + after.find('\n').unwrap_or(after.len());
        edits.replace(sources, Span::new(file, at..at), format!("\n{margin}remember: {stored}"));
    }
}
