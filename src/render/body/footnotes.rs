//! The markup of footnotes. Their numbers and arrows stay out of the page's plain text.

use super::writer::BodyWriter;
use crate::wiki::markdown::{Element, note_id, reference_id};
use crate::wiki::text::escape;

pub(super) fn reference(number: usize, nth: usize, writer: &mut BodyWriter) {
    let (note, id) = (note_id(number), reference_id(number, nth));
    writer.html().push_str(&format!("<sup class=\"footnote-ref\"><a href=\"#{note}\" id=\"{id}\">{number}</a></sup>"));
}

/// The list at the foot stays open up to the end of the page.
pub(super) fn start(number: usize, nth: usize, is_at_foot: bool, writer: &mut BodyWriter) {
    if nth == 1 && is_at_foot {
        let label = writer.words.get("page.footnotes").to_owned();
        writer.open(&Element::new("section").with("class", "footnotes").with("aria-label", label), None);
    }
    if nth == 1 {
        writer.open(&Element::new("ol"), None);
    }
    let item = Element::new("li").with("id", note_id(number));
    writer.open(&if nth == number { item } else { item.with("value", number.to_string()) }, None);
}

/// The links back to the text stand within the note's last paragraph, if it ends with one.
pub(super) fn end(number: usize, references: usize, writer: &mut BodyWriter) {
    let label = escape(writer.words.get("page.footnote_back"));
    let link = |nth| {
        let id = reference_id(number, nth);
        format!(" <a class=\"footnote-back\" aria-label=\"{label}\" href=\"#{id}\">↩\u{fe0e}</a>")
    };
    let html = writer.html();
    html.insert_str(
        html.strip_suffix("</p>").map_or(html.len(), str::len),
        &(1..=references).map(link).collect::<String>(),
    );
    writer.close();
}
