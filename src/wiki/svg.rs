//! SVG and other XML files, which a browser runs as documents, without their scripts.

use std::collections::HashSet;
use std::ops::Range;

use roxmltree::{Attribute, Document, Node, ParsingOptions};

use super::text::escape;
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};

const XHTML: &str = "http://www.w3.org/1999/xhtml";
/// What diagram editors put into `foreignObject` to set their labels.
const TEXT_ELEMENTS: &str = "a b big br code div em font h1 h2 h3 h4 h5 h6 hr i img li ol p pre s small span strike \
                             strong style sub sup table tbody td th thead tr u ul";
/// Every element has to look through them all.
const MOST_PREFIXES: usize = 50;
const DEEPEST: usize = 256;
/// Also bounds how deep the parser recurses.
const MOST_NODES: u32 = 100_000;

pub(super) fn is_xml(extension: &str) -> bool {
    let types = mime_guess::from_ext(extension);
    types.iter().any(|kind| kind.subtype() == "xml" || kind.suffix().is_some_and(|suffix| suffix == "xml"))
}

/// Compressed, archived or server-side forms of what a browser runs.
pub(super) fn cannot_be_cleaned(extension: &str) -> bool {
    matches!(extension, "svgz" | "mht" | "mhtml")
        || mime_guess::from_ext(extension).iter().any(|kind| kind == "text/html")
}

pub(super) fn clean(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<String, Diagnostic> {
    let refuse = |at: usize, why: String| {
        Diagnostic::error(Span::new(file, at..at), format!("cannot check this file for scripts: {why}"))
    };
    if let Some((at, _)) = text.match_indices("<!ENTITY").find(|&(at, _)| !is_plain_entity(&text[at + 1..])) {
        return Err(refuse(at, "an entity must be a short text in double quotes".into()));
    }
    let mut prefixes = HashSet::new();
    for (at, _) in text.match_indices("xmlns:") {
        prefixes.insert(text[at + "xmlns:".len()..].split(['=', ':']).next());
        if prefixes.len() > MOST_PREFIXES {
            return Err(refuse(at, format!("it declares more than {MOST_PREFIXES} namespaces")));
        }
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        refuse(text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum(), error.to_string())
    })?;
    if let Some(deep) = document.descendants().find(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return Err(refuse(deep.range().start, format!("it nests deeper than {DEEPEST} elements")));
    }
    let mut writer = Writer { out: String::new(), dropped: Vec::new() };
    writer.node(document.root());
    // A browser would apply a list of default attributes, or another encoding, and the check did not.
    let declaration = text.split_once("?>").map_or("", |(first, _)| first).to_ascii_lowercase().replace('\'', "\"");
    let recoded = declaration.matches("encoding").count() != declaration.matches("encoding=\"utf-8\"").count();
    let as_checked = writer.dropped.is_empty() && !recoded && !text.contains("<!ATTLIST") && !text.contains("<!ENTITY");
    diagnostics.extend(writer.dropped.into_iter().map(|(bytes, name)| {
        Diagnostic::warning(
            Span::new(file, bytes),
            format!("`{}` could run a script, so it is dropped", abridge(&name)),
        )
    }));
    Ok(if as_checked { text.to_owned() } else { writer.out })
}

/// Drawing programs name their namespaces by entities. Long or nested ones only serve to fill memory.
fn is_plain_entity(rest: &str) -> bool {
    let declaration = rest.split('>').next().unwrap_or_default();
    declaration.len() <= 120 && declaration.matches('"').count() == 2 && !declaration.contains(['&', '<', '\''])
}

struct Writer {
    out: String,
    dropped: Vec<(Range<usize>, String)>,
}

impl Writer {
    fn node(&mut self, node: Node) {
        if node.is_root() {
            node.children().for_each(|child| self.node(child));
        } else if let Some(instruction) = node.pi().filter(|instruction| instruction.target.starts_with("xml")) {
            self.dropped.push((node.range(), format!("<?{}?>", instruction.target)));
        } else if node.is_text() {
            self.text(node.text().unwrap_or_default());
        } else if node.is_element() && is_active_element(node) {
            self.dropped.push((node.range(), format!("<{}>", node.tag_name().name())));
        } else if node.is_element() {
            self.element(node);
        }
    }

    fn element(&mut self, node: Node) {
        let written = &node.document().input_text()[node.range().start + 1..];
        let name = written.split([' ', '\t', '\n', '/', '>']).next().unwrap_or_default();
        self.out.extend(["<", name]);
        let inherited = |namespace| node.parent().is_some_and(|parent| parent.namespaces().any(|it| it == namespace));
        for namespace in node.namespaces().filter(|&namespace| !inherited(namespace)) {
            self.attribute(
                &namespace.name().map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}")),
                namespace.uri(),
            );
        }
        for attribute in node.attributes() {
            if is_active_attribute(&attribute) {
                self.dropped.push((attribute.range(), attribute.name().to_owned()));
            } else {
                let written = &node.document().input_text()[attribute.range()];
                self.attribute(written.split('=').next().unwrap_or_default().trim(), attribute.value());
            }
        }
        self.out.push('>');
        node.children().for_each(|child| self.node(child));
        self.out.extend(["</", name, ">"]);
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        self.text(value);
        self.out.push('"');
    }

    fn text(&mut self, text: &str) {
        self.out += &escape(text);
    }
}

fn is_active_element(node: Node) -> bool {
    let name = node.tag_name().name();
    let animated = node.attribute("attributeName").map(|target| target.trim().to_ascii_lowercase());
    ["script", "handler", "listener", "iframe"].iter().any(|active| name.eq_ignore_ascii_case(active))
        || node.tag_name().namespace() == Some(XHTML) && !TEXT_ELEMENTS.split(' ').any(|allowed| allowed == name)
        || animated.is_some_and(|target| target.starts_with("on") || target.ends_with("href"))
}

fn is_active_attribute(attribute: &Attribute) -> bool {
    let name = attribute.name().to_ascii_lowercase();
    // Browsers skip spaces and control characters in a scheme.
    let value = attribute.value().replace(|c: char| c <= ' ', "").to_ascii_lowercase();
    let is_picture =
        ["png", "jpeg", "jpg", "gif", "webp"].iter().any(|kind| value.starts_with(&format!("data:image/{kind}")));
    name.starts_with("on")
        || value.starts_with("javascript:")
        || value.starts_with("vbscript:")
        || matches!(name.as_str(), "href" | "base") && value.starts_with("data:") && !is_picture
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPEN: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">"#;

    fn cleaned(text: &str) -> (String, usize) {
        let mut diagnostics = Vec::new();
        (clean(FileId(0), text, &mut diagnostics).unwrap(), diagnostics.len())
    }

    #[test]
    fn a_plain_drawing_is_published_as_it_is() {
        let text = format!("<?xml version='1.0' encoding='UTF-8'?><!-- mine -->{OPEN}<path d='M0 0'/></svg>\n");
        assert_eq!(cleaned(&text), (text, 0));
    }

    #[test]
    fn scripts_go_and_the_drawing_stays() {
        for active in [
            "<script>f()</script>",
            "<set attributeName='x:href' to='javascript:f()'/>",
            "<h:embed xmlns:h='http://www.w3.org/1999/xhtml'/>",
        ] {
            let text =
                format!("{OPEN}{active}<a x:href=' java&#9;script:f()' onclick='f()' x:title='&lt;'>A</a></svg>");
            assert_eq!(cleaned(&text), (format!("{OPEN}<a x:title=\"&lt;\">A</a></svg>"), 3));
        }
    }

    #[test]
    fn a_document_type_adds_nothing_unseen() {
        let text = format!("<!DOCTYPE svg [<!ATTLIST svg onload CDATA 'f()'><!ENTITY a \"b\">]>{OPEN}&a;</svg>");
        assert_eq!(cleaned(&text).0, format!("{OPEN}b</svg>"));
        assert!(clean(FileId(0), "<!DOCTYPE a [<!ENTITY a \"&b;&b;\">]><a/>", &mut Vec::new()).is_err());
    }
}
