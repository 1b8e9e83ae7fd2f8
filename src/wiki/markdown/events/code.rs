//! Tells directives from code, in spans and in fenced blocks.

use crate::diagnostic::{Excerpt, Span, abridge};
use crate::directive::Kind;
use crate::wiki::markdown::builder::{TreeBuilder, add};
use crate::wiki::markdown::dialect::{Options, obsidian};
use crate::wiki::markdown::scan::markers::split_word;
use crate::wiki::markdown::{Code, Directive, DirectiveKind, Element, Include, Piece};

const RESULTS: &[&str] = &["y", "data", "heat", "distribution", "at_least", "at_most"];

/// The name of each block, its kind unless it is `include`, and words of which one opens a line of every such block.
const BLOCKS: [(&str, Option<DirectiveKind>, &[&str]); 8] = [
    ("formula", Some(DirectiveKind::Formula { folded: false }), &["def"]),
    ("table", Some(DirectiveKind::Computed(Kind::Table)), RESULTS),
    ("chart", Some(DirectiveKind::Computed(Kind::Chart)), RESULTS),
    ("infobox", Some(DirectiveKind::Computed(Kind::Infobox)), &["y"]),
    ("calculator", Some(DirectiveKind::Computed(Kind::Calculator)), &["input", "y"]),
    ("character", Some(DirectiveKind::Computed(Kind::Character)), &["input", "show"]),
    ("claim", Some(DirectiveKind::Computed(Kind::Claim)), &["says", "value"]),
    ("include", None, &["page"]),
];

pub(crate) fn block_kind(name: &str) -> Option<Option<DirectiveKind>> {
    BLOCKS.iter().find(|block| block.0 == name).map(|block| block.1)
}

/// What follows the `= ` of a code span that is a directive.
pub(super) fn directive_text(code: &str, options: Options) -> Option<&str> {
    let text = code.strip_prefix('=')?.strip_prefix([' ', '\u{a0}', '\u{202f}', '\u{2007}'])?;
    let is_query = options.has_dataview && obsidian::is_dataview(text);
    (!text.trim().is_empty() && !is_query).then_some(text)
}

/// `written` is the span as the file has it, with its backticks.
pub(super) fn span(code: &str, written: &str, span: Span, options: Options, builder: &mut TreeBuilder) {
    if let Some(text) = directive_text(code, options).filter(|_| written.starts_with("`=")) {
        let whole = Excerpt::locate(span.file, span.start as usize, written, code);
        return directive(
            DirectiveKind::Computed(Kind::Inline),
            whole.slice(code.len() - text.len()..code.len()),
            span,
            builder,
        );
    }
    // MkDocs names a span's language as in `#!lua spawn(3)`.
    let named = code.strip_prefix("#!").map(split_word).filter(|(language, _)| !language.is_empty());
    match named.and_then(|(language, rest)| Some((language, rest.strip_prefix(' ')?))) {
        Some((language, code)) => {
            builder.leaf(Element::new("code").with("class", format!("language-{language}")), code, span)
        }
        None => builder.leaf(Element::new("code"), code, span),
    }
}

fn directive(kind: DirectiveKind, text: Excerpt, span: Span, builder: &mut TreeBuilder) {
    let section = builder.section();
    let number = add(&mut builder.outline.directives, Directive { kind, text, span, section });
    builder.push(Piece::Directive(number));
}

pub(super) fn block(info: &str, text: Excerpt, fence: Span, is_closed: bool, builder: &mut TreeBuilder) {
    let (name, option) = info.split_once(char::is_whitespace).map_or((info, ""), |(name, rest)| (name, rest.trim()));
    let Some(kind) = block_kind(name) else {
        if name == "math" {
            return builder.math(&text, true, fence);
        }
        refuse_misspelling(name, &text, fence, builder);
        // rustdoc and others append options: `rust,ignore`, `js{1,3}`.
        let language = name.split([',', '{', ':']).next().unwrap_or_default();
        let number = add(&mut builder.tree.code, Code { language: language.into(), text: text.text().into() });
        return builder.push(Piece::Code(number));
    };
    if !is_closed {
        return builder.refuse(
            fence,
            "this directive is never closed",
            "end it with a line that has only its backticks",
        );
    }
    let is_formula = matches!(kind, Some(DirectiveKind::Formula { .. }));
    let folded = is_formula && option == "folded";
    if !option.is_empty() && !folded {
        let help = if is_formula { "its one option is `folded`" } else { "its keys go on the lines below" };
        builder.refuse(fence, format!("a `{name}` block has no option `{}`", abridge(option)), help);
    }
    match kind {
        Some(_) if is_formula => directive(DirectiveKind::Formula { folded }, text, fence, builder),
        Some(kind) => directive(kind, text, fence, builder),
        None => include(text, fence, builder),
    }
}

fn include(text: Excerpt, fence: Span, builder: &mut TreeBuilder) {
    let page = text.split('\n').filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == "page");
    let Some((_, page)) = page else {
        let help = "name the file on a line such as `page: _drops.md`; to show code, name its language, such as `text`";
        return builder.refuse(fence, "this `include` block has no `page`", help);
    };
    let page = page.trim();
    let page = page.strip_prefix(['"', '<']).and_then(|rest| rest.strip_suffix(['"', '>'])).unwrap_or(page);
    let start = page.as_ptr().addr() - text.as_ptr().addr();
    let include =
        Include { page: text.slice(start..start + page.len()), text, section: builder.section(), span: fence };
    let number = add(&mut builder.outline.includes, include);
    builder.push(Piece::Include(number));
}

/// `chat` and `char` are one letter from `chart` too, so the body must look like the directive's.
fn refuse_misspelling(name: &str, body: &str, fence: Span, builder: &mut TreeBuilder) {
    let typed = name.to_lowercase();
    let is_near = |block: &str| block.len().abs_diff(typed.len()) <= 1 && strsim::osa_distance(block, &typed) <= 1;
    let Some((meant, _, keys)) = BLOCKS.iter().find(|block| is_near(block.0)) else { return };
    let has_key = |line: &str| {
        let (key, rest) = split_word(line.trim_start());
        keys.contains(&key) && if key == "def" { rest.contains('=') } else { rest.trim_start().starts_with([':', '"']) }
    };
    if body.lines().any(has_key) {
        let help = format!("did you mean `{meant}`? To show it as code, name its language, such as `text`");
        builder.refuse(fence, format!("`{}` is no directive", abridge(name)), &help);
    }
}
