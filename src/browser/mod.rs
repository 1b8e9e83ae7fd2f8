//! What calculators and the playground ask of the engine, and its replies, both in JSON.
//!
//! This is compiled to WebAssembly by `scripts/build-wasm`. The build asks the same questions
//! natively, for the results that a page shows before any script runs.

mod answer;
mod bundle;
#[cfg(target_arch = "wasm32")]
mod exports;
mod input;
#[cfg(feature = "site")]
mod script;
mod spread;
#[cfg(all(test, feature = "site"))]
mod wasm_tests;

use serde::{Deserialize, Serialize};

pub(crate) use answer::{Answer, Reply};
pub(crate) use bundle::Bundle;
pub(crate) use input::Field;
#[cfg(feature = "site")]
pub(crate) use script::{Publisher, module_script};

use crate::diagnostic::{Diagnostic, Excerpt, FileId};
use crate::directive::{Calculator, Context, Line};
use crate::distribution::Budget;
use crate::formula::{Evaluator, Program, Value};
use answer::{Audience, Failure};
use input::Input;

/// The file of the expression that is asked about. A bundle's formulas are in another.
const ASKED: FileId = FileId(0);

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    bundle: Bundle,
    question: Question,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Calculator {
        game: String,
        lines: Vec<String>,
        inputs: Vec<Input>,
        /// The text in each input's field. It is the only part of a request that scripts change.
        typed: Vec<String>,
    },
    Expression(String),
}

impl Request {
    /// Asks for a calculator's results at the values that its fields start with.
    pub(crate) fn calculator(calculator: &Calculator, program: &Program) -> Self {
        let lines = || calculator.results.iter().map(|result| &result.line);
        let question = Question::Calculator {
            game: calculator.game.clone(),
            lines: lines().map(|line| line.source.clone()).collect(),
            inputs: calculator.inputs.iter().map(Input::of).collect(),
            typed: calculator.inputs.iter().map(|input| Field::of(input).value).collect(),
        };
        Self { bundle: Bundle::reached(program, lines().map(|line| &line.expression.uses)), question }
    }

    pub(crate) fn reply(&self, budget: &mut Budget) -> Reply {
        Reply::of(self.bundle.program().and_then(|program| {
            let mut evaluator = Evaluator::with_budget(&program, Budget::new(budget.left()));
            let answers = self.answers(&mut evaluator);
            std::mem::swap(budget, evaluator.budget());
            answers
        }))
    }

    fn answers(&self, evaluator: &mut Evaluator) -> Result<Vec<Answer>, Failure> {
        let (program, diagnostics) = (evaluator.program(), &mut Vec::new());
        match &self.question {
            Question::Calculator { game, lines, inputs, typed } => {
                let read = |(place, input): (usize, &Input)| input.read(typed.get(place).map_or("", String::as_str));
                let values = inputs.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
                let names: Vec<&str> = inputs.iter().map(|input| input.variable.as_str()).collect();
                let context = &mut Context { program, game, evaluator, diagnostics };
                Ok(lines.iter().map(|line| answer(context, line, &names, &values, Audience::Player)).collect())
            }
            Question::Expression(text) => {
                let context = &mut Context { program, game: "", evaluator, diagnostics };
                Ok(vec![answer(context, text, &[], &[], Audience::Author)])
            }
        }
    }
}

fn answer(context: &mut Context, text: &str, names: &[&str], values: &[Value], audience: Audience) -> Answer {
    context.diagnostics.clear();
    let line = Line::compile(context, &Excerpt::new(ASKED, 0, text), names);
    let failure = match (context.diagnostics.iter().find(|diagnostic| Diagnostic::is_error(diagnostic)), line) {
        (Some(diagnostic), _) => Failure::of(diagnostic, text, audience),
        (None, None) => Failure::new("this uses a formula that has an error"),
        (None, Some(line)) => match Answer::of(&line, values, context.evaluator, audience) {
            Ok(answer) => return answer,
            Err(diagnostic) => Failure::of(&diagnostic, text, audience),
        },
    };
    Answer::failed(failure)
}

#[cfg(any(test, target_arch = "wasm32"))]
fn respond(request: &[u8]) -> Vec<u8> {
    let reply = match serde_json::from_slice::<Request>(request) {
        Ok(request) => request.reply(&mut Budget::default()),
        Err(_) => Reply::of(Err(Failure::outdated())),
    };
    serde_json::to_vec(&reply).expect("strings and numbers can be written to memory")
}
