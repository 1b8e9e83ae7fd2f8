//! Opens and closes the sections and asides that markers stand for.

use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::wiki::markdown::markers::{Aside, Extent, Fold, Marker, MarkerKind, Title};
use crate::wiki::markdown::tree::{DEEPEST_NESTING, Opened, Tree};
use crate::wiki::markdown::{Element, Piece, Section, SectionKind};

/// What `:::` has opened and not yet closed, the innermost last.
#[derive(Default)]
pub(super) struct Containers(Vec<Container>);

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
    pub(super) fn mark(&mut self, marker: &Marker, tree: &mut Tree) -> Option<OpenAside> {
        self.drop_closed(tree);
        let (opened, role) = match &marker.kind {
            MarkerKind::If(header) => {
                let section = add_section(SectionKind::If, header, marker.span, tree);
                (tree.open_branch(section, marker.span), Role::If(section))
            }
            MarkerKind::For(header) => {
                let section = add_section(SectionKind::For, header, marker.span, tree);
                (tree.open_branch(section, marker.span), Role::For)
            }
            MarkerKind::Else(rest) => (self.otherwise(rest, marker.span, tree)?, Role::Else),
            MarkerKind::End => {
                self.end(marker.colons, tree);
                return None;
            }
            MarkerKind::Aside(aside, extent) => {
                let open = open_aside(aside, *extent, marker.span, tree);
                if *extent == Extent::Colons {
                    self.check_kind(&aside.kind, marker.span, tree);
                    self.push(open.aside, Role::Aside, marker);
                }
                return Some(open);
            }
        };
        self.push(opened, role, marker);
        None
    }

    fn push(&mut self, opened: Opened, role: Role, marker: &Marker) {
        // Deeper nesting has its own error.
        if self.0.len() < DEEPEST_NESTING {
            self.0.push(Container { opened, colons: marker.colons, span: marker.span, role });
        }
    }

    /// Reports what is still open at the end of the page.
    pub(super) fn finish(&mut self, tree: &mut Tree) {
        tree.diagnostics.extend(self.0.drain(..).map(|container| container.unclosed()));
    }

    /// A list item or a quote closes what it holds.
    fn drop_closed(&mut self, tree: &mut Tree) {
        while let Some(container) = self.0.pop_if(|container| !tree.is_open(container.opened)) {
            tree.diagnostics.push(container.unclosed());
        }
    }

    fn otherwise(&mut self, rest: &Excerpt, span: Span, tree: &mut Tree) -> Option<Opened> {
        if !rest.text().is_empty() {
            tree.diagnostics.push(Diagnostic::error(rest.whole(), "nothing may follow `:::else`").help(ELSE_IF));
        }
        let Some(&Container { role: Role::If(section), opened, .. }) = self.0.last() else {
            let error = Diagnostic::error(span, "this `:::else` belongs to no `:::if`");
            tree.diagnostics.push(match self.0.last() {
                Some(Container { role: Role::Else, span, .. }) => error.related(*span, "the `:::if` has one already"),
                Some(container) => error.related(container.span, "this is still open"),
                None => error,
            });
            return None;
        };
        self.0.pop();
        tree.close(opened);
        Some(tree.open_branch(section, span))
    }

    /// A line of colons closes the innermost that was opened with as many, or else the innermost of all.
    fn end(&mut self, colons: usize, tree: &mut Tree) {
        let same = self.0.iter().rposition(|container| container.colons == colons);
        let mut closed = self.0.drain(same.unwrap_or(self.0.len().saturating_sub(1))..);
        if let Some(outer) = closed.next() {
            tree.close(outer.opened);
        }
        tree.diagnostics.extend(closed.map(|inner| inner.unclosed()));
    }

    /// As asides, the words of other template languages would show what was meant to be hidden.
    fn check_kind(&self, kind: &str, span: Span, tree: &mut Tree) {
        let help = match kind {
            "elif" | "elsif" | "elseif" | "else-if" => ELSE_IF,
            "end" | "endif" | "endfor" => "a line with only `:::` ends a section",
            "unless" => "write `:::if !(condition)`",
            _ => return,
        };
        if kind == "unless" || self.0.iter().any(|container| container.role != Role::Aside) {
            tree.diagnostics.push(Diagnostic::error(span, format!("there is no `:::{kind}`")).help(help));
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
        diagnostic.help("end it with a line that has only `:::`, indented as this one is")
    }
}

fn add_section(kind: SectionKind, header: &Excerpt, span: Span, tree: &mut Tree) -> usize {
    tree.sections.push(Section { kind, header: header.clone(), parent: tree.section(), span });
    tree.sections.len() - 1
}

pub(super) fn open_aside(aside: &Aside, extent: Extent, span: Span, tree: &mut Tree) -> OpenAside {
    let (class, title_class) = match extent {
        Extent::Tab => ("tab", "tab-title"),
        Extent::Colons | Extent::Indented | Extent::Quote | Extent::Line => (class_of(&aside.kind), "alert-title"),
    };
    let (element, title) = match aside.fold {
        Fold::Never => (Element::new("div"), "p"),
        Fold::Closed => (Element::new("details"), "summary"),
        Fold::Open => (Element::new("details").with("open", ""), "summary"),
    };
    let opened = tree.open(element.with("class", class), span);
    let title = Element::new(title).with("class", title_class);
    let title = match aside.title {
        Title::Written => Some(tree.open(title, span)),
        Title::OfKind => {
            let mut letters = aside.kind.chars();
            let text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            tree.leaf(title, text, span);
            None
        }
        Title::None => None,
    };
    OpenAside { aside: opened, title }
}

/// Every kind takes the colour of one of GitHub's five.
fn class_of(kind: &str) -> &'static str {
    match kind {
        "tip" | "hint" | "success" | "check" | "done" => "alert alert-tip",
        "important" | "example" => "alert alert-important",
        "warning" | "attention" | "question" | "help" | "faq" => "alert alert-warning",
        "caution" | "danger" | "error" | "failure" | "fail" | "missing" | "bug" => "alert alert-caution",
        _ => "alert alert-note",
    }
}

/// Opens a group of tabs, or takes up `last` again if nothing has come since it was closed.
pub(super) fn open_tabs(last: Option<(Opened, usize)>, span: Span, tree: &mut Tree) -> Opened {
    match last {
        Some((group, end)) if end == tree.pieces.len() && matches!(tree.pieces.last(), Some(Piece::Close("div"))) => {
            tree.reopen(group)
        }
        _ => tree.open(Element::new("div").with("class", "tabs"), span),
    }
}
