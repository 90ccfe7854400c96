//! What real compilers write, and only LLVM IR can say. An idiom is a few lines of IR, with ordinary values at both ends.
//!
//! The invariants of the other statements hold for these too.

mod control;
mod floats;
mod integers;
mod lanes;
mod shared;
mod stack;
mod text;
mod tuples;

use super::Builder;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Idiom {
    Integers,
    Division,
    Floats,
    HiddenAddress,
    FrameStart,
    FlatAddress,
    AddressDistance,
    Lifetime,
    BlockMove,
    Switch,
    Irreducible,
    Unreachable,
    Lds,
    Atomic,
    Buffer,
    Tuple,
    Dpp,
    Matrix,
}

/// How common each idiom is, before [`Choices::swarm`](crate::Choices::swarm) varies that for a program.
pub(super) const IDIOMS: [(u32, Idiom); 16] = [
    (6, Idiom::Integers),
    (1, Idiom::Division),
    (3, Idiom::Floats),
    (4, Idiom::HiddenAddress),
    (2, Idiom::FrameStart),
    (4, Idiom::FlatAddress),
    (1, Idiom::AddressDistance),
    (1, Idiom::Lifetime),
    (1, Idiom::BlockMove),
    (2, Idiom::Switch),
    (1, Idiom::Irreducible),
    (1, Idiom::Unreachable),
    // Only a kernel can take it, and only once.
    (4, Idiom::Lds),
    (1, Idiom::Atomic),
    (2, Idiom::Buffer),
    (1, Idiom::Tuple),
];

/// Those that need [`Config::has_unmodelled`](crate::Config::has_unmodelled). So does `bfloat`.
pub(super) const UNMODELLED_IDIOMS: [(u32, Idiom); 3] = [(6, Idiom::Dpp), (6, Idiom::Matrix), (6, Idiom::Floats)];

impl Idiom {
    /// What stands for its lines in the outline of a program.
    fn name(self) -> &'static str {
        match self {
            Idiom::Integers => "integers",
            Idiom::Division => "division",
            Idiom::Floats => "floats",
            Idiom::HiddenAddress => "hidden.address",
            Idiom::FrameStart => "frame.start",
            Idiom::FlatAddress => "flat.address",
            Idiom::AddressDistance => "address.distance",
            Idiom::Lifetime => "lifetime",
            Idiom::BlockMove => "block.move",
            Idiom::Switch => "switch",
            Idiom::Irreducible => "irreducible",
            Idiom::Unreachable => "unreachable",
            Idiom::Lds => "lds",
            Idiom::Atomic => "atomic",
            Idiom::Buffer => "buffer",
            Idiom::Tuple => "tuple",
            Idiom::Dpp => "dpp",
            Idiom::Matrix => "matrix",
        }
    }
}

impl Builder<'_, '_, '_> {
    /// Adds one of the program's idioms, or plain arithmetic if it does not fit here.
    pub(super) fn idiom(&mut self, budget: u32) {
        let idiom = self.choices.weighted(&self.features.idioms);
        let outer = std::mem::replace(&mut self.idiom, idiom.name());
        let fitted = match idiom {
            Idiom::Integers => self.integers(),
            Idiom::Division => self.division(),
            Idiom::Floats => self.floats(),
            Idiom::HiddenAddress => self.hidden_address(),
            Idiom::FrameStart => self.frame_start(),
            Idiom::FlatAddress => self.flat_address(),
            Idiom::AddressDistance => self.address_distance(),
            Idiom::Lifetime => self.lifetime(budget),
            Idiom::BlockMove => self.block_move(),
            Idiom::Switch => self.switch(budget),
            Idiom::Irreducible => self.irreducible_loop(),
            Idiom::Unreachable => self.unreachable_arm(),
            Idiom::Lds => self.lds(budget),
            Idiom::Atomic => self.atomic(),
            Idiom::Buffer => self.buffer(),
            Idiom::Tuple => self.tuple(),
            Idiom::Dpp => self.dpp(),
            Idiom::Matrix => self.matrix(budget),
        };
        self.idiom = outer;
        if fitted.is_none() {
            self.arithmetic();
        }
    }
}
