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

/// Follows `.` and `..`, unless that leads above the start.
pub(super) fn normal(path: &str) -> Option<String> {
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
