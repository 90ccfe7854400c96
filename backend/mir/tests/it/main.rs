//! The parser, the printer and the verifier, on text.

mod dialects;

use lanefuzz_isa::Processor;
use lanefuzz_mir::ir::{Convention, IrType, Linkage};
use lanefuzz_mir::{Stage, parse, parse_each, parse_ir, print, verify};
use proptest::prelude::*;

const FORMS: &str = include_str!("forms.mir");

fn function(body: &str) -> String {
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("---\nname: f\nstack:\n  - {{ id: 0, size: 4 }}\nbody: |\n  bb.0:\n{body}...\n")
}

fn faults(body: &str) -> Vec<String> {
    let module = parse(&function(body)).unwrap();
    verify(&module.functions[0], Processor::GFX900.into()).iter().map(|fault| fault.message.clone()).collect()
}

#[test]
fn printing_keeps_every_instruction_and_is_stable() {
    let printed = print(&parse(FORMS).unwrap());
    let is_instruction = |line: &&str| line.starts_with("    ") && !line.trim_start().starts_with([';', '-']);
    for line in FORMS.split("body: |").skip(1).flat_map(|body| body.split("...").next()).flat_map(str::lines) {
        assert!(!is_instruction(&line) || printed.contains(line), "lost or changed: {line}\n{printed}");
    }
    assert_eq!(print(&parse(&printed).unwrap()), printed);
}

#[test]
fn each_stage_is_recognized_and_verifies() {
    let module = parse(FORMS).unwrap();
    let stages: Vec<Stage> = module.functions.iter().map(|function| function.stage()).collect();
    assert_eq!(stages, [Stage::Generic, Stage::Selected, Stage::Allocated, Stage::Lowered]);
    for function in &module.functions {
        assert_eq!(verify(function, Processor::GFX900.into()), []);
    }
}

#[test]
fn ordinary_variations_change_nothing() {
    let plain = function("$sgpr4 = S_MOV_B32 %stack.0\nS_ENDPGM 0");
    let variations = [
        plain.replace('\n', "\r\n"),
        format!("\u{feff}# RUN: llc %s\n\n{plain}"),
        plain.replace("    ", "\t").replace("  bb", "\tbb"),
        plain.replace("%stack.0", "%stack.0 ; CHECK: a, b"),
        plain.replace("---\n", "").replace("...\n", ""),
    ];
    for text in variations {
        assert_eq!(print(&parse(&text).unwrap()), print(&parse(&plain).unwrap()), "{text:?}");
    }
}

#[test]
fn errors_point_at_line_and_column() {
    for (body, expected) in [
        ("$sgpr4 = S_MOV_B32 %stack.3", "7:24: `%stack.3` is not declared under `stack:`"),
        ("S_BRANCH %bb.9", "7:14: there is no block `bb.9`"),
        ("S_NOP 0\n$sgpr4 S_MOV_B32 1", "8:12: expected `=`, found `S_MOV_B32`"),
        ("%0:vgpr_33 = COPY $vgpr0", "7:8: unknown register class `vgpr_33`"),
        ("S_NOP 0 1", "7:13: expected `,` or the end of the line, found `1`"),
    ] {
        assert_eq!(parse(&function(body)).unwrap_err().to_string(), expected);
    }
}

#[test]
fn an_unknown_opcode_rejects_only_its_function() {
    let text = function("V_FROBNICATE 1") + &function("S_ENDPGM 0").replace("name: f", "name: g");
    let parsed = parse_each(&text).unwrap();
    assert_eq!(parsed.module.functions[0].name, "g");
    assert!(matches!(&parsed.rejected[..], [(name, error)] if name == "f" && error.unsupported));
}

#[test]
fn the_verifier_reports_every_fault() {
    let body = "$vgpr0 = S_MOV_B32 1\n$sgpr4 = S_MOV_B64 1\n%1:vgpr_32 = COPY %0:vgpr_32\nS_ENDPGM 0\nS_NOP 0";
    let expected = ["wrong register file", "must be 64 bits wide", "nothing defines", "follows a terminator"];
    let found = faults(body);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    assert!(found.iter().zip(expected).all(|(found, expected)| found.contains(expected)), "{found:?}");
    assert!(faults("%0:_(s32) = G_CONSTANT i32 1\n%1:_(s64) = G_ADD %0, %0")[0].contains("types do not fit"));
}

#[test]
fn signatures_and_globals_are_read_from_ir() {
    let module = parse_ir(
        "%pair = type { i8, i64 }\n\
         @table = internal addrspace(4) constant { i16, ptr } { i16 258, ptr @k }, align 8\n\
         define amdgpu_kernel void @k(i8 zeroext %a,\n ptr addrspace(4) byref(%pair) %b, i32 range(i32 1, 9) %c) #0 {\n ret void\n}\n\
         attributes #0 = { noinline \"amdgpu-num-vgpr\"=\"16\" }\n",
    )
    .unwrap();
    let (name, signature) = &module.declarations[0];
    assert_eq!((name.as_str(), signature.convention), ("k", Convention::Kernel));
    assert_eq!(signature.kernarg_layout(), (vec![0, 8, 24], 28));
    assert_eq!((signature.params[2].range, &signature.params[0].ty), (Some((1, 9)), &IrType::Int(8)));
    assert_eq!(signature.attribute("amdgpu-num-vgpr"), Some("16"));
    let contents = module.globals[0].initializer.as_ref().unwrap();
    assert_eq!((&contents.bytes[..], &contents.pointers[..]), (&[2, 1][..], &[(8, "k".to_owned())][..]));
    assert_eq!(module.globals[0].linkage, Linkage::Internal);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_parses_or_points_into_the_file(start in 0..FORMS.len(), length in 0..12usize, insert in "[ -~é]{0,3}") {
        let text = format!("{}{insert}{}", &FORMS[..start], &FORMS[(start + length).min(FORMS.len())..]);
        match parse(&text) {
            Ok(module) => prop_assert!(print(&module).contains("body:")),
            Err(error) => prop_assert!((1..=text.lines().count() as u32).contains(&error.line), "{error}"),
        }
    }
}

#[test]
fn a_run_of_registers_may_be_named_by_all_its_halves() {
    use lanefuzz_mir::SubReg;
    assert_eq!(SubReg::from_name("sub4_lo16_sub4_hi16_sub5_lo16_sub5_hi16"), Some(SubReg::new(4, 2)));
    assert_eq!(SubReg::from_name("lo16_hi16_sub1_lo16_sub1_hi16"), Some(SubReg::new(0, 2)));
    assert_eq!(SubReg::from_name("sub4_lo16_sub5_hi16"), None);
}

#[test]
fn metadata_goes_with_the_ir_section_and_a_register_that_is_only_debugged_keeps_its_class() {
    let body = function("DBG_VALUE %1:vreg_64, $noreg, !0, !DIExpression()\nINLINEASM &\"\", 1, !0\nS_ENDPGM 0");
    let mut module = parse(&format!("--- |\n  define void @f() {{ ret void }}\n  !0 = !{{}}\n...\n{body}")).unwrap();
    assert!(print(&module).contains("{ id: 1, class: vreg_64 }"), "{}", print(&module));
    module.ir = None;
    assert!(!print(&module).contains('!'), "{}", print(&module));
}
