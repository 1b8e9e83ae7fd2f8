//! Reads the text before the cursor without a tree, since what is being typed seldom parses.

use std::sync::Arc;

use crate::diagnostic::{Excerpt, FileId, Span};
use crate::edit::is_name_letter;
use crate::formula::{Definition, Program, Table, tokens};
use crate::site::Resolved;
use crate::wiki::markdown::{DirectiveKind, fenced_directive};

/// The directive around the cursor.
pub(super) struct OpenDirective<'t> {
    /// That of a block, which is `None` for an `include`.
    pub(super) block: Option<Option<DirectiveKind>>,
    /// Up to the cursor.
    pub(super) text: &'t str,
}

/// The directive that `before` ends in, though it may not be closed yet.
pub(super) fn code_before(before: &str) -> Option<OpenDirective<'_>> {
    let (line, mut open) = (last_line(before), None::<(&str, &str, usize)>);
    for written in before.split_inclusive('\n') {
        let end = written.as_ptr().addr() - before.as_ptr().addr() + written.len();
        let bare = written.trim_start_matches([' ', '\t', '>', '-']);
        let info = bare.trim_start_matches(['`', '~']);
        let fence = Some(&bare[..bare.len() - info.len()]).filter(|fence| fence.len() >= 3 && written.ends_with('\n'));
        match (fence, open) {
            (Some(fence), None) if !info.contains('`') => open = Some((fence, info, end)),
            (Some(fence), Some((opening, ..))) if fence.starts_with(opening) && info.trim().is_empty() => open = None,
            _ => {}
        }
    }
    if let Some((_, info, start)) = open {
        return Some(OpenDirective { block: Some(fenced_directive(info)?), text: &before[start..] });
    }
    let inline = line.rsplit_once('`').filter(|(earlier, _)| earlier.matches('`').count() % 2 == 0);
    let inline = inline.and_then(|(_, code)| code.strip_prefix("= "));
    let section = line.strip_prefix(":::").map(|it| it.trim_start_matches([':', ' ']));
    let section = section.filter(|it| it.starts_with("if ") || it.starts_with("for "));
    let each = line.strip_prefix("each: ").filter(|_| before.starts_with("---") && !before.contains("\n---"));
    inline.or(section).or(each).map(|text| OpenDirective { block: None, text })
}

impl<'t> OpenDirective<'t> {
    pub(super) fn line(&self) -> &'t str {
        last_line(self.text)
    }

    /// Whether the cursor is outside comments and labels.
    pub(super) fn is_expression(&self) -> bool {
        self.open_label().is_none() && !self.line().split('"').step_by(2).any(|code| code.contains("//"))
    }

    /// What follows a quote mark that is not closed.
    pub(super) fn open_label(&self) -> Option<&'t str> {
        let line = self.line();
        let quotes = line.match_indices('"').filter(|&(at, _)| !line[..at].ends_with('\\')).enumerate();
        quotes.last().filter(|(nth, _)| nth % 2 == 0).map(|(_, (at, _))| &line[at + 1..])
    }
}

/// Without its indentation and quote marks.
pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default().trim_start_matches([' ', '\t', '>'])
}

pub(super) fn visible_tables<'p>(program: &'p Program, game: &str) -> impl Iterator<Item = &'p Arc<Table>> {
    program.tables().iter().filter(move |table| table.error.is_none() && [game, ""].contains(&&*table.game))
}

/// The `name` or `game.name` that `text` ends with.
pub(super) fn dotted_name(text: &str) -> &str {
    let name = &text[text.trim_end_matches(|letter| is_name_letter(letter) || letter == '.').len()..];
    name.rsplit("..").next().unwrap_or(name)
}

/// In the default version, or else in the last that has it.
pub(super) fn any_table<'p>(program: &'p Program, game: &str, name: &str) -> Option<&'p Arc<Table>> {
    program.table(game, name).or_else(|| program.table_versions(game, name).pop())
}

/// The table of which a key comes after `head`: within its brackets, or for a parameter that has it as its domain.
pub(super) fn table_of_key<'v>(view: &'v Resolved, game: &str, head: &str) -> Option<&'v Arc<Table>> {
    if let Some(table) = head.trim_end().strip_suffix('[') {
        return any_table(&view.program, game, dotted_name(table));
    }
    let (called, arguments) = open_call(&view.program, game, head)?;
    let parameter = match arguments.last()?.trim() {
        "" => called.parameters.get(arguments.len() - 1),
        named => called.parameters.iter().find(|it| Some(&*it.name) == named.strip_suffix('=').map(str::trim_end)),
    };
    let Span { file, start, end } = parameter?.domain.as_ref()?.span;
    any_table(&view.program, &called.game, &view.loaded.sources.text(file)[start as usize..end as usize])
}

/// The formula whose arguments `head` ends in, and those so far.
pub(super) fn open_call<'p, 'h>(
    program: &'p Program,
    game: &str,
    head: &'h str,
) -> Option<(&'p Definition, Vec<&'h str>)> {
    let (name, inside) = head.split_at(unclosed(head)?);
    let (called, inside) = (program.formula_named(game, dotted_name(name))?, inside.strip_prefix('(')?);
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for token in tokens(&Excerpt::new(FileId::default(), 0, inside)) {
        match &inside[token.bytes.clone()] {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "," if depth == 0 => {
                arguments.push(&inside[std::mem::replace(&mut start, token.bytes.end)..token.bytes.start])
            }
            _ => {}
        }
    }
    arguments.push(&inside[start..]);
    Some((program.definition(called), arguments))
}

/// Where the innermost bracket stands that `text` leaves open.
pub(super) fn unclosed(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for token in tokens(&Excerpt::new(FileId::default(), 0, text)) {
        match &text[token.bytes.clone()] {
            "(" | "[" | "{" => open.push(token.bytes.start),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}
