//! Addresses, links, files and credit.

use super::server::{OldWiki, WikiServer};
use super::{body, imported, link};
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

#[test]
fn every_title_gets_a_file_within_the_folder_that_windows_allows() {
    let long = "剣".repeat(85);
    #[rustfmt::skip]
    let titles = [
        ("Fire Stone", "Fire_Stone"), ("Fire stone", "Fire_stone_(2)"), ("Fire-Stone", "Fire-Stone_(3)"),
        ("../../Out", "-/-/Out"), ("/etc/x", "-/etc/x"), ("A\\..\\b", "A_.._b"), ("Who? <Me>", "Who___Me_"),
        ("CON", "CON_"), ("Nul.txt/a", "Nul_.txt/a"), ("Index", "Index_"), ("README", "README_"), (".hack", "hack"),
        ("Etc./b", "Etc._/b"), ("Old.bak/c", "Old.bak_/c"), ("Maps/North", "Maps/North"), ("MAPS/South", "MAPS/South"),
        ("100% \"Juice\"", "100%__Juice_"), ("Меч/炎の剣", "Меч/炎の剣"), ("Guide:Start", "Guide_Start"),
        ("A.md", "A_md"), ("A.html/b", "A_html/b"), ("A", "A"), (&long, &long[..180]),
    ];
    let links: String = titles.iter().map(|(title, _)| link(title, "x") + " ").collect();
    let old = titles.iter().fold(OldWiki::default().page("Start", &links), |old, (title, _)| old.page(title, "Text"));
    let wiki = imported(old);
    for (title, name) in titles {
        let page = wiki.read(&format!("content/wiki/{}.md", name.replace("Maps/", "MAPS/")));
        assert_has(&page, &format!("title: {}", serde_json::Value::from(title)));
    }
    assert_eq!(files_under(&wiki.path("content")).len(), titles.len() + 2);
    assert_eq!(wiki.read("site/wiki/Start.html").matches(".html\">x</a>").count(), titles.len());
    assert_has(&wiki.read("site/wiki/Fire-Stone.html"), "Fire-Stone_%283%29.html");
    assert_has(&wiki.read("IMPORT.md"), "- /wiki/Guide:Start");
}

#[test]
fn links_and_redirects_reach_their_sections() {
    let troll = r#"<h2><span class="mw-headline" id="Rare_drops">Rare drops</span></h2>
        <div class="mw-heading"><h2 id="Rare_drops_2">Rare drops</h2></div>
        <p id="Lair">Cave</p><p id="Unused">Bridge</p><table><tr id="Row"><td>a</td><td>b</td></tr></table>"#;
    let links = [
        link("Troll", "troll") + "s",
        link("Ogre", "Ogre"),
        link("Troll#Rare drops 2", "<i>more</i>"),
        link("Troll#Lair", "lair"),
        link("Troll#Row", "row"),
        link("Troll#Gone", "gone"),
        link("User:Example", "me"),
        r#"<a class="external" href="https://example.org/a_(b)">site</a>"#.into(),
    ];
    let old = OldWiki::default().page("Start", &links.join("<br>")).page("Troll", troll);
    let wiki =
        imported(old.redirect("Ogre", "Giant").redirect("Giant", "Troll#Rare drops").redirect("Me", "User:Example"));
    let expected = [
        "[[troll]]s",
        "[[Troll#rare-drops|Ogre]]",
        "[*more*](/wiki/Troll.md#rare-drops-1)",
        "[[Troll#lair|lair]]",
        "[[Troll#row|row]]",
        "[[Troll|gone]]",
        "[me](http://old.example.org/w/index.php?title=User:Example)",
        "[site](https://example.org/a_%28b%29)",
    ];
    assert_eq!(body(&wiki, "Start"), expected.join("\\\n"));
    assert_has(
        &wiki.read("content/wiki/Troll.md"),
        r##"aliases: ["/wiki/Giant#rare-drops", "/wiki/Ogre#rare-drops"]"##,
    );
    assert_lacks(&body(&wiki, "Troll"), "unused");
    assert_has(&wiki.read("site/wiki/Ogre.html"), "Troll.html#rare-drops");
    assert_has(&wiki.read("site/index.html"), "wiki/Troll.html#lair");
    for lost in ["- Troll#Gone, on *Start*", "- Me → User:Example", "- User:Example, on *Start*"] {
        assert_has(&wiki.read("IMPORT.md"), lost);
    }
}

#[test]
fn a_link_to_an_unwritten_page_stays_red_unless_it_would_find_another() {
    let red = |title| {
        format!(r#"<a class="new" href="/w/index.php?title={title}&amp;action=edit&amp;redlink=1">{title}</a> "#)
    };
    let (old, wiki) = (OldWiki::default().page("Maps/Cave", &(red("Cave") + &red("Lake"))), TestWiki::new());
    WikiServer::start(old).import(&wiki).succeeds();
    assert_eq!(body(&wiki, "Maps/Cave"), "Cave [[Lake]]");
}

#[test]
fn only_files_that_pages_use_and_that_are_harmless_are_copied() {
    let html = r#"<figure typeof="mw:File/Thumb"><a class="mw-file-description" href="/wiki/File:Big_axe.png">
        <img src="/images/thumb/a/ab/Big_axe.png/180px-Big_axe.png" width="180"></a><figcaption>An axe</figcaption></figure>
        <p><a href="/wiki/Start"><img alt="Gold" src="data:," data-src="//cdn.example.org/c/Coin.png/revision/latest"></a>
        <a class="internal" href="/images/Page.md">notes</a> <img src="/images/Broken.svg">
        <a href="/wiki/File:Gone.png"><span class="mw-broken-media">File:Gone.png</span></a></p>"#;
    let files = [
        ("Big_axe.png", "axe"),
        ("Coin.png", "coin"),
        ("Unused.png", ""),
        ("Page.md", "`= 1`"),
        ("Broken.svg", "<svg"),
    ];
    let wiki = imported(
        files.iter().fold(OldWiki::default().page("Start", "").page("Axe", html), |old, it| old.file(it.0, it.1)),
    );
    assert_eq!(Vec::from_iter(files_under(&wiki.path("content/files")).into_keys()), ["Big_axe.png", "Coin.png"]);
    assert_eq!(wiki.read("site/files/Big_axe.png"), "axe");
    assert_has(
        &body(&wiki, "Axe"),
        "![[Big_axe.png|180]]\n\n*An axe*\n\n[![Gold](/files/Coin.png)](/wiki/Start.md) [notes](http://old.",
    );
    assert_has(&wiki.read("site/file-credits.html"), "title=File:Coin.png\">files/Coin.png</a>, uploaded by Example");
    for lost in ["- Page.md: it could be read as a page", "- Broken.svg: it cannot be checked", "Gone.png, on *Axe*"] {
        assert_has(&wiki.read("IMPORT.md"), lost);
    }
}

#[test]
fn each_page_credits_its_authors_its_licence_and_its_history() {
    let (server, wiki) = (WikiServer::start(OldWiki::default().page("Big axe", "Text")), TestWiki::new());
    assert!(
        server.command(&wiki).args(["--old-wiki", "https://example.org/index.php"]).output().unwrap().status.success()
    );
    assert_has(&wiki.read("content/wiki/Big_axe.md"), "categories: [\"Old things\"]\n");
    assert_has(&wiki.read("sourcedive.toml"), "language = \"en\"\n");
    for page in ["site/wiki/Big_axe.html", "site/index.html"] {
        let html = wiki.build().read(page).replace("&#x2F;", "/");
        assert_has(&html, "© Example, Other example, … · Moss &quot;Wiki&quot; {{ x }}");
        assert_has(&html, "\"https://example.org/index.php?title=Big_axe&amp;action=history\">History</a>");
        assert_has(&html, "\"https://example.org/by-sa\" rel=\"license\">CC BY-SA 4.0</a>");
    }
}
