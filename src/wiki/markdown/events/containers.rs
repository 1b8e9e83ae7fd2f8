//! Opens and closes the sections and asides that markers stand for.

use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::wiki::markdown::builder::{DEEPEST_NESTING, Holds, Opened, TreeBuilder, add};
use crate::wiki::markdown::scan::markers::{Aside, Extent, Fold, Marker, MarkerKind, Title};
use crate::wiki::markdown::{ASIDE_KIND, Element, Piece, Section, SectionKind};

#[derive(Default)]
pub(super) struct Containers {
    /// What `:::` has opened and not yet closed, the innermost last.
    open: Vec<Container>,
    has_opened: bool,
}

struct Container {
    opened: Opened,
    colons: usize,
    span: Span,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    If(usize),
    Else,
    For,
    Aside,
}

/// An aside whose title is still being read.
pub(super) struct OpenAside {
    pub(super) aside: Opened,
    pub(super) title: Option<Opened>,
}

impl Containers {
    pub(super) fn mark(&mut self, marker: &Marker, builder: &mut TreeBuilder) -> Option<OpenAside> {
        self.drop_closed(builder);
        let (opened, role) = match &marker.kind {
            MarkerKind::If(header) => open_section(SectionKind::If, header, marker.span, builder),
            MarkerKind::For(header) => open_section(SectionKind::For, header, marker.span, builder),
            MarkerKind::Else(rest) => (self.otherwise(rest, marker.span, builder)?, Role::Else),
            MarkerKind::End => {
                self.end(marker, builder);
                return None;
            }
            MarkerKind::Aside(aside, extent) => {
                let open = open_aside(aside, *extent, marker.span, builder);
                if marker.colons > 0 {
                    self.check_kind(aside, marker.span, builder);
                }
                if *extent == Extent::Colons {
                    self.push(open.aside, Role::Aside, marker);
                }
                return Some(open);
            }
        };
        self.push(opened, role, marker);
        None
    }

    fn push(&mut self, opened: Opened, role: Role, marker: &Marker) {
        self.has_opened = true;
        // Deeper nesting has its own error.
        if self.open.len() < DEEPEST_NESTING {
            self.open.push(Container { opened, colons: marker.colons, span: marker.span, role });
        }
    }

    /// Reports what is still open at the end of the page.
    pub(super) fn finish(&mut self, builder: &mut TreeBuilder) {
        builder.diagnostics.extend(self.open.drain(..).map(|container| container.unclosed()));
    }

    /// A list item or a quote closes what it holds.
    fn drop_closed(&mut self, builder: &mut TreeBuilder) {
        while let Some(container) = self.open.pop_if(|container| !builder.is_open(container.opened)) {
            builder.diagnostics.push(container.unclosed());
        }
    }

    fn otherwise(&mut self, rest: &Excerpt, span: Span, builder: &mut TreeBuilder) -> Option<Opened> {
        if !rest.text().is_empty() {
            builder.refuse(rest.whole(), "nothing may follow `:::else`", ELSE_IF);
        }
        let Some(&Container { role: Role::If(section), opened, .. }) = self.open.last() else {
            let error = Diagnostic::error(span, "this `:::else` belongs to no `:::if`");
            builder.diagnostics.push(match self.open.last() {
                Some(Container { role: Role::Else, span, .. }) => error.related(*span, "the `:::if` has one already"),
                Some(container) => error.related(container.span, "this is still open"),
                None => error,
            });
            return None;
        };
        self.open.pop();
        builder.close(opened);
        builder.outline.sections[section].otherwise = Some(builder.place());
        Some(open_branch(section, span, builder))
    }

    /// A line of colons closes the innermost that was opened with as many, or else the innermost of all.
    /// Colons that close nothing stay text. On a page that opens nothing with them, they are an ornament.
    fn end(&mut self, &Marker { colons, span, .. }: &Marker, builder: &mut TreeBuilder) {
        if self.open.is_empty() && colons > 0 {
            let warning = || Diagnostic::warning(span, "this `:::` closes nothing, and shows as text");
            builder.diagnostics.extend(self.has_opened.then(warning));
            return builder.leaf(Element::new("p"), &":".repeat(colons), span);
        }
        let same = self.open.iter().rposition(|container| container.colons == colons);
        let mut closed = self.open.drain(same.unwrap_or(self.open.len().saturating_sub(1))..);
        if let Some(outer) = closed.next() {
            builder.close(outer.opened);
        }
        builder.diagnostics.extend(closed.map(|inner| inner.unclosed()));
    }

    /// As asides, the words of other template languages would show what was meant to be hidden.
    fn check_kind(&self, Aside { kind, is_slip, .. }: &Aside, span: Span, builder: &mut TreeBuilder) {
        let help = match kind.as_str() {
            "elif" | "elsif" | "elseif" | "else-if" => ELSE_IF,
            "end" | "endif" | "endfor" => "a line with only `:::` ends a section",
            "unless" => "write `:::if !(condition)`",
            _ if *is_slip => "did you mean `:::if`?",
            _ => return,
        };
        if kind == "unless" || *is_slip || self.open.iter().any(|container| container.role != Role::Aside) {
            builder.refuse(span, format!("there is no `:::{}`", abridge(kind)), help);
        }
    }
}

const ELSE_IF: &str = "for another condition, put an `:::if` on the line below `:::else`, and close each with `:::`";

impl Container {
    fn unclosed(&self) -> Diagnostic {
        let diagnostic = match self.role {
            Role::If(_) | Role::Else | Role::For => Diagnostic::error(self.span, "this section is not closed"),
            Role::Aside => Diagnostic::warning(self.span, "this aside is not closed, and takes in all that follows"),
        };
        let marks = if self.colons == 0 { "its first marks" } else { "`:::`" };
        diagnostic.help(format!("end it with a line that has only {marks}, indented as this one is"))
    }
}

fn open_section(kind: SectionKind, header: &Excerpt, span: Span, builder: &mut TreeBuilder) -> (Opened, Role) {
    let section =
        Section { kind, header: header.clone(), parent: builder.section(), span, pieces: 0..0, otherwise: None };
    let number = add(&mut builder.outline.sections, section) as usize;
    let opened = open_branch(number, span, builder);
    builder.outline.sections[number].pieces = opened.0..opened.0;
    (opened, if kind == SectionKind::If { Role::If(number) } else { Role::For })
}

fn open_branch(section: usize, span: Span, builder: &mut TreeBuilder) -> Opened {
    builder.open_piece("", Piece::Section(section as u32), Holds::Branch(section), span)
}

fn open_aside(aside: &Aside, extent: Extent, span: Span, builder: &mut TreeBuilder) -> OpenAside {
    let (class, title_class) = match extent {
        Extent::Tab => ("tab", "tab-title"),
        Extent::Colons | Extent::Indented | Extent::Quote | Extent::Line => (class_of(&aside.kind), "alert-title"),
    };
    let (element, title) = match aside.fold {
        Fold::Never => (Element::new("div"), "p"),
        Fold::Closed => (Element::new("details"), "summary"),
        Fold::Open => (Element::new("details").with("open", ""), "summary"),
    };
    let element =
        if aside.is_inline { element.with("class", format!("{class} inline")) } else { element.with("class", class) };
    let opened = builder.open(element, span);
    let title = Element::new(title).with("class", title_class);
    let title = match aside.title {
        Title::Written => Some(builder.open(title, span)),
        Title::OfKind => {
            builder.leaf(title.with(ASIDE_KIND, aside.kind.clone()), "", span);
            None
        }
        Title::None => None,
    };
    OpenAside { aside: opened, title }
}

pub(crate) fn title_of(kind: &str) -> String {
    let mut letters = kind.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Every kind takes the colour of one of GitHub's five.
pub(crate) fn class_of(kind: &str) -> &'static str {
    match kind {
        "tip" | "hint" | "success" | "check" | "done" => "alert alert-tip",
        "important" | "example" => "alert alert-important",
        "warning" | "attention" | "question" | "help" | "faq" => "alert alert-warning",
        "caution" | "danger" | "error" | "failure" | "fail" | "missing" | "bug" => "alert alert-caution",
        _ => "alert alert-note",
    }
}
