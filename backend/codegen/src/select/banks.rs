//! Finds which values are uniform, and gives each a register bank: `sgpr`, `vgpr`, or `vcc` for a lane mask.
//!
//! Needs: SSA form, with divergent branches marked by the control-flow intrinsics.
//! Leaves: every uniform value in `sgpr`, and the inputs of each PHI in its own bank.
//!
//! A value is divergent if a source is, if it merges different values after a divergent branch, or if it is seen from
//! outside a divergent loop that computes it, since lanes leave on different trips. For that last case the value is
//! copied to a VGPR inside the loop. Unlike LLVM, divergent booleans go through PHIs as VGPRs, not as merged masks.

use super::bank::Bank;
use crate::analysis::cfg::{Cfg, Loops, PerBlock};
use crate::prepare::SingleDefs;
use crate::query::{self, InstrExt};
use crate::{Error, build};
use lanefuzz_isa::{Feature, Processor};
use lanefuzz_mir::{AddressSpace, BlockId, Function, Generic, Instr, Opcode, Operand, Pseudo, Reg, Type, VReg};
use rustc_hash::FxHashMap;

/// In the order in which the analysis can change its mind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Uniform,
    Divergent,
    /// A mask that steers control flow. It belongs to the wave, wherever it is merged or seen from.
    Control,
}

pub(crate) fn run(function: &mut Function, processor: Processor) -> Result<(), Error> {
    let cfg = Cfg::new(function);
    let mut analysis = Uniformity::new(function, &cfg, processor);
    analysis.solve(function, &cfg);
    for &block in &cfg.order {
        for offset in 0..function[block].instrs.len() {
            analysis.assign_banks(function, block, offset)?;
        }
    }
    analysis.copy_out_of_loops(function);
    copy_phi_inputs(function);
    Ok(())
}

struct Uniformity {
    processor: Processor,
    defs: SingleDefs,
    loops: Loops,
    kinds: Vec<Kind>,
    follows_divergent_branch: PerBlock<bool>,
    heads_divergent_loop: PerBlock<bool>,
}

impl Uniformity {
    fn new(function: &Function, cfg: &Cfg, processor: Processor) -> Uniformity {
        let loops = Loops::new(function, cfg);
        let (mut follows_divergent_branch, mut heads_divergent_loop) =
            (PerBlock::new(function, false), PerBlock::new(function, false));
        for &block in &cfg.order {
            for name in function[block].instrs.iter().filter_map(|instr| query::intrinsic(function, instr)) {
                match name {
                    "if" | "else" => {
                        function[block].successors.iter().for_each(|&next| follows_divergent_branch[next] = true)
                    }
                    "loop" => loops.around(block).take(1).for_each(|header| heads_divergent_loop[header] = true),
                    _ => {}
                }
            }
        }
        let kinds = vec![Kind::Uniform; function.vregs.len()];
        Uniformity {
            processor,
            defs: SingleDefs::new(function),
            loops,
            kinds,
            follows_divergent_branch,
            heads_divergent_loop,
        }
    }

    fn solve(&mut self, function: &Function, cfg: &Cfg) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, instr) in
                cfg.order.iter().flat_map(|&block| function[block].instrs.iter().map(move |instr| (block, instr)))
            {
                for (position, VReg(result)) in
                    instr.operands.iter().enumerate().filter_map(|(position, def)| Some((position, as_def(def)?)))
                {
                    if self.kinds[result as usize] != Kind::Control {
                        let kind =
                            self.kind_of_result(function, block, instr, position).max(self.kinds[result as usize]);
                        changed |= std::mem::replace(&mut self.kinds[result as usize], kind) != kind;
                    }
                }
            }
        }
    }

    fn def<'a>(&self, function: &'a Function, vreg: VReg) -> Option<(BlockId, &'a Instr)> {
        self.defs.get(vreg).map(|(block, offset)| (block, &function[block].instrs[offset]))
    }

    /// Whether a use in `block` sees `vreg` from outside a divergent loop in which it may change.
    fn escapes_loop(&self, function: &Function, vreg: VReg, block: BlockId) -> bool {
        let Some((home, def)) = self.def(function, vreg).filter(|&(home, _)| home != block) else { return false };
        let mut left = self.loops.around(home).filter(|&header| self.heads_divergent_loop[header]);
        self.kinds[vreg.0 as usize] != Kind::Control
            && !is_invariant(def)
            && left.next().is_some_and(|header| !self.loops.contains(header, block))
    }

    fn kind_of_result(&self, function: &Function, block: BlockId, instr: &Instr, position: usize) -> Kind {
        let is_divergent = |reg: Reg| match reg {
            Reg::Virtual(vreg) => {
                self.kinds[vreg.0 as usize] == Kind::Divergent || self.escapes_loop(function, vreg, block)
            }
            reg => reg.as_physical().is_some_and(|reg| !reg.is_scalar()),
        };
        let is_control = |read: &lanefuzz_mir::RegOperand| {
            read.reg.as_virtual().is_some_and(|vreg| self.kinds[vreg.0 as usize] == Kind::Control)
        };
        let is_source = match (instr.opcode, query::intrinsic(function, instr)) {
            (_, Some("if" | "else")) if position == 1 => return Kind::Control,
            (_, Some("if.break")) => return Kind::Control,
            (_, Some("ballot" | "readlane" | "readfirstlane")) => return Kind::Uniform,
            (Opcode::Generic(Generic::G_DYN_STACKALLOC), _) => return Kind::Uniform,
            (opcode, _) if opcode.enters_whole_wave() => true,
            (Opcode::Generic(Generic::G_ADDRSPACE_CAST), _) | (_, Some("addrspacecast.nonnull")) => {
                self.reaches_scratch_of_lane(function, instr)
            }
            (_, Some(name)) => ["workitem.id", "mbcnt", "writelane", "set.inactive", "ds."]
                .iter()
                .any(|source| name.starts_with(source)),
            _ if instr.opcode.is_phi() && instr.reads().any(is_control) => return Kind::Control,
            _ if instr.opcode.is_phi() => {
                self.follows_divergent_branch[block] && self.merges_different_values(function, instr)
            }
            (Opcode::Generic(generic), _) if super::atomics::operations(generic).is_some() => true,
            (Opcode::Generic(_), _) => {
                instr.memory.iter().any(|access| [AddressSpace::PRIVATE, AddressSpace::FLAT].contains(&access.space))
            }
            _ => {
                !instr.is(Pseudo::COPY)
                    && instr.operands[position]
                        .as_virtual()
                        .is_some_and(|vreg| Bank::of(function, vreg) == Bank::Vector)
            }
        };
        if is_source || instr.reads().any(|read| is_divergent(read.reg)) { Kind::Divergent } else { Kind::Uniform }
    }

    /// Whether a cast gives each lane a flat address of its own for one private address.
    fn reaches_scratch_of_lane(&self, function: &Function, cast: &Instr) -> bool {
        let is_private = |vreg: VReg| function[vreg].ty.and_then(Type::address_space) == Some(AddressSpace::PRIVATE);
        self.processor.has(Feature::GlobalScratch)
            && cast.reads().filter_map(|read| read.reg.as_virtual()).any(is_private)
    }

    fn merges_different_values(&self, function: &Function, phi: &Instr) -> bool {
        let is_defined =
            |&vreg: &VReg| self.def(function, vreg).is_none_or(|(_, def)| def.opcode != Generic::G_IMPLICIT_DEF.into());
        let mut inputs = phi.reads().filter_map(|read| read.reg.as_virtual()).filter(is_defined);
        inputs.next().is_some_and(|first| inputs.any(|other| other != first))
    }

    fn assign_banks(&self, function: &mut Function, block: BlockId, offset: usize) -> Result<(), Error> {
        let instr = &function[block].instrs[offset];
        if let (Opcode::Generic(Generic::G_BRCOND), Some(condition)) =
            (instr.opcode, instr.operands.first().and_then(Operand::as_virtual))
        {
            let is_divergent =
                self.kinds[condition.0 as usize] == Kind::Divergent || self.escapes_loop(function, condition, block);
            if is_divergent
                && super::control::marker_of(function, |vreg| Some(self.def(function, vreg)?.1), condition).is_none()
            {
                return Err(query::unsupported(
                    function,
                    instr,
                    "a divergent branch must be marked by llvm.amdgcn.if, else or loop",
                ));
            }
        }
        let is_phi = instr.opcode.is_phi();
        for position in 0..instr.operands.len() {
            let Some(result) = as_def(&function[block].instrs[offset].operands[position])
                .filter(|&result| function[result].class.is_none())
            else {
                continue;
            };
            let bank = match self.kinds[result.0 as usize] {
                Kind::Divergent if function[result].ty == Some(Type::S1) && !is_phi => Bank::Mask,
                Kind::Divergent => Bank::Vector,
                Kind::Uniform | Kind::Control => Bank::Scalar,
            };
            function[result].bank = Some(bank.name());
        }
        Ok(())
    }

    /// Makes each use from outside a divergent loop read a VGPR that was written inside it.
    fn copy_out_of_loops(&self, function: &mut Function) {
        let mut copies = FxHashMap::default();
        let mut insertions = Vec::new();
        for block in function.layout.clone() {
            for offset in 0..function[block].instrs.len() {
                for position in 0..function[block].instrs[offset].operands.len() {
                    let operand = function[block].instrs[offset].operands[position];
                    let needs_copy = |&vreg: &VReg| {
                        self.escapes_loop(function, vreg, block) && Bank::of(function, vreg) != Bank::Vector
                    };
                    let Some(vreg) = operand.as_virtual().filter(needs_copy) else { continue };
                    let copy = *copies.entry(vreg).or_insert_with(|| {
                        let copy = add_like(function, vreg, Bank::Vector);
                        insertions.extend(self.defs.get(vreg).map(|place| (place, build::copy(copy, vreg))));
                        copy
                    });
                    function[block].instrs[offset].operands[position] = Operand::read(copy);
                }
            }
        }
        insertions.sort_by_key(|&(place, _)| place);
        for ((block, offset), copy) in insertions.into_iter().rev() {
            let instrs = &mut function[block].instrs;
            instrs.insert((offset + 1).max(instrs.iter().take_while(|instr| instr.opcode.is_phi()).count()), copy);
        }
    }
}

fn as_def(operand: &Operand) -> Option<VReg> {
    operand.as_reg().filter(|operand| operand.is_def())?.reg.as_virtual()
}

fn is_invariant(def: &Instr) -> bool {
    use Generic::*;
    matches!(def.opcode, Opcode::Generic(G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF | G_FRAME_INDEX | G_GLOBAL_VALUE))
}

fn add_like(function: &mut Function, model: VReg, bank: Bank) -> VReg {
    let vreg = function.add_generic_vreg(super::type_of(&function[model]));
    function[vreg].bank = Some(bank.name());
    vreg
}

/// Copies each PHI input that is in another bank, at the end of the block that it comes from.
fn copy_phi_inputs(function: &mut Function) {
    for block in function.layout.clone() {
        for offset in 0..function[block].instrs.iter().take_while(|instr| instr.opcode.is_phi()).count() {
            for position in (1..function[block].instrs[offset].operands.len()).step_by(2) {
                let operands = &function[block].instrs[offset].operands;
                let (Some(result), Some(input), Some(from)) =
                    (operands[0].as_virtual(), operands[position].as_virtual(), operands[position + 1].as_block())
                else {
                    continue;
                };
                if Bank::of(function, input) != Bank::of(function, result) {
                    let copy = add_like(function, input, Bank::of(function, result));
                    let end = query::first_terminator(&function[from].instrs);
                    function[from].instrs.insert(end, build::copy(copy, input));
                    function[block].instrs[offset].operands[position] = Operand::read(copy);
                }
            }
        }
    }
}
