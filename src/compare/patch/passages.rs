//! A page as a list of its paragraphs and blocks, with the results in them.

use crate::compare::item;
use crate::compare::rows::{self, RowCell};
use crate::diagnostic::{Excerpt, FileId};
use crate::directive::{Computed, Formatted};
use crate::formula::syntax::words;
use crate::formula::{Program, Value};
use crate::page::{ComputedPage, Published};
use crate::wiki::Loaded;
use crate::wiki::markdown::{Attribute, Piece, Run, emoji, is_inline};
use crate::wiki::routes::Page;
use crate::wiki::text::one_line;

const CELL_GAP: &str = " · ";

/// A page in one version, ready to be held against any other.
pub(super) struct PageVersion<'a> {
    pub(super) page: &'a Page,
    pub(super) computed: &'a ComputedPage,
    passages: Vec<Passage<'a>>,
    /// Each passage as a row, by which it finds its partner.
    rows: Vec<Vec<RowCell>>,
}

impl<'a> PageVersion<'a> {
    pub(super) fn new(wiki: &'a Loaded, program: &Program, page: &'a Page, computed: &'a ComputedPage) -> Self {
        let passages = passages(wiki, page, computed);
        Self { page, computed, rows: passages.iter().map(|passage| passage.row(program)).collect(), passages }
    }

    /// In the order of the newer page. What went follows the last passage that stayed.
    pub(super) fn paired_with<'p>(&'p self, new: &'p Self) -> Vec<[Option<&'p Passage<'a>>; 2]> {
        let (sides, by_place) = ([self, new], rows::pair([&self.rows, &new.rows]));
        let (alone, mut pairs): (Vec<_>, Vec<_>) = by_place.iter().map(|it| it.rows).partition(|it| it.contains(&None));
        // Two branches of an `:::if` may say the same.
        let alone = [0, 1].map(|side| Vec::from_iter(alone.iter().filter_map(|pair| pair[side])));
        let [went, came] =
            [0, 1].map(|side| Vec::from_iter(alone[side].iter().map(|&at| vec![sides[side].passages[at].wording()])));
        let by_wording = rows::pair([&went, &came]);
        pairs.extend(by_wording.iter().map(|pair| [0, 1].map(|side| pair.rows[side].map(|at| alone[side][at]))));

        let mut order = vec![0; self.passages.len()];
        for pair in &pairs {
            if let &[Some(old), Some(new)] = pair {
                order[old] = new + 1;
            }
        }
        (1..order.len()).for_each(|old| order[old] = order[old].max(order[old - 1]));
        pairs.sort_by_key(|&[old, new]| (new.or(old.map(|old| order[old])), new.is_some(), old));
        pairs.into_iter().map(|pair| [0, 1].map(|side| pair[side].map(|at| &sides[side].passages[at]))).collect()
    }
}

/// A paragraph, an item of a list, a heading, a row of a written table, or one block.
#[derive(Default)]
pub(super) struct Passage<'a> {
    /// Its file and its first piece there, which are the same in every version.
    pub(super) place: (FileId, usize),
    pub(super) spans: Vec<PassageSpan<'a>>,
    pub(super) block: Option<Published<'a>>,
    /// The anchor and the text of the heading above it.
    pub(super) heading: Option<(&'a str, String)>,
    pub(super) is_heading: bool,
}

pub(super) enum PassageSpan<'a> {
    Text(&'a str),
    Value(Published<'a>, &'a Formatted),
}

impl<'a> Passage<'a> {
    fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.spans.iter().filter_map(|span| if let PassageSpan::Text(text) = span { Some(*text) } else { None })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &'a Formatted> {
        self.spans.iter().filter_map(|span| if let PassageSpan::Value(_, value) = span { Some(*value) } else { None })
    }

    /// With its values filled in.
    pub(super) fn text(&self) -> String {
        let text = |span: &PassageSpan<'a>| match span {
            PassageSpan::Text(text) => *text,
            PassageSpan::Value(_, value) => &value.text,
        };
        one_line(&String::from_iter(self.spans.iter().map(text)))
    }

    /// The values that the sections and includes around it were repeated for.
    fn scope(&self) -> &'a [Value] {
        let first = self.spans.iter().find_map(|it| if let PassageSpan::Value(it, _) = it { Some(it) } else { None });
        self.block.as_ref().or(first).map_or(&[], |it| it.scope)
    }

    fn row(&self, program: &Program) -> Vec<RowCell> {
        // The names that an `include` passes may be the very numbers that move.
        let (numbers, names): (Vec<_>, Vec<_>) = self.scope().iter().partition(|it| it.numeric().is_some());
        let names = Vec::from_iter(names.into_iter().map(|it| item::name_of(it, program)));
        let key = RowCell::key((self.place, Vec::from_iter(self.texts()), names));
        let title = self.block.map(|it| RowCell::key(item::title(it.computed)));
        [key]
            .into_iter()
            .chain(numbers.into_iter().map(RowCell::key))
            .chain(title)
            .chain(self.values().map(RowCell::of))
            .collect()
    }

    /// Equal for passages that read the same under the same heading, wherever they are written.
    fn wording(&self) -> RowCell {
        let block = self.block.map(|it| (it.directive.text.text(), item::title(it.computed), it.scope));
        RowCell::key((self.heading.as_ref().map(|(_, text)| text), self.text(), block))
    }

    /// Whether a section around it asks for the version.
    pub(super) fn is_by_version(&self, wiki: &Loaded) -> bool {
        wiki.file(self.place.0).document.outline.sections_at(self.place.1).any(|it| asks_for_version(it.header.text()))
    }
}

pub(super) fn asks_for_version(code: &str) -> bool {
    words(&Excerpt::new(FileId::default(), 0, code)).iter().any(|(word, _)| matches!(*word, "since" | "version"))
}

/// Without what the page embeds from a spoiler.
fn passages<'a>(wiki: &'a Loaded, page: &'a Page, computed: &'a ComputedPage) -> Vec<Passage<'a>> {
    let layout = &computed.summary.layout;
    let (mut placed, mut anchors, mut fills) =
        (layout.directives.iter(), layout.anchors.in_order().iter(), layout.fills.iter());
    let (mut reader, mut open) = (PassageReader::default(), Vec::new());
    for run in &layout.runs {
        let &Run::Pieces { file, ref pieces, is_spoiler, .. } = run else { continue };
        let (tree, mut at) = (&wiki.file(file).document.tree, pieces.start);
        while at < pieces.end {
            let (place, mut span) = ((file, at), None);
            at += 1;
            match tree.pieces[at - 1] {
                Piece::Open(element) => {
                    let element = &tree.elements[element as usize];
                    let is_anchor =
                        |it: &&(_, Attribute)| matches!(it.1, Attribute::Anchor(_) | Attribute::HeadingAnchor);
                    let ids =
                        Vec::from_iter(anchors.by_ref().take(element.attributes.iter().filter(is_anchor).count()));
                    match element.name {
                        "td" | "th" if !reader.current.spans.is_empty() => {
                            let follows_empty =
                                matches!(reader.current.spans.last(), Some(PassageSpan::Text(CELL_GAP)));
                            span = (!follows_empty).then_some(PassageSpan::Text(CELL_GAP));
                        }
                        "br" => span = Some(PassageSpan::Text(" ")),
                        name if !is_inline(name) => reader.end(),
                        _ => {}
                    }
                    reader.table.open(element.name, reader.current.spans.len() + usize::from(span.is_some()));
                    if element.heading_level().is_some() {
                        reader.anchor = ids.first().map(|id| id.as_str());
                    }
                    open.push(element.name);
                }
                Piece::Close if open.pop().is_some_and(|name| is_inline(name) || matches!(name, "td" | "th")) => {}
                Piece::Close => reader.end(),
                Piece::Text { start, length } => span = Some(PassageSpan::Text(tree.text(start, length))),
                Piece::Emoji { start, length } => span = emoji(tree.text(start, length)).map(PassageSpan::Text),
                Piece::Math(_) => span = Some(PassageSpan::Text("…")),
                Piece::Fill(_) => span = fills.next().map(|text| PassageSpan::Text(text)),
                Piece::Directive(_) => {
                    let published = placed.next().and_then(|placed| computed.publish(wiki, page, placed));
                    match published.filter(|_| !is_spoiler) {
                        Some(it @ Published { computed: Computed::Inline(result), .. }) => {
                            span = Some(PassageSpan::Value(it, &result.formatted));
                        }
                        Some(block) => reader.add_block(place, block),
                        None => {}
                    }
                }
                Piece::Skip(end) => at = end as usize,
                Piece::Code(code) => span = Some(PassageSpan::Text(&tree.code[code as usize].text)),
                Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_) => {}
            }
            let is_code = matches!(tree.pieces[place.1], Piece::Code(_));
            if let Some(span) = span.filter(|_| !is_spoiler) {
                reader.add_span(place, span);
            }
            if is_code {
                reader.end();
            }
        }
    }
    reader.end();
    reader.passages
}

#[derive(Default)]
struct PassageReader<'a> {
    passages: Vec<Passage<'a>>,
    current: Passage<'a>,
    /// Where the passage at hand is a heading.
    anchor: Option<&'a str>,
    heading: Option<(&'a str, String)>,
    table: WrittenTable<'a>,
}

/// A row of a table is told apart from the others, so each of its values needs the head of its column.
#[derive(Default)]
struct WrittenTable<'a> {
    /// The texts in each head.
    heads: Vec<Vec<&'a str>>,
    is_in_head: bool,
    /// Of the row, with the one at hand.
    cells: usize,
    /// The first span of the cell at hand, until it has got its head.
    cell_start: Option<usize>,
}

impl WrittenTable<'_> {
    fn open(&mut self, element: &str, next_span: usize) {
        match element {
            "table" => *self = Self::default(),
            "tr" => self.cells = 0,
            "td" | "th" => {
                self.is_in_head = element == "th" && self.cells == self.heads.len();
                self.heads.extend(self.is_in_head.then(Vec::new));
                (self.cells, self.cell_start) = (self.cells + 1, (!self.is_in_head).then_some(next_span));
            }
            _ => {}
        }
    }
}

impl<'a> PassageReader<'a> {
    fn add_span(&mut self, place: (FileId, usize), span: PassageSpan<'a>) {
        let (table, spans) = (&mut self.table, &mut self.current.spans);
        if spans.is_empty() {
            self.current.place = place;
        }
        match (&span, table.heads.get_mut(table.cells.wrapping_sub(1))) {
            (&PassageSpan::Text(text), Some(head)) if table.is_in_head && text != CELL_GAP => head.push(text),
            (PassageSpan::Value(..), Some(head)) if !head.is_empty() => {
                if let Some(start) = table.cell_start.take().map(|start| start.min(spans.len())) {
                    spans.splice(start..start, head.iter().chain(&[" "]).map(|text| PassageSpan::Text(text)));
                }
            }
            _ => {}
        }
        spans.push(span);
    }

    fn end(&mut self) {
        (self.table.is_in_head, self.table.cell_start) = (false, None);
        let (passage, anchor) = (std::mem::take(&mut self.current), self.anchor.take());
        if passage.values().next().is_some() || passage.texts().any(|text| !text.trim().is_empty()) {
            self.heading = anchor.map(|anchor| (anchor, passage.text())).or(self.heading.take());
            self.passages.push(Passage { heading: self.heading.clone(), is_heading: anchor.is_some(), ..passage });
        }
    }

    fn add_block(&mut self, place: (FileId, usize), block: Published<'a>) {
        self.end();
        self.passages.push(Passage { place, block: Some(block), heading: self.heading.clone(), ..Passage::default() });
    }
}
