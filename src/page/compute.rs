//! Evaluates what one page shows, as the walk over its text asks for it.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluators::NewEvaluator;
use super::trees::{Header, ResolvedFile};
use super::uses::UsesCollector;
use super::{ComputedPage, PageContext, PageSummary, Recordings, Shown};
use crate::diagnostic::{Cause, Diagnostic, FileId, MOST_ERRORS, Span};
use crate::directive::Computed;
use crate::formula::{Evaluator, Uses, Value};
use crate::wiki::PageFile;
use crate::wiki::links::Included;
use crate::wiki::markdown::{Embedded, Evaluate, Layout, Link, Outline, Placed};
use crate::wiki::routes::{Page, Version};
use crate::wiki::text::one_line;

impl PageContext<'_, '_> {
    /// A page has its own budget, so its result does not depend on which pages came before.
    pub(crate) fn compute(&self, page: &Page, recordings: Option<&Recordings>) -> ComputedPage {
        self.lay_out(page, true, recordings)
    }

    /// With no result, and so with only the text that needs none.
    pub(crate) fn skip(&self, page: &Page) -> ComputedPage {
        self.lay_out(page, false, None)
    }

    fn lay_out(&self, page: &Page, evaluates: bool, recordings: Option<&Recordings>) -> ComputedPage {
        let ((summary, results), mut diagnostics) =
            self.evaluators.run(|new| self.run(page, evaluates, recordings, new));
        let overturned: Vec<_> = results.iter().filter_map(Computed::overturned).cloned().collect();
        diagnostics.retain(|diagnostic| !overturned.contains(diagnostic));
        let is_whole = summary.is_whole && !diagnostics.iter().any(Diagnostic::is_error);
        let summary = Arc::new(PageSummary { diagnostics, overturned, is_whole, ..summary });
        ComputedPage { summary, results: results.into() }
    }

    fn run<'w>(
        &'w self,
        page: &'w Page,
        evaluates: bool,
        recordings: Option<&Recordings>,
        new_evaluator: NewEvaluator<'_, 'w>,
    ) -> ((PageSummary, Vec<Computed>), Vec<Diagnostic>) {
        let mut run = PageRun {
            new_evaluator,
            context: self,
            page,
            evaluates,
            recordings,
            evaluators: Vec::new(),
            files: FxHashMap::default(),
            results: Vec::new(),
            diagnostics: Vec::new(),
            collector: UsesCollector::new(self.tables),
            adopted: FxHashSet::default(),
            embedded_at: None,
            errors: 0,
            is_spent: false,
            is_whole: true,
        };
        let (scope, mut diagnostics) = (run.scope_of(page, &page.file, &[], &[]), Vec::new());
        let layout = Layout::new(&page.file.document, scope, &mut run, &mut diagnostics);
        let PageRun { results, mut collector, evaluators, is_whole, .. } = run;
        diagnostics.append(&mut run.diagnostics);
        if let Some((header, row)) = self.row_files.get(&page.file.file).zip(page.row.as_ref()) {
            let front = Span::new(page.file.file, 0..0);
            collector.expressions(front, &Vec::from_iter(&header.uses), std::slice::from_ref(&row.value));
        }
        for placed in &layout.directives {
            let is_spoiler = page.file.front.spoiler.is_some() || placed.is_spoiler;
            match placed.computed(&results) {
                None => collector.formulas(placed.written(self.wiki).text.whole(), is_spoiler, placed.has_anchors()),
                Some(Computed::Calculator(calculator)) if let Some(character) = calculator.sheet() => {
                    collector.character(character, is_spoiler, placed.has_anchors());
                }
                Some(_) => {}
            }
        }
        let mut seen = FxHashSet::default();
        let links = results.iter().flat_map(Computed::links).filter(|&link| seen.insert(link));
        let summary = PageSummary {
            title: self.title(page, &layout, &results),
            result_links: links.map(|(span, link)| (span, link.clone())).collect(),
            uses: collector.uses,
            diagnostics: Vec::new(),
            overturned: Vec::new(),
            is_whole,
            work: evaluators.iter().map(|(_, evaluator)| evaluator.work()).sum(),
            result_count: results.iter().map(Computed::size).sum(),
            layout,
        };
        ((summary, results), diagnostics)
    }

    /// A title that comes from a heading has the heading's results in place of its directives.
    fn title(&self, page: &Page, layout: &Layout<Shown>, results: &[Computed]) -> Option<String> {
        let in_heading = Some(&page.file.document.outline.title_directives).filter(|all| !all.is_empty())?;
        let (mut shown, mut rest) = (String::new(), page.title.as_str());
        let in_title = |placed: &&Placed<Shown>| !placed.is_copy && in_heading.contains(&placed.directive);
        for placed in layout.directives.iter().filter(in_title) {
            let (directive, Some(result)) = (placed.written(self.wiki), placed.computed(results)) else { continue };
            let written = one_line(&format!("= {}", directive.text.text()));
            let Some((before, after)) = rest.split_once(&written) else { break };
            shown.extend([before, &result.text(self.wiki.words(page.language()))]);
            rest = after;
        }
        Some(shown + rest)
    }

    /// The names that `file` reads on a page: the row where it is the page's own, and those that an `include` passes.
    pub(super) fn names_in(&self, page: &Page, file: &PageFile, lets: &[String]) -> Vec<String> {
        let header = self.row_files.get(&file.file).filter(|_| page.row.is_some() && file.file == page.file.file);
        header.map(|header| &header.variable).into_iter().chain(lets).cloned().collect()
    }
}

/// The names that a text can read.
#[derive(Clone)]
struct PageScope<'w> {
    file: Arc<ResolvedFile>,
    values: Arc<[Value]>,
    /// The page whose text this is, or that includes it.
    page: &'w Page,
    embedded_at: Option<Span>,
}

struct PageRun<'w, 'l, 'e> {
    context: &'w PageContext<'w, 'l>,
    page: &'w Page,
    /// Not where the page is skipped, or has too many errors.
    evaluates: bool,
    recordings: Option<&'e Recordings>,
    new_evaluator: NewEvaluator<'e, 'w>,
    /// An embedded page is computed in its own version.
    evaluators: Vec<(Option<&'w Version>, Evaluator<'w>)>,
    /// One tree for each text, however often it is embedded, and whatever other threads resolve meanwhile.
    files: FxHashMap<(FileId, Vec<String>), Arc<ResolvedFile>>,
    results: Vec<Computed>,
    diagnostics: Vec<Diagnostic>,
    collector: UsesCollector<'w>,
    /// The `formula` blocks of parts that the page has shown.
    adopted: FxHashSet<(FileId, usize)>,
    /// The latest embed or include in the page's own file.
    embedded_at: Option<Span>,
    errors: usize,
    is_spent: bool,
    is_whole: bool,
}

impl<'w> PageRun<'w, '_, '_> {
    fn scope_of(&mut self, page: &'w Page, file: &PageFile, lets: &[String], values: &[Value]) -> PageScope<'w> {
        let row = page.row.as_ref().filter(|_| file.file == page.file.file);
        let is_shared = self.embedded_at.is_some() || page.row.is_some() || page.version.is_some();
        let known = self.files.entry((file.file, self.context.names_in(page, file, lets)));
        PageScope {
            file: known.or_insert_with_key(|(_, names)| self.context.trees.get(file, names.clone(), is_shared)).clone(),
            values: row.map(|row| &row.value).into_iter().chain(values).cloned().collect(),
            page,
            embedded_at: self.embedded_at,
        }
    }

    /// Evaluates the text `at`, unless it has a mistake. Every answer on a page comes through here.
    fn ask<'t, T, A>(
        &mut self,
        (item, at): (Option<&'t T>, Span),
        scope: &PageScope<'w>,
        uses: impl FnOnce(&'t T) -> Vec<&'t Uses>,
        evaluate: impl FnOnce(&T, &mut Evaluator<'w>, &mut Vec<Diagnostic>) -> Result<Option<A>, Diagnostic>,
    ) -> Option<A> {
        let answer = item.filter(|_| self.evaluates).and_then(|item| {
            self.collector.expressions(at, &uses(item), &scope.values);
            let (timer, mut found) = (self.context.timings.map(|timings| (timings, Instant::now())), Vec::new());
            let answer = evaluate(item, self.evaluator(scope.page.version.as_deref()), &mut found);
            timer.into_iter().for_each(|(timings, start)| timings.add(at, start.elapsed()));
            let answer = answer.map_err(|error| found.push(error)).ok().flatten();
            self.report(found, at);
            answer
        });
        self.is_whole &= answer.is_some();
        answer
    }

    fn evaluator(&mut self, version: Option<&'w Version>) -> &mut Evaluator<'w> {
        let place = self.evaluators.iter().position(|(own, _)| *own == version).unwrap_or_else(|| {
            let mut evaluator = (self.new_evaluator)(version);
            evaluator.words = Some(self.context.wiki.words(self.page.language()).clone());
            self.evaluators.push((version, evaluator));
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
            self.evaluates = false;
        }
    }

    /// `span` is the embed or include, which stands in `file`.
    fn enter(
        &mut self,
        (file, span): (FileId, Span),
        Included { file: part, page, heading }: Included,
        (owner, lets, values): (&'w Page, &[String], &[Value]),
    ) -> Embedded<'w, PageScope<'w>> {
        if file == self.page.file.file {
            self.embedded_at = Some(span);
        }
        let (part, owner) = (self.context.wiki.file(part), page.map_or(owner, |page| &self.context.routes[page]));
        Embedded { document: &part.document, page, heading, scope: self.scope_of(owner, part, lets, values) }
    }

    fn outline(&self, file: FileId) -> &'w Outline {
        &self.context.wiki.file(file).document.outline
    }
}

impl<'w> Evaluate<'w> for PageRun<'w, '_, '_> {
    type Scope = PageScope<'w>;
    type Result = Shown;

    fn directive(&mut self, file: FileId, number: usize, scope: &PageScope<'w>) -> Shown {
        let directive = &self.outline(file).directives[number];
        let shown =
            Shown { result: None, scope: scope.values.clone(), embedded_at: scope.embedded_at, is_adopted: false };
        if directive.is_formula() {
            let is_adopted = self.context.wiki.file(file).is_part() && self.adopted.insert((file, number));
            return Shown { is_adopted, ..shown };
        }
        let item = (scope.file.directives[number].as_ref(), directive.text.whole());
        let recordings = self.recordings.map(|it| (it, scope.file.rule(self.context.wiki.file(file), number)));
        let context = self.context;
        let computed = self.ask(
            item,
            scope,
            |it| Vec::from_iter(it.uses()),
            |it, evaluator, found| {
                let mut evaluate = |evaluator: &mut Evaluator| {
                    let computed = context.evaluate((file, directive, it), evaluator, &scope.values, found);
                    (computed, !found.iter().any(Diagnostic::is_error))
                };
                Ok(match recordings {
                    Some((recordings, rule)) => recordings.share((rule, &scope.values), evaluator, evaluate),
                    None => evaluate(evaluator).0,
                })
            },
        );
        let Some(computed) = computed else { return shown };
        self.collector.result(&computed);
        self.results.push(computed);
        Shown { result: Some(self.results.len() as u32 - 1), ..shown }
    }

    fn condition(&mut self, file: FileId, section: usize, scope: &PageScope<'w>) -> Option<bool> {
        let item = (scope.file.sections[section].as_ref(), self.outline(file).sections[section].header.whole());
        self.ask(item, scope, Header::uses, |header, evaluator, _| match header {
            Header::If(condition) => condition.holds(evaluator, &scope.values).map(Some),
            Header::For(_) => Ok(None),
        })
    }

    fn repeat(&mut self, file: FileId, section: usize, scope: &PageScope<'w>) -> Vec<PageScope<'w>> {
        let item = (scope.file.sections[section].as_ref(), self.outline(file).sections[section].header.whole());
        let values = self.ask(item, scope, Header::uses, |header, evaluator, _| match header {
            Header::For(each) => each.values(evaluator, &scope.values).map(Some),
            Header::If(_) => Ok(None),
        });
        let round =
            |value| PageScope { values: scope.values.iter().cloned().chain([value]).collect(), ..scope.clone() };
        values.into_iter().flatten().map(round).collect()
    }

    fn fill(&mut self, file: FileId, number: usize, scope: &PageScope<'w>) -> String {
        let item = (scope.file.fills[number].as_ref(), self.outline(file).fills[number].text.whole());
        self.ask(item, scope, |it| it.uses(), |it, evaluator, _| it.shown(evaluator, &scope.values).map(Some))
            .unwrap_or_default()
    }

    fn embed(&mut self, file: FileId, link: &Link) -> Option<Embedded<'w, PageScope<'w>>> {
        let found = self.context.links.embedded(self.page.id, file, link)?;
        Some(self.enter((file, link.span), found, (self.page, &[], &[])))
    }

    fn include(&mut self, file: FileId, number: usize, scope: &PageScope<'w>) -> Option<Embedded<'w, PageScope<'w>>> {
        let (include, item) = (&self.outline(file).includes[number], scope.file.includes[number].as_ref());
        let values = self.ask(
            (item, include.text.whole()),
            scope,
            |it| it.1.uses(),
            |(_, lets), evaluator, _| lets.values(evaluator, &scope.values).map(Some),
        )?;
        let found = self.context.links.included(self.page.id, file, include);
        let found = found.map_err(|error| self.diagnostics.push(error)).ok()?;
        Some(self.enter((file, include.span), found, (scope.page, &item?.0, &values)))
    }

    fn path(&self, file: FileId) -> &str {
        self.context.wiki.sources.path(file)
    }
}
