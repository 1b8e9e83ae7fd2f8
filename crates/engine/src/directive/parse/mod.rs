//! The first step: a directive's text becomes a typed spec. No name is looked up yet.

mod block;
mod calculator;
mod claim;
mod figure;
mod keys;
mod line;
mod sheet;
mod template;

use block::Block;
pub(super) use calculator::{CalculatorSpec, CharacterSpec, InputSpec};
pub(super) use claim::{ClaimSpec, Evidence, plain_spaces};
pub use figure::Tally;
pub(super) use figure::{BodySpec, DistributionsSpec, FigureSpec, Log, SelectionSpec};
use keys::BlockKind;
pub use keys::{Kind, key_names};
pub use line::suffix_names;
pub(super) use line::{LetSpec, LineSpec, VariableSpec, each};
pub use sheet::CharacterSheet;
pub(super) use sheet::{plain_name, written_name};
pub(super) use template::{Piece, template};

use super::errors::{Checked, all, both, report};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::syntax::line::EachSyntax;
use crate::hash::fingerprint;

pub(super) struct Spec {
    pub(super) title: Option<Excerpt>,
    pub(super) lets: Vec<LetSpec>,
    pub(super) content: ContentSpec,
}

pub(super) enum ContentSpec {
    Inline(LineSpec),
    Table(FigureSpec),
    Chart(FigureSpec),
    Infobox { each: Option<EachSyntax>, lines: Vec<LineSpec> },
    Calculator(CalculatorSpec),
    Claim(ClaimSpec),
}

impl Spec {
    /// `text` is a block's body, or a span's text with or without its `= `.
    pub(super) fn parse(kind: Kind, text: &Excerpt) -> Checked<Self> {
        let content: fn(Block, String) -> Checked<ContentSpec> = match kind {
            Kind::Inline => {
                return Ok(Self { title: None, lets: Vec::new(), content: ContentSpec::Inline(inline(text)?) });
            }
            Kind::Table => |block, _| figure::figure(Kind::Table, block).map(ContentSpec::Table),
            Kind::Chart => |block, _| figure::figure(Kind::Chart, block).map(ContentSpec::Chart),
            Kind::Infobox => |block, _| infobox(block),
            Kind::Calculator => |block, sent| calculator::calculator(block, sent).map(ContentSpec::Calculator),
            Kind::Character => return Self::character(text),
            Kind::Claim => |block, _| claim::claim(block).map(ContentSpec::Claim),
        };
        let mut block = Block::parse(BlockKind::Computed(kind), text)?;
        let sent = if kind == Kind::Calculator { block.without_comments(text) } else { String::new() };
        let title = block.take(keys::TITLE).map(|line| line.text());
        let (lets, content) = both(lets(&mut block), content(block, sent))?;
        Ok(Self { title, lets, content })
    }

    fn character(text: &Excerpt) -> Checked<Self> {
        let mut block = Block::parse(BlockKind::Computed(Kind::Character), text)?;
        let (sheet, title) = (CharacterSheet::take(&mut block)?, block.take(keys::TITLE).map(|line| line.text()));
        // The browser gets the inputs apart, with the labels of the page's language.
        let sent = format!("show: {}\n{}", written_name(&sheet.name), block.without_comments(text));
        let (lets, calculator) = both(lets(&mut block), calculator::character(block, sheet, sent))?;
        Ok(Self { title, lets, content: ContentSpec::Calculator(calculator) })
    }
}

/// The same for two directives that differ only in their words, as a translation and its original do.
pub fn fingerprint_of_rule(kind: Kind, text: &Excerpt) -> u64 {
    let block = (kind != Kind::Inline).then(|| Block::parse(BlockKind::Computed(kind), text).ok()).flatten();
    fingerprint((kind.name(), block.map_or_else(|| fingerprint(text.text()), |block| fingerprint(block.rule()))))
}

pub(super) fn inline(text: &Excerpt) -> Result<LineSpec, Diagnostic> {
    let is_marked = text.text().strip_prefix('=').is_some_and(|rest| rest.starts_with(char::is_whitespace));
    LineSpec::parse(&text.slice(usize::from(is_marked)..text.text().len()))
}

fn infobox(mut block: Block) -> Checked<ContentSpec> {
    let lines = Some(block.take_all(&[keys::Y, keys::TEXT])).filter(|lines| !lines.is_empty());
    let lines = all(lines.ok_or_else(|| block.missing(keys::Y, "2d6"))?.into_iter().map(LineSpec::of));
    let (each, lines) = both(figure::each(&mut block), lines)?;
    Ok(ContentSpec::Infobox { each, lines })
}

fn lets(block: &mut Block) -> Checked<Vec<LetSpec>> {
    all(block.take_all(&[keys::LET]).iter().map(line::binding))
}

/// The names that an `include` block gives. Its `page` is a link, which the Markdown reader follows.
pub struct Include {
    pub(super) lets: Vec<LetSpec>,
}

impl Include {
    pub fn parse(text: &Excerpt, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut block = report(Block::parse(BlockKind::Include, text), diagnostics)?;
        let (_, lets) = report(both(block.require(keys::PAGE, "_drops.md"), lets(&mut block)), diagnostics)?;
        Some(Self { lets })
    }

    pub fn names(&self) -> Vec<&str> {
        self.lets.iter().map(|(name, _)| &*name.text).collect()
    }
}
