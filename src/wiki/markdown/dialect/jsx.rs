//! Reads one JSX tag, whose attributes may hold JavaScript in braces.

pub(super) struct JsxTag<'a> {
    pub(super) name: &'a str,
    pub(super) is_end: bool,
    pub(super) is_empty: bool,
    pub(super) attributes: Vec<(&'a str, Value<'a>)>,
    pub(super) length: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Text(&'a str),
    /// What stands between braces.
    Code(&'a str),
}

impl<'a> JsxTag<'a> {
    /// `text` starts with `<`.
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let is_end = text.starts_with("</");
        let (name, mut rest) = split_name(&text[1 + usize::from(is_end)..]);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || name.contains(':') {
            return None;
        }
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix("/>").or(rest.strip_prefix('>')) {
                let length = text.len() - after.len();
                return Some(Self { name, is_end, is_empty: rest.starts_with('/'), attributes, length });
            }
            let (key, after) = split_name(rest);
            let value;
            (value, rest) = match after.trim_start().strip_prefix('=') {
                Some(written) if !key.is_empty() => split_value(written.trim_start())?,
                _ if key.is_empty() && after.starts_with('{') => split_value(after)?,
                _ if key.is_empty() => return None,
                _ => (Value::Text(""), after),
            };
            attributes.push((key, value));
        }
    }

    pub(super) fn get(&self, wanted: &str) -> Option<Value<'a>> {
        self.attributes.iter().find(|(key, _)| *key == wanted).map(|&(_, value)| value)
    }
}

impl<'a> Value<'a> {
    /// Code gives a number, or its first string, which is the path in `require("./a.png").default`.
    pub(super) fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Code(code) if code.trim().parse::<u32>().is_ok() => Some(code.trim()),
            Self::Code(code) => first_string(code),
        }
    }
}

pub(super) fn first_string(code: &str) -> Option<&str> {
    Some(split_string(&code[code.find(['"', '\'', '`'])?..])?.0)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.:".contains(c)).unwrap_or(text.len()))
}

fn split_value(text: &str) -> Option<(Value<'_>, &str)> {
    if !text.starts_with('{') {
        return split_string(text).map(|(string, rest)| (Value::Text(string), rest));
    }
    let (mut rest, mut depth) = (text, 0_usize);
    loop {
        rest = &rest[rest.find(['{', '}', '"', '\'', '`'])?..];
        match rest.as_bytes()[0] {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            // An apostrophe in the text of a nested element opens no string.
            _ => {
                let string = split_string(rest).filter(|(string, _)| rest.starts_with('`') || !string.contains('\n'));
                rest = string.map_or(&rest[1..], |(_, after)| after);
                continue;
            }
        }
        rest = &rest[1..];
        if depth == 0 {
            return Some((Value::Code(&text[1..text.len() - rest.len() - 1]), rest));
        }
    }
}

fn split_string(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    text[1..].split_once(quote)
}
