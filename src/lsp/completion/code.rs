//! What may come next in a directive: keys, formulas, parameters, tables, columns and the keys of rows.

use std::sync::Arc;

use lsp_types::{CompletionItem, CompletionItemKind as ItemKind, Documentation};

use super::{Offer, OpenDirective, item};
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::{Kind, key_names, suffix_names};
use crate::edit::{character_block, is_name_letter};
use crate::formula::{Definition, Program, Table, TokenKind, Value, builtin_signatures, tokens};
use crate::lsp::before_cursor::{any_table, dotted_name, open_call, table_of_key, unclosed, visible_tables};
use crate::site::Resolved;
use crate::wiki::PageFile;
use crate::wiki::markdown::DirectiveKind;

struct Completer<'a> {
    program: &'a Program,
    view: &'a Resolved,
    file: &'a PageFile,
    /// The file up to the cursor.
    before: &'a str,
    code: &'a OpenDirective<'a>,
}

pub(super) fn offer<'t>(view: &Resolved, file: &PageFile, before: &str, code: &OpenDirective<'t>) -> Option<Offer<'t>> {
    let (completer, line) = (Completer { program: &view.program, view, file, before, code }, code.line());
    if let Some(typed) = code.open_label() {
        let table = table_of_key(view, &file.game, &code.text[..code.text.len() - typed.len() - 1])?;
        let unquoted = |key: String| Some(key.strip_prefix('"')?.strip_suffix('"')?.to_owned());
        let items = keys(table).filter_map(unquoted).map(|key| item(key, ItemKind::VALUE, &table.name));
        return Some(Offer { typed, items: items.collect() });
    }
    let (head, typed) = code.text.split_at(code.text.trim_end_matches(is_name_letter).len());
    let items = match code.block {
        _ if !code.is_expression() || typed.starts_with(|letter: char| letter.is_ascii_digit()) => return None,
        Some(Some(DirectiveKind::Computed(kind))) if line == typed => completer.block_keys(Some(kind), head),
        Some(None) if line == typed => completer.block_keys(None, head),
        _ if ["title:", "axis:", "says:", "source:", "stated:"].iter().any(|key| line.starts_with(key))
            && line.rfind('{') <= line.rfind('}') =>
        {
            return None;
        }
        _ if head.ends_with("def ") => return None,
        _ if head.ends_with(" as ") => suffix_names().into_iter().map(|it| item(it, ItemKind::KEYWORD, "")).collect(),
        _ if head.ends_with('.') && !head.ends_with("..") => completer.members(&head[..head.len() - 1]),
        _ if line.starts_with("character:") || line.starts_with("show:") => {
            let is_formula = matches!(code.block, Some(Some(DirectiveKind::Formula { .. })));
            let named = view.program.definitions().filter(|it| is_formula || character_block(view, it).is_some());
            let name = |it: &Definition| if it.game == file.game { it.name.clone() } else { it.qualified_name() };
            named.map(|it| item(name(it), ItemKind::FUNCTION, "")).collect()
        }
        _ => completer.names(head),
    };
    Some(Offer { typed, items })
}

impl<'a> Completer<'a> {
    /// An indented line may also go on with the one above.
    fn block_keys(&self, kind: Option<Kind>, head: &str) -> Vec<CompletionItem> {
        let key =
            |name| CompletionItem { insert_text: Some(format!("{name}: ")), ..item(name, ItemKind::PROPERTY, "") };
        let more = if head.ends_with("  ") { self.names(head) } else { Vec::new() };
        key_names(kind).into_iter().map(key).chain(more).collect()
    }

    fn names(&self, head: &str) -> Vec<CompletionItem> {
        let (game, mut items) = (&self.file.game, Vec::new());
        if let Some(table) = table_of_key(self.view, game, head) {
            items.extend(keys(table).map(|key| item(key, ItemKind::VALUE, &table.name)));
        }
        if let Some((called, _)) = open_call(self.program, game, head).filter(|_| head.trim_end().ends_with(['(', ',']))
        {
            let named = |name: &str| item(format!("{name} = "), ItemKind::FIELD, signature(called));
            items.extend(called.parameters.iter().map(|parameter| named(&parameter.name)));
        }
        items.extend(self.local_names(head).into_iter().map(|name| item(name, ItemKind::VARIABLE, "")));
        let data = self.code.text.lines().find_map(|line| self.table(line.trim().strip_prefix("data:")?.trim()));
        items.extend(data.into_iter().flat_map(columns));
        items.extend([game, ""].into_iter().flat_map(|game| self.of_game(game)));
        let games =
            self.program.definitions().map(|it| &it.game).chain(self.program.tables().iter().map(|it| &it.game));
        items.extend(
            games.filter(|it| !it.is_empty() && *it != game).map(|game| item(game, ItemKind::MODULE, "a game")),
        );
        items.extend(builtin_signatures().map(|(name, usage)| item(name, ItemKind::FUNCTION, usage.trim_matches('`'))));
        items
    }

    fn of_game(&self, game: &str) -> Vec<CompletionItem> {
        let formula = |it: &Definition| CompletionItem {
            documentation: Some(it.doc.clone()).filter(|doc| !doc.is_empty()).map(Documentation::String),
            ..item(&it.name, if it.is_constant { ItemKind::CONSTANT } else { ItemKind::FUNCTION }, signature(it))
        };
        let tables = visible_tables(self.program, game).filter(|table| table.game == game);
        let formulas = self.program.definitions().filter(|it| it.game == game).map(formula);
        formulas.chain(tables.map(|table| item(&table.name, ItemKind::STRUCT, "a table"))).collect()
    }

    /// What may follow the dot after `head`. Where its table is not plain from the text, any column may.
    fn members(&self, head: &str) -> Vec<CompletionItem> {
        let name = dotted_name(head);
        let named = self.program.formula_named(&self.file.game, name).map(|id| self.program.definition(id));
        if let Some(block) = named.and_then(|named| character_block(self.view, named)) {
            return block.lines().filter_map(field).collect();
        }
        let table = match head.strip_suffix(']') {
            Some(inside) => unclosed(inside).and_then(|at| self.table(dotted_name(&inside[..at]))),
            None => self.table_of_row(name),
        };
        match (table, if name.is_empty() { Vec::new() } else { self.of_game(name) }) {
            (Some(table), _) => columns(table).collect(),
            (None, of_game) if !of_game.is_empty() => of_game,
            (None, _) => visible_tables(self.program, &self.file.game).flat_map(columns).collect(),
        }
    }

    /// By the latest `name in table` or `name = table[`.
    fn table_of_row(&self, name: &str) -> Option<&'a Arc<Table>> {
        let bound = self.before.rmatch_indices(name).filter(|&(at, _)| !self.before[..at].ends_with(is_name_letter));
        let of_binding = |(at, _): (usize, &str)| {
            let after = &self.before[at + name.len()..];
            let source = after.strip_prefix(" in ").or(after.trim_start().strip_prefix('='))?.trim_start();
            self.table(source.split(|letter| !is_name_letter(letter) && letter != '.').next()?)
        };
        let of_front_matter =
            || self.table(self.file.front.each.as_ref()?.strip_prefix(name)?.split_whitespace().nth(1)?);
        (!name.is_empty()).then(|| bound.into_iter().find_map(of_binding).or_else(of_front_matter))?
    }

    /// The names that the formula or the block has bound so far, and the variables of the page.
    fn local_names(&self, head: &str) -> Vec<String> {
        let own = Excerpt::new(FileId::default(), 0, head.rfind("def ").map_or(head, |start| &head[start..]));
        let words = Vec::from_iter(tokens(&own).into_iter().map(|token| (token.kind, &own[token.bytes])));
        let is_formula = words.first().is_some_and(|(_, word)| *word == "def");
        let head_of_formula = words.iter().position(|(_, word)| *word == ")").filter(|_| is_formula).unwrap_or(0);
        let is_bound = |at: usize| match words[at - 1].1 {
            "let" | "for" => true,
            "(" | "," => at < head_of_formula,
            ":" if !is_formula => {
                let line = own[..words[at].1.as_ptr().addr() - own.as_ptr().addr()].rsplit('\n').next().unwrap_or("");
                let key = line.trim_start_matches([' ', '>']).split([' ', ':']).next();
                matches!(key, Some("x" | "rows" | "input" | "let" | "for"))
            }
            _ => false,
        };
        let bound = (1..words.len()).filter(|&at| words[at].0 == TokenKind::Name && is_bound(at)).map(|at| words[at].1);
        let sections = self.file.document.outline.sections.iter().map(|section| &section.header);
        let around = self.file.front.each.iter().chain(sections).filter(|_| !is_formula);
        let around = around
            .filter_map(|header| Some(header.split_once(" in ")?.0.trim()).filter(|it| it.chars().all(is_name_letter)));
        bound.chain(around).map(str::to_owned).collect()
    }

    fn table(&self, name: &str) -> Option<&'a Arc<Table>> {
        any_table(self.program, &self.file.game, name)
    }
}

fn signature(definition: &Definition) -> String {
    let parameters = Vec::from_iter(definition.parameters.iter().map(|parameter| &*parameter.name)).join(", ");
    if definition.is_constant { "a constant".to_owned() } else { format!("{}({parameters})", definition.name) }
}

/// Of a character, if the line of its block is an `input`.
fn field(line: &str) -> Option<CompletionItem> {
    let rest = line.trim_start().strip_prefix("input")?;
    let value = rest.strip_prefix(':').or_else(|| Some(rest.split_once("\":")?.1))?;
    Some(item(value.trim_start().split(|letter| !is_name_letter(letter)).next()?, ItemKind::FIELD, line.trim()))
}

fn columns(table: &Arc<Table>) -> impl Iterator<Item = CompletionItem> {
    table.column_names().into_iter().map(|column| item(column, ItemKind::FIELD, &table.name))
}

/// As a formula writes them.
fn keys(table: &Table) -> impl Iterator<Item = String> {
    (0..table.rows().len()).map(|row| table.cell(row, 0)).filter(|key| !key.is_blank()).map(Value::source)
}
