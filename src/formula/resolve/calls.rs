//! Matches the arguments of a call with the parameters of a definition or built-in.

use super::{Randomness, Resolver};
use crate::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::formula::arithmetic::Operator;
use crate::formula::builtin::{self, Builtin, Entry, Function};
use crate::formula::syntax::{Argument, Form, Link, Name, Syntax};
use crate::formula::tree::{Kind, Node};

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        game: Option<Name>,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Kind, Diagnostic> {
        if let Some(entry) = builtin::find(&name.text).filter(|_| game.is_none()) {
            return self.builtin(entry, arguments, span);
        }
        let catalog = self.catalog;
        let (within, is_qualified) = game.as_ref().map_or((self.game, false), |game| (&game.text, true));
        let Some(id) = catalog.definition(within, is_qualified, &name.text) else {
            self.report_only(arguments);
            return Err(match &game {
                Some(game) if !catalog.is_game(&game.text) => catalog.unknown_game(game),
                _ => catalog.unknown_formula(within, is_qualified, name),
            });
        };
        self.findings.uses.calls.push((name.span, id));
        self.findings.randomness.push(Randomness::Call(id));
        let Some(parameters) = &catalog.signatures[id.0 as usize].parameters else {
            self.report_only(arguments);
            return Ok(Kind::Broken);
        };
        let parameters: Vec<_> = parameters.iter().map(|(name, has_default)| (name.as_str(), *has_default)).collect();
        let placed = self.place(&name.text, &parameters, arguments, span)?;
        let nodes: Vec<_> = placed.into_iter().map(|argument| argument.map(|syntax| self.node(syntax))).collect();
        for (position, node) in nodes.iter().enumerate() {
            if let Some(Node { kind: Kind::Local(slot), .. }) = node {
                self.findings.passes.push((*slot, id, position));
            }
        }
        Ok(Kind::Call(id, nodes))
    }

    /// Finds the mistakes in the arguments of a call that cannot be made.
    fn report_only(&mut self, arguments: Vec<Argument>) {
        self.findings.randomness.push(Randomness::Draw);
        for argument in arguments {
            self.node(argument.value);
        }
    }

    /// The argument for each parameter, where there is one.
    fn place(
        &mut self,
        callee: &str,
        parameters: &[(&str, bool)],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Vec<Option<Syntax>>, Diagnostic> {
        let positions = match positions(callee, parameters, &arguments, span) {
            Ok(positions) => positions,
            Err(diagnostic) => {
                self.report_only(arguments);
                let names: Vec<_> = parameters.iter().map(|parameter| parameter.0).collect();
                let help = diagnostic.help.clone().unwrap_or(format!("write it as `{callee}({})`", names.join(", ")));
                return Err(diagnostic.help(help));
            }
        };
        let mut placed: Vec<_> = parameters.iter().map(|_| None).collect();
        for (position, argument) in positions.into_iter().zip(arguments) {
            placed[position] = Some(argument.value);
        }
        Ok(placed)
    }

    fn builtin(&mut self, entry: &Entry, arguments: Vec<Argument>, span: Span) -> Result<Kind, Diagnostic> {
        let kind = match entry.builtin {
            Builtin::Fold(operator) => self.fold(operator, arguments),
            Builtin::Pick => self.pick(arguments),
            Builtin::Given | Builtin::Sum => self.binder(entry.builtin, arguments),
            _ => return self.plain_builtin(entry, arguments, span),
        };
        kind.ok_or_else(|| {
            Diagnostic::error(span, format!("these are not the arguments of `{}`", entry.name)).help(entry.usage())
        })
    }

    fn plain_builtin(&mut self, entry: &Entry, arguments: Vec<Argument>, span: Span) -> Result<Kind, Diagnostic> {
        let parameters: Vec<_> = entry.parameters.iter().map(|&name| (name, false)).collect();
        let placed = self.place(entry.name, &parameters, arguments, span)?;
        let (mut drawn_anew, mut drawn_once) = (None, Vec::new());
        for (&name, syntax) in entry.parameters.iter().zip(placed.into_iter().flatten()) {
            match (name, entry.builtin) {
                ("e", Builtin::Query(_)) => drawn_anew = Some(self.queried(syntax, span)),
                ("e", _) => drawn_anew = Some(self.redrawn(syntax)),
                ("q", _) if divides(&syntax) => {
                    let span = syntax.span;
                    drawn_once.push(Node { kind: Kind::Apply(Function::Quotient, vec![self.node(syntax)]), span });
                }
                _ => drawn_once.push(self.node(syntax)),
            }
        }
        Ok(match (entry.builtin, drawn_anew) {
            (Builtin::Function(function), _) => Kind::Apply(function, drawn_once),
            (Builtin::Draw(draw), _) => {
                self.findings.randomness.push(Randomness::Draw);
                Kind::Draw(draw, drawn_once)
            }
            (Builtin::Redraw(redraw), Some(source)) => Kind::Redraw(redraw, source, drawn_once),
            (Builtin::Query(query), Some(source)) => Kind::Query(query, source, drawn_once),
            _ => Kind::Broken,
        })
    }

    /// A query absorbs the draws inside it.
    fn queried(&mut self, syntax: Syntax, span: Span) -> Box<Node> {
        let outside = self.findings.randomness.len();
        let node = self.redrawn(syntax);
        let calls = self.findings.randomness.drain(outside..).map(|randomness| match randomness {
            Randomness::Call(id) => Some(id),
            Randomness::Draw => None,
        });
        if let Some(calls) = calls.collect() {
            self.findings.idle_queries.push((span, calls));
        }
        node
    }

    fn fold(&mut self, operator: Operator, arguments: Vec<Argument>) -> Option<Kind> {
        if arguments.len() < 2 || arguments.iter().any(|argument| argument.name.is_some() || argument.second.is_some())
        {
            return None;
        }
        let mut nodes = arguments.into_iter().map(|argument| self.node(argument.value));
        Some(Kind::Chain(Box::new(nodes.next()?), nodes.map(|node| (operator, node)).collect()))
    }

    fn pick(&mut self, arguments: Vec<Argument>) -> Option<Kind> {
        self.findings.randomness.push(Randomness::Draw);
        let (mut weights, mut branches) = (Vec::new(), Vec::new());
        for argument in arguments {
            let Argument { name: None, value: weight, second: Some((Link::Arrow, branch)) } = argument else {
                return None;
            };
            weights.push(self.node(weight));
            branches.push(self.node(branch));
        }
        (!weights.is_empty()).then_some(Kind::Pick { weights, branches })
    }

    /// `given` and `sum`, whose first argument binds a name for the second.
    fn binder(&mut self, builtin: Builtin, arguments: Vec<Argument>) -> Option<Kind> {
        let [Argument { name: Some(name), value, second }, Argument { name: None, value: inner, second: None }] =
            <[Argument; 2]>::try_from(arguments).ok()?
        else {
            return None;
        };
        let mut operands = match (builtin, second) {
            (Builtin::Given, None) => vec![*self.redrawn(value)],
            (Builtin::Sum, Some((Link::Dots, last))) => vec![self.node(value), self.node(last)],
            _ => return None,
        };
        let variable = self.bind(&name.text);
        let inner = self.redrawn(inner);
        self.unbind(&variable);
        Some(match builtin {
            Builtin::Given => Kind::Given { variable, source: Box::new(operands.pop()?), condition: inner },
            _ => Kind::Sum { variable, ends: operands, term: inner },
        })
    }
}

/// The parameter that each argument goes to.
fn positions(
    callee: &str,
    parameters: &[(&str, bool)],
    arguments: &[Argument],
    span: Span,
) -> Result<Vec<usize>, Diagnostic> {
    let mut is_given = vec![false; parameters.len()];
    let mut positions = Vec::new();
    for (written, argument) in arguments.iter().enumerate() {
        let here = argument.value.span;
        let position = match &argument.name {
            _ if argument.second.is_some() => {
                return Err(Diagnostic::error(here, "only `pick` takes `=>`, and `sum` `..`"));
            }
            Some(name) => parameters.iter().position(|parameter| parameter.0 == name.text).ok_or_else(|| {
                Diagnostic::error(name.span, format!("`{callee}` has no parameter `{}`", name.text))
                    .maybe_help(did_you_mean(&name.text, parameters.iter().map(|parameter| parameter.0)))
            })?,
            None if written >= parameters.len() => {
                let (most, given) = (parameters.len(), arguments.len());
                return Err(Diagnostic::error(
                    here,
                    format!("too many arguments: `{callee}` takes {most}, not {given}"),
                ));
            }
            None if written > 0 && positions[written - 1] != written - 1 => {
                return Err(Diagnostic::error(
                    here,
                    "this argument needs a name, as it follows one that is out of place",
                ));
            }
            None => written,
        };
        if std::mem::replace(&mut is_given[position], true) {
            return Err(Diagnostic::error(here, format!("`{}` is given twice", parameters[position].0)));
        }
        positions.push(position);
    }
    match parameters.iter().zip(is_given).find(|&(&(_, has_default), is_given)| !has_default && !is_given) {
        Some(((name, _), _)) => Err(Diagnostic::error(span, format!("`{callee}` needs an argument for `{name}`"))),
        None => Ok(positions),
    }
}

/// Whether a division decides the value of this arithmetic.
fn divides(syntax: &Syntax) -> bool {
    match &syntax.form {
        Form::Chain(first, rest) => {
            divides(first) || rest.iter().any(|(operator, next)| *operator == Operator::Divide || divides(next))
        }
        Form::If(arms, otherwise) => divides(otherwise) || arms.iter().any(|(_, then)| divides(then)),
        _ => false,
    }
}
