//! The spellings of releases 22 and 23, each read and written as the other.

use crate::function;
use lanefuzz_isa::Processor;
use lanefuzz_mir::{Dialect, parse, print};

const OLD_SAMPLE: &str = "INLINEASM &\"\", 1 /* sideeffect attdialect */, 1245194 /* regdef:VGPR_32 */, def %0:vgpr_32";
const NEW_SAMPLE: &str = "INLINEASM &\"\", sideeffect attdialect, regdef:VGPR_32, def %0:vgpr_32
%1:_(i32) = G_CTLZ_ZERO_POISON %2:_(i32)";

fn dialect(sample: &str) -> Dialect {
    let mut dialect = Dialect::default();
    dialect.learn(&parse(sample).unwrap());
    dialect
}

/// The instructions of `body`, as the compiler that printed `sample` reads them.
fn respelled(body: &str, sample: &str) -> Vec<String> {
    let mut module = parse(&function(body)).unwrap();
    dialect(&function(sample)).respell(&mut module, Processor::GFX900);
    print(&module)
        .split_once("bb.0:\n")
        .unwrap()
        .1
        .lines()
        .filter_map(|line| Some(line.strip_prefix("    ")?.to_owned()))
        .collect()
}

#[test]
fn inline_assembly_gets_the_compiler_s_own_flag_words() {
    let named = "INLINEASM &\"\", sideeffect mayload attdialect, regdef-ec:VGPR_32, def %0:vgpr_32, reguse tiedto:$0, %1, reguse:AV_64, %2";
    let numbered = "INLINEASM &\"\", 9, 1245195 /* regdef-ec:VGPR_32 */, def %0:vgpr_32, 2147483657, %1, 9, %2";
    assert_eq!(respelled(named, NEW_SAMPLE), [named]);
    assert_eq!(respelled(named, OLD_SAMPLE), [numbered]);
    assert_eq!(respelled(numbered, NEW_SAMPLE), [named.replace(":AV_64", "")]);

    let of_release_14 = "INLINEASM &\"\", 1, 1835018 /* regdef:VGPR_32 */, def %0:vgpr_32";
    assert_eq!(respelled(of_release_14, OLD_SAMPLE), [of_release_14.replace("1835018", "1245194")]);
}

#[test]
fn floats_are_typed_only_for_a_compiler_that_types_them() {
    let plain = "%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_FNEG %0\n%2:_(s32) = G_CTLZ_ZERO_UNDEF %1";
    let typed = [
        "%0:_(i32) = COPY $vgpr0",
        "%4:_(f32) = G_BITCAST %0",
        "%3:_(f32) = G_FNEG %4",
        "%1:_(i32) = G_BITCAST %3",
        "%2:_(i32) = G_CTLZ_ZERO_POISON %1",
    ];
    assert_eq!(respelled(plain, NEW_SAMPLE), typed);
    assert_eq!(respelled(&typed.join("\n"), NEW_SAMPLE), typed);

    let untyped = respelled(&typed.join("\n"), OLD_SAMPLE);
    assert_eq!([&untyped[1], &untyped[4]], ["%4:_(s32) = COPY %0", "%2:_(s32) = G_CTLZ_ZERO_UNDEF %1"]);
}

#[test]
fn arithmetic_on_bfloat_is_not_taken_for_half() {
    let error = parse(&function("%0:_(bf16) = G_FCONSTANT bfloat 1.5\n%1:_(bf16) = G_FADD %0, %0")).unwrap_err();
    assert!(error.unsupported && error.line == 8, "{error}");
}

#[test]
fn every_spelling_of_a_float_gives_its_bits() {
    for (literal, bits) in [
        ("float -inf", 0xff80_0000),
        ("float +qnan", 0x7fc0_0000),
        ("float +nan(0x1)", 0x7fc0_0001),
        ("float -snan(0x200001)", 0xffa0_0001),
        ("float 1.000000e-01", 0x3dcc_cccd),
        ("float 0x3FB99999A0000000", 0x3dcc_cccd),
        ("double f0x3FB99999A0000001", 0x3fb9_9999_a000_0001),
        ("half 3.332520e-01", 0x3555),
        ("bfloat 1.500000e+00", 0x3fc0),
    ] {
        let module = parse(&function(&format!("%0:_(s32) = G_FCONSTANT {literal}"))).unwrap();
        assert_eq!(module.functions[0].instrs().next().unwrap().operands[1].as_imm(), Some(bits), "{literal}");
    }
}

#[test]
fn an_older_compiler_gets_waits_as_numbers_and_no_newer_hints() {
    let body = "S_WAITCNT .Vmcnt_0_Expcnt_0_Lgkmcnt_0
S_WAITCNT .Lgkmcnt_0
CFI_INSTRUCTION llvm_vector_registers $sgpr33, $vgpr40, 2, 32
S_WAITCNT_DEPCTR .SaSdst_0";
    assert_eq!(respelled(body, OLD_SAMPLE), ["S_WAITCNT 0", "S_WAITCNT 49279", "S_WAITCNT_DEPCTR 65438"]);
    // Call frame information is printed only beside an IR section, which this function lacks.
    let waits: Vec<&str> = body.lines().filter(|line| line.starts_with("S_WAITCNT")).collect();
    assert_eq!(respelled(body, NEW_SAMPLE), waits);
}

#[test]
fn a_key_that_the_compiler_lacks_goes_unless_it_says_something() {
    let with_keys = |keys: &str| function("S_ENDPGM 0").replace("stack:", &format!("{keys}\nstack:"));
    let mut module = parse(&with_keys("legalized: false\nisSSA: true\nnewFlag: false\nmisspelt: true")).unwrap();
    assert!(dialect(&with_keys("legalized: true")).respell(&mut module, Processor::GFX900));
    let keys: Vec<&str> = module.functions[0].properties.0.iter().map(|(key, _)| key.as_str()).collect();
    assert_eq!(keys, ["legalized", "misspelt"]);
}
