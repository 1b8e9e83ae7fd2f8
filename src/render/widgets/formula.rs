//! A `formula` block: each definition with its comment, its coloured text and the game's code.

use serde::Serialize;
use tera::Context;

use super::{WidgetError, Widgets, anchor};
use crate::diagnostic::Span;
use crate::formula::{Citation, Definition, TokenKind, tokens};
use crate::wiki::GameSource;
use crate::wiki::links::encode;

#[derive(Serialize)]
struct Formatted<'a> {
    name: &'a str,
    id: String,
    doc: &'a str,
    code: Vec<Piece<'a>>,
    sources: Vec<Source<'a>>,
}

/// A stretch of code in one colour.
#[derive(Serialize)]
struct Piece<'a> {
    text: &'a str,
    class: Option<&'static str>,
    href: Option<String>,
}

#[derive(Serialize)]
struct Source<'a> {
    name: &'a str,
    version: &'a str,
    path: &'a str,
    href: String,
    lines: Vec<Lines>,
}

#[derive(Serialize)]
struct Lines {
    text: String,
    href: String,
}

impl Widgets<'_> {
    pub(in crate::render) fn formula(&self, block: Span, folded: bool) -> Result<String, WidgetError> {
        let definitions: Vec<Formatted> =
            self.program.defined_in(block).map(|definition| self.show(definition)).collect();
        let mut context = Context::new();
        context.insert("definitions", &definitions);
        context.insert("folded", &folded);
        self.render("widgets/formula.html", context)
    }

    fn show<'a>(&'a self, definition: &'a Definition) -> Formatted<'a> {
        let cited = |citation: &'a Citation| Some(source(citation, self.config.sources.get(&citation.source)?));
        Formatted {
            name: &definition.name,
            id: anchor(&definition.name),
            doc: &definition.doc,
            code: self.pieces(definition),
            sources: definition.citations.iter().filter_map(cited).collect(),
        }
    }

    fn pieces<'a>(&self, definition: &'a Definition) -> Vec<Piece<'a>> {
        let text = definition.text.text().trim_end();
        let plain = |text| Piece { text, class: None, href: None };
        let mut calls = definition.uses.calls.clone();
        calls.sort_by_key(|(span, _)| span.start);
        let mut pieces = Vec::new();
        let mut written = 0;
        for token in tokens(&definition.text) {
            let call = calls[..calls.partition_point(|(span, _)| span.start <= token.span.start)].last();
            let called = call.filter(|(span, _)| token.span.end <= span.end).map(|&(_, id)| id);
            let class = match token.kind {
                TokenKind::Name if called.is_some() || token.span == definition.span => "hl-function",
                TokenKind::Keyword => "hl-keyword",
                TokenKind::Number | TokenKind::Dice => "hl-number",
                TokenKind::Label => "hl-string",
                TokenKind::Comment | TokenKind::Doc => "hl-comment",
                _ => continue,
            };
            let end = token.bytes.end.min(text.len());
            pieces.push(plain(&text[written..token.bytes.start]));
            pieces.push(Piece { text: &text[token.bytes.start..end], class: Some(class), href: called.map(self.href) });
            written = end;
        }
        pieces.push(plain(&text[written..]));
        pieces
    }
}

fn source<'a>(citation: &'a Citation, game: &'a GameSource) -> Source<'a> {
    let href = format!("{}/blob/{}/{}", game.repository, encode(&game.commit), encode(&citation.path));
    let lines = citation.lines.iter().map(|&(first, last)| {
        if first == last {
            Lines { text: first.to_string(), href: format!("{href}#L{first}") }
        } else {
            Lines { text: format!("{first}–{last}"), href: format!("{href}#L{first}-L{last}") }
        }
    });
    Source { name: &citation.source, version: &game.version, path: &citation.path, lines: lines.collect(), href }
}
