//! What `run` tells the simulator about conventions, and how it prints a trace.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Inst, Processor, Reg, RegFile, RegSet, Target};
use lanefuzz_machine::{Host, Program, Symbol};
use lanefuzz_wave::{Wave, lanes_of};

/// Which registers global functions are taken to preserve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Abi {
    convention: Option<Convention>,
    release: Option<u32>,
}

impl FromStr for Abi {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (convention, release) = match text {
            "none" => (None, "common"),
            "gfx" => (Some(Convention::Gfx), "common"),
            _ => text
                .strip_prefix("gfx-")
                .map_or((Some(Convention::C), text), |release| (Some(Convention::Gfx), release)),
        };
        let number =
            || release.trim_start_matches("llvm").trim_start_matches('-').parse().ok().filter(|&release| release >= 13);
        let release = if release == "common" {
            None
        } else {
            Some(number().ok_or("expected common, none or an LLVM release from 13, as in 22 or gfx-22")?)
        };
        Ok(Self { convention, release })
    }
}

impl Abi {
    fn callee_saved(self, processor: Processor) -> RegSet {
        let saved = |convention: Convention| {
            self.release.map_or_else(
                || convention.always_saved(processor),
                |release| convention.callee_saved(processor, release),
            )
        };
        self.convention.map(saved).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TraceFilter {
    pub(super) lane: Option<usize>,
    pub(super) register: Option<Reg>,
}

/// A register as assembly spells it.
pub(super) fn parse_register(text: &str) -> Result<Reg, &'static str> {
    let reg = Reg::from_assembly_name(text).or_else(|| Reg::from_mir_name(text));
    reg.ok_or("expected a register such as v7, s[4:5], a0, vcc or exec")
}

pub(super) struct Observer<'a> {
    program: &'a Program,
    target: Target,
    saved: RegSet,
    /// The functions whose callee-saved registers went unchecked.
    unchecked: BTreeSet<String>,
    filter: TraceFilter,
    /// The wave before the instruction being traced.
    before: Wave,
    function: Option<&'a Symbol>,
    /// Dropped after a failed write, as when a pager quits.
    output: Option<BufWriter<Box<dyn Write + Send>>>,
}

impl<'a> Observer<'a> {
    pub(super) fn new(
        program: &'a Program,
        target: Target,
        abi: Abi,
        filter: TraceFilter,
        spares_stdout: bool,
    ) -> Self {
        let stream: Box<dyn Write + Send> = if spares_stdout { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let (saved, before) = (abi.callee_saved(target.processor), Wave::new(target.wave));
        Self {
            program,
            target,
            saved,
            unchecked: BTreeSet::new(),
            filter,
            before,
            function: None,
            output: Some(BufWriter::new(stream)),
        }
    }

    /// Flushes the trace, and gives the functions whose callee-saved registers went unchecked.
    pub(super) fn finish(self) -> BTreeSet<String> {
        self.unchecked
    }

    fn print(&mut self, line: &str) {
        self.output.take_if(|output| writeln!(output, "{line}").is_err());
    }

    /// The registers that the instruction wrote. An indexed move writes others than it names.
    fn written(&self, inst: &Inst, wave: &Wave) -> RegSet {
        let mut written: RegSet = inst.writes(self.target.wave).collect();
        for file in
            RegFile::ALL.into_iter().filter(|_| inst.dst.is_some() && wave.scalar(Reg::M0).undefined != u32::MAX)
        {
            let registers = (0..wave.extent(file)).map(|index| Reg::new(file, index, 1));
            written.extend(registers.filter(|&reg| self.changed_lanes(reg, wave) != 0));
        }
        written
    }

    fn changed_lanes(&self, reg: Reg, wave: &Wave) -> u64 {
        if reg.is_scalar() {
            return u64::from(self.before.scalar(reg) != wave.scalar(reg));
        }
        let (old, new) = (self.before.vector(reg), wave.vector(reg));
        old.lanes_not_refined_by(new, wave.all_lanes()) | new.lanes_not_refined_by(old, wave.all_lanes())
    }

    /// A register's new value: for a vector, in the lanes that changed, with equal neighbours as one range.
    fn change(&self, reg: Reg, wave: &Wave) -> String {
        if reg.is_scalar() {
            return format!(" {reg}={}", wave.scalar(reg));
        }
        let lanes = self.changed_lanes(reg, wave) & self.filter.lane.map_or(u64::MAX, |lane| 1 << lane);
        let lanes: Vec<usize> = lanes_of(lanes).collect();
        let runs = lanes.chunk_by(|&low, &high| low + 1 == high && wave.lane(reg, low) == wave.lane(reg, high));
        runs.fold(String::new(), |mut text, run| {
            let last = run[1..].last().map_or(String::new(), |last| format!("-{last}"));
            write!(text, " {reg}[{}{last}]={}", run[0], wave.lane(reg, run[0])).expect("a string takes any text");
            text
        })
    }

    fn print_instruction(&mut self, address: u64, inst: &Inst, wave: &Wave, shown: &RegSet) {
        let function = self.program.function_at(address);
        if let Some(entered) = function.filter(|_| function != self.function) {
            self.print(&format!("{}:", entered.name));
        }
        self.function = function;
        let exec = Reg::exec(self.target.wave);
        let exec = if exec.dwords() == 1 { wave.scalar(exec).to_string() } else { wave.wide(exec).to_string() };
        let scc = wave.scalar(Reg::SCC).get().map_or("?".to_owned(), |scc| scc.to_string());
        let changes: String = shown.iter().filter(|&reg| reg != Reg::SCC).map(|reg| self.change(reg, wave)).collect();
        let (address, text) = (self.program.file_address(address), inst.display(self.target).to_string());
        self.print(&format!("{address:#8x}  {text:<56} exec={exec} scc={scc}{changes}"));
    }
}

impl Host for Observer<'_> {
    /// With interprocedural register allocation, LLVM lets a function that is local to the object save nothing.
    fn callee_saved(&mut self, function: &Symbol) -> RegSet {
        if function.is_global && !self.saved.is_empty() {
            return self.saved;
        }
        if !self.unchecked.contains(&function.name) {
            self.unchecked.insert(function.name.clone());
        }
        RegSet::EMPTY
    }

    fn switch_wave(&mut self, [x, y, z]: [u32; 3], number: u32, wave: &Wave) {
        self.print(&format!("workgroup {x},{y},{z} wave {number}"));
        self.before.clone_from(wave);
        self.function = None;
    }

    fn trace(&mut self, address: u64, inst: &Inst, wave: &Wave) {
        if self.output.is_none() {
            return;
        }
        let written = self.written(inst, wave);
        let shown = self.filter.register.map_or(written, |reg| written & RegSet::from_iter([reg]));
        if self.filter.register.is_none() || !shown.is_empty() {
            self.print_instruction(address, inst, wave, &shown);
        }
        for reg in written.iter() {
            if reg.is_scalar() {
                self.before.set_scalar(reg, wave.scalar(reg));
            } else {
                self.before.vector_mut(reg).clone_from(wave.vector(reg));
            }
        }
    }
}
