//! Compares the timing model with llvm-mca on the straight-line blocks of the test kernels.

mod support;

use std::path::{Path, PathBuf};

use lanefuzz_isa::{Flag, Inst, Target};
use lanefuzz_machine::{Program, Timing};

const TARGETS: [&str; 5] = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"];
const SHORTEST_BLOCK: usize = 8;
const BLOCKS_PER_KERNEL: usize = 4;

fn kernels(folder: &Path) -> Vec<PathBuf> {
    let files = ["spills", "instructions"].into_iter().flat_map(|group| folder.join(group).read_dir().unwrap());
    let mut files: Vec<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// The first runs of instructions between those that change the flow of control.
fn blocks(source: &Path, folder: &Path, target: Target) -> Vec<Vec<Inst>> {
    let (processor, include) = (format!("-mcpu={}", target.processor), format!("-I{}", folder.display()));
    let arguments = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-w", "-c", &processor, &include, "-xc"];
    let program =
        Program::load(&support::tool("clang-22", &arguments, &std::fs::read(source).unwrap()).unwrap()).unwrap();
    let functions = program.symbols().iter().filter(|symbol| symbol.is_function);
    let code: Vec<Inst> =
        functions.flat_map(|function| program.instructions(function, target.wave)).map(|(_, inst)| inst).collect();
    let is_control =
        |inst: &Inst| [Flag::Branch, Flag::Call, Flag::NoFallthrough].into_iter().any(|flag| inst.opcode.is(flag));
    code.split(is_control)
        .filter(|block| block.len() >= SHORTEST_BLOCK)
        .take(BLOCKS_PER_KERNEL)
        .map(<[Inst]>::to_vec)
        .collect()
}

/// Nothing if llvm-mca crashes, as it does on some blocks.
fn cycles_by_mca(block: &[Inst], target: Target) -> Option<f64> {
    let text: String = block.iter().map(|inst| inst.display(target).to_string() + "\n").collect();
    let processor = format!("-mcpu={}", target.processor);
    let arguments = ["-mtriple=amdgcn-amd-amdhsa", &processor, "-iterations=1", "-all-views=false", "-summary-view"];
    let report = String::from_utf8(support::tool("llvm-mca-22", &arguments, text.as_bytes()).ok()?).unwrap();
    report.lines().find_map(|line| line.strip_prefix("Total Cycles:")?.trim().parse().ok())
}

fn compare(target: Target, folder: &Path) {
    let named = kernels(folder)
        .into_iter()
        .flat_map(|source| blocks(&source, folder, target).into_iter().map(move |block| (source.clone(), block)));
    let named: Vec<(PathBuf, Vec<Inst>)> = named.collect();
    let measured = named.iter().filter_map(|(source, block)| Some((source, block, cycles_by_mca(block, target)?)));
    let (sources, blocks, theirs): (Vec<_>, Vec<_>, Vec<f64>) = measured.collect();
    println!("{target}: llvm-mca crashed on {} of {} blocks", named.len() - blocks.len(), named.len());
    let ours: Vec<f64> = blocks.iter().map(|block| Timing::of_block(block, target).cycles as f64).collect();
    let difference = |index: usize| 100.0 * (ours[index] / theirs[index] - 1.0).abs();
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_by(|&a, &b| difference(a).total_cmp(&difference(b)));
    let [median, ninth, worst] = [50, 90, 100].map(|percent| order[(order.len() - 1) * percent / 100]);
    let within = order.partition_point(|&index| difference(index) <= 15.0);
    println!(
        "  {} blocks, {within} within 15%; difference at the median {:.1}%, at the 90th percentile {:.1}%",
        blocks.len(),
        difference(median),
        difference(ninth)
    );
    println!(
        "  worst: {} cycles against llvm-mca's {}, in {}",
        ours[worst],
        theirs[worst],
        sources[worst].file_name().unwrap().display()
    );
    blocks[worst].iter().take(SHORTEST_BLOCK * 2).for_each(|inst| println!("    {}", inst.display(target)));
}

fn main() {
    if support::is_benchmarking() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/kernels");
        TARGETS.into_iter().for_each(|target| compare(target.parse().unwrap(), &folder));
    }
}
