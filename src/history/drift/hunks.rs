//! Follows a range of lines through the edits that git found. Lines count from 0 here.

use std::ops::Range;

use super::code::Line;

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

/// The cited lines as a patch: each with ` ` or `-`, and what came in their place with `+`.
pub(super) fn show(hunks: &[Hunk], cited: &Range<usize>, old: &[Line], new: &[Line]) -> Vec<(char, String)> {
    let mut shown = Vec::new();
    let mut add = |sign: char, lines: &[Line], range: Range<usize>| {
        shown.extend(lines.get(range).unwrap_or_default().iter().map(|line| (sign, line.text.clone())));
    };
    let mut next = cited.start;
    for hunk in hunks.iter().filter(|hunk| hunk.touches(cited)) {
        let removed = hunk.old.start.max(cited.start)..hunk.old.end.min(cited.end);
        add(' ', old, next..removed.start);
        add('-', old, removed.clone());
        add('+', new, hunk.new.clone());
        next = removed.end;
    }
    add(' ', old, next..cited.end.min(old.len()));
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
