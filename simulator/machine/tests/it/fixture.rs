//! Makes a kernel from a few lines of assembly, and runs it.

use std::process::Command;

use lanefuzz_isa::{Generation, Target, WaveSize};
use lanefuzz_machine::{Error, Host, Machine, NoHost, Options, Outcome, Program};
use lanefuzz_wave::{Dispatch, Memory};

pub(crate) const BUFFER: u64 = 0x1000_0000;
const BUFFER_BYTES: usize = 1024;

/// Runs one of LLVM's tools on a file with these contents. Without the tool a test is skipped, except in CI.
pub(crate) fn tool(name: &str, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let (from, to) = (folder.path().join("input"), folder.path().join("output"));
    std::fs::write(&from, input).unwrap();
    let output = match Command::new(name).args(arguments).arg(&from).arg("-o").arg(&to).output() {
        Err(_) if !lanefuzz_testing::has(&[name]) => return None,
        output => output.unwrap(),
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(std::fs::read(to).unwrap())
}

/// Assembles text in which `;` separates instructions.
pub(crate) fn assemble(target: Target, text: &str) -> Option<Vec<u8>> {
    let wave = if target.wave == WaveSize::W32 { "-mattr=+wavefrontsize32" } else { "-mattr=+wavefrontsize64" };
    let arguments = ["-triple=amdgcn-amd-amdhsa", "-filetype=obj", &format!("-mcpu={}", target.processor), wave];
    tool("llvm-mc-22", &arguments, text.replace(';', "\n").as_bytes())
}

/// A kernel `k` with 64 bytes of scratch a lane, 256 of LDS, 48 VGPRs, and these further directives.
///
/// Its body starts with the buffer's address in `s[4:5]`, the lane's number in `v0`, four times that in `v1`, and
/// scratch set up for either mode. A function `f` starts at the label `f:`, if the body has one.
pub(crate) fn kernel(target: Target, body: &str, directives: &str) -> Option<Vec<u8>> {
    let processor = target.processor;
    let (setup, scratch) = match processor.generation() {
        _ if processor.has_architected_flat_scratch() => {
            ("s_load_dwordx2 s[4:5], s[0:1], 0", ".amdhsa_enable_private_segment 1")
        }
        generation => (
            if generation == Generation::Gfx8 {
                "s_add_u32 s6, s6, s9; s_lshr_b32 flat_scratch_hi, s6, 8; s_mov_b32 flat_scratch_lo, s7
                 s_add_u32 s0, s0, s9; s_addc_u32 s1, s1, 0; s_load_dwordx2 s[4:5], s[4:5], 0"
            } else if generation == Generation::Gfx9 {
                "s_add_u32 flat_scratch_lo, s6, s9; s_addc_u32 flat_scratch_hi, s7, 0
                 s_add_u32 s0, s0, s9; s_addc_u32 s1, s1, 0; s_load_dwordx2 s[4:5], s[4:5], 0"
            } else {
                "s_add_u32 s0, s0, s9; s_addc_u32 s1, s1, 0; s_load_dwordx2 s[4:5], s[4:5], 0"
            },
            ".amdhsa_user_sgpr_private_segment_buffer 1; .amdhsa_user_sgpr_flat_scratch_init 1
             .amdhsa_system_sgpr_private_segment_wavefront_offset 1",
        ),
    };
    let wait = if processor.generation() >= Generation::Gfx12 { "s_wait_kmcnt 0" } else { "s_waitcnt lgkmcnt(0)" };
    let needs_offset = processor.has_unified_agprs() && !directives.contains("accum_offset");
    let accumulators = if needs_offset { ".amdhsa_accum_offset 44" } else { "" };
    let vgprs = if directives.contains("next_free_vgpr") { "" } else { ".amdhsa_next_free_vgpr 48" };
    let (body, function) = body.split_once("f:").unwrap_or((body, "s_endpgm"));
    let text = format!(
        ".text; .globl k; .p2align 8; .type k,@function; k: {setup}; v_lshlrev_b32 v1, 2, v0; {wait}; {body}; s_endpgm
         .globl f; .protected f; .type f,@function; f: {function}
         .rodata; .p2align 6; .amdhsa_kernel k; {vgprs}; .amdhsa_next_free_sgpr 42; {accumulators}
         .amdhsa_user_sgpr_kernarg_segment_ptr 1; .amdhsa_private_segment_fixed_size 64
         .amdhsa_group_segment_fixed_size 256; {scratch}; {directives}; .end_amdhsa_kernel"
    );
    assemble(target, &text)
}

pub(crate) struct Run {
    pub(crate) ending: Result<Outcome, Error>,
    pub(crate) memory: Memory,
    pub(crate) machine: Machine,
}

impl Run {
    /// How the run ended, in words.
    pub(crate) fn verdict(&self) -> String {
        match &self.ending {
            Ok(Outcome::Fault(fault)) => format!("{}: {fault}", fault.kind.name()),
            Ok(_) => "clean".to_owned(),
            Err(error) => format!("error: {error}"),
        }
    }

    pub(crate) fn word(&mut self, index: u64) -> u32 {
        self.memory.read(BUFFER + 4 * index, 4).unwrap().get().unwrap()
    }
}

/// Runs `k` as one workgroup of `waves` waves, on a buffer of zeros.
pub(crate) fn launch(object: &[u8], waves: u32, options: &Options<'_>, host: &mut dyn Host) -> Run {
    let program = Program::load(object).unwrap();
    let (kernel, mut memory, mut machine) = (&program.kernels()[0], Memory::strict(), Machine::new());
    memory.map(BUFFER, &[0; BUFFER_BYTES], true);
    let shape = [waves * kernel.target.wave.lanes(), 1, 1];
    let dispatch = Dispatch::new(shape, shape, BUFFER.to_le_bytes().to_vec());
    Run { ending: machine.dispatch(&program, kernel, &dispatch, &mut memory, options, host), memory, machine }
}

/// Runs a body as one wave, with every check on.
pub(crate) fn run(target: &str, body: &str) -> Option<Run> {
    Some(launch(&kernel(target.parse().unwrap(), body, "")?, 1, &Options::default(), &mut NoHost))
}
