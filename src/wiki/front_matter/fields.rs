//! The keys of front matter, read from YAML or TOML in any letter case.

use std::collections::HashSet;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, MergeKeyPolicy, MessageFormatter, NonFiniteFloatPolicy, UserMessageFormatter};

use super::value::{Placed, Toml, Value, Yaml};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::wiki::config::toml_error;

/// The keys that always have a meaning. Their values are checked later, so that one mistake does not hide the next.
#[derive(Default, Deserialize)]
#[serde(default, bound = "V: Placed")]
pub(super) struct Fields<V> {
    pub(super) title: V,
    pub(super) description: V,
    pub(super) order: V,
    pub(super) categories: V,
    pub(super) aliases: V,
    pub(super) spoiler: V,
    pub(super) draft: V,
}

pub(super) const FIELDS: [&str; 7] = ["title", "description", "order", "categories", "aliases", "spoiler", "draft"];

/// All the keys of one front matter.
#[derive(Default)]
pub(super) struct Keys<V> {
    pub(super) fields: Fields<V>,
    pub(super) others: Vec<(Value, Value)>,
    /// Keys that were given before.
    pub(super) repeated: Vec<Value>,
}

/// `offset` is where `block` starts in the file.
pub(super) fn toml(file: FileId, block: &str, offset: usize) -> Result<Keys<Toml>, Diagnostic> {
    let keys = toml::Deserializer::parse(block).and_then(|table| table.deserialize_any(Sorter::new(block, ())));
    keys.map_err(|error| toml_error(file, block, offset, &error))
}

pub(super) fn yaml(file: FileId, block: &str, offset: usize) -> Result<Keys<Yaml>, Diagnostic> {
    let options = || {
        serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::PassThrough,
            merge_keys: MergeKeyPolicy::AsOrdinary,
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
            ignore_binary_tag_for_string: true,
            with_snippet: false,
            // References could otherwise multiply a few lines into gigabytes.
            budget: serde_saphyr::budget! { max_depth: 32, max_total_scalar_bytes: 2 << 20 },
        }
    };
    let read = |yaml: serde_saphyr::Deserializer| yaml.deserialize_any(Sorter::new(block, ()));
    serde_saphyr::with_deserializer_from_str_with_options(block, options(), read).map_err(|error| {
        let characters = error.location().map_or(0, |location| location.span().offset() as usize);
        let block_end = block.trim_end().len();
        let start = offset + block.char_indices().nth(characters).map_or(block_end, |(at, _)| at.min(block_end));
        let span = Span::new(file, start..start + 1);
        if error.budget_breach().is_some() {
            Diagnostic::error(span, "this front matter nests or repeats too much")
        } else if serde_saphyr::from_str_with_options::<Yaml>(block, options()).is_ok() {
            Diagnostic::error(span, "front matter must be lines of `key: value`").help("put a space after the colon")
        } else {
            Diagnostic::error(span, format!("invalid YAML: {}", UserMessageFormatter.format_message(&error)))
                .help("indent with spaces, and quote a value that holds `: ` or starts with a sign such as `[` or `*`")
        }
    })
}

/// Hands the keys of [`Fields`] to serde in lower case, and keeps the others with their places.
struct Sorter<'a, V, A> {
    block: &'a str,
    map: A,
    seen: HashSet<String>,
    keys: Keys<V>,
}

impl<'a, V: Placed, A> Sorter<'a, V, A> {
    fn new(block: &'a str, map: A) -> Self {
        Self { block, map, seen: HashSet::new(), keys: Keys::default() }
    }
}

impl<'de, V: Placed> Visitor<'de> for Sorter<'_, V, ()> {
    type Value = Keys<V>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys and values")
    }

    fn visit_unit<E>(self) -> Result<Keys<V>, E> {
        Ok(self.keys)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Keys<V>, A::Error> {
        let mut sorter = Sorter::<V, A>::new(self.block, map);
        let fields = Fields::deserialize(MapAccessDeserializer::new(&mut sorter))?;
        Ok(Keys { fields, ..sorter.keys })
    }
}

impl<'de, V: Placed, A: MapAccess<'de>> MapAccess<'de> for Sorter<'_, V, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<V>()? {
            let key: Value = key.into();
            let name = key.text(self.block).unwrap_or_default().to_lowercase();
            if !self.seen.insert(name.clone()) {
                self.map.next_value::<V>()?;
                self.keys.repeated.push(key);
            } else if FIELDS.contains(&name.as_str()) {
                return seed.deserialize(name.into_deserializer()).map(Some);
            } else {
                self.keys.others.push((key, self.map.next_value::<V>()?.into()));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
