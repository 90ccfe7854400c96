//! Translates MIR into steps on cells.
//!
//! The source and the target are translated alike, but for what MIR only claims. The source's `undef` and `IMPLICIT_DEF`
//! are what the program means, where the target's registers hold whatever they hold. And an implicit operand that the
//! hardware does not have means nothing, except on a marker, a call or a return.

mod calls;
mod indexed;
mod machine;
mod memory;
mod operands;
mod pseudo;

pub(crate) use calls::mask_of;
pub(crate) use operands::placeholder;

use crate::cell::Cell;
use crate::code::{Action, Block, Code, Computation, End, Flag, Input, Meaning, Paired, Site, Step};
use crate::frame::Frame;
use crate::term::{Name, Terms};
use crate::{Setting, Span};
use lanefuzz_isa::{Op, Reg, RegSet, Role};
use lanefuzz_mir::{BlockId, Function, Instr, Opcode, Operand, RegFlags};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The operations of both functions, each with its controls.
#[derive(Default)]
pub(crate) struct Names(FxHashMap<(Cow<'static, str>, Controls), Name>);

type Controls = smallvec::SmallVec<[(Role, i64); 2]>;

impl Names {
    pub(crate) fn plain(&mut self, text: impl Into<Cow<'static, str>>) -> Name {
        self.with(text, Controls::new())
    }

    fn with(&mut self, text: impl Into<Cow<'static, str>>, controls: Controls) -> Name {
        let next = Name(self.0.len() as u32);
        *self.0.entry((text.into(), controls)).or_insert(next)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }
}

/// Why an instruction has no meaning here.
type Lowered<T = ()> = Result<T, String>;

pub(crate) struct Lowering<'a, 'b> {
    function: &'a Function,
    is_source: bool,
    setting: &'b Setting,
    frame: &'b Frame,
    terms: &'b mut Terms,
    names: &'b mut Names,
    code: Code<'a>,
    stack_pointer: lanefuzz_mir::Reg,
    /// The steps of the block that is being made, and the instruction that is being lowered.
    steps: Vec<Step>,
    site: Site,
}

pub(crate) fn lower<'a>(
    (function, is_source): (&'a Function, bool),
    setting: &Setting,
    frame: &Frame,
    terms: &mut Terms,
    names: &mut Names,
) -> Code<'a> {
    let code = Code { function, blocks: Vec::new(), named: RegSet::EMPTY, has_halves: false, has_lanes: false };
    let site = Site { block: function.layout[0], position: 0 };
    let stack_pointer = crate::frame::stack_pointer(function);
    let mut lowering =
        Lowering { function, is_source, setting, frame, terms, names, code, stack_pointer, steps: Vec::new(), site };

    // Each conditional branch starts another block.
    let mut starts = vec![usize::MAX; function.blocks.len()];
    let mut count = 0;
    for &block in &function.layout {
        starts[block.0 as usize] = count;
        count += 1 + function[block].instrs.iter().filter(|instr| condition(instr).is_some()).count();
    }
    for (position, &block) in function.layout.iter().enumerate() {
        debug_assert_eq!(lowering.code.blocks.len(), starts[block.0 as usize]);
        lowering.block(block, function.layout.get(position + 1).copied(), &starts);
    }
    lowering.code
}

/// The flag that a conditional branch tests, and whether it jumps when that is set.
fn condition(instr: &Instr) -> Option<(Flag, bool)> {
    match instr.opcode.op()? {
        Op::S_CBRANCH_SCC0 => Some((Flag::Scc, false)),
        Op::S_CBRANCH_SCC1 => Some((Flag::Scc, true)),
        Op::S_CBRANCH_VCCZ => Some((Flag::Vcc, false)),
        Op::S_CBRANCH_VCCNZ => Some((Flag::Vcc, true)),
        Op::S_CBRANCH_EXECZ => Some((Flag::Exec, false)),
        Op::S_CBRANCH_EXECNZ => Some((Flag::Exec, true)),
        _ => None,
    }
}

/// Whether the first of `instrs` only gives a wave's dynamic VGPRs back, as the next one ends it.
fn releases_vgprs(instrs: &[Instr]) -> bool {
    let [release, end, ..] = instrs else { return false };
    let ends = end.opcode.op() == Some(Op::S_ENDPGM) || end.opcode.is_return();
    ends && release.opcode.op() == Some(Op::S_ALLOC_VGPR) && release.operands.first() == Some(&Operand::Imm(0))
}

impl Lowering<'_, '_> {
    fn block(&mut self, block: BlockId, next: Option<BlockId>, starts: &[usize]) {
        let instrs = &self.function[block].instrs;
        let start_of = |block: BlockId| Some(starts[block.0 as usize]).filter(|&start| start != usize::MAX);
        let mut end = None;
        let mut position = 0;
        while let Some(instr) = instrs.get(position) {
            self.site = Site { block, position: position as u32 };
            let label = instr.operands.iter().find_map(Operand::as_block).and_then(start_of);
            let mut length = 1;
            match (condition(instr), label) {
                (Some((flag, if_set)), _) => {
                    let following = self.code.blocks.len() + 1;
                    let to = if if_set {
                        [following, label.unwrap_or(following)]
                    } else {
                        [label.unwrap_or(following), following]
                    };
                    let inputs = self.flag_inputs(flag, instr);
                    self.finish(end.take().unwrap_or((End::Branch { flag, inputs, to }, self.site)));
                }
                // Nothing runs after a jump.
                _ if end.is_some() => {}
                (_, Some(to)) if instr.opcode.op() == Some(Op::S_BRANCH) => end = Some((End::Jump(to), self.site)),
                _ => {
                    match self.instrs(&instrs[position..]) {
                        Ok(count) => length = count,
                        Err(why) => self.emit(Action::Refuse(why)),
                    }
                    end = self.exit_of(instr).map(|exit| (exit, self.site));
                }
            }
            position += length;
        }

        let next = next.filter(|next| self.function[block].successors.contains(next)).and_then(start_of);
        let fallen = (next.map_or(End::Unreachable, End::Jump), Site { block, position: instrs.len() as u32 });
        self.finish(end.unwrap_or(fallen));
    }

    fn finish(&mut self, (end, site): (End, Site)) {
        self.code.blocks.push(Block { steps: std::mem::take(&mut self.steps), end, site });
    }

    fn flag_inputs(&mut self, flag: Flag, branch: &Instr) -> Vec<Input> {
        let wave = self.setting.target.wave;
        let reg = match flag {
            Flag::Scc => Reg::SCC,
            Flag::Vcc => Reg::vcc(wave),
            Flag::Exec => Reg::exec(wave),
        };
        self.implicit_input(reg, branch)
    }

    /// Lowers the first of `instrs`, with those that only make sense together with it, and says how many that was.
    fn instrs(&mut self, instrs: &[Instr]) -> Lowered<usize> {
        let instr = &instrs[0];
        if let Some(count) = self.symbol_address(instrs)? {
            return Ok(count);
        }
        if let Some(count) = self.indexed(instrs)? {
            return Ok(count);
        }
        if releases_vgprs(instrs) {
            return Ok(1);
        }
        if instr.operands.iter().any(|operand| operand.as_block().is_some()) {
            return Err(format!("{} names a block", instr.opcode));
        }
        if !self.is_source {
            self.check_constraints(instr);
        }
        match instr.opcode {
            opcode if opcode.is_debug() => {}
            opcode if opcode.is_call() => self.call(instr)?,
            opcode if opcode.is_return() || opcode.is_tail_call() => self.leave(instr)?,
            Opcode::Target(opcode) => self.machine(opcode, instr)?,
            Opcode::Pseudo(opcode) => self.pseudo(opcode, instr)?,
            Opcode::Spill(spill) => self.spill(spill, instr)?,
            other => return Err(format!("{other} has no place after selection")),
        }
        self.forget_unwritten_parts(instr)?;
        Ok(1)
    }

    /// Whether `undef` and `IMPLICIT_DEF` can be believed. After frame lowering they also stand beside values that matter.
    fn believes_undef(&self) -> bool {
        self.is_source && self.setting.span != Span::AfterFrame
    }

    /// `undef %0.sub1 = ..` says that the rest of `%0` has no value.
    fn forget_unwritten_parts(&mut self, instr: &Instr) -> Lowered {
        let is_partial = |def: &&lanefuzz_mir::RegOperand| def.flags.contains(RegFlags::UNDEF) && !def.sub.is_none();
        if !self.is_source {
            return Ok(());
        }
        for def in instr.defs().filter(is_partial).collect::<Vec<_>>() {
            let mut rest = self.cells(&lanefuzz_mir::RegOperand::new(def.reg, RegFlags::DEF));
            for written in instr.defs().filter(|other| other.reg == def.reg) {
                for cell in self.cells(written) {
                    rest = operands::without(rest, cell);
                }
            }
            self.forget(rest);
        }
        Ok(())
    }

    fn forget(&mut self, cells: Vec<Cell>) {
        self.forget_in(cells, false);
    }

    fn forget_in(&mut self, cells: Vec<Cell>, is_whole_wave: bool) {
        if self.believes_undef() && !cells.is_empty() {
            let from = vec![Input::Known(crate::term::Value::UNDEFINED); cells.len()];
            self.emit(Action::Move { from, to: cells, is_whole_wave });
        }
    }

    fn emit(&mut self, action: Action) {
        self.steps.push(Step { action, site: self.site });
    }

    fn copy(&mut self, from: Vec<Input>, to: Vec<Cell>) {
        debug_assert_eq!(from.len(), to.len());
        self.emit(Action::Move { from, to, is_whole_wave: false });
    }

    fn compute(&mut self, name: &'static str, meaning: Meaning, inputs: Vec<Input>, outputs: Vec<Cell>) {
        let name = self.names.plain(name);
        self.emit(Action::Compute(Computation { name, meaning, inputs, outputs }));
    }

    fn exec(&self) -> Vec<Cell> {
        Cell::exec(self.setting.target.wave)
    }

    /// An instruction that is paired, has no effect, and is masked.
    fn paired(&self, name: Name, inputs: Vec<Input>, outputs: Vec<Cell>) -> Paired {
        Paired {
            name,
            inputs: self.exec().into_iter().map(Input::Cell).chain(inputs).collect(),
            outputs,
            is_ordered: false,
            is_masked: true,
            reads_inactive: false,
            writes_inactive: false,
            gives_masks: false,
            commutes: false,
            last_part: None,
            preserved: None,
        }
    }

    /// An instruction that may do anything to memory, whatever EXEC holds.
    fn effect(&self, name: Name, inputs: Vec<Input>, mut outputs: Vec<Cell>) -> Paired {
        outputs.splice(..0, [Cell::MEMORY, Cell::PRIVATE_MEMORY]);
        Paired { is_ordered: true, is_masked: false, ..self.paired(name, inputs, outputs) }
    }
}
