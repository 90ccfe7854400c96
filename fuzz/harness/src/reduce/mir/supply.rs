//! Finds the reads that nothing supplies: of a register that is not set on every path, or of a slot never saved to.

use super::{Id, dwords};
use lanefuzz_isa::{Reg, RegSet};
use lanefuzz_mir::{self as mir, BlockId, Function, Instr, Module, Opcode, Operand, RegFlags, RegOperand};
use rustc_hash::FxHashSet;

/// In the state of a virtual register: it is set on every path. The bits below are its dwords that are set on some.
const ALWAYS: u64 = 1 << 63;

/// A read with no source.
pub(super) struct Lack {
    pub(super) block: BlockId,
    pub(super) position: usize,
    /// The register. `None` stands for the slot of a reload.
    pub(super) reg: Option<mir::Reg>,
}

/// The reads that have no source in a module.
pub(super) struct Unsupplied(FxHashSet<(Id, Option<mir::Reg>)>);

impl Unsupplied {
    pub(super) fn of(module: &Module) -> Unsupplied {
        let of_function = |function: &Function| {
            let name = |lack: Lack| (function[lack.block].instrs[lack.position].line, lack.reg);
            Supply::new(function).lacks().into_iter().map(name).collect::<Vec<_>>()
        };
        Unsupplied(module.functions.iter().flat_map(of_function).collect())
    }

    pub(super) fn has(&self, function: &Function, lack: &Lack) -> bool {
        self.0.contains(&(function[lack.block].instrs[lack.position].line, lack.reg))
    }
}

/// What has a value at one point.
#[derive(Clone, PartialEq)]
struct State {
    physical: RegSet,
    virtuals: Vec<u64>,
}

/// What has a value on entry to each block.
pub(super) struct Supply<'a> {
    function: &'a Function,
    /// Indexed like the blocks. One that no path reaches has none.
    entries: Vec<Option<State>>,
}

fn mask(function: &Function, operand: &RegOperand) -> u64 {
    (u64::MAX >> (64 - dwords(function, operand).clamp(1, 32))) << operand.sub.first()
}

impl State {
    fn has(&self, function: &Function, operand: &RegOperand) -> bool {
        match operand.reg {
            mir::Reg::Virtual(vreg) => {
                let state = self.virtuals[vreg.0 as usize];
                state & ALWAYS != 0 && (operand.is_def() || state & mask(function, operand) != 0)
            }
            mir::Reg::Physical(reg) => {
                !function.tracks_liveness || Reg::EXEC.contains(reg) || self.physical.overlaps(reg.whole())
            }
            mir::Reg::Placeholder(_) => true,
        }
    }

    fn run(&mut self, function: &Function, instr: &Instr) {
        for def in instr.defs() {
            match def.reg {
                mir::Reg::Virtual(vreg) => {
                    let kept = if def.flags.contains(RegFlags::UNDEF) { 0 } else { self.virtuals[vreg.0 as usize] };
                    self.virtuals[vreg.0 as usize] = kept | mask(function, def) | ALWAYS;
                }
                mir::Reg::Physical(reg) if def.flags.contains(RegFlags::DEAD) => self.physical.remove(reg.whole()),
                mir::Reg::Physical(reg) => self.physical.insert(reg.whole()),
                mir::Reg::Placeholder(_) => {}
            }
        }
    }

    fn meet(&self, other: &State) -> State {
        let virtuals = self.virtuals.iter().zip(&other.virtuals).map(|(a, b)| (a | b) & !ALWAYS | a & b & ALWAYS);
        State { physical: self.physical & other.physical, virtuals: virtuals.collect() }
    }
}

impl<'a> Supply<'a> {
    pub(super) fn new(function: &'a Function) -> Supply<'a> {
        let listed = |block: BlockId| function[block].live_ins.iter().map(|(reg, _)| reg.whole()).collect::<RegSet>();
        let (mut entries, mut work) =
            (vec![None; function.blocks.len()], Vec::from_iter(function.layout.first().copied()));
        for &entry in &work {
            entries[entry.0 as usize] =
                Some(State { physical: listed(entry), virtuals: vec![0; function.vregs.len()] });
        }
        while let Some((block, mut state)) =
            work.pop().and_then(|block| Some((block, entries[block.0 as usize].clone()?)))
        {
            function[block].instrs.iter().for_each(|instr| state.run(function, instr));
            for &successor in &function[block].successors {
                let (entry, arriving) = (
                    &mut entries[successor.0 as usize],
                    State { physical: state.physical & listed(successor), ..state.clone() },
                );
                let met = Some(entry.as_ref().map_or(arriving.clone(), |entry| entry.meet(&arriving)));
                work.extend((std::mem::replace(entry, met) != *entry).then_some(successor));
            }
        }
        Supply { function, entries }
    }

    /// The physical registers that are set on entry to each block, indexed like the blocks.
    pub(super) fn physical(&self) -> Vec<Option<RegSet>> {
        self.entries.iter().map(|state| state.as_ref().map(|state| state.physical)).collect()
    }

    /// In the order of the instructions. Setting a part of a virtual register counts as a read of the rest.
    pub(super) fn lacks(&self) -> Vec<Lack> {
        let function = self.function;
        let slot = |instr: &Instr, save| {
            matches!(instr.opcode, Opcode::Spill(spill) if spill.save == save)
                .then(|| instr.operands.get(1)?.as_frame())?
        };
        let saved: FxHashSet<_> = function.instrs().filter_map(|instr| slot(instr, true)).collect();
        let defined: FxHashSet<_> = function.instrs().flat_map(Instr::defs).map(|def| def.reg).collect();
        let mut lacks = Vec::new();
        for (block, mut state) in
            function.layout.iter().filter_map(|&block| Some((block, self.entries[block.0 as usize].clone()?)))
        {
            for (position, instr) in function[block].instrs.iter().enumerate() {
                let is_lacking = |operand: &&RegOperand| match operand.is_read() {
                    true if instr.opcode.is_phi() => !defined.contains(&operand.reg),
                    true => !state.has(function, operand),
                    false => keeps_rest(operand) && !state.has(function, operand),
                };
                let regs = instr
                    .operands
                    .iter()
                    .filter_map(Operand::as_reg)
                    .filter(is_lacking)
                    .map(|operand| Some(operand.reg));
                let unsaved = slot(instr, false).filter(|slot| !saved.contains(slot)).map(|_| None);
                lacks.extend(regs.chain(unsaved).map(|reg| Lack { block, position, reg }));
                state.run(function, instr);
            }
        }
        lacks
    }
}

pub(super) fn keeps_rest(operand: &RegOperand) -> bool {
    operand.is_def() && !operand.sub.is_none() && !operand.flags.contains(RegFlags::UNDEF)
}
