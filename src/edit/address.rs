//! Where the address of a link is written, and the ways to write another.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::{Excerpt, Span};
use crate::wiki::links::{self, LinkedPlace, WrittenLink};
use crate::wiki::path::{file_name, folder_of, normal, stem, within};
use crate::wiki::{Config, PageFile, is_markdown};

/// What would end an address, or mean something in one, in Markdown or in HTML.
const RESERVED: &AsciiSet = &{
    let (mut set, mut marks) = (CONTROLS.add(b' '), b"\"#%&'():<>?[\\]`|".as_slice());
    while let [mark, rest @ ..] = marks {
        (set, marks) = (set.add(*mark), rest);
    }
    set
};

/// The link's target, where it stands in `text`. For `[text][label]` that is each definition with this address.
pub(super) fn written(file: &PageFile, text: &str, link: &WrittenLink) -> Vec<Excerpt> {
    let bytes = |span: Span| &text[span.start as usize..span.end as usize];
    let after = |span: Span, start: Option<usize>| {
        let start = start.unwrap_or(0);
        Excerpt::locate(span.file, span.start as usize + start, &bytes(span)[start..], &link.target)
    };
    let whole = bytes(link.span);
    if whole.trim_start_matches('!').starts_with("[[") && whole.ends_with("]]") {
        // GitHub's wiki has the text first, and it may be the same words.
        let is_last = |bar: &usize| whole[bar + 1..whole.len() - 2].trim() == link.target;
        let is_first = whole.trim_start_matches(['!', '[']).split('|').next().map(str::trim) == Some(&link.target);
        vec![after(link.span, whole.find('|').filter(is_last).filter(|_| !is_first))]
    } else if whole.starts_with(['[', '!']) && whole.ends_with(']') {
        let definitions = file.document.tree.link_definitions.iter().filter(|(target, _)| *target == link.target);
        definitions.map(|&(_, span)| after(span, bytes(span).find("]:"))).collect()
    } else if let Some(start) = in_component(text, link).filter(|_| !whole.starts_with(['[', '!'])) {
        vec![Excerpt::new(link.span.file, start, &link.target)]
    } else {
        vec![after(link.span, whole.rfind("](").or_else(|| whole.find(['"', '\''])))]
    }
}

/// MDX's tags are rewritten before they are read, so the span of a link in one only tells the tag. The target stands in
/// quotes there, or in the `import` that the tag names.
fn in_component(text: &str, link: &WrittenLink) -> Option<usize> {
    let (start, target) = (link.span.start as usize, &*link.target);
    if text.get(start..link.span.end as usize).is_some_and(|whole| whole.contains(target)) {
        return None;
    }
    let is_quoted = |&at: &usize| {
        let before = text[..at].trim_end_matches("@site");
        ['"', '\''].into_iter().any(|quote| before.ends_with(quote) && text[at + target.len()..].starts_with(quote))
    };
    let tag = text[..text.ceil_char_boundary(start + 1)].rfind('<')?;
    let in_tag = |&at: &usize| at > tag && !text[tag + 1..at].contains('<');
    let in_import = |&at: &usize| text[..at].rsplit('\n').next().is_some_and(|line| line.starts_with("import "));
    let quoted = || text.match_indices(target).map(|(at, _)| at).filter(is_quoted);
    quoted().find(in_tag).or_else(|| quoted().find(in_import))
}

/// A path as it stands in an address.
pub(super) fn encode(path: &str) -> String {
    let letter = |c: char| match c.is_ascii() {
        true => utf8_percent_encode(c.encode_utf8(&mut [0; 4]), RESERVED).to_string(),
        false => c.to_string(),
    };
    path.chars().map(letter).collect()
}

pub(super) fn decode(path: &str) -> String {
    crate::wiki::decode::composed(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

/// The path under `content/` that a path written in the file at `from` spells out. One outside starts with `../`.
pub(super) fn spelled_out(from: &str, written: &str) -> String {
    let path = if written.starts_with('/') { decode(written) } else { within(folder_of(from), &decode(written)) };
    // Folders above `content/` have no name here, and none within it has this one.
    let above = "\0/".repeat(path.matches("..").count());
    let normal = normal(&format!("{above}{path}")).unwrap_or_default() + "/";
    let climbed = above.matches('\0').count() - normal.matches('\0').count();
    ("../".repeat(climbed) + normal.trim_start_matches(['\0', '/'])).trim_end_matches('/').to_owned()
}

/// The way from the file at `from` to `to`, as an author would write it.
pub(crate) fn relative_address(from: &str, to: &str) -> String {
    in_style("", from, to)
}

/// The same, which starts as `written` does.
pub(super) fn in_style(written: &str, from: &str, to: &str) -> String {
    let path = if written.starts_with('/') { format!("/{to}") } else { decode(&links::relative(from, to)) };
    let has_dot = path.is_empty() || written.starts_with("./") && !path.starts_with("../");
    let slash = if written.ends_with('/') && !path.is_empty() && !path.ends_with('/') { "/" } else { "" };
    [if has_dot { "./" } else { "" }, &encode(&path), slash].concat()
}

/// Paths that may lead from `file` to `place`, those most like `written` first.
pub(super) fn spellings(
    config: &Config,
    file: &PageFile,
    (written, has_double_brackets): (&str, bool),
    place: &LinkedPlace,
) -> Vec<String> {
    let source = place.row.as_ref().map_or_else(|| place.path.clone(), |row| within(folder_of(&place.path), row));
    let shared = config.languages.split(&source).1.into_owned();
    let (is_page, has_extension) = (is_markdown(&source), stem(written) != written);
    if has_double_brackets {
        let path = if is_page && !is_markdown(written) { stem(&shared) } else { &shared };
        let name = (!written.contains('/')).then(|| file_name(path).to_owned());
        let inner = (!written.starts_with('/')).then(|| path.to_owned());
        return name.into_iter().chain(inner).chain([format!("/{path}"), format!("/{source}")]).collect();
    }
    let forms = |path: &str| {
        let (index, page) = (within(folder_of(path), "index.html"), format!("{}.html", stem(path)));
        let labelled = place.version.as_ref().map(|label| page.replacen('/', &format!("@{label}/"), 1));
        let alike = match has_extension {
            _ if !is_page || is_markdown(written) => Vec::new(),
            true => vec![index, page],
            false => vec![format!("{}/", folder_of(path)).trim_start_matches('/').to_owned(), stem(path).to_owned()],
        };
        alike.into_iter().chain([path.to_owned()]).chain(labelled)
    };
    let of_shared = forms(&shared).map(|to| in_style(written, &file.shared_path, &to));
    of_shared.chain(forms(&source).map(|to| in_style(written, &file.path, &to))).collect()
}
