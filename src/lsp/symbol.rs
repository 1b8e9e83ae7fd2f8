//! What stands under the cursor.

use std::sync::Arc;

use super::before_cursor::{code_before, dotted_name, table_of_key, visible_tables};
use super::snapshot::Snapshot;
use crate::diagnostic::{FileId, Span};
use crate::edit::{formula_at, is_name_letter};
use crate::formula::{Definition, Mention, Table, builtin_signatures, label_literal};
use crate::site::Resolved;
use crate::wiki::links::Lead;

pub(super) enum Symbol<'s> {
    Formula(&'s Definition),
    /// With the way to call it.
    Builtin(String),
    /// Its versions.
    Table(Vec<&'s Arc<Table>>),
    /// Those that have one key, each by its table and its place there.
    Rows(Vec<(&'s Arc<Table>, usize)>),
    /// A page, a part or another file.
    Link(Lead),
}

impl Snapshot {
    /// A name, or in a table's own file a row.
    pub(super) fn name_at(&self, file: FileId, offset: usize) -> Option<(Span, Symbol<'_>)> {
        let holds = |span: Span| (span.start as usize..=span.end as usize).contains(&offset);
        let Some((view, page_file)) = self.views.page_file(file) else {
            let program = &self.views.published.program;
            let table = program.tables().iter().find(|table| table.span.file == file)?;
            return Some(match (0..table.rows().len()).find(|&row| holds(table.row_span(row))) {
                Some(row) => (table.row_span(row), Symbol::Rows(vec![(table, row)])),
                None => (table.span, Symbol::Table(program.table_versions(&table.game, &table.name))),
            });
        };
        let (program, text, game) = (&view.program, view.loaded.sources.text(file), &page_file.game);
        let mention = view.mentions(&[page_file]).names.into_iter().rfind(|(span, _)| holds(*span));
        let (span, mention) = match mention {
            Some(found) => found,
            // A syntax error keeps the names beside it from being resolved.
            None => {
                let span = Span::new(file, word_at(text, offset));
                let (before, after) = text.split_at(span.end as usize);
                let word = &before[span.start as usize..];
                code_before(before).filter(|code| code.is_expression() && after.starts_with(['(', '[']))?;
                let name = dotted_name(before);
                let formula = program.formula_named(game, name).filter(|_| after.starts_with('('));
                let table = program.table(game, name).filter(|_| after.starts_with('['));
                match formula.map(Mention::Formula).or(table.map(|it| Mention::Table(it.id))) {
                    Some(mention) => (span, mention),
                    None if !after.starts_with('(') => return None,
                    None => return Some((span, Symbol::Builtin(builtin_signatures().find(|it| it.0 == word)?.1))),
                }
            }
        };
        let symbol = match mention {
            Mention::Formula(id) | Mention::Character(id) => Symbol::Formula(program.definition(id)),
            Mention::Table(id) => {
                let table = &program.tables()[id];
                Symbol::Table(program.table_versions(&table.game, &table.name))
            }
            Mention::Label => Symbol::Rows(Some(rows_of_label(view, game, span)).filter(|it| !it.is_empty())?),
        };
        Some((span, symbol))
    }

    /// A name or a link.
    pub(super) fn symbol_at(&self, file: FileId, offset: usize) -> Option<(Span, Symbol<'_>)> {
        self.name_at(file, offset).or_else(|| {
            let (view, page_file) = self.views.page_file(file)?;
            let around = page_file.written_links().filter(|it| (it.span.start..it.span.end).contains(&(offset as u32)));
            let link = around.max_by_key(|link| link.span.start)?;
            let lead = self.with_site(view, |site| site.context().links.leads().of(file, &link))?;
            Some((link.span, formula_at(&lead, &self.views).map_or(Symbol::Link(lead), Symbol::Formula)))
        })
    }
}

/// The rows whose key is the label at `span`: of the table that the text before it asks for, or else of any in `game`.
pub(super) fn rows_of_label<'v>(view: &'v Resolved, game: &str, span: Span) -> Vec<(&'v Arc<Table>, usize)> {
    let (before, written) = view.loaded.sources.text(span.file)[..span.end as usize].split_at(span.start as usize);
    let written = Some(written.trim_matches(['(', ')', ' ']))
        .filter(|it| it.len() > 1 && it.starts_with('"') && it.ends_with('"'));
    let Some(Ok(key)) = written.map(label_literal) else { return Vec::new() };
    let tables = match table_of_key(view, game, before.rsplit(['\n', '`']).next().unwrap_or(before)) {
        Some(table) => view.program.table_versions(&table.game, &table.name),
        None => visible_tables(&view.program, game).collect(),
    };
    tables
        .into_iter()
        .flat_map(|table| table.rows_of_key(&key).into_iter().map(move |row| (table, row as usize)))
        .collect()
}

fn word_at(text: &str, offset: usize) -> std::ops::Range<usize> {
    text[..offset].trim_end_matches(is_name_letter).len()
        ..text.len() - text[offset..].trim_start_matches(is_name_letter).len()
}
