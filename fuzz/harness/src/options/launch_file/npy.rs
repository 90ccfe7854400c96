//! The files that numpy's `save` writes.

use crate::oracle::Element;
use npyz::{DType, Endianness, NpyHeader, TypeChar};

/// The array's bytes as they lie in memory, and the type of its elements if that is a plain number.
pub(super) fn read(mut file: &[u8]) -> Result<(&[u8], Option<Element>), String> {
    let header = NpyHeader::from_reader(&mut file).map_err(|error| format!("this is no .npy file: {error}"))?;
    let dtype = header.dtype();
    let element_size = dtype.num_bytes().ok_or("its elements are Python objects")? as u64;
    let size = header.shape().iter().fold(element_size, |size, &count| size.saturating_mul(count));
    if size != file.len() as u64 {
        return Err(format!("its header states {size} bytes, and it has {}", file.len()));
    }

    let DType::Plain(plain) = dtype else { return Ok((file, None)) };
    if plain.endianness() == Endianness::Big && element_size > 1 {
        return Err("its numbers are big-endian, and a GPU's are little-endian".to_owned());
    }
    let of_size = |elements: &[Element]| elements.iter().copied().find(|element| element.size() as u64 == element_size);
    let element = match plain.type_char() {
        TypeChar::Float => of_size(&[Element::F16, Element::F32, Element::F64]),
        TypeChar::Int => of_size(&[Element::I8, Element::I16, Element::I32, Element::I64]),
        TypeChar::Uint => of_size(&[Element::U8, Element::U16, Element::U32, Element::U64]),
        _ => None,
    };
    Ok((file, element))
}
