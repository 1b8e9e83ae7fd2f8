//! `infobox`: a card of results.

use super::entries::{Entries, Key};
use super::{Context, Kind, Line, LineResult, all};
use crate::diagnostic::Excerpt;

pub(crate) struct Infobox {
    pub(crate) title: Option<String>,
    pub(crate) results: Vec<LineResult>,
}

impl Infobox {
    pub(super) fn compute(context: &mut Context, text: &Excerpt) -> Option<Self> {
        let entries = Entries::parse(context, Kind::Infobox, text, &[Key::plain("title"), Key::repeated("y")])?;
        entries.require(context, "y", "2d6")?;
        let results = all(entries.any_of(&["y"]).map(|y| Line::of_entry(context, y, &[])?.read(context, &[], &[])))?;
        Some(Self { title: entries.text("title"), results })
    }
}
