//! Changes to a user's program that leave its meaning alone, and make the compiler spill and lay out its frame otherwise.

use super::{Language, Source};
use lanefuzz_ir::{self as ir, Item, Statement, TokenKind};
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{self as mir, Function, Instr, ObjectKind, Operand, RegFlags, StackObject, Stage};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::ops::Range;

/// Sizes that put the rest of a frame at or just past the limit of an inline constant, or of an immediate offset.
const PADDINGS: [u32; 8] = [4, 60, 68, 2040, 4080, 4092, 4100, 8192];
const ALIGNMENTS: [u32; 5] = [4, 4, 16, 64, 256];
/// No convention gives these a fixed job, and every budget leaves others beside them.
const SCALARS: Range<u32> = 4..30;
const VECTORS: Range<u32> = 0..32;
const VGPR_BUDGETS: [u32; 4] = [40, 48, 64, 96];
const SGPR_BUDGETS: [u32; 3] = [48, 64, 96];
/// Past this many are the registers of a kernel's scratch descriptor and of flat scratch, on some processor.
const UNRESERVED_SGPRS: u32 = 84;
const MOST_CLOBBERS: usize = 4;

/// Text to put in at an offset.
type Insertion = (usize, String);

impl Source {
    /// With random budgets, clobbers and padding in its functions. MIR that cannot be read whole stays as it is.
    pub(crate) fn varied(&self, random: &mut impl Rng) -> Source {
        if self.language == Language::Ir {
            let module = ir::Module::read(&self.text);
            let has_opaque_pointers = !ir::tokens(&self.text).any(|token| token.text == "*");
            let mut insertions: Vec<Insertion> =
                module.definitions().flat_map(|function| vary_ir(function, has_opaque_pointers, random)).collect();
            insertions.sort_by_key(|&(offset, _)| offset);
            let text = ir::replaced(&self.text, insertions.into_iter().map(|(offset, text)| (offset..offset, text)));
            return Source::new(&self.name, self.language, &text);
        }
        let Ok(mut module) = mir::parse(&self.text) else { return self.clone() };
        module.functions.iter_mut().for_each(|function| vary_mir(function, random));
        Source::of_module(&self.name, &module)
    }
}

fn pick(options: &[u32], random: &mut impl Rng) -> u32 {
    *options.choose(random).expect("there are options")
}

/// A run of SGPRs, one of VGPRs, or both.
fn clobbered(random: &mut impl Rng) -> Vec<Reg> {
    let files = [(RegFile::Scalar, SCALARS), (RegFile::Vector, VECTORS)];
    let mut registers = Vec::new();
    for (file, all) in &files[[0..1, 1..2, 0..2].choose(random).expect("there are options").clone()] {
        let end = random.random_range(all.start + 1..=all.end);
        let part = if random.random() { all.start..end } else { end - 1..all.end };
        registers.extend(part.map(|index| Reg::new(*file, index, 1)));
    }
    registers
}

fn vary_ir(function: &Item, has_opaque_pointers: bool, random: &mut impl Rng) -> Vec<Insertion> {
    let start = |statement: &Statement| statement.tokens()[0].offset;
    let Some(first) = function.instructions().next() else { return Vec::new() };
    // Nothing may stand between such a call and its return, and a function that is `naked` has no frame.
    let is_rigid = |token: &ir::Token| ["musttail", "naked"].contains(&token.text) || token.text.contains("cs.chain");
    if function.tokens().any(|token| is_rigid(token) || names_high_sgpr(token.text)) {
        return Vec::new();
    }

    let mut insertions = Vec::from_iter(budget(function, random));
    if random.random() {
        let (dwords, align) = (pick(&PADDINGS, random) / 4, pick(&ALIGNMENTS, random));
        let pointer = if has_opaque_pointers { "ptr addrspace(5)" } else { "i32 addrspace(5)*" };
        let object = format!("%lanefuzz.padding = alloca i32, i32 {dwords}, align {align}, addrspace(5)");
        insertions.push((start(first), format!("{object}\n  store volatile i32 0, {pointer} %lanefuzz.padding\n  ")));
    }
    let places: Vec<usize> =
        function.instructions().filter(|statement| statement.opcode() != "phi").map(start).collect();
    let count = random.random_range(0..=MOST_CLOBBERS);
    for &place in places.choose_multiple(random, count) {
        let constraints: Vec<String> = clobbered(random).iter().map(|reg| format!("~{{{reg}}}")).collect();
        insertions.push((place, format!("call void asm sideeffect \"\", \"{}\"()\n  ", constraints.join(","))));
    }
    insertions
}

/// Whether a constraint of inline assembly names an SGPR that a kernel with a frame would no longer have.
fn names_high_sgpr(text: &str) -> bool {
    let mut names = text.split('{').skip(1).filter_map(|rest| Reg::from_assembly_name(rest.split_once('}')?.0));
    names.any(|reg| reg.is_sgpr() && reg.end() > UNRESERVED_SGPRS)
}

/// Only a kernel that calls nothing but intrinsics has no register that a convention or inline assembly fixes.
fn budget(function: &Item, random: &mut impl Rng) -> Option<Insertion> {
    let is_intrinsic = |token: &ir::Token| token.kind == TokenKind::Global && token.value().starts_with("llvm.");
    let mut calls = function.instructions().filter(|statement| statement.opcode() == "call");
    let head = function.head();
    let is_kernel = head.iter().any(|token| token.text == "amdgpu_kernel");
    if !is_kernel || !calls.all(|call| call.tokens().iter().any(is_intrinsic)) || random.random() {
        return None;
    }

    // Attributes follow the parameters and a few keywords, so they may stand before a group of them or after the parameters.
    let group = head.iter().rfind(|token| token.text.starts_with('#')).map(|token| token.offset);
    let offset = group.or(head.last().filter(|token| token.text == ")").map(|token| token.span().end))?;
    let (vgprs, sgprs) = (pick(&VGPR_BUDGETS, random), pick(&SGPR_BUDGETS, random));
    Some((offset, format!(" \"amdgpu-num-vgpr\"=\"{vgprs}\" \"amdgpu-num-sgpr\"=\"{sgprs}\" ")))
}

fn vary_mir(function: &mut Function, random: &mut impl Rng) {
    let stage = function.stage();
    if stage < Stage::Lowered && !function.frame.objects.is_empty() && random.random() {
        function.frame.add(StackObject::new(ObjectKind::Default, pick(&PADDINGS, random), pick(&ALIGNMENTS, random)));
    }
    if stage != Stage::Selected {
        return;
    }

    let operands = function.instrs().flat_map(Instr::regs).filter_map(|operand| operand.reg.as_physical());
    let received = function.layout.iter().flat_map(|&block| &function[block].live_ins).map(|&(reg, _)| reg);
    let named: Vec<Reg> = operands.chain(received).collect();
    let count = random.random_range(0..=MOST_CLOBBERS);
    for &block in function.layout.clone().choose_multiple(random, count) {
        let free = clobbered(random).into_iter().filter(|&reg| !named.iter().any(|other| other.overlaps(reg)));
        let defs = free.map(|reg| Operand::implicit_def(reg).with(RegFlags::DEAD));
        // The start of a block may have to restore EXEC first, and what is last in one may be all that it observes.
        let instrs = &mut function[block].instrs;
        if let Some(end) = instrs.iter().position(|instr| instr.opcode.is_terminator()) {
            instrs.insert(end, Instr::new(Op::S_NOP, [Operand::Imm(0)].into_iter().chain(defs)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn a_function_that_names_a_high_sgpr_gets_no_frame() {
        let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
        for (name, is_varied) in [("s20", true), ("s101", false), ("s[96:99]", false)] {
            let text =
                format!("define amdgpu_kernel void @k() {{\n  call void asm \"\", \"~{{{name}}}\"()\n  ret void\n}}\n");
            let source = Source::new("k.ll", Language::Ir, &text);
            assert_eq!((0..20).any(|_| source.varied(random).text != text), is_varied, "{name}");
        }
    }
}
