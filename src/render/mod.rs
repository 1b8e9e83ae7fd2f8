//! Turns a computed wiki into the files of its site, without touching the disk.

mod body;
mod categories;
mod chart;
mod generated;
mod highlight;
mod lists;
mod navigation;
mod page;
mod references;
mod sanitize;
mod search;
mod theme;
mod variables;
mod widgets;

use self::categories::Categories;
use self::highlight::Highlighter;
use self::navigation::Navigation;
use self::references::References;
use self::theme::Theme;
use crate::diagnostic::Diagnostic;
use crate::directive::Computed;
use crate::formula::Program;
use crate::wiki::Loaded;
use crate::wiki::links::Destination;
use crate::wiki::routes::Routes;

/// What the earlier phases made of a wiki that has no errors.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) wiki: &'a Loaded,
    pub(crate) program: &'a Program,
    pub(crate) routes: &'a Routes,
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
    let (mut documents, mut diagnostics) = (Vec::new(), Vec::new());
    for page in input.routes.par_by_page(|page| renderer.page(page, sink)).into_values() {
        match page {
            Ok(document) => documents.extend(document),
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
    navigation: Navigation<'a>,
    categories: Categories<'a>,
    references: References<'a>,
    highlighter: Highlighter,
}

impl<'a> Renderer<'a> {
    fn new(input: Input<'a>) -> Result<Self, Diagnostic> {
        let Input { wiki, program, routes, .. } = input;
        let categories = Categories::new(routes);
        let site = variables::site(&wiki.config, !program.definitions().is_empty(), !categories.all.is_empty());
        let navigation =
            || Navigation::new(routes, &routes.by_page(|page| page::title(&input, page)), &wiki.config.title);
        let (theme, (navigation, references)) =
            rayon::join(|| Theme::load(wiki, site), || rayon::join(navigation, || References::new(input)));
        Ok(Self { input, theme: theme?, navigation, categories, references, highlighter: Highlighter::default() })
    }
}
