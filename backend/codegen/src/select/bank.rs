//! The register banks that a generic value can be given.

use lanefuzz_mir::{Function, VReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bank {
    Scalar,
    Vector,
    Mask,
}

impl Bank {
    const NAMES: [(Bank, &str); 3] = [(Bank::Scalar, "sgpr"), (Bank::Vector, "vgpr"), (Bank::Mask, "vcc")];

    pub(super) fn of(function: &Function, vreg: VReg) -> Bank {
        let named = Bank::NAMES.iter().find(|(_, name)| Some(*name) == function[vreg].bank).map(|named| named.0);
        let by_class = || {
            if function[vreg].class.is_none_or(|class| class.bank() == lanefuzz_mir::Bank::Sgpr) {
                Bank::Scalar
            } else {
                Bank::Vector
            }
        };
        named.unwrap_or_else(by_class)
    }

    pub(super) fn name(self) -> &'static str {
        Bank::NAMES[self as usize].1
    }
}
