//! What an audit has found. It adds up in any order, so threads do not change it.

use crate::binary;
use lanefuzz_audit::{FunctionAudit, Remark, Site};
use lanefuzz_isa::object::KernelMetadata;
use lanefuzz_machine::{Kernel, Program, occupancy};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

/// A path is shown by its last blocks.
const SHOWN_BLOCKS: usize = 8;
/// For the occupancy of a kernel whose metadata does not limit its workgroups.
const USUAL_WORKGROUP: u32 = 256;

/// The outcome of an audit.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The files that had device code.
    pub files: u64,
    /// The code objects that were audited.
    pub objects: u64,
    /// Their kernels and functions.
    pub functions: u64,
    /// Their instructions.
    pub instructions: u64,
    /// The kernels and functions for each processor.
    pub processors: BTreeMap<String, u64>,
    /// The objects that were not audited, by their processor, or as `bitcode`.
    pub skipped: BTreeMap<String, u64>,
    /// The findings, and then the suspects.
    pub causes: Vec<AuditCause>,
    /// The functions that were not wholly checked, by the reason.
    pub gaps: Vec<AuditGap>,
    /// What could not be read.
    pub errors: Vec<String>,
    /// Each kernel and function, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kernels: Vec<KernelRow>,
}

/// One kind of finding or suspect in one function, or in the instances of one template.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditCause {
    /// Its name, which a known-findings file can list.
    pub signature: String,
    /// The name of the rule that is broken.
    pub rule: &'static str,
    /// Whether it is a finding, and no suspect.
    pub is_finding: bool,
    /// Whether a known-findings file lists it.
    pub is_known: bool,
    /// How many functions have it.
    pub count: u64,
    /// Their targets.
    pub targets: BTreeSet<String>,
    /// The report of a confirmed bug of this shape.
    pub report: Option<String>,
    /// The file of one example, which the other fields describe.
    pub file: String,
    /// Its function, demangled.
    pub function: String,
    /// Its target.
    pub target: String,
    /// What is wrong.
    pub message: String,
    /// Where that shows.
    pub at: AuditSite,
    /// The earlier instruction that has a part in it.
    pub cause: Option<AuditSite>,
    /// The addresses of the blocks on a way there.
    pub path: Vec<u64>,
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditSite {
    /// Its address in its code object.
    pub address: u64,
    /// Its assembly.
    pub text: String,
    /// `file:line`, where there is debug information.
    pub line: Option<String>,
}

/// Functions that were not wholly checked, for one reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditGap {
    /// The reason.
    pub reason: String,
    /// How many they are.
    pub count: u64,
    /// One of them, with its file and the place.
    pub example: String,
}

/// The resources and the spill code of a kernel, or of a function, which has no descriptor.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct KernelRow {
    /// Its name, demangled.
    pub name: String,
    /// Its target.
    pub target: String,
    /// The SGPRs, VGPRs and AGPRs that it and its known callees name.
    pub registers: [u32; 3],
    /// The bytes of scratch for each lane.
    pub scratch: Option<u32>,
    /// How many of its waves fit on a SIMD.
    pub occupancy: Option<u32>,
    /// Spills of SGPRs to lanes.
    pub spills_to_lanes: u32,
    /// Stores to a fixed place in scratch.
    pub spills_to_scratch: u32,
    /// Spills of VGPRs to AGPRs.
    pub spills_to_agprs: u32,
    /// The reloads of all three.
    pub reloads: u32,
    /// The spills and reloads that are in a loop.
    pub in_loops: u32,
}

impl Audit {
    /// Whether it has a finding that is not known, or with `is_strict` such a suspect.
    pub fn fails(&self, is_strict: bool) -> bool {
        self.causes.iter().any(|cause| !cause.is_known && (cause.is_finding || is_strict))
    }

    /// Each reason why the lack of a finding does not show that there is none.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts: Vec<String> = self.gaps.iter().map(AuditGap::to_string).collect();
        let objects = |count: u64| if count == 1 { "1 object is".to_owned() } else { format!("{count} objects are") };
        doubts.extend(self.skipped.iter().map(|(name, &count)| match name.as_str() {
            binary::BITCODE => format!("{} bitcode, as -fgpu-rdc leaves it; give the linked file", objects(count)),
            _ => format!("{} for {name}, a processor that is not supported; --target leaves such out", objects(count)),
        }));
        if self.functions == 0 && doubts.is_empty() {
            doubts.push("no symbol names a kernel or a function".to_owned());
        }
        doubts
    }

    pub(super) fn of_object(path: &Path, bytes: &[u8], program: &Program, functions: &[FunctionAudit]) -> Audit {
        let mut audit = Audit { objects: 1, functions: functions.len() as u64, ..Audit::default() };
        audit.instructions = functions.iter().map(|function| function.instructions as u64).sum();
        audit.processors.insert(program.processor().to_string(), audit.functions);
        for function in functions {
            audit.causes.extend(function.remarks.iter().map(|remark| AuditCause::new(path, function, remark)));
            if let Some(gap) = &function.gap {
                let (reason, place) = gap.rsplit_once(", at ").unwrap_or((gap, "its entry"));
                let example = format!(
                    "{} for {} in {}, at {place}",
                    binary::readable(&function.name),
                    function.target,
                    path.display()
                );
                audit.gaps.push(AuditGap { reason: reason.to_owned(), count: 1, example });
            }
        }

        let sites: Vec<&mut AuditSite> =
            audit.causes.iter_mut().flat_map(|cause| [&mut cause.at].into_iter().chain(&mut cause.cause)).collect();
        if !sites.is_empty() {
            let lines = binary::source_lines(bytes, &sites.iter().map(|site| site.address).collect::<Vec<_>>());
            sites.into_iter().zip(lines).for_each(|(site, line)| site.line = line);
        }
        audit
    }

    /// The example that is kept is the least.
    pub(super) fn absorb(&mut self, other: Audit) {
        self.objects += other.objects;
        self.functions += other.functions;
        self.instructions += other.instructions;
        other.processors.into_iter().for_each(|(name, count)| *self.processors.entry(name).or_default() += count);
        self.kernels.extend(other.kernels);

        for mut cause in other.causes {
            match self.causes.binary_search_by(|known| known.order().cmp(&cause.order())) {
                Err(place) => self.causes.insert(place, cause),
                Ok(place) => {
                    let known = &mut self.causes[place];
                    if cause.example() < known.example() {
                        std::mem::swap(known, &mut cause);
                    }
                    known.count += cause.count;
                    known.targets.extend(cause.targets);
                }
            }
        }
        for gap in other.gaps {
            match self.gaps.binary_search_by(|known| known.reason.cmp(&gap.reason)) {
                Err(place) => self.gaps.insert(place, gap),
                Ok(place) => {
                    let known = &mut self.gaps[place];
                    known.count += gap.count;
                    known.example = gap.example.min(std::mem::take(&mut known.example));
                }
            }
        }
    }

    pub(super) fn settle(&mut self) {
        self.errors.sort();
        self.kernels.sort();
    }
}

impl AuditCause {
    fn new(path: &Path, function: &FunctionAudit, remark: &Remark) -> AuditCause {
        let site = |site: &Site| AuditSite { address: site.address, text: site.text.clone(), line: None };
        // A known-findings file ends a signature at a space, and a line at `#`.
        let template =
            binary::template(&function.name).replace(|c: char| c.is_whitespace() || c.is_control() || c == '#', "-");
        let parts = ["audit", remark.rule.name(), &remark.detail, &template];
        AuditCause {
            signature: parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"),
            rule: remark.rule.name(),
            is_finding: remark.is_certain,
            is_known: false,
            count: 1,
            targets: BTreeSet::from([function.target.to_string()]),
            report: remark.rule.report(),
            file: path.display().to_string(),
            function: binary::readable(&function.name),
            target: function.target.to_string(),
            message: remark.message.clone(),
            at: site(&remark.at),
            cause: remark.cause.as_ref().map(site),
            path: remark.path.clone(),
        }
    }

    fn order(&self) -> (bool, &str) {
        (!self.is_finding, &self.signature)
    }

    fn example(&self) -> impl Ord {
        (self.path.len(), &self.file, &self.function, &self.target, self.at.address)
    }

    /// What is wrong and where, for a person to read.
    pub fn narrative(&self) -> String {
        let mut text =
            format!("in {} for {}, of {}:\n{}\n  at {}", self.function, self.target, self.file, self.message, self.at);
        if let Some(cause) = &self.cause {
            text += &format!("\n  after {cause}");
        }
        if self.path.len() > 1 {
            let hidden = self.path.len().saturating_sub(SHOWN_BLOCKS);
            let blocks: Vec<String> = self.path[hidden..].iter().map(|address| format!("{address:#x}")).collect();
            text += &format!("\n  on the path {}{}", if hidden > 0 { ".., " } else { "" }, blocks.join(", "));
        }
        if self.count > 1 {
            text +=
                &format!("\n{} functions have it, for {}", self.count, Vec::from_iter(self.targets.clone()).join(", "));
        }
        if let Some(report) = &self.report {
            text += &format!("\nLLVM has had a bug of this shape: {report}");
        }
        text
    }
}

impl fmt::Display for AuditSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {:#x}", self.text, self.address)?;
        self.line.as_ref().map_or(Ok(()), |line| write!(f, ", {line}"))
    }
}

impl fmt::Display for AuditGap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "{}: {}", self.reason, self.example),
            count => write!(f, "{}: {count} functions, such as {}", self.reason, self.example),
        }
    }
}

impl KernelRow {
    /// Its registers, its spills to lanes, scratch and AGPRs, its reloads, those in loops, its scratch and its occupancy.
    pub fn figures(&self) -> Vec<String> {
        let spills = [self.spills_to_lanes, self.spills_to_scratch, self.spills_to_agprs, self.reloads, self.in_loops];
        let figures = self.registers.into_iter().chain(spills).map(Some).chain([self.scratch, self.occupancy]);
        figures.map(|figure| figure.map_or("-".to_owned(), |figure| figure.to_string())).collect()
    }
}

pub(super) fn rows(program: &Program, functions: &[FunctionAudit], metadata: &[KernelMetadata]) -> Vec<KernelRow> {
    let kernels: FxHashMap<&str, &Kernel> =
        program.kernels().iter().map(|kernel| (kernel.name.as_str(), kernel)).collect();
    let metadata: FxHashMap<&str, &KernelMetadata> =
        metadata.iter().map(|stated| (stated.name.as_str(), stated)).collect();
    let row = |function: &FunctionAudit| {
        let kernel = kernels.get(function.name.as_str());
        let stated = metadata.get(function.name.as_str());
        let workgroup = stated.map(|stated| stated.max_workgroup_size).filter(|size| (1..=1024).contains(size));
        KernelRow {
            name: binary::readable(&function.name),
            target: function.target.to_string(),
            registers: function.registers,
            scratch: kernel.map(|kernel| kernel.descriptor.private_size),
            occupancy: kernel.map(|kernel| occupancy(kernel, workgroup.unwrap_or(USUAL_WORKGROUP), 0)),
            spills_to_lanes: function.spills.to_lanes,
            spills_to_scratch: function.spills.to_scratch,
            spills_to_agprs: function.spills.to_agprs,
            reloads: function.spills.reloads,
            in_loops: function.spills.in_loops,
        }
    };
    functions.iter().map(row).collect()
}
