//! Text for a terminal or a CI log, which a wiki's own text must not steer.

/// Without control characters, and without what a workflow's runner would take for a command.
pub(crate) fn printable(text: &str) -> String {
    without_commands(&text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}"))
}

/// For a name or a cell, whose line break must not start a line of the report.
pub(crate) fn printable_line(text: &str) -> String {
    printable(&text.replace('\n', "␊"))
}

/// GitHub obeys a line that starts with `::`, after any spaces, and `##[` anywhere in a line.
pub(crate) fn without_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // The runner's comparison skips invisible characters.
        if line.chars().filter(|c| c.is_ascii_graphic() || c.is_alphanumeric()).take(2).eq([':', ':']) {
            let indent = line.len() - line.trim_start_matches(' ').len();
            safe.extend([&line[..indent], "\\", &line[indent..]]);
        } else {
            safe.push_str(line);
        }
    }
    safe.replace("##[", "## [")
}

/// The same JSON, spelled without `##[`. None of its lines starts with a colon.
pub(crate) fn printable_json(json: &str) -> String {
    json.replace("##[", "##\\u005b")
}
