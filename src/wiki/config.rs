//! `sourcedive.toml`.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::setting;
use crate::diagnostic::{Diagnostic, FileId, Severity, Span, abridge, did_you_mean};

#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(crate) title: String,
    /// Ends with `/`.
    pub(crate) base_url: Option<String>,
    /// The web address of the wiki's repository, without a final `/` or `.git`.
    pub(crate) repository: Option<String>,
    pub(crate) branch: String,
    pub(crate) language: String,
    pub(crate) dead_links: Severity,
    pub(crate) sources: BTreeMap<String, GameSource>,
}

/// A game's code, pinned by `[sources.NAME]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSource {
    /// A web address, without a final `/` or `.git`.
    pub(crate) repository: String,
    pub(crate) commit: String,
    /// The name that players know, or else the start of the commit.
    pub(crate) version: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            title: "Wiki".into(),
            base_url: None,
            repository: None,
            branch: "main".into(),
            language: "en".into(),
            dead_links: Severity::Error,
            sources: BTreeMap::new(),
        }
    }
}

impl Config {
    pub(super) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader { file, diagnostics };
        match DeTable::parse(text) {
            Ok(table) => reader.config(table.get_ref()),
            Err(error) => {
                diagnostics.push(toml_problem(file, text, 0, &error));
                Self::default()
            }
        }
    }

    /// Checks the address at which a site is published, and gives it a final `/`.
    pub(crate) fn parse_base_url(text: &str) -> Result<String, &'static str> {
        web_address(text).map(|address| format!("{address}/"))
    }
}

/// `offset` is where `text` starts in the file.
pub(super) fn toml_problem(file: FileId, text: &str, offset: usize, error: &toml::de::Error) -> Diagnostic {
    let bytes = error.span().unwrap_or_default();
    let line = text[..text.floor_char_boundary(bytes.start)].matches('\n').count();
    let curly = text.lines().nth(line).is_some_and(|line| line.contains(['“', '”', '‘', '’']));
    Diagnostic::error(
        Span::new(file, offset + bytes.start..offset + bytes.end),
        format!("invalid TOML: {}", error.message()),
    )
    .maybe_help(curly.then(|| "write straight quotes (\") in place of curly ones".into()))
}

/// These end up in links, where `javascript:` would run.
fn web_address(text: &str) -> Result<&str, &'static str> {
    let address = text.trim().trim_end_matches('/');
    let rest = address.strip_prefix("https://").or_else(|| address.strip_prefix("http://"));
    if rest.is_none() {
        Err("must be a web address that starts with `https://` or `http://`")
    } else if address.contains(|c: char| c.is_whitespace() || c.is_control() || "?#\"<>\\".contains(c)) {
        Err("must be a web address without spaces, quotes, `?` or `#`")
    } else {
        Ok(address)
    }
}

fn repository(text: &str) -> Result<String, &'static str> {
    web_address(text).map(|address| address.strip_suffix(".git").unwrap_or(address).to_owned())
}

fn revision(text: &str) -> Result<String, &'static str> {
    let allowed = |c: char| c.is_alphanumeric() || "._-/+@".contains(c);
    let valid = !text.is_empty() && !text.starts_with('-') && !text.contains("..") && text.chars().all(allowed);
    valid.then(|| text.to_owned()).ok_or("must be the name of a git commit, tag or branch")
}

fn language(text: &str) -> Result<String, &'static str> {
    let valid = text.split(['-', '_']).all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric()))
        && text.split(['-', '_']).next().is_some_and(|first| (2..=3).contains(&first.len()));
    valid.then(|| text.replace('_', "-")).ok_or("must be a language tag such as \"en\" or \"pt-BR\"")
}

fn severity(text: &str) -> Result<Severity, &'static str> {
    match text {
        "error" => Ok(Severity::Error),
        "warn" => Ok(Severity::Warning),
        _ => Err("must be \"error\" or \"warn\""),
    }
}

fn words(text: &str) -> Result<String, &'static str> {
    (!text.is_empty()).then(|| text.to_owned()).ok_or("must not be empty")
}

type Entry<'a> = (&'a Spanned<toml::de::DeString<'a>>, &'a Spanned<DeValue<'a>>);

struct Reader<'a> {
    file: FileId,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    const KEYS: [&'static str; 7] = ["title", "base_url", "repository", "branch", "language", "dead_links", "sources"];

    fn config(&mut self, table: &DeTable) -> Config {
        let mut config = Config::default();
        for entry in table {
            match entry.0.get_ref().as_ref() {
                "title" => self.set(&mut config.title, entry, words),
                "base_url" => self.set(&mut config.base_url, entry, |text| Config::parse_base_url(text).map(Some)),
                "repository" => self.set(&mut config.repository, entry, |text| repository(text).map(Some)),
                "branch" => self.set(&mut config.branch, entry, revision),
                "language" => self.set(&mut config.language, entry, language),
                "dead_links" => self.set(&mut config.dead_links, entry, severity),
                "sources" => {
                    for source in self.section(entry).into_iter().flatten() {
                        config.sources.insert(source.0.get_ref().to_string(), self.source(source));
                    }
                }
                _ => self.unknown(entry, &Self::KEYS),
            }
        }
        config
    }

    fn source(&mut self, named: Entry) -> GameSource {
        let mut source = GameSource::default();
        let Some(table) = self.section(named) else { return source };
        let before = self.diagnostics.len();
        for entry in table {
            match entry.0.get_ref().as_ref() {
                "repository" => self.set(&mut source.repository, entry, repository),
                "commit" => self.set(&mut source.commit, entry, revision),
                "version" => self.set(&mut source.version, entry, words),
                _ => self.unknown(entry, &["repository", "commit", "version"]),
            }
        }
        if self.diagnostics.len() == before && (source.repository.is_empty() || source.commit.is_empty()) {
            let message = format!("the source `{}` needs a `repository` and a `commit`", abridge(named.0.get_ref()));
            self.diagnostics.push(Diagnostic::error(Span::new(self.file, named.0.span()), message));
        }
        if source.version.is_empty() {
            source.version = source.commit.chars().take(7).collect();
        }
        source
    }

    fn section<'a>(&mut self, (key, value): Entry<'a>) -> Option<&'a DeTable<'a>> {
        let table = value.get_ref().as_table();
        if table.is_none() {
            let diagnostic = Diagnostic::error(Span::new(self.file, key.span()), "each source is a section of its own");
            self.diagnostics.push(diagnostic.help("write `[sources.NAME]`, then `repository`, `commit` and `version`"));
        }
        table
    }

    fn set<T>(&mut self, field: &mut T, (key, value): Entry, read: impl Fn(&str) -> Result<T, &'static str>) {
        let text = value.get_ref().as_str().ok_or("must be text in quotes");
        match text.and_then(setting).and_then(|text| read(text.trim())) {
            Ok(value) => *field = value,
            Err(why) => {
                let message = format!("`{}` {why}", key.get_ref());
                self.diagnostics.push(Diagnostic::error(Span::new(self.file, value.span()), message));
            }
        }
    }

    fn unknown(&mut self, (key, _): Entry, known: &[&str]) {
        let name = key.get_ref().as_ref();
        let help = if Self::KEYS.contains(&name) {
            format!("move `{name}` above the first `[sources.NAME]` line")
        } else {
            did_you_mean(name, known.iter().copied()).unwrap_or_else(|| format!("the keys are {}", known.join(", ")))
        };
        let diagnostic =
            Diagnostic::error(Span::new(self.file, key.span()), format!("unknown key `{}`", abridge(name)));
        self.diagnostics.push(diagnostic.help(help));
    }
}
