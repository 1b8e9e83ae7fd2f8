//! Where a file's text takes one more alias.

use std::ops::Range;

use super::FrontMatter;
use super::fence::Fenced;
use super::fields::{self, Keys};
use super::value::{Kind, Placed, Value};
use crate::diagnostic::FileId;

/// The bytes to replace, and their new text. Front matter of an unusual form gives nothing.
pub(crate) fn new_alias(text: &str, alias: &str) -> Option<(Range<usize>, String)> {
    let read = |text: &str| {
        let mut mistakes = Vec::new();
        let (front, body_start) = FrontMatter::parse(FileId::default(), text, &mut mistakes);
        mistakes.is_empty().then(|| (Vec::from_iter(front.names.iter().map(|name| name.text().to_owned())), body_start))
    };
    let ((mut names, body_start), quoted) = (read(text)?, serde_json::to_string(alias).ok()?);
    let (bytes, new) = match Fenced::find(text).filter(|_| body_start > 0) {
        None => (0..0, format!("---\naliases: [{quoted}]\n---\n")),
        Some(Fenced { fence, inside, .. }) => {
            let (bytes, new) = within_block(&text[inside.clone()], fence == "+++", &quoted)?;
            (inside.start + bytes.start..inside.start + bytes.end, new)
        }
    };
    names.push(alias.to_owned());
    (read(&[&text[..bytes.start], &new, &text[bytes.end..]].concat())?.0 == names).then_some((bytes, new))
}

fn within_block(block: &str, is_toml: bool, quoted: &str) -> Option<(Range<usize>, String)> {
    fn aliases<V: Placed>(keys: Keys<V>) -> Value {
        keys.fields.aliases.into()
    }
    let file = FileId::default();
    let value =
        if is_toml { fields::toml(file, block, 0).map(aliases) } else { fields::yaml(file, block, 0).map(aliases) };
    let (value, insert) = (value.ok()?, |at: usize, text: String| Some((at..at, text)));
    match &value.kind {
        // At the end it could fall within a table.
        Kind::Absent if is_toml => insert(0, format!("aliases = [{quoted}]\n")),
        Kind::Absent => insert(block.len(), format!("aliases: [{quoted}]\n")),
        Kind::List(items) => {
            let Some(Range { start, end }) = items.last().map(|last| last.bytes.clone()) else {
                return insert(value.bytes.start + block.get(value.bytes.start..)?.find('[')? + 1, quoted.to_owned());
            };
            match block.get(..start)?.rsplit('\n').next().filter(|before| before.trim() == "-") {
                Some(dash) => insert(end + block.get(end..)?.find('\n')?, format!("\n{dash}{quoted}")),
                None => insert(end, format!(", {quoted}")),
            }
        }
        _ if value.text(block) == Some("") => {
            let key = block.lines().find(|line| line.trim_end().eq_ignore_ascii_case("aliases:"))?.trim_end();
            insert(key.as_ptr().addr() - block.as_ptr().addr() + key.len(), format!(" [{quoted}]"))
        }
        _ => Some((value.bytes.clone(), format!("[{}, {quoted}]", serde_json::to_string(value.text(block)?).ok()?))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_joins_front_matter_of_each_usual_form() {
        for (before, after) in [
            ("# T\n", "---\naliases: [\"/a\"]\n---\n# T\n"),
            ("---\n\nText\n", "---\naliases: [\"/a\"]\n---\n---\n\nText\n"),
            ("---\ntitle: T # c\n---\n", "---\ntitle: T # c\naliases: [\"/a\"]\n---\n"),
            ("---\naliases:\ntitle: T\n---\n", "---\naliases: [\"/a\"]\ntitle: T\n---\n"),
            ("---\naliases: [] # c\n---\n", "---\naliases: [\"/a\"] # c\n---\n"),
            ("---\nAliases: É, b\n---\n", "---\nAliases: [\"É, b\", \"/a\"]\n---\n"),
            ("---\naliases: [é, 'b']\n---\n", "---\naliases: [é, 'b', \"/a\"]\n---\n"),
            ("---\naliases:\n  - \"b\" # c\nx: 1\n---\n", "---\naliases:\n  - \"b\" # c\n  - \"/a\"\nx: 1\n---\n"),
            ("+++\n[extra]\nx = 1\n+++\n", "+++\naliases = [\"/a\"]\n[extra]\nx = 1\n+++\n"),
            ("+++\naliases = [\n  'b',\n]\n+++\n", "+++\naliases = [\n  'b', \"/a\",\n]\n+++\n"),
        ] {
            let ((bytes, new), mut text) = (new_alias(before, "/a").expect(before), before.to_owned());
            text.replace_range(bytes, &new);
            assert_eq!(text, after);
        }
        assert_eq!(new_alias("---\n{title: T}\n---\n", "/a"), None);
    }
}
