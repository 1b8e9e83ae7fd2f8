//! How values are ordered, compared and hashed.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Value;

impl Value {
    /// Orders numbers by size alone, exactly.
    pub fn cmp_size(&self, other: &Self) -> Ordering {
        let lossless = |value: &Self| match value.int() {
            Some(int) => (int.unsigned_abs() < 1 << 53).then_some(int as f64),
            None => matches!(value, Self::Float(_) | Self::Double(_)).then(|| value.to_f64())?,
        };
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            a.cmp(b)
        } else if let (Self::Ratio(a) | Self::Chance(a), Self::Ratio(b) | Self::Chance(b)) = (self, other) {
            a.cmp(b)
        } else if let (Some(a), Some(b)) = (lossless(self), lossless(other)) {
            a.total_cmp(&b)
        } else {
            self.exact().cmp(&other.exact())
        }
    }

    /// The order in which readers get outcomes: bools, then numbers, then labels. A distribution
    /// keeps its bools among the numbers instead, since they count as 0 and 1.
    #[inline]
    pub fn cmp_as_outcomes(&self, other: &Self) -> Ordering {
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            return a.cmp(b);
        }
        let is_bool = |value: &Self| matches!(value, Self::Bool(_));
        self.cmp_inside(other, Self::cmp_as_outcomes)
            .unwrap_or_else(|| is_bool(other).cmp(&is_bool(self)).then_with(|| self.cmp(other)))
    }

    /// Orders two lists item by item, or two records field by field.
    fn cmp_inside(&self, other: &Self, order: impl Fn(&Self, &Self) -> Ordering) -> Option<Ordering> {
        let (a, b) = (self.contents()?, other.contents().filter(|_| self.rank() == other.rank())?);
        if std::ptr::eq(a, b) {
            return Some(Ordering::Equal);
        } else if let (Self::Record(a), Self::Record(b)) = (self, other)
            && let shapes @ (Ordering::Less | Ordering::Greater) = a.shape().order(b.shape())
        {
            return Some(shapes);
        }
        let first = a.values().iter().zip(b.values()).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
        Some(first.unwrap_or(a.values().len().cmp(&b.values().len())))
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
            Self::Record(_) => 8,
            Self::Table(_) => 9,
        }
    }

    fn eq_slowly(&self, other: &Self) -> bool {
        if let (Self::Record(a), Self::Record(b)) = (self, other) {
            a.is_same(b)
        } else if let (Self::List(a), Self::List(b)) = (self, other) {
            a.is_same(b)
        } else if let (Self::Ratio(a), Self::Ratio(b)) | (Self::Chance(a), Self::Chance(b)) = (self, other) {
            a == b
        } else {
            self.rank() == other.rank() && self.cmp(other).is_eq()
        }
    }

    fn cmp_slowly(&self, other: &Self) -> Ordering {
        if let (Self::Label(a), Self::Label(b)) = (self, other) {
            if Arc::ptr_eq(a, b) { Ordering::Equal } else { a.as_str().cmp(b) }
        } else if self.numeric().is_some() && other.numeric().is_some() {
            self.cmp_size(other).then(self.rank().cmp(&other.rank()))
        } else if let (Self::Table(a), Self::Table(b)) = (self, other) {
            a.id.cmp(&b.id)
        } else {
            self.cmp_inside(other, Self::cmp).unwrap_or_else(|| self.rank().cmp(&other.rank()))
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            a.cmp(b)
        } else if let (Self::Bool(a), Self::Bool(b)) = (self, other) {
            a.cmp(b)
        } else {
            self.cmp_slowly(other)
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
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            a == b
        } else if let (Self::Bool(a), Self::Bool(b)) = (self, other) {
            a == b
        } else {
            self.eq_slowly(other)
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Self::Int(int) = self { state.write_i64(*int) } else { self.hash_slowly(state) }
    }
}

impl Value {
    #[inline(never)]
    fn hash_slowly<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(truth) => state.write_u64(u64::from(*truth) | 1 << 62),
            Self::Int(int) => state.write_i64(*int),
            Self::Ratio(exact) | Self::Chance(exact) => (exact.numerator(), exact.denominator()).hash(state),
            Self::Float(float) => state.write_u32(float.to_bits()),
            Self::Double(double) => state.write_u64(double.to_bits().rotate_left(32)),
            Self::Label(text) => text.as_str().hash(state),
            Self::List(list) => state.write_u64(list.0.hash()),
            Self::Record(record) => state.write_u64(record.contents.hash()),
            Self::Table(table) => table.name.hash(state),
        }
    }
}
