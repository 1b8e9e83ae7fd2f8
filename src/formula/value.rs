//! One outcome of a formula.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::data::{KeyedTable, List, Row};

/// Floats are finite and never -0. Values order by size, and equal numbers by type.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Ratio(Arc<RBig>),
    /// A ratio that shows as a percentage.
    Chance(Arc<RBig>),
    Float(f32),
    Double(f64),
    Label(Arc<String>),
    List(Arc<List>),
    Table(Arc<KeyedTable>),
    Row(Arc<Row>),
}

/// A mix of numbers takes the later type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Numeric {
    Int,
    Ratio,
    Float,
    Double,
}

impl Value {
    pub(crate) fn label(text: &str) -> Self {
        Self::Label(Arc::new(text.to_owned()))
    }

    pub(crate) fn ratio(exact: RBig) -> Self {
        Self::Ratio(Arc::new(exact))
    }

    pub(crate) fn chance(exact: RBig) -> Self {
        Self::Chance(Arc::new(exact))
    }

    /// `exact` as a chance, float or double where `model` is one, and else as a ratio.
    pub(crate) fn like(model: &Self, exact: RBig) -> Self {
        match model {
            Self::Chance(_) => Self::chance(exact),
            Self::Float(_) => Self::Float(exact.to_f32().value()),
            Self::Double(_) => Self::Double(exact.to_f64().value()),
            _ => Self::ratio(exact),
        }
    }

    /// A number, perhaps signed, or `true` or `false`, as a data table's cell may hold.
    pub(crate) fn literal(text: &str) -> Option<Self> {
        super::lexer::literal(text)
    }

    pub(super) fn numeric(&self) -> Option<Numeric> {
        match self {
            Self::Bool(_) | Self::Int(_) => Some(Numeric::Int),
            Self::Ratio(_) | Self::Chance(_) => Some(Numeric::Ratio),
            Self::Float(_) => Some(Numeric::Float),
            Self::Double(_) => Some(Numeric::Double),
            _ => None,
        }
    }

    pub(super) fn int(&self) -> Option<i64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(int) => Some(int),
            _ => None,
        }
    }

    pub(crate) fn exact(&self) -> Option<RBig> {
        match self {
            Self::Ratio(exact) | Self::Chance(exact) => Some(RBig::clone(exact)),
            Self::Float(_) | Self::Double(_) => RBig::try_from(self.to_f64()?).ok(),
            _ => self.int().map(RBig::from),
        }
    }

    /// As `exact`, but a float or double counts as its shortest decimal: 0.2 is 1/5.
    pub(crate) fn decimal(&self) -> Option<RBig> {
        match self {
            Self::Float(float) => parse_decimal(&format!("{float:e}")),
            Self::Double(double) => parse_decimal(&format!("{double:e}")),
            _ => self.exact(),
        }
    }

    pub(crate) fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Ratio(exact) | Self::Chance(exact) => Some(exact.to_f64().value()),
            Self::Float(float) => Some(f64::from(*float)),
            Self::Double(double) => Some(*double),
            _ => self.int().map(|int| int as f64),
        }
    }

    pub(super) fn to_f32(&self) -> Option<f32> {
        match self {
            Self::Ratio(exact) | Self::Chance(exact) => Some(exact.to_f32().value()),
            Self::Float(float) => Some(*float),
            Self::Double(double) => Some(*double as f32),
            _ => self.int().map(|int| int as f32),
        }
    }

    #[inline]
    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(*truth),
            Self::Int(int) => Some(*int != 0),
            Self::Ratio(exact) | Self::Chance(exact) => Some(!exact.is_zero()),
            _ => self.to_f64().map(|number| number != 0.0),
        }
    }

    /// One value for all the equal numbers of any type.
    pub(crate) fn canonical(&self) -> Self {
        match (self, self.exact()) {
            (Self::Bool(_) | Self::Int(_), _) | (_, None) => self.clone(),
            (_, Some(exact)) => match i64::try_from(exact.numerator()) {
                Ok(int) if exact.is_int() => Self::Int(int),
                _ => Self::ratio(exact),
            },
        }
    }

    /// An expression that gives this value, with its type.
    pub(crate) fn source(&self) -> String {
        match self {
            Self::Int(i64::MIN) => format!("({} - 1)", i64::MIN + 1),
            Self::Ratio(exact) => format!("ratio({}, {})", exact.numerator(), exact.denominator()),
            Self::Chance(exact) => percent_source(exact),
            Self::Float(float) => format!("{float:?}f"),
            Self::Double(double) => format!("{double:?}"),
            Self::Label(text) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            _ => self.to_string(),
        }
    }

    /// What kind of value this is, for messages.
    pub(super) fn kind(&self) -> &'static str {
        const KINDS: [&str; 10] = [
            "a bool",
            "an int",
            "a ratio",
            "a ratio",
            "a float",
            "a double",
            "a label",
            "a list",
            "a data table",
            "a row",
        ];
        KINDS[usize::from(self.rank())]
    }

    /// Orders numbers by size alone, exactly.
    pub(super) fn cmp_size(&self, other: &Self) -> Ordering {
        let lossless = |value: &Self| match value {
            Self::Float(_) | Self::Double(_) => value.to_f64(),
            _ => value.int().filter(|int| int.unsigned_abs() < 1 << 53).map(|int| int as f64),
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Ratio(a) | Self::Chance(a), Self::Ratio(b) | Self::Chance(b)) => a.cmp(b),
            _ => match (lossless(self), lossless(other)) {
                (Some(a), Some(b)) => a.total_cmp(&b),
                _ => self.exact().cmp(&other.exact()),
            },
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Int(_) => 1,
            Self::Ratio(_) => 2,
            Self::Chance(_) => 3,
            Self::Float(_) => 4,
            Self::Double(_) => 5,
            Self::Label(_) => 6,
            Self::List(_) => 7,
            Self::Table(_) => 8,
            Self::Row(_) => 9,
        }
    }

    fn eq_slowly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ratio(a), Self::Ratio(b)) | (Self::Chance(a), Self::Chance(b)) => a == b,
            _ => self.rank() == other.rank() && self.cmp(other).is_eq(),
        }
    }

    fn cmp_slowly(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Label(a), Self::Label(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Self::Label(a), Self::Label(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Self::List(a), Self::List(b)) => a.hash.cmp(&b.hash).then_with(|| a.items.cmp(&b.items)),
            (Self::Table(a), Self::Table(b)) => a.header.index.cmp(&b.header.index),
            (Self::Row(a), Self::Row(b)) => a.place().cmp(&b.place()),
            _ if self.numeric().is_some() && other.numeric().is_some() => {
                self.cmp_size(other).then(self.rank().cmp(&other.rank()))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

/// Reads `-12.5e3` exactly. The exponent is bounded, since it sets the size of the result.
pub(super) fn parse_decimal(text: &str) -> Option<RBig> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = i64::from(exponent.parse::<i16>().ok().filter(|e| e.unsigned_abs() < 400)?) - fraction.len() as i64;
    let digits: IBig = format!("{whole}{fraction}").parse().ok()?;
    let scale = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
    Some(if exponent < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) })
}

fn percent_source(exact: &RBig) -> String {
    let percent = exact * RBig::from(100);
    let short = format!("{}", percent.to_f64().value());
    if parse_decimal(&short) == Some(percent) {
        format!("{short}%")
    } else {
        format!("({}00% / {}00%)", exact.numerator(), exact.denominator())
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            _ => self.cmp_slowly(other),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            _ => self.eq_slowly(other),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(truth) => state.write_u64(u64::from(*truth) | 1 << 62),
            Self::Int(int) => state.write_i64(*int),
            Self::Ratio(exact) | Self::Chance(exact) => (exact.numerator(), exact.denominator()).hash(state),
            Self::Float(float) => state.write_u32(float.to_bits()),
            Self::Double(double) => state.write_u64(double.to_bits().rotate_left(32)),
            Self::Label(text) => text.hash(state),
            Self::List(list) => state.write_u64(list.hash),
            Self::Table(table) => table.header.name.hash(state),
            Self::Row(row) => row.place().1.hash(state),
        }
    }
}

/// The spelling of `eval --json`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |number: f64| number == 0.0 || (1e-7..1e21).contains(&number.abs());
        match self {
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Ratio(exact) | Self::Chance(exact) => write!(f, "{exact}"),
            Self::Float(float) if plain(f64::from(*float)) => write!(f, "{float}"),
            Self::Float(float) => write!(f, "{float:e}"),
            Self::Double(double) if plain(*double) => write!(f, "{double}"),
            Self::Double(double) => write!(f, "{double:e}"),
            Self::Label(text) => f.write_str(text),
            Self::List(list) => write!(f, "[{} items]", list.items.len()),
            Self::Table(table) => f.write_str(&table.header.name),
            Self::Row(row) => write!(f, "{}[{}]", row.header.name, row.cells[0].source()),
        }
    }
}
