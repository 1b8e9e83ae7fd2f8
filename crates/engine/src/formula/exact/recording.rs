//! The costly results of one directive, which a translation of it takes in place of computing them.

use std::any::Any;
use std::rc::Rc;

use super::Evaluator;

/// In the order in which they are asked for, which a directive's labels do not change.
#[derive(Clone, Default)]
pub struct Recording {
    results: Vec<Rc<dyn Any>>,
    asked: usize,
}

impl Recording {
    pub fn rewound(self) -> Self {
        Self { asked: 0, ..self }
    }
}

impl Evaluator<'_> {
    /// The next result of the recording, or else what `compute` gives. It must hold no words and no place in a file.
    pub fn recorded<T: Clone + 'static, E>(&mut self, compute: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let Some(mut recording) = self.recording.take().filter(|_| cfg!(feature = "native")) else {
            return compute(self);
        };
        let known = recording.results.get(recording.asked).and_then(|result| result.downcast_ref::<T>()).cloned();
        // After a failure the recording is gone.
        let result = known.map_or_else(|| compute(self), Ok)?;
        if recording.asked == recording.results.len() {
            recording.results.push(Rc::new(result.clone()));
        }
        recording.asked += 1;
        self.recording = Some(recording);
        Ok(result)
    }
}
