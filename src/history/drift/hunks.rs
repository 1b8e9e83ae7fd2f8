//! Follows a range of lines through the edits that git found. Lines count from 0 here.

use std::cmp::Reverse;
use std::ops::Range;

use super::code::CodeLine;

/// The lines that are shown on each side of those that seem to have taken the cited ones' place.
const MARGIN: usize = 5;
/// How many of the cited lines are looked for in a long hunk, and how far from where they would stand.
const SOUGHT_LINES: usize = 5;
const FARTHEST: usize = 500;

/// Old lines and the new lines that took their place. One of the two may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hunk {
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
}

impl Hunk {
    /// Lines added just before or after a range are not in it.
    pub(super) fn touches(&self, lines: &Range<usize>) -> bool {
        self.old.start < lines.end && lines.start < self.old.end
    }

    /// Its part in the cited lines. Where it reaches past them, the new lines are those that read most alike.
    pub(super) fn within(&self, cited: &Range<usize>, old: &[CodeLine], new: &[CodeLine]) -> Self {
        let removed = self.old.start.max(cited.start)..self.old.end.min(cited.end);
        if removed == self.old || self.new.len() <= removed.len() + 2 * MARGIN {
            return Self { old: removed, new: self.new.clone() };
        }
        let expected = self.new.start + (removed.start - self.old.start) * self.new.len() / self.old.len();
        let likeness = |start: usize| -> usize {
            let pairs = old[removed.clone()].iter().zip(&new[start..self.new.end]).take(SOUGHT_LINES);
            pairs.map(|(old, new)| old.shared_words(new)).sum()
        };
        let near = self.new.start.max(expected.saturating_sub(FARTHEST))..self.new.end.min(expected + FARTHEST);
        let start = near.max_by_key(|&start| (likeness(start), Reverse(start.abs_diff(expected)))).unwrap_or(expected);
        let new = self.new.start.max(start.saturating_sub(MARGIN))..self.new.end.min(start + removed.len() + MARGIN);
        Self { old: removed, new }
    }
}

/// Reads the headers of a patch that has no context lines.
pub(super) fn parse(patch: &str) -> Vec<Hunk> {
    let header = |line: &str| {
        let mut sides = line.strip_prefix("@@ -")?.split(' ');
        Some(Hunk { old: side(sides.next()?)?, new: side(sides.next()?.strip_prefix('+')?)? })
    };
    patch.lines().filter_map(header).collect()
}

fn side(text: &str) -> Option<Range<usize>> {
    let (first, count) = text.split_once(',').unwrap_or((text, "1"));
    let (first, count): (usize, usize) = (first.parse().ok()?, count.parse().ok()?);
    // An empty side names the line before the gap.
    let start = if count == 0 { first } else { first.checked_sub(1)? };
    Some(start..start + count)
}

/// Where a line that no hunk touches is now.
fn follow(hunks: &[Hunk], line: usize) -> usize {
    hunks.iter().rfind(|hunk| hunk.old.end <= line).map_or(line, |hunk| hunk.new.end + line - hunk.old.end)
}

/// Where some lines are now. An end that lies in a hunk widens to all of it.
pub(super) fn follow_range(hunks: &[Hunk], lines: &Range<usize>) -> Range<usize> {
    let holding = |line| hunks.iter().find(|hunk| hunk.old.contains(&line));
    let start = holding(lines.start).map_or_else(|| follow(hunks, lines.start), |hunk| hunk.new.start);
    start..holding(lines.end - 1).map_or_else(|| follow(hunks, lines.end - 1) + 1, |hunk| hunk.new.end)
}

/// The cited lines as a patch: each with ` ` or `-`, and what came in their place with `+`. The hunks lie `within` them.
pub(super) fn show(hunks: &[Hunk], cited: &Range<usize>, old: &[CodeLine], new: &[CodeLine]) -> Vec<(char, String)> {
    let mut shown = Vec::new();
    let mut add = |sign: char, lines: &[CodeLine], range: Range<usize>| {
        shown.extend(lines.get(range).unwrap_or_default().iter().map(|line| (sign, line.text.clone())));
    };
    let mut next = cited.start;
    for hunk in hunks {
        add(' ', old, next..hunk.old.start);
        add('-', old, hunk.old.clone());
        add('+', new, hunk.new.clone());
        next = hunk.old.end;
    }
    add(' ', old, next..cited.end);
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_followed_past_insertions_and_deletions() {
        let hunks = parse("--- a\n+++ b\n@@ -0,0 +1,2 @@\n+a\n+b\n@@ -5 +6,0 @@ int f()\n-c\n");
        assert_eq!(hunks, [Hunk { old: 0..0, new: 0..2 }, Hunk { old: 4..5, new: 6..6 }]);
        assert_eq!([0, 3, 5].map(|line| follow(&hunks, line)), [2, 5, 6]);
    }

    #[test]
    fn an_insertion_touches_a_range_only_from_inside() {
        let at = |line| Hunk { old: line..line, new: line..line + 1 }.touches(&(3..5));
        assert_eq!([3, 4, 5].map(at), [false, true, false]);
    }
}
