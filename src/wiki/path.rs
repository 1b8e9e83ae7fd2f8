//! Paths within a wiki or a site, which have `/` between their folders on every system.

/// The folder is empty at the top.
pub(crate) fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(crate) fn folder_of(path: &str) -> &str {
    folder_and_name(path).0
}

pub(crate) fn file_name(path: &str) -> &str {
    folder_and_name(path).1
}

/// The path or name without its extension.
pub(crate) fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

pub(crate) fn is_picture(path: &str) -> bool {
    mime_guess::from_path(path).first().is_some_and(|kind| kind.type_() == "image")
}

pub(crate) fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// What follows `start` in a path that is `start`, or lies within that folder: nothing, or `/` and more.
pub(crate) fn below<'p>(path: &'p str, start: &str) -> Option<&'p str> {
    path.strip_prefix(start).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Without the numbers that only order pages and folders: `01-basics/02-combat`. A date or a version is a name.
pub(crate) fn unnumbered(path: &str) -> String {
    let name = |part| {
        let rest = str::trim_start_matches(part, char::is_numeric);
        let name = rest.trim_start().strip_prefix(['-', '_', '.'])?.trim_start_matches(['-', '_', '.', ' ']);
        let is_date = rest.chars().nth(1).is_some_and(char::is_numeric);
        Some(name).filter(|name| rest.len() < part.len() && !name.is_empty() && !is_date)
    };
    path.split('/').map(|part| name(part).unwrap_or(part)).collect::<Vec<_>>().join("/")
}

/// Follows `.` and `..`, unless that leads above the start.
pub(crate) fn normal(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
