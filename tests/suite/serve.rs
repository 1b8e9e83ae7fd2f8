//! The preview server, through a plain socket.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{BINARY, TestWiki, assert_has, files_under};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(wiki: &TestWiki) -> Self {
        Self::with(wiki, &[])
    }

    fn with(wiki: &TestWiki, options: &[&str]) -> Self {
        let mut command = wiki.command(BINARY);
        let mut process = command
            .args(["serve", "--port", "0"])
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.split('/').nth(2).unwrap().to_owned(), process }
    }

    fn request(&self, path: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // Turns a hang into a failure.
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    fn get(&self, path: &str) -> String {
        let mut response = String::new();
        self.request(path, &self.address).read_to_string(&mut response).unwrap();
        response
    }

    /// The state that a page is told of, now and after each build.
    fn events(&self) -> impl Iterator<Item = String> {
        let lines = BufReader::new(self.request("/.sourcedive/events", &self.address)).lines();
        lines.map(Result::unwrap).filter(|line| line.starts_with("data:"))
    }

    fn comes_to_have(&self, path: &str, text: &str) {
        assert!(self.events().any(|_| self.get(path).contains(text)));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// In one step. A build could otherwise see the file empty, and succeed.
fn save(wiki: &TestWiki, path: &str, text: &str) {
    fs::rename(wiki.write("content/.saving", text).path("content/.saving"), wiki.path(path)).unwrap();
}

fn wiki() -> TestWiki {
    TestWiki::with(&[("content/index.md", "# Home"), ("content/game/épée.md", "It deals `= d6`.")])
}

#[test]
fn it_serves_the_site_alone_as_github_pages_would() {
    let wiki = wiki();
    let server = Server::start(&wiki);
    assert_has(&server.get("/"), "/.sourcedive/reload.js");
    assert_has(&server.get("/game/%C3%A9p%C3%A9e.html?x=1"), "1–6");
    assert_has(&server.get("/game/%C3%A9p%C3%A9e"), "1–6");
    assert_has(&server.get("/game?x=1"), "location: /game/?x=1");
    for path in ["/INDEX.html", "/content/index.md", "/../content/index.md", "/%2e%2e/content/index.md"] {
        assert_has(&server.get(path), "HTTP/1.1 404");
    }
    assert_has(&std::io::read_to_string(server.request("/", "example.org")).unwrap(), "HTTP/1.1 403");
    assert!(!wiki.exists("site"));
}

#[test]
fn it_follows_pages_data_templates_and_configuration() {
    let wiki = wiki();
    let server = Server::start(&wiki);
    wiki.write("content/new/whips.csv", "name,weight\nwhip,4321\n");
    wiki.write("content/new/a.md", "`= whips[\"whip\"].weight`");
    server.comes_to_have("/new/a.html", ">4321<");
    save(&wiki, "content/new/whips.csv", "name,weight\nwhip,8765\n");
    server.comes_to_have("/new/a.html", ">8765<");
    fs::rename(wiki.path("content/new"), wiki.path("content/moved")).unwrap();
    server.comes_to_have("/new/a.html", "HTTP/1.1 404");
    wiki.write("content/moved/a.md", "Rewritten");
    server.comes_to_have("/moved/a.html", "Rewritten");
    wiki.write("sourcedive.toml", "title = \"Renamed\"");
    server.comes_to_have("/", "Renamed");
    for text in ["First theme", "Second theme"] {
        wiki.write("templates/page.html", text);
        server.comes_to_have("/moved/a.html", text);
    }
}

#[test]
fn it_follows_the_folder_that_the_configuration_names_also_by_polling() {
    for options in [&[][..], &["--poll"]] {
        let wiki = TestWiki::with(&[("sourcedive.toml", "content = 'docs'"), ("docs/a.md", "Short")]);
        let server = Server::with(&wiki, options);
        wiki.write("docs/a.md", "Brief");
        server.comes_to_have("/a.html", "Brief");
        wiki.write("sourcedive.toml", "content = '.'");
        server.comes_to_have("/docs/a.html", "Brief");
        wiki.write("new/b.md", "First");
        server.comes_to_have("/new/b.html", "First");
        wiki.write("new/b.md", "Second").write("top.md", "Third");
        server.comes_to_have("/new/b.html", "Second");
        server.comes_to_have("/top.html", "Third");
    }
}

#[cfg(unix)]
#[test]
fn it_follows_the_target_of_a_symbolic_link() {
    let wiki = wiki();
    wiki.write("notes/a.md", "Before");
    std::os::unix::fs::symlink("../notes/a.md", wiki.path("content/a.md")).unwrap();
    let server = Server::start(&wiki);
    wiki.write("notes/a.md", "Afterwards");
    server.comes_to_have("/a.html", "Afterwards");
}

#[test]
fn an_error_shows_over_the_last_good_site_until_it_is_mended() {
    let wiki = wiki();
    let server = Server::start(&wiki);
    let mut events = server.events();
    save(&wiki, "content/game/épée.md", "`= no_such_rule()`");
    assert!(events.any(|event| event.contains("no_such_rule")));
    assert_has(&server.get("/game/"), "HTTP/1.1 200");
    assert_has(&server.get("/game/%C3%A9p%C3%A9e"), "1–6");
    wiki.write("content/index.md", "Other pages stay fresh");
    server.comes_to_have("/", "Other pages stay fresh");
    wiki.write("content/game/épée.md", "Mended, with a [[red link]]");
    assert!(events.any(|event| event.contains("\"error\":null") && event.contains("1 warning")));
}

/// Each file's texts, any of which goes with any of the others'.
const EDITS: [(&str, [&str; 3]); 7] = [
    ("sourcedive.toml", ["", "thousands = ','", "[games.moss]\nversions = [1, 2]\ndefault = 1"]),
    (
        "content/moss/items.csv",
        ["name,size\nAxe,3\nBow,5\n", "name,size\nBow,5\nAxe,3\n", "name,size\nAxe,3.0\nNet,9\n"],
    ),
    (
        "content/moss/rules.md",
        [
            "```formula\ndef price(n) = n * 10000\n```\n`= price(2)`",
            "New prose.\n\n```formula\n/// Told.\ndef other() = 1\ndef price(n) = n * 10000\n```\n`= price(2)`",
            "```formula\ndef price(n) = n * 20000 + d4\n```\n`= price(2)`",
        ],
    ),
    (
        "content/moss/item.md",
        [
            "---\neach: it in items\n---\nCosts `= price(it.size)`, at `= it.size`.",
            "---\neach: it in items\n---\nAt `= it.size` it costs `= price(it.size)`.\n\n![[Note]]",
            "---\neach: it in items if it.size > 3\ntitle: '{it.name} {it.size}'\n---\n`= price(it.size) as mean`",
        ],
    ),
    ("content/moss/note.md", ["`= price(1)`", "Reworded: `= price(1)`", "`= price(3)` and `= price(1)`"]),
    (
        "content/moss/all.md",
        [
            "```table\ndata: items\n```",
            "Above.\n\n```table\ndata: items\n```\n:::for it in items\n`= price(it.size)`\n:::",
            "```calculator\ninput: n = 1..5\ny: price(n)\n```",
        ],
    ),
    ("content/a.md", ["", "`= moss.price(7)`", "```formula\ndef first() = 2\n```\n`= first()`"]),
];

#[test]
fn after_any_edits_it_serves_what_a_fresh_build_writes() {
    let (wiki, output) = (TestWiki::with(&EDITS.map(|(path, texts)| (path, texts[0]))), TestWiki::new());
    let server = Server::start(&wiki);
    let (mut chosen, mut random) = ([0; EDITS.len()], 1u64);
    for _ in 0..20 {
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let file = (random >> 40) as usize % EDITS.len();
        chosen[file] = (chosen[file] + 1 + (random >> 63) as usize) % 3;
        wiki.write(EDITS[file].0, EDITS[file].1[chosen[file]]);
        let address = format!("http://{}/", server.address);
        wiki.run(&["build", "--base-url", &address, "--out", output.root().to_str().unwrap()]).succeeds();
        let mut fresh = files_under(output.root());
        fresh.retain(|path, _| path.ends_with(".html"));
        let is_served = |(path, bytes): (&String, &Vec<u8>)| {
            server.get(&format!("/{path}")).contains(str::from_utf8(bytes).unwrap())
        };
        assert!(server.events().any(|_| fresh.iter().all(is_served)));
    }
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    wiki().run(&["serve", "--port", &port]).fails().stderr_has(&format!("port {port} is in use"));
}
