//! *What changed*: the patch notes of a game, and those of each of its pages.
//!
//! A page's own notes are written before the page, so that it knows where to link. Those of a spoiler or an unlisted
//! page stand at the foot of that page, and on no other.

mod game;
mod tables;
mod topic;

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use tera::Value;

use self::topic::{PatchBody, Topic, gather, note_variable, patch_variable, tally};
use super::generated::{Written, special};
use super::variables::{list, object, root};
use super::{Renderer, Sink};
use crate::compare::{ChangeStatus, NoteCause, PageNotes, Patch, RuleInCalculator};
use crate::directive::Input;
use crate::formula::DefId;
use crate::wiki::links::encode;
use crate::wiki::path::{file_name, within};
use crate::wiki::routes::{Page, PageId, Target, changes_output};
use crate::wiki::{Exposure, Publication};

/// Of the notes under one heading of a page's own changes. The rest are folded.
const UNFOLDED_NOTES: usize = 8;

/// What differs on a page in one patch, which is given by its place among all.
pub(crate) type ChangedPage = (usize, PageNotes);

/// Where the changes of a page are.
#[derive(Clone)]
enum ChangesPlace {
    OwnPage,
    /// With their HTML.
    Foot(String),
    /// Only rows that its calculators can read differ.
    GameList,
}

/// Of the pages that have any.
#[derive(Default)]
pub(super) struct OwnChanges(RwLock<FxHashMap<PageId, ChangesPlace>>);

impl OwnChanges {
    fn place(&self, page: PageId) -> Option<ChangesPlace> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&page).cloned()
    }

    pub(super) fn at_foot(&self, page: PageId) -> Option<String> {
        if let ChangesPlace::Foot(html) = self.place(page)? { Some(html) } else { None }
    }
}

impl Renderer<'_> {
    /// `changed` are those of the page whose `versions` these are.
    pub(crate) fn own_changes(
        &self,
        versions: &[Page],
        (patches, changed): (&[Patch], &[ChangedPage]),
        publication: &Publication,
        sink: Sink,
    ) -> Written {
        let page = versions.iter().find(|page| self.routes.is_main_version(page.id));
        let Some(page) = page.filter(|_| !changed.is_empty()) else { return Ok(()) };
        let patches = self.patches_of_page((patches, changed), publication);
        let (name, output) = (self.navigation.title(Target::Page(page.id)), self.own_changes_output(page));
        let title = self.theme.words.fill("changes.title", &[("name", name)]);
        let all = ("all_url", encode(&self.language.output(&changes_output(&page.file.game))).into());
        let place = if patches.is_empty() {
            ChangesPlace::GameList
        } else if page.is_quotable() {
            let about = ("about", self.navigation.link(Target::Page(page.id)));
            self.write("changes.html", special(&output, &title, ""), [("patches", list(patches)), about, all], sink)?;
            ChangesPlace::OwnPage
        } else {
            let mut context = tera::Context::new();
            for (name, value) in [("patches", list(patches)), ("root", root(&page.output).into()), all] {
                context.insert_value(name, value);
            }
            ChangesPlace::Foot(self.theme.render("changes-folded.html", &context)?)
        };
        let mut known = self.overview.own_changes.0.write().unwrap_or_else(PoisonError::into_inner);
        known.extend(versions.iter().map(|page| (page.id, place.clone())));
        Ok(())
    }

    /// Where *What changed* leads from a page or a folder's index, from the site's root.
    pub(super) fn changes_url(&self, place: Target, game: &str) -> String {
        let of_game = encode(&self.language.output(&changes_output(game)));
        let Some(page) = self.routes.page(place) else { return of_game };
        match self.overview.own_changes.place(page.id) {
            Some(ChangesPlace::OwnPage) => encode(&self.own_changes_output(page)),
            Some(ChangesPlace::Foot(_)) => encode(&page.output) + "#page.changes",
            None if !page.is_index() => of_game + "#unchanged",
            Some(ChangesPlace::GameList) | None => of_game,
        }
    }

    fn own_changes_output(&self, page: &Page) -> String {
        page.language().output(&format!("special/changes/{}", within(page.folder(), file_name(&page.output))))
    }

    /// Every patch of the page's game, or none where there is nothing to tell.
    fn patches_of_page(&self, (all, changed): (&[Patch], &[ChangedPage]), publication: &Publication) -> Vec<Value> {
        let topics = |(place, patch): (usize, &Patch)| match changed.iter().find(|(own, _)| *own == place) {
            None => Vec::new(),
            Some((_, notes @ PageNotes { pages: [Some(_), Some(page)], .. })) => {
                self.topics_of_page(*page, notes, publication).into_iter().map(Topic::variable).collect()
            }
            Some((_, notes)) => {
                let key = if notes.pages[1].is_some() { "changes.page_came" } else { "changes.page_went" };
                let step = changed.iter().rfind(|(step, it)| patch.has_step(&all[*step]) && it.pages.contains(&None));
                let version = step.map_or(patch, |(step, _)| &all[*step]).labels()[1];
                vec![Topic { text: self.theme.words.fill(key, &[("version", version)]), ..Topic::default() }.variable()]
            }
        };
        let own = all.iter().enumerate().filter(|(_, patch)| patch.game() == all[changed[0].0].game());
        let topics: Vec<Vec<Value>> = own.clone().map(topics).collect();
        let variable = |(nth, (_, patch)): (usize, (usize, &Patch))| {
            // One change is in every patch that spans it, and is written once for them.
            let is_copy = |earlier: &Vec<Value>| !patch.is_step() && !earlier.is_empty() && *earlier == topics[nth];
            let copy = topics[..nth].iter().position(is_copy).map(PatchBody::SameAs);
            patch_variable(patch, copy.unwrap_or_else(|| PatchBody::Topics(topics[nth].clone())), nth == 0)
        };
        if topics.iter().all(Vec::is_empty) { Vec::new() } else { own.enumerate().map(variable).collect() }
    }

    /// The page's own rules, what moved under each of its headings, and then the rules of other pages.
    fn topics_of_page(&self, page: PageId, notes: &PageNotes, publication: &Publication) -> Vec<Topic> {
        let (shown, is_quotable) = (&self.overview[page].summary.uses.shown, self.routes[page].is_quotable());
        let is_shown =
            |rule| shown.iter().any(|&(formula, is_spoiler)| formula == rule && !(is_spoiler && is_quotable));
        let rules = notes.rules.iter().filter_map(|&rule| {
            let topic = match is_shown(rule) {
                true => Topic { title: String::new(), url: String::new(), ..self.rule_topic(rule, true, page) },
                false => self.public_rule(rule, publication, page)?,
            };
            let has_numbers = notes.notes.iter().any(|note| note.causes == [NoteCause::Rule(rule)]);
            Some(Topic { calculator: self.calculator_of(rule, notes, false).filter(|_| !has_numbers), ..topic })
        });
        let (own, mut others): (Vec<_>, Vec<_>) = rules.partition(|topic| topic.title.is_empty());
        gather(&mut others);
        let sections = notes.notes.chunk_by(|a, b| a.title == b.title).enumerate().map(|(nth, section)| {
            let words = &self.theme.words;
            let (first, rest) =
                section.split_at(if section.len() > UNFOLDED_NOTES + 2 { UNFOLDED_NOTES } else { section.len() });
            let summary = match rest.iter().all(|it| it.note.status == ChangeStatus::Changed) {
                true => words.fill("changes.more", &[("count", &rest.len().to_string())]),
                false => tally(rest.iter().map(|it| it.note.status), words),
            };
            let [notes, rest] =
                [first, rest].map(|all| all.iter().map(|it| note_variable(&it.note, None, words)).collect());
            let is_page_title = nth == 0 && section[0].title == self.navigation.title(Target::Page(page));
            let anchor = section.iter().find_map(|it| it.anchor.as_deref());
            Topic {
                title: if is_page_title { String::new() } else { section[0].title.clone() },
                url: self.address(page, anchor),
                notes,
                rest,
                summary,
                ..Topic::default()
            }
        });
        own.into_iter().chain(sections).chain(others).collect()
    }

    /// The page's first calculator that follows a rule, in both versions.
    fn calculator_of(&self, rule: DefId, notes: &PageNotes, names_page: bool) -> Option<Value> {
        let RuleInCalculator { anchors, .. } = notes.calculators.iter().find(|it| it.rule == rule)?;
        let [old, new] = [notes.pages[0]?, notes.pages[1]?];
        Some(object([
            ("title", if names_page { self.navigation.title(Target::Page(new)) } else { "" }.into()),
            ("old_url", self.address(old, anchors[0].as_deref()).into()),
            ("new_url", self.address(new, anchors[1].as_deref()).into()),
        ]))
    }

    /// Nothing where the list of formulas would not have it either.
    fn public_rule(&self, rule: DefId, publication: &Publication, reader: PageId) -> Option<Topic> {
        let exposure = *publication.formulas.get(&rule).filter(|&&exposure| exposure != Exposure::Spoiler)?;
        let is_quotable = self.home(rule).is_none_or(|home| self.routes[home].is_quotable());
        is_quotable.then(|| self.rule_topic(rule, exposure == Exposure::Shown, reader))
    }

    /// Under the title of the page that has the formula, in the version of `reader`.
    fn rule_topic(&self, rule: DefId, has_comment: bool, reader: PageId) -> Topic {
        let definition = self.program.definition(rule);
        let home = self.home(rule).map(|home| self.routes.counterpart(home, reader).unwrap_or(home));
        let anchor =
            self.formula_anchor(rule).filter(|_| home.is_some_and(|home| self.overview.has_anchor(home, rule)));
        let name = Input::readable(&definition.name);
        let url = home.map(|home| self.address(home, anchor.as_deref()));
        Topic {
            title: home.map_or(&*name, |home| self.navigation.title(Target::Page(home))).to_owned(),
            url: home.map(|home| self.address(home, None)).unwrap_or_default(),
            text: if has_comment && !definition.doc.is_empty() { definition.doc.clone() } else { name },
            formula: Some(object([("name", definition.name.as_str().into()), ("url", url.into())])),
            ..Topic::default()
        }
    }

    fn address(&self, page: PageId, anchor: Option<&str>) -> String {
        encode(&self.routes[page].output)
            + &anchor.map(|anchor| format!("#{}", anchor.replace('%', "%25"))).unwrap_or_default()
    }

    fn page_link(&self, page: PageId, url: String) -> Value {
        object([("title", self.navigation.title(Target::Page(page)).into()), ("url", url.into())])
    }
}
