//! Reads the configuration, and reports each of its mistakes where it stands.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};
use toml::{Spanned, Value};

use super::patterns::{Patterns, pattern};
use super::{Config, Dialect, Forge, Game, GameSource, PageChoice};
use crate::diagnostic::{Diagnostic, FileId, Severity, Span, abridge, did_you_mean};
use crate::formula::identifier;
use crate::wiki::files::Location;
use crate::wiki::path::{is_picture, normal};
use crate::wiki::text::setting;
use crate::wiki::{Languages, decode, walk};

/// A game's pages are built once for each.
const MOST_VERSIONS: usize = 64;
/// Each has a menu and a search index of the whole wiki.
const MOST_TRANSLATIONS: usize = 64;

const KEYS: [&str; 21] = [
    "title",
    "logo",
    "accent",
    "history",
    "base_url",
    "old_url",
    "repository",
    "forge",
    "branch",
    "language",
    "translations",
    "dead_links",
    "content",
    "dialect",
    "pages",
    "copy",
    "exclude",
    "effort",
    "thousands",
    "sources",
    "games",
];
const SOURCE_KEYS: [&str; 4] = ["repository", "forge", "commit", "version"];
const GAME_KEYS: [&str; 2] = ["versions", "default"];

/// Of any type, so that one wrong value does not hide the next.
type Setting = Option<Spanned<Value>>;

#[derive(Deserialize)]
struct Settings {
    title: Setting,
    logo: Setting,
    accent: Setting,
    history: Setting,
    base_url: Setting,
    old_url: Setting,
    repository: Setting,
    forge: Setting,
    branch: Setting,
    language: Setting,
    #[serde(default)]
    translations: Vec<Spanned<Value>>,
    dead_links: Setting,
    content: Setting,
    dialect: Setting,
    pages: Setting,
    #[serde(default)]
    copy: Vec<Spanned<Value>>,
    #[serde(default)]
    exclude: Vec<Spanned<Value>>,
    effort: Setting,
    thousands: Setting,
    #[serde(default)]
    sources: BTreeMap<Spanned<String>, SourceSettings>,
    #[serde(default)]
    games: BTreeMap<Spanned<String>, GameSettings>,
}

#[derive(Deserialize)]
#[serde(expecting = "a section `[sources.NAME]`, with a `repository` and a `commit`")]
struct SourceSettings {
    repository: Setting,
    forge: Setting,
    commit: Setting,
    version: Setting,
}

#[derive(Deserialize)]
#[serde(expecting = "a section `[games.NAME]`, with a list of `versions`")]
struct GameSettings {
    #[serde(default)]
    versions: Vec<Spanned<Value>>,
    default: Setting,
}

impl Config {
    pub(in crate::wiki) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader { file, text, diagnostics };
        let settings = DeTable::parse(text).and_then(|table| {
            reader.check_keys(table.get_ref());
            Settings::deserialize(Deserializer::from(table))
        });
        match settings {
            Ok(settings) => reader.config(settings),
            Err(error) => {
                diagnostics.push(toml_error(file, text, 0, &error));
                Self::default()
            }
        }
    }

    /// The configuration of the wiki at `root`, for what must be known before it is loaded. Loading reports its errors.
    pub(crate) fn peek(root: &Path) -> Self {
        Self::saved(root, &mut Vec::new())
    }

    /// Whether `root` lacks its folder of pages, and no error in the configuration can be the reason.
    pub(crate) fn lacks_pages(root: &Path) -> bool {
        let mut found = Vec::new();
        !root.join(Self::saved(root, &mut found).content).is_dir() && !found.iter().any(Diagnostic::is_error)
    }

    fn saved(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let path = root.join("sourcedive.toml");
        let bytes = path
            .is_file()
            .then(|| Location::Disk(path.clone()).read(walk::LARGEST_TEXT, Span::default()).ok())
            .flatten();
        let text = bytes.and_then(|bytes| decode::unicode(&bytes).ok()).map(decode::composed);
        Self::parse(FileId::default(), &text.unwrap_or_default(), diagnostics)
    }

    pub(crate) fn is_revision(text: &str) -> bool {
        revision(text).is_ok()
    }

    /// Checks the address at which a site is published, and gives it a final `/`.
    pub(crate) fn parse_base_url(text: &str) -> Result<String, &'static str> {
        web_address(text).map(|address| format!("{address}/"))
    }
}

/// `offset` is where `text` starts in the file.
pub(in crate::wiki) fn toml_error(file: FileId, text: &str, offset: usize, error: &toml::de::Error) -> Diagnostic {
    let bytes = error.span().unwrap_or_default();
    let line = text[..text.floor_char_boundary(bytes.start)].matches('\n').count();
    let curly = text.lines().nth(line).is_some_and(|line| line.contains(['“', '”', '‘', '’']));
    Diagnostic::error(
        Span::new(file, offset + bytes.start..offset + bytes.end),
        format!("invalid TOML: {}", error.message()),
    )
    .maybe_help(curly.then(|| "write straight quotes (\") in place of curly ones".into()))
}

struct Reader<'a> {
    file: FileId,
    text: &'a str,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn config(&mut self, settings: Settings) -> Config {
        let default = Config::default();
        let repository = self.get("repository", &settings.repository, repository);
        let guess = repository.as_deref().map(Forge::of);
        let content = self.get("content", &settings.content, content).unwrap_or(default.content);
        let mut tags = vec![self.get("language", &settings.language, language).unwrap_or(default.language)];
        for value in &settings.translations {
            tags.extend(self.untrimmed("translations", value, |text| translation(text.trim(), &tags)));
        }
        let mut config = Config {
            title: self.get("title", &settings.title, words).unwrap_or(default.title),
            logo: self.get("logo", &settings.logo, logo).zip(settings.logo.as_ref().map(|value| self.span(value))),
            accent: self.get("accent", &settings.accent, colour),
            history: settings.history.and_then(|value| self.switch("history", &value)),
            base_url: self.get("base_url", &settings.base_url, Config::parse_base_url),
            old_url: self.get("old_url", &settings.old_url, Config::parse_base_url),
            repository,
            forge: self.get("forge", &settings.forge, forge).or(guess).unwrap_or_default(),
            branch: self.get("branch", &settings.branch, revision).unwrap_or(default.branch),
            language: tags[0].clone(),
            languages: Languages::new(&tags),
            dead_links: self.get("dead_links", &settings.dead_links, severity).unwrap_or(default.dead_links),
            pages: self.get("pages", &settings.pages, pages),
            copy: self.patterns("copy", &settings.copy, &content),
            exclude: self.patterns("exclude", &settings.exclude, &content),
            content,
            effort: self.get("effort", &settings.effort, effort).unwrap_or(default.effort),
            dialect: self.get("dialect", &settings.dialect, dialect).unwrap_or_default(),
            thousands: settings.thousands.and_then(|value| self.untrimmed("thousands", &value, thousands)),
            sources: BTreeMap::new(),
            games: BTreeMap::new(),
        };
        if config.old_url.is_none() && config.dialect == Dialect::GithubWiki {
            config.old_url = config.repository.as_ref().map(|it| format!("{}/wiki/", it.trim_end_matches(".wiki")));
        }
        for (name, game) in &settings.games {
            let game = self.game(name, game);
            config.games.extend(game.map(|game| (identifier(name.get_ref()), game)));
        }
        // `ivan` sorts before `ivan@0.59`, which inherits from it.
        for (name, source) in &settings.sources {
            let source = self.source(name, source, &config);
            config.sources.insert(name.get_ref().clone(), source);
        }
        config
    }

    /// Where it stands, if it is on.
    fn switch(&mut self, key: &str, value: &Spanned<Value>) -> Option<Span> {
        let (span, is_on) = (self.span(value), value.get_ref().as_bool());
        let mistake = || Diagnostic::error(span, format!("`{key}` must be `true` or `false`, without quotes"));
        self.diagnostics.extend(is_on.is_none().then(mistake));
        is_on?.then_some(span)
    }

    fn patterns(&mut self, key: &str, values: &[Spanned<Value>], content: &str) -> Patterns {
        let read = |value| self.untrimmed(key, value, |text| pattern(text.trim(), content));
        let lines: Vec<String> = values.iter().filter_map(read).collect();
        Patterns::new(lines.iter().map(String::as_str)).unwrap_or_else(|| {
            self.diagnostics.push(Diagnostic::error(self.span(&values[0]), format!("`{key}` has too many patterns")));
            Patterns::default()
        })
    }

    fn source(&mut self, name: &Spanned<String>, settings: &SourceSettings, config: &Config) -> GameSource {
        let is_listed = |label: &str| config.games.values().any(|game| game.versions.iter().any(|it| it == label));
        let parts = name.get_ref().split_once('@');
        let of_version = parts.filter(|(_, label)| is_listed(label));
        let base = of_version.and_then(|(base, _)| config.sources.get(base)).filter(|_| settings.repository.is_none());
        if settings.commit.is_none() || settings.repository.is_none() && base.is_none() {
            let message = format!("the source `{}` needs a `repository` and a `commit`", abridge(name.get_ref()));
            let unlisted = parts.filter(|_| of_version.is_none());
            let help = unlisted.map(|(_, label)| format!("no `[games.NAME]` lists the version `{}`", abridge(label)));
            self.diagnostics.push(Diagnostic::error(self.span(name), message).maybe_help(help));
        }
        let repository = self.get("repository", &settings.repository, repository);
        let repository = repository.or_else(|| Some(base?.repository.clone())).unwrap_or_default();
        let forge = self.get("forge", &settings.forge, forge).or(base.map(|base| base.forge));
        let commit = self.get("commit", &settings.commit, pin).unwrap_or_default();
        let version = self.get("version", &settings.version, words).or(of_version.map(|(_, label)| label.to_owned()));
        GameSource {
            forge: forge.unwrap_or_else(|| Forge::of(&repository)),
            version: version.unwrap_or_else(|| commit.chars().take(7).collect()),
            of_version: of_version.map(|(base, label)| (base.to_owned(), label.to_owned())),
            commit_span: settings.commit.as_ref().map(|commit| self.span(commit)).unwrap_or_default(),
            repository,
            commit,
        }
    }

    fn game(&mut self, name: &Spanned<String>, settings: &GameSettings) -> Option<Game> {
        let span = self.span(name);
        if !(1..=MOST_VERSIONS).contains(&settings.versions.len()) {
            let message = format!("the game `{}` needs from 1 to {MOST_VERSIONS} `versions`", abridge(name.get_ref()));
            let help = "list them oldest first, as in `versions = [\"0.50\", \"0.59\"]`";
            self.diagnostics.push(Diagnostic::error(span, message).help(help));
            return None;
        }
        let mut versions: Vec<String> = Vec::new();
        for value in &settings.versions {
            let label = self.untrimmed("versions", value, |text| version_label(text.trim(), &versions));
            versions.extend(label);
        }
        let listed = |text: &str| versions.iter().position(|it| it == text).ok_or("must be one of the `versions`");
        let default = self.get("default", &settings.default, listed).or(versions.len().checked_sub(1))?;
        Some(Game { versions, default })
    }

    fn get<T>(&mut self, key: &str, value: &Setting, read: impl Fn(&str) -> Result<T, &'static str>) -> Option<T> {
        self.untrimmed(key, value.as_ref()?, |text| read(text.trim()))
    }

    /// A number counts as the text that was typed, so version 0.50 keeps its zero.
    fn untrimmed<T>(
        &mut self,
        key: &str,
        value: &Spanned<Value>,
        read: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Option<T> {
        let text = match value.get_ref() {
            Value::String(text) => Ok(text.as_str()),
            Value::Integer(_) | Value::Float(_) => Ok(&self.text[value.span()]),
            _ => Err("must be text in quotes"),
        };
        let span = self.span(value);
        let report = |why| self.diagnostics.push(Diagnostic::error(span, format!("`{key}` {why}")));
        text.and_then(setting).and_then(read).map_err(report).ok()
    }

    /// Serde would stop at the first unknown key, and suggest nothing.
    fn check_keys(&mut self, table: &DeTable) {
        self.unknown_keys(table, &KEYS);
        for (key, known) in [("sources", &SOURCE_KEYS[..]), ("games", &GAME_KEYS)] {
            let sections = table.get(key).and_then(|value| value.get_ref().as_table());
            for section in sections.into_iter().flatten().filter_map(|(_, value)| value.get_ref().as_table()) {
                self.unknown_keys(section, known);
            }
        }
    }

    fn unknown_keys(&mut self, table: &DeTable, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
            let name = key.get_ref().as_ref();
            let help = if KEYS.contains(&name) {
                format!("move `{name}` above the first line that starts with `[`")
            } else {
                did_you_mean(name, known.iter().copied())
                    .unwrap_or_else(|| format!("the keys are {}", known.join(", ")))
            };
            let message = format!("unknown key `{}`", abridge(name));
            self.diagnostics.push(Diagnostic::error(self.span(key), message).help(help));
        }
    }

    fn span<T>(&self, value: &Spanned<T>) -> Span {
        Span::new(self.file, value.span())
    }
}

/// These end up in links, where `javascript:` would run and a password would show.
fn web_address(text: &str) -> Result<String, &'static str> {
    let address = text.trim().trim_end_matches('/');
    let parts = address.split_once("://").filter(|(scheme, _)| matches!(*scheme, "https" | "http"));
    let (scheme, rest) = parts.ok_or("must be a web address that starts with `https://` or `http://`")?;
    let user = rest.split('/').next().and_then(|host| host.rsplit_once('@')).map(|(user, _)| user);
    if user.is_some_and(|user| user.contains(':')) {
        Err("holds a password, which every page would show; remove all from `//` to the `@`")
    } else if address.contains(|c: char| c.is_whitespace() || c.is_control() || "?#\"<>\\".contains(c)) {
        Err("must be a web address without spaces, quotes, `?` or `#`")
    } else {
        // A user's name is no use to a reader, and may be a token.
        Ok(format!("{scheme}://{}", &rest[user.map_or(0, |user| user.len() + 1)..]))
    }
}

fn repository(text: &str) -> Result<String, &'static str> {
    web_address(text).map(|address| address.strip_suffix(".git").unwrap_or(&address).to_owned())
}

/// Only git can tell any other branch from a tag, which `drift` asks it to.
fn pin(text: &str) -> Result<String, &'static str> {
    let is_moving = ["main", "master", "HEAD", "@"].iter().any(|name| text.eq_ignore_ascii_case(name))
        || ["refs/heads/", "refs/remotes/", "heads/", "origin/"].iter().any(|branches| text.starts_with(branches));
    if is_moving {
        return Err("must be a commit's hash or a tag, since a branch moves away from the lines that are cited");
    }
    revision(text)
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

fn translation(text: &str, earlier: &[String]) -> Result<String, &'static str> {
    let tag = language(text).ok().filter(|tag| tag.len() <= 35 && !walk::is_device_name(tag));
    match tag.ok_or("must be language tags such as \"de\" or \"pt-BR\"")? {
        tag if tag.eq_ignore_ascii_case(&earlier[0]) => Err("must not list the wiki's own `language`"),
        tag if earlier.iter().any(|other| other.eq_ignore_ascii_case(&tag)) => Err("lists this language twice"),
        _ if earlier.len() > MOST_TRANSLATIONS => Err("may list at most 64 languages"),
        tag => Ok(tag),
    }
}

fn words(text: &str) -> Result<String, &'static str> {
    (!text.is_empty()).then(|| text.to_owned()).ok_or("must not be empty")
}

fn logo(text: &str) -> Result<String, &'static str> {
    let path = normal(&text.replace('\\', "/")).filter(|path| !text.contains("://") && is_picture(path));
    path.ok_or("must be a picture in the folder of pages, such as \"logo.png\"")
}

fn colour(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<u8>>>().as_deref() {
        Some(&[red, green, blue]) => Ok([red, green, blue].map(|digit| digit * 17)),
        Some(digits @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1])),
        _ => Err("must be a colour such as \"#1d7a3a\""),
    }
}

fn severity(text: &str) -> Result<Severity, &'static str> {
    match text {
        "error" => Ok(Severity::Error),
        "warn" => Ok(Severity::Warning),
        _ => Err("must be \"error\" or \"warn\""),
    }
}

fn forge(text: &str) -> Result<Forge, &'static str> {
    match text {
        "github" => Ok(Forge::GitHub),
        "gitlab" => Ok(Forge::GitLab),
        "gitea" | "forgejo" => Ok(Forge::Gitea),
        _ => Err("must be \"github\", \"gitlab\", \"gitea\" or \"forgejo\""),
    }
}

fn dialect(text: &str) -> Result<Dialect, &'static str> {
    match text {
        "obsidian" => Ok(Dialect::Obsidian),
        "github-wiki" => Ok(Dialect::GithubWiki),
        "docusaurus" => Ok(Dialect::Docusaurus),
        "mkdocs" => Ok(Dialect::MkDocs),
        "starlight" => Ok(Dialect::Starlight),
        _ => Err(
            "must be \"obsidian\", \"github-wiki\", \"mkdocs\", \"docusaurus\" or \"starlight\"; other Markdown needs none",
        ),
    }
}

fn pages(text: &str) -> Result<PageChoice, &'static str> {
    match text {
        "all" => Ok(PageChoice::All),
        "marked" => Ok(PageChoice::Marked),
        _ => Err("must be \"marked\" or \"all\""),
    }
}

fn effort(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|effort| (1..=1000).contains(effort)).ok_or("must be a whole number from 1 to 1000")
}

fn thousands(text: &str) -> Result<char, &'static str> {
    let mark = text.parse().ok().filter(|&mark| ", \u{a0}\u{2009}\u{202f}'’".contains(mark));
    mark.ok_or("must be a comma, a space or an apostrophe")
}

fn content(text: &str) -> Result<String, &'static str> {
    let names: Vec<&str> = text.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    let is_visible = |name: &&str| !name.starts_with('.') && !name.contains(|c: char| c.is_control() || c == ':');
    if text.is_empty() || text.starts_with(['/', '\\']) || !names.iter().all(is_visible) {
        Err("must be a folder inside the wiki, such as \"docs\", or \".\" for the wiki's own")
    } else if names.first() == Some(&"templates") {
        Err("cannot lie in `templates/`, which holds the theme")
    } else {
        Ok(names.join("/"))
    }
}

/// A label is part of the names of a folder and of data tables, on every system.
fn version_label(text: &str, earlier: &[String]) -> Result<String, &'static str> {
    let allowed = |c: char| c.is_alphanumeric() || " ._-+()".contains(c);
    if !(1..=40).contains(&text.chars().count()) || !text.chars().all(allowed) || text.ends_with('.') {
        Err("must be labels such as \"0.59\": up to 40 letters, digits, spaces and `._-+()`, with no final `.`")
    } else if earlier.iter().any(|other| other.to_lowercase() == text.to_lowercase()) {
        Err("lists this version twice")
    } else {
        Ok(text.to_owned())
    }
}
