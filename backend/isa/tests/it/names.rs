//! Names of targets, registers and opcodes, and the operands that LLVM gives the opcodes.

use std::fmt::Write;

use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Arg, Form, Half, Op, Opcode, Processor, Reg, RegSet, Role, Target, WaveSize};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{llvm, random};

#[test]
fn targets_parse_as_they_print() {
    for target in Target::all() {
        assert_eq!(target.to_string().parse(), Ok(target));
    }
    assert_eq!("gfx1201-w64".parse::<Target>().unwrap().processor.base(), Processor::GFX1200);
    assert_eq!("gfx900-w32".parse::<Target>().unwrap_err().to_string(), "gfx900 has no wave32 mode");
    assert_eq!("gfx1250-w64".parse::<Target>().unwrap_err().to_string(), "gfx1250 has no wave64 mode");
    assert_eq!("gfx10-3-generic-w64".parse::<Target>().unwrap().to_string(), "gfx10-3-generic-w64");
    assert_eq!("polaris10".parse(), Ok(Target::from(Processor::GFX803)));
    let refusal = "hawaii".parse::<Target>().unwrap_err().to_string();
    assert!(
        refusal.starts_with("the processor hawaii (gfx701) is not supported; the targets are gfx803, "),
        "{refusal}"
    );
}

#[test]
fn each_instruction_set_is_the_base_of_its_first_processor() {
    assert!(Processor::distinct().all(|processor| processor.base() == processor));
    assert!(Processor::all().all(|processor| Processor::from_elf_machine(processor.elf_machine()) == Some(processor)));
}

#[test]
fn registers_have_both_spellings() {
    for (reg, mir, assembly) in [
        (Reg::sgprs(4, 2), "$sgpr4_sgpr5", "s[4:5]"),
        (Reg::agpr(255), "$agpr255", "a255"),
        (Reg::vgpr(3).with_half(Half::High), "$vgpr3_hi16", "v3.h"),
        (Reg::vcc(WaveSize::W32), "$vcc_lo", "vcc_lo"),
        (Reg::ttmp(9), "$ttmp9", "ttmp9"),
        (Reg::FLAT_SCRATCH, "$flat_scr", "flat_scratch"),
    ] {
        assert_eq!((reg.mir_name().to_string().as_str(), reg.to_string().as_str()), (mir, assembly));
        assert_eq!(Reg::from_mir_name(mir), Some(reg));
    }
    for name in ["", "$", "sgpr106", "vgpr0_vgpr2", "vgpr0_sgpr1", "vgpr0_vgpr1_lo16", "vgpr+1", "sgprß"] {
        assert_eq!(Reg::from_mir_name(name), None, "{name}");
    }
}

#[test]
fn a_set_holds_the_registers_of_a_tuple() {
    let mut set = RegSet::from_iter([Reg::vgprs(62, 4), Reg::VCC]);
    set.remove(Reg::vgpr(63));
    assert_eq!(format!("{set:?}"), "{vcc_lo, vcc_hi, v62, v64, v65}");
    assert!(set.overlaps(Reg::vgprs(62, 2)) && !set.contains(Reg::vgprs(62, 2)) && !set.overlaps(Reg::agpr(62)));
}

#[test]
fn callee_saved_registers_differ_by_release() {
    let saved = |release| Convention::C.callee_saved(Processor::GFX900, release);
    assert!(saved(19).contains(Reg::sgpr(40)) && !saved(22).contains(Reg::sgpr(40)));
    assert!(saved(15).contains(Reg::sgpr(30)) && !saved(14).contains(Reg::sgpr(30)));
    assert_eq!(Convention::C.always_saved(Processor::GFX900), saved(14) & saved(22));
}

#[test]
fn opcodes_parse_as_they_print() {
    for opcode in Opcode::all() {
        assert_eq!(Opcode::from_mir_name(opcode.mir_name()), Some(opcode));
    }
    assert!(Op::ALL.iter().all(|op| op.name() == format!("{op:?}") && op.opcodes().count() > 0));
}

#[test]
fn a_processor_gets_its_revision_of_an_opcode() {
    let on = |opcode: Opcode, processor| opcode.on(processor).map(Opcode::mir_name);
    assert_eq!(on(Op::V_ADD_F16.e64(), Processor::GFX900), Some("V_ADD_F16_e64"));
    assert_eq!(on(Op::V_ADD_F16.e64(), Processor::GFX1100), Some("V_ADD_F16_fake16_e64"));
    let of_llvm_19 = Opcode::from_mir_name("V_ALIGNBIT_B32_e64").unwrap();
    assert_eq!(on(of_llvm_19, Processor::GFX900), Some("V_ALIGNBIT_B32_opsel_e64"));
    assert_eq!(on(Op::DS_READ_B32.plain(), Processor::GFX900), Some("DS_READ_B32_gfx9"));
    assert_eq!(on(Op::SCRATCH_LOAD_DWORD.form(Form::ST), Processor::GFX900), None);
}

/// llc checks an instruction's operands as it reads it: their number, their registers and the implicit ones.
#[test]
fn llc_reads_every_opcode_with_our_operands() {
    if !lanefuzz_testing::has(&["llc-22"]) {
        return;
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    // These have rules that relate one operand to another, to a block, or to a tuple that is named implicitly.
    let stands_alone = |opcode: &Opcode| {
        opcode.operand(Role::Label).is_none()
            && !["V_MOVREL", "V_DIV_SCALE", "V_FMAC_F16_t16_e64_dpp"]
                .iter()
                .any(|start| opcode.mir_name().starts_with(start))
    };
    let mut remaining: Vec<Opcode> = Opcode::all().filter(stands_alone).collect();
    for target in Target::all() {
        let here = remaining.extract_if(.., |opcode| opcode.is_on_target(target));
        let blocks = here
            .enumerate()
            .map(|(number, opcode)| format!("  bb.{number}:\n    {}\n", instruction(opcode, target, &mut rng)));
        let text = format!("---\nname: f\nbody: |\n{}...\n", blocks.collect::<String>());
        let flags = format!(
            "-x mir -mtriple=amdgcn-amd-amdhsa -mcpu={} -mattr=+wavefrontsize{} -run-pass=none -filetype=null",
            target.processor,
            target.wave.lanes()
        );
        let output = llvm::run("llc-22", &flags.split(' ').map(str::to_owned).collect::<Vec<_>>(), text.as_bytes());
        assert!(output.status.success(), "{target}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(remaining, []);
}

fn instruction(opcode: Opcode, target: Target, rng: &mut Xoshiro256PlusPlus) -> String {
    let spell = |arg: &Arg| match arg {
        Arg::Reg(reg) => reg.mir_name().to_string(),
        Arg::Imm(value) => value.to_string(),
        Arg::Literal(bits) => bits.to_string(),
    };
    let args = random::operands(opcode, target, random::Variety::Registers, rng);
    let (defs, uses) = args.split_at(opcode.def_count());
    let mut operands: Vec<String> = uses.iter().map(spell).collect();
    operands.extend(opcode.implicit_defs().iter().map(|reg| format!("implicit-def {}", reg.mir_name())));
    operands.extend(opcode.implicit_uses().iter().map(|reg| format!("implicit {}", reg.mir_name())));
    let mut text = String::new();
    if !defs.is_empty() {
        write!(text, "{} = ", defs.iter().map(spell).collect::<Vec<_>>().join(", ")).unwrap();
    }
    text + &format!("{opcode} {}", operands.join(", "))
}
