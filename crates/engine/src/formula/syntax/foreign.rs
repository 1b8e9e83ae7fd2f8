//! What someone meant who wrote a formula as C, C#, Java or Lua, and how to write it here.
//!
//! These are only asked about text that is an error already, so `end` and `new` stay free as names.

const ASSIGNMENT: &str = "a name cannot be assigned to";
const DRAWS: &str = "`rand(n)` is 0 to n - 1, `between(a, b)` includes both ends, and `uniform(a, b)` is a real \
                         number: check which ends the game's call includes";
const RECORD: &str = "a record reads `{hp = 20, mp = 5}`, and a changed one `{...s, hp = 19}`";
const CONDITION: &str = "write `if c then a else b` or `c ? a : b`, where each branch is a value";

/// The cause, where it says more than what was expected, and what to write.
type Explanation = (Option<String>, String);

/// The tokens around the one that the parser cannot take.
pub(super) struct Surroundings<'a> {
    pub(super) wanted: &'a str,
    /// The nearest first.
    pub(super) before: [&'a str; 3],
    /// That token and the next two.
    pub(super) ahead: [&'a str; 3],
    /// Between that token and the one before it, with any comment.
    pub(super) gap: &'a str,
    /// What stands before the `(` of a `)` just before.
    pub(super) called: &'a str,
    /// Whether a `;` is still to come.
    pub(super) is_statement: bool,
    /// The text before that token in its line, without the indentation.
    pub(super) line: &'a str,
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

fn statement(word: &str) -> Option<&'static str> {
    Some(match word {
        "return" => "a formula's value is its last expression; for an early return, write `if c then a else …`",
        "end" => "an `if` ends with its `else` branch, and a formula where the next `def` begins",
        "elseif" | "elif" => "write `else if`",
        "while" | "do" | "foreach" => {
            "write `iterate(n, s = start, next)`, `until(s = start, done, next)` or `sum(e for x in list)`"
        }
        "switch" | "case" => "write `x == 1 ? a : x == 2 ? b : c`, or look it up in a list or a data table",
        "function" => "write `def name(x) = expression` in a `formula` block",
        "new" => "write a list as `[1, 2]`, a record as `{hp = 20}`, and a draw as `rand(n)`",
        _ => return None,
    })
}

impl Surroundings<'_> {
    pub(super) fn explain(&self) -> Option<Explanation> {
        self.operator()
            .map(|help| (None, help.to_owned()))
            .or_else(|| self.habit())
            .or_else(|| self.slip().map(|help| (None, help.to_owned())))
    }

    /// An operator or a comment that is spelled otherwise here.
    fn operator(&self) -> Option<&'static str> {
        let ([found, next, _], before) = (self.ahead, self.before[0]);
        let touched = if self.gap.is_empty() { before } else { "" };
        let has_dashes = self.line.contains(" -- ")
            || self.line.starts_with("-- ")
            || self.line.is_empty() && [found, next] == ["-"; 2];
        Some(match (touched, found) {
            ("/", "*") => "a comment starts with `//`",
            _ if has_dashes && found != ";" => "a comment starts with `//`",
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

    /// A statement, a type or a method.
    fn habit(&self) -> Option<Explanation> {
        let ([found, next, _], [before, earlier, earliest]) = (self.ahead, self.before);
        let cause = |message: &str, help: String| Some((Some(message.to_owned()), help));
        let is_arithmetic = matches!(before, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "<<" | ">>");
        let is_declared =
            |word| cast(word).is_some() || matches!(word, "bool" | "boolean" | "var" | "local" | "const" | "final");
        if found == "=" && is_arithmetic && self.gap.is_empty() {
            changed(earlier, &format!("{before}="), &format!("{before} …"))
        } else if matches!(before, "+" | "-") && earlier == before && is_word(earliest) {
            changed(earliest, &before.repeat(2), &format!("{before} 1"))
        } else if matches!(before, "+" | "-") && found == before && is_word(next) {
            changed(next, &before.repeat(2), &format!("{before} 1"))
        } else if found == "=" && is_word(before) && matches!(earlier, "then" | "else") {
            cause(ASSIGNMENT, format!("give the whole condition a name: `let {before} = c ? … : {before};`"))
        } else if found == "="
            && is_word(before)
            && self.is_statement
            && matches!((earliest, earlier), (_, "" | ";") | (")", "="))
        {
            cause(ASSIGNMENT, format!("write `let {before} = …;`, which may use a name again"))
        } else if is_declared(before) && is_word(found) && (matches!(next, "=" | "," | ")" | "(") || earlier == "def") {
            let help = if next == "=" && !matches!(earlier, "(" | ",") {
                format!("write `let {found} = …;`")
            } else {
                format!("leave out `{before}`")
            };
            cause(&format!("a name is not declared with `{before}`"), help)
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
        } else if found == "for" && (next == "(" || self.ahead[2] == "=") {
            cause("the language has no `for` statement", statement("while")?.to_owned())
        } else {
            let opener = if found.starts_with(|c: char| c.is_alphanumeric() || c == '"') { before } else { "" };
            let (word, help) =
                [opener, self.called, found].into_iter().find_map(|word| Some((word, statement(word)?)))?;
            cause(&format!("the language has no `{word}`"), help.to_owned())
        }
    }

    fn slip(&self) -> Option<&'static str> {
        let ([found, next, _], before) = (self.ahead, self.before[0]);
        let starts_operand = found.starts_with(|c: char| c.is_alphanumeric() || c == '(');
        let comment = self.gap.trim_start_matches(' ').strip_prefix("//").unwrap_or_default().trim_start_matches(' ');
        Some(match found {
            _ if comment.starts_with(|c: char| c.is_ascii_digit() || c == '(') => {
                "`//` starts a comment; to divide and round down, write `floor(ratio(a, b))`"
            }
            _ if starts_operand && before.len() > 1 && before.ends_with('%') => {
                "a `%` that touches a number is a percentage; for a remainder put spaces around it, as in `7 % 2`"
            }
            _ if starts_operand && self.gap.is_empty() && before.starts_with(|c: char| c.is_ascii_digit()) => {
                "multiply with `*`"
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
            "{" if self.wanted == "`=`" => "a formula's body follows `=`, without braces",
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

fn changed(name: &str, operator: &str, change: &str) -> Option<Explanation> {
    let help = format!("give the name to a new value: `let {name} = {name} {change};`");
    Some((Some(format!("{ASSIGNMENT}, so there is no `{operator}`")), help))
}

/// How to write another language's function. The name that is spelled most alike often means something else.
/// `owner` is what stands before its dot, if anything does.
pub fn translation(owner: &str, name: &str) -> Option<String> {
    let (owner, lower) = (owner.to_ascii_lowercase(), name.to_ascii_lowercase().replace('_', ""));
    let help = match &*lower {
        "random" if owner == "math" => {
            "write `uniform(0, 1)`; Lua's `math.random(n)` is `between(1, n)`, and with two numbers `between(a, b)`"
        }
        "random" | "randf" | "frand" | "nextdouble" | "nextfloat" => "write it as `uniform(0, 1)`",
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
        "return" => statement("return")?,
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
pub fn name_hint(name: &str) -> Option<&'static str> {
    Some(match name {
        "null" | "nil" | "None" => "no value is null: pass a bool that says whether the thing is there",
        "this" | "self" => "a formula reads only its parameters, so pass it what it needs",
        "Math" | "Mathf" | "math" => "the language has no libraries: write the number out, as in `def PI = 3.14159`",
        "Random" => DRAWS,
        "return" => statement(name)?,
        _ if cast(name).is_some() => {
            "a cast is a call, as in `int(x)`, and a parameter takes a range, not a type: `level: 1..20`"
        }
        _ => return None,
    })
}
