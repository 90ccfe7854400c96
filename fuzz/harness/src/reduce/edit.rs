//! The ways to make a program smaller.
//!
//! An edit must leave a fair input. Removing an instruction removes all that depends on it, so no reload outlives
//! its spill's register, and what restores EXEC or balances a call goes only with the rest of its construct.

use super::flow;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Bank, BlockId, Function, Generic, Instr, Module, Opcode, Operand, Pseudo, RegFlags, VReg};
use lanefuzz_reference::Marker;
use std::ops::Range;

/// An instruction: the position of its function, its block, and its position there.
pub(super) type At = (usize, BlockId, usize);

#[derive(Clone)]
pub(super) enum Edit {
    /// Drops the IR section, in favour of one that is derived.
    DropIr,
    /// Leaves only a declaration of a function.
    Declare(usize),
    /// Makes a block go on to just one of its successors.
    Bypass(usize, BlockId, BlockId),
    /// Removes a run of a function's instructions, counted in layout order.
    Remove(usize, Range<usize>),
    /// Lets the users of an instruction's result read one of its sources instead.
    Forward(At, VReg),
    /// Replaces an instruction with a constant.
    Constant(At),
    DropOperands(At, Range<usize>),
    DropLiveIns(usize, BlockId, Range<usize>),
    /// Gives a stack object this size and alignment.
    ShrinkObject(usize, usize, (u32, u32)),
    SetNumber(At, usize, i64),
}

/// Each kind of edit, the ones that gain the most first.
pub(super) const KINDS: [fn(&Module) -> Vec<Edit>; 8] =
    [functions, branches, runs, values, operands, live_ins, objects, numbers];

/// All of `0..length`, then its halves, its quarters and so on, each from the end.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
}

fn each_function<I: IntoIterator<Item = Edit>>(module: &Module, edits: impl Fn(usize, &Function) -> I) -> Vec<Edit> {
    module.functions.iter().enumerate().flat_map(|(index, function)| edits(index, function)).collect()
}

fn each_instr(module: &Module, edits: impl Fn(At, &Function, &Instr) -> Vec<Edit>) -> Vec<Edit> {
    each_function(module, |index, function| {
        let places = function
            .layout
            .iter()
            .rev()
            .flat_map(|&block| (0..function[block].instrs.len()).rev().map(move |position| (block, position)));
        places
            .flat_map(|(block, position)| edits((index, block, position), function, &function[block].instrs[position]))
            .collect::<Vec<_>>()
    })
}

fn functions(module: &Module) -> Vec<Edit> {
    [Edit::DropIr].into_iter().chain((0..module.functions.len()).map(Edit::Declare)).collect()
}

fn branches(module: &Module) -> Vec<Edit> {
    each_function(module, |index, function| {
        let forks = function.layout.iter().filter(|&&block| function[block].successors.len() > 1);
        forks
            .flat_map(|&block| function[block].successors.iter().rev().map(move |&to| Edit::Bypass(index, block, to)))
            .collect::<Vec<_>>()
    })
}

fn runs(module: &Module) -> Vec<Edit> {
    each_function(module, |index, function| {
        chunks(function.instrs().count()).map(move |range| Edit::Remove(index, range))
    })
}

fn values(module: &Module) -> Vec<Edit> {
    each_instr(module, |at, function, instr| {
        let Some(result) = sole_result(instr).filter(|_| !is_structural(function, instr)) else { return Vec::new() };
        let is_alike = |source: &VReg| {
            *source != result
                && !instr.opcode.is_phi()
                && (function[*source].class, function[*source].ty) == (function[result].class, function[result].ty)
        };
        let sources = instr
            .reads()
            .filter(|operand| operand.sub.is_none())
            .filter_map(|operand| operand.reg.as_virtual())
            .filter(is_alike);
        [Edit::Constant(at)].into_iter().chain(sources.map(|source| Edit::Forward(at, source))).collect()
    })
}

fn operands(module: &Module) -> Vec<Edit> {
    each_instr(module, |at, function, instr| {
        let is_open = Marker::is_marker(function, instr) || instr.opcode.is_return();
        // Inline assembly has a flag word before each register.
        let (first, step) = if instr.opcode == Pseudo::INLINEASM.into() { (2, 2) } else { (instr.explicit().len(), 1) };
        let groups = chunks(if is_open { instr.operands.len().saturating_sub(first) / step } else { 0 });
        groups.map(|range| Edit::DropOperands(at, first + range.start * step..first + range.end * step)).collect()
    })
}

fn live_ins(module: &Module) -> Vec<Edit> {
    each_function(module, |index, function| {
        let ranges = |&block: &BlockId| {
            chunks(function[block].live_ins.len()).map(move |range| Edit::DropLiveIns(index, block, range))
        };
        function.layout.iter().rev().flat_map(ranges).collect::<Vec<_>>()
    })
}

fn objects(module: &Module) -> Vec<Edit> {
    each_function(module, |index, function| {
        let objects = function
            .frame
            .objects
            .iter()
            .enumerate()
            .filter(|(_, object)| !object.fixed && object.kind == lanefuzz_mir::ObjectKind::Default);
        let smaller = |size: u32, align: u32| [(0, 1), (4, 4), ((size / 8 * 4).max(4), align), (size, align.min(4))];
        objects
            .flat_map(|(position, object)| {
                smaller(object.size, object.align).map(|shape| Edit::ShrinkObject(index, position, shape))
            })
            .collect::<Vec<_>>()
    })
}

fn numbers(module: &Module) -> Vec<Edit> {
    each_instr(module, |at, function, instr| {
        let is_data =
            |(_, operand): &(usize, &Operand)| operand.as_imm().is_some_and(|value| value.unsigned_abs() > 64);
        let is_plain =
            instr.memory.is_empty() && !is_structural(function, instr) && instr.opcode != Pseudo::INLINEASM.into();
        instr
            .operands
            .iter()
            .enumerate()
            .filter(|operand| is_plain && is_data(operand))
            .map(|(position, _)| Edit::SetNumber(at, position, 7))
            .collect()
    })
}

fn sole_result(instr: &Instr) -> Option<VReg> {
    let first = instr.operands.first()?.as_reg().filter(|def| instr.def_count() == 1 && def.sub.is_none())?;
    first.reg.as_virtual()
}

/// Whether the instruction keeps control flow, EXEC or the stack in order.
pub(super) fn is_structural(function: &Function, instr: &Instr) -> bool {
    let is_control = ["if", "else", "loop", "if.break", "end.cf"]
        .iter()
        .any(|name| function.intrinsic(instr).and_then(|full| full.strip_prefix("llvm.amdgcn.")) == Some(name));
    let writes_exec = instr.defs().any(|def| def.reg.as_physical().is_some_and(|reg| Reg::EXEC.overlaps(reg)));
    is_control || writes_exec || instr.opcode.is_terminator() || is_call_frame(instr)
}

pub(super) fn is_call_frame(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::ADJCALLSTACKUP | Pseudo::ADJCALLSTACKDOWN))
}

impl Edit {
    /// `None` if the edit cannot be made, and then `module` is left in no useful state.
    pub(super) fn apply(&self, module: &mut Module) -> Option<()> {
        match self.clone() {
            Edit::DropIr => drop(module.ir.take()?),
            Edit::Declare(index) => {
                let function = module.functions.remove(index);
                module.declarations.push((function.name, (*function.signature).clone()));
                module.ir = None;
            }
            Edit::Bypass(index, block, to) => flow::bypass(&mut module.functions[index], block, to)?,
            Edit::Remove(index, range) => remove(&mut module.functions[index], range)?,
            Edit::Forward((index, block, position), source) => {
                let function = &mut module.functions[index];
                let result = sole_result(&function[block].instrs.remove(position))?;
                rename(function, result, source);
            }
            Edit::Constant((index, block, position)) => constant(&mut module.functions[index], block, position)?,
            Edit::DropOperands((index, block, position), range) => {
                drop(module.functions[index][block].instrs[position].operands.drain(range))
            }
            Edit::DropLiveIns(index, block, range) => {
                let function = &mut module.functions[index];
                let dropped: Vec<_> = function[block].live_ins.drain(range).collect();
                // Unless it is dropped everywhere, a later block would expect what its predecessor does not give.
                function
                    .blocks
                    .iter_mut()
                    .for_each(|block| block.live_ins.retain(|live_in| !dropped.contains(live_in)));
                let is_read = |reg: Reg| {
                    function
                        .instrs()
                        .flat_map(Instr::reads)
                        .any(|read| read.reg.as_physical().is_some_and(|read| read.overlaps(reg)))
                };
                return (!dropped.iter().any(|&(reg, _)| is_read(reg))).then_some(());
            }
            Edit::ShrinkObject(index, position, (0, _)) => {
                super::tidy::remove_object(&mut module.functions[index], position)?
            }
            Edit::ShrinkObject(index, position, shape) => {
                let object = &mut module.functions[index].frame.objects[position];
                (object.size, object.align) = shape;
            }
            Edit::SetNumber((index, block, position), operand, number) => {
                match &mut module.functions[index][block].instrs[position].operands[operand] {
                    Operand::Imm(value) | Operand::Int { value, .. } => *value = number,
                    _ => return None,
                }
            }
        }
        Some(())
    }
}

fn remove(function: &mut Function, range: Range<usize>) -> Option<()> {
    let kept: Vec<bool> = function
        .instrs()
        .enumerate()
        .map(|(position, instr)| !range.contains(&position) || is_structural(function, instr))
        .collect();
    let mut kept = kept.into_iter();
    for block in function.layout.clone() {
        function[block].instrs.retain(|_| kept.next().unwrap_or(true));
    }
    super::tidy::remove_dependents(function, false)
}

pub(super) fn rename(function: &mut Function, from: VReg, to: VReg) {
    for operand in function.blocks.iter_mut().flat_map(|block| &mut block.instrs).flat_map(Instr::regs_mut) {
        if operand.reg == from.into() || operand.reg == to.into() {
            (operand.reg, operand.flags) = (to.into(), operand.flags - RegFlags::KILLED - RegFlags::DEAD);
        }
    }
}

fn constant(function: &mut Function, block: BlockId, position: usize) -> Option<()> {
    let result = sole_result(&function[block].instrs[position])?;
    let (def, info) = (Operand::def(result), &function[result]);
    let instr = match (info.ty, info.class.map(|class| (class.bank(), class.bits()))) {
        (Some(ty), None) if !ty.is_vector() && ty.address_space().is_none() && ty.bits() <= 64 => Instr::new(
            Generic::G_CONSTANT,
            [def, Operand::Int { bits: ty.bits() as u16, value: if ty.bits() == 1 { -1 } else { 3 } }],
        ),
        (None, Some((Bank::Sgpr, 32))) => Instr::new(Op::S_MOV_B32, [def, Operand::Imm(3)]),
        (None, Some((Bank::Sgpr, 64))) => Instr::new(Op::S_MOV_B64, [def, Operand::Imm(12)]),
        (None, Some((Bank::Vgpr, 32))) => {
            Instr::new(Op::V_MOV_B32.e32(), [def, Operand::Imm(3), Operand::implicit(Reg::EXEC)])
        }
        _ => return None,
    };
    let instrs = &mut function[block].instrs;
    instrs.remove(position);
    let phis = instrs.iter().take_while(|instr| instr.opcode.is_phi()).count();
    instrs.insert(position.max(phis), instr);
    Some(())
}
