//! Tells directives from code, in spans and in fenced blocks.

use std::borrow::Cow;

use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::directive::Kind;
use crate::wiki::markdown::headings::FILL;
use crate::wiki::markdown::source::lines;
use crate::wiki::markdown::tree::Tree;
use crate::wiki::markdown::{Directive, DirectiveKind, Element, Fill, Include, Math, Piece};

const BLOCKS: [(&str, DirectiveKind); 6] = [
    ("formula", DirectiveKind::Formula { folded: false }),
    ("table", DirectiveKind::Computed(Kind::Table)),
    ("chart", DirectiveKind::Computed(Kind::Chart)),
    ("infobox", DirectiveKind::Computed(Kind::Infobox)),
    ("calculator", DirectiveKind::Computed(Kind::Calculator)),
    ("claim", DirectiveKind::Computed(Kind::Claim)),
];

/// `source` is the span as written, with its backticks. `has_dataview` says that Obsidian's queries look the same.
pub(super) fn span<'a>(code: Cow<'a, str>, source: &str, span: Span, has_dataview: bool, tree: &mut Tree<'a>) {
    if let Some(expression) = code.strip_prefix(FILL) {
        return fill(expression, span, tree);
    }
    let expression = code.strip_prefix('=').and_then(|rest| rest.strip_prefix([' ', '\u{a0}', '\u{202f}', '\u{2007}']));
    let expression = expression.filter(|rest| !rest.trim().is_empty() && source.starts_with("`="));
    match expression.filter(|rest| !(has_dataview && is_dataview(rest))) {
        Some(expression) => {
            let text = locate(&code, source, span).slice(code.len() - expression.len()..code.len());
            let (kind, section) = (DirectiveKind::Computed(Kind::Inline), tree.section());
            tree.pieces.push(Piece::Directive(Directive { kind, text, span, section }.into()));
        }
        None => tree.leaf(Element::new("code"), code, span),
    }
}

/// Whether a query reads the page's own fields or another page's, or calls one of Dataview's usual functions.
fn is_dataview(query: &str) -> bool {
    let has_word = |word: &str| {
        query.match_indices(word).any(|(at, _)| !query[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    ["this.", "this[", "date(", "dateformat(", "dur("].into_iter().any(has_word) || query.contains("]].")
}

/// `span` starts at the opening brace.
fn fill(expression: &str, span: Span, tree: &mut Tree) {
    let written = format!("{{{expression}}}");
    if tree.is_repeated() && tree.is_within(&["h1", "h2", "h3", "h4", "h5", "h6"]) {
        let text = Excerpt::new(span.file, span.start as usize, &written);
        tree.pieces.push(Piece::Fill(Fill { text, section: tree.section() }.into()));
    } else {
        tree.text(written);
    }
}

/// Finds each character of `code` in `source`, which also has line ends, quote marks and the backslash of `\|`.
fn locate(code: &str, source: &str, span: Span) -> Excerpt {
    let mut excerpt = Excerpt::new(span.file, span.start as usize, "");
    let mut written = source.char_indices();
    for wanted in code.chars() {
        let found = written.find(|&(_, c)| c == wanted || (c, wanted) == ('\n', ' '));
        let offset = found.map_or(source.len(), |(offset, _)| offset);
        excerpt.push(span.start as usize + offset, wanted.encode_utf8(&mut [0; 4]));
    }
    excerpt
}

pub(super) fn block(info: &str, text: Excerpt, fence: Span, tree: &mut Tree) {
    let (name, option) = info.split_once(char::is_whitespace).map_or((info, ""), |(name, rest)| (name, rest.trim()));
    let piece = if let Some(&(_, kind)) = BLOCKS.iter().find(|block| block.0 == name) {
        let kind = with_option(kind, name, option, fence, &mut tree.diagnostics);
        Piece::Directive(Directive { kind, text, span: fence, section: tree.section() }.into())
    } else if let Some(include) = (name == "include").then(|| include(&text, fence, tree.section())).flatten() {
        Piece::Include(include.into())
    } else if name == "math" {
        Piece::Math(Math::new(text.text(), true, fence).into())
    } else {
        tree.diagnostics.extend(misspelling(name, fence));
        // rustdoc and others append options: `rust,ignore`, `js{1,3}`.
        let language = name.split([',', '{', ':']).next().unwrap_or_default();
        Piece::Code { language: language.into(), text: text.text().into() }
    };
    tree.pieces.push(piece);
}

/// Without a `page`, the block is code, as it was before there were includes.
fn include(text: &Excerpt, fence: Span, section: Option<usize>) -> Option<Include> {
    let page = lines(text.text()).find_map(|(start, line)| {
        let (key, value) = line.split_once(':')?;
        (key.trim() == "page").then(|| text.slice(start + line.len() - value.len()..start + line.len()).trimmed())
    })?;
    let is_quoted = page.len() > 1 && page.starts_with(['"', '<']) && page.ends_with(['"', '>']);
    let page = if is_quoted { page.slice(1..page.len() - 1) } else { page };
    Some(Include { page, text: text.clone(), section, span: fence })
}

fn with_option(
    kind: DirectiveKind,
    name: &str,
    option: &str,
    fence: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> DirectiveKind {
    let help = match (kind, option) {
        (_, "") => return kind,
        (DirectiveKind::Formula { .. }, "folded") => return DirectiveKind::Formula { folded: true },
        (DirectiveKind::Formula { .. }, _) => "its one option is `folded`",
        _ => "its keys go on the lines below",
    };
    diagnostics
        .push(Diagnostic::error(fence, format!("a `{name}` block has no option `{}`", abridge(option))).help(help));
    kind
}

fn misspelling(name: &str, fence: Span) -> Option<Diagnostic> {
    let typed = name.to_lowercase();
    let is_near = |block: &str| block.len().abs_diff(typed.len()) <= 1 && strsim::osa_distance(block, &typed) <= 1;
    let (meant, _) = BLOCKS.iter().find(|block| is_near(block.0))?;
    let message = format!("`{name}` is no directive, so this block shows as code");
    Some(Diagnostic::warning(fence, message).help(format!("did you mean `{meant}`?")))
}
