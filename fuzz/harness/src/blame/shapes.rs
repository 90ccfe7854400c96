//! Mistakes that show in many ways, and are told by the shape that they give the lowered code.
//!
//! Each shape is wrong wherever it runs, so it outranks what a comparison of runs makes of its effects.

use super::explain::{moved_to_exec, reaches_scratch, saves_exec};
use crate::verdict::{Flaw, PassRole};
use lanefuzz_isa::{AccessKind, Op, Reg, RegSet, Role, abi};
use lanefuzz_mir::{Function, Instr, Module, Operand, instr_text};

const FRAME_REGISTERS: [Reg; 2] = [abi::STACK_POINTER, abi::FRAME_POINTER];

pub(super) struct Shape {
    name: &'static str,
    /// What stands before the instruction in a report.
    account: &'static str,
    /// The instruction that shows it.
    find: fn(&Function) -> Option<&Instr>,
    pub(super) culprit: PassRole,
    /// The first pass after which the MIR can be wrong for it. The last is frame lowering.
    pub(super) shows_from: PassRole,
}

/// Where code has several, the first counts.
pub(super) const SHAPES: [Shape; 6] = [
    Shape {
        name: "exec-in-frame-register",
        account: "this puts EXEC aside in a register that the frame is reached through",
        find: exec_in_frame_register,
        culprit: PassRole::FrameLowering,
        shows_from: PassRole::SgprSpillLowering,
    },
    Shape {
        name: "frame-register-in-descriptor",
        account: "the frame register is a part of the scratch descriptor",
        find: frame_register_in_descriptor,
        culprit: PassRole::FrameLowering,
        shows_from: PassRole::FrameLowering,
    },
    Shape {
        name: "address-undone-unread",
        account: "this takes a frame address back before it is used",
        find: address_undone_unread,
        culprit: PassRole::FrameLowering,
        shows_from: PassRole::FrameLowering,
    },
    Shape {
        name: "emergency-slot-shared",
        account: "this saves a register over another that has yet to be restored",
        find: emergency_slot_shared,
        culprit: PassRole::FrameLowering,
        shows_from: PassRole::FrameLowering,
    },
    Shape {
        name: "offset-in-inactive-lanes",
        account: "this overwrites lanes of the caller's that nothing saves",
        find: offset_in_inactive_lanes,
        culprit: PassRole::FrameLowering,
        shows_from: PassRole::FrameLowering,
    },
    Shape {
        name: "dead-in-waterfall",
        account: "it calls a value dead that the next trip of a waterfall loop reads, so this overwrites it",
        find: overwritten_in_waterfall,
        culprit: PassRole::RangeShortening,
        shows_from: PassRole::SgprSpillLowering,
    },
];

impl Shape {
    pub(super) fn flaw_in(&self, lowered: &Module) -> Option<Flaw> {
        let text = lowered.functions.iter().find_map(|function| Some(instr_text(function, (self.find)(function)?)))?;
        Some(Flaw { name: self.name.to_owned(), description: format!("{}:\n  {text}", self.account) })
    }
}

/// The register for whole-wave copies is chosen before the function has the spills that make it need a frame.
fn exec_in_frame_register(function: &Function) -> Option<&Instr> {
    if function.is_kernel() {
        return None;
    }
    let bases = function.instrs().filter(|instr| reaches_scratch(instr)).filter_map(frame_register_of);
    let bases: RegSet = bases.collect();
    let widens = |instr: &&Instr| saves_exec(instr) && instr.explicit().last() == Some(&Operand::Imm(-1));
    function.instrs().filter(widens).find(|instr| instr.physical_defs().any(|copy| bases.overlaps(copy)))
}

/// A kernel's scratch descriptor goes in the last of its SGPRs, which were chosen before it had a frame register there.
fn frame_register_in_descriptor(function: &Function) -> Option<&Instr> {
    let overlaps = |instr: &&Instr| {
        let (Some(descriptor), Some(offset)) = (named(instr, Role::BASE), named(instr, Role::SCALAR_OFFSET)) else {
            return false;
        };
        descriptor.contains(offset) && FRAME_REGISTERS.contains(&offset)
    };
    if function.is_kernel() { function.instrs().find(overlaps) } else { None }
}

/// A frame register is unscaled in place to stand for an address, and scaled again before anything has read it.
fn address_undone_unread(function: &Function) -> Option<&Instr> {
    if function.is_kernel() {
        return None;
    }
    let works_in_place = |instr: &Instr, op: Op| {
        let reg = instr.operands.first().and_then(Operand::as_physical);
        instr.opcode.op() == Some(op)
            && reg.is_some_and(|reg| FRAME_REGISTERS.contains(&reg))
            && reg == instr.operands[1].as_physical()
    };
    blocks(function).find_map(|instrs| {
        let mut shifts = (0..instrs.len()).filter(|&position| works_in_place(&instrs[position], Op::S_LSHR_B32));
        shifts.find_map(|shift| {
            let next = instrs[shift + 1..].iter().find(|instr| !works_in_place(instr, Op::S_ADD_I32))?;
            works_in_place(next, Op::S_LSHL_B32).then_some(next)
        })
    })
}

/// An SGPR's spill to memory stores two VGPRs to one place, one after the other, and then loads each from there.
fn emergency_slot_shared(function: &Function) -> Option<&Instr> {
    // An offset that is added to a frame register in place makes the same operands name another slot.
    let moves_frame = |instr: &Instr| instr.physical_defs().any(|reg| FRAME_REGISTERS.contains(&reg));
    blocks(function).flat_map(|instrs| instrs.split(moves_frame)).find_map(|instrs| {
        let accesses: Vec<SlotAccess> =
            (0..instrs.len()).filter_map(|position| SlotAccess::at(instrs, position)).collect();
        (0..accesses.len()).find_map(|start| {
            let first = &accesses[start];
            let mut later = accesses[start + 1..].iter().filter(|access| access.slot == first.slot);
            let second =
                later.next().filter(|second| first.is_store && second.is_store && second.data != first.data)?;
            let restore =
                |save: &SlotAccess| later.clone().take_while(|load| !load.is_store).find(|load| load.data == save.data);
            let end = restore(first)?.position.max(restore(second)?.position);
            // A slot that is merely used again has no change of EXEC in between.
            instrs[second.position..end].iter().any(writes_exec).then_some(&instrs[second.position])
        })
    })
}

/// A store or a load at a fixed place in the frame.
struct SlotAccess {
    position: usize,
    /// The frame register, which a kernel lacks, and the offset.
    slot: (Option<Reg>, i64),
    data: Reg,
    is_store: bool,
}

impl SlotAccess {
    fn at(instrs: &[Instr], position: usize) -> Option<SlotAccess> {
        let instr = &instrs[position];
        let opcode = instr.opcode.as_target()?;
        let base = base_of(instr);
        if !reaches_scratch(instr) || opcode.position(Role::ADDRESS).is_some() || base != frame_register_of(instr) {
            return None;
        }
        let offset = instr.operands.get(opcode.position(Role::Offset)?)?.as_imm()?;
        let is_store = opcode.access()?.kind == AccessKind::Store;
        let data = if is_store { named(instr, Role::DATA) } else { instr.physical_defs().next() }?;
        Some(SlotAccess { position, slot: (base, offset), data, is_store })
    }
}

/// An offset that is put in a VGPR while the caller's inactive lanes are on, in a function that never stores that VGPR there.
fn offset_in_inactive_lanes(function: &Function) -> Option<&Instr> {
    if function.is_kernel() {
        return None;
    }
    let mut saved = RegSet::EMPTY;
    for instrs in blocks(function) {
        let mut is_widened = false;
        let mut offsets = Vec::new();
        for instr in instrs {
            if writes_exec(instr) {
                is_widened = turns_inactive_lanes_on(instr, is_widened);
                offsets.clear();
            } else if is_widened && reaches_scratch(instr) {
                let address = named(instr, Role::ADDRESS).filter(|&reg| !saved.overlaps(reg));
                if let Some(&(_, offset)) = offsets.iter().find(|&&(reg, _)| Some(reg) == address) {
                    return Some(offset);
                }
                saved.extend(named(instr, Role::DATA));
            } else if is_widened && makes_offset(instr) {
                offsets.extend(instr.physical_defs().map(|reg| (reg, instr)));
            }
        }
    }
    None
}

/// A spill's offset is made of constants and a frame register, where the program's addresses come from VGPRs too.
fn makes_offset(instr: &Instr) -> bool {
    let is_uniform = instr.reads().filter_map(|read| read.reg.as_physical()).all(Reg::is_scalar);
    is_uniform && matches!(instr.opcode.op(), Some(Op::V_MOV_B32 | Op::V_ADD_U32))
}

/// Of an instruction that writes EXEC. Spill code turns all lanes on, or the few that hold SGPRs, or it flips them.
fn turns_inactive_lanes_on(instr: &Instr, were_on: bool) -> bool {
    if matches!(instr.opcode.op(), Some(Op::S_NOT_B32 | Op::S_NOT_B64)) {
        return !were_on;
    }
    let picks_lanes = moved_to_exec(instr).and_then(Operand::as_imm).is_some_and(|lanes| lanes != 0);
    picks_lanes || instr.explicit().last() == Some(&Operand::Imm(-1))
}

/// A write to an operand of a waterfall loop, while lanes are on that will go round again.
fn overwritten_in_waterfall(function: &Function) -> Option<&Instr> {
    let mut ends = (0..function.layout.len()).filter(|&end| function[function.layout[end]].ends_waterfall());
    ends.find_map(|end| {
        let successors = &function[function.layout[end]].successors;
        let start = function.layout[..=end].iter().rposition(|block| successors.contains(block))?;
        let instrs: Vec<&Instr> = function.layout[start..=end].iter().flat_map(|&id| &function[id].instrs).collect();
        // The last write to EXEC brings on the lanes of the next trip, and the one before it picks those of this.
        let mut switches = (0..instrs.len()).rev().filter(|&position| is_program_switch(instrs[position]));
        let header = &instrs[..switches.nth(1)?];

        let mut written = RegSet::EMPTY;
        let mut operands = RegSet::EMPTY;
        header.iter().copied().find(|instr| {
            if instr.opcode.op().is_some_and(|op| op == Op::V_READFIRSTLANE_B32 || op.name().starts_with("V_CMP")) {
                let read = instr.reads().filter_map(|read| read.reg.as_physical()).flat_map(Reg::units);
                operands.extend(read.filter(|&reg| !reg.is_scalar() && !written.overlaps(reg)));
            }
            written.extend(instr.physical_defs());
            instr.physical_defs().any(|reg| operands.overlaps(reg))
        })
    })
}

/// Whether the instruction writes EXEC, and is not one of the pair around whole-wave code.
fn is_program_switch(instr: &Instr) -> bool {
    writes_exec(instr) && !saves_exec(instr) && moved_to_exec(instr).is_none()
}

pub(super) fn writes_exec(instr: &Instr) -> bool {
    instr.physical_defs().any(|reg| reg.overlaps(Reg::EXEC))
}

fn blocks(function: &Function) -> impl Iterator<Item = &[Instr]> {
    function.layout.iter().map(|&block| &function[block].instrs[..])
}

/// The SGPR that a scratch access adds to its address.
fn base_of(access: &Instr) -> Option<Reg> {
    let base = named(access, Role::SCALAR_OFFSET).or(named(access, Role::BASE));
    base.filter(|reg| reg.is_sgpr() && reg.dwords() == 1)
}

fn frame_register_of(access: &Instr) -> Option<Reg> {
    base_of(access).filter(|reg| FRAME_REGISTERS.contains(reg))
}

fn named(instr: &Instr, role: Role) -> Option<Reg> {
    instr.operands.get(instr.opcode.as_target()?.position(role)?)?.as_physical()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::{Compilation, Compiler, Setting};
    use crate::program::Unit;
    use lanefuzz_generate::{Config, generate_seeded};
    use lanefuzz_mir::Stage;
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    const STORE: &str = "SCRATCH_STORE_DWORD_SADDR";
    const LOAD: &str = "SCRATCH_LOAD_DWORD_SADDR";

    fn shapes_in(body: &str) -> Vec<&'static str> {
        let body: String = body.lines().map(|line| format!("  {}\n", line.trim())).collect();
        let module = lanefuzz_mir::parse(&format!("---\nname: f\nbody: |\n  bb.0:\n{body}  SI_RETURN\n...\n")).unwrap();
        SHAPES.iter().filter(|shape| shape.flaw_in(&module).is_some()).map(|shape| shape.name).collect()
    }

    /// `body` has the shape and no other, and has none once `wrong` is made `right`.
    #[track_caller]
    fn check(name: &str, body: &str, [wrong, right]: [&str; 2]) {
        assert_eq!(shapes_in(body), [name]);
        assert_eq!(shapes_in(&body.replace(wrong, right)), [""; 0]);
    }

    #[test]
    fn correct_code_has_no_shape() {
        let mut checked = 0;
        let targets = ["gfx900", "gfx908", "gfx1030", "gfx1100-w64", "gfx1200"];
        for (seed, target) in (0..100).zip(targets.into_iter().cycle()) {
            let config =
                Config::new(target.parse().unwrap(), [Stage::Generic, Stage::Selected, Stage::Allocated][seed % 3]);
            let unit = Unit::of_module("generated.mir", generate_seeded(seed as u64, &config).module);
            let setting =
                Setting { target: config.target, stage: config.stage, scratch: config.scratch, start_flags: &[] };
            let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed as u64);
            for strategy in Compiler::CORRECT.under_test().random_strategies(&unit, setting, random).iter().step_by(6) {
                let Some(snapshots) = Compilation::new(&Compiler::CORRECT, &unit, strategy).snapshots() else {
                    continue;
                };
                // A compilation that runs out of registers has no such pass.
                let Some(lowering) = snapshots.position(PassRole::FrameLowering) else { continue };
                let lowered = (snapshots.after)(lowering).unwrap();
                checked += 1;
                let flaw = SHAPES.iter().find_map(|shape| shape.flaw_in(&lowered));
                assert_eq!(flaw, None, "seed {seed}, {strategy}");
            }
        }
        assert!(checked > 300, "{checked}");
    }

    #[test]
    fn exec_may_be_kept_in_a_frame_pointer_that_nothing_uses() {
        let body = format!(
            "$sgpr33 = S_OR_SAVEEXEC_B32 -1, implicit-def $exec, implicit-def $scc, implicit $exec
            {STORE} $vgpr1, $sgpr33, 0, 0, implicit $exec, implicit $flat_scr"
        );
        check("exec-in-frame-register", &body, ["$vgpr1, $sgpr33", "$vgpr1, $sgpr32"]);
    }

    #[test]
    fn two_saves_need_two_slots() {
        let body = format!(
            "{STORE} $vgpr0, $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
            {STORE} $vgpr1, $sgpr32, 000, 0, implicit $exec, implicit $flat_scr
            $vgpr0 = {LOAD} $sgpr32, 0, 0, implicit $exec, implicit $flat_scr
            $exec = S_MOV_B64 $sgpr4_sgpr5
            $vgpr1 = {LOAD} $sgpr32, 000, 0, implicit $exec, implicit $flat_scr"
        );
        check("emergency-slot-shared", &body, ["000", "4"]);
    }

    #[test]
    fn an_offset_may_be_made_once_exec_is_flipped_back() {
        let flip = "$exec = S_NOT_B64 $exec, implicit-def $scc";
        let body = format!(
            "{flip}
            $vgpr1 = V_MOV_B32_e32 4096, implicit $exec
            $vgpr0 = SCRATCH_LOAD_DWORD $vgpr1, 0, 0, implicit $exec, implicit $flat_scr"
        );
        check("offset-in-inactive-lanes", &body, [flip, &format!("{flip}\n{flip}")]);
    }

    #[test]
    fn a_waterfall_loop_may_overwrite_its_operand_only_in_the_lanes_that_it_serves() {
        let body = "bb.1:
            $sgpr4 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec
            $vcc = V_CMP_EQ_U32_e64 $sgpr4, $vgpr0, implicit $exec
            $vgpr0 = V_MOV_B32_e32 7, implicit $exec
            $sgpr6_sgpr7 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
            $vgpr0 = V_MOV_B32_e32 $sgpr4, implicit $exec
            $exec = S_XOR_B64 $exec, $sgpr6_sgpr7, implicit-def $scc
            S_CBRANCH_EXECNZ %bb.1, implicit $exec
            bb.2:";
        check("dead-in-waterfall", body, ["$vgpr0 = V_MOV_B32_e32 7", "$vgpr1 = V_MOV_B32_e32 7"]);
    }
}
