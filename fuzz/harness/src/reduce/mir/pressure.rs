//! Edits that bring about spills by other means than many live values: a smaller budget, or a clobber.

use super::instructions::{removable, remove};
use super::markers::marker;
use super::{At, Id, Mir, instrs_mut};
use crate::reduce::{Edit, parts};
use lanefuzz_isa::{Reg, RegFile};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegFlags, RegOperand, Stage};
use std::sync::Arc;

/// A register file, as the attribute that limits it sees it.
struct File {
    file: RegFile,
    attribute: &'static str,
    /// The budgets to try, the smallest first.
    budgets: [u32; 3],
    /// The budget without the attribute.
    most: u32,
    /// How many of a budget's last registers a compiler may need for itself.
    reserved: u32,
}

const FILES: [File; 2] = [
    File { file: RegFile::Vector, attribute: "amdgpu-num-vgpr", budgets: [12, 24, 64], most: 256, reserved: 4 },
    File { file: RegFile::Scalar, attribute: "amdgpu-num-sgpr", budgets: [40, 48, 64], most: 104, reserved: 8 },
];

/// The fewest instructions that are worth a clobber.
const LONG_RUN: usize = 3;

impl File {
    fn budget(&self, function: &Function) -> u32 {
        function.signature.attribute(self.attribute).and_then(|budget| budget.parse().ok()).unwrap_or(self.most)
    }

    /// Clobbers lose what lies beyond the budget. Fails if any other operand lies there.
    fn limit(&self, function: &mut Function, budget: u32) -> Option<()> {
        Arc::make_mut(&mut function.signature).set_attribute(self.attribute, budget);
        let is_beyond = |operand: &RegOperand| {
            let reg =
                operand.reg.as_physical().filter(|reg| reg.file() == self.file && (reg.is_sgpr() || !reg.is_scalar()));
            reg.is_some_and(|reg| reg.end() > (budget - self.reserved).max(if reg.is_scalar() { 34 } else { 0 }))
        };
        let is_lost = |operand: &Operand| {
            operand
                .as_reg()
                .is_some_and(|def| def.flags.contains(RegFlags::DEAD) && def.is_implicit() && is_beyond(def))
        };
        for instr in instrs_mut(function).filter(|instr| instr.opcode != Pseudo::INLINEASM.into()) {
            instr.operands.retain(|operand| !is_lost(operand));
        }
        (!function.instrs().flat_map(Instr::regs).any(is_beyond)).then_some(())
    }

    /// A marker that destroys all that the function may use, but for the registers of its frame.
    fn clobber(&self, function: &Function) -> Instr {
        let is_free = |&first: &u32| self.file == RegFile::Vector || !(first == 0 || (28..36).contains(&first));
        let firsts = (0..self.budget(function).saturating_sub(self.reserved) / 4).map(|quad| 4 * quad).filter(is_free);
        marker(firsts.map(|first| RegOperand::new(Reg::new(self.file, first, 4), RegFlags::DEF | RegFlags::DEAD)))
    }
}

fn has_budget(function: &Function) -> bool {
    function.stage() < Stage::Allocated
}

pub(super) fn is_budget(function: &Function, attribute: &str) -> bool {
    has_budget(function) && FILES.iter().any(|file| file.attribute == attribute)
}

/// How many registers the allocator has. With fewer, it takes fewer values to make it spill.
pub(super) fn budget_size(function: &Function) -> usize {
    FILES.iter().filter(|_| has_budget(function)).map(|file| file.budget(function) as usize).sum()
}

/// Budgets are attributes, which are derived only where there is no IR section.
pub(super) fn budgets(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let files = FILES.iter().filter(|_| has_budget(function) && program.module.ir.is_none());
        let budgets = files.flat_map(|file| file.budgets.map(|budget| (file, budget)));
        let smaller = budgets.filter(|(file, budget)| *budget < file.budget(function));
        smaller.map(|(file, budget)| move |function: &mut Function| file.limit(function, budget)).collect()
    })
}

/// Puts a clobber in place of a run of instructions.
pub(super) fn clobbers(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let ids = if has_budget(function) { removable(function) } else { Vec::new() };
        let runs = parts(&ids).filter(|run| run.len() >= LONG_RUN);
        let trades = runs.flat_map(|run| FILES.iter().map(move |file| (file, run.clone())));
        trades.map(|(file, run)| move |function: &mut Function| trade(function, &run, file)).collect()
    })
}

fn trade(function: &mut Function, run: &[Id], file: &File) -> Option<()> {
    let clobber = file.clobber(function);
    At::find(function, run[0])?.replace(clobber);
    remove(function, &run[1..])
}
