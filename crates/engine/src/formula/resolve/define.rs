//! Makes the trees of a file's formulas, together with those of all the files that it calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::definition::{Definition, Parameter, Uses};
use super::mentions::Mention;
use super::resolver::{Randomness, Resolver};
use super::tree::{Body, DefId, Kind, Node};
use crate::diagnostic::{Diagnostic, Excerpt, MOST_ERRORS, Span};
use crate::formula::syntax::{
    DefinitionSyntax, DomainForm, Form, FormulaName, ParameterSyntax, Syntax, parse_block, read_doc,
};
use crate::formula::value::Value;

#[derive(Debug, Default)]
pub(super) struct DefinedFile {
    /// One for each of the file's declarations.
    pub(super) definitions: Vec<Definition>,
    /// Has each formula after a `show:` as a call.
    pub(super) shown: Uses,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Queries with no draw of their own, and the calls that might make one.
    pub(super) idle_queries: Vec<(Span, Vec<DefId>)>,
}

/// From the callee to the caller's file, and its place there.
type Calls = FxHashMap<DefId, Vec<(usize, usize)>>;

/// Gives `first` and each file that it leads to, by their places in the catalog, but for those that are `known`.
pub(super) fn with_callees<'k>(
    catalog: &Catalog,
    first: usize,
    known: impl Fn(usize) -> Option<&'k DefinedFile>,
) -> FxHashMap<usize, DefinedFile> {
    let (mut made, mut pending, mut seen) = (FxHashMap::default(), vec![first], FxHashSet::from_iter([first]));
    let (mut calls, mut drawing_calls) = (Calls::default(), Calls::default());
    while let Some(at) = pending.pop() {
        let file = define_file(catalog, at, &mut drawing_calls);
        for (nth, definition) in file.definitions.iter().enumerate() {
            for (_, callee) in &definition.uses.calls {
                calls.entry(*callee).or_default().push((at, nth));
                pending
                    .extend(Some(catalog.places[callee].0).filter(|&next| known(next).is_none() && seen.insert(next)));
            }
        }
        made.insert(at, file);
    }
    // Sets a flag on every definition that leads to one that has it.
    let mut spread = |calls: &Calls, has: fn(&Definition) -> bool, set: fn(&mut Definition)| {
        let is_set = |callee: &&DefId| {
            let (file, nth) = catalog.places[callee];
            made.get(&file).or_else(|| known(file)).is_some_and(|file| has(&file.definitions[nth]))
        };
        let mut pending: Vec<DefId> = calls.keys().filter(is_set).copied().collect();
        while let Some(callee) = pending.pop() {
            for &(file, nth) in calls.get(&callee).into_iter().flatten() {
                let caller = made.get_mut(&file).map(|file| &mut file.definitions[nth]);
                if let Some(caller) = caller.filter(|caller| !has(caller)) {
                    set(caller);
                    // No call leads to a second definition of one name.
                    pending.extend((catalog.places[&caller.id] == (file, nth)).then_some(caller.id));
                }
            }
        }
    };
    spread(&drawing_calls, |it| it.random, |it| it.random = true);
    spread(&calls, |it| it.versioned, |it| it.versioned = true);
    spread(&calls, |it| it.broken, |it| it.broken = true);
    made
}

fn define_file(catalog: &Catalog, at: usize, drawing_calls: &mut Calls) -> DefinedFile {
    let source = &catalog.files[at];
    let mut file = DefinedFile { definitions: Vec::with_capacity(source.declarations.len()), ..DefinedFile::default() };
    for block in &source.blocks {
        // The mistakes in the text were reported with its declarations.
        for mut syntax in parse_block(block, &mut Vec::new()).definitions {
            let (nth, errors) = (file.definitions.len(), file.diagnostics.len());
            let declaration = &source.declarations[nth];
            syntax.parts.take_if(|_| declaration.parameters.is_none() || errors >= MOST_ERRORS);
            let mut resolver = Resolver::new(catalog, &source.game);
            file.definitions.push(define(declaration.id, &source.game, block, syntax, &mut resolver));
            let findings = &mut resolver.findings;
            for source in &findings.randomness {
                if let Randomness::Call(callee) = source {
                    drawing_calls.entry(*callee).or_default().push((at, nth));
                }
            }
            file.idle_queries.append(&mut findings.idle_queries);
            file.diagnostics.append(&mut findings.diagnostics);
            if errors < MOST_ERRORS && file.diagnostics.len() >= MOST_ERRORS {
                file.diagnostics.push(Diagnostic::too_many(file.diagnostics[file.diagnostics.len() - 1].span));
            }
        }
    }
    for FormulaName { game, name } in &source.shown {
        match catalog.formula(&source.game, game.as_deref(), name) {
            Ok(id) => {
                catalog.mention_log.iter().for_each(|log| log.add(name.span, Mention::Formula(id)));
                file.shown.calls.push((name.span, id));
            }
            Err(error) => file.diagnostics.push(error),
        }
        if file.diagnostics.len() >= MOST_ERRORS {
            break;
        }
    }
    file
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
        is_constant: syntax.is_constant,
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
