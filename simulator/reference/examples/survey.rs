//! Runs the MIR that llc prints after every machine pass, and compares the results with the host's.
//!
//! Usage, from the repository's root: `survey RELEASE PROCESSOR KERNEL.c..`. It prints the passes whose MIR does not
//! parse or does not give the host's results, then the counts.

use lanefuzz_isa::Target;
use lanefuzz_reference::{ExternalCall, Host, Interpreter, Marker, Placement, Program};
use lanefuzz_wave::{Dispatch, Memory, Wave};
use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

const THREADS: u32 = 96;
const IN_BYTES: u64 = 4096 * 4;
const BUFFERS: [u64; 2] = [0x1000_0000, 0x2000_0000];
/// Parts of the names of passes that only compute facts for others.
const ANALYSES: [&str; 14] = [
    "domtree",
    "-loops",
    "block-freq",
    "slotindexes",
    "liveintervals",
    "livestacks",
    "virtregmap",
    "liveregmatrix",
    "edge-bundles",
    "spill-code-placement",
    "remark-emitter",
    "machine-cycles",
    "-aa",
    "resource-usage",
];

struct NoHost;

impl Host for NoHost {
    fn marker(&mut self, _: &Marker, _: &mut Wave) {}

    fn call_external(&mut self, _: &ExternalCall, _: &mut Wave) {}
}

fn run(program: &str, arguments: &[&str], input: &[u8]) -> Output {
    let piped = Stdio::piped;
    let mut child =
        Command::new(program).args(arguments).stdin(piped()).stdout(piped()).stderr(piped()).spawn().expect(program);
    child.stdin.take().expect("it is piped").write_all(input).expect("it reads all its input first");
    child.wait_with_output().expect(program)
}

/// Each machine pass as `-stop-after` names it.
fn passes(llc: &str, processor: &str) -> Vec<String> {
    let listing =
        run(llc, &["-mtriple=amdgcn-amd-amdhsa", processor, "-O2", "-debug-pass=Arguments", "-filetype=null"], &[])
            .stderr;
    let listing = String::from_utf8_lossy(&listing);
    let names: Vec<&str> = listing.lines().max_by_key(|line| line.len()).unwrap_or_default().split(" -").collect();
    let instance = |position: usize| names[..position].iter().filter(|name| **name == names[position]).count();
    let is_transform =
        |&position: &usize| names[position] != "aa" && !ANALYSES.iter().any(|part| names[position].contains(part));
    let first = names.iter().position(|&name| name == "amdgpu-isel").expect("llc selects instructions");
    (first..names.len())
        .filter(is_transform)
        .map(|position| format!("{},{}", names[position], instance(position)))
        .collect()
}

fn interpret(text: &str, (target, release): (Target, u32), input: &[u8], expected: &[u8]) -> Result<(), String> {
    let module = lanefuzz_mir::parse(text).map_err(|error| format!("DOES NOT PARSE: {}", error.message))?;
    let program = Program::new(Arc::new(module), target, target.processor.default_scratch_mode(), release);
    let dispatch = Dispatch::new(
        [THREADS, 1, 1],
        [THREADS, 1, 1],
        BUFFERS.iter().flat_map(|address| address.to_le_bytes()).collect(),
    );
    let mut memory = Memory::first_touch(0);
    memory.map(BUFFERS[0], input, false);
    memory.map(BUFFERS[1], &vec![0; expected.len()], true);
    dispatch.write(&mut memory, 5);
    let mut interpreter = Interpreter::new();
    interpreter.set_step_limit(100 * Interpreter::STEP_LIMIT);
    let ended = interpreter.dispatch((&program, "k"), &dispatch, &Placement::default(), &mut memory, &mut NoHost);
    ended.map_err(|stop| stop.to_string())?;
    let is_right = (BUFFERS[1]..)
        .zip(expected)
        .all(|(address, &byte)| memory.peek(address).is_some_and(|found| (found.bits, found.undefined) == (byte, 0)));
    if is_right { Ok(()) } else { Err("other results".to_owned()) }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [release, processor, kernels @ ..] = &arguments[..] else {
        return eprintln!("usage: survey RELEASE PROCESSOR KERNEL.c..");
    };
    let setting = (processor.parse().expect("a processor"), release.parse().expect("a release"));
    let (clang, llc, processor) = (format!("clang-{release}"), format!("llc-{release}"), format!("-mcpu={processor}"));
    let input: Vec<u8> =
        (0..IN_BYTES).step_by(4).flat_map(|address| Memory::seeded_dword(1, address).to_le_bytes()).collect();
    let host = std::env::temp_dir().join(format!("lanefuzz-survey-{}", std::process::id())).display().to_string();
    let (passes, mut failures) = (passes(&llc, &processor), BTreeMap::<&str, Vec<String>>::new());
    for kernel in kernels {
        let compile = |flags: &[&str]| {
            run(&clang, &[&["-O2", "-w", "-ffp-contract=off", "-Itests/kernels", kernel], flags].concat(), &[]).stdout
        };
        compile(&["-o", &host, "-lm"]);
        let (expected, ir) = (
            run(&host, &[], &input).stdout,
            compile(&["--target=amdgcn-amd-amdhsa", "-nogpulib", "-S", "-emit-llvm", "-o", "-"]),
        );
        let mut last: (Vec<u8>, Result<(), String>) = (Vec::new(), Err("llc printed nothing".to_owned()));
        for pass in &passes {
            let text = run(&llc, &[&processor, "-O2", &format!("-stop-after={pass}")], &ir).stdout;
            if text != last.0 {
                last = (text.clone(), interpret(&String::from_utf8_lossy(&text), setting, &input, &expected));
            }
            if let Err(why) = &last.1 {
                failures.entry(pass).or_default().push(format!("{kernel}: {why}"));
            }
        }
    }
    std::fs::remove_file(&host).expect("a kernel was compiled for the host");
    failures
        .iter()
        .for_each(|(pass, failures)| println!("{pass}: {} kernels, such as {}", failures.len(), failures[0]));
    let (total, failed) = (passes.len() * kernels.len(), failures.values().map(Vec::len).sum::<usize>());
    let unparsed = failures.values().flatten().filter(|failure| failure.contains("DOES NOT PARSE")).count();
    println!("{} of {total} parse, and {} give the host's results", total - unparsed, total - failed);
}
