//! The edges of llc's own code that a compilation takes, where it was built with `-fsanitize-coverage=trace-pc-guard`.
//!
//! A sanitizer's runtime then writes them to a `.sancov` file, as 64-bit offsets after a header of the same size.

use super::Llc;
use super::driver::Output;
use crate::program::Unit;
use crate::stored;
use crate::verdict::Strategy;
use crate::workspace::Workspace;

impl Llc {
    /// Whether it writes its edges.
    pub(crate) fn has_edges(&self) -> bool {
        *self.has_edges.get_or_init(|| !self.edges_of(|llc| drop(llc.tool.version())).is_empty())
    }

    pub(crate) fn edges(&self, unit: &Unit, strategy: &Strategy) -> Vec<u64> {
        self.edges_of(|llc| drop(llc.run(unit, strategy, Output::Nothing)))
    }

    fn edges_of(&self, work: impl FnOnce(&Llc)) -> Vec<u64> {
        let Ok(folder) = Workspace::new() else { return Vec::new() };
        work(&Llc { tool: self.tool.clone().with_coverage_in(folder.path()), ..self.clone() });
        let mut files = stored::list(folder.path()).unwrap_or_default();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "sancov"));
        let edges_in =
            |bytes: Vec<u8>| Vec::from_iter(bytes.as_chunks().0.iter().skip(1).map(|&edge| u64::from_le_bytes(edge)));
        files.iter().flat_map(std::fs::read).flat_map(edges_in).collect()
    }
}
