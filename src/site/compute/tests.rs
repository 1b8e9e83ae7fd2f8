//! A build with memory is held to a fresh one, over random edits.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Memory;
use crate::site::{Error, Wiki};

/// Each file, its front matters, and the paragraphs that an edit may put into it.
const FILES: [(&str, &[&str], &[&str]); 4] = [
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
            "`= 1 / item.price` `= third(item.price)`",
            ":::if item.price > 4\n`= version`\n:::",
            ":::for n in 1..2\n## Rank {n}\n`= n * item.price`\n:::",
            "```include\npage: _part.md\nlet: n = item.price\n```",
            "```calculator\ninput: n = 1..3\ny: cost(n) + item.price\n```",
        ],
    ),
    (
        "content/moss/rules.md",
        &[
            "# Rules\n```formula\ndef cost(n) = n * 2\ndef third(n) = 1 / 3 + n\n```",
            "# Rules\n\nFirst.\n\n```formula\ndef cost(n) = n * 2\ndef third(n) = 1 / 3 + n\n```",
            "# Laws\n```formula\ndef cost(n) = n * 2\ndef third(n) = 1 / 3 + n\n```",
            "# Rules\n```formula\ndef cost(n) = since(\"2\") ? n * 3 : n\ndef third(n) = n\n```",
        ],
        &["Prose.", "## Costs", "## Other", "`= cost(5)`", "`= cost(6)`", "```table\ndata: items\n```"],
    ),
    ("content/moss/_part.md", &[""], &["Prose.", "`= n + 1`", "`= n + 2`"]),
    ("content/index.md", &["# Home"], &["Prose.", "![[Rope]]", "![[Club]]", "![[rules]]", "`= moss.cost(2)`"]),
];
const TABLES: [&str; 2] =
    ["name,price,maker\nRope,3,Rules\nClub,8,Smith\n", "name,price,maker\nClub,9,Rules\nRope,5,Rules\n"];

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir_all(folder.0.path().join("content/moss")).unwrap();
        folder.write("sourcedive.toml", "dead_links = \"warn\"\n[games.moss]\nversions = [\"1\", \"2\"]\n");
        folder.write("content/moss/items.csv", TABLES[0]);
        folder.write("content/moss/user.md", "```include\npage: _part.md\nlet: n = 1\n```");
        FILES
            .iter()
            .for_each(|(path, heads, paragraphs)| folder.write(path, &[&heads[..1], paragraphs].concat().join("\n\n")));
        folder
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).unwrap();
    }

    /// The site's files, and the diagnostics as a user sees them.
    fn build(&self, memory: Option<&mut Memory>) -> (BTreeMap<String, String>, Vec<String>) {
        let (wiki, files) = (Wiki::open(self.0.path()).unwrap(), Mutex::new(BTreeMap::new()));
        let sink = |path: &str, bytes: Vec<u8>| {
            files.lock().unwrap().insert(path.to_owned(), String::from_utf8_lossy(&bytes).into_owned());
        };
        let report = match memory {
            Some(memory) => wiki.render_again(memory, &sink),
            None => wiki.render_into(&sink),
        };
        let (Ok(report) | Err(Error::Invalid(report))) = report else { panic!("{report:?}") };
        (files.into_inner().unwrap(), report.diagnostics().iter().map(ToString::to_string).collect())
    }
}

#[test]
fn a_build_with_memory_is_never_stale() {
    let (folder, mut memory, mut random) = (Folder::new(), Memory::default(), ChaCha8Rng::seed_from_u64(1));
    let mut texts = FILES.map(|(_, heads, paragraphs)| [&heads[..1], paragraphs].concat());
    let mut built = 0;
    for edit in 0..30 {
        let file = random.random_range(0..FILES.len());
        let ((path, heads, paragraphs), text) = (FILES[file], &mut texts[file]);
        let at = random.random_range(1..=text.len());
        match random.random_range(0..10) {
            0 => folder.write("content/moss/items.csv", TABLES.choose(&mut random).unwrap()),
            1..=3 => text[0] = heads.choose(&mut random).unwrap(),
            4..=5 if at < text.len() => _ = text.remove(at),
            _ => text.insert(at, paragraphs.choose(&mut random).unwrap()),
        }
        folder.write(path, &text.join("\n\n"));
        let (again, fresh) = (folder.build(Some(&mut memory)), folder.build(None));
        assert_eq!(again.1, fresh.1, "after edit {edit}");
        assert!(again.0.keys().eq(fresh.0.keys()), "after edit {edit}");
        again.0.iter().for_each(|(path, text)| assert_eq!(text, &fresh.0[path], "{path} after edit {edit}"));
        built += usize::from(!fresh.0.is_empty());
    }
    assert!(built > 20, "only {built} edits left a wiki that builds");
}

#[test]
fn an_edit_to_prose_evaluates_nothing_and_moves_the_warnings() {
    let (folder, mut memory) = (Folder::new(), Memory::default());
    let (files, before) = folder.build(Some(&mut memory));
    assert!(!files.is_empty() && memory.evaluated > 0 && before.len() >= 3, "{before:?}");
    for (path, heads, paragraphs) in FILES {
        let head = heads[usize::from(path.ends_with("rules.md"))];
        folder.write(path, &[&[head, "New prose, with a [link](/index.md)."], paragraphs].concat().join("\n\n"));
    }
    let (_, after) = folder.build(Some(&mut memory));
    assert_eq!(memory.evaluated, 0);
    assert_ne!(after, before);
    assert_eq!(after, folder.build(None).1);
}

/// In unit tests a sitemap is full at 100 addresses.
#[test]
fn a_full_sitemap_becomes_an_index_of_several() {
    let folder = Folder::new();
    folder.write("sourcedive.toml", "base_url = \"https://example.org/\"\n");
    folder.write("content/moss/item.md", "---\neach: item in items\n---\n");
    folder.write("content/index.md", "");
    folder.write("content/moss/items.csv", &(0..150).fold("name\n".to_owned(), |text, n| format!("{text}r{n}\n")));
    let (files, diagnostics) = folder.build(None);
    let count = |path: &str, tag| files.get(path).map(|text| text.matches(tag).count());
    assert_eq!(count("sitemap.xml", "<sitemap><loc>https://example.org/sitemap-"), Some(2), "{diagnostics:?}");
    // Beside the rows there are two written pages and two indexes.
    assert_eq!([count("sitemap-1.xml", "<url>"), count("sitemap-2.xml", "<url>")], [Some(100), Some(54)]);
}
