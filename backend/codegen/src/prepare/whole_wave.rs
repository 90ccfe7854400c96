//! Runs the computation behind each `STRICT_WWM` in all lanes, like LLVM's `SIWholeQuadMode`.
//!
//! Needs: the values of such a computation written once each.
//! Leaves: no `STRICT_WWM` or `V_SET_INACTIVE`.
//! Invariant: while all lanes are on, every vector operand is a whole-wave register. The allocator keeps those apart,
//! so neither the instructions nor their spill code can touch the inactive lanes of an ordinary value.

use super::SingleDefs;
use crate::build::{self, MaskOp, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, registers};
use lanefuzz_isa::{self as isa, Op, RegFile};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegClass, RegFlags, RegOperand, VReg};

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    if let Some(enter) = function.instrs().find(|instr| instr.is(Pseudo::ENTER_STRICT_WWM)) {
        let reason = "once si-wqm has run, nothing says which virtual registers are whole-wave";
        return Err(query::unsupported(function, enter, reason));
    } else if !function.instrs().any(|instr| instr.is(Pseudo::STRICT_WWM) || instr.is(Pseudo::V_SET_INACTIVE_B32)) {
        return Ok(());
    }
    function.blocks.iter_mut().flat_map(|block| &mut block.instrs).for_each(add_modifiers);
    let mut lowering = Lowering { context, twins: vec![None; function.vregs.len()], region: Region::default() };
    let in_slice = lowering.find_slice(function);
    for block in function.layout.clone() {
        let mut out = Vec::new();
        for instr in std::mem::take(&mut function[block].instrs) {
            let is_marked = instr.defs().filter_map(|def| def.reg.as_virtual()).any(|vreg| in_slice[vreg.0 as usize]);
            if is_marked {
                lowering.widen(function, instr, &mut out);
                continue;
            }
            lowering.region.close(context, &mut out);
            out.push(match instr.operands[..] {
                [destination, source, ..] if instr.is(Pseudo::STRICT_WWM) => plain_copy(destination, source),
                [destination, _, active, ..] if instr.is(Pseudo::V_SET_INACTIVE_B32) => plain_copy(destination, active),
                _ => instr,
            });
        }
        lowering.region.close(context, &mut out);
        function[block].instrs = out;
    }
    Ok(())
}

/// Before LLVM 20, `V_SET_INACTIVE_B32` has only its two values.
fn add_modifiers(instr: &mut Instr) {
    if let (true, &[result, active, inactive]) = (instr.is(Pseudo::V_SET_INACTIVE_B32), instr.explicit()) {
        instr.operands = operands![result, 0, active, 0, inactive].into();
    }
}

fn plain_copy(mut destination: Operand, source: Operand) -> Instr {
    destination.as_reg_mut().into_iter().for_each(|def| def.flags -= RegFlags::EARLY_CLOBBER);
    build::copy(destination, source)
}

/// A run of instructions with all lanes on.
#[derive(Default)]
struct Region {
    /// The copy of EXEC, while the region is open.
    saved_exec: Option<VReg>,
    /// Copies of ordinary values into whole-wave registers, which go before the region.
    copies_in: Vec<Instr>,
    body: Vec<Instr>,
    /// Copies of the results for ordinary users, which go after it.
    copies_out: Vec<Instr>,
}

impl Region {
    /// Plain moves switch the lanes, because they leave SCC alone.
    fn close(&mut self, context: &Context, out: &mut Vec<Instr>) {
        let Some(saved) = self.saved_exec.take() else { return };
        let exec = context.exec();
        out.append(&mut self.copies_in);
        out.extend(
            [operands![saved, exec], operands![exec, -1]].map(|operands| context.mask_instr(MaskOp::MOV, operands)),
        );
        out.append(&mut self.body);
        out.push(context.mask_instr(MaskOp::MOV, operands![exec, saved]));
        out.append(&mut self.copies_out);
    }
}

struct Lowering<'a> {
    context: &'a Context,
    /// For each VGPR that is computed in all lanes, the whole-wave register that holds them.
    twins: Vec<Option<VReg>>,
    region: Region,
}

impl Lowering<'_> {
    /// Marks the results of the instructions that must run in all lanes.
    fn find_slice(&mut self, function: &mut Function) -> Vec<bool> {
        let (defs, mut in_slice) = (SingleDefs::new(function), vec![false; function.vregs.len()]);
        let roots = function.instrs().filter(|instr| instr.is(Pseudo::STRICT_WWM));
        let mut pending: Vec<VReg> = roots.filter_map(|instr| instr.operands[1].as_virtual()).collect();
        // Other lanes can also be read with no `STRICT_WWM` in sight, by `v_readlane`.
        let seeds = function.instrs().filter(|instr| instr.is(Pseudo::V_SET_INACTIVE_B32));
        pending.extend(seeds.filter_map(|instr| instr.operands[0].as_virtual()));
        while let Some(vreg) = pending.pop() {
            let Some((block, offset)) = defs.get(vreg).filter(|_| !in_slice[vreg.0 as usize]) else { continue };
            let instr = &function[block].instrs[offset];
            let sources = match instr.operands[..] {
                [_, _, _, _, inactive, ..] if instr.is(Pseudo::V_SET_INACTIVE_B32) => vec![inactive],
                _ if can_widen(instr) => instr.operands[instr.def_count()..].to_vec(),
                _ => continue,
            };
            pending.extend(sources.iter().filter_map(Operand::as_virtual));
            instr.defs().filter_map(|def| def.reg.as_virtual()).for_each(|def| in_slice[def.0 as usize] = true);
        }
        for vreg in (0..in_slice.len()).filter(|&vreg| in_slice[vreg]).map(|vreg| VReg(vreg as u32)) {
            if is_vector(function, &RegOperand::new(vreg, RegFlags::empty())) {
                self.twins[vreg.0 as usize] = Some(self.add_whole_wave(function, function[vreg].dwords()));
            }
        }
        in_slice
    }

    fn add_whole_wave(&self, function: &mut Function, dwords: u32) -> VReg {
        let vreg = function.add_vreg(registers::class(self.context.processor(), RegFile::Vector, dwords));
        function[vreg].whole_wave = true;
        vreg
    }

    /// Adds an instruction of the slice to the open region.
    fn widen(&mut self, function: &mut Function, mut instr: Instr, out: &mut Vec<Instr>) {
        let is_scalar = !instr.regs().any(|operand| is_vector(function, operand)) && !instr.reads_reg(isa::Reg::EXEC);
        if is_scalar {
            return if self.region.saved_exec.is_some() { &mut self.region.body } else { out }.push(instr);
        }
        let saved_exec = *self
            .region
            .saved_exec
            .get_or_insert_with(|| function.add_vreg(RegClass::sgpr(self.context.mask_dwords())));
        if instr.is(Pseudo::STRICT_WWM) {
            instr = plain_copy(instr.operands[0], instr.operands[1]);
        } else if let [result, _, active, _, inactive, ..] = instr.operands[..]
            && instr.is(Pseudo::V_SET_INACTIVE_B32)
        {
            let [inactive, active] = [inactive, active].map(|source| self.in_vgpr(function, source));
            instr = self.context.instr(Op::V_CNDMASK_B32.e64(), operands![result, inactive, active, saved_exec]);
        }
        for position in 0..instr.operands.len() {
            if let Some(operand) = instr.operands[position].as_reg_mut().filter(|operand| is_vector(function, operand))
            {
                self.use_twin(function, operand);
            }
        }
        self.region.body.push(instr);
    }

    fn in_vgpr(&mut self, function: &mut Function, source: Operand) -> Operand {
        if source.as_reg().is_some_and(|reg| is_vector(function, reg)) {
            return source;
        }
        let vreg = self.add_whole_wave(function, 1);
        self.region.body.push(self.context.instr(Op::V_MOV_B32.e32(), operands![vreg, source]));
        Operand::read(vreg)
    }

    fn use_twin(&mut self, function: &mut Function, operand: &mut RegOperand) {
        let vreg = operand.reg.as_virtual();
        if vreg.is_some_and(|vreg| function[vreg].whole_wave) {
            return;
        }
        if let Some((vreg, twin)) = vreg.and_then(|vreg| Some((vreg, self.twins[vreg.0 as usize]?))) {
            self.region.copies_out.extend(operand.is_def().then(|| build::copy(vreg, twin)));
            operand.reg = twin.into();
        } else {
            let twin = self.add_whole_wave(function, query::dwords_of(&function.vregs, operand));
            self.region
                .copies_in
                .push(build::copy(twin, Operand::Reg(RegOperand { flags: RegFlags::empty(), tied: None, ..*operand })));
            *operand = RegOperand { tied: operand.tied, ..RegOperand::new(twin, operand.flags) };
        }
    }
}

fn is_vector(function: &Function, operand: &RegOperand) -> bool {
    query::file_of(&function.vregs, operand) != RegFile::Scalar
}

/// Whether running `instr` in more lanes leaves the active ones as they were. A physical register holds no value in
/// the others, and `v_readfirstlane` would read a different one.
fn can_widen(instr: &Instr) -> bool {
    let names_physical_vector =
        instr.regs().any(|operand| operand.reg.as_physical().is_some_and(|reg| !reg.is_scalar()));
    let is_pure = instr.is_pure()
        || instr.is(Pseudo::STRICT_WWM)
        || matches!(instr.op(), Some(Op::V_READLANE_B32 | Op::V_WRITELANE_B32));
    is_pure && !names_physical_vector && instr.op() != Some(Op::V_READFIRSTLANE_B32) && !instr.writes_exec()
}
