//! What the languages of one page share, so that a translation computes only what its original has not.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::formula::{Evaluator, Recording, RowId, Value};

/// The fingerprint of a directive's rule, its game and the names around it; the versions; and the values of those names.
type Asked = (u64, Vec<usize>, Vec<(Value, Option<RowId>)>);

#[derive(Default)]
pub(crate) struct Recordings(RefCell<FxHashMap<Asked, Recording>>);

impl Recordings {
    /// `evaluate` also says whether the directive is free of errors. If not, each language finds its own.
    pub(super) fn share<T>(
        &self,
        (rule, values): (u64, &[Value]),
        evaluator: &mut Evaluator,
        evaluate: impl FnOnce(&mut Evaluator) -> (T, bool),
    ) -> T {
        let asked = (rule, evaluator.versions(), values.iter().map(|value| (value.clone(), value.row())).collect());
        evaluator.recording = Some(self.0.borrow_mut().remove(&asked).unwrap_or_default().rewound());
        let (result, is_sound) = evaluate(evaluator);
        self.0.borrow_mut().extend(evaluator.recording.take().filter(|_| is_sound).map(|recording| (asked, recording)));
        result
    }
}
