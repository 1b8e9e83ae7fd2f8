use super::*;
use crate::diagnostic::Sources;

fn read(text: &str) -> (Config, String) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let config = Config::parse(sources.add("sourcedive.toml", text), text, &mut diagnostics);
    let found = sources.diagnose(diagnostics);
    let lines = found.iter().map(|it| format!("{}:{}: {}\n", it.line(), it.column(), it.message()));
    (config, lines.collect())
}

fn valid(text: &str) -> Config {
    let (config, diagnostics) = read(text);
    assert_eq!(diagnostics, "");
    config
}

const TWO_VERSIONS: &str = "[games.old-moss]\nversions = [0.50, '0.59']\ndefault = 0.50\n\
    [sources.moss]\nrepository = 'https://gitlab.com/a/moss.git'\ncommit = '0123456789abc'\n\
    [sources.'moss@0.59']\ncommit = 'v059'\n";

#[test]
fn a_version_keeps_its_zero_and_may_have_its_own_commit() {
    let config = valid(TWO_VERSIONS);
    let game = &config.games["old_moss"];
    assert_eq!((game.versions.join(" "), game.default), ("0.50 0.59".into(), 0));
    assert_eq!((&*config.sources["moss"].version, &*config.sources["moss@0.59"].version), ("0123456", "0.59"));
    assert_eq!(config.sources["moss@0.59"].tree_url(), "https://gitlab.com/a/moss/-/tree/v059");
}

#[test]
fn a_version_shows_its_own_citations_in_place_of_the_plain_ones() {
    let config = valid(TWO_VERSIONS);
    let citations = ["moss", "moss@0.59", "other"].map(String::from);
    assert_eq!(config.citations_in(Some("0.59"), &citations, |it| it), ["moss@0.59", "other"]);
    assert_eq!(config.citations_in(Some("0.50"), &citations, |it| it), ["moss", "other"]);
    assert_eq!(config.citations_in(Some("0.59"), &citations[..1], |it| it), ["moss"]);
}

#[test]
fn each_mistake_has_its_place() {
    let text = "titel = 'A'\ntitle = true\ncontent = '../up'\ndialect = 'sphinx'\nthousands = '.'\n\
        [games.a]\nversions = ['1/2', '1', '1']\ndefault = '2'\n[games.b]\nlanguage = 'en'\n\
        [sources.'a@3']\ncommit = 'v3'\n";
    insta::assert_snapshot!(read(text).1, @r#"
    1:1: unknown key `titel`
    2:9: `title` must be text in quotes
    3:11: `content` must be a folder inside the wiki, such as "docs", or "." for the wiki's own
    4:11: `dialect` must be "obsidian", "github-wiki", "mkdocs", "docusaurus" or "starlight"; other Markdown needs none
    5:13: `thousands` must be a comma, a space or an apostrophe
    7:13: `versions` must be labels such as "0.59": up to 40 letters, digits, spaces and `._-+()`, with no final `.`
    7:25: `versions` lists this version twice
    8:11: `default` must be one of the `versions`
    9:8: the game `b` needs from 1 to 64 `versions`
    10:1: unknown key `language`
    11:10: the source `a@3` needs a `repository` and a `commit`
    "#);
    assert!(
        read("[sources]\nivan = 'x'").1.contains("2:8: invalid TOML: invalid type: string \"x\", expected a section")
    );
}

#[test]
fn the_folder_of_pages_is_spelled_one_way() {
    for (written, page) in [(".", "a.md"), ("./", "a.md"), ("./docs/", "docs/a.md"), ("docs\\en", "docs/en/a.md")] {
        let config = valid(&format!("content = '{written}'\nthousands = ' '"));
        assert_eq!((config.content_path("a.md").as_str(), config.within_content(page)), (page, Some("a.md")));
        assert_eq!(config.thousands, Some(' '));
    }
}

#[test]
fn links_have_the_shape_of_their_forge() {
    let links = |keys: &str| {
        let config = valid(&format!("{keys}\n[sources.a]\n{keys}\ncommit = 'abcdef12'"));
        let code = config.sources["a"].url("a b.c", Some((3, 9)));
        format!("{}\n{}\n{code}\n", config.edit_url("é.md").unwrap(), config.history_url("é.md").unwrap())
    };
    let hosts = [
        "repository = 'https://github.com/o/gitlab'",
        "repository = 'https://gitlab.example.org/o/r'",
        "repository = 'https://codeberg.org/o/r'",
        "repository = 'https://example.org/o/r'\nforge = 'gitlab'",
    ];
    insta::assert_snapshot!(hosts.map(links).concat(), @r"
    https://github.com/o/gitlab/edit/main/content/%C3%A9.md
    https://github.com/o/gitlab/commits/main/content/%C3%A9.md
    https://github.com/o/gitlab/blob/abcdef12/a%20b.c#L3-L9
    https://gitlab.example.org/o/r/-/edit/main/content/%C3%A9.md
    https://gitlab.example.org/o/r/-/commits/main/content/%C3%A9.md
    https://gitlab.example.org/o/r/-/blob/abcdef12/a%20b.c#L3-9
    https://codeberg.org/o/r/_edit/main/content/%C3%A9.md
    https://codeberg.org/o/r/commits/branch/main/content/%C3%A9.md
    https://codeberg.org/o/r/src/commit/abcdef12/a%20b.c#L3-L9
    https://example.org/o/r/-/edit/main/content/%C3%A9.md
    https://example.org/o/r/-/commits/main/content/%C3%A9.md
    https://example.org/o/r/-/blob/abcdef12/a%20b.c#L3-9
    ");
}

#[test]
fn an_address_keeps_no_secret() {
    for key in ["base_url", "repository", "[sources.a]\ncommit = 'v1'\nrepository"] {
        assert!(read(&format!("{key} = 'https://a:b@example.org/o'")).1.contains("holds a password"), "{key}");
    }
    let repository = |address| valid(&format!("repository = '{address}'")).repository.unwrap();
    assert_eq!(repository("https://token@example.org:8443/o.git"), "https://example.org:8443/o");
    assert_eq!(repository("https://example.org/a:b@c"), "https://example.org/a:b@c");
}

#[test]
fn a_pin_does_not_move() {
    let mistakes = |commit| read(&format!("[sources.a]\nrepository = 'https://example.org/a'\ncommit = '{commit}'")).1;
    for branch in ["main", "Master", "HEAD", "origin/stable", "refs/heads/next"] {
        assert!(mistakes(branch).starts_with("3:10: `commit` must be a commit's hash or a tag"), "{branch}");
    }
    assert_eq!(["v1.2", "0123abc", "mainline-2", "refs/tags/main"].map(mistakes).concat(), "");
}

#[test]
fn patterns_match_as_in_gitignore_and_those_that_cannot_match_are_refused() {
    let exclude = valid("exclude = ['staff/', '*.private.md', '/top.md', '!a/b.private.md']").exclude;
    let paths = ["Staff/a.md", "a/staff/b/c.png", "a/x.private.md", "top.md", "a/top.md", "staff", "a/b.private.md"];
    assert_eq!(paths.map(|path| exclude.matches(path, false)), [true, true, true, true, false, false, false]);
    for wrong in ["'./staff'", r"'staff\notes'", "'content/staff'", "'a{b'", "true"] {
        assert!(read(&format!("exclude = [{wrong}]")).1.starts_with("1:12: `exclude` "), "{wrong}");
    }
}

#[test]
fn effort_has_bounds() {
    assert_eq!(["", "effort = 4", "effort = 1000"].map(|text| valid(text).effort), [1, 4, 1000]);
    assert!(["0", "1001", "-1"].iter().all(|wrong| read(&format!("effort = {wrong}")).1.contains("from 1 to 1000")));
}
