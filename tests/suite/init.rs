//! What `init` carries over from another tool: the title, the logo, the menu and the addresses.

use crate::support::{TestWiki, assert_has, files_under};

const PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#;

/// Gives the built wiki and what `init` said. No file may change, and the build may not warn.
#[track_caller]
fn moved(files: &[(&str, &str)]) -> (TestWiki, String) {
    let wiki = TestWiki::with(files);
    let said = wiki.run(&["init", "."]).succeeds().stderr;
    files.iter().for_each(|(path, text)| assert_eq!(wiki.read(path), *text));
    wiki.build();
    (wiki, said)
}

#[track_caller]
fn assert_redirects(wiki: &TestWiki, old: &str, new: &str) {
    let up = "../".repeat(old.matches('/').count());
    assert_has(&wiki.read(&format!("site/{old}")), &format!("url={up}{new}\""));
}

#[test]
fn mkdocs_keeps_its_title_logo_menu_and_addresses() {
    let config = "\
site_name: Eel Lore
site_url: https://eels.example/lore/
theme: {logo: img/eel.svg}
extra_css: [a.css]
exclude_docs: plans.md
plugins: [search, macros, redirects: {redirect_maps: {old/rods.md: gear/Long rods.md}}]
nav:
  - Start: index.md
  - 1. Gear *[all]* & `= 1`:
      - gear/index.md
      - Rods: gear/Long rods.md
      - gear/nets.md
  - Secrets: [plans.md, Later: draft.md]
  - Forum: https://example.org/a_(b)
";
    let (wiki, said) = moved(&[
        ("mkdocs.yml", config),
        (
            "docs/index.md",
            "[Nets](https://eels.example/lore/gear/nets/#holes), [shop](https://eels.example/lore/shop/)",
        ),
        ("docs/gear/index.md", ""),
        ("docs/gear/Long rods.md", ""),
        ("docs/gear/nets.md", "# Fine nets\n## Holes"),
        ("docs/plans.md", ""),
        ("docs/draft.md", "---\ndraft: true\npermalink: /soon/\n---\n"),
        ("docs/img/eel.svg", PICTURE),
    ]);
    let menu = wiki.read("docs/_menu.md");
    assert_has(&menu, "(gear/index.md)\n  - [Rods](gear/Long%20rods.md)\n  - [](gear/nets.md)\n- [Forum](<https:");
    let page = wiki.read("site/index.html");
    for part in ["Eel Lore", "img/eel.svg", ">1. Gear *[all]* &amp; `= 1`<", ">Fine nets<", "\"gear/nets.html#holes\""]
    {
        assert_has(&page, part);
    }
    assert_has(&page, "https://eels.example/lore/shop/");
    assert_redirects(&wiki, "gear/Long rods/index.html", "gear/Long%20rods.html");
    assert_redirects(&wiki, "old/rods/index.html", "gear/Long%20rods.html");
    ["`extra_css`", "the plug-ins `macros` of", "`plans.md`, `draft.md`"].iter().for_each(|it| assert_has(&said, it));
    assert!(!page.contains("Secrets") && !page.contains("Later"));
    assert!(
        !files_under(&wiki.path("site"))
            .keys()
            .any(|it| ["plans", "draft", "soon", "_"].iter().any(|start| it.starts_with(start)))
    );
}

#[test]
fn a_page_reads_as_in_mkdocs() {
    let plain = "C++ or C++, Jab++/Kick++, ++ good, ++ best, ++++";
    let text = format!("Press ++win+r++ :fish:{{ .lg }} now. {plain}\n\n## Methods");
    let files =
        [("mkdocs.yml", "a: b"), ("docs/eel_traps.md", &text), ("docs/404.md", "# Lost"), ("docs/_todo.md", "")];
    let (wiki, said) = moved(&files);
    let page = wiki.read("site/eel_traps.html");
    assert_has(&page, &format!("Press <kbd>Win</kbd>+<kbd>R</kbd> 🐟 now. {plain}"));
    assert!(page.contains("<title>Eel traps") && !page.contains("Lost") && wiki.read("site/404.html").contains("Lost"));
    assert_has(&said, "`_todo.md`");
}

#[test]
fn each_language_gets_the_menu() {
    let config = "nav: [Gear: [a.md, b.md]]\nplugins:\n- i18n:\n    docs_structure: folder\n    languages:\n    \
                  - {locale: en, default: true}\n    - {locale: de, nav_translations: {Gear: Zeug}}";
    let (wiki, _) = moved(&[("mkdocs.yml", config), ("docs/en/a.md", ""), ("docs/en/b.md", ""), ("docs/de/a.md", "")]);
    assert_eq!(wiki.read("docs/_menu.md"), "- Gear\n  - [](en/a.md)\n  - [](en/b.md)\n");
    assert_eq!(wiki.read("docs/_menu.de.md"), "- Zeug\n  - [](en/a.md)\n  - [](en/b.md)\n");
    assert_has(&wiki.read("sourcedive.toml"), "language = \"en\"\ntranslations = [\"de\"]");
    assert_has(&wiki.read("site/de/a.html"), "lang=\"de\"");
    assert_eq!(wiki.read("docs/_redirects.txt"), "/a/ en/a.md\n/b/ en/b.md\n/de/a/ de/a.md\n/de/b/ en/b.md\n");

    let (wiki, said) = moved(&[("mkdocs.yml", config), ("docs/en/index.md", "Eels bite."), ("docs/de/index.md", "")]);
    assert!(wiki.read("site/index.html").contains("Eels bite.") && !said.contains("old addresses"));
}

#[test]
fn docusaurus_keeps_what_is_plain_data_and_the_rest_is_named() {
    let config = "import { x } from 'y';\nexport default { title: 'Eels', themeConfig: { navbar: { logo: { src: 'e.svg' } } },
        plugins: [['client-redirects', { redirects: [{ from: ['/r'], to: '/docs/gear/poles' }], createRedirects(a) {} }]],
        presets: [['classic', { docs: { sidebarPath: require.resolve('./side.js') } } satisfies Options]] };";
    let sidebars = "module.exports = { main: ['intro', { Shed: ['gear/poles'] }, ...made(),
        { type: 'category', label: 'Fish', items: [{ type: 'autogenerated', dirName: 'fish' }] }] };";
    let (wiki, said) = moved(&[
        ("web/docusaurus.config.ts", config),
        ("web/side.js", sidebars),
        ("web/static/e.svg", PICTURE),
        ("web/blog/news.md", ""),
        ("web/docs/intro.md", "---\nslug: /start\n---\n[Rods](/docs/gear/poles) ![An eel](/e.svg)"),
        ("web/docs/01-gear/02-rods.md", "---\nid: poles\n---\n"),
        ("web/docs/fish/pike.md", ""),
    ]);
    let menu = "- [](intro.md)\n- Shed\n  - [](01-gear/02-rods.md)\n- [Fish](fish/)\n";
    assert_eq!(wiki.read("web/docs/_menu.md"), menu);
    assert_has(&wiki.read("sourcedive.toml"), "logo = \"web/static/e.svg\"");
    assert_redirects(&wiki, "docs/start/index.html", "intro.html");
    assert_redirects(&wiki, "docs/gear/poles/index.html", "01-gear/02-rods.html");
    assert_redirects(&wiki, "r.html", "01-gear/02-rods.html");
    ["`...made()`", "`createRedirects`", "`web/blog/`"].iter().for_each(|it| assert_has(&said, it));
}

#[test]
fn starlight_keeps_its_pages_and_only_the_pictures_that_they_show() {
    let config = "export default defineConfig({ base: '/eels', integrations: [starlight({ title: 'Eels',
        logo: { src: './src/assets/logo.svg' },
        sidebar: [{ label: 'How', autogenerate: { directory: 'guides' } }, { slug: 'faq' }] })] });";
    let front =
        "import A from 'b';\n\n![a](@assets/a.svg) ![b](../../assets/b.svg) ![c](/c.svg) [d](/eels/guides/big-nets/)";
    let (wiki, _) = moved(&[
        ("astro.config.mjs", config),
        ("src/content/docs/index.mdx", front),
        ("src/content/docs/guides/Big Nets.md", "[Rods](../rods/)"),
        ("src/content/docs/guides/rods.md", ""),
        ("src/content/docs/questions.md", "---\nslug: faq\n---\n"),
        ("src/assets/logo.svg", PICTURE),
        ("src/assets/a.svg", PICTURE),
        ("src/assets/b.svg", PICTURE),
        ("src/assets/unused.svg", PICTURE),
        ("public/c.svg", PICTURE),
    ]);
    assert_eq!(wiki.read("src/content/docs/_menu.md"), "- [How](guides/)\n- [](questions.md)\n");
    for path in ["src/assets/logo.svg", "src/assets/a.svg", "src/assets/b.svg", "public/c.svg"] {
        assert_has(&wiki.read("site/index.html"), path);
        assert!(wiki.exists(&format!("site/{path}")));
    }
    assert!(!wiki.exists("site/src/assets/unused.svg"));
    assert_has(&wiki.read("site/guides/index.html"), "<title>How");
    assert_redirects(&wiki, "guides/big-nets/index.html", "guides/Big%20Nets.html");
    assert_redirects(&wiki, "faq/index.html", "questions.html");
}

#[test]
fn a_permalink_redirects_unless_its_place_is_taken() {
    let (wiki, said) = moved(&[
        ("a.md", "---\npermalink: /old/a/\nredirect_from: [older, /b.html, ../up]\n---\n"),
        ("b.md", "---\npermalink: /b\n---\nBream"),
    ]);
    assert_eq!(wiki.read("_redirects.txt"), "/old/a/ a.md\n/older a.md\n");
    assert_has(&said, "lead to no page: `/../up`, `/b.html`\n");
}

#[test]
fn a_book_publishes_only_the_chapters_that_it_names() {
    let (wiki, _) = moved(&[
        ("book.toml", "[book]\ntitle = 'Eels'"),
        ("src/SUMMARY.md", "- [Nets](./gear/nets.md)"),
        ("src/gear/nets.md", ""),
        ("src/nets.md", ""),
    ]);
    assert!(wiki.read("site/gear/nets.html").contains("Eels") && !wiki.exists("site/nets.html"));
}

#[test]
fn full_addresses_of_a_github_wikis_own_pages_stay_within_the_site() {
    let names = ["A", "B", "C", "D", "Big-E"];
    let links = names.map(|name| format!("[x](https://github.com/o/Eel-Game/wiki/{name})")).join(" ");
    let others = "[x](https://github.com/o/other/wiki/A) [x](https://github.com/o/Eel-Game/wiki/A/_history)";
    let wiki = TestWiki::with(&[("Home.md", &format!("{links} {others}")), ("_Sidebar.md", "")]);
    names.iter().for_each(|name| _ = wiki.write(&format!("{name}.md"), "[x](http://www.github.com/O/eel-game/wiki)"));
    wiki.run(&["init", "."]).succeeds().stderr_has("title = \"Eel Game\"");
    let page = wiki.build().read("site/index.html");
    assert_eq!(page.matches("href=\"https://github.com/o/").count(), 2);
    assert!(
        page.contains("other/wiki/A") && page.contains("_history") && !wiki.read("site/A.html").contains("github.com")
    );

    wiki.write("sourcedive.toml", "content = '.'\ndialect = 'github-wiki'\nrepository = 'https://github.com/o/other'");
    assert!(!wiki.build().read("site/index.html").contains("other/wiki/A"));
}

#[test]
fn a_wrong_redirect_is_an_error_at_its_line() {
    for (line, message) in [
        ("/old/", "an old address and a page"),
        ("/../old a.md", "within the site"),
        ("/old gone.md", "dead redirect: `content/gone.md`"),
        ("/b a.md", "both written to `b.html`"),
    ] {
        let text = format!("# Old\r\n/soon draft.md\r\n{line}\r\n");
        let draft = ("content/draft.md", "---\ndraft: true\n---\n");
        let wiki =
            TestWiki::with(&[("content/a.md", ""), ("content/b.md", ""), draft, ("content/_redirects.txt", &text)]);
        wiki.run(&["check"]).fails().stderr_has(message).stderr_has("_redirects.txt:3:1").stderr_has("1 error");
    }
}
