//! Passes by what they do. LLVM renames them: `prologepilog` is `prolog-epilog` from release 23.

/// A job that some pass has in every compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassRole {
    /// Makes generic MIR of LLVM IR.
    Translation,
    /// The last of instruction selection.
    Selection,
    /// Needs SSA form.
    LiveVariables,
    /// Ends the live ranges of VGPRs in the arms of a branch and in waterfall loops, for the lanes that are on.
    RangeShortening,
    Coalescing,
    Allocation,
    /// Carries out what the allocator before it chose.
    Rewriting,
    SgprSpillLowering,
    FrameLowering,
    /// Expands copies, and the other pseudos that are left.
    Expansion,
    /// Turns fences and the orderings of atomics into waits.
    MemoryModel,
    WaitInsertion,
    HazardRecognition,
    /// Guards against gfx12's hazards on SGPRs.
    SgprHazardWaits,
    BranchRelaxation,
    /// Tells callers which registers a function writes. When llc stops before it, they are allocated without knowing.
    UsageCollection,
    /// Follows all that decide the code, in every release.
    DebugValues,
}

/// The first name of each role is the one that release 22 has, and that signatures hold.
const NAMES: [(PassRole, &[&str]); 17] = [
    (PassRole::Translation, &["irtranslator"]),
    (PassRole::Selection, &["finalize-isel"]),
    (PassRole::LiveVariables, &["livevars"]),
    (PassRole::RangeShortening, &["si-opt-vgpr-liverange"]),
    (PassRole::Coalescing, &["register-coalescer", "simple-register-coalescing"]),
    (PassRole::Allocation, &["greedy", "regallocbasic", "regallocfast"]),
    (PassRole::Rewriting, &["virtregrewriter"]),
    (PassRole::SgprSpillLowering, &["si-lower-sgpr-spills"]),
    (PassRole::FrameLowering, &["prologepilog"]),
    (PassRole::Expansion, &["postrapseudos", "post-ra-pseudos"]),
    (PassRole::MemoryModel, &["si-memory-legalizer"]),
    (PassRole::WaitInsertion, &["si-insert-waitcnts"]),
    (PassRole::HazardRecognition, &["post-RA-hazard-rec"]),
    (PassRole::SgprHazardWaits, &["amdgpu-wait-sgpr-hazards"]),
    (PassRole::BranchRelaxation, &["branch-relaxation"]),
    (PassRole::UsageCollection, &["RegUsageInfoCollector", "reg-usage-collector"]),
    (PassRole::DebugValues, &["livedebugvalues"]),
];

impl PassRole {
    /// The role of the pass with this name, in any release.
    pub(crate) fn of(pass: &str) -> Option<PassRole> {
        let row = NAMES.iter().find(|(_, names)| names.iter().any(|name| is_spelled_alike(name, pass)));
        row.map(|&(role, _)| role)
    }

    /// Whether the pass with this name has the role.
    pub(crate) fn is(self, pass: &str) -> bool {
        PassRole::of(pass) == Some(self)
    }

    /// The names of the passes that may have it.
    pub(crate) fn names(self) -> &'static [&'static str] {
        NAMES.iter().find(|(role, _)| *role == self).expect("every role has a row").1
    }

    /// Its usual name.
    pub(crate) fn name(self) -> &'static str {
        self.names()[0]
    }
}

/// Whether two releases mean one pass by these names.
pub(crate) fn is_same_pass(one: &str, other: &str) -> bool {
    match PassRole::of(one) {
        // The allocators are different passes, where the other names of a role are of one pass.
        None | Some(PassRole::Allocation) => is_spelled_alike(one, other),
        Some(role) => role.is(other),
    }
}

/// Nearly every renaming has only added dashes.
fn is_spelled_alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|&byte| byte != b'-').map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}
