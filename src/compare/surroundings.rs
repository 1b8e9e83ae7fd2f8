//! The headings and words around each result, which say what it is a number of.
//!
//! The text is read as plain Markdown, whatever its dialect. A misreading can make a pairing less sure, and never
//! changes a page.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use sourcedive_engine::hash::fingerprint;

/// Enough to tell sentences apart, and few enough to compare each with each.
const MOST_COMPARED_WORDS: usize = 64;

/// Some words, whatever their letter case, punctuation and emphasis.
#[derive(Clone, Default)]
pub(super) struct WordSet {
    /// Of the words in their order. It is 0 where there are none.
    pub(super) id: u64,
    sorted: Arc<[u64]>,
}

impl WordSet {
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

    pub(super) fn shared(&self, other: &Self) -> impl Iterator<Item = u64> {
        self.sorted.iter().copied().filter(|word| other.sorted.binary_search(word).is_ok())
    }

    /// Whether they have half their words in common, as a sentence has with its rewording.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        4 * self.shared(other).count() >= (self.sorted.len() + other.sorted.len()).max(1)
    }

    pub(super) fn in_only_one(all: &[&Self]) -> FxHashSet<u64> {
        let mut words: Vec<u64> = all.iter().flat_map(|words| words.sorted.iter().copied()).collect();
        words.sort_unstable();
        words.chunk_by(u64::eq).filter(|same| same.len() == 1).map(|same| same[0]).collect()
    }
}

/// Chinese and Japanese have no spaces, so each of their characters counts as a word. `rats` counts as `rat`.
fn words(text: &str) -> impl Iterator<Item = u64> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(|c| c >= '\u{2e80}'));
    runs.map(|word| fingerprint(word.strip_suffix('s').unwrap_or(word).to_lowercase()))
}

#[derive(Clone, Default)]
pub(super) struct Vicinity {
    /// Those that it stands under, without the page's one title.
    pub(super) headings: WordSet,
    /// The items of a list that it is nested in, or else the paragraph before it.
    pub(super) lead_in: WordSet,
    /// Of its words, or of a block's labels.
    pub(super) paragraph: u64,
    /// In a table, the words of the row and of the column's heading.
    pub(super) sentence: WordSet,
    /// How many values come before it in its sentence or cell.
    pub(super) nth: usize,
    /// Of the words on each side, up to the next value.
    pub(super) neighbours: u64,
}

/// The vicinities in one file, each with the offset at which it starts.
#[derive(Default)]
pub(super) struct FileVicinities {
    vicinities: Vec<(usize, Vicinity)>,
    /// While it is read: the headings that are open, each with the words of those above it.
    headings: Vec<(HeadingLevel, WordSet)>,
    /// The last text at each depth of lists, with the words of those that lead to it.
    texts: Vec<WordSet>,
}

impl FileVicinities {
    pub(super) fn of(text: &str) -> Self {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
            | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
        let events: Vec<_> = Parser::new_ext(text, options).into_offset_iter().collect();
        let titles = events.iter().filter(|(event, _)| *event == Event::End(TagEnd::Heading(HeadingLevel::H1))).count();
        let (mut all, mut columns, mut depth, mut is_fenced) = (Self::default(), Vec::new(), 0, false);
        // The text since the last edge of a block.
        let mut run: Option<Range<usize>> = None;
        for (event, range) in events {
            match event {
                Event::Text(_) | Event::Code(_) | Event::Html(_) | Event::InlineHtml(_) => {
                    run = Some(run.map_or(range.start, |run| run.start)..range.end);
                }
                Event::End(TagEnd::Heading(level)) => {
                    all.headings.retain(|outer| outer.0 < level);
                    all.texts.clear();
                    let own = all.add_text(text, run.take().unwrap_or(range), 0);
                    if level != HeadingLevel::H1 || titles > 1 {
                        all.headings.push((level, own.and(&all.vicinity(0).headings)));
                    }
                    all.texts.clear();
                }
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                    if event == Event::End(TagEnd::TableHead) {
                        columns = text[range.clone()].split('|').map(WordSet::of).collect();
                    }
                    all.vicinities.extend(in_cells(&split_at_values(text, range), &all.vicinity(0), &columns));
                    run = None;
                }
                Event::End(TagEnd::MetadataBlock(_)) => run = None,
                Event::End(TagEnd::CodeBlock) if is_fenced => {
                    all.vicinities.push((range.start, all.vicinity(all.texts.len())));
                    run = None;
                }
                Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::Heading { .. } | Tag::Table(_))
                | Event::End(
                    TagEnd::List(_) | TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock | TagEnd::CodeBlock,
                ) => {
                    if let Some(run) = run.take() {
                        all.add_text(text, run, depth);
                    }
                    is_fenced = matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
                    depth += usize::from(matches!(event, Event::Start(Tag::List(_))));
                    depth -= usize::from(matches!(event, Event::End(TagEnd::List(_))));
                }
                _ => {}
            }
        }
        all
    }

    pub(super) fn at(&self, offset: usize) -> Option<&Vicinity> {
        self.vicinities[..self.vicinities.partition_point(|vicinity| vicinity.0 <= offset)]
            .last()
            .map(|vicinity| &vicinity.1)
    }

    /// Of what comes next at a depth of lists.
    fn vicinity(&self, depth: usize) -> Vicinity {
        let headings = self.headings.last().map(|last| last.1.clone()).unwrap_or_default();
        let lead_in = self.texts.iter().take(depth.max(1)).next_back().cloned().unwrap_or_default();
        Vicinity { headings, lead_in, ..Vicinity::default() }
    }

    /// Gives its words.
    fn add_text(&mut self, text: &str, range: Range<usize>, depth: usize) -> WordSet {
        let (start, pieces) = (range.start, split_at_values(text, range));
        let own = WordSet::new(pieces.iter().flat_map(|piece| words(piece.text)).collect());
        let vicinity = Vicinity { paragraph: own.id, ..self.vicinity(depth) };
        self.vicinities.push((start, vicinity.clone()));
        self.vicinities.extend(in_sentences(&pieces, &vicinity));
        if own.id != 0 {
            self.texts.resize(depth, WordSet::default());
            self.texts.push(if depth == 0 { own.clone() } else { own.and(&vicinity.lead_in) });
        }
        own
    }
}

/// Text, and the offset of the inline value that follows it, if one does.
struct TextPiece<'a> {
    text: &'a str,
    value: Option<usize>,
}

fn split_at_values(text: &str, range: Range<usize>) -> Vec<TextPiece<'_>> {
    let (text, mut pieces, mut start, mut next) = (&text[..range.end], Vec::new(), range.start, range.start);
    while let Some(open) = text[next..].find('`').map(|at| next + at) {
        let inside = text[open..].trim_start_matches('`');
        let ticks = &text[open..text.len() - inside.len()];
        let Some(length) = inside.find(ticks) else { break };
        next = open + length + 2 * ticks.len();
        if inside.trim_start().starts_with('=') {
            pieces.push(TextPiece { text: &text[start..open], value: Some(open) });
            start = next;
        }
    }
    pieces.push(TextPiece { text: &text[start..], value: None });
    pieces
}

fn in_sentences(pieces: &[TextPiece], vicinity: &Vicinity) -> Vec<(usize, Vicinity)> {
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
            let sentence = WordSet::new(stretches.concat());
            for (nth, offset) in values.drain(..).enumerate() {
                let neighbours = fingerprint(&stretches[nth..nth + 2]);
                places.push((offset, Vicinity { sentence: sentence.clone(), nth, neighbours, ..vicinity.clone() }));
            }
            stretches.clear();
            let Some(end) = end else { break };
            rest = &rest[end..];
        }
    }
    places
}

pub(super) fn sentence_end(text: &str) -> Option<usize> {
    let ends = |&(at, mark): &(usize, &str)| !mark.is_ascii() || text[at + 1..].starts_with(char::is_whitespace);
    text.match_indices(['.', '!', '?', '。', '！', '？']).find(ends).map(|(at, mark)| at + mark.len())
}

/// The order of a table's columns plays no part.
fn in_cells(pieces: &[TextPiece], vicinity: &Vicinity, columns: &[WordSet]) -> Vec<(usize, Vicinity)> {
    let mut row: Vec<u64> = pieces.iter().flat_map(|piece| words(piece.text)).collect();
    row.sort_unstable();
    let row = WordSet::new(row);
    let (mut column, mut nth) = (0, 0);
    let value = |piece: &TextPiece| {
        let bars = piece.text.matches('|').count();
        (column, nth) = (column + bars, if bars == 0 { nth + 1 } else { 1 });
        let heading = columns.get(column).cloned().unwrap_or_default();
        let sentence = row.and(&heading);
        Some((piece.value?, Vicinity { paragraph: row.id, sentence, nth, neighbours: heading.id, ..vicinity.clone() }))
    };
    pieces.iter().filter_map(value).collect()
}
