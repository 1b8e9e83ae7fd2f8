//! What someone meant who wrote a formula as C, C#, Java or Lua, and how to write it here.
//!
//! These are only asked about text that is an error already, so `end` and `new` stay free as names.

const DRAWS: &str = "`rand(n)` is 0 to n - 1, `between(a, b)` includes both ends, and `uniform(a, b)` is a real \
                         number: check which ends the game's call includes";
const RECORD: &str = "a record reads `{hp = 20, mp = 5}`, and a changed one `{...s, hp = 19}`";
const CONDITION: &str = "write `if c then a else b` or `c ? a : b`, where each branch is a value; \
                         to change a name only sometimes, write `let x = c ? … : x;`";
const LUA_DIVISION: &str = "Lua's `a / b` is `double(a) / b`, since `/` drops the remainder of ints";
pub const LOOP_STATE: &str = "several values, such as a counter, go in one record: `s = {hp = 20, i = 0}`";

/// The cause, where it says more than what was expected, and what to write.
type Explanation = (Option<String>, String);

/// The tokens around the one that the parser cannot take.
pub(super) struct NearbyTokens<'a> {
    pub(super) wanted: &'a str,
    /// The nearest first.
    pub(super) before: [&'a str; 5],
    /// That token and the next two.
    pub(super) ahead: [&'a str; 3],
    /// Between that token and the one before it, with any comment.
    pub(super) gap: &'a str,
    /// What stands before the `(` of a `)` just before.
    pub(super) called: &'a str,
    /// Whether a `;` is still to come.
    pub(super) is_statement: bool,
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// The cast that stands for a type.
fn cast(name: &str) -> Option<&str> {
    match name {
        "int" | "long" | "short" | "byte" | "uint" => Some("int"),
        "float" | "double" => Some(name),
        _ => None,
    }
}

fn statement(word: &str) -> Option<String> {
    let help = match word {
        "return" => "a formula's value is its last expression; for an early return, write `if c then a else …`",
        "end" => "an `if` ends with its `else` branch, and a formula where the next `def` begins",
        "elseif" | "elif" => "write `else if`",
        "while" | "do" | "foreach" => {
            let loops = "`iterate(n, s = start, next)`, `until(s = start, done, next)` or `sum(e for x in list)`";
            return Some(format!("write {loops}; {LOOP_STATE}"));
        }
        "break" | "continue" => {
            "give the state as it is, or end the loop with the `done` of `until(s = start, done, next)`"
        }
        "is" | "instanceof" => "pass a bool that says so, or compare a label, as in `kind == \"hero\"`",
        "switch" | "case" => "write `x == 1 ? a : x == 2 ? b : c`, or look it up in a list or a data table",
        "function" => return Some(format!("write `def name(x) = expression` in a `formula` block; {LUA_DIVISION}")),
        "new" => "write a list as `[1, 2]`, a record as `{hp = 20}`, and a draw as `rand(n)`",
        _ => return None,
    };
    Some(help.to_owned())
}

impl NearbyTokens<'_> {
    pub(super) fn explain(&self) -> Option<Explanation> {
        self.operator()
            .map(|help| (None, help.to_owned()))
            .or_else(|| self.assignment())
            .or_else(|| self.habit())
            .or_else(|| self.slip().map(|help| (None, help.to_owned())))
    }

    /// An operator or a comment that is spelled otherwise here.
    fn operator(&self) -> Option<&'static str> {
        let ([found, next, _], before) = (self.ahead, self.before[0]);
        let touched = if self.gap.is_empty() { before } else { "" };
        Some(match (touched, found) {
            ("/", "*") => "a comment starts with `//`",
            (_, "-") if next == "-" && before.is_empty() => "a comment starts with `//`",
            (_, "#") => "a comment starts with `//`, and the length of a list is `len(list)`",
            ("*", "*") => "for a power, write `pow(x, y)`",
            (_, "^") => "for a power, write `pow(x, y)`; for C's exclusive or, write `xor(x, y)`",
            ("<", ">") => "write `!=`",
            (_, "~") if next == "=" => "write `!=`",
            (_, "~") => "for the complement of `x`, write `-x - 1`; for an exclusive or, `xor(x, y)`",
            ("==" | "!=", "=") => "compare with `==` or `!=`",
            (">>", ">") => "write `>>`, which gives the same for a number that is not negative",
            ("?", "?" | ".") => "no value is null: give a parameter a default, or test for a blank cell with `== \"\"`",
            (_, "'" | "“" | "”" | "‘" | "’") => "a label stands between straight double quotes",
            (_, "×" | "·" | "÷" | "−" | "–" | "≤" | "≥") => {
                "operators are typed as `*`, `/`, `-`, `<=` and `>=`"
            }
            (_, "\\") => "`\\|` stands for `|` only inside a Markdown table",
            _ => return None,
        })
    }

    /// `x = 1`, `x += 1` or `x++`, also for a field and under a condition.
    fn assignment(&self) -> Option<Explanation> {
        let ([found, next, _], [before, earlier, ..]) = (self.ahead, self.before);
        let is_arithmetic = matches!(before, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "<<" | ">>");
        let is_sign = matches!(before, "+" | "-");
        // What is assigned to and the two tokens before that, the operator, and what it does.
        let (target, operator, change) = if found == "=" && is_arithmetic && self.gap.is_empty() {
            (&self.before[1..], format!("{before}="), format!("{before} …"))
        } else if is_sign && earlier == before && is_word(self.before[2]) {
            (&self.before[2..], before.repeat(2), format!("{before} 1"))
        } else if is_sign && found == before && is_word(next) {
            (&[next, "", ""][..], before.repeat(2), format!("{before} 1"))
        } else if found == "=" {
            (&self.before[..], String::new(), String::new())
        } else {
            return None;
        };
        let (name, value) =
            (target[0], |old: &str| if change.is_empty() { "…".to_owned() } else { format!("{old} {change}") });
        let starts_statement = |before: &[&str]| self.is_statement && matches!(before, ["" | ";", ..] | ["=", ")", ..]);
        let help = match target[1..] {
            _ if !is_word(name) => return None,
            [".", record, ..]
                if !operator.is_empty() || starts_statement(&target[3..]) || matches!(target[3], "then" | "else") =>
            {
                format!(
                    "make a changed copy of the record: `{{...{record}, {name} = {}}}`",
                    value(&format!("{record}.{name}"))
                )
            }
            ["then" | "else", ..] => {
                format!("give the whole condition a name: `let {name} = c ? {} : {name};`", value(name))
            }
            _ if !operator.is_empty() => format!("give the name to a new value: `let {name} = {};`", value(name)),
            _ if starts_statement(&target[1..]) => format!("write `let {name} = …;`, which may use a name again"),
            _ => return None,
        };
        let missing = if operator.is_empty() { operator } else { format!(", so there is no `{operator}`") };
        Some((Some(format!("a name cannot be assigned to{missing}")), help))
    }

    /// A statement, a type or a method.
    fn habit(&self) -> Option<Explanation> {
        let ([found, next, _], [before, earlier, earliest, ..]) = (self.ahead, self.before);
        let cause = |message: &str, help: String| Some((Some(message.to_owned()), help));
        let is_type = cast(before).is_some()
            || matches!(before, "bool" | "boolean" | "string" | "var" | "local" | "const" | "final")
            || before.starts_with(char::is_uppercase) && self.gap == " " && next != "(";
        let is_array = cast(before).is_some() && [found, next] == ["[", "]"]
            || cast(earlier).is_some() && [before, found] == ["[", "]"];
        if is_type && is_word(found) && (matches!(next, "=" | "," | ")" | "(") || earlier == "def") {
            let help = if next == "=" && !matches!(earlier, "(" | ",") {
                format!("write `let {found} = …;`")
            } else {
                format!("leave out `{before}`")
            };
            cause(&format!("a name is not declared with `{before}`"), help)
        } else if is_array {
            cause("a list is not declared with a type", "write `let weights = [1, 2, 3];`".to_owned())
        } else if matches!(self.before, ["(", ">", _, "<", _]) && found == ")" {
            cause(
                "a call takes no type",
                format!("make `{earliest}` a parameter, such as a bool that says whether it is there"),
            )
        } else if let Some(function) = cast(earlier).filter(|_| before == ")" && earliest == "(") {
            cause("a cast is written as a call", format!("write `{function}(x)` for `({earlier})x`"))
        } else if found == "(" && earlier == "." || found == ":" && self.gap.is_empty() && self.ahead[2] == "(" {
            let (owner, name) = if found == "(" { (earliest, before) } else { (before, next) };
            let help = translation(owner, name)
                .unwrap_or_else(|| format!("define `{name}` with `def`, and call it by its name alone"));
            cause("the language has no libraries or methods", help)
        } else if found == "def" && before.is_empty() && is_word(next) {
            let help = "put the `def` in a `formula` block of a page, and call it here; to name a value, write `let x = 3; x * x`";
            cause("a formula cannot be defined inside an expression", help.to_owned())
        } else if found == "def" {
            cause("`def` is a keyword, so it cannot be a name", "choose another, such as `defence`".to_owned())
        } else if found == "for" && (next == "(" || matches!(self.ahead[2], "=" | ",")) {
            cause("the language has no `for` statement", statement("while")?)
        } else if found == "local" && next == "function" {
            cause("the language has no `function`", statement(next)?)
        } else {
            let opener = if found.starts_with(|c: char| c.is_alphanumeric() || c == '"') { before } else { "" };
            let (word, help) =
                [opener, self.called, found].into_iter().find_map(|word| Some((word, statement(word)?)))?;
            cause(&format!("the language has no `{word}`"), help)
        }
    }

    fn slip(&self) -> Option<&'static str> {
        let ([found, next, _], before) = (self.ahead, self.before[0]);
        let starts_operand = found.starts_with(|c: char| c.is_alphanumeric() || c == '(');
        let comment = self.gap.trim_start_matches(' ').strip_prefix("//").unwrap_or_default().trim_start_matches(' ');
        let after_name = comment.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.'));
        let goes_on = [";", " else ", " then "].iter().any(|rest| after_name.starts_with(rest))
            || comment.matches(')').count() > comment.matches('(').count();
        let is_whole = self.wanted == "an operator or the end";
        Some(match found {
            _ if goes_on || comment.starts_with(|c: char| c.is_ascii_digit() || c == '(') => {
                "`//` starts a comment; to divide and round down, write `floor(ratio(a, b))`"
            }
            _ if starts_operand && before.len() > 1 && before.ends_with('%') => {
                "a `%` that touches a number is a percentage; for a remainder put spaces around it, as in `7 % 2`"
            }
            _ if starts_operand && self.gap.is_empty() && before.starts_with(|c: char| c.is_ascii_digit()) => {
                "multiply with `*`"
            }
            _ if self.wanted == "`=`" && before == ")" => {
                "a formula's body is one expression, which follows `=` without braces"
            }
            "=" if self.wanted != "`in`" => "compare with `==`",
            "for" if self.ahead[2] == "in" => {
                "a comprehension stands in square brackets, as in `[x * x for x in 1..6]`"
            }
            "as" if is_word(next) => "one suffix ends a line that is shown, and covers the whole expression",
            "for" | "in" | "as" if !self.wanted.contains('`') => {
                "`for`, `in` and `as` are keywords: choose another name, or read such a column as in `row.in`"
            }
            ".." => "join labels with `concat(a, b)`; a range goes after `in`",
            "=>" => "only `pick` and `deal` take `=>`; for a function of each item, write `[x * x for x in list]`",
            _ if matches!(self.wanted, "`then`" | "`else`") => CONDITION,
            ";" if next.is_empty() => "the last expression is the value, and takes no `;`",
            _ if self.wanted == "`;`" || found.is_empty() && before == ";" || self.before[1] == "let" => {
                "write `let x = e;` for each name, and then the expression that gives the value"
            }
            ";" if self.wanted.starts_with("`,`") => "arguments stand between commas, as in `sum(i = 1..n, term)`",
            "," if is_whole => "a formula has one value; for several, write a record, as in `{hit = a, chance = b}`",
            _ if is_whole
                && self.gap.contains('\n')
                && (found == "let" || is_word(found) && matches!(next, "(" | "=")) =>
            {
                "each formula or constant starts with `def`, and inside one each name with `let`"
            }
            _ => return None,
        })
    }

    /// Where a record's field should begin.
    pub(super) fn explain_field(&self) -> (&'static str, &'static str) {
        match self.ahead {
            ["[", ..] | [_, ":" | "=", _] if !is_word(self.ahead[0]) => (
                "a record's field has a plain name, without brackets or quotes",
                "write `{a = 1}`, which `r.a` or `r[\"a\"]` reads; for other keys, use a list or a data table",
            ),
            ["...", ..] => ("the record to copy comes first", RECORD),
            [_, ":", _] => ("a record's field takes `=`, not `:`", RECORD),
            ["let" | "if" | "return", ..] | [_, _, "="] => {
                ("braces make a record, not a block", "leave them out, or group with `(…)`")
            }
            _ => (
                "braces make a record, whose fields need names",
                "write a list as `[1, 2, 3]`, counted from 0, and a record as `{hp = 20}`",
            ),
        }
    }
}

/// How to write another language's function. The name that is spelled most alike often means something else.
/// `owner` is what stands before its dot, if anything does.
pub fn translation(owner: &str, name: &str) -> Option<String> {
    let is_lua = owner == "math";
    let (owner, lower) = (owner.to_ascii_lowercase(), name.to_ascii_lowercase().replace('_', ""));
    let help = match &*lower {
        "random" if owner == "math" => {
            "write `uniform(0, 1)`; Lua's `math.random(n)` is `between(1, n)`, and with two numbers `between(a, b)`"
        }
        "random" | "randf" | "frand" | "nextdouble" | "nextfloat" => "write it as `uniform(0, 1)`",
        "nextgaussian" | "gaussian" => {
            "the language has no bell curve, so add up dice or `uniform(a, b)` to come near one"
        }
        "percent" => "for a chance of n in 100, write `d100 <= n`",
        "chances" | "weighted" => "write it as `pick(weight => e, …)`",
        "dice" => "write it as `dice(n, sides)`",
        "floor" | "ceil" if is_lua => return Some(format!("write `{lower}(x)`; {LUA_DIVISION}")),
        "randint" | "randbetween" => "write it as `between(a, b)`",
        "next" | "nextint" => "write `rand(n)`, or with two numbers `between(a, b - 1)`",
        _ if owner.contains("rand") || owner == "rng" => DRAWS,
        "round" if name == "Round" => "write `round_even(x)`, since C# takes a half to the even number",
        "round" if owner == "math" => {
            "write `round(x)`, or `floor(x + 0.5)` where a negative half must go up, as in Java"
        }
        "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "mode" | "fmod" | "range" => {
            "the language has no such function"
        }
        "return" => return statement("return"),
        _ => return spelling(&lower).map(|written| format!("write it as `{written}`")),
    };
    Some(help.to_owned())
}

fn spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "ln" => "log(x)",
        "log1p" => "log(1 + x)",
        "exp2" => "pow(2.0, x)",
        "expm1" => "exp(x) - 1",
        "sqr" | "square" => "x * x",
        "cbrt" => "pow(x, 1.0 / 3)",
        "tan" => "sin(x) / cos(x)",
        "trunc" | "truncate" | "long" | "short" => "int(x)",
        "rint" => "round_even(x)",
        "roundup" | "ceiling" => "ceil(x)",
        "rounddown" => "floor(x)",
        "roundtoint" => "int(round_even(x))",
        "floortoint" => "int(floor(x))",
        "ceiltoint" => "int(ceil(x))",
        "floordiv" => "floor(ratio(a, b))",
        "clamp01" => "clamp(x, 0f, 1f)",
        "floormod" => "(a % b + b) % b",
        "signum" => "sign(x)",
        "bound" => "clamp(x, low, high)",
        "lerp" => "a + (b - a) * t",
        "avg" | "average" => "mean(e)",
        "mod" => "a % b",
        "size" | "length" | "count" => "len(list)",
        "contains" => "x in list",
        _ => return None,
    })
}

/// What to write for a name that other languages have.
pub fn name_hint(name: &str) -> Option<String> {
    let help = match name {
        "null" | "nil" | "None" => "no value is null: pass a bool that says whether the thing is there",
        "this" | "self" => "a formula reads only its parameters, so pass it what it needs",
        "return" | "break" | "continue" => return statement(name),
        "string" | "String" => "a parameter takes a list, not a type: `kind: [\"axe\", \"bow\"]`",
        _ if cast(name).is_some() => {
            "a cast is a call, as in `int(x)`, and a parameter takes a range, not a type: `level: 1..20`"
        }
        _ => return None,
    };
    Some(help.to_owned())
}

/// What to write for `owner.member`, where `owner` is no name of the wiki but looks like a class.
pub fn member_hint(owner: &str, member: &str) -> Option<String> {
    Some(match owner {
        "Random" => DRAWS.to_owned(),
        "Math" | "Mathf" | "math" | "int" | "Integer" | "long" | "Long" | "float" | "Float" | "double" | "Double" => {
            format!("the language has no libraries: write the number out, as in `def {member} = …`")
        }
        _ if owner.starts_with(char::is_uppercase) => format!(
            "a formula reads only its parameters and the wiki's names: make `{member}` a parameter or a constant, \
             or for a case of an enum write the label `\"{member}\"`"
        ),
        _ => return None,
    })
}

/// For a built-in that takes one more argument in other languages.
pub fn second_argument(name: &str) -> Option<&'static str> {
    match name {
        "log" => Some("for another base, write `log(x) / log(base)`"),
        "round" | "round_even" => {
            Some("for two decimals, round `x * 100` and divide by `100.0`, or show it `as decimal(2)`")
        }
        _ => None,
    }
}
