//! A claim's stated figure, and whether the computed one agrees with it at the digits given.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::directive::format::{Format, Formatted, grouped, number};
use crate::directive::parse::plain_spaces;
use crate::directive::resolve::Line;
use crate::formula::Value;
use crate::words::Phrase;

const LONGEST_FIGURE: usize = 80;

/// A decimal as written: `66.6%` is 666 with one place.
struct Figure {
    digits: IBig,
    places: usize,
    percent: bool,
}

enum Stated {
    Figure(Figure),
    Range(Figure, Figure),
    OrMore(Figure),
    Odds(Figure),
    Fraction(RBig),
}

/// The statement as the page spells it, and whether it holds. `formatted` takes on the statement's form.
pub(super) fn judge(
    text: &str,
    span: Span,
    line: &Line,
    formatted: &mut Formatted,
    lowest: Option<&Value>,
) -> Result<(Phrase, bool), Diagnostic> {
    let thousands = line.thousands;
    if let Value::Label(_) = formatted.value {
        let stated = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        return Ok(match stated == plain_spaces(&formatted.text) {
            true => (Phrase { text: stated.to_owned(), wording: formatted.wording.clone() }, true),
            false => (Phrase::typed(stated), false),
        });
    }
    let truth = match text {
        "true" | "yes" | "Yes" => Some(RBig::ONE),
        "false" | "no" | "No" => Some(RBig::ZERO),
        _ => None,
    };
    if let Some(truth) = truth {
        let reported = Phrase { text: text.to_owned(), ..number::yes_or_no(truth.is_one()) };
        return Ok((reported, !formatted.is_random_number() && formatted.value.decimal() == Some(truth)));
    }
    let Some(stated) = Stated::parse(&ungrouped(text, thousands)) else {
        return Err(Diagnostic::error(span, format!("`{}` is not a figure, and the value is a number", abridge(text)))
            .help("write one such as `7.5`, `20%`, `1 in 5`, `1/3` or `5-10`"));
    };
    if formatted.approximate && matches!(stated, Stated::Fraction(_)) {
        return Err(Diagnostic::error(span, "a fraction must hold exactly, and the value is approximate")
            .help("state a decimal or a percentage, or compute it without `approx`"));
    }
    if formatted.is_random_number() && !matches!(stated, Stated::Range(..) | Stated::OrMore(_)) {
        return Err(Diagnostic::error(
            span,
            format!("one figure is stated, and the value is random: {}", formatted.text),
        )
        .help("state a range, or take the value's `mean`, `lowest` or `highest`"));
    }
    let holds = stated.holds(formatted, lowest);
    if line.format == Format::Auto && !formatted.is_random_number() {
        // A cell keeps its own digits, unless it is stated in another form.
        let is_bound = formatted.approximate && formatted.text.starts_with(['<', '>']);
        let is_alike = matches!(&stated, Stated::Figure(figure) if figure.percent == formatted.percent);
        if let Some(text) = stated.respell(&formatted.value).filter(|_| !(is_bound || formatted.typed && is_alike)) {
            Phrase { text: formatted.text, wording: formatted.wording } = grouped(text, thousands);
        }
    }
    let text = ungrouped(text, thousands).replace('-', "−");
    let spelled = match (&stated, text.strip_suffix(" or more"), text.split_once(" in ")) {
        (Stated::Range(low, high), ..) => Phrase::range(low.spelled(), high.spelled()),
        (_, Some(lowest), _) => Phrase::word("result.or_more", [("number", Phrase::number(lowest))]),
        (_, _, Some((count, total))) => number::odds(count, total),
        _ => Phrase::number(text),
    };
    Ok((grouped(spelled, thousands), holds))
}

/// Drops the wiki's separator where it stands between a digit and three more.
fn ungrouped(text: &str, thousands: Option<char>) -> String {
    let separator = thousands.map(|separator| if separator.is_whitespace() { ' ' } else { separator });
    let is_separator = |&(at, letter): &(usize, char)| {
        Some(letter) == separator
            && text[..at].ends_with(|before: char| before.is_ascii_digit())
            && text[at + letter.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    text.char_indices().filter(|place| !is_separator(place)).map(|(_, letter)| letter).collect()
}

impl Stated {
    fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST_FIGURE {
            return None;
        }
        let text = text.replace('−', "-");
        if let Some(lowest) = text.strip_suffix(" or more").or_else(|| text.strip_suffix('+')) {
            return Figure::parse(lowest).map(Self::OrMore);
        }
        if let Some(tries) = text.strip_prefix("1 in ") {
            return Figure::parse(tries).filter(|tries| !tries.percent).map(Self::Odds);
        }
        if let Some((above, below)) = text.split_once('/').or_else(|| text.split_once(" in ")) {
            let (above, below) = (above.trim().parse::<IBig>().ok()?, below.trim().parse::<UBig>().ok()?);
            return (!below.is_zero()).then(|| Self::Fraction(RBig::from_parts(above, below)));
        }
        let mut splits = ["..", "–", " to ", "-"].into_iter().flat_map(|mark| text.match_indices(mark));
        let range = splits.find_map(|(at, mark)| {
            let (low, high) = (Figure::parse(&text[..at])?, Figure::parse(&text[at + mark.len()..])?);
            // In `10-20%` the sign covers both ends.
            Some(Self::Range(Figure { percent: low.percent || high.percent, ..low }, high))
        });
        range.or_else(|| Figure::parse(&text).map(Self::Figure))
    }

    /// `lowest` is that of a count with no end.
    fn holds(&self, formatted: &Formatted, lowest: Option<&Value>) -> bool {
        let fits = |figure: &Figure, value: &Value| {
            let is_chance = figure.percent || matches!(value, Value::Chance(_));
            value.decimal().is_some_and(|number| figure.fits(number, is_chance))
        };
        match (self, formatted.range.as_deref()) {
            (Self::OrMore(low), _) => lowest.is_some_and(|lowest| fits(low, lowest)),
            _ if formatted.endless => false,
            (Self::Range(low, high), Some(ends)) => fits(low, &ends.0) && fits(high, &ends.1),
            (Self::Range(low, high), None) => fits(low, &formatted.value) && fits(high, &formatted.value),
            (Self::Figure(figure), _) => fits(figure, &formatted.value),
            (Self::Odds(tries), _) => {
                formatted.value.decimal().is_some_and(|p| !p.is_zero() && tries.fits(RBig::ONE / p, true))
            }
            (Self::Fraction(fraction), _) => formatted.value.decimal().as_ref() == Some(fraction),
        }
    }

    /// A value in the statement's form, and with at least its digits, so that the two can be compared by eye.
    fn respell(&self, value: &Value) -> Option<Phrase> {
        match self {
            Self::Figure(figure) if figure.percent || !matches!(value, Value::Chance(_)) => {
                Some(Phrase::number(number::with_places(&value.decimal()?, figure.places, figure.percent)))
            }
            Self::Odds(_) => number::format(value, Format::Odds).ok(),
            Self::Fraction(_) => number::format(value, Format::Fraction).ok(),
            Self::Figure(_) | Self::Range(..) | Self::OrMore(_) => None,
        }
    }
}

impl Figure {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, percent) = text.strip_suffix('%').map_or((text, false), |rest| (rest.trim_end(), true));
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let unsigned = whole.strip_prefix(['+', '-']).unwrap_or(whole);
        if !unsigned.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Self { digits: format!("{whole}{fraction}").parse().ok()?, places: fraction.len(), percent })
    }

    /// As a chance or as odds, 0 and 1 say "never" and "always", which no rounding makes true.
    fn fits(&self, number: RBig, is_chance: bool) -> bool {
        let one = IBig::from(number::power_of_ten(self.places + if self.percent { 2 } else { 0 }));
        let scaled = number * RBig::from(one.clone());
        if is_chance && (self.digits.is_zero() || self.digits == one) {
            return scaled == RBig::from(self.digits.clone());
        }
        scaled.round() == self.digits || scaled.trunc() == self.digits
    }

    fn spelled(&self) -> Phrase {
        Phrase::number(number::pointed(&self.digits, self.places) + if self.percent { "%" } else { "" })
    }
}
