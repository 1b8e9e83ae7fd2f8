//! Resolves what goes through a list: comprehensions, the functions that fold them, and `pick` and `deal`.

use super::resolver::{Randomness, Resolver};
use super::tree::{Clause, Comprehension, Draw, Fold, Kind, Node, Slot, Source, Variable};
use crate::diagnostic::Span;
use crate::formula::syntax::{Argument, ClauseSyntax, Form, Link, SourceSyntax, Syntax};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::container::FieldName;
use crate::formula::value::functions::Function;

fn folded(fold: Fold, clauses: Vec<Clause>, items: Vec<Node>) -> Kind {
    Kind::Comprehension(Box::new(Comprehension { fold, clauses, items }))
}

impl Resolver<'_> {
    pub(super) fn comprehension(&mut self, fold: Fold, written: Vec<ClauseSyntax>, items: Vec<Syntax>) -> Kind {
        let (outer, mut clauses) = (self.redraws, Vec::new());
        for clause in written {
            let clause = match clause {
                ClauseSyntax::For(name, source) => {
                    let source = self.source(source);
                    self.redraws += 1;
                    let variable = self.bind(&name.text);
                    if let Source::Items { items, .. } = &source {
                        self.note_rows_of(variable.slot, items);
                    }
                    Clause::For(variable, source)
                }
                ClauseSyntax::If(condition) => {
                    let condition = self.node(condition);
                    if let Some(Clause::For(variable, Source::Items { lookup, .. })) = clauses.last_mut() {
                        *lookup = find_lookup(&condition, variable.slot);
                    }
                    Clause::If(condition)
                }
            };
            clauses.push(clause);
        }
        let items = self.nodes(items);
        for clause in clauses.iter().rev() {
            if let Clause::For(variable, _) = clause {
                self.unbind(variable);
            }
        }
        self.redraws = outer;
        folded(fold, clauses, items)
    }

    fn source(&mut self, source: SourceSyntax) -> Source {
        match source {
            SourceSyntax::Items(items) => Source::Items { items: self.node(items), lookup: None },
            SourceSyntax::Range(ends) => Source::Range(self.nodes(ends)),
        }
    }

    /// Gives nothing where the arguments have none of the function's forms.
    pub(super) fn fold(&mut self, fold: Fold, mut arguments: Vec<Argument>) -> Option<Kind> {
        if fold == Fold::Pick {
            return self.pick(arguments);
        } else if let [Argument { name: None, second: None, .. }] = arguments[..] {
            let Argument { value, clauses, .. } = arguments.pop()?;
            return Some(if clauses.is_empty() {
                self.fold_list(fold, value)
            } else {
                self.comprehension(fold, clauses, vec![value])
            });
        } else if fold == Fold::Sum && arguments.len() == 2 {
            let (term, first) = (arguments.pop()?.plain()?, arguments.pop()?);
            let Argument { name: Some(name), value, second: Some((Link::Dots, last)), clauses } = first else {
                return None;
            };
            let range = ClauseSyntax::For(name, SourceSyntax::Range(vec![value, *last]));
            return clauses.is_empty().then(|| self.comprehension(fold, vec![range], vec![term]));
        }
        let operator =
            [(Fold::Min, Operator::Min), (Fold::Max, Operator::Max)].into_iter().find(|pair| pair.0 == fold)?.1;
        let operands = arguments.into_iter().map(Argument::plain).collect::<Option<_>>()?;
        let mut nodes = self.nodes(operands).into_iter();
        Some(Kind::Chain(Box::new(nodes.next()?), nodes.map(|node| (operator, node)).collect()))
    }

    /// A list that is written in place is folded as it goes, and never made.
    fn fold_list(&mut self, fold: Fold, list: Syntax) -> Kind {
        if let Form::Comprehension(item, clauses) = list.form {
            return self.comprehension(fold, clauses, vec![*item]);
        } else if let Form::Apply(Function::List, items) = list.form {
            return self.comprehension(fold, Vec::new(), items);
        }
        let items = self.node(list);
        let variable = Variable { name: "an item".to_owned(), slot: self.new_slot() };
        let item = Node { kind: Kind::Local(variable.slot), span: items.span };
        folded(fold, vec![Clause::For(variable, Source::Items { items, lookup: None })], vec![item])
    }

    fn pick(&mut self, arguments: Vec<Argument>) -> Option<Kind> {
        self.findings.randomness.push(Randomness::Draw);
        let (clauses, pairs) = branches(arguments)?;
        if !clauses.is_empty() {
            return Some(self.comprehension(Fold::Pick, clauses, pairs));
        }
        let (mut weights, mut branches) = (Vec::new(), Vec::new());
        for (position, node) in self.nodes(pairs).into_iter().enumerate() {
            if position % 2 == 0 { weights.push(node) } else { branches.push(node) }
        }
        Some(Kind::Pick { weights, branches })
    }

    pub(super) fn deal(&mut self, mut arguments: Vec<Argument>, span: Span) -> Option<Kind> {
        self.findings.randomness.push(Randomness::Draw);
        let (clauses, pairs) = branches(arguments.split_off(arguments.len().min(1)))?;
        let count = self.node(arguments.pop()?.plain()?);
        let deck = Node { kind: self.comprehension(Fold::List, clauses, pairs), span };
        Some(Kind::Draw(Draw::Deal, vec![count, deck]))
    }
}

/// The two sides of each `a => b` in one list, and the clauses if there is just one pair.
fn branches(arguments: Vec<Argument>) -> Option<(Vec<ClauseSyntax>, Vec<Syntax>)> {
    let (is_alone, mut all_clauses, mut pairs) = (arguments.len() == 1, Vec::new(), Vec::new());
    for argument in arguments {
        let Argument { name: None, value, second: Some((Link::Arrow, second)), clauses } = argument else {
            return None;
        };
        all_clauses = (is_alone || clauses.is_empty()).then_some(clauses)?;
        pairs.extend([value, *second]);
    }
    (!pairs.is_empty()).then_some((all_clauses, pairs))
}

/// A `row.column == wanted` that the whole condition needs, where `wanted` does not read the row.
fn find_lookup(condition: &Node, row: Slot) -> Option<(FieldName, Node)> {
    let Kind::Chain(first, rest) = &condition.kind else { return None };
    let operators = rest.iter().position(|(operator, _)| *operator == Operator::And).unwrap_or(rest.len());
    let (leading, conjuncts) = rest.split_at(operators);
    if conjuncts.iter().any(|(operator, _)| *operator != Operator::And) {
        return None;
    }
    let column = |cell: &Node, wanted: &Node| {
        let Kind::Field(record, name) = &cell.kind else { return None };
        (matches!(record.kind, Kind::Local(slot) if slot == row) && !wanted.reads(row))
            .then(|| (name.clone(), wanted.clone()))
    };
    let own = match leading {
        [] => find_lookup(first, row),
        [(Operator::Equal, second)] => column(first, second).or_else(|| column(second, first)),
        _ => None,
    };
    own.or_else(|| conjuncts.iter().find_map(|(_, conjunct)| find_lookup(conjunct, row)))
}
