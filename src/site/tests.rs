//! A build that reuses files and results is held to a fresh one, over random edits, renames and deletions.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Error, Followers, Memo, Resolved, Wiki, in_pool};
use crate::render::Overview;
use crate::wiki::Files;

/// Each file, its front matters, and the paragraphs that an edit may put into it.
const FILES: [(&str, &[&str], &[&str]); 5] = [
    (
        "content/moss/item.md",
        &[
            "---\neach: item in items\n---",
            "---\neach: item in items if item.price > 3\ntitle: \"{item.name} {cost(1)}\"\n---",
        ],
        &[
            "Prose.",
            "More prose, about the [[Rules]].",
            "`= cost(item.price)`",
            "`= cost(item.price + 1)` `= item.maker as link`",
            "`= 100 / item.price` `= third(item.price)`",
            ":::if item.price > 4\n`= version`\n:::",
            ":::for n in 1..2\n## Rank {n}\n`= n * item.price`\n:::",
            "```include\npage: _part.md\nlet: n = item.price\n```",
            "```calculator\ninput: n = 1..3\ny: cost(n) + item.price\n```",
            "```calculator\ncharacter: hero\ny: hero.rank + item.price\n```",
        ],
    ),
    (
        "content/moss/rules.md",
        &[
            "# Rules\n```formula\ndef cost(n) = n * 2\ndef third(n) = n / 3 + 1\n```",
            "# Rules\n\nFirst.\n\n```formula\ndef cost(n) = n * 2\ndef third(n) = n / 3 + 1\n```",
            "# Laws of `= cost(2)`\n```formula\ndef early() = 1\ndef cost(n) = n * 2\ndef third(n) = n / 3 + 1\n```",
            "# Rules\n```formula\ndef cost(n) = since(\"2\") ? n * 3 : n\ndef third(n) = 8 / (n - 3)\n```",
        ],
        &[
            "Prose.",
            "## Costs",
            "## Other",
            "`= cost(5)`",
            "`= cost(6)`",
            "`= 1 / (cost(1) - 3)`",
            "```table\ndata: items\n```",
        ],
    ),
    (
        "content/moss/sheet.md",
        &[
            "```character\nname: hero\ninput: rank = 1..3\n```",
            "```character\nname: hero\ninput: rank = 1..3 at 2\n```",
            "```character\nname: hero\ninput \"Level\": rank = 1..3\n```",
            "```character\nname: hero\ngroup: You\ninput: rank = 1..3\n```",
        ],
        &["Prose."],
    ),
    ("content/moss/_part.md", &[""], &["Prose.", "`= n + 1`", "`= n + 2`"]),
    (
        "content/index.md",
        &["# Home"],
        &[
            "Prose.",
            "![[Rope]]",
            "![[Club]]",
            "![[rules]]",
            "`= moss.cost(2)`",
            "`= moss.hero.rank`",
            "[[Rules#Costs]]",
        ],
    ),
];
const TABLES: [&str; 5] = [
    "name,price,maker\nRope,3,Rules\nClub,8,Smith\n",
    "name,price,maker\nRope,3,Rules\nClub,9,Smith\n",
    "name,price,maker\nRope,3.0,Rules\nClub,9,Smith\n",
    "name,price,maker\nClub,9,Rules\nRope,5,Rules\n",
    "name,price,maker\nRope,0,Rules\nClub,9,Smith\n",
];
/// Files that come and go, each under one of several names.
const EXTRAS: [(&[&str], &str); 4] = [
    (&["content/moss/rope.md", "content/moss/smith.md", "content/smith.md"], "Written, `= moss.cost(1)`. [[Club]]"),
    (&["content/a.md", "content/moss/a.md"], "```formula\ndef cost(n) = 50\ndef zeta() = 2\n```\n`= cost(1)`"),
    (&["content/moss/items@2.csv", "content/aaa.csv"], "name,price,maker\nRope,4,Rules\nNet,6,Smith\n"),
    (&["content/moss/user.md", "content/moss/other.md"], "```include\npage: _part.md\nlet: n = 1\n```"),
];

/// The site's files, and the diagnostics as a user sees them.
type Built = (BTreeMap<String, String>, Vec<String>);

/// What `serve` keeps from one edit to the next.
struct Session {
    memo: Memo,
    earlier: Resolved,
    overview: Overview,
}

impl Session {
    fn new(memo: Memo) -> Self {
        Self { memo, earlier: Resolved::default(), overview: Overview::default() }
    }

    /// Also gives the draft of each page that has one.
    fn build(&mut self, files: &Files) -> (Built, BTreeMap<String, String>) {
        let (written, text) =
            (Mutex::new(BTreeMap::new()), |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned());
        let resolved = Wiki::of(files.clone()).unwrap().read(Some(&self.earlier));
        let (drafts, report) = in_pool(|| {
            resolved.with_site(&self.memo, Followers::default(), |site| {
                let drafts = site.drafts(&self.overview).unwrap();
                let outputs = site.context.routes.pages().iter().map(|page| page.output.clone());
                let drafts = outputs.filter_map(|output| Some((output.clone(), text(drafts.file(&output)?)))).collect();
                let report = site.check(false).unwrap().and_then(|checked| {
                    let keep = |path: &str, bytes| _ = written.lock().unwrap().insert(path.to_owned(), text(bytes));
                    site.render(&checked, false, &keep).inspect(|_| self.overview = checked.overview)
                });
                (drafts, report)
            })
        });
        self.earlier = resolved;
        let (Ok(report) | Err(Error::Invalid(report))) = report else { panic!("{report:?}") };
        ((written.into_inner().unwrap(), report.diagnostics().iter().map(ToString::to_string).collect()), drafts)
    }
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(folder.0.path().join("content/moss")).unwrap();
        folder.write("sourcedive.toml", "dead_links = \"warn\"\n[games.moss]\nversions = [\"1\", \"2\"]\n");
        folder.write("content/moss/items.csv", TABLES[0]);
        for (path, heads, paragraphs) in FILES {
            folder.write(path, &[&heads[..1], paragraphs].concat().join("\n\n"));
        }
        folder
    }

    /// Dates the file back, since one that is new is read again in any case.
    fn write(&self, path: &str, text: &str) {
        static SAVES: Mutex<u64> = Mutex::new(0);
        let (path, mut saves) = (self.0.path().join(path), SAVES.lock().unwrap());
        *saves += 1;
        fs::write(&path, text).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(*saves);
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    fn files(&self) -> Files {
        Files::on_disk(self.0.path())
    }

    fn fresh(&self) -> Built {
        Session::new(Memo::default()).build(&self.files()).0
    }
}

/// Every result on a page, as it reads.
fn results(html: &str) -> Vec<&str> {
    let body = html.split("page-body").nth(1).unwrap().split("page-footer").next().unwrap();
    body.split("</data>").map(|before| before.rsplit('>').next().unwrap()).collect()
}

#[test]
fn a_build_with_a_memo_is_never_stale() {
    let (folder, mut session, mut random) =
        (Folder::new(), Session::new(Memo::lasting()), ChaCha8Rng::seed_from_u64(1));
    let mut texts = FILES.map(|(_, heads, paragraphs)| [&heads[..1], paragraphs].concat());
    let mut built = 0;
    for edit in 0..50 {
        let file = random.random_range(0..FILES.len());
        let ((path, heads, paragraphs), text) = (FILES[file], &mut texts[file]);
        let at = random.random_range(1..=text.len());
        match random.random_range(0..12) {
            0..=1 => folder.write("content/moss/items.csv", TABLES.choose(&mut random).unwrap()),
            2..=5 => {
                let (names, text) = EXTRAS.choose(&mut random).unwrap();
                let name = names.choose(&mut random).unwrap();
                let [old, new] = [names.iter().find(|old| folder.0.path().join(old).exists()), Some(name)]
                    .map(|name| name.map(|name| folder.0.path().join(name)));
                match old {
                    None => folder.write(name, text),
                    Some(old) if new.as_ref() == Some(&old) => fs::remove_file(old).unwrap(),
                    Some(old) => fs::rename(old, new.unwrap()).unwrap(),
                }
            }
            edit => {
                match edit {
                    6..=7 => text[0] = heads.choose(&mut random).unwrap(),
                    8..=9 if at < text.len() => _ = text.remove(at),
                    _ => text.insert(at, paragraphs.choose(&mut random).unwrap()),
                }
                folder.write(path, &text.join("\n\n"));
            }
        }
        let (((files, diagnostics), drafts), fresh) = (session.build(&folder.files()), folder.fresh());
        assert_eq!(diagnostics, fresh.1, "after edit {edit}");
        assert!(files.keys().eq(fresh.0.keys()), "after edit {edit}");
        files.iter().for_each(|(path, text)| assert_eq!(text, &fresh.0[path], "{path} after edit {edit}"));
        for (path, draft) in drafts.iter().filter(|_| !files.is_empty()) {
            assert_eq!(results(draft), results(&files[path]), "the draft of {path} after edit {edit}");
        }
        built += usize::from(!files.is_empty());
    }
    assert!((20..50).contains(&built), "{built} edits left a wiki that builds");
}

#[test]
fn an_edit_computes_only_the_pages_that_read_it() {
    let (folder, mut session) = (Folder::new(), Session::new(Memo::lasting()));
    folder.write("content/moss/item.md", "---\neach: item in items\n---\n`= cost(item.price)`");
    folder.write("content/moss/rules.md", "```formula\ndef cost(n) = n * 2\n```");
    folder.write("content/index.md", "`= 1 + 1`");
    let mut files = folder.files();
    let mut computed = |path, text| {
        files.set_unsaved(path, text);
        let ((built, _), drafts) = session.build(&files);
        // What pages show of each other has not changed since the first build.
        assert!(
            path == "content/index.md"
                || drafts.iter().all(|(path, draft)| built.get(path).is_none_or(|it| it == draft))
        );
        session.memo.take_count()
    };
    // Two rows, the rules and the sheet, in two versions each, and the front page.
    assert_eq!(computed("content/index.md", "`= 1 + 2`"), 9);
    assert_eq!(computed("content/index.md", "`= 1 + 3`"), 1);
    assert_eq!(computed("content/moss/items.csv", TABLES[1]), 2);
    assert_eq!(computed("content/moss/rules.md", "Prose.\n```formula\ndef new() = 1\ndef cost(n) = n * 2\n```"), 2);
    assert_eq!(computed("content/moss/rules.md", "```formula\ndef cost(n) = n / (n - 3)\n```"), 6);
    // The failure is remembered too.
    assert_eq!(computed("content/index.md", "`= 1 + 4`"), 1);
}

#[test]
fn a_calculator_is_tried_again_only_if_its_rule_has_changed_and_is_told_of_as_in_a_fresh_build() {
    let (folder, mut session) = (Folder::new(), Session::new(Memo::lasting()));
    folder.write("sourcedive.toml", "translations = [\"de\"]\ndead_links = \"warn\"\n");
    let page = "```calculator\ncharacter: hero\ninput: it = items\ny \"Share\": 60 / (cost(hero.rank) - items[it].price)\n```\n";
    folder.write("content/moss/item.md", "");
    folder.write("content/index.md", "");
    folder.write("content/moss/rules.md", FILES[1].1[0]);
    folder.write("content/moss/share.md", page);
    folder.write("content/moss/share.de.md", page);
    session.build(&folder.files());
    for (path, old, new, is_tried, warnings) in [
        ("share.md", "```calc", "Prose.\n\n```calc", false, 0),
        ("share.md", "Share", "Part", false, 0),
        ("items.csv", "Club,8", "Club,6", true, 1),
        ("share.md", "Prose.", "More\nprose.", false, 1),
        ("share.de.md", "Share", "Teil", false, 1),
        ("sheet.md", "1..3", "1..2", true, 0),
        ("rules.md", "n * 2", "n * 3 - (n == 1 ? 1 : 0)", true, 1),
        ("share.md", "price)", "price + 100)", true, 1),
    ] {
        let (path, count) = (format!("content/moss/{path}"), |it: &Session| it.memo.trials().unwrap().count());
        folder.write(&path, &fs::read_to_string(folder.0.path().join(&path)).unwrap().replace(old, new));
        let (before, ((_, diagnostics), _)) = (count(&session), session.build(&folder.files()));
        assert_eq!(diagnostics, folder.fresh().1, "after {new}");
        let found = diagnostics.iter().filter(|it| it.contains("can make this calculator fail")).count();
        assert_eq!((count(&session) > before, found), (is_tried, warnings), "after {new}: {diagnostics:?}");

        let mut fresh = Session::new(Memo::lasting());
        fresh.build(&folder.files());
        let work = |it: &Session| it.memo.last_summaries().values().map(|summary| summary.work).sum::<u64>();
        assert_eq!(work(&session), work(&fresh), "after {new}");
    }
}

/// In unit tests a sitemap is full at 100 addresses.
#[test]
fn a_full_sitemap_becomes_an_index_of_several() {
    let folder = Folder::new();
    folder.write("sourcedive.toml", "base_url = \"https://example.org/\"\n");
    folder.write("content/moss/item.md", "---\neach: item in items\n---\n");
    folder.write("content/index.md", "");
    folder.write("content/moss/items.csv", &(0..150).fold("name\n".to_owned(), |text, n| format!("{text}r{n}\n")));
    let (files, diagnostics) = folder.fresh();
    let count = |path: &str, tag| files.get(path).map(|text| text.matches(tag).count());
    assert_eq!(count("sitemap.xml", "<sitemap><loc>https://example.org/sitemap-"), Some(2), "{diagnostics:?}");
    // Beside the rows there are three written pages and a folder's index.
    assert_eq!([count("sitemap-1.xml", "<url>"), count("sitemap-2.xml", "<url>")], [Some(100), Some(54)]);
}
