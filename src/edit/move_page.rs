//! Moves a page or a folder. The files are read as if they had moved, and whatever then means something else is
//! written anew.

use super::moves::FileMoves;
use super::survey::{FileSurvey, Intent, NameTarget, WikiSurvey};
use super::{Edits, Refusal, Views, address, is_name_letter, old_addresses};
use crate::diagnostic::Span;
use crate::site::{Followers, Memo, Resolved, Site};
use crate::wiki::links::{Lead, Leads, LinkedPlace, WrittenLink};
use crate::wiki::markdown::LinkKind;
use crate::wiki::routes::Target;
use crate::wiki::{Dialect, Loaded, PageFile};

/// `from` and `to` are paths from the folder of pages. `memo` must be a lasting one.
pub(crate) fn move_page(views: &Views, from: &str, to: &str, memo: &Memo) -> Result<Edits, Refusal> {
    views.check_settings()?;
    let wiki = &views.with_drafts().loaded;
    let (moves, config) = (FileMoves::new(wiki, from, to)?, &wiki.config);
    let whole = moves.all.iter().map(|(from, to)| (config.content_path(from), config.content_path(to)));
    let mut edits = Edits { moves: whole.collect(), ..Edits::default() };
    let (survey, after) = (WikiSurvey::of(views), Views::read(edits.preview(&views.files), Some(views))?);
    let own_by_new_path = rustc_hash::FxHashMap::from_iter(survey.0.iter().map(|(path, own)| (moves.path(path), own)));
    for (view, files) in after.page_files() {
        view.with_site(&Memo::default(), Followers::default(), |site| {
            let mut rewriter =
                Rewriter { wiki, moves: &moves, after: view, leads: site.context().links.leads(), edits: &mut edits };
            for (own, now) in files.iter().filter_map(|now| Some((own_by_new_path.get(&now.path)?, now))) {
                let names = own.names.iter().filter(|(_, meaning)| meaning.takes_game);
                names.for_each(|(span, meaning)| _ = rewriter.name(now, *span, meaning));
                own.links.iter().for_each(|(link, lead)| _ = rewriter.link((own, now), link, lead.as_ref()));
            }
        });
    }
    if let Some((logo, span)) = config.logo.as_ref().filter(|(logo, _)| moves.path(logo) != *logo) {
        edits.replace(&wiki.sources, *span, serde_json::Value::from(moves.path(logo)).to_string());
    }
    // A file with `each` has no rows until it names its table again.
    let (after, followers) = (Views::read(edits.preview(&views.files), Some(&after))?, Followers::default());
    views.published.with_site(memo, followers, |old| {
        let keep = |new: &Site| old_addresses::keep(old.context(), new.context(), &moves, &mut edits);
        after.published.with_site(memo, followers, keep)
    })?;
    survey.confirm(views, edits, &Intent { path: &|path| moves.path(path), name: &|it| it.name.clone() }, memo)
}

/// Leaves alone what it cannot mend, which [`WikiSurvey::confirm`] then reports.
struct Rewriter<'a, 'l, 'w> {
    /// Before the move, which is what edits refer to.
    wiki: &'a Loaded,
    moves: &'a FileMoves,
    after: &'a Resolved,
    leads: Leads<'l, 'w>,
    edits: &'a mut Edits,
}

impl Rewriter<'_, '_, '_> {
    /// A formula's game is the top folder of its file, and a table has the name of its own.
    fn name(&mut self, now: &PageFile, span: Span, meaning: &NameTarget) -> Option<()> {
        let Resolved { loaded, program, .. } = self.after;
        let home = loaded.sources.find(&loaded.config.content_path(&self.moves.path(&meaning.path)))?;
        let (game, name) = match meaning.is_table {
            true => program.tables().iter().find(|it| it.span.file == home).map(|it| (&it.game, &it.name))?,
            false => (&program.definitions_of(home).first()?.game, &meaning.name),
        };
        let text = self.wiki.sources.text(span.file);
        let before = text[..span.start as usize].trim_end();
        let qualifier = before.strip_suffix('.').filter(|_| !before.ends_with("..")).map(str::trim_end);
        let rest = qualifier.map(|it| it.trim_end_matches(is_name_letter));
        let written_game = qualifier.zip(rest).map(|(all, rest)| &all[rest.len()..]);
        let needs_game = !game.is_empty() && *game != now.game;
        if *name != meaning.name || written_game.map_or(needs_game, |written| written != game) {
            let new = if needs_game { format!("{game}.{name}") } else { name.clone() };
            let whole = Span { start: rest.map_or(span.start, |rest| rest.len() as u32), ..span };
            self.edits.replace(&self.wiki.sources, whole, new);
        }
        Some(())
    }

    fn link(&mut self, (own, now): (&FileSurvey, &PageFile), link: &WrittenLink, lead: Option<&Lead>) -> Option<()> {
        let (target, sources) = (&link.target, &self.wiki.sources);
        let end = match link.has_double_brackets() {
            true => {
                target.strip_suffix(&lead?.anchor).map(|it| it.trim_end().trim_end_matches('#').trim_end().len())?
            }
            false => target.find(['#', '?']).unwrap_or(target.len()),
        };
        let (path, rest) = Some(target.split_at(end)).filter(|(path, _)| !path.is_empty())?;
        let new = match lead {
            Some(lead) => self.spelling((own, now), link, (path, rest), lead)?,
            // A dead link keeps naming the same place, which may be a draft's or lie outside the wiki.
            None => self.rebased(own, now, path).filter(|_| !link.is_full_address())?,
        };
        let text = sources.text(own.file.file);
        let whole = &text[link.span.start as usize..link.span.end as usize];
        for written in address::written(&own.file, text, link).into_iter().filter(|_| new != path) {
            self.edits.replace(sources, written.span(0..end), &new);
            if link.kind == Some(LinkKind::Wiki) && !whole.contains('|') {
                self.keep_text(link, written.whole());
            }
        }
        Some(())
    }

    /// The reader of `[[Toad]]` goes on reading "Toad".
    fn keep_text(&mut self, link: &WrittenLink, Span { file, start, end }: Span) {
        let text = self.wiki.sources.text(file);
        let line = text[..start as usize].rsplit('\n').take(1).chain(text[end as usize..].lines().take(1));
        let is_in_table = line
            .flat_map(|part| part.split("[["))
            .any(|part| part.split_once("]]").map_or(part, |(_, outside)| outside).contains('|'));
        let bar = if is_in_table { "\\|" } else { "|" };
        let (at, added) = match self.wiki.config.dialect == Dialect::GithubWiki {
            true => (start, format!("{}{bar}", link.target)),
            false => (end, format!("{bar}{}", link.target)),
        };
        self.edits.replace(&self.wiki.sources, Span { file, start: at, end: at }, added);
    }

    /// The path that leads where `path` did. `rest` is its query and its anchor.
    fn spelling(
        &self,
        (own, now): (&FileSurvey, &PageFile),
        link: &WrittenLink,
        (path, rest): (&str, &str),
        lead: &Lead,
    ) -> Option<String> {
        let is_folder = matches!(lead.target, Some(Target::Folder(_)));
        let moved = if is_folder { FileMoves::shared_path } else { FileMoves::path }(self.moves, &lead.place.path);
        let place = LinkedPlace { path: moved, ..lead.place.clone() };
        let fits = |path: &String| {
            let found = self.leads.of(now.file, &WrittenLink { target: [path, rest].concat(), ..link.clone() });
            found.is_some_and(|it| it.place == place && it.anchor == lead.anchor && it.is_doubtful <= lead.is_doubtful)
        };
        if link.is_full_address() {
            // An alias keeps a page's full address working, but not an image's.
            let site = path.strip_suffix(&address::encode(&lead.place.path));
            return site.map(|site| [site, &address::encode(&place.path)].concat()).filter(fits);
        }
        let mut first = vec![path.to_owned()];
        if !link.has_double_brackets() {
            // A dialect may still find the file by its name, but other tools would not.
            let is_exact = address::spelled_out(&own.file.path, path) == lead.place.path;
            first.splice(usize::from(!is_exact)..usize::from(!is_exact), self.rebased(own, now, path));
        }
        let others = || address::spellings(&self.wiki.config, now, (path, link.has_double_brackets()), &place);
        first.into_iter().find(fits).or_else(|| others().into_iter().find(fits))
    }

    /// `path` as it must be written to spell out the same place, if that differs.
    fn rebased(&self, own: &FileSurvey, now: &PageFile, path: &str) -> Option<String> {
        let wanted = self.moves.path(&address::spelled_out(&own.file.path, path));
        (address::spelled_out(&now.path, path) != wanted).then(|| address::in_style(path, &now.path, &wanted))
    }
}
