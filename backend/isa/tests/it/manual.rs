//! Keeps docs/instructions.md equal to the table. `UPDATE_SNAPSHOTS=1` rewrites it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use lanefuzz_isa::{Encoding, Flag, Op, Processor};

const INTRODUCTION: &str = "# Instructions

These are the operations of the opcode table, under their names in LLVM's MIR. The encoder, the decoder and the MIR
parser know each of them, in the forms listed, on the processors listed and their siblings. [simulator.md](simulator.md) says
what the simulator declines.

The page is generated from `backend/isa/table`: run `UPDATE_SNAPSHOTS=1 cargo test -p lanefuzz-isa` after changing a row.
[extending.md](extending.md) says how to add one.
";

fn group(op: Op) -> &'static str {
    match op.opcodes().next().unwrap().encoding() {
        Encoding::Vopd => "Dual issue",
        encoding if encoding.is_scalar_alu() => "Scalar arithmetic and control",
        encoding if encoding.is_vector_alu() && op.is(Flag::Compare) => "Vector compares",
        encoding if encoding.is_vector_alu() && op.unit() == lanefuzz_isa::Unit::Matrix => "Matrix",
        encoding if encoding.is_vector_alu() => "Vector arithmetic",
        Encoding::Ds => "LDS",
        _ => "Memory",
    }
}

fn processors(op: Op) -> String {
    let names: Vec<&str> = Processor::distinct()
        .filter(|&processor| op.is_on(processor))
        .map(|processor| &processor.name()[3..])
        .collect();
    if names.len() == Processor::distinct().count() { "all".to_owned() } else { names.join(" ") }
}

fn forms(op: Op) -> String {
    let suffixes: Vec<String> = op.opcodes().map(|opcode| opcode.form.to_string()).collect();
    let words: BTreeSet<&str> = suffixes.iter().flat_map(|suffixes| suffixes.split('_').skip(1)).collect();
    Vec::from_iter(words).join(" ")
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let mut all = Op::ALL.to_vec();
    all.sort_by_key(|&op| (group(op), op.name()));
    for ops in all.chunk_by(|&one, &next| group(one) == group(next)) {
        writeln!(page, "\n## {}\n\n| Operation | Suffixes | Processors (gfx) |\n|---|---|---|", group(ops[0])).unwrap();
        for &op in ops {
            writeln!(page, "| `{}` | {} | {} |", op.name(), forms(op), processors(op)).unwrap();
        }
    }
    page
}

#[test]
fn the_list_of_instructions_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/instructions.md");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(page().lines()), "run this test with UPDATE_SNAPSHOTS=1");
}
