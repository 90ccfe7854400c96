//! Interprocedural allocation: a caller keeps values in the registers that its callee leaves alone.
//!
//! What a callee uses is certain only after its frame is lowered, which is long after its callers are allocated. So after
//! each round it *promises* not to write what it has no use for so far, and those registers leave its budget. Its callers'
//! masks then list them.
//!
//! Invariant: no later pass writes a register that is neither named by the function nor left in its budget.

use super::lanes_to_set_aside;
use crate::context::Context;
use crate::query;
use crate::registers;
use lanefuzz_isa::{Reg, RegFile, RegSet, abi};
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{Function, Instr, Module, Operand};
use rustc_hash::FxHashMap;

/// What a callee keeps for its frame code: a pair for EXEC, an offset and the caller's frame pointer, with room to align.
const SPARE_SGPRS: usize = 6;
/// One for an offset or an address, beside those for spill lanes.
const SPARE_VECTORS: usize = 1;

/// The direct calls of a module whose callees can make promises.
pub(crate) struct Calls {
    /// For each function, the name and the position of each such callee.
    callees: Vec<Vec<(String, usize)>>,
    is_called: Vec<bool>,
}

impl Calls {
    pub(crate) fn new(module: &Module) -> Calls {
        let able = module.functions.iter().enumerate().filter(|(_, function)| can_promise(function));
        let positions: FxHashMap<&str, usize> = able.map(|(index, function)| (function.name.as_str(), index)).collect();
        let callees_of = |caller: &Function| {
            // Most modules have no such function, and need not be searched.
            if positions.is_empty() {
                return Vec::new();
            }
            let names = caller.instrs().filter_map(|instr| callee_of(caller, instr));
            let mut callees: Vec<_> = names.filter_map(|name| Some((name.to_owned(), *positions.get(name)?))).collect();
            callees.sort_unstable();
            callees.dedup();
            callees
        };
        let callees: Vec<_> = module.functions.iter().map(callees_of).collect();
        let mut is_called = vec![false; callees.len()];
        callees.iter().flatten().for_each(|&(_, callee)| is_called[callee] = true);
        Calls { callees, is_called }
    }

    pub(crate) fn callees_of(&self, caller: usize) -> impl Iterator<Item = (&str, usize)> {
        self.callees[caller].iter().map(|(name, index)| (name.as_str(), *index))
    }

    pub(crate) fn is_called(&self, function: usize) -> bool {
        self.is_called[function]
    }

    /// Every function, after its callees. In a cycle one comes too early, and counts on no promise of this round.
    pub(crate) fn callees_first(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.callees.len()];
        let mut pending: Vec<(usize, bool)> = (0..self.callees.len()).rev().map(|index| (index, false)).collect();
        while let Some((function, has_waited)) = pending.pop() {
            if has_waited {
                order.push(function);
            } else if !std::mem::replace(&mut is_seen[function], true) {
                pending.push((function, true));
                pending.extend(self.callees_of(function).map(|(_, callee)| (callee, false)));
            }
        }
        order
    }
}

/// A linker may replace any function but an internal one. One that ends in a jump cannot answer for where that goes.
fn can_promise(function: &Function) -> bool {
    function.signature.linkage == Linkage::Internal
        && registers::convention(function) == abi::Convention::C
        && !function.instrs().any(|instr| instr.opcode.is_tail_call())
}

fn callee_of<'a>(caller: &'a Function, instr: &Instr) -> Option<&'a str> {
    let name = |operand: &Operand| if let Operand::Global { name, .. } = *operand { Some(&caller[name]) } else { None };
    if instr.opcode.is_call() { instr.operands.iter().find_map(name) } else { None }
}

/// Adds to the mask of each call what its callee has promised.
pub(crate) fn narrow_calls(caller: &mut Function, context: &mut Context, promises: &[(&str, RegSet)]) {
    let everything = context.registers.all_but_saved(context.target, abi::Convention::Kernel);
    let usual = context.registers.all_but_saved(context.target, abi::Convention::C);
    for &(callee, promised) in promises.iter().filter(|(_, promised)| !promised.is_empty()) {
        let clobbered = usual - promised;
        let names: Vec<String> = (everything - clobbered).iter().map(|reg| reg.mir_name().to_string()).collect();
        let mask = caller.intern(&format!("CustomRegMask({})", names.join(",")));
        context.own_masks.push((mask, clobbered));

        for block in 0..caller.blocks.len() {
            for position in 0..caller.blocks[block].instrs.len() {
                if callee_of(caller, &caller.blocks[block].instrs[position]) == Some(callee) {
                    set_mask(&mut caller.blocks[block].instrs[position], Operand::RegMask(mask));
                }
            }
        }
    }
}

fn set_mask(call: &mut Instr, mask: Operand) {
    call.operands.iter_mut().filter(|operand| matches!(operand, Operand::RegMask(_))).for_each(|old| *old = mask);
}

/// Takes out of the budget the registers of `files` that the function can do without, and says which it will not write.
pub(crate) fn promise(function: &Function, context: &mut Context, files: &[RegFile]) -> RegSet {
    let mentioned = query::mentioned(function);
    let written = mentioned | context.clobbered_in(function);
    let unused = context.registers.allocatable - context.registers.callee_saved - written;

    let mut promised = RegSet::EMPTY;
    for &file in files {
        let spare = match file {
            RegFile::Scalar => SPARE_SGPRS,
            RegFile::Vector => SPARE_VECTORS + lanes_to_set_aside(function, context, mentioned).iter().count(),
            RegFile::Accumulator => SPARE_VECTORS,
        };
        promised.extend(unused.in_file(file).skip(spare));
    }
    debug_assert!(
        promised.iter().all(|reg: Reg| reg.is_sgpr() || !reg.is_scalar()),
        "no special register is allocatable"
    );
    context.registers.allocatable = context.registers.allocatable - promised;
    promised
}
