use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn scan(text: &str) -> (Document, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    (Document::read(FileId(0), text.into(), 0, Syntax::Markdown, Dialect::Plain, &mut diagnostics), diagnostics)
}

/// Each `:::if` holds, each `:::for` has one round, and nothing is embedded.
struct Unevaluated;

impl<'w> Evaluate<'w> for Unevaluated {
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

    fn embed(&mut self, _: FileId, _: &Link) -> Option<Embedded<'w, ()>> {
        None
    }

    fn include(&mut self, _: FileId, _: usize, (): &()) -> Option<Embedded<'w, ()>> {
        None
    }

    fn path(&self, _: FileId) -> &str {
        ""
    }
}

fn layout(document: &Document) -> Layout<()> {
    Layout::new(document, (), &mut Unevaluated, &mut Vec::new())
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
    for text in ["$5 and $10", "$5-$10", "$10, and 5$", "**$5**/**$10**", "$HOME/$USER", "$`= 1`–$`= 2`", "US$5 or CA$"]
    {
        assert!(!scan(text).0.pieces().iter().any(|piece| matches!(piece, Piece::Math(_))), "{text}");
    }
    for text in ["$x$", "($2x + 1$)", "$`a_1`$", "$5$-$x$", "$$\n1\n$$", "```math\n1\n```"] {
        assert!(scan(text).0.pieces().iter().any(|piece| matches!(piece, Piece::Math(_))), "{text}");
    }
}

#[test]
fn what_is_left_out_gets_a_warning_at_its_place() {
    for (text, place) in [
        ("a <script>x()</script>", "<script>"),
        ("<div>\n<b onclick=\"x()\">", "onclick=\"x()\""),
        ("[a](java&#9;script:x())", "[a](java&#9;script:x())"),
        ("<details>\nIt deals `= d6`.", "`= "),
        ("[^a]: Unused.", "[^a]"),
        ("```fromula\n```", "```fromula"),
        ("$\\href{javascript:x()}{a}$", "$\\href{javascript:x()}{a}$"),
        ("| a | b |\n|-|-|\n| `= x | y` |", "`= x"),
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
    ] {
        assert_eq!(scan(text).1, [], "{text}");
    }
}

#[test]
fn stars_between_operands_get_a_warning() {
    for text in ["12*4*5", "a*b*c", "2*3 and 4*5", "(a+b)*c*2", "STR*DEX*2", "2**8 to 2**16", "0.5*level*damage"] {
        assert_eq!(scan(text).1.len(), 1, "{text}");
    }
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
    let (document, _) = scan("<table><b><tr>");
    assert!(matches!(document.pieces()[2], Piece::Close("b")));
}

/// What a page shows is balanced too, and has one item of the layout for each piece that needs one.
fn assert_layout_fits(document: &Document) {
    let (pieces, layout) = (document.pieces(), layout(document));
    let shown = layout.runs.iter().flat_map(|run| match run {
        Run::Pieces { pieces: run, .. } => &pieces[run.clone()],
        Run::Added(added) => added,
    });
    let (mut open, mut links, mut directives, mut fills) = (Vec::new(), 0, 0, 0);
    for piece in shown {
        match piece {
            Piece::Open(element) => {
                open.push(element.name);
                links += element.attributes.iter().filter(|(_, value)| matches!(value, Attribute::Link(_))).count();
            }
            Piece::Close(name) => assert_eq!(open.pop(), Some(*name)),
            Piece::Directive(_) => directives += 1,
            Piece::Fill(_) => fills += 1,
            Piece::Text(text) => assert!(!text.contains(source::JOINER) && !text.contains(headings::FILL)),
            Piece::Branch(_) | Piece::Include(_) | Piece::Footnote(_) => panic!("{piece:?} is left"),
            Piece::Label(_) | Piece::Code { .. } | Piece::Math(_) => {}
        }
    }
    assert_eq!(
        (open.len(), links, directives, fills),
        (0, layout.links.len(), layout.directives.len(), layout.fills.len())
    );
}

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "\n", "\n\n", " ", "\t", "é", "a", "5", "# ", "> ", "- ", "- [x] ", "*", "~~", "`", "`= ", "```", "formula", "$", "$$",
    "[", "]", "[[", "]]", "(", ")", "!", "|", "\n|-|-|\n", "\\", "[^a]", "[^a]: ", "<", ">", "</", "<a href=\"é", "\"",
    "<p>", "</p>", "<h1>", "</h1>", "<div>", "</div>", "<td>", "</li>", "<script>", "</script>", "<!--", "-->", "&amp;",
    "www.example.org", "[!NOTE]", "\n:::\n", "\n:::if a\n", "\n:::else\n", "\n:::for a\n", ":::tip ", "!!! a", "=== \"a\"", "\n    ",
    "[!a]-", "{", "}", "{#a}", " ^ab", "\n\n^ab\n", "%%", "==", "。", "毒", "**", "![[a]]", "</PRE>", "<pre>", " hidden", "<A b={", "/>",
    "<Tabs>", "import a from 'b'", "1) ", "~~~", "a.png", "<table>", "\n|a|\n|-|\n", "\n|a|", "```ad-a\n", "<a markdown>\n", "<font hidden>", "</font>",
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
        let mut open = Vec::new();
        for piece in document.pieces() {
            match piece {
                Piece::Open(element) => {
                    prop_assert!(ELEMENTS.contains(&element.name) || ["input", footnotes::DEFINITION].contains(&element.name));
                    open.push(element.name);
                }
                Piece::Branch(_) => open.push(piece::BRANCH),
                Piece::Close(name) => prop_assert_eq!(open.pop(), Some(name)),
                _ => {}
            }
        }
        prop_assert!(open.is_empty());
        assert_layout_fits(&document);
        for span in diagnostics.iter().map(|diagnostic| diagnostic.span).chain(document.outline.links.iter().map(|link| link.span)) {
            prop_assert!(text.get(span.start as usize..span.end as usize).is_some());
        }
    }
}
