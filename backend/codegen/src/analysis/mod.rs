//! Facts about a function that several passes need.

pub(crate) mod cfg;
pub(crate) mod intervals;
pub(crate) mod numbering;
pub(crate) mod physical;
pub(crate) mod union_find;
