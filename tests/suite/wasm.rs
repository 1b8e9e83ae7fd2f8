//! Holds the committed module to the native engine: both get the same requests, and must give
//! the same replies.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use html5gum::{Token, Tokenizer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};
use wasmi::{Engine, Instance, Linker, Module, Store};

use crate::support::TestWiki;
use sourcedive_engine::browser::Engine as NativeEngine;
use sourcedive_engine::formula::STACK_BYTES;

const COMMITTED_MODULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/scripts/engine/engine.wasm.gz");

struct Engines {
    store: Store<()>,
    instance: Instance,
}

impl Engines {
    fn new() -> Self {
        let mut config = wasmi::Config::default();
        config.set_max_recursion_depth(100_000).set_max_stack_height(64 << 20);
        let engine = Engine::new(&config);
        let mut store = Store::new(&engine, ());
        let mut bytes = Vec::new();
        let packed = std::fs::read(std::env::var_os("ENGINE_MODULE").unwrap_or(COMMITTED_MODULE.into())).unwrap();
        flate2::read::GzDecoder::new(&*packed).read_to_end(&mut bytes).unwrap();
        let module = Module::new(&engine, bytes).unwrap();
        let instance = Linker::new(&engine).instantiate_and_start(&mut store, &module).unwrap();
        Self { store, instance }
    }

    fn ask_module(&mut self, request: &[u8]) -> Vec<u8> {
        let Self { store, instance } = self;
        let memory = instance.get_memory(&*store, "memory").unwrap();
        let reserve = instance.get_typed_func::<u32, u32>(&*store, "reserve").unwrap();
        let start = reserve.call(&mut *store, request.len() as u32).unwrap();
        memory.write(&mut *store, start as usize, request).unwrap();
        let [length, start] = ["respond", "message_address"].map(|name| {
            instance.get_typed_func::<(), u32>(&*store, name).unwrap().call(&mut *store, ()).unwrap() as usize
        });
        memory.data(&*store)[start..start + length].to_vec()
    }

    fn agreed_reply(&mut self, bundle: &Json, question: Json) -> Json {
        let bytes =
            json!({ "slot": 0, "words": english(), "bundle": bundle, "question": question }).to_string().into_bytes();
        let native = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || NativeEngine::default().respond(&bytes)).unwrap().join().unwrap()
        });
        let [native, module] = [native, self.ask_module(&bytes)].map(|reply| serde_json::from_slice(&reply).unwrap());
        let (native, module): (Json, Json) = (native, module);
        assert_eq!(module, native, "the module is stale, so run scripts/build-wasm: {question}");
        native
    }

    fn answer(&mut self, expression: &str) -> Json {
        let definitions = [("game", "def fall(n, by = 1) = n <= 0 ? 0 : by + fall(n - d3)")];
        let single = format!("f{}", 0.1f32.to_bits());
        let rows = ["lbig", "i9007199254740993", "lhalf", "r1/2", "lfifth", "c1/5", "lsingle", &single];
        let tables = json!([{ "game": "", "name": "cells", "columns": ["key", "cell"], "rows": rows }]);
        let bundle = json!({ "definitions": definitions, "tables": tables });
        self.agreed_reply(&bundle, json!({ "expression": { "text": expression, "versions": [] } }))["answers"][0].take()
    }
}

/// The sections of the word list that the engine reads, as a page's script sends them.
fn english() -> Vec<(String, String)> {
    let list: toml::Table = include_str!("../../templates/languages/en.toml").parse().unwrap();
    let mut texts = Vec::new();
    for section in ["calculator", "chart", "working"] {
        let pairs = list[section].as_table().unwrap().iter();
        texts.extend(pairs.filter_map(|(key, text)| Some((format!("{section}.{key}"), text.as_str()?.to_owned()))));
    }
    texts.sort();
    texts
}

/// Each `#` stands for a smaller expression.
const FORMS: &str = "# + #; # - #; # * #; # / #; # % #; # < #; # == #; # && #; # || #; # >> d3; # & #; -#; !#; \
    # ? # : #; min(#, #); max(#, #); clamp(#, 1, 5); abs(#); int(#); float(#); double(#); floor(#); round(#); \
    round_even(#); sqrt(#); log(#); exp(# / 9.0); pow(#, 2); pow(1.5f, #); ratio(#, 7); [#, #][rand(2)]; \
    rand(d4) + #; pick(2 => #, 1 => #); repeat(2, #); best(3, #); worst(2, #); keep_highest(2, 3, #); \
    keep_lowest(1, 2, #); explode(#, 1); given(x = #, x > 1); tries(#, 6, 4); p(# > 2); mean(#); variance(#); \
    stdev(#); median(#); quantile(#, 90%); lowest(#); highest(#); mean_tries(#, 9); tries_for(# > 2, 95%); \
    sum(i = 1..2, i * #); game.fall(4, #); {a = #, b = #}.b; {...{a = #, b = 2}, b = #}.a; # in [1, 3, #]; \
    # in 1..4; sum(i * # for i in 1..3 if i != 2); product(i + # for i in [1, 2]); any(# > i for i in 1..2); \
    max(row.cell for row in cells) > #; pick(i => # for i in 1..2); sorted([#, #])[0]; sum(unique([#, 1])); \
    append([1], #)[1]; pool(3, #)[1]; sum(deal(2, 2 => #, 3 => 1)); iterate(3, s = 0, s + #); \
    until(s = 0, s >= 3, s + rand(3)) + #; min(steps(s = 0, s >= 2, one_in(3) ? s + 1 : 0), #); \
    mean_cost(s = 0, s >= 2, s + rand(2), #); tries(one_in(3), 2) <= #; mean(160 * tries(d4, 5)) + #; \
    uniform(0, 3) < #; floor(uniform(0, 2) + uniform(0, 1.5)) + #; approx(repeat(3, #)); \
    parse(\"1 in 4\") * #; parse(\"2d3+1\") + #; log2(#); log10(#); sin(#); cos(#); choose(7, #); isqrt(#); \
    sign(#); xor(#, 5); concat(\"n\", #) == \"n3\"";
const LEAVES: &str = "0; 1; 3; 7; 4294967297; d4; 2d3; between(-1, 1); one_in(3); chance(0.2); 25%; 0.6f; 0.1; \
    true; 3d4kh2; ratio(2, 3); cells[\"half\"].cell";
const SUFFIXES: &str = "; ; ; ; as mean; as fraction; as percent(2); as odds; as signed";

fn one_of(list: &'static str) -> impl Strategy<Value = String> {
    select(list.split(';').map(|item| item.trim().to_owned()).collect::<Vec<_>>())
}

fn expression() -> impl Strategy<Value = String> {
    let tree = one_of(LEAVES).prop_recursive(3, 8, 2, |inner| {
        let form = prop_oneof![12 => one_of(FORMS), 1 => Just("let x = #; x * x + #".to_owned())];
        (form, [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
            parts.iter().fold(form, |filled, part| filled.replacen('#', &format!("({part})"), 1))
        })
    });
    (tree, one_of(SUFFIXES)).prop_map(|(tree, suffix)| format!("{tree} {suffix}"))
}

#[test]
fn generated_programs_agree() {
    let (mut engines, mut runner, strategy) = (Engines::new(), TestRunner::deterministic(), expression());
    let programs = (0..500).map(|_| strategy.new_tree(&mut runner).unwrap().current());
    let computed = programs.filter(|program| engines.answer(program)["error"].is_null()).count();
    assert!(computed > 250, "only {computed} programs had a result, so mostly errors were compared");
}

#[test]
fn cells_keep_their_types_and_digits() {
    let mut engines = Engines::new();
    for (key, twice) in [("big", "18014398509481986"), ("half", "1"), ("fifth", "40%"), ("single", "0.2")] {
        assert_eq!(engines.answer(&format!("let x = cells[\"{key}\"].cell; x + x"))["text"], twice);
    }
}

#[test]
fn every_form_has_a_result_in_both_engines() {
    let mut engines = Engines::new();
    for form in FORMS.split(';') {
        let program = form.trim().replace('#', "(d2 + 2)");
        let answer = engines.answer(&program);
        assert!(answer["error"].is_null(), "{program}: {}", answer["error"]);
    }
}

#[test]
fn many_outcomes_share_bars_with_their_exact_sum() {
    let chart = Engines::new().answer("rand(1100)")["chart"].take();
    assert!(chart.as_str().unwrap().contains("<th>1090–1099</th><td>0.909%</td><td>1/110</td>"), "{chart}");
}

#[test]
fn a_result_has_its_exact_value_or_its_mean_only_where_that_is_true_and_says_more() {
    let mut engines = Engines::new();
    for (program, text, exact) in [
        ("one_in(3)", "33.3%", "exactly 1/3"),
        ("2 + 2", "4", ""),
        ("2 > 1 as yesno", "Yes", ""),
        ("approx(one_in(3))", "33.3%", ""),
        ("tries(one_in(4), 2)", "2 or more", "mean 8"),
        ("uniform(0, 1)", "0–1", "mean 1/2"),
    ] {
        let answer = engines.answer(program);
        assert_eq!([&answer["text"], &answer["exact"]], [text, exact], "{program}");
    }
}

#[test]
fn a_recursion_is_as_deep_in_both_engines() {
    let mut engines = Engines::new();
    let depth = "def depth(n) = n == 0 ? 0 : 1 + depth(n - 1)";
    assert_eq!(engines.answer(&format!("{depth}\ndepth(4900)"))["text"], "4900");
    assert!(
        engines.answer(&format!("{depth}\ndepth(5100)"))["error"]["message"].to_string().contains("recursion limit")
    );
}

#[test]
fn the_playground_tells_a_comment_from_a_division_at_the_end_of_a_formula() {
    let mut engines = Engines::new();
    assert_eq!(engines.answer("def half(n) = n / 2 // rounded down\nhalf(7)")["text"], "3");
    assert!(
        engines.answer("def half(n) = n // 2\nhalf(7)")["error"]["message"].to_string().contains("nothing is divided")
    );
}

#[test]
fn limits_are_the_same_with_32_bit_addresses() {
    let mut engines = Engines::new();
    for program in ["d4294967298 * d6", "dice(4294967298, 6)", "[1, 2][4294967296]", "pow(3, 4294967298)"] {
        assert!(engines.answer(program)["error"].is_object(), "{program}");
    }
}

/// A calculator as a page has it.
struct Published {
    page: String,
    /// With the rows of its shared files put in, as a script does.
    bundle: Json,
    /// Its results without JavaScript.
    shown: Vec<String>,
    /// For each input, its ends or its last choice.
    ends: Vec<Vec<String>>,
}

fn published(wiki: &Path) -> Vec<Published> {
    let site = tempfile::tempdir().unwrap();
    sourcedive::Wiki::open(wiki).unwrap().build(site.path()).unwrap();
    let mut calculators = Vec::new();
    for file in walkdir::WalkDir::new(site.path()).sort_by_file_name().into_iter().map(Result::unwrap) {
        if file.path().extension().is_some_and(|extension| extension == "html") {
            let html = fs::read_to_string(file.path()).unwrap();
            let page = file.path().strip_prefix(site.path()).unwrap().display().to_string();
            let blocks = html.split("<div class=\"calculator\" ").skip(1);
            calculators.extend(blocks.map(|block| read_calculator(&page, block, site.path())));
        }
    }
    calculators
}

fn read_calculator(page: &str, block: &str, site: &Path) -> Published {
    let html = format!("<div {}", block.split("calculator-note").next().unwrap());
    let mut calculator = Published { page: page.to_owned(), bundle: Json::Null, shown: Vec::new(), ends: Vec::new() };
    let mut is_result = false;
    for token in Tokenizer::new(&html).flatten() {
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        if let (Token::String(result), true) = (&token, std::mem::take(&mut is_result)) {
            *calculator.shown.last_mut().unwrap() = text(result);
        }
        let Token::StartTag(tag) = token else { continue };
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| text(value));
        if let Some(json) = attribute("data-calculator") {
            calculator.bundle = serde_json::from_str(&json).unwrap();
        } else if attribute("data-input").is_some() {
            let ends = attribute("aria-valuemin").into_iter().chain(attribute("aria-valuemax"));
            let flags = ["false", "true"].into_iter().filter(|_| attribute("type").as_deref() == Some("checkbox"));
            calculator.ends.push(ends.chain(flags.map(str::to_owned)).collect());
        } else if text(&tag.name) == "option" {
            *calculator.ends.last_mut().unwrap() = attribute("value").into_iter().collect();
        } else if text(&tag.name) == "b" {
            calculator.shown.push(String::new());
            is_result = true;
        }
    }
    for table in calculator.bundle["tables"].as_array_mut().unwrap() {
        if let Some(name) = table["file"].as_str() {
            let script = fs::read_to_string(site.join(format!("special/theme/data/{name}.js"))).unwrap();
            table["rows"] =
                serde_json::from_str(script.split_once(" = ").unwrap().1.trim_end_matches([';', '\n'])).unwrap();
        }
    }
    calculator
}

impl Published {
    /// Fails unless every line has a result.
    fn results(&self, reply: &Json) -> Vec<String> {
        let answers = reply["answers"].as_array().unwrap();
        let mut errors = answers.iter().chain([reply]).map(|answer| &answer["error"]).filter(|error| !error.is_null());
        assert_eq!(errors.next(), None, "in {}, with {}", self.page, reply["fields"]);
        answers.iter().map(|answer| answer["text"].as_str().unwrap().to_owned()).collect()
    }

    /// One input at a time at an end.
    fn settings(&self) -> impl Iterator<Item = Json> {
        let ends = self.ends.iter().enumerate().flat_map(|(place, ends)| ends.iter().map(move |end| (place, end)));
        ends.map(|(place, text)| {
            let mut wanted = vec![Json::Null; place];
            wanted.push(json!({ "text": text, "firm": true }));
            Json::from(wanted)
        })
    }
}

#[test]
fn every_calculator_of_the_wiki_agrees() {
    let mut calculators = published(Path::new(env!("CARGO_MANIFEST_DIR")));
    assert!(calculators.len() >= 4, "the wiki has {} calculators", calculators.len());
    // One block on many row pages, or in many versions, is the same code.
    let mut seen = HashSet::new();
    let is_original = |calculator: &Published| !calculator.page.starts_with("ja/");
    calculators.retain(|it| is_original(it) && seen.insert(it.bundle["calculator"]["text"].to_string()));
    let mut engines = Engines::new();
    for calculator in calculators {
        let reply = engines.agreed_reply(&calculator.bundle, json!({ "results": [] }));
        assert_eq!(calculator.results(&reply), calculator.shown, "in {}", calculator.page);
        // The module is interpreted, so a few ends must do. An odd stride takes low and high ones in turn.
        for wanted in calculator.settings().step_by((calculator.ends.len() / 2) | 1) {
            calculator.results(&engines.agreed_reply(&calculator.bundle, json!({ "results": wanted })));
        }
    }
}

#[test]
fn a_calculator_carries_its_character_with_the_rows_and_the_bounds_that_its_fields_need() {
    let wiki = TestWiki::with(&[
        ("content/bows.csv", "name,pull\nShort,3\nLong,7\nToy,0\n"),
        (
            "content/index.md",
            "```character\nname: hero\ninput: bow = [it.name for it in bows if it.pull > 0]\ninput: age = 1..9 at 2\n\
             let: most = bows[bow].pull * 10\ninput: draw = 1..most at most\n```\n\
             ```calculator\ncharacter: hero\ny: hero.draw + 0 * {...hero, age = 5}.age\n```\n\
             ```calculator\ncharacter: hero\ninput: n = 1..3\ny: n\n```\n",
        ),
    ]);
    let (calculators, mut engines) = (published(wiki.root()), Engines::new());
    for (calculator, text, expected) in [(&calculators[1], "Long", "70"), (&calculators[2], "3", "3")] {
        let reply = engines.agreed_reply(&calculator.bundle, json!({ "results": [{ "text": text, "firm": true }] }));
        assert_eq!(calculator.results(&reply), [expected]);
    }
}

#[test]
fn a_formula_that_names_the_character_answers_for_the_readers() {
    let wiki = TestWiki::with(&[
        ("content/bows.csv", "name,pull\nShort,3.50\nLong,7.50\n"),
        (
            "content/index.md",
            "```character\nname: hero\ninput: bow = bows\ninput: age = 1..9 at 2 // a secret\ninput: hat = bool\n```\n\
             ```formula\ndef MOST = 10 * hero.age\ndef my_bow(who = hero) = who.bow\n\
             def shots() = mean(steps(n = 0, n >= MOST, n + one_in(2)))\n```\n\
             ```calculator\ncharacter: hero\ninput: draw = 1..MOST at MOST\nx: hero.age\n\
             y: shots()\ny: bows[my_bow()].pull\ny: draw\n```\n",
        ),
    ]);
    let (calculator, mut engines) = (&published(wiki.root())[1], Engines::new());
    assert_eq!(calculator.shown, ["40", "3.50", "20"]);
    assert!(!calculator.bundle.to_string().contains("secret"));
    let wanted = ["Long", "7"].map(|text| json!({ "text": text, "firm": true }));
    let reply = engines.agreed_reply(&calculator.bundle, json!({ "results": wanted }));
    assert_eq!(calculator.results(&reply), ["140", "7.50", "70"]);
    let curve = engines.agreed_reply(&calculator.bundle, json!({ "curve": wanted }))["curve"].to_string();
    assert!(curve.contains("<td>20</td>") && curve.contains("<td>180</td>"), "{curve}");
}

const ROW_PAGE: &str = r#"---
each: item in items if item.size < 2
---
```calculator
input: n = 0..3
y: grown(item.name) + n
y: items[item.next].size + items["item 40"].size
y: item.cost
```

```calculator
input: n = 0..3
x: n
y: sum(other.size for other in items if other.size < n + item.size)
```

```calculator
input: n = 0..3
y: items[concat("item ", n + 50)].size
y: item == items["item 0"]
```

```calculator
input: name = ["item 7", "item 9"]
y: grown(name) + (item == items[name] ? 1 : 0)
```
"#;

#[test]
fn a_calculator_carries_the_rows_that_it_can_reach_and_shares_a_whole_table() {
    let wiki = tempfile::tempdir().unwrap();
    let row = |n: usize| {
        format!("item {n},{n},{},1.50\n", if n < 3 { format!("item {}", n + 20) } else { "none".to_owned() })
    };
    let table = format!("name,size,next,cost\n{}", (0..200).map(row).collect::<String>());
    let rules = "```formula\ndef grown(name: items) = 2 * items[name].size\n```";
    fs::create_dir(wiki.path().join("content")).unwrap();
    for (name, text) in [("items.csv", &*table), ("index.md", rules), ("item.md", ROW_PAGE)] {
        fs::write(wiki.path().join("content").join(name), text).unwrap();
    }
    let calculators: Vec<_> = published(wiki.path()).into_iter().filter(|found| found.page == "item-1.html").collect();
    let carried = |calculator: &Published| {
        let table = &calculator.bundle["tables"][0];
        let keys = table["rows"].as_array().unwrap().iter().filter_map(|word| word.as_str()?.strip_prefix('i'));
        if table["file"].is_string() { "shared".to_owned() } else { keys.collect::<Vec<_>>().join(" ") }
    };
    assert_eq!(calculators.iter().map(carried).collect::<Vec<_>>(), ["1 21 40", "shared", "shared", "1 7 9"]);

    let mut engines = Engines::new();
    let last: [&[&str]; 4] = [&["5", "61", "1.50"], &["6"], &["53", "0%"], &["18"]];
    for (calculator, expected) in calculators.iter().zip(last) {
        let wanted = calculator.settings().last().unwrap();
        assert_eq!(
            calculator.results(&engines.agreed_reply(&calculator.bundle, json!({ "results": wanted }))),
            expected
        );
    }
    let curve = engines.agreed_reply(&calculators[1].bundle, json!({ "curve": [] }))["curve"].take();
    assert!(curve.as_str().unwrap().contains("<tr><th>3</th><td>6</td></tr>"), "{curve}");
}
