//! Reads a menu file as lines that nest. Beside lists, other tools' menus have headings, captions and loose links.

use std::mem::take;

use crate::diagnostic::{Diagnostic, Span};
use crate::wiki::PageFile;
use crate::wiki::markdown::{Link, Piece, emoji, is_inline};
use crate::wiki::text::{one_line, shorten};

const DEEPEST: usize = 20;

/// A line holds the later ones, up to the next whose rank is no greater. Its first part counts the items around it,
/// and its second is a heading's level, [`CAPTION`] or [`ITEM`].
type Rank = (usize, u8);
const CAPTION: u8 = 7;
const ITEM: u8 = 8;

pub(super) struct Line<'w> {
    pub(super) text: String,
    pub(super) link: Option<&'w Link>,
    pub(super) span: Span,
    pub(super) nested: Vec<Line<'w>>,
}

pub(super) fn read(file: &PageFile) -> Result<Vec<Line<'_>>, Diagnostic> {
    let (tree, outline) = (&file.document.tree, &file.document.outline);
    let directives = outline.directives.iter().map(|it| it.span);
    let mut computed =
        directives.chain(outline.sections.iter().map(|it| it.span)).chain(outline.includes.iter().map(|it| it.span));
    if let Some(span) = computed.next() {
        return Err(Diagnostic::error(span, "a menu holds only links and plain text"));
    }
    let (mut reader, mut at) = (LineReader::default(), 0);
    let start_of_file = Span::new(file.file, 0..0);
    while let Some(&piece) = tree.pieces.get(at) {
        at += 1;
        match piece {
            Piece::Open(element) => {
                let element = &tree.elements[element as usize];
                let link = element.link().filter(|_| element.name == "a").map(|link| &outline.links[link]);
                reader.open(element.name, element.heading_level(), link);
                reader.picture = element.get("alt").or(reader.picture).filter(|_| reader.is_in_link);
                if reader.depth() > DEEPEST {
                    let span = reader.holders.last().map_or(start_of_file, |(_, line)| line.span);
                    return Err(Diagnostic::error(span, format!("this menu nests more than {DEEPEST} deep")));
                }
            }
            Piece::Close => reader.close(),
            Piece::Text { start, length } => {
                let bytes = start as usize..start as usize + usize::from(length);
                let span = if bytes.end <= tree.size() { Span::new(file.file, bytes) } else { start_of_file };
                reader.text(tree.text(start, length), span);
            }
            Piece::Emoji { start, length } => {
                reader.text(emoji(tree.text(start, length)).unwrap_or_default(), start_of_file);
            }
            Piece::Math(math) => reader.text(&tree.math[math as usize].latex, start_of_file),
            Piece::Skip(end) => at = end as usize,
            Piece::Code(_) | Piece::Directive(_) | Piece::Fill(_) => {}
            Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_) => {}
        }
    }
    reader.end_line();
    reader.end_holders((0, 0));

    // The file's own title is no group. mdBook's may be followed by others of its level.
    let mut lines = reader.lines;
    let has_title = reader.opens_with_title && (lines.len() == 1 || file.path.ends_with(super::SUMMARY));
    if has_title {
        let nested = take(&mut lines[0].nested);
        lines.splice(..1, nested);
    }
    Ok(lines)
}

#[derive(Default)]
struct LineReader<'w> {
    /// The open elements, each with its level if it is a heading.
    elements: Vec<(&'static str, Option<u8>)>,
    /// Of the line that is being read: its links, and the text outside them.
    links: Vec<Line<'w>>,
    plain: Option<Line<'w>>,
    is_in_link: bool,
    /// Describes a picture in that link, and names a link that has no text.
    picture: Option<&'w str>,
    /// The lines that may still get more, the outermost first.
    holders: Vec<(Rank, Line<'w>)>,
    lines: Vec<Line<'w>>,
    opens_with_title: bool,
}

impl<'w> LineReader<'w> {
    fn open(&mut self, name: &'static str, level: Option<u8>, link: Option<&'w Link>) {
        if !is_inline(name) || name == "br" {
            self.end_line();
        }
        match name {
            "li" | "details" => self.end_holders((self.depth(), ITEM)),
            "hr" => self.end_holders((self.depth(), 0)),
            _ => {}
        }
        self.elements.push((name, level));
        if let Some(link) = link {
            self.links.push(Line { text: String::new(), link: Some(link), span: link.span, nested: Vec::new() });
            self.is_in_link = true;
        }
    }

    fn close(&mut self) {
        match self.elements.last() {
            Some(("a", _)) => {
                if let Some((link, picture)) = self.links.last_mut().zip(self.picture.take())
                    && link.text.trim().is_empty()
                {
                    link.text.push_str(picture);
                }
                self.is_in_link = false;
            }
            Some((name, _)) if !is_inline(name) => self.end_line(),
            _ => {}
        }
        self.elements.pop();
    }

    fn text(&mut self, text: &str, span: Span) {
        if let Some(link) = self.links.last_mut().filter(|_| self.is_in_link) {
            return link.text.push_str(text);
        }
        let wraps = self.item().is_some();
        for part in text.split_inclusive('\n') {
            if self.plain.is_some() || !part.trim().is_empty() {
                let empty = || Line { text: String::new(), link: None, span, nested: Vec::new() };
                self.plain.get_or_insert_with(empty).text.push_str(part);
            }
            if part.ends_with('\n') && !wraps {
                self.end_line();
            }
        }
    }

    fn depth(&self) -> usize {
        self.elements.iter().filter(|(name, _)| matches!(*name, "li" | "details")).count()
    }

    /// The rank of the list's item, or of the fold's summary, whose text is being read.
    fn item(&self) -> Option<Rank> {
        let (name, _) = self.elements.iter().rfind(|(name, _)| matches!(*name, "li" | "summary" | "details"))?;
        (*name != "details").then(|| (self.depth().saturating_sub(1), ITEM))
    }

    /// The text around a link only describes it.
    fn end_line(&mut self) {
        let (links, plain) = (take(&mut self.links), self.plain.take());
        let plain = plain.filter(|_| links.is_empty());
        let level = self.elements.iter().find_map(|(_, level)| *level);
        let loose = level.unwrap_or(if plain.is_some() { CAPTION } else { ITEM });
        let rank = self.item().unwrap_or((self.depth(), loose));
        self.opens_with_title |= rank == (0, 1) && plain.is_some() && self.holders.is_empty() && self.lines.is_empty();
        for line in links.into_iter().chain(plain) {
            self.end_holders(rank);
            self.holders.push((rank, Line { text: shorten(&one_line(&line.text)), ..line }));
        }
    }

    fn end_holders(&mut self, rank: Rank) {
        while let Some((_, line)) = self.holders.pop_if(|(own, _)| *own >= rank) {
            self.holders.last_mut().map_or(&mut self.lines, |(_, holder)| &mut holder.nested).push(line);
        }
    }
}
