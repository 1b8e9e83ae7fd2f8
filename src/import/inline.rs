//! Passages within a line, in each of the three ways that a page can say them. All imported text is escaped here.

use percent_encoding::percent_encode_byte;

use super::addresses::is_plain_name;
use super::markdown::PageWriter;
use super::mediawiki::CATEGORIES;
use super::passage::PassageKind::*;
use super::passage::{LinkedThing, OldPassage, any, words};
use super::report::Loss;
use crate::wiki::path::{file_name, stem};
use crate::wiki::text::escape;

/// Shows nothing, and breaks up a mark where a backslash cannot.
const JOINER: char = '\u{2060}';

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Markdown,
    /// Within a table that Markdown cannot say.
    Html,
    /// In a `text` line of an infobox.
    Infobox,
}

/// A line that is being written. A line feed in it is a break.
struct OpenLine {
    text: String,
    notation: Notation,
    /// The styles around this place, and `a` within a link.
    styles: Vec<&'static str>,
}

/// Where a link leads.
#[derive(Default)]
struct LinkTarget {
    /// For `[[…]]`, if the link can be written so.
    name: Option<String>,
    /// Nothing for a red link.
    address: Option<String>,
}

impl PageWriter<'_> {
    /// The lines that breaks, and any blocks, divide the passages into. None is empty.
    pub(super) fn lines(&mut self, passages: &[OldPassage], notation: Notation) -> Vec<String> {
        let mut line = OpenLine { text: String::new(), notation, styles: Vec::new() };
        self.add_all(passages, ' ', &mut line);
        line.text.split('\n').map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }

    /// `after` is the letter that follows the last of them.
    fn add_all(&mut self, passages: &[OldPassage], after: char, line: &mut OpenLine) {
        for (at, passage) in passages.iter().enumerate() {
            let next = || passages[at + 1..].iter().find_map(first_letter).unwrap_or(after);
            self.add(passage, &next, line);
        }
    }

    fn add(&mut self, OldPassage { kind, children }: &OldPassage, next: &dyn Fn() -> char, line: &mut OpenLine) {
        let (notation, is_infobox) = (line.notation, line.notation == Notation::Infobox);
        match kind {
            Text(text) => line.add_text(text),
            Anchor(id) if !is_infobox && !line.styles.contains(&"a") && self.anchors.remove(id) => {
                line.text += &format!("<a id=\"{id}\"></a>");
            }
            NoteMark(id) if notation == Notation::Markdown => line.text += &self.note_mark(id),
            Anchor(_) | NoteMark(_) | Notes(_) | Infobox(_) => {}
            Math { latex, .. } if notation == Notation::Markdown => line.text += &math(latex, &line.text, next()),
            Math { latex, .. } => line.add_text(latex),
            Image { file, alt, width } => match self.addresses.files.get(file) {
                Some(path) => line.add_image(path, alt, *width),
                None => {
                    let name = vec![OldPassage::text(&file.replace('_', " "))];
                    self.add(&Link(LinkedThing::File(file.clone())).around(name), next, line);
                }
            },
            MissingIcon(name) => line.add_image(&self.addresses.icons[name], name, None),
            Link(thing) if !line.styles.contains(&"a") => self.add_link(thing, children, next, line),
            Style("sup") if is_infobox => self.wrap(children, "sup", line, |_, inner| format!("^{inner}")),
            Style("code") if notation == Notation::Markdown && is_code(children) => {
                let code = words(children);
                // One backtick and `= ` would open a directive.
                let marks = if code.starts_with('=') { "``" } else { "`" };
                let gap = if line.text.ends_with(['`', '$']) { "<wbr>" } else { "" };
                self.wrap(children, "code", line, |_, _| format!("{gap}{marks}{code}{marks}"));
            }
            Style(name) if !is_infobox && !line.styles.contains(name) => {
                let (next, is_spaced) = (next(), last_letter(children).is_some_and(char::is_whitespace));
                self.wrap(children, name, line, |before, inner| {
                    let is_apart = !touches(before.chars().next_back().unwrap_or(' '))
                        && (is_spaced || !touches(next))
                        && !inner.ends_with(['(', '[', '|', '（', '「', '『', '【', '《', '“']);
                    match [("b", "**"), ("i", "*"), ("s", "~~")].into_iter().find(|(it, _)| it == name) {
                        Some((_, marks)) if is_apart && notation == Notation::Markdown => {
                            format!("{marks}{inner}{marks}")
                        }
                        _ => format!("<{name}>{inner}</{name}>"),
                    }
                });
            }
            Tooltip(tip) if is_infobox => {
                self.lose(Loss::TOOLTIP, tip);
                self.add_all(children, next(), line);
            }
            Tooltip(tip) if *tip != words(children) => {
                self.wrap(children, "abbr", line, |_, inner| {
                    format!("<abbr title=\"{}\">{inner}</abbr>", in_html(tip))
                });
            }
            Link(_) | Style(_) | Tooltip(_) => self.add_all(children, next(), line),
            List(first) if !is_infobox && line.styles.is_empty() => {
                let items = children.iter().map(|item| self.lines(std::slice::from_ref(item), notation).join("<br>"));
                let items: String = items.filter(|item| !item.is_empty()).map(|item| format!("<li>{item}")).collect();
                let name = if first.is_some() { "ol" } else { "ul" };
                line.text.extend((!items.is_empty()).then(|| format!("<{name}>{items}</{name}>")));
            }
            Fence { code: text, .. } | Tab(text) => {
                text.lines().for_each(|text| (line.text.push('\n'), line.add_text(text)).1);
                line.text.push('\n');
                self.add_all(children, ' ', line);
            }
            Break | Rule | Group(_) | Heading { .. } | List(_) | Quote | Aside(_) | Table(_) | Row | Cell { .. } => {
                line.text.push('\n');
                self.add_all(children, ' ', line);
                line.text.push('\n');
            }
        }
    }

    /// Puts marks around each line of the passages, and leaves the spaces outside. `mark` also gets what stands before.
    fn wrap(
        &mut self,
        passages: &[OldPassage],
        style: &'static str,
        line: &mut OpenLine,
        mark: impl Fn(&str, &str) -> String,
    ) {
        let styles = [&line.styles[..], &[style]].concat();
        let mut inner = OpenLine { text: String::new(), notation: line.notation, styles };
        self.add_all(passages, ' ', &mut inner);
        for part in inner.text.split_inclusive('\n') {
            line.add_text(if part.starts_with(' ') { " " } else { "" });
            if !part.trim().is_empty() {
                line.add_markup(&mark(&line.text, part.trim()));
            }
            line.text += &part[part.trim_end().len()..];
        }
    }

    fn add_link(&mut self, thing: &LinkedThing, children: &[OldPassage], next: &dyn Fn() -> char, line: &mut OpenLine) {
        let target = self.target(thing).unwrap_or_default();
        let (text, notation) = (words(children), line.notation);
        let has_image = any(children, &|kind| matches!(kind, Image { .. } | MissingIcon(_)));
        // An infobox has no other way to link to a page, and no marks within a link.
        let fits_brackets = match notation {
            Notation::Markdown => !any(children, &|kind| !matches!(kind, Text(_))) && is_plain_name(&text),
            Notation::Infobox => !has_image && !text.is_empty() && !text.contains(['[', ']', '<', '{', '}']),
            Notation::Html => false,
        };
        let is_web = target.address.as_deref().is_some_and(super::client::is_web);
        match (notation, target.name, target.address) {
            (_, Some(name), _) if fits_brackets => self.wrap(children, "a", line, |_, inner| {
                let text = if notation == Notation::Infobox { inner } else { &text };
                if text.to_lowercase() == name.to_lowercase() {
                    format!("[[{text}]]")
                } else {
                    format!("[[{name}|{text}]]")
                }
            }),
            (Notation::Infobox, _, Some(address)) if is_web && !has_image => {
                self.wrap(children, "a", line, |_, inner| format!("[{}]({address})", inner.replace(['[', ']'], "")));
            }
            (Notation::Markdown, _, Some(address)) if is_web && text == address => {
                line.add_markup(&web_link(&text, &text))
            }
            (Notation::Markdown, _, Some(address)) => {
                self.wrap(children, "a", line, |_, inner| format!("[{inner}]({})", without_entities(&address)));
            }
            (Notation::Html, _, Some(address)) => {
                self.wrap(children, "a", line, |_, inner| format!("<a href=\"{}\">{inner}</a>", escape(&address)));
            }
            _ => self.add_all(children, next(), line),
        }
    }

    fn target(&mut self, thing: &LinkedThing) -> Option<LinkTarget> {
        let (addresses, wiki) = (self.addresses, self.wiki);
        let at = |address: &str| Some(LinkTarget { name: None, address: Some(encoded(address)) });
        let (title, fragment) = match thing {
            LinkedThing::Web(address) => return at(address),
            LinkedThing::File(file) => {
                let path = addresses.files.get(file).map(|path| address_of(path));
                return at(&path.unwrap_or_else(|| wiki.old_address(&format!("File:{file}"))));
            }
            LinkedThing::Page { title, fragment } if title.is_empty() && fragment.is_empty() => return None,
            LinkedThing::Page { title, fragment } => {
                wiki.follow(if title.is_empty() { self.title } else { title }, fragment)
            }
        };
        let Some(page) = addresses.pages.get(title) else {
            return match wiki.namespace(title) {
                (CATEGORIES, ..) if addresses.has_categories => at("/special/categories.html"),
                (_, true, _) if !wiki.articles.contains_key(title) => {
                    self.lose(Loss::UNWRITTEN, title);
                    (addresses.namesakes(title)? == 0)
                        .then(|| LinkTarget { name: Some(title.to_owned()), address: None })
                }
                _ => {
                    self.lose(Loss::NO_ARTICLE, title);
                    at(&wiki.old_address(title))
                }
            };
        };
        let id = page.anchor(fragment);
        if id.is_none() && !fragment.is_empty() {
            self.lose(Loss::ANCHOR, &format!("{title}#{fragment}"));
        }
        let anchor = id.map(|id| format!("#{id}")).unwrap_or_default();
        if title == self.title && !self.is_in_part {
            return id.map(|_| LinkTarget { name: Some(anchor.clone()), address: Some(anchor) });
        }
        let path = Some(format!("/{}", stem(&page.path))).filter(|path| is_plain_name(path));
        let name = if addresses.namesakes(&page.title) == Some(1) { Some(page.title.clone()) } else { path };
        Some(LinkTarget { name: name.map(|name| name + &anchor), address: Some(address_of(&page.path) + &anchor) })
    }
}

impl OpenLine {
    fn add_markup(&mut self, markup: &str) {
        // An exclamation mark would make an image of a link.
        if markup.starts_with('[') && self.text.ends_with('!') && self.notation != Notation::Html {
            self.text.pop();
            self.text += if self.notation == Notation::Markdown { "\\!" } else { "!\u{2060}" };
        }
        self.text += markup;
    }

    fn add_text(&mut self, text: &str) {
        let (out, mut letters) = (&mut self.text, text.char_indices().peekable());
        while let Some((at, letter)) = letters.next() {
            let (last, next) = (out.chars().next_back().unwrap_or('\n'), letters.peek().map(|&(_, next)| next));
            match (self.notation, letter) {
                _ if letter.is_whitespace() => out.extend((last != ' ').then_some(' ')),
                (Notation::Html, '%') if last == '%' => out.push_str("&#37;"),
                (Notation::Html, '&' | '<' | '>' | '`') => out.push_str(&in_html(&letter.to_string())),
                (Notation::Infobox, '{' | '}') => out.extend([letter, letter]),
                (Notation::Infobox, '[' | '(' | 'b') if ["[[", "](", "<b"].contains(&&*format!("{last}{letter}")) => {
                    out.extend([JOINER, letter]);
                }
                // A list of classes, or an icon's name, is dropped in spite of a backslash.
                (Notation::Markdown, '{' | ':') if at <= 1 && is_dropped(&text[at..]) => out.extend([letter, JOINER]),
                (Notation::Markdown, '<') if next == Some('!') => out.push_str("&lt;"),
                (Notation::Markdown, _) => {
                    let is_mark = match letter {
                        '\\' | '*' | '[' | ']' | '`' | '$' | '~' => true,
                        '_' => !(last.is_alphanumeric() && next.is_some_and(char::is_alphanumeric)),
                        '<' => next != Some(' '),
                        '&' => next.is_none_or(|next| next == '#' || next.is_ascii_alphanumeric()),
                        '%' => last == '%' || next == Some('%'),
                        '^' => !last.is_alphanumeric(),
                        ':' if next == Some(':') && text.contains("if ") => true,
                        '(' | '{' | ':' => {
                            last == ']' && (letter != ':' || !out.ends_with("]]")) || last == ')' && letter == '{'
                        }
                        _ => false,
                    };
                    out.extend(is_mark.then_some('\\').into_iter().chain([letter]));
                }
                _ => out.push(letter),
            }
        }
    }

    fn add_image(&mut self, path: &str, alt: &str, width: Option<u32>) {
        let (name, size) = (file_name(path), width.map(|width| format!("|{width}")).unwrap_or_default());
        let is_undescribed = alt.is_empty() || alt.replace(' ', "_") == name;
        let is_short = is_undescribed && is_plain_name(name) && !self.styles.contains(&"a");
        let image = match self.notation {
            Notation::Html => {
                let alt = if is_undescribed { String::new() } else { format!(" alt=\"{}\"", in_html(alt)) };
                format!("<img src=\"{}\"{alt}{}>", escape(&address_of(path)), size.replace('|', " width="))
            }
            Notation::Markdown if !is_short => {
                format!("![{}{size}]({})", escaped(&alt.replace('|', "/")), without_entities(&address_of(path)))
            }
            Notation::Markdown | Notation::Infobox => format!("![[{name}{size}]]"),
        };
        self.text += &image;
    }
}

fn is_dropped(text: &str) -> bool {
    ["{.", "{:", "{ .", ":material-", ":octicons-", ":fontawesome-", ":simple-"].iter().any(|it| text.starts_with(it))
}

fn is_code(passages: &[OldPassage]) -> bool {
    let code = words(passages);
    !any(passages, &|kind| !matches!(kind, Text(_))) && !code.contains(['`', '|']) && !code.starts_with("#!")
}

/// Whether stars beside this letter might not be read as emphasis.
fn touches(letter: char) -> bool {
    letter.is_alphanumeric() && letter < '\u{2e80}' || "*~".contains(letter)
}

fn first_letter(passage: &OldPassage) -> Option<char> {
    match &passage.kind {
        Text(text) => text.chars().next(),
        Style(_) | Link(_) | Tooltip(_) | Anchor(_) => passage.children.iter().find_map(first_letter),
        _ => Some(' '),
    }
}

fn last_letter(passages: &[OldPassage]) -> Option<char> {
    passages.last().and_then(|last| if let Text(text) = &last.kind { text.chars().next_back() } else { None })
}

/// Between backticks, LaTeX is safe from Markdown whatever it holds and touches.
fn math(latex: &str, before: &str, next: char) -> String {
    let latex = latex.replace("\\|", "\\Vert ").replace('|', "\\vert ");
    let deeper = |depth: usize, c: char| (depth + usize::from(c == '{')).checked_sub(usize::from(c == '}'));
    let is_balanced = latex.chars().try_fold(0, deeper) == Some(0);
    let is_calm = !latex.contains(['<', '%', '[', '*']) && !latex.contains("\\{") && !latex.contains("\\}");
    let is_apart = !before.ends_with(|c: char| c.is_alphanumeric() || c == '$') && !next.is_alphanumeric();
    if is_balanced && is_calm && is_apart && !latex.starts_with(char::is_numeric) && !latex.ends_with([' ', '\\']) {
        return format!("${latex}$");
    }
    let gap = if before.ends_with('$') { "<wbr>" } else { "" };
    format!("{gap}$`{}{latex}`$", if latex.starts_with('=') { "{}" } else { "" })
}

/// For an element's text or an attribute.
fn in_html(text: &str) -> String {
    escape(text).replace('`', "&#96;").replace('|', "&#124;")
}

fn encoded(address: &str) -> String {
    let is_reserved = |c: char| c.is_ascii_control() || " \"<>()\\`|${}".contains(c);
    let encode = |c: char| if is_reserved(c) { percent_encode_byte(c as u8).to_owned() } else { c.to_string() };
    address.chars().map(encode).collect()
}

/// Of a file under `content/`.
fn address_of(path: &str) -> String {
    encoded(&format!("/{}", path.replace('%', "%25")))
}

fn without_entities(address: &str) -> String {
    if address.contains(';') { address.replace('&', "&amp;") } else { address.to_owned() }
}

/// Plain text as a line of Markdown.
pub(super) fn escaped(text: &str) -> String {
    let mut line = OpenLine { text: String::new(), notation: Notation::Markdown, styles: Vec::new() };
    line.add_text(text);
    opening_no_block(line.text.trim())
}

/// Escapes what would open a heading, a list, an aside or a section at the start of a line.
pub(super) fn opening_no_block(line: &str) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &line[..line.len() - rest.len()];
    let opens = match rest.as_bytes() {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => !digits.is_empty(),
        _ if !digits.is_empty() => false,
        [b'-' | b'+', next, ..] => !next.is_ascii_alphanumeric(),
        [b'#' | b'>' | b'-' | b'+' | b'=' | b':' | b'|', ..] => true,
        _ => ["!!!", "???", "///"].iter().any(|marks| rest.starts_with(marks)),
    };
    if opens { format!("{digits}\\{rest}") } else { line.to_owned() }
}

pub(super) fn web_link(text: &str, address: &str) -> String {
    match encoded(address) {
        address if address == text => format!("<{address}>"),
        address => format!("[{}]({})", escaped(text), without_entities(&address)),
    }
}
