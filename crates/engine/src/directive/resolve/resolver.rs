//! Looks up the names in one directive's expressions.
//!
//! An expression's variables are the block's own, such as its `x`, and then those of the scope around it.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::errors::{Checked, Errors, all, both, report};
use crate::directive::format::Format;
use crate::directive::parse::{self, EachSpec, LetSpec, LineSpec, Piece, SelectionSpec, VariableSpec, names_read};
use crate::formula::{Context, DefId, DomainSyntax, Expression, Program, Uses};

/// What the names in a directive may mean.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a Program,
    pub game: &'a str,
    /// A row page's row, the variable of a `:::for` and the like. A later one hides an earlier one.
    pub variables: &'a [&'a str],
    pub thousands: Option<char>,
}

/// An expression with its label and its `as` suffix.
#[derive(Clone)]
pub struct Line {
    pub text: Arc<LineText>,
    pub expression: Arc<Expression>,
    pub(in crate::directive) format: Format,
    /// Whether it stands in a chart or a calculator, which write out no long fraction.
    pub(in crate::directive) is_drawn: bool,
    pub(in crate::directive) thousands: Option<char>,
}

/// What a result keeps of its line, so that the expression's tree can be freed.
#[derive(Clone)]
pub struct LineText {
    /// The author's label, or else the expression.
    pub label: String,
    /// The expression as written, with its suffix.
    pub source: String,
    /// Of the expression alone.
    pub span: Span,
    pub uses: Uses,
}

/// A line whose label may still have to be filled in.
pub struct LabelledLine {
    pub line: Arc<Line>,
    pub label: Option<Template>,
}

/// Text with `{expression}` in it.
pub struct Template(pub(in crate::directive) Vec<Piece<Line>>);

/// The variable of an axis or an input.
pub struct Variable {
    pub name: String,
    pub label: Option<Template>,
    pub span: Span,
    pub domain: Option<DomainSyntax>,
    /// The parameters that the block's lines pass it to, which may give it a domain and a default.
    pub parameters: Vec<(DefId, usize)>,
}

/// `x in source if condition`.
pub struct Each {
    pub(in crate::directive) name: String,
    pub(in crate::directive) span: Span,
    /// Gives the list of the values that x takes.
    pub(in crate::directive) source: Expression,
    /// A condition that `source` cannot hold, since it reads `x` through a `let`.
    pub(in crate::directive) filter: Option<Expression>,
}

/// The `where`, `sort` and `limit` lines.
#[derive(Default)]
pub struct Selection {
    pub condition: Option<Expression>,
    pub order: Option<Expression>,
    pub limit: Option<Expression>,
}

pub(super) struct Resolver<'a> {
    pub(super) scope: Scope<'a>,
    /// Whether `{…}` in a title or label is an expression.
    pub(super) fills_in: bool,
    pub(super) is_drawn: bool,
    pub(super) uses: Vec<Uses>,
    /// The scope's variables, or those of them that a calculator keeps.
    outer: Vec<&'a str>,
    lets: &'a [LetSpec],
    is_let_read: Vec<bool>,
    /// All of the block's own variables so far.
    own: Vec<String>,
    warnings: Errors,
}

impl<'a> Resolver<'a> {
    pub(super) fn run<T>(
        scope: Scope<'a>,
        lets: &'a [LetSpec],
        diagnostics: &mut Vec<Diagnostic>,
        resolve: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Option<T> {
        let (fills_in, is_let_read) = (!scope.variables.is_empty(), vec![false; lets.len()]);
        let (uses, own, warnings) = Default::default();
        let mut resolver = Self {
            scope,
            fills_in,
            is_drawn: false,
            uses,
            outer: scope.variables.to_vec(),
            lets,
            is_let_read,
            own,
            warnings,
        };
        let resolved = both(resolve(&mut resolver), resolver.check_unread_lets());
        diagnostics.extend(resolver.warnings);
        report(resolved, diagnostics).map(|(resolved, ())| resolved)
    }

    /// Each `let` line's value, for what it passes to formulas. A mistake in one is reported where it is read.
    pub(super) fn let_values(&mut self, own: &[&str]) -> Vec<Expression> {
        let lets = self.lets;
        let value = |place: usize| self.before_let(place, |before| before.expression(&lets[place].value, own)).ok();
        (0..lets.len()).filter_map(value).collect()
    }

    /// Runs `resolve` with only the first `count` of the `let` lines.
    pub(super) fn before_let<T>(&mut self, count: usize, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let lets = self.lets;
        self.lets = &lets[..count];
        let resolved = resolve(self);
        self.lets = lets;
        resolved
    }

    pub(super) fn with_outer<T>(&mut self, outer: Vec<&'a str>, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.outer, outer);
        let resolved = resolve(self);
        self.outer = whole;
        resolved
    }

    pub(super) fn expression(&mut self, text: &Excerpt, own: &[&str]) -> Checked<Expression> {
        self.shown_expression(text, own, Format::Auto)
    }

    pub(super) fn optional(&mut self, text: Option<&Excerpt>, own: &[&str]) -> Checked<Option<Expression>> {
        text.map(|text| self.expression(text, own)).transpose()
    }

    pub(super) fn domain(&mut self, text: &Excerpt, own: &[&str]) -> Checked<DomainSyntax> {
        let domain = self.compile(text, own, false, Program::compile_domain)?;
        self.uses.push(domain.uses.clone());
        Ok(domain)
    }

    pub(super) fn line(&mut self, spec: &LineSpec, own: &[&str]) -> Checked<Line> {
        let expression = Arc::new(self.shown_expression(&spec.expression, own, spec.format)?);
        let label = match &spec.label {
            Some(label) => label.text().to_owned(),
            None => spec.expression.text().split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let (span, uses) = (expression.text.whole(), expression.uses.clone());
        Ok(Line {
            text: Arc::new(LineText { label, source: spec.source.clone(), span, uses }),
            expression,
            format: spec.format,
            is_drawn: self.is_drawn,
            thousands: self.scope.thousands,
        })
    }

    /// The label reads only the variables in `label_reads`.
    pub(super) fn labelled(&mut self, spec: &LineSpec, own: &[&str], label_reads: &[&str]) -> Checked<LabelledLine> {
        let (line, label) = both(self.line(spec, own), self.text(spec.label.as_ref(), label_reads))?;
        Ok(LabelledLine { line: Arc::new(line), label })
    }

    pub(super) fn lines(
        &mut self,
        specs: &[LineSpec],
        own: &[&str],
        label_reads: &[&str],
    ) -> Checked<Vec<LabelledLine>> {
        all(specs.iter().map(|spec| self.labelled(spec, own, label_reads)))
    }

    /// A title or a label.
    pub(super) fn text(&mut self, text: Option<&Excerpt>, own: &[&str]) -> Checked<Option<Template>> {
        match text {
            Some(text) if self.fills_in => self.template(text, own).map(Some),
            Some(text) => Ok(Some(Template(vec![Piece::Text(text.text().to_owned())]))),
            None => Ok(None),
        }
    }

    pub(super) fn template(&mut self, text: &Excerpt, own: &[&str]) -> Checked<Template> {
        let resolve = |piece| match piece {
            Piece::Text(text) => Ok(Piece::Text(text)),
            Piece::Hole(spec) => self.line(&spec, own).map(Piece::Hole),
        };
        all(parse::template(text)?.into_iter().map(resolve)).map(Template)
    }

    /// Its domain reads `earlier`. Its `parameters` are for `Variable::passed_by` to find.
    pub(super) fn variable(&mut self, spec: &VariableSpec, earlier: &[&str]) -> Checked<Variable> {
        let domain = spec.domain.as_ref().map(|text| self.domain(text, earlier)).transpose();
        let (domain, label) = both(domain, self.text(spec.label.as_ref(), &[]))?;
        Ok(Variable { name: spec.name.clone(), label, span: spec.span, domain, parameters: Vec::new() })
    }

    pub(super) fn each(&mut self, spec: &EachSpec) -> Checked<Each> {
        let reads_let = |condition: &&Excerpt| {
            self.needs(condition).0.into_iter().any(|at| self.reads(&self.lets[at].value, &spec.name))
        };
        let filter = spec.condition.as_ref().filter(reads_let);
        let text = if filter.is_some() { &spec.unfiltered } else { &spec.text };
        let source = self.compile(text, &[], false, Program::compile_source);
        let (source, filter) = both(source, self.optional(filter, &[&spec.name]))?;
        self.uses.push(source.uses.clone());
        Ok(Each { name: spec.name.clone(), span: spec.text.whole(), source, filter })
    }

    pub(super) fn selection(&mut self, spec: &SelectionSpec, own: &[&str]) -> Checked<Selection> {
        let (condition, order) = (self.optional(spec.condition.as_ref(), own), self.optional(spec.order.as_ref(), own));
        let ((condition, order), limit) = both(both(condition, order), self.optional(spec.limit.as_ref(), &[]))?;
        Ok(Selection { condition, order, limit })
    }

    /// Whether an expression may read a variable, by itself or through `let` lines.
    pub(super) fn reads(&self, text: &Excerpt, variable: &str) -> bool {
        self.needs(text).1.contains(&variable)
    }

    /// The places of the `let` lines that an expression reads, in order, and the other names that it and they read.
    /// The rest are left out, so that one which needs a blank cell or a later input does no harm.
    fn needs<'t>(&'t self, text: &'t Excerpt) -> (Vec<usize>, Vec<&'t str>) {
        let (mut places, mut names) = (Vec::new(), names_read(text));
        for (place, binding) in self.lets.iter().enumerate().rev() {
            if names.contains(&binding.name.text()) {
                names.retain(|name| *name != binding.name.text());
                names.extend(names_read(&binding.value));
                places.insert(0, place);
            }
        }
        (places, names)
    }

    fn shown_expression(&mut self, text: &Excerpt, own: &[&str], format: Format) -> Checked<Expression> {
        let expression = self.compile(text, own, format.shows_a_share(), Program::compile)?;
        self.uses.push(expression.uses.clone());
        Ok(expression)
    }

    fn compile<T>(
        &mut self,
        text: &Excerpt,
        own: &[&str],
        is_fraction: bool,
        compile: impl FnOnce(&Program, &Excerpt, Context, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Checked<T> {
        let mut lets = Vec::new();
        if !self.lets.is_empty() {
            for place in self.needs(text).0 {
                self.is_let_read[place] = true;
                lets.push(self.lets[place].text.clone());
            }
            let unseen: Vec<&&str> = own.iter().filter(|name| !self.own.iter().any(|seen| seen == *name)).collect();
            self.own.extend(unseen.into_iter().map(|name| (*name).to_owned()));
        }
        let Scope { program, game, .. } = self.scope;
        // A hidden variable keeps its place, under a name that nothing can read.
        let outer = self.outer.iter().map(|name| if own.contains(name) { "" } else { name });
        let variables: Vec<&str> = own.iter().copied().chain(outer).collect();
        let mut found = Vec::new();
        let compiled =
            compile(program, text, Context { game, variables: &variables, lets: &lets, is_fraction }, &mut found);
        let mut errors = Errors::default();
        errors.extend(found.extract_if(.., |diagnostic| diagnostic.is_error()));
        self.warnings.extend(found);
        compiled.ok_or(errors)
    }

    fn check_unread_lets(&mut self) -> Checked<()> {
        let (own, lets) = (self.own.clone(), self.lets);
        let own: Vec<&str> = own.iter().map(String::as_str).collect();
        let unread: Vec<usize> = (0..lets.len()).filter(|&place| !self.is_let_read[place]).collect();
        let check = |place: usize| self.before_let(place, |resolver| resolver.expression(&lets[place].value, &own));
        all(unread.into_iter().map(check)).map(drop)
    }
}

impl Variable {
    /// `place` is the variable's among those of `lines`.
    pub(super) fn passed_by(self, lines: &[LabelledLine], place: usize) -> Self {
        Self { parameters: lines.iter().flat_map(|line| line.line.expression.passed_to(place)).collect(), ..self }
    }
}

impl Template {
    /// The text, if there is nothing to fill in.
    pub fn constant(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }
}
