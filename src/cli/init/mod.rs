//! `sourcedive init`: writes the starter wiki, or sets up a folder that already has pages.

mod addresses;
mod exclusions;
mod menu;
mod old_site;
mod script;
mod survey;
mod workflow;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use self::addresses::OldAddresses;
use self::old_site::OldSite;
use self::survey::Survey;
use self::workflow::{Origin, Workflow};
use super::console::{counted, tally};
use super::{Console, Failure, Outcome};
use crate::diagnostic::{Cause, Severity, abridge};
use crate::history::{Home, Repository};
use crate::site::{Error, Report, Wiki};
use crate::wiki::links::encode;
use crate::wiki::path::{is_picture, normal, within};
use crate::wiki::{Config, Dialect, Files, Loaded, REDIRECTS, load};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");
const CONFIG: &str = "sourcedive.toml";
const WORKFLOW: &str = ".github/workflows/wiki.yml";
/// Of one kind of thing that is not carried over.
const MOST_NAMED: usize = 20;

/// Write a starter wiki, or set up a folder of pages, with a GitHub Pages workflow
#[derive(clap::Args)]
#[command(after_help = "\
A folder that has pages gets only settings, the workflow, and its old menu and addresses. No file is overwritten.

Examples:
  sourcedive init my-wiki
  sourcedive init .")]
pub(super) struct Args {
    /// The folder to write to, which is made if it is missing
    dir: PathBuf,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let folder = Folder { root: &args.dir, console };
    let survey = Survey::of(&args.dir);
    let home = Repository::open(&args.dir).ok().and_then(|repository| repository.home());
    let workflow = Workflow::new(&Origin::of_this_program(), home.as_ref());
    match survey {
        Some(survey) => folder.move_in(&survey, home.as_ref(), &workflow)?,
        None => folder.start(home.as_ref(), &workflow)?,
    }
    console.summary(&workflow.next_steps());
    Ok(())
}

struct Folder<'a> {
    root: &'a Path,
    console: &'a Console,
}

impl Folder<'_> {
    fn start(&self, home: Option<&Home>, workflow: &Workflow) -> Outcome {
        let mut written = 0;
        for (name, text) in starter_files(&STARTER) {
            let text = match name.as_str() {
                WORKFLOW => workflow.fill_in(text),
                CONFIG => home.map(repository_settings).into_iter().flatten().fold(text.to_owned(), uncomment),
                _ => text.to_owned(),
            };
            written += usize::from(self.write_new(&name, &text)?);
        }
        self.console.summary(&format!("Wrote a starter wiki of {written} files to {}", self.root.display()));
        Ok(())
    }

    fn move_in(&self, survey: &Survey, home: Option<&Home>, workflow: &Workflow) -> Outcome {
        if [CONFIG, WORKFLOW].iter().all(|name| self.root.join(name).exists()) {
            let message = format!("a wiki already exists in `{}`, so nothing was written", self.root.display());
            return Err(Failure::new(message).help("name a new folder, or remove the file that you want written anew"));
        }
        let mut settings = if self.root.join(CONFIG).exists() { Vec::new() } else { survey.settings(self.root)? };
        settings.extend(home.map(repository_settings).into_iter().flatten());
        let text = |settings: &[Setting]| settings.iter().map(|setting| setting.line() + "\n").collect::<String>();
        let is_new = self.write_new(CONFIG, &text(&settings))?;
        let wiki = load(&Files::on_disk(self.root), None, &mut Vec::new());
        let (site, mut left) = (survey.site.as_ref(), survey.left_behind(self.root, &wiki));
        let written = self.write_menus_and_redirects(&wiki, site, &mut left)?;
        if is_new {
            let path = self.root.join(CONFIG);
            let check = |settings: &[Setting]| {
                fs::write(&path, text(settings)).map_err(|error| cannot_write(&path, &error))?;
                self.check()
            };
            settings.extend(site.and_then(|site| logo(&wiki, site, &mut left)));
            if let Some(url) = addresses::old_url(&wiki, site, home.and_then(|home| home.address.as_deref())) {
                if let Some(name) = url.rsplit('/').nth(2).filter(|_| wiki.config.dialect == Dialect::GithubWiki) {
                    settings[0] = Setting::new("title", name.replace(['-', '_'], " "), "the repository's name");
                }
                settings.push(Setting::new("old_url", url, "pages link to each other by this address"));
            }
            let mut report = check(&settings)?;
            let errors = report.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
            let dead = errors.filter(|it| it.cause() == Cause::DeadLink).count();
            if dead > 0 {
                let why = format!("the pages have {}; remove this once they are fixed", counted(dead, "dead link"));
                settings.push(Setting::new("dead_links", "warn", why));
                report = check(&settings)?;
            }
            let chosen: String = settings.iter().map(|it| format!("\n  {}  # {}", it.line(), it.why)).collect();
            self.console.summary(&format!("Wrote {}:{chosen}", self.root.join(CONFIG).display()));
            let found = tally(&report).map(|tally| format!(", with {tally} that `sourcedive check` lists"));
            let pages = counted(report.pages(), "page");
            self.console.summary(&format!("The wiki has {pages}{}. None was changed.", found.unwrap_or_default()));
        }
        written.iter().for_each(|line| self.console.summary(line));
        left.dedup();
        if !left.is_empty() {
            self.console.summary(&format!("Not carried over:\n  {}", left.join("\n  ")));
        }
        let template = STARTER.get_file(WORKFLOW).and_then(|file| file.contents_utf8()).unwrap_or_default();
        if self.write_new(WORKFLOW, &workflow.fill_in(template))? {
            self.console.summary(&format!("Wrote {}", self.root.join(WORKFLOW).display()));
        }
        self.console.summary("`sourcedive build` writes to site/, which belongs in .gitignore.");
        Ok(())
    }

    /// Gives a line about each file that it wrote.
    fn write_menus_and_redirects(
        &self,
        wiki: &Loaded,
        site: Option<&OldSite>,
        left: &mut Vec<String>,
    ) -> Result<Vec<String>, Failure> {
        let (pages, mut written) = (OldAddresses::new(wiki, site), Vec::new());
        let menus = site.map(|site| menu::menus(self.root, site, &pages, left)).unwrap_or_default();
        let front =
            pages.front_page().map(|page| ("index.md".into(), format!("```include\npage: {}\n```\n", encode(page))));
        let menus = menus.into_iter().chain(front).map(|(path, text)| (path, text, "line"));
        for (path, text, what) in menus.chain([(REDIRECTS.to_owned(), pages.redirects(left), "redirect")]) {
            let path = wiki.config.content_path(&path);
            if !text.is_empty() && self.write_new(&path, &text)? {
                let (path, lines) = (self.root.join(path), counted(text.lines().count(), what));
                written.push(format!("Wrote {}, with {lines}", path.display()));
            }
        }
        Ok(written)
    }

    fn check(&self) -> Result<Report, Failure> {
        match self.console.follow(Wiki::open(self.root)?).check() {
            Ok(report) | Err(Error::Invalid(report)) => Ok(report),
            Err(error) => Err(error.into()),
        }
    }

    /// Gives `false` if something, even a dangling link, already has the name.
    fn write_new(&self, name: &str, text: &str) -> Result<bool, Failure> {
        let path = self.root.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| cannot_write(&path, &error))?;
        match fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                self.console.summary(&format!("Kept {}, which already exists", path.display()));
                Ok(false)
            }
            Err(error) => Err(cannot_write(&path, &error)),
        }
    }
}

fn logo(wiki: &Loaded, site: &OldSite, left: &mut Vec<String>) -> Option<Setting> {
    let written = site.logo()?.text();
    let folders = [String::new(), site.project.clone(), "public".into()].into_iter().chain(wiki.config.image_folders());
    let mut paths = folders.filter_map(|folder| normal(&within(&folder, &written?.replace("~/", "src/"))));
    let found = paths.find(|path| is_picture(path) && wiki.assets.iter().any(|asset| asset.path == *path));
    left.extend(found.is_none().then(|| format!("the logo of {}, which is no picture of the wiki", site.file)));
    Some(Setting::new("logo", found?, format!("as in {}", site.file)))
}

/// A line for the list of what is not carried over.
fn left_list(what: &str, names: &[String]) -> Option<String> {
    let mut shown = Vec::from_iter(names.iter().take(MOST_NAMED).map(|name| format!("`{}`", abridge(name))));
    shown.extend((names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED)));
    (!names.is_empty()).then(|| format!("{what}: {}", shown.join(", ")))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write `{}`: {error}", path.display()))
}

/// Without the site that a build of the starter may have left there.
fn starter_files(folder: &'static Dir) -> Vec<(String, &'static str)> {
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(folder) if folder.path() == Path::new("site") => Vec::new(),
        DirEntry::Dir(folder) => starter_files(folder),
        DirEntry::File(file) => {
            vec![(file.path().to_string_lossy().replace('\\', "/"), file.contents_utf8().unwrap_or_default())]
        }
    };
    folder.entries().iter().flat_map(files).collect()
}

/// A line of the configuration, and the reason for it.
#[derive(Clone)]
struct Setting {
    key: &'static str,
    value: toml::Value,
    why: String,
}

impl Setting {
    fn new(key: &'static str, value: impl Into<toml::Value>, why: impl Into<String>) -> Self {
        Self { key, value: value.into(), why: why.into() }
    }

    fn line(&self) -> String {
        format!("{} = {}", self.key, self.value)
    }
}

fn repository_settings(home: &Home) -> Vec<Setting> {
    let branch = format!("{}/{}", home.branch, home.folder);
    let repository = home
        .address
        .as_ref()
        .filter(|_| !home.is_forge_wiki())
        .map(|address| Setting::new("repository", address.as_str(), "git's `origin`"));
    let branch = Some(branch.trim_end_matches('/')).filter(|branch| Config::is_revision(branch));
    repository
        .into_iter()
        .chain(branch.map(|it| Setting::new("branch", it, "the repository's default branch")))
        .collect()
}

/// Puts a setting in the place of its example in the starter's configuration.
fn uncomment(config: String, setting: Setting) -> String {
    let example = config.lines().find(|line| line.starts_with(&format!("# {} = ", setting.key)));
    example.map_or_else(|| config.clone(), |example| config.replacen(example, &setting.line(), 1))
}
