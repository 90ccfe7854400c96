//! Intrinsics.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, immediate, vreg};
use crate::build::{self, MaskOp, operands};
use crate::calls::Input;
use crate::query;
use lanefuzz_isa::{Op, Reg, RegFile, Role, abi};
use lanefuzz_mir::{Instr, Operand, Pseudo, RegFlags, Relocation};

/// The hidden arguments follow the explicit ones at this alignment.
const HIDDEN_ARGUMENT_ALIGNMENT: u32 = 8;
/// The number of the barrier that a whole workgroup meets at, from gfx12.
const WORKGROUP_BARRIER: i32 = -1;

/// The vector instruction that an intrinsic stands for when its result has 32 bits.
fn instruction(intrinsic: &str) -> Option<Op> {
    Some(match intrinsic {
        "mbcnt.lo" => Op::V_MBCNT_LO_U32_B32,
        "mbcnt.hi" => Op::V_MBCNT_HI_U32_B32,
        "mul.u24" => Op::V_MUL_U32_U24,
        "mul.i24" => Op::V_MUL_I32_I24,
        "mulhi.u24" => Op::V_MUL_HI_U32_U24,
        "mulhi.i24" => Op::V_MUL_HI_I32_I24,
        "perm" => Op::V_PERM_B32,
        "ubfe" => Op::V_BFE_U32,
        "sbfe" => Op::V_BFE_I32,
        "fmad.ftz" => Op::V_MAD_F32,
        "fmed3" => Op::V_MED3_F32,
        "fract" => Op::V_FRACT_F32,
        "rcp" => Op::V_RCP_F32,
        "rsq" => Op::V_RSQ_F32,
        "sqrt" => Op::V_SQRT_F32,
        "exp2" => Op::V_EXP_F32,
        "log" => Op::V_LOG_F32,
        "sin" => Op::V_SIN_F32,
        "cos" => Op::V_COS_F32,
        "frexp.mant" => Op::V_FREXP_MANT_F32,
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn intrinsic(&mut self, instr: &Instr) -> Selected {
        if let Some(input) = self.function.intrinsic(instr).and_then(Input::from_intrinsic) {
            let words = self.input(input);
            self.define(vreg(instr, 0)?, &words);
            return Ok(());
        }
        let name = query::intrinsic(self.function, instr).unwrap_or_default().to_owned();
        match name.as_str() {
            // These are selected with the branch that they mark. Until then their flag has no value.
            "if" | "else" | "loop" => self.out.push(build::implicit_def(vreg(instr, 0)?)),
            "end.cf" => self.emit_exec_pseudo(Pseudo::SI_END_CF, &operands![vreg(instr, 1)?]),
            "if.break" => {
                let explicit = operands![instr.operands[0], self.mask_of(vreg(instr, 2)?), vreg(instr, 3)?];
                self.out.push(Instr::new(
                    Pseudo::SI_IF_BREAK,
                    explicit.into_iter().chain([Operand::implicit_def(Reg::SCC)]),
                ));
            }
            "wave.barrier" => {}
            "s.setreg" => {
                let word = self.words(vreg(instr, 2)?)[0];
                let value = self.in_file(RegFile::Scalar, word);
                self.emit(Op::S_SETREG_B32, operands![value, immediate(instr, 1)?]);
            }
            "s.barrier" if Op::S_BARRIER.is_on(self.context.processor()) => self.emit(Op::S_BARRIER, []),
            "s.barrier" => [Op::S_BARRIER_SIGNAL_IMM, Op::S_BARRIER_WAIT]
                .into_iter()
                .for_each(|op| self.emit(op, operands![WORKGROUP_BARRIER])),
            "s.barrier.signal" | "s.barrier.wait" if Op::S_BARRIER_WAIT.is_on(self.context.processor()) => {
                let op = if name.ends_with("wait") { Op::S_BARRIER_WAIT } else { Op::S_BARRIER_SIGNAL_IMM };
                self.emit(op, operands![immediate(instr, 1)?]);
            }
            name => {
                let words = self.intrinsic_value(name, instr)?;
                self.define(vreg(instr, 0)?, &words);
            }
        }
        Ok(())
    }

    fn intrinsic_value(&mut self, name: &str, instr: &Instr) -> Selected<Words> {
        let single = |word| Words::from_slice(&[word]);
        if name == "ballot" {
            let mask = self.mask_of(vreg(instr, 2)?);
            let ballot = self.mask_alu(MaskOp::AND, &operands![self.context.exec(), mask]);
            let ballot =
                Value { words: self.split(ballot, self.context.mask_dwords()), bits: self.context.target.wave.lanes() };
            return Ok(self.extend(&ballot, false, self.ty(vreg(instr, 0)?).dwords()));
        }
        if name == "addrspacecast.nonnull" {
            return self.cast_pointer(vreg(instr, 2)?, self.ty(vreg(instr, 0)?));
        }
        let sources: Vec<Words> = instr.operands[instr.def_count()..]
            .iter()
            .filter_map(Operand::as_virtual)
            .map(|source| self.words(source))
            .collect();
        Ok(match (name, &sources[..]) {
            ("kernarg.segment.ptr", _) => self.preloaded("kernargSegmentPtr", 2),
            ("groupstaticsize", _) => single(number(self.function.info.lds_size)),
            ("wavefrontsize", _) => single(number(self.context.target.wave.lanes())),
            ("returnaddress", _) if self.function.is_kernel() || immediate(instr, 2)? != 0 => {
                Words::from_elem(number(0), 2)
            }
            ("returnaddress", _) => self.live_in(abi::RETURN_ADDRESS),
            ("reloc.constant", _) => single(self.relocated_constant(instr)?),
            ("readfirstlane", [value]) => value.iter().map(|&word| self.in_file(RegFile::Scalar, word)).collect(),
            ("readlane", [value, lane]) => {
                value.iter().map(|&word| self.alu(Op::V_READLANE_B32, &[word, lane[0]])).collect()
            }
            ("writelane", [value, lane, old]) => {
                value.iter().zip(old).map(|(&value, &old)| self.write_lane(value, lane[0], old)).collect()
            }
            ("set.inactive", [active, inactive]) => {
                active.iter().zip(inactive).map(|(&active, &inactive)| self.set_inactive(active, inactive)).collect()
            }
            ("strict.wwm" | "wwm", [value]) => value.iter().map(|&word| self.strict_whole_wave(word)).collect(),
            ("mul.u24" | "mul.i24", [left, right]) if self.ty(vreg(instr, 0)?).bits() == 64 => {
                let unsigned = [Op::V_MUL_U32_U24, Op::V_MUL_HI_U32_U24];
                let ops = if name == "mul.u24" { unsigned } else { [Op::V_MUL_I32_I24, Op::V_MUL_HI_I32_I24] };
                ops.iter().map(|op| self.alu(op.e64(), &[left[0], right[0]])).collect()
            }
            ("ds.bpermute", [lane, value]) => single(self.exchange_lanes(Op::DS_BPERMUTE_B32, lane[0], value[0], 0)),
            ("ds.permute", [lane, value]) => single(self.exchange_lanes(Op::DS_PERMUTE_B32, lane[0], value[0], 0)),
            ("ds.swizzle", [value]) => {
                single(self.exchange_lanes(Op::DS_SWIZZLE_B32, value[0], value[0], immediate(instr, 3)?))
            }
            ("frexp.exp", [value]) if self.ty(vreg(instr, 2)?).bits() == 32 => {
                single(self.alu(Op::V_FREXP_EXP_I32_F32.e64(), value))
            }
            ("ds.ordered.add", [pointer, value]) => single(self.ordered_add(instr, pointer[0], value[0])?),
            _ if let Some(op) = instruction(name).filter(|op| op.is_on(self.context.processor()))
                && self.ty(vreg(instr, 0)?).bits() == 32 =>
            {
                single(self.alu(op.e64(), &sources.iter().flatten().copied().collect::<Words>()))
            }
            _ => return Err("the backend does not select this intrinsic"),
        })
    }

    fn exchange_lanes(&mut self, op: Op, address: Operand, value: Operand, offset: i64) -> Operand {
        let [address, value] = [address, value].map(|word| self.in_file(RegFile::Vector, word));
        let result = self.new_reg(RegFile::Vector, 1);
        self.out.push(self.context.instr_by_role(op.plain(), |info| match info.role {
            Role::Dst => result,
            Role::ADDRESS => address,
            Role::DATA => value,
            Role::Offset => Operand::Imm(offset),
            _ => Operand::Imm(0),
        }));
        result
    }

    pub(super) fn input(&mut self, input: Input) -> Words {
        let (is_kernel, dwords) = (self.function.is_kernel(), input.register().dwords());
        match input.workgroup_axis().filter(|_| self.context.processor().has_architected_sgprs()) {
            Some(0) => self.read_field(Reg::ttmp(9), None),
            Some(axis) => self.read_field(Reg::ttmp(7), Some(0xffff << (16 * (axis - 1)))),
            None if is_kernel && input == Input::ImplicitArguments => {
                let (segment, explicit) = (self.preloaded("kernargSegmentPtr", 2), self.function.info.kernarg_size);
                self.add(&segment, &[number(explicit.next_multiple_of(HIDDEN_ARGUMENT_ALIGNMENT)), number(0)])
            }
            None if is_kernel && input == Input::WorkItemX && self.context.processor().has_packed_work_item_ids() => {
                self.read_field(Reg::vgpr(0), input.mask())
            }
            None if is_kernel || self.function.info.preloaded(input.key()).is_some() => {
                self.preloaded(input.key(), dwords)
            }
            None => self.read_field(input.register(), input.mask()),
        }
    }

    /// A value that `argumentInfo` lists, or zero if the function declined it.
    fn preloaded(&mut self, key: &str, dwords: u32) -> Words {
        match self.function.info.preloaded(key).map(|preloaded| (preloaded.reg, preloaded.mask)) {
            Some((reg, mask)) => self.read_field(reg, mask),
            None => Words::from_elem(number(0), dwords as usize),
        }
    }

    fn read_field(&mut self, reg: Reg, mask: Option<u32>) -> Words {
        let mut words = self.live_in(reg);
        if let Some(mask) = mask {
            let shifted = self.shift_word(Shift::Logical, words[0], number(mask.trailing_zeros()));
            words[0] = self.binary(Binary::AND, shifted, number(mask.unbounded_shr(mask.trailing_zeros())));
        }
        words
    }

    fn relocated_constant(&mut self, instr: &Instr) -> Selected<Operand> {
        let Some(&Operand::Other(metadata)) = instr.operands.get(2) else { return Err("it needs a metadata operand") };
        let name =
            self.symbols.metadata_string(&self.function[metadata]).ok_or("its metadata names no symbol")?.to_owned();
        let symbol =
            Operand::Global { name: self.function.intern(&name), offset: 0, relocation: Some(Relocation::Abs32Lo) };
        Ok(self.in_file(RegFile::Scalar, symbol))
    }

    fn set_inactive(&mut self, active: Operand, inactive: Operand) -> Operand {
        let [active, inactive] = [active, inactive].map(|word| self.in_file(RegFile::Vector, word));
        let (result, mask) =
            (self.new_reg(RegFile::Vector, 1), self.new_reg(RegFile::Scalar, self.context.mask_dwords()));
        self.out.push(build::implicit_def(mask));
        let explicit = operands![result.with(RegFlags::DEF), 0, active, 0, inactive, mask];
        self.out
            .push(Instr::new(Pseudo::V_SET_INACTIVE_B32, explicit.into_iter().chain([Operand::implicit(Reg::EXEC)])));
        result
    }

    fn strict_whole_wave(&mut self, word: Operand) -> Operand {
        let (source, result) = (self.in_file(RegFile::Vector, word), self.new_reg(RegFile::Vector, 1));
        let operands = [result.with(RegFlags::DEF | RegFlags::EARLY_CLOBBER), source, Operand::implicit(Reg::EXEC)];
        self.out.push(Instr::new(Pseudo::STRICT_WWM, operands));
        result
    }

    /// The offset of `ds_ordered_count` holds the counter's number, the two flags and, from gfx10, a count of dwords.
    fn ordered_add(&mut self, instr: &Instr, pointer: Operand, value: Operand) -> Selected<Operand> {
        if !Op::DS_ORDERED_COUNT.is_on(self.context.processor()) {
            return Err("the processor has no ds_ordered_count");
        }
        let (index, releases, is_done) = (immediate(instr, 7)?, immediate(instr, 8)? & 1, immediate(instr, 9)? & 1);
        let dwords = if self.context.processor().is_gcn() { 0 } else { ((index >> 24 & 0xf) - 1) & 3 };
        let offset = (index & 0x3f) << 2 | (releases | is_done << 1 | dwords << 6) << 8;
        let (pointer, value) = (self.in_file(RegFile::Scalar, pointer), self.in_file(RegFile::Vector, value));
        let result = self.new_reg(RegFile::Vector, 1);
        let mut count = self.context.instr_by_role(Op::DS_ORDERED_COUNT.plain(), |info| match info.role {
            Role::Dst => result,
            Role::Offset => Operand::Imm(offset),
            _ => value,
        });
        count.memory.clone_from(&instr.memory);
        self.out.extend([build::copy(Reg::M0, pointer), count]);
        Ok(result)
    }
}
