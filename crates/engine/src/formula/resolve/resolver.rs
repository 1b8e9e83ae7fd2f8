//! Syntax to tree: every name is looked up once, and every mistake is reported.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::definition::{DomainSyntax, Uses};
use super::mentions::{Mention, MentionLog};
use super::tree::{Binding, Body, DefId, Draw, Fold, Kind, Node, Redraw, Slot, Variable};
use super::{narrow, parts, traps, versions};
use crate::diagnostic::{Diagnostic, MOST_ERRORS, Span, abridge};
use crate::distribution::Budget;
use crate::formula::syntax::{DomainForm, Form, Name, SourceSyntax, Syntax, foreign};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::container::{FieldName, Shape};
use crate::formula::value::error::At;
use crate::formula::value::functions::{self, Function, Gives, Pure};
use crate::formula::value::literal::{self, DiceNotation};
use crate::formula::value::{Table, Value, lists};

const IN: Function = Function::Pure(&Pure { name: "in", gives: Gives::NoFloat, apply: lists::contains });
const IN_RANGE: Function =
    Function::Pure(&Pure { name: "in a..b", gives: Gives::NoFloat, apply: lists::range_contains });
const NUMBERED_ROW: Function =
    Function::Pure(&Pure { name: "[1.0]", gives: Gives::NoFloat, apply: lists::numbered_row });
const MISSING_TABLE: Function =
    Function::Pure(&Pure { name: "a table", gives: Gives::NoFloat, apply: versions::missing_table });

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
    /// The table that it is sure to hold a row of.
    row_of: Option<Arc<Table>>,
    /// The name in its `let`.
    bound_at: Option<Span>,
}

pub(super) struct Resolver<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) game: &'a str,
    /// For each name, the slots that it has meant, the innermost last.
    scope: FxHashMap<String, Vec<Slot>>,
    locals: Vec<Local>,
    pub(super) read_log: Vec<Slot>,
    pub(super) redraws: usize,
    /// Records with the same fields share a shape, which makes them quick to compare.
    shapes: FxHashMap<Vec<String>, Arc<Shape>>,
    narrowed: usize,
    pub(super) findings: Findings,
    pub(super) mention_log: Option<&'a MentionLog>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(catalog: &'a Catalog, game: &'a str) -> Self {
        let (scope, shapes, findings) = Default::default();
        Self {
            catalog,
            game,
            scope,
            locals: vec![],
            read_log: vec![],
            redraws: 0,
            shapes,
            narrowed: 0,
            findings,
            mention_log: catalog.mention_log.as_ref(),
        }
    }

    pub(super) fn mention(&self, span: Span, mention: Mention) {
        self.mention_log.inspect(|log| log.add(span, mention));
    }

    pub(super) fn body(&mut self, syntax: Syntax, variables: &[&str]) -> Body {
        self.scope.clear();
        self.locals.clear();
        self.narrowed = 0;
        for name in variables {
            self.bind(name);
        }
        let mut root = self.node(syntax);
        self.findings.uses.reads.add(&root);
        traps::watch(&mut root, &mut self.findings.diagnostics);
        parts::remember(&mut root);
        Body::new(root, self.locals.len())
    }

    /// Of the body that was resolved last.
    pub(super) fn is_read_once(&self, slot: Slot) -> bool {
        self.locals[slot].reads <= 1
    }

    pub(super) fn domain(&mut self, (form, span): (DomainForm<Syntax>, Span), variables: &[&str]) -> DomainSyntax {
        let mut part = |syntax| self.body(syntax, variables);
        let form = match form {
            DomainForm::Bool => DomainForm::Bool,
            DomainForm::Choices(choices) => DomainForm::Choices(part(choices)),
            DomainForm::Range { low, high, step } => {
                DomainForm::Range { low: part(low), high: part(high), step: step.map(part) }
            }
        };
        DomainSyntax { uses: Uses::default(), form, span }
    }

    pub(super) fn new_slot(&mut self) -> Slot {
        self.locals.push(Local { redraws: self.redraws, reads: 0, row_of: None, bound_at: None });
        self.locals.len() - 1
    }

    pub(super) fn bind(&mut self, name: &str) -> Variable {
        let slot = self.new_slot();
        self.scope.entry(name.to_owned()).or_default().push(slot);
        Variable { name: name.to_owned(), slot }
    }

    /// Lets a misspelt column be found though no row is ever read.
    pub(super) fn note_rows_of(&mut self, slot: Slot, source: &Node) {
        if let Some(Value::Table(table)) = source.constant() {
            self.locals[slot].row_of = Some(table.clone());
        }
    }

    pub(super) fn unbind(&mut self, variable: &Variable) {
        self.scope.get_mut(&variable.name).and_then(Vec::pop);
    }

    fn local(&self, name: &str) -> Option<Slot> {
        self.scope.get(name)?.last().copied()
    }

    pub(super) fn node(&mut self, syntax: Syntax) -> Node {
        if self.findings.diagnostics.len() >= MOST_ERRORS {
            return Node { kind: Kind::Broken, span: syntax.span };
        }
        let kind = self.kind(syntax.form, syntax.span).unwrap_or_else(|diagnostic| {
            self.findings.diagnostics.push(diagnostic);
            Kind::Broken
        });
        Node { kind, span: syntax.span }
    }

    pub(super) fn nodes(&mut self, syntax: Vec<Syntax>) -> Vec<Node> {
        syntax.into_iter().map(|syntax| self.node(syntax)).collect()
    }

    fn boxed(&mut self, syntax: Syntax) -> Box<Node> {
        Box::new(self.node(syntax))
    }

    pub(super) fn redrawn(&mut self, syntax: Syntax) -> Box<Node> {
        self.redraws += 1;
        let node = self.boxed(syntax);
        self.redraws -= 1;
        node
    }

    fn kind(&mut self, form: Form, span: Span) -> Result<Kind, Diagnostic> {
        Ok(match form {
            Form::Literal(value) => {
                value.as_label().inspect(|_| self.mention(span, Mention::Label));
                Kind::Constant(value)
            }
            Form::Name(text) => self.name(&Name { text, span })?,
            Form::Chain(first, rest) => {
                let mut first = self.boxed(*first);
                let mut rest: Vec<_> = rest.into_iter().map(|(operator, next)| (operator, self.node(next))).collect();
                if let [(Operator::Equal | Operator::Unequal, second), ..] = &mut rest[..] {
                    self.compare_with_version(&first, second)?;
                    self.compare_with_version(second, &mut first)?;
                } else if matches!(rest[0].0, Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast)
                    && version_labels(&first).or_else(|| version_labels(&rest[0].1)).is_some()
                {
                    return Err(Diagnostic::error(span, "a version is a label, which takes only `==` and `!=`")
                        .help("`since(\"1.1\")` holds in that version and the later ones"));
                }
                Kind::Chain(first, rest)
            }
            Form::If(arms, otherwise) => {
                let arms = arms.into_iter().map(|(condition, then)| (self.node(condition), self.node(then))).collect();
                Kind::If(arms, self.boxed(*otherwise))
            }
            Form::Let(bindings, body) => self.bindings(bindings, *body),
            Form::Apply(function, operands) => fold_constant(function, self.nodes(operands)),
            Form::NumberedRow(table, number, typed) => {
                let typed = Node { kind: Kind::Constant(Value::label(&typed)), span: number.span };
                Kind::Apply(NUMBERED_ROW, vec![self.node(*table), self.node(*number), typed])
            }
            Form::Record(base, fields) => self.record(base, fields)?,
            Form::Comprehension(item, clauses) => self.comprehension(Fold::List, clauses, vec![*item]),
            Form::In(wanted, source) => match (self.node(*wanted), *source) {
                (wanted, SourceSyntax::Items(items)) => {
                    let mut items = self.node(items);
                    self.compare_with_version(&wanted, &mut items)?;
                    Kind::Apply(IN, vec![wanted, items])
                }
                (wanted, SourceSyntax::Range(ends)) => Kind::Apply(IN_RANGE, [vec![wanted], self.nodes(ends)].concat()),
            },
            Form::Field(base, name) => self.field(*base, &name)?,
            Form::Call { game, name, arguments } => self.call(game.as_deref(), &name, arguments, span)?,
        })
    }

    fn name(&mut self, name: &Name) -> Result<Kind, Diagnostic> {
        if let Some(slot) = self.local(&name.text) {
            let local = &mut self.locals[slot];
            local.reads += if self.redraws > local.redraws { 2 } else { 1 };
            self.mention_log.zip(local.bound_at).inspect(|&(log, bound_at)| log.add_read(name.span, bound_at));
            self.read_log.push(slot);
            return Ok(Kind::Local(slot));
        } else if let Some(constant) = self.constant(self.game, false, name) {
            return Ok(constant);
        }
        if self.catalog.table(self.game, false, &name.text).is_empty() {
            if let Some(dice) = DiceNotation::read(&name.text) {
                return self.dice(dice, name.span);
            } else if let Some((game, versions)) =
                self.catalog.versions_of(self.game).filter(|_| name.text == "version")
            {
                return Ok(self.by_version(game, versions.labels().map(Kind::Constant), name.span));
            }
        }
        self.table(self.game, false, name)
    }

    fn dice(&mut self, dice: DiceNotation, span: Span) -> Result<Kind, Diagnostic> {
        let constant =
            |digits| literal::number(digits).map(|value| Node { kind: Kind::Constant(value), span }).at(span);
        self.findings.randomness.push(Randomness::Draw);
        let Some((is_highest, kept)) = dice.keep else {
            return Ok(Kind::Draw(Draw::Dice, vec![constant(dice.count)?, constant(dice.sides)?]));
        };
        let die = Node { kind: Kind::Draw(Draw::Dice, vec![constant("1")?, constant(dice.sides)?]), span };
        let redraw = if is_highest { Redraw::KeepHighest } else { Redraw::KeepLowest };
        Ok(Kind::Redraw(redraw, Box::new(die), vec![constant(kept)?, constant(dice.count)?]))
    }

    pub(super) fn by_version(&mut self, game: usize, kinds: impl Iterator<Item = Kind>, span: Span) -> Kind {
        self.findings.uses.version = true;
        Kind::ByVersion(game, kinds.map(|kind| Node { kind, span }).collect())
    }

    /// Makes it an error for `other` to be no listed version, where `node` is `version`.
    fn compare_with_version(&mut self, node: &Node, other: &mut Node) -> Result<(), Diagnostic> {
        let Some(labels) = version_labels(node).filter(|_| version_labels(other).is_none()) else { return Ok(()) };
        other.kind = checked_version(versions::LISTED, other.take(), labels)?;
        Ok(())
    }

    fn table(&mut self, game: &str, is_qualified: bool, name: &Name) -> Result<Kind, Diagnostic> {
        let catalog = self.catalog;
        let tables = catalog.table(game, is_qualified, &name.text);
        let Some(first) = tables.first() else {
            let locals = self.scope.iter().filter(|(_, slots)| !slots.is_empty()).map(|(name, _)| name.as_str());
            return Err(catalog.unknown_name(game, is_qualified, name, locals));
        };
        self.mention(name.span, Mention::Table(first.id));
        if let Some(error) = tables.iter().find_map(|table| table.error.clone()) {
            return Err(error);
        }
        self.findings.uses.tables.extend(tables.iter().map(|table| table.id));
        let has_versions = tables.iter().any(|table| table.since.is_some());
        let Some((game, versions)) = catalog.versions_of(&first.game).filter(|_| has_versions) else {
            return Ok(Kind::Constant(Value::Table(Arc::clone(first))));
        };
        let label = |text: &str| Node { kind: Kind::Constant(Value::label(text)), span: name.span };
        let kinds =
            versions.versions.iter().enumerate().map(|(at, version)| match catalog.table_in_version(&tables, at) {
                Some(table) => Kind::Constant(Value::Table(table.clone())),
                None => Kind::Apply(MISSING_TABLE, vec![label(&name.text), label(version)]),
            });
        Ok(self.by_version(game, kinds, name.span))
    }

    fn field(&mut self, base: Syntax, name: &Name) -> Result<Kind, Diagnostic> {
        if let Form::Name(game) = &base.form
            && self.local(game).is_none()
            && self.catalog.is_game(game)
        {
            if let Some(constant) = self.constant(game, true, name) {
                return Ok(constant);
            }
            // A record may have the name of a folder.
            let has_table = !self.catalog.table(game, true, &name.text).is_empty();
            if has_table || self.catalog.constant(self.game, false, game).is_none() {
                return self.table(game, true, name);
            }
        }
        let hint = base.as_name().and_then(|owner| foreign::member_hint(owner, &name.text));
        let (errors, record, field) = (self.findings.diagnostics.len(), self.boxed(base), FieldName::new(&name.text));
        if let Some(unknown) =
            self.findings.diagnostics.get_mut(errors).filter(|it| it.span == record.span && it.suggestion.is_none())
        {
            *unknown = unknown.clone().maybe_help(hint);
        }
        if let Kind::Apply(Function::Index, operands) = &record.kind
            && let Some(Value::Table(table)) = operands[0].constant()
        {
            table.shape().position(&field).at(name.span)?;
        } else if let Kind::Local(slot) = record.kind
            && let Some(table) = &self.locals[slot].row_of
        {
            table.shape().position(&field).at(name.span)?;
        }
        Ok(Kind::Field(record, field))
    }

    fn record(&mut self, base: Option<Box<Syntax>>, fields: Vec<(Name, Syntax)>) -> Result<Kind, Diagnostic> {
        let base = base.map(|base| self.node(*base));
        let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let (values, mut seen) = (self.nodes(values), FxHashSet::default());
        if let Some(again) = names.iter().find(|name| !seen.insert(&name.text)) {
            return Err(Diagnostic::error(again.span, format!("the field `{}` is given twice", abridge(&again.text))));
        } else if let Some(base) = base {
            let names = names.iter().map(|name| FieldName::new(&name.text)).collect();
            return Ok(Kind::Replace(names, [base].into_iter().chain(values).collect()));
        }
        let (shape, positions) = Shape::new(&names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>(), None);
        let shape = self.shapes.entry(shape.names().map(str::to_owned).collect()).or_insert(shape).clone();
        let mut placed: Vec<_> = positions.into_iter().zip(values).collect();
        placed.sort_by_key(|pair| pair.0);
        let values: Vec<_> = placed.into_iter().map(|pair| pair.1).collect();
        let constant = constants(&values).and_then(|values| Value::record(&shape, values).ok());
        Ok(constant.map_or(Kind::Record(shape, values), Kind::Constant))
    }

    fn bindings(&mut self, written: Vec<(Name, Syntax)>, body: Syntax) -> Kind {
        let mut bindings: Vec<Binding> = Vec::with_capacity(written.len());
        let mut drawing = Vec::new();
        for (name, value) in written {
            let draws = self.findings.randomness.len();
            let (value, reads) = self.reader(value, &mut bindings);
            drawing.extend((self.findings.randomness.len() > draws).then_some(bindings.len()));
            let variable = self.bind(&name.text);
            self.locals[variable.slot].bound_at = Some(name.span);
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
        let holder = self.new_slot();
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
    let folded = if function == Function::Negate {
        operands[0].constant().and_then(|value| functions::negate(value).ok())
    } else {
        constants(&operands).filter(|_| function == Function::List).and_then(|values| Value::list(values).ok())
    };
    folded.map_or(Kind::Apply(function, operands), Kind::Constant)
}

fn constants(nodes: &[Node]) -> Option<Vec<Value>> {
    nodes.iter().map(|node| node.constant().cloned()).collect()
}

/// The list of a game's versions, where the node is `version`.
fn version_labels(node: &Node) -> Option<Value> {
    let Kind::ByVersion(_, nodes) = &node.kind else { return None };
    Value::list(constants(nodes).filter(|values| values[0].as_label().is_some())?).ok()
}

/// Applies a function of `versions`. A literal is checked at once, so that a branch that is never taken is too.
pub(super) fn checked_version(function: Function, version: Node, labels: Value) -> Result<Kind, Diagnostic> {
    let span = version.span;
    Ok(match version.constant() {
        Some(value) => {
            Kind::Constant(functions::apply(function, &[value.clone(), labels], &mut Budget::default()).at(span)?)
        }
        None => Kind::Apply(function, vec![version, Node { kind: Kind::Constant(labels), span }]),
    })
}
