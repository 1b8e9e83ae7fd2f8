//! Holds the committed module to the native engine: both get the same requests, and must give
//! the same replies.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use html5gum::{Token, Tokenizer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};
use wasmi::{Engine, Instance, Linker, Module, Store};

use super::bundle::Datum;
use crate::directive::format_number;
use crate::formula::STACK_BYTES;

const GZIPPED_MODULE: &[u8] = include_bytes!("../../templates/scripts/engine/engine.wasm.gz");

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
        GzDecoder::new(GZIPPED_MODULE).read_to_end(&mut bytes).unwrap();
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

    fn agreed_reply(&mut self, request: &Json) -> Json {
        let bytes = request.to_string().into_bytes();
        let native = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || super::respond(&bytes)).unwrap().join().unwrap()
        });
        let [native, module] = [native, self.ask_module(&bytes)].map(|reply| serde_json::from_slice(&reply).unwrap());
        let (native, module): (Json, Json) = (native, module);
        assert_eq!(module, native, "the module is stale, so run scripts/build-wasm: {}", request["question"]);
        native
    }

    fn answer(&mut self, expression: &str) -> Json {
        let definitions = [("game", "def fall(n, by = 1) = n <= 0 ? 0 : by + fall(n - d3)")];
        let single = format!("f{}", 0.1f32.to_bits());
        let rows = [["lbig", "i9007199254740993"], ["lhalf", "r1/2"], ["lfifth", "c1/5"], ["lsingle", &single]];
        let tables = json!([{ "game": "", "name": "cells", "columns": ["key", "cell"], "rows": rows }]);
        let bundle = json!({ "definitions": definitions, "tables": tables });
        self.agreed_reply(&json!({ "bundle": bundle, "question": { "expression": expression } }))["answers"][0].take()
    }
}

/// Each `#` stands for a smaller expression.
const FORMS: &str = "# + #; # - #; # * #; # / #; # % #; # < #; # == #; # && #; # || #; # >> d3; # & #; -#; !#; \
    # ? # : #; min(#, #); max(#, #); clamp(#, 1, 5); abs(#); int(#); float(#); double(#); floor(#); round(#); \
    round_even(#); sqrt(#); log(#); exp(# / 9.0); pow(#, 2); pow(1.5f, #); ratio(#, 7); [#, #][rand(2)]; \
    rand(d4) + #; pick(2 => #, 1 => #); repeat(2, #); best(3, #); worst(2, #); keep_highest(2, 3, #); \
    keep_lowest(1, 2, #); explode(#, 1); given(x = #, x > 1); tries(#, 6, 4); p(# > 2); mean(#); variance(#); \
    stdev(#); median(#); quantile(#, 90%); lowest(#); highest(#); mean_tries(#, 9); tries_for(# > 2, 95%); \
    sum(i = 1..2, i * #); game.fall(4, #)";
const LEAVES: &str = "0; 1; 3; 7; 4294967297; d4; 2d3; between(-1, 1); one_in(3); chance(0.2); 25%; 0.6f; 0.1; \
    true; ratio(2, 3); cells[\"half\"].cell";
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
    let programs = (0..600).map(|_| strategy.new_tree(&mut runner).unwrap().current());
    let computed = programs.filter(|program| engines.answer(program)["error"].is_null()).count();
    assert!(computed > 300, "only {computed} programs had a result, so mostly errors were compared");
}

#[test]
fn cells_keep_their_types_and_digits() {
    let mut engines = Engines::new();
    for (key, twice) in [("big", "18014398509481986"), ("half", "1"), ("fifth", "40%"), ("single", "0.2")] {
        assert_eq!(engines.answer(&format!("let x = cells[\"{key}\"].cell; x + x"))["text"], twice);
    }
}

#[test]
fn many_outcomes_share_bars_and_gaps_stay() {
    let mut engines = Engines::new();
    let bars = engines.answer("d1200")["spread"]["bars"].take();
    assert_eq!(bars[119], json!({ "label": "1191–1200", "chance": "0.833%", "exact": "1/120", "height": 100 }));
    let bars = engines.answer("explode(d2, 1)")["spread"]["bars"].take();
    assert_eq!([0, 1, 2, 3].map(|place| bars[place]["exact"].as_str().unwrap()), ["1/2", "", "1/4", "1/4"]);
}

#[test]
fn limits_are_the_same_with_32_bit_addresses() {
    let mut engines = Engines::new();
    for program in ["d4294967298 * d6", "dice(4294967298, 6)", "[1, 2][4294967296]", "pow(3, 4294967298)"] {
        assert!(engines.answer(program)["error"].is_object(), "{program}");
    }
}

/// The request of each calculator in the project's own wiki, as it is published.
fn published_requests() -> Vec<Json> {
    let folder = tempfile::tempdir().unwrap();
    crate::Wiki::open(env!("CARGO_MANIFEST_DIR")).unwrap().build(folder.path()).unwrap();
    let mut requests = Vec::new();
    for file in walkdir::WalkDir::new(folder.path()).into_iter().map(Result::unwrap) {
        if file.path().extension().is_some_and(|extension| extension == "html") {
            for token in Tokenizer::new(&fs::read_to_string(file.path()).unwrap()).flatten() {
                let Token::StartTag(tag) = token else { continue };
                let request = tag.attributes.get(b"data-calculator".as_slice());
                requests.extend(request.map(|json| serde_json::from_slice::<Json>(json).unwrap()));
            }
        }
    }
    requests
}

fn typed_form(datum: &Json) -> String {
    let value = serde_json::from_value::<Datum>(datum.clone()).unwrap().value().unwrap();
    format_number(&value).replace('−', "-").replace('%', "")
}

#[test]
fn every_calculator_of_the_wiki_agrees() {
    let (mut engines, requests) = (Engines::new(), published_requests());
    assert!(requests.len() >= 4, "the wiki has {} calculators", requests.len());
    for request in requests {
        assert!(engines.agreed_reply(&request)["answers"][0]["text"].is_string());
        for (place, input) in request["question"]["calculator"]["inputs"].as_array().unwrap().iter().enumerate() {
            // One input at a time goes to the ends of its range, or to its last choice.
            let texts = match input["ends"].as_array() {
                Some(ends) => ends.iter().map(|end| json!(typed_form(end))).collect(),
                None => vec![input["known"].as_array().unwrap().last().unwrap()[0].clone()],
            };
            for text in texts {
                let mut changed = request.clone();
                changed["question"]["calculator"]["typed"][place] = text;
                engines.agreed_reply(&changed);
            }
        }
    }
}
