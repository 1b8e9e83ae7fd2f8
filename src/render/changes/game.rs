//! A game's lists of the rules, pages and tables that changed, and of numbers that they move.
//!
//! `special/changes/GAME.html` runs from the oldest version to the newest, and has each step too. Every other pair of
//! versions has a list of its own.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tera::Value;

use super::tables::{PublicCells, TableReads};
use super::topic::{NoteSource, PatchBody, Topic, gather, note_variable, patch_variable};
use super::{ChangedPage, UNFOLDED_NOTES};
use crate::compare::{ChangeStatus, NoteCause, NoteForm, PageNotes, Patch, PatchNote, PlacedNote};
use crate::formula::DefId;
use crate::render::generated::{Written, first_error, special};
use crate::render::lists::{LONGEST_LIST, Parts};
use crate::render::variables::{list, object};
use crate::render::{Renderer, Sink};
use crate::wiki::Publication;
use crate::wiki::links::encode;
use crate::wiki::routes::{PageId, Target, changes_output};

/// Of the numbers that a cause moves.
const EXAMPLES: usize = 3;
/// Of the room in a part of a list. A note takes several lines of a phone.
const NOTE_SIZE: usize = 3;

/// A note, with the newer version of its page.
pub(super) type Effect<'n> = (PageId, &'n PlacedNote);
pub(super) type Effects<'n> = FxHashMap<NoteCause, Vec<Effect<'n>>>;

struct ListedPatch<'l> {
    patch: &'l Patch<'l>,
    /// Of the list that has its topics. Every other list only leads there.
    output: &'l str,
    topics: Vec<Topic>,
}

impl Renderer<'_> {
    pub(in crate::render) fn changes(
        &self,
        (patches, all): (&[Patch], &[ChangedPage]),
        publication: &Publication,
        sink: Sink,
    ) -> Written {
        let mut changed = vec![Vec::new(); patches.len()];
        for (patch, notes) in all {
            let page = Target::Page(page_of(notes));
            changed[*patch].extend(self.routes.is_read_in(page, self.language).then_some(notes));
        }
        let reads =
            if patches.iter().all(|it| it.tables.is_empty()) { TableReads::default() } else { TableReads::new(self) };
        first_error(self.wiki.config.games.par_iter().map(|(game, _)| {
            let own = Vec::from_iter(patches.iter().zip(&changed).filter(|(patch, _)| patch.game() == game));
            let front = self.language.output(&changes_output(game));
            let output = |(nth, &(patch, _)): (usize, &(&Patch, _))| {
                let [old, new] = patch.labels();
                // In a folder, since the parts of a list are numbered as versions may be.
                let own = || self.language.output(&format!("special/changes/{game}@{old}@{new}/index.html"));
                if nth == 0 || patch.is_step() { front.clone() } else { own() }
            };
            let outputs = Vec::from_iter(own.iter().enumerate().map(output));
            let lists = Vec::from_iter([&front].into_iter().chain(outputs.iter().filter(|&output| *output != front)));
            first_error(lists.into_par_iter().map(|list| {
                let listed = own.par_iter().zip(&outputs).map(|(&(patch, pages), output)| ListedPatch {
                    patch,
                    output,
                    topics: if output == list {
                        self.topics_of_patch(patch, pages, &reads, publication)
                    } else {
                        Vec::new()
                    },
                });
                self.write_changes(game, list, listed.collect(), sink)
            }))
        }))
    }

    /// The first part has every topic. Folded notes that do not fit it make the other parts.
    fn write_changes(&self, game: &str, output: &str, mut patches: Vec<ListedPatch>, sink: Sink) -> Written {
        let front = self.routes.folders().iter().find(|it| it.version.as_ref().is_some_and(|it| it.game == game));
        let name = front.map_or(game, |folder| self.navigation.title(folder.index_page()));
        let words = &self.theme.words;
        let title = words.fill("changes.title", &[("name", name)]);

        let (mut room, mut moved) = (LONGEST_LIST, Vec::new());
        for (patch, ListedPatch { topics, .. }) in patches.iter_mut().enumerate() {
            for (place, topic) in topics.iter_mut().enumerate() {
                topic.id = format!("topic-{}-{}", patch + 1, place + 1);
                match room.checked_sub(topic.rest.len()) {
                    Some(left) => room = left,
                    None => moved.extend(topic.rest.drain(..).map(|note| ((patch, place), note))),
                }
            }
        }
        let titles = moved.iter().map(|&((patch, place), _)| (&*patches[patch].topics[place].title, NOTE_SIZE));
        let parts = Parts::new(output, [(name, LONGEST_LIST)].into_iter().chain(titles));
        for part in parts.parts.iter().skip(1).rev() {
            for &((patch, place), _) in &moved[part.entries.start - 1..part.entries.end - 1] {
                let topic = &mut patches[patch].topics[place];
                topic.rest_url = format!("{}#{}", encode(&part.output), topic.id);
            }
        }
        let first = patches.iter().position(|listed| listed.output == output);
        let in_first_part = |(nth, listed): (usize, &ListedPatch)| {
            let body = match listed.output == output {
                true => PatchBody::Topics(listed.topics.iter().cloned().map(Topic::variable).collect()),
                false => PatchBody::Elsewhere(encode(listed.output)),
            };
            patch_variable(listed.patch, body, Some(nth) == first)
        };
        let in_later_part = |notes: &[((usize, usize), Value)]| {
            let listed = &patches[notes[0].0.0];
            let topics = notes.chunk_by(|a, b| a.0 == b.0).map(|notes| {
                let Topic { title, url, id, .. } = listed.topics[notes[0].0.1].clone();
                let notes = notes.iter().map(|(_, note)| note.clone()).collect();
                Topic { title, url, id, notes, ..Topic::default() }.variable()
            });
            patch_variable(listed.patch, PatchBody::Topics(topics.collect()), true)
        };
        let variable = |entries: Range<usize>| match entries.start {
            0 => list(patches.iter().enumerate().map(in_first_part)),
            _ => list(moved[entries.start - 1..entries.end - 1].chunk_by(|a, b| a.0.0 == b.0.0).map(in_later_part)),
        };
        let frame = special(output, &title, words.get("changes.description"));
        self.write_list("changes.html", frame, parts, ("patches", variable), sink)
    }

    fn topics_of_patch(
        &self,
        patch: &Patch,
        all: &[&PageNotes],
        reads: &TableReads,
        publication: &Publication,
    ) -> Vec<Topic> {
        let (pages, private): (Vec<&PageNotes>, Vec<_>) =
            all.iter().partition(|it| self.routes[page_of(it)].is_quotable());
        let (mut rules, mut seen) = (Vec::new(), FxHashSet::default());
        for (notes, &rule) in pages.iter().flat_map(|notes| notes.rules.iter().map(move |rule| (notes, rule))) {
            let topic = seen.insert(rule).then(|| self.public_rule(rule, publication, page_of(notes))).flatten();
            rules.extend(topic.map(|topic| (rule, topic)));
        }
        let (cells, mut effects) = (PublicCells::new(self, reads, patch, &pages), Effects::default());
        let mut own = Vec::new();
        for notes in &pages {
            for note in &notes.notes {
                for cause in listed_causes(note, &cells, |rule| rules.iter().any(|(public, _)| *public == rule)) {
                    let list = if cause == NoteCause::Page { &mut own } else { effects.entry(cause).or_default() };
                    list.push((page_of(notes), note));
                }
            }
        }

        let with_effects = |(rule, topic)| match effects.get(&NoteCause::Rule(rule)) {
            Some(effects) => self.with_effects(topic, effects, false),
            None => {
                let home = self.home(rule).map(|home| &self.routes[home].path);
                let at_home = pages.iter().find(|notes| Some(&self.routes[page_of(notes)].path) == home);
                let calculator = at_home.and_then(|notes| self.calculator_of(rule, notes, false));
                let elsewhere = || pages.iter().find_map(|notes| self.calculator_of(rule, notes, true));
                Topic { calculator: calculator.or_else(elsewhere), ..topic }
            }
        };
        let mut topics = Vec::from_iter(rules.into_iter().map(with_effects));
        own.sort_by_key(|&(page, _)| &self.routes[page].file.path);
        for effects in own.chunk_by(|a, b| self.routes[a.0].file.file == self.routes[b.0].file.file) {
            let (page, is_written) = (effects[0].0, self.routes[effects[0].0].row.is_none());
            let about = if is_written { Target::Page(page) } else { self.holder_of(page) };
            let (title, url) = (self.navigation.title(about).to_owned(), encode(self.routes.output(about)));
            topics.push(self.with_effects(Topic { title, url, ..Topic::default() }, effects, is_written));
        }
        gather(&mut topics);
        topics.extend(self.spoiler_topic(&private));
        topics.extend((0..patch.tables.len()).filter_map(|table| self.table_topic(patch, table, &cells, &effects)));
        topics.extend([(1, "changes.new_pages"), (0, "changes.gone_pages")].into_iter().filter_map(|(side, key)| {
            let alone = pages.iter().filter(|notes| notes.pages[1 - side].is_none()).map(|notes| page_of(notes));
            self.page_topic(key, alone.map(|page| self.page_link(page, self.address(page, None))).collect())
        }));
        topics
    }

    /// A few of them, the surest first. The rest are folded: all where they `are_own` to one page, or else one a page.
    pub(super) fn with_effects(&self, topic: Topic, effects: &[Effect], are_own: bool) -> Topic {
        let (mut effects, mut texts, mut pages) = (effects.to_vec(), FxHashSet::default(), FxHashSet::default());
        effects.sort_by_key(|(_, note)| note.causes.len() > 1);
        let (mut notes, mut rest) = (Vec::new(), Vec::new());
        // A page's own text leaves room for the numbers that several causes move, as most do between distant versions.
        let sure = effects.iter().filter(|(_, note)| are_own && note.causes.len() == 1).count().min(UNFOLDED_NOTES);
        for (page, placed) in effects {
            let names_page = self.address(page, None) != topic.url;
            let variable = || self.effect((page, placed), NoteSource::default(), names_page);
            let most = if are_own && placed.causes.len() == 1 { UNFOLDED_NOTES } else { sure + EXAMPLES };
            let is_new_page = pages.insert(page);
            if notes.len() < most && (are_own || texts.insert(placed.note.gist())) {
                notes.push(variable());
            } else if is_new_page || are_own {
                rest.push(variable());
            }
        }
        let key = if are_own { "changes.more" } else { "changes.more_pages" };
        Topic { summary: self.theme.words.fill(key, &[("count", &rest.len().to_string())]), notes, rest, ..topic }
    }

    pub(super) fn effect(&self, (page, placed): Effect, source: NoteSource, names_page: bool) -> Value {
        let is_told =
            placed.note.form == NoteForm::Sentence || placed.title == self.navigation.title(Target::Page(page));
        let page = names_page.then(|| self.page_link(page, self.address(page, placed.anchor.as_deref())));
        let title = if is_told { "" } else { &placed.title };
        let source = NoteSource { page, title, is_shared: placed.causes.len() > 1, ..source };
        note_variable(&placed.note, Some(source), &self.theme.words)
    }

    /// The index of a row page's folder, or of the nearest above it that is listed.
    pub(super) fn holder_of(&self, page: PageId) -> Target {
        let above = self.navigation.ancestors(Target::Page(page)).find(|&above| self.routes.is_listed(above));
        self.routes.listed_in(above.unwrap_or(Target::Page(page)), self.language)
    }

    /// Only by the titles that the menu has too. A row's title may be the secret, so its folder stands for it.
    fn spoiler_topic(&self, private: &[&PageNotes]) -> Option<Topic> {
        let is_told = |notes: &&&PageNotes| !notes.rules.is_empty() || !notes.notes.is_empty();
        let pages = private.iter().filter(is_told).map(|notes| &self.routes[page_of(notes)]);
        let mut seen = FxHashSet::default();
        let links = pages.filter(|page| !page.file.front.unlisted).filter_map(|page| {
            let target = if page.row.is_some() { self.holder_of(page.id) } else { Target::Page(page.id) };
            let has_foot = page.row.is_none() && self.overview.own_changes.at_foot(page.id).is_some();
            let url = encode(self.routes.output(target)) + if has_foot { "#page.changes" } else { "" };
            seen.insert(target).then(|| object([("title", self.navigation.title(target).into()), ("url", url.into())]))
        });
        let topic = self.page_topic("changes.spoilers", links.collect())?;
        Some(Topic { text: self.theme.words.get("changes.spoilers_text").to_owned(), ..topic })
    }

    fn page_topic(&self, key: &str, links: Vec<Value>) -> Option<Topic> {
        let (words, count) = (&self.theme.words, links.len());
        let note = PatchNote {
            status: ChangeStatus::Changed,
            form: NoteForm::Row,
            name: Default::default(),
            parts: Vec::new(),
        };
        let variable =
            |link| note_variable(&note, Some(NoteSource { page: Some(link), ..NoteSource::default() }), words);
        let notes = Vec::from_iter(links.into_iter().map(variable));
        let (notes, rest) = if count > UNFOLDED_NOTES { (Vec::new(), notes) } else { (notes, Vec::new()) };
        let summary = words.fill("changes.pages", &[("count", &count.to_string())]);
        (count > 0).then(|| Topic { title: words.get(key).to_owned(), notes, rest, summary, ..Topic::default() })
    }
}

/// Those under which a note is listed: the rows that it names, or else its one cause. Where it is not known which of
/// several moved it, or the rule may not be named, it goes under its page.
fn listed_causes(note: &PlacedNote, cells: &PublicCells, is_public: impl Fn(DefId) -> bool) -> Vec<NoteCause> {
    let nameable = |&cause: &NoteCause| match cause {
        NoteCause::Rule(rule) if !is_public(rule) => NoteCause::Page,
        NoteCause::Key { table, key } if !cells.has_key(table, key) => NoteCause::Table(table),
        NoteCause::Rule(_) | NoteCause::Key { .. } | NoteCause::Table(_) | NoteCause::Page => cause,
    };
    let mut causes = Vec::from_iter(note.causes.iter().map(nameable));
    causes.dedup();
    if causes.iter().any(|cause| matches!(cause, NoteCause::Key { .. })) {
        causes.retain(|cause| matches!(cause, NoteCause::Key { .. } | NoteCause::Page));
    } else if causes.len() > 1 {
        causes = vec![NoteCause::Page];
    }
    causes
}

/// The newer version, if there is one.
pub(super) fn page_of(notes: &PageNotes) -> PageId {
    notes.pages[1].or(notes.pages[0]).expect("notes are of a page")
}
