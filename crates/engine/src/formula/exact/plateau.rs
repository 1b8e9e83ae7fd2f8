//! Finds the points of a sweep that must give the same result as the point before.
//!
//! Games divide: `rand(10 - favor / 200)` is one distribution for 200 values of `favor`. The swept
//! int is followed through calls and `let`s for as long as it only meets other ints. Where such a
//! value meets anything else, it is an *outlet*. The result depends on the swept int through the
//! outlets alone, so two points with equal outlets have one result. Computing the outlets is a few
//! machine operations, and their bounds over a stretch of points show when all of it is level.

use crate::formula::resolve::tree::{Body, Kind, Node, Trap};
use crate::formula::syntax::DomainForm;
use crate::formula::value::arithmetic::{Operator, on_ints};
use crate::formula::{DefId, Expression, Program, Value};

/// The most nodes and slots that are looked at. This also ends a recursion.
const MOST_VISITS: usize = 1000;

/// A place in `Plateaus::registers`. The swept int is in the first, and a bool counts as 0 or 1.
type Register = usize;

/// What each slot of a frame holds, where that is known to be a register.
type Frame = [Option<Register>];

#[derive(Default)]
pub struct Plateaus {
    registers: Vec<i64>,
    /// The operator, its operands, and where its result goes.
    steps: Vec<(Operator, Register, Register, Register)>,
    /// Each with its value at the last point.
    outlets: Vec<(Register, i64)>,
    has_last_point: bool,
    /// Room for the lowest and highest value of each register.
    bounds: Vec<[i64; 2]>,
}

impl Plateaus {
    /// The first variable is swept and the others stay. Gives nothing where no point could be spared.
    pub fn of(program: &Program, expression: &Expression, variables: &[Value]) -> Option<Self> {
        let plateaus = Self { registers: vec![0], ..Self::default() };
        let mut tracer = Tracer { program, plateaus, visits: 0 };
        let mut arguments = vec![Some(0)];
        arguments.extend(variables.iter().skip(1).map(|value| tracer.constant(value)));
        let result = tracer.body(&expression.body, arguments);
        tracer.let_out(result);
        let is_useful = tracer.plateaus.outlets.iter().all(|&(register, _)| register != 0);
        (is_useful && tracer.visits <= MOST_VISITS).then_some(tracer.plateaus)
    }

    /// The work of one call of `continues`, in the budget's steps.
    pub fn cost(&self) -> u64 {
        4 * (self.steps.len() + self.outlets.len()) as u64
    }

    /// Moves to the next point, and tells whether it is sure to have the last one's result.
    pub fn continues(&mut self, point: &Value) -> bool {
        let had_last_point = std::mem::take(&mut self.has_last_point);
        let Value::Int(int) = *point else { return false };
        self.registers[0] = int;
        for &(operator, left, right, result) in &self.steps {
            // Only the evaluator knows whether a step that fails is taken, and so whether it is an error.
            let Some(int) = step(operator, self.registers[left], self.registers[right]) else { return false };
            self.registers[result] = int;
        }
        self.has_last_point = true;
        let mut is_same = had_last_point;
        for (register, last) in &mut self.outlets {
            is_same &= std::mem::replace(last, self.registers[*register]) == *last;
        }
        is_same
    }

    /// Whether every int from the last point to `end` is sure to have the last point's result.
    pub fn reaches(&mut self, end: &Value) -> bool {
        let (&Value::Int(end), true) = (end, self.has_last_point) else { return false };
        self.bounds.clear();
        self.bounds.extend(self.registers.iter().map(|&int| [int, int]));
        self.bounds[0] = [end.min(self.registers[0]), end.max(self.registers[0])];
        for &(operator, left, right, result) in &self.steps {
            let Some(bounds) = bounds(operator, self.bounds[left], self.bounds[right]) else { return false };
            self.bounds[result] = bounds;
        }
        self.outlets.iter().all(|&(register, last)| self.bounds[register] == [last, last])
    }
}

fn step(operator: Operator, left: i64, right: i64) -> Option<i64> {
    on_ints(operator, left, right)?.int()
}

/// Gives nothing where some operands within these bounds may fail, or the result is hard to bound.
fn bounds(operator: Operator, left: [i64; 2], right: [i64; 2]) -> Option<[i64; 2]> {
    use Operator::*;
    if left[0] == left[1] && right[0] == right[1] {
        return step(operator, left[0], right[0]).map(|int| [int, int]);
    }
    let has_zero = |[low, high]: [i64; 2]| low <= 0 && 0 <= high;
    let may_cross_zero = |ends: [i64; 2]| has_zero(ends) && ends != [0, 0];
    match operator {
        Remainder | BitAnd | BitOr => return None,
        Divide if has_zero(right) => return None,
        Equal | Unequal if left[0] <= right[1] && right[0] <= left[1] => return Some([0, 1]),
        And | Or if may_cross_zero(left) || may_cross_zero(right) => return Some([0, 1]),
        // Each of these moves one way as one operand grows, so its extremes lie at the corners.
        Multiply | Divide | Add | Subtract | ShiftLeft | ShiftRight | Min | Max => {}
        Less | AtMost | Greater | AtLeast | Equal | Unequal | And | Or => {}
    }
    let mut found = [i64::MAX, i64::MIN];
    for &right in &right[usize::from(right[0] == right[1])..] {
        for left in left {
            let int = step(operator, left, right)?;
            found = [found[0].min(int), found[1].max(int)];
        }
    }
    Some(found)
}

struct Tracer<'p> {
    program: &'p Program,
    plateaus: Plateaus,
    visits: usize,
}

impl Tracer<'_> {
    fn body(&mut self, body: &Body, mut frame: Vec<Option<Register>>) -> Option<Register> {
        self.visits += body.slots;
        if self.visits > MOST_VISITS {
            return None;
        }
        frame.resize(body.slots.max(frame.len()), None);
        self.node(&body.root, &mut frame)
    }

    /// The register that has the node's value. Without one, the value depends only on the outlets.
    fn node(&mut self, node: &Node, frame: &mut Frame) -> Option<Register> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return None;
        }
        match &node.kind {
            Kind::Constant(value) => return self.constant(value),
            Kind::Local(slot) => return frame[*slot],
            Kind::Call(id, arguments) => return self.call(*id, arguments, frame),
            Kind::Chain(first, rest) => {
                let mut left = self.node(first, frame);
                for (operator, next) in rest {
                    let right = self.node(next, frame);
                    left = self.combine(*operator, left, right);
                }
                return left;
            }
            Kind::Let(bindings, body) => {
                for binding in bindings {
                    frame[binding.variable.slot] = self.node(&binding.value, frame);
                }
                return self.node(body, frame);
            }
            Kind::Watched(Trap::Roll { .. } | Trap::Quotient(_) | Trap::Carry | Trap::Forget, inner) => {
                return self.node(inner, frame);
            }
            Kind::Watched(Trap::Division(_), inner) => {
                // A trap may lie in what a division drops, so the operands count and not only the quotient.
                self.consume(inner.children().into_iter().map(|child| child.0), frame);
            }
            // The names that these bind have slots of their own, which hold no register.
            Kind::If(..)
            | Kind::Apply(..)
            | Kind::Draw(..)
            | Kind::Redraw(..)
            | Kind::Query(..)
            | Kind::Pick { .. }
            | Kind::Given { .. }
            | Kind::Comprehension(_)
            | Kind::Loop(_)
            | Kind::Approx(_)
            | Kind::Remembered(..)
            | Kind::Field(..)
            | Kind::Record(..)
            | Kind::Replace(..)
            | Kind::ByVersion(..)
            | Kind::InVersion(..) => {
                self.consume(node.children().into_iter().map(|child| child.0), frame);
            }
            Kind::Broken => {}
        }
        None
    }

    fn call(&mut self, id: DefId, arguments: &[Option<Node>], frame: &mut Frame) -> Option<Register> {
        let definition = self.program.definition(id);
        let mut passed = Vec::new();
        for (argument, parameter) in arguments.iter().zip(&definition.parameters) {
            let register = match (argument, &parameter.default) {
                (Some(node), _) => self.node(node, frame),
                (None, Some(default)) => self.body(default, Vec::new()),
                (None, None) => None,
            };
            // A list of choices may refuse the argument.
            if parameter.domain.as_ref().is_some_and(|domain| matches!(domain.form, DomainForm::Choices(_))) {
                self.let_out(register);
            }
            passed.push(register);
        }
        self.body(&definition.body, passed)
    }

    fn combine(&mut self, operator: Operator, left: Option<Register>, right: Option<Register>) -> Option<Register> {
        let (Some(left), Some(right)) = (left, right) else {
            self.let_out(left.or(right));
            return None;
        };
        let result = self.register(0);
        self.plateaus.steps.push((operator, left, right, result));
        Some(result)
    }

    fn consume<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>, frame: &mut Frame) {
        for node in nodes {
            let register = self.node(node, frame);
            self.let_out(register);
        }
    }

    fn let_out(&mut self, register: Option<Register>) {
        self.plateaus.outlets.extend(register.map(|register| (register, 0)));
    }

    fn constant(&mut self, value: &Value) -> Option<Register> {
        if let Value::Int(int) = *value { Some(self.register(int)) } else { None }
    }

    fn register(&mut self, value: i64) -> Register {
        self.plateaus.registers.push(value);
        self.plateaus.registers.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Excerpt, FileId};
    use crate::formula::{Context, Evaluator, tests::program};

    const RULES: &str = "
        def step() = 10
        def steals(favor, by_player = true) = if !by_player then one_in(10) else favor >= 0 && rand(9 - favor / step()) == 0
        def ignores(unused) = d6
        def down(n) = if n <= 0 then 0 else 1 + down(n - 1)";

    /// How many of the points -20 to 39 are evaluated. Each of the others is held against the evaluator.
    fn evaluated(expression: &str) -> usize {
        let program = program(RULES);
        let text = Excerpt::new(FileId(1), 0, expression);
        let compiled = program
            .compile(&text, Context { variables: &["x", "row"], ..Context::default() }, &mut Vec::new())
            .unwrap();
        let mut plateaus = Plateaus::of(&program, &compiled, &[Value::Int(-20), Value::Int(30)]);
        let mut evaluator = Evaluator::new(&program);
        let (mut count, mut last) = (0, None);
        for x in (-20..40).map(Value::Int) {
            let is_spared = plateaus.as_mut().is_some_and(|plateaus| plateaus.continues(&x));
            let odds = evaluator.eval(&compiled, &[x.clone(), Value::Int(30)]);
            let result = Some(odds.and_then(|odds| evaluator.outcomes(&odds, text.whole())).ok());
            assert!(!is_spared || result == last, "{expression} at {x}");
            count += usize::from(!is_spared);
            last = result;
        }
        count
    }

    #[test]
    fn bounds_hold_every_result_between_them() {
        use Operator::*;
        let operators = [Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, BitAnd, BitOr, Min, Max];
        let stretches = || (-4..=4).flat_map(|low| (low..=4).map(move |high| [low, high]));
        for operator in operators.into_iter().chain([Less, AtMost, Greater, AtLeast, Equal, Unequal, And, Or]) {
            for (left, right) in stretches().flat_map(|left| stretches().map(move |right| (left, right))) {
                let Some([low, high]) = bounds(operator, left, right) else { continue };
                for (a, b) in (left[0]..=left[1]).flat_map(|a| (right[0]..=right[1]).map(move |b| (a, b))) {
                    let is_within = step(operator, a, b).is_some_and(|int| (low..=high).contains(&int));
                    assert!(is_within, "{a} {} {b}, within {left:?} and {right:?}", operator.symbol());
                }
            }
        }
    }

    #[test]
    fn a_stair_is_known_to_be_level_without_its_points() {
        let (program, text) = (program(RULES), Excerpt::new(FileId(1), 0, "steals(x)"));
        let compiled =
            program.compile(&text, Context { variables: &["x"], ..Context::default() }, &mut Vec::new()).unwrap();
        let mut plateaus = Plateaus::of(&program, &compiled, &[Value::Int(0)]).unwrap();
        plateaus.continues(&Value::Int(11));
        assert_eq!([19, 20].map(|end| plateaus.reaches(&Value::Int(end))), [true, false]);
    }

    #[test]
    fn a_staircase_is_evaluated_once_a_step() {
        assert_eq!(evaluated("best(3, steals(x))"), 7);
        assert_eq!(evaluated("let bonus = max(x, 0) / 10; 2d6 + bonus"), 4);
        assert_eq!(evaluated("d6 + x / row"), 2);
        assert_eq!(evaluated("sum(x = 1..(x > 0 ? 2 : 3), x)"), 2);
        assert_eq!(evaluated("given(y = d6, y > (x == 7))"), 3);
    }

    #[test]
    fn a_variable_that_meets_anything_but_ints_is_evaluated_everywhere() {
        for expression in ["x", "x / 10.0", "d6 * x / 100", "x * 1%", "int(x) / 10", "down(x) / 10", "pick(1 => x)"] {
            assert_eq!(evaluated(expression), 60, "{expression}");
        }
    }

    #[test]
    fn an_error_in_a_value_that_nothing_reads_is_not_skipped() {
        assert_eq!(evaluated("ignores(2 / (x - 5))"), 3);
        assert_eq!(evaluated("let unused = 2 / x; 7"), 3);
    }
}
