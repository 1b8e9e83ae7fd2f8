//! The exact evaluator: walks a tree and gives its distribution.
//!
//! `walk` goes through the tree, with its frames and names, and `loops` turns a loop into a Markov chain. Both
//! do their arithmetic with `odds`, which holds each form that a result can have.

mod approx;
mod call_log;
mod loops;
mod odds;
mod outcomes;
mod plateau;
mod recording;
mod shared;
mod stop;
mod walk;

pub use call_log::CallLog;
use loops::LoopCache;
use odds::{Blend, Lease, Operation, Store, endless, real};
pub use odds::{MeteredDist, Odds};
pub use outcomes::spell_apart;
pub use plateau::Plateaus;
pub use recording::Recording;
use rustc_hash::FxHashMap;
pub use shared::SharedCache;
use shared::{Evaluators, Subject};
use stop::{At, MapFailure, Stop};
use walk::LetRun;
use walk::calls::Postponements;
use walk::name_uses::UnlistedNames;
use walk::remainders::Remainders;
use walk::world::World;

use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::MAX_STEPS;
use crate::distribution::{Budget, Dist};
use crate::formula::resolve::tree::Body;
use crate::formula::{DefId, Domain, Expression, Program, Value};

/// What a second look at an error may cost, to find the outcomes that led to it.
const TRACING_STEPS: u64 = MAX_STEPS / 100;

type Evaluated = Result<Odds, Stop>;

/// One budget and one cache, for expressions that are evaluated in a fixed order.
pub struct Evaluator<'p> {
    program: &'p Program,
    store: Store,
    /// The frames of the calls under way.
    stack: Vec<Odds>,
    /// Where the current frame starts.
    base: usize,
    calls: Vec<DefId>,
    /// For each of those calls, what it is remembered as, and where its frame starts.
    frames: Vec<(Operation, usize)>,
    postponements: Postponements,
    names: UnlistedNames,
    /// The places on the stack of the random arguments that are taken one outcome at a time, with their odds.
    drawn_arguments: Vec<(usize, Odds)>,
    loops: LoopCache,
    /// The heights of the trees under way, which bound the native stack.
    depth: usize,
    /// Whether every name is held to one outcome at a time, so that an error can name it.
    is_tracing: bool,
    has_skipped_outcomes: bool,
    /// By definition, parameter and id of the `World`.
    domains: FxHashMap<(DefId, usize, u32), Domain>,
    world: World,
    /// The comprehension that chooses the rows of a block or a page.
    selection: Option<Span>,
    sharing: Option<Evaluators<'p>>,
    /// The steps that are set aside since it took a shared result.
    margin: u64,
    /// The steps that it was charged for shared results.
    taken: u64,
    remainders: Remainders<'p>,
    /// The steps that its budget began with.
    allowance: u64,
    /// The language of the values in titles and labels.
    pub words: Option<std::sync::Arc<crate::words::Words>>,
    /// Of the directive at hand, where its page has translations.
    pub recording: Option<Recording>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self::with_budget(program, Budget::default())
    }

    pub fn with_budget(program: &'p Program, budget: Budget) -> Self {
        Self {
            program,
            allowance: budget.left(),
            store: Store::new(budget),
            stack: Vec::new(),
            base: 0,
            calls: Vec::new(),
            frames: Vec::new(),
            postponements: Postponements::default(),
            names: UnlistedNames::default(),
            drawn_arguments: Vec::new(),
            loops: LoopCache::default(),
            depth: 0,
            is_tracing: false,
            has_skipped_outcomes: false,
            domains: FxHashMap::default(),
            world: World::new(program),
            selection: None,
            sharing: None,
            margin: 0,
            taken: 0,
            remainders: Remainders::default(),
            words: None,
            recording: None,
        }
    }

    /// An evaluator in the same versions, with nothing cached.
    pub fn fresh(&self, budget: Budget) -> Self {
        let mut fresh = Self { words: self.words.clone(), ..Self::with_budget(self.program, budget) };
        fresh.world.choose(self.world.versions().clone());
        fresh
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.store.budget
    }

    /// Every outcome is a bool, a number or a label.
    pub fn eval(&mut self, expression: &Expression, variables: &[Value]) -> Result<Odds, Diagnostic> {
        showable(self.evaluate(expression, variables, true)?, expression.span())
    }

    /// As `eval`, and an outcome may be a list or a record.
    pub fn eval_value(&mut self, expression: &Expression, variables: &[Value]) -> Result<Odds, Diagnostic> {
        self.evaluate(expression, variables, false)
    }

    fn evaluate(&mut self, expression: &Expression, variables: &[Value], is_listed: bool) -> Result<Odds, Diagnostic> {
        let (span, suspects, base) = (expression.span(), self.remainders.suspects, self.stack.len());
        let compute = |this: &mut Self| {
            let odds = this.run(&expression.body, variables)?;
            let is_put_off = matches!(odds, Odds::Deferred(_) | Odds::Real(_)) && odds.can_list();
            if is_listed && is_put_off { this.store.listed(&odds).at(span) } else { Ok(odds) }
        };
        self.has_skipped_outcomes = false;
        self.stack.extend(variables.iter().cloned().map(Odds::Constant));
        let inputs = self.stack.len();
        let may_share = self.sharing.is_some() && self.selection.is_none() && expression.body.character.is_none();
        let is_shared = may_share && self.push_inputs(&expression.whole, base);
        let subject = Subject::Expression { fingerprint: expression.whole.fingerprint, is_listed };
        let result = self
            .precisely(|this| if is_shared { this.shared((subject, inputs), span, compute) } else { compute(this) });
        self.stack.truncate(base);
        // A dropped remainder may be the cause of another error, so it comes first.
        if !result.as_ref().is_err_and(|error| error.cause.is_limit()) {
            self.follow_remainders(expression, variables, suspects)?;
        }
        result.map_err(|error| if self.has_skipped_outcomes { self.trace(expression, variables, error) } else { error })
    }

    /// Where the expression is only a cell that holds a number or a bool, how that shows.
    pub fn typed(&mut self, expression: &Expression, variables: &[Value]) -> Option<String> {
        let typed = self.run(expression.typed.as_ref()?, variables).ok()?;
        typed.constant()?.as_label().filter(|text| !text.is_empty()).map(str::to_owned)
    }

    /// The values that a selection's name takes. One whose condition needs a blank cell is left out.
    pub fn rows(&mut self, selection: &Expression, variables: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        let span = selection.span();
        self.selection = Some(span);
        let rows = self.eval_value(selection, variables);
        self.selection = None;
        let Odds::Constant(Value::List(rows)) = rows? else {
            return Err(Diagnostic::error(span, "which rows are chosen cannot be random")
                .help("ask a query such as `p(…) > 50%` in place of a draw"));
        };
        Ok(rows.items().to_vec())
    }

    #[cold]
    fn trace(&mut self, expression: &Expression, variables: &[Value], diagnostic: Diagnostic) -> Diagnostic {
        let steps = TRACING_STEPS.min(self.store.budget.left());
        let mut tracer = Self { is_tracing: true, selection: self.selection, ..self.fresh(Budget::new(steps)) };
        let traced = tracer.run(&expression.body, variables).err().map(Stop::into_error);
        let is_paid = self.store.budget.spend(steps - tracer.store.budget.left()).is_ok();
        traced
            .filter(|traced| is_paid && (traced.span, &traced.message) == (diagnostic.span, &diagnostic.message))
            .unwrap_or(diagnostic)
    }

    /// As `run_tree`, with the reader's character in force if the body has one.
    fn run(&mut self, body: &Body, variables: &[Value]) -> Evaluated {
        let Some((constant, record)) = body.character.as_deref() else { return self.run_tree(body, variables) };
        let entered = self.run_tree(record, variables)?;
        self.world.set_character(entered.constant().map(|value| (*constant, value.clone())));
        let result = self.run_tree(body, variables);
        self.world.set_character(None);
        result
    }

    /// Evaluates in a frame of its own, and leaves the stack as it was, after an error too.
    fn run_tree(&mut self, body: &Body, variables: &[Value]) -> Evaluated {
        let body = self.tree(body);
        let (base, calls) = (self.stack.len(), self.calls.len());
        self.stack.extend(variables.iter().cloned().map(Odds::Constant));
        let result = self.in_frame((base, body.slots, body.height), body.root.span, |this| this.node(&body.root));
        self.stack.truncate(base);
        self.calls.truncate(calls);
        result
    }
}

fn showable(odds: Odds, span: Span) -> Result<Odds, Diagnostic> {
    let last = if let Odds::Many(dist) = &odds { Some(Dist::highest(dist)) } else { odds.constant() };
    let Some(last) = last else { return Ok(odds) };
    let help = if last.is_plain() {
        return Ok(odds);
    } else if let Value::List(_) = last {
        "take one item, as in `[5, 10, 20][i]`, or fold it with `sum`, `min`, `max` or `len`"
    } else if last.row().is_some() || matches!(last, Value::Table(_)) {
        "take one cell, as in `weapons[\"Mjolak\"].weight`"
    } else {
        "take one field, as in `{hp = 20}.hp`"
    };
    Err(Diagnostic::error(span, format!("{} cannot be a result", last.kind())).help(help))
}
