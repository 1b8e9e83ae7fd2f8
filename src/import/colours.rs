//! A colour may be all that tells two cells or words apart, as when a red "Craftable" means that a thing is not.
//! It becomes a square of that colour after the text, which shows in both themes, in an infobox and to a screen reader.

use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;

use super::html::HtmlNode;
use super::passage::single_spaced;

/// Each with the hue that it ends at, in degrees, and words from the names of its shades.
const SQUARES: [(char, i32, &str); 7] = [
    ('🟪', -30, "purple violet magenta fuchsia orchid plum indigo"),
    ('🟥', 15, "red crimson pink salmon coral tomato maroon firebrick"),
    ('🟧', 45, "orange brown chocolate"),
    ('🟨', 70, "yellow gold khaki"),
    ('🟩', 170, "green lime olive chartreuse"),
    ('🟦', 255, "blue navy cyan aqua teal turquoise"),
    ('🟪', 360, ""),
];
/// Of 255, between red, green and blue. Anything paler or greyer only stripes a table.
const FAINTEST: i32 = 40;
/// In bytes of text. A longer cell is a panel.
const LONGEST: usize = 200;

/// The square that each place has, by its fingerprint, and whether it has had another too.
#[derive(Default)]
pub(super) struct SeenColours(FxHashMap<u64, (Option<char>, bool)>);

/// A cell, or some coloured words.
struct ColouredText {
    colour: String,
    /// Nothing for a cell.
    words: Option<String>,
    /// The same for equal words, and for equal cells of one column.
    on_page: u64,
    /// The same for a cell of the same row on any page, as a template gives it.
    on_wiki: Option<u64>,
}

impl SeenColours {
    pub(super) fn note(&mut self, page: &HtmlNode) {
        texts(page).iter().for_each(|it| self.add(it.on_wiki, &it.colour));
    }

    fn add(&mut self, place: Option<u64>, colour: &str) {
        let Some(place) = place else { return };
        let (first, varies) = self.0.entry(place).or_insert((square(colour), false));
        *varies |= *first != square(colour);
    }

    fn varies(&self, place: u64) -> bool {
        self.0.get(&place).is_some_and(|&(_, varies)| varies)
    }

    /// A colour that tells cells apart is kept all over its page, and so in a legend too.
    pub(super) fn mark(&self, page: &mut HtmlNode) {
        fn mark(node: &mut HtmlNode, telling: &FxHashSet<(String, Option<String>)>) {
            let colour = colour(node);
            let tells = |text| [None, Some(text)].into_iter().any(|words| telling.contains(&(colour.clone(), words)));
            match square(&colour).filter(|_| short_text(node).is_some_and(tells)) {
                Some(square) => node.children.push(HtmlNode::of_text(format!(" {square}"))),
                None if is_left_alone(node) => {}
                None => node.children.iter_mut().for_each(|child| mark(child, telling)),
            }
        }
        let (mut texts, mut own) = (texts(page), Self::default());
        texts.iter().for_each(|it| own.add(Some(it.on_page), &it.colour));
        texts.retain(|it| own.varies(it.on_page) || it.on_wiki.is_some_and(|place| self.varies(place)));
        mark(page, &texts.into_iter().map(|it| (it.colour, it.words)).collect());
    }
}

fn texts(page: &HtmlNode) -> Vec<ColouredText> {
    /// A table goes by the number of its first text.
    fn add(node: &HtmlNode, table: usize, found: &mut Vec<ColouredText>) {
        let table = if node.name == "table" { found.len() } else { table };
        let row = (node.name == "tr").then(|| single_spaced(&node.text()));
        for (column, child) in node.children.iter().filter(|it| !it.name.is_empty()).enumerate() {
            let (colour, is_cell) = (colour(child), child.name == "td");
            if (is_cell || square(&colour).is_some())
                && let Some(text) = short_text(child).filter(|text| is_cell || !text.is_empty())
            {
                // Labels are bold, and often have the colour of their page's subject.
                let is_value = !colour.is_empty() && !text.is_empty() && child.find(&|it| it.name == "b").is_none();
                let on_wiki = row.as_ref().filter(|_| is_value).map(|row| fingerprint((row, column)));
                let on_page = fingerprint((&text, is_cell.then_some((table, column))));
                found.push(ColouredText { colour, words: (!is_cell).then_some(text), on_page, on_wiki });
            }
            if !is_left_alone(child) {
                add(child, table, found);
            }
        }
    }
    let mut found = Vec::new();
    add(page, 0, &mut found);
    found
}

fn is_left_alone(node: &HtmlNode) -> bool {
    matches!(&*node.name, "th" | "pre" | "code" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

/// Nothing for a panel, or for a picture without words.
fn short_text(node: &HtmlNode) -> Option<String> {
    let text = single_spaced(&node.text());
    let is_frame = node.find(&|it| it.name == "table" || it.name == "img" && text.is_empty()).is_some();
    (text.len() <= LONGEST && !is_frame).then_some(text)
}

/// Of a cell's or a word's background, or else of its text, as written. Empty if it has none.
fn colour(node: &HtmlNode) -> String {
    if !matches!(&*node.name, "td" | "span" | "font" | "b") {
        return String::new();
    }
    let style = node.style();
    let rule = |name: &str| style.rsplit(';').find_map(|rule| rule.strip_prefix(name)).unwrap_or_default();
    let all = [rule("background-color:"), rule("background:"), node.get("bgcolor"), rule("color:"), node.get("color")];
    let given = all.iter().filter(|it| !it.is_empty()).map(|it| it.trim().to_lowercase());
    given.min_by_key(|it| square(it).is_none()).unwrap_or_default()
}

/// Nothing for white, grey and black.
fn square(colour: &str) -> Option<char> {
    let colour = colour.split('!').next()?;
    let parts: Vec<i32> =
        match colour.strip_prefix('#').and_then(|hex| Some((hex.len(), i32::from_str_radix(hex, 16).ok()?))) {
            Some((3, hex)) => [8, 4, 0].map(|shift| (hex >> shift & 15) * 17).into(),
            Some((6, hex)) => [16, 8, 0].map(|shift| hex >> shift & 255).into(),
            _ if colour.starts_with("rgb") => {
                colour.split(['(', ',', ')']).flat_map(str::parse::<u8>).map(i32::from).collect()
            }
            _ => {
                return SQUARES
                    .iter()
                    .rfind(|it| it.2.split_whitespace().any(|word| colour.ends_with(word)))
                    .map(|it| it.0);
            }
        };
    let [red, green, blue, ..] = parts[..] else { return None };
    let most = red.max(green).max(blue);
    let range = Some(most - red.min(green).min(blue)).filter(|&range| range >= FAINTEST)?;
    let hue = match most {
        _ if most == red => 60 * (green - blue) / range,
        _ if most == green => 120 + 60 * (blue - red) / range,
        _ => 240 + 60 * (red - green) / range,
    };
    SQUARES.iter().find(|it| hue < it.1).map(|it| it.0)
}
