//! What the text of some files names, and what is wrong with it, before anything is computed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Resolved;
use super::resolve::formula_mistakes;
use super::rows::RowFile;
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::Kind;
use crate::formula::syntax::words;
use crate::formula::{Mention, Program, identifier};
use crate::page::{FileTrees, RowFiles, RowHeader};
use crate::wiki::PageFile;
use crate::wiki::markdown::DirectiveKind;

pub(crate) struct Mentions {
    /// With the name in each definition.
    pub(crate) names: BTreeMap<Span, Mention>,
    /// A name may be missing where there is one of these.
    pub(crate) mistakes: Vec<Diagnostic>,
}

impl Resolved {
    pub(crate) fn mentions(&self, files: &[&Arc<PageFile>]) -> Mentions {
        let (wiki, ids) = (&self.loaded, FxHashSet::from_iter(files.iter().map(|file| file.file)));
        let (formulas, tables) = (wiki.files.iter().map(|file| file.formulas.clone()), wiki.tables.iter().cloned());
        let program = &Program::lazy(formulas, tables, wiki.config.game_versions(), &mut Vec::new()).logging_mentions();
        let (mut mistakes, mut row_files) = (self.diagnostics.clone(), RowFiles::default());
        for file in files {
            mistakes.extend(formula_mistakes(program, &wiki.config, file.file));
            if let Some(each) = file.front.each.as_ref().filter(|_| !file.is_part()) {
                let variable = each.split_whitespace().next().unwrap_or_default();
                RowFile::new(wiki, program, file, each, variable, &mut mistakes);
                row_files.insert(file.file, RowHeader::new(variable.to_owned(), Vec::new(), program));
            }
        }
        let trees = FileTrees::new(wiki, program);
        mistakes.extend(trees.diagnostics_of(&row_files, &|file| ids.contains(&file)));
        mistakes.retain(|mistake| ids.contains(&mistake.span.file));
        files.iter().filter(|file| file.is_part()).for_each(|part| trees.resolve_unless_included(part));

        let mut names = program.mentions();
        names.retain(|span, _| ids.contains(&span.file));
        for file in files {
            names.extend(program.definitions_of(file.file).iter().map(|it| (it.span, Mention::Formula(it.id))));
            names.extend(data_lines(file, program));
            names.extend(swept_characters(file, &names, program));
        }
        Mentions { names, mistakes }
    }
}

/// The table after each `data:`, which is no expression.
fn data_lines(file: &PageFile, program: &Program) -> impl Iterator<Item = (Span, Mention)> {
    let tables = file.document.outline.directives.iter().filter(|it| it.kind == DirectiveKind::Computed(Kind::Table));
    tables.filter_map(|table| {
        let written = table.text.lines().find_map(|line| line.trim_start().strip_prefix("data:"))?.trim();
        let (game, name) = written.split_once('.').unwrap_or((&file.game, written));
        let start = name.as_ptr().addr() - table.text.as_ptr().addr();
        let named = program.table_versions(game, &identifier(name)).first()?.id;
        Some((table.text.span(start..start + name.len()), Mention::Table(named)))
    })
}

/// The character in each calculator's `x: hero.level`, which is no expression either. `names` has its `character:` line.
fn swept_characters(file: &PageFile, names: &BTreeMap<Span, Mention>, program: &Program) -> Vec<(Span, Mention)> {
    let in_line = |block: &Excerpt, line: &str| {
        let start = line.as_ptr().addr() - block.as_ptr().addr();
        let line = block.slice(start..start + line.len());
        let [("x", _), .., (":", _), (name, ref token), (".", _), _] = words(&line)[..] else { return None };
        let Span { file, start, end } = block.whole();
        names.range(Span { file, start, end: start }..Span { file, start: end, end }).find_map(|(_, it)| match *it {
            Mention::Formula(id) if program.definition(id).name == name => Some((token.span, Mention::Character(id))),
            _ => None,
        })
    };
    let kinds = [Kind::Calculator, Kind::Character].map(DirectiveKind::Computed);
    let blocks = file.document.outline.directives.iter().filter(|it| kinds.contains(&it.kind)).map(|it| &it.text);
    blocks.flat_map(|block| block.lines().filter_map(move |line| in_line(block, line))).collect()
}
