//! The plain data in another tool's configuration, which is often written in JavaScript. Nothing is run.

use std::collections::VecDeque;

use serde_json::Value as Json;

const DEEPEST: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Data {
    #[default]
    Absent,
    Text(String),
    List(Vec<Data>),
    /// In the order of writing. What is no `key: value`, such as `...more`, has an empty key.
    Object(Vec<(String, Data)>),
    /// Anything else as it is written, with the data within it, such as a call's arguments.
    Code(String, Vec<Data>),
}

impl Data {
    /// Every text, list and object of a script, as one piece of code. Nothing where its brackets do not pair up.
    pub(super) fn of_script(text: &str) -> Option<Self> {
        let parts = ScriptReader { rest: text, depth: 0 }.until(None, ScriptReader::value)?;
        Some(Self::Code(String::new(), parts))
    }

    pub(super) fn of_yaml(text: &str) -> Option<Self> {
        serde_saphyr::from_str(text).ok().map(Self::of_json)
    }

    pub(super) fn of_toml(text: &str) -> Option<Self> {
        toml::from_str(text).ok().map(Self::of_json)
    }

    fn of_json(json: Json) -> Self {
        match json {
            Json::Null => Self::Absent,
            Json::String(text) => Self::Text(text),
            Json::Number(number) => Self::Text(number.to_string()),
            Json::Bool(flag) => Self::Code(flag.to_string(), Vec::new()),
            Json::Array(items) => Self::List(items.into_iter().map(Self::of_json).collect()),
            Json::Object(keys) => Self::Object(keys.into_iter().map(|(key, it)| (key, Self::of_json(it))).collect()),
        }
    }

    /// `path` may have several keys: `theme.logo`.
    pub(super) fn get(&self, path: &str) -> &Self {
        path.split('.').fold(self, |data, key| {
            data.entries().iter().find(|(own, _)| own == key).map_or(&Self::Absent, |(_, value)| value)
        })
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// At the first of the paths that has one.
    pub(super) fn text_at(&self, paths: &[&str]) -> Option<&str> {
        paths.iter().find_map(|path| self.get(path).text())
    }

    /// One text, a list of them, or none. Nothing where there is anything else.
    pub(super) fn texts(&self) -> Option<Vec<String>> {
        self.items().iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    /// What is no list is its own only item.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::Absent => &[],
            Self::List(items) => items,
            Self::Text(_) | Self::Object(_) | Self::Code(..) => std::slice::from_ref(self),
        }
    }

    pub(super) fn entries(&self) -> &[(String, Self)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    pub(super) fn is_absent(&self) -> bool {
        *self == Self::Absent
    }

    pub(super) fn is_false(&self) -> bool {
        matches!(self, Self::Code(code, _) if code == "false")
    }

    /// It and all that it holds, the outermost first.
    pub(super) fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = VecDeque::from([self]);
        std::iter::from_fn(move || {
            let data = waiting.pop_front()?;
            match data {
                Self::Absent | Self::Text(_) => {}
                Self::List(items) | Self::Code(_, items) => waiting.extend(items),
                Self::Object(entries) => waiting.extend(entries.iter().map(|(_, value)| value)),
            }
            Some(data)
        })
    }

    /// Of those that a script has outside any other. The braces of an import or of a function make none.
    pub(super) fn last_object(&self) -> Option<&Self> {
        let is_setting =
            |(key, value): &(String, Self)| !key.is_empty() && !matches!(value, Self::Code(code, _) if code == key);
        match self {
            Self::Code(_, parts) => parts.iter().rev().find_map(Self::last_object),
            other => other.entries().iter().any(is_setting).then_some(other),
        }
    }

    /// The outermost value of a key, wherever it stands.
    pub(super) fn find(&self, path: &str) -> &Self {
        self.all().map(|data| data.get(path)).find(|value| !value.is_absent()).unwrap_or(&Self::Absent)
    }
}

struct ScriptReader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> ScriptReader<'a> {
    /// What stands between commas, up to a closing bracket or else the end.
    fn until<T>(&mut self, end: Option<char>, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        let mut items = Vec::new();
        loop {
            match self.peek() {
                Some(',') => _ = self.take(),
                None | Some(')' | ']' | '}') => break,
                Some(_) => items.push(read(self)?),
            }
        }
        self.depth -= 1;
        (self.take() == end).then_some(items)
    }

    fn entry(&mut self) -> Option<(String, Data)> {
        let start = self.rest;
        let key = if self.rest.starts_with(['"', '\'']) { self.quoted()? } else { self.word().to_owned() };
        match self.peek() {
            Some(':') => self.take().and_then(|_| Some((key, self.value()?))),
            Some(',' | '}') => Some((key.clone(), Data::Code(key, Vec::new()))),
            Some('(') if !key.is_empty() => Some((key.clone(), Data::Code(key, vec![self.value()?]))),
            _ => {
                self.rest = start;
                Some((String::new(), self.value()?))
            }
        }
    }

    fn value(&mut self) -> Option<Data> {
        self.peek();
        let (start, mut parts, mut is_code, mut is_type, mut before) = (self.rest, Vec::new(), false, false, '=');
        let mut end = start;
        while let Some(next) = self.peek().filter(|next| !",)]}".contains(*next)) {
            match next {
                '"' | '\'' | '`' => {
                    let text = self.quoted()?;
                    is_code |= next == '`' && text.contains("${");
                    parts.push(Data::Text(text));
                }
                '[' => parts.push(Data::List(self.take().and_then(|_| self.until(Some(']'), Self::value))?)),
                '{' => parts.push(Data::Object(self.take().and_then(|_| self.until(Some('}'), Self::entry))?)),
                '(' => parts.extend(self.take().and_then(|_| self.until(Some(')'), Self::value))?),
                // Where no division can stand, this opens a regular expression.
                '/' if "=:!&|?;".contains(before) => is_code = self.quoted().map(|_| true)?,
                _ => {
                    let word = self.word();
                    is_type |= parts.len() == 1 && matches!(word, "as" | "satisfies");
                    is_code |= !is_type;
                    if word.is_empty() {
                        self.take();
                    }
                }
            }
            (before, end) = (next, self.rest);
        }
        let written = &start[..start.len() - end.len()];
        if parts.len() == 1 && !is_code { parts.pop() } else { Some(Data::Code(written.to_owned(), parts)) }
    }

    /// Up to the next of its first sign. An escaped sign stands for itself.
    fn quoted(&mut self) -> Option<String> {
        let (quote, mut text, mut is_in_class) = (self.take()?, String::new(), false);
        loop {
            match self.take()? {
                '\\' => match self.take()? {
                    'u' if self.rest.starts_with(|c: char| c.is_ascii_hexdigit()) => {
                        let (digits, rest) = self.rest.split_at_checked(4)?;
                        text.extend(char::from_u32(u32::from_str_radix(digits, 16).ok()?));
                        self.rest = rest;
                    }
                    'n' | 'r' | 't' | '\n' => text.push(' '),
                    sign => text.push(sign),
                },
                sign @ ('[' | ']') if quote == '/' => is_in_class = sign == '[',
                sign if sign == quote && !is_in_class => return Some(text),
                sign => text.push(sign),
            }
        }
    }

    /// The next sign that is no space, and in no comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.rest.chars().next(),
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn take(&mut self) -> Option<char> {
        let sign = self.rest.chars().next()?;
        self.rest = &self.rest[sign.len_utf8()..];
        Some(sign)
    }

    fn word(&mut self) -> &'a str {
        let length = self.rest.find(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(length);
        word
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn plain_data_is_told_from_code() {
        let script = r#"import { a, b } from 'c'; // title: 'No', it's a comment
            const quote = /[/'"(]/, half = 1 / 2;
            export default make({ /* { */ 'title': "Caf\u00e9 \"Eel\"", list: (['x', `y`] as const), short,
                joined: 'a' + 'b', filled: `${a}`, ...more, run(x) { return { inner: 'z' }; } })"#;
        let data = Data::of_script(script).unwrap();
        assert_eq!(data.find("title").text(), Some("Café \"Eel\""));
        assert_eq!(data.find("list").texts().unwrap(), ["x", "y"]);
        assert_eq!(data.find("inner").text(), Some("z"));
        assert!(["short", "joined", "filled"].iter().all(|key| matches!(data.find(key), Data::Code(..))));
        assert!(["{ a: [ }", "'a", &"[".repeat(100_000)].iter().all(|text| Data::of_script(text).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_to_its_end(text in r#"[\[\]{}(),:'"`/*\\ué a\n]{0,30}"#) {
            Data::of_script(&text);
        }
    }
}
