//! The costs of walking a formula's tree.

/// A node of the tree, or an operator of a chain.
pub const NODE: u64 = 14;
/// Each `let` of a run.
pub const BINDING: u64 = 10;
/// To give a name one of its outcomes.
pub const NAMED_OUTCOME: u64 = 30;
/// To make and unwind an error that does not end the evaluation.
pub const ERROR: u64 = 2000;
/// To take up one branch of a choice again.
pub const FOLLOW_BRANCH: u64 = 200;
/// To begin a loop, and to begin one whose rule has not been run before.
pub const RUN_LOOP: u64 = 250;
pub const NEW_GRAPH: u64 = 1500;
/// To keep a state that a loop has not been in, and to give it its moves.
pub const NEW_STATE: u64 = 250;
/// To weigh one move between states.
pub const MOVE: u64 = 30;
/// To tell two endless counts apart.
pub const COMPARE_TAILS: u64 = 4;
/// To give a chart one outcome of an endless count.
pub const HEAD_OUTCOME: u64 = 1500;

/// To enter a frame.
#[inline]
pub fn frame(slots: usize) -> u64 {
    20 + 6 * slots as u64
}

/// To copy one combination of the outcomes of several names.
pub fn joint_state(names: usize) -> u64 {
    60 + 40 * names as u64
}

/// To sort one of so many combinations. That compares several values, each behind a pointer.
pub fn sort_joint_state(states: usize) -> u64 {
    40 * u64::from(states.ilog2())
}

/// To find a state among so many. A table that outgrows the processor's cache is slower.
#[inline]
pub fn find_state(states: usize) -> u64 {
    if states > 50_000 { 70 } else { 20 }
}
