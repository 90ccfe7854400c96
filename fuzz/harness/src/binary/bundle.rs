//! The three wrappers in which clang puts device code: bundles, compressed bundles, and offload binaries.

use super::extent::Extent;
use crate::text;
use std::io::{self, BufReader, Read, Seek};

pub(super) const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED: &[u8] = b"CCOB";
pub(super) const OFFLOAD_BINARY: &[u8] = b"\x10\xff\x10\xad";

/// A compressed bundle is unpacked in memory. One has the code of a single source file, for some ten processors.
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 29;
/// An entry's name is a kind of offloading, a triple and a processor.
const MAX_NAME_BYTES: u64 = 1 << 10;

/// What a wrapper holds.
pub(super) struct Unwrapped {
    /// Each with its name, if it has one.
    pub(super) entries: Vec<(Option<String>, Extent)>,
    /// The size of the wrapper. A linker puts the next one after it.
    pub(super) size: u64,
}

pub(super) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// After the magic come a count, and for each entry its offset, its size and its name.
pub(super) fn bundle(whole: &Extent) -> io::Result<Unwrapped> {
    let mut header = whole.from(0)?;
    header.next(BUNDLE.len() as u64)?;
    let mut entries = Vec::new();
    let mut end = 0;
    for _ in 0..header.number(8)? {
        let offset = header.number(8)?;
        let size = header.number(8)?;
        let name_size = header.number(8)?;
        if !(1..=MAX_NAME_BYTES).contains(&name_size) {
            return Err(invalid(format!("an entry of a bundle has a name of {name_size} bytes")));
        }
        let name = text::decode(&header.next(name_size)?.to_vec()?);
        entries.push((Some(name), whole.part(offset, size)?));
        end = end.max(offset + size);
    }
    Ok(Unwrapped { entries, size: end.max(header.position()) })
}

/// After the magic come the version, the method, from version 2 the whole size, the unpacked size, and a hash.
pub(super) fn compressed(whole: &Extent) -> io::Result<Unwrapped> {
    let mut header = whole.from(0)?;
    header.next(COMPRESSED.len() as u64)?;
    let version = header.number(2)?;
    let method = header.number(2)?;
    let (stated_size, unpacked_size) = match version {
        1 => (None, header.number(4)?),
        2 => (Some(header.number(4)?), header.number(4)?),
        3 => (Some(header.number(8)?), header.number(8)?),
        _ => return Err(invalid(format!("version {version} of compressed bundles needs a later lanefuzz"))),
    };
    header.next(8)?;
    if unpacked_size > MAX_UNPACKED_BYTES {
        let limit = MAX_UNPACKED_BYTES >> 20;
        return Err(invalid(format!("a compressed bundle unpacks to more than the limit of {limit} MiB")));
    }

    let mut packed = BufReader::new(whole.part(0, stated_size.unwrap_or(whole.size()))?.from(header.position())?);
    let decoder: Box<dyn Read> = match method {
        0 => Box::new(flate2::bufread::ZlibDecoder::new(&mut packed)),
        1 => Box::new(ruzstd::decoding::StreamingDecoder::new(&mut packed).map_err(invalid)?),
        _ => return Err(invalid(format!("a bundle is compressed by the unknown method {method}"))),
    };
    let mut unpacked = Vec::new();
    let damaged = |cause| invalid(format!("a compressed bundle is damaged: {cause}"));
    decoder.take(unpacked_size + 1).read_to_end(&mut unpacked).map_err(|error| damaged(error.to_string()))?;
    if unpacked.len() as u64 != unpacked_size {
        return Err(damaged(format!("it does not unpack to the {unpacked_size} bytes that it states")));
    }

    let size = stated_size.unwrap_or(header.position() + packed.stream_position()?);
    Ok(Unwrapped { entries: vec![(None, Extent::of_bytes(unpacked))], size })
}

/// After the magic come the version, the whole size, and where the entries are. The first version has only one.
pub(super) fn offload_binary(whole: &Extent) -> io::Result<Unwrapped> {
    /// An entry starts with its kinds, its flags and its table of strings.
    const BEFORE_IMAGE: u64 = 24;

    let mut header = whole.from(0)?;
    header.next(OFFLOAD_BINARY.len() as u64)?;
    let version = header.number(4)?;
    let size = header.number(8)?;
    let whole = whole.part(0, size)?;
    let mut table = whole.from(header.number(8)?)?;
    let count = if version == 1 { 1 } else { header.number(8)? };

    let mut entries = Vec::new();
    for _ in 0..count {
        table.next(BEFORE_IMAGE)?;
        entries.push((None, whole.part(table.number(8)?, table.number(8)?)?));
    }
    Ok(Unwrapped { entries, size: size.max(header.position()) })
}
