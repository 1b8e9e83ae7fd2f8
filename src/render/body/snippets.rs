//! The slow steps of writing a body, whose results the pages of one file have in common: highlighting, mathematics and
//! sanitizing.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::render::{highlight, sanitize};
use crate::wiki::markdown::{Code, Math};
use crate::wiki::text::escape;

/// In bytes. When more comes, what was kept is dropped.
const MOST_KEPT: usize = 4 << 20;

/// By the step, and what it was given.
type Results = FxHashMap<[String; 2], Arc<str>>;

/// The results that are kept, and their size.
#[derive(Default)]
pub(super) struct Snippets(Mutex<(Results, usize)>);

impl Snippets {
    fn get_or_make(&self, step: String, input: &str, make: impl FnOnce() -> String) -> Arc<str> {
        let (key, kept) = ([step, input.to_owned()], || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(html) = kept().0.get(&key) {
            return html.clone();
        }
        let html: Arc<str> = make().into();
        let (results, size) = &mut *kept();
        if *size > MOST_KEPT {
            (*results, *size) = Default::default();
        }
        *size += input.len() + html.len();
        results.insert(key, html.clone());
        html
    }

    pub(super) fn code(&self, Code { language, text }: &Code, is_coloured: bool) -> String {
        let class =
            if language.is_empty() { String::new() } else { format!(" class=\"language-{}\"", escape(language)) };
        let coloured = || highlight::html(language, text).unwrap_or_else(|| escape(text));
        let code = if is_coloured {
            self.get_or_make(format!("code {language}"), text, coloured)
        } else {
            escape(text).into()
        };
        format!("<pre tabindex=\"0\"><code{class}>{code}</code></pre>\n")
    }

    pub(super) fn math(&self, math: &Math) -> Arc<str> {
        self.get_or_make(format!("math {}", math.display), &math.latex, || match math.to_mathml() {
            Ok(mathml) if math.display => format!("<span class=\"math-block\" tabindex=\"0\">{mathml}</span>"),
            Ok(mathml) => mathml,
            Err(_) => format!("<code class=\"math-error\">{}</code>", escape(&math.latex)),
        })
    }

    /// The pages of a file mostly differ only in their results, which the sanitizer never sees.
    pub(super) fn sanitized(&self, html: &str) -> Arc<str> {
        self.get_or_make("sanitize".to_owned(), html, || sanitize::clean(html))
    }
}
