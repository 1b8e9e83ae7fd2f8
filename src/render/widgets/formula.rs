//! A `formula` block: each definition with its comment, its coloured text and the game's code.

use serde::Serialize;
use tera::Context;

use super::markup::Piece;
use super::{WidgetError, Widgets, anchor};
use crate::diagnostic::Span;
use crate::formula::{Citation, Definition, TokenKind, tokens};
use crate::wiki::routes::Version;
use crate::wiki::text::escape;

#[derive(Serialize)]
struct DefinitionView<'a> {
    name: &'a str,
    /// With its game.
    full_name: String,
    /// Of its game, on this page.
    version: Option<&'a str>,
    id: Option<String>,
    doc: &'a str,
    /// In HTML.
    code: String,
    sources: Vec<Source<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    version: &'a str,
    links: Vec<Piece>,
}

impl Widgets<'_> {
    pub(in crate::render) fn formula(&self, block: Span, folded: bool) -> Result<String, WidgetError> {
        let definitions: Vec<DefinitionView> = self
            .program
            .shown_in(block)
            .into_iter()
            .map(|(definition, is_own)| self.show(definition, is_own))
            .collect();
        let mut context = Context::new();
        context.insert("definitions", &definitions);
        context.insert("folded", &folded);
        context.insert("playground", &self.place.playground);
        self.render("widgets/formula.html", context)
    }

    /// One that is defined elsewhere leaves its anchor there, and its name leads to that.
    fn show<'a>(&'a self, definition: &'a Definition, is_own: bool) -> DefinitionView<'a> {
        let cited = |citation: &'a Citation| {
            Some(Source {
                version: &self.config.sources.get(&citation.source)?.version,
                links: self.cited_lines(citation)?,
            })
        };
        let version = Version::label_for(&definition.game, self.place.version, self.config);
        let citations = self.config.citations_in(version, &definition.citations, |citation| &citation.source);
        DefinitionView {
            name: &definition.name,
            full_name: definition.qualified_name(),
            version,
            id: (is_own && !self.place.is_repeat).then(|| anchor(&definition.name)),
            doc: &definition.doc,
            code: self.code(definition, is_own),
            sources: citations.into_iter().filter_map(cited).collect(),
        }
    }

    fn code(&self, definition: &Definition, is_own: bool) -> String {
        let text = definition.text.text().trim_end();
        let mut calls = definition.uses.calls.clone();
        calls.extend((!is_own).then_some((definition.span, definition.id)));
        calls.sort_by_key(|(span, _)| span.start);
        let mut html = String::with_capacity(4 * text.len());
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
            let (plain, coloured) = (escape(&text[written..token.bytes.start]), escape(&text[token.bytes.start..end]));
            match called.map(self.place.href) {
                Some(href) => {
                    html.extend([
                        &*plain,
                        "<a class=\"",
                        class,
                        "\" href=\"",
                        &escape(&href),
                        "\">",
                        &coloured,
                        "</a>",
                    ]);
                }
                None => html.extend([&*plain, "<span class=\"", class, "\">", &coloured, "</span>"]),
            }
            written = end;
        }
        html + &escape(&text[written..])
    }
}
