//! What differs within an infobox, a claim, a calculator, a table or a chart.

use rustc_hash::FxHashSet;

use super::causes::{NoteCause, NoteInputs};
use super::page::{NoteTaker, RuleInCalculator};
use super::passages::asks_for_version;
use super::{NoteForm, NotePart, PatchNote, is_citation};
use crate::compare::figure_rows::{self, FigureColumn, FigureRows};
use crate::compare::rows::{RowCell, RowPair};
use crate::compare::{ChangeStatus, item, rows};
use crate::directive::{Calculator, Computed, Figure, Formatted, Input, LineResult, LineText, Tally, value_phrase};
use crate::formula::{Domain, Program, Uses, Value, identifier};
use crate::page::Published;
use crate::words::Phrase;

/// Of a curve, which may differ at each of its points.
const MOST_POINTS: usize = 6;

/// What a block is called where it comes or goes as a whole.
pub(super) fn caption(block: &Computed, program: &Program) -> String {
    let lines = match block {
        Computed::Table(figure) | Computed::Chart(figure) => figure.lines(),
        _ => results(block).iter().map(|result| &*result.line).collect(),
    };
    let labels = Vec::from_iter(lines.into_iter().map(|line| label(line, program)).filter(|it| !it.is_empty()));
    item::title(block).map_or_else(|| labels.join(", "), str::to_owned)
}

fn results(block: &Computed) -> &[LineResult] {
    match block {
        Computed::Infobox(infobox) => &infobox.results,
        Computed::Calculator(calculator) => &calculator.results,
        Computed::Claim(claim) => std::slice::from_ref(&claim.computed),
        Computed::Inline(_) | Computed::Table(_) | Computed::Chart(_) => &[],
    }
}

/// A line without a label goes by the formula or the column that it reads, in words.
fn label(line: &LineText, program: &Program) -> String {
    item::own_label(line).map(str::to_owned).unwrap_or_else(|| {
        let formula = line.uses.calls.iter().min_by_key(|call| call.0).map(|&(_, id)| &program.definition(id).name);
        formula
            .or(line.uses.reads.fields.first().map(|(_, name)| name))
            .map(|name| Input::readable(name))
            .unwrap_or_default()
    })
}

fn heading(column: &FigureColumn, program: &Program) -> Phrase {
    let line = column.line.filter(|line| line.label == column.label.text);
    let name = line.map_or_else(|| column.label.clone(), |line| Phrase::typed(label(line, program)));
    match column.tally {
        Tally::Exactly => name,
        Tally::AtLeast => Phrase::word("result.at_least", [("name", name)]),
        Tally::AtMost => Phrase::word("result.at_most", [("name", name)]),
    }
}

/// An axis without a label has the name of its variable, or a word of the theme.
fn axis_name(label: &str) -> Phrase {
    let words = ["result.outcome", "result.name"].map(|key| Phrase::word(key, []));
    words.into_iter().find(|word| word.text == label).unwrap_or_else(|| Phrase::typed(Input::readable(label)))
}

impl NoteTaker<'_, '_> {
    pub(super) fn block(&mut self, sides: [Published; 2]) {
        match sides.map(|side| side.computed) {
            [Computed::Table(old), Computed::Table(new)] | [Computed::Chart(old), Computed::Chart(new)] => {
                let program = self.patch.index.program;
                if item::fingerprints(sides[0], program) != item::fingerprints(sides[1], program) {
                    self.figure(sides, [old, new]);
                }
            }
            [Computed::Calculator(old), Computed::Calculator(new)] => self.calculator(sides, [old, new]),
            [old, new] => self.lines(sides, [old, new].map(results), NoteForm::Row, |_| NoteInputs::default()),
        }
    }

    fn lines(
        &mut self,
        sides: [Published; 2],
        results: [&[LineResult]; 2],
        form: NoteForm,
        start: impl Fn(usize) -> NoteInputs<'static>,
    ) {
        let cells = |it: &LineResult| vec![RowCell::key((it.line.span, &it.line.label)), RowCell::of(&it.formatted)];
        let [old, new] = results.map(|results| Vec::from_iter(results.iter().map(cells)));
        for pair in rows::pair([&old, &new]) {
            let both = [0, 1].map(|side| pair.rows[side].map(|at| &results[side][at]));
            let values = both.map(|result| result.map(|it| &it.formatted));
            let Some(LineResult { line, .. }) = both[1].or(both[0]).filter(|_| self.is_told(values)) else { continue };
            let mut read_from = start(pair.rows[1].unwrap_or_default());
            read_from.add(sides, line);
            let name = Phrase::typed(label(line, self.patch.index.program));
            let parts = vec![NotePart::between(Phrase::default(), values)];
            self.add(PatchNote { status: ChangeStatus::of(&both), form, name, parts }, &read_from);
        }
    }

    fn is_told(&self, sides: [Option<&Formatted>; 2]) -> bool {
        match sides {
            [Some(old), Some(new)] => self.patch.has_moved([old, new]),
            [old, new] => new.or(old).is_some_and(|it| !it.value.is_blank() && !is_citation(self.patch.wiki, &it.text)),
        }
    }

    /// Its other settings are not tried. The rules and rows that they can reach say what may differ there.
    fn calculator(&mut self, sides: [Published; 2], [old, new]: [&Calculator; 2]) {
        let (patch, uses) = (self.patch, Vec::from_iter(new.form.uses().iter()));
        let rules = Vec::from_iter(patch.rules_behind(&uses).into_iter().filter(|&rule| patch.differs(rule)));
        self.add_rules(rules.iter().copied());
        let here = rules.into_iter().map(|rule| RuleInCalculator { rule, anchors: self.anchors.clone() });
        self.found.calculators.extend(here);
        let lists = old.inputs.iter().chain(&new.inputs).filter(|input| matches!(input.domain, Domain::Choices(_)));
        let choices = lists.flat_map(|input| (0..input.domain.count()).map(|nth| input.domain.nth(nth)));
        let values = choices.chain(sides.iter().flat_map(|side| side.scope).cloned()).collect();
        patch.causes(&NoteInputs { uses, values, known: Vec::new() }, &mut self.found.cells);

        let character = new.form.character.as_ref().filter(|character| patch.differs(character.id));
        let cause = |input: usize| {
            character.filter(|it| input < it.inputs).map_or(NoteCause::Page, |it| NoteCause::Rule(it.id))
        };
        let has_own_choices = asks_for_version(sides[1].directive.text.text());
        for (nth, (before, after)) in old.inputs.iter().zip(&new.inputs).enumerate() {
            let starts = (before.start != after.start).then(|| NotePart::Value {
                label: Phrase::default(),
                sides: [before, after].map(|input| Some(value_phrase(&input.start))),
            });
            let domains = domain_change([&before.domain, &after.domain], has_own_choices);
            for (form, part) in [(NoteForm::Row, domains), (NoteForm::AtStart, starts)] {
                let Some(part) = part else { continue };
                let note = PatchNote {
                    status: ChangeStatus::Changed,
                    form,
                    name: Phrase::typed(&after.label),
                    parts: vec![part],
                };
                self.add(note, &NoteInputs { known: vec![cause(nth)], ..NoteInputs::default() });
            }
        }
        let lines = Vec::from_iter(new.form.lines());
        self.lines(sides, [&old.results, &new.results], NoteForm::AtStart, |line| {
            let read = new.form.inputs_read(lines[line], patch.index.program);
            let moved = read.iter().filter(|&&input| old.inputs[input].start != new.inputs[input].start);
            let values = read.iter().flat_map(|&input| [old, new].map(|side| side.inputs[input].start.clone()));
            NoteInputs { uses: Vec::new(), values: values.collect(), known: moved.map(|&input| cause(input)).collect() }
        });
        for (line, (before, after)) in lines.iter().zip(old.results.iter().zip(&new.results)) {
            let is_told = patch.has_moved([&before.formatted, &after.formatted]);
            if !is_told && patch.index.program.contrast_of_expression(&line.expression, patch.pair).differs {
                let name = Phrase::typed(label(&after.line, patch.index.program));
                let note =
                    PatchNote { status: ChangeStatus::Changed, form: NoteForm::OtherRule, name, parts: Vec::new() };
                self.add(note, &NoteInputs { known: vec![NoteCause::Page], ..NoteInputs::default() });
            }
        }
    }

    fn figure(&mut self, sides: [Published; 2], figures: [&Figure; 2]) {
        let (program, grids) = (self.patch.index.program, figures.map(FigureRows::of));
        let figure_rows::PairedFigures { columns, rows } = figure_rows::pair([&grids[0], &grids[1]]);
        let column = |at: usize| [1, 0].into_iter().find_map(|side| Some(&grids[side].columns[columns[at][side]?]));
        let heading = |at: usize| column(at).map(|column| heading(column, program)).unwrap_or_default();
        let row = |pair: &RowPair, side: usize| pair.rows[side].map(|at| &grids[side].rows[at]);
        let cell =
            |pair: &RowPair, at: usize| [0, 1].map(|side| row(pair, side)?.cells.get(columns[at][side]?).copied());
        let is_same_step = |a: &RowPair, b: &RowPair| {
            let texts = |pair, at| cell(pair, at).map(|side| side.map(|it| &it.text));
            grids[1].is_range && (0..columns.len()).all(|at| texts(a, at) == texts(b, at))
        };
        let differs = |step: &&[RowPair]| (0..columns.len()).any(|at| self.is_told(cell(&step[0], at)));
        let mut steps = Vec::from_iter(rows.chunk_by(is_same_step).filter(differs));
        let is_curve = grids[1].is_range && matches!(sides[1].computed, Computed::Chart(_));
        if is_curve {
            steps = spread(steps);
        }
        steps.sort_by_key(|step| ChangeStatus::of(&step[0].rows));

        // The table that the rows come from is named by no line.
        let all_uses = sides[1].computed.uses();
        let mut source =
            Uses { tables: all_uses.iter().flat_map(|uses| uses.tables.clone()).collect(), ..Uses::default() };
        let unlined = grids.iter().flat_map(|grid| &grid.columns).filter(|column| column.line.is_none());
        source.reads.fields.extend(unlined.map(|column| (None, identifier(&column.label))));
        for step in steps {
            let (pair, status) = (&step[0], ChangeStatus::of(&step[0].rows));
            let Some((first, last)) =
                [1, 0].into_iter().find_map(|side| row(pair, side).zip(row(&step[step.len() - 1], side)))
            else {
                continue;
            };
            let shown = |at: usize| cell(pair, at).into_iter().rev().flatten().next();
            let in_words =
                |label, value: &Value, text| if value.as_label().is_some() { text } else { Phrase::named(label, text) };
            // A table without heads is read by the column that repeats the key, or else by its first.
            let key_column = (0..columns.len()).find(|&at| shown(at).is_some_and(|it| it.text == first.name.text));
            let has_heads = figures[1].has_heads && grids[1].columns.iter().all(|column| column.line.is_some());
            let mut naming = Vec::from_iter((!has_heads).then(|| key_column.unwrap_or(0)));
            naming.extend(pair.told_by.iter().filter(|at| !naming.contains(at)).collect::<Vec<_>>());
            let head =
                if step.len() > 1 { Phrase::range(first.name.clone(), last.name.clone()) } else { first.name.clone() };
            let head = has_heads.then(|| in_words(axis_name(grids[1].axis), &first.key, head));
            let names =
                naming.iter().filter_map(|&at| shown(at).map(|it| in_words(heading(at), &it.value, it.phrase())));
            let name = Phrase::list(head.into_iter().chain(names).collect());

            let is_told = |&at: &usize| {
                self.is_told(cell(pair, at)) && (status == ChangeStatus::Changed || !naming.contains(&at))
            };
            let told = Vec::from_iter((0..columns.len()).filter(is_told));
            let told = if is_curve { spread(told) } else { told };
            let mut read_from = NoteInputs { uses: vec![&source], values: vec![first.key.clone()], known: Vec::new() };
            read_from.values.extend(naming.iter().filter_map(|&at| Some(shown(at)?.value.clone())));
            told.iter().filter_map(|&at| column(at)?.line).for_each(|line| read_from.add(sides, line));
            let parts = told.iter().map(|&at| NotePart::between(heading(at), cell(pair, at))).collect();
            self.add(PatchNote { status, form: NoteForm::Row, name, parts }, &read_from);
        }
    }
}

/// Choices that come from a data table are told with its rows, so only a block's own are compared.
fn domain_change(sides: [&Domain; 2], has_own_choices: bool) -> Option<NotePart> {
    let label = Phrase::default();
    match sides {
        [Domain::Range(old), Domain::Range(new)] => {
            let ends = [old, new].map(|range| Phrase::range(value_phrase(&range.low), value_phrase(&range.high)));
            (ends[0].text != ends[1].text).then(|| NotePart::Value { label, sides: ends.map(Some) })
        }
        [Domain::Choices(old), Domain::Choices(new)] if has_own_choices && new.table().is_none() => {
            let sides = [(old, new), (new, old)].map(|(own, other)| {
                let theirs = FxHashSet::from_iter(other.iter());
                let only = Vec::from_iter(own.iter().filter(|choice| !theirs.contains(choice)).map(value_phrase));
                (!only.is_empty()).then(|| Phrase::list(only))
            });
            sides.iter().any(Option::is_some).then_some(NotePart::Names { label, sides })
        }
        _ => None,
    }
}

/// The two ends, and a few between them.
fn spread<T: Copy>(all: Vec<T>) -> Vec<T> {
    let nth = |nth| all[nth * (all.len() - 1) / (MOST_POINTS - 1)];
    if all.len() > MOST_POINTS { (0..MOST_POINTS).map(nth).collect() } else { all }
}
