//! Puts two 16-bit values that cross blocks together in one VGPR.
//!
//! Needs: SSA form, and 16-bit registers that have not been widened.
//! Leaves: one 32-bit PHI in place of each pair of 16-bit ones. Their users read its halves.
//!
//! Values that live long enough to be spilled go through PHIs, so those are all that it pairs. Two that are paired
//! ask their inputs to pair likewise, and an input that cannot is packed where its second half is computed.

use super::{SingleDefs, ties};
use crate::build;
use crate::query::{self, InstrExt};
use lanefuzz_isa::Form;
use lanefuzz_mir::{Bank, BlockId, Function, Instr, Operand, Pseudo, RegClass, RegFlags, SubReg, VReg};
use rustc_hash::FxHashMap;

/// The low half and the high one.
type Pair = [VReg; 2];

/// The half of a 32-bit register that holds a 16-bit value.
#[derive(Clone, Copy)]
struct Home {
    half: Operand,
    /// The block in which the value is computed on its own, where it is read as it was.
    origin: Option<BlockId>,
}

pub(super) fn run(function: &mut Function) {
    if !(0..function.vregs.len() as u32).any(|vreg| is_half(function, VReg(vreg))) {
        return;
    }
    let defs = SingleDefs::new(function);
    read_through_copies(function, &defs);
    let mut packer = Packer {
        function,
        defs,
        pairs: Vec::new(),
        packed: Default::default(),
        homes: Default::default(),
        added: Vec::new(),
    };
    packer.pair_phis();
    packer.merge_phis();
    packer.rewrite();
}

fn is_half(function: &Function, vreg: VReg) -> bool {
    let info = &function[vreg];
    !info.whole_wave && info.class.is_some_and(|class| class.bits() == 16 && class.bank() == Bank::Vgpr)
}

fn def_of<'a>(function: &'a Function, defs: &SingleDefs, vreg: VReg) -> Option<&'a Instr> {
    defs.get(vreg).map(|(block, offset)| &function[block].instrs[offset])
}

/// Makes the users of a copy of a 16-bit register read the original, which may have a partner.
fn read_through_copies(function: &mut Function, defs: &SingleDefs) {
    let source_of = |&copy: &VReg| {
        let (_, source) = def_of(function, defs, copy)?.as_copy()?;
        let source = source.reg.as_virtual().filter(|&source| defs.get(source).is_some())?;
        (is_half(function, copy) && function[source].class == function[copy].class).then_some(source)
    };
    let originals: Vec<_> = (0..function.vregs.len() as u32)
        .map(|vreg| std::iter::successors(Some(VReg(vreg)), source_of).last())
        .collect();
    for operand in function.blocks.iter_mut().flat_map(|block| &mut block.instrs).flat_map(Instr::regs_mut) {
        if let (false, Some(VReg(vreg))) = (operand.is_def(), operand.reg.as_virtual()) {
            operand.reg = originals[vreg as usize].map_or(operand.reg, Into::into);
        }
    }
}

struct Packer<'a> {
    function: &'a mut Function,
    defs: SingleDefs,
    /// The results of the PHIs that are merged.
    pairs: Vec<Pair>,
    /// The registers that hold a pair wherever both of its values are defined.
    packed: FxHashMap<Pair, VReg>,
    homes: FxHashMap<VReg, Home>,
    /// New instructions, each with the block and the position that it goes before.
    added: Vec<((BlockId, usize), Instr)>,
}

impl Packer<'_> {
    fn phi(&self, vreg: VReg) -> Option<&Instr> {
        let def = def_of(self.function, &self.defs, vreg)?;
        let is_plain = def.regs().all(|operand| {
            operand.reg.as_virtual().is_some_and(|vreg| is_half(self.function, vreg) && self.defs.get(vreg).is_some())
        });
        (def.opcode.is_phi() && is_plain).then_some(def)
    }

    /// What the PHIs of `pair` take from each predecessor, if they are two PHIs of one block.
    fn inputs(&self, pair: Pair) -> Option<Vec<(Pair, BlockId)>> {
        let [low_block, high_block] = pair.map(|vreg| self.defs.get(vreg).map(|(block, _)| block));
        if pair[0] == pair[1] || low_block != high_block {
            return None;
        }
        let (low, high) = (self.phi(pair[0])?, self.phi(pair[1])?);
        let with_partner = |input: &[Operand]| {
            let partner = high.operands[1..].chunks(2).find(|other| other[1] == input[1])?;
            Some(([input[0].as_virtual()?, partner[0].as_virtual()?], input[1].as_block()?))
        };
        low.operands[1..].chunks(2).map(with_partner).collect()
    }

    /// Later blocks go first, so that their pairs are passed back to the PHIs that feed them.
    fn pair_phis(&mut self) {
        for block in self.function.layout.clone().into_iter().rev() {
            let phis = self.function[block].instrs.iter().take_while(|instr| instr.opcode.is_phi());
            let mut single: Vec<VReg> = phis.filter_map(|phi| phi.operands[0].as_virtual()).collect();
            single.retain(|&result| self.phi(result).is_some() && !self.homes.contains_key(&result));
            let mut wanted: Vec<Pair> = single.as_chunks().0.to_vec();
            while let Some(pair) = wanted.pop() {
                let is_taken = pair.iter().any(|half| self.homes.contains_key(half));
                if let (false, Some(inputs)) = (is_taken, self.inputs(pair)) {
                    self.add_register(pair, None);
                    self.pairs.push(pair);
                    wanted.extend(inputs.into_iter().map(|(input, _)| input));
                }
            }
        }
    }

    fn add_register(&mut self, pair: Pair, origin: Option<BlockId>) -> VReg {
        let both = self.function.add_vreg(RegClass::VGPR_32);
        self.packed.insert(pair, both);
        for (value, is_high) in pair.into_iter().zip([false, true]) {
            let half = Operand::read(both).part(SubReg::half(0, is_high));
            self.homes.entry(value).or_insert(Home { half, origin });
        }
        both
    }

    fn merge_phis(&mut self) {
        for pair in std::mem::take(&mut self.pairs) {
            let mut merged = Instr::new(Pseudo::PHI, [Operand::read(self.packed[&pair]).with(RegFlags::DEF)]);
            for (input, from) in self.inputs(pair).expect("they were paired for having inputs") {
                merged.operands.extend([Operand::read(self.pack(input, from)), Operand::Block(from)]);
            }
            let (block, _) = self.defs.get(pair[0]).expect("a PHI defines it");
            self.added.push(((block, 0), merged));
        }
    }

    /// A register that holds `pair` at the end of the block `from`.
    fn pack(&mut self, pair: Pair, from: BlockId) -> VReg {
        if let Some(&both) = self.packed.get(&pair) {
            return both;
        }
        let [low, high] = pair.map(|vreg| self.defs.get(vreg).expect("a PHI's input has one def"));
        let (block, offset) = low.max(high);
        // Code right after a PHI would run before the block restores EXEC.
        let (both, place) = if low.0 == high.0 && !self.function[block].instrs[offset].opcode.is_phi() {
            (self.add_register(pair, Some(block)), (block, offset + 1))
        } else {
            (self.function.add_vreg(RegClass::VGPR_32), (from, query::first_terminator(&self.function[from].instrs)))
        };
        let mut sequence = Instr::new(Pseudo::REG_SEQUENCE, [Operand::read(both).with(RegFlags::DEF)]);
        for (value, is_high) in pair.into_iter().zip([false, true]) {
            sequence.operands.extend([Operand::read(value), Operand::SubReg(SubReg::half(0, is_high))]);
        }
        self.added.push((place, sequence));
        both
    }

    fn rewrite(mut self) {
        self.added.sort_by_key(|&(place, _)| place);
        for ((block, offset), instr) in std::mem::take(&mut self.added).into_iter().rev() {
            self.function[block].instrs.insert(offset, instr);
        }
        let mut for_phis = Vec::new();
        for block in self.function.layout.clone() {
            let mut rewritten = Vec::new();
            for mut instr in std::mem::take(&mut self.function[block].instrs) {
                let home = instr.operands.first().and_then(Operand::as_virtual).and_then(|vreg| self.homes.get(&vreg));
                let is_merged = instr.opcode.is_phi() && home.is_some_and(|home| home.origin.is_none());
                if is_merged {
                    continue;
                }
                for position in 0..instr.operands.len() {
                    let from = instr.operands.get(position + 1).and_then(Operand::as_block);
                    match (self.redirect(&mut instr, position, block), from) {
                        (Some(copy), Some(from)) if instr.opcode.is_phi() => for_phis.push((from, copy)),
                        (copy, _) => rewritten.extend(copy),
                    }
                }
                rewritten.push(instr);
            }
            self.function[block].instrs = rewritten;
        }
        for (from, copy) in for_phis {
            let instrs = &mut self.function[from].instrs;
            instrs.insert(query::first_terminator(instrs), copy);
        }
    }

    /// Makes an operand read its value's home. Gives the copy that must come first, if it cannot name a half.
    fn redirect(&mut self, instr: &mut Instr, position: usize, block: BlockId) -> Option<Instr> {
        let operand = instr.operands[position].as_reg().filter(|operand| !operand.is_def())?;
        let value = operand.reg.as_virtual()?;
        let home = *self.homes.get(&value).filter(|home| home.origin != Some(block))?;
        let names_halves = instr.opcode.as_target().is_some_and(|opcode| opcode.form.has_any(Form::E64))
            && !operand.is_implicit()
            && ties(instr).all(|(tied, _)| tied != position);
        if names_halves {
            instr.operands[position] = home.half;
            return None;
        }
        let alone = self.function.add_vreg(self.function[value].class.expect("a half has a class"));
        instr.operands[position].as_reg_mut().expect("it is a register").reg = alone.into();
        Some(build::copy(alone, home.half))
    }
}
