use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn scan(text: &str) -> (Document, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    (Document::read(FileId(0), text.into(), 0, Syntax::Markdown, Dialect::Plain, &mut diagnostics), diagnostics)
}

/// Each `:::if` holds, each `:::for` has one round, and each embed is of this document.
struct Unevaluated<'w>(Option<&'w Document>);

impl<'w> Evaluate<'w> for Unevaluated<'w> {
    type Scope = ();
    type Result = ();

    fn directive(&mut self, _: FileId, _: usize, (): &()) {}

    fn condition(&mut self, _: FileId, _: usize, (): &()) -> Option<bool> {
        Some(true)
    }

    fn repeat(&mut self, _: FileId, _: usize, (): &()) -> Vec<()> {
        vec![()]
    }

    fn fill(&mut self, _: FileId, _: usize, (): &()) -> String {
        String::new()
    }

    fn embed(&mut self, _: FileId, link: &Link) -> Option<Embedded<'w, ()>> {
        let heading = link.target.split_once('#').map(|(_, heading)| heading.to_owned());
        Some(Embedded { document: self.0?, page: None, heading, scope: () })
    }

    fn include(&mut self, _: FileId, _: usize, (): &()) -> Option<Embedded<'w, ()>> {
        None
    }

    fn path(&self, _: FileId) -> &str {
        ""
    }
}

fn layout(document: &Document) -> Layout<()> {
    Layout::new(document, (), &mut Unevaluated(None), &mut Vec::new())
}

fn at(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

#[test]
fn a_directive_points_back_into_its_page() {
    for text in [
        "| a |\n|---|\n| `= x \\|\\| needle` |\n",
        "> quoted `= x +\n> needle`\n",
        "- item\n\n  > ```formula\n  > def x() =\n  >   needle\n  > ```\n",
        "1. item\n\n\t```chart\n\ty: needle\n\t```\n",
        "É `= \"é\" == needle`",
    ] {
        let (document, diagnostics) = scan(text);
        let excerpt = &document.outline.directives[0].text;
        let start = excerpt.text().find("needle").unwrap();
        assert_eq!((at(text, excerpt.span(start..start + 6)), diagnostics), ("needle", vec![]), "{text}");
    }
}

#[test]
fn other_code_spans_are_no_directives() {
    assert!(scan("`=` `= ` `== 0` `=SUM(A1)` ``= d6`` ` = d6 `").0.outline.directives.is_empty());
}

#[test]
fn anchors_are_those_of_github() {
    let (document, _) = scan("# A\n# A\n# A 1\n# `b_c` & *d*\n# 🎲 Dice²\n# हिन्दी\n# Roll `= d6`\n<h2>Raw one</h2>\n");
    let mut anchors = layout(&document).anchors.in_order().to_vec();
    anchors.sort();
    assert_eq!(anchors, ["-dice", "a", "a-1", "a-1-1", "b_c--d", "raw-one", "roll--d6", "हिन्दी"]);
}

#[test]
fn prices_are_no_mathematics() {
    for text in [
        "$5 and $10",
        "$5-$10",
        "$10, and 5$",
        "**$5**/**$10**",
        "$HOME/$USER",
        "$`= 1`–$`= 2`",
        "US$5 or CA$",
        "5$/kg or $5-$10",
    ] {
        assert!(scan(text).0.tree.math.is_empty(), "{text}");
    }
    for text in ["$x$", "($2x + 1$)", "$`a_1`$", "$5$-$x$", "$$\n1\n$$", "```math\n1\n```"] {
        assert!(!scan(text).0.tree.math.is_empty(), "{text}");
    }
}

#[test]
fn what_is_left_out_gets_a_warning_at_its_place() {
    for (text, place) in [
        ("a <script>x()</script>", "<script>"),
        ("<div>\n<b onclick=\"x()\">", "onclick=\"x()\""),
        ("[a](java&#9;script:x())", "[a](java&#9;script:x())"),
        ("[^a]: Unused.", "[^a]"),
        ("a <Card>b</Card>", "<Card>"),
        ("$\\href{javascript:x()}{a}$", "$\\href{javascript:x()}{a}$"),
        ("| a |\n|-|\n| b | c |", "| c"),
    ] {
        let places: Vec<_> =
            scan(text).1.iter().map(|diagnostic| (diagnostic.is_error(), at(text, diagnostic.span))).collect();
        assert_eq!(places, [(false, place)], "{text}");
    }
}

#[test]
fn ordinary_text_gets_no_warning() {
    for text in [
        "$75\\%$, $$a % \n+ b$$, 100%% and 50%%, `%%a%%`",
        "*3* turns, un*believ*able, **5**th, 2 * 3 * 4, 2\\*3\\*4, **b**old and a**n**d, 2*3",
        "| a | b |\n|---|---|\n| 1 \\| 2 | 3 | |\n| 4 |\n5 | 6",
        "> | a |\n> |---|\n> | 1 |\n> | 2 |",
        "1. a\n1. b\n\n- c\n\n3. d\n4. e",
        "[a] [b][c]\n\n[a]: a\n[C]: c\n[d]: https://example.org\n[//]: # (note)",
        "<b>a</b> <a name=b></a> <p hidden>c</p>",
        "%d%% of %.1f%%, a %% b, \\%\\%c\\%\\%, \\<!-- and \\`= d",
        "```chat\nBo: hi\n```\n```char\ny = 1\n```\n```text\n`= a <!--",
        "    <!-- a\n\n- b\n\n      %%c%%\n\n<pre>`= d` %%e%%</pre>",
        ":::id A\n:::\n:::in short\n:::\n:::ifrit Fire\n:::",
        "<ul><li>a<ul><li hidden>b</ul></li></ul> <div hidden>`= c`</div>",
    ] {
        assert_eq!(scan(text).1, [], "{text}");
    }
}

#[test]
fn what_would_leak_or_lose_its_number_is_an_error_at_its_place() {
    for (text, place) in [
        ("<details>\nIt deals `= d6`.", "`="),
        ("<div>\n```chart\ny: 1\n```", "``"),
        ("| a | b |\n|-|-|\n| `= x | y` |", "`= x"),
        ("```chart\ny: 1", "```chart"),
        ("> ```formula\n> def a() = 1\n\nb", "```formula"),
        ("```fromula\ndef a() = 1\n```", "```fromula"),
        ("```Table\ny \"A\": 1\n```", "```Table"),
        ("```inlcude\npage: a.md\n```", "```inlcude"),
        ("```include\n```", "```include"),
        ("a <!-- b\n\nc", "<!--"),
        ("<div>\na <!-- b", "<"),
        ("<div>\n<b hidden title=\"a>b</b>", "<"),
        ("a <!-- @include: b.md{2,} -->", "<!-- @include: b.md{2,} -->"),
        ("a <span hidden>b\n\nc</span>", "<span hidden>"),
        ("a %% b\n\nc %% d", "%%"),
        ("5%%a%%", "%%"),
        ("%%\na", "%%"),
        ("<p>a %%b%%</p>", "%%"),
        ("![a %%b%%](c.png)", "%%"),
        (":::fi a\nb\n:::", ":::fi a"),
        (":::iff(a)\nb\n:::", ":::iff(a)"),
        (":::iffalse\nb\n:::", ":::iffalse"),
        (":::iflevel > 3\nb\n:::", ":::iflevel > 3"),
        (":::ifitem.secret\nb\n:::", ":::ifitem.secret"),
        ("::if a\nb\n:::", "::if a"),
        ("a\n    :::if b\nc\n    :::", ":::if b"),
    ] {
        let (_, found) = scan(text);
        let places: Vec<_> = found.iter().map(|it| (it.is_error(), at(text, it.span))).collect();
        assert_eq!(places, [(true, place)], "{text}");
    }
    assert!(scan("<style>\n\na").1.iter().any(Diagnostic::is_error));
}

#[test]
fn a_no_break_space_opens_a_directive() {
    assert_eq!(scan("`=\u{a0}d6`").0.outline.directives[0].text.text(), "d6");
}

#[test]
fn deep_nesting_is_one_error() {
    for opener in ["> ", "- ", "<div>", "<b>"] {
        let (_, diagnostics) = scan(&format!("{}text", opener.repeat(5000)));
        assert_eq!(diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count(), 1, "{opener}");
    }
    assert_eq!(scan(&format!("<table>{}", "<tr><td><p>cell".repeat(500))).1, []);
}

#[test]
fn too_much_markup_is_an_error_before_it_is_parsed() {
    let sparse_table = format!("{}\n{}\n{}", "|a".repeat(1000), "|-".repeat(1000), "x\n".repeat(1000));
    for text in ["[".repeat(1_000_000), sparse_table] {
        assert!(scan(&text).1[0].message.contains("more than 1000000"));
    }
}

#[test]
fn a_row_closes_what_was_left_open_in_its_table() {
    assert!(matches!(scan("<table><b><tr>").0.tree.pieces[2], Piece::Close));
}

#[test]
fn a_tree_is_small() {
    assert_eq!(size_of::<Piece>(), 8);
    let tree = scan(&"## A\n\n| a |\n|--:|\n| *b* [c |\n\nd\ne\n".repeat(100)).0.tree;
    assert!(tree.elements.len() < 20 && tree.other_text.is_empty(), "{tree:?}");
}

#[test]
fn an_embed_walks_only_its_own_part_of_a_long_page() {
    let walked = |parts: usize| {
        let part = |n| format!(":::if true\n## Part {n}\n### Drops\nText.\n:::\n\n");
        let (long, page) = (scan(&(0..parts).map(part).collect::<String>()).0, scan("![[long#Part 7#Drops]]").0);
        let near_end = scan(&format!("![[long#Part {}#Drops]]", parts - 3)).0;
        [page, near_end].map(|page| Layout::new(&page, (), &mut Unevaluated(Some(&long)), &mut Vec::new()))
    };
    for layout in walked(10).iter().chain(&walked(1000)) {
        assert!(layout.dead_embeds.is_empty() && layout.anchors.in_order() == ["drops"]);
        assert!(layout.copied_bytes < 200, "{}", layout.copied_bytes);
    }
}

#[test]
fn what_is_hidden_is_not_in_the_layout() {
    let (document, _) =
        scan("<div hidden>\n\n# A\n\n[a](a.md) `= 1` ![[b]]\n\n[^n]: `= 2`\n\n</div>\n\nb[^n] <img hidden src=c.png>");
    let layout = layout(&document);
    assert!(layout.links.is_empty() && layout.directives.is_empty() && layout.anchors.in_order().is_empty());
    assert_eq!(document.outline.title, None);
}

/// What a page shows is balanced, and has one item of the layout for each piece that needs one.
fn assert_layout_fits(Document { tree, .. }: &Document, layout: &Layout<()>) {
    let (mut depth, mut links, mut anchors, mut directives, mut fills) = (0_usize, 0, 0, 0, 0);
    for run in &layout.runs {
        let Run::Pieces { pieces, .. } = run else { continue };
        let mut at = pieces.start;
        while at < pieces.end {
            at += 1;
            match tree.pieces[at - 1] {
                Piece::Open(element) => {
                    let Element { name, attributes } = &tree.elements[element as usize];
                    assert!(ELEMENTS.contains(name) || *name == "input");
                    depth += 1;
                    for (_, value) in attributes {
                        links += usize::from(matches!(value, Attribute::Link(_)));
                        anchors += usize::from(matches!(value, Attribute::Anchor(_) | Attribute::HeadingAnchor));
                    }
                }
                Piece::Close => depth -= 1,
                Piece::Directive(_) => directives += 1,
                Piece::Fill(_) => fills += 1,
                Piece::Text { start, length } => assert!(tree.text(start, length).chars().all(|c| c < '\u{10ff00}')),
                Piece::Skip(end) => at = end as usize,
                piece @ (Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_)) => panic!("{piece:?} is left"),
                Piece::Emoji { .. } | Piece::Code(_) | Piece::Math(_) => {}
            }
        }
    }
    let ids = layout.anchors.in_order().iter().filter(|id| !id.starts_with("fn.") && !id.starts_with("fnref.")).count();
    let expected = (0, layout.links.len(), ids, layout.directives.len(), layout.fills.len());
    assert_eq!((depth, links, anchors, directives, fills), expected);
}

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "\n", "\n\n", " ", "\t", "é", "a", "5", "# ", "> ", "- ", "- [x] ", "*", "~~", "`", "`= ", "```", "formula", "$", "$$",
    "[", "]", "[[", "]]", "(", ")", "!", "|", "\n|-|-|\n", "\\", "[^a]", "[^a]: ", "<", ">", "</", "<a href=\"é", "\"",
    "<p>", "</p>", "<h1>", "</h1>", "<div>", "</div>", "<td>", "</li>", "<script>", "</script>", "<!--", "-->", "&amp;",
    "www.example.org", "[!NOTE]", "\n:::\n", "\n:::if a\n", "\n:::else\n", "\n:::for a\n", ":::tip ", "!!! a", "=== \"a\"", "\n    ",
    "[!a]-", "{", "}", "{#a}", " ^ab", "\n\n^ab\n", "%%", "==", "。", "毒", "**", "![[a]]", "</PRE>", "<pre>", " hidden", "<A b={", "/>",
    "<Tabs>", "import a from 'b'", "1) ", "~~~", "a.png", "<table>", "\n|a|\n|-|\n", "\n|a|", "```ad-a\n", "<a markdown>\n", "<font hidden>", "</font>",
    ":x:", "\n/// a\n", "\n///\n", "\n***\n", "<time>", "</time>", "[a]: ", "\n## a", "![[#a]]", "\n\n![[#^ab]]\n\n", "{/*", "*/}", "{frontMatter.a}", "</span>", "<span hidden>",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_balanced_pieces(
        parts in prop::collection::vec(prop::sample::select(MARKUP), 0..60),
        dialect in prop::sample::select(&[Dialect::Plain, Dialect::Obsidian, Dialect::GithubWiki, Dialect::Docusaurus][..]),
    ) {
        let (text, mut diagnostics) = (parts.concat(), Vec::new());
        let document = Document::read(FileId(0), text.as_str().into(), 0, Syntax::Markdown, dialect, &mut diagnostics);
        assert_layout_fits(&document, &Layout::new(&document, (), &mut Unevaluated(None), &mut Vec::new()));
        let mut faults = Vec::new();
        let embedding = Layout::new(&document, (), &mut Unevaluated(Some(&document)), &mut faults);
        if faults.is_empty() {
            assert_layout_fits(&document, &embedding);
        }
        for span in diagnostics.iter().map(|diagnostic| diagnostic.span).chain(document.outline.links.iter().map(|link| link.span)) {
            prop_assert!(text.get(span.start as usize..span.end as usize).is_some());
        }
    }
}
