//! A calculator: its fields, its results for their first values, and what its script gives the engine.

use serde::Serialize;
use tera::Context;

use super::{WidgetError, Widgets};
use crate::browser::{Answer, Field, curve_html};
use crate::directive::Calculator;

/// Each calculator carries its own copy of the formulas that it reaches.
const STEPS_PER_BYTE: u64 = 100;

#[derive(Serialize)]
struct View<'a> {
    title: Option<&'a str>,
    remember: Option<&'a str>,
    /// In JSON.
    bundle: String,
    fields: Vec<Field>,
    results: Vec<Labelled<'a>>,
    /// In HTML, and empty where no line has a number at these inputs.
    curve: Option<String>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    label: &'a str,
    #[serde(flatten)]
    answer: Answer,
}

pub(super) fn render(widgets: &Widgets, calculator: &Calculator) -> Result<String, WidgetError> {
    let bundle = widgets.publisher.calculator(calculator);
    let budget = &mut *widgets.calculator_budget.borrow_mut();
    budget.spend_each(bundle.len(), STEPS_PER_BYTE).map_err(|limit| WidgetError::Calculator(limit.to_string()))?;
    let Calculator { inputs, results, curve, .. } = calculator;
    let view = View {
        title: calculator.title.as_deref(),
        remember: calculator.remember.as_deref(),
        bundle,
        fields: inputs.iter().map(|input| Field::of(input, calculator.is_repeated())).collect(),
        results: results.iter().map(|y| Labelled { label: &y.line.label, answer: Answer::for_player(y) }).collect(),
        curve: calculator.x.map(|x| curve_html(curve.as_ref(), &inputs[x], results)),
    };
    let mut context = Context::new();
    context.insert("calculator", &view);
    widgets.render("widgets/calculator.html", context)
}
