//! Matches the arguments of a call with the parameters of a definition or built-in.

use super::builtin::{self, Builtin, Passing, Signature};
use super::mentions::Mention;
use super::resolver::{Randomness, Resolver, checked_version};
use super::tree::{DefId, Fold, Kind, Loop, LoopForm, Node};
use super::versions;
use crate::diagnostic::{Diagnostic, Span, Suggestion};
use crate::formula::syntax::{Argument, Form, Name, Syntax, foreign};
use crate::formula::value::Value;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::At;
use crate::formula::value::functions::Function;

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        game: Option<&Name>,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Kind, Diagnostic> {
        let catalog = self.catalog;
        let (within, is_qualified) = game.map_or((self.game, false), |game| (&game.text, true));
        let own = catalog.definitions(within, is_qualified, &name.text).find(|it| !it.is_constant).map(|it| it.id);
        if let Some(signature) = builtin::find(&name.text).filter(|_| !is_qualified && own.is_none()) {
            return self.builtin(signature, arguments, span);
        }
        let Some(id) = own else {
            self.report_only(arguments);
            let constant = catalog.declaration(catalog.formula(self.game, game, name)?);
            self.mention(name.span, Mention::Formula(constant.id));
            return Err(Diagnostic::error(span, format!("`{}` is a constant, which takes no brackets", name.text))
                .related(constant.name.span, "defined here")
                .suggest(Some(Suggestion::new(format!("{}()", name.text), &name.text))));
        };
        self.note_call(name, id);
        let Some(parameters) = &catalog.declaration(id).parameters else {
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

    fn note_call(&mut self, name: &Name, id: DefId) {
        self.mention(name.span, Mention::Formula(id));
        self.findings.uses.calls.push((name.span, id));
        self.findings.randomness.push(Randomness::Call(id));
    }

    /// Reads the constant of this name, if there is one.
    pub(super) fn constant(&mut self, game: &str, is_qualified: bool, name: &Name) -> Option<Kind> {
        let id = self.catalog.constant(game, is_qualified, &name.text)?;
        self.note_call(name, id);
        Some(Kind::Call(id, Vec::new()))
    }

    /// Finds the mistakes in the arguments of a call that cannot be made.
    fn report_only(&mut self, arguments: Vec<Argument>) {
        self.findings.randomness.push(Randomness::Draw);
        for argument in arguments.into_iter().filter(|argument| argument.clauses.is_empty()) {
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
            let Argument { value, clauses, .. } = argument;
            let span = value.span;
            placed[position] = Some(if clauses.is_empty() {
                value
            } else {
                Syntax { form: Form::Comprehension(Box::new(value), clauses), span }
            });
        }
        Ok(placed)
    }

    fn builtin(&mut self, signature: &Signature, arguments: Vec<Argument>, span: Span) -> Result<Kind, Diagnostic> {
        let kind = match signature.builtin {
            Builtin::Fold(fold) => self.fold(fold, arguments),
            Builtin::Deal => self.deal(arguments, span),
            Builtin::Given => self.given(arguments),
            Builtin::Loop(form) => self.state_loop(form, arguments),
            Builtin::Function(function) => {
                let operands = self.operands(signature, arguments, span)?.1;
                Some(apply(function, operands))
            }
            Builtin::Draw(draw) => {
                self.findings.randomness.push(Randomness::Draw);
                Some(Kind::Draw(draw, self.operands(signature, arguments, span)?.1))
            }
            Builtin::Redraw(redraw) => {
                let (source, operands) = self.operands(signature, arguments, span)?;
                source.map(|source| Kind::Redraw(redraw, source, operands))
            }
            Builtin::Query(query) => {
                let (source, operands) = self.operands(signature, arguments, span)?;
                source.map(|source| Kind::Query(query, source, operands))
            }
            Builtin::Approx => {
                self.operands(signature, arguments, span)?.1.pop().map(|node| Kind::Approx(Box::new(node)))
            }
            Builtin::Since => {
                self.operands(signature, arguments, span)?.1.pop().map(|node| self.since(node)).transpose()?
            }
            Builtin::InVersion => {
                let (source, mut operands) = self.operands(signature, arguments, span)?;
                source.zip(operands.pop()).map(|(source, version)| self.in_version(version, source)).transpose()?
            }
        };
        kind.ok_or_else(|| {
            let takes_list = matches!(signature.builtin, Builtin::Fold(Fold::Sum | Fold::Min | Fold::Max));
            let more = if takes_list {
                format!(", or as `{}(list)`", signature.name)
            } else if matches!(signature.builtin, Builtin::Loop(_)) {
                format!("; {}", foreign::LOOP_STATE)
            } else {
                String::new()
            };
            Diagnostic::error(span, format!("these are not the arguments of `{}`", signature.name))
                .help(signature.usage() + &more)
        })
    }

    /// The argument that is drawn anew, if there is one, and those that are drawn once.
    fn operands(
        &mut self,
        signature: &Signature,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Result<(Option<Box<Node>>, Vec<Node>), Diagnostic> {
        let named = signature.parameters.iter().filter(|parameter| parameter.1 != Passing::More);
        let parameters: Vec<_> = named.map(|&(name, passing)| (name, passing == Passing::Optional)).collect();
        let takes_more = parameters.len() < signature.parameters.len();
        let is_plain = arguments.iter().all(|it| it.name.is_none() && it.second.is_none() && it.clauses.is_empty());
        let more = arguments.split_off(if takes_more && is_plain {
            parameters.len().min(arguments.len())
        } else {
            arguments.len()
        });
        let placed = self.place(signature.name, &parameters, arguments, span)?;
        let (mut drawn_anew, mut drawn_once) = (None, Vec::new());
        for (&(_, passing), syntax) in signature.parameters.iter().zip(placed.into_iter().flatten()) {
            match passing {
                Passing::Anew if matches!(signature.builtin, Builtin::Query(_)) => {
                    drawn_anew = Some(self.queried(syntax, span))
                }
                Passing::Anew => drawn_anew = Some(self.redrawn(syntax)),
                Passing::Once | Passing::Optional | Passing::More | Passing::Special => {
                    drawn_once.push(self.node(syntax));
                }
            }
        }
        drawn_once.extend(more.into_iter().map(|argument| self.node(argument.value)));
        Ok((drawn_anew, drawn_once))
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

    fn given(&mut self, arguments: Vec<Argument>) -> Option<Kind> {
        let [first, condition] = <[Argument; 2]>::try_from(arguments).ok()?;
        let ((name, source), condition) = (first.named()?, condition.plain()?);
        let source = self.redrawn(source);
        let variable = self.bind(&name.text);
        let condition = self.redrawn(condition);
        self.unbind(&variable);
        Some(Kind::Given { variable, source, condition })
    }

    fn state_loop(&mut self, form: LoopForm, arguments: Vec<Argument>) -> Option<Kind> {
        let mut arguments = arguments.into_iter();
        let count = if form == LoopForm::Iterate { Some(arguments.next()?.plain()?) } else { None };
        let (name, start) = arguments.next()?.named()?;
        let done = if form == LoopForm::Iterate { None } else { Some(arguments.next()?.plain()?) };
        let next = arguments.next()?.plain()?;
        let cost = if form == LoopForm::MeanCost { Some(arguments.next()?.plain()?) } else { None };
        if arguments.next().is_some() {
            return None;
        }
        let outside = self.findings.randomness.len();
        let count = count.map(|count| self.node(count));
        let start = if form == LoopForm::MeanCost { *self.redrawn(start) } else { self.node(start) };
        let (variable, logged) = (self.bind(&name.text), self.read_log.len());
        let mut step = |syntax| *self.redrawn(syntax);
        let (done, next, cost) = (done.map(&mut step), step(next), cost.map(&mut step));
        self.unbind(&variable);
        let mut captures: Vec<_> =
            self.read_log[logged..].iter().copied().filter(|&slot| slot < variable.slot).collect();
        captures.sort_unstable();
        captures.dedup();
        if form == LoopForm::MeanCost {
            self.findings.randomness.truncate(outside);
        }
        Some(Kind::Loop(Box::new(Loop { form, variable, start, next, count, done, cost, captures })))
    }

    fn since(&mut self, version: Node) -> Result<Kind, Diagnostic> {
        let span = version.span;
        let Some((game, listed)) = self.catalog.versions_of(self.game) else {
            return Err(Diagnostic::error(
                span,
                "`since` works only in the formulas and pages of a game that has versions",
            )
            .help("list them in sourcedive.toml, under `[games.NAME]`"));
        };
        let places = (0..listed.versions.len()).map(|place| Kind::Constant(Value::Int(place as i64)));
        let now = Node { kind: self.by_version(game, places, span), span };
        let first = checked_version(versions::POSITION, version, Value::list(listed.labels()).at(span)?)?;
        Ok(Kind::Chain(Box::new(now), vec![(Operator::AtLeast, Node { kind: first, span })]))
    }

    fn in_version(&mut self, version: Node, inside: Box<Node>) -> Result<Kind, Diagnostic> {
        let span = version.span;
        let labels = Value::list(self.catalog.versions.iter().flat_map(|game| game.labels())).at(span)?;
        let checked = Node { kind: checked_version(versions::POSITION, version, labels)?, span };
        Ok(Kind::InVersion(Box::new(checked), inside))
    }
}

/// The length of a comprehension is counted, without the list being made.
fn apply(function: Function, mut operands: Vec<Node>) -> Kind {
    if let [Node { kind: Kind::Comprehension(inner), .. }] = &mut operands[..]
        && function.name() == "len"
        && inner.fold == Fold::List
    {
        inner.fold = Fold::Count;
        return operands.swap_remove(0).kind;
    }
    Kind::Apply(function, operands)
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
                return Err(Diagnostic::error(here, "only `pick` and `deal` take `=>`, and a range goes after `in`"));
            }
            Some(name) => parameters.iter().position(|parameter| parameter.0 == name.text).ok_or_else(|| {
                Diagnostic::error(name.span, format!("`{callee}` has no parameter `{}`", name.text))
                    .suggest(Suggestion::nearest(&name.text, parameters.iter().map(|parameter| parameter.0)))
            })?,
            None if written >= parameters.len() => {
                let (most, given) = (parameters.len(), arguments.len());
                return Err(Diagnostic::error(
                    here,
                    format!("too many arguments: `{callee}` takes {most}, not {given}"),
                )
                .maybe_help(foreign::second_argument(callee).map(str::to_owned)));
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
