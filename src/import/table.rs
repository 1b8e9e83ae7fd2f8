//! A table as Markdown if that can say it, as its contents if it only arranges them, and else as HTML.

use super::inline::Notation;
use super::markdown::PageWriter;
use super::passage::PassageKind::*;
use super::passage::{OldPassage, PassageKind, any, bold};

pub(super) struct OldCell<'p> {
    pub(super) contents: &'p [OldPassage],
    pub(super) is_header: bool,
    columns: usize,
    pub(super) rows: usize,
}

impl OldCell<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.contents.iter().all(OldPassage::is_blank)
    }

    /// Many templates make a header with bold type alone.
    pub(super) fn is_heading(&self) -> bool {
        self.is_header || !self.is_blank() && self.contents.iter().all(|it| it.is_blank() || it.kind == Style("b"))
    }

    pub(super) fn has(&self, fits: &dyn Fn(&PassageKind) -> bool) -> bool {
        any(self.contents, fits)
    }

    /// For a place where only bold type can tell a header.
    fn as_text(&self) -> Vec<OldPassage> {
        let is_line = !self.has(&|kind| kind.is_block() && !matches!(kind, Group(_)));
        if self.is_header && is_line { vec![bold(self.contents)] } else { self.contents.to_vec() }
    }
}

/// The cells of each row that has any.
pub(super) fn rows(table: &[OldPassage]) -> Vec<Vec<OldCell<'_>>> {
    fn cell(OldPassage { kind, children }: &OldPassage) -> Option<OldCell<'_>> {
        let Cell { is_header, columns, rows } = *kind else { return None };
        Some(OldCell { contents: children, is_header, columns, rows })
    }
    let rows = table.iter().filter(|row| row.kind == Row);
    let mut found: Vec<Vec<_>> = rows.map(|row| row.children.iter().filter_map(cell).collect()).collect();
    if found.iter().flatten().all(|cell| cell.rows == 1) {
        found.retain(|row| !row.iter().all(OldCell::is_blank));
    }
    found
}

/// What a table holds beside its rows.
pub(super) fn caption(table: &[OldPassage]) -> Vec<OldPassage> {
    table.iter().filter(|passage| passage.kind != Row).cloned().collect()
}

fn is_too_large_for_a_line(kind: &PassageKind) -> bool {
    matches!(kind, Table(_) | Fence { .. } | Heading { .. } | Tab(_) | Aside(_) | Infobox(_))
}

impl PageWriter<'_> {
    pub(super) fn table(&mut self, table: &[OldPassage]) -> Vec<String> {
        let (mut blocks, mut all) = (self.paragraphs(&[bold(&caption(table))]), rows(table));
        let cells = || all.iter().flatten();
        let is_layout = cells().filter(|cell| !cell.is_blank()).count() <= 1
            || cells().any(|cell| cell.has(&|kind| matches!(kind, Heading { .. })))
            || (all.len() == 1 || !cells().any(|cell| cell.is_header))
                && cells().any(|it| it.has(&is_too_large_for_a_line));
        // A cell may claim more columns than there are.
        let width = all.iter().filter(|row| row.len() > 1).map(|row| row.iter().map(|it| it.columns).sum()).max();
        all.iter_mut().flatten().for_each(|cell| cell.columns = cell.columns.min(width.unwrap_or(1)));

        // A row that spans the top or the bottom is a title or a remark.
        let has_tall_cells = all.iter().flatten().any(|cell| cell.rows > 1);
        let is_wide = |cell: &OldCell| Some(cell.columns) == width || !has_tall_cells;
        let spans = |row: &&Vec<OldCell>| matches!(&row[..], [cell] if cell.rows == 1 && is_wide(cell));
        let start = if is_layout || width.is_none() { all.len() } else { all.iter().take_while(spans).count() };
        let end = all.len() - all[start..].iter().rev().take_while(spans).count();
        blocks.extend(all[..start].iter().flatten().flat_map(|cell| self.blocks(&cell.as_text())));
        let needs_html = |cell: &OldCell| cell.columns > 1 || cell.rows > 1 || cell.has(&is_too_large_for_a_line);
        match &all[start..end] {
            [] => {}
            rows if rows.iter().flatten().any(needs_html) => blocks.push(self.html_table(rows)),
            rows => blocks.push(self.markdown_table(rows)),
        }
        blocks.extend(all[end..].iter().flatten().flat_map(|cell| self.blocks(&cell.as_text())));
        blocks
    }

    fn markdown_table(&mut self, rows: &[Vec<OldCell>]) -> String {
        let width = rows.iter().map(Vec::len).max().unwrap_or(1);
        let is_head = |row: &Vec<OldCell>| row.iter().all(|cell| cell.is_heading() || cell.is_blank());
        let has_header = rows[0].iter().all(|cell| cell.is_header) || is_head(&rows[0]) && !rows.iter().all(is_head);
        let mut lines = Vec::from_iter((!has_header).then(|| "| ".repeat(width) + "|"));
        for row in rows {
            let mut line = String::new();
            for cell in row {
                let contents = if lines.is_empty() { cell.contents.to_vec() } else { cell.as_text() };
                line += &format!("| {} ", self.lines(&contents, Notation::Markdown).join("<br>").replace('|', "\\|"));
            }
            lines.push(line + &"| ".repeat(width - row.len()) + "|");
        }
        lines.insert(1, "|---".repeat(width) + "|");
        lines.join("\n")
    }

    /// A row is a line, without the end tags that HTML implies.
    fn html_table(&mut self, rows: &[Vec<OldCell>]) -> String {
        let mut html = String::from("<table>");
        for row in rows {
            html += if html.ends_with('\n') { "<tr>" } else { "\n<tr>" };
            for cell in row {
                let span = |key, count| if count > 1 { format!(" {key}={count}") } else { String::new() };
                let name = if cell.is_header { "th" } else { "td" };
                html += &format!("<{name}{}{}>", span("colspan", cell.columns), span("rowspan", cell.rows));
                let is_sound = |file: &str| !crate::wiki::path::is_picture(file);
                let needs_markdown = |kind: &PassageKind| match kind {
                    Image { file, .. } => is_sound(file),
                    _ => matches!(kind, Math { .. } | NoteMark(_) | Notes(_)) || is_too_large_for_a_line(kind),
                };
                html += &match cell.has(&needs_markdown) {
                    true => format!("\n\n{}\n\n", self.text(cell.contents)),
                    false => self.lines(cell.contents, Notation::Html).join("<br>"),
                };
            }
        }
        format!("{html}{}</table>", if html.ends_with('\n') { "" } else { "\n" })
    }
}
