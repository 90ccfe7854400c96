//! Code objects: what we write against what llvm-mc makes of our assembly, and both through our reader.

use lanefuzz_isa::object::{
    Argument, CodeObject, Data, Function, KernelDescriptor, KernelMetadata, Label, ObjectBuilder, ReadError, Reference,
    RelocationKind, UserSgpr, Visibility,
};
use lanefuzz_isa::{Arg, Inst, Op, Processor, Reg, Target, encode};

use crate::llvm;

/// A function, a kernel that refers to it and to an undefined symbol, and data that points to the function.
fn sample(target: Target) -> ObjectBuilder {
    let inst = |op: Op, args: &[Arg]| Inst::from_operands(op.plain(), target, args).unwrap();
    let (low, pair) = (Arg::Reg(Reg::sgpr(4)), Arg::Reg(Reg::sgprs(4, 2)));
    let mut helper = Function { name: "odd name".to_owned(), ..Function::default() };
    encode(&inst(Op::S_SETPC_B64, &[pair]), target, &mut helper.code).unwrap();

    let mut kernel = Function { name: "kernel".to_owned(), ..Function::default() };
    encode(&inst(Op::S_CBRANCH_SCC0, &[Arg::Imm(2)]), target, &mut kernel.code).unwrap();
    for (symbol, kind) in [("odd name", RelocationKind::Rel32Lo), ("elsewhere", RelocationKind::GotPcRel32Hi)] {
        let offset =
            encode(&inst(Op::S_ADD_U32, &[low, low, Arg::Literal(0)]), target, &mut kernel.code).unwrap().unwrap();
        kernel.references.push(Reference { offset: offset as u32, kind, symbol: symbol.to_owned(), addend: 4 });
    }
    kernel.labels.push(Label { name: "end".to_owned(), offset: kernel.code.len() as u32 });
    encode(&inst(Op::S_ENDPGM, &[]), target, &mut kernel.code).unwrap();
    kernel.kernel = Some((descriptor(target), metadata()));

    let pointer = Reference { offset: 8, kind: RelocationKind::Abs64, symbol: "odd name".to_owned(), addend: 0 };
    let bytes = [[7; 8], [0; 8]].concat();
    let table = Data {
        name: "table".to_owned(),
        visibility: Visibility::Local,
        is_writable: true,
        align: 8,
        bytes,
        references: vec![pointer],
    };
    let mut object = ObjectBuilder::new(target);
    (object.functions, object.data) = (vec![helper, kernel], vec![table]);
    object
}

fn descriptor(target: Target) -> KernelDescriptor {
    let mut descriptor = KernelDescriptor::new(target);
    descriptor.user_sgprs[UserSgpr::KernargPointer as usize] = true;
    (descriptor.user_sgpr_count, descriptor.kernarg_size, descriptor.private_size) = (2, 8, 48);
    (descriptor.has_private_segment, descriptor.workgroup_ids, descriptor.work_item_ids) =
        (true, [true, false, true], 2);
    descriptor.vgpr_count = 48;
    descriptor.sgpr_count = if target.processor.has_wave32() { 128 } else { KernelDescriptor::FIXED_SGPRS };
    descriptor.accum_offset = if target.processor.has_unified_agprs() { 24 } else { 0 };
    descriptor
}

fn metadata() -> KernelMetadata {
    let mut metadata = KernelMetadata::default();
    (metadata.kernarg_align, metadata.max_workgroup_size, metadata.vgpr_count) = (8, 1024, 37);
    metadata.arguments.push(Argument::new("global_buffer", 0, 8));
    metadata
}

/// All that a loader takes from an object, in an order that does not depend on its writer.
fn summary(bytes: &[u8]) -> Vec<String> {
    let object = CodeObject::read(bytes).unwrap();
    let mut facts = vec![format!("{} version {} {:?}", object.processor, object.version, object.metadata().unwrap())];
    for section in &object.sections {
        facts.push(format!("{} {:?} {:x?}", section.name, section.kind, section.bytes));
        let target = |id: lanefuzz_isa::object::SymbolId| object.symbols[id.0].name;
        facts.extend(section.relocations.iter().map(|at| {
            format!("{}+{} {:?} {:?}{:+}", section.name, at.offset, at.kind, at.symbol.map(target), at.addend)
        }));
    }
    let named = object.symbols.iter().filter(|symbol| !symbol.name.is_empty() && symbol.section.is_some());
    facts.extend(named.map(|symbol| {
        format!("{} {:?} {} {} {}", symbol.name, symbol.kind, symbol.offset, symbol.size, symbol.is_global)
    }));
    facts.sort();
    facts
}

#[test]
fn an_object_reads_as_it_was_written() {
    for target in Target::all() {
        let bytes = sample(target).to_bytes();
        let object = CodeObject::read(&bytes).unwrap();
        let [kernel] = object.kernels[..] else { panic!("{:?}", object.kernels) };
        assert_eq!(
            (kernel.name, kernel.descriptor, object.symbols[kernel.code.0].offset),
            ("kernel", descriptor(target), 256)
        );
        assert_eq!(object.metadata().unwrap()[0].arguments, metadata().arguments);
    }
}

#[test]
fn the_assembly_gives_the_same_object() {
    if !lanefuzz_testing::has(&["llvm-mc-22"]) {
        return;
    }
    let siblings = Processor::all().filter(|processor| processor.is_known_to(22)).map(Target::from);
    for target in Target::all().chain(siblings) {
        let object = sample(target);
        let output = llvm::assemble(target, &["-filetype=obj"], &object.assembly().to_string());
        assert!(output.status.success(), "{target}: {}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(summary(&object.to_bytes()), summary(&output.stdout), "{target}");
    }
}

#[test]
fn a_linked_object_keeps_its_kernel_and_its_pointers() {
    if !lanefuzz_testing::has(&["ld.lld-22"]) {
        return;
    }
    let target = Processor::GFX90A.into();
    let output = llvm::run("ld.lld-22", &["-shared", "-o", "-"].map(str::to_owned), &sample(target).to_bytes());
    let object =
        CodeObject::read(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    assert!(object.is_linked);
    assert_eq!(object.kernels.iter().map(|kernel| kernel.descriptor).collect::<Vec<_>>(), [descriptor(target)]);
    let data = object.sections.iter().find(|section| section.name == ".data").unwrap();
    assert_eq!(
        data.relocations.iter().map(|at| (at.offset, at.kind)).collect::<Vec<_>>(),
        [(8, RelocationKind::Relative64)]
    );
}

#[test]
fn a_damaged_object_is_an_error() {
    let bytes = sample(Processor::GFX900.into()).to_bytes();
    assert_eq!(CodeObject::read(b"int main;").unwrap_err(), ReadError::NotElf);
    assert!((0..bytes.len()).all(|length| CodeObject::read(&bytes[..length]).is_err()));
    let is_refused = |position: usize| {
        let mut damaged = bytes.clone();
        damaged[position] ^= 0xff;
        CodeObject::read(&damaged).and_then(|object| object.metadata()).is_err()
    };
    assert!((0..bytes.len()).filter(|&position| is_refused(position)).count() > 100);
}
