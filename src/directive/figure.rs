//! `chart` and `table`, which take the same keys and differ only in how they are set.

use super::axis::check_points;
use super::bars::{self, Bars};
use super::entries::{Entries, Entry, Key};
use super::selection::Selection;
use super::variable::Variable;
use super::{Axis, Context, Formatted, Kind, Line, Series, all, sweep};
use crate::diagnostic::{Diagnostic, Excerpt, abridge, did_you_mean};
use crate::formula::{Uses, Value, identifier};

const KEYS: [Key; 11] = [
    Key::plain("title"),
    Key::labelled("x").or_empty(),
    Key::repeated("y"),
    Key::plain("axis"),
    Key::labelled("rows"),
    Key::labelled("heat"),
    Key::repeated("distribution"),
    Key::repeated("at_least"),
    Key::plain("data"),
    Key::plain("where"),
    Key::plain("sort"),
];

pub(crate) struct Figure {
    pub(crate) title: Option<String>,
    /// What the `y` lines measure, which names the upright axis of a chart.
    pub(crate) axis: Option<String>,
    pub(crate) body: Body,
    /// What the axes, `data`, `where` and `sort` name.
    pub(super) other_uses: Vec<Uses>,
}

/// No axis and no list of series is empty. In a chart every result is a number.
pub(crate) enum Body {
    Lines {
        x: Axis,
        series: Vec<Series>,
    },
    /// `outcomes` are those of all the series, ascending, and `label` names their axis.
    Distributions {
        label: String,
        outcomes: Vec<Value>,
        series: Vec<Bars>,
    },
    /// The cell of a row and a point of `x` is `cells[row * x.len() + point]`.
    Heat {
        x: Axis,
        rows: Axis,
        line: Box<Line>,
        cells: Vec<Formatted>,
    },
    /// Never in a chart.
    Data {
        columns: Vec<String>,
        rows: Vec<Vec<Formatted>>,
    },
}

impl Figure {
    pub(crate) fn lines(&self) -> Vec<&Line> {
        match &self.body {
            Body::Lines { series, .. } => series.iter().map(|series| &series.line).collect(),
            Body::Distributions { series, .. } => series.iter().map(|bars| &bars.line).collect(),
            Body::Heat { line, .. } => vec![line],
            Body::Data { .. } => Vec::new(),
        }
    }

    pub(super) fn compute(context: &mut Context, kind: Kind, text: &Excerpt) -> Option<Self> {
        let entries = Entries::parse(context, kind, text, &KEYS)?;
        let mut builder = Builder { context, kind, entries: &entries, uses: Vec::new() };
        let Some(first) = entries.any_of(&["y", "heat", "distribution", "at_least", "data"]).next() else {
            let diagnostic = Diagnostic::error(entries.span, format!("this {} has nothing to show", kind.name()));
            return context.fail(diagnostic.help("add a `y`, `heat`, `distribution`, `at_least` or `data` line"));
        };
        let body = match first.key {
            "y" => builder.lines(first),
            "heat" => builder.heat(first),
            "data" => builder.data(first),
            _ => builder.distributions(first),
        }?;
        Some(Self { title: entries.text("title"), axis: entries.text("axis"), body, other_uses: builder.uses })
    }
}

struct Builder<'b, 'a, 'p> {
    context: &'b mut Context<'a, 'p>,
    kind: Kind,
    entries: &'b Entries,
    uses: Vec<Uses>,
}

impl Builder<'_, '_, '_> {
    fn lines(&mut self, first: &Entry) -> Option<Body> {
        self.allow_only(first, &["x", "y", "axis", "where", "sort"]);
        let x = self.variable("x")?;
        let lines: Vec<_> = self.entries.any_of(&["y"]).map(|y| Line::of_entry(self.context, y, &[&x.name])).collect();
        let selection = Selection::compile(self.context, self.entries, &[&x.name], &mut self.uses);
        let complete = lines.iter().all(Option::is_some);
        let lines: Vec<Line> = lines.into_iter().flatten().collect();
        // The line that did not compile may be the one that gives the domain.
        if !complete && !x.has_domain() {
            return None;
        }
        let mut x = Axis::of(x, self.context, &lines, 0, lines.len(), &mut self.uses)?;
        x.select(self.context, &selection?)?;
        let series = all(lines.into_iter().map(|line| {
            let series = Series::compute(line, &x, self.context.evaluator);
            let series = self.context.report(series)?;
            self.check_drawable(&series.line, series.runs.iter().map(|run| &run.formatted))?;
            Some(series)
        }))?;
        complete.then_some(Body::Lines { x, series })
    }

    fn heat(&mut self, heat: &Entry) -> Option<Body> {
        self.allow_only(heat, &["x", "rows", "heat"]);
        let (x, rows) = self.variable("x").zip(self.variable("rows"))?;
        if x.name == rows.name {
            return self.context.fail(Diagnostic::error(rows.span, "`x` and `rows` need different names"));
        }
        let lines = [Line::of_entry(self.context, heat, &[&x.name, &rows.name])?];
        let x = Axis::of(x, self.context, &lines, 0, 1, &mut self.uses)?;
        let rows = Axis::of(rows, self.context, &lines, 1, x.len(), &mut self.uses)?;
        let [line] = lines;
        let cells = sweep::cells(&line, &x, &rows, self.context.evaluator);
        let cells = self.context.report(cells)?;
        self.check_drawable(&line, &cells)?;
        Some(Body::Heat { x, rows, line: Box::new(line), cells })
    }

    fn distributions(&mut self, first: &Entry) -> Option<Body> {
        self.allow_only(first, &["x", "distribution", "at_least"]);
        let x = self.entries.get("x");
        if let Some(x) = x.filter(|x| !x.value.text().is_empty()) {
            let diagnostic = Diagnostic::error(x.value.whole(), "the outcomes of a distribution are its `x`");
            return self.context.fail(diagnostic.help("to name that axis, give only a label: `x \"Damage\":`"));
        }
        let computed = all(self.entries.any_of(&["distribution", "at_least"]).map(|entry| {
            let line = Line::of_entry(self.context, entry, &[])?;
            let outcomes = bars::outcomes(self.context, &line, entry.key == "at_least");
            Some((entry.key == "at_least", self.context.report(outcomes)?, line))
        }))?;
        let mut outcomes: Vec<Value> = computed.iter().flat_map(|line| &line.1).map(|pair| pair.0.clone()).collect();
        outcomes.sort_by_cached_key(Value::canonical);
        outcomes.dedup_by_key(|outcome| outcome.canonical());
        let fits = check_points(outcomes.len() as u64, computed.len(), first.value.whole());
        self.context.report(fits.map_err(|diagnostic| diagnostic.help("group the outcomes, as in `e / 100 * 100`")))?;
        let series = all(computed.into_iter().map(|(at_least, own, line)| {
            let bars = bars::spread(self.context, line, at_least, own, &outcomes);
            self.context.report(bars)
        }))?;
        let label = x.and_then(|x| x.label.clone()).unwrap_or_else(|| "Outcome".to_owned());
        Some(Body::Distributions { label, outcomes, series })
    }

    fn data(&mut self, data: &Entry) -> Option<Body> {
        self.allow_only(data, &["data", "where", "sort"]);
        let (program, span) = (self.context.program, data.value.whole());
        if self.kind == Kind::Chart {
            let diagnostic = Diagnostic::error(data.span, "a chart cannot draw a whole data table");
            return self.context.fail(diagnostic.help("use a `table` block, or `x: row = NAME` with `y` lines"));
        }
        let written = data.value.text();
        let (game, name) = written.split_once('.').unwrap_or((self.context.game, written));
        let name = identifier(name);
        let found = program.table(game, &name).or_else(|| program.table("", written));
        let Some(table) = found else {
            let near = program.tables().iter().filter(|table| table.game == game).map(|table| &*table.name);
            let diagnostic = Diagnostic::error(span, format!("unknown data table `{}`", abridge(written)))
                .help("a table has the name of its file, without `.csv`");
            return self.context.fail(diagnostic.maybe_help(did_you_mean(&name, near)));
        };
        let tables = program.tables().element_offset(table).into_iter().collect();
        self.uses.push(Uses { calls: Vec::new(), tables });
        let names: Vec<String> = table.columns.iter().map(|column| identifier(column)).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let selection = Selection::compile(self.context, self.entries, &names, &mut self.uses)?;
        let kept = selection.apply(self.context, &names, table.rows.len(), |row| table.rows[row].clone())?;
        let fits = check_points(kept.len() as u64, names.len(), span);
        self.context.report(fits.map_err(|diagnostic| diagnostic.help("keep fewer rows with `where`")))?;
        let mut cell = |value| Formatted::cell(value, span)?.charged(span, self.context.evaluator);
        let rows = kept.into_iter().map(|row| table.rows[row].iter().map(&mut cell).collect()).collect();
        Some(Body::Data { columns: table.columns.clone(), rows: self.context.report(rows)? })
    }

    fn variable(&mut self, key: &str) -> Option<Variable> {
        let entry = self.entries.require(self.context, key, "level = 1..20")?;
        self.context.report(Variable::parse(entry, &entry.value))
    }

    fn allow_only(&mut self, first: &Entry, keys: &[&str]) {
        for entry in self.entries.iter().filter(|entry| entry.key != "title" && !keys.contains(&entry.key)) {
            let diagnostic = Diagnostic::error(entry.span, format!("`{}` does not go with `{}`", entry.key, first.key));
            self.context
                .diagnostics
                .push(diagnostic.help(format!("remove it, or give it a {} of its own", self.kind.name())));
        }
    }

    fn check_drawable<'s>(&mut self, line: &Line, results: impl IntoIterator<Item = &'s Formatted>) -> Option<()> {
        // Far enough from the end of the doubles that an axis can be padded.
        let fits = |number: f64| number.abs() < 1e300;
        let drawable = |formatted: &Formatted| {
            formatted.number().is_some_and(fits)
                && (formatted.range.is_none() || formatted.band().is_some_and(|(low, high)| fits(low) && fits(high)))
        };
        match results.into_iter().find(|formatted| self.kind == Kind::Chart && !drawable(formatted)) {
            None => Some(()),
            Some(formatted) => self.context.fail(
                Diagnostic::error(
                    line.expression.text.whole(),
                    format!("a chart cannot draw `{}`", abridge(&formatted.text)),
                )
                .help("use a `table` block, or chart a number or a comparison"),
            ),
        }
    }
}
