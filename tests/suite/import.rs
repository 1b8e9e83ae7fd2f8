//! `import mediawiki`, against a small server that answers as MediaWiki's API does.

mod faults;
mod infoboxes;
mod server;
mod text;
mod titles;

use self::server::{OldWiki, WikiServer};
use crate::support::TestWiki;

/// The imported wiki, which has been built without a warning.
#[track_caller]
fn imported(old: OldWiki) -> TestWiki {
    let wiki = TestWiki::new();
    WikiServer::start(old).import(&wiki).succeeds();
    wiki.build();
    wiki
}

/// A page's Markdown, without its front matter.
#[track_caller]
fn body(wiki: &TestWiki, name: &str) -> String {
    wiki.read(&format!("content/wiki/{name}.md")).split_once("\n---\n").unwrap().1.trim().to_owned()
}

fn link(title: &str, text: &str) -> String {
    format!(
        r#"<a href="/wiki/{}">{text}</a>"#,
        title.replace('%', "%25").replace('?', "%3F").replace('"', "%22").replace(' ', "_")
    )
}
