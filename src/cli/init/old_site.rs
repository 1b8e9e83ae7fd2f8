//! What the configuration of the tool that a wiki comes from says about its site.

use std::fs;
use std::path::Path;

use super::script::Data;
use crate::diagnostic::abridge;
use crate::wiki::path::{normal, within};

/// Where Starlight keeps its pages.
pub(super) const STARLIGHT_PAGES: &str = "src/content/docs";
pub(super) const SCRIPT_EXTENSIONS: [&str; 5] = ["js", "mjs", "cjs", "ts", "mts"];
/// What these do is carried over, or built in.
const KNOWN_PLUGINS: [&str; 5] = ["search", "i18n", "redirects", "exclude", "tags"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    MkDocs,
    Docusaurus,
    Starlight,
    VitePress,
    MdBook,
    Jekyll,
}

impl Tool {
    /// The files that may hold its configuration, in the folder that it runs in.
    fn files(self) -> Vec<String> {
        let script = |name| SCRIPT_EXTENSIONS.map(|extension| format!("{name}.{extension}")).into();
        match self {
            Self::MkDocs => vec!["mkdocs.yml".into(), "mkdocs.yaml".into()],
            Self::Docusaurus => script("docusaurus.config"),
            Self::Starlight => script("astro.config"),
            Self::VitePress => script(".vitepress/config"),
            Self::MdBook => vec!["book.toml".into()],
            Self::Jekyll => vec!["_config.yml".into()],
        }
    }

    /// Its settings that show on the old site, and have no counterpart here.
    fn without_counterpart(self) -> &'static [&'static str] {
        match self {
            Self::MkDocs => {
                &["theme.custom_dir", "extra_css", "extra_javascript", "extra.social", "copyright", "hooks"]
            }
            Self::Docusaurus => &["navbar.items", "themeConfig.footer", "customCss", "createRedirects"],
            Self::Starlight => &["social", "customCss", "components"],
            Self::VitePress => &["themeConfig.nav", "themeConfig.socialLinks", "themeConfig.footer", "rewrites"],
            Self::MdBook => &["preprocessor", "html.additional-css", "html.additional-js", "html.redirect"],
            Self::Jekyll => &["theme", "remote_theme", "collections"],
        }
    }
}

pub(super) struct OldSite {
    pub(super) tool: Tool,
    /// Its configuration, from the wiki's root.
    pub(super) file: String,
    /// The folder that the tool runs in, from the wiki's root.
    pub(super) project: String,
    /// Absent where the file cannot be read.
    settings: Data,
}

/// A language whose pages have its tag for their folder, or for a suffix.
pub(super) struct OldLanguage<'a> {
    pub(super) tag: &'a str,
    pub(super) is_default: bool,
    /// Of the menu's labels.
    pub(super) translations: &'a Data,
}

impl OldSite {
    /// Those whose configuration lies in one of the folders.
    pub(super) fn all(root: &Path, folders: &[&str]) -> Vec<Self> {
        let tools = [Tool::MkDocs, Tool::Docusaurus, Tool::Starlight, Tool::VitePress, Tool::MdBook, Tool::Jekyll];
        let in_folder = |tool: Tool, &project: &&str| {
            let read = |name: String| Some((read(root, &within(project, &name))?, within(project, &name)));
            let (text, file) = tool.files().into_iter().find_map(read)?;
            let settings = match tool {
                Tool::MkDocs | Tool::Jekyll => Data::of_yaml(&text),
                Tool::Docusaurus | Tool::Starlight | Tool::VitePress => Data::of_script(&text),
                Tool::MdBook => Data::of_toml(&text),
            };
            Some(Self { tool, file, project: project.to_owned(), settings: settings.unwrap_or_default() })
        };
        tools.into_iter().flat_map(|tool| folders.iter().filter_map(move |folder| in_folder(tool, folder))).collect()
    }

    /// The folder of pages, from the wiki's root.
    pub(super) fn content(&self) -> Option<String> {
        let folder = match self.tool {
            Tool::MkDocs => self.settings.get("docs_dir").text().unwrap_or("docs"),
            Tool::Docusaurus => docusaurus_docs(&self.settings).get("path").text().unwrap_or("docs"),
            Tool::Starlight => STARLIGHT_PAGES,
            Tool::VitePress => self.settings.find("srcDir").text().unwrap_or_default(),
            Tool::MdBook => self.settings.get("book.src").text().unwrap_or("src"),
            Tool::Jekyll => return None,
        };
        normal(&within(&self.project, folder))
    }

    /// Starlight's settings are one part of Astro's.
    fn site_settings(&self) -> &Data {
        let is_call = |data: &&Data| matches!(data, Data::Code(code, _) if code.starts_with("starlight("));
        self.settings.all().find(is_call).unwrap_or(&self.settings)
    }

    fn title_setting(&self) -> &Data {
        match self.tool {
            Tool::MkDocs => self.settings.get("site_name"),
            Tool::MdBook => self.settings.get("book.title"),
            Tool::Jekyll => self.settings.get("title"),
            Tool::Docusaurus | Tool::Starlight | Tool::VitePress => self.site_settings().find("title"),
        }
    }

    /// Starlight may have one for each language.
    pub(super) fn title(&self) -> Option<&str> {
        let title = self.title_setting();
        title.text().or_else(|| title.entries().first()?.1.text()).filter(|title| !title.trim().is_empty())
    }

    /// The logo, or else the tab's icon.
    pub(super) fn logo(&self) -> Option<&Data> {
        let keys: &[&str] = match self.tool {
            Tool::MkDocs => &["theme.logo", "theme.favicon"],
            Tool::Docusaurus => &["navbar.logo.src", "favicon"],
            Tool::Starlight | Tool::VitePress => &["logo.src", "logo.light", "logo", "favicon"],
            Tool::MdBook | Tool::Jekyll => &["logo"],
        };
        keys.iter().map(|key| self.site_settings().find(key)).find(|logo| !logo.is_absent())
    }

    pub(super) fn url(&self) -> Option<String> {
        let (host, path) = match self.tool {
            Tool::MkDocs => return self.settings.get("site_url").text().map(str::to_owned),
            Tool::Docusaurus => ("url", "baseUrl"),
            Tool::Starlight => ("site", "base"),
            Tool::VitePress => ("sitemap.hostname", "base"),
            Tool::MdBook | Tool::Jekyll => ("url", "baseurl"),
        };
        let [host, path] = [host, path].map(|key| self.settings.find(key).text().map(|text| text.trim_matches('/')));
        Some(format!("{}/{}", host?, path.unwrap_or_default()))
    }

    /// What opens the address of each page.
    pub(super) fn address_prefix(&self) -> &str {
        let prefix = docusaurus_docs(&self.settings).get("routeBasePath").text();
        if self.tool == Tool::Docusaurus { prefix.unwrap_or("docs") } else { "" }
    }

    /// Whether `a.md` was at `a/`, and not at `a.html`.
    pub(super) fn has_folder_addresses(&self) -> bool {
        match self.tool {
            Tool::MkDocs => !self.settings.get("use_directory_urls").is_false(),
            Tool::Docusaurus => !self.settings.find("trailingSlash").is_false(),
            Tool::Starlight => self.settings.find("build.format").text() != Some("file"),
            Tool::VitePress | Tool::MdBook => false,
            Tool::Jekyll => self.settings.get("permalink").text() == Some("pretty"),
        }
    }

    pub(super) fn languages(&self) -> Vec<OldLanguage<'_>> {
        if self.tool == Tool::Starlight {
            let default = self.site_settings().find("defaultLocale").text().unwrap_or("root");
            let locales = self.site_settings().find("locales").entries().iter().map(|(name, locale)| OldLanguage {
                tag: if name == "root" { locale.get("lang").text().unwrap_or("en") } else { name },
                is_default: name == default,
                translations: &Data::Absent,
            });
            return locales.collect();
        }
        let plugin = self.settings.get("plugins").find("i18n");
        let languages = plugin.get("languages").items().iter().filter_map(|language| {
            let is_default = !language.get("default").is_absent() && !language.get("default").is_false();
            Some(OldLanguage {
                tag: language.get("locale").text()?,
                is_default,
                translations: language.get("nav_translations"),
            })
        });
        languages.collect()
    }

    /// The lists that make up the menu, and their file.
    pub(super) fn menu(&self, root: &Path) -> (Vec<Data>, String) {
        // Several sidebars stand under their names, which do not show.
        let each = |sidebars: &Data| match sidebars {
            Data::Object(named) => named.iter().map(|(_, sidebar)| sidebar.clone()).collect(),
            other => vec![other.clone()],
        };
        let sidebar_path = docusaurus_docs(&self.settings).get("sidebarPath").all().find_map(Data::text);
        let lists = match (self.tool, sidebar_path.and_then(|path| normal(&within(&self.project, path)))) {
            (Tool::MkDocs, _) => vec![self.settings.get("nav").clone()],
            (Tool::Docusaurus, Some(file)) => {
                let text = read(root, &file).unwrap_or_default();
                let sidebars = Data::of_script(&text).and_then(|script| script.last_object().map(each));
                return (sidebars.unwrap_or_else(|| vec![Data::Code(text, Vec::new())]), file);
            }
            (Tool::Starlight | Tool::VitePress, _) => each(self.site_settings().find("sidebar")),
            (Tool::Docusaurus | Tool::MdBook | Tool::Jekyll, _) => Vec::new(),
        };
        (lists, self.file.clone())
    }

    /// Each old address, and what it leads to. Both are as the tool writes them.
    pub(super) fn redirects(&self, left: &mut Vec<String>) -> Vec<(String, String)> {
        let listed = self.settings.find(if self.tool == Tool::MkDocs { "redirect_maps" } else { "redirects" });
        let mut redirects = Vec::new();
        let mut add = |from: Option<Vec<String>>, to: Option<&str>| match from.zip(to) {
            Some((from, to)) => redirects.extend(from.into_iter().map(|from| (from, to.to_owned()))),
            None => left.push(format!("redirects that {} computes", self.file)),
        };
        match listed {
            Data::Object(map) => map.iter().for_each(|(from, to)| {
                add((!from.is_empty()).then(|| vec![from.clone()]), to.text().or(to.get("destination").text()));
            }),
            list => list.items().iter().for_each(|it| add(it.get("from").texts(), it.get("to").text())),
        }
        redirects
    }

    /// What its configuration has, and this site will not.
    pub(super) fn left_behind(&self) -> Vec<String> {
        let (file, settings) = (&self.file, self.site_settings());
        if self.settings.is_absent() {
            return vec![format!("all of {file}, which cannot be read")];
        }
        let keys = self.tool.without_counterpart().iter().filter(|key| !settings.find(key).is_absent());
        let title = (self.title().is_none() && !self.title_setting().is_absent()).then_some("the title");
        let name = |plugin: &Data| match plugin.items().first() {
            Some(Data::Text(name)) => vec![name.clone()],
            Some(Data::Code(code, _)) => code.split('(').take(1).map(str::to_owned).collect(),
            _ => plugin.entries().iter().map(|(name, _)| name.clone()).collect(),
        };
        let is_known = |name: &str| KNOWN_PLUGINS.contains(&name) || name.ends_with("client-redirects");
        let plugins = settings.find("plugins").items().iter().flat_map(name).filter(|name| !is_known(name));
        let keys = Vec::from_iter(title.map(str::to_owned).into_iter().chain(keys.map(|key| format!("`{key}`"))));
        let plugins = Vec::from_iter(plugins.map(|name| format!("`{}`", abridge(&name))));
        let line = |(opening, names): (&str, Vec<String>)| {
            (!names.is_empty()).then(|| format!("{opening}{} of {file}", names.join(", ")))
        };
        [("", keys), ("the plug-ins ", plugins)].into_iter().filter_map(line).collect()
    }
}

fn read(root: &Path, name: &str) -> Option<String> {
    let bytes = Some(root.join(name)).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok())?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The options of Docusaurus's main set of pages, which a preset or a plug-in has.
pub(super) fn docusaurus_docs(settings: &Data) -> &Data {
    let options = settings.all().filter_map(|data| match data.items() {
        [Data::Text(name), options] if name.ends_with("classic") => Some(options.find("docs")),
        [Data::Text(name), options] if name.ends_with("content-docs") && options.get("id").is_absent() => Some(options),
        _ => None,
    });
    options.into_iter().find(|options| !options.is_absent() && !options.is_false()).unwrap_or(&Data::Absent)
}
