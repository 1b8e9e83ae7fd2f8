//! The work on a file that is the same for each of its pages: parsing, highlighting, mathematics and sanitizing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::render::highlight::Highlighter;
use crate::render::sanitize;
use crate::wiki::markdown::{Document, Math, Piece};
use crate::wiki::text::escape;

/// Highlighting is the slowest step by far, so code past this many bytes of a file stays plain.
const MOST_HIGHLIGHTED: usize = 200_000;
/// The pages of a file mostly differ only in their results, which the sanitizer never sees, and in a few sections.
const MOST_SANITIZED: usize = 64;

/// Keeps nothing until a second page asks, since most files make one page.
pub(super) struct SharedFile<'w> {
    pub(super) document: &'w Document,
    was_used: AtomicBool,
    kept: OnceLock<Box<Kept<'w>>>,
}

struct Kept<'w> {
    prepared: Arc<Prepared<'w>>,
    sanitized: Mutex<FxHashMap<String, Arc<str>>>,
}

pub(super) struct Prepared<'w> {
    pub(super) pieces: Vec<Piece<'w>>,
    /// The HTML of code and mathematics, by piece.
    pub(super) markup: FxHashMap<usize, String>,
}

impl<'w> SharedFile<'w> {
    pub(super) fn new(document: &'w Document) -> Self {
        Self { document, was_used: AtomicBool::new(false), kept: OnceLock::new() }
    }

    pub(super) fn prepared(&self, highlighter: &Highlighter) -> Arc<Prepared<'w>> {
        let prepare = || Arc::new(Prepared::new(self.document, highlighter));
        if !self.was_used.swap(true, Ordering::Relaxed) {
            return prepare();
        }
        self.kept.get_or_init(|| Box::new(Kept { prepared: prepare(), sanitized: Mutex::default() })).prepared.clone()
    }

    pub(super) fn sanitized(&self, html: &str) -> Arc<str> {
        let Some(kept) = self.kept.get() else { return sanitize::clean(html).into() };
        let known = || kept.sanitized.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(clean) = known().get(html) {
            return clean.clone();
        }
        let clean: Arc<str> = sanitize::clean(html).into();
        let mut known = known();
        if known.len() < MOST_SANITIZED {
            known.insert(html.to_owned(), clean.clone());
        }
        clean
    }
}

impl<'w> Prepared<'w> {
    fn new(document: &'w Document, highlighter: &Highlighter) -> Self {
        let (pieces, mut markup, mut highlighted) = (document.pieces(), FxHashMap::default(), 0);
        for (at, piece) in pieces.iter().enumerate() {
            if let Piece::Code { language, text } = piece {
                highlighted += if language.is_empty() { 0 } else { text.len() };
                markup.insert(at, code(language, text, Some(highlighter).filter(|_| highlighted <= MOST_HIGHLIGHTED)));
            } else if let Piece::Math(latex) = piece {
                markup.insert(at, math(latex));
            }
        }
        Self { pieces, markup }
    }
}

fn code(language: &str, code: &str, highlighter: Option<&Highlighter>) -> String {
    let mut html = String::from("<pre tabindex=\"0\"><code");
    if !language.is_empty() {
        html.extend([" class=\"language-", &escape(language), "\""]);
    }
    let coloured = highlighter.and_then(|highlighter| highlighter.html(language, code));
    html.extend([">", &coloured.map_or_else(|| escape(code), Into::into), "</code></pre>\n"]);
    html
}

fn math(math: &Math) -> String {
    match math.to_mathml() {
        Ok(mathml) if math.display => format!("<span class=\"math-block\" tabindex=\"0\">{mathml}</span>"),
        Ok(mathml) => mathml,
        Err(_) => format!("<code class=\"math-error\">{}</code>", escape(&math.latex)),
    }
}
