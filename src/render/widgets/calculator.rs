//! A calculator: its fields, its results for their first values, and what its script gives the engine.

use serde::Serialize;
use sourcedive_engine::hash::content_hash;
use tera::Context;

use super::{WidgetError, Widgets, anchor};
use crate::browser::{Answer, Field, curve_html};
use crate::directive::{Calculator, Input};
use crate::formula::Program;

/// Each calculator carries its own copy of the formulas that it reaches.
const STEPS_PER_BYTE: u64 = 100;

#[derive(Serialize)]
struct View<'a> {
    title: Option<&'a str>,
    /// Of a character's sheet.
    anchor: Option<String>,
    /// Starts the keys of its inputs in an address.
    key: String,
    /// In JSON.
    bundle: String,
    parts: Vec<FormPart<'a>>,
    results: Vec<Labelled<'a>>,
    /// In HTML, and empty where no line has a number at these inputs.
    curve: Option<String>,
}

/// A character's fields, or the calculator's own.
#[derive(Serialize)]
struct FormPart<'a> {
    remember: Option<&'a str>,
    /// The address of the whole sheet, where these are only some of its fields.
    sheet: Option<String>,
    groups: Vec<FieldGroup<'a>>,
}

#[derive(Serialize)]
struct FieldGroup<'a> {
    title: Option<&'a str>,
    fields: Vec<Field>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    label: &'a str,
    #[serde(flatten)]
    answer: Answer,
}

pub(super) fn render<'a>(widgets: &Widgets, calculator: &'a Calculator) -> Result<String, WidgetError> {
    let bundle = widgets.publisher.calculator(calculator);
    let budget = &mut *widgets.calculator_budget.borrow_mut();
    budget.spend_each(bundle.len(), STEPS_PER_BYTE).map_err(|limit| WidgetError::Calculator(limit.to_string()))?;
    let (Calculator { inputs, results, curve, .. }, words) = (calculator, &*widgets.theme.words);
    let groups = |inputs: &'a [Input]| {
        let group = |inputs: &'a [Input]| FieldGroup {
            title: inputs[0].group.as_deref(),
            fields: inputs.iter().map(|input| Field::of(input, calculator.is_repeated(), words)).collect(),
        };
        inputs.chunk_by(|a, b| a.group == b.group).map(group).collect()
    };
    let character = calculator.form.character.as_ref();
    let (fields, own) = inputs.split_at(character.map_or(0, |character| character.inputs));
    let fields = character.filter(|_| !fields.is_empty()).map(|character| FormPart {
        remember: Some(&character.remember),
        sheet: (!character.sheet.is_whole).then(|| (widgets.place.href)(character.id)),
        groups: groups(fields),
    });
    let own = (!own.is_empty()).then(|| FormPart {
        remember: calculator.remember.as_deref(),
        sheet: None,
        groups: groups(own),
    });
    let sheet = calculator.sheet().filter(|_| !widgets.place.is_repeat);
    let view = View {
        title: calculator.title.as_deref(),
        anchor: sheet.map(|character| anchor(&widgets.program.definition(character).name)),
        key: key(calculator, widgets.program),
        bundle,
        parts: fields.into_iter().chain(own).collect(),
        results: results
            .iter()
            .map(|y| Labelled { label: &y.line.label, answer: Answer::for_player(y, words) })
            .collect(),
        curve: calculator.x.map(|x| curve_html(curve.as_ref(), &inputs[x], results, words)),
    };
    let mut context = Context::new();
    context.insert("calculator", &view);
    widgets.render("widgets/calculator.html", context)
}

/// Four letters that follow from what a calculator computes, and not from its place, its order or its language.
fn key(calculator: &Calculator, program: &Program) -> String {
    let lines = calculator.results.iter().map(|result| result.line.source.split_whitespace().collect());
    // The rounds of a `:::for` differ only in these.
    let of_the_page = &calculator.outer[..calculator.outer.len() - usize::from(calculator.form.character.is_some())];
    let outer = of_the_page.iter().map(|(_, value)| match value.row() {
        Some(row) => program.tables()[row.table].key_text(row.position),
        None => value.to_string(),
    });
    let own = &calculator.inputs[calculator.form.character.as_ref().map_or(0, |character| character.inputs)..];
    let mut texts: Vec<String> = own.iter().map(|input| input.variable.clone()).chain(lines).chain(outer).collect();
    texts.sort_unstable();
    let hash = content_hash(texts.join("\n").as_bytes());
    (0..4).map(|place| char::from(b"bcdfghjkmnpqrstvwxz"[(hash / 19u64.pow(place) % 19) as usize])).collect()
}
