//! Where a wiki lives: its repository's web address, default branch and folder.

use super::git::Repository;
use crate::wiki::Config;

pub(crate) struct Home {
    pub(crate) address: Option<String>,
    pub(crate) branch: String,
    /// Whether `branch` is `main` because GitHub tells the owner of a new repository to rename `master` so.
    pub(crate) awaits_renaming: bool,
    /// From the repository's root, and empty for the root itself.
    pub(crate) folder: String,
}

impl Home {
    /// Whether it is the wiki that a forge keeps beside a repository, which has no editor's address and no workflows.
    pub(crate) fn is_forge_wiki(&self) -> bool {
        self.address.as_ref().is_some_and(|address| address.ends_with(".wiki"))
    }
}

impl Repository {
    /// Nothing for a folder that only lies within a repository, which tracks none of its files.
    pub(crate) fn home(&self) -> Option<Home> {
        let line = |arguments: &[&str]| self.text(arguments).ok()?.lines().next().map(str::to_owned);
        let folder = self.prefix.trim_end_matches('/').to_owned();
        if !folder.is_empty() {
            line(&["ls-files"])?;
        }
        let remote = line(&["symbolic-ref", "refs/remotes/origin/HEAD"]);
        let remote = remote.and_then(|name| name.strip_prefix("refs/remotes/origin/").map(str::to_owned));
        let exists = |name: &str| line(&["rev-parse", "--verify", &format!("refs/heads/{name}")]).is_some();
        let current = line(&["branch", "--show-current"]);
        let usual: Vec<String> =
            line(&["config", "init.defaultBranch"]).into_iter().chain(["main".into(), "master".into()]).collect();
        // Without word from the remote, a branch with a usual name is likelier than the one being worked on.
        let local =
            || current.clone().filter(|name| usual.contains(name)).or(usual.iter().find(|name| exists(name)).cloned());
        let branch = remote.or_else(local).or(current)?;
        let awaits_renaming = branch == "master" && line(&["for-each-ref", "--count=1", "refs/remotes"]).is_none();
        let branch = if awaits_renaming { "main".into() } else { branch };
        let address = line(&["remote", "get-url", "origin"]).and_then(|url| web_address(&url));
        Some(Home { address, branch, awaits_renaming, folder })
    }
}

/// The web address of a git remote, without a user's name or token. A local path has none.
pub(crate) fn web_address(remote: &str) -> Option<String> {
    let (scheme, (host, path)) = match remote.split_once("://") {
        Some((scheme @ ("http" | "https" | "ssh" | "git"), rest)) => (scheme, rest.split_once('/')?),
        Some(_) => return None,
        None => ("ssh", remote.split_once(':').filter(|(host, _)| host.contains('.') && !host.contains(['/', '\\']))?),
    };
    let host = host.rsplit('@').next()?;
    // The port of ssh is not the web's.
    let (scheme, host) = if scheme.starts_with("http") { (scheme, host) } else { ("https", host.split(':').next()?) };
    let path = path.trim_matches('/');
    let address = format!("{scheme}://{host}/{}", path.strip_suffix(".git").unwrap_or(path));
    Config::parse_base_url(&address).is_ok().then_some(address)
}
