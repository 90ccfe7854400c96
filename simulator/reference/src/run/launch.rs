//! The state in which a wave starts.

use super::{Caller, Run, Thread};
use crate::action::RoutineId;
use crate::plan::registers;
use lanefuzz_isa::{Reg, ScratchMode, abi};
use lanefuzz_mir::{Info, Preloaded};
use lanefuzz_wave::{Dispatch, Row, Wave, Wide, Word, address, flat_scratch, flat_scratch_init, scratch_descriptor};

/// The global address of a wave's scratch, and its size for each lane, where lowered MIR needs them.
const SCRATCH: u64 = 0x7e00_0000_0000;
const SCRATCH_SIZE: u32 = 1 << 20;
const MAX_USER_SGPRS: u32 = 32;

/// Where the launch's values are kept, with their keys in `argumentInfo` and their place in the C convention.
const SUPPLIED: [(Reg, &str, Option<Reg>); 8] = [
    (registers::KERNARG_POINTER, "kernargSegmentPtr", None),
    (registers::IMPLICIT_ARGUMENT_POINTER, "implicitArgPtr", Some(abi::IMPLICIT_ARGUMENT_POINTER)),
    (registers::DISPATCH_POINTER, "dispatchPtr", Some(abi::DISPATCH_POINTER)),
    (registers::QUEUE_POINTER, "queuePtr", Some(abi::QUEUE_POINTER)),
    (registers::DISPATCH_ID, "dispatchID", Some(abi::DISPATCH_ID)),
    (registers::WORKGROUP_IDS.dword(0), "workGroupIDX", Some(abi::WORKGROUP_IDS[0])),
    (registers::WORKGROUP_IDS.dword(1), "workGroupIDY", Some(abi::WORKGROUP_IDS[1])),
    (registers::WORKGROUP_IDS.dword(2), "workGroupIDZ", Some(abi::WORKGROUP_IDS[2])),
];

impl Run<'_> {
    fn reset(&self, thread: &mut Thread, wave: &mut Wave) {
        thread.activations.clear();
        thread.stack.clear();
        thread.scratch.reset(SCRATCH, SCRATCH_SIZE);
        thread.evaluator.has_poison = false;
        // Lowered MIR stands in for the code under test, whose NaNs are real ones.
        wave.policy.nan_is_undefined = !self.program.is_lowered();
        wave.set_wide(
            Reg::FLAT_SCRATCH,
            Wide::defined(flat_scratch(SCRATCH, SCRATCH_SIZE, self.program.setting.target)),
        );
    }

    /// Without a descriptor, a buffer access is known to be private. So only lowered MIR gets one.
    fn set_descriptor(&self, reg: Reg, wave: &mut Wave) {
        if self.program.is_lowered() {
            let descriptor = scratch_descriptor(SCRATCH, self.program.setting.target);
            reg.units().zip(descriptor).for_each(|(reg, bits)| wave.set_scalar(reg, Word::defined(bits)));
        }
    }

    pub(super) fn start_function(&mut self, routine: RoutineId, caller: &Caller, thread: &mut Thread, wave: &mut Wave) {
        self.reset(thread, wave);
        for (kept, _, passed) in SUPPLIED {
            passed.into_iter().for_each(|passed| wave.copy(kept, passed, 0));
        }
        if self.program.setting.target.processor.has_architected_sgprs() {
            let (x, rest) = (wave.scalar(Reg::ttmp(9)), wave.scalar(Reg::ttmp(7)));
            let ids = [x, rest.rearrange(|bits| bits & 0xffff), rest.rearrange(|bits| bits >> 16)];
            registers::WORKGROUP_IDS.units().zip(ids).for_each(|(reg, id)| wave.set_scalar(reg, id));
        }
        wave.copy(
            registers::work_item_ids(self.program.setting.target.processor),
            abi::WORK_ITEM_IDS,
            wave.all_lanes(),
        );
        // A shader has no caller, and may have its arguments in these registers.
        if !self.program.is_shader(routine) {
            wave.set_wide(abi::RETURN_ADDRESS, Wide::defined(self.placement.return_address()));
            wave.set_scalar(abi::STACK_POINTER, Word::defined(caller.stack_pointer << self.stack_scale()));
            if self.program.setting.scratch == ScratchMode::Mubuf {
                self.set_descriptor(self.program.module.functions[routine.0].scratch_descriptor(), wave);
            }
        } else if !self.program.is_lowered() {
            // The descriptor may be among the registers that a driver fills. Its prologue, which will make it, is yet to come.
            let function = &self.program.module.functions[routine.0];
            let descriptor = function.info.scratch_descriptor.as_physical().into_iter().flat_map(Reg::units);
            for reg in descriptor.filter(|reg| function.live_ins.iter().all(|(argument, _)| !argument.overlaps(*reg))) {
                wave.set_scalar(reg, Word::UNDEFINED);
            }
        }
        let bottom = caller.stack_pointer - 4 * caller.frame.len() as u32;
        for (offset, dword) in (bottom..).step_by(4).zip(caller.frame.iter().chain(&caller.stack_arguments)) {
            let row = if self.program.is_lowered() { thread.scratch.row(offset) } else { thread.stack.row(offset) };
            row.copy_from(dword, wave.all_lanes());
        }
        thread.scratch.set_floor(bottom);
        thread.stack.live.push(bottom..caller.stack_pointer + 4 * caller.stack_arguments.len() as u32);
        self.enter(routine, caller.stack_pointer, thread, wave);
    }

    pub(super) fn start_wave(
        &mut self,
        routine: RoutineId,
        dispatch: &Dispatch,
        (group, number): ([u32; 3], u32),
        thread: &mut Thread,
        wave: &mut Wave,
    ) {
        let target = self.program.setting.target;
        wave.reset(target.wave);
        self.reset(thread, wave);
        let (shape, first) = (dispatch.group_shape(group), number * target.wave.lanes());
        wave.set_exec(u64::MAX >> (64 - (shape.iter().product::<u32>() - first).min(target.wave.lanes())));
        let pack = |[x, y, z]: [u32; 3]| x | y << 10 | z << 20;
        let (ids, lanes): (Row, _) =
            (std::array::from_fn(|lane| pack(Dispatch::work_item(shape, first + lane as u32))), wave.exec().bits);
        wave.vector_mut(registers::work_item_ids(target.processor)).write(&ids, lanes);
        let pointers =
            [address::KERNARG, dispatch.implicit_arguments(), address::DISPATCH_PACKET, address::QUEUE, Dispatch::ID];
        for ((kept, ..), value) in SUPPLIED.into_iter().zip(pointers.into_iter().chain(group.map(u64::from))) {
            wave.set_wide(kept, Wide::defined(value));
        }
        if target.processor.has_architected_sgprs() {
            wave.set_scalar(Reg::ttmp(9), Word::defined(group[0]));
            wave.set_scalar(Reg::ttmp(7), Word::defined(group[1] | group[2] << 16));
            wave.set_scalar(Reg::ttmp(8), Word { bits: number << 25, undefined: !(31 << 25) });
        }
        let kernel = &self.program.module.functions[routine.0];
        wave.set_scalar(Reg::MODE, Word::defined(kernel.float_mode()));
        for preloaded in &kernel.info.preloaded {
            self.preload(preloaded, &ids, wave);
        }
        self.preload_arguments(&kernel.info, wave);
        self.enter(routine, 0, thread, wave);
    }

    /// The first dwords of the arguments come in SGPRs too, where the kernel asks for that.
    fn preload_arguments(&mut self, info: &Info, wave: &mut Wave) {
        let Some(first) = info.preloaded("firstKernArgPreloadReg") else { return };
        let count = info.properties.scalar("numKernargPreloadSGPRs").and_then(|count| count.parse().ok());
        for dword in 0..count.unwrap_or(0u32).min(MAX_USER_SGPRS) {
            let word = self.memory.read(address::KERNARG + 4 * u64::from(dword), 4).unwrap_or(Word::UNDEFINED);
            wave.set_scalar(Reg::sgpr(first.reg.index() + dword), word);
        }
    }

    fn preload(&self, preloaded: &Preloaded, ids: &Row, wave: &mut Wave) {
        let (reg, lanes) = (preloaded.reg, wave.exec().bits);
        match preloaded.name.as_str() {
            "privateSegmentBuffer" => self.set_descriptor(reg, wave),
            "flatScratchInit" => {
                wave.set_wide(reg, Wide::defined(flat_scratch_init(SCRATCH, SCRATCH_SIZE, self.program.setting.target)))
            }
            "privateSegmentWaveByteOffset" => wave.set_scalar(reg, Word::defined(0)),
            name if name.starts_with("workItemID") && !reg.is_scalar() => {
                let is_packed = self.program.setting.target.processor.has_packed_work_item_ids();
                let shift = ["X", "Y", "Z"].iter().position(|axis| name.ends_with(axis)).unwrap_or(0) * 10;
                wave.vector_mut(reg).write(&ids.map(|id| if is_packed { id } else { id >> shift & 1023 }), lanes);
            }
            name => SUPPLIED
                .iter()
                .filter(|supplied| supplied.1 == name)
                .for_each(|&(kept, ..)| wave.copy(reg, kept, lanes)),
        }
    }
}
