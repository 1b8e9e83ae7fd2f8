//! Values from text: the literals of formulas and cells, and the figures that `parse` reads.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::error::{EvalError, quote};
use super::{Value, arithmetic, functions, operand};
use crate::diagnostic::abridge;

const LONGEST_NUMBER: usize = 400;

/// Reads `-12.5e3` exactly. The exponent is bounded, since it sets the size of the result.
pub fn parse_decimal(text: &str) -> Option<RBig> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = i64::from(exponent.parse::<i16>().ok().filter(|e| e.unsigned_abs() < 400)?) - fraction.len() as i64;
    let digits: IBig = format!("{whole}{fraction}").parse().ok()?;
    let scale = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
    Some(if exponent < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) })
}

pub fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

/// Takes any letters that touch the digits too, so that `3x` is one bad number.
pub fn number_length(text: &str) -> usize {
    let run =
        |from: usize, belongs: fn(char) -> bool| text[from..].find(|c| !belongs(c)).map_or(text.len(), |n| from + n);
    let mut end = run(0, |c| c.is_ascii_digit());
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = run(end + 1, |c| c.is_ascii_digit());
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text.as_bytes()[end..] {
        end += 2;
    }
    end = run(end, |c| c.is_alphanumeric() || c == '_');
    end + usize::from(text[end..].starts_with('%'))
}

pub fn number(text: &str) -> Result<Value, EvalError> {
    let malformed = || EvalError::new(format!("`{}` is not a number", abridge(text)));
    let too_large = || EvalError::new("this number is too large for an int of 64 bits");
    if text.len() > LONGEST_NUMBER {
        Err(EvalError::new(format!("this number passes the limit of {LONGEST_NUMBER} digits")))
    } else if let Some(hex) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        i64::from_str_radix(hex, 16).map(Value::Int).map_err(|_| malformed())
    } else if text.contains('_') {
        Err(malformed().help("write it without separators"))
    } else if text.strip_suffix(['L', 'l', 'U', 'u', 'D', 'd', 'M', 'm']).and_then(parse_decimal).is_some() {
        Err(malformed().help("leave out the letter: an int has 64 bits, and a number with a point is a double"))
    } else if let Some(percent) = text.strip_suffix('%') {
        Ok(Value::chance(parse_decimal(percent).ok_or_else(malformed)? / RBig::from(100)))
    } else if let Some(float) = text.strip_suffix(['f', 'F']) {
        arithmetic::float(parse_decimal(float).ok_or_else(malformed)?.to_f32().value())
    } else if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        arithmetic::double(parse_decimal(text).ok_or_else(malformed)?.to_f64().value())
    } else if text.len() > 1 && text.starts_with('0') {
        Err(EvalError::new(format!("`{text}` starts with 0, which C reads as octal"))
            .help("write it in decimal, or as `0x…`"))
    } else {
        text.parse().map(Value::Int).map_err(|_| too_large())
    }
}

impl Value {
    /// A number, perhaps signed, or `true` or `false`, as a cell may hold. `1F` is a floor, not a float.
    pub fn literal(text: &str) -> Option<Self> {
        if let Ok(truth) = text.parse() {
            return Some(Self::Bool(truth));
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let is_floor = unsigned.ends_with('F') && !unsigned.starts_with("0x") && !unsigned.starts_with("0X");
        let is_number = starts_number(unsigned) && number_length(unsigned) == unsigned.len() && !is_floor;
        let value = number(is_number.then_some(unsigned)?).ok()?;
        if text.starts_with('-') { functions::negate(&value).ok() } else { Some(value) }
    }
}

/// `3d6`, `2D6` or `4d6kh3`, as digits.
#[derive(Clone, Copy)]
pub struct DiceNotation<'t> {
    pub count: &'t str,
    pub sides: &'t str,
    /// Whether the highest dice are kept, and how many.
    pub keep: Option<(bool, &'t str)>,
}

impl<'t> DiceNotation<'t> {
    pub fn read(word: &'t str) -> Option<Self> {
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (count, rest) = word.split_once(['d', 'D'])?;
        let (sides, keep) = match rest.split_once(['k', 'K']) {
            Some((sides, keep)) => {
                (sides, Some((keep.starts_with(['h', 'H']), keep.strip_prefix(['h', 'H', 'l', 'L'])?)))
            }
            None => (rest, None),
        };
        let count = if count.is_empty() { "1" } else { count };
        (is_digits(count) && is_digits(sides) && keep.is_none_or(|keep| is_digits(keep.1))).then_some(Self {
            count,
            sides,
            keep,
        })
    }
}

/// What `parse` makes of a cell.
#[derive(Debug, PartialEq)]
pub enum ParsedLabel {
    Number(Value),
    Between(i64, i64),
    /// `keep` is as in [`DiceNotation`].
    Dice {
        count: i64,
        sides: i64,
        keep: Option<(bool, i64)>,
        bonus: i64,
    },
}

impl ParsedLabel {
    pub fn read(cell: &Value) -> Result<Self, EvalError> {
        let Value::Label(label) = cell else { return operand::numeric(cell).map(|_| Self::Number(cell.clone())) };
        if cell.is_blank() {
            return Err(operand::unexpected(cell, "a number"));
        }
        let text = label.trim().replace(['−', '‐', '‑', '‒', '–', '—', '―', '﹣', '－'], "-");
        let figure = (text.len() <= LONGEST_NUMBER).then(|| Self::of_text(&text)).flatten();
        figure.ok_or_else(|| {
            EvalError::new(format!("`parse` cannot read {}", quote(cell)))
                .help("it reads a number, `1/512`, `1 in 512`, a range of ints from low to high such as `30-220`, and `2d6+1`")
                .in_cell(cell)
        })
    }

    fn of_text(text: &str) -> Option<Self> {
        let percent = text.strip_suffix('%').map(|digits| format!("{}%", digits.trim_end()));
        if let Some(number) = Value::literal(percent.as_deref().unwrap_or(text)) {
            return Some(Self::Number(number));
        }
        let lower = text.to_ascii_lowercase();
        if let Some((above, below)) = lower.split_once(['/', '⁄']).or_else(|| lower.split_once("in")) {
            let (above, below) = (grouped(above)?, grouped(below).filter(|below| !below.is_zero())?);
            let exact = above / below;
            return Some(Self::Number(if exact <= RBig::ONE { Value::chance(exact) } else { Value::ratio(exact) }));
        }
        let mut parts = text.match_indices(['-', '+']).map(|(at, _)| at).filter(|&at| at > 0);
        let (first, rest) = text.split_at(parts.next().unwrap_or(text.len()));
        if let Some(dice) = DiceNotation::read(first.trim()) {
            let keep = dice.keep.map(|(highest, kept)| kept.parse().map(|kept| (highest, kept))).transpose().ok()?;
            let bonus = if rest.is_empty() { 0 } else { format!("{}{}", &rest[..1], rest[1..].trim()).parse().ok()? };
            return Some(Self::Dice { count: dice.count.parse().ok()?, sides: dice.sides.parse().ok()?, keep, bonus });
        }
        let (low, high) = (signed_int(first)?, signed_int(rest.strip_prefix('-')?)?);
        (low <= high).then_some(Self::Between(low, high))
    }
}

/// A decimal, whose whole digits may be grouped in threes by commas, as in `1/5,000`.
fn grouped(text: &str) -> Option<RBig> {
    let text = text.trim();
    let mut groups = text.split('.').next()?.split(',');
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3);
    let digits =
        if is_grouped { text.replacen(',', "", text.split('.').next()?.matches(',').count()) } else { text.to_owned() };
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then(|| parse_decimal(&digits))?
}

fn signed_int(text: &str) -> Option<i64> {
    let text = text.trim();
    let digits = text.strip_prefix('-').unwrap_or(text);
    let size = i64::try_from(grouped(digits).filter(|_| !digits.contains('.'))?.numerator()).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}
