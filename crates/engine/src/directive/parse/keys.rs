//! The kinds of directive, and the keys that their blocks take.

/// Every directive but `formula`, whose blocks make up the `Program`, and `include`, which has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Inline,
    Table,
    Chart,
    Infobox,
    Calculator,
    Character,
    Claim,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Inline => "inline value",
            Self::Table => "table",
            Self::Chart => "chart",
            Self::Infobox => "infobox",
            Self::Calculator => "calculator",
            Self::Character => "character",
            Self::Claim => "claim",
        }
    }
}

/// The blocks that have lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockKind {
    Computed(Kind),
    Include,
}

impl BlockKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Computed(kind) => kind.name(),
            Self::Include => "include",
        }
    }

    pub(super) fn keys(self) -> impl Iterator<Item = &'static Key> {
        KEYS.iter().filter(move |key| key.blocks.contains(&self))
    }
}

/// The keys of a block, or with `None` those of an `include` block.
pub fn key_names(kind: Option<Kind>) -> Vec<&'static str> {
    kind.map_or(BlockKind::Include, BlockKind::Computed).keys().map(|key| key.name).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub(super) name: &'static str,
    blocks: &'static [BlockKind],
    traits: &'static [Trait],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trait {
    Labelled,
    Repeated,
    MayBeEmpty,
    /// Its value is words, in which `//` starts no comment.
    Prose,
}

impl Key {
    pub(super) fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}

const TABLE: BlockKind = BlockKind::Computed(Kind::Table);
const CHART: BlockKind = BlockKind::Computed(Kind::Chart);
const INFOBOX: BlockKind = BlockKind::Computed(Kind::Infobox);
const CALCULATOR: BlockKind = BlockKind::Computed(Kind::Calculator);
const SHEET: BlockKind = BlockKind::Computed(Kind::Character);
const CLAIM: BlockKind = BlockKind::Computed(Kind::Claim);
const INCLUDE: BlockKind = BlockKind::Include;

/// Makes a constant of each entry, and the list of them all.
macro_rules! keys {
    ($($constant:ident = $name:literal in [$($block:ident),+] $($trait:ident)*;)+) => {
        $(pub(super) const $constant: Key = Key { name: $name, blocks: &[$($block),+], traits: &[$(Trait::$trait),*] };)+
        const KEYS: &[Key] = &[$($constant),+];
    };
}

keys! {
    NAME = "name" in [SHEET];
    SHOW = "show" in [SHEET];
    TITLE = "title" in [TABLE, CHART, INFOBOX, CALCULATOR, SHEET] Prose;
    CHARACTER = "character" in [CALCULATOR];
    GROUP = "group" in [CALCULATOR, SHEET] Prose Repeated;
    INPUT = "input" in [CALCULATOR, SHEET] Labelled Repeated;
    CHOICE = "choice" in [CALCULATOR, SHEET] Labelled Repeated;
    X = "x" in [TABLE, CHART] Labelled MayBeEmpty;
    Y = "y" in [TABLE, CHART, INFOBOX, CALCULATOR, SHEET] Labelled Repeated;
    TEXT = "text" in [INFOBOX] Labelled Repeated MayBeEmpty Prose;
    CURVE = "x" in [CALCULATOR, SHEET] Labelled;
    REMEMBER = "remember" in [CALCULATOR, SHEET] Prose;
    AXIS = "axis" in [TABLE, CHART] Prose;
    LOG = "log" in [CHART];
    ROWS = "rows" in [TABLE, CHART] Labelled;
    HEAT = "heat" in [TABLE, CHART] Labelled;
    DISTRIBUTION = "distribution" in [TABLE, CHART] Labelled Repeated;
    AT_LEAST = "at_least" in [TABLE, CHART] Labelled Repeated;
    AT_MOST = "at_most" in [TABLE, CHART] Labelled Repeated;
    BIN = "bin" in [TABLE, CHART];
    DATA = "data" in [TABLE, CHART];
    FOR = "for" in [TABLE, CHART, INFOBOX];
    WHERE = "where" in [TABLE, CHART];
    SORT = "sort" in [TABLE, CHART];
    LIMIT = "limit" in [TABLE, CHART];
    SAYS = "says" in [CLAIM] Prose;
    SOURCE = "source" in [CLAIM] Prose;
    VALUE = "value" in [CLAIM];
    STATED = "stated" in [CLAIM] Prose;
    OBSERVED = "observed" in [CLAIM];
    VERDICT = "verdict" in [CLAIM];
    PAGE = "page" in [INCLUDE] Prose;
    LET = "let" in [TABLE, CHART, INFOBOX, CALCULATOR, SHEET, CLAIM, INCLUDE] Repeated;
}
