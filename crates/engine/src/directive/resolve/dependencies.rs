//! Which of an expression's variables can have a say in its result, through calls and the fields of records.
//!
//! It may name one that has none, and never misses one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::formula::tree::{Body, Kind, Node, Slot};
use crate::formula::{DefId, Function, Program, Value, identifier};

/// Past these, a record or a call counts as reading all that it is given.
const MOST_RECORD_DEPTH: usize = 3;
const MOST_CALL_DEPTH: usize = 200;
const MOST_NODES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Dependency {
    Variable(usize),
    /// The constant of a character that is not the calculator's, where it is named.
    StartingValues(Span),
}

impl Dependency {
    pub(super) fn variable(self) -> Option<usize> {
        if let Self::Variable(place) = self { Some(place) } else { None }
    }
}

/// What a value depends on.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Flow {
    /// What every part of it does.
    whole: BTreeSet<Dependency>,
    /// What only one field does, where it is a record.
    fields: BTreeMap<String, Flow>,
}

impl Flow {
    fn flat(whole: impl IntoIterator<Item = Dependency>) -> Self {
        Self { whole: whole.into_iter().collect(), ..Self::default() }
    }

    fn all(self) -> BTreeSet<Dependency> {
        self.whole.into_iter().chain(self.fields.into_values().flat_map(Self::all)).collect()
    }

    fn depth(&self) -> usize {
        self.fields.values().map(|field| 1 + field.depth()).max().unwrap_or(0)
    }

    fn field(mut self, name: &str) -> Self {
        self.fields.remove(name).unwrap_or_default().or(Self::flat(self.whole))
    }

    fn with_field(mut self, name: &str, value: Self) -> Self {
        let value = if value.depth() < MOST_RECORD_DEPTH { value } else { Self::flat(value.all()) };
        self.fields.insert(name.to_owned(), value);
        self
    }

    /// Of a value that is one or the other.
    fn or(mut self, other: Self) -> Self {
        self.whole.extend(other.whole);
        for (name, theirs) in other.fields {
            let ours = self.fields.remove(&name).unwrap_or_default();
            self.fields.insert(name, ours.or(theirs));
        }
        self
    }
}

type Frame = FxHashMap<Slot, Flow>;

pub(super) struct DependencyFinder<'p> {
    program: &'p Program,
    /// The character's constant, and its fields.
    character: Option<(DefId, &'p [&'p str])>,
    /// The constant in whose place the reader's character stands, and what that depends on.
    entered: Option<(DefId, Flow)>,
    calls: FxHashMap<(DefId, Vec<Flow>), Flow>,
    under_way: Vec<DefId>,
    nodes: usize,
}

impl<'p> DependencyFinder<'p> {
    pub(super) fn new(program: &'p Program, character: Option<(DefId, &'p [&'p str])>) -> Self {
        Self { program, character, entered: None, calls: FxHashMap::default(), under_way: Vec::new(), nodes: 0 }
    }

    /// Only the body's first `variables` are followed.
    pub(super) fn of(&mut self, body: &Body, variables: usize) -> BTreeSet<Dependency> {
        let mut frame = (0..variables).map(|slot| (slot, Flow::flat([Dependency::Variable(slot)]))).collect();
        let entered = body.character.as_deref().map(|(id, record)| (*id, self.node(&record.root, &mut frame)));
        if entered != self.entered {
            self.entered = entered;
            self.calls.clear();
        }
        self.node(&body.root, &mut frame).all()
    }

    fn node(&mut self, node: &Node, frame: &mut Frame) -> Flow {
        self.nodes += 1;
        match &node.kind {
            // The variable of a loop or a `for` has no flow, since its source counts for the whole result.
            Kind::Local(slot) => frame.get(slot).cloned().unwrap_or_default(),
            Kind::Field(record, name) => self.node(record, frame).field(name.as_str()),
            Kind::Apply(Function::Index, parts) if let Some(name) = parts[1].constant().and_then(Value::as_label) => {
                self.node(&parts[0], frame).field(&identifier(name))
            }
            Kind::Record(shape, values) => (shape.names().zip(values))
                .fold(Flow::default(), |record, (name, value)| record.with_field(name, self.node(value, frame))),
            Kind::Replace(names, parts) => {
                let base = self.node(&parts[0], frame);
                (names.iter().zip(&parts[1..]))
                    .fold(base, |record, (name, value)| record.with_field(name.as_str(), self.node(value, frame)))
            }
            Kind::Let(bindings, body) => {
                for binding in bindings {
                    let value = self.node(&binding.value, frame);
                    frame.insert(binding.variable.slot, value);
                }
                self.node(body, frame)
            }
            Kind::If(arms, otherwise) => arms.iter().fold(self.node(otherwise, frame), |flow, (condition, then)| {
                flow.or(Flow::flat(self.node(condition, frame).all())).or(self.node(then, frame))
            }),
            Kind::ByVersion(_, nodes) => nodes.iter().fold(Flow::default(), |flow, it| flow.or(self.node(it, frame))),
            Kind::Approx(inner) | Kind::Watched(_, inner) | Kind::Remembered(_, inner) => self.node(inner, frame),
            Kind::Call(id, _) if let Some((_, flow)) = self.entered.as_ref().filter(|it| it.0 == *id) => flow.clone(),
            Kind::Call(id, _) if let Some((_, fields)) = self.character.filter(|character| character.0 == *id) => {
                let start = Flow::flat([Dependency::StartingValues(node.span)]);
                fields.iter().fold(Flow::default(), |record, name| record.with_field(name, start.clone()))
            }
            Kind::Call(id, arguments) => self.call(*id, arguments, frame),
            _ => Flow::flat(node.children().into_iter().flat_map(|(child, _)| self.node(child, frame).all())),
        }
    }

    fn call(&mut self, id: DefId, arguments: &[Option<Node>], frame: &mut Frame) -> Flow {
        let definition = self.program.definition(id);
        let is_followed =
            !self.under_way.contains(&id) && self.under_way.len() < MOST_CALL_DEPTH && self.nodes < MOST_NODES;
        let mut given = Vec::from_iter(arguments.iter().map(|it| it.as_ref().map(|node| self.node(node, frame))));
        if !is_followed {
            let entered = self.entered.clone().filter(|it| self.program.reach([&definition.uses]).0.contains(&it.0));
            return Flow::flat(given.into_iter().flatten().chain(entered.map(|it| it.1)).flat_map(Flow::all));
        }
        self.under_way.push(id);
        for (argument, parameter) in given.iter_mut().zip(&definition.parameters) {
            if let (None, Some(default)) = (&argument, &parameter.default) {
                *argument = Some(self.node(&default.root, &mut Frame::default()));
            }
        }
        let key = (id, Vec::from_iter(given.into_iter().map(Option::unwrap_or_default)));
        let known = self.calls.get(&key).cloned();
        let flow =
            known.unwrap_or_else(|| self.node(&definition.body.root, &mut key.1.iter().cloned().enumerate().collect()));
        self.under_way.pop();
        self.calls.insert(key, flow.clone());
        flow
    }
}
