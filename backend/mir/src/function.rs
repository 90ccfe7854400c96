//! Modules, functions, blocks and virtual registers.

use crate::ir::{Convention, Global, Signature};
use crate::spelling::Spelling;
use crate::{Frame, Instr, NumberKind, Opcode, Operand, Placeholder, Properties, Pseudo, Reg, RegClass, Type};
use lanefuzz_isa as isa;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// The contents of a `.mir` file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Module {
    /// The IR section as written. Without it, the printer derives one from the other fields where one is needed.
    pub ir: Option<Arc<str>>,
    /// The functions that have MIR.
    pub functions: Vec<Function>,
    /// The functions that are only declared, by name.
    pub declarations: Vec<(String, Signature)>,
    /// The global variables.
    pub globals: Vec<Global>,
    /// Each alias, and the symbol that it stands for.
    pub aliases: Vec<(String, String)>,
}

impl Module {
    /// A module of these functions alone.
    pub fn new(functions: Vec<Function>) -> Module {
        Module { functions, ..Module::default() }
    }

    /// The symbol that `name` stands for: itself, unless it is an alias.
    pub fn resolved<'m>(&'m self, name: &'m str) -> &'m str {
        let next = |name: &&str| Some(self.aliases.iter().find(|(alias, _)| alias == name)?.1.as_str());
        // A cycle of aliases is invalid, and must not hang.
        std::iter::successors(Some(name), next).take(self.aliases.len() + 1).last().unwrap_or(name)
    }

    /// The function of this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }
}

/// How far compilation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    /// Some `G_*` instruction is left.
    Generic,
    /// Target opcodes, with virtual registers.
    Selected,
    /// Physical registers, frame indexes and spill pseudos.
    Allocated,
    /// The frame is lowered: the stack pointer holds a number.
    Lowered,
}

/// A block: its position in [`Function::blocks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

/// A virtual register: its position in [`Function::vregs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

/// A string that a [`Function`] keeps for its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(pub(crate) u32);

/// How a virtual register is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum VRegName {
    /// `%7`.
    Number(u32),
    /// `%sum`.
    Named(Arc<str>),
}

/// What is known of a virtual register. A generic one has a type, a selected one a class, and some have both.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VRegInfo {
    /// How it is written.
    pub name: VRegName,
    /// Its class.
    pub class: Option<RegClass>,
    /// Its type.
    pub ty: Option<Type>,
    /// What the scalars of that type are, where the text says so.
    pub kind: Option<NumberKind>,
    /// The register bank of a generic register (`sgpr`, `vgpr`, `agpr` or `vcc`).
    pub bank: Option<&'static str>,
    /// `preferred-register`.
    pub hint: Option<Reg>,
    /// The flag `WWM_REG`: its inactive lanes matter.
    pub whole_wave: bool,
}

impl VRegInfo {
    /// The number of 32-bit registers that it needs.
    #[inline]
    pub fn dwords(&self) -> u32 {
        self.class.map(RegClass::dwords).or(self.ty.map(Type::dwords)).unwrap_or(1)
    }
}

/// A basic block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The number in `bb.N`.
    pub number: u32,
    /// The name of its IR block.
    pub name: Option<String>,
    /// What the brackets after the label hold, such as `align 16`.
    pub attributes: Vec<String>,
    /// The blocks that may run next, the one fallen into included.
    pub successors: Vec<BlockId>,
    /// The probability of each successor, out of 2^31. Ignored unless there is one for each.
    pub probabilities: Vec<u32>,
    /// The physical registers live on entry, each with its subregister lane mask if it has one.
    pub live_ins: Vec<(isa::Reg, Option<u64>)>,
    /// The instructions.
    pub instrs: Vec<Instr>,
}

impl Block {
    /// Whether it is the last block of a waterfall loop, which repeats an instruction for each value that an operand has.
    pub fn ends_waterfall(&self) -> bool {
        let mut last = self.instrs.iter().rev().skip_while(|instr| instr.opcode.op() == Some(isa::Op::S_BRANCH));
        match last.next().map(|branch| branch.opcode) {
            Some(Opcode::Pseudo(Pseudo::SI_WATERFALL_LOOP)) => true,
            // An ordinary loop takes its finished lanes off with `s_andn2`.
            Some(branch) if branch.op() == Some(isa::Op::S_CBRANCH_EXECNZ) => {
                let is_switch = |name: &str| name.starts_with("S_XOR_B") || name.contains("WREXEC");
                let writes_exec = |instr: &&Instr| instr.physical_defs().any(|reg| reg.overlaps(isa::Reg::EXEC));
                last.find(writes_exec).is_some_and(|switch| is_switch(&switch.opcode.to_string()))
            }
            _ => false,
        }
    }
}

/// An entry of `argumentInfo`: a value that the launch or the caller supplies.
#[derive(Clone, Debug, PartialEq)]
pub struct Preloaded {
    /// The YAML key, such as `kernargSegmentPtr`.
    pub name: String,
    /// Where the value is.
    pub reg: isa::Reg,
    /// The bits of `reg` that hold it, if not all.
    pub mask: Option<u32>,
}

impl Preloaded {
    /// The keys of the user SGPRs, in the order of [`UserSgpr::ALL`](isa::object::UserSgpr::ALL).
    pub const USER_SGPRS: [&str; 7] = [
        "privateSegmentBuffer",
        "dispatchPtr",
        "queuePtr",
        "kernargSegmentPtr",
        "dispatchID",
        "flatScratchInit",
        "privateSegmentSize",
    ];
}

/// `machineFunctionInfo`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// `isEntryFunction`.
    pub is_entry: bool,
    /// `explicitKernArgSize`.
    pub kernarg_size: u32,
    /// `ldsSize`.
    pub lds_size: u32,
    /// `scratchRSrcReg`.
    pub scratch_descriptor: Reg,
    /// `frameOffsetReg`.
    pub frame_pointer: Reg,
    /// `stackPtrOffsetReg`.
    pub stack_pointer: Reg,
    /// `argumentInfo`.
    pub preloaded: Vec<Preloaded>,
    /// `wwmReservedRegs`.
    pub whole_wave_regs: Vec<isa::Reg>,
    /// The remaining keys.
    pub properties: Properties,
}

impl Info {
    /// Whether `mode` turns off the floating-point mode of this key, such as `ieee`.
    pub fn is_mode_off(&self, key: &str) -> bool {
        matches!(self.properties.get("mode"), Some(crate::Value::Map(mode)) if mode.scalar(key) == Some("false"))
    }

    /// The entry of `argumentInfo` under this key.
    pub fn preloaded(&self, name: &str) -> Option<&Preloaded> {
        self.preloaded.iter().find(|preloaded| preloaded.name == name)
    }
}

impl Default for Info {
    fn default() -> Info {
        Info {
            is_entry: false,
            kernarg_size: 0,
            lds_size: 0,
            scratch_descriptor: Placeholder::ScratchDescriptor.into(),
            frame_pointer: Placeholder::FramePointer.into(),
            stack_pointer: Placeholder::StackPointer.into(),
            preloaded: Vec::new(),
            whole_wave_regs: Vec::new(),
            properties: Properties::default(),
        }
    }
}

/// A machine function.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Function {
    /// Its symbol.
    pub name: String,
    /// What its IR function says: convention, linkage, parameters and attributes.
    pub signature: Arc<Signature>,
    /// Every block ever added. Only those in `layout` are part of the function.
    pub blocks: Vec<Block>,
    /// The order of the blocks. The first is the entry.
    pub layout: Vec<BlockId>,
    /// The virtual registers.
    pub vregs: Vec<VRegInfo>,
    /// `liveins`: argument registers, each with the virtual register that it is copied to.
    pub live_ins: Vec<(isa::Reg, Option<VReg>)>,
    /// The stack objects.
    pub frame: Frame,
    /// `machineFunctionInfo`.
    pub info: Info,
    /// `tracksRegLiveness`.
    pub tracks_liveness: bool,
    /// The remaining top-level keys, such as `legalized` and `isSSA`.
    pub properties: Properties,
    pub(crate) spelling: Spelling,
    pub(crate) texts: Vec<Arc<str>>,
    pub(crate) next_block: u32,
    pub(crate) next_vreg: u32,
}

impl Function {
    /// A function with no blocks.
    pub fn new(name: impl Into<String>) -> Function {
        Function { name: name.into(), tracks_liveness: true, ..Function::default() }
    }

    /// Whether a dispatch starts it, rather than a call.
    pub fn is_kernel(&self) -> bool {
        self.info.is_entry || self.signature.convention.is_entry()
    }

    /// Whether it runs in every lane, whichever of them call it.
    pub fn is_whole_wave(&self) -> bool {
        self.signature.convention == Convention::GfxWholeWave
            || self.info.properties.scalar("isWholeWaveFunction") == Some("true")
    }

    /// The VGPRs in a block, if the function's wave takes them in blocks as it runs.
    pub fn vgpr_block_size(&self) -> Option<u32> {
        let sizes = [
            self.signature.attribute("amdgpu-dynamic-vgpr-block-size"),
            self.info.properties.scalar("dynamicVGPRBlockSize"),
        ];
        sizes.into_iter().flatten().filter_map(|size| size.parse().ok()).find(|&size| size > 0)
    }

    /// The bytes at the bottom of an entry point's stack where, on a compute queue, the trap handler keeps all blocks of
    /// dynamic VGPRs but the first.
    pub fn reserved_for_vgprs(&self) -> u32 {
        let computes = matches!(self.signature.convention, Convention::Kernel | Convention::Compute);
        if computes { self.vgpr_block_size().unwrap_or(0).saturating_mul(4 * (isa::abi::VGPR_BLOCKS - 1)) } else { 0 }
    }

    /// Where the scratch descriptor is when it starts, if it has one.
    pub fn scratch_descriptor(&self) -> lanefuzz_isa::Reg {
        let preloaded = self.info.preloaded("privateSegmentBuffer").map(|preloaded| preloaded.reg);
        let stated = self.info.scratch_descriptor.as_physical();
        let named = if self.is_kernel() { preloaded.or(stated) } else { stated.or(preloaded) };
        named.unwrap_or(lanefuzz_isa::abi::SCRATCH_DESCRIPTOR)
    }

    /// Adds a block that is not yet in the layout.
    pub fn create_block(&mut self) -> BlockId {
        self.blocks.push(Block { number: self.next_block, ..Block::default() });
        self.next_block += 1;
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Adds a block at the end of the layout.
    pub fn append_block(&mut self) -> BlockId {
        let block = self.create_block();
        self.layout.push(block);
        block
    }

    /// Adds a virtual register of this class.
    pub fn add_vreg(&mut self, class: RegClass) -> VReg {
        self.push_vreg(Some(class), None)
    }

    /// Adds a generic virtual register.
    pub fn add_generic_vreg(&mut self, ty: Type) -> VReg {
        self.push_vreg(None, Some(ty))
    }

    pub(crate) fn push_vreg(&mut self, class: Option<RegClass>, ty: Option<Type>) -> VReg {
        let name = VRegName::Number(self.next_vreg);
        self.vregs.push(VRegInfo { name, class, ty, kind: None, bank: None, hint: None, whole_wave: false });
        self.next_vreg += 1;
        VReg(self.vregs.len() as u32 - 1)
    }

    /// Keeps a string for an operand. Equal strings get equal handles.
    pub fn intern(&mut self, text: &str) -> Text {
        let known = self.texts.iter().position(|known| **known == *text);
        Text(known.unwrap_or_else(|| {
            self.texts.push(text.into());
            self.texts.len() - 1
        }) as u32)
    }

    /// The elements of a shuffle mask, `None` where one is `undef`.
    pub fn shuffle_mask(&self, mask: Text) -> impl Iterator<Item = Option<u32>> {
        self[mask].split(',').map(|element| element.trim().parse().ok())
    }

    /// The name of the intrinsic that `instr` calls, such as `llvm.amdgcn.if`.
    pub fn intrinsic(&self, instr: &Instr) -> Option<&str> {
        match instr.operands.get(instr.def_count()) {
            Some(&Operand::Intrinsic(name)) => Some(&self[name]),
            _ => None,
        }
    }

    /// Every instruction, in layout order.
    pub fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.layout.iter().flat_map(|&block| &self[block].instrs)
    }

    /// The predecessors of each block, indexed like `blocks`.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for &block in &self.layout {
            for successor in &self[block].successors {
                predecessors[successor.0 as usize].push(block);
            }
        }
        predecessors
    }

    /// The successors that the instructions of the block at `position` in the layout imply.
    pub fn implied_successors(&self, position: usize) -> Vec<BlockId> {
        let instrs = &self[self.layout[position]].instrs;
        let named = instrs.iter().filter(|instr| !instr.opcode.is_phi()).flat_map(|instr| &instr.operands);
        let last = instrs.iter().rfind(|instr| !instr.opcode.is_debug());
        let falls_through = !last.is_some_and(|instr| instr.opcode.is_barrier());
        let next = self.layout.get(position + 1).copied().filter(|_| falls_through);
        let mut successors = Vec::new();
        for block in named.filter_map(Operand::as_block).chain(next) {
            if !successors.contains(&block) {
                successors.push(block);
            }
        }
        successors
    }

    /// Sets every block's successors to those that its instructions imply.
    pub fn update_successors(&mut self) {
        for position in 0..self.layout.len() {
            let (block, successors) = (self.layout[position], self.implied_successors(position));
            if self[block].successors != successors {
                self[block].successors = successors;
                self[block].probabilities.clear();
            }
        }
    }

    /// The stage, judged by what the function contains. One that needs no frame lowering counts as allocated.
    pub fn stage(&self) -> Stage {
        let unlowered = |instr: &Instr| {
            instr.opcode == Opcode::Pseudo(Pseudo::ADJCALLSTACKUP)
                || !instr.opcode.is_debug() && instr.operands.iter().any(|operand| operand.as_frame().is_some())
        };
        let real = || self.instrs().filter(|instr| !instr.opcode.is_debug());
        let lacks_class =
            |operand: &crate::RegOperand| operand.reg.as_virtual().is_some_and(|vreg| self[vreg].class.is_none());
        if real().any(|instr| matches!(instr.opcode, Opcode::Generic(_)) || instr.defs().any(lacks_class)) {
            Stage::Generic
        } else if real().flat_map(Instr::regs).any(|operand| operand.reg.as_virtual().is_some()) {
            Stage::Selected
        } else if self.frame.size == 0 && !self.frame.is_laid_out() || real().any(unlowered) {
            Stage::Allocated
        } else {
            Stage::Lowered
        }
    }
}

impl Index<Text> for Function {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        &self.texts[text.0 as usize]
    }
}

macro_rules! index_by {
    ($id:ty, $field:ident, $output:ty) => {
        impl Index<$id> for Function {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$field[id.0 as usize]
            }
        }
    };
}

index_by!(BlockId, blocks, Block);
index_by!(VReg, vregs, VRegInfo);
