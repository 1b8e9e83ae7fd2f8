//! Tells directives from code, in spans and in fenced blocks.

use std::borrow::Cow;

use super::tree::Tree;
use super::{Directive, DirectiveKind, Element, Math, Piece};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::directive::Kind;

const BLOCKS: [(&str, DirectiveKind); 6] = [
    ("formula", DirectiveKind::Formula { folded: false }),
    ("table", DirectiveKind::Computed(Kind::Table)),
    ("chart", DirectiveKind::Computed(Kind::Chart)),
    ("infobox", DirectiveKind::Computed(Kind::Infobox)),
    ("calculator", DirectiveKind::Computed(Kind::Calculator)),
    ("claim", DirectiveKind::Computed(Kind::Claim)),
];

/// `source` is the span as written, with its backticks.
pub(super) fn span<'a>(code: Cow<'a, str>, source: &str, span: Span, tree: &mut Tree<'a>) {
    let has_expression = code.strip_prefix("= ").is_some_and(|rest| !rest.trim().is_empty());
    if has_expression && source.starts_with("`=") {
        let text = locate(&code, source, span).slice(2..code.len());
        tree.pieces
            .push(Piece::Directive(Directive { kind: DirectiveKind::Computed(Kind::Inline), text, span }.into()));
    } else {
        tree.leaf(Element::new("code"), code, span);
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
        Piece::Directive(Directive { kind, text, span: fence }.into())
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
