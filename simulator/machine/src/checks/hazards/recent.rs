//! Holds an instruction against those just before it, by the rules on pairs.

use lanefuzz_isa::{Processor, Reg};

use super::rules::{Gap, Hazard, RULES, RuleSet};
use super::{VA_VDST, refuse};
use crate::outcome::{Checked, FaultKind, Position, Shortfall};
use crate::program::{Class, Footprint, Listing, Span, Traits};

/// An instruction that a later one may still be too close to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Earlier {
    /// The rules of which it is still the first.
    rules: RuleSet,
    position: Position,
    /// The gap since, which is below `reach`.
    gap: u8,
    reach: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Recent {
    /// Oldest first.
    earlier: Vec<Earlier>,
}

/// The hazards that end once no VALU's result is outstanding.
const OF_VALU_RESULTS: RuleSet = Hazard::TranscendentalThenUse.bit() | Hazard::PartialForwarding.bit();

impl Recent {
    pub(super) fn clear(&mut self) {
        self.earlier.clear();
    }

    /// Drops what can no longer matter, so that more paths have equal states.
    pub(super) fn normalize(&mut self, code: &impl Listing) {
        let writes_exec =
            |earlier: &Earlier| code.footprint(earlier.position).traits.contains(Traits::SALU_WRITES_EXEC);
        let has_exec_write = self.earlier.iter().any(writes_exec);
        // Partial forwarding needs a write of EXEC within two VALUs of the older result.
        self.earlier.retain_mut(|earlier| {
            if !has_exec_write && earlier.gap > 2 {
                earlier.rules &= !Hazard::PartialForwarding.bit();
            }
            earlier.rules != 0
        });
    }

    /// Whether any later instruction would fare alike after both.
    pub(super) fn is_like(&self, other: &Recent, code: &impl Listing) -> bool {
        // This is all that partial forwarding asks of an instruction, and it is the rule that reaches furthest.
        let forwarded = |earlier: &Earlier| {
            let footprint = code.footprint(earlier.position);
            (footprint.vector_writes, footprint.traits.contains(Traits::SALU_WRITES_EXEC))
        };
        let is_alike = |(own, other): (&Earlier, &Earlier)| {
            let differs_in_place_only = *own == Earlier { position: own.position, ..*other };
            own == other
                || differs_in_place_only
                    && own.rules == Hazard::PartialForwarding.bit()
                    && forwarded(own) == forwarded(other)
        };
        self.earlier.len() == other.earlier.len() && self.earlier.iter().zip(&other.earlier).all(is_alike)
    }

    /// `previous` has the traits of the instruction just before this one.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        footprint: &Footprint,
        position: Position,
        previous: Traits,
        code: &impl Listing,
    ) -> Checked {
        if !self.earlier.is_empty() {
            let pending = self.earlier.iter().fold(0, |rules, earlier| rules | earlier.rules);
            if pending & footprint.roles.second_in != 0 {
                self.check_pairs(footprint, previous, code)?;
            }
            if code.target().processor.is_gcn() {
                if pending & Hazard::SgprThenMemory.bit() != 0 && matches!(footprint.class, Class::ScalarAlu) {
                    self.supersede(footprint, code);
                }
                self.age(if let Class::Nop(states) = footprint.class { states } else { 1 });
            } else {
                self.pass_by_valus(footprint, pending, code)?;
            }
        }
        if footprint.roles.first_in != 0 {
            self.earlier.push(Earlier {
                rules: footprint.roles.first_in,
                position,
                gap: 0,
                reach: footprint.roles.reach,
            });
        }
        Ok(())
    }

    /// The scalar ALU waits for a VALU's write before it writes the same SGPR, so memory then gets no stale value.
    fn supersede(&mut self, writer: &Footprint, code: &impl Listing) {
        for earlier in &mut self.earlier {
            if code.footprint(earlier.position).scalar_writes & writer.scalar_writes != 0 {
                earlier.rules &= !Hazard::SgprThenMemory.bit();
            }
        }
    }

    #[inline(always)]
    fn age(&mut self, gap: u8) {
        self.earlier.retain_mut(|earlier| {
            earlier.gap += gap;
            earlier.gap < earlier.reach
        });
    }

    fn check_pairs(&self, second: &Footprint, previous: Traits, code: &impl Listing) -> Checked {
        let processor: Processor = code.target().processor;
        // Each rule is held only against the nearest instruction that shares the register, which waited for the older.
        let mut open = second.roles.second_in;
        for earlier in self.earlier.iter().rev() {
            let first = code.footprint(earlier.position);
            for rule in lanefuzz_wave::lanes_of(earlier.rules & open).map(|number| &RULES[number]) {
                let Some(pair) = &rule.pair else { continue };
                if !pair.between.is_empty() && (earlier.gap == 0 || !previous.intersects(pair.between)) {
                    continue;
                }
                let Some(reg) = (pair.link)(first, second) else { continue };
                open &= !rule.hazard.bit();
                let needed = match pair.gap {
                    Gap::Fixed(gap) => gap,
                    Gap::Varying(gap) => gap(first, second, processor),
                };
                debug_assert!(needed <= earlier.reach, "{:?} outlasts its first instruction", rule.hazard);
                if earlier.gap < needed {
                    let shortfall = Shortfall { gap: earlier.gap, needed };
                    return Err(FaultKind::Hazard { hazard: rule.hazard, reg }.short_by(shortfall, earlier.position));
                }
            }
        }
        Ok(())
    }

    fn pass_by_valus(&mut self, footprint: &Footprint, pending: RuleSet, code: &impl Listing) -> Checked {
        // A memory instruction waits for all VALU results before it reads its registers.
        let awaits_results = footprint.traits.intersects(Traits::VECTOR_MEMORY | Traits::LDS)
            || matches!(footprint.class, Class::AluWait(fields) if fields & VA_VDST == 0);
        if awaits_results {
            self.earlier.retain_mut(|earlier| {
                earlier.rules &= !OF_VALU_RESULTS;
                earlier.rules != 0
            });
        } else if footprint.traits.contains(Traits::VALU) {
            if pending & Hazard::PartialForwarding.bit() != 0 {
                self.check_forwarding(footprint, code)?;
            }
            if footprint.traits.contains(Traits::TRANSCENDENTAL) {
                let bit = Hazard::TranscendentalThenUse.bit();
                let older = self.earlier.iter_mut().rev().filter(|earlier| earlier.rules & bit != 0).skip(1);
                older.for_each(|earlier| earlier.rules &= !bit);
            }
            // The sequencer drops a `v_nop`, so it does not part a compare from a permlane.
            let compare = self.earlier.last().copied().filter(|last| last.rules == Hazard::CompareThenPermlane.bit());
            self.age(1);
            if footprint.traits.contains(Traits::V_NOP) {
                self.earlier.extend(compare);
            }
        } else if footprint.traits.contains(Traits::SALU_WRITES_EXEC) {
            // With no VALU between two writes of EXEC, the later stands for both. That bounds the list.
            self.earlier.pop_if(|last| code.footprint(last.position).traits.contains(Traits::SALU_WRITES_EXEC));
        }
        Ok(())
    }

    /// The newer result has at most four VALUs after it, and at most two lie between it and the older.
    fn check_forwarding(&self, footprint: &Footprint, code: &impl Listing) -> Checked {
        let mut sources = footprint.vector_reads;
        let mut newer_gap = None;
        let mut is_past_exec = false;
        for earlier in self.earlier.iter().rev().filter(|earlier| earlier.rules & Hazard::PartialForwarding.bit() != 0)
        {
            let first = code.footprint(earlier.position);
            is_past_exec |= newer_gap.is_some() && first.traits.contains(Traits::SALU_WRITES_EXEC);
            let Some(reg) = take_written(&mut sources, first) else { continue };
            let newer_gap = *newer_gap.get_or_insert(earlier.gap);
            if is_past_exec && newer_gap <= 4 && earlier.gap - newer_gap <= 3 {
                return refuse(Hazard::PartialForwarding, reg, earlier.position);
            }
        }
        Ok(())
    }
}

/// Takes out of `sources` those that `writer` writes, and gives one of their registers.
fn take_written(sources: &mut [Span], writer: &Footprint) -> Option<Reg> {
    let mut written = None;
    for source in sources {
        if let Some(reg) = writer.vector_writes.iter().find_map(|span| span.meets(*source)) {
            written = Some(reg);
            *source = Span::default();
        }
    }
    written
}
