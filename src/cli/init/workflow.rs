//! Fits the starter's workflow to this program and to the wiki's repository.

use super::WORKFLOW;
use crate::history::{Home, web_address};

/// Where this program's source is: what its build was told, or else the crate's repository and its version's tag.
pub(super) struct Origin<'a> {
    repository: &'a str,
    revision: &'a str,
}

impl Origin<'_> {
    pub(super) fn of_this_program() -> Self {
        Self {
            repository: option_env!("SOURCEDIVE_REPOSITORY").unwrap_or(env!("CARGO_PKG_REPOSITORY")),
            revision: option_env!("SOURCEDIVE_REVISION").unwrap_or(concat!("v", env!("CARGO_PKG_VERSION"))),
        }
    }
}

pub(super) struct Workflow {
    /// Parts of the starter's text, and what takes their place.
    edits: Vec<(&'static str, String)>,
    /// What is left for the user to do.
    steps: Vec<String>,
}

impl Workflow {
    pub(super) fn new(origin: &Origin, home: Option<&Home>) -> Self {
        let (mut edits, mut steps) = (Vec::new(), Vec::new());
        let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "._-+/:~".contains(c));
        let address = web_address(origin.repository).filter(|address| is_plain(address));
        let revision = Some(origin.revision).filter(|revision| !revision.is_empty() && is_plain(revision));
        match address.as_deref().map(|address| address.strip_prefix("https://github.com/").ok_or(address)) {
            Some(Ok(name)) => edits.push(("OWNER/sourcedive", name.to_owned())),
            // A workflow can use an action only from GitHub.
            Some(Err(address)) => edits.push((
                "uses: OWNER/sourcedive@REVISION",
                format!("run: cargo install --locked --git {address} --rev REVISION sourcedive"),
            )),
            None => steps.push(format!("in {WORKFLOW}, fill in OWNER: who has sourcedive's repository on GitHub")),
        }
        match revision {
            Some(revision) => edits.push(("REVISION", revision.to_owned())),
            None => steps.push(format!("in {WORKFLOW}, fill in REVISION: a release's tag, or a commit, of sourcedive")),
        }
        if let Some(folder) = home.map(|home| &home.folder).filter(|folder| !folder.is_empty()) {
            edits.push(("WIKI: .", format!("WIKI: {}", serde_json::Value::from(folder.as_str()))));
            steps.push(format!("move {WORKFLOW} to the same place at the repository's root"));
        }
        if home.is_some_and(Home::is_forge_wiki) {
            steps.push("give the pages a repository of their own, since a repository's wiki runs no workflow".into());
        }
        steps.push("set the repository's Settings > Pages > Source to \"GitHub Actions\"".into());
        if home.is_some_and(|home| home.awaits_renaming) {
            steps.push("run `git branch -M main`, as GitHub advises: the pages' edit links lead there".into());
        }
        steps.push(format!("push to the branch {}", home.map_or("main", |home| &home.branch)));
        Self { edits, steps }
    }

    pub(super) fn fill_in(&self, template: &str) -> String {
        self.edits.iter().fold(template.to_owned(), |text, (part, value)| text.replacen(part, value, 1))
    }

    pub(super) fn next_steps(&self) -> String {
        let steps: String = (1..).zip(&self.steps).map(|(number, step)| format!("\n  {number}. {step}")).collect();
        format!("\nTo see it, run `sourcedive serve` in that folder. To publish it on GitHub:{steps}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The step that installs sourcedive, and the placeholders that the user is asked to fill in.
    fn install(repository: &str, revision: &str) -> (String, Vec<&'static str>) {
        let workflow = Workflow::new(&Origin { repository, revision }, None);
        let text = workflow.fill_in(include_str!("../../../starter/.github/workflows/wiki.yml"));
        let step = text.lines().skip_while(|line| !line.contains("name: Install sourcedive")).nth(1).unwrap();
        let asked = ["OWNER", "REVISION"].into_iter().filter(|word| workflow.next_steps().contains(word));
        (step.trim().to_owned(), asked.collect())
    }

    #[test]
    fn the_workflow_installs_what_this_program_was_built_from() {
        assert_eq!(install("git@github.com:o/dive.git", "v1.2.0"), ("uses: o/dive@v1.2.0".into(), vec![]));
        assert_eq!(install("file:///clone", "0abc"), ("uses: OWNER/sourcedive@0abc".into(), vec!["OWNER"]));
        assert_eq!(install("", ""), ("uses: OWNER/sourcedive@REVISION".into(), vec!["OWNER", "REVISION"]));
        assert_eq!(
            install("https://me:token@example.org/o/dive", "0abc").0,
            "run: cargo install --locked --git https://example.org/o/dive --rev 0abc sourcedive"
        );
    }
}
