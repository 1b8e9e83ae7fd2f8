//! A value of any type, from YAML or TOML, with its place and its text as it was typed.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

#[derive(Default)]
pub(in crate::wiki) struct Value {
    /// Within the front matter.
    pub(in crate::wiki) bytes: Range<usize>,
    pub(in crate::wiki) kind: Kind,
}

#[derive(Default)]
pub(in crate::wiki) enum Kind {
    /// The key is not there.
    #[default]
    Absent,
    Text(String),
    /// A number, a bool, a date or nothing. Its text is read from the file, where version 0.50 still has its zero.
    Bare,
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// `block` is the text of the front matter.
    pub(in crate::wiki) fn text<'a>(&'a self, block: &'a str) -> Option<&'a str> {
        match &self.kind {
            Kind::Absent => Some(""),
            Kind::Text(text) => Some(text.trim()),
            Kind::Bare => Some(block.get(self.bytes.clone()).map(str::trim).filter(|text| *text != "~").unwrap_or("")),
            Kind::List(_) | Kind::Map(_) => None,
        }
    }

    /// One value counts as a list of one.
    pub(in crate::wiki) fn items(&self) -> &[Value] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// A number stays text unless it prints as it was typed.
    pub(in crate::wiki) fn json(&self, block: &str) -> Json {
        let text = |value: &Value| value.text(block).unwrap_or_default().to_owned();
        match &self.kind {
            Kind::Text(text) => text.as_str().into(),
            Kind::Absent | Kind::Bare => match text(self) {
                typed if typed.is_empty() => Json::Null,
                typed => typed.parse().ok().filter(|value: &Json| format!("{value}") == typed).unwrap_or(typed.into()),
            },
            Kind::List(items) => items.iter().map(|item| item.json(block)).collect(),
            Kind::Map(entries) => {
                let mut map: Json = entries.iter().map(|(key, value)| (text(key), value.json(block))).collect();
                map.sort_all_objects();
                map
            }
        }
    }
}

/// A value as one of the two formats gives it. Each has its own way to ask for a place.
pub(in crate::wiki) trait Placed: for<'de> Deserialize<'de> + Into<Value> + Default {
    /// Of a map inside the value.
    type Key: for<'de> Deserialize<'de> + Into<Value>;
}

#[derive(Default, Deserialize)]
#[serde(from = "serde_saphyr::Spanned<Any<Yaml>>")]
pub(in crate::wiki) struct Yaml(Value);

#[derive(Default, Deserialize)]
#[serde(from = "toml::Spanned<Any<Toml>>")]
pub(in crate::wiki) struct Toml(Value);

impl Placed for Yaml {
    type Key = Self;
}

impl Placed for Toml {
    type Key = String;
}

impl From<serde_saphyr::Spanned<Any<Self>>> for Yaml {
    fn from(spanned: serde_saphyr::Spanned<Any<Self>>) -> Self {
        let span = spanned.defined.span();
        let (start, length) = (span.byte_offset().unwrap_or(0) as usize, span.byte_len().unwrap_or(0) as usize);
        Self(Value { bytes: start..start + length, kind: spanned.value.0 })
    }
}

impl From<toml::Spanned<Any<Self>>> for Toml {
    fn from(spanned: toml::Spanned<Any<Self>>) -> Self {
        Self(Value { bytes: spanned.span(), kind: spanned.into_inner().0 })
    }
}

impl From<Yaml> for Value {
    fn from(yaml: Yaml) -> Self {
        yaml.0
    }
}

impl From<Toml> for Value {
    fn from(toml: Toml) -> Self {
        toml.0
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self { bytes: 0..0, kind: Kind::Text(text) }
    }
}

/// An untagged enum would do, but serde reads those through a buffer that loses places.
struct Any<V>(Kind, PhantomData<V>);

impl<'de, V: Placed> Deserialize<'de> for Any<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(deserializer.deserialize_any(Self(Kind::Absent, PhantomData))?, PhantomData))
    }
}

macro_rules! bare {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<Kind, E> { Ok(Kind::Bare) })*
    };
}

impl<'de, V: Placed> Visitor<'de> for Any<V> {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    bare!(visit_unit(), visit_bool(bool), visit_f64(f64));
    bare!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E>(self, text: &str) -> Result<Kind, E> {
        Ok(Kind::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Kind, A::Error> {
        let items = std::iter::from_fn(|| items.next_element::<V>().transpose());
        items.map(|item| item.map(V::into)).collect::<Result<_, _>>().map(Kind::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Kind, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<V::Key>()? {
            let key: Value = key.into();
            // Serde has no dates, so TOML gives one as a map with this key.
            if key.text("") == Some("$__toml_private_datetime") {
                map.next_value::<serde::de::IgnoredAny>()?;
                return Ok(Kind::Bare);
            }
            entries.push((key, map.next_value::<V>()?.into()));
        }
        Ok(Kind::Map(entries))
    }
}
