//! A kernel's folder in Triton's cache.

use crate::error::{Error, Result};
use crate::text;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// What Triton has made of one kernel.
pub(crate) struct TritonKernel {
    pub(crate) object: PathBuf,
    pub(crate) ir: PathBuf,
    pub(crate) lds: u32,
    /// The work-items of a workgroup.
    pub(crate) block: u32,
}

#[derive(Deserialize)]
struct Metadata {
    shared: u32,
    num_warps: u16,
    warp_size: u16,
}

impl TritonKernel {
    /// The object in `folder`, if that is a kernel's: `NAME.hsaco` with `NAME.json` beside it.
    pub(crate) fn object_in(folder: &Path) -> Option<PathBuf> {
        let files = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let is_object = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "hsaco");
        let objects: Vec<PathBuf> = files.filter(is_object).collect();
        let [object] = <[PathBuf; 1]>::try_from(objects).ok()?;
        object.with_extension("json").is_file().then_some(object)
    }

    pub(crate) fn open(folder: &Path) -> Result<TritonKernel> {
        let Some(object) = TritonKernel::object_in(folder) else {
            let cause = "this is no kernel's folder from Triton's cache, which has NAME.hsaco and NAME.json";
            return Err(Error::Input(format!("{}: {cause}", folder.display())));
        };
        let path = object.with_extension("json");
        let Metadata { shared, num_warps, warp_size } = serde_json::from_str(&text::read(&path)?)
            .map_err(|error| Error::Input(format!("{}:{}: {error}", path.display(), error.line())))?;
        let block = u32::from(num_warps) * u32::from(warp_size);
        Ok(TritonKernel { ir: object.with_extension("llir"), object, lds: shared, block })
    }
}
