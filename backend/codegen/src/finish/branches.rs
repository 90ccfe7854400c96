//! Replaces each branch that does not reach its target with a jump through a register pair.
//!
//! The pair is one that is dead at the target; a function that may need one keeps it from the allocator. SCC survives
//! the address arithmetic in bit 0 of the address, which alignment keeps clear.

use super::{hazards, pseudos, waits};
use crate::analysis::cfg::PerBlock;
use crate::analysis::physical::Liveness;
use crate::build::operands;
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, Path, frame, legal, registers};
use lanefuzz_isa::{Encoding, Feature, Op, Processor, Reg, RegFile, WaitCounts};
use lanefuzz_mir::{BlockId, Function, Instr, Operand};

/// The width of a branch's offset, which counts dwords.
const OFFSET_BITS: u32 = 16;
/// A function of more instructions than this may grow past the reach of a branch once it is spilled.
const LARGE_FUNCTION: usize = 2000;

const OPPOSITES: [(Op, Op); 3] = [
    (Op::S_CBRANCH_SCC0, Op::S_CBRANCH_SCC1),
    (Op::S_CBRANCH_VCCZ, Op::S_CBRANCH_VCCNZ),
    (Op::S_CBRANCH_EXECZ, Op::S_CBRANCH_EXECNZ),
];

/// Keeps a pair from the allocator if the function may have a long branch. It is one that needs no saving.
pub(crate) fn reserve_pair(function: &Function, context: &mut Context) {
    if function.layout.len() > 1
        && (context.strategy.branch_bits.is_some() || function.instrs().count() > LARGE_FUNCTION)
    {
        let unused = context.registers.allocatable - context.registers.callee_saved - query::mentioned(function);
        context.registers.long_branch = registers::find_tuple(context.processor(), unused, RegFile::Scalar, 2);
        context.registers.long_branch.into_iter().for_each(|pair| context.registers.allocatable.remove(pair));
    }
}

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    // A lower limit is a way to test, so it holds only for the input's branches, and only where a pair is free.
    if let Some(bits) = context.strategy.branch_bits.filter(|&bits| bits < OFFSET_BITS) {
        relax(function, context, bits.max(1))?;
    }
    while relax(function, context, OFFSET_BITS)? {}
    Ok(())
}

/// At least as many dwords as `instr` encodes to.
fn size_bound(instr: &Instr) -> i64 {
    use Encoding::*;
    let is_literal = |operand: &Operand| operand.as_reg().is_none() && !operand.as_imm().is_some_and(legal::is_inline);
    let literal = i64::from(instr.operands.iter().any(is_literal));
    match instr.opcode.as_target().map(|opcode| opcode.encoding()) {
        Some(Sopp) => 1,
        Some(Sop1 | Sop2 | Sopc) => 1 + literal,
        _ => 2 + literal,
    }
}

/// The most that encoding adds to an instruction: a change of banks with a gap before it, and the block's last change.
fn most_added_dwords(processor: Processor) -> i64 {
    if processor.has(Feature::VgprBanks) { 3 } else { processor.has(Feature::BranchOver63).into() }
}

/// The branches whose offsets may not fit in `bits`, each as the position of its block and its own, last first.
fn far_branches(function: &Function, context: &Context, bits: u32) -> Vec<(usize, usize)> {
    let reach = 1i64 << (bits - 1);
    let added = most_added_dwords(context.processor());
    let count: usize = function.layout.iter().map(|&block| function[block].instrs.len()).sum();
    if (3 + added) * (count as i64) < reach {
        return Vec::new();
    }
    let (mut starts, mut branches, mut address) = (PerBlock::new(function, 0), Vec::new(), 0);
    for (position, &block) in function.layout.iter().enumerate() {
        starts[block] = address;
        for (offset, instr) in function[block].instrs.iter().enumerate() {
            address += size_bound(instr) + added;
            let target = instr.branch_target().filter(|_| instr.opcode.is_terminator());
            branches.extend(target.map(|target| ((position, offset), address, target)));
        }
    }
    branches
        .into_iter()
        .rev()
        .filter(|&(_, next, target)| !(-reach..reach).contains(&(starts[target] - next)))
        .map(|far| far.0)
        .collect()
}

/// Lengthens the branches that do not fit in `bits`, and says whether there were any.
fn relax(function: &mut Function, context: &Context, bits: u32) -> Result<bool, Error> {
    let far = far_branches(function, context, bits);
    if far.is_empty() {
        return Ok(false);
    }
    let liveness = Liveness::new(function, context, frame::live_at_return(function, context));
    for (position, offset) in far {
        let branch = &function[function.layout[position]].instrs[offset];
        let target = branch.branch_target().expect("a far branch has a target");
        let dead = || {
            registers::find_tuple(
                context.processor(),
                context.registers.allocatable - liveness.live_in(target),
                RegFile::Scalar,
                2,
            )
        };
        match context.registers.long_branch.or_else(dead) {
            Some(pair) => lengthen(
                function,
                position,
                offset,
                long_jump(context, pair, target, liveness.live_in(target).overlaps(Reg::SCC)),
            )?,
            None if bits < OFFSET_BITS => {}
            None => return Err(Error::OutOfRegisters { file: RegFile::Scalar, site: query::site(function, branch) }),
        }
    }
    // GCN counts wait states, of which a jump only adds more. Later processors must wait for its writes of the pair.
    if !context.processor().is_gcn() {
        hazards::run(function, context);
    }
    Ok(true)
}

/// A block operand of the two adds stands for that half of the distance from the end of the `s_getpc_b64`.
fn long_jump(context: &Context, pair: Reg, target: BlockId, keep_scc: bool) -> Vec<Instr> {
    let mut code = Vec::new();
    if context.registers.long_branch.is_none() {
        // A dead register may still have a load on its way.
        let scalar_loads = WaitCounts { scalar: Some(0), ..WaitCounts::default() };
        code.extend(waits::instructions(context, scalar_loads));
    }
    pseudos::read_program_counter(context, pair, &mut code);
    code.push(
        context.instr(
            if keep_scc { Op::S_ADDC_U32 } else { Op::S_ADD_U32 },
            operands![pair.dword(0), pair.dword(0), target],
        ),
    );
    code.push(context.instr(Op::S_ADDC_U32, operands![pair.dword(1), pair.dword(1), target]));
    if keep_scc {
        frame::recover_scc(context, pair.dword(0), &mut code);
    }
    code.push(Path::LongBranch.on(context.instr(Op::S_SETPC_B64, operands![pair])));
    code
}

/// Puts `jump` in place of a branch. A conditional one is turned around, to skip a new block with the jump in it.
fn lengthen(function: &mut Function, position: usize, offset: usize, jump: Vec<Instr>) -> Result<(), Error> {
    let block = function.layout[position];
    let branch = function[block].instrs[offset].clone();
    let (jump_block, target) = (function.create_block(), branch.branch_target().expect("a far branch has a target"));
    (function[jump_block].instrs, function[jump_block].successors) = (jump, vec![target]);
    let after = function[block].instrs.split_off(offset + 1);
    function[block].instrs.pop();
    function.layout.insert(position + 1, jump_block);
    if branch.op() != Some(Op::S_BRANCH) {
        let opposite = OPPOSITES
            .iter()
            .flat_map(|&(one, other)| [(one, other), (other, one)])
            .find(|pair| Some(pair.0) == branch.op());
        let opposite =
            opposite.ok_or_else(|| query::unsupported(function, &branch, "it does not reach, and has no opposite"))?.1;
        let rest = function.create_block();
        let implicit = branch.operands[1..].iter().copied();
        function[block].instrs.push(Instr::new(opposite, [Operand::Block(rest)].into_iter().chain(implicit)));
        function.layout.insert(position + 2, rest);
        function[rest].instrs = after;
        function[rest].successors = function.implied_successors(position + 2);
    }
    function[block].successors = function.implied_successors(position);
    function[block].probabilities.clear();
    Ok(())
}
