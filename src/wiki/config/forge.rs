//! Links into a repository, whose shape depends on the software that hosts it.

use super::{Config, GameSource};
use crate::wiki::links::encode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Forge {
    #[default]
    GitHub,
    GitLab,
    /// Also Forgejo, which runs Codeberg.
    Gitea,
}

impl Forge {
    /// A guess from the host's name, for a configuration that does not say.
    pub(super) fn of(repository: &str) -> Self {
        let host = repository.split('/').nth(2).unwrap_or_default().to_ascii_lowercase();
        let named = |label| match label {
            "gitlab" => Some(Self::GitLab),
            "codeberg" | "gitea" | "forgejo" => Some(Self::Gitea),
            _ => None,
        };
        host.split(['.', ':']).find_map(named).unwrap_or_default()
    }
}

impl Config {
    /// Where a file in the folder of pages is edited.
    pub(crate) fn edit_url(&self, path: &str) -> Option<String> {
        let action = match self.forge {
            Forge::GitHub => "edit",
            Forge::GitLab => "-/edit",
            Forge::Gitea => "_edit",
        };
        self.page_url(action, path)
    }

    /// Where a line is edited, of a file that is named from the wiki's root.
    pub(crate) fn edit_line_url(&self, path: &str, line: usize) -> Option<String> {
        Some(format!("{}#L{line}", self.edit_url(self.within_content(path)?)?))
    }

    /// The address of a new issue, in two parts. Its title follows the first, and its text the second.
    pub(crate) fn new_issue(&self) -> Option<(String, &'static str)> {
        let repository = self.repository.as_ref()?;
        Some(match self.forge {
            Forge::GitHub | Forge::Gitea => (format!("{repository}/issues/new?title="), "&body="),
            Forge::GitLab => (format!("{repository}/-/issues/new?issue%5Btitle%5D="), "&issue%5Bdescription%5D="),
        })
    }

    /// Opens a new issue, whose text starts with the address or the path of a page.
    pub(crate) fn report_url(&self, title: &str, output: &str) -> Option<String> {
        let (before_title, before_text) = self.new_issue()?;
        let page = encode(&format!("{}{}\n\n", self.base_url.as_deref().unwrap_or_default(), encode(output)));
        Some(format!("{before_title}{}{before_text}{page}", encode(title)))
    }

    /// Where the changes to a file in the folder of pages are listed.
    pub(crate) fn history_url(&self, path: &str) -> Option<String> {
        let action = match self.forge {
            Forge::GitHub => "commits",
            Forge::GitLab => "-/commits",
            Forge::Gitea => "commits/branch",
        };
        self.page_url(action, path)
    }

    fn page_url(&self, action: &str, path: &str) -> Option<String> {
        let repository = self.repository.as_ref()?;
        Some(format!("{repository}/{action}/{}/{}", encode(&self.branch), encode(&self.content_path(path))))
    }
}

impl GameSource {
    /// A file at the pinned commit, with its first and last lines marked.
    pub(crate) fn url(&self, path: &str, lines: Option<(u32, u32)>) -> String {
        let file = format!("{}/{}", self.view("blob"), encode(path));
        match (lines, self.forge) {
            (None, _) => file,
            (Some((first, last)), _) if first == last => format!("{file}#L{first}"),
            (Some((first, last)), Forge::GitLab) => format!("{file}#L{first}-{last}"),
            (Some((first, last)), Forge::GitHub | Forge::Gitea) => format!("{file}#L{first}-L{last}"),
        }
    }

    /// The whole of the code at the pinned commit.
    pub(crate) fn tree_url(&self) -> String {
        self.view("tree")
    }

    fn view(&self, kind: &str) -> String {
        let (repository, commit) = (&self.repository, encode(&self.commit));
        let is_hash = commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        match self.forge {
            Forge::GitHub => format!("{repository}/{kind}/{commit}"),
            Forge::GitLab => format!("{repository}/-/{kind}/{commit}"),
            Forge::Gitea if is_hash => format!("{repository}/src/commit/{commit}"),
            // Gitea looks up whether this is a tag or a branch.
            Forge::Gitea => format!("{repository}/src/{commit}"),
        }
    }
}
