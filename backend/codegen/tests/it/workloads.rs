//! The C kernels that stress spills and frames: as LLVM's selected MIR, with the host's answer.

use super::llvm;
use lanefuzz_isa::Target;
use lanefuzz_machine::{Machine, NoHost, Options, Outcome, Program};
use lanefuzz_wave::{Dispatch, Memory};
use std::path::Path;
use std::process::Command;

const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/kernels");
const THREADS: u32 = 96;
const INPUT_BYTES: u32 = 16384;
const BUFFERS: [u64; 2] = [0x10_0000, 0x20_0000];

pub(crate) struct Workload {
    pub(crate) name: String,
    ir: String,
    input: Vec<u8>,
    expected: Vec<u8>,
}

impl Workload {
    pub(crate) fn all() -> Vec<Workload> {
        let mut sources: Vec<_> =
            std::fs::read_dir(Path::new(KERNELS).join("spills")).unwrap().map(|entry| entry.unwrap().path()).collect();
        sources.sort();
        sources.iter().map(|source| Workload::new(source)).collect()
    }

    fn new(source: &Path) -> Workload {
        let folder = tempfile::tempdir().unwrap();
        let [host, ir, input_file] = ["host", "kernel.ll", "input"].map(|name| folder.path().join(name));
        let clang = |output: &Path, flags: &[&str]| {
            let mut clang = Command::new("clang-22");
            clang.args(["-O2", "-w", "-ffp-contract=off", "-I", KERNELS]).arg(source).args(flags).arg("-o").arg(output);
            assert!(clang.status().unwrap().success(), "clang cannot compile {}", source.display());
        };
        clang(&host, &["-lm"]);
        clang(&ir, &["--target=amdgcn-amd-amdhsa", "-nogpulib", "-S", "-emit-llvm"]);
        let input: Vec<u8> = (0..INPUT_BYTES)
            .step_by(4)
            .flat_map(|offset| Memory::seeded_dword(1, offset.into()).to_le_bytes())
            .collect();
        std::fs::write(&input_file, &input).unwrap();
        let expected = Command::new(host).stdin(std::fs::File::open(input_file).unwrap()).output().unwrap().stdout;
        let name = source.file_stem().unwrap().to_string_lossy().into_owned();
        Workload { name, ir: std::fs::read_to_string(ir).unwrap(), input, expected }
    }

    /// What llc has after instruction selection, when every function has these `attributes` too.
    pub(crate) fn selected_mir(&self, target: Target, attributes: &str) -> String {
        let extend = |line: &str| match line.strip_suffix('}') {
            Some(start) if line.starts_with("attributes #") => format!("{start}{attributes} }}\n"),
            _ => format!("{line}\n"),
        };
        let ir: String = self.ir.lines().map(extend).collect();
        String::from_utf8(llvm::llc(target, &["-O2", "-stop-after=finalize-isel"], ir.as_bytes()).unwrap()).unwrap()
    }

    /// Runs the kernel, and says what went wrong unless it leaves the host's answer.
    pub(crate) fn run(&self, machine: &mut Machine, program: &Program, options: &Options<'_>) -> Result<(), String> {
        let mut memory = Memory::strict();
        memory.map(BUFFERS[0], &self.input, false);
        memory.map(BUFFERS[1], &vec![0; self.expected.len()], true);
        let dispatch = Dispatch::new([THREADS, 1, 1], [THREADS, 1, 1], BUFFERS.map(u64::to_le_bytes).concat());
        match machine.dispatch(program, &program.kernels()[0], &dispatch, &mut memory, options, &mut NoHost) {
            Ok(Outcome::Fault(fault)) => Err(fault.to_string()),
            Err(error) => Err(error.to_string()),
            Ok(_) if memory.buffer(BUFFERS[1]) == Some(&self.expected) => Ok(()),
            Ok(_) => Err("the output is not the host's".to_owned()),
        }
    }
}
