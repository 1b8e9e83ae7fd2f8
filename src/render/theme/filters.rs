//! How a template gets a word or a number in its page's language: `{{ "list.pages" | word(count=3) }}`.

use std::sync::Arc;

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use crate::diagnostic::{abridge, did_you_mean};
use crate::words::{Words, fill, parts};

pub(super) fn register(tera: &mut Tera, words: &Arc<Words>) {
    let (for_words, for_numbers) = (words.clone(), words.clone());
    tera.register_filter("word", move |key: &str, values: Kwargs, state: &State| word(&for_words, key, &values, state));
    tera.register_filter("number", move |number: Value, _: Kwargs, _: &State| {
        for_numbers.number(&number.to_string()).into_owned()
    });
}

/// The list's text is always escaped. A value is too, unless it is markup that the template has made.
fn word(words: &Words, key: &str, values: &Kwargs, state: &State) -> TeraResult<Value> {
    let has_markup = values.iter().any(|(_, value)| value.is_safe());
    let text = |value: &Value| if has_markup { state.escape_if_needed(value) } else { Ok(value.to_string()) };
    let texts = values.iter().map(|(name, value)| Ok((name.as_str().unwrap_or_default(), text(value)?)));
    let texts = texts.collect::<TeraResult<Vec<_>>>()?;
    let values = Vec::from_iter(texts.iter().map(|(name, text)| (*name, text.as_str())));
    let Some(pattern) = words.pattern(key, &values) else {
        let help = did_you_mean(key, words.texts().iter().map(|(key, _)| key.as_str()));
        let help = help.unwrap_or_else(|| "`templates/languages/` has the lists".to_owned());
        return Err(Error::message(format!("there is no word `{}`; {help}", abridge(key))));
    };
    if let Some(name) = parts(pattern).filter_map(|part| part.1).find(|name| values.iter().all(|it| it.0 != *name)) {
        return Err(Error::message(format!("the word `{key}` needs a value, as in `word({name}=…)`")));
    }
    Ok(if has_markup {
        Value::safe_string(&fill(&state.escape(pattern)?, &values))
    } else {
        fill(pattern, &values).into()
    })
}
