//! A calculator: its fields, its results for their first values, and what its script asks the engine.

use serde::Serialize;
use tera::{Context, Error};

use super::{WidgetError, Widgets};
use crate::browser::{Answer, Field, Request};
use crate::directive::Calculator;

/// Each calculator carries its own copy of the formulas that it reaches, which is parsed anew.
const STEPS_PER_BYTE: u64 = 100;

#[derive(Serialize)]
struct View<'a> {
    title: Option<&'a str>,
    /// In JSON.
    request: String,
    fields: Vec<Field>,
    results: Vec<Labelled<'a>>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    label: &'a str,
    answer: Answer,
}

pub(super) fn render(widgets: &Widgets, calculator: &Calculator) -> Result<String, WidgetError> {
    let request = Request::calculator(calculator, widgets.program);
    let json = serde_json::to_string(&request).map_err(Error::message)?;
    let budget = &mut *widgets.calculator_budget.borrow_mut();
    budget.spend_each(json.len(), STEPS_PER_BYTE).map_err(|limit| WidgetError::Calculator(limit.to_string()))?;
    // Asking as the browser will shows now, and not to a reader, whether the request is complete.
    let reply = request.reply(budget);
    if let Some(failure) = reply.failure() {
        return Err(WidgetError::Calculator(failure.to_owned()));
    }
    let labels = calculator.results.iter().map(|result| result.line.label.as_str());
    let view = View {
        title: calculator.title.as_deref(),
        request: json,
        fields: calculator.inputs.iter().map(Field::of).collect(),
        results: labels.zip(reply.answers).map(|(label, answer)| Labelled { label, answer }).collect(),
    };
    let mut context = Context::new();
    context.insert("calculator", &view);
    Ok(widgets.tera.render("widgets/calculator.html", &context)?)
}
