//! The keys of a launch file, each with its place in the text.

use crate::oracle::Element;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use toml::Spanned;

#[derive(Deserialize)]
pub(super) struct Version {
    pub(super) version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(rename = "version")]
    _version: u32,
    pub(super) kernel: Option<String>,
    pub(super) grid: Shape,
    pub(super) block: Spanned<Shape>,
    pub(super) lds: Option<u32>,
    pub(super) args: Option<Spanned<Vec<Spanned<Value>>>>,
    #[serde(default)]
    pub(super) buffers: BTreeMap<Spanned<String>, Buffer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Buffer {
    #[serde(rename = "type")]
    pub(super) element: Option<Element>,
    pub(super) file: Option<Spanned<PathBuf>>,
    pub(super) zeros: Option<Spanned<u64>>,
    pub(super) random: Option<Spanned<u64>>,
    pub(super) values: Option<Spanned<Vec<Spanned<Value>>>>,
    pub(super) range: Option<Spanned<[f64; 2]>>,
    pub(super) seed: Option<Spanned<u64>>,
    pub(super) expect: Option<Spanned<PathBuf>>,
    pub(super) rtol: Option<Spanned<f64>>,
    pub(super) atol: Option<Spanned<f64>>,
}

/// A count, or up to three.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Shape(pub(super) [u32; 3]);

impl TryFrom<toml::Value> for Shape {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Shape, String> {
        let counts = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let count = |value: &toml::Value| u32::try_from(value.as_integer()?).ok().filter(|&count| count > 0);
        match counts.iter().map(count).collect::<Option<Vec<u32>>>().as_deref() {
            Some(&[x]) => Ok(Shape([x, 1, 1])),
            Some(&[x, y]) => Ok(Shape([x, y, 1])),
            Some(&[x, y, z]) => Ok(Shape([x, y, z])),
            _ => Err(format!("expected a count from 1 to {}, or a list of up to three", u32::MAX)),
        }
    }
}

/// An argument, or a field of one.
pub(super) enum Value {
    /// The likes of `u32:7` and `@weights+16`.
    Word(String),
    Struct(Vec<Spanned<Value>>),
}

// Deriving this would lose the places of the fields.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            "a number with its type such as \"i32:7\", a pointer such as \"@name\", or a list of a struct's fields",
        )
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Value, E> {
        Ok(Value::Word(word.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(fields)).map(Value::Struct)
    }
}
