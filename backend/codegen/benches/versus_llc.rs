//! Sets the greedy allocator beside llc-22, on the same selected MIR and at the same budgets.
//!
//! llc runs with its pre-allocation scheduler off. Both times include parsing the MIR; llc's start-up is taken off its.
//! Kernels that are named among the arguments are the only ones to run.

#[path = "../tests/it/llvm.rs"]
mod llvm;
#[path = "../tests/it/workloads.rs"]
mod workloads;

use lanefuzz_codegen::{Strategy, compile};
use lanefuzz_isa::Target;
use lanefuzz_machine::{Checks, Machine, Options, Program};
use std::time::Instant;
use workloads::Workload;

/// The VGPRs and the SGPRs of every function, as LLVM's attributes count them.
const BUDGETS: [(u32, u32); 2] = [(40, 48), (64, 96)];
const LLC_FLAGS: [&str; 4] = ["-x=mir", "-O2", "-start-after=finalize-isel", "-enable-misched=0"];

/// llc spills so much more in this kernel that it would hide how the others go.
const OUTLIER: &str = "uniform_state";
const NAMES: [&str; 4] = ["executed spill instructions", "cycles", "compile time", "spills without the outlier"];

/// Executed spill instructions, cycles and milliseconds.
type Figures = [f64; 3];

/// The result of `work`, and its least time of three in milliseconds.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let once = |_| {
        let start = Instant::now();
        (work(), 1e3 * start.elapsed().as_secs_f64())
    };
    (0..3).map(once).min_by(|left, right| left.1.total_cmp(&right.1)).unwrap()
}

fn measure(workload: &Workload, program: &Program, spills: impl Iterator<Item = u64>, milliseconds: f64) -> Figures {
    let (mut machine, mut options) = (Machine::new(), Options::default());
    (options.counts, options.timing, options.checks) = (true, true, Checks::NONE);
    workload.run(&mut machine, program, &options).unwrap_or_else(|error| panic!("{}: {error}", workload.name));
    [
        spills.map(|address| machine.counts().at(address).total()).sum::<u64>() as f64,
        machine.timing().cycles as f64,
        milliseconds,
    ]
}

fn ours(workload: &Workload, target: Target, mir: &str) -> Figures {
    let (compiled, milliseconds) =
        timed(|| compile(&lanefuzz_mir::parse(mir).unwrap(), target, &Strategy::default()).unwrap());
    let program = Program::load(&compiled.object).unwrap();
    let spills = compiled.functions.iter().flat_map(|function| {
        let start = program.symbol(&function.name).unwrap().address;
        function.paths.iter().filter(|(path, _)| path.is_spill()).map(move |&(_, offset)| start + u64::from(offset))
    });
    measure(workload, &program, spills, milliseconds)
}

/// llc marks its spills to memory with comments, and these kernels have no other use for the lane instructions.
fn llvms(workload: &Workload, target: Target, mir: &str) -> Figures {
    // In wave32, llc prints an implicit VCC as `$vcc_lo` but reads only `$vcc`.
    let mir = mir.replace("implicit $vcc_lo", "implicit $vcc");
    let (_, start_up) = timed(|| llvm::llc(target, &["-filetype=obj"], b"").unwrap());
    let (_, milliseconds) =
        timed(|| llvm::llc(target, &[&LLC_FLAGS[..], &["-filetype=obj"]].concat(), mir.as_bytes()).unwrap());
    let assembly = String::from_utf8(llvm::llc(target, &LLC_FLAGS, mir.as_bytes()).unwrap()).unwrap();
    let is_spill = |line: &str| {
        ["Folded Spill", "Folded Reload", "v_writelane", "v_readlane"].iter().any(|sign| line.contains(sign))
    };
    let label = |(number, line): (usize, &str)| {
        if is_spill(line) { format!("spill.{number}:\n{line}\n") } else { format!("{line}\n") }
    };
    let program =
        Program::load(&llvm::assemble(target, &assembly.lines().enumerate().map(label).collect::<String>()).unwrap())
            .unwrap();
    let spills =
        program.symbols().iter().filter(|symbol| symbol.name.starts_with("spill.")).map(|symbol| symbol.address);
    measure(workload, &program, spills, milliseconds - start_up)
}

fn main() {
    println!(
        "| kernel | target | VGPRs, SGPRs | spills | llc's | cycles | llc's | ms | llc's |\n|---|---|---|---|---|---|---|---|---|"
    );
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut workloads = Workload::all();
    workloads.retain(|workload| names.is_empty() || names.contains(&workload.name));
    let mut ratios = Vec::new();
    for target in ["gfx900", "gfx1100"].map(|name| name.parse().unwrap()) {
        for (workload, (vgprs, sgprs)) in workloads.iter().flat_map(|workload| BUDGETS.map(|budget| (workload, budget)))
        {
            let mir =
                workload.selected_mir(target, &format!(r#""amdgpu-num-vgpr"="{vgprs}" "amdgpu-num-sgpr"="{sgprs}""#));
            let (own, other) = (ours(workload, target, &mir), llvms(workload, target, &mir));
            let cells = [0, 1, 2].map(|figure| format!("{:.2$} | {:.2$}", own[figure], other[figure], figure / 2));
            println!("| {} | {target} | {vgprs}, {sgprs} | {} |", workload.name, cells.join(" | "));
            // One is added to the spills, so that a side with none has a ratio. A case with none on both sides has no
            // say.
            let spills = (own[0] + other[0] > 0.0).then(|| (own[0] + 1.0) / (other[0] + 1.0));
            let ordinary_spills = if workload.name == OUTLIER { None } else { spills };
            ratios.push([spills, Some(own[1] / other[1]), Some(own[2] / other[2]), ordinary_spills]);
        }
    }
    let worst = ratios.iter().filter_map(|ratios| ratios[1]).fold(0.0, f64::max);
    println!("cycles in the worst case: {worst:.2} times llc's");
    for (figure, name) in NAMES.into_iter().enumerate() {
        let logarithms: Vec<f64> = ratios.iter().filter_map(|ratios| ratios[figure]).map(f64::ln).collect();
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!("{name}: {mean:.3} times llc's, as the geometric mean of {} cases", logarithms.len());
    }
}
