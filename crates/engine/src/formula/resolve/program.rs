//! All of a wiki's definitions and data tables, resolved against each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::definition::{Block, Definition, Parameter, Uses};
use super::resolver::{Findings, Randomness, Resolver};
use super::traps;
use super::tree::{Body, DefId, Kind, Node};
use super::versions::GameVersions;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, MOST_ERRORS, Span};
use crate::formula::syntax::{DefinitionSyntax, DomainForm, Form, ParameterSyntax, Syntax, read_doc};
use crate::formula::value::{Table, TableData, Value};

const MAX_PARAMETERS: usize = 100;

#[derive(Debug, Default)]
pub struct Program {
    pub(super) catalog: Catalog,
    definitions: Vec<Definition>,
    /// The definitions in the order of their spans.
    by_place: Vec<DefId>,
}

impl Program {
    pub fn new(blocks: Vec<Block>, tables: Vec<TableData>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        Self::with_versions(blocks, tables, Vec::new(), diagnostics)
    }

    pub fn with_versions(
        mut blocks: Vec<Block>,
        tables: Vec<TableData>,
        versions: Vec<GameVersions>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut catalog = Catalog::new(versions);
        diagnostics.extend(tables.into_iter().filter_map(|table| catalog.add_table(table).err()));
        for block in &mut blocks {
            for syntax in &mut block.definitions {
                if syntax.parts.take_if(|(parameters, _)| parameters.len() > MAX_PARAMETERS).is_some() {
                    let message = format!("this passes the limit of {MAX_PARAMETERS} parameters");
                    diagnostics.push(Diagnostic::error(syntax.name.span, message));
                }
                diagnostics.extend(catalog.add_definition(&block.game, syntax).err());
            }
        }
        let mut definitions = Vec::with_capacity(catalog.declarations.len());
        let (mut drawn_by, mut called_by, mut idle_queries) = (Vec::new(), Vec::new(), Vec::new());
        let mut errors = FxHashMap::<FileId, usize>::default();
        for block in blocks {
            for mut syntax in block.definitions {
                let errors = errors.entry(syntax.name.span.file).or_default();
                syntax.parts.take_if(|_| *errors >= MOST_ERRORS);
                let id = DefId(definitions.len() as u32);
                let mut resolver = Resolver::new(&catalog, &block.game);
                let definition = define(id, &block.game, &block.text, syntax, &mut resolver);
                called_by.extend(definition.uses.calls.iter().map(|&(_, callee)| (callee, id)));
                drawn_by.extend(resolver.findings.randomness.iter().filter_map(|source| match source {
                    Randomness::Call(callee) => Some((*callee, id)),
                    Randomness::Draw => None,
                }));
                idle_queries.append(&mut resolver.findings.idle_queries);
                let found = &mut resolver.findings.diagnostics;
                if *errors < MOST_ERRORS && *errors + found.len() >= MOST_ERRORS {
                    diagnostics.push(Diagnostic::too_many(found[found.len() - 1].span));
                }
                *errors += found.len();
                diagnostics.append(found);
                definitions.push(definition);
            }
        }
        spread(&mut definitions, drawn_by, |definition| &mut definition.random);
        spread(&mut definitions, called_by.clone(), |definition| &mut definition.versioned);
        spread(&mut definitions, called_by, |definition| &mut definition.broken);
        let mut by_place: Vec<_> = definitions.iter().map(|definition| definition.id).collect();
        by_place.sort_by_key(|id| definitions[id.0 as usize].span);
        let program = Self { catalog, definitions, by_place };
        diagnostics.extend(program.idle_queries(&idle_queries));
        program
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id.0 as usize]
    }

    pub fn defined_in(&self, within: Span) -> impl Iterator<Item = &Definition> {
        let start = |id: &DefId| (self.definition(*id).span.file, self.definition(*id).span.start);
        let first = self.by_place.partition_point(|id| start(id) < (within.file, within.start));
        let inside = self.by_place[first..].iter().take_while(move |id| start(id) < (within.file, within.end));
        inside.map(|id| self.definition(*id))
    }

    pub fn tables(&self) -> &[Arc<Table>] {
        &self.catalog.tables
    }

    /// The games that have versions.
    pub fn versions(&self) -> &[GameVersions] {
        &self.catalog.versions
    }

    /// Each version of a table as a formula in `game` would name it: `weapons` or `ivan.weapons`.
    pub fn table_versions(&self, game: &str, name: &str) -> Vec<&Arc<Table>> {
        match name.split_once('.') {
            Some((game, name)) => self.catalog.table(game, true, name),
            None => self.catalog.table(game, false, name),
        }
    }

    /// A table in the version that `choose` takes for its game, which it gets by its place in `versions`.
    pub fn table_in(&self, game: &str, name: &str, choose: impl Fn(usize) -> usize) -> Option<&Arc<Table>> {
        let tables = self.table_versions(game, name);
        let version = self.catalog.versions_of(&tables.first()?.game).map_or(0, |found| choose(found.0));
        self.catalog.table_in_version(&tables, version)
    }

    /// A table in its game's default version.
    pub fn table(&self, game: &str, name: &str) -> Option<&Arc<Table>> {
        self.table_in(game, name, |game| self.versions()[game].default)
    }

    /// Whether what some text computes may differ between versions.
    pub fn is_versioned(&self, uses: &Uses) -> bool {
        uses.version || uses.calls.iter().any(|(_, id)| self.definition(*id).versioned)
    }

    /// The definitions and tables that are needed, directly or not, in order.
    pub fn reach<'a>(&'a self, roots: impl IntoIterator<Item = &'a Uses>) -> (Vec<DefId>, Vec<usize>) {
        let (mut definitions, mut tables) = (BTreeSet::new(), BTreeSet::<usize>::new());
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(uses) = pending.pop() {
            tables.extend(&uses.tables);
            let unseen = uses.calls.iter().filter(|(_, id)| definitions.insert(*id));
            pending.extend(unseen.map(|(_, id)| &self.definition(*id).uses));
        }
        (definitions.into_iter().collect(), tables.into_iter().collect())
    }

    /// Gives nothing after an error, which may be one that was reported for a definition that is called.
    pub(super) fn accept(&self, mut findings: Findings, diagnostics: &mut Vec<Diagnostic>) -> Option<Findings> {
        findings.diagnostics.extend(self.idle_queries(&findings.idle_queries));
        let is_sound =
            findings.diagnostics.is_empty() && findings.uses.calls.iter().all(|(_, id)| !self.definition(*id).broken);
        diagnostics.append(&mut findings.diagnostics);
        is_sound.then_some(findings)
    }

    fn idle_queries(&self, queries: &[(Span, Vec<DefId>)]) -> impl Iterator<Item = Diagnostic> {
        let may_draw = |id: &DefId| self.definition(*id).random || self.definition(*id).broken;
        queries.iter().filter(move |(_, calls)| !calls.iter().any(may_draw)).map(|(span, _)| traps::idle_query(*span))
    }
}

fn define(id: DefId, game: &str, block: &Excerpt, syntax: DefinitionSyntax, resolver: &mut Resolver) -> Definition {
    let is_parsed = syntax.parts.is_some();
    let (parameters, body) = match syntax.parts {
        Some((parameters, body)) => resolve_parts(parameters, body, resolver),
        None => (Vec::new(), Body::new(Node { kind: Kind::Broken, span: syntax.name.span }, 0)),
    };
    let findings = &mut resolver.findings;
    let broken = !is_parsed || !findings.diagnostics.is_empty();
    let (doc, citations) = read_doc(block, &syntax.doc, &mut findings.diagnostics);
    Definition {
        id,
        game: game.to_owned(),
        name: syntax.name.text,
        span: syntax.name.span,
        doc,
        citations,
        text: block.slice(syntax.bytes),
        parameters,
        versioned: findings.uses.version,
        uses: std::mem::take(&mut findings.uses),
        random: findings.randomness.contains(&Randomness::Draw),
        broken,
        body,
    }
}

fn resolve_parts(written: Vec<ParameterSyntax>, body: Syntax, resolver: &mut Resolver) -> (Vec<Parameter>, Body) {
    let mut parameters: Vec<Parameter> = Vec::with_capacity(written.len());
    for ParameterSyntax { name, domain, default } in written {
        if parameters.iter().any(|earlier| earlier.name == name.text) {
            resolver
                .findings
                .diagnostics
                .push(Diagnostic::error(name.span, format!("two parameters are named `{}`", name.text)));
        }
        let is_flag = matches!(default, Some(Syntax { form: Form::Literal(Value::Bool(_)), .. }));
        let domain = domain.map(|domain| *domain).or(is_flag.then_some((DomainForm::Bool, name.span)));
        let domain = domain.map(|domain| resolver.domain(domain, &[]));
        let default = default.map(|default| resolver.body(default, &[]));
        parameters.push(Parameter { name: name.text, domain, default, read_once: false });
    }
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let body = resolver.body(body, &names);
    for (slot, parameter) in parameters.iter_mut().enumerate() {
        parameter.read_once = resolver.is_read_once(slot);
    }
    (parameters, body)
}

/// Sets a flag on every definition that leads to one that has it. Edges go from callee to caller.
fn spread(definitions: &mut [Definition], mut edges: Vec<(DefId, DefId)>, flag: fn(&mut Definition) -> &mut bool) {
    edges.sort_unstable();
    let mut pending: Vec<_> = definitions.iter_mut().filter_map(|each| (*flag(each)).then_some(each.id)).collect();
    while let Some(callee) = pending.pop() {
        let first = edges.partition_point(|edge| edge.0 < callee);
        for &(_, caller) in edges[first..].iter().take_while(|edge| edge.0 == callee) {
            if !std::mem::replace(flag(&mut definitions[caller.0 as usize]), true) {
                pending.push(caller);
            }
        }
    }
}
