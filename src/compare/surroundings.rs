//! The headings and words around each result, which say what it is a number of.
//!
//! Lines are told apart only roughly. A misreading can make a pairing less sure, and never changes a page.

use std::sync::Arc;

use crate::directive::fingerprint;

/// Enough to tell sentences apart, and few enough to compare each with each.
const MOST_COMPARED_WORDS: usize = 64;

/// Some words, whatever their letter case, punctuation and emphasis.
#[derive(Clone, Default)]
pub(super) struct Words {
    /// Of the words in their order. It is 0 where there are none.
    pub(super) id: u64,
    sorted: Arc<[u64]>,
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        Self::new(words(text).collect())
    }

    fn new(mut words: Vec<u64>) -> Self {
        let id = if words.is_empty() { 0 } else { fingerprint(&words) };
        words.truncate(MOST_COMPARED_WORDS);
        words.sort_unstable();
        words.dedup();
        Self { id, sorted: words.into() }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        let id = if self.id == 0 && other.id == 0 { 0 } else { fingerprint((self.id, other.id)) };
        Self { id, ..Self::new([&*self.sorted, &*other.sorted].concat()) }
    }

    /// The share of words that both have, from 0 to 1.
    pub(super) fn likeness(&self, other: &Self) -> f64 {
        let shared = self.sorted.iter().filter(|word| other.sorted.binary_search(word).is_ok()).count();
        2.0 * shared as f64 / (self.sorted.len() + other.sorted.len()).max(1) as f64
    }
}

/// Chinese and Japanese have no spaces, so each of their characters counts as a word.
fn words(text: &str) -> impl Iterator<Item = u64> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(|c| c >= '\u{2e80}'));
    runs.map(|word| fingerprint(word.to_lowercase()))
}

#[derive(Clone, Default)]
pub(super) struct Place {
    /// Those that it stands under, without the page's one title.
    pub(super) headings: Words,
    /// The items of a list that it is nested in, or else the paragraph before it.
    pub(super) lead_in: Words,
    /// This and the rest are empty for a block.
    pub(super) paragraph: u64,
    /// In a table, the words of the row and of the column's heading.
    pub(super) sentence: Words,
    /// How many values come before it in its sentence or cell.
    pub(super) nth: usize,
    /// Of the words on each side, up to the next value.
    pub(super) neighbours: u64,
}

/// The places of one file, each with the offset at which it starts.
pub(super) struct Surroundings(Vec<(usize, Place)>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Heading(usize),
    Fence,
    /// With its indentation.
    Item(usize),
    TableRow,
    Paragraph,
}

impl Surroundings {
    pub(super) fn of(text: &str) -> Self {
        let blocks = blocks(text);
        let has_title = blocks.iter().filter(|block| block.0 == Block::Heading(1)).count() == 1;
        let (mut above, mut places) = (Above::default(), Vec::new());
        for (block, start, end) in blocks {
            let own = if block == Block::Fence { Vec::new() } else { pieces(&text[start..end]) };
            let all = Words::new(own.iter().flat_map(|piece| words(piece.text)).collect());
            let place = above.enter(block, &text[start..end], &all);
            let within = Place { paragraph: all.id, ..place.clone() };
            let values = if block == Block::TableRow {
                in_cells(&own, &within, &all, &above.columns)
            } else {
                in_sentences(&own, &within)
            };
            if block != Block::Heading(1) || !has_title {
                above.leave(block, all, &place);
            }
            places.push((start, place));
            places.extend(values.into_iter().map(|(offset, place)| (start + offset, place)));
        }
        Self(places)
    }

    pub(super) fn at(&self, offset: usize) -> Option<&Place> {
        self.0[..self.0.partition_point(|place| place.0 <= offset)].last().map(|place| &place.1)
    }
}

/// What stands above the block that is being read.
#[derive(Default)]
struct Above {
    /// Each with its level, and with the words of those that it stands under.
    headings: Vec<(usize, Words)>,
    /// Each with its indentation, and with the words of those that it is nested in.
    items: Vec<(usize, Words)>,
    /// The last paragraph, and the last before it that reads differently.
    paragraphs: [Words; 2],
    /// The last item of a list, if no paragraph has followed it.
    last_item: Option<Words>,
    /// The headings of the table that is open.
    columns: Vec<Words>,
}

impl Above {
    fn enter(&mut self, block: Block, text: &str, words: &Words) -> Place {
        match block {
            Block::Heading(level) => {
                self.headings.retain(|outer| outer.0 < level);
                *self = Self { headings: std::mem::take(&mut self.headings), ..Self::default() };
            }
            Block::Item(indent) => self.items.retain(|outer| outer.0 < indent),
            Block::Fence | Block::TableRow | Block::Paragraph if text.starts_with([' ', '\t']) => {}
            Block::Fence | Block::TableRow | Block::Paragraph => self.items.clear(),
        }
        if block != Block::TableRow {
            self.columns.clear();
        } else if self.columns.is_empty() {
            self.columns = text.split('|').map(Words::of).collect();
        }
        let innermost = |open: &[(usize, Words)]| open.last().map(|last| last.1.clone());
        let item = innermost(&self.items).or(self.last_item.clone().filter(|_| block == Block::Fence));
        let paragraph = &self.paragraphs[usize::from(words.id == self.paragraphs[0].id)];
        let headings = innermost(&self.headings).unwrap_or_default();
        Place { headings, lead_in: item.unwrap_or_else(|| paragraph.clone()), ..Place::default() }
    }

    fn leave(&mut self, block: Block, words: Words, place: &Place) {
        match block {
            Block::Heading(level) => self.headings.push((level, words.and(&place.headings))),
            Block::Item(indent) => {
                self.items.push((indent, words.and(&place.lead_in)));
                self.last_item = Some(words);
            }
            Block::Paragraph if words.id != 0 && words.id != self.paragraphs[0].id => {
                (self.paragraphs, self.last_item) = ([words, self.paragraphs[0].clone()], None);
            }
            Block::Fence | Block::TableRow | Block::Paragraph => {}
        }
    }
}

/// Each with the bytes that it covers.
fn blocks(text: &str) -> Vec<(Block, usize, usize)> {
    let mut blocks: Vec<(Block, usize, usize)> = Vec::new();
    let (mut start, mut is_open) = (0, false);
    let mut fence: Option<(char, usize)> = None;
    for line in text.split_inclusive('\n') {
        let (line_start, end) = (start, start + line.len());
        start = end;
        let bare = line.trim_start_matches([' ', '\t', '>']).trim_end();
        let (indent, item) = (line.len() - line.trim_start_matches([' ', '\t', '>']).len(), list_item(bare));
        let run = |text: &str, mark: char| text.len() - text.trim_start_matches(mark).len();
        if let Some((mark, length)) = fence {
            fence = fence.filter(|_| run(bare, mark) < length.max(bare.len()));
            continue;
        }
        let content = item.unwrap_or(bare);
        let opens = |&mark: &char| run(content, mark) >= 3 && !content.trim_start_matches(mark).contains('`');
        fence = ['`', '~'].into_iter().find(opens).map(|mark| (mark, run(content, mark)));
        if line_start == 0 && ["---", "+++"].contains(&bare) && text[end..].contains(&format!("\n{bare}")) {
            // Front matter is skipped as a fence is.
            fence = bare.chars().next().map(|mark| (mark, 3));
        }
        let is_rule = |mark| !bare.is_empty() && run(bare, mark) == bare.len();
        let is_delimiter = bare.contains('|') && bare.chars().all(|c| "|-: \t".contains(c));
        let block = match blocks.last_mut().filter(|_| is_open) {
            _ if fence.is_some() => Block::Fence,
            _ if bare.is_empty() => {
                is_open = false;
                continue;
            }
            Some(last) if last.0 == Block::Paragraph && (is_rule('=') || is_rule('-') || is_delimiter) => {
                last.0 = if is_delimiter { Block::TableRow } else { Block::Heading(if is_rule('=') { 1 } else { 2 }) };
                continue;
            }
            _ if run(bare, '#') > 0 && bare.trim_start_matches('#').starts_with(' ') => Block::Heading(run(bare, '#')),
            _ if item.is_some() => Block::Item(indent),
            Some((Block::TableRow, ..)) => Block::TableRow,
            Some(last @ (Block::Paragraph | Block::Item(_), ..)) if !bare.starts_with(['|', ':']) => {
                last.2 = end;
                continue;
            }
            _ => Block::Paragraph,
        };
        // An item's number changes when the item moves.
        let marker = item.filter(|_| block != Block::Fence).map_or(0, |rest| indent + bare.len() - rest.len());
        blocks.push((block, line_start + marker, end));
        is_open = !bare.starts_with(":::");
    }
    blocks
}

/// What follows the marker of a list's item.
fn list_item(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    };
    rest?.strip_prefix(' ')
}

/// Text, and the offset of the inline value that follows it, if one does.
struct Piece<'a> {
    text: &'a str,
    value: Option<usize>,
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut start, mut next) = (Vec::new(), 0, 0);
    while let Some(open) = text[next..].find('`').map(|at| next + at) {
        let inside = text[open..].trim_start_matches('`');
        let ticks = &text[open..text.len() - inside.len()];
        let Some(length) = inside.find(ticks) else { break };
        next = open + length + 2 * ticks.len();
        if inside.trim_start().starts_with('=') {
            pieces.push(Piece { text: &text[start..open], value: Some(open) });
            start = next;
        }
    }
    pieces.push(Piece { text: &text[start..], value: None });
    pieces
}

fn in_sentences(pieces: &[Piece], place: &Place) -> Vec<(usize, Place)> {
    // The stretches of words of the sentence so far, and the values between them.
    let (mut stretches, mut values, mut places): (Vec<Vec<u64>>, Vec<usize>, _) = (Vec::new(), Vec::new(), Vec::new());
    for piece in pieces {
        let mut rest = piece.text;
        loop {
            let end = sentence_end(rest);
            stretches.push(words(&rest[..end.unwrap_or(rest.len())]).collect());
            if let (None, Some(value)) = (end, piece.value) {
                values.push(value);
                break;
            }
            let sentence = Words::new(stretches.concat());
            for (nth, offset) in values.drain(..).enumerate() {
                let neighbours = fingerprint(&stretches[nth..nth + 2]);
                places.push((offset, Place { sentence: sentence.clone(), nth, neighbours, ..place.clone() }));
            }
            stretches.clear();
            let Some(end) = end else { break };
            rest = &rest[end..];
        }
    }
    places
}

fn sentence_end(text: &str) -> Option<usize> {
    let ends = |&(at, mark): &(usize, &str)| !mark.is_ascii() || text[at + 1..].starts_with(char::is_whitespace);
    text.match_indices(['.', '!', '?', '。', '！', '？']).find(ends).map(|(at, mark)| at + mark.len())
}

/// The order of a table's columns plays no part.
fn in_cells(pieces: &[Piece], place: &Place, row: &Words, columns: &[Words]) -> Vec<(usize, Place)> {
    let row = Words::new(row.sorted.to_vec());
    let (mut column, mut nth) = (0, 0);
    let value = |piece: &Piece| {
        let bars = piece.text.matches('|').count();
        (column, nth) = (column + bars, if bars == 0 { nth + 1 } else { 1 });
        let heading = columns.get(column).cloned().unwrap_or_default();
        let sentence = row.and(&heading);
        Some((piece.value?, Place { paragraph: row.id, sentence, nth, neighbours: heading.id, ..place.clone() }))
    };
    pieces.iter().filter_map(value).collect()
}
