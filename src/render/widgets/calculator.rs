//! A calculator: its fields, its results for their first values, and what its script asks the engine.

use serde::Serialize;
use tera::{Context, Error, TeraResult};

use super::Widgets;
use crate::browser::{Answer, Field, Request};
use crate::directive::Calculator;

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

pub(super) fn render(widgets: &Widgets, calculator: &Calculator) -> TeraResult<String> {
    // Asking as the browser will shows now, and not to a reader, whether the request is complete.
    let request = Request::calculator(calculator, widgets.program);
    let reply = request.reply();
    if let Some(failure) = reply.failure() {
        return Err(Error::message(format!("a calculator cannot run in the browser: {failure}")));
    }
    let labels = calculator.readings.iter().map(|reading| reading.line.label.as_str());
    let view = View {
        title: calculator.title.as_deref(),
        request: serde_json::to_string(&request).map_err(Error::message)?,
        fields: calculator.inputs.iter().map(Field::of).collect(),
        results: labels.zip(reply.answers).map(|(label, answer)| Labelled { label, answer }).collect(),
    };
    let mut context = Context::new();
    context.insert("calculator", &view);
    widgets.tera.render("widgets/calculator.html", &context)
}
