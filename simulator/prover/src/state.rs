//! What is known at one point of both functions.
//!
//! A state stands for all the pairs of machine states that it gives under *some* values of its symbols. So a symbol
//! means nothing outside its state, but for those of the function's entry.

use crate::cell::Cell;
use crate::lane::Lane;
use crate::lead::Visit;
use crate::term::{Value, Values};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A cell that is absent is undefined in the source, and unknown in the target.
pub(crate) type Cells = FxHashMap<Cell, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Target,
}

#[derive(Clone)]
pub(crate) struct State {
    /// By [`Side`].
    pub(crate) cells: [Cells; 2],
    pub(crate) lane: Lane,
    /// Whether the lane was on when the function was entered.
    pub(crate) came_on: bool,
    /// A mask in which some lane is known to be on.
    pub(crate) non_empty: Option<Values>,
    pub(crate) path: Path,
}

/// One way to come to a state, the last block first. It only explains a lead.
#[derive(Clone, Default)]
pub(crate) struct Path(Option<Rc<(Visit, Path)>>);

impl State {
    pub(crate) fn of(&self, side: Side) -> &Cells {
        &self.cells[side as usize]
    }

    pub(crate) fn of_mut(&mut self, side: Side) -> &mut Cells {
        &mut self.cells[side as usize]
    }

    /// The values of scalar cells.
    pub(crate) fn words(&self, side: Side, cells: &[Cell]) -> Values {
        let absent = if side == Side::Source { Value::UNDEFINED } else { Value::UNKNOWN };
        cells.iter().map(|cell| self.of(side).get(cell).copied().unwrap_or(absent)).collect()
    }
}

impl Path {
    pub(crate) fn then(&self, visit: Visit) -> Path {
        Path(Some(Rc::new((visit, self.clone()))))
    }

    pub(crate) fn visits(&self) -> Vec<Visit> {
        let links = std::iter::successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref());
        let mut visits: Vec<Visit> = links.map(|&(visit, _)| visit).collect();
        visits.dedup();
        visits.reverse();
        visits
    }
}

// A long path would overflow the stack if each link dropped the next.
impl Drop for Path {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some((_, mut earlier)) = next.and_then(Rc::into_inner) {
            next = earlier.0.take();
        }
    }
}
