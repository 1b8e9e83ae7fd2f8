//! The front matter of a file with `each`, filled in for each of its rows.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::findings::FirstExcess;
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::directive::{Each, Scope, Template};
use crate::formula::{Evaluator, Program, Uses, Value};
use crate::page::EvaluatorSource;
use crate::wiki::routes::{PageRow, Version};
use crate::wiki::text::{one_line, setting};
use crate::wiki::{Loaded, PageFile};
use crate::words::Words;

/// Of all files together, counted once in each version.
pub(super) const MOST_ROW_PAGES: usize = 500_000;
/// Of one row's page, which a list in a cell could make endless.
const MOST_CATEGORIES_AND_ALIASES: usize = 1000;

/// What the front matter gives one row.
pub(super) struct Filled {
    pub(super) row: PageRow,
    /// Its key or its `slug`, which its page is named after.
    pub(super) name: String,
    pub(super) order: Option<f64>,
    pub(super) title: String,
    pub(super) description: Option<String>,
    pub(super) categories: Vec<String>,
    /// Each with the place of its template among the file's.
    pub(super) aliases: Vec<(usize, String)>,
}

/// A diagnostic, with its row's key and its version.
pub(super) type Found<'v> = (Option<String>, Option<&'v Arc<Version>>, Diagnostic);

/// The front matter of a file with `each`, resolved.
pub(super) struct RowFile<'w> {
    pub(super) file: &'w Arc<PageFile>,
    /// Of `each`.
    pub(super) span: Span,
    words: Arc<Words>,
    each: Each,
    slug: Option<Template>,
    order: Option<Template>,
    title: Option<Template>,
    description: Option<Template>,
    categories: Vec<Template>,
    aliases: Vec<Template>,
}

impl<'w> RowFile<'w> {
    pub(super) fn new(
        wiki: &Loaded,
        program: &Program,
        file: &'w Arc<PageFile>,
        each: &Excerpt,
        variable: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let outside = Scope { program, game: &file.game, variables: &[], thousands: None };
        let (span, each) = (each.whole(), Each::new(each, outside, diagnostics));
        let (variables, front, mut is_sound) = ([variable], &file.front, true);
        let mut templates = |texts: &[Excerpt], thousands| {
            let scope = Scope { variables: &variables, thousands, ..outside };
            let templates: Vec<_> = texts.iter().filter_map(|text| Template::new(text, scope, diagnostics)).collect();
            is_sound &= templates.len() == texts.len();
            templates
        };
        // An address does not change with the way that numbers are written.
        let (slug, aliases) = (templates(front.slug.as_slice(), None).pop(), templates(&front.names, None));
        let order = templates(front.row_order.as_slice(), None).pop();
        let title = templates(front.title.as_slice(), wiki.config.thousands).pop();
        let description = templates(front.description.as_slice(), wiki.config.thousands).pop();
        let categories = templates(&front.categories, wiki.config.thousands);
        Some(Self {
            file,
            span,
            words: wiki.words(&file.language).clone(),
            each: each.filter(|_| is_sound)?,
            slug,
            order,
            title,
            description,
            categories,
            aliases,
        })
    }

    pub(super) fn uses(&self) -> Vec<Uses> {
        let single = [&self.slug, &self.order, &self.title, &self.description].into_iter().flatten();
        let templates = single.chain(&self.categories).chain(&self.aliases);
        self.each.uses().into_iter().chain(templates.flat_map(Template::uses)).cloned().collect()
    }

    pub(super) fn fill<'v>(
        &self,
        evaluators: &EvaluatorSource,
        version: Option<&'v Arc<Version>>,
        room: usize,
        found: &mut Vec<Found<'v>>,
    ) -> Vec<Filled> {
        let (rows, diagnostics) = attempt(evaluators, version, |evaluator| self.rows(evaluator, room));
        found.extend(diagnostics.into_iter().map(|diagnostic| (None, version, diagnostic)));

        let excess = FirstExcess::default();
        let fill = |(nth, row): (usize, PageRow)| {
            (!excess.is_before(nth)).then(|| {
                let (filled, found) = attempt(evaluators, version, |evaluator| self.fill_row(row.clone(), evaluator));
                excess.record(nth, &found);
                (row.key, filled, found)
            })
        };
        let results: Vec<_> = rows.unwrap_or_default().into_par_iter().enumerate().map(fill).collect();
        let counted = results.into_iter().enumerate().take_while(|(nth, _)| !excess.is_before(*nth));
        let keep = |(key, filled, diagnostics): (String, _, Vec<_>)| {
            found.extend(diagnostics.into_iter().map(|diagnostic| (Some(key.clone()), version, diagnostic)));
            filled
        };
        counted.filter_map(|(_, result)| result).filter_map(keep).collect()
    }

    fn rows(&self, evaluator: &mut Evaluator, room: usize) -> Result<Vec<PageRow>, Diagnostic> {
        let values = self.each.values(evaluator, &[])?;
        if values.len() > room {
            let message = format!("this passes the limit of {MOST_ROW_PAGES} pages made from rows");
            return Err(Diagnostic::error(self.span, message));
        }
        let tables = evaluator.program().tables();
        let row = |value: Value| {
            let id =
                value.row().ok_or_else(|| Diagnostic::error(self.span, "`each` needs the rows of a data table"))?;
            Ok(PageRow { key: one_line(&tables[id.table].key_text(id.position)), id, value })
        };
        values.into_iter().map(row).collect()
    }

    fn fill_row(&self, row: PageRow, evaluator: &mut Evaluator) -> Result<Filled, Diagnostic> {
        let values = std::slice::from_ref(&row.value);
        let line = |text: &str| match setting(text) {
            Ok(text) => Ok(one_line(text)),
            Err(why) => Err(Diagnostic::error(self.span, format!("the text `{}` {why}", abridge(text)))),
        };
        let mut text = |template: &Option<Template>, words: &Words| {
            template.as_ref().map(|template| line(&template.worded(evaluator, values, words)?)).transpose()
        };
        let plain = &Words::default();
        let name = text(&self.slug, plain)?.unwrap_or_else(|| row.key.clone());
        let order = text(&self.order, plain)?.map_or(Ok(self.file.front.order), |text| self.number(&text))?;
        let title =
            text(&self.title, &self.words)?.filter(|title| !title.is_empty()).map_or_else(|| line(&row.key), Ok)?;
        let description = text(&self.description, &self.words)?.filter(|text| !text.is_empty());
        let mut texts = |templates: &[Template]| {
            let mut all = Vec::new();
            for (nth, template) in templates.iter().enumerate() {
                for text in template.texts(evaluator, values)? {
                    all.extend(Some(line(&text)?).filter(|text| !text.is_empty()).map(|text| (nth, text)));
                }
                if all.len() > MOST_CATEGORIES_AND_ALIASES {
                    let message =
                        format!("this passes the limit of {MOST_CATEGORIES_AND_ALIASES} categories or aliases");
                    return Err(Diagnostic::error(self.span, message));
                }
            }
            Ok(all)
        };
        let categories = texts(&self.categories)?.into_iter().map(|(_, name)| name).collect();
        let (mut aliases, mut seen) = (texts(&self.aliases)?, FxHashSet::default());
        aliases.retain(|(_, alias)| seen.insert(alias.clone()));
        Ok(Filled { row, name, order, title, description, categories, aliases })
    }

    /// A filled-in `order`. A blank cell gives none.
    fn number(&self, text: &str) -> Result<Option<f64>, Diagnostic> {
        let number = text.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
        if number.is_some() || text.is_empty() {
            return Ok(number);
        }
        let span = self.file.front.row_order.as_ref().map_or(self.span, Excerpt::whole);
        Err(Diagnostic::error(span, format!("`order` must be a number, but it is `{}`", abridge(text))))
    }
}

/// With a budget of its own.
fn attempt<T>(
    evaluators: &EvaluatorSource,
    version: Option<&Arc<Version>>,
    work: impl Fn(&mut Evaluator) -> Result<T, Diagnostic>,
) -> (Option<T>, Vec<Diagnostic>) {
    evaluators.run(|new_evaluator| {
        let (result, mut found) = (work(&mut new_evaluator(version.map(Arc::as_ref))), Vec::new());
        (result.map_err(|error| found.push(error)).ok(), found)
    })
}
