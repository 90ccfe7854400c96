//! Cuts generic instructions into operations on single elements, and into moves of bits.

use super::Planner;
use crate::action::{Action, Flow};
use crate::generic::{Field, Latitude, Operation, Rule, WideOperation};
use crate::stop::{Outcome, undefined, unsupported};
use lanefuzz_isa::{Reg, RegFile};
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::{AddressSpace, BlockId, Instr, InstrFlags, IntPredicate, Operand, Type};

/// A generic value.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub(super) reg: Reg,
    pub(super) ty: Type,
}

impl Typed {
    /// An element of a vector. A scalar serves as every element.
    pub(super) fn element(self, index: u32) -> Outcome<Field> {
        let bits = self.ty.element.bits();
        field(self.reg, if self.ty.is_vector() { index * bits } else { 0 }, bits)
    }
}

pub(super) fn field(reg: Reg, offset: u32, bits: u32) -> Outcome<Field> {
    Field::new(reg, offset, bits).map_or_else(|| unsupported("arithmetic on more than 64 bits"), Ok)
}

/// Whether no address of one space is one of the other. All that have 64-bit pointers share global memory.
fn is_apart(one: AddressSpace, other: Option<AddressSpace>) -> bool {
    let is_own =
        |space: AddressSpace| [AddressSpace::LOCAL, AddressSpace::PRIVATE, AddressSpace::REGION].contains(&space);
    other.is_some_and(|other| one != other && (is_own(one) || is_own(other)))
}

impl Planner<'_> {
    pub(super) fn generic(&mut self, opcode: Generic, instr: &Instr, block: BlockId, next: Option<BlockId>) -> Outcome {
        self.refuse_ill_formed(opcode, instr)?;
        self.clear_narrow_results(instr)?;
        match opcode {
            G_BR | G_BRCOND => self.branch(instr, block, next),
            G_AMDGPU_WHOLE_WAVE_FUNC_SETUP => self.enter_whole_wave_function(instr),
            G_AMDGPU_WHOLE_WAVE_FUNC_RETURN => self.leave(instr).map(|flow| self.emit(Action::Flow(flow))),
            G_FENCE | G_DEBUGTRAP | G_PREFETCH => Ok(()),
            G_STACKRESTORE => self.typed(instr, 0)?.element(0).map(|top| self.emit(Action::Release { top })),
            G_TRAP => undefined("the program traps"),
            _ if self.function.intrinsic(instr).is_some() => self.intrinsic(instr),
            G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_STORE => self.load_or_store(opcode, instr),
            G_MEMCPY | G_MEMCPY_INLINE | G_MEMMOVE | G_MEMSET => self.block_move(opcode, instr),
            _ if opcode.name().starts_with("G_ATOMIC") => self.atomic(opcode, instr),
            G_MERGE_VALUES | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC | G_CONCAT_VECTORS | G_UNMERGE_VALUES => {
                self.regroup(instr)
            }
            G_EXTRACT | G_INSERT => self.extract_or_insert(instr),
            G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT => self.index_vector(opcode, instr),
            G_SHUFFLE_VECTOR => self.shuffle(instr),
            G_AMDGPU_CVT_F32_UBYTE0 | G_AMDGPU_CVT_F32_UBYTE1 | G_AMDGPU_CVT_F32_UBYTE2 | G_AMDGPU_CVT_F32_UBYTE3 => {
                let byte = field(self.typed(instr, 1)?.reg, 8 * (opcode as u32 - G_AMDGPU_CVT_F32_UBYTE0 as u32), 8)?;
                self.compute(Rule::Of(G_UITOFP), self.typed(instr, 0)?.element(0)?, &[byte]);
                Ok(())
            }
            G_ADDRSPACE_CAST => self.cast(self.typed(instr, 0)?, self.typed(instr, 1)?),
            G_BITCAST | G_CONSTANT_FOLD_BARRIER => self.first_operands(instr).map(|[to, from]| self.copy(to, from)),
            G_FREEZE => {
                let to = self.typed(instr, 0)?;
                self.first_operands(instr).map(|[to, from]| self.copy(to, from))?;
                self.emit(Action::Freeze { reg: to.reg, bits: to.ty.bits() });
                Ok(())
            }
            G_CONSTANT if self.typed(instr, 0)?.ty.bits() > 64 => {
                let value = instr.operands.get(1).and_then(Operand::as_imm).unwrap_or(0);
                for (dword, to) in (0..).zip(self.typed(instr, 0)?.reg.units()) {
                    self.emit(Action::Set { to, bits: (value >> (32 * dword).min(63)) as u64 });
                }
                Ok(())
            }
            G_TRUNC | G_ZEXT | G_ANYEXT | G_PTRTOINT | G_INTTOPTR
                if self.typed(instr, 0)?.ty.element.bits().max(self.typed(instr, 1)?.ty.element.bits()) > 64 =>
            {
                self.resize_wide(opcode, self.typed(instr, 0)?, self.typed(instr, 1)?)
            }
            _ => match self.source(opcode, instr)? {
                Some(action) => {
                    self.emit(action);
                    Ok(())
                }
                None => self.elementwise(opcode, instr),
            },
        }
    }

    pub(super) fn typed(&self, instr: &Instr, position: usize) -> Outcome<Typed> {
        let vreg = instr.operands.get(position).and_then(Operand::as_virtual);
        match vreg.and_then(|vreg| Some(Typed { reg: self.registers.place(vreg), ty: self.function[vreg].ty? })) {
            Some(value)
                if value.ty.dwords() <= value.reg.dwords() && !(value.reg.is_scalar() && value.ty == Type::S1) =>
            {
                Ok(value)
            }
            _ => unsupported("an operand that is no generic value"),
        }
    }

    /// Tests of one pass have instructions that no compiler makes, and that the passes after it do not expect.
    fn refuse_ill_formed(&self, opcode: Generic, instr: &Instr) -> Outcome {
        if instr.defs().any(|def| def.reg.as_virtual().is_some() && instr.reads().any(|read| read.reg == def.reg)) {
            return undefined("an instruction reads its own result");
        }
        let second = instr.operands.get(1).and_then(Operand::as_virtual).map(|vreg| &self.function[vreg]);
        let space = second.and_then(|pointer| pointer.ty?.address_space());
        match (opcode, second) {
            (G_SELECT, Some(condition)) if condition.ty == Some(Type::S1) && condition.bank == Some("sgpr") => {
                undefined("a scalar condition has one bit, where selection reads all 32")
            }
            (G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_STORE, _)
                if instr.memory.iter().any(|access| is_apart(access.space, space)) =>
            {
                undefined("a memory operand names another address space than its pointer has")
            }
            _ => Ok(()),
        }
    }

    /// Elements narrower than a register are merged into it, which is fast only if the rest of it is defined.
    fn clear_narrow_results(&mut self, instr: &Instr) -> Outcome {
        for position in (0..instr.def_count()).filter(|_| !instr.opcode.is_call()) {
            let result = self.typed(instr, position)?;
            let is_pieced = instr.explicit().len() > 2 && result.ty.bits() <= 64 || result.ty.is_vector();
            if !result.ty.element.bits().is_multiple_of(32) || is_pieced && self.has_narrow_source(instr) {
                result.reg.units().for_each(|to| self.emit(Action::Set { to, bits: 0 }));
            }
        }
        Ok(())
    }

    fn has_narrow_source(&self, instr: &Instr) -> bool {
        let is_merge = matches!(instr.opcode, lanefuzz_mir::Opcode::Generic(G_MERGE_VALUES | G_CONCAT_VECTORS));
        is_merge && self.typed(instr, 1).is_ok_and(|part| !part.ty.bits().is_multiple_of(32))
    }

    pub(super) fn compute(&mut self, rule: Rule, to: Field, from: &[Field]) {
        self.emit(Action::Compute(Box::new(Operation {
            rule,
            flags: InstrFlags::empty(),
            latitude: Latitude::default(),
            to,
            from: from.into(),
        })));
    }

    /// The instructions that make a value from something other than generic values.
    fn source(&mut self, opcode: Generic, instr: &Instr) -> Outcome<Option<Action>> {
        let to = self.operand(instr, 0)?;
        Ok(Some(match (opcode, instr.operands.get(1).copied()) {
            (G_IMPLICIT_DEF, _) => Action::Undefine(to),
            (G_CONSTANT | G_FCONSTANT, Some(value)) if to.dwords() <= 2 => {
                Action::Set { to, bits: value.as_imm().unwrap_or(0) as u64 }
            }
            (G_FRAME_INDEX, Some(Operand::Frame(object))) => Action::FrameAddress { to, object },
            (G_GLOBAL_VALUE, Some(Operand::Global { name, offset, .. })) => Action::SymbolAddress {
                to,
                symbol: self.symbol(&self.function[name]),
                via_got: false,
                addend: offset,
                shift: 0,
            },
            (G_AMDGPU_WAVE_ADDRESS, _) => Action::WaveAddress { to, from: self.operand(instr, 1)? },
            (G_STACKSAVE, _) => Action::WaveAddress { to, from: self.registers.stack_pointer },
            (G_DYN_STACKALLOC, _) => {
                let align = instr.operands.get(2).and_then(Operand::as_imm).unwrap_or(0).clamp(1, 1 << 16) as u32;
                Action::Allocate { to, size: self.typed(instr, 1)?.element(0)?, align }
            }
            _ => return Ok(None),
        }))
    }

    /// Leaves the results of `instr` undefined, since their values are not modelled or are the compiler's choice.
    pub(super) fn leave_open(&mut self, instr: &Instr) -> Outcome {
        self.is_partial = true;
        (0..instr.def_count())
            .try_for_each(|result| self.operand(instr, result).map(|to| self.emit(Action::Undefine(to))))
    }

    fn elementwise(&mut self, opcode: Generic, instr: &Instr) -> Outcome {
        let rule = match instr.operands.get(1) {
            Some(&Operand::IntPredicate(predicate)) => Some(Rule::Compare(predicate)),
            Some(&Operand::FloatPredicate(predicate)) => Some(Rule::CompareFloats(predicate)),
            _ => Rule::of(opcode),
        };
        // Every opcode that comes here is pure.
        let Some(rule) = rule else { return self.leave_open(instr) };
        let types = instr.regs().filter_map(|operand| self.function[operand.reg.as_virtual()?].ty);
        if types.map(|ty| ty.element.bits()).any(|bits| bits > 64) {
            return self.wide(rule, instr);
        }
        if rule.is_float() && self.may_rewrite(instr) {
            return self.leave_open(instr);
        }

        let latitude =
            if rule.is_float() { self.latitude(opcode, self.typed(instr, 0)?.ty) } else { Latitude::default() };
        self.is_partial |= latitude.may_round_otherwise;
        for (result, rule) in [rule, Rule::Overflow(opcode)].into_iter().enumerate().take(instr.def_count()) {
            let values = self.typed(instr, result)?;
            for index in 0..values.ty.count.into() {
                let (to, from) = (values.element(index)?, self.elements(instr, index)?);
                self.emit(Action::Compute(Box::new(Operation { rule, flags: instr.flags, latitude, to, from })));
            }
        }
        Ok(())
    }

    fn wide(&mut self, rule: Rule, instr: &Instr) -> Outcome {
        let positions = (0..instr.explicit().len()).filter(|&position| instr.operands[position].as_reg().is_some());
        let values = positions.map(|position| self.typed(instr, position)).collect::<Outcome<Vec<Typed>>>()?;
        let fits = |value: &Typed| !value.ty.is_vector() && value.ty.bits() <= 128;
        // Flags make poison, which is not worked out at this width.
        let is_modelled = WideOperation::is_modelled(rule) && instr.flags.is_empty() && values.iter().all(fits);
        if !is_modelled || values.len() < 2 || values[0].reg.is_scalar() {
            return self.leave_open(instr);
        }

        let mut values = values.iter().map(|value| (value.reg.slice(0, value.ty.dwords()), value.ty.bits()));
        let to = values.next().expect("there is a result");
        self.emit(Action::ComputeWide(Box::new(WideOperation { rule, to, from: values.collect() })));
        Ok(())
    }

    /// Whether a compiler may reorder the arithmetic that `instr` is part of. Even an exact result may then change.
    fn may_rewrite(&self, instr: &Instr) -> bool {
        instr.flags.contains(InstrFlags::REASSOC) || self.function.signature.attribute("unsafe-fp-math") == Some("true")
    }

    fn latitude(&self, opcode: Generic, ty: Type) -> Latitude {
        // LLVM has long approximated these, with no flag to allow it.
        let is_approximate = matches!(opcode, G_FSQRT | G_FMAD) || opcode == G_FDIV && ty.element.bits() == 16;
        Latitude {
            may_round_otherwise: is_approximate || self.setting.is_inexact,
            may_flush: [32, 64].map(|bits| self.function.may_flush_denormals(bits)),
        }
    }

    /// Element `index` of each source.
    fn elements(&self, instr: &Instr, index: u32) -> Outcome<smallvec::SmallVec<[Field; 3]>> {
        let sources = instr.explicit().iter().enumerate().skip(instr.def_count());
        let fields = sources.filter_map(|(position, operand)| match *operand {
            Operand::Reg(_) => Some(self.typed(instr, position).and_then(|value| value.element(index))),
            Operand::Imm(value) => Some(Ok(Field::Constant(value as u64))),
            _ => None,
        });
        let fields: smallvec::SmallVec<_> = fields.collect::<Outcome<_>>()?;
        if (1..=3).contains(&fields.len()) { Ok(fields) } else { unsupported("this number of operands") }
    }

    /// Moves `bits` bits between two places, each a register and a bit offset.
    pub(super) fn move_bits(
        &mut self,
        (to, to_offset): (Reg, u32),
        (from, from_offset): (Reg, u32),
        bits: u32,
    ) -> Outcome {
        if to_offset + bits > to.dwords() * 32 || from_offset + bits > from.dwords() * 32 {
            return unsupported("bits outside a value");
        } else if (to_offset | from_offset | bits).is_multiple_of(32) {
            self.copy(to.slice(to_offset / 32, bits / 32), from.slice(from_offset / 32, bits / 32));
            return Ok(());
        }
        for done in (0..bits).step_by(32) {
            let piece = (bits - done).min(32);
            self.compute(Rule::Move, field(to, to_offset + done, piece)?, &[field(from, from_offset + done, piece)?]);
        }
        Ok(())
    }

    fn resize_wide(&mut self, opcode: Generic, to: Typed, from: Typed) -> Outcome {
        if to.ty.is_vector() {
            return unsupported("a vector of elements wider than 64 bits");
        }
        to.reg.units().for_each(|to| {
            self.emit(if opcode == G_ANYEXT { Action::Undefine(to) } else { Action::Set { to, bits: 0 } })
        });
        self.move_bits((to.reg, 0), (from.reg, 0), to.ty.bits().min(from.ty.bits()))
    }

    /// Joins equal parts into a whole, or the reverse.
    fn regroup(&mut self, instr: &Instr) -> Outcome {
        let (parts, splits) = (instr.explicit().len() - 1, instr.opcode == G_UNMERGE_VALUES.into());
        let whole = self.typed(instr, if splits { parts } else { 0 })?;
        let bits = whole.ty.bits() / parts.max(1) as u32;
        (0..parts).try_for_each(|index| {
            let (part, within) =
                ((self.typed(instr, index + usize::from(!splits))?.reg, 0), (whole.reg, index as u32 * bits));
            if splits { self.move_bits(part, within, bits) } else { self.move_bits(within, part, bits) }
        })
    }

    fn extract_or_insert(&mut self, instr: &Instr) -> Outcome {
        let (to, from) = (self.typed(instr, 0)?, self.typed(instr, 1)?);
        let offset = instr.explicit().last().and_then(Operand::as_imm).unwrap_or(0).clamp(0, 1 << 16) as u32;
        if instr.opcode == G_EXTRACT.into() {
            return self.move_bits((to.reg, 0), (from.reg, offset), to.ty.bits());
        }
        let part = self.typed(instr, 2)?;
        self.copy(to.reg, from.reg);
        self.move_bits((to.reg, offset), (part.reg, 0), part.ty.bits())
    }

    fn constant(&self, instr: &Instr, position: usize) -> Option<i64> {
        let def = self.definitions[instr.operands.get(position)?.as_virtual()?.0 as usize]?;
        def.operands.get(1).filter(|_| def.opcode == G_CONSTANT.into())?.as_imm()
    }

    fn index_vector(&mut self, opcode: Generic, instr: &Instr) -> Outcome {
        let (to, vector, last) = (self.typed(instr, 0)?, self.typed(instr, 1)?, instr.explicit().len() - 1);
        let (index, count) = (self.typed(instr, last)?.element(0)?, u32::from(vector.ty.count));
        let known =
            self.constant(instr, last).and_then(|index| u32::try_from(index).ok()).filter(|&index| index < count);
        // An index past the end gives only poison, but LLVM's code for it reaches other registers, and always has.
        if self.constant(instr, last).is_none() {
            let is_inside = field(self.registers.fresh(RegFile::Vector, 1), 0, 1)?;
            self.compute(Rule::Compare(IntPredicate::Ult), is_inside, &[index, Field::Constant(count.into())]);
            self.compute(Rule::Of(G_UDIV), is_inside, &[is_inside, is_inside]);
        }
        if opcode == G_INSERT_VECTOR_ELT {
            self.copy(to.reg, vector.reg);
        }
        for element in known.map_or(0..count, |index| index..index + 1) {
            let from = if opcode == G_INSERT_VECTOR_ELT {
                self.typed(instr, 2)?.element(0)?
            } else {
                vector.element(element)?
            };
            match known {
                Some(_) => self.compute(Rule::Move, to.element(element)?, &[from]),
                None => self.compute(
                    Rule::Choose(element.into()),
                    to.element(element)?,
                    &[index, from, Field::Constant(count.into())],
                ),
            }
        }
        Ok(())
    }

    fn shuffle(&mut self, instr: &Instr) -> Outcome {
        let (to, sources) = (self.typed(instr, 0)?, [self.typed(instr, 1)?, self.typed(instr, 2)?]);
        let Operand::ShuffleMask(mask) = instr.operands[3] else { return unsupported("a shuffle with no mask") };
        let count = u32::from(sources[0].ty.count);
        self.emit(Action::Undefine(to.reg));
        for (index, chosen) in (0..to.ty.count.into()).zip(self.function.shuffle_mask(mask)) {
            if let Some((source, chosen)) =
                chosen.and_then(|chosen| Some((sources.get((chosen / count) as usize)?, chosen % count)))
            {
                self.compute(Rule::Move, to.element(index)?, &[source.element(chosen)?]);
            }
        }
        Ok(())
    }

    fn branch(&mut self, instr: &Instr, block: BlockId, next: Option<BlockId>) -> Outcome {
        let target = |instr: &Instr| instr.operands.iter().find_map(Operand::as_block);
        let following = self.function[block].instrs.get(self.position as usize + 1).and_then(target).or(next);
        let flow = match (target(instr), following) {
            (Some(to), _) if instr.opcode == G_BR.into() => Flow::Jump(to),
            (Some(taken), Some(other)) => {
                let join = self.waiting_side(&instr.operands[0]).map(|side| if side { taken } else { other });
                Flow::Branch { condition: self.typed(instr, 0)?.element(0)?, taken, other, join }
            }
            _ => return unsupported("a branch with nowhere to go"),
        };
        self.emit(Action::Flow(flow));
        Ok(())
    }

    /// The value of a marked condition in the lanes that leave, to wait for the others.
    fn waiting_side(&self, condition: &Operand) -> Option<bool> {
        let def = self.definitions[condition.as_virtual()?.0 as usize]?;
        match self.function.intrinsic(def) {
            Some("llvm.amdgcn.if" | "llvm.amdgcn.else") => Some(false),
            Some("llvm.amdgcn.loop") => Some(true),
            _ if def.opcode == G_XOR.into()
                && self.constant(def, 2) == Some(-1)
                && def.operands[1].as_virtual() != condition.as_virtual() =>
            {
                self.waiting_side(&def.operands[1]).map(|side| !side)
            }
            _ => None,
        }
    }
}
