//! Word lists: what a reader of another language sees, and what stays the same in every language.

mod marked;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

/// A page's text outside code, and the attributes that are shown or read aloud.
fn shown(html: &str) -> Vec<String> {
    let (mut texts, mut code) = (Vec::new(), Vec::new());
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let attribute = |name: &str| tag.attributes.get(name.as_bytes());
                let is_code = [&b"code"[..], b"script", b"style", b"textarea"].contains(&&**tag.name);
                code.extend((is_code || attribute("data-example").is_some()).then(|| tag.name.clone()));
                // The title of a number or of a column is its expression.
                let has_expression = attribute("data-working").or(attribute("scope")).is_some();
                let is_description = attribute("name").is_some_and(|name| ***name == *b"description");
                let read = ["aria-label", "placeholder", "alt", "data-mean"].into_iter();
                let read = read.chain((!has_expression).then_some("title")).chain(is_description.then_some("content"));
                texts.extend(read.filter_map(attribute).map(|text| String::from_utf8_lossy(text).into_owned()));
            }
            Token::EndTag(tag) => _ = code.pop_if(|open| *open == tag.name),
            Token::String(text) if code.is_empty() => texts.push(String::from_utf8_lossy(&text).into_owned()),
            _ => {}
        }
    }
    texts
}

fn wiki(config: &str, page: &str) -> TestWiki {
    TestWiki::with(&[("sourcedive.toml", config), ("content/index.md", page)])
}

fn text_of(wiki: &TestWiki, page: &str) -> String {
    shown(&wiki.read(page)).concat().replace('\u{a0}', " ")
}

#[test]
fn a_german_reader_gets_a_decimal_comma_and_cells_and_code_stay_as_typed() {
    let page = "A `= one_in(14)`; B `= ratio(27, 4)`; C `= ratio(d4, 2)`; D `= 1234567.5 as decimal(1)`; \
                E `= 40% as odds`; F `= d4 - 3`; G `= [1.5, 2] as list`; H `= toads[\"Toad\"].size`; I `= \"v1.5, Yes\"`\n\n\
                ```table\ntitle: Bei {ratio(3, 2)}\nx \"Teil\": part = 0.5..1.5 step 0.5\ny \"Viel\": part > 1 as yesno\n```\n\n\
                ```chart\nx: part = 0..1 step 0.25\ny: chance(part / 8)\n```\n\n\
                ```claim\nsays: Selten.\nvalue: one_in(8)\nstated: 12.5%\n```\n";
    let wiki = wiki("language = 'de-AT'\nthousands = ','", page);
    wiki.write("content/toads.csv", "name,size\nToad,1.50\n").build();
    let (html, text) = (wiki.read("site/index.html"), text_of(&wiki, "site/index.html"));
    for part in ["A 7,14 %;", "B 6,75;", "0,5–2;", "D 1.234.567,5;", "E 1 von 2,5;", "−2 bis 1;", "G 1,5; 2;"] {
        assert_has(&text, part);
    }
    for part in ["H 1.50;", "I v1.5, Yes", "Bei 1,5", "Behauptet12,5 %", "Berechnet12,5 %"] {
        assert_has(&text, part);
    }
    // What scripts sort by is as in English.
    for part in
        ["lang=\"de-AT\"", "<data value=\"27/4\">", "data-plain=\"0.5\">0,5<", "data-plain=\"No\">", ">0,2</text>"]
    {
        assert_has(&html, part);
    }
}

#[test]
fn a_list_with_only_a_decimal_comma_groups_digits_with_a_space() {
    let wiki = wiki("language = 'fr'\nthousands = ','", "`= 12345.5 as decimal(1)`");
    wiki.write("templates/languages/fr.toml", "number.decimal_mark = ','").build();
    assert_has(&text_of(&wiki, "site/index.html"), "12 345,5");
}

#[test]
fn eval_diff_and_addresses_are_the_same_in_every_language() {
    let page = "`= tries(one_in(6), 3)` `= ratio(27, 4)`\n";
    let wiki = wiki("", page);
    wiki.write("content/toads.csv", "name,size\nToad,3\n");
    wiki.write("content/toad.md", "---\neach: toad in toads\nslug: 's{ratio(toad.size, 2)}-{2 > 1 as yesno}'\n---\n");
    let pages =
        || Vec::from_iter(files_under(&wiki.build().path("site")).into_keys().filter(|it| it.ends_with(".html")));
    let evaluated = || [&["eval", "one_in(14)"][..], &["eval", "--json", "ratio(d4, 8)"]].map(|it| wiki.run(it).stdout);
    let before = (pages(), evaluated());
    wiki.write(".gitignore", "site").commit();
    wiki.write("sourcedive.toml", "language = 'de'").replace("content/index.md", "27", "29");
    assert_eq!((pages(), evaluated()), before);
    let diff = wiki.run(&["diff", "HEAD"]).stdout_has("6.75").stdout_has("7.25");
    assert_lacks(&diff.stdout, "tries");
}

#[test]
fn a_wikis_own_list_adds_a_language_or_replaces_words_and_stays_text() {
    let wiki = wiki(
        "language = 'de-AT'\ntranslations = ['fa', 'en']",
        "---\ncategories: [A]\n---\n`= 2 > 1 as yesno` `= 1 > 2 as yesno`",
    );
    wiki.write("content/index.fa.md", "`= 2 > 1 as yesno` `= 1 > 2 as yesno`").write("content/index.en.md", "Text.");
    let austrian =
        "\u{feff}[result]\r\nyes = 'Jo'\r\n[page]\r\ncategories = '<b>\"{links}'\r\n[own]\r\nlicence = 'Frei'\r\n";
    wiki.write("templates/languages/de_at.toml", austrian);
    wiki.write("templates/languages/fa.toml", "language.name = 'فارسی'\nresult.yes = 'بله'");
    wiki.write("templates/footer.html", "{{ 'own.licence' | word }} {{ 1.5 | number }}").build();
    assert_has(&text_of(&wiki, "site/index.html"), "Jo Nein");
    assert_has(&text_of(&wiki, "site/fa/index.html"), "بله No");
    for part in ["&lt;b&gt;&quot;<a href", "Frei 1,5", "dir=\"ltr\"", ">Deutsch (AT)<", ">فارسی<", ">English<"] {
        assert_has(&wiki.read("site/index.html"), part);
    }
    for part in ["Frei 1.5", "dir=\"rtl\"", "special/theme/site.fa.js", "hreflang=\"de-AT\" href=\"../index.html\""] {
        assert_has(&wiki.read("site/fa/index.html"), part);
    }
    assert_has(&wiki.read("site/special/theme/site.fa.js"), "بله");
    assert_lacks(&wiki.read("site/special/theme/site.js"), "بله");
}

#[test]
fn a_mistake_in_a_list_is_an_error_at_its_line() {
    for (line, place, message) in [
        ("yse = 'Ja'", "2:1", "did you mean `result.yes`?"),
        ("holds = 'Stimmt'", "2:1", "`holds` belongs under `[claim]`"),
        ("or_more = '{numbr} oder mehr'", "2:11", "`result.or_more` has no placeholder `{numbr}`"),
        ("or_more = 'oder mehr'", "2:11", "this text leaves out `{number}`"),
        ("or_more = '{number oder mehr'", "2:11", "this text leaves out `{number}`"),
        ("yes = true", "2:7", "a word is a text in quotes"),
        ("yes = ''", "2:7", "this word is empty"),
        ("yes = „Ja“", "2:7", "invalid TOML"),
        ("outcomes = { one = 'a', few = 'b', other = '{count}' }", "2:1", "the two forms `one` and `other`"),
        ("[number]\ndecimal_mark = 'comma'", "3:16", "one character"),
        ("[language]\ndirection = 'right'", "3:13", "\"rtl\""),
    ] {
        let wiki = wiki("language = 'de'", "Text.");
        wiki.write("templates/languages/de.toml", format!("[result]\n{line}\n"));
        wiki.run(&["check"]).fails().stderr_has(&format!("templates/languages/de.toml:{place}")).stderr_has(message);
    }
    let wiki = wiki("", "Text.");
    wiki.write("templates/footer.html", "\n{{ 'menu.nxt' | word }}");
    wiki.run(&["build"]).fails().stderr_has("footer.html:2").stderr_has("did you mean `menu.next`?");
    wiki.write("templates/footer.html", "{{ 'menu.more' | word }}").run(&["build"]).fails().stderr_has("word(count=…)");
}

#[test]
fn a_copied_list_changes_nothing() {
    let wiki = wiki("language = 'de'", "`= one_in(8)`");
    let before = files_under(&wiki.build().path("site"));
    wiki.run(&["theme", "languages/de.toml"]).succeeds();
    assert_has(&wiki.read("templates/languages/de.toml"), "model-translated");
    assert!(files_under(&wiki.build().path("site")) == before);
}

#[test]
fn a_wikis_own_word_comes_from_the_list_of_the_originals_language() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "language = \"de-AT\"\ntranslations = [\"ja\"]"),
        ("templates/languages/de.toml", "[own]\nhello = \"Servus\""),
        ("templates/footer.html", "{{ \"own.hello\" | word }}"),
        ("content/index.md", ""),
        ("content/index.ja.md", ""),
    ]);
    assert_has(&wiki.build().read("site/ja/index.html"), "Servus");
}
