//! The start and the end of a function: which registers it has, and which it leaves free.

use std::sync::Arc;

use lanefuzz_codegen::calls::{self, Input};
use lanefuzz_isa::{Feature, Generation, Op, Reg, RegFile, RegSet, WaveSize, abi};
use lanefuzz_mir::ir::{Convention, IrType, Param, Signature};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegFlags};

use super::Builder;
use super::emit::Variable;
use crate::clobber::{Budget, PLAIN_SGPRS};

/// How many SGPR pairs an allocated function keeps for masks, counters and addresses.
const HELPER_PAIRS: u32 = 3;
/// Like [`PLAIN_SGPRS`], for the `amdgpu_gfx` conventions.
const PLAIN_GFX_SGPRS: std::ops::Range<u32> = 36..62;
/// The VGPRs below this are the first that a callee may destroy.
const CALLER_SAVED_VGPRS: u32 = 40;

impl Builder<'_, '_, '_> {
    pub(super) fn begin(&mut self) {
        self.describe();
        self.may_run_empty = self.choices.one_in(6);
        self.assigns_in_arms = self.choices.flip();
        if self.is_allocated {
            self.assign_variables();
            self.touched =
                self.variables.iter().chain(&self.helpers).filter_map(|variable| variable.reg.as_physical()).collect();
            self.choose_fillers();
        } else {
            self.create_variables();
        }
        if self.function.is_whole_wave() {
            self.enter_whole_wave();
        }
        if self.function.is_kernel() {
            self.marker(tuples(self.fillers).into_iter().map(Operand::def));
        }
        let variables = std::mem::take(&mut self.variables);
        for variable in [&variables[..], &self.helpers].concat() {
            if variable.is_constant {
                let value = self.immediate();
                self.emit(Op::S_MOV_B32, &[variable.def(), value]);
            } else {
                self.marker([variable.def()]);
            }
        }
        self.variables = variables;
        if !self.is_allocated {
            // A second definition tells LLVM that the function is past SSA form.
            self.vector_arithmetic();
        }
    }

    fn enter_whole_wave(&mut self) {
        let dwords = self.wave().mask_dwords();
        let callers = match self.helpers.pop() {
            Some(pair) => pair.part(0, dwords),
            None => self.new_virtual(RegFile::Scalar, dwords),
        };
        let operands =
            [callers.def(), Operand::implicit_def(Reg::EXEC).with(RegFlags::DEAD), Operand::implicit(Reg::EXEC)];
        self.push(Instr::new(Pseudo::SI_WHOLE_WAVE_FUNC_SETUP, operands));
        self.callers_exec = Some(callers);
    }

    /// The newest frame code in LLVM is for gfx12 under PAL: whole-wave functions, and waves with dynamic VGPRs.
    fn choose_pal_convention(&mut self, signature: &mut Signature) {
        const FIRST_WITH_BOTH: u32 = 22;
        let target = self.config.target;
        if !self.config.has_chains || self.config.release < FIRST_WITH_BOTH || target.generation() < Generation::Gfx12 {
            return;
        }
        if target.wave == WaveSize::W32 && self.choices.one_in(3) {
            signature.convention = Convention::Compute;
            signature.set_attribute("amdgpu-dynamic-vgpr-block-size", self.choices.pick(&[16, 32]));
        } else {
            signature.convention = Convention::GfxWholeWave;
        }
    }

    fn describe(&mut self) {
        let target = self.config.target;
        let mut signature = Signature::default();
        // A kernel's first SGPRs are laid out for the processor's default scratch mode.
        if self.config.scratch == target.processor.default_scratch_mode() && self.choices.one_in(5) {
            signature.convention = Convention::Kernel;
        }
        self.choose_pal_convention(&mut signature);
        let has_banks = target.processor.has(Feature::VgprBanks) && signature.convention != Convention::Compute;
        self.uses_all_banks = has_banks && self.choices.flip();
        Input::keep_only(&mut signature, &[]);
        if self.is_allocated || self.uses_all_banks {
            // For its default of 1,024 work-items, LLVM reserves all but the first 64 or 128 VGPRs.
            signature.set_attribute("amdgpu-flat-work-group-size", "1,128");
        } else if !self.choices.one_in(8) {
            let vgprs: &[u32] = if self.config.has_budgets { &[8, 8, 10, 12, 16, 16, 24] } else { &[12, 16, 16, 24] };
            let budget = Budget { sgprs: self.choices.pick(&[30, 34, 34, 40, 48]), vgprs: self.choices.pick(vgprs) };
            budget.state_in(&mut signature);
            self.budget = Some(budget);
        }
        self.function.signature = Arc::new(signature);
        calls::Builder::new(&mut self.function, self.block, target).receive_arguments();
        if self.function.is_whole_wave() {
            // This says which lanes called. No register brings it, so it is added only now.
            Arc::make_mut(&mut self.function.signature).params.push(Param::new(IrType::Int(1)));
        }
        let (is_whole_wave, block_size) = (self.function.is_whole_wave(), self.function.vgpr_block_size());
        let info = &mut self.function.info;
        if is_whole_wave {
            info.properties.set("isWholeWaveFunction", true);
        }
        if let Some(size) = block_size {
            info.properties.set("dynamicVGPRBlockSize", size);
        }
        if info.is_entry {
            info.scratch_descriptor = abi::SCRATCH_DESCRIPTOR.into();
            info.frame_pointer = abi::FRAME_POINTER.into();
            info.stack_pointer = abi::STACK_POINTER.into();
        } else {
            info.preloaded.clear();
        }
    }

    /// The widths of some variables that take about `total` registers, the first of them one register.
    fn widths(&mut self, total: u32, choices: &[u32]) -> Vec<u32> {
        let mut widths = vec![1];
        while widths.iter().sum::<u32>() < total {
            widths.push(self.choices.pick(choices));
        }
        widths
    }

    fn has_agpr_variables(&mut self) -> bool {
        self.config.target.processor.has_agprs() && self.choices.flip()
    }

    fn create_variables(&mut self) {
        let Budget { sgprs, vgprs } = self.budget.unwrap_or(Budget { sgprs: 40, vgprs: 24 });
        let vector_widths: &[&[u32]] = &[&[1], &[1, 1, 2], &[1, 2, 3, 4]];
        let vector_widths = self.choices.pick(&vector_widths[..if vgprs < 12 { 2 } else { 3 }]);
        let scalar_widths: &[u32] = if self.is_after_tuples { &[4, 4, 8, 8, 16] } else { &[1, 2, 4, 4, 8] };
        let agprs = if self.has_agpr_variables() { vgprs } else { 0 };
        for (file, total, widths) in [
            (RegFile::Scalar, sgprs, scalar_widths),
            (RegFile::Vector, vgprs * self.choices.pick(&[3, 6, 6]) / 4, vector_widths),
            (RegFile::Accumulator, agprs, &[1, 2, 4]),
        ] {
            let total = self.choices.within(total / 2..=total * 5 / 4);
            for dwords in self.widths(total, widths).into_iter().filter(|_| total > 0) {
                let variable = self.new_virtual(file, dwords);
                self.variables.push(variable);
            }
        }
        for _ in 0..self.choices.within(2..=8) {
            let mut constant = self.new_virtual(RegFile::Scalar, 1);
            constant.is_constant = true;
            self.variables.push(constant);
        }
    }

    /// Scalar variables stay among the registers that a callee may destroy, because LLVM saves the others in an
    /// earlier pass than the one at which an allocated function starts.
    fn assign_variables(&mut self) {
        let sgprs = if self.function.is_whole_wave() { PLAIN_GFX_SGPRS } else { PLAIN_SGPRS };
        let helpers = sgprs.end - 2 * HELPER_PAIRS;
        self.helpers = (0..HELPER_PAIRS).map(|pair| Variable::physical(Reg::sgprs(helpers + 2 * pair, 2))).collect();
        let first_vgpr = if self.choices.one_in(5) { CALLER_SAVED_VGPRS - 8 } else { 0 };
        let agprs = if self.has_agpr_variables() { 32 } else { 0 };
        for (file, room, widths) in [
            (RegFile::Scalar, sgprs.start..helpers, &[1, 1, 2, 4, 8][..]),
            (RegFile::Vector, first_vgpr..first_vgpr + 64, &[1, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32]),
            (RegFile::Accumulator, 0..agprs, &[1, 2, 3, 4, 5, 8, 16]),
        ] {
            let (mut next, total) = (room.start, self.choices.within(4..=20));
            for dwords in self.widths(total, widths) {
                let reg = Reg::new(file, next.next_multiple_of(self.alignment(file, dwords)), dwords);
                if reg.end() <= room.end {
                    let placed = self.in_some_bank(reg);
                    self.variables.push(Variable::physical(placed));
                    next = reg.end();
                }
            }
        }
    }

    /// Some of the places lie across the boundary of two banks.
    fn in_some_bank(&mut self, reg: Reg) -> Reg {
        if !self.uses_all_banks || reg.file() != RegFile::Vector {
            return reg;
        }
        Reg::vgprs(reg.index() + self.choices.pick(&[0, 0, 248, 512, 768, 928]), reg.dwords())
    }

    pub(super) fn alignment(&self, file: RegFile, dwords: u32) -> u32 {
        match file {
            RegFile::Scalar => dwords.next_power_of_two().min(4),
            _ if self.config.target.processor.needs_aligned_tuples() => dwords.min(2),
            _ => 1,
        }
    }

    /// Occupies all of some register files but an exact number of registers.
    fn choose_fillers(&mut self) {
        let processor = self.config.target.processor;
        let used = self.touched;
        let vgprs = self.function.vgpr_block_size().map_or(processor.vgpr_count(), |size| size * abi::VGPR_BLOCKS);
        let sgprs =
            PLAIN_SGPRS.chain(abi::BASE_POINTER.end()..processor.sgpr_count()).map(Reg::sgpr).collect::<RegSet>();
        for (all, odds) in [
            (sgprs, 2),
            ((0..vgprs).step_by(128).map(|first| Reg::vgprs(first, 128)).collect(), 6),
            (RegSet::from_iter((0..processor.agpr_count()).map(Reg::agpr)), 3),
        ] {
            if self.choices.one_in(odds) {
                let free = self.choices.pick(&[0, 0, 0, 1, 2, 3]);
                self.fillers.extend((all - used).iter().skip(free));
            }
        }
        if processor.has_agprs() && !processor.has_unified_agprs() {
            // gfx908 copies AGPRs through its last VGPR.
            self.fillers.remove(Reg::vgpr(255));
        }
        if self.fillers.contains(Reg::sgpr(processor.sgpr_count() - 1)) {
            // Without a descriptor there, these are ordinary registers too.
            if self.config.scratch == lanefuzz_isa::ScratchMode::Flat && !self.function.is_kernel() {
                self.fillers.insert(abi::SCRATCH_DESCRIPTOR);
            }
            self.fillers.insert(abi::BASE_POINTER);
            if !self.choices.one_in(3) {
                self.fillers.insert(Reg::vcc(self.wave()));
                self.holds_vcc = true;
            }
        }
    }

    /// The physical registers that are live on entry to a block other than the first.
    pub(super) fn live_ins(&self) -> Vec<(Reg, Option<u64>)> {
        let mut live = self.touched | self.fillers;
        live.extend(self.holds_vcc.then(|| Reg::vcc(self.wave())));
        live.extend(self.return_address());
        tuples(live).into_iter().map(|reg| (reg, None)).collect()
    }

    /// Before allocation, LLVM keeps the return address alive by itself.
    fn return_address(&self) -> Option<Reg> {
        (self.is_allocated && !self.function.is_kernel()).then_some(abi::RETURN_ADDRESS)
    }

    pub(super) fn end(mut self) -> Function {
        for variable in self.variables.clone() {
            self.marker([variable.read()]);
        }
        // The helpers hold nothing that is fair to compare, but a use keeps them from being free.
        for helper in self.helpers.clone() {
            self.emit(Op::S_CMP_EQ_U64, &[helper.read(), helper.read()]);
        }
        let fillers = tuples(self.fillers);
        let mut end = match self.return_address() {
            _ if self.function.is_kernel() => Instr::new(Op::S_ENDPGM, [Operand::Imm(0)]),
            _ if let Some(callers) = self.callers_exec => {
                Instr::new(Pseudo::SI_WHOLE_WAVE_FUNC_RETURN, [callers.read()])
            }
            Some(address) => Instr::new(Pseudo::S_SETPC_B64_return, [Operand::read(address)]),
            None => self.selected_return(),
        };
        end.operands.extend(fillers.iter().copied().map(Operand::implicit));
        self.push(end);
        if !self.function.is_kernel() {
            let (entry, live) = (self.function.layout[0], fillers.into_iter().chain(self.return_address()));
            self.function[entry].live_ins = live.map(|reg| (reg, None)).collect();
        }
        self.function.update_successors();
        self.function
    }

    fn selected_return(&self) -> Instr {
        const FIRST_WITH_SI_RETURN: u32 = 15;
        if self.config.release >= FIRST_WITH_SI_RETURN {
            return Instr::new(Pseudo::SI_RETURN, []);
        }
        Instr::new(Pseudo::S_SETPC_B64_return, [Operand::read(abi::RETURN_ADDRESS).with(RegFlags::UNDEF)])
    }
}

/// The registers of a set as few aligned tuples, to keep operand lists short.
fn tuples(mut set: RegSet) -> Vec<Reg> {
    let mut tuples = Vec::new();
    for first in set.iter() {
        let widths: &[u32] = if first.is_sgpr() {
            &[16, 8, 4, 2, 1]
        } else if first.is_scalar() {
            &[2, 1]
        } else {
            &[32, 16, 8, 4, 2, 1]
        };
        let is_aligned = |dwords: &&u32| first.index().is_multiple_of((**dwords).min(4));
        let is_ordinary = |tuple: &Reg| !first.is_sgpr() || tuple.dword(tuple.dwords() - 1).is_sgpr();
        let mut candidates = widths.iter().filter(is_aligned).map(|&dwords| first.slice(0, dwords)).filter(is_ordinary);
        if let Some(tuple) = candidates.find(|&tuple| set.contains(tuple)) {
            set.remove(tuple);
            tuples.push(tuple);
        }
    }
    tuples
}
