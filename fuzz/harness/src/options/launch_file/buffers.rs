//! Fills the buffers of a launch file, and reads what is expected of them.

use super::schema::Buffer;
use super::{Reader, npy};
use crate::error::Result;
use crate::oracle::{Element, Expectation, Tolerance};
use crate::text;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::ops::Range;
use std::path::PathBuf;
use toml::Spanned;

/// Numbers of about one keep sums and products finite in every format, and small integers are good indexes.
const FLOAT_RANGE: [f64; 2] = [-1.0, 1.0];
const INTEGER_RANGE: [f64; 2] = [0.0, 16.0];

impl Reader<'_> {
    /// The bytes that the buffer starts with, and the type of its elements if that is known.
    pub(super) fn contents(&mut self, name: &Spanned<String>, buffer: &Buffer) -> Result<(Vec<u8>, Option<Element>)> {
        let unused = buffer.range.as_ref().map(Spanned::span).or(buffer.seed.as_ref().map(Spanned::span));
        if let (Some(span), None) = (unused, &buffer.random) {
            return Err(self.error(span, "this key is for a buffer that is `random`"));
        }

        let element = buffer.element.unwrap_or(Element::U8);
        let bytes = match (&buffer.file, &buffer.zeros, &buffer.random, &buffer.values) {
            (Some(file), None, None, None) => return self.file(file, buffer.element),
            (None, Some(count), None, None) => vec![0; self.take_room(count.span(), *count.get_ref(), element)?],
            (None, None, Some(count), None) => {
                self.take_room(count.span(), *count.get_ref(), element)?;
                self.random(name.get_ref(), buffer, *count.get_ref())?
            }
            (None, None, None, Some(values)) => self.laid_struct(values.get_ref())?.bytes,
            _ => {
                return Err(
                    self.error(name.span(), "a buffer needs just one of `file`, `zeros`, `random` and `values`")
                );
            }
        };
        Ok((bytes, buffer.element))
    }

    /// The bytes of this many elements, if the limit leaves room for them.
    fn take_room(&mut self, span: Range<usize>, count: u64, element: Element) -> Result<usize> {
        let bytes = count.saturating_mul(element.size() as u64);
        let cause = format!("the buffers take more than the limit of {} MiB", self.limit >> 20);
        self.room = self.room.checked_sub(bytes).ok_or_else(|| self.error(span, cause))?;
        Ok(bytes as usize)
    }

    /// A `stated` type takes the place of the file's own, since numpy has no bfloat16.
    fn file(&mut self, file: &Spanned<PathBuf>, stated: Option<Element>) -> Result<(Vec<u8>, Option<Element>)> {
        let path = self.path.with_file_name(file.get_ref());
        let bytes = text::read_at_most(&path, self.room).map_err(|error| self.error(file.span(), error))?;
        self.take_room(file.span(), bytes.as_ref().map_or(u64::MAX, |bytes| bytes.len() as u64), Element::U8)?;
        let bytes = bytes.expect("there was room for it");

        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy")) {
            return Ok((bytes, stated));
        }
        let (data, element) =
            npy::read(&bytes).map_err(|why| self.error(file.span(), format!("{}: {why}", path.display())))?;
        Ok((data.to_vec(), stated.or(element)))
    }

    fn random(&self, name: &str, buffer: &Buffer, count: u64) -> Result<Vec<u8>> {
        let element = buffer.element.unwrap_or(Element::U8);
        let [least, end] = match &buffer.range {
            None if element.is_float() => FLOAT_RANGE,
            None => INTEGER_RANGE,
            Some(range) => match *range.get_ref() {
                [least, end] if least < end && (end - least).is_finite() => [least, end],
                _ => return Err(self.error(range.span(), "a range is a number, and a greater one that is left out")),
            },
        };
        // Two buffers with no seed should not be alike.
        let seed = buffer.seed.as_ref().map_or(crc32fast::hash(name.as_bytes()).into(), |seed| *seed.get_ref());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok((0..count).flat_map(|_| element.bytes(random.random_range(least..end))).collect())
    }

    /// What is expected of the buffer at `address`, which has `size` bytes.
    pub(super) fn expectation(
        &mut self,
        name: &Spanned<String>,
        buffer: &Buffer,
        (address, size, element): (u64, usize, Option<Element>),
    ) -> Result<Option<Expectation>> {
        let bound = |key: &Option<Spanned<f64>>| match key {
            None => Ok(0.0),
            Some(bound) if buffer.expect.is_none() => Err(self.error(bound.span(), "a tolerance needs `expect`")),
            Some(bound) if *bound.get_ref() >= 0.0 => Ok(*bound.get_ref()),
            Some(bound) => Err(self.error(bound.span(), "a tolerance is a number that is not negative")),
        };
        let tolerance = Tolerance { relative: bound(&buffer.rtol)?, absolute: bound(&buffer.atol)? };
        let Some(file) = &buffer.expect else { return Ok(None) };

        let (contents, in_file) = self.file(file, buffer.element)?;
        let element = match in_file.or(element) {
            None if tolerance != Tolerance::default() => {
                return Err(self.error(file.span(), "a tolerance needs a `type`"));
            }
            known => known.unwrap_or(Element::U8),
        };
        if contents.len() != size || !size.is_multiple_of(element.size()) {
            let cause =
                format!("this has {} bytes, and the buffer {size}, in elements of {}", contents.len(), element.size());
            return Err(self.error(file.span(), cause));
        }
        Ok(Some(Expectation { name: name.get_ref().clone(), address, element, contents, tolerance }))
    }
}
