//! Machine instructions. Only those that allocation and frame lowering use are interpreted.

use super::operands::{inputs_of, temporaries};
use super::{Controls, Lowered, Lowering};
use crate::cell::{Cell, Home, Part};
use crate::code::{Action, Computation, Input, Meaning, Paired, logic};
use crate::term::{Name, Value};
use lanefuzz_isa::{Flag, Form, Op, Opcode, Reg, Role, Type, Unit};
use lanefuzz_mir::{Instr, Operand};

/// The bit of a source's modifiers that chooses its upper part.
const OP_SEL: i64 = 4;
/// The bit among the cache bits that makes an offset count elements.
pub(super) const SCALES_OFFSET: i64 = 1 << 11;
/// The operand of `s_setreg` for the bit of MODE that a kernel's prologue sets on gfx1250. It only changes when accesses
/// are repeated.
const REPLAY_MODE: i64 = 1 | 25 << 6;
/// The operands of `s_setreg_b32` for all of each half of `FLAT_SCRATCH`, on gfx10.
const FLAT_SCRATCH_FIELDS: [u16; 2] = [20 | 31 << 11, 21 | 31 << 11];

/// An instruction's operands, in a form that is the same for each of its encodings.
pub(super) struct Operands {
    /// Those that are not zero.
    pub(super) controls: Controls,
    pub(super) inputs: Vec<Input>,
    pub(super) outputs: Vec<Cell>,
}

impl Lowering<'_, '_> {
    pub(super) fn machine(&mut self, opcode: Opcode, instr: &Instr) -> Lowered {
        if let Some(components) = opcode.components() {
            return self.dual(components, instr);
        }
        let op = opcode.op;
        let name = op.name();
        match op {
            Op::S_NOP | Op::S_ENDPGM => return self.marker(instr),
            _ if name.starts_with("S_WAIT") && !name.contains("EVENT")
                || matches!(op, Op::S_DELAY_ALU | Op::S_CLAUSE | Op::S_SET_VGPR_MSB | Op::V_NOP) =>
            {
                return Ok(());
            }
            Op::S_SETREG_IMM32_B32 if instr.operands.get(1) == Some(&Operand::Imm(REPLAY_MODE)) => return Ok(()),
            _ if opcode.is(Flag::Call) || opcode.is(Flag::Branch) && op != Op::S_SETPC_B64 => {
                return Err(format!("{opcode} jumps"));
            }
            Op::S_SETPC_B64 if !self.function[self.site.block].successors.is_empty() => {
                return Err("a jump through a register".into());
            }
            _ => {}
        }

        let operands = self.operands(opcode, instr)?;
        if opcode.access().is_some() {
            return self.memory(opcode, instr, operands);
        }
        let Some(operands) = self.interpret(opcode, instr, operands)? else { return Ok(()) };
        let action = self.uninterpreted(opcode, instr, operands);
        self.emit(action);
        Ok(())
    }

    /// A `V_DUAL` is its two components in turn, unless the second reads what the first writes.
    fn dual(&mut self, components: [Opcode; 2], instr: &Instr) -> Lowered {
        let counts = components.map(|component| component.operands().len() - 1);
        let [first_result, second_result, sources @ ..] = instr.explicit() else {
            return Err(format!("{} lacks a result", instr.opcode));
        };
        if sources.len() != counts[0] + counts[1] {
            return Err(format!("{} has modifiers", instr.opcode));
        }
        let (first_sources, second_sources) = sources.split_at(counts[0]);
        if second_sources.iter().any(|source| source.as_physical() == first_result.as_physical()) {
            return Err(format!("the second half of {} reads what the first overwrites", instr.opcode));
        }

        let implicit = &instr.operands[instr.explicit().len()..];
        for (opcode, (result, sources)) in
            components.into_iter().zip([(first_result, first_sources), (second_result, second_sources)])
        {
            self.machine(opcode, &Instr::new(opcode, [result].into_iter().chain(sources).chain(implicit).copied()))?;
        }
        Ok(())
    }

    fn operands(&mut self, opcode: Opcode, instr: &Instr) -> Lowered<Operands> {
        let mut operands = Operands { controls: Controls::new(), inputs: Vec::new(), outputs: Vec::new() };
        let explicit = instr.explicit();
        let mut infos = opcode.operands().iter();
        for (position, operand) in explicit.iter().enumerate() {
            let info = infos.next();
            let dwords = info.map_or(1, |info| info.ty.dwords(self.setting.target.wave));
            match (operand, info) {
                (Operand::Reg(def), _) if def.is_def() => operands.outputs.extend(self.cells(def)),
                (Operand::Imm(0), _) if dwords == 0 => {}
                // Later passes set hints among the cache bits.
                (&Operand::Imm(policy), Some(info)) if info.role == Role::CachePolicy => {
                    if policy & SCALES_OFFSET != 0 {
                        operands.controls.push((info.role, SCALES_OFFSET));
                    }
                }
                (&Operand::Imm(control), Some(info)) if info.ty == Type::Control => {
                    operands.controls.push((info.role, control))
                }
                _ => operands.inputs.extend(self.input(instr, position, dwords)?),
            }
        }

        let is_scalar = opcode.encoding().is_scalar_alu();
        for &reg in opcode.implicit_uses() {
            // A lane's own bit of EXEC decides whether a vector is written, and is no input.
            if (is_scalar || !reg.overlaps(Reg::EXEC)) && reg != Reg::FLAT_SCRATCH {
                operands.inputs.extend(self.implicit_input(reg, instr));
            }
        }
        for &reg in opcode.implicit_defs() {
            operands.outputs.extend(self.implicit(reg));
        }
        Ok(operands)
    }

    pub(super) fn name_of(&mut self, opcode: Opcode, controls: Controls) -> Name {
        let name = opcode.op.name();
        if opcode.access().is_some() {
            return self.names.with(opcode.mir_name().replace("_agpr", "").replace("_ec", ""), controls);
        }
        // A compare and the `s_and_saveexec` after it may become a `v_cmpx`.
        let is_special = opcode.form.has_any(Form::DPP | Form::SDWA);
        match name.strip_prefix("V_CMPX") {
            Some(rest) if !is_special => self.names.with(format!("V_CMP{rest}"), controls),
            _ => self.names.with(if is_special { opcode.mir_name() } else { name }, controls),
        }
    }

    pub(super) fn uninterpreted(&mut self, opcode: Opcode, instr: &Instr, operands: Operands) -> Action {
        let Operands { controls, inputs, outputs } = operands;
        let fetches_inactive = controls.iter().any(|&(role, _)| role == Role::FetchInactive);
        let name = self.name_of(opcode, controls);
        let is_vector = !opcode.encoding().is_scalar_alu() && opcode.encoding() != lanefuzz_isa::Encoding::Smem;
        if opcode.is(Flag::SideEffects) || opcode.is(Flag::NoFallthrough) || outputs.is_empty() {
            let is_masked = is_vector && !instr.operands.is_empty() && outputs.iter().all(|output| output.is_vector());
            return Action::Pair(Box::new(Paired { is_masked, ..self.effect(name, inputs, outputs) }));
        }

        let is_matrix = opcode.unit() == Unit::Matrix;
        let gives_scalars = is_vector && outputs.iter().any(|output| !output.is_vector());
        let crosses_lanes = opcode.is(Flag::CrossLane) || opcode.form.has(Form::DPP) || is_matrix;
        // That goes for `s_getpc` too. No program can count on where its code is, and allocators rematerialize it.
        if !gives_scalars && !crosses_lanes {
            return Action::Compute(Computation { name, meaning: Meaning::None, inputs, outputs });
        }

        let gives_masks = opcode.is(Flag::Compare) || outputs.iter().any(|output| output.is_vector());
        let reads_inactive =
            is_matrix || fetches_inactive || opcode.op.name().contains("PERMLANE") || opcode.op == Op::V_READLANE_B32;
        let ignores_exec = is_matrix || matches!(opcode.op, Op::V_READLANE_B32 | Op::V_WRITELANE_B32);
        Action::Pair(Box::new(Paired {
            is_masked: !reads_inactive
                && !ignores_exec
                && (gives_masks || inputs.iter().any(|input| input.is_vector())),
            reads_inactive: reads_inactive || ignores_exec,
            writes_inactive: ignores_exec,
            gives_masks,
            ..self.paired(name, inputs, outputs)
        }))
    }

    /// Emits what the instruction means, or gives its operands back if it has no meaning here.
    fn interpret(&mut self, opcode: Opcode, instr: &Instr, operands: Operands) -> Lowered<Option<Operands>> {
        let op = opcode.op;
        if op == Op::V_PK_MOV_B32
            && let Some(from) = self.packed_move(opcode, instr)?
        {
            self.copy(from, operands.outputs);
            return Ok(None);
        }
        if let (Op::S_SETREG_B32, &[(_, field)]) = (op, &operands.controls[..])
            && let Some(half) = FLAT_SCRATCH_FIELDS.iter().position(|&known| known == field as u16)
        {
            let to = self.physical(Reg::FLAT_SCRATCH.dword(half as u32));
            self.copy(vec![operands.inputs[0]], to);
            return Ok(None);
        }
        if !operands.controls.is_empty() || opcode.form.has_any(Form::DPP | Form::SDWA) || operands.outputs.is_empty() {
            return Ok(Some(operands));
        }

        let Operands { inputs, outputs, controls } = operands;
        let lane =
            inputs.get(1).and_then(|input| self.number(*input)).map(|lane| lane % self.setting.target.wave.lanes());
        match (op, lane) {
            (Op::S_MOV_B32 | Op::S_MOV_B64 | Op::V_MOV_B32 | Op::V_MOV_B64, _)
            | (Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32 | Op::V_ACCVGPR_MOV_B32, _)
                if inputs.len() == outputs.len() =>
            {
                self.copy(inputs, outputs)
            }
            (Op::V_MOV_B16, _) if outputs[0].part != Part::Whole => self.copy_part(inputs[0], outputs[0]),
            (Op::V_WRITELANE_B32, Some(lane)) if inputs.len() == 3 => {
                self.code.has_lanes = true;
                self.emit(Action::WriteLane { value: inputs[0], lane, old: inputs[2], to: outputs[0] });
            }
            (Op::V_READLANE_B32, Some(_)) | (Op::V_READFIRSTLANE_B32, _) => {
                let Action::Pair(paired) = self.uninterpreted(opcode, instr, Operands { inputs, outputs, controls })
                else {
                    return Err(format!("{opcode} gives no scalar"));
                };
                self.emit(Action::ReadLane { lane, paired });
            }
            (Op::V_ADD_CO_U32, _) => self.add_with_carry_out(inputs, outputs),
            (Op::V_MAD_U64_U32 | Op::V_MAD_I64_I32, _) if inputs.len() == 4 => {
                self.multiply_add(opcode, instr, Operands { inputs, outputs, controls })
            }
            // The manuals disagree on which of the two results is written last.
            _ if op.name().contains("_SAVEEXEC_") && outputs[0].is_exec() => {
                return Err(format!("{opcode} saves EXEC in EXEC"));
            }
            _ if let Some(function) = exec_logic(op, "_WREXEC_") => {
                let exec = self.save_exec(function, inputs, outputs.clone());
                self.copy(inputs_of(&exec), outputs[..exec.len()].to_vec());
            }
            _ if let Some(function) = exec_logic(op, "_SAVEEXEC_") => drop(self.save_exec(function, inputs, outputs)),
            _ => match self.meaning(op, &inputs) {
                Some(Meaning::Logic(function)) => self.logic(function, inputs, outputs),
                Some(meaning @ Meaning::NonZero) => {
                    self.compute("non-zero", meaning, inputs[..inputs.len() / 2].to_vec(), outputs)
                }
                Some(meaning) => self.compute(op.name(), meaning, inputs, outputs),
                None => return Ok(Some(Operands { inputs, outputs, controls })),
            },
        }
        Ok(None)
    }

    fn number(&self, input: Input) -> Option<u32> {
        if let Input::Known(value) = input { self.terms.bits(value) } else { None }
    }

    fn meaning(&self, op: Op, inputs: &[Input]) -> Option<Meaning> {
        let is_zero = |input: &Input| *input == Input::Known(Value::ZERO);
        let count = inputs.len();
        Some(match op {
            Op::S_ADD_I32 | Op::S_ADD_U32 | Op::V_ADD_U32 if count == 2 => Meaning::Add,
            Op::S_ADDC_U32 if count == 3 => Meaning::AddWithCarry,
            Op::S_SUB_I32 | Op::S_SUB_U32 | Op::V_SUB_U32 if count == 2 => Meaning::Subtract(false),
            Op::V_SUBREV_U32 if count == 2 => Meaning::Subtract(true),
            Op::S_LSHL_B32 | Op::V_LSHLREV_B32 if count == 2 => Meaning::ShiftLeft(op == Op::V_LSHLREV_B32),
            Op::S_LSHR_B32 | Op::V_LSHRREV_B32 if count == 2 => Meaning::ShiftRight(op == Op::V_LSHRREV_B32),
            Op::S_MUL_I32 if count == 2 => Meaning::Multiply,
            Op::S_MUL_HI_U32 if count == 2 => Meaning::MultiplyHigh,
            Op::V_MAD_U32_U24 if count == 3 => Meaning::MultiplyAdd24,
            Op::S_CSELECT_B32 | Op::S_CSELECT_B64 if count == 3 || count == 5 => Meaning::Select,
            Op::S_CMP_LG_U32 | Op::S_CMP_LG_U64 if inputs[count / 2..].iter().all(is_zero) => Meaning::NonZero,
            Op::S_BITCMP1_B32 if count == 2 && is_zero(&inputs[1]) => Meaning::TestLowestBit,
            Op::S_BITSET0_B32 if count == 2 && is_zero(&inputs[0]) => Meaning::ClearLowestBit,
            Op::S_BITSET1_B32 if count == 2 && is_zero(&inputs[0]) => Meaning::SetLowestBit,
            _ => Meaning::Logic(logic_of(
                op.name()
                    .strip_prefix("S_")?
                    .strip_suffix("_B32")
                    .or(op.name().strip_prefix("S_")?.strip_suffix("_B64"))?,
            )?),
        })
    }

    pub(super) fn logic(&mut self, function: u8, mut inputs: Vec<Input>, outputs: Vec<Cell>) {
        // `s_not` has one source.
        let words = outputs.len() - 1;
        if inputs.len() == words {
            inputs.resize(2 * words, Input::Known(Value::ONES));
        }
        if inputs.len() != 2 * words {
            return self.emit(Action::Refuse("the operands of a logical operation differ in width".into()));
        }
        // Whole-wave code has a constant here, and must not be taken for the program's logic on an undefined mask.
        let kind = if inputs[0] == Input::Known(Value::ONES) { "logic on all ones" } else { "logic" };
        let name = self.names.with(kind, [(Role::Imm, function.into())][..].into());
        self.emit(Action::Compute(Computation { name, meaning: Meaning::Logic(function), inputs, outputs }));
    }

    /// The first outputs get EXEC, and EXEC gets `function` of the first inputs and itself. Gives the part of EXEC
    /// that is as wide as those.
    pub(super) fn save_exec(&mut self, function: u8, inputs: Vec<Input>, outputs: Vec<Cell>) -> Vec<Cell> {
        let words = outputs
            .iter()
            .take_while(|&&cell| !cell.is_exec() && cell != Cell::SCC)
            .count()
            .clamp(1, 2)
            .min(inputs.len());
        let exec = self.physical(Reg::EXEC.slice(0, words as u32));
        let saved = temporaries(words);
        self.copy(inputs_of(&exec), saved.clone());
        self.logic(function, [&inputs[..words], &inputs_of(&saved)].concat(), [&exec[..], &[Cell::SCC]].concat());
        self.copy(inputs_of(&saved), outputs[..words].to_vec());
        exec
    }

    /// The sum is an address like any other. Only the carry depends on how its terms were split.
    fn add_with_carry_out(&mut self, inputs: Vec<Input>, outputs: Vec<Cell>) {
        let carry = temporaries(outputs.len() - 1);
        let name = self.names.plain("carry");
        let paired = Paired { gives_masks: true, commutes: true, ..self.paired(name, inputs.clone(), carry.clone()) };
        self.emit(Action::Pair(Box::new(paired)));
        self.compute("V_ADD_U32", Meaning::Add, inputs, vec![outputs[0]]);
        self.copy(inputs_of(&carry), outputs[1..].to_vec());
    }

    /// LLVM uses these for 32 bits too. Its liveness then knows that the addend's upper half is `undef`, where its MIR
    /// names a value that is long dead. So the lower half of the result is kept apart, which does not depend on that.
    fn multiply_add(&mut self, opcode: Opcode, instr: &Instr, operands: Operands) {
        let low = operands.outputs[0];
        let kept = vec![Cell::new(Home::VectorTemporary, 0, 0)];
        self.compute("multiply and add", Meaning::None, operands.inputs[..3].to_vec(), kept.clone());
        let whole = self.uninterpreted(opcode, instr, operands);
        self.emit(whole);
        self.copy(inputs_of(&kept), vec![low]);
    }

    /// The dword of each source that it takes, unless that is the upper one of a constant.
    fn packed_move(&mut self, opcode: Opcode, instr: &Instr) -> Lowered<Option<Vec<Input>>> {
        let mut from = Vec::new();
        for slot in 0..2 {
            let [Some(modifiers), Some(source)] =
                [Role::SrcModifiers(slot), Role::Src(slot)].map(|role| opcode.position(role))
            else {
                return Ok(None);
            };
            let modifiers = instr.operands.get(modifiers).and_then(Operand::as_imm).filter(|bits| bits & 3 == 0);
            let source = self.input(instr, source, 1)?;
            from.extend(modifiers.and_then(|bits| source.get(usize::from(bits & OP_SEL != 0))));
        }
        Ok((from.len() == 2).then_some(from))
    }

    /// Moves 16 bits, which are the lower ones of a whole dword.
    pub(super) fn copy_part(&mut self, from: Input, to: Cell) {
        let from = match from {
            Input::Cell(cell) if cell.part == Part::Whole => Input::Cell(cell.with(Part::Low)),
            Input::Known(value) => Input::Known(self.terms.low(value)),
            half => half,
        };
        if to.part == Part::Whole {
            self.copy(vec![from], vec![to.with(Part::Low)]);
            return self.forget(vec![to.with(Part::High)]);
        }
        self.copy(vec![from], vec![to]);
    }
}

fn logic_of(word: &str) -> Option<u8> {
    Some(match word {
        "AND" => logic::AND,
        "OR" => logic::OR,
        "XOR" | "NOT" => logic::XOR,
        "ANDN2" => logic::AND_NOT,
        "ANDN1" => logic::NOT_AND,
        "ORN2" => logic::OR_NOT,
        "ORN1" => logic::NOT_OR,
        "NAND" => logic::NAND,
        "NOR" => logic::NOR,
        "XNOR" => logic::XNOR,
        _ => return None,
    })
}

/// The function of an operation whose name has `kind` in it.
fn exec_logic(op: Op, kind: &str) -> Option<u8> {
    logic_of(op.name().strip_prefix("S_")?.split_once(kind)?.0)
}
