//! Markdown for the summary of a workflow's run.

/// GitHub drops a step's summary of more than 1 MiB whole, and one step may add two tables to it.
pub(super) const MOST_BYTES: usize = 500_000;
const LONGEST_CELL: usize = 300;

/// In a code span, a stranger's label cannot become a link, an image or a mention.
pub(super) fn code(text: &str) -> String {
    let cut = text.chars().take(LONGEST_CELL).chain(text.chars().nth(LONGEST_CELL).map(|_| '…'));
    let text: String = cut.map(|character| if character.is_control() { ' ' } else { character }).collect();
    // A backslash before a bar would undo the bar's own escape.
    let text = text.replace("\\|", "\\ |").replace('|', "\\|");
    match text.split(|character| character != '`').map(str::len).max() {
        Some(ticks @ 1..) => format!("{0} {text} {0}", "`".repeat(ticks + 1)),
        _ if text.is_empty() => text,
        _ => format!("`{text}`"),
    }
}
