//! What an error says, and what it underlines.

use super::{evaluate, program_with};

const RULES: &str = r#"
    def steals(favor: -1000..1000 = 0, by_player = true) = rand(10 - favor / 200) == 0
    def skill(kind: ["melee", "ranged"]) = 1"#;

#[test]
fn errors_point_at_the_mistake_and_say_what_to_do() {
    for (expression, underlined, said) in [
        ("1 + steels(0)", "steels", "did you mean `steals`?"),
        ("if false then stels() else 1", "stels", "did you mean `steals`?"),
        ("steals(favour = 1)", "favour", "did you mean `favor`?"),
        ("steals(1, true, 3)", "3", "takes 2, not 3"),
        ("steals(1, favor = 2)", "2", "given twice"),
        ("skill()", "skill()", "needs an argument for `kind`"),
        ("skill(\"mellee\")", "\"mellee\"", "did you mean `melee`?"),
        ("steals(\"high\")", "\"high\"", "it takes a number"),
        ("steals", "steals", "call it as"),
        ("7%2", "2", "put spaces around it"),
        ("chance(1 / 3)", "1 / 3", "ratio(a, b)"),
        ("let n = 3; chance(1 - 2 / n)", "1 - 2 / n", "ratio(a, b)"),
        ("ln(2)", "ln", "`log(x)`"),
        ("sqr(2)", "sqr", "`x * x`"),
        ("asin(1)", "asin", "no such function"),
        ("2 ** 3", "*", "`pow(x, y)`"),
        ("rand(2.5)", "rand(2.5)", "`uniform(0, n)`"),
        ("010", "010", "octal"),
        ("2 + 6 / (d2 - 1)", "6 / (d2 - 1)", "division by zero"),
        ("let x = rand(3); 6 / x", "6 / x", "with x = 0"),
    ] {
        let error = evaluate(RULES, expression).unwrap_err();
        assert_eq!(&expression[error.span.start as usize..error.span.end as usize], underlined);
        let text = format!("{} {} {}", error.message, error.notes.join(" "), error.help.as_deref().unwrap_or(""));
        assert!(text.contains(said), "{expression}: {text}");
    }
}

#[test]
fn the_habits_of_other_languages_are_named() {
    for (expression, cause, advice) in [
        ("Math.round(2.5)", "no libraries", "`round(x)`"),
        ("Math.Round(2.5)", "no libraries", "`round_even(x)`"),
        ("Mathf.Clamp(3, 0, 9)", "no libraries", "`clamp(x, low, high)`"),
        ("Mathf.FloorToInt(2.5f)", "no libraries", "`int(floor(x))`"),
        ("math.random(6)", "no libraries", "`between(1, n)`"),
        ("Random.Float(3)", "no libraries", "`uniform(a, b)`"),
        ("UnityEngine.Random.Range(1, 6)", "no libraries", "`between(a, b)`"),
        ("foe.steals(3)", "no libraries", "`steals`"),
        ("Dice.Roll(2, 6)", "no libraries", "define it with `def`"),
        ("Math.signum(2)", "no libraries", "`sign(x)`"),
        ("math.floor(7 / 2)", "no libraries", "`double(a) / b`"),
        ("rng.percent(30)", "no libraries", "`d100 <= n`"),
        ("m_min(1, 2)", "unknown formula", "`min`"),
        ("log(8, 2)", "too many arguments", "`log(x) / log(base)`"),
        ("Weather.Rain", "unknown name", "the label `\"Rain\"`"),
        ("int.MaxValue", "unknown name", "`def MaxValue = …`"),
        ("let w = 1; w.Has<Wet>()", "takes no type", "make `Wet` a parameter"),
        ("let w = 1; w instanceof Toad", "no `instanceof`", "pass a bool"),
        ("int[] odds = [1, 2]; odds[0]", "not declared with a type", "`let weights = ["),
        ("let s = {hp = 3}; s.hp = 2; s", "cannot be assigned to", "`{...s, hp = …}`"),
        ("let s = {hp = 3}; s.hp--", "no `--`", "`{...s, hp = s.hp - 1}`"),
        ("let x = 1; if x > 0 then x *= 2; x", "no `*=`", "`let x = c ? x * … : x;`"),
        ("let x = 1; if x > 0 then let x = 2; x", "expected `else`", "`let x = c ? … : x;`"),
        ("for k, v in pairs(t) do 1 end", "no `for` statement", "`iterate("),
        ("iterate(3, hp = 9, i = 0, hp - i)", "not the arguments", "one record"),
        ("iterate(3, s = 0, s > 1 ? break : s)", "unknown name", "`until("),
        ("d2, 5", "found `,`", "write a record"),
        ("rand(0)", "1 or more", "`rand(max(1, n))`"),
        ("let n = 2; max(7 // n, 1)", "the formula ends", "`floor(ratio(a, b))`"),
        ("let w = {a = 1}; w:get()", "no libraries or methods", "define `get`"),
        ("let w = [1]; w.length", "a record is needed", "`len(…)`"),
        ("let x = 1; x += 2; x", "no `+=`", "`let x = x + …;`"),
        ("let x = 1; x++; x", "no `++`", "`let x = x + 1;`"),
        ("let x = 1; --x", "no `--`", "`let x = x - 1;`"),
        ("let x = 1; x = 2; x", "cannot be assigned to", "`let x = …;`"),
        ("let x = 1; if x < 0 then x = 0 end", "cannot be assigned to", "`let x = c ? … : x;`"),
        ("def f(x) = x", "cannot be defined inside an expression", "`formula` block"),
        ("let def = 3; def", "`def` is a keyword", "choose another"),
        ("float roll = 2f; roll", "not declared with `float`", "`let roll = …;`"),
        ("local n = 1; n", "not declared with `local`", "`let n = …;`"),
        ("(long)(2.5f * 3)", "a cast is written as a call", "`int(x)`"),
        ("long(2.5)", "unknown formula", "`int(x)`"),
        ("99L", "not a number", "leave out the letter"),
        ("{1, 2, 3}", "braces make a record", "`[1, 2, 3]`"),
        ("{[\"a\"] = 1}", "plain name", "`{a = 1}`"),
        ("{\"a\": 1}", "plain name", "`{a = 1}`"),
        ("{a: 1}", "takes `=`", "`{hp = 20"),
        ("{ return 1; }", "not a block", "leave them out"),
        ("let n = 1; return n;", "no `return`", "its last expression"),
        ("if (d2 > 1) { 1 } else { 2 }", "expected `then`", "`if c then a else b`"),
        ("if d2 > 1 then 1 else 2 end", "no `end`", "`else` branch"),
        ("if d2 > 1 then 1 elseif true then 2 else 3", "no `elseif`", "`else if`"),
        ("for (int i = 0; i < 3; i++) 1", "no `for` statement", "`iterate("),
        ("while (true) { 1 }", "no `while`", "`until("),
        ("d2 ~= 1", "found `~`", "`!=`"),
        ("d2 != nil", "unknown name", "no value is null"),
        ("d2 -- the roll", "no comment", "starts with `//`"),
        ("let n = 7 // 2; n", "expected `;`", "`floor(ratio(a, b))`"),
        ("d2 > 1 and 10 or 20", "not one of their sides", "`c ? a : b`"),
        ("d2 - 1 or 0", "not one of their sides", "`c ? a : b`"),
        // These are no such habit.
        ("let s = {n = 1}; s.n = 2", "found `=`", "compare with `==`"),
        ("let n = 1; n = 2", "found `=`", "compare with `==`"),
        ("let ok = d2 = 1; ok", "found `=`", "compare with `==`"),
    ] {
        let error = evaluate(RULES, expression).unwrap_err();
        let help = error.help.as_deref().unwrap_or_default();
        assert!(error.message.contains(cause) && help.contains(advice), "{expression}: {}; {help}", error.message);
    }
}

#[test]
fn a_definition_in_another_language_is_told_what_to_write() {
    for (block, advice) in [
        ("def bite(Beast foe) = 1", "leave out `Beast`"),
        ("def bite(n) => n", "follows `=`"),
        ("def bite(n)\n  if n > 1 then 1 else 0", "follows `=`"),
        ("local function bite(n) return n end", "`def name(x) = expression`"),
        ("def bite(n) = n\nsting(n) = 2", "starts with `def`"),
        ("--- Bites.\ndef bite(n) = n", "starts with `//`"),
    ] {
        let error = evaluate(block, "1").unwrap_err();
        assert!(error.help.as_ref().is_some_and(|help| help.contains(advice)), "{block}: {error:?}");
    }
}

#[test]
fn a_comment_that_reads_as_a_division_is_refused() {
    let formula = |body| format!("def f(hp, hit, foe) = {body}");
    for body in [
        "hp // 2",
        "hp//2+1",
        "hp * 3 // 4 + hp -- a quarter less",
        "(hp + 1) // 2 % 2 == 0",
        "hp // hit",
        "hp // max(1, hit)",
        "hp * 100 // (100 + hit)",
        "hp // foe.armor",
        "let half = hp // hit;\n  half",
        "if hp > 1 then hp // 10\r\n  else 0",
        "7 // 2",
    ] {
        let error = evaluate(&formula(body), "1").unwrap_err();
        assert!(error.message.contains("nothing is divided"), "{body}: {}", error.message);
    }
    for body in [
        "hp // the bonus",
        "hp // bonus",
        "hp // 2 per level",
        "hp  // 2",
        "hp * 2 // hp",
        "hp >> 1 // hp / 2",
        "hp + foe.hp // foe.hp",
        "hp / 4 // 25%",
        "one_in(hp) // 1/8",
        "one_in(hp) // 1 in 8",
        "rand(hp) // 1-6",
        "rand(hp) // rnd(hp)",
        "dice(hp, 6) // 2d6",
        "hp + 5 // +5",
        "hp // 0.59",
        "hp // (unused)",
        "one_in(hp) // 1/hp",
        "rand(hp) + 1 // (1-6)",
        "(hp + hit) >> 1 // (hp + hit) / 2",
        "foe.hp * 2 // foe.cpp",
        "24 * 60 // 1440",
        "0x1F // 31",
        "1440 // 24 * 60",
        "hp > 3 ? 1\n  : 2 // hp <= 3",
        "[10, // 1\n  20 // 2\n][hp]",
        "hp\n  // 2\n",
    ] {
        assert_eq!(evaluate(&formula(body), "1").err(), None, "{body}");
    }
}

#[test]
fn a_comment_of_lua_adds_nothing_in_silence() {
    for expression in ["let n = 2; 1 -- n", "let n = 2; 1 --n", "1 -- 5%", "1\n-- 2"] {
        assert!(evaluate("", expression).unwrap_err().message.contains("no comment"), "{expression}");
    }
    assert_eq!(evaluate("", "let n = 2; 1 - -n + 1--n + 5 --3").unwrap(), "14");
}

#[test]
fn the_words_of_other_languages_are_free_as_names() {
    assert_eq!(evaluate("def f(new, end, local) = new + end + local", "f(1, 2, 3) - -1 + --2").unwrap(), "9");
    assert_eq!(evaluate("", "(2 > 1 and 1 or 0) + (1 && 5)").unwrap(), "2");
    assert_eq!(evaluate("", "let end = 1; max(0, end").unwrap_err().help, None);
}

#[test]
fn a_stat_named_def_is_one_error_for_each_formula() {
    let mut diagnostics = Vec::new();
    program_with("def hit(atk, def) = atk - def\ndef miss() = !hit(1, 2)", &mut diagnostics);
    assert_eq!(
        Vec::from_iter(diagnostics.iter().map(|it| &it.message)),
        ["`def` is a keyword, so it cannot be a name"]
    );
}

#[test]
fn a_definition_takes_the_place_of_any_builtin() {
    assert_eq!(evaluate("def rand(n) = between(1, n) def mean(x) = 10 * x", "mean(rand(2))").unwrap(), "10:1/2 20:1/2");
}

#[test]
fn a_name_with_another_number_is_not_suggested() {
    let error = evaluate("def bonus2() = 2", "bonus3()").unwrap_err();
    assert_eq!(error.help, None);
}

#[test]
fn an_error_in_one_outcome_names_the_arguments() {
    assert_eq!(evaluate(RULES, "steals(1000 * d2)").unwrap_err().notes, ["in steals(favor = 2000, by_player = true)"]);
}

#[test]
fn every_mistake_of_a_block_is_reported_once() {
    let mut diagnostics = Vec::new();
    let block = "def a() = 1 +\ndef b() = a() + nope + nor()\ndef b() = 2\ndef c(x) = p(x > 3)\ndef d() = p(b())";
    program_with(block, &mut diagnostics);
    let messages: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect();
    let expected = [
        "expected a value, but the formula ends",
        "`b` is defined twice",
        "unknown name `nope`",
        "unknown formula `nor`",
        "nothing is drawn inside this query",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn domains_and_defaults_are_checked_without_a_call() {
    for parameter in ["x: 5..1", "x: 0..5 step 0", "x: 0..d6", "x: 7", "x: []", "x: [\"a\"] = \"b\"", "x = 1 / 0"] {
        assert!(evaluate(&format!("def f({parameter}) = 1"), "1").is_err(), "{parameter}");
    }
}
