//! Definitions and expressions, with what pages need to know of them.

use super::syntax::DefinitionSyntax;
use super::tree::Body;
use super::{DomainSyntax, parser};
use crate::diagnostic::{Excerpt, Problem, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DefId(pub(crate) u32);

/// One `formula` block, parsed.
#[derive(Debug)]
pub(crate) struct Block {
    pub(super) game: String,
    pub(super) text: Excerpt,
    pub(super) definitions: Vec<DefinitionSyntax>,
}

impl Block {
    pub(crate) fn parse(game: &str, text: Excerpt, problems: &mut Vec<Problem>) -> Self {
        Self { game: game.to_owned(), definitions: parser::definitions(&text, problems), text }
    }
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) id: DefId,
    pub(crate) game: String,
    pub(crate) name: String,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) doc: String,
    pub(crate) citations: Vec<Citation>,
    /// From `def` to the end.
    pub(crate) text: Excerpt,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) uses: Uses,
    /// Whether it may draw, outside of queries.
    pub(crate) random: bool,
    /// Whether it, or something that it calls, has a mistake that is reported already.
    pub(crate) broken: bool,
    pub(super) body: Body,
}

impl Definition {
    pub(crate) fn qualified_name(&self) -> String {
        if self.game.is_empty() { self.name.clone() } else { format!("{}.{}", self.game, self.name) }
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(super) domain: Option<DomainSyntax>,
    pub(super) default: Option<Body>,
    /// As `Binding::read_once`.
    pub(super) read_once: bool,
}

/// The definitions and data tables that some text names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    /// With the span of the name in each call.
    pub(crate) calls: Vec<(Span, DefId)>,
    pub(crate) tables: Vec<usize>,
}

/// An expression whose variables get their values from a directive.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) text: Excerpt,
    pub(crate) uses: Uses,
    pub(super) body: Body,
    /// A variable, and a definition and parameter that takes it unchanged.
    pub(super) passes: Vec<(usize, DefId, usize)>,
}

impl Expression {
    /// The parameters that get this variable as their whole argument.
    pub(crate) fn passed_to(&self, variable: usize) -> Vec<(DefId, usize)> {
        self.passes.iter().filter(|pass| pass.0 == variable).map(|&(_, id, position)| (id, position)).collect()
    }
}

/// Lines of a game's code: `/// source: ivan Main/Source/gear.cpp:335-349, 360`.
#[derive(Clone, Debug)]
pub(crate) struct Citation {
    pub(crate) source: String,
    pub(crate) path: String,
    /// First and last lines. With none, the whole file is cited.
    pub(crate) lines: Vec<(u32, u32)>,
    pub(crate) span: Span,
}

impl Citation {
    fn parse(text: &str, span: Span) -> Option<Self> {
        let (source, place) = text.trim().split_once(char::is_whitespace)?;
        let (path, lines) = match place.rsplit_once(':') {
            Some((path, lines)) => (path, lines.split(',').map(line_range).collect::<Option<_>>()?),
            None => (place, Vec::new()),
        };
        let path = path.trim();
        let is_inside = path.split('/').all(|part| !matches!(part, "" | "." | "..")) && !path.contains([':', '\\']);
        is_inside.then(|| Self { source: source.to_owned(), path: path.to_owned(), lines, span })
    }
}

fn line_range(text: &str) -> Option<(u32, u32)> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (0 < first && first <= last).then_some((first, last))
}

/// Parts `///` lines into prose and citations.
pub(super) fn read_doc(
    block: &Excerpt,
    lines: &[std::ops::Range<usize>],
    problems: &mut Vec<Problem>,
) -> (String, Vec<Citation>) {
    let (mut prose, mut citations) = (Vec::new(), Vec::new());
    for bytes in lines {
        let line = block.text()[bytes.clone()].trim();
        let Some(cited) = line.strip_prefix("source:") else {
            prose.extend(Some(line).filter(|line| !line.is_empty()));
            continue;
        };
        let span = block.slice(bytes.clone()).trimmed().whole();
        match Citation::parse(cited, span) {
            Some(citation) => citations.push(citation),
            None => problems.push(
                Problem::error(span, "this is not a source's name, a path and lines")
                    .help("write it as `source: ivan Main/Source/gear.cpp:335-349`"),
            ),
        }
    }
    (prose.join(" "), citations)
}
