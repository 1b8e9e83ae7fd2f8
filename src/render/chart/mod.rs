//! Charts are drawn by the `chart` layer.

pub(super) use crate::chart::Chart;
