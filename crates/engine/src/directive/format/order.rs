//! The order in which a reader expects values: for `sort`, and for a column that is sorted in the browser.

use dashu_ratio::RBig;

use crate::formula::{ParsedLabel, Value};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// How the values of one column are read. Only all its dates together tell whether the day or the month comes first.
#[derive(Clone, Copy)]
pub struct SortOrder {
    /// `None` where the column has no dates that end in their year.
    is_day_first: Option<bool>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum SortKey {
    Number(Value),
    /// The digits of the year, the month and the day, and then the time of day.
    Date(u32, Vec<TextRun>),
    Words(Vec<TextRun>),
    List(Vec<SortKey>),
    Blank,
}

/// A part of a text, so that `Level 9` comes before `level 10`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum TextRun {
    Digits(u64),
    Letters(String),
}

impl SortOrder {
    /// Fails with a date whose day and month could be swapped.
    pub fn of<'v>(values: impl IntoIterator<Item = &'v Value>) -> Result<Self, &'v str> {
        let (mut pending, mut dates): (Vec<&Value>, Vec<_>) = (values.into_iter().collect(), Vec::new());
        while let Some(value) = pending.pop() {
            if let Value::List(list) = value {
                pending.extend(list.items());
            }
            dates.extend(value.as_label().and_then(|text| Some((text, year_last(text)?))));
        }
        // `5/10/15` may as well be three stats.
        let is_sure =
            |(text, parts): &(&str, [u32; 3])| parts[2] >= 1000 || text.starts_with('0') || text.contains("/0");
        if !dates.iter().any(is_sure) {
            return Ok(Self { is_day_first: None });
        }
        let could_be_month = |place: usize| dates.iter().all(|(_, parts)| parts[place] <= 12);
        match (could_be_month(0), could_be_month(1), dates.iter().rfind(|(_, parts)| parts[0] != parts[1])) {
            (first, second, Some((text, _))) if first == second => Err(text),
            (_, second, _) => Ok(Self { is_day_first: Some(second) }),
        }
    }

    pub(in crate::directive) fn key(self, value: &Value) -> SortKey {
        match value {
            Value::List(list) => SortKey::List(list.items().iter().map(|item| self.key(item)).collect()),
            Value::Label(_) if value.is_blank() => SortKey::Blank,
            Value::Label(text) => match (self.date(text), number(value)) {
                (Some(date), _) => SortKey::Date(date, runs(split_time(text).1)),
                (None, Some(number)) => SortKey::Number(number.canonical_number()),
                (None, None) => SortKey::Words(runs(text)),
            },
            _ => SortKey::Number(value.canonical_number()),
        }
    }

    /// Where a label is a number or a date, a number that sorts as it does.
    pub fn number_of_label(self, value: &Value) -> Option<f64> {
        self.date(value.as_label()?).map(f64::from).or_else(|| number(value)?.to_f64())
    }

    fn date(self, text: &str) -> Option<u32> {
        let with_year_last = || match (self.is_day_first?, year_last(text)?) {
            (true, [day, month, year]) | (false, [month, day, year]) => Some([year, month, day]),
        };
        let with_year_first = || three_numbers(text).filter(|parts| (1000..10_000).contains(&parts[0]));
        let [year, month, day] = with_year_last().or_else(with_year_first).or_else(|| with_month_name(text))?;
        // Two digits count from 1969, as in POSIX.
        let year = if year < 100 { 1969 + (year + 31) % 100 } else { year };
        ((1..=12).contains(&month) && day <= 31).then(|| (year * 100 + month) * 100 + day)
    }
}

/// What `parse` reads, and of a range or plain dice the mean.
fn number(label: &Value) -> Option<Value> {
    let half = |twice: RBig| Value::ratio(twice / RBig::from(2));
    // A failure would be worded first, which is slow.
    label.as_label().filter(|text| text.contains(|letter: char| letter.is_ascii_digit()))?;
    match ParsedLabel::read(label).ok()? {
        ParsedLabel::Number(number) => Some(number),
        ParsedLabel::Between(low, high) => Some(half(RBig::from(low) + RBig::from(high))),
        ParsedLabel::Dice { count, sides, keep: None, bonus } => {
            Some(half(RBig::from(count) * (RBig::from(sides) + RBig::ONE) + RBig::from(bonus) * RBig::from(2)))
        }
        ParsedLabel::Dice { .. } => None,
    }
}

fn runs(text: &str) -> Vec<TextRun> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| run.parse().map_or(TextRun::Letters(run), TextRun::Digits)).collect()
}

fn split_time(text: &str) -> (&str, &str) {
    text.split_once([' ', 'T']).unwrap_or((text, ""))
}

fn three_numbers(text: &str) -> Option<[u32; 3]> {
    let date = split_time(text).0;
    let mut parts = date.splitn(3, ['/', '.', '-'].into_iter().find(|&mark| date.contains(mark))?);
    let mut part = || parts.next()?.parse().ok();
    Some([part()?, part()?, part()?])
}

/// `31.12.2024` or `12/31/24`. With another mark than `/`, a short year is more likely the end of a version.
fn year_last(text: &str) -> Option<[u32; 3]> {
    let parts @ [first, second, year] = three_numbers(text)?;
    let is_short = split_time(text).0.rsplit_once('/').is_some_and(|(_, year)| year.len() == 2);
    let (low, high) = (first.min(second), first.max(second));
    ((1..=12).contains(&low) && high <= 31 && (is_short || (1900..2200).contains(&year))).then_some(parts)
}

/// `5 Jan 2024`, `January 5, 2024` or `January 2024`.
fn with_month_name(text: &str) -> Option<[u32; 3]> {
    let (rest, year) = text.rsplit_once([' ', '-'])?;
    let (year, rest) = (year.parse().ok().filter(|year| (1000..10_000).contains(year))?, rest.to_lowercase());
    let words = rest.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let (days, names): (Vec<_>, Vec<_>) =
        words.partition(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    let ([name], [] | [_]) = (&names[..], &days[..]) else { return None };
    let month = MONTHS.iter().position(|month| name.len() >= 3 && month.starts_with(name))?;
    let day = days.first().map_or(Some(0), |day| day.trim_end_matches(char::is_alphabetic).parse().ok())?;
    Some([year, month as u32 + 1, day])
}
