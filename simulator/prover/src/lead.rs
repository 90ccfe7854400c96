//! Says where a proof failed: the use, the path, and the instruction that lost the value.

use crate::cell::Cell;
use crate::code::Site;
use crate::run::Run;
use crate::state::Side;
use crate::term::{Head, Terms, Value};
use crate::{Fact, Outcome, frame};
use rustc_hash::FxHashMap;
use std::fmt;

/// A path is shown by its last blocks.
const MAX_VISITS: usize = 8;
/// The search for the first wrong operand ends after this many.
const MAX_DEPTH: usize = 100_000;

/// Why a target is not proved, where that may be a fault of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lead {
    /// The first fact that does not hold.
    pub fact: Fact,
    /// What is wrong.
    pub what: String,
    /// The instruction of the target at which it is, if there is one.
    pub instruction: Option<String>,
    /// What became of the value, if that is known.
    pub loss: Option<String>,
    /// The blocks of the source on one way there.
    pub path: Vec<Visit>,
}

/// A block on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// Its number.
    pub block: u32,
    /// Whether the lane is on at its end, if that matters.
    pub is_on: Option<bool>,
}

/// An instruction of the target that has one value where the source has another.
#[derive(Clone, Copy)]
pub(crate) struct Mismatch {
    pub(crate) site: Site,
    pub(crate) expected: Value,
    pub(crate) found: Value,
}

pub(crate) enum Failure {
    Value(Mismatch),
    /// The caller does not get this register back.
    Duty {
        cell: Cell,
        mismatch: Mismatch,
    },
    /// The target lacks what the source does at `wanted`.
    Missing {
        wanted: Site,
        instead: Option<Site>,
    },
    /// The target has an effect that the source lacks.
    Extra(Site),
    /// The target's instruction cannot be right.
    Fault {
        site: Site,
        why: String,
    },
    NotUnderstood(String),
}

/// Where each value came from, and what last became of it in the target.
#[derive(Default)]
pub(crate) struct History {
    /// By [`Side`], the first write of each value.
    made: [FxHashMap<Value, Site>; 2],
    last_write: FxHashMap<Value, (Site, Cell)>,
    overwritten: FxHashMap<Value, (Site, Cell)>,
    /// A move that would have taken it along, had the lane been on.
    skipped: FxHashMap<Value, Site>,
    /// Results of the source that the target does not have, with what the likeliest instruction had otherwise.
    unpaired: FxHashMap<Value, Mismatch>,
}

impl History {
    pub(crate) fn note_write(
        &mut self,
        side: Side,
        site: Site,
        cell: Cell,
        (old, new): (Option<Value>, Value),
        terms: &Terms,
    ) {
        for value in with_whole(new, terms) {
            self.made[side as usize].entry(value).or_insert(site);
            if side == Side::Target {
                self.last_write.insert(value, (site, cell));
            }
        }
        let Some(old) = old.filter(|&old| old != new && side == Side::Target) else { return };
        let kept = &terms[new].args;
        let lanes =
            terms[old].args.iter().copied().filter(|lane| terms[old].head == Head::Lanes && !kept.contains(lane));
        self.overwritten.extend(with_whole(old, terms).chain(lanes).map(|value| (value, (site, cell))));
    }

    pub(crate) fn note_skipped(&mut self, site: Site, value: Value, terms: &Terms) {
        self.skipped.extend(with_whole(value, terms).map(|value| (value, site)));
    }

    pub(crate) fn note_unpaired(&mut self, results: &[Value], mismatch: Option<Mismatch>) {
        self.unpaired.extend(results.iter().filter_map(|&result| Some((result, mismatch?))));
    }

    /// The earliest use that the mismatch goes back to.
    fn root(&self, mut mismatch: Mismatch, terms: &Terms) -> Mismatch {
        let mut inner = mismatch;
        for _ in 0..MAX_DEPTH {
            let [expected, found] = [inner.expected, inner.found].map(|value| &terms[value]);
            if let Some(&earlier) = self.unpaired.get(&inner.expected) {
                (mismatch, inner) = (earlier, earlier);
                continue;
            }
            // A phi stands for what each path brought, and any other value for itself on both.
            let is_phi = [expected, found].map(|term| matches!(term.head, Head::Phi(_)));
            let parts = |value: Value, is_phi: bool| if is_phi { terms[value].args.to_vec() } else { vec![value; 2] };
            let pairs: Vec<(Value, Value)> = if is_phi.contains(&true) {
                parts(inner.expected, is_phi[0]).into_iter().zip(parts(inner.found, is_phi[1])).rev().collect()
            } else if expected.head == found.head && expected.args.len() == found.args.len() {
                expected.args.iter().copied().zip(found.args.iter().copied()).collect()
            } else if expected.head == Head::Select && expected.args[1..].contains(&inner.found) {
                // The target's flag was a constant, so it has chosen already.
                vec![(expected.args[0], Value::ZERO)]
            } else {
                break;
            };
            let Some((expected, found)) = pairs.into_iter().find(|(expected, found)| expected != found) else { break };

            let maker = self.made[Side::Target as usize].get(&inner.found).filter(|_| !is_phi.contains(&true));
            inner = Mismatch { site: maker.copied().unwrap_or(inner.site), expected, found };
            mismatch = inner;
        }
        mismatch
    }
}

/// A half stands for its dword too.
fn with_whole(value: Value, terms: &Terms) -> impl Iterator<Item = Value> {
    let is_half = matches!(terms[value].head, Head::Low | Head::High);
    std::iter::once(value).chain(terms[value].args.first().copied().filter(|_| is_half))
}

impl Failure {
    fn fact(&self, run: &Run) -> Fact {
        let stack_pointer = frame::stack_pointer(run.problem.code(Side::Target).function);
        match (self, &run.shop.history) {
            (Failure::Fault { .. }, _) => Fact::Encoding,
            (Failure::Missing { .. } | Failure::Extra(_), _) => Fact::Effect,
            (Failure::Duty { cell, .. }, _) if cell.physical() == stack_pointer.as_physical() => Fact::StackPointer,
            (Failure::Duty { .. }, _) if run.state.came_on => Fact::CalleeSaved,
            (Failure::Duty { .. }, _) => Fact::InactiveLanes,
            (Failure::Value(mismatch), Some(history)) => {
                let terms = &run.shop.terms;
                let Mismatch { expected, found, .. } = history.root(*mismatch, terms);
                let is_address = |value| terms.linear(value).base != Value::ZERO;
                match history.overwritten.get(&expected) {
                    Some(&(_, Cell::SCC)) => Fact::Scc,
                    _ if is_address(expected) || is_address(found) => Fact::Address,
                    _ if history.skipped.contains_key(&expected) && run.state.came_on => Fact::ActiveLane,
                    _ => Fact::Value,
                }
            }
            _ => Fact::Value,
        }
    }

    pub(crate) fn outcome(self, run: &mut Run) -> Outcome {
        let [source, target] = [Side::Source, Side::Target].map(|side| run.problem.code(side));
        let fact = self.fact(run);
        let (what, site, loss) = match self {
            Failure::NotUnderstood(why) => return Outcome::NotUnderstood(why),
            Failure::Fault { site, why } => (why, Some(site), None),
            Failure::Extra(site) => ("the source has no such effect here".to_owned(), Some(site), None),
            Failure::Missing { wanted, instead } => {
                (format!("the code does not do `{}`", source.text(wanted)), instead, None)
            }
            Failure::Duty { cell, mismatch } => {
                let lanes = if cell.is_vector() && !run.state.came_on { " in the lanes that are off" } else { "" };
                let what = format!("{} is not as the caller left it{lanes}", cell.name(target.function));
                (what, Some(mismatch.site), loss(run, mismatch))
            }
            Failure::Value(mismatch) => {
                let root =
                    run.shop.history.as_ref().map_or(mismatch, |history| history.root(mismatch, &run.shop.terms));
                (wrong_value(run, root), Some(root.site), loss(run, root))
            }
        };
        let instruction = site.map(|site| target.text(site));
        Outcome::Lead(Box::new(Lead { fact, what, instruction, loss, path: run.state.path.visits() }))
    }
}

fn wrong_value(run: &Run, mismatch: Mismatch) -> String {
    let [source, target] = [Side::Source, Side::Target].map(|side| run.problem.code(side));
    let Some(history) = &run.shop.history else { return "an operand is wrong".to_owned() };
    let terms = &run.shop.terms;
    let describe = |value: Value, side: Side| match (terms[value].head, history.made[side as usize].get(&value)) {
        (Head::Const(bits), _) => format!("{bits:#x}"),
        (Head::Entry(cell), _) => format!("the incoming {}", cell.name(source.function)),
        (Head::Stack | Head::Aligned { .. } | Head::Linear { .. }, _) if terms.linear(value).is_fixed() => {
            let linear = terms.linear(value);
            let base = if linear.base == Value::STACK { "SP" } else { "the realigned SP" };
            let scale = if linear.scale == 1 { String::new() } else { format!(" * {}", linear.scale as i32) };
            format!("{base}{scale} + {}", linear.offset as i32)
        }
        (_, Some(&site)) => format!("the result of `{}`", run.problem.code(side).text(site)),
        _ => "another value".to_owned(),
    };
    let holder =
        history.last_write.get(&mismatch.found).map_or("an operand".to_owned(), |(_, cell)| cell.name(target.function));
    format!(
        "{holder} should be {}, and is {}",
        describe(mismatch.expected, Side::Source),
        describe(mismatch.found, Side::Target)
    )
}

fn loss(run: &Run, mismatch: Mismatch) -> Option<String> {
    let target = run.problem.code(Side::Target);
    let history = run.shop.history.as_ref()?;
    if let Some(&site) = history.skipped.get(&mismatch.expected)
        && run.state.came_on
    {
        return Some(format!("`{}` did not move it, since the lane was off", target.text(site)));
    }
    let &(site, cell) = history.overwritten.get(&mismatch.expected)?;
    Some(format!("`{}` overwrote it in {}", target.text(site), cell.name(target.function)))
}

impl Lead {
    pub(crate) fn of_frame(fact: Fact, what: String) -> Box<Lead> {
        Box::new(Lead { fact, what, ..Lead::default() })
    }
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)?;
        if let Some(instruction) = &self.instruction {
            write!(f, "\n  at `{instruction}`")?;
        }
        if let Some(loss) = &self.loss {
            write!(f, "\n  {loss}")?;
        }
        let hidden = self.path.len().saturating_sub(MAX_VISITS);
        let show = |visit: &Visit| {
            format!("bb.{}{}", visit.block, if visit.is_on == Some(false) { " (lane off)" } else { "" })
        };
        let shown: Vec<String> =
            (hidden > 0).then(|| "..".to_owned()).into_iter().chain(self.path[hidden..].iter().map(show)).collect();
        if !shown.is_empty() {
            write!(f, "\n  on the path {}", shown.join(", "))?;
        }
        Ok(())
    }
}
