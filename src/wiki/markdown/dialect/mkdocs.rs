//! What only MkDocs reads. Its asides and tabs need no dialect.

use crate::diagnostic::Span;
use crate::wiki::markdown::Element;
use crate::wiki::markdown::builder::TreeBuilder;

/// `++ctrl+c++`, as a word of its own. Hands the text between such keys to `words`.
pub(crate) fn text_with_keys(
    text: &str,
    span: Span,
    builder: &mut TreeBuilder,
    words: impl Fn(&str, &mut TreeBuilder),
) {
    let (mut done, is_code) = (0, builder.innermost(&["code", "pre"]).is_some());
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    for (start, _) in text.match_indices("++").filter(|_| !is_code) {
        let is_apart = start == 0 || text[..start].ends_with([' ', '(']);
        let Some((keys, _)) = text[start + 2..].split_once("++").filter(|_| is_apart) else { continue };
        if keys.split('+').all(is_key) {
            words(&text[done..start], builder);
            for (nth, key) in keys.split('+').enumerate() {
                builder.text(if nth > 0 { "+" } else { "" });
                builder.leaf(Element::new("kbd"), &(key[..1].to_uppercase() + &key[1..]), span);
            }
            done = start + keys.len() + 4;
        }
    }
    words(&text[done..], builder);
}
