//! The theme: the built-in `templates/`, over which a wiki lays its own files one by one.

mod filters;
mod limits;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use sourcedive_engine::hash::content_hash;
use tera::{Context, ErrorKind, Tera};

use super::Sink;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::render::browser_data::module_script;
use crate::wiki::links::encode;
use crate::wiki::{Language, Languages, Loaded, ThemeFile};
use crate::words::Words;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Where the theme's files are in the site.
const FOLDER: &str = "special/theme";
const SCRIPT: &str = "site.js";

/// Depends only on the wiki's `templates/`, on a language and on the variable `site`. Rendering does not change it.
pub(crate) struct Theme {
    tera: Tera,
    pub(super) words: Arc<Words>,
    /// The file and the text of each template that is the wiki's own.
    own: BTreeMap<String, (FileId, String)>,
    /// The style sheet, the scripts and the static files, by their path under [`FOLDER`].
    assets: BTreeMap<String, Vec<u8>>,
}

impl Theme {
    /// `site` is the template variable of that name.
    pub(crate) fn load(wiki: &Loaded, site: tera::Value, language: &Language) -> Result<Self, Diagnostic> {
        let files = Files::of(&wiki.templates);
        let own = wiki.templates.iter().filter(|(path, _)| is_template(path));
        let own = own.map(|(path, own)| (path.clone(), (own.file, text(&own.bytes)))).collect();
        let words = wiki.words(language).clone();
        let mut assets = files.assets(&wiki.config.languages, language, &words);
        let address =
            |path: &str, bytes: &[u8]| format!("{FOLDER}/{}?v={:08x}", encode(path), content_hash(bytes) as u32);
        let mut addresses =
            BTreeMap::from_iter(assets.iter().map(|(path, bytes)| (path.clone(), address(path, bytes))));
        // A translation shares every file with the original but the script that holds its words.
        if !language.is_original() {
            let (path, script) = (format!("site.{}.js", language.tag), assets.remove(SCRIPT).unwrap_or_default());
            addresses.insert(SCRIPT.to_owned(), address(&path, &script));
            assets = BTreeMap::from([(path, script)]);
        }
        let mut theme = Self { tera: Tera::new(), words, own, assets };
        filters::register(&mut theme.tera, &theme.words);
        theme.tera.global_context().insert_value("assets", addresses.into());
        theme.tera.global_context().insert_value("site", site);
        theme.tera.register_function("range", limits::range);
        theme.tera.add_raw_templates(files.templates()).map_err(|error| theme.diagnostic(&error))?;
        Ok(theme)
    }

    pub(super) fn render(&self, template: &str, context: &Context) -> Result<String, Diagnostic> {
        // The built-in templates call no `range`, and write what they are given once.
        let render = if self.own.is_empty() { Tera::render } else { limits::render };
        render(&self.tera, template, context).map_err(|error| self.diagnostic(&error))
    }

    pub(crate) fn write_assets(&self, sink: Sink) {
        for (path, bytes) in &self.assets {
            sink(&format!("{FOLDER}/{path}"), bytes.clone());
        }
    }

    pub(super) fn asset(&self, output: &str) -> Option<&[u8]> {
        self.assets.get(output.strip_prefix(FOLDER)?.strip_prefix('/')?).map(Vec::as_slice)
    }

    /// Points into the wiki's own template, since only that can be mended.
    fn diagnostic(&self, error: &tera::Error) -> Diagnostic {
        if let ErrorKind::Msg(report) = error.kind()
            && let Some(diagnostic) = self.first_reported(report)
        {
            return diagnostic;
        }
        let (message, template, bytes) = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                (report.message().to_owned(), report.filename(), report.span().range.clone())
            }
            ErrorKind::MissingParent { current: name, .. }
            | ErrorKind::CircularExtend { tpl: name, .. }
            | ErrorKind::CircularInclude { tpl: name, .. } => (error.to_string(), name.as_str(), 0..0),
            _ => (error.to_string(), "", 0..0),
        };
        if let Some((file, _)) = self.own.get(template) {
            return Diagnostic::error(Span::new(*file, bytes), message);
        }
        // Tera names no place, so the likeliest one does: a template that the message names, or else one with a loop.
        let suspect =
            self.own.iter().min_by_key(|(path, (_, text))| (!message.contains(*path), !text.contains("endfor")));
        let file = suspect.map_or(FileId::default(), |(_, (file, _))| *file);
        let diagnostic = Diagnostic::error(Span::new(file, 0..0), message);
        if template.is_empty() { diagnostic } else { diagnostic.note(format!("in the built-in template {template}")) }
    }

    /// Tera gives unknown filters and includes only as text: `error: ...`, then `--> name:line:column`.
    fn first_reported(&self, report: &str) -> Option<Diagnostic> {
        let mut lines = report.lines();
        let message = lines.next()?.strip_prefix("error: ")?;
        let mut place = lines.next()?.trim().strip_prefix("--> ")?.rsplitn(3, ':');
        let (column, line): (usize, usize) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
        let (file, text) = self.own.get(place.next()?)?;
        let line_start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let start = line_start + text[line_start..].char_indices().nth(column.checked_sub(1)?)?.0;
        Some(Diagnostic::error(Span::new(*file, start..start), message))
    }
}

/// By their paths under `templates/`, in order.
pub(crate) fn built_in_files() -> Vec<(&'static str, &'static [u8])> {
    let (mut files, mut folders) = (Vec::new(), vec![&BUILT_IN]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents()))));
    }
    files.sort_unstable();
    files
}

/// Paths under `templates/` with their contents. What a wiki adds comes last, so that its styles win.
struct Files<'a>(Vec<(&'a str, &'a [u8])>);

impl<'a> Files<'a> {
    fn of(overrides: &'a BTreeMap<String, ThemeFile>) -> Self {
        let mut files: Vec<(&str, &[u8])> = built_in_files();
        for (path, own) in overrides {
            match files.iter_mut().find(|(built_in, _)| built_in == path) {
                Some(replaced) => replaced.1 = &own.bytes,
                None => files.push((path, &own.bytes)),
            }
        }
        Self(files)
    }

    fn templates(&self) -> impl Iterator<Item = (&'a str, String)> {
        self.0.iter().filter(|(path, _)| is_template(path)).map(|&(path, bytes)| (path, text(bytes)))
    }

    fn assets(&self, languages: &Languages, language: &Language, words: &Words) -> BTreeMap<String, Vec<u8>> {
        let statics = self.0.iter().filter(|(path, _)| path.starts_with("static/"));
        let mut assets: BTreeMap<_, _> = statics.map(|&(path, bytes)| (path.to_owned(), bytes.to_vec())).collect();
        let engine =
            module_script(&text(&self.joined("scripts/engine/", ".js")), self.get("scripts/engine/engine.wasm.gz"));
        assets.insert("engine.js".into(), engine.into_bytes());
        assets.insert("site.css".into(), self.joined("styles/", ".css"));
        let folders = self.0.iter().filter_map(|(path, _)| Some(path.strip_prefix("scripts/")?.split_once('/')?.0));
        for name in folders.filter(|&name| name != "engine").collect::<BTreeSet<_>>() {
            assets.insert(format!("{name}.js"), self.joined(&format!("scripts/{name}/"), ".js"));
        }
        let folders = Vec::from_iter(languages[1..].iter().map(|it| &it.folder));
        let data = serde_json::json!({ "languageFolder": language.folder, "translationFolders": folders, "wordList": words.texts() });
        let list = format!("Object.assign((window.sourcedive ??= {{}}), {data});\n");
        assets.entry(SCRIPT.to_owned()).or_default().splice(0..0, list.into_bytes());
        assets
    }

    fn get(&self, wanted: &str) -> &'a [u8] {
        self.0.iter().find(|(path, _)| *path == wanted).expect("the built-in theme has this file").1
    }

    fn joined(&self, folder: &str, extension: &str) -> Vec<u8> {
        let parts = self.0.iter().filter(|(path, _)| path.starts_with(folder) && path.ends_with(extension));
        parts.map(|(_, bytes)| text(bytes)).collect::<Vec<_>>().join("\n").into_bytes()
    }
}

fn is_template(path: &str) -> bool {
    !path.starts_with("static/") && (path.ends_with(".html") || path.ends_with(".xml"))
}

/// Git may have given the built-in files CRLF, which must not reach the output.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}
