//! Branches, calls, and the waterfall loop that makes a divergent value uniform.

use super::bank::Bank;
use super::{Selected, Selector, vreg};
use crate::Path;
use crate::build::{self, MaskOp, operands};
use crate::query::{self, InstrExt};
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{BlockId, Function, Generic, Instr, Operand, Pseudo, VReg};

/// The control-flow intrinsic that `condition` comes from, and whether it is negated on the way.
pub(super) fn marker_of<'a>(
    function: &Function,
    def: impl Fn(VReg) -> Option<&'a Instr>,
    condition: VReg,
) -> Option<(&'a Instr, bool)> {
    let direct = def(condition)?;
    let is_negated = direct.opcode == Generic::G_XOR.into();
    let marker = if is_negated { def(direct.operands[1].as_virtual()?)? } else { direct };
    matches!(query::intrinsic(function, marker), Some("if" | "else" | "loop")).then_some((marker, is_negated))
}

impl<'a> Selector<'a> {
    /// Selects a `G_BRCOND`, and with a marked one the `G_BR` that is left in `rest`.
    pub(super) fn conditional_branch(&mut self, instr: &Instr, rest: &mut &'a [Instr]) -> Selected {
        let (condition, mut taken) = (vreg(instr, 0)?, instr.branch_target().ok_or("it needs a target")?);
        let Some((marker, is_negated)) = marker_of(self.function, |vreg| self.def(vreg), condition) else {
            let condition = self.condition(condition);
            self.in_scc(condition);
            self.emit(Op::S_CBRANCH_SCC1, operands![taken]);
            return Ok(());
        };
        let other = self.function[self.block].successors.iter().copied().find(|&successor| successor != taken);
        let mut other = other.ok_or("a marked branch needs two targets")?;
        if is_negated {
            std::mem::swap(&mut taken, &mut other);
        }
        let (pseudo, explicit) = match query::intrinsic(self.function, marker) {
            Some("if") => {
                (Pseudo::SI_IF, operands![marker.operands[1], self.mask_of(vreg(marker, 3)?), other].to_vec())
            }
            Some("else") => (Pseudo::SI_ELSE, operands![marker.operands[1], vreg(marker, 3)?, other].to_vec()),
            _ => (Pseudo::SI_LOOP, operands![vreg(marker, 2)?, other].to_vec()),
        };
        self.emit_exec_pseudo(pseudo, &explicit);
        self.emit(Op::S_BRANCH, operands![taken]);
        *rest = &[];
        Ok(())
    }

    pub(super) fn emit_exec_pseudo(&mut self, pseudo: Pseudo, explicit: &[Operand]) {
        let implicit =
            [Operand::implicit_def(Reg::EXEC), Operand::implicit_def(Reg::SCC), Operand::implicit(Reg::EXEC)];
        self.out.push(Instr::new(pseudo, explicit.iter().copied().chain(implicit)));
    }

    /// Selects a `G_SI_CALL`. Through a divergent pointer it is made once for each callee, in a loop that also holds
    /// the copies to and from the argument registers, so that call sequence is taken from `rest`.
    pub(super) fn call(&mut self, instr: &Instr, rest: &mut &'a [Instr]) -> Selected {
        let mut call = instr.clone();
        call.opcode = Pseudo::SI_CALL.into();
        self.function.frame.properties.set("hasCalls", true);
        self.function.frame.properties.set("adjustsStack", true);
        let callee = vreg(instr, 1)?;
        if self.bank(callee) == Bank::Scalar {
            return self.keep(&call);
        }
        let start = self.out.iter().rposition(|instr| instr.is(Pseudo::ADJCALLSTACKUP)).unwrap_or(self.out.len());
        let is_argument = |instr: &mut Instr| {
            instr.is(Pseudo::ADJCALLSTACKUP) || instr.def_count() == 1 && instr.operands[0].as_physical().is_some()
        };
        let before: Vec<Instr> = self.out.extract_if(start.., is_argument).collect();
        let length = rest.iter().position(|instr| instr.is(Pseudo::ADJCALLSTACKDOWN)).map_or(0, |end| end + 1);
        let is_result = |instr: &&Instr| {
            instr.is(Pseudo::ADJCALLSTACKDOWN) || instr.is(Pseudo::COPY) && instr.operands[1].as_physical().is_some()
        };
        let (after, others): (Vec<&Instr>, Vec<&Instr>) = rest[..length].iter().partition(is_result);
        *rest = &rest[length..];

        let (address, mut selected) = (self.words(callee), Ok(()));
        self.for_each_uniform(&address, |this, address| {
            this.out.extend(before);
            call.operands[1] = address;
            selected = [&call].into_iter().chain(after).try_for_each(|instr| this.keep(instr));
        });
        selected?;
        others.into_iter().try_for_each(|instr| self.straight_line(instr))
    }

    /// Runs `body` with one or two words in SGPRs: once if they are uniform, and otherwise once for each value that
    /// they have, in the lanes that have it. What `body` leaves in VGPRs adds up to a result for all lanes.
    pub(super) fn for_each_uniform(&mut self, words: &[Operand], body: impl FnOnce(&mut Self, Operand)) {
        if self.file_for(words) == RegFile::Scalar {
            let uniform = self.tuple(RegFile::Scalar, words);
            return body(self, uniform);
        }
        let (exec, divergent) = (self.context.exec(), self.tuple(RegFile::Vector, words));
        let saved = self.mask_alu(MaskOp::MOV, &operands![exec]);
        let head = self.start_block(None);
        let words = self.split(divergent, words.len() as u32);
        let uniform = self.tuple(RegFile::Scalar, &words);
        let matching =
            self.alu(if words.len() == 1 { Op::V_CMP_EQ_U32 } else { Op::V_CMP_EQ_U64 }.e64(), &[uniform, divergent]);
        let remaining = self.mask_alu(MaskOp::AND_SAVE_EXEC, &[matching]);
        self.out.last_mut().into_iter().for_each(|narrowing| Path::Waterfall.mark(narrowing));
        body(self, uniform);
        self.out.push(self.context.exec_terminator(MaskOp::XOR, operands![exec, remaining]));
        self.emit(Op::S_CBRANCH_EXECNZ, operands![head]);
        self.start_block(Some(head));
        self.out.push(self.context.mask_instr(MaskOp::MOV, operands![exec, saved]));
    }

    /// Ends the current block, which falls into a new one and may also branch to `other`.
    fn start_block(&mut self, other: Option<BlockId>) -> BlockId {
        let (ended, next) = (self.block, self.function.append_block());
        let ended = &mut self.function[ended];
        ended.instrs = std::mem::take(&mut self.out);
        let edges = (
            std::mem::replace(&mut ended.successors, other.into_iter().chain([next]).collect()),
            std::mem::take(&mut ended.probabilities),
        );
        (self.function[next].successors, self.function[next].probabilities, self.block) = (edges.0, edges.1, next);
        next
    }

    /// Writes `value` to one lane. That lane may be inactive, so the write goes to a whole-wave register.
    pub(super) fn write_lane(&mut self, value: Operand, lane: Operand, old: Operand) -> Operand {
        let (value, mut lane) = (self.in_file(RegFile::Scalar, value), self.in_file(RegFile::Scalar, lane));
        let (old, [before, after]) =
            (self.in_file(RegFile::Vector, old), [(); 2].map(|()| self.new_reg(RegFile::Vector, 1)));
        [before, after].iter().filter_map(Operand::as_virtual).for_each(|vreg| self.function[vreg].whole_wave = true);
        self.out.push(build::copy(before, old));
        if self.context.processor().constant_bus_limit() == 1 {
            self.out.push(build::copy(Reg::M0, lane));
            lane = Operand::read(Reg::M0);
        }
        self.emit(Op::V_WRITELANE_B32, [after, value, lane, before]);
        self.copy_to_new(RegFile::Vector, after)
    }
}
