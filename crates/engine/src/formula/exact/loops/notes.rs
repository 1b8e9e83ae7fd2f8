//! What the parts of a loop's step gave in earlier states.
//!
//! A part seldom reads the whole state: a blow reads the foe's HP, and not the hero's. So its
//! result is kept under the fields and names that it does read, and serves all states that agree in those.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::moves::Targets;
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Budget, Limit};
use crate::formula::Value;
use crate::formula::exact::Odds;
use crate::formula::resolve::tree::{Kind, Node, Slot};
use crate::formula::value::container::FieldName;

/// The values that a node reads.
pub(super) type Inputs = SmallVec<[Odds; 2]>;
/// A name, or one field of it.
type Read = (Slot, Option<FieldName>);

/// The notes on one node. They form a tree like the formula's own.
#[derive(Default)]
pub(super) struct Notes {
    parts: Vec<Notes>,
    reads: Option<Vec<Read>>,
    pub(super) odds: FxHashMap<Inputs, Odds>,
    pub(super) targets: FxHashMap<Inputs, Rc<Targets>>,
}

impl Notes {
    /// The notes on one of the node's children.
    pub(super) fn part(&mut self, position: usize) -> &mut Self {
        if self.parts.len() <= position {
            self.parts.resize_with(position + 1, Self::default);
        }
        &mut self.parts[position]
    }

    /// What `node` reads of the `varying` slots of a frame. `None` if a field is not there to be read.
    pub(super) fn inputs(
        &mut self,
        node: &Node,
        varying: &[Slot],
        frame: &[Odds],
        budget: &mut Budget,
    ) -> Result<Option<Inputs>, Limit> {
        let reads = match &mut self.reads {
            Some(reads) => reads,
            None => {
                let mut reads = Vec::new();
                find_reads(node, varying, &mut reads, budget)?;
                self.reads.insert(reads)
            }
        };
        let mut inputs = Inputs::new();
        for (slot, field) in &*reads {
            inputs.push(match (field, &frame[*slot]) {
                (None, whole) => whole.clone(),
                (Some(name), Odds::Constant(Value::Record(record))) => match record.shape().find(name) {
                    Some(place) => Odds::Constant(record.values()[place].clone()),
                    None => return Ok(None),
                },
                (Some(_), _) => return Ok(None),
            });
        }
        budget.spend_each(inputs.len(), cost::NODE).map(|()| Some(inputs))
    }
}

fn find_reads(node: &Node, varying: &[Slot], reads: &mut Vec<Read>, budget: &mut Budget) -> Result<(), Limit> {
    budget.spend(4 * cost::NODE + (varying.len() + reads.len()) as u64)?;
    let (name, field) =
        if let Kind::Field(record, field) = &node.kind { (&**record, Some(field)) } else { (node, None) };
    let Kind::Local(slot) = name.kind else {
        return node.children().into_iter().try_for_each(|(child, _)| find_reads(child, varying, reads, budget));
    };
    let read = (slot, field.cloned());
    if varying.contains(&slot) && !reads.contains(&read) {
        reads.push(read);
    }
    Ok(())
}
