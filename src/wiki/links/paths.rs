//! Finds the file that a path names.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::names::fold_path;
use super::{LinkError, Origin, href};
use crate::diagnostic::FileId;
use crate::wiki::markdown::Include;
use crate::wiki::page::{game_of, is_markdown};
use crate::wiki::path::{file_name, folder_of, normal, stem, unnumbered, within};
use crate::wiki::routes::{Page, PageId, Routes, Target};
use crate::wiki::{Config, Dialect, Loaded, PageFile};

pub(super) struct Paths<'w> {
    wiki: &'w Loaded,
    routes: &'w Routes,
    /// The paths of pages, assets and folders by their last part in lower case, which few wikis need.
    by_name: OnceLock<FxHashMap<String, Vec<&'w str>>>,
    /// The same by a folded last part, which for a page also goes without its extension. Only dialects need it.
    by_folded_name: OnceLock<FxHashMap<String, Vec<&'w str>>>,
    unnumbered: OnceLock<FxHashMap<String, &'w str>>,
    /// Every Markdown and HTML file, also those that make no page, by its language and its shared path.
    files: OnceLock<FxHashMap<(usize, String), FileId>>,
    /// The files that make no page, by a folded name without its extension.
    parts: OnceLock<FxHashMap<String, Vec<&'w str>>>,
}

impl<'w> Paths<'w> {
    pub(super) fn new(wiki: &'w Loaded, routes: &'w Routes) -> Self {
        let (by_name, by_folded_name, unnumbered, files, parts) = Default::default();
        Self { wiki, routes, by_name, by_folded_name, unnumbered, files, parts }
    }

    pub(super) fn find(&self, origin: Origin, written: &str) -> Result<Target, LinkError> {
        let paths = readings(&self.wiki.config, origin.file.folder(), written);
        let found = paths.iter().flatten().find_map(|path| self.get(path, origin));
        found.or_else(|| self.find_as_dialect(origin, written)).ok_or_else(|| missing(paths))
    }

    /// The anchor that an alias of `page` leads to, where the link names the page by that alias.
    pub(super) fn anchor_of_alias(&self, origin: Origin, written: &str, page: Target) -> Option<String> {
        let aliases = self.routes.translations(page).filter_map(|it| self.routes.page(it)).flat_map(|it| &it.aliases);
        let is_named = |output: &String| {
            let mut paths = readings(&self.wiki.config, origin.file.folder(), written).into_iter().flatten();
            paths.any(|path| [within(&path, "index.html"), format!("{path}.html"), path].contains(output))
        };
        let mut anchored = aliases.filter(|alias| !alias.anchor.is_empty());
        anchored.find(|alias| alias.output.as_ref().is_some_and(is_named)).map(|alias| alias.anchor.clone())
    }

    /// Like GitHub Pages, this takes a folder for its index, and a page without its extension.
    fn get(&self, path: &str, origin: Origin) -> Option<Target> {
        let file = |path: &str| self.routes.find(path, origin.page.version.as_deref(), origin.language);
        file(path).or_else(|| file(&within(path, "index.html"))).or_else(|| file(&format!("{path}.html")))
    }

    fn find_as_dialect(&self, origin: Origin, written: &str) -> Option<Target> {
        let config = &self.wiki.config;
        match config.dialect {
            Dialect::Plain | Dialect::MkDocs => {
                self.find_as_mkdocs(origin, written).or_else(|| self.find_as_vitepress(origin, written))
            }
            Dialect::Obsidian => self.find_by_end(origin, written),
            // Every page of GitHub's wiki is at the top of its addresses, whatever its folder.
            Dialect::GithubWiki => self
                .find_by_end(origin, written)
                .or_else(|| self.find_by_end(origin, file_name(written.trim_end_matches('/')))),
            Dialect::Docusaurus => self.find_in_project(origin, written, "static", &[("@site/", "")]),
            Dialect::Starlight => {
                let find = |path: &str| self.find_in_project(origin, path, "public", &[("@", "src"), ("~", "src")]);
                // An address may open with the site's `base`, or with a language that lacks the page.
                let shorter = || find(&written[1 + written.strip_prefix('/')?.trim_end_matches('/').find('/')?..]);
                find(written).or_else(|| self.find_as_mkdocs(origin, written)).or_else(shorter)
            }
        }
    }

    /// The tool publishes the files of `public` at the top of its site, and has `prefixes` that stand for folders.
    fn find_in_project(
        &self,
        origin: Origin,
        written: &str,
        public: &str,
        prefixes: &[(&str, &str)],
    ) -> Option<Target> {
        let config = &self.wiki.config;
        let expanded = prefixes.iter().find_map(|(prefix, folder)| Some(within(folder, written.strip_prefix(prefix)?)));
        let from_top = expanded.as_deref().or(written.strip_prefix('/'));
        let places = match from_top {
            Some(path) => {
                [config.project(), ""].map(|top| [format!("{top}/{public}/{path}"), format!("{top}/{path}")]).concat()
            }
            None => vec![format!("{}/{written}", config.content_path(origin.file.folder()))],
        };
        let places: Vec<String> = places.iter().filter_map(|path| normal(path)).collect();
        let from_content =
            places.iter().find_map(|path| config.within_content(path)).map(str::to_owned).or(normal(written));
        let found = places.iter().chain(&from_content).find_map(|path| self.get(path, origin));
        found.or_else(|| self.find_unnumbered(origin, from_content.as_deref()?))
    }

    /// MkDocs publishes `a.md` as `a/`, so an address that it does not rewrite climbs one folder more.
    fn find_as_mkdocs(&self, origin: Origin, written: &str) -> Option<Target> {
        let written = written.strip_prefix("../").filter(|path| !path.ends_with(".md") && !origin.file.is_index())?;
        let [path, _] = readings(&self.wiki.config, origin.file.folder(), &format!("./{written}"));
        self.get(&path.filter(|_| !written.is_empty())?, origin)
    }

    /// VitePress publishes the files of `public/` at the top of its site.
    fn find_as_vitepress(&self, origin: Origin, written: &str) -> Option<Target> {
        let path = within("public", &normal(written.strip_prefix('/')?)?);
        self.routes
            .find(&path, origin.page.version.as_deref(), origin.language)
            .filter(|target| matches!(target, Target::Asset(_)))
    }

    /// Docusaurus leaves the numbers that order pages out of their addresses, and Starlight the capitals and spaces.
    fn find_unnumbered(&self, origin: Origin, path: &str) -> Option<Target> {
        let by_address = self.unnumbered.get_or_init(|| {
            let address = |page: &'w Page| if page.is_index() { page.folder() } else { stem(&page.path) };
            self.routes
                .main_versions()
                .map(|page| (fold_path(&unnumbered(address(page))), page.path.as_str()))
                .collect()
        });
        self.get(by_address.get(&fold_path(&unnumbered(path)))?, origin)
    }

    /// The file whose path ends so, in any letter case. Of several, it is the one beside the link, or the highest.
    fn find_by_end(&self, origin: Origin, written: &str) -> Option<Target> {
        let by_folded_name = self.by_folded_name.get_or_init(|| {
            let pages = self.routes.main_versions().map(|page| (stem(&page.path), page.path.as_str()));
            let names = self.sources().map(|path| (path, path)).chain(pages);
            group(names.map(|(name, path)| (fold_path(file_name(name)), path)))
        });
        let end = fold_path(written.trim_start_matches("./").trim_start_matches("../").trim_start_matches('/'));
        let fits =
            |path: &str| fold_path(path).strip_suffix(&end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let found = by_folded_name.get(file_name(&end))?.iter().filter(|path| fits(path) || fits(stem(path)));
        let nearest = found.min_by_key(|path| (folder_of(path) != origin.file.folder(), path.matches('/').count()))?;
        self.get(nearest, origin)
    }

    /// A path, or else the name of a file that is the only one so named.
    pub(super) fn find_by_name(&self, origin: Origin, written: &str) -> Result<Target, LinkError> {
        self.find(origin, written).or_else(|error| match self.named(written) {
            [path] => self.get(path, origin).ok_or(error),
            _ => Err(error),
        })
    }

    /// The file that an `include` block names, and its page.
    pub(super) fn find_file(&self, origin: Origin, written: &str) -> Result<(FileId, Option<PageId>), LinkError> {
        match self.find(origin, written) {
            Ok(Target::Page(page)) => Ok((self.routes[page].file.file, Some(page))),
            Ok(Target::Asset(_) | Target::Folder(_) | Target::Special(_)) => Err(LinkError::NoText),
            Err(error) => self.file_at(origin, written).map(|file| (file, None)).ok_or(error),
        }
    }

    /// The file without a page that `![[…]]` names: by its path, or else by the end of it, in the link's game if it can.
    pub(super) fn find_part(&self, origin: Origin, written: &str) -> Option<FileId> {
        let parts = self.parts.get_or_init(|| {
            let parts = self.wiki.files.iter().filter(|file| file.is_part());
            group(parts.map(|file| (fold_path(file_name(stem(&file.shared_path))), file.shared_path.as_str())))
        });
        let end = fold_path(if is_markdown(written) { stem(written) } else { written });
        let fits = |path: &&&str| format!("/{}", fold_path(stem(path))).ends_with(&format!("/{end}"));
        let namesakes = parts.get(file_name(&end))?.iter().filter(fits);
        let nearest = namesakes.min_by_key(|path| (game_of(path) != origin.file.game, path.matches('/').count()));
        let beside = self.file_at(origin, written).filter(|&file| self.wiki.file(file).is_part());
        beside.or_else(|| self.file_at(origin, &format!("/{}", nearest?)))
    }

    fn file_at(&self, origin: Origin, written: &str) -> Option<FileId> {
        let keyed = |file: &Arc<PageFile>| ((file.language.number, file.shared_path.clone()), file.file);
        let files = self.files.get_or_init(|| self.wiki.files.iter().map(keyed).collect());
        let in_language = |path: String| {
            let (named, shared) = self.wiki.config.languages.split(&path);
            let wanted = if named.is_original() { origin.language } else { named };
            [wanted.number, 0].into_iter().find_map(|language| files.get(&(language, shared.to_string())))
        };
        let paths = readings(&self.wiki.config, origin.file.folder(), written).into_iter().flatten();
        paths.flat_map(with_extension).find_map(in_language).copied()
    }

    pub(super) fn named(&self, name: &str) -> &[&'w str] {
        let by_name =
            self.by_name.get_or_init(|| group(self.sources().map(|path| (file_name(path).to_lowercase(), path))));
        by_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Every page, asset and folder of `content/`, once.
    pub(super) fn sources(&self) -> impl Iterator<Item = &'w str> + use<'w> {
        let (pages, assets) = (self.routes.main_versions(), self.wiki.assets.iter());
        let folders = self.routes.folders().chunk_by(|a, b| a.path == b.path).map(|versions| &versions[0].path);
        pages.map(|page| &page.path).chain(assets.map(|asset| &asset.path)).chain(folders).map(String::as_str)
    }
}

impl Include {
    /// The path under `content/` that it names from the file at `from`.
    pub(crate) fn path(&self, from: &str) -> Option<String> {
        let written = href::split(&self.page).path;
        let path = normal(&[if written.starts_with('/') { "" } else { folder_of(from) }, &written].join("/"))?;
        Some(if stem(&path) == path { path + ".md" } else { path })
    }
}

fn with_extension(path: String) -> [String; 2] {
    let whole = format!("{path}.md");
    [path, whole]
}

/// The paths under `content/` that one may mean. They are worked out from the repository's root, as on GitHub, where
/// `../content/` leads back in. One that starts with `/` starts at `content/`, or else at that root.
fn readings(config: &Config, folder: &str, written: &str) -> [Option<String>; 2] {
    let under_content = |path: &str| {
        let path = normal(path)?;
        if path == config.content { Some(String::new()) } else { config.within_content(&path).map(str::to_owned) }
    };
    let is_absolute = written.starts_with('/');
    let path = [config.content.as_str(), if is_absolute { "" } else { folder }, written].join("/");
    [under_content(&path), is_absolute.then(|| under_content(written)).flatten()]
}

fn missing([from_content, from_root]: [Option<String>; 2]) -> LinkError {
    from_root.or(from_content).map_or(LinkError::Outside, LinkError::NoFile)
}

fn group<'w>(paths: impl Iterator<Item = (String, &'w str)>) -> FxHashMap<String, Vec<&'w str>> {
    let mut groups = FxHashMap::<String, Vec<&str>>::default();
    for (name, path) in paths {
        groups.entry(name).or_default().push(path);
    }
    groups
}
