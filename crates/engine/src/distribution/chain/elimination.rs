//! Removes the states of one component from its equations, one by one, in any arithmetic.
//!
//! Each state has `total * value = given + the sum of weight * value over its moves`. A pivot is
//! found as the sum of what leaves the state, so nothing is subtracted and floats stay accurate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::distribution::budget::MAX_BYTES;
use crate::distribution::cost::chain::{ELIMINATE_ROW, ELIMINATE_SCAN, ELIMINATE_STATE, ELIMINATE_TERM};
use crate::distribution::{Budget, Limit};

const MAX_TERMS: usize = (MAX_BYTES / 40) as usize;
const ABSENT: u32 = u32::MAX;

pub(super) trait Arithmetic {
    type Number: Copy;
    const ZERO: Self::Number;

    fn add(&self, a: Self::Number, b: Self::Number) -> Self::Number;
    /// `sum + a * b`
    fn add_product(&self, sum: Self::Number, a: Self::Number, b: Self::Number) -> Self::Number;
    fn inverse(&self, number: Self::Number) -> Option<Self::Number>;
}

/// A weight, and the member of the component at its other end.
pub(super) type Term<N> = (u32, N);

/// A member's equation.
#[derive(Clone)]
pub(super) struct Equation<N> {
    /// The moves to other members.
    pub(super) moves: Vec<Term<N>>,
    /// The total, less every move that stays within the component.
    pub(super) exit: N,
}

/// What was left of a member's equation when it was removed.
pub(super) struct Pivot<N> {
    pub(super) member: u32,
    pub(super) inverse: N,
    /// From and to the members that were removed later.
    pub(super) incoming: Vec<Term<N>>,
    pub(super) outgoing: Vec<Term<N>>,
}

/// The pivots in their order, or `None` if one has no inverse. The member with the fewest ways
/// through it goes first, which keeps the equations short.
pub(super) fn eliminate<A: Arithmetic>(
    arithmetic: &A,
    mut equations: Vec<Equation<A::Number>>,
    budget: &mut Budget,
) -> Result<Option<Vec<Pivot<A::Number>>>, Limit> {
    let size = equations.len();
    budget.spend_each(size, ELIMINATE_STATE)?;
    let mut places = vec![ABSENT; size];
    let mut sources = vec![Vec::new(); size];
    for (member, equation) in (0..).zip(&mut equations) {
        merge_repeats(arithmetic, &mut equation.moves, &mut places);
        equation.moves.iter().for_each(|&(to, _)| sources[to as usize].push(member));
    }
    let mut live_sources: Vec<usize> = sources.iter().map(Vec::len).collect();
    let mut terms: usize = live_sources.iter().sum();
    let rank = |member: usize, equations: &[Equation<A::Number>], live_sources: &[usize]| {
        Reverse((live_sources[member] as u64 * equations[member].moves.len() as u64, member as u32))
    };
    let mut queue: BinaryHeap<_> = (0..size).map(|member| rank(member, &equations, &live_sources)).collect();
    let (mut is_removed, mut is_present) = (vec![false; size], Vec::new());
    let mut pivots = Vec::with_capacity(size);
    while let Some(queued @ Reverse((_, member))) = queue.pop() {
        let at = member as usize;
        if is_removed[at] || queued != rank(at, &equations, &live_sources) {
            continue;
        }
        is_removed[at] = true;
        let (outgoing, exit) = (std::mem::take(&mut equations[at].moves), equations[at].exit);
        let leaving = outgoing.iter().fold(exit, |sum, &(_, weight)| arithmetic.add(sum, weight));
        let Some(inverse) = arithmetic.inverse(leaving) else { return Ok(None) };
        for (place, &(to, _)) in (0..).zip(&outgoing) {
            places[to as usize] = place;
            live_sources[to as usize] -= 1;
        }
        let mut incoming = Vec::with_capacity(live_sources[at]);
        for source in std::mem::take(&mut sources[at]) {
            let Equation { moves, exit: own_exit } = &mut equations[source as usize];
            let Some(found) = moves.iter().position(|&(to, _)| to == member) else { continue };
            budget
                .spend(ELIMINATE_ROW + ELIMINATE_SCAN * moves.len() as u64 + ELIMINATE_TERM * outgoing.len() as u64)?;
            let weight = moves.swap_remove(found).1;
            incoming.push((source, weight));
            let share = arithmetic.add_product(A::ZERO, weight, inverse);
            *own_exit = arithmetic.add_product(*own_exit, share, exit);
            is_present.clear();
            is_present.resize(outgoing.len(), false);
            for (to, weight) in moves.iter_mut() {
                if let Some(&(_, onward)) = outgoing.get(places[*to as usize] as usize) {
                    *weight = arithmetic.add_product(*weight, share, onward);
                    is_present[places[*to as usize] as usize] = true;
                }
            }
            for (&(to, onward), &is_present) in outgoing.iter().zip(&is_present) {
                if !is_present && to != source {
                    moves.push((to, arithmetic.add_product(A::ZERO, share, onward)));
                    sources[to as usize].push(source);
                    live_sources[to as usize] += 1;
                    terms += 1;
                }
            }
            if terms > MAX_TERMS {
                return Err(Limit::Memory);
            }
        }
        outgoing.iter().for_each(|&(to, _)| places[to as usize] = ABSENT);
        let neighbours = incoming.iter().chain(&outgoing);
        queue.extend(neighbours.map(|&(other, _)| rank(other as usize, &equations, &live_sources)));
        pivots.push(Pivot { member, inverse, incoming, outgoing });
        if pivots.len() == size {
            break;
        }
    }
    Ok(Some(pivots))
}

/// `places` is all `ABSENT`, before and after.
fn merge_repeats<A: Arithmetic>(arithmetic: &A, moves: &mut Vec<Term<A::Number>>, places: &mut [u32]) {
    let mut kept = 0;
    for at in 0..moves.len() {
        let (to, weight) = moves[at];
        match places[to as usize] {
            ABSENT => (places[to as usize], moves[kept], kept) = (kept as u32, (to, weight), kept + 1),
            place => moves[place as usize].1 = arithmetic.add(moves[place as usize].1, weight),
        }
    }
    moves.truncate(kept);
    moves.iter().for_each(|&(to, _)| places[to as usize] = ABSENT);
}
