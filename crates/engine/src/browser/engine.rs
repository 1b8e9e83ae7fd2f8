//! The engine that a worker keeps between questions.

use std::sync::Arc;

use serde::Deserialize;

use super::answer::{Message, Reply};
use super::bundle::Bundle;
use super::calculator::LiveCalculator;
use super::field::Wanted;
use super::playground::{self, Typed};
use crate::diagnostic::Diagnostic;
use crate::formula::Program;
use crate::words::Words;

#[derive(Deserialize)]
struct Request {
    /// Each calculator of a page has its own, so that its formulas and rows are sent and read once.
    slot: usize,
    /// Replaces what the slot holds.
    bundle: Option<Bundle>,
    /// Of the page's language. Only the first request has them.
    words: Option<Words>,
    question: Question,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Results(Vec<Option<Wanted>>),
    Curve(Vec<Option<Wanted>>),
    Expression(Typed),
    /// For a call of a formula, which is given by its game and its name.
    Example(String, String),
}

struct Slot {
    number: usize,
    bundle: Bundle,
    program: Program,
    calculator: Option<LiveCalculator>,
}

#[derive(Default)]
pub struct Engine {
    slots: Vec<Slot>,
    words: Arc<Words>,
}

impl Engine {
    pub fn respond(&mut self, request: &[u8]) -> Vec<u8> {
        let reply = serde_json::from_slice(request).ok().and_then(|request| self.reply(request));
        // The build has checked the formulas, so only another version of the engine could fail to read them.
        let outdated = || Reply::failed(Message::new(self.words.get("calculator.outdated")));
        serde_json::to_vec(&reply.unwrap_or_else(outdated)).expect("strings and numbers can be written to memory")
    }

    fn reply(&mut self, Request { slot: number, bundle, words, question }: Request) -> Option<Reply> {
        self.words = words.map_or_else(|| self.words.clone(), Arc::new);
        let words = &self.words;
        if let Some(bundle) = bundle {
            self.slots.retain(|slot| slot.number != number);
            let found = &mut Vec::new();
            let program = bundle.program(None, found).filter(|_| !found.iter().any(Diagnostic::is_error))?;
            let calculator = LiveCalculator::new(&bundle, &program);
            self.slots.push(Slot { number, bundle, program, calculator });
        }
        let Slot { bundle, program, calculator, .. } = self.slots.iter_mut().find(|slot| slot.number == number)?;
        match question {
            Question::Results(wanted) => Some(calculator.as_ref()?.results(program, &wanted, words)),
            Question::Curve(wanted) => Some(calculator.as_mut()?.curve(program, &wanted, words)),
            Question::Expression(typed) => playground::reply(bundle, program, &typed, words),
            Question::Example(game, name) => playground::example(program, &game, &name),
        }
    }
}
