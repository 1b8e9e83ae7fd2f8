//! The engine's calls for records, lists and cells, as far as it can answer them without those.

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::distribution::Budget;
use crate::formula::{Domain, DomainSyntax, Evaluator, Expression, Odds, Program, Table, Value};

pub(super) struct Prelude<'a> {
    pub(super) lets: &'a [Excerpt],
    pub(super) is_fraction: bool,
}

pub(super) struct Selection {
    pub(super) expression: Expression,
}

type Found<'a> = &'a mut Vec<Diagnostic>;

impl Program {
    pub(super) fn compile_with(
        &self,
        game: &str,
        text: &Excerpt,
        variables: &[&str],
        _: &Prelude,
        found: Found,
    ) -> Option<Expression> {
        self.compile(game, text, variables, found)
    }

    pub(super) fn compile_domain_with(
        &self,
        game: &str,
        text: &Excerpt,
        _: &[&str],
        _: &Prelude,
        found: Found,
    ) -> Option<DomainSyntax> {
        self.compile_domain(game, text, found)
    }

    pub(super) fn compile_source(
        &self,
        _: &str,
        text: &Excerpt,
        _: &[&str],
        _: &Prelude,
        found: Found,
    ) -> Option<Selection> {
        found.push(Diagnostic::error(text.whole(), "`for` is not supported"));
        None
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn eval_value(&mut self, expression: &Expression, values: &[Value]) -> Result<Odds, Diagnostic> {
        self.eval(expression, values)
    }

    pub(super) fn typed(&mut self, _: &Expression, _: &[Value]) -> Option<String> {
        None
    }

    pub(super) fn rows(&mut self, _: &Selection, _: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        Ok(Vec::new())
    }

    pub(super) fn domain_at(&mut self, syntax: &DomainSyntax, _: &[Value]) -> Result<Domain, Diagnostic> {
        self.domain(syntax)
    }

    pub(super) fn take_warnings(&mut self) -> Vec<Diagnostic> {
        Vec::new()
    }

    pub(super) fn table(&self, game: &str, name: &str) -> Option<&'p Table> {
        self.program().table(game, name)
    }

    pub(super) fn fresh(&self, budget: Budget) -> Self {
        Self::with_budget(self.program(), budget)
    }
}

impl Table {
    pub(super) fn cell(&self, row: usize, column: usize) -> &Value {
        &self.rows[row][column]
    }
}

impl Value {
    pub(super) fn is_blank(&self) -> bool {
        matches!(self, Self::Label(text) if text.is_empty())
    }
}
