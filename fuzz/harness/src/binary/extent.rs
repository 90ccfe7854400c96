//! A stretch of a file or of memory. A library may have gigabytes, so only the parts that are wanted are read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

/// Invariant: `start + size` is within the store.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    store: Arc<Store>,
    start: u64,
    size: u64,
    /// Where [`Read`] goes on.
    position: u64,
}

#[derive(Debug)]
enum Store {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

impl Extent {
    pub(super) fn of_file(file: File) -> io::Result<Extent> {
        let size = file.metadata()?.len();
        Ok(Extent { store: Arc::new(Store::File(Mutex::new(file))), start: 0, size, position: 0 })
    }

    pub(super) fn of_bytes(bytes: Vec<u8>) -> Extent {
        Extent { size: bytes.len() as u64, store: Arc::new(Store::Memory(bytes)), start: 0, position: 0 }
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn part(&self, offset: u64, size: u64) -> io::Result<Extent> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Extent { store: self.store.clone(), start: self.start + offset, size, position: 0 })
    }

    pub(super) fn from(&self, offset: u64) -> io::Result<Extent> {
        self.part(offset, self.size.saturating_sub(offset))
    }

    pub(super) fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size as usize];
        self.from(0)?.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Its first bytes, or all if it has no more.
    pub(super) fn head(&self, size: u64) -> io::Result<Vec<u8>> {
        self.part(0, size.min(self.size))?.to_vec()
    }

    /// The next little-endian number of this many bytes.
    pub(super) fn number(&mut self, bytes: usize) -> io::Result<u64> {
        let mut number = [0; 8];
        self.read_exact(&mut number[..bytes])?;
        Ok(u64::from_le_bytes(number))
    }

    /// The next bytes.
    pub(super) fn next(&mut self, size: u64) -> io::Result<Extent> {
        let part = self.part(self.position, size)?;
        self.position += size;
        Ok(part)
    }
}

impl Read for Extent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if count == 0 {
            return Ok(0);
        }
        let offset = self.start + self.position;
        match &*self.store {
            Store::Memory(bytes) => buffer[..count].copy_from_slice(&bytes[offset as usize..][..count]),
            Store::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut buffer[..count])?;
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Extent {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
