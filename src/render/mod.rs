//! Turns a computed wiki into the files of its site, without touching the disk.

mod body;
mod categories;
mod chart;
mod generated;
mod highlight;
mod navigation;
mod page;
mod references;
mod sanitize;
mod search;
mod theme;
mod variables;
mod widgets;

use rayon::prelude::*;

use self::categories::Category;
use self::highlight::Highlighter;
use self::navigation::Navigation;
use self::references::References;
use self::theme::Theme;
use crate::diagnostic::Diagnostic;
use crate::directive::Computed;
use crate::formula::Program;
use crate::wiki::Loaded;
use crate::wiki::links::Destination;

/// What the earlier phases made of a wiki that has no errors.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) wiki: &'a Loaded,
    pub(crate) program: &'a Program,
    /// By page, then by directive. Only a `formula` block has no result.
    pub(crate) computed: &'a [Vec<Option<Computed>>],
    /// By page, then by link.
    pub(crate) links: &'a [Vec<Destination>],
}

/// Takes a file's path in the site and its bytes, from many threads and in no set order.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, Vec<u8>) + Sync);

/// Renders all of the site but the assets of `content/`.
pub(crate) fn site(input: &Input, sink: Sink) -> Vec<Diagnostic> {
    let renderer = match Renderer::new(*input) {
        Ok(renderer) => renderer,
        Err(diagnostic) => return vec![diagnostic],
    };
    let pages: Vec<_> = (0..input.wiki.pages.len()).into_par_iter().map(|id| renderer.page(id, sink)).collect();
    let (mut documents, mut diagnostics) = (Vec::new(), Vec::new());
    for page in pages {
        match page {
            Ok(document) => documents.push(document),
            Err(diagnostic) => diagnostics.push(diagnostic),
        }
    }
    let (generated, ()) = rayon::join(
        || renderer.generated(sink),
        || search::write(&documents, &|path: String, bytes| sink(&path, bytes)),
    );
    diagnostics.extend(generated);
    renderer.theme.write_assets(sink);
    // Every page meets the same mistake in a template, each in slightly other words.
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup_by_key(|diagnostic| diagnostic.span);
    diagnostics
}

/// What all pages share.
struct Renderer<'a> {
    input: Input<'a>,
    theme: Theme<'a>,
    navigation: Navigation,
    categories: Vec<Category<'a>>,
    references: References<'a>,
    highlighter: Highlighter,
}

impl<'a> Renderer<'a> {
    fn new(input: Input<'a>) -> Result<Self, Diagnostic> {
        let Input { wiki, program, .. } = input;
        let categories = categories::collect(&wiki.pages);
        let site = variables::site(&wiki.config, !program.definitions().is_empty(), !categories.is_empty());
        let (theme, (navigation, references)) =
            rayon::join(|| Theme::load(wiki, site), || (Navigation::new(&input), References::new(&input, &categories)));
        Ok(Self { input, theme: theme?, navigation, categories, references, highlighter: Highlighter::default() })
    }
}
