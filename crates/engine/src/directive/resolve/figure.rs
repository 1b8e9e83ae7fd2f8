//! Charts and tables, resolved.

use std::sync::Arc;

use super::resolver::{LabelledLine, Resolver, Template, Variable};
use super::selection::{Repeat, Selection};
use crate::diagnostic::{Diagnostic, Excerpt, Span, Suggestion, abridge};
use crate::directive::errors::{Checked, all, both};
use crate::directive::parse::{
    BodySpec, DistributionsSpec, FigureSpec, LineSpec, Log, SelectionSpec, Tally, VariableSpec,
};
use crate::formula::syntax::line::EachSyntax;
use crate::formula::syntax::{DomainForm, Syntax};
use crate::formula::{DomainSyntax, Expression, Uses, identifier};

/// The row of a `data` table, under a name that no author can write.
const ROW: &str = "the row";

pub struct ResolvedFigure {
    pub span: Span,
    pub axis: Option<Template>,
    pub log: Log,
    pub body: ResolvedBody,
    pub uses: Arc<[Uses]>,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each block, inside a box")]
pub enum ResolvedBody {
    /// The lines read `x` and then the repeat's variable.
    Lines {
        x: Variable,
        selection: Selection,
        repeat: Option<Repeat>,
        lines: Vec<LabelledLine>,
    },
    Items {
        label: Option<Template>,
        items: Repeat,
        lines: Vec<LabelledLine>,
    },
    Heat {
        x: Variable,
        rows: Variable,
        line: LabelledLine,
    },
    Distributions(ResolvedDistributions),
    Data(ResolvedData),
}

pub struct ResolvedDistributions {
    pub label: Option<Template>,
    pub window: Option<DomainSyntax>,
    pub bin: Option<Expression>,
    pub repeat: Option<Repeat>,
    pub lines: Vec<LabelledLine>,
    /// One for each line.
    pub tallies: Vec<Tally>,
}

pub struct ResolvedData {
    /// Its game and name, since which file that is depends on the version.
    pub table: (String, String),
    pub span: Span,
    /// The variables of `selection`, before the row itself.
    pub columns: Vec<String>,
    pub selection: Selection,
}

impl Resolver<'_> {
    pub(super) fn figure(&mut self, spec: &FigureSpec) -> Checked<ResolvedFigure> {
        let axis = self.text(spec.axis.as_ref(), &[]);
        let body = match &spec.body {
            BodySpec::Lines { x, each, selection, lines } => self.along_x(x, each.as_ref(), selection, lines),
            BodySpec::Items { label, each, selection, lines } => {
                let (items, label) = (self.repeat(each, selection), self.text(label.as_ref(), &[]));
                both(both(items, label), self.lines(lines, &[&each.name.text], &[]))
                    .map(|((items, label), lines)| ResolvedBody::Items { label, items, lines })
            }
            BodySpec::Heat { x, rows, line } => self.heat(x, rows, line),
            BodySpec::Distributions(spec) => self.distributions(spec).map(ResolvedBody::Distributions),
            BodySpec::Data { table, selection } => self.data(table, selection).map(ResolvedBody::Data),
        };
        let (axis, body) = both(axis, body)?;
        Ok(ResolvedFigure { span: spec.span, axis, log: spec.log, body, uses: Arc::new([self.calls_and_tables()]) })
    }

    /// All that a figure's result needs of its uses. A build holds thousands of those.
    fn calls_and_tables(&self) -> Uses {
        let calls = self.uses.iter().flat_map(|uses| &uses.calls).copied().collect();
        Uses { calls, tables: self.uses.iter().flat_map(|uses| &uses.tables).copied().collect(), ..Uses::default() }
    }

    fn along_x(
        &mut self,
        x: &VariableSpec,
        each: Option<&EachSyntax>,
        selection: &SelectionSpec,
        lines: &[LineSpec],
    ) -> Checked<ResolvedBody> {
        // Beside a `for`, a `where` or `sort` that reads `x` is about the axis, and all else about the repeats.
        let split = |line: &Option<Syntax>| match line.as_ref().is_some_and(|line| self.reads(line, &[x.name()])) {
            true => (line.clone(), None),
            false => (None, line.clone()),
        };
        let (condition, order) = (split(&selection.condition), split(&selection.order));
        let of_axis = SelectionSpec { condition: condition.0, order: order.0, limit: None };
        let of_repeat = SelectionSpec { condition: condition.1, order: order.1, limit: selection.limit.clone() };
        let repeat = each.map(|each| self.repeat(each, &of_repeat)).transpose();

        let own: Vec<&str> = [x.name()].into_iter().chain(each.map(|each| &*each.name.text)).collect();
        let (variable, lines) = (self.variable(x, &[]), self.lines(lines, &own, &own[1..]));
        let of_axis = if each.is_some() { &of_axis } else { selection };
        let selection = self.selection(of_axis, &own[..1], |resolver, cell| resolver.column_along(x, cell));
        let ((x, lines), (selection, repeat)) = both(both(variable, lines), both(selection, repeat))?;
        Ok(ResolvedBody::Lines { x: x.passed_by(&lines, 0), selection, repeat, lines })
    }

    /// With `x: k = items`, `k` is the key, and `items[k].kind` a cell of the column `kind`.
    fn column_along(&self, x: &VariableSpec, cell: &Syntax) -> Option<Option<String>> {
        let is_key = |syntax| self.plain_name(syntax) == Some(x.name());
        if is_key(cell) {
            return Some(None);
        }
        let Some((DomainForm::Choices(domain), _)) = &x.syntax.domain else { return None };
        let (row, column) = cell.as_field()?;
        let (table, key) = row.as_item()?;
        let is_domain = !is_key(table) && self.plain_name(table)? == self.plain_name(domain)?;
        (is_domain && is_key(key)).then(|| Some(column.to_owned()))
    }

    fn heat(&mut self, x: &VariableSpec, rows: &VariableSpec, line: &LineSpec) -> Checked<ResolvedBody> {
        let variables = both(self.variable(x, &[]), self.variable(rows, &[]));
        let ((x, rows), line) = both(variables, self.labelled(line, &[x.name(), rows.name()], &[]))?;
        let lines = std::slice::from_ref(&line);
        Ok(ResolvedBody::Heat { x: x.passed_by(lines, 0), rows: rows.passed_by(lines, 1), line })
    }

    fn distributions(&mut self, spec: &DistributionsSpec) -> Checked<ResolvedDistributions> {
        let repeat = spec.each.as_ref().map(|(each, selection)| self.repeat(each, selection)).transpose();
        let own: Vec<&str> = spec.each.iter().map(|(each, _)| &*each.name.text).collect();
        let lines = all(spec.lines.iter().map(|(_, line)| self.labelled(line, &own, &own)));
        let window = spec.window.as_ref().map(|window| self.domain(window, &[]));
        let grouping = both(window.transpose(), self.optional(spec.bin.as_ref(), &[]));
        let label = self.text(spec.label.as_ref(), &[]);
        let (((window, bin), label), (repeat, lines)) = both(both(grouping, label), both(repeat, lines))?;
        let tallies = spec.lines.iter().map(|line| line.0).collect();
        Ok(ResolvedDistributions { label, window, bin, repeat, lines, tallies })
    }

    fn data(&mut self, text: &Excerpt, spec: &SelectionSpec) -> Checked<ResolvedData> {
        let (program, written, span) = (self.scope.program, text.text(), text.whole());
        let (game, name) = written.split_once('.').unwrap_or((self.scope.game, written));
        let name = identifier(name);
        let versions = program.table_versions(game, &name);
        let found = program.table(game, &name).or(versions.last().copied()).or_else(|| program.table("", written));
        let Some(table) = found else {
            let near = program.tables().iter().filter(|table| table.game == game).map(|table| &*table.name);
            return Err(Diagnostic::error(span, format!("unknown data table `{}`", abridge(written)))
                .help("a table has the name of its file, without `.csv`")
                .suggest(Suggestion::nearest(&name, near))
                .into());
        };
        let versions = program.table_versions(&table.game, &table.name);
        if let Some(error) = versions.iter().find_map(|table| table.error.clone()) {
            return Err(error.into());
        }
        let (tables, version) =
            (versions.iter().map(|table| table.id).collect(), versions.iter().any(|table| table.since.is_some()));
        self.uses.push(Uses { tables, version, ..Uses::default() });
        let columns = table.column_names();
        let own: Vec<&str> = columns.iter().map(String::as_str).chain([ROW]).collect();
        // As a field of its row, a column is known to the evaluator, which refuses a comparison that cannot hold.
        let is_everywhere = |name: &&str| versions.iter().all(|table| table.shape().names().any(|own| own == *name));
        let fields: Vec<&str> = own.iter().copied().filter(is_everywhere).filter(|name| !self.is_let(name)).collect();
        let mut spec = spec.clone();
        spec.condition.iter_mut().for_each(|condition| condition.read_from_row(ROW, &fields));
        let selection = self.selection(&spec, &own, |_, cell| {
            cell.as_field().filter(|(row, _)| row.as_name() == Some(ROW)).map(|(_, column)| Some(column.to_owned()))
        })?;
        Ok(ResolvedData { table: (table.game.clone(), table.name.clone()), span, columns, selection })
    }
}
