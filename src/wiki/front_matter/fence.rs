//! Finds the front matter, and tells it from a rule of Markdown, which is also written `---`.

use std::ops::Range;

use super::fields::FIELDS;
use super::slips::GUARDS;

/// How each dialect opens and closes a comment.
const COMMENTS: [(&str, &str); 4] = [("<!--", "-->"), ("%%", "%%"), ("{/*", "*/}"), ("[//]:", "\n")];

pub(super) struct Fenced {
    pub(super) fence: &'static str,
    pub(super) opening: Range<usize>,
    pub(super) inside: Range<usize>,
    /// Just past the closing fence, if there is one.
    pub(super) end: Option<usize>,
    pub(super) is_below_comment: bool,
}

impl Fenced {
    pub(super) fn find(text: &str) -> Option<Self> {
        let (mut rest, mut is_below_comment) = (text.trim_start(), false);
        while let Some((_, after)) =
            COMMENTS.iter().find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
        {
            (rest, is_below_comment) = (after.trim_start(), true);
        }
        let (start, mut lines) = (text.len() - rest.len(), rest.split_inclusive('\n'));
        let first = lines.next()?;
        let fence = ["---", "+++"].into_iter().find(|&fence| first.trim_end() == fence)?;
        let mut inside = start + first.len()..start + first.len();
        let closing = lines.find(|line| {
            let closes = line.trim_end() == fence || fence == "---" && line.trim_end() == "...";
            inside.end += if closes { 0 } else { line.len() };
            closes
        });
        let end = closing.map(|line| inside.end + line.len());
        Some(Self { fence, opening: start..start + fence.len(), inside, end, is_below_comment })
    }
}

/// Whether what follows a `---` was meant as keys and values, however badly they are written.
pub(super) fn has_keys(block: &str, is_closed: bool) -> bool {
    const SIGNS: [char; 3] = [':', '=', '：'];
    let key = |line: &str| line.split_once(SIGNS).map(|(key, _)| key.trim().trim_matches(['"', '\'']).to_lowercase());
    let is_name = |key: String| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
    let is_guard = |line: &str| {
        let line = line.to_lowercase().replace(SIGNS, " ");
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], [key, "true" | "false"] if GUARDS.contains(&key))
    };
    let opening = || block.trim_start().lines().take_while(|line| !line.is_empty()).filter(|it| !it.starts_with('#'));
    // Prose leaves a blank line between itself and a rule, and keys do not.
    let touches_fence = !block.starts_with('\n') || is_closed && !block.ends_with("\n\n");
    touches_fence && opening().next().and_then(key).is_some_and(is_name)
        || opening().filter_map(key).any(|key| FIELDS.contains(&key.as_str()))
        || block.lines().any(is_guard)
}
