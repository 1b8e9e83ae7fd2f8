//! A calculator in the browser: its block is resolved again, and evaluated at what the reader wants.

use std::sync::Arc;

use super::answer::{Answer, Message, Reply};
use super::bundle::{BUNDLED, Bundle, evaluator};
use super::datum;
use super::field::{Field, Reading, Wanted};
use crate::chart::{self, Current};
use crate::diagnostic::Excerpt;
use crate::directive::{Figure, Form, Input, LineResult, Scope};
use crate::formula::{Evaluator, Program, Value};
use crate::words::Words;

pub(super) struct LiveCalculator {
    form: Form,
    outer: Vec<Value>,
    versions: Vec<usize>,
    x: Option<usize>,
    /// The last curve, and the other inputs that it is for. Moving along it only moves its mark.
    last_curve: Option<(Vec<Value>, Option<Figure>)>,
}

/// The curve along one of the inputs, marked at that input's value.
pub fn curve_html(curve: Option<&Figure>, along: &Input, results: &[LineResult], words: &Words) -> String {
    curve.map(|curve| chart::live(curve, Some(Current { input: &along.start, results }), words)).unwrap_or_default()
}

impl LiveCalculator {
    pub(super) fn new(bundle: &Bundle, program: &Program) -> Option<Self> {
        let block = bundle.calculator.as_ref()?;
        let variables: Vec<&str> = block.outer.iter().map(|(name, _)| name.as_str()).collect();
        let scope = Scope { program, game: &block.game, variables: &variables, thousands: bundle.thousands };
        let form = Form::compile(&Excerpt::new(BUNDLED, 0, &block.text), block.sheet.as_ref(), scope)?;
        let outer = block.outer.iter().map(|(_, words)| Some(datum::read(&mut words.iter(), program.tables())?.value));
        let outer = outer.collect::<Option<_>>()?;
        Some(Self { form, outer, versions: block.versions.clone(), x: block.x, last_curve: None })
    }

    pub(super) fn results(&self, program: &Program, wanted: &[Option<Wanted>], words: &Arc<Words>) -> Reply {
        let evaluator = &mut evaluator(program, &self.versions, words);
        let (inputs, mut reply) = self.inputs(evaluator, wanted, words);
        reply.fields = inputs.iter().map(|input| Field::changing(input, words)).collect();
        if reply.error.is_none() {
            let answer = |place| match self.form.answer(place, evaluator, &inputs, &self.outer) {
                Ok(result) => Answer::for_player(&result, words),
                Err(diagnostic) => Answer::failed(Message::for_player(&diagnostic, words)),
            };
            reply.answers = (0..self.form.lines().count()).map(answer).collect();
        }
        reply
    }

    pub(super) fn curve(&mut self, program: &Program, wanted: &[Option<Wanted>], words: &Arc<Words>) -> Reply {
        let evaluator = &mut evaluator(program, &self.versions, words);
        let (inputs, reply) = self.inputs(evaluator, wanted, words);
        let Some(x) = self.x.filter(|&x| reply.error.is_none() && x < inputs.len()) else { return reply };
        let mut others: Vec<Value> = inputs.iter().map(|input| input.start.clone()).collect();
        others.remove(x);
        if self.last_curve.as_ref().is_none_or(|(last, _)| *last != others) {
            match self.form.curve(evaluator, &inputs, &self.outer) {
                Ok(curve) => self.last_curve = Some((others, curve)),
                Err(_) => return Reply::failed(Message::new(words.get("calculator.curve_too_much_work"))),
            }
        }
        let results =
            (0..self.form.lines().count()).map(|place| self.form.answer(place, evaluator, &inputs, &self.outer));
        let results: Vec<LineResult> = results.flatten().collect();
        let curve = self.last_curve.as_ref().and_then(|(_, curve)| curve.as_ref());
        Reply { curve: curve_html(curve, &inputs[x], &results, words), ..reply }
    }

    /// Each input's `start` is its value. The reply has the first error, and the notes.
    fn inputs(&self, evaluator: &mut Evaluator, wanted: &[Option<Wanted>], words: &Words) -> (Vec<Input>, Reply) {
        let mut reply = Reply::default();
        let inputs = self.form.inputs(evaluator, &self.outer, &mut |place, input| {
            let Some(Some(wanted)) = wanted.get(place) else { return input.start.clone() };
            match wanted.read(input, words) {
                Reading::Taken(value) => value,
                Reading::Moved(value, note) => {
                    reply.notes.push(note);
                    value
                }
                Reading::Refused(reason) => {
                    reply.refused.push(place);
                    reply.error.get_or_insert(Message::new(reason));
                    input.start.clone()
                }
            }
        });
        if let Err(diagnostic) = &inputs {
            reply.error.get_or_insert(Message::for_player(diagnostic, words));
        }
        (inputs.unwrap_or_default(), reply)
    }
}
