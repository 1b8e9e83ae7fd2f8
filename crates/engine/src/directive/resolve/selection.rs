//! The lines that choose rows, resolved: `for`, `where`, `sort` and `limit`.
//!
//! A row's page often picks its own rows out of a long table, as `where: drop.monster == it.name` does. Such an
//! equality is handed to the table's index, so that a page costs only the rows that it keeps.

use super::resolver::Resolver;
use crate::diagnostic::Span;
use crate::directive::errors::{Checked, both};
use crate::directive::parse::SelectionSpec;
use crate::formula::Expression;
use crate::formula::syntax::line::EachSyntax;
use crate::formula::syntax::{ClauseSyntax, Form, Syntax};

/// `x in source if condition`.
pub struct Each {
    pub(in crate::directive) name: String,
    pub(in crate::directive) span: Span,
    /// Gives the list of the values that x takes.
    pub(in crate::directive) source: Expression,
}

/// A `for` line with its `where`, and the lines that order its items.
pub struct Repeat {
    pub each: Each,
    pub selection: Selection,
}

/// The `where`, `sort` and `limit` lines.
#[derive(Default)]
pub struct Selection {
    pub condition: Option<Expression>,
    pub lookup: Option<Box<Lookup>>,
    pub order: Option<Expression>,
    pub limit: Option<Expression>,
}

/// The condition holds only for rows that have `wanted` in a column.
pub struct Lookup {
    /// Without one, `wanted` is the key.
    pub column: Option<String>,
    pub wanted: Expression,
}

impl Resolver<'_> {
    /// One comprehension holds the `if` and the `where`.
    pub(super) fn each(&mut self, each: &EachSyntax, further: Option<&Syntax>) -> Checked<Each> {
        let EachSyntax { name, source, condition, span } = each;
        let (own, conditions) = ([&*name.text], || condition.iter().chain(further));
        let mut tests: Vec<Syntax> = conditions().map(|condition| self.after_lets(condition, &own)).collect();
        // The evaluator sees no equality behind a `let`, so it is stated once more, where all else is known to hold.
        let behind_lets = conditions().zip(&tests).filter(|(_, test)| matches!(test.form, Form::Let(..)));
        let is_cell = |cell: &Syntax| cell.as_field().is_some_and(|(row, _)| self.plain_name(row) == Some(own[0]));
        let found = (behind_lets.flat_map(|(condition, _)| condition.equalities()))
            .find(|(cell, wanted)| is_cell(cell) && !self.reads(wanted, &own));
        if let Some((cell, wanted)) = found {
            tests.push(cell.clone().equals(self.after_lets(wanted, &[])));
        }
        let mut clauses = vec![ClauseSyntax::For(name.clone(), source.clone())];
        clauses.extend(tests.into_iter().reduce(Syntax::and).map(ClauseSyntax::If));
        let item = Syntax { form: Form::Name(name.text.clone()), span: name.span };
        let source =
            self.expression(&Syntax { form: Form::Comprehension(Box::new(item), clauses), span: *span }, &[])?;
        Ok(Each { name: name.text.clone(), span: *span, source })
    }

    pub(super) fn repeat(&mut self, each: &EachSyntax, spec: &SelectionSpec) -> Checked<Repeat> {
        let rest = SelectionSpec { condition: None, ..spec.clone() };
        let selection = self.selection(&rest, &[&each.name.text], |_, _| None);
        both(self.each(each, spec.condition.as_ref()), selection).map(|(each, selection)| Repeat { each, selection })
    }

    /// `column_of` gives the [`Lookup::column`] that an expression is a cell of.
    pub(super) fn selection(
        &mut self,
        spec: &SelectionSpec,
        own: &[&str],
        column_of: impl Fn(&Self, &Syntax) -> Option<Option<String>>,
    ) -> Checked<Selection> {
        let (condition, order) = (self.optional(spec.condition.as_ref(), own), self.optional(spec.order.as_ref(), own));
        let ((condition, order), limit) = both(both(condition, order), self.optional(spec.limit.as_ref(), &[]))?;
        let found = (spec.condition.iter().flat_map(Syntax::equalities))
            .find_map(|(cell, wanted)| Some((column_of(self, cell).filter(|_| !self.reads(wanted, own))?, wanted)));
        let lookup = match found {
            Some((column, wanted)) => Some(Box::new(Lookup { column, wanted: self.expression(wanted, &[])? })),
            None => None,
        };
        Ok(Selection { condition, lookup, order, limit })
    }
}
