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
//! `step` is a keyword only where no name could stand, so it is a name too. `line` has the rules for directives.

use super::lexer::{self, Token, TokenKind};
use super::tree::{
    Argument, BlockSyntax, ClauseSyntax, DefinitionSyntax, DomainForm, Form, FormulaName, Link, Name, ParameterSyntax,
    SourceSyntax, Syntax,
};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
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

/// A `formula` block. Goes on at the next `def` or `show:` after a mistake.
pub fn block(text: &Excerpt, diagnostics: &mut Vec<Diagnostic>) -> BlockSyntax {
    let tokens = lexer::tokens(text);
    let (mut block, mut doc, mut start) = (BlockSyntax::default(), Vec::new(), 0);
    for end in (1..=tokens.len()).filter(|&end| end == tokens.len() || starts_item(text, &tokens, end)) {
        let group = &tokens[std::mem::replace(&mut start, end)..end];
        let code = group.iter().rposition(|token| !token.is_comment()).map_or(0, |last| last + 1);
        let (code, comments) = group.split_at(code);
        if let (Some(first), Some(last)) = (code.first(), code.last()) {
            let line_end =
                comments.first().filter(|next| !text.text()[last.bytes.end..next.bytes.start].contains('\n'));
            let bytes = first.bytes.start..line_end.unwrap_or(last).bytes.end;
            let mut parser = Parser::new(text, code.to_vec());
            let read = if parser.eat("show") {
                let names = parser.shown_names().map(|names| block.shown.extend(names));
                names.map_err(|error| {
                    error.help("name formulas without their brackets, as in `show: bite, ivan.steals`")
                })
            } else {
                let name = parser.expect("def").and_then(|()| parser.name("the formula's name"));
                let read = name.map(|name| {
                    let is_constant = parser.peek() == "=";
                    let parts = parser.all(Parser::definition).map_err(|diagnostic| diagnostics.push(diagnostic)).ok();
                    block.definitions.push(DefinitionSyntax { name, is_constant, doc, bytes, parts });
                });
                read.map_err(|error| {
                    error.help(
                        "a definition reads `def name(parameters) = expression`, and a constant `def NAME = value`",
                    )
                })
            };
            diagnostics.extend(read.err());
        }
        let lines = comments.iter().filter(|token| token.kind == TokenKind::Doc);
        doc = lines.map(|token| token.bytes.start + "///".len()..token.bytes.end).collect();
    }
    block
}

/// `show` is a name too, so it starts an item only where no name could stand: first, or after a whole operand.
fn starts_item(text: &str, tokens: &[Token], at: usize) -> bool {
    let word = |token: &Token| &text[token.bytes.clone()];
    let ends_operand = |token: &Token| {
        !matches!(token.kind, TokenKind::Symbol | TokenKind::Keyword) && word(token) != "step"
            || matches!(word(token), ")" | "]" | "}" | "true" | "false")
    };
    word(&tokens[at]) == "def"
        || word(&tokens[at]) == "show"
            && tokens.get(at + 1).is_some_and(|next| word(next) == ":")
            && tokens[..at].iter().rfind(|token| !token.is_comment()).is_none_or(ends_operand)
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

    fn new(text: &'a Excerpt, mut tokens: Vec<Token>) -> Self {
        tokens.retain(|token| !token.is_comment());
        Self { text, tokens, next: 0, nesting: 0 }
    }

    pub(super) fn all<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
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

    fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let (found, before) = (self.peek(), self.word(self.next.wrapping_sub(1)));
        let is_invalid = self.tokens.get(self.next).is_some_and(|token| token.kind == TokenKind::Invalid);
        let starts_operand = found.starts_with(|c: char| c.is_alphanumeric() || c == '(');
        let is_name_next = self.is_name(self.next + 1);
        let help = match found {
            _ if is_invalid && found.starts_with('"') => Some("this label has no closing quote"),
            _ if starts_operand && before.len() > 1 && before.ends_with('%') => {
                Some("a `%` that touches a number is a percentage; for a remainder put spaces around it, as in `7 % 2`")
            }
            "*" if before == "*" => Some("for a power, write `pow(x, y)`"),
            "=" if wanted != "`in`" => Some("compare with `==`"),
            "for" if self.word(self.next + 2) == "in" => {
                Some("a comprehension stands in square brackets, as in `[x * x for x in 1..6]`")
            }
            "as" if is_name_next => Some("one suffix ends a line that is shown, and covers the whole expression"),
            "for" | "in" | "as" if !wanted.contains('`') => {
                Some("`for`, `in` and `as` are keywords: choose another name, or read such a column as in `row.in`")
            }
            "^" => Some("for a power, write `pow(x, y)`; for C's exclusive or, write `xor(x, y)`"),
            "'" | "“" | "”" | "‘" | "’" => Some("a label stands between straight double quotes"),
            "×" | "·" | "÷" | "−" | "–" | "≤" | "≥" => {
                Some("operators are typed as `*`, `/`, `-`, `<=` and `>=`")
            }
            "\\" => Some("`\\|` stands for `|` only inside a Markdown table"),
            _ => None,
        };
        let found = if found.is_empty() { "the formula ends".into() } else { format!("found `{}`", abridge(found)) };
        Diagnostic::error(self.here(), format!("expected {wanted}, but {found}")).maybe_help(help.map(str::to_owned))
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
    fn list<T>(&mut self, closer: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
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

    fn definition(&mut self) -> Parsed<(Vec<ParameterSyntax>, Syntax)> {
        let parameters = match self.peek() {
            "=" => Vec::new(),
            _ if self.eat("(") => self.list(")", Self::parameter)?,
            _ => return Err(self.unexpected("`(` or `=`")),
        };
        self.expect("=")?;
        Ok((parameters, self.expression()?))
    }

    fn shown_names(&mut self) -> Parsed<Vec<FormulaName>> {
        self.expect(":")?;
        let mut names = vec![self.formula_name()?];
        while !self.peek().is_empty() {
            self.expect(",")?;
            names.push(self.formula_name()?);
        }
        Ok(names)
    }

    fn formula_name(&mut self) -> Parsed<FormulaName> {
        let game = (self.word(self.next + 1) == ".").then(|| self.name("a game").map(Box::new)).transpose()?;
        self.next += usize::from(game.is_some());
        Ok(FormulaName { game, name: self.name("a formula's name")? })
    }

    fn parameter(&mut self) -> Parsed<ParameterSyntax> {
        let name = self.name("a parameter's name")?;
        let domain = self.eat(":").then(|| self.domain()).transpose()?;
        let default = self.eat("=").then(|| self.expression()).transpose()?;
        Ok(ParameterSyntax { name, domain: domain.map(Box::new), default })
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
                self.next += 1;
                rest.push((operator, self.chain(binding + 1)?));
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
        let fields = self.list("}", Self::binding);
        let help = "a record reads `{hp = 20, mp = 5}`, and a changed one `{...s, hp = 19}`";
        Ok(Form::Record(
            base,
            fields.map_err(|error| if matches!(self.peek(), ":" | "...") { error.help(help) } else { error })?,
        ))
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
