//! Passages as blocks of Markdown.

use std::collections::BTreeSet;

use super::addresses::Addresses;
use super::inline::{Notation, escaped, opening_no_block};
use super::mediawiki::MediaWiki;
use super::parts::SharedBlocks;
use super::passage::PassageKind::*;
use super::passage::{OldPassage, Purpose, any, runs, words};
use super::read::Article;
use super::report::{Loss, Losses};
use crate::wiki::markdown::slug;

const NOTES_START: &str = "<div class=\"footnotes\">";

pub(super) struct PageWriter<'a> {
    pub(super) wiki: &'a MediaWiki,
    pub(super) addresses: &'a Addresses,
    pub(super) shared: &'a mut SharedBlocks,
    pub(super) losses: &'a mut Losses,
    /// On the old wiki.
    pub(super) title: &'a str,
    pub(super) article: &'a Article,
    /// The ids that links lead to, and that are not yet written.
    pub(super) anchors: BTreeSet<String>,
    /// The ids of the footnotes, by first use, and whether the text of each is written.
    pub(super) notes: Vec<(&'a String, bool)>,
    pub(super) is_in_part: bool,
    /// The blocks that are not yet written.
    pub(super) infoboxes: Vec<String>,
}

impl PageWriter<'_> {
    pub(super) fn body(&mut self) -> String {
        let mut blocks = self.blocks(&self.article.body);
        let rest = self.note_texts(&|_| true);
        // At the foot, footnotes need nothing around them.
        if let ([.., start, _, end], true) = (&mut blocks[..], rest.is_empty())
            && start == NOTES_START
        {
            [start, end].into_iter().for_each(String::clear);
        }
        blocks.push(rest);
        // Those of an infobox, for one.
        let anchors: String = self.anchors.iter().map(|id| format!("<a id=\"{id}\"></a>")).collect();
        let all = self.infoboxes.drain(..).chain([anchors]).chain(blocks).filter(|block| !block.is_empty());
        all.map(|block| format!("\n{}\n", block.trim_end())).collect()
    }

    /// Of those that the text so far refers to, and that are not yet written.
    fn note_texts(&mut self, is_wanted: &dyn Fn(&String) -> bool) -> String {
        let (mut texts, mut number) = (Vec::new(), 0);
        while let Some(&(id, is_written)) = self.notes.get(number) {
            number += 1;
            if !is_written && is_wanted(id) {
                self.notes[number - 1].1 = true;
                let note = self.text(&self.article.notes[id]);
                texts.push(format!("[^{number}]: {}", indented(&note, "    ").trim_start()));
            }
        }
        texts.join("\n\n")
    }

    pub(super) fn lose(&mut self, loss: Loss, what: &str) {
        self.losses.add(loss, what, self.title);
    }

    pub(super) fn note_mark(&mut self, id: &str) -> String {
        let Some((id, _)) = self.article.notes.get_key_value(id) else { return String::new() };
        let known = self.notes.iter().position(|&(known, _)| known == id);
        self.notes.extend(known.is_none().then_some((id, false)));
        format!("[^{}]", known.map_or(self.notes.len(), |at| at + 1))
    }

    pub(super) fn blocks(&mut self, passages: &[OldPassage]) -> Vec<String> {
        let blocks = |run: &[OldPassage]| match run {
            [block] if block.kind.is_block() => self.part(block).unwrap_or_else(|| self.block(block)),
            _ => self.paragraphs(run),
        };
        runs(passages).flat_map(blocks).collect()
    }

    pub(super) fn text(&mut self, passages: &[OldPassage]) -> String {
        self.blocks(passages).join("\n\n")
    }

    pub(super) fn paragraphs(&mut self, run: &[OldPassage]) -> Vec<String> {
        let mut shown = run.iter().filter(|passage| !passage.is_blank());
        if let (Some(OldPassage { kind: Math { latex, .. }, .. }), None) = (shown.next(), shown.next()) {
            return vec![fenced("math", latex)];
        }
        let lines: Vec<_> = self.lines(run, Notation::Markdown).iter().map(|line| opening_no_block(line)).collect();
        Vec::from_iter((!lines.is_empty()).then(|| lines.join("\\\n")))
    }

    pub(super) fn block(&mut self, passage @ OldPassage { kind, children }: &OldPassage) -> Vec<String> {
        let block = match kind {
            Heading { level, id } => self.heading(*level, id, children),
            Rule => "---".to_owned(),
            Fence { code, .. } if code.trim().is_empty() => String::new(),
            Fence { language, code } => fenced(language, code),
            Math { latex, .. } => fenced("math", latex),
            List(first) => self.list(*first, children),
            Quote => indented(&self.text(children), "> "),
            Aside(kind) => self.aside(kind, children),
            Tab(title) => {
                format!("=== \"{}\"\n{}", escaped(title), indented(&self.text(children), "    "))
            }
            Notes(ids) => match self.note_texts(&|id| ids.contains(id)) {
                texts if texts.is_empty() => texts,
                texts => return vec![NOTES_START.to_owned(), texts, "</div>".to_owned()],
            },
            Infobox(number) => std::mem::take(&mut self.infoboxes[*number]),
            Table(_) => return self.table(children),
            Group(Purpose::Gallery) if words(children).is_empty() => {
                self.lines(children, Notation::Markdown).join("\n")
            }
            Group(Purpose::Gallery) if passage.has(&|it| matches!(it, Image { .. })) => {
                format!("<div class=\"cards\">\n\n{}\n\n</div>", self.list(None, children))
            }
            Group(Purpose::Gallery) => self.list(None, children),
            Group(_) | Row | Cell { .. } => return self.blocks(children),
            Text(_)
            | Break
            | Anchor(_)
            | NoteMark(_)
            | Image { .. }
            | MissingIcon(_)
            | Link(_)
            | Style(_)
            | Tooltip(_) => {
                return self.paragraphs(std::slice::from_ref(passage));
            }
        };
        Vec::from_iter((!block.is_empty()).then(|| block.trim_end().to_owned()))
    }

    fn heading(&mut self, level: usize, id: &str, children: &[OldPassage]) -> String {
        let text = self.lines(children, Notation::Markdown).join(" ");
        if text.is_empty() {
            return text;
        }
        let is_implied = !any(children, &|kind| !matches!(kind, Text(_))) && slug(&words(children)) == id;
        // At the end of a heading, braces would be read as its id, and `#` as its closing mark.
        let is_named = self.anchors.remove(id) && !is_implied || text.ends_with(['}', '#']);
        format!("{} {text}{}", "#".repeat(level), if is_named { format!(" {{#{id}}}") } else { String::new() })
    }

    fn list(&mut self, first: Option<u32>, items: &[OldPassage]) -> String {
        let (mut text, mut number) = (String::new(), first);
        for item in runs(items).filter(|run| run[0].kind.is_block() || !run.iter().all(OldPassage::is_blank)) {
            let (marker, mut body) = (number.map_or("- ".to_owned(), |number| format!("{number}. ")), String::new());
            number = number.map(|number| number + 1);
            for block in self.blocks(item) {
                let is_tight = (block.starts_with("- ") || block.starts_with("1. ")) && !body.ends_with('>');
                body.extend([if is_tight { "\n" } else { "\n\n" }, &block]);
            }
            if !body.is_empty() {
                let body = if body.trim() == "---" { "***" } else { &body };
                text += &format!("{marker}{}\n", indented(body, &" ".repeat(marker.len())).trim_start());
            }
        }
        text.trim_end().to_owned()
    }

    /// A first line that is bold, or that opens a folded aside, is its title.
    fn aside(&mut self, kind: &str, children: &[OldPassage]) -> String {
        let text = self.text(children);
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let first = if rest.starts_with('\n') { first } else { first.strip_suffix('\\').unwrap_or_default() };
        let bold = first.strip_prefix("**").and_then(|it| it.strip_suffix("**")).filter(|it| !it.contains("**"));
        let title = bold.or(Some(first).filter(|it| kind == "details" && it.starts_with(char::is_alphabetic)));
        // Brackets around a whole title would be taken off.
        let title = title.map(|title| if title.starts_with('[') { first } else { title });
        match title.filter(|it| it.len() < 200 && !it.ends_with(['}', ':'])) {
            _ if text.is_empty() => text,
            Some(title) => format!(":::{kind} {title}\n{}\n:::", rest.trim_start()),
            None if kind == "details" => format!(":::details\n{text}\n:::"),
            None => format!("!!! {kind} \"\"\n{}", indented(&text, "    ")),
        }
    }
}

fn indented(text: &str, margin: &str) -> String {
    let line = |line: &str| if line.is_empty() { margin.trim_end().to_owned() } else { format!("{margin}{line}") };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn fenced(language: &str, code: &str) -> String {
    let marks = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{marks}{language}\n{}\n{marks}", code.trim_start_matches('\n').trim_end())
}
