//! Instruction selection.
//!
//! Needs: a bank for every generic register (see [`banks`]).
//! Leaves: selected MIR in SSA form, as LLVM's verifier accepts it.
//!
//! There is no legalizer. A value of any type is a list of 32-bit *words*, with the elements of a vector packed
//! densely and garbage above the last bit. Operations are built from steps on words, and each step runs on the scalar
//! ALU if its sources are all scalar. A uniform result that only the vector ALU can compute is read back from a lane.

mod arithmetic;
mod atomics;
mod bank;
pub(crate) mod banks;
mod bits;
mod blocks;
mod casts;
mod conditions;
mod control;
mod conversions;
mod division;
mod float;
mod functions;
mod indexing;
mod integer;
mod intrinsics;
mod memory;
mod overflow;
mod symbols;
mod words;

pub(crate) use symbols::Symbols;

use crate::analysis::cfg::PerBlock;
use crate::context::Context;
use crate::prepare::{self, SingleDefs};
use crate::query::{self, InstrExt};
use crate::{Error, build, registers};
use bank::Bank;
use lanefuzz_isa::{self as isa, RegFile};
use lanefuzz_mir::{BlockId, Function, Generic, Instr, Opcode, Operand, Pseudo, Type, VReg, VRegInfo};

/// A result, or why the instruction cannot be selected.
type Selected<T = ()> = Result<T, &'static str>;

pub(crate) fn run(function: &mut Function, context: &Context, symbols: &Symbols) -> Result<(), Error> {
    let defs = SingleDefs::new(function);
    let mut input = PerBlock::new(function, Vec::new());
    let values = assign_classes(function, context)?;
    let (layout, mut last_of) = (std::mem::take(&mut function.layout), PerBlock::new(function, None));
    layout.iter().for_each(|&block| input[block] = std::mem::take(&mut function[block].instrs));
    function.info.lds_size = function.info.lds_size.max(if function.is_kernel() { symbols.lds_size() } else { 0 });

    let (origin, block) = (layout[0], layout[0]);
    let mut selector = Selector {
        function,
        context,
        symbols,
        input: &input,
        defs,
        values,
        origin,
        block,
        out: Vec::new(),
        live_ins: Vec::new(),
    };
    for &block in &layout {
        selector.select_block(block)?;
        last_of[block] = Some(selector.block);
    }
    let live_ins = selector.live_ins;
    function[layout[0]].instrs.splice(..0, live_ins.into_iter().map(|(reg, vreg)| build::copy(vreg, reg)));
    for phi in
        function.blocks.iter_mut().flat_map(|block| block.instrs.iter_mut().take_while(|instr| instr.opcode.is_phi()))
    {
        for from in &mut phi.operands {
            *from = from.as_block().and_then(|block| last_of[block]).map_or(*from, Operand::Block);
        }
    }
    function.vregs.iter_mut().for_each(|vreg| (vreg.ty, vreg.bank) = (None, None));
    prepare::dead_code::run(function);
    Ok(())
}

fn type_of(vreg: &VRegInfo) -> Type {
    vreg.ty.unwrap_or(Type::scalar(32 * vreg.dwords() as u16))
}

/// Gives every register a class, and returns the type and the bank of each.
fn assign_classes(function: &mut Function, context: &Context) -> Result<Vec<(Type, Bank)>, Error> {
    let values: Vec<_> =
        (0..).map(VReg).zip(&function.vregs).map(|(vreg, info)| (type_of(info), Bank::of(function, vreg))).collect();
    for (info, &(ty, bank)) in function.vregs.iter_mut().zip(&values).filter(|(info, _)| info.class.is_none()) {
        let too_wide = || Error::UnsupportedFunction {
            function: function.name.clone(),
            reason: format!("no register holds a {ty}"),
        };
        let dwords = if bank == Bank::Mask {
            context.mask_dwords()
        } else {
            registers::tuple_width(ty.dwords()).ok_or_else(too_wide)?
        };
        info.class = Some(registers::class(
            context.processor(),
            if bank == Bank::Vector { RegFile::Vector } else { RegFile::Scalar },
            dwords,
        ));
    }
    Ok(values)
}

struct Selector<'a> {
    function: &'a mut Function,
    context: &'a Context,
    symbols: &'a Symbols,
    /// The generic instructions.
    input: &'a PerBlock<Vec<Instr>>,
    defs: SingleDefs,
    /// The type and the bank of each register of the input.
    values: Vec<(Type, Bank)>,
    /// The input block that is being selected.
    origin: BlockId,
    /// The block that `out` is for. After a waterfall loop, it is a later one.
    block: BlockId,
    out: Vec<Instr>,
    /// The physical registers to copy at the function's entry.
    live_ins: Vec<(isa::Reg, VReg)>,
}

/// The virtual register at `position`.
fn vreg(instr: &Instr, position: usize) -> Selected<VReg> {
    instr.operands.get(position).and_then(Operand::as_virtual).ok_or("an operand must be a virtual register")
}

fn immediate(instr: &Instr, position: usize) -> Selected<i64> {
    instr.operands.get(position).and_then(Operand::as_imm).ok_or("an operand must be an immediate")
}

impl<'a> Selector<'a> {
    fn select_block(&mut self, block: BlockId) -> Result<(), Error> {
        (self.origin, self.block) = (block, block);
        self.function.layout.push(block);
        let mut rest = &self.input[block][..];
        self.out.reserve(2 * rest.len());
        while let Some((instr, later)) = rest.split_first() {
            let (first, block) = (self.out.len(), self.block);
            rest = later;
            let selected = match instr.opcode {
                Opcode::Generic(Generic::G_SI_CALL) => self.call(instr, &mut rest),
                Opcode::Generic(Generic::G_BRCOND) => self.conditional_branch(instr, &mut rest),
                _ => self.straight_line(instr),
            };
            selected.map_err(|reason| query::unsupported(self.function, instr, reason))?;
            let first = if block == self.block { first } else { 0 };
            self.out.iter_mut().skip(first).for_each(|added| added.line = instr.line);
        }
        self.function[self.block].instrs = std::mem::take(&mut self.out);
        Ok(())
    }

    fn straight_line(&mut self, instr: &Instr) -> Selected {
        match instr.opcode {
            Opcode::Generic(generic) => self.generic(generic, instr),
            Opcode::Pseudo(Pseudo::COPY) => self.copy(instr),
            _ => self.keep(instr),
        }
    }

    fn generic(&mut self, generic: Generic, instr: &Instr) -> Selected {
        use Generic::*;
        match generic {
            G_PHI => self.out.push(Instr::new(Pseudo::PHI, instr.operands.iter().copied())),
            G_IMPLICIT_DEF => self.out.push(build::implicit_def(vreg(instr, 0)?)),
            G_CONSTANT | G_FCONSTANT => self.copy_value(vreg(instr, 0)?, vreg(instr, 0)?),
            G_FREEZE if self.is_undefined(vreg(instr, 1)?) => {
                let zeros = vec![Operand::Imm(0); self.ty(vreg(instr, 0)?).dwords() as usize];
                self.define(vreg(instr, 0)?, &zeros);
            }
            G_FREEZE | G_CONSTANT_FOLD_BARRIER | G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN | G_BITCAST => {
                self.copy_value(vreg(instr, 0)?, vreg(instr, 1)?);
            }
            G_MERGE_VALUES | G_UNMERGE_VALUES | G_EXTRACT | G_INSERT | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC
            | G_CONCAT_VECTORS | G_SHUFFLE_VECTOR => {
                self.rearrange(generic, instr)?;
            }
            G_EXTRACT_VECTOR_ELT => self.extract_element(instr)?,
            G_INSERT_VECTOR_ELT => self.insert_element(instr)?,
            G_UADDO | G_USUBO | G_UADDE | G_USUBE => self.add_with_carry(generic, instr)?,
            G_SADDO | G_SSUBO | G_UMULO | G_SMULO => self.with_overflow(generic, instr)?,
            G_FFREXP => self.split_float(instr)?,
            G_LOAD | G_ZEXTLOAD | G_SEXTLOAD => self.load(generic, instr)?,
            G_STORE => self.store(instr)?,
            G_MEMCPY | G_MEMCPY_INLINE => self.copy_memory(instr)?,
            G_MEMMOVE => self.move_memory(instr)?,
            G_MEMSET => self.fill_memory(instr)?,
            G_FENCE => self.out.push(Instr::new(Pseudo::ATOMIC_FENCE, instr.operands.iter().copied())),
            G_FRAME_INDEX | G_GLOBAL_VALUE | G_ADDRSPACE_CAST => self.address(generic, instr)?,
            G_DYN_STACKALLOC | G_STACKSAVE | G_STACKRESTORE | G_AMDGPU_WAVE_ADDRESS => {
                self.stack_operation(generic, instr)?
            }
            G_AMDGPU_WHOLE_WAVE_FUNC_SETUP => {
                let exec = [Operand::implicit_def(isa::Reg::EXEC), Operand::implicit(isa::Reg::EXEC)];
                self.out
                    .push(Instr::new(Pseudo::SI_WHOLE_WAVE_FUNC_SETUP, [instr.operands[0]].into_iter().chain(exec)));
            }
            G_AMDGPU_WHOLE_WAVE_FUNC_RETURN => {
                self.out.push(Instr::new(Pseudo::SI_WHOLE_WAVE_FUNC_RETURN, instr.operands.iter().copied()));
            }
            G_BR => self.emit(isa::Op::S_BRANCH, instr.operands.iter().copied()),
            G_INTRINSIC
            | G_INTRINSIC_W_SIDE_EFFECTS
            | G_INTRINSIC_CONVERGENT
            | G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS => self.intrinsic(instr)?,
            _ if let Some(operations) = atomics::operations(generic) => self.atomic(operations, instr)?,
            _ if self.boolean_operation(generic, instr)? => {}
            _ => self.elementwise(generic, instr)?,
        }
        Ok(())
    }

    /// Passes on an instruction that is not generic.
    fn keep(&mut self, instr: &Instr) -> Selected {
        let mut instr = instr.clone();
        let target = usize::from(instr.opcode.leaves_whole_wave());
        if instr.opcode.is_tail_call() && self.bank(vreg(&instr, target)?) != Bank::Scalar {
            return Err("the target of a tail call must be uniform");
        }
        if instr.is(Pseudo::ADJCALLSTACKUP) || instr.is(Pseudo::ADJCALLSTACKDOWN) {
            instr.operands.truncate(2);
            instr.operands.extend([isa::Reg::SCC, isa::abi::STACK_POINTER].map(Operand::implicit_def));
            instr.operands.push(Operand::implicit(isa::abi::STACK_POINTER));
        }
        instr.operands.retain(|operand| !operand.as_physical().is_some_and(|reg| self.is_unused_descriptor(reg)));
        self.out.push(instr);
        Ok(())
    }

    /// Whether `reg` is the scratch descriptor that the input hands to its callees, and flat scratch has no use for.
    fn is_unused_descriptor(&self, reg: isa::Reg) -> bool {
        self.context.registers.descriptor.is_none()
            && reg == self.function.info.scratch_descriptor.as_physical().unwrap_or(reg)
            && reg.dwords() == 4
    }

    fn copy(&mut self, instr: &Instr) -> Selected {
        match (instr.operands[0].as_physical(), instr.operands[1].as_physical()) {
            (Some(reg), _) if self.is_unused_descriptor(reg) => {}
            (None, Some(reg)) if self.is_unused_descriptor(reg) => self.out.push(build::implicit_def(vreg(instr, 0)?)),
            (None, None) => self.copy_value(vreg(instr, 0)?, vreg(instr, 1)?),
            (None, Some(reg)) if !reg.is_scalar() && self.bank(vreg(instr, 0)?) != Bank::Vector => {
                let words: words::Words =
                    reg.units().map(|unit| self.copy_to_new(RegFile::Vector, Operand::read(unit))).collect();
                self.define(vreg(instr, 0)?, &words);
            }
            (Some(reg), None) => {
                let words = self.words(vreg(instr, 1)?);
                let file = if reg.is_scalar() { RegFile::Scalar } else { RegFile::Vector };
                let source = self.tuple(file, &words);
                self.out.push(build::copy(reg, source));
            }
            (_, Some(_)) => self.out.push(instr.clone()),
        }
        Ok(())
    }

    fn copy_value(&mut self, result: VReg, source: VReg) {
        if self.is_undefined(source) {
            self.out.push(build::implicit_def(result));
        } else if self.bank(result) == Bank::Mask {
            let condition = self.condition(source);
            self.define_condition(result, condition);
        } else {
            let words = self.words(source);
            self.define(result, &words);
        }
    }

    fn ty(&self, vreg: VReg) -> Type {
        self.values[vreg.0 as usize].0
    }

    fn bank(&self, vreg: VReg) -> Bank {
        self.values[vreg.0 as usize].1
    }

    /// The generic instruction that defines `vreg`.
    fn def(&self, vreg: VReg) -> Option<&'a Instr> {
        self.defs.get(vreg).map(|(block, offset)| &self.input[block][offset])
    }

    /// The def of `vreg`, if it is a `generic` in the block being selected. Only then are its scalar sources sure to
    /// hold still what they held for it, in every lane.
    fn local_def(&self, vreg: VReg, generic: Generic) -> Option<&'a Instr> {
        self.def(vreg).filter(|def| {
            def.opcode == generic.into() && self.defs.get(vreg).is_some_and(|(block, _)| block == self.origin)
        })
    }

    fn is_undefined(&self, vreg: VReg) -> bool {
        self.def(vreg).is_some_and(|def| def.opcode == Generic::G_IMPLICIT_DEF.into())
    }

    fn constant(&self, vreg: VReg) -> Option<i64> {
        let def = self
            .def(vreg)
            .filter(|def| matches!(def.opcode, Opcode::Generic(Generic::G_CONSTANT | Generic::G_FCONSTANT)))?;
        def.operands.get(1)?.as_imm()
    }
}
