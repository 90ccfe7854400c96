//! Finds the first instruction that reads a wrong value, and the one that left it there.
//!
//! The MIR before the guilty pass and the MIR after it share most instructions. Both are run, and the shared
//! instructions are compared, execution by execution, on what they read.

use super::trace::{Step, instr, trace};
use super::{Inquiry, Snapshot, machine_instruction};
use crate::oracle::{Runner, WrongValue};
use lanefuzz_isa::{Encoding, Op, Reg, RegFile, Target, abi};
use lanefuzz_mir::{Function, Instr, InstrFlags, Module, Opcode, Operand, Pseudo, SpillBank, Stage, instr_text};
use lanefuzz_reference::Site;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp};
use std::fmt;

/// How many wrong lanes are printed.
const SHOWN_LANES: usize = 2;

/// Where a wrong value first shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The function.
    pub function: String,
    /// The first instruction that reads a wrong value.
    pub instruction: String,
    /// The register that holds it.
    pub register: String,
    /// The kind of that register: `scc`, `vcc`, `exec`, `m0`, `sgpr` or `vgpr`.
    pub destroyed: String,
    /// EXEC at the instruction.
    pub exec: u64,
    /// The wrong values.
    pub values: Vec<WrongValue>,
    /// The instruction that wrote the register last.
    pub culprit: Option<String>,
    /// What that instruction is for: `address`, `offset`, `undo`, `spill`, `copy`, `whole-wave`, `prologue` or `original`.
    pub role: Option<String>,
    /// EXEC at that instruction, if it did not have the wrong lanes on.
    pub culprit_exec: Option<u64>,
    /// The instruction that wrote the register before that.
    pub overwritten: Option<String>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in @{}, this instruction reads a wrong {}:\n  {}", self.function, self.register, self.instruction)?;
        self.values.iter().take(SHOWN_LANES).try_for_each(|value| write!(f, "\n    {value}"))?;
        if self.values.len() > SHOWN_LANES {
            write!(f, "\n    and so on, in {} lanes of EXEC {:#x}", self.values.len(), self.exec)?;
        }
        let Some(culprit) = &self.culprit else { return Ok(()) };
        match (self.culprit_exec, self.role.as_deref(), &self.overwritten) {
            (Some(exec), ..) => {
                write!(f, "\nit comes from `{culprit}`, which ran with those lanes off (EXEC {exec:#x})")
            }
            (_, Some("original"), _) => write!(f, "\nit was computed by `{culprit}`"),
            (.., Some(earlier)) => write!(f, "\nthe pass put `{culprit}` between it and `{earlier}`"),
            _ => write!(f, "\nit comes from `{culprit}`, which the pass added"),
        }
    }
}

pub(super) fn explain(
    inquiry: &Inquiry,
    right: &Snapshot,
    wrong: &Snapshot,
    runner: &mut Runner,
) -> Option<Explanation> {
    let pairs = shared_instructions(right.program.module(), wrong.program.module());
    let shared: FxHashSet<Site> = pairs.values().copied().collect();
    let has_frame_index = |site: &Site| {
        instr(right.program.module(), *site).1.operands.iter().any(|operand| operand.as_frame().is_some())
    };
    let untouched = pairs
        .iter()
        .filter(|(before, _)| !has_frame_index(before) || !wrong.program.is_lowered())
        .map(|(_, &after)| after)
        .collect();
    if right.program.module().functions.iter().any(|function| function.stage() == Stage::Generic) {
        // Selection leaves no instruction in place.
        return None;
    }
    let mut right = right.clone();
    pin_frame(inquiry, &mut right, wrong);
    // What differs between two placements is an address, and tells nothing.
    let mut moved = right.clone();
    moved.placement.seed += 1;
    let [expected, again, actual] = [&right, &moved, wrong].map(|snapshot| trace(inquiry, snapshot, runner));
    let expected_steps =
        expected.iter().zip(&again).filter(|(step, _)| pairs.contains_key(&step.site) && step.exec != 0);
    let actual_steps = actual.iter().enumerate().filter(|(_, step)| shared.contains(&step.site) && step.exec != 0);
    let mut aligned = expected_steps
        .zip(actual_steps)
        .take_while(|((expected, _), (_, actual))| pairs[&expected.site] == actual.site);
    // Where a frame index was replaced, the explicit operands may have changed places or meaning.
    let first_intact = |step: &Step| {
        let explicit = instr(right.program.module(), step.site).1.explicit();
        if explicit.iter().any(|operand| operand.as_frame().is_some()) { explicit.len() } else { 0 }
    };
    let (time, misread) = aligned.find_map(|((expected, again), (time, actual))| {
        Some((time, misread([expected, again, actual], first_intact(expected))?))
    })?;
    let story = Story {
        module: wrong.program.module(),
        target: inquiry.start.build.target,
        steps: &actual,
        shared: &untouched,
    };
    Some(story.tell(time, misread))
}

/// Puts the objects of the MIR before frame lowering where the MIR after it has them.
fn pin_frame(inquiry: &Inquiry, right: &mut Snapshot, wrong: &Snapshot) {
    let [before, after] = [&*right, wrong].map(|snapshot| snapshot.program.module().function(inquiry.start.function));
    let Some((before, after)) =
        before.zip(after).filter(|_| wrong.program.is_lowered() && inquiry.job.compiler.llc().is_some())
    else {
        return;
    };
    let align = after.frame.properties.scalar("maxAlignment").and_then(|align| align.parse().ok()).unwrap_or(1u32);
    let base = inquiry.evidence.input.stack_pointer().next_multiple_of(align.max(1));
    let objects =
        before.frame.iter().filter(|(_, object)| !object.fixed && object.kind == lanefuzz_mir::ObjectKind::Default);
    let placed = objects.filter_map(|(index, object)| {
        let lowered = after.frame.objects.iter().find(|lowered| !lowered.fixed && lowered.id == object.id)?;
        Some((index, base.wrapping_add_signed(lowered.offset)))
    });
    right.placement.objects = placed.collect();
}

/// Pairs the instructions that a pass left in place, by a diff of their opcodes and numbers.
fn shared_instructions(before: &Module, after: &Module) -> FxHashMap<Site, Site> {
    let mut pairs = FxHashMap::default();
    for (index, function) in before.functions.iter().enumerate() {
        let Some(other) = after.functions.iter().position(|other| other.name == function.name) else { continue };
        // Once registers are allocated, passes leave them alone, and they tell like instructions apart.
        let by_register = function.stage() >= Stage::Allocated;
        let (old_sites, old) = keys(function, index, by_register);
        let (new_sites, new) = keys(&after.functions[other], other, by_register);
        for operation in similar::capture_diff_slices(Algorithm::Patience, &old, &new) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                pairs.extend(old_sites[old_index..][..len].iter().copied().zip(new_sites[new_index..].iter().copied()));
            }
        }
    }
    pairs
}

fn keys(function: &Function, index: usize, by_register: bool) -> (Vec<Site>, Vec<String>) {
    let sites = function.layout.iter().flat_map(|&block| {
        (0..function[block].instrs.len()).map(move |position| Site { function: index, block, position })
    });
    let key = |site: Site| {
        let instr = &function[site.block].instrs[site.position];
        let part = |operand: &Operand| match operand {
            Operand::Reg(operand) if by_register => format!("{:?}", operand.reg),
            _ => format!("{:?}", operand.as_imm()),
        };
        // Frame lowering rewrites the sources of an instruction, and leaves its results.
        let telling =
            if by_register && instr.def_count() > 0 { &instr.operands[..instr.def_count()] } else { instr.explicit() };
        let (label, parts) =
            (instr.symbol.map(|symbol| &function[symbol]), telling.iter().map(part).collect::<Vec<_>>());
        let is_paired = !is_move(instr) && !instr.opcode.is_phi() && !instr.opcode.is_debug();
        is_paired.then(|| (site, format!("{} {label:?} {parts:?}", instr.opcode)))
    };
    sites.filter_map(key).unzip()
}

/// What allocators add and remove, which no diff could pair reliably.
fn is_move(instr: &Instr) -> bool {
    use Pseudo::*;
    matches!(
        instr.opcode,
        Opcode::Spill(_)
            | Opcode::Pseudo(
                COPY | WWM_COPY | KILL | IMPLICIT_DEF | BUNDLE | SI_SPILL_S32_TO_VGPR | SI_RESTORE_S32_FROM_VGPR
            )
    )
}

struct Misread {
    position: usize,
    unit: Reg,
    lanes: u64,
    values: Vec<WrongValue>,
}

fn misread([expected, again, actual]: [&Step; 3], first_operand: usize) -> Option<Misread> {
    let is_frame = |reg: Reg| {
        [abi::SCRATCH_DESCRIPTOR, Reg::sgprs(30, 4), Reg::FLAT_SCRATCH, Reg::MODE]
            .iter()
            .any(|frame| frame.contains(reg))
    };
    let mut operands =
        expected.operands.iter().zip(&again.operands).zip(&actual.operands).enumerate().skip(first_operand);
    operands.find_map(|(position, ((expected_operand, again), actual_operand))| {
        let ((before, wanted), (_, stable), (reg, found)) =
            (expected_operand.as_ref()?, again.as_ref()?, actual_operand.as_ref()?);
        let dwords = wanted.iter().zip(stable).zip(found).zip(reg.units());
        dwords
            .filter(|_| !is_frame(*before) && wanted.len() == found.len() && (first_operand == 0 || before == reg))
            .find_map(|(((wanted, stable), found), unit)| {
                let exec = expected.exec & actual.exec | if unit.is_scalar() { expected.exec } else { 0 };
                let lanes = wanted.wrong_lanes(found, exec) & !wanted.wrong_lanes(stable, exec);
                (lanes != 0).then(|| Misread {
                    position,
                    unit,
                    lanes,
                    values: WrongValue::in_lanes(wanted, found, lanes),
                })
            })
    })
}

/// A run of the wrong MIR.
struct Story<'a> {
    module: &'a Module,
    target: Target,
    steps: &'a [Step],
    shared: &'a FxHashSet<Site>,
}

impl Story<'_> {
    fn tell(&self, time: usize, Misread { position, unit, lanes, values }: Misread) -> Explanation {
        let (function, reader) = instr(self.module, self.steps[time].site);
        let writers: Vec<usize> = (0..time).rev().filter(|&earlier| self.writes(earlier, unit)).take(8).collect();
        let is_original = |time: &usize| self.shared.contains(&self.steps[*time].site);
        let misses_lanes =
            |time: &usize| !unit.is_scalar() && self.steps[*time].exec & lanes == 0 && !self.is_whole_wave(*time);
        // A value of all lanes that lands in the register is to blame, even if a later write missed those lanes.
        let intruder =
            writers.iter().copied().find(|time| !misses_lanes(time)).filter(|&time| self.is_whole_wave(time));
        let culprit =
            intruder.or_else(|| writers.iter().copied().find(|time| !(misses_lanes(time) && is_original(time))));
        let spelled = reader.operands[position]
            .as_virtual()
            .map(|_| instr_text(function, &Instr::new(Pseudo::COPY, [reader.operands[position]])));
        Explanation {
            function: function.name.clone(),
            instruction: self.text(time),
            register: spelled
                .and_then(|text| Some(text.rsplit(' ').next()?.to_owned()))
                .unwrap_or_else(|| unit.to_string().replace("src_", "")),
            destroyed: class(unit).to_owned(),
            exec: self.steps[time].exec,
            values,
            culprit: culprit.map(|time| self.text(time)),
            role: culprit.map(|time| if is_original(&time) { "original" } else { self.role(time) }.to_owned()),
            culprit_exec: culprit.filter(misses_lanes).map(|time| self.steps[time].exec),
            overwritten: writers
                .iter()
                .find(|&&earlier| Some(earlier) < culprit && is_original(&earlier))
                .filter(|_| unit.is_scalar() && !unit.is_sgpr())
                .map(|&time| self.text(time)),
        }
    }

    fn defs(&self, time: usize) -> impl Iterator<Item = Reg> {
        let (step, instr) = (&self.steps[time], instr(self.module, self.steps[time].site).1);
        // An implicit def of a general register only informs liveness, except on a marker or a call.
        let is_real = move |operand: &Operand, reg: Reg| {
            let is_general = !reg.is_scalar() || reg.is_sgpr();
            operand.as_reg().is_some_and(|def| {
                def.is_def() && (!def.is_implicit() || !is_general || instr.def_count() == 0 || instr.opcode.is_call())
            })
        };
        instr.operands.iter().zip(&step.operands).filter_map(move |(operand, value)| {
            value.as_ref().map(|(reg, _)| *reg).filter(|&reg| is_real(operand, reg))
        })
    }

    fn writes(&self, time: usize, unit: Reg) -> bool {
        !matches!(instr(self.module, self.steps[time].site).1.opcode, Opcode::Pseudo(Pseudo::BUNDLE | Pseudo::KILL))
            && self.defs(time).any(|def| def.overlaps(unit))
    }

    fn is_whole_wave(&self, time: usize) -> bool {
        match instr(self.module, self.steps[time].site).1.opcode {
            Opcode::Spill(spill) => matches!(spill.bank, SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr),
            opcode => matches!(opcode, Opcode::Pseudo(Pseudo::WWM_COPY | Pseudo::SI_SPILL_S32_TO_VGPR)),
        }
    }

    /// Whether the next instruction reads a general register that this one writes.
    fn feeds_next(&self, time: usize) -> bool {
        let reads = self.steps[time + 1].operands.iter().flatten().filter(|(_, values)| !values.is_empty());
        self.defs(time).any(|def| class(def).ends_with("gpr") && reads.clone().any(|(read, _)| read.overlaps(def)))
    }

    /// As assembly where the instruction is a machine's, and else as MIR.
    fn text(&self, time: usize) -> String {
        let (function, instr) = instr(self.module, self.steps[time].site);
        let inst = machine_instruction(instr, self.target)
            .filter(|inst| inst.opcode.is_on(self.target.processor) && inst.op() != Op::S_NOP);
        inst.map_or_else(
            || instr_text(function, instr).split(" :: ").next().unwrap_or_default().chars().take(160).collect(),
            |inst| inst.display(self.target).to_string(),
        )
    }

    /// What an instruction that the pass added is for.
    fn role(&self, time: usize) -> &'static str {
        let added = |time: usize| {
            self.steps
                .get(time)
                .filter(|step| !self.shared.contains(&step.site))
                .map(|step| instr(self.module, step.site).1)
        };
        let is_spill = |instr: &Instr| {
            let is_scratch = instr
                .opcode
                .as_target()
                .is_some_and(|opcode| matches!(opcode.encoding(), Encoding::Scratch | Encoding::Buffer));
            let is_lane = matches!(instr.opcode.op(), Some(Op::V_READLANE_B32 | Op::V_WRITELANE_B32));
            is_scratch
                || is_lane
                || is_move(instr) && !matches!(instr.opcode, Opcode::Pseudo(Pseudo::COPY | Pseudo::WWM_COPY))
        };
        let culprit = instr(self.module, self.steps[time].site).1;
        let moves_frame = |time: usize| self.defs(time).any(|reg| Reg::sgprs(32, 2).contains(reg));
        if culprit.flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY) {
            "prologue"
        } else if self.is_whole_wave(time) {
            "whole-wave"
        } else if is_spill(culprit) {
            "spill"
        } else if is_move(culprit) {
            "copy"
        } else if moves_frame(time) && (time.saturating_sub(4)..time).any(moves_frame) {
            "undo"
        } else if added(time + 1).is_some_and(is_spill) && self.feeds_next(time) {
            "offset"
        } else {
            "address"
        }
    }
}

fn class(reg: Reg) -> &'static str {
    let special = [(Reg::SCC, "scc"), (Reg::VCC, "vcc"), (Reg::EXEC, "exec"), (Reg::M0, "m0")]
        .into_iter()
        .find(|(special, _)| special.contains(reg));
    special.map_or(if reg.file() == RegFile::Scalar { "sgpr" } else { "vgpr" }, |(_, name)| name)
}
