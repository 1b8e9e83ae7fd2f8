//! The word lists in `templates/languages/`: the built-in ones, and a wiki's own over them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::config::toml_error;
use super::{Language, Loaded};
use crate::diagnostic::{Diagnostic, FileId, Span, abridge, did_you_mean};
use crate::words::{SINGULAR, Words, parts};

const BUILT_IN: [(&str, &str); 4] = [
    ("en", include_str!("../../templates/languages/en.toml")),
    ("de", include_str!("../../templates/languages/de.toml")),
    ("ja", include_str!("../../templates/languages/ja.toml")),
    ("zh", include_str!("../../templates/languages/zh.toml")),
];

/// The languages and scripts that are written from the right, for a tag whose lists name no direction.
const LANGUAGES_FROM_THE_RIGHT: &str = "ar arc ary arz azb ckb dv fa glk he iw ks mzn nqo pnb prs ps sd syr ug ur yi";
const SCRIPTS_FROM_THE_RIGHT: &str = "adlm arab hebr nkoo rohg syrc thaa";

/// A word is repeated on every page.
const LONGEST_TEXT: usize = 2_000;

/// By their keys, such as `search.label`.
type Texts = BTreeMap<String, String>;

impl Loaded {
    pub(crate) fn words(&self, language: &Language) -> &Arc<Words> {
        &self.words[language.number]
    }

    pub(crate) fn title(&self, language: &Language) -> String {
        self.words(language).fill("site.title", &[("title", &self.config.title)])
    }
}

/// The language of the list at this path under `templates/`, if it is one.
pub(super) fn tag_of(path: &str) -> Option<String> {
    Some(path.strip_prefix("languages/")?.to_lowercase().strip_suffix(".toml")?.replace('_', "-"))
}

/// The words of each of the wiki's languages. A list that none of them uses is still checked.
pub(super) fn read(wiki: &Loaded, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<Words>> {
    let built_in =
        |text| ListReader { file: FileId::default(), english: None, diagnostics: &mut Vec::new() }.list(text);
    let english = built_in(BUILT_IN[0].1);
    let own = BTreeMap::from_iter(wiki.templates.iter().filter_map(|(path, own)| {
        let reader = ListReader { file: own.file, english: Some(&english), diagnostics };
        Some((tag_of(path)?, reader.list(wiki.sources.text(own.file))))
    }));
    let lay_over = |texts: &mut Texts, list: &Texts| {
        texts.retain(|key, _| key.strip_suffix(SINGULAR).is_none_or(|plural| !list.contains_key(plural)));
        texts.extend(list.clone());
    };
    // A word of the wiki's own templates that a translation lacks is the original's.
    let tag = wiki.config.language.to_lowercase();
    let original = ends(&tag).filter_map(|end| own.get(&tag[..end])).flatten();
    let original = Texts::from_iter(original.filter(|it| is_own(it.0)).map(|(key, text)| (key.clone(), text.clone())));
    let words = |tag: &str| {
        let (mut texts, lower) = (english.clone(), tag.to_lowercase());
        own.get("en").into_iter().chain([&original]).for_each(|list| lay_over(&mut texts, list));
        texts.insert("language.name".to_owned(), tag.to_owned());
        texts.insert("language.direction".to_owned(), direction(&lower).to_owned());
        for end in ends(&lower) {
            let known = BUILT_IN.iter().find(|(known, _)| *known == &lower[..end]);
            let known = known.map(|&(tag, text)| if tag == "en" { english.clone() } else { built_in(text) });
            for list in known.iter().chain(own.get(&lower[..end])) {
                lay_over(&mut texts, list);
                if let Some((name, region)) = list.get("language.name").zip(tag.get(end + 1..)) {
                    texts.insert("language.name".to_owned(), format!("{name} ({region})"));
                }
            }
        }
        // A list may give its decimal mark alone, and `12,345,5` could not be read.
        if texts["number.decimal_mark"] == texts["number.thousands_mark"] {
            texts.insert("number.thousands_mark".to_owned(), "\u{a0}".to_owned());
        }
        Arc::new(Words::from(Vec::from_iter(texts)))
    };
    wiki.config.languages.iter().map(|language| words(&language.tag)).collect()
}

/// Of `de` in `de-at`, and then of the whole.
fn ends(tag: &str) -> impl Iterator<Item = usize> {
    tag.match_indices('-').map(|(at, _)| at).chain([tag.len()])
}

fn direction(tag: &str) -> &'static str {
    let mut subtags = tag.split('-');
    let (language, script) = (subtags.next(), subtags.next().filter(|subtag| subtag.len() == 4));
    let listed = if script.is_some() { SCRIPTS_FROM_THE_RIGHT } else { LANGUAGES_FROM_THE_RIGHT };
    if listed.split(' ').any(|known| Some(known) == script.or(language)) { "rtl" } else { "ltr" }
}

fn is_own(key: &str) -> bool {
    key.starts_with("own.")
}

struct ListReader<'a> {
    file: FileId,
    /// What a wiki's own list is held to.
    english: Option<&'a Texts>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl ListReader<'_> {
    fn list(mut self, text: &str) -> Texts {
        let mut texts = Texts::new();
        match DeTable::parse(text) {
            Ok(table) => self.table("", table.get_ref(), &mut texts),
            Err(error) => self.diagnostics.push(toml_error(self.file, text, 0, &error)),
        }
        texts
    }

    fn table(&mut self, prefix: &str, table: &DeTable, texts: &mut Texts) {
        for (name, value) in table {
            let (key, span) = (format!("{prefix}{}", name.get_ref()), Span::new(self.file, name.span()));
            match value.get_ref() {
                DeValue::Table(section) if prefix.is_empty() => self.table(&format!("{key}."), section, texts),
                _ => match self.word(&key, span, value) {
                    Ok(forms) => texts.extend(forms),
                    Err(diagnostic) => self.diagnostics.push(diagnostic),
                },
            }
        }
    }

    /// Its text, and its singular if it has one, each with its key.
    fn word(&self, key: &str, span: Span, value: &Spanned<DeValue>) -> Result<Vec<(String, String)>, Diagnostic> {
        if let Some(english) = self.english.filter(|english| !english.contains_key(key) && !is_own(key)) {
            let name = key.rsplit('.').next();
            let namesake = english.keys().find(|known| known.rsplit('.').next() == name);
            let namesake = namesake.and_then(|known| known.split_once('.'));
            let help = namesake.map(|(section, name)| format!("`{name}` belongs under `[{section}]`"));
            let help = help.or_else(|| did_you_mean(key, english.keys().map(String::as_str)));
            let usual = "`sourcedive theme languages/en.toml` copies the list, and your own words go under `[own]`";
            let error = Diagnostic::error(span, format!("there is no word `{}`", abridge(key)));
            return Err(error.help(help.unwrap_or_else(|| usual.to_owned())));
        }
        let forms = match value.get_ref() {
            DeValue::Table(forms) => match (forms.get("one"), forms.get("other"), forms.len()) {
                (Some(one), Some(other), 2) => vec![(SINGULAR, one), ("", other)],
                _ => {
                    return Err(Diagnostic::error(span, "a word with plurals has the two forms `one` and `other`")
                        .help("where a language has more, choose words that fit any count, as in \"Pages: {count}\""));
                }
            },
            _ => vec![("", value)],
        };
        let form = |(ending, value): (&str, &Spanned<DeValue>)| {
            let span = Span::new(self.file, value.span());
            let text = value.get_ref().as_str().ok_or_else(|| Diagnostic::error(span, "a word is a text in quotes"))?;
            self.check(key, text, ending == SINGULAR, span).map(|()| ([key, ending].concat(), text.to_owned()))
        };
        forms.into_iter().map(form).collect()
    }

    fn check(&self, key: &str, text: &str, is_singular: bool, span: Span) -> Result<(), Diagnostic> {
        let Some(english) = self.english else { return Ok(()) };
        let refuse = |message: &str| Err(Diagnostic::error(span, message));
        let is_mark = text.chars().count() == 1 && !text.contains(char::is_alphanumeric);
        match key {
            _ if text.len() > LONGEST_TEXT => return refuse(&format!("a word has at most {LONGEST_TEXT} bytes")),
            _ if text.is_empty() => return refuse("this word is empty; leave its line out to keep the usual one"),
            _ if text.contains(char::is_control) => return refuse("a word is one line, without control characters"),
            "language.direction" if !["ltr", "rtl"].contains(&text) => {
                return refuse("the direction is \"ltr\", or \"rtl\" for a language that is written from the right");
            }
            "number.decimal_mark" | "number.thousands_mark" if !is_mark => {
                return refuse("a number's mark is one character, such as \",\"");
            }
            _ => {}
        }
        let Some(model) = english.get(key) else { return Ok(()) };
        let [found, wanted] = [text, model].map(|text| BTreeSet::from_iter(parts(text).filter_map(|part| part.1)));
        // A reason is a diagnostic, which is always English, and the site's title is the original's.
        let is_optional = |name| name == "reason" || key == "site.title" || is_singular && name == "count";
        let lacking = wanted.difference(&found).find(|&&name| !is_optional(name));
        let message = match (found.difference(&wanted).next(), lacking) {
            (Some(name), _) => format!("`{key}` has no placeholder `{{{}}}`", abridge(name)),
            (None, Some(name)) => format!("this text leaves out `{{{name}}}`"),
            (None, None) => return Ok(()),
        };
        Err(Diagnostic::error(span, message).help(format!("in English it is \"{model}\"")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::NOTATION;

    #[test]
    fn each_built_in_list_has_every_word_with_its_placeholders() {
        let (file, diagnostics) = (FileId::default(), &mut Vec::new());
        let english = ListReader { file, english: None, diagnostics }.list(BUILT_IN[0].1);
        for (tag, text) in BUILT_IN {
            let texts = ListReader { file, english: Some(&english), diagnostics }.list(text);
            let lacking = english.keys().filter(|key| !key.ends_with(SINGULAR) && !texts.contains_key(*key));
            assert_eq!((Vec::from_iter(lacking), &diagnostics[..]), (Vec::new(), &[][..]), "{tag}");
        }
        let of_results = english.iter().filter(|(key, _)| key.starts_with("number.") || key.starts_with("result."));
        let of_results = BTreeMap::from_iter(of_results.map(|(key, text)| (key.as_str(), text.as_str())));
        assert_eq!(of_results, BTreeMap::from(NOTATION));
    }

    #[test]
    fn a_script_in_the_tag_outweighs_the_language() {
        let tags = ["fa", "ar-eg", "he", "az-arab", "ug-latn", "az", "fan"];
        assert_eq!(tags.map(direction), ["rtl", "rtl", "rtl", "rtl", "ltr", "ltr", "ltr"]);
    }
}
