//! Finds the instruction of the target that one of the source stands for, and holds their inputs against each other.

use super::{Ran, Run};
use crate::cell::Cell;
use crate::code::{Paired, Site, logic};
use crate::lead::{Failure, Mismatch};
use crate::state::Side;
use crate::term::{Name, Value, Values};
use rustc_hash::FxHashMap;

/// What the target has done in one run.
pub(super) struct Records {
    all: Vec<Record>,
    /// For each name, the positions of its records, and how often the source has had it.
    by_name: Vec<(Vec<u32>, usize)>,
    /// The positions of the effects, and how many of them the source has had.
    effects: Vec<u32>,
    matched: usize,
    /// The addresses of its loads from scratch that the source has not had, and that may lie outside the frame.
    pub(super) stray_loads: Vec<(Value, Site)>,
}

struct Record {
    name: Name,
    site: Site,
    args: Values,
    results: Values,
    is_claimed: bool,
}

/// For the blocks at which a run starts and an instruction of the source, that of the target, if it has one.
///
/// Invariant: an entry never changes. Each lane's case vouches for the results of a pair in all the others.
pub(crate) type Partners = FxHashMap<([usize; 2], Site), Option<Site>>;

impl Records {
    pub(super) fn new(names: usize) -> Records {
        Records {
            all: Vec::new(),
            by_name: vec![Default::default(); names],
            effects: Vec::new(),
            matched: 0,
            stray_loads: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        for record in self.all.drain(..) {
            let (positions, count) = &mut self.by_name[record.name.0 as usize];
            positions.clear();
            *count = 0;
        }
        self.effects.clear();
        self.matched = 0;
        self.stray_loads.clear();
    }

    fn push(&mut self, record: Record, is_ordered: bool) {
        let list = if is_ordered { &mut self.effects } else { &mut self.by_name[record.name.0 as usize].0 };
        list.push(self.all.len() as u32);
        self.all.push(record);
    }

    /// Counts the source's next instruction of this name, and gives the position among the target's that it has if no
    /// pass has added or dropped one, and how many the target has.
    pub(super) fn count(&mut self, name: Name) -> (usize, usize) {
        let (positions, count) = &mut self.by_name[name.0 as usize];
        *count += usize::from(!positions.is_empty());
        (count.saturating_sub(1), positions.len())
    }

    fn nth(&self, name: Name, nth: usize) -> usize {
        self.by_name[name.0 as usize].0[nth] as usize
    }
}

/// The numbers below `count`, those nearest to `likely` first.
fn outward(likely: usize, count: usize) -> impl Iterator<Item = usize> {
    let around =
        (0..=count.max(likely)).flat_map(move |distance| [Some(likely + distance), likely.checked_sub(distance + 1)]);
    around.flatten().filter(move |&position| position < count)
}

impl Run<'_> {
    /// Records the target's arguments of a computation. Of the source's, those that are loose become the target's.
    pub(super) fn agree_on(&mut self, name: Name, args: &mut Values) {
        let records = &mut self.shop.records;
        if self.side == Side::Target {
            let record =
                Record { name, site: self.site, args: args.clone(), results: Values::new(), is_claimed: false };
            return records.push(record, false);
        }

        let (likely, count) = records.count(name);
        let terms = &mut self.shop.terms;
        if !args.iter().any(|&arg| terms.is_loose(arg)) {
            return;
        }
        for nth in outward(likely, count) {
            let found = &records.all[records.nth(name, nth)].args;
            if found.len() != args.len() {
                continue;
            }
            // Logic on EXEC is turned round when it is fused with saving that.
            for turn in [0, args.len() / 2] {
                let turned = found[turn..].iter().chain(&found[..turn]).copied();
                if args.iter().zip(turned.clone()).all(|(&arg, found)| terms.allows(arg, found)) {
                    *args = turned.collect();
                    return;
                }
            }
        }
        args.iter_mut().for_each(|arg| *arg = terms.settled(*arg));
    }

    /// `known` is the target's result, where it has been worked out.
    pub(super) fn pair(&mut self, paired: &Paired, known: Option<Value>) -> Ran {
        let has_vectors = paired.is_masked
            || paired.outputs.iter().any(|cell| cell.is_vector())
            || paired.inputs.iter().any(|input| input.is_vector());
        let is_on = if has_vectors && known.is_none() { self.is_on()? } else { true };
        if !is_on && paired.is_masked && !paired.is_ordered && paired.outputs.iter().all(|cell| cell.is_vector()) {
            paired.outputs.iter().for_each(|&cell| self.overwrite(cell, None));
            return Ok(());
        }

        let mut args = self.read_all(&paired.inputs);
        let mut results = match self.side {
            Side::Target => {
                if paired.is_ordered && self.problem.passes_scratch(paired.name) {
                    self.pass_scratch_on(&mut args)?;
                }
                let results = known.map_or_else(|| self.fresh_results(paired, &args), |known| [known][..].into());
                self.record(paired, args.clone(), results.clone());
                results
            }
            Side::Source if paired.is_ordered => self.match_effect(paired, &args, is_on)?,
            Side::Source => self.match_any(paired, &args, is_on)?,
        };

        // Of undefined values in a lane that is off, the results there are undefined too.
        let reads_undefined =
            paired.inputs.iter().zip(&args).any(|(input, &arg)| input.is_vector() && arg == Value::UNDEFINED);
        if paired.writes_inactive && !is_on && reads_undefined {
            results
                .iter_mut()
                .zip(&paired.outputs)
                .filter(|(_, cell)| cell.is_vector())
                .for_each(|(result, _)| *result = Value::UNDEFINED);
        }
        if let Some(preserved) = &paired.preserved {
            self.clobber(preserved)?;
        }
        for (&cell, result) in paired.outputs.iter().zip(results) {
            self.overwrite(cell, (is_on || paired.writes_inactive || !cell.is_vector()).then_some(result));
        }
        Ok(())
    }

    pub(super) fn record(&mut self, paired: &Paired, args: Values, results: Values) {
        self.shop
            .records
            .push(Record { name: paired.name, site: self.site, args, results, is_claimed: false }, paired.is_ordered);
    }

    pub(super) fn fresh_results(&mut self, paired: &Paired, args: &[Value]) -> Values {
        let exec = &args[..self.problem.exec.len()];
        let mut masks = Values::new();
        let mut result = |cell: &Cell| {
            if !paired.gives_masks || cell.is_vector() {
                return self.shop.terms.fresh();
            }
            // A `v_cmpx` gives its one mask twice.
            if masks.len() == exec.len() && cell.is_exec() {
                return masks[cell.number as usize % 2];
            }
            let bits = self.shop.terms.fresh();
            let word = self.shop.terms.settled(exec[masks.len() % exec.len()]);
            masks.push(self.shop.terms.bitwise(logic::AND, word, bits));
            masks[masks.len() - 1]
        };
        paired.outputs.iter().map(&mut result).collect()
    }

    /// The first input that matters to this lane, and that the target has otherwise. It may have more inputs, since an
    /// allocator adds tuples to those of a marker.
    fn mismatch(&mut self, paired: &Paired, args: &[Value], record: usize, is_on: bool) -> Option<Mismatch> {
        let words = self.problem.exec.len();
        let Record { site, args: found, .. } = &self.shop.records.all[record];
        let terms = &mut self.shop.terms;
        // llc's fast allocator puts the whole tuple in the place of a part that is its last use.
        let widened = paired.last_part.filter(|[_, before, after]| found.len() == args.len() + before + after);
        let [part, before, _] = widened.unwrap_or_default();
        let mut first_wrong = |is_swapped: bool| {
            for (position, &expected) in args.iter().enumerate() {
                let is_vector = paired.inputs.get(position).is_none_or(|input| input.is_vector());
                let matters =
                    is_on || position < words || if is_vector { paired.reads_inactive } else { !paired.is_masked };
                let other = if is_swapped && position >= words { words + ((position - words) ^ 1) } else { position };
                let other = if position + part >= args.len() { other + before } else { other };
                let found = found.get(other).copied().unwrap_or(Value::UNKNOWN);
                if matters && !terms.allows(expected, found) {
                    return Some(Mismatch { site: *site, expected, found });
                }
            }
            None
        };
        let wrong = first_wrong(false)?;
        let fits_swapped = paired.commutes && first_wrong(true).is_none();
        if fits_swapped { None } else { Some(wrong) }
    }

    pub(super) fn match_effect(&mut self, paired: &Paired, args: &[Value], is_on: bool) -> Ran<Values> {
        let records = &mut self.shop.records;
        let next = records.effects.get(records.matched).map(|&record| record as usize);
        let Some(record) = next.filter(|&record| records.all[record].name == paired.name) else {
            let instead = next.map(|record| records.all[record].site);
            return Err(Box::new(Failure::Missing { wanted: self.site, instead }));
        };
        records.matched += 1;
        match self.mismatch(paired, args, record, is_on) {
            Some(mismatch) => Err(Box::new(Failure::Value(mismatch))),
            None => Ok(self.results_of(record, paired)),
        }
    }

    fn results_of(&mut self, record: usize, paired: &Paired) -> Values {
        let mut results = self.shop.records.all[record].results.clone();
        results.resize_with(paired.outputs.len(), || self.shop.terms.fresh());
        results
    }

    fn match_any(&mut self, paired: &Paired, args: &[Value], is_on: bool) -> Ran<Values> {
        let (likely, count) = self.shop.records.count(paired.name);
        let mut candidates = outward(likely, count);
        let key = (self.start, self.site);
        let partner = match self.shop.partners.get(&key) {
            Some(None) => None,
            Some(&Some(site)) => {
                let records = &self.shop.records;
                let record = candidates
                    .by_ref()
                    .map(|nth| records.nth(paired.name, nth))
                    .find(|&record| records.all[record].site == site);
                let record = record.ok_or(Failure::Missing { wanted: self.site, instead: None })?;
                if let Some(mismatch) = self.mismatch(paired, args, record, is_on) {
                    return Err(Box::new(Failure::Value(mismatch)));
                }
                Some(record)
            }
            None => {
                let mut fits = |nth| {
                    let record = self.shop.records.nth(paired.name, nth);
                    let is_free = !self.shop.records.all[record].is_claimed;
                    (is_free && self.mismatch(paired, args, record, is_on).is_none()).then_some(record)
                };
                let record = candidates.find_map(&mut fits);
                self.shop.partners.insert(key, record.map(|record| self.shop.records.all[record].site));
                record
            }
        };

        if let Some(record) = partner {
            self.shop.records.all[record].is_claimed = true;
            return Ok(self.results_of(record, paired));
        }
        // That is a fault only if the results are used.
        let results = self.fresh_results(paired, args);
        if self.shop.history.is_some() && count > 0 {
            let nearest = self.shop.records.nth(paired.name, likely.min(count - 1));
            let mismatch = self.mismatch(paired, args, nearest, is_on);
            self.shop.history.iter_mut().for_each(|history| history.note_unpaired(&results, mismatch));
        }
        Ok(results)
    }

    /// The first effect of the target's that the source has not had.
    pub(crate) fn unmatched_effect(&self) -> Option<Site> {
        let records = &self.shop.records;
        let effect = records.effects.get(records.matched).map(|&record| records.all[record as usize].site);
        effect.or(records.stray_loads.first().map(|&(_, site)| site))
    }
}
