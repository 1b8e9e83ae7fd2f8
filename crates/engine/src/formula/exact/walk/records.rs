//! Making records, and reading their fields.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Stop, Store};
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::container::{FieldName, Shape, making_cost};
use crate::formula::value::{Value, lists};

impl Evaluator<'_> {
    #[inline]
    pub(crate) fn field(&mut self, record: &Node, name: &FieldName, span: Span) -> Evaluated {
        if let Kind::Local(slot) = record.kind
            && let Some(record) = self.stack[self.base + slot].constant()
        {
            return lists::field(record, name).map(|value| Odds::Constant(value.clone())).at(span);
        }
        let records = self.node(record)?;
        match records.constant() {
            Some(record) => lists::field(record, name).map(|value| Odds::Constant(value.clone())).at(span),
            None => self.store.map(&records, |record, _| lists::field(record, name).cloned()).at(span),
        }
    }

    #[inline(never)]
    pub(crate) fn record(&mut self, shape: &Arc<Shape>, fields: &[Node], span: Span) -> Evaluated {
        let fields = self.all(fields)?;
        Store::require_lists(&fields, || "{…}").at(span)?;
        let made = self.store.each(&fields, |store, values| {
            store.budget.spend(making_cost(values))?;
            Value::record(shape, values.iter().cloned()).map(Odds::Constant)
        });
        made.at(span)
    }

    #[inline(never)]
    pub(crate) fn replace(&mut self, names: &[FieldName], operands: &[Node], span: Span) -> Evaluated {
        let operands = self.all(operands)?;
        Store::require_lists(&operands, || "{…}").at(span)?;
        let made = self
            .store
            .each(&operands, |store, values| lists::replace(names, values, &mut store.budget).map(Odds::Constant));
        made.at(span)
    }

    #[inline]
    pub(crate) fn all(&mut self, nodes: &[Node]) -> Result<SmallVec<[Odds; 4]>, Stop> {
        let mut all = SmallVec::new();
        for node in nodes {
            all.push(self.node(node)?);
        }
        Ok(all)
    }
}
