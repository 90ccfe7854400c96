//! Each generic operation at many types, with uniform and divergent sources, against the reference interpreter.

use lanefuzz_codegen::{Strategy, compile};
use lanefuzz_harness::{CheckOptions, Compiler, Language, Source};

const INTEGERS: &[&str] = &["s1", "s7", "s16", "s32", "s40", "s64", "<3 x s8>", "<2 x s64>"];
const SCALARS: &[&str] = &["s1", "s7", "s16", "s32", "s40", "s64"];
const FLOATS: &[&str] = &["s16", "s32", "s64"];
const WHOLE_BYTES: &[&str] = &["s16", "s32", "s64", "<2 x s16>"];
const VECTORS: &[&str] = &["<4 x s8>", "<4 x s16>", "<4 x s24>", "<6 x s32>", "<4 x s64>"];

/// Operations, the types `T` to try each at, and the code from `%a`, `%b` and `%c` to `%r`, which are all of type `T`.
/// `E` is the type of an element, `%small` is from 0 to 3, and `%flag` is a boolean.
const CASES: &[(&str, &[&str], &str)] = &[
    ("ADD SUB MUL UMULH SMULH UMIN UMAX SMIN SMAX", INTEGERS, "%r:_(T) = OP %a, %b"),
    ("ABS CTPOP CTLZ CTTZ BITREVERSE", INTEGERS, "%r:_(T) = OP %a"),
    ("UDIV UREM SDIV SREM", &["s7", "s32", "s40", "s64", "<2 x s16>"], "%r:_(T) = OP %a, %b"),
    (
        "UDIV SREM",
        &["s64"],
        "%by:_(s6) = G_TRUNC %c; %far:_(s32) = G_ZEXT %by; %less:_(T) = G_ASHR %b, %far; %r:_(T) = OP %a, %less",
    ),
    ("SHL LSHR ASHR", &["s7", "s32", "s40", "s64"], "%r:_(T) = OP %a, %small"),
    ("SHL LSHR ASHR", &["s128"], "%by:_(s7) = G_TRUNC %c; %far:_(s32) = G_ZEXT %by; %r:_(T) = OP %a, %far"),
    ("UADDSAT USUBSAT SADDSAT SSUBSAT", &["s7", "s32", "s40", "s64", "<2 x s16>"], "%r:_(T) = OP %a, %b"),
    (
        "SADDO SSUBO UMULO SMULO",
        &["s7", "s32", "s64"],
        "%sum:_(T), %over:_(s1) = OP %a, %b; %r:_(T) = G_SELECT %over, %c, %sum",
    ),
    ("UMIN SMAX", &["s72", "s128"], "%r:_(T) = OP %a, %b"),
    ("UBFX SBFX", &["s32", "s40", "s64"], "%r:_(T) = OP %a, %small(s32), %small"),
    ("BSWAP", WHOLE_BYTES, "%r:_(T) = OP %a"),
    ("ROTL ROTR", WHOLE_BYTES, "%r:_(T) = OP %a, %b"),
    ("FSHL FSHR", WHOLE_BYTES, "%r:_(T) = OP %a, %b, %c"),
    ("UADDE USUBE", SCALARS, "%sum:_(T), %carry:_(s1) = OP %a, %b, %flag; %r:_(T) = G_SELECT %carry, %sum, %c"),
    ("ICMP", SCALARS, "%less:_(s1) = OP intpred(slt), %a, %b; %r:_(T) = G_SELECT %less, %a, %c"),
    ("FCMP", FLOATS, "%more:_(s1) = OP floatpred(uge), %a, %b; %r:_(T) = G_SELECT %more, %a, %c"),
    (
        "EXTRACT_VECTOR_ELT",
        VECTORS,
        "%element:_(E) = OP %a, %small; %r:_(T) = G_INSERT_VECTOR_ELT %c, %element, %small",
    ),
    ("FADD FSUB FMUL FDIV FCOPYSIGN", FLOATS, "%r:_(T) = OP %a, %b"),
    ("FMINNUM FMAXNUM FMINIMUM FMAXIMUM", FLOATS, "%r:_(T) = OP %a, %b"),
    ("FMA", FLOATS, "%r:_(T) = OP %a, %b, %c"),
    (
        "FNEG FABS FFLOOR FCEIL FRINT INTRINSIC_TRUNC INTRINSIC_ROUND FSQRT FCANONICALIZE SITOFP UITOFP FPTOSI FPTOUI",
        FLOATS,
        "%r:_(T) = OP %a",
    ),
];

/// A function that runs `code` on `%a`, `%b` and `%c` from these register files. The other sources come with `%b`.
fn function(name: &str, ty: &str, code: &str, files: [&str; 3]) -> String {
    let numbers: Vec<u32> = ty.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
    let bits: u32 = numbers.iter().product();
    let (dwords, mut lines) = (bits.div_ceil(32), Vec::new());
    let list = |count: u32, item: &dyn Fn(u32) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    for ((value, file), first) in ["a", "b", "c"].into_iter().zip(files).zip([4, 12, 20]) {
        // One word more than is needed makes every value the truncation of a merge.
        lines.extend((0..=dwords).map(|word| format!("%{value}{word}:_(s32) = COPY ${file}{}", first + word % 8)));
        lines.push(format!(
            "%{value}wide:_(s{}) = G_MERGE_VALUES {}",
            32 * dwords + 32,
            list(dwords + 1, &|word| format!("%{value}{word}"))
        ));
        lines.push(format!("%{value}bits:_(s{bits}) = G_TRUNC %{value}wide"));
        lines.push(format!("%{value}:_({ty}) = {} %{value}bits", if numbers.len() > 1 { "G_BITCAST" } else { "COPY" }));
    }
    lines.extend(
        ["%two:_(s2) = G_TRUNC %b0", "%small:_(s32) = G_ZEXT %two", "%flag:_(s1) = G_TRUNC %b1"].map(String::from),
    );
    lines.extend(
        code.replace("(T)", &format!("({ty})"))
            .replace("(E)", &format!("(s{})", numbers[numbers.len() - 1]))
            .split("; ")
            .map(String::from),
    );
    lines.push(format!("%rbits:_(s{bits}) = {} %r", if numbers.len() > 1 { "G_BITCAST" } else { "COPY" }));
    lines.push(format!("%rwide:_(s{}) = G_ZEXT %rbits", 32 * dwords + 32));
    lines.push(format!("{} = G_UNMERGE_VALUES %rwide", list(dwords + 1, &|word| format!("%r{word}:_(s32)"))));
    lines.extend((0..dwords).map(|word| format!("$vgpr{word} = COPY %r{word}")));
    lines.push(format!("SI_RETURN {}", list(dwords, &|word| format!("implicit $vgpr{word}"))));
    format!("---\nname: {name}\nbody: |\n  bb.0:\n    {}\n...\n", lines.join("\n    "))
}

#[test]
fn every_operation_agrees_with_the_reference() {
    let mut text = String::new();
    for (operation, types, code) in
        CASES.iter().flat_map(|&(operations, types, code)| operations.split(' ').map(move |one| (one, types, code)))
    {
        for (ty, files) in
            types.iter().flat_map(|ty| [["sgpr"; 3], ["vgpr"; 3], ["vgpr", "sgpr", "sgpr"]].map(|files| (ty, files)))
        {
            let name = format!("{operation}_{}_{}_{}", ty.replace(['<', ' ', '>'], ""), files.join("_"), text.len());
            text += &function(&name, ty, &code.replace("OP", &format!("G_{operation}")), files);
        }
    }
    for target in ["gfx900", "gfx1200"] {
        let mut options = CheckOptions::new(Compiler::Builtin(None));
        (options.target, options.flags) = (target.parse().ok(), Some(vec!["default".to_owned()]));
        options.inputs.count = 12;
        let reports = lanefuzz_harness::check(&Source::new("operations.mir", Language::Mir, &text), &options).unwrap();
        let failed = reports.iter().filter(|report| report.finding().is_some() || !report.was_compared());
        let failed: Vec<_> = failed.map(|report| format!("{}: {:?}", report.name, report.runs[0].verdict)).collect();
        assert!(!reports.is_empty() && failed.is_empty(), "on {target}:\n{}", failed.join("\n"));
    }
}

/// The reference has no value for these, so the code is compared with what llc-22 emits.
#[test]
fn intrinsics_that_read_the_environment_become_llvms_instructions() {
    let text = r#"
--- |
  define void @f() { ret void }
  !0 = !{!"answer"}
...
---
name: f
machineFunctionInfo:
  ldsSize: 260
body: |
  bb.0:
    %0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.reloc.constant), !0
    %1:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.groupstaticsize)
    %2:_(p2) = G_CONSTANT i32 0
    %3:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.ds.ordered.add), %2, %0, 0, 0, 0, 16777217, -1, -1
    %4:_(p0) = G_INTRINSIC intrinsic(@llvm.returnaddress), 0
    $vgpr0 = COPY %1
    $vgpr1 = COPY %3
    $vgpr2_vgpr3 = COPY %4
    SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2_vgpr3
...
"#;
    let assembly = compile(&lanefuzz_mir::parse(text).unwrap(), "gfx1030".parse().unwrap(), &Strategy::default())
        .unwrap()
        .assembly();
    for expected in
        ["answer@abs32@lo", "v0, 0x104", "s_mov_b32 m0, 0", "ds_ordered_count v1, v4 offset:772 gds", ", s[30:31]"]
    {
        assert!(assembly.contains(expected), "no `{expected}` in\n{assembly}");
    }
}
