//! Within a line: comments, and marks that only look like Markdown, as in `$5-$10`, `[[1]](notes.md)` and `10*2*3`.

use std::ops::Range;

use super::source::Undo;
use super::{BlockKind, Scanner};

/// In bytes. Each backtick that nothing closes costs a search this long.
const LONGEST_CODE_SPAN: usize = 4000;

/// The bytes at which the scan has a closer look.
const IS_MARK: [bool; 256] = {
    let (marks, mut table, mut done) = (b"\n\\`<%{$*[", [false; 256], 0);
    while done < marks.len() {
        table[marks[done] as usize] = true;
        done += 1;
    }
    table
};

impl<'a> Scanner<'a> {
    /// Gives the end of the line that it stops in. A comment, a code span or a tag may take it to a later one.
    pub(super) fn inline(&mut self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(found) = bytes[at..].iter().position(|&byte| IS_MARK[usize::from(byte)]) {
            at += found;
            at = match bytes[at] {
                b'\n' => return at,
                b'\\' => at + 1 + usize::from(bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation)),
                b'`' => self.code_span(at),
                b'$' => self.dollar(at),
                b'*' => self.stars(at),
                b'[' => self.bracket(at),
                _ if let Some(end) = self.comment(at) => end,
                _ if let Some(end) = self.options.is_mdx.then(|| self.mdx_code(at)).flatten() => end,
                _ => self.fill(at).unwrap_or(at + 1),
            };
        }
        bytes.len()
    }

    /// Gives the end of the span, or of the backticks if nothing in the paragraph closes them.
    fn code_span(&self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let run = |at: usize| bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
        let (ticks, limit) = (run(start), bytes.len().min(start + LONGEST_CODE_SPAN));
        let mut at = start + ticks;
        while let Some(found) = bytes.get(at..limit).and_then(|rest| rest.iter().position(|byte| b"`\n".contains(byte)))
        {
            at += found;
            match run(at) {
                0 if !self.is_in_paragraph() || self.line_at(at + 1).starts_block() => break,
                length if length == ticks => return at + length,
                length => at += length.max(1),
            }
        }
        start + ticks
    }

    /// The marks that open and close a comment, if one starts `rest`.
    pub(super) fn comment_marks(&self, rest: &str) -> Option<(&'static str, &'static str)> {
        match rest.as_bytes() {
            // VitePress's includes are left for the HTML reader to report.
            [b'<', b'!', b'-', b'-', ..] if !rest[4..].trim_ascii_start().starts_with("@include") => {
                Some(("<!", "-->"))
            }
            [b'%', b'%', ..] if self.options.has_percent_comments => Some(("%%", "%%")),
            [b'{', b'/', b'*', ..] if self.options.is_mdx => {
                let names_heading = self.block == BlockKind::Heading && rest.starts_with("{/* #");
                (!names_heading).then_some(("{/*", "*/}"))
            }
            _ => None,
        }
    }

    /// One that is never closed stays, and is reported where the parser finds it in text.
    fn comment_end(&mut self, at: usize) -> Option<usize> {
        let (opening, closing) = self.comment_marks(&self.text[at..]).filter(|(_, it)| !self.missing.contains(it))?;
        let length = self.text[at + opening.len()..].find(closing);
        self.missing.extend(length.is_none().then_some(closing));
        Some(at + opening.len() + length? + closing.len())
    }

    /// A comment that shares its lines with no text. One in HTML ends a paragraph or a list, but not a table.
    pub(super) fn comment_lines(&mut self) -> Option<usize> {
        let line = self.line;
        let end = self.comment_end(line.at).filter(|_| !line.has_bullet())?;
        let last = self.line_at(end);
        if !last.text.is_empty() || !last.prefix.trim_ascii().is_empty() {
            return None;
        }
        if line.text.starts_with('<') && self.block != BlockKind::Row {
            self.block = BlockKind::Ended;
            self.replace(line.at..end, "<!---->", Undo::InCode);
        } else {
            self.replace(line.at - line.prefix.len()..self.text.len().min(last.end + 1), "", Undo::InCode);
        }
        Some(last.end)
    }

    fn comment(&mut self, at: usize) -> Option<usize> {
        let mut end = self.comment_end(at)?;
        // At the start of a line, an empty comment would make HTML of the text after it.
        let opens_line = at == self.line.at || self.stand_ins.last().is_some_and(|last| last.bytes.end == at);
        if at == self.line.at {
            end = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
        }
        let is_kept = self.text[at..].starts_with('<') && !opens_line && self.block != BlockKind::Marker;
        self.replace(at..end, if is_kept { "<!---->" } else { "" }, Undo::InCode);
        Some(end)
    }

    fn dollar(&mut self, at: usize) -> usize {
        let rest = &self.text[at + 1..];
        if at < self.math_end || rest.starts_with(char::is_whitespace) {
            return at + 1;
        }
        if rest.starts_with('$') {
            return at + 2;
        }
        let closing = rest.match_indices('$').find(|&(length, _)| !rest[..length].ends_with('\\'));
        let Some(latex) = closing.map(|(length, _)| &rest[..length]) else { return at + 1 };
        // Within braces, as in `\text{…}`, mathematics may hold more dollar signs.
        if latex.matches('{').count() == latex.matches('}').count() && !latex.contains("\n\n") {
            let bytes = at..at + latex.len() + 2;
            if is_math(self.text, &bytes) { self.math_end = bytes.end } else { self.mask(at) }
        }
        at + 1
    }

    fn bracket(&mut self, at: usize) -> usize {
        let is_double = self.text[at..].starts_with("[[");
        let start = at + 1 + usize::from(is_double);
        let label = self.text[start..].split(['[', ']']).next().unwrap_or_default();
        let rest = &self.text[start + label.len()..];
        if is_double && rest.starts_with("]](") {
            self.mask(at + 1);
            self.mask(start + label.len());
        }
        let is_defined = at == self.line.at && self.block == BlockKind::Ended;
        if !is_double && !is_defined && rest.starts_with(']') && !rest.starts_with("](") {
            self.labels.push(label);
        }
        start
    }

    fn stars(&mut self, start: usize) -> usize {
        let (before, after) = (&self.text[..start], self.text[start..].trim_start_matches('*'));
        let end = self.text.len() - after.len();
        let is_digit = |c: char| c.is_ascii_digit();
        if end - start <= 2 && before.ends_with(is_digit) && after.starts_with(is_digit) || self.multiplies(start) {
            (start..end).for_each(|at| self.mask(at));
            return end;
        }
        // Stars between punctuation and a letter open or close only towards the letter, which presumes spaces between
        // words. Beside Chinese, Japanese or Korean text, they do both.
        let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else { return end };
        let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
        let only_open = start == self.line.at || "|[(（「『【《“".contains(last);
        if [last, next].into_iter().any(|c| is_cjk(c) || is_wide_punctuation(c)) {
            if is_punctuation(last) && next.is_alphanumeric() && !only_open {
                self.join(start);
            } else if last.is_alphanumeric() && is_punctuation(next) && next != '|' {
                self.join(end);
            }
        }
        end
    }

    /// Whether the star at `at` is one of two around a factor within a word, as in `atk*mult*crit` and `攻撃*2*倍率`.
    fn multiplies(&self, at: usize) -> bool {
        let is_factor = |bytes: Range<usize>| {
            let (before, factor, after) =
                (&self.text[..bytes.start - 1], &self.text[bytes.clone()], &self.text[bytes.end + 1..]);
            let is_number = factor.contains(|c: char| c.is_ascii_digit())
                && factor.bytes().all(|byte| b"0123456789.,%".contains(&byte));
            is_number && before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
                || ends_operand(before) && starts_operand(factor) && ends_operand(factor) && starts_operand(after)
        };
        let is_edge = |c: char| c == '*' || c.is_whitespace();
        let is_star = |&edge: &usize| self.text[edge..].starts_with('*');
        let next = self.text[at + 1..].find(is_edge).map(|length| at + 1 + length).filter(is_star);
        next.is_some_and(|next| is_factor(at + 1..next))
            || self.text[..at].rfind(is_edge).filter(is_star).is_some_and(|last| is_factor(last + 1..at))
    }

    /// An `{expression}` in a heading below a `:::for`, whose `*` and `[` are no Markdown.
    fn fill(&mut self, start: usize) -> Option<usize> {
        let rest =
            self.text.get(start..self.line.end).filter(|_| self.has_repeats && self.block == BlockKind::Heading)?;
        let Some(length) = braced_length(rest.strip_prefix('{')?) else {
            self.block = BlockKind::Ended;
            return None;
        };
        let inner = &rest[1..length + 1];
        if inner.trim().is_empty() || inner.contains('`') || inner.trim_start().starts_with(['{', '#', ':', '.', '/']) {
            return Some(start + length + 2);
        }
        let marks = inner.match_indices(|c: char| c.is_ascii_punctuation() && !"{}".contains(c));
        marks.map(|(at, _)| start + 1 + at).chain([start, start + 1 + length]).for_each(|at| self.mask(at));
        Some(start + length + 2)
    }
}

/// Up to the brace that closes one before `text`. Records nest, and a label may hold a brace.
fn braced_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (1, false);
    text.bytes().position(|byte| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'{' if !is_quoted => depth += 1,
            b'}' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

fn is_latin_or_digit(c: char) -> bool {
    c.is_alphanumeric() && matches!(c, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}

pub(crate) fn ends_operand(text: &str) -> bool {
    text.ends_with(|c| is_latin_or_digit(c) || ")]%`".contains(c))
}

pub(crate) fn starts_operand(text: &str) -> bool {
    text.starts_with(|c| is_latin_or_digit(c) || "([`".contains(c))
}

pub(crate) fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{ff66}'..='\u{ff9f}')
}

pub(crate) fn is_wide_punctuation(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{303f}' | '・' | '\u{fe30}'..='\u{fe6f}' | '\u{ff01}'..='\u{ff65}')
        && !c.is_alphanumeric()
}

/// `bytes` includes both dollar signs.
fn is_math(text: &str, bytes: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let latex = text[bytes.clone()].trim_matches('$');
    if let Some(quoted) = latex.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        return !quoted.contains('`') && !quoted.starts_with("= ");
    }
    let touches_word = text[..bytes.start].ends_with(is_word) || text[bytes.end..].starts_with(is_word);
    let has_markdown = latex.contains('`') || latex.contains("](");
    let is_prose = |word: &str| word.len() >= 2 && word.chars().all(|c| c.is_ascii_lowercase());
    let is_price = latex.starts_with(|c: char| c.is_ascii_digit())
        && !latex.contains(['\\', '^', '=', '+'])
        && latex.split_whitespace().any(is_prose);
    !latex.ends_with(char::is_whitespace) && !touches_word && !has_markdown && !is_price
}
