//! Counting must stop what runs away, and change nothing else.

use tera::{Context, Tera};

use super::budget::Budgeted;
use super::{BTreeMap, Files};
use crate::diagnostic::FileId;

fn budgeted(templates: &[(&str, &str)]) -> Budgeted {
    let own = templates.iter().map(|&(name, source)| (name, source, Some(FileId::default())));
    Budgeted::new(own, Context::new()).unwrap_or_else(|| panic!("nothing counts in {templates:?}"))
}

#[test]
fn counting_changes_no_output() {
    for source in [
        "a {%- for x in range(end=3) -%} \n {{ x }} {{- loop.last -}} {% else %}none{% endfor %} b \n",
        r#"{% for k, v in {"a": 1, "for": "<"} %}{{ k ~ "}} \" %}" ~ v | str | upper() }}{% endfor %}"#,
        "{% set xs = [x * 2 if x else 9 for x in range(start=0, end=5) if x not in [1]] %}{{ xs | join(sep='<') }}",
        "{% set xs = [1, 2] %}{{ [[y ~ x for y in xs] for x in xs] }}{{ 2 in xs and 3 not in xs }}{{ -1 | abs }}",
        "{% set none_such = missing?.field %}{{ none_such or '<b>' | safe }}{{ missing | default(value='<') }}",
        "{% set x | upper %}<i>{{ '&' }}{% endset %}{{ x }}{% filter replace(from='a', to='b') %}a{% endfilter %}",
        "{% raw %}{% for {{ ' {% endraw %}{# {{ ' #}{{ 1 + 2 * 3 ~ 'é' if false else 1 ~ 2 }} { {",
        "{% component b(x, y='~') -%} <b>{{ x }}</b> {%- endcomponent %}{{ <b x={1 ~ 2} /> }} {{<b x=\"<\"/>}}",
        "{% component p() %}<p>{{ body }}</p>{% endcomponent %}{% <p> %}{{ '<' }}{% </p> %}",
        "{% include 'part.html' -%} x {% include 'part.html' %} y {{ 'a' -}} ",
        "{% extends 'part.html' %}{% block b %}{% for c in 'ab' %}{{ super() }}{{ c }}{% endfor %}{% endblock %}",
    ] {
        let templates = [("a.html", source), ("part.html", " {% block b %}<hr>{% endblock %} ")];
        let mut plain = Tera::new();
        plain.add_raw_templates(templates).unwrap();
        let expected = plain.render("a.html", &Context::new()).unwrap();
        assert_eq!(budgeted(&templates).render("a.html", &Context::new()).unwrap(), Some(expected), "{source}");
    }
}

#[test]
fn the_built_in_templates_can_be_counted() {
    let overrides = BTreeMap::new();
    let templates: Vec<_> = Files::of(&overrides).templates().collect();
    let own = templates.iter().map(|(name, source)| (*name, source.as_str(), Some(FileId::default())));
    assert!(Budgeted::new(own, Context::new()).is_some());
}

#[test]
fn whatever_repeats_or_grows_is_stopped() {
    const STEPS: &str = "steps for one page";
    const BYTES: &str = "100 MB";
    const SIZE: &str = "20 MB";
    let text = "x".repeat(2000);
    let doubling = "{% set s = s ~ s %}".repeat(60);
    let sharing = "{% set r = [r, r] %}".repeat(60);
    for (source, expected) in [
        ("{% for a in r %}{% for b in r %}{% for c in r %}{% endfor %}{% endfor %}{% endfor %}", STEPS),
        ("{% for a in r %}{% if range(end=100000) %}{% endif %}{% endfor %}", BYTES),
        ("{% for a in r %}{% if -1 in r %}{% endif %}{% endfor %}", STEPS),
        ("{% for a in r %}{% if r | sort %}{% endif %}{% endfor %}", STEPS),
        ("{% if [[0 for b in r] for a in r] %}{% endif %}", STEPS),
        ("{% if [[...r] for a in r] %}{% endif %}", BYTES),
        ("{% for a in r %}{% set_global r = [...r, ...r] %}{% endfor %}", SIZE),
        (&format!("{{% set x %}}{{% for a in r %}}{text}{{% endfor %}}{{% endset %}}"), BYTES),
        ("{% for a in r %}{% include 'text.html' %}{% endfor %}", BYTES),
        ("{% for a in r %}{{ s | safe }}{% endfor %}", BYTES),
        (&doubling, SIZE),
        (&format!("{sharing}{{{{ r }}}}"), BYTES),
        ("{{ s | replace(from='x', to=s) | replace(from='x', to=s) }}", STEPS),
        ("{{ r | join(sep=s) }}", SIZE),
        (
            &format!(
                "{{% component c(n) %}}{{% if n %}}{}{{% else %}}{text}{{% endif %}}{{% endcomponent %}}{}",
                "{{ <c n={n - 1} /> }}".repeat(5),
                "{% if <c n={18} /> %}{% endif %}"
            ),
            BYTES,
        ),
    ] {
        let whole = format!("{{% set r = range(end=100000) %}}{{% set s = '{text}' %}}{source}");
        let budgeted = budgeted(&[("a.html", &whole), ("text.html", &text)]);
        let message = budgeted.render("a.html", &Context::new()).expect_err(source).message.clone();
        assert!(message.contains(expected), "{source}: {message}");
    }
}

#[test]
fn pages_that_each_stay_below_the_limit_add_up() {
    let source = "{% set r = range(end=100000) %}{% for a in range(end=19) %}{% for b in r %}{% break %}{% endfor %}{% endfor %}";
    let budgeted = budgeted(&[("a.html", source)]);
    let pages = (0..100).take_while(|_| budgeted.render("a.html", &Context::new()).is_ok());
    assert_eq!(pages.count(), 5);
}
