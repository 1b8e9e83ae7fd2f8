//! Tokens to syntax.
//!
//! ```text
//! block      = { "def" name ["(" [parameter {"," parameter}] ")"] "=" expression | "show" ":" shown {"," shown} }
//! shown      = [name "."] name
//! parameter  = name [":" domain] ["=" expression]
//! domain     = "bool" | chain [".." chain ["step" chain]]
//! expression = chain ["?" expression ":" expression]
//! chain      = prefix {operator prefix | "in" source}
//! source     = chain [".." chain ["step" chain]]
//! clauses    = "for" name "in" source {"for" name "in" source | "if" chain}
//! prefix     = ("!" | "not" | "-" | "+") prefix | primary {"[" expression "]" | "." name}
//! primary    = literal | name | [name "."] name "(" [argument {"," argument}] ")"
//!            | "(" expression ")" | "[" [expression {"," expression}] "]" | "[" expression clauses "]"
//!            | "{" ["..." expression ","] [name "=" expression {"," name "=" expression}] "}"
//!            | "if" expression "then" expression "else" expression
//!            | "let" name "=" expression ";" expression
//! argument   = [name "="] expression [("=>" | "..") expression] [clauses]
//! ```
//!
//! `step` is a keyword only where no name could stand, so it is a name too. `block` has the first three rules,
//! and `line` those for directives.

use super::comments;
use super::foreign::NearbyTokens;
use super::lexer::{self, Token, TokenKind};
use super::tree::{Argument, ClauseSyntax, DomainForm, Form, FormulaName, Link, Name, SourceSyntax, Syntax};
use crate::diagnostic::{Cause, Diagnostic, Excerpt, Span, abridge};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::At;
use crate::formula::value::functions::Function;
use crate::formula::value::{Value, literal};

/// How tightly `<` and `in` bind.
const RELATION: u8 = 5;
pub const MAX_NESTING: usize = 256;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub fn expression(text: &Excerpt) -> Parsed<Syntax> {
    Parser::of(text).all(Parser::expression)
}

pub fn domain(text: &Excerpt) -> Parsed<(DomainForm<Syntax>, Span)> {
    Parser::of(text).all(Parser::domain)
}

/// `name = expression`.
pub fn binding(text: &Excerpt) -> Parsed<(Name, Syntax)> {
    Parser::of(text).all(Parser::binding)
}

fn operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "||" | "or" => (Operator::Or, 0),
        "&&" | "and" => (Operator::And, 1),
        "|" => (Operator::BitOr, 2),
        "&" => (Operator::BitAnd, 3),
        "==" => (Operator::Equal, 4),
        "!=" => (Operator::Unequal, 4),
        "<" => (Operator::Less, 5),
        "<=" => (Operator::AtMost, 5),
        ">" => (Operator::Greater, 5),
        ">=" => (Operator::AtLeast, 5),
        "<<" => (Operator::ShiftLeft, 6),
        ">>" => (Operator::ShiftRight, 6),
        "+" => (Operator::Add, 7),
        "-" => (Operator::Subtract, 7),
        "*" => (Operator::Multiply, 8),
        "/" => (Operator::Divide, 8),
        "%" => (Operator::Remainder, 8),
        _ => return None,
    })
}

/// Whether a chain ends as Lua's `c and 10` or `x or 5` does. `c and 1 or 0` counts the same in both languages.
fn is_choice(chain: &[(Operator, Syntax)]) -> bool {
    let literal = |syntax: &Syntax| if let Form::Literal(value) = &syntax.form { Some(value.clone()) } else { None };
    let Some(((operator, last), earlier)) = chain.split_last() else { return false };
    match literal(last) {
        None | Some(Value::Bool(_)) => false,
        Some(Value::Int(1)) if *operator == Operator::And => false,
        Some(Value::Int(0)) => {
            earlier.last().is_none_or(|(before, then)| *before != Operator::And || literal(then).is_none())
        }
        Some(_) => true,
    }
}

fn lua_choice(span: Span) -> Diagnostic {
    Diagnostic::error(span, "`and` and `or` give `true` or `false`, not one of their sides as in Lua")
        .with_cause(Cause::Trap)
        .help("for `c and a or b`, write `c ? a : b`; for `x or 5`, give the parameter a default; for a bool, write `&&` or `||`")
}

pub(super) struct Parser<'a> {
    text: &'a Excerpt,
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn of(text: &'a Excerpt) -> Self {
        Self::new(text, lexer::tokens(text))
    }

    pub(super) fn new(text: &'a Excerpt, mut tokens: Vec<Token>) -> Self {
        tokens.retain(|token| !token.is_comment());
        Self { text, tokens, next: 0, nesting: 0 }
    }

    pub(super) fn all<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        comments::refuse_those_of_lua(self.text, &self.tokens)?;
        let parsed = parse(self)?;
        if self.next < self.tokens.len() { Err(self.unexpected("an operator or the end")) } else { Ok(parsed) }
    }

    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text.text()[token.bytes.clone()])
    }

    pub(super) fn peek(&self) -> &'a str {
        self.word(self.next)
    }

    fn is_name(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| {
            token.kind == TokenKind::Name || (token.kind == TokenKind::Dice && self.word(at).starts_with(['d', 'D']))
        })
    }

    /// The next token, or at the end the last one.
    fn here(&self) -> Span {
        self.tokens.get(self.next).or(self.tokens.last()).map_or_else(|| self.text.whole(), |token| token.span)
    }

    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].span)
    }

    /// The text of the tokens that are read so far, without the comments between them.
    pub(super) fn text_read(&self) -> String {
        lexer::without_comments(&self.text.text()[self.tokens[0].bytes.start..self.tokens[self.next - 1].bytes.end])
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        let found = self.peek() == word;
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    #[cold]
    pub(super) fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = self.peek();
        let is_unclosed = found.starts_with('"') && self.tokens[self.next].kind == TokenKind::Invalid;
        let (cause, help) = match is_unclosed {
            true => (None, Some("this label has no closing quote".to_owned())),
            false => self.nearby_tokens(wanted).explain().map_or((None, None), |(cause, help)| (cause, Some(help))),
        };
        let found = if found.is_empty() { "the formula ends".into() } else { format!("found `{}`", abridge(found)) };
        Diagnostic::error(self.here(), cause.unwrap_or(format!("expected {wanted}, but {found}"))).maybe_help(help)
    }

    fn nearby_tokens<'s>(&'s self, wanted: &'s str) -> NearbyTokens<'s> {
        let back = |steps| self.word(self.next.wrapping_sub(steps));
        let start = self.tokens.get(self.next).map_or(self.text.len(), |token| token.bytes.start);
        let last_end = self.tokens.get(self.next.wrapping_sub(1)).map_or(start, |token| token.bytes.end);
        let mut depth = 0;
        let opener = (1..=self.next).find(|&steps| {
            depth += i32::from(back(steps) == ")") - i32::from(back(steps) == "(");
            depth <= 0
        });
        NearbyTokens {
            wanted,
            before: [1, 2, 3, 4, 5].map(back),
            ahead: [0, 1, 2].map(|steps| self.word(self.next + steps)),
            gap: &self.text.text()[last_end..start],
            called: opener.filter(|_| back(1) == ")").map_or("", |steps| back(steps + 1)),
            is_statement: (self.next..self.tokens.len()).any(|at| self.word(at) == ";"),
        }
    }

    pub(super) fn name(&mut self, wanted: &str) -> Parsed<Name> {
        if !self.is_name(self.next) {
            return Err(self.unexpected(wanted));
        }
        let name = Name { text: self.peek().to_owned(), span: self.here() };
        self.next += 1;
        Ok(name)
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Diagnostic::error(
                self.here(),
                format!("this passes the nesting limit of {MAX_NESTING} levels"),
            )
            .help("name some of its parts with `let` or `def`"));
        }
        Ok(())
    }

    /// Items between commas, up to and including `closer`.
    pub(super) fn list<T>(&mut self, closer: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            self.separator(closer)?;
        }
        // The syntax of all a wiki's formulas is held at once.
        items.shrink_to_fit();
        Ok(items)
    }

    fn separator(&mut self, closer: &str) -> Parsed<()> {
        if self.eat(",") || self.peek() == closer {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`,` or `{closer}`")))
        }
    }

    pub(super) fn formula_name(&mut self) -> Parsed<FormulaName> {
        let game = (self.word(self.next + 1) == ".").then(|| self.name("a game").map(Box::new)).transpose()?;
        self.next += usize::from(game.is_some());
        Ok(FormulaName { game, name: self.name("a formula's name")? })
    }

    pub(super) fn domain(&mut self) -> Parsed<(DomainForm<Syntax>, Span)> {
        let start = self.here();
        if self.eat("bool") {
            return Ok((DomainForm::Bool, start));
        }
        let low = self.chain(0)?;
        if !self.eat("..") {
            return Ok((DomainForm::Choices(low), self.since(start)));
        }
        let high = self.chain(0)?;
        let step = self.eat("step").then(|| self.chain(0)).transpose()?;
        Ok((DomainForm::Range { low, high, step }, self.since(start)))
    }

    /// Gathers every `if … else` and `… ? … :` in a row into one list of arms.
    pub(super) fn expression(&mut self) -> Parsed<Syntax> {
        let start = self.here();
        let mut arms = Vec::new();
        let otherwise = loop {
            let is_if = self.eat("if");
            let condition = if is_if { self.nested()? } else { self.chain(0)? };
            if is_if {
                self.expect("then")?;
            } else if !self.eat("?") {
                break condition;
            }
            arms.push((condition, self.nested()?));
            self.expect(if is_if { "else" } else { ":" })?;
        };
        if arms.is_empty() {
            return Ok(otherwise);
        }
        Ok(Syntax { form: Form::If(arms, Box::new(otherwise)), span: self.since(start) })
    }

    fn nested(&mut self) -> Parsed<Syntax> {
        self.deepen()?;
        let inner = self.expression()?;
        self.nesting -= 1;
        Ok(inner)
    }

    fn chain(&mut self, loosest: u8) -> Parsed<Syntax> {
        let start = self.here();
        let outer = self.nesting;
        let (mut first, mut rest) = (self.prefix()?, Vec::new());
        let joined = |first, mut rest: Vec<_>, span| {
            rest.shrink_to_fit();
            if rest.is_empty() { first } else { Syntax { form: Form::Chain(Box::new(first), rest), span } }
        };
        loop {
            if let Some((operator, binding)) = operator(self.peek()).filter(|found| found.1 >= loosest) {
                let is_spelled = matches!(self.peek(), "and" | "or");
                self.next += 1;
                rest.push((operator, self.chain(binding + 1)?));
                if is_spelled && is_choice(&rest) {
                    return Err(lua_choice(self.since(start)));
                }
            } else if self.peek() == "in" && loosest <= RELATION {
                let wanted = joined(first, std::mem::take(&mut rest), self.since(start));
                self.next += 1;
                self.deepen()?;
                let source = self.source(|parser| parser.chain(RELATION + 1))?;
                first = Syntax { form: Form::In(Box::new(wanted), Box::new(source)), span: self.since(start) };
            } else {
                self.nesting = outer;
                return Ok(joined(first, rest, self.since(start)));
            }
        }
    }

    fn source(&mut self, part: fn(&mut Self) -> Parsed<Syntax>) -> Parsed<SourceSyntax> {
        let first = part(self)?;
        if !self.eat("..") {
            return Ok(SourceSyntax::Items(first));
        }
        let mut ends = vec![first, part(self)?];
        ends.extend(self.eat("step").then(|| part(self)).transpose()?);
        Ok(SourceSyntax::Range(ends))
    }

    pub(super) fn for_clause(&mut self) -> Parsed<(Name, SourceSyntax)> {
        let name = self.name("a name, as in `x in 1..6`")?;
        self.expect("in")?;
        Ok((name, self.source(Self::nested)?))
    }

    /// None, unless a `for` comes next.
    fn clauses(&mut self) -> Parsed<Vec<ClauseSyntax>> {
        let (outer, mut clauses) = (self.nesting, Vec::new());
        loop {
            if self.eat("for") {
                let (name, source) = self.for_clause()?;
                clauses.push(ClauseSyntax::For(name, source));
            } else if !clauses.is_empty() && self.eat("if") {
                clauses.push(ClauseSyntax::If(self.expression()?));
            } else {
                self.nesting = outer;
                return Ok(clauses);
            }
            self.deepen()?;
        }
    }

    fn prefix(&mut self) -> Parsed<Syntax> {
        let (start, outer) = (self.here(), self.nesting);
        self.deepen()?;
        let syntax = if let sign @ ("!" | "not" | "-" | "+") = self.peek() {
            self.next += 1;
            // `++n` would be `n`.
            if self.is_increment() {
                return Err(self.unexpected("a value"));
            }
            let operand = self.prefix()?;
            let form = match sign {
                "+" => operand.form,
                "-" => Form::Apply(Function::Negate, vec![operand]),
                _ => Form::Apply(Function::Not, vec![operand]),
            };
            Syntax { form, span: self.since(start) }
        } else {
            self.postfix()?
        };
        self.nesting = outer;
        Ok(syntax)
    }

    /// Whether the sign that was just read is the first of `++name` or `--name`.
    fn is_increment(&self) -> bool {
        let [first, second, name, ..] = &self.tokens[self.next - 1..] else { return false };
        let is_doubled = matches!(&self.text.text()[first.bytes.start..second.bytes.end], "++" | "--");
        is_doubled && name.kind == TokenKind::Name && self.word(self.next + 2) != "("
    }

    fn postfix(&mut self) -> Parsed<Syntax> {
        let start = self.here();
        let mut syntax = Syntax { form: self.primary()?, span: self.since(start) };
        loop {
            let form = if self.eat("[") {
                let (typed, index) = (self.peek(), self.expression()?);
                self.expect("]")?;
                if matches!(index.form, Form::Literal(Value::Double(_))) {
                    Form::NumberedRow(Box::new(syntax), Box::new(index), typed.to_owned())
                } else {
                    Form::Apply(Function::Index, vec![syntax, index])
                }
            } else if self.eat(".") {
                Form::Field(Box::new(syntax), self.name("the name of a column or a field")?)
            } else {
                return Ok(syntax);
            };
            self.deepen()?;
            syntax = Syntax { form, span: self.since(start) };
        }
    }

    fn primary(&mut self) -> Parsed<Form> {
        let (word, span) = (self.peek(), self.here());
        let is_qualified_call = self.word(self.next + 1) == "." && self.word(self.next + 3) == "(";
        if self.is_name(self.next) && (is_qualified_call || self.word(self.next + 1) == "(") {
            return self.call();
        }
        let form = match (self.tokens.get(self.next).map(|token| token.kind), word) {
            (Some(TokenKind::Name | TokenKind::Dice), _) => Form::Name(word.to_owned()),
            (Some(TokenKind::Number), _) => Form::Literal(literal::number(word).at(span)?),
            (Some(TokenKind::Label), _) => Form::Literal(lexer::label(word).at(span)?),
            (_, "true" | "false") => Form::Literal(Value::Bool(word == "true")),
            (_, "if") => return Ok(self.expression()?.form),
            (_, "let") => return self.bindings(),
            (_, "[") => return self.list_or_comprehension(),
            (_, "{") => return self.record(),
            (_, "(") => {
                self.next += 1;
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(inner.form);
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.next += 1;
        Ok(form)
    }

    fn list_or_comprehension(&mut self) -> Parsed<Form> {
        self.expect("[")?;
        if self.eat("]") {
            return Ok(Form::Apply(Function::List, Vec::new()));
        }
        let (first, clauses) = (self.expression()?, self.clauses()?);
        if !clauses.is_empty() {
            self.expect("]")?;
            return Ok(Form::Comprehension(Box::new(first), clauses));
        }
        self.separator("]")?;
        Ok(Form::Apply(Function::List, [first].into_iter().chain(self.list("]", Self::expression)?).collect()))
    }

    fn record(&mut self) -> Parsed<Form> {
        self.expect("{")?;
        let base = self.eat("...").then(|| self.expression().map(Box::new)).transpose()?;
        if base.is_some() {
            self.separator("}")?;
        }
        Ok(Form::Record(base, self.list("}", Self::field)?))
    }

    fn field(&mut self) -> Parsed<(Name, Syntax)> {
        let is_keyword = self.tokens.get(self.next).is_some_and(|token| token.kind == TokenKind::Keyword);
        if self.word(self.next + 1) == "=" && (self.is_name(self.next) || is_keyword) || self.peek().is_empty() {
            return self.binding();
        }
        let (cause, help) = self.nearby_tokens("").explain_field();
        Err(Diagnostic::error(self.here(), cause).help(help))
    }

    fn binding(&mut self) -> Parsed<(Name, Syntax)> {
        let name = self.name("a name")?;
        self.expect("=")?;
        Ok((name, self.expression()?))
    }

    fn bindings(&mut self) -> Parsed<Form> {
        let mut bindings = Vec::new();
        while self.eat("let") {
            bindings.push(self.binding()?);
            self.expect(";")?;
        }
        Ok(Form::Let(bindings, Box::new(self.expression()?)))
    }

    fn call(&mut self) -> Parsed<Form> {
        let FormulaName { game, name } = self.formula_name()?;
        self.expect("(")?;
        Ok(Form::Call { game, name, arguments: self.list(")", Self::argument)? })
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let is_named = self.is_name(self.next) && self.word(self.next + 1) == "=";
        let name = is_named.then(|| self.name("a name")).transpose()?;
        self.next += usize::from(is_named);
        let value = self.expression()?;
        let link = if self.eat("=>") { Some(Link::Arrow) } else { self.eat("..").then_some(Link::Dots) };
        let second = link.map(|link| self.expression().map(|second| (link, Box::new(second)))).transpose()?;
        Ok(Argument { name, value, second, clauses: self.clauses()? })
    }
}
