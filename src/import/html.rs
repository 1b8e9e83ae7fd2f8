//! HTML as a tree. MediaWiki has balanced its tags, so none are implied here.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::wiki::markdown::is_void;

/// Deeper elements give their text to the one around them, which keeps a page within the limit on its nesting.
const DEEPEST: usize = 80;

/// An element, or text if it has no name.
#[derive(Default)]
pub(super) struct HtmlNode {
    pub(super) name: String,
    text: String,
    attributes: BTreeMap<String, String>,
    pub(super) children: Vec<HtmlNode>,
}

impl HtmlNode {
    pub(super) fn parse(html: &str) -> Self {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let (mut open, mut too_deep) = (vec![Self { name: "div".into(), ..Self::default() }], 0);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            let depth = open.len();
            match token {
                Token::StartTag(tag) => {
                    let name = string(&tag.name);
                    let is_empty = tag.self_closing || is_void(&name) || EMPTY.contains(&&*name);
                    if depth >= DEEPEST && !is_empty && !matches!(&*name, "script" | "style") {
                        too_deep += 1;
                        continue;
                    }
                    let attributes = tag.attributes.iter().map(|(key, it)| (string(key), string(&it.value))).collect();
                    open.push(Self { name, attributes, ..Self::default() });
                    close(&mut open, depth + usize::from(!is_empty));
                }
                Token::EndTag(_) if too_deep > 0 && depth <= DEEPEST => too_deep -= 1,
                Token::EndTag(tag) => {
                    let start = open.iter().rposition(|element| element.name.as_bytes() == &tag.name[..]);
                    close(&mut open, start.filter(|&at| at > 0).unwrap_or(depth));
                }
                Token::String(text) => {
                    let text = string(&text.value).replace(|c: char| c.is_control() && c != '\n' && c != '\t', "");
                    open[depth - 1].children.push(Self::of_text(text));
                }
                _ => {}
            }
        }
        close(&mut open, 1);
        open.remove(0)
    }

    pub(super) fn of_text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// In lower case, and without spaces.
    pub(super) fn style(&self) -> String {
        self.get("style").replace(' ', "").to_lowercase()
    }

    /// Empty if it has no such attribute.
    pub(super) fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.attributes.contains_key(key)
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").split_ascii_whitespace()
    }

    /// Whether it has one of these classes, which spaces separate.
    pub(super) fn is(&self, classes: &str) -> bool {
        self.classes().any(|class| classes.split(' ').any(|known| known == class))
    }

    /// The first that fits, of itself and all within it.
    pub(super) fn find(&self, fits: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        if fits(self) { Some(self) } else { self.children.iter().find_map(|child| child.find(fits)) }
    }

    pub(super) fn text(&self) -> String {
        match &*self.name {
            "br" => "\n".to_owned(),
            "script" | "style" => String::new(),
            _ => self.children.iter().fold(self.text.clone(), |text, child| text + &child.text()),
        }
    }
}

/// Those that have no end tag, and that our own pages may not use.
const EMPTY: [&str; 8] = ["area", "base", "embed", "input", "link", "meta", "param", "track"];

fn close(open: &mut Vec<HtmlNode>, depth: usize) {
    while open.len() > depth {
        let element = open.pop();
        open.last_mut().into_iter().zip(element).for_each(|(parent, element)| parent.children.push(element));
    }
}
