//! Finds an article's infoboxes, their fields, and the template that made each.

use std::collections::{BTreeSet, VecDeque};

use super::mediawiki::{FetchedPage, MediaWiki};
use super::passage::PassageKind::*;
use super::passage::{OldPassage, PassageKind, Purpose, any, bold, paragraph, runs, single_spaced, visit, words};
use super::table::{self, OldCell};
use crate::wiki::path::stem;

/// A block has at most 200 lines.
const MOST_FIELDS: usize = 190;
const DEEPEST_CALL: i32 = 100;
const LONGEST_LABEL: usize = 80;
/// So many rows of two names are a list in two columns.
const FEWEST_LISTED: usize = 7;

pub(super) struct OldInfobox {
    pub(super) call: TemplateCall,
    pub(super) fields: Vec<InfoboxField>,
    /// Whether it is about the whole page, and not about a section or a tab.
    pub(super) is_on_top: bool,
}

/// One without a label takes the whole width, and one without a value is a heading.
pub(super) struct InfoboxField {
    pub(super) label: String,
    pub(super) value: Vec<OldPassage>,
}

#[derive(Clone, Default)]
pub(super) struct TemplateCall {
    pub(super) template: String,
    /// Those whose values have no wikitext, with their names.
    pub(super) parameters: Vec<(String, String)>,
    /// Whether nothing but headings, tags and other templates stands before it.
    is_leading: bool,
}

impl TemplateCall {
    /// Further down, such a word as `Info` may name anything.
    fn is_infobox(&self) -> bool {
        is_named_infobox(&self.template) || self.is_leading && has_info(&self.template)
    }
}

/// Takes the infoboxes out of the body, and leaves there what a block cannot show of them. Those with fields come first.
pub(super) fn take(body: &mut [OldPassage], wiki: &MediaWiki, page: &FetchedPage) -> Vec<OldInfobox> {
    let named = page.templates.iter().map(|title| wiki.namespace(title).2).filter(|name| has_info(name));
    let unnamed = named.min_by_key(|name| !is_named_infobox(name)).unwrap_or("infobox");
    let calls = calls(&page.parse_tree, wiki);
    let mut search = InfoboxSearch { calls, unnamed, is_in_lead: true, ..InfoboxSearch::default() };
    search.within(body);
    // Its data is worth a row even where we cannot tell what it has rendered.
    let fewest = |call: &TemplateCall| if is_named_infobox(&call.template) { 1 } else { 4 };
    search.calls.retain(|call| has_info(&call.template) && call.parameters.len() >= fewest(call));
    let unseen = search.calls.into_iter().map(|call| OldInfobox { call, fields: Vec::new(), is_on_top: true });
    search.found.into_iter().chain(unseen).collect()
}

fn has_info(template: &str) -> bool {
    template.to_lowercase().contains("info")
}

fn is_named_infobox(template: &str) -> bool {
    template.to_lowercase().replace(' ', "").contains("infobox")
}

/// The templates that the page itself calls, apart from those within another's parameters.
fn calls(parse_tree: &str, wiki: &MediaWiki) -> Vec<TemplateCall> {
    // The parser recurses, so it gets no tree that nests without reason.
    let mut depth = 0;
    let is_shallow = parse_tree.split('<').all(|rest| {
        let tag = rest.split('>').next().unwrap_or_default();
        depth = if tag.starts_with('/') { 0.max(depth - 1) } else { depth + i32::from(!tag.ends_with('/')) };
        depth < DEEPEST_CALL
    });
    let Some(Ok(tree)) = is_shallow.then(|| roxmltree::Document::parse(parse_tree)) else { return Vec::new() };
    let plain = |node: roxmltree::Node, name: &str| {
        let node = node.children().find(|child| child.has_tag_name(name))?;
        let parts = node.children().filter(|part| !part.has_tag_name("comment"));
        let text = parts.map(|part| part.text().filter(|_| part.is_text())).collect::<Option<String>>()?;
        let has_markup = ["[[", "[http", "''", "<", "\n*", "\n#", "&#", "&nbsp;"].iter().any(|it| text.contains(it));
        Some(node.attribute("index").map_or_else(|| single_spaced(&text), str::to_owned))
            .filter(|it| !has_markup && !it.is_empty())
    };
    let is_words = |line: &str| !line.trim().is_empty() && !line.trim().starts_with(['<', '_']);
    let is_prose = |node: &roxmltree::Node| node.is_text() && node.text().is_some_and(|it| it.lines().any(is_words));
    let prose = tree.root_element().children().find(is_prose);
    let call = |node: roxmltree::Node| {
        let title = plain(node, "title")?.replace('_', " ");
        let template = title.strip_prefix("#invoke:").unwrap_or(wiki.namespace(&title).2).to_owned();
        let parameters = node.children().filter_map(|part| plain(part, "name").zip(plain(part, "value"))).collect();
        let is_leading = prose.is_none_or(|prose| node < prose);
        // With a colon it is a parser function, such as `DISPLAYTITLE:`.
        Some(TemplateCall { template, parameters, is_leading })
            .filter(|it| !it.template.contains(':') || is_named_infobox(&it.template))
    };
    let is_wanted = |node: &roxmltree::Node| {
        node.has_tag_name("template")
            && (node.parent() == Some(tree.root_element())
                || plain(*node, "title").is_some_and(|it| is_named_infobox(&it)))
    };
    tree.descendants().filter(is_wanted).filter_map(call).take(1000).collect()
}

#[derive(Default)]
struct InfoboxSearch<'a> {
    /// Those that no infobox has claimed.
    calls: Vec<TemplateCall>,
    /// The template of an infobox that no call accounts for.
    unnamed: &'a str,
    found: Vec<OldInfobox>,
    /// Whether no heading and no paragraph has come yet.
    is_in_lead: bool,
    has_text_above: bool,
}

impl InfoboxSearch<'_> {
    fn within(&mut self, passages: &mut [OldPassage]) {
        for passage in passages {
            if let Group(purpose @ (Purpose::Infobox | Purpose::Floating | Purpose::Unknown)) | Table(purpose) =
                passage.kind
                && self.claim(passage, purpose)
            {
                continue;
            }
            match passage.kind {
                Heading { .. } => self.is_in_lead = false,
                Group(Purpose::Paragraph) if words(&passage.children).len() > 200 => self.is_in_lead = false,
                Text(ref text) => self.has_text_above |= !text.trim().is_empty(),
                Tab(_) | Aside(_) => {
                    let was_in_lead = std::mem::replace(&mut self.is_in_lead, false);
                    self.within(&mut passage.children);
                    self.is_in_lead = was_in_lead;
                }
                _ => self.within(&mut passage.children),
            }
        }
    }

    fn frames_several(&self, passage: &OldPassage) -> bool {
        let mut tables = 0;
        visit(&passage.children, &mut |inner| tables += usize::from(inner.kind == Table(Purpose::Infobox)));
        tables > 1 && self.calls.iter().filter(|call| call.is_infobox()).count() > 1
    }

    /// What no class calls an infobox is one if it opens the page, or if its fields show the values of one template.
    fn claim(&mut self, passage: &mut OldPassage, purpose: Purpose) -> bool {
        let is_table = matches!(passage.kind, Table(_));
        // Anything else that is unmarked may only frame an infobox, or the whole page.
        let is_framed = |kind: &PassageKind| match kind {
            Group(Purpose::Infobox) | Table(Purpose::Infobox) | Heading { .. } => true,
            _ => purpose == Purpose::Unknown && !is_table && matches!(kind, Table(_) | Group(Purpose::Paragraph)),
        };
        let is_marked = purpose == Purpose::Infobox;
        let is_frame =
            if is_marked { !is_table && self.frames_several(passage) } else { any(&passage.children, &is_framed) };
        if is_frame || !is_marked && self.calls.is_empty() {
            return false;
        }
        let reader = FieldReader::read(passage);
        let labelled = reader.fields.iter().filter(|field| !field.label.is_empty()).map(|field| words(&field.value));
        let (values, text) = (labelled.filter(|value| !value.is_empty()).collect::<Vec<_>>(), words(&passage.children));
        let is_shown = |value: &String| values.contains(value) || value.len() > 3 && text.contains(value);
        let fit = |call: &TemplateCall| {
            call.parameters.iter().filter(|(_, value)| is_shown(value)).count() + if call.is_infobox() { 3 } else { 0 }
        };
        // What opens a page comes from its first template, even if a module supplies all the values.
        let opener = self.calls.first().filter(|call| call.is_leading && !self.has_text_above);
        let is_announced = is_table && opener.is_some_and(TemplateCall::is_infobox);
        let (needed_values, needed_fit) = match purpose {
            Purpose::Infobox => (0, usize::from(self.has_text_above || !self.found.is_empty() || values.is_empty())),
            Purpose::Floating => (2, 1),
            _ if is_announced => (1, 0),
            _ if reader.has_grid => return false,
            _ if opener.is_some() && self.found.is_empty() && !passage.is_mostly_links() => (4, 0),
            // A long table that many templates have filled shows the values of each.
            _ => (4, (values.len() / 5).max(if self.is_in_lead { 3 } else { 4 })),
        };
        let best = self.calls.iter().map(fit).enumerate().rev().max_by_key(|&(_, fit)| fit);
        let best = best.filter(|&(_, fit)| fit >= needed_fit && !reader.fields.is_empty());
        let is_infobox = values.len() >= needed_values && best.is_some() || is_marked && !values.is_empty();
        if !is_infobox {
            return false;
        }
        let unnamed = || TemplateCall { template: self.unnamed.to_owned(), ..TemplateCall::default() };
        let call = best.map(|(at, _)| self.calls.remove(at)).unwrap_or_else(unnamed);
        let is_on_top =
            self.found.is_empty() && self.is_in_lead && (purpose != Purpose::Unknown || !self.has_text_above);
        let place = (!is_on_top).then(|| Infobox(self.found.len()).alone());
        self.found.push(OldInfobox { call, fields: reader.fields, is_on_top });
        *passage = paragraph(place.into_iter().chain(reader.rest).collect());
        true
    }
}

#[derive(Default)]
struct FieldReader {
    fields: Vec<InfoboxField>,
    /// Those that wait for their values, which may come in a row of their own.
    labels: VecDeque<Vec<OldPassage>>,
    /// What goes below the infobox.
    rest: Vec<OldPassage>,
    /// Whether it has met rows of several values, as a table of data has.
    has_grid: bool,
}

impl FieldReader {
    fn add(&mut self, label: &[OldPassage], value: &[OldPassage]) {
        let is_too_rich =
            |kind: &PassageKind| matches!(kind, Math { .. } | Fence { .. } | Table(_) | Notes(_) | Style("s" | "sub"));
        let name = label_text(label);
        if any(label, &is_too_rich) || any(value, &is_too_rich) || self.fields.len() == MOST_FIELDS {
            self.rest.push(paragraph([&[bold(label), OldPassage::text(" ")], value].concat()));
            return;
        }
        let mut marks = Vec::new();
        visit(&[label, value].concat(), &mut |it| marks.extend(matches!(it.kind, NoteMark(_)).then(|| it.clone())));
        if !marks.is_empty() {
            let about = if name.is_empty() { words(value) } else { name.clone() };
            self.rest.push(paragraph([vec![OldPassage::text(&about)], marks].concat()));
        }
        if !name.is_empty() || !value.iter().all(OldPassage::is_blank) {
            self.fields.push(InfoboxField { label: name, value: value.to_vec() });
        }
    }

    fn read(passage: &OldPassage) -> Self {
        let mut reader = Self::default();
        reader.block(passage);
        std::mem::take(&mut reader.labels).iter().for_each(|label| reader.add(label, &[]));
        // A few plain words at the top are the title.
        if let Some(first) = reader.fields.first_mut().filter(|it| it.label.is_empty() && is_label(&it.value))
            && !any(&first.value, &|kind| !matches!(kind, Text(_) | Style(_)))
        {
            first.label = words(&std::mem::take(&mut first.value));
        }
        reader
    }

    fn heading(&mut self, passages: &[OldPassage]) {
        let is_words =
            !any(passages, &|it| matches!(it, Image { .. } | Link(_) | Table(_))) && words(passages).len() < 200;
        if is_words { self.add(passages, &[]) } else { self.all(passages) }
    }

    fn all(&mut self, passages: &[OldPassage]) {
        let mut follows_label = false;
        for run in runs(passages).filter(|run| !run.iter().all(OldPassage::is_blank)) {
            let is_marked = |kind: &PassageKind| is_half_of_field(kind) || matches!(kind, Heading { .. });
            let is_value = follows_label && self.labels.len() == 1 && !any(run, &is_marked);
            follows_label = matches!(run, [only] if only.kind == Group(Purpose::Label));
            match run {
                _ if is_value => self.value(run),
                [block] if block.kind.is_block() => self.block(block),
                _ => self.text(run),
            }
        }
    }

    fn value(&mut self, value: &[OldPassage]) {
        let label = self.labels.pop_front().unwrap_or_default();
        self.add(&label, value);
    }

    /// A line that opens in bold is a heading, or a label with its value.
    fn text(&mut self, run: &[OldPassage]) {
        let opens_bold =
            |line: &[OldPassage]| line.iter().position(|it| !it.is_blank()).filter(|&at| line[at].kind == Style("b"));
        let starts_line = |&at: &usize| at == run.len() || run[at].kind == Break && opens_bold(&run[at..]).is_some();
        let mut start = 0;
        for end in (1..=run.len()).filter(starts_line) {
            let line = &run[std::mem::replace(&mut start, end)..end];
            // A title may have a colon too.
            let may_split = |rest: &[OldPassage]| !self.fields.is_empty() && rest.iter().all(OldPassage::is_blank);
            match opens_bold(line).map(|at| line.split_at(at + 1)) {
                Some(([.., only], rest))
                    if may_split(rest)
                        && let Some((label, value)) = at_colon(&only.children) =>
                {
                    self.add(&label, &value)
                }
                Some((label, value)) if is_label(label) && !any(label, &|it| matches!(it, Link(_))) => {
                    self.add(label, value)
                }
                _ => self.add(&[], line),
            }
        }
    }

    fn block(&mut self, passage @ OldPassage { kind, children }: &OldPassage) {
        // A table is the value of a label that waits, and otherwise holds fields of its own.
        let has_fields =
            |kind: &PassageKind| is_half_of_field(kind) || matches!(kind, Table(_)) && self.labels.is_empty();
        let shown: Vec<&OldPassage> = children.iter().filter(|child| !child.is_blank()).collect();
        match (kind, &shown[..]) {
            (Table(_), _) => self.table(passage),
            (Group(Purpose::Label), _) => self.labels.push_back(children.clone()),
            (Group(Purpose::Value), _) if !any(children, &has_fields) => self.value(children),
            (Heading { .. }, _) => self.heading(children),
            (Tab(title), _) => {
                self.add(&[OldPassage::text(title)], &[]);
                self.all(children);
            }
            (Group(Purpose::Unknown), [label, value])
                if is_half(label) && is_half(value) && is_label(&label.children) && !self.fields.is_empty() =>
            {
                self.add(&label.children, &value.children);
            }
            (Rule, _) => {}
            (List(_) | Notes(_) | Math { .. } | Fence { .. }, _) => self.add(&[], std::slice::from_ref(passage)),
            _ => self.all(children),
        }
    }

    fn table(&mut self, passage: &OldPassage) {
        let rows = table::rows(&passage.children);
        let is_head = |row: &[OldCell]| row.iter().all(OldCell::is_heading);
        let is_of_pairs = |row: &[OldCell]| row.len() == 2 || row.chunks(2).all(is_pair);
        let has_icon = |row: &[OldCell]| match row {
            [icon, label, value] => words(icon.contents).is_empty() && is_label(label.contents) && !value.is_header,
            _ => false,
        };
        let is_of_data = |row: &Vec<OldCell>| row.len() > 2 && !is_head(row) && !is_of_pairs(row) && !has_icon(row);
        self.has_grid |= rows.iter().flatten().filter(|cell| cell.rows > 1).count() > 1;
        if rows.windows(2).any(|pair| pair.iter().all(is_of_data)) && rows.iter().all(|row| row.len() != 2) {
            self.has_grid = true;
            return self.rest.push(passage.clone());
        }
        let is_list = rows.windows(FEWEST_LISTED).any(are_names);
        self.heading(&table::caption(&passage.children));
        let mut rows = rows.iter().peekable();
        while let Some(row) = rows.next() {
            let is_below = |below: &&Vec<OldCell>| below.len() == row.len() && !below.iter().any(OldCell::is_heading);
            let is_field = row.len() > 1 && !row.iter().any(|cell| cell.has(&|kind| matches!(kind, Table(_))));
            let names_fields = is_field && is_head(row);
            let is_labelled = is_field && (row[0].is_header || is_label(row[0].contents));
            match &row[..] {
                [left, right] if is_list && are_names(std::slice::from_ref(row)) => {
                    self.add(&[], &dotted(&[left.contents, right.contents]));
                }
                // Above several rows, these name columns and not fields.
                [left, right] if names_fields && rows.clone().take(2).filter(is_below).count() == 2 => {
                    self.heading(&dotted(&[left.contents, right.contents]));
                }
                _ if names_fields && let Some(below) = rows.next_if(is_below) => {
                    row.iter().zip(below).for_each(|(label, value)| self.add(label.contents, value.contents));
                }
                [icon, label, value] if is_field && has_icon(row) => {
                    // A name in its place would read as the value's unit.
                    let icon = if icon.has(&|it| matches!(it, MissingIcon(_))) { &[] } else { icon.contents };
                    self.add(label.contents, &[icon, &[OldPassage::text(" ")], value.contents].concat());
                }
                _ if is_labelled && is_of_pairs(row) => {
                    row.chunks(2).for_each(|it| self.add(it[0].contents, it[1].contents))
                }
                [label, values @ ..] if is_labelled => {
                    self.add(label.contents, &dotted(&Vec::from_iter(values.iter().map(|cell| cell.contents))));
                    self.has_grid = true;
                }
                cells => cells.iter().for_each(|cell| {
                    if cell.is_header { self.heading(cell.contents) } else { self.all(cell.contents) }
                }),
            }
        }
    }
}

/// A label and its value: either is the bold one, or only the label has letters.
fn is_pair(cells: &[OldCell]) -> bool {
    let [label, value] = cells else { return false };
    let has_letters = |cell: &OldCell| words(cell.contents).contains(char::is_alphabetic);
    !value.is_header && (label.is_heading() || has_letters(label) && (value.is_heading() || !has_letters(value)))
}

fn dotted(cells: &[&[OldPassage]]) -> Vec<OldPassage> {
    let filled = cells.iter().copied().filter(|cell| !cell.iter().all(OldPassage::is_blank));
    filled.collect::<Vec<_>>().join(&OldPassage::text(" · "))
}

/// Whether nothing tells labels from values in these rows: no bold type, colon or digit, and no word that comes again.
fn are_names(rows: &[Vec<OldCell>]) -> bool {
    let cells = rows.iter().filter(|row| row.len() == 2).flatten().filter(|cell| !cell.is_heading());
    let names =
        cells.map(|cell| words(cell.contents)).filter(|name| !name.contains(|c: char| c.is_numeric() || c == ':'));
    names.collect::<BTreeSet<_>>().len() == 2 * rows.len()
}

/// The label and the value of `Price: 5`.
fn at_colon(line: &[OldPassage]) -> Option<(Vec<OldPassage>, Vec<OldPassage>)> {
    let (at, (last, first)) = line.iter().enumerate().find_map(|(at, passage)| match &passage.kind {
        Text(text) => Some(at).zip(text.split_once(": ")),
        _ => None,
    })?;
    let (last, first) = ([OldPassage::text(last)], [OldPassage::text(first)]);
    Some(([&line[..at], &last].concat(), [&first, &line[at + 1..]].concat())).filter(|(label, _)| is_label(label))
}

fn is_half_of_field(kind: &PassageKind) -> bool {
    matches!(kind, Group(Purpose::Label | Purpose::Value))
}

fn is_half(passage: &OldPassage) -> bool {
    let is_rich = |kind: &PassageKind| kind.is_block() && !matches!(kind, Group(Purpose::Paragraph) | List(_));
    passage.kind == Group(Purpose::Unknown) && !any(&passage.children, &is_rich)
}

fn is_label(passages: &[OldPassage]) -> bool {
    (1..=LONGEST_LABEL).contains(&words(passages).chars().count())
}

/// An icon stands for its description, or else for its name.
fn label_text(label: &[OldPassage]) -> String {
    let mut text = words(label).trim_end_matches([':', '：']).trim_end().to_owned();
    visit(label, &mut |passage| match &passage.kind {
        Image { file, alt, .. } if text.is_empty() => {
            text = stem(if alt.is_empty() { file } else { alt }).replace('_', " ")
        }
        MissingIcon(name) if text.is_empty() => text = name.clone(),
        _ => {}
    });
    text
}
