//! The client is polite, and no fault loses anything.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use super::link;
use super::server::{OldWiki, WikiServer, reply};
use crate::support::{TestWiki, assert_has, files_under};

fn server() -> WikiServer {
    let old = OldWiki::default().page("Ant", &link("Bee", "bee")).page("Bee", r#"<img src="/images/Bee.png">"#);
    WikiServer::start(old.page("Cat", "Meow").page("Dog", "Woof").redirect("Kitten", "Cat").file("Bee.png", "PNG"))
}

#[track_caller]
fn assert_a_second_run_mends(server: &WikiServer, wiki: &TestWiki) {
    server.recover();
    server.import(wiki).succeeds();
    let undisturbed = TestWiki::new();
    server.import(&undisturbed).succeeds().stderr_has("Imported 4 pages");
    assert_eq!(files_under(wiki.root()), files_under(undisturbed.root()));
    assert!(!wiki.exists(".import"));
}

#[test]
fn every_request_names_us_and_gives_way_to_a_lagging_database() {
    let server = server();
    server.import(&TestWiki::new()).succeeds().stderr_has("Fetching pages: 4");
    let requests = server.recover();
    assert_has(&requests[0].0, "GET /robots.txt");
    for (head, _) in requests {
        assert_has(&head.to_lowercase(), "user-agent: sourcedive/");
        assert_eq!(head.contains("api.php"), head.contains("&maxlag=5"), "{head}");
    }
}

#[test]
fn a_passing_fault_costs_only_another_try() {
    let lag = r#"{"error": {"code": "maxlag", "info": "Waiting for a database server"}}"#;
    let cut_short = reply("200 OK", "", r#"{"parse": {}}"#).replace("{}}", "");
    for (fault, wait) in [
        (String::new(), 0),
        (cut_short, 0),
        (reply("200 OK", "Content-Type: text/html\r\n", "<html>One moment</html>"), 0),
        (reply("429 Too Many Requests", "Retry-After: 1\r\n", ""), 1),
        (reply("503 Service Unavailable", "Retry-After: 1\r\n", ""), 1),
        (reply("200 OK", "Retry-After: 1\r\n", lag), 1),
    ] {
        let (server, wiki, mut fault) = (server(), TestWiki::new(), Some(fault));
        server.fail(move |target| fault.take_if(|_| target.contains("pageid=2")));
        server.import(&wiki).succeeds().stderr_has("Imported 4 pages");
        let requests = server.recover();
        let tries: Vec<_> = requests.iter().filter(|(head, _)| head.contains("pageid=2")).collect();
        assert!(tries[1].1 - tries[0].1 >= Duration::from_secs(wait));
        assert_a_second_run_mends(&server, &wiki);
    }
}

/// From the third page on, the host answers nothing else.
fn stops_at(fault: String, message: &str) {
    let (server, wiki, mut has_begun) = (server(), TestWiki::new(), false);
    server.fail(move |target| {
        has_begun |= target.contains("pageid=2");
        has_begun.then(|| fault.clone())
    });
    server.import(&wiki).fails().stderr_has(message);
    assert!(!wiki.exists("content"));
    server.recover();
    server.import(&wiki).succeeds().stderr_has("Fetching pages: 2");
    assert_a_second_run_mends(&server, &wiki);
}

#[test]
fn an_import_goes_on_after_dropped_connections() {
    stops_at(String::new(), "run the same command again");
}

#[test]
fn an_import_goes_on_after_web_pages_in_place_of_json() {
    stops_at(reply("200 OK", "Content-Type: text/html\r\n", "<html>Maintenance</html>"), "not the JSON of an API");
}

#[test]
fn an_import_goes_on_after_a_host_was_busy_or_refused() {
    stops_at(reply("429 Too Many Requests", "Retry-After: 86400\r\n", ""), "asks us to wait for 86400 s");
    stops_at(reply("503 Service Unavailable", "Retry-After: 0\r\n", ""), "the host is busy");
    stops_at(reply("403 Forbidden", "", ""), "the host refuses robots");
}

#[test]
fn an_import_goes_on_after_it_was_killed() {
    for moment in ["list=allpages", "pageid=2", "/images/"] {
        let (server, wiki) = (server(), TestWiki::new());
        let ((arrive, arrived), (kill, killed)) = (mpsc::channel(), mpsc::channel::<()>());
        server.fail(move |target| target.contains(moment).then(|| (arrive.send(()), killed.recv(), String::new()).2));
        let mut child = server.command(&wiki).stderr(Stdio::null()).spawn().unwrap();
        arrived.recv().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        drop(kill);
        assert_a_second_run_mends(&server, &wiki);
    }
}

#[test]
fn a_page_that_fails_stops_nothing_and_a_second_run_spares_edits() {
    let (server, wiki) = (server(), TestWiki::new());
    server.fail(|target| target.contains("pageid=1").then(|| reply("500 Internal Server Error", "", "")));
    server.import(&wiki).succeeds().stderr_has("Imported 3 pages").stderr_has("repeat the command");
    assert_has(&wiki.read("IMPORT.md"), "- Bee: http://127.0.0.1");
    assert_has(&wiki.build().read("site/wiki/Ant.html"), "old.example.org/w/index.php?title=Bee\">bee</a>");
    std::fs::remove_dir_all(wiki.path("site")).unwrap();

    wiki.write("content/wiki/Mine.md", "Mine");
    server.import(&wiki).fails().stderr_has("`content` has changed since the last run");
    std::fs::remove_file(wiki.path("content/wiki/Mine.md")).unwrap();
    assert_a_second_run_mends(&server, &wiki);
}

#[test]
fn a_file_that_its_host_refuses_is_tried_again_later() {
    let (server, wiki) = (server(), TestWiki::new());
    server.fail(|target| target.contains("/images/").then(|| reply("403 Forbidden", "", "")));
    server.import(&wiki).succeeds().stderr_has("0 files");
    assert_a_second_run_mends(&server, &wiki);
}

#[test]
fn a_reply_past_the_limit_is_listed() {
    let (server, wiki) = (server(), TestWiki::new());
    server.fail(|target| target.contains("pageid=3").then(|| reply("200 OK", "", &" ".repeat(33 << 20))));
    server.import(&wiki).succeeds();
    assert_has(&wiki.read("IMPORT.md"), "- Dog: it is larger than the limit of 32 MiB");
}

#[test]
fn a_host_that_disallows_robots_is_asked_nothing_else() {
    let (server, wiki) = (server(), TestWiki::new());
    server.fail(|_| Some(reply("200 OK", "", "User-agent: *\nDisallow: /w/\n")));
    server.import(&wiki).fails().stderr_has("robots.txt disallows /w/api.php").stderr_has("load a dump");
    assert_eq!(server.recover().len(), 1);
}

#[test]
fn a_wrong_address_or_folder_is_refused_and_leaves_no_trace() {
    let (server, wiki) = (server(), TestWiki::new());
    server.fail(|_| Some(reply("404 Not Found", "", "")));
    server.import(&wiki).fails().stderr_has("404 Not Found").stderr_has("Special:Version");
    assert!(files_under(wiki.root()).is_empty());
    wiki.run(&["import", "mediawiki", "api.php", "."]).exits(2).stderr_has("full address");

    server.recover();
    server.import(wiki.write("notes.md", "Mine")).fails().stderr_has("the folder is not empty");
    assert!(server.recover().is_empty());
}

#[test]
fn a_host_without_a_secure_connection_is_asked_once_and_named() {
    let (listener, wiki) = (TcpListener::bind("127.0.0.1:0").unwrap(), TestWiki::new());
    let host = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        _ = stream.write_all(reply("400 Bad Request", "", "").as_bytes());
        _ = stream.read_to_end(&mut Vec::new());
    });
    let run = wiki.run(&["import", "mediawiki", &format!("{host}/api.php"), "."]);
    run.fails().stderr_has(&format!("no secure connection to {host}")).stderr_has("certificate");
    assert!(files_under(wiki.root()).is_empty());
}
