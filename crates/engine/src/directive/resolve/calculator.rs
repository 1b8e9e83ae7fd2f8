//! A calculator, resolved. The browser resolves the same text again, and so runs the same code as the build.

use std::sync::Arc;

use super::resolver::{LabelledLine, Line, Resolver, Scope, Template, Variable};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::directive::errors::{Checked, all, both, report};
use crate::directive::parse::{CalculatorSpec, ContentSpec, Kind, Spec};
use crate::formula::{Expression, Uses};

pub struct Form {
    /// The block without its comments.
    pub text: String,
    pub(in crate::directive) game: String,
    pub(in crate::directive) thousands: Option<char>,
    /// The outer variables that the block names, each with its place in the scope.
    pub(in crate::directive) outer: Vec<(String, usize)>,
    /// Whether it is evaluated for many rows.
    pub(in crate::directive) is_repeated: bool,
    pub(in crate::directive) inputs: Vec<ResolvedInput>,
    /// They read the inputs and then `outer`.
    pub(in crate::directive) lines: Vec<LabelledLine>,
    pub(in crate::directive) x: Option<(usize, Option<Template>)>,
    pub(in crate::directive) remember: Option<String>,
    uses: Arc<[Uses]>,
}

pub struct ResolvedInput {
    /// Its domain and `start` read the earlier inputs and then the outer variables.
    pub variable: Variable,
    pub start: Option<Expression>,
    /// Whether its domain reads an earlier input.
    pub is_dependent: bool,
}

impl Form {
    /// The `y` lines, in the order of a calculator's results.
    pub fn lines(&self) -> impl Iterator<Item = &Arc<Line>> {
        self.lines.iter().map(|y| &y.line)
    }

    pub fn compile(text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let spec = report(Spec::parse(Kind::Calculator, text), diagnostics)?;
        let ContentSpec::Calculator(calculator) = &spec.content else { return None };
        Resolver::run(scope, &spec.lets, diagnostics, |resolver| resolver.calculator(calculator))
    }

    pub fn uses(&self) -> &Arc<[Uses]> {
        &self.uses
    }
}

impl Resolver<'_> {
    pub(super) fn calculator(&mut self, spec: &CalculatorSpec) -> Checked<Form> {
        self.is_drawn = true;
        // A page sends the browser the value of each outer variable, so those that cannot be read are dropped.
        let scope = self.scope;
        let named = scope.variables.iter().zip(0..).filter(|(name, _)| spec.text.contains(**name));
        let (names, places): (Vec<&str>, Vec<usize>) = named.unzip();
        let uses_before = self.uses.len();
        let own: Vec<&str> = spec.inputs.iter().map(|(variable, _)| variable.name()).collect();
        let (inputs, (lines, x)) = self.with_outer(names.clone(), |resolver| {
            let inputs = all((0..own.len()).map(|place| resolver.input(spec, &own[..place])));
            let x = spec.x.as_ref().map(|(place, label)| resolver.text(label.as_ref(), &[]).map(|text| (*place, text)));
            both(inputs, both(resolver.lines(&spec.lines, &own, &[]), x.transpose()))
        })?;
        // An input may reach a formula only through a `let` that gives a later input its bound.
        let lets = self.let_values(&own);
        let passed = |(place, input): (usize, ResolvedInput)| {
            let mut variable = input.variable.passed_by(&lines, place);
            variable.parameters.extend(lets.iter().flat_map(|value| value.passed_to(place)));
            ResolvedInput { variable, ..input }
        };
        Ok(Form {
            text: spec.text.clone(),
            game: scope.game.to_owned(),
            thousands: scope.thousands,
            outer: names.into_iter().map(str::to_owned).zip(places).collect(),
            is_repeated: !scope.variables.is_empty(),
            inputs: inputs.into_iter().enumerate().map(passed).collect(),
            lines,
            x,
            remember: spec.remember.clone(),
            uses: self.uses[uses_before..].into(),
        })
    }

    fn input(&mut self, spec: &CalculatorSpec, earlier: &[&str]) -> Checked<ResolvedInput> {
        let (variable, start) = &spec.inputs[earlier.len()];
        // In a domain, a table's name means the table even if an input has that name too.
        let Scope { program, game, .. } = self.scope;
        let earlier: Vec<&str> =
            earlier.iter().map(|name| if program.table(game, name).is_some() { "" } else { name }).collect();
        let mut is_dependent = false;
        if let Some((form, _)) = &variable.syntax.domain {
            form.map(|part| is_dependent |= self.reads(part, &earlier));
        }
        let (variable, start) = both(self.variable(variable, &earlier), self.optional(start.as_ref(), &earlier))?;
        Ok(ResolvedInput { variable, start, is_dependent })
    }
}
