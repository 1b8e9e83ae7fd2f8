//! The variables of `changes-list.html`.

use tera::Value;

use crate::compare::{ChangeStatus, NoteForm, NotePart, Patch, PatchNote};
use crate::render::variables::{list, object};
use crate::words::{Phrase, Words};

/// One cause, or one heading of a page, with its notes.
#[derive(Clone, Default)]
pub(super) struct Topic {
    pub(super) title: String,
    pub(super) url: String,
    /// Whether the topic before it has the same title.
    pub(super) is_continued: bool,
    pub(super) text: String,
    /// Where the cause is a rule.
    pub(super) formula: Option<Value>,
    /// Where a rule that moves no shown number can be tried.
    pub(super) calculator: Option<Value>,
    pub(super) notes: Vec<Value>,
    /// The notes that are folded, and what opens them.
    pub(super) rest: Vec<Value>,
    pub(super) summary: String,
    /// Where they are too many for the first page.
    pub(super) rest_url: String,
    pub(super) id: String,
}

impl Topic {
    pub(super) fn variable(self) -> Value {
        object([
            ("title", if self.is_continued { "" } else { &self.title }.into()),
            ("url", self.url.into()),
            ("text", self.text.into()),
            ("formula", self.formula.into()),
            ("calculator", self.calculator.into()),
            ("notes", list(self.notes)),
            ("rest", list(self.rest)),
            ("summary", self.summary.into()),
            ("rest_url", self.rest_url.into()),
            ("id", self.id.into()),
        ])
    }
}

/// Sorts topics by their titles, so that those with the same stand together under one.
pub(super) fn gather(topics: &mut [Topic]) {
    topics.sort_by_cached_key(|topic| (topic.title.to_lowercase(), topic.url.clone()));
    for at in 1..topics.len() {
        topics[at].is_continued = (&topics[at].title, &topics[at].url) == (&topics[at - 1].title, &topics[at - 1].url);
    }
}

/// What a list has of one patch.
pub(super) enum PatchBody {
    Topics(Vec<Value>),
    /// Those of an earlier patch of the list, by its place there.
    SameAs(usize),
    /// The address of the list that has them.
    Elsewhere(String),
}

/// A list shows the patch that `is_open`, and its steps folded. The reader can choose any other.
pub(super) fn patch_variable(patch: &Patch, body: PatchBody, is_open: bool) -> Value {
    let [old, new] = patch.labels();
    let (topics, same_as, url) = match body {
        PatchBody::Topics(topics) => (topics, String::new(), String::new()),
        PatchBody::SameAs(place) => (Vec::new(), place.to_string(), String::new()),
        PatchBody::Elsewhere(url) => (Vec::new(), String::new(), url),
    };
    object([
        ("old", old.into()),
        ("new", new.into()),
        ("open", is_open.into()),
        ("folded", (!is_open && patch.is_step() && !topics.is_empty()).into()),
        ("topics", list(topics)),
        ("same_as", same_as.into()),
        ("url", url.into()),
    ])
}

/// Such as "22 changed, 2 gone".
pub(super) fn tally(all: impl Iterator<Item = ChangeStatus> + Clone, words: &Words) -> String {
    let keys = [
        (ChangeStatus::Changed, "changes.changed"),
        (ChangeStatus::Removed, "changes.removed"),
        (ChangeStatus::Added, "changes.added"),
    ];
    let counts = keys.map(|(status, key)| (key, all.clone().filter(|&own| own == status).count()));
    let texts = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(key, count)| words.fill(key, &[("count", &count.to_string())]));
    words.list(&Vec::from_iter(texts))
}

/// Where a note is from, on a list that has those of many pages.
#[derive(Default)]
pub(super) struct NoteSource<'a> {
    /// A link to the page. It takes the place of a name that is the page's title.
    pub(super) page: Option<Value>,
    pub(super) is_name: bool,
    pub(super) title: &'a str,
    /// Whether it is a number that the note before it moves.
    pub(super) is_effect: bool,
    /// Whether other causes have a part in it.
    pub(super) is_shared: bool,
}

pub(super) fn note_variable(note: &PatchNote, source: Option<NoteSource>, words: &Words) -> Value {
    let shown = |phrase: &Phrase| Value::from(&*phrase.shown(words));
    // A heat map's labels end in a number, which would run into the value.
    let lead_in = |label: &Phrase| {
        let colon = if label.ends_with(|it: char| it.is_ascii_digit()) { ":" } else { "" };
        Value::from(format!("{}{colon}", label.shown(words)))
    };
    let part = |part: &NotePart| match part {
        NotePart::Text(text) => object([("text", shown(text))]),
        NotePart::Means { label, sides } => {
            let [old, new] =
                sides.each_ref().map(|mean| words.fill("calculator.mean", &[("number", &words.number(mean))]));
            object([("label", lead_in(label)), ("old", old.into()), ("new", new.into())])
        }
        NotePart::Names { label, sides: [went, came] } => object([
            ("label", lead_in(label)),
            ("went", went.as_ref().map(shown).into()),
            ("came", came.as_ref().map(shown).into()),
        ]),
        NotePart::Value { label, sides: [old, new] } => object([
            ("label", lead_in(label)),
            ("old", old.as_ref().map(shown).into()),
            ("new", new.as_ref().map(shown).into()),
        ]),
    };
    let form = match note.form {
        NoteForm::Sentence => "sentence",
        NoteForm::Row => "row",
        NoteForm::AtStart => "at_start",
        NoteForm::OtherRule => "other_rule",
    };
    let NoteSource { page, is_name, title, is_effect, is_shared } = source.unwrap_or_default();
    object([
        ("status", note.status.name().into()),
        ("form", form.into()),
        ("name", shown(&note.name)),
        ("parts", list(note.parts.iter().map(part))),
        ("page", page.into()),
        ("page_is_name", is_name.into()),
        ("title", title.into()),
        ("effect", is_effect.into()),
        ("shared", is_shared.into()),
    ])
}
