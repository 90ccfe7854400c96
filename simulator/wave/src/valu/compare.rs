//! Compares, whose names spell their meaning: `V_CMPX_NLT_F32`, `S_CMPK_EQ_U32`.

use std::sync::LazyLock;

use half::f16;
use lanefuzz_isa::Op;

use super::semantics::{Denormals, Semantics, common, rare};
use crate::float::is_in_class;
use crate::rule::{EQUALITY, MONOTONIC, Rule, STRICT};

const LESS: u32 = 1;
const EQUAL: u32 = 2;
const GREATER: u32 = 4;
const UNORDERED: u32 = 8;

/// The predicates, each at the index that is its set of outcomes.
const NAMES: [&str; 16] =
    ["F", "LT", "EQ", "LE", "GT", "LG", "GE", "O", "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT", "TRU"];

/// What a compare tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Predicate {
    /// The outcomes for which it is true.
    pub(crate) outcomes: u32,
    /// The operands' type, as the name spells it.
    pub(crate) operands: &'static str,
}

impl Predicate {
    pub(crate) fn of(op: Op) -> Option<Self> {
        static ALL: LazyLock<Vec<Option<Predicate>>> =
            LazyLock::new(|| Op::ALL.iter().map(|&op| Predicate::parse(op)).collect());
        ALL[op as usize]
    }

    fn parse(op: Op) -> Option<Self> {
        let (name, operands) = split_name(op)?;
        let name = match name {
            "NE" => "LG",
            "T" => "TRU",
            other => other,
        };
        Some(Self { outcomes: NAMES.iter().position(|&known| known == name)? as u32, operands })
    }

    pub(crate) fn rule(self) -> Rule {
        match (self.operands, self.outcomes) {
            ("F16" | "F32" | "F64", _) => STRICT,
            (_, outcomes) if outcomes == EQUAL || outcomes == LESS | GREATER => EQUALITY,
            ("I16", _) => Rule::signed(16),
            ("I32", _) => Rule::signed(32),
            ("I64", _) => Rule::signed(64),
            _ => MONOTONIC,
        }
    }
}

fn split_name(op: Op) -> Option<(&'static str, &'static str)> {
    let (family, rest) = op.name()[2..].split_once('_')?;
    matches!(family, "CMP" | "CMPX" | "CMPK").then(|| rest.split_once('_'))?
}

/// Whether the outcome of comparing two numbers is among `outcomes`.
#[inline(always)]
pub(crate) fn holds<T: PartialOrd>(a: T, b: T, outcomes: u32) -> bool {
    let outcome = if a < b {
        LESS
    } else if a == b {
        EQUAL
    } else if a > b {
        GREATER
    } else {
        UNORDERED
    };
    outcome & outcomes != 0
}

pub(super) fn semantics(op: Op) -> Option<Semantics> {
    if let Some(("CLASS", operand)) = split_name(op) {
        let rule = MONOTONIC.given(0, u64::MAX);
        let semantics = match operand {
            "F16" => rare!(rule, |number: f16, classes: u16| is_in_class(number, classes.into())),
            "F32" => rare!(rule, is_in_class::<f32>),
            _ => rare!(rule, is_in_class::<f64>),
        };
        return Some(semantics.denormals(Denormals::Kept));
    }
    let predicate = Predicate::of(op)?;
    let rule = predicate.rule();
    Some(match predicate.operands {
        "I16" => common!(rule, holds::<i16>),
        "U16" => common!(rule, holds::<u16>),
        "I32" => common!(rule, holds::<i32>),
        "U32" => common!(rule, holds::<u32>),
        "I64" => common!(rule, holds::<i64>),
        "U64" => common!(rule, holds::<u64>),
        "F16" => rare!(rule, holds::<f16>),
        "F32" => common!(rule, holds::<f32>),
        "F64" => common!(rule, holds::<f64>),
        _ => return None,
    })
}
