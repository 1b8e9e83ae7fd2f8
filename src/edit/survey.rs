//! What every name and link of a wiki means. Edits are tried in memory, and refused if they change any of that.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Edits, Refusal, Views};
use crate::diagnostic::{Diagnostic, LocatedDiagnostic, Severity, Span};
use crate::formula::Mention;
use crate::site::{Followers, Memo, Resolved};
use crate::wiki::PageFile;
use crate::wiki::links::{Lead, WrittenLink};
use crate::wiki::routes::Target;

/// By each file's path under `content/`.
pub(crate) struct WikiSurvey(pub(crate) BTreeMap<String, FileSurvey>);

pub(crate) struct FileSurvey {
    pub(crate) file: Arc<PageFile>,
    /// In the order of the text.
    pub(crate) names: Vec<(Span, NameTarget)>,
    pub(crate) labels: Vec<Span>,
    pub(crate) links: Vec<(WrittenLink, Option<Lead>)>,
    /// Those that may have kept a name from being found.
    pub(super) errors: Vec<Diagnostic>,
}

/// A formula or a table.
pub(crate) struct NameTarget {
    pub(crate) is_table: bool,
    pub(crate) game: String,
    pub(crate) name: String,
    /// Of the file that defines it, under `content/`.
    pub(super) path: String,
    /// Whether `game.` may stand before the name here.
    pub(super) takes_game: bool,
}

/// What edits are meant to change.
pub(super) struct Intent<'a> {
    pub(super) path: &'a dyn Fn(&str) -> String,
    /// Gives a formula's new name.
    pub(super) name: &'a dyn Fn(&NameTarget) -> String,
}

impl NameTarget {
    pub(crate) fn of(mention: Mention, Resolved { loaded, program, .. }: &Resolved) -> Option<Self> {
        let (is_table, game, name, span) = match mention {
            Mention::Formula(id) | Mention::Character(id) => {
                Some(program.definition(id)).map(|it| (false, &it.game, &it.name, it.span))
            }
            Mention::Table(id) => Some(&program.tables()[id]).map(|it| (true, &it.game, &it.name, it.span)),
            Mention::Label => None,
        }?;
        let path = loaded.sources.path(span.file);
        let path = loaded.config.within_content(path).unwrap_or(path).to_owned();
        let takes_game = !matches!(mention, Mention::Character(_));
        Some(Self { is_table, game: game.clone(), name: name.clone(), path, takes_game })
    }

    /// Whether formulas know both by one name. A draft may define it a second time.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.is_table, &self.game, &self.name) == (other.is_table, &other.game, &other.name)
    }

    /// A table is named after its file.
    pub(super) fn becomes(&self, other: &Self, intent: &Intent) -> bool {
        (intent.path)(&self.path) == other.path && (self.is_table || (intent.name)(self) == other.name)
    }
}

impl WikiSurvey {
    pub(crate) fn of(views: &Views) -> Self {
        let mut all = BTreeMap::new();
        for (view, files) in views.page_files() {
            let (mentions, mut errors) = (view.mentions(&files), FxHashMap::<_, Vec<_>>::default());
            for error in mentions.mistakes.into_iter().filter(Diagnostic::is_error) {
                errors.entry(error.span.file).or_default().push(error);
            }
            view.with_site(&Memo::default(), Followers::default(), |site| {
                let leads = site.context().links.leads();
                for file in files {
                    let own = mentions.names.range(Span::new(file.file, 0..0)..);
                    let own = own.take_while(|(span, _)| span.file == file.file);
                    let survey = FileSurvey {
                        file: file.clone(),
                        names: own.clone().filter_map(|(&span, &it)| Some((span, NameTarget::of(it, view)?))).collect(),
                        labels: own.filter(|(_, it)| **it == Mention::Label).map(|(&span, _)| span).collect(),
                        links: file.written_links().map(|link| (link.clone(), leads.of(file.file, &link))).collect(),
                        errors: errors.remove(&file.file).unwrap_or_default(),
                    };
                    all.insert(file.path.clone(), survey);
                }
            });
        }
        Self(all)
    }

    /// Gives `edits` back, unless they do more than was intended. `views` are those that were surveyed.
    pub(super) fn confirm(&self, views: &Views, edits: Edits, intent: &Intent, memo: &Memo) -> Result<Edits, Refusal> {
        let after = Views::read(edits.preview(&views.files), Some(views))?;
        let (survey, mut changed) = (Self::of(&after), Vec::new());
        for (path, own) in &self.0 {
            let start = Span::new(own.file.file, 0..0);
            let Some(now) = survey.0.get(&(intent.path)(path)) else {
                changed.push(Diagnostic::error(start, "this file would not be read as a page"));
                continue;
            };
            changed.extend(own.changed_name(now, intent).or_else(|| own.changed_link(now, intent)));
        }
        if !changed.is_empty() {
            let refusal = Refusal::new("nothing was changed, since other text would change its meaning");
            return Err(refusal.showing(views.published.locate(changed)));
        }
        let added = added_faults(&views.published, &after.published, intent, memo);
        let refusal = Refusal::new("nothing was changed, since the wiki would then have these faults");
        if added.is_empty() { Ok(edits) } else { Err(refusal.showing(added)) }
    }
}

impl FileSurvey {
    fn changed_name(&self, now: &Self, intent: &Intent) -> Option<Diagnostic> {
        let kept = self.names.iter().zip(&now.names).take_while(|(own, now)| own.1.becomes(&now.1, intent)).count();
        if let Some((_, taken)) = now.names.get(kept).filter(|_| now.names.len() > self.names.len()) {
            let message = format!("a name in this file would come to mean `{}` of `{}`", taken.name, taken.path);
            return Some(Diagnostic::error(Span::new(self.file.file, 0..0), message));
        }
        Some(Diagnostic::error(self.names.get(kept)?.0, "another name would hide this one"))
    }

    fn changed_link(&self, now: &Self, intent: &Intent) -> Option<Diagnostic> {
        let is_kept = |nth: usize, lead: &Lead| {
            let now = now.links.get(nth).and_then(|(_, lead)| lead.as_ref());
            // A generated index comes and goes with the pages of its folder.
            matches!(lead.target, Some(Target::Folder(_)))
                || now.is_some_and(|now| now.place.path == (intent.path)(&lead.place.path))
        };
        let is_lost =
            |(nth, (_, lead)): &(usize, &(_, Option<Lead>))| lead.as_ref().is_some_and(|it| !is_kept(*nth, it));
        let (_, (link, _)) = self.links.iter().enumerate().find(is_lost)?;
        Some(Diagnostic::error(link.span, "this link cannot be rewritten").help("write it as a plain path first"))
    }
}

/// The errors or the warnings of each file that has more of them afterwards.
fn added_faults(before: &Resolved, after: &Resolved, intent: &Intent, memo: &Memo) -> Vec<LocatedDiagnostic> {
    let faults = |view: &Resolved, new_path: &dyn Fn(&str) -> String| {
        let (wiki, mut groups) = (&view.loaded, BTreeMap::<_, Vec<_>>::new());
        let all = view.with_site(memo, Followers::default(), |site| site.diagnostics()).unwrap_or_default();
        for fault in all.into_iter().filter(|it| it.severity() != Severity::Note) {
            let path = wiki.config.within_content(wiki.sources.path(fault.found().span.file)).map(new_path);
            groups.entry((path, fault.severity())).or_default().push(fault);
        }
        groups
    };
    let mut added = faults(after, &str::to_owned);
    if !added.is_empty() {
        let old = faults(before, intent.path);
        added.retain(|group, faults| faults.len() > old.get(group).map_or(0, Vec::len));
    }
    added.into_values().flatten().collect()
}
