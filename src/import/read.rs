//! From the HTML that MediaWiki renders to passages. Only this file knows the markup of its extensions.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use percent_encoding::percent_decode_str;

use super::client::absolute;
use super::colours::SeenColours;
use super::html::HtmlNode;
use super::icons;
use super::mediawiki::{FILES, FetchedPage, MediaWiki, TEMPLATES};
use super::passage::PassageKind::{self, *};
use super::passage::{LinkedThing, OldPassage, Purpose, any, bold, paragraph, runs, single_spaced, words};
use super::report::Loss;
use crate::wiki::markdown::{SCHEMES, scheme, slug};

/// Classes of what is not the author's text.
const CHROME: &str = "toc mw-editsection mw-cite-backlink magnify mw-collapsible-toggle navbar navbox-navbar \
    mw-empty-elt sortkey info-icon mw-tmh-play mw-tmh-label linenos";
const NOTICES: &str = "ambox mbox ombox tmbox cmbox imbox fmbox messagebox message-box msgbox notice noticebox \
    notice-box hatnote dablink rellink cdx-message mw-message-box warningbox errorbox";
/// Of Tabber, TabberNeue, Fandom, Tabs and portable infoboxes.
const TAB_TITLES: &str = "tabber__tab wds-tabs__tab tabs-label pi-section-tab pi-tab-link tab-name";
const TABS: &str = "tabbertab tabber__panel wds-tab__content tabs-content pi-section-content \
    pi-image-collection-tab-content tab";
/// Any other name after a fence might be that of a directive.
const LANGUAGES: &str = "bash c cpp csharp css diff go haskell html ini java javascript js json latex lisp lua make \
    perl php python ruby rust sh sql toml xml yaml";

#[derive(Default)]
pub(super) struct Article {
    pub(super) body: Vec<OldPassage>,
    /// By the id that a `NoteMark` has.
    pub(super) notes: BTreeMap<String, Vec<OldPassage>>,
    /// The id here, for each id of the old page.
    pub(super) anchors: BTreeMap<String, String>,
    pub(super) losses: Vec<(Loss, String)>,
}

struct ArticleReader<'a> {
    wiki: &'a MediaWiki,
    title: &'a str,
    page: &'a FetchedPage,
    article: Article,
    heading_ids: BTreeSet<String>,
    /// Those that wait for their tabs.
    tab_titles: VecDeque<String>,
    /// 1 if the page has a heading of the level that is our title's.
    heading_shift: usize,
    is_in_row_list: bool,
}

pub(super) fn read(wiki: &MediaWiki, title: &str, page: &FetchedPage, colours: &SeenColours) -> Article {
    let mut html = HtmlNode::parse(&page.html);
    colours.mark(&mut html);
    let mut reader = ArticleReader {
        wiki,
        title,
        page,
        article: Article::default(),
        heading_ids: BTreeSet::new(),
        tab_titles: VecDeque::new(),
        heading_shift: usize::from(html.find(&|node| node.name == "h1").is_some()),
        is_in_row_list: false,
    };
    let body = reader.children(html.find(&|node| node.is("mw-parser-output")).unwrap_or(&html));
    let mut article = Article { body, ..reader.article };
    article.notes.values_mut().chain([&mut article.body]).for_each(|passages| icons::drop_idle(passages, None));
    article
}

impl ArticleReader<'_> {
    fn children(&mut self, node: &HtmlNode) -> Vec<OldPassage> {
        let outer = self.is_in_row_list;
        self.is_in_row_list |= node.is("hlist");
        let passages = node.children.iter().flat_map(|child| self.node(child)).collect();
        self.is_in_row_list = outer;
        side_by_side(passages)
    }

    fn lose(&mut self, loss: Loss, what: &str) -> Vec<OldPassage> {
        self.article.losses.push((loss, single_spaced(what)));
        Vec::new()
    }

    fn node(&mut self, node: &HtmlNode) -> Vec<OldPassage> {
        if node.name.is_empty() {
            return vec![Text(node.text()).alone()];
        }
        let mut passages = self.extension(node).unwrap_or_else(|| self.element(node));
        let old_id =
            [node.get("id"), node.get("name")].into_iter().find(|id| !id.is_empty() && !id.starts_with("cite_"));
        if let Some(old_id) = old_id.filter(|id| !self.article.anchors.contains_key(*id)) {
            let id = id_for(&old_id.replace('_', " "));
            self.article.anchors.insert(old_id.to_owned(), id.clone());
            // A table holds only rows, a row only cells, and a list only items.
            let mut home = &mut passages;
            let is_within =
                |it: &OldPassage| matches!(it.kind, Row | Cell { .. }) || node.name == "li" && it.kind.is_block();
            while home.first().is_some_and(is_within) {
                home = &mut home[0].children;
            }
            home.insert(0, Anchor(id).alone());
        }
        passages
    }

    /// What a class or an attribute makes of an element, whatever its name.
    fn extension(&mut self, node: &HtmlNode) -> Option<Vec<OldPassage>> {
        let style = node.style();
        let is_hidden = node.has("hidden") || style.contains("display:none") || style.contains("visibility:hidden");
        // A notice without a class still has its thick bar.
        let bar = style.split_once("border-left:").and_then(|(_, rest)| rest.split_once("px")?.0.parse::<u8>().ok());
        let has_bar = bar >= Some(5) && purpose(node) == Purpose::Unknown;
        Some(match () {
            _ if node.is("mwe-math-element tex") || node.name == "math" => Vec::from_iter(math(node)),
            _ if node.is(TAB_TITLES) => {
                self.tab_titles.push_back(single_spaced(&node.text()));
                Vec::new()
            }
            _ if node.is(TABS) && !matches!(&*node.name, "span" | "td" | "th" | "tr" | "table") => vec![self.tab(node)],
            _ if node.is(CHROME) => Vec::new(),
            _ if is_hidden && !node.is("mw-collapsible-content") => Vec::new(),
            _ if node.is("error scribunto-error") => self.lose(Loss::ERROR, &node.text()),
            _ if node.is("reference") => {
                let (_, id) = node.find(&|it| it.name == "a")?.get("href").split_once("#cite_note-")?;
                vec![NoteMark(percent_decode_str(id).decode_utf8_lossy().into_owned()).alone()]
            }
            _ if let Some(id) = node.get("id").strip_prefix("cite_note-") => {
                let note = self.children(node);
                self.article.notes.insert(id.to_owned(), note);
                Vec::new()
            }
            _ if node.name == "ol" && node.is("references") => {
                let ids = node.children.iter().filter_map(|item| item.get("id").strip_prefix("cite_note-"));
                [vec![Notes(ids.map(str::to_owned).collect()).alone()], self.children(node)].concat()
            }
            _ if node.is("mw-highlight") && node.name == "div" => vec![fence(node)],
            _ if (node.is(NOTICES) || has_bar) && matches!(&*node.name, "div" | "table" | "aside") => {
                let kind = if node.get("class").contains("warning") { "warning" } else { "note" };
                vec![Aside(kind).around(without_tables(self.children(node)))]
            }
            _ => return None,
        })
    }

    fn element(&mut self, node: &HtmlNode) -> Vec<OldPassage> {
        let span = |key| node.get(key).trim().parse().unwrap_or(1).clamp(1, 1000);
        let kind = match &*node.name {
            "script" | "style" | "noscript" | "template" | "map" | "rp" | "input" | "button" => return Vec::new(),
            "form" | "select" | "textarea" | "svg" | "canvas" | "object" | "embed" => {
                return self.lose(Loss::INTERACTIVE, &format!("<{}>", node.name));
            }
            "iframe" => {
                let address = absolute(node.get("src"), &self.wiki.server);
                self.lose(Loss::INTERACTIVE, &format!("<iframe> of {address}"));
                return web(address.clone(), vec![OldPassage::text(&address)]);
            }
            "a" => return self.link(node),
            "img" | "audio" | "video" => return self.image(node),
            "h3" if purpose(node) == Purpose::Label => Group(Purpose::Label),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => return vec![self.heading(node)],
            "pre" => return vec![fence(node)],
            "br" => Break,
            "hr" => Rule,
            "b" | "strong" => Style("b"),
            "i" | "em" | "cite" | "var" | "dfn" => Style("i"),
            "s" | "strike" | "del" => Style("s"),
            "u" | "ins" => Style("u"),
            "code" | "tt" | "samp" => Style("code"),
            name if let Some(name) = "sub sup kbd mark ruby rt q".split(' ').find(|it| *it == name) => Style(name),
            // A style sheet paints its picture, so its title is all that it says.
            "span" if node.children.is_empty() && !node.get("title").trim().is_empty() => {
                return vec![OldPassage::text(&format!(" {} ", single_spaced(node.get("title"))))];
            }
            "abbr" | "span" if !node.get("title").trim().is_empty() => Tooltip(single_spaced(node.get("title"))),
            "ul" | "ol" | "dl" if self.is_in_row_list || node.is("hlist") => {
                return vec![paragraph(in_a_row(self.children(node)))];
            }
            "ul" if node.is("gallery") => Group(Purpose::Gallery),
            "ul" => List(None),
            "ol" => List(Some(node.get("start").parse().unwrap_or(1).min(999_999))),
            "dl" => return self.definitions(node),
            "blockquote" => Quote,
            "details" => Aside("details"),
            "table" => Table(purpose(node)),
            "tr" => Row,
            "td" | "th" => Cell { is_header: node.name == "th", columns: span("colspan"), rows: span("rowspan") },
            name if name == "figcaption" || node.is("thumbcaption") => {
                return vec![paragraph(inline_around(&Style("i"), self.children(node)))];
            }
            "p" | "li" | "dt" | "dd" | "caption" | "summary" => Group(Purpose::Paragraph),
            "div" | "center" | "figure" | "aside" | "section" | "article" | "header" | "footer" | "nav" => {
                Group(purpose(node))
            }
            _ => return self.children(node),
        };
        let (mut children, style) = (self.children(node), node.style());
        if matches!(kind, Table(_) | Row) {
            children.retain(|child| child.kind.is_block());
        }
        let is_grid = ["display:grid", "display:flex"].iter().any(|it| style.contains(it));
        if matches!(kind, Group(_)) && is_grid && children.iter().filter(|it| it.kind.is_block()).count() > 3 {
            children = in_a_row(children);
        }
        match kind {
            Style(_) | Tooltip(_) => inline_around(&kind, children),
            Group(Purpose::Unknown) | Table(Purpose::Unknown) if node.is("mw-collapsed collapsed") => {
                vec![Aside("details").around(vec![kind.around(children)])]
            }
            _ => vec![kind.around(children)],
        }
    }

    fn heading(&mut self, node: &HtmlNode) -> OldPassage {
        let mut children = self.children(node);
        let stem = id_for(&words(&children));
        let numbered = (self.heading_ids.len()..).map(|number| format!("{stem}-{number}"));
        let near = (1..20).map(|number| format!("{stem}-{number}"));
        let mut ids = std::iter::once(stem.clone()).chain(near).chain(numbered);
        let id = ids.find(|id| !self.heading_ids.contains(id)).unwrap_or_default();
        self.heading_ids.insert(id.clone());
        for old_id in node.children.iter().chain([node]).map(|it| it.get("id")).filter(|id| !id.is_empty()) {
            self.article.anchors.insert(old_id.to_owned(), id.clone());
        }
        children.retain(|child| !matches!(child.kind, Anchor(_)));
        Heading { level: (usize::from(node.name.as_bytes()[1] - b'0') + self.heading_shift).min(6), id }
            .around(children)
    }

    /// A tab's title is an attribute, or comes in a list before all the tabs, or stands within it.
    fn tab(&mut self, node: &HtmlNode) -> OldPassage {
        let listed = self.tab_titles.pop_front();
        let outer = std::mem::take(&mut self.tab_titles);
        let children = self.children(node);
        let within = std::mem::replace(&mut self.tab_titles, outer).pop_front();
        let given = ["title", "data-title", "data-mw-tabber-title"].map(|key| single_spaced(node.get(key)));
        let title = listed.into_iter().chain(given).chain(within).find(|title| !title.is_empty());
        title.map_or(Group(Purpose::Unknown), Tab).around(children)
    }

    /// Wikitext's `;` gives a term, and its `:` also serves to indent.
    fn definitions(&mut self, list: &HtmlNode) -> Vec<OldPassage> {
        let (mut passages, mut has_term) = (Vec::new(), false);
        for item in list.children.iter().filter(|item| !item.name.is_empty()) {
            let children = self.node(item);
            has_term |= item.name == "dt";
            passages.push(match &*item.name {
                "dt" => Group(Purpose::Label).around(inline_around(&Style("b"), children)),
                _ if has_term => Group(Purpose::Value).around(children),
                _ if words(&children).is_empty() || any(&children, &|it| matches!(it, Table(_) | Fence { .. })) => {
                    paragraph(children)
                }
                _ => Quote.around(children),
            });
        }
        passages
    }

    fn link(&mut self, node: &HtmlNode) -> Vec<OldPassage> {
        let (address, children) = (node.get("href"), self.children(node));
        if address.contains("wpDestFile=") || node.children.iter().any(|child| child.is("mw-broken-media")) {
            self.lose(Loss::MISSING_FILE, &self.file_at(address).unwrap_or_else(|| node.text()));
            return Vec::from_iter(icons::missing(node));
        }
        let is_of_image = node.is("image mw-file-description");
        let thing = match self.wiki.page_at(address) {
            _ if is_of_image || address.is_empty() && !node.is("selflink mw-selflink") => return children,
            // As a link, it leaves a navigation box the same on every page.
            _ if address.is_empty() => LinkedThing::Page { title: self.title.to_owned(), fragment: String::new() },
            _ if let Some(file) = self.file_at(address).filter(|_| node.is("internal")) => LinkedThing::File(file),
            Some((title, _)) if node.is("new") && self.wiki.namespace(&title).0 == TEMPLATES => {
                return self.lose(Loss::ERROR, &title);
            }
            Some((title, _)) if self.wiki.namespace(&title).0 == FILES && node.text() == title && node.is("new") => {
                self.lose(Loss::MISSING_FILE, &title);
                return Vec::from_iter(icons::missing(node));
            }
            Some((title, _)) if node.is("new") && !self.wiki.namespace(&title).1 => return children,
            Some((title, fragment)) => LinkedThing::Page { title, fragment },
            None => return web(absolute(address, &self.wiki.server), children),
        };
        inline_around(&Link(thing), children)
    }

    fn image(&mut self, node: &HtmlNode) -> Vec<OldPassage> {
        let addresses =
            |node: &HtmlNode| ["data-image-key", "data-src", "src", "resource"].map(|it| node.get(it).to_owned());
        let all: Vec<String> = std::iter::once(node).chain(&node.children).flat_map(addresses).collect();
        let alt = single_spaced(node.get("alt"));
        match all.iter().find_map(|address| self.file_at(address)) {
            Some(file) => vec![Image { file, alt, width: node.get("width").parse().ok() }.alone()],
            // One that another site hosts.
            None => {
                let address = absolute(node.get("src"), &self.wiki.server);
                web(address.clone(), vec![OldPassage::text(if alt.is_empty() { &address } else { &alt })])
            }
        }
    }

    /// The address of a file, or of its thumbnail, has its name somewhere.
    fn file_at(&self, address: &str) -> Option<String> {
        let names = address.split(['/', '?', '=', '&']).map(|part| percent_decode_str(part).decode_utf8_lossy());
        names.map(|name| name.into_owned()).find(|name| self.page.files.contains(name))
    }
}

fn id_for(text: &str) -> String {
    Some(slug(text)).filter(|id| !id.is_empty()).unwrap_or_else(|| "section".to_owned())
}

fn purpose(node: &HtmlNode) -> Purpose {
    let names = format!("{} {}", node.get("class"), node.get("id")).to_lowercase();
    let classes = node.get("class").to_lowercase();
    let has_end = |ends: &[&str]| classes.split(' ').any(|name| ends.iter().any(|end| name.ends_with(end)));
    let is_right = node.style().contains("float:right") || node.get("align") == "right" || node.is("floatright");
    match () {
        _ if has_end(&["label"]) => Purpose::Label,
        _ if has_end(&["value", "-data"]) => Purpose::Value,
        _ if names.contains("infobox") => Purpose::Infobox,
        _ if node.is("wikia-gallery") => Purpose::Gallery,
        _ if node.style().contains("display:inline") && node.name != "table" => Purpose::Beside,
        _ if is_right => Purpose::Floating,
        _ => Purpose::Unknown,
    }
}

/// A link or a style cannot hold blocks, so it goes around the text within each.
fn inline_around(kind: &PassageKind, children: Vec<OldPassage>) -> Vec<OldPassage> {
    let around = |run: &[OldPassage]| match run {
        [block] if block.kind.is_block() => {
            vec![block.kind.clone().around(inline_around(kind, block.children.clone()))]
        }
        _ if run.iter().all(OldPassage::is_blank) => run.to_vec(),
        _ => vec![kind.clone().around(run.to_vec())],
    };
    runs(&children).flat_map(around).collect()
}

fn web(address: String, children: Vec<OldPassage>) -> Vec<OldPassage> {
    match scheme(&address).is_some_and(|scheme| SCHEMES.contains(&&*scheme)) {
        true => inline_around(&Link(LinkedThing::Web(address)), children),
        false => children,
    }
}

/// Boxes that stand in a line become words of it, with a dot between those that held short paragraphs.
fn side_by_side(passages: Vec<OldPassage>) -> Vec<OldPassage> {
    let (mut line, mut follows_box) = (Vec::new(), false);
    for passage in passages {
        if passage.kind != Group(Purpose::Beside) {
            follows_box &= passage.is_blank() && matches!(passage.kind, Text(_));
            line.push(passage);
            continue;
        }
        let row = in_a_row(vec![paragraph(passage.children.clone())]);
        let is_box = !any(&row, &PassageKind::is_block) && any(&passage.children, &PassageKind::is_block);
        let contents = if is_box { row } else { passage.children };
        line.push(OldPassage::text(if is_box && follows_box { " · " } else { " " }));
        line.extend(contents.into_iter().chain([OldPassage::text(" ")]));
        follows_box = is_box;
    }
    line
}

/// Short items that a style sheet sets side by side.
fn in_a_row(mut items: Vec<OldPassage>) -> Vec<OldPassage> {
    fn unwrapped(item: &OldPassage) -> Vec<OldPassage> {
        match item.kind.is_block() || item.kind == Break {
            true => item.children.iter().flat_map(unwrapped).chain([OldPassage::text(" ")]).collect(),
            false => vec![item.clone()],
        }
    }
    let is_long = |item: &OldPassage| item.kind.is_block() && words(&item.children).len() > 100;
    let is_plain = |kind: &PassageKind| matches!(kind, Group(Purpose::Unknown | Purpose::Paragraph));
    if any(&items, &|kind| kind.is_block() && !is_plain(kind)) || items.iter().any(is_long) {
        return items;
    }
    items.retain(|item| !item.is_blank());
    items.iter().map(unwrapped).collect::<Vec<_>>().join(&OldPassage::text(" · "))
}

/// A notice uses a table only to set its icon beside its text.
fn without_tables(passages: Vec<OldPassage>) -> Vec<OldPassage> {
    let plain = |OldPassage { kind, children }| match kind {
        Row | Group(_) => paragraph(without_tables(children)),
        Table(_) if children.iter().filter(|it| it.kind == Row).count() == 1 => paragraph(without_tables(children)),
        Cell { is_header: true, .. } => paragraph(vec![bold(&children)]),
        Cell { .. } => paragraph(children),
        _ => kind.around(children),
    };
    passages.into_iter().map(plain).collect()
}

fn fence(node: &HtmlNode) -> OldPassage {
    let named =
        |language: &&str| node.classes().any(|class| class.strip_prefix("mw-highlight-lang-") == Some(language));
    Fence { language: LANGUAGES.split(' ').find(named).unwrap_or_default(), code: node.text() }.alone()
}

/// The Math extension gives the source as an annotation, as an image's description, or as text.
fn math(node: &HtmlNode) -> Option<OldPassage> {
    let annotated = node.find(&|it| it.name == "annotation").map(HtmlNode::text);
    let described = || node.find(&|it| it.has("alt")).map(|image| image.get("alt").to_owned());
    let source = single_spaced(&annotated.or_else(described).unwrap_or_else(|| node.text()));
    let latex = source.strip_prefix("$ ").and_then(|rest| rest.strip_suffix(" $")).unwrap_or(&source);
    let latex = latex.strip_prefix("{\\displaystyle ").and_then(|rest| rest.strip_suffix('}')).unwrap_or(latex).trim();
    let is_display = node.find(&|it| it.get("class").contains("-display") || it.get("display") == "block").is_some();
    // Wikis put a box behind their mathematics for the sake of dark themes, which also takes dollar signs within.
    let unboxed = |part: &str| part.split_once('}').map_or(part, |(_, rest)| rest).to_owned();
    let mut parts = latex.split("\\colorbox{");
    let latex: String = parts.next().map(str::to_owned).into_iter().chain(parts.map(unboxed)).collect();
    let latex = latex.split("\\$").map(|part| part.replace('$', "")).collect::<Vec<_>>().join("\\$").replace('`', "'");
    (!latex.trim().is_empty()).then(|| Math { latex: latex.trim().to_owned(), is_display }.alone())
}
