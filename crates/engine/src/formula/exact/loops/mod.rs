//! `iterate`, `until`, `steps` and `mean_cost`: each state is evaluated once, to make a Markov chain.

mod deferred;
mod explore;
mod graph;
mod growth;
mod moves;
mod notes;
mod race;

use rustc_hash::FxHashMap;

pub use self::deferred::Deferred;
use self::explore::Explorer;
use self::graph::MAX_STATES;
pub(super) use self::graph::{Graph, SharedGraph};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::{MAX_BYTES, bits};
use crate::distribution::chain::{Start, State, Walk};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::rounding::NOISE_BITS;
use crate::formula::exact::{At, Blend, Evaluated, Evaluator, MapFailure, Odds, Stop, Store, endless};
use crate::formula::resolve::tree::{Loop, LoopForm};
use crate::formula::value::arithmetic::{self, convert};
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::{Numeric, operand};

const MOST_KEPT_BYTES: u64 = MAX_BYTES / 4;
const MOST_KEPT_RESULTS: usize = 64;
/// A limit that is met with fewer states than this is not for their number.
const MANY_STATES: usize = 100;

/// Everything that a loop's moves depend on.
#[derive(PartialEq, Eq, Hash)]
struct Rule {
    /// Where the loop is written, and its place among the trees that have come from there.
    tree: (Span, usize),
    captures: Vec<Odds>,
    world: u32,
    precision: Option<u64>,
}

/// What is known of a rule, for the next run of it.
struct Explored {
    graph: SharedGraph,
    /// By start.
    results: FxHashMap<Odds, Odds>,
    /// How far `iterate` got, and from which start.
    walk: Option<(Odds, Walk)>,
    cost_type: Numeric,
    bytes: u64,
}

/// The loops that an evaluator has run.
#[derive(Default)]
pub(super) struct LoopCache {
    trees: FxHashMap<Span, Vec<Loop>>,
    rules: FxHashMap<Rule, Explored>,
    bytes: u64,
}

impl LoopCache {
    fn place_of(&mut self, looped: &Loop, span: Span) -> usize {
        let trees = self.trees.entry(span).or_default();
        trees.iter().position(|known| known == looped).unwrap_or_else(|| {
            trees.push(looped.clone());
            trees.len() - 1
        })
    }

    /// A run takes its rule out, so that one that fails leaves nothing half explored.
    fn take(&mut self, rule: &Rule) -> Option<Explored> {
        let explored = self.rules.remove(rule)?;
        self.bytes -= explored.bytes;
        Some(explored).filter(|explored| explored.graph.borrow().len() <= MAX_STATES)
    }

    fn keep(&mut self, rule: Rule, mut explored: Explored) {
        explored.bytes =
            2000 + explored.graph.borrow().bytes() + explored.walk.as_ref().map_or(0, |walk| walk.1.bytes());
        if self.bytes + explored.bytes > MOST_KEPT_BYTES {
            (self.rules, self.bytes) = Default::default();
        }
        // The type of a mean cost must not depend on the states that another start has reached.
        if explored.bytes <= 2 * MOST_KEPT_BYTES && explored.cost_type == Numeric::Ratio {
            self.bytes += explored.bytes;
            self.bytes -= self.rules.insert(rule, explored).map_or(0, |replaced| replaced.bytes);
        }
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn run_loop(&mut self, looped: &Loop, span: Span) -> Evaluated {
        let counts = looped.count.as_ref().map(|count| self.node(count)).transpose()?;
        let start = self.node(&looped.start)?;
        self.store.budget.spend(cost::RUN_LOOP + 2 * u64::from(span.end - span.start)).at(span)?;
        let mut rule = Rule {
            tree: (span, self.loops.place_of(looped, span)),
            captures: looped.captures.iter().map(|slot| self.stack[self.base + slot].clone()).collect(),
            world: self.world.id(),
            precision: self.store.budget.precision(),
        };
        let mut explored = match self.loops.take(&rule) {
            Some(explored) => explored,
            None => Explored {
                graph: Graph::new(&mut self.store).at(span)?,
                results: FxHashMap::default(),
                walk: None,
                cost_type: Numeric::Ratio,
                bytes: 0,
            },
        };
        let result = match (&counts, explored.results.get(&start)) {
            (Some(counts), _) => self.iterate(looped, &mut explored, counts, &start, span)?,
            (None, Some(known)) => known.clone(),
            (None, None) => {
                // A second start is the sign of a sweep, whose points share one chain.
                let race = explored.results.is_empty().then(|| self.run_as_race(looped, &start, span)).flatten();
                let result = race.map_or_else(|| self.run_to_the_end(looped, &mut explored, &start, span), Ok)?;
                if explored.results.len() == MOST_KEPT_RESULTS {
                    explored.results.clear();
                }
                explored.results.insert(start, result.clone());
                result
            }
        };
        rule.precision = self.store.budget.precision();
        self.loops.keep(rule, explored);
        Ok(result)
    }

    fn run_to_the_end(&mut self, looped: &Loop, explored: &mut Explored, start: &Odds, span: Span) -> Evaluated {
        let graph = &explored.graph;
        let mut state = graph.borrow().len() as State;
        let start = self.start_in(graph, start).at(looped.start.span)?;
        let mut explorer = Explorer::new(looped, graph, span);
        while (state as usize) < graph.borrow().len() {
            self.explore(&mut explorer, state)
                .map_failure(|diagnostic| with_growth(diagnostic, looped, graph, span))?;
            state += 1;
        }
        explored.cost_type = explorer.cost_type;
        let stuck = graph.borrow_mut().chain.sort(&mut self.store.budget).at(span)?;
        if let Some(state) = stuck {
            return Err(Stop::from(never_ends(looped, graph, state, span)));
        }
        let store = &mut self.store;
        check_rounding(store, graph, &start).at(span)?;
        match looped.form {
            LoopForm::Until => Deferred::ending(store, graph, start),
            LoopForm::Steps => endless::steps(store, graph, start),
            LoopForm::MeanCost => {
                let mean = graph.borrow_mut().mean_cost(&start, &mut store.budget).at(span)?;
                arithmetic::ratio(mean, false).and_then(|mean| convert(&mean, explored.cost_type)).map(Odds::Constant)
            }
            LoopForm::Iterate => unreachable!("`iterate` has a count"),
        }
        .at(span)
    }

    fn start_in(&mut self, graph: &SharedGraph, start: &Odds) -> Result<Start, EvalError> {
        let outcomes = self.store.list_for(start, "a loop's state")?;
        Ok(graph.borrow_mut().start(outcomes.entries(), &mut self.store.budget)?)
    }

    /// One walk passes each of the counts in turn, and a later run from that start goes on from there.
    fn iterate(
        &mut self,
        looped: &Loop,
        explored: &mut Explored,
        counts: &Odds,
        start: &Odds,
        span: Span,
    ) -> Evaluated {
        let count_span = looped.count.as_ref().map_or(span, |count| count.span);
        let counts = self.store.list_for(counts, "the count of `iterate`").at(count_span)?;
        let graph = &explored.graph;
        let mut explorer = Explorer::new(looped, graph, span);
        let mut blend = Blend::new();
        for (count, weight) in counts.entries() {
            let count = operand::count(count).at(count_span)?;
            let mut walk = match explored.walk.take() {
                Some((own, walk)) if own == *start && walk.steps() <= count => walk,
                _ => Walk::new(&self.start_in(graph, start).at(looped.start.span)?, self.store.budget.precision()),
            };
            self.walk_to(&mut explorer, &mut walk, count)
                .map_failure(|diagnostic| with_growth(diagnostic, looped, graph, span))?;
            self.store.budget.spend(walk.bytes()).at(span)?;
            let weights = walk.weights().into_iter();
            let entries = weights.map(|(state, weight)| (graph.borrow().value(state).clone(), weight)).collect();
            let result = self.store.hold_entries(entries).at(span)?;
            explored.walk = Some((start.clone(), walk));
            if counts.len() == 1 {
                return Ok(result);
            }
            blend.add(&mut self.store, &result, weight).at(span)?;
        }
        blend.finish(&mut self.store).at(span)
    }

    /// Only the states that a step leaves are explored, so an error in any other cannot happen.
    fn walk_to(&mut self, explorer: &mut Explorer, walk: &mut Walk, count: u64) -> Result<(), Stop> {
        let (graph, span) = (explorer.graph, explorer.span);
        while walk.steps() < count {
            if !graph.borrow().chain.is_fully_explored() {
                for &state in walk.live() {
                    if !graph.borrow().chain.is_explored(state) {
                        self.explore(explorer, state)?;
                    }
                }
            }
            let (chain, budget) = (&graph.borrow().chain, &mut self.store.budget);
            budget.precision().into_iter().for_each(|precision| walk.round_to(precision));
            if walk.is_settled(chain) {
                break;
            } else if walk.should_jump(chain, count - walk.steps(), 1) {
                walk.jump(chain, count - walk.steps(), budget).at(span)?;
            } else {
                walk.step(chain, budget).at(span)?;
            }
        }
        Ok(())
    }
}

/// Under `approx`, the error of a rounded chance counts once for every step that the loop takes.
fn check_rounding(store: &mut Store, graph: &SharedGraph, start: &Start) -> Result<(), EvalError> {
    if store.budget.precision().is_none() || graph.borrow().chain.most_bits() < NOISE_BITS {
        return Ok(());
    }
    let steps = graph.borrow_mut().mean_steps(start, &mut store.budget)?;
    store.check_magnified(bits(&steps.ceil().into_parts().1))
}

#[cold]
fn never_ends(looped: &Loop, graph: &SharedGraph, state: State, span: Span) -> Diagnostic {
    let (name, value) = (&looped.variable.name, quote(graph.borrow().value(state)));
    Diagnostic::error(span, format!("this loop may never end: it can reach {name} = {value}, and then it sticks"))
        .help("from that state no step leads to one in which the loop is done: end it there too, or use `iterate`")
}

/// A loop whose steps are expensive meets another limit before the one on states.
#[cold]
fn with_growth(diagnostic: Diagnostic, looped: &Loop, graph: &SharedGraph, span: Span) -> Diagnostic {
    let graph = graph.borrow();
    let is_too_costly = diagnostic.cause.is_too_costly();
    let is_explained = graph.len() > MAX_STATES;
    if !is_too_costly || is_explained || graph.len() < MANY_STATES || graph.chain.is_fully_explored() {
        return diagnostic;
    }
    let growth = growth::describe(&looped.variable.name, graph.values());
    if looped.form == LoopForm::Iterate {
        return diagnostic.note(format!("the loop has {} states so far: {growth}", graph.len()));
    }
    Diagnostic::error(span, format!("{} with {} states: {growth}", diagnostic.message, graph.len()))
        .help(growth::HELP)
        .with_cause(diagnostic.cause)
}

#[cfg(test)]
mod tests;
