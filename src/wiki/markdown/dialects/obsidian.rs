//! Obsidian's `%%comments%%` and `==highlights==`, and the fences of its Admonition plug-in.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use crate::diagnostic::Diagnostic;
use crate::wiki::markdown::source::{Edit, Source, lines};

/// A backtick within a comment changes what is code after it, so the text is then parsed again.
const MOST_ROUNDS: usize = 20;

pub(in crate::wiki::markdown) fn remove_comments(source: &mut Source, diagnostics: &mut Vec<Diagnostic>) {
    let mut done = 0;
    for round in 1..=MOST_ROUNDS {
        let text = source.text();
        if !text[done..].contains("%%") {
            return;
        }
        let code = source.ranges(|event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
        let (mut edits, mut removed, mut changes_code) = (Vec::new(), 0, false);
        while let Some(start) = text[done..].find("%%").map(|at| done + at).filter(|_| !changes_code) {
            done = start + 2;
            if code.contains(start) || text[..start].ends_with('\\') {
                continue;
            }
            let end = match text[done..].find("%%") {
                Some(length) => done + length + 2,
                None if whole_lines(text, start..text.len()).is_some() => {
                    let message = "this comment is not closed, so the rest of the page is left out";
                    diagnostics
                        .push(Diagnostic::warning(source.span(&(start..done)), message).help("end it with `%%`"));
                    text.len()
                }
                None => continue,
            };
            let comment = whole_lines(text, start..end).unwrap_or(start..end);
            changes_code = round < MOST_ROUNDS && (text[start..end].contains('`') || text[start..end].contains("~~~"));
            (done, removed) = (comment.end, removed + comment.len());
            edits.push(Edit::replace(comment, ""));
        }
        source.apply(edits);
        if !changes_code {
            return;
        }
        done -= removed;
    }
}

/// The lines of a comment that shares them with no text. Left blank, they would end a paragraph or a table.
fn whole_lines(text: &str, comment: Range<usize>) -> Option<Range<usize>> {
    let before = text[..comment.start].trim_end_matches([' ', '\t', '>']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    let after = after.strip_prefix('\n').or(after.is_empty().then_some(after))?;
    (before.is_empty() || before.ends_with('\n')).then_some(before.len()..text.len() - after.len())
}

pub(in crate::wiki::markdown) fn rewrite_highlights(source: &mut Source) {
    let text = source.text();
    if text.matches("==").nth(1).is_none() {
        return;
    }
    let (mut edits, mut opening, mut skip_until) = (Vec::new(), None, 0);
    for (event, bytes) in source.events() {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. })
            | Event::Start(Tag::Link {
                link_type: LinkType::Autolink | LinkType::WikiLink { has_pothole: false },
                ..
            }) => {
                skip_until = bytes.end;
            }
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::TableCell | TagEnd::Item)
            | Event::Start(Tag::List(_)) => opening = None,
            Event::Text(_) if bytes.start >= skip_until => {
                for at in text[bytes.clone()].match_indices("==").map(|(at, _)| bytes.start + at) {
                    let (before, after) = (&text[..at], &text[at + 2..]);
                    let is_text = |c: char| !c.is_whitespace();
                    match opening {
                        _ if before.ends_with(['=', '\\']) || after.starts_with('=') => {}
                        Some(start) if before.ends_with(is_text) => {
                            edits.push(Edit::replace(start..start + 2, "<mark>"));
                            edits.push(Edit::replace(at..at + 2, "</mark>"));
                            opening = None;
                        }
                        _ if after.starts_with(is_text) && !is_in_address(before) => opening = Some(at),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    source.apply(edits);
}

/// Base64 in a query ends in two equals signs.
fn is_in_address(before: &str) -> bool {
    const LONGEST_ADDRESS: usize = 2000;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_ADDRESS))..];
    near.rsplit(|c: char| !c.is_ascii_graphic()).next().is_some_and(|word| word.contains("://"))
}

/// Makes an aside of an `ad-note` block, whose Markdown would show as code.
pub(in crate::wiki::markdown) fn rewrite_admonitions(source: &mut Source) {
    let text = source.text();
    if !text.contains("```ad-") {
        return;
    }
    let is_admonition = |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if info.starts_with("ad-"));
    let mut edits = Vec::new();
    for bytes in source.ranges(is_admonition).0 {
        let mut block = lines(&text[bytes.clone()]).map(|(start, line)| (bytes.start + start, line));
        let Some((start, opening)) = block.next() else { continue };
        let fence = &opening[..opening.len() - opening.trim_start_matches('`').len()];
        if fence.is_empty() || !text[start + opening.len()..bytes.end].ends_with(fence) {
            continue;
        }
        let (mut title, mut end) = ("", start + opening.len());
        for (at, line) in block {
            match line.trim_start_matches([' ', '\t', '>']).split_once(':') {
                Some(("title", words)) => title = words.trim(),
                Some(("collapse" | "icon" | "color", _)) => {}
                _ => break,
            }
            end = at + line.len();
        }
        edits.push(Edit::replace(
            start..end,
            format!("::::::{} {title}", opening[fence.len()..].trim().trim_start_matches("ad-")),
        ));
        edits.push(Edit::replace(bytes.end - fence.len()..bytes.end, "::::::"));
    }
    source.apply(edits);
}
