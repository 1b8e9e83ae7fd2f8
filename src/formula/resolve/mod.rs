//! Syntax to tree: every name is looked up once, and every mistake is reported.

mod calls;
mod catalog;
mod narrow;

pub(super) use catalog::Catalog;
use rustc_hash::FxHashMap;

use super::builtin::{Draw, Function};
use super::error::At;
use super::syntax::{DomainForm, Form, Name, Syntax};
use super::tree::{Binding, Body, Kind, Node, Slot, Variable};
use super::{DefId, DomainSyntax, Uses, Value, data, functions, lexer};
use crate::diagnostic::{Diagnostic, MOST_ERRORS, Span};

/// Each name that is narrowed costs a search of its reader and a level of the tree.
const MOST_NARROWED: usize = 64;

/// A source of chance: a draw, or a call that may make one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Randomness {
    Draw,
    Call(DefId),
}

/// What is learnt while one definition or expression is resolved.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) uses: Uses,
    /// Outside of queries.
    pub(super) randomness: Vec<Randomness>,
    /// Queries with no draw of their own, and the calls that might make one.
    pub(super) idle_queries: Vec<(Span, Vec<DefId>)>,
    pub(super) passes: Vec<(Slot, DefId, usize)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

struct Local {
    /// How many expressions that are drawn anew lie around the binding.
    redraws: usize,
    /// A read inside a further such expression counts as many.
    reads: usize,
}

pub(super) struct Resolver<'a> {
    catalog: &'a Catalog,
    game: &'a str,
    /// For each name, the slots that it has meant, the innermost last.
    scope: FxHashMap<String, Vec<Slot>>,
    locals: Vec<Local>,
    read_log: Vec<Slot>,
    redraws: usize,
    depth: usize,
    height: usize,
    narrowed: usize,
    pub(super) findings: Findings,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(catalog: &'a Catalog, game: &'a str) -> Self {
        let (scope, findings) = Default::default();
        Self {
            catalog,
            game,
            scope,
            locals: vec![],
            read_log: vec![],
            redraws: 0,
            depth: 0,
            height: 0,
            narrowed: 0,
            findings,
        }
    }

    pub(super) fn body(&mut self, syntax: Syntax, variables: &[&str]) -> Body {
        self.scope.clear();
        self.locals.clear();
        (self.height, self.narrowed) = (0, 0);
        for name in variables {
            self.bind(name);
        }
        let root = self.node(syntax);
        Body { root, slots: self.locals.len(), height: self.height + self.narrowed }
    }

    /// Of the body that was resolved last.
    pub(super) fn is_read_once(&self, slot: Slot) -> bool {
        self.locals[slot].reads <= 1
    }

    pub(super) fn domain(&mut self, (form, span): (DomainForm<Syntax>, Span)) -> DomainSyntax {
        let mut part = |syntax| self.body(syntax, &[]);
        let form = match form {
            DomainForm::Bool => DomainForm::Bool,
            DomainForm::Choices(choices) => DomainForm::Choices(part(choices)),
            DomainForm::Range { low, high, step } => {
                DomainForm::Range { low: part(low), high: part(high), step: step.map(part) }
            }
        };
        DomainSyntax { uses: Uses::default(), form, span }
    }

    fn bind(&mut self, name: &str) -> Variable {
        let slot = self.locals.len();
        self.locals.push(Local { redraws: self.redraws, reads: 0 });
        self.scope.entry(name.to_owned()).or_default().push(slot);
        Variable { name: name.to_owned(), slot }
    }

    fn unbind(&mut self, variable: &Variable) {
        self.scope.get_mut(&variable.name).and_then(Vec::pop);
    }

    fn local(&self, name: &str) -> Option<Slot> {
        self.scope.get(name)?.last().copied()
    }

    fn node(&mut self, syntax: Syntax) -> Node {
        if self.findings.diagnostics.len() >= MOST_ERRORS {
            return Node { kind: Kind::Broken, span: syntax.span };
        }
        self.depth += 1;
        self.height = self.height.max(self.depth);
        let kind = self.kind(syntax.form, syntax.span).unwrap_or_else(|diagnostic| {
            self.findings.diagnostics.push(diagnostic);
            Kind::Broken
        });
        self.depth -= 1;
        Node { kind, span: syntax.span }
    }

    fn boxed(&mut self, syntax: Syntax) -> Box<Node> {
        Box::new(self.node(syntax))
    }

    fn redrawn(&mut self, syntax: Syntax) -> Box<Node> {
        self.redraws += 1;
        let node = self.boxed(syntax);
        self.redraws -= 1;
        node
    }

    fn kind(&mut self, form: Form, span: Span) -> Result<Kind, Diagnostic> {
        Ok(match form {
            Form::Literal(value) => Kind::Constant(value),
            Form::Name(text) => self.name(&Name { text, span })?,
            Form::Chain(first, rest) => {
                Kind::Chain(self.boxed(*first), rest.into_iter().map(|(op, next)| (op, self.node(next))).collect())
            }
            Form::If(arms, otherwise) => {
                let arms = arms.into_iter().map(|(condition, then)| (self.node(condition), self.node(then))).collect();
                Kind::If(arms, self.boxed(*otherwise))
            }
            Form::Let(bindings, body) => self.bindings(bindings, *body),
            Form::Apply(function, operands) => {
                let operands = operands.into_iter().map(|operand| self.node(operand)).collect();
                fold_constant(function, operands)
            }
            Form::Field(base, name) => self.field(*base, &name)?,
            Form::Call { game, name, arguments } => self.call(game, &name, arguments, span)?,
        })
    }

    fn name(&mut self, name: &Name) -> Result<Kind, Diagnostic> {
        if let Some(slot) = self.local(&name.text) {
            let local = &mut self.locals[slot];
            local.reads += if self.redraws > local.redraws { 2 } else { 1 };
            self.read_log.push(slot);
            return Ok(Kind::Local(slot));
        }
        let Some((count, sides)) = lexer::dice(&name.text) else {
            return self.table(self.game, false, name);
        };
        let constant =
            |digits| lexer::number(digits).map(|value| Node { kind: Kind::Constant(value), span: name.span });
        self.findings.randomness.push(Randomness::Draw);
        Ok(Kind::Draw(Draw::Dice, vec![constant(count).at(name.span)?, constant(sides).at(name.span)?]))
    }

    fn table(&mut self, game: &str, is_qualified: bool, name: &Name) -> Result<Kind, Diagnostic> {
        let Some(index) = self.catalog.table(game, is_qualified, &name.text) else {
            let locals = self.scope.iter().filter(|(_, slots)| !slots.is_empty()).map(|(name, _)| name.as_str());
            return Err(self.catalog.unknown_name(game, is_qualified, name, locals));
        };
        self.findings.uses.tables.push(index);
        Ok(Kind::Constant(Value::Table(self.catalog.tables[index].clone())))
    }

    fn field(&mut self, base: Syntax, name: &Name) -> Result<Kind, Diagnostic> {
        if let Form::Name(game) = &base.form
            && self.local(game).is_none()
            && self.catalog.is_game(game)
        {
            return self.table(game, true, name);
        }
        let row = self.node(base);
        if let Kind::Apply(Function::Index, operands) = &row.kind
            && let Kind::Constant(Value::Table(table)) = &operands[0].kind
        {
            table.header.column(&name.text).at(name.span)?;
        }
        let column = Node { kind: Kind::Constant(Value::label(&name.text)), span: name.span };
        Ok(Kind::Apply(Function::Index, vec![row, column]))
    }

    fn bindings(&mut self, written: Vec<(Name, Syntax)>, body: Syntax) -> Kind {
        let mut bindings: Vec<Binding> = Vec::with_capacity(written.len());
        let mut drawing = Vec::new();
        for (name, value) in written {
            let draws = self.findings.randomness.len();
            let (value, reads) = self.reader(value, &mut bindings);
            drawing.extend((self.findings.randomness.len() > draws).then_some(bindings.len()));
            let variable = self.bind(&name.text);
            bindings.push(Binding { variable, value, reads, last_reader: bindings.len(), read_once: false });
        }
        let (mut body, _) = self.reader(body, &mut bindings);
        for binding in &mut bindings {
            binding.read_once = self.is_read_once(binding.variable.slot);
            self.unbind(&binding.variable);
        }
        for position in drawing {
            self.narrow(&mut bindings, position, &mut body);
        }
        Kind::Let(bindings, Box::new(body))
    }

    /// Narrows a name that is read several times, but all in one binding or in the body.
    fn narrow(&mut self, bindings: &mut [Binding], position: usize, body: &mut Node) {
        let Binding { last_reader, read_once, .. } = bindings[position];
        if read_once || self.narrowed == MOST_NARROWED {
            return;
        }
        self.narrowed += 1;
        if bindings[position..last_reader].iter().any(|earlier| earlier.reads.contains(&position)) {
            return;
        }
        let holder = self.locals.len();
        self.locals.push(Local { redraws: self.redraws, reads: 1 });
        let variable = bindings[position].variable.clone();
        (bindings[position].variable.slot, bindings[position].read_once) = (holder, true);
        narrow::narrow(bindings.get_mut(last_reader).map_or(body, |reader| &mut reader.value), &variable, holder);
    }

    /// Resolves what follows `earlier` in a run of `let`s, and notes which of them it reads.
    fn reader(&mut self, syntax: Syntax, earlier: &mut [Binding]) -> (Node, Vec<usize>) {
        let logged = self.read_log.len();
        let node = self.node(syntax);
        let position = |slot: &Slot| earlier.binary_search_by_key(slot, |binding| binding.variable.slot).ok();
        let reads: Vec<_> = self.read_log[logged..].iter().filter_map(position).collect();
        for &read in &reads {
            earlier[read].last_reader = earlier.len();
        }
        (node, reads)
    }
}

/// Negative numbers and lists of constants are made once. What would fail is left for run time.
fn fold_constant(function: Function, operands: Vec<Node>) -> Kind {
    let constants = operands.iter().map(|operand| match &operand.kind {
        Kind::Constant(value) => Some(value.clone()),
        _ => None,
    });
    let folded = constants.collect::<Option<Vec<_>>>().and_then(|values| match function {
        Function::Negate => functions::negate(&values[0]).ok(),
        Function::List => data::list(values).ok(),
        _ => None,
    });
    folded.map_or(Kind::Apply(function, operands), Kind::Constant)
}
