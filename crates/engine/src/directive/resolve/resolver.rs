//! Looks up the names in one directive's expressions.
//!
//! An expression's variables are the block's own, such as its `x`, and then those of the scope around it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::directive::errors::{Checked, Errors, all, both, report};
use crate::directive::format::Format;
use crate::directive::parse::{self, LetSpec, LineSpec, Piece, VariableSpec};
use crate::formula::syntax::{DomainForm, Form, Syntax};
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
    /// What a `text` line shows in place of the expression.
    pub(in crate::directive) prose: Option<Arc<Template>>,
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

pub(super) struct Resolver<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) is_drawn: bool,
    pub(super) uses: Vec<Uses>,
    /// A calculator's character: its constant, and the value of the `let` line that stands for it.
    pub(super) character: Option<(DefId, &'a Syntax)>,
    /// The scope's variables, or those of them that a calculator keeps.
    outer: Vec<&'a str>,
    pub(super) lets: &'a [LetSpec],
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
        let is_let_read = vec![false; lets.len()];
        let (uses, own, warnings) = Default::default();
        let outer = scope.variables.to_vec();
        let mut resolver =
            Self { scope, is_drawn: false, uses, character: None, outer, lets, is_let_read, own, warnings };
        let resolved = both(resolve(&mut resolver), resolver.check_unread_lets());
        diagnostics.extend(resolver.warnings);
        report(resolved, diagnostics).map(|(resolved, ())| resolved)
    }

    /// Each `let` line's value, for what it passes to formulas. A mistake in one is reported where it is read.
    pub(super) fn let_values(&mut self, own: &[&str]) -> Vec<Expression> {
        let lets = self.lets;
        self.note_own(own);
        let value = |place: usize| self.before_let(place, |before| before.expression(&lets[place].1, own)).ok();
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

    pub(super) fn add_outer(&mut self, names: &[&'a str]) {
        self.outer.extend(names);
    }

    pub(super) fn with_outer<T>(&mut self, outer: Vec<&'a str>, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.outer, outer);
        let resolved = resolve(self);
        self.outer = whole;
        resolved
    }

    pub(super) fn expression(&mut self, syntax: &Syntax, own: &[&str]) -> Checked<Expression> {
        self.shown_expression(syntax, own, Format::Auto)
    }

    pub(super) fn optional(&mut self, syntax: Option<&Syntax>, own: &[&str]) -> Checked<Option<Expression>> {
        syntax.map(|syntax| self.expression(syntax, own)).transpose()
    }

    pub(super) fn domain(&mut self, (form, span): &(DomainForm<Syntax>, Span), own: &[&str]) -> Checked<DomainSyntax> {
        let (program, form) = (self.scope.program, form.map(|part| self.after_lets(part, own)));
        let domain = self.checked(own, |context, found| program.resolve_domain((form, *span), context, found))?;
        self.uses.push(domain.uses.clone());
        Ok(domain)
    }

    pub(super) fn line(&mut self, spec: &LineSpec, own: &[&str]) -> Checked<Line> {
        let expression = Arc::new(self.shown_expression(&spec.expression, own, spec.format)?);
        let label = match &spec.label {
            Some(label) => label.text().to_owned(),
            None => spec.expression_text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let (span, uses) = (spec.expression.span, expression.uses.clone());
        Ok(Line {
            text: Arc::new(LineText { label, source: spec.source.clone(), span, uses }),
            expression,
            format: spec.format,
            prose: self.text(spec.prose.as_ref(), own)?.map(Arc::new),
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

    pub(super) fn text(&mut self, text: Option<&Excerpt>, own: &[&str]) -> Checked<Option<Template>> {
        text.map(|text| self.label(text, own)).transpose()
    }

    /// A title or a label.
    pub(super) fn label(&mut self, text: &Excerpt, own: &[&str]) -> Checked<Template> {
        let character = self.character.map(|(_, record)| record.span);
        let explain = |error: Diagnostic| match error.help.as_deref().is_some_and(|help| help.contains("{{")) {
            _ if Some(error.span) == character => {
                Diagnostic::error(text.whole(), "a title or a label stays as it is, so it cannot read the character")
                    .help("show that number in a `y` line of its own")
            }
            true => error,
            false => error.note("`{…}` in a title or a label is filled in, and `{{` shows a brace"),
        };
        self.template(text, own).map_err(|errors| errors.into_iter().map(explain).collect())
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
        let domain = spec.syntax.domain.as_ref().map(|domain| self.domain(domain, earlier)).transpose();
        let (domain, label) = both(domain, self.text(spec.label.as_ref(), &[]))?;
        Ok(Variable { name: spec.name().to_owned(), label, span: spec.syntax.span, domain, parameters: Vec::new() })
    }

    /// Whether an expression reads any of `own`, by itself or through `let` lines.
    pub(super) fn reads(&self, syntax: &Syntax, own: &[&str]) -> bool {
        self.needs(syntax, own).first().is_some_and(|&place| place < own.len())
    }

    /// The name that an expression is, unless a `let` line takes its place.
    pub(super) fn plain_name<'s>(&self, syntax: &'s Syntax) -> Option<&'s str> {
        syntax.as_name().filter(|name| !self.is_let(name))
    }

    pub(super) fn is_let(&self, name: &str) -> bool {
        self.lets.iter().any(|(bound, _)| bound.text == name)
    }

    /// Puts the `let` lines that an expression needs before it.
    /// The rest are left out, so that one which needs a blank cell or a later input does no harm.
    pub(super) fn after_lets(&mut self, syntax: &Syntax, own: &[&str]) -> Syntax {
        if self.lets.is_empty() {
            return syntax.clone();
        }
        self.note_own(own);
        let (first, mut bindings) = (own.len() + self.outer.len(), Vec::new());
        for place in self.needs(syntax, own).split_off(&first) {
            self.is_let_read[place - first] = true;
            bindings.push(self.lets[place - first].clone());
        }
        match bindings.is_empty() {
            true => syntax.clone(),
            false => Syntax { form: Form::Let(bindings, Box::new(syntax.clone())), span: syntax.span },
        }
    }

    fn note_own(&mut self, own: &[&str]) {
        let unseen: Vec<&&str> = own.iter().filter(|name| !self.own.iter().any(|seen| seen == *name)).collect();
        self.own.extend(unseen.into_iter().map(|name| (*name).to_owned()));
    }

    /// What an expression reads, directly or not, as places among its variables and then the `let` lines.
    fn needs(&self, syntax: &Syntax, own: &[&str]) -> BTreeSet<usize> {
        let mut names = self.variables(own);
        let first = names.len();
        names.extend(self.lets.iter().map(|(name, _)| &*name.text));
        let read =
            |syntax: &Syntax, variables| self.scope.program.variables_read(syntax.clone(), self.context(variables));
        let mut needed = BTreeSet::from_iter(read(syntax, &names));
        for place in (first..names.len()).rev() {
            if needed.contains(&place) {
                needed.extend(read(&self.lets[place - first].1, &names[..place]));
            }
        }
        needed
    }

    /// A hidden variable keeps its place, under a name that nothing can read.
    fn variables<'s>(&'s self, own: &[&'s str]) -> Vec<&'s str> {
        own.iter().copied().chain(self.outer.iter().map(|name| if own.contains(name) { "" } else { name })).collect()
    }

    fn shown_expression(&mut self, syntax: &Syntax, own: &[&str], format: Format) -> Checked<Expression> {
        let (program, syntax, is_fraction) = (self.scope.program, self.after_lets(syntax, own), format.shows_a_share());
        let expression =
            self.checked(own, |context, found| program.resolve(syntax, Context { is_fraction, ..context }, found))?;
        self.uses.push(expression.uses.clone());
        Ok(expression)
    }

    fn context<'s>(&'s self, variables: &'s [&'s str]) -> Context<'s> {
        Context { game: self.scope.game, variables, character: self.character, is_fraction: false }
    }

    fn checked<T>(
        &mut self,
        own: &[&str],
        resolve: impl FnOnce(Context, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Checked<T> {
        let (variables, mut found) = (self.variables(own), Vec::new());
        let resolved = resolve(self.context(&variables), &mut found);
        let errors = found.extract_if(.., |diagnostic| diagnostic.is_error()).collect();
        self.warnings.extend(found);
        resolved.ok_or(errors)
    }

    fn check_unread_lets(&mut self) -> Checked<()> {
        let (own, lets) = (self.own.clone(), self.lets);
        let own: Vec<&str> = own.iter().map(String::as_str).collect();
        let unread: Vec<usize> = (0..lets.len()).filter(|&place| !self.is_let_read[place]).collect();
        let check = |place: usize| self.before_let(place, |resolver| resolver.expression(&lets[place].1, &own));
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
