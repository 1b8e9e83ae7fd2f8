//! Evaluates what one page shows, as the walk over its text asks for it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Files, Header, Item, ResolvedFile};
use super::memory::{Answer, Moves, Step, moved};
use super::pages::RowHeader;
use super::uses::UsesCollector;
use super::{Engine, NewEvaluator};
use crate::diagnostic::{Cause, Diagnostic, Excerpt, FileId, MOST_ERRORS, Span};
use crate::directive::{self, Computed, fingerprint};
use crate::formula::{Evaluator, RowId, Value};
use crate::wiki::columns::TableIndex;
use crate::wiki::links::{Included, Links, relative};
use crate::wiki::markdown::{Embedded, Evaluate, Layout, Link, Outline};
use crate::wiki::routes::{Page, PageId, Routes, Version};
use crate::wiki::{Loaded, PageFile, PageUses, Rendered, Shown};

/// What all pages are computed with.
pub(super) struct Site<'w, 'l> {
    pub(super) wiki: &'w Loaded,
    pub(super) engine: &'w Engine<'w>,
    pub(super) routes: &'w Routes,
    pub(super) links: &'w Links<'l>,
    pub(super) files: &'w Files<'w>,
    pub(super) tables: &'w TableIndex<'w>,
    pub(super) row_files: &'w FxHashMap<FileId, RowHeader>,
}

/// Where a page's answers come from.
#[derive(Clone)]
pub(super) enum Answers<'m> {
    /// From the evaluator. With `true` they are kept for a later build.
    Fresh(bool),
    Remembered(std::slice::Iter<'m, Step>, &'m Moves<'m>),
    /// There are none: the page is left out, or has too many errors, or differs from what is remembered.
    None,
}

pub(super) struct ComputedPage {
    pub(super) layout: Layout<Shown>,
    pub(super) linked: Vec<PageId>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) steps: Vec<Step>,
    pub(super) uses: PageUses,
    pub(super) is_dropped: bool,
    /// Whether every question got its answer.
    pub(super) is_whole: bool,
}

impl ComputedPage {
    /// The number of results that it holds.
    pub(super) fn size(&self) -> usize {
        self.layout.directives.iter().flat_map(|placed| &placed.result.computed).map(|computed| computed.size()).sum()
    }

    pub(super) fn drop_figures(&mut self) {
        let is_figure = |computed: &mut Arc<Computed>| matches!(**computed, Computed::Table(_) | Computed::Chart(_));
        self.layout.directives.iter_mut().for_each(|placed| _ = placed.result.computed.take_if(is_figure));
        self.is_dropped = true;
    }
}

impl Site<'_, '_> {
    /// A page has its own budget, so its result does not depend on which pages came before.
    pub(super) fn page(&self, page: &Page, answers: Answers) -> ComputedPage {
        let (computed, diagnostics) = self.engine.run(|new_evaluator| self.run(page, answers.clone(), new_evaluator));
        ComputedPage { diagnostics, ..computed }
    }

    fn run<'w>(
        &'w self,
        page: &'w Page,
        answers: Answers,
        new_evaluator: NewEvaluator<'_, 'w>,
    ) -> (ComputedPage, Vec<Diagnostic>) {
        let mut run = Run {
            new_evaluator,
            site: self,
            page,
            answers,
            evaluators: Vec::new(),
            files: FxHashMap::default(),
            diagnostics: Vec::new(),
            steps: Vec::new(),
            linked: Vec::new(),
            collector: UsesCollector::new(self.tables),
            adopted: FxHashSet::default(),
            embedded_at: None,
            errors: 0,
            is_spent: false,
        };
        let scope = run.scope_of(page, &page.file, &[], &[]);
        let mut diagnostics = Vec::new();
        let layout = Layout::new(&page.file.document, scope, &mut run, &mut diagnostics);
        diagnostics.append(&mut run.diagnostics);
        if let Some((header, row)) = self.row_files.get(&page.file.file).zip(page.row.as_ref()) {
            let front = Span::new(page.file.file, 0..0);
            run.collector.expressions(front, &Vec::from_iter(&header.uses), std::slice::from_ref(&row.value));
        }
        for placed in layout.directives.iter().filter(|placed| placed.result.computed.is_none()) {
            let is_spoiler = page.file.front.spoiler.is_some() || placed.is_spoiler;
            run.collector.formulas(self.wiki.directive(placed).text.whole(), is_spoiler);
        }
        let is_whole = !matches!(run.answers, Answers::None);
        (
            ComputedPage {
                layout,
                linked: run.linked,
                diagnostics: Vec::new(),
                steps: run.steps,
                uses: run.collector.uses,
                is_dropped: false,
                is_whole,
            },
            diagnostics,
        )
    }
}

/// The names that a text can read.
#[derive(Clone)]
struct Scope<'w> {
    file: Arc<ResolvedFile>,
    values: Arc<[Value]>,
    /// The page whose text this is, or that includes it.
    page: &'w Page,
    embedded_at: Option<Span>,
}

struct Run<'w, 'l, 'm> {
    site: &'w Site<'w, 'l>,
    page: &'w Page,
    answers: Answers<'m>,
    new_evaluator: NewEvaluator<'m, 'w>,
    /// An embedded page is computed in its own version.
    evaluators: Vec<(Option<&'w Version>, Evaluator<'w>)>,
    /// The evaluator knows a loop by its tree. One tree for each text keeps the page's cost apart from other pages.
    files: FxHashMap<(FileId, Vec<String>), Arc<ResolvedFile>>,
    diagnostics: Vec<Diagnostic>,
    steps: Vec<Step>,
    linked: Vec<PageId>,
    collector: UsesCollector<'w>,
    /// The `formula` blocks of parts that the page has shown.
    adopted: FxHashSet<(FileId, usize)>,
    /// The latest embed or include in the page's own file.
    embedded_at: Option<Span>,
    errors: usize,
    is_spent: bool,
}

impl<'w> Run<'w, '_, '_> {
    /// `file` is the page's own, which reads its row, or a part that the page includes.
    fn scope_of(&mut self, page: &'w Page, file: &PageFile, names: &[String], values: &[Value]) -> Scope<'w> {
        let row = page.row.as_ref().filter(|_| file.file == page.file.file);
        let own_name = row.and_then(|_| self.site.row_files.get(&file.file)).map(|header| &header.variable);
        let known = self.files.entry((file.file, own_name.into_iter().chain(names).cloned().collect()));
        Scope {
            file: known.or_insert_with_key(|(_, names)| self.site.files.get(file, names.clone())).clone(),
            values: row.map(|row| &row.value).into_iter().chain(values).cloned().collect(),
            page,
            embedded_at: self.embedded_at,
        }
    }

    /// Gives the answer, and where the text stood when it was evaluated.
    fn ask<T>(
        &mut self,
        item: &Item<T>,
        text: &Excerpt,
        scope: &Scope<'w>,
        evaluate: impl FnOnce(Option<&T>, &mut Evaluator<'w>, &mut Vec<Diagnostic>) -> Result<Answer, Diagnostic>,
    ) -> (Answer, Span) {
        let at = text.whole();
        // The values of the names follow from the page's row and the earlier answers.
        let question =
            || fingerprint((item.fingerprint, &scope.page.output, scope.page.row.as_ref().map(|row| row.id)));
        let (step, is_kept) = match &mut self.answers {
            Answers::None => return (Answer::Nothing, at),
            Answers::Remembered(steps, moves) => {
                let same = steps.next().filter(|step| step.question == question());
                let Some(step) = same.and_then(|step| moves.step(step, at)) else {
                    self.answers = Answers::None;
                    return (Answer::Nothing, at);
                };
                (step, true)
            }
            &mut Answers::Fresh(is_kept) => {
                let (evaluator, mut diagnostics) = (self.evaluator(scope.page.version.as_deref()), Vec::new());
                let answer = evaluate(item.resolved.as_ref(), evaluator, &mut diagnostics);
                diagnostics.append(&mut evaluator.take_warnings());
                let answer = answer.map_err(|error| diagnostics.push(error)).unwrap_or(Answer::Nothing);
                let question = if is_kept { question() } else { 0 };
                (Step { question, first_at: at, last_at: at, answer, diagnostics }, is_kept)
            }
        };
        self.steps.extend(is_kept.then(|| step.clone()));
        self.report(step.diagnostics, at);
        (step.answer, step.first_at)
    }

    fn evaluator(&mut self, version: Option<&'w Version>) -> &mut Evaluator<'w> {
        let place = self.evaluators.iter().position(|(own, _)| *own == version).unwrap_or_else(|| {
            self.evaluators.push((version, (self.new_evaluator)(version)));
            self.evaluators.len() - 1
        });
        &mut self.evaluators[place].1
    }

    fn report(&mut self, mut found: Vec<Diagnostic>, at: Span) {
        // Once the page's budget is spent, every later formula fails for that one reason.
        found.retain(|it| {
            it.cause != Cause::WorkLimit || !it.is_error() || !std::mem::replace(&mut self.is_spent, true)
        });
        self.errors += found.iter().filter(|diagnostic| diagnostic.is_error()).count();
        self.diagnostics.append(&mut found);
        if self.errors >= MOST_ERRORS {
            self.diagnostics.push(Diagnostic::too_many(at));
            self.answers = Answers::None;
        }
    }

    fn section(&mut self, file: FileId, section: usize, scope: &Scope<'w>) -> Answer {
        let text = &self.outline(file).sections[section].header;
        let evaluate = |header: Option<&Header>, evaluator: &mut Evaluator, _: &mut _| match header {
            Some(Header::If(condition)) => condition.holds(evaluator, &scope.values).map(Answer::Holds),
            Some(Header::For(each)) => each.values(evaluator, &scope.values).map(Answer::Values),
            None => Ok(Answer::Nothing),
        };
        let item = &scope.file.sections[section];
        item.resolved.iter().for_each(|header| self.collector.expressions(text.whole(), &header.uses(), &scope.values));
        self.ask(item, text, scope, evaluate).0
    }

    /// The address of a result's link.
    fn follow(&mut self, link: &directive::Link, span: Span) -> Option<String> {
        let Site { routes, links, engine, .. } = self.site;
        match *link {
            directive::Link::Page(ref label) | directive::Link::Image(ref label) => {
                let is_image = matches!(link, directive::Link::Image(_));
                let (destination, fault) = links.label(self.page.id, label, is_image, span);
                self.diagnostics.extend(fault);
                self.linked.extend(destination.page_id());
                self.collector.uses.files.extend(destination.asset());
                destination.href().map(str::to_owned)
            }
            directive::Link::Row { table, row } | directive::Link::Key { table, row } => {
                let page = routes.of_row(RowId { table, position: row }, self.page.id);
                if page.is_none() && matches!(link, directive::Link::Row { .. }) {
                    // Its page may be written by hand, under the row's name.
                    return self.follow(&directive::Link::Page(engine.program.tables()[table].key_text(row)), span);
                }
                self.linked.extend(page);
                page.map(|page| relative(&self.page.output, &routes[page].output))
            }
        }
    }

    fn enter(&mut self, file: FileId, span: Span) {
        if file == self.page.file.file {
            self.embedded_at = Some(span);
        }
    }

    fn outline(&self, file: FileId) -> &'w Outline {
        &self.site.wiki.file(file).document.outline
    }
}

impl<'w> Evaluate<'w> for Run<'w, '_, '_> {
    type Scope = Scope<'w>;
    type Result = Shown;

    fn directive(&mut self, file: FileId, number: usize, scope: &Scope<'w>) -> Shown {
        let directive = &self.outline(file).directives[number];
        let (hrefs, embedded_at) = (None, scope.embedded_at);
        let mut shown = Shown {
            computed: None,
            rendered: None,
            hrefs,
            scope: scope.values.clone(),
            embedded_at,
            is_adopted: false,
        };
        if directive.is_formula() {
            shown.is_adopted = self.site.wiki.file(file).is_part() && self.adopted.insert((file, number));
            return shown;
        }
        let is_kept = matches!(self.answers, Answers::Fresh(true));
        let (answer, first_at) =
            self.ask(&scope.file.directives[number], &directive.text, scope, |it, evaluator, found| {
                let computed = it.and_then(|compiled| compiled.evaluate(evaluator, &scope.values, found));
                Ok(computed.map_or(Answer::Nothing, |computed| {
                    Answer::Computed(Arc::new(computed), is_kept.then(Rendered::default))
                }))
            });
        if let Answer::Computed(computed, rendered) = answer {
            let (at, mut hrefs) = (directive.text.whole(), FxHashMap::default());
            let uses = scope.file.directives[number].resolved.iter().flat_map(|compiled| compiled.uses());
            self.collector.expressions(at, &Vec::from_iter(uses), &scope.values);
            self.collector.result(&computed);
            for (span, link) in computed.links() {
                hrefs.entry(link.clone()).or_insert_with(|| self.follow(link, moved(span, first_at, at)));
            }
            shown.hrefs = (!hrefs.is_empty()).then(|| Arc::new(hrefs));
            (shown.computed, shown.rendered) = (Some(computed), rendered);
        }
        shown
    }

    fn condition(&mut self, file: FileId, section: usize, scope: &Scope<'w>) -> Option<bool> {
        if let Answer::Holds(holds) = self.section(file, section, scope) { Some(holds) } else { None }
    }

    fn repeat(&mut self, file: FileId, section: usize, scope: &Scope<'w>) -> Vec<Scope<'w>> {
        let Answer::Values(values) = self.section(file, section, scope) else { return Vec::new() };
        let round = |value| Scope { values: scope.values.iter().cloned().chain([value]).collect(), ..scope.clone() };
        values.into_iter().map(round).collect()
    }

    fn fill(&mut self, file: FileId, number: usize, scope: &Scope<'w>) -> String {
        let text = &self.outline(file).fills[number].text;
        let item = &scope.file.fills[number];
        item.resolved.iter().for_each(|fill| self.collector.expressions(text.whole(), &fill.uses(), &scope.values));
        let (answer, _) = self.ask(item, text, scope, |template, evaluator, _| {
            template.map_or(Ok(Answer::Nothing), |template| template.text(evaluator, &scope.values).map(Answer::Text))
        });
        if let Answer::Text(text) = answer { text } else { String::new() }
    }

    fn embed(&mut self, file: FileId, link: &Link) -> Option<Embedded<'w, Scope<'w>>> {
        let Included { file: part, page, heading } = self.site.links.embedded(self.page.id, file, link)?;
        self.enter(file, link.span);
        let part = self.site.wiki.file(part);
        let scope = self.scope_of(page.map_or(self.page, |page| &self.site.routes[page]), part, &[], &[]);
        Some(Embedded { document: &part.document, page, heading, scope })
    }

    fn include(&mut self, file: FileId, number: usize, scope: &Scope<'w>) -> Option<Embedded<'w, Scope<'w>>> {
        let (include, item) = (&self.outline(file).includes[number], &scope.file.includes[number]);
        let (names, lets) = item.resolved.as_ref()?;
        self.collector.expressions(include.span, &lets.uses(), &scope.values);
        let included = self.site.links.included(self.page.id, file, include);
        let Included { file: part, page, heading } = included.map_err(|error| self.diagnostics.push(error)).ok()?;
        let (answer, _) = self.ask(item, &include.text, scope, |lets, evaluator, _| {
            lets.map_or(Ok(Answer::Nothing), |(_, lets)| lets.values(evaluator, &scope.values).map(Answer::Values))
        });
        let Answer::Values(values) = answer else { return None };
        self.enter(file, include.span);
        let part = self.site.wiki.file(part);
        let scope = self.scope_of(page.map_or(scope.page, |page| &self.site.routes[page]), part, names, &values);
        Some(Embedded { document: &part.document, page, heading, scope })
    }

    fn path(&self, file: FileId) -> &str {
        self.site.wiki.sources.path(file)
    }
}
