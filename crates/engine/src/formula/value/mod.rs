//! One outcome of a formula, and all that can be done with single outcomes.

pub mod arithmetic;
pub mod columns;
pub mod container;
pub mod domain;
pub mod error;
pub mod functions;
pub mod label;
pub mod lists;
pub mod literal;
pub mod operand;
mod order;
mod table;

use std::fmt;
use std::sync::Arc;

use dashu_ratio::RBig;

pub use self::container::{Cell, List, Record, RowId, Shape};
pub use self::domain::{Domain, Range};
use self::label::Label;
pub use self::literal::parse_decimal;
pub use self::table::{Table, TableData, TableId, identifier};
use crate::diagnostic::Span;

/// Floats are finite and never -0. Values order by size, and equal numbers by type.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Ratio(Arc<RBig>),
    /// A ratio that shows as a percentage.
    Chance(Arc<RBig>),
    Float(f32),
    Double(f64),
    /// The empty label is what a blank cell holds.
    Label(Arc<Label>),
    List(Arc<List>),
    Record(Arc<Record>),
    Table(Arc<Table>),
}

/// A mix of numbers takes the later type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numeric {
    Int,
    Ratio,
    Float,
    Double,
}

impl Value {
    pub fn label(text: &str) -> Self {
        Self::Label(Arc::new(Label { text: text.into(), cell: None, versions: None }))
    }

    /// A label that errors can trace to its cell.
    pub fn label_at(text: &str, cell: Span) -> Self {
        Self::Label(Arc::new(Label { text: label::with_plain_spaces(text).into(), cell: Some(cell), versions: None }))
    }

    /// The label of a version, which it is an error to compare with anything but one of `versions`.
    pub fn version(text: &str, versions: &Arc<Vec<String>>) -> Self {
        Self::Label(Arc::new(Label { text: text.into(), cell: None, versions: Some(versions.clone()) }))
    }

    pub fn as_label(&self) -> Option<&str> {
        if let Self::Label(text) = self { Some(text) } else { None }
    }

    /// Where it stands, if it is a row of a data table.
    pub fn row(&self) -> Option<RowId> {
        if let Self::Record(record) = self { record.row() } else { None }
    }

    pub fn is_blank(&self) -> bool {
        self.as_label() == Some("")
    }

    /// Whether it is a bool, a number or a label, and so can be a result.
    pub fn is_plain(&self) -> bool {
        self.numeric().is_some() || matches!(self, Self::Label(_))
    }

    pub fn ratio(exact: RBig) -> Self {
        Self::Ratio(Arc::new(exact))
    }

    pub fn chance(exact: RBig) -> Self {
        Self::Chance(Arc::new(exact))
    }

    /// `exact` as a chance, float or double where `model` is one, and else as a ratio.
    pub fn like(model: &Self, exact: RBig) -> Self {
        match model {
            Self::Chance(_) => Self::chance(exact),
            Self::Float(_) => Self::Float(exact.to_f32().value()),
            Self::Double(_) => Self::Double(exact.to_f64().value()),
            Self::Bool(_) | Self::Int(_) | Self::Ratio(_) => Self::ratio(exact),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => Self::ratio(exact),
        }
    }

    #[inline]
    pub fn numeric(&self) -> Option<Numeric> {
        match self {
            Self::Bool(_) | Self::Int(_) => Some(Numeric::Int),
            Self::Ratio(_) | Self::Chance(_) => Some(Numeric::Ratio),
            Self::Float(_) => Some(Numeric::Float),
            Self::Double(_) => Some(Numeric::Double),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => None,
        }
    }

    #[inline]
    pub fn int(&self) -> Option<i64> {
        if let Self::Int(int) = *self {
            Some(int)
        } else if let Self::Bool(truth) = *self {
            Some(truth.into())
        } else {
            None
        }
    }

    pub fn exact(&self) -> Option<RBig> {
        match self {
            Self::Bool(_) | Self::Int(_) => self.int().map(RBig::from),
            Self::Ratio(exact) | Self::Chance(exact) => Some(RBig::clone(exact)),
            Self::Float(_) | Self::Double(_) => RBig::try_from(self.to_f64()?).ok(),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => None,
        }
    }

    /// As `exact`, but a float or double counts as its shortest decimal: 0.2 is 1/5.
    pub fn decimal(&self) -> Option<RBig> {
        if let Self::Float(float) = self {
            parse_decimal(&format!("{float:e}"))
        } else if let Self::Double(double) = self {
            parse_decimal(&format!("{double:e}"))
        } else {
            self.exact()
        }
    }

    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Bool(_) | Self::Int(_) => self.int().map(|int| int as f64),
            Self::Ratio(exact) | Self::Chance(exact) => Some(nearest_double(exact)),
            Self::Float(float) => Some(f64::from(*float)),
            Self::Double(double) => Some(*double),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => None,
        }
    }

    pub fn to_f32(&self) -> Option<f32> {
        match self {
            Self::Bool(_) | Self::Int(_) => self.int().map(|int| int as f32),
            Self::Ratio(exact) | Self::Chance(exact) => Some(exact.to_f32().value()),
            Self::Float(float) => Some(*float),
            Self::Double(double) => Some(*double as f32),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => None,
        }
    }

    #[inline]
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(*truth),
            Self::Int(int) => Some(*int != 0),
            Self::Ratio(exact) | Self::Chance(exact) => Some(!exact.is_zero()),
            Self::Float(_) | Self::Double(_) => self.to_f64().map(|number| number != 0.0),
            Self::Label(_) | Self::List(_) | Self::Record(_) | Self::Table(_) => None,
        }
    }

    /// One value for all the equal numbers of any type. A bool stays a bool.
    pub fn canonical(&self) -> Self {
        let inexact = matches!(self, Self::Float(_) | Self::Double(_)).then(|| self.to_f64()).flatten();
        if let Some(whole) = inexact.filter(|number| number.abs() < 1e18 && *number == *number as i64 as f64) {
            return Self::Int(whole as i64);
        }
        let Some(exact) = self.int().is_none().then(|| self.exact()).flatten() else { return self.clone() };
        match i64::try_from(exact.numerator()) {
            Ok(int) if exact.is_int() => Self::Int(int),
            Ok(_) | Err(_) => Self::ratio(exact),
        }
    }

    /// One value for all those that `==` finds equal: as `canonical`, with bools as ints, and at any depth.
    pub fn canonical_number(&self) -> Self {
        let inner = self.contents().map_or(&[][..], |contents| contents.values()).iter().map(Self::canonical_number);
        if let Self::List(_) = self {
            Self::list(inner).unwrap_or_else(|_| self.clone())
        } else if let Self::Record(record) = self {
            Self::record(record.shape(), inner).unwrap_or_else(|_| self.clone())
        } else {
            self.int().map_or_else(|| self.canonical(), Self::Int)
        }
    }

    /// An expression that gives this value, with its type.
    pub fn source(&self) -> String {
        match self {
            Self::Int(i64::MIN) => format!("({} - 1)", i64::MIN + 1),
            Self::Ratio(exact) => format!("ratio({}, {})", exact.numerator(), exact.denominator()),
            Self::Chance(exact) => percent_source(exact),
            Self::Float(float) => format!("{float:?}f"),
            Self::Double(double) => format!("{double:?}"),
            Self::Label(text) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            Self::List(list) => format!("[{}]", list.items().iter().map(Self::source).collect::<Vec<_>>().join(", ")),
            Self::Record(record) => {
                let fields = record.fields().map(|(name, value)| format!("{name} = {}", value.source()));
                format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            Self::Bool(_) | Self::Int(_) | Self::Table(_) => self.to_string(),
        }
    }

    /// What kind of value this is, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a bool",
            Self::Int(_) => "an int",
            Self::Ratio(_) | Self::Chance(_) => "a ratio",
            Self::Float(_) => "a float",
            Self::Double(_) => "a double",
            Self::Label(_) => "a label",
            Self::List(_) => "a list",
            Self::Record(record) if record.row().is_some() => "a row",
            Self::Record(_) => "a record",
            Self::Table(_) => "a data table",
        }
    }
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

fn nearest_double(ratio: &RBig) -> f64 {
    match (i32::try_from(ratio.numerator()), u32::try_from(ratio.denominator())) {
        // Both are exact as doubles, and a division rounds once.
        (Ok(numerator), Ok(denominator)) => f64::from(numerator) / f64::from(denominator),
        _ => ratio.to_f64().value(),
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
            Self::List(list) => write!(f, "[{} items]", list.items().len()),
            Self::Record(record) => write!(f, "{{{} fields}}", record.values().len()),
            Self::Table(table) => f.write_str(&table.name),
        }
    }
}
