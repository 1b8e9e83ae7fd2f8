//! What each name in the text turned out to mean, for an editor and for `rename`.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::program::Program;
use super::tree::DefId;
use crate::diagnostic::Span;
use crate::formula::value::TableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    Formula(DefId),
    /// The reader's own, in a calculator, where its name goes without a game.
    Character(DefId),
    /// One of its versions.
    Table(TableId),
    /// A literal, which may be the key of a row.
    Label,
}

/// By the span of each name, without its game. A mistake beside a name does not keep it out.
#[derive(Debug, Default)]
pub(super) struct MentionLog(Mutex<BTreeMap<Span, Mention>>);

impl MentionLog {
    pub(super) fn add(&self, span: Span, mention: Mention) {
        if cfg!(feature = "native") {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(span, mention);
        }
    }

    /// A name that a `let` binds at `bound_at`. A calculator's `character:` line both names a constant and binds its
    /// name, so what reads that name mentions the constant.
    pub(super) fn add_read(&self, span: Span, bound_at: Span) {
        if cfg!(feature = "native") {
            let mut log = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let named =
                log.range(bound_at..).next().filter(|(it, _)| (it.file, it.end) == (bound_at.file, bound_at.end));
            if let Some((_, &Mention::Formula(constant))) = named {
                log.insert(span, Mention::Character(constant));
            }
        }
    }
}

#[cfg(feature = "native")]
impl Program {
    /// Notes the names in all that is resolved from here on, in formulas and in directives.
    pub fn logging_mentions(mut self) -> Self {
        self.catalog.mention_log = Some(MentionLog::default());
        self
    }

    pub fn mentions(&self) -> BTreeMap<Span, Mention> {
        let log = self.catalog.mention_log.as_ref();
        log.map(|log| log.0.lock().unwrap_or_else(PoisonError::into_inner).clone()).unwrap_or_default()
    }

    /// The formula that `name` or `game.name` means in the text of `game`.
    pub fn formula_named(&self, game: &str, name: &str) -> Option<DefId> {
        let qualified = name.split_once('.');
        let (game, name) = qualified.unwrap_or((game, name));
        self.catalog.definitions(game, qualified.is_some(), name).next().map(|it| it.id)
    }
}
