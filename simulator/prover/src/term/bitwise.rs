//! Logic on words, as truth tables over a few others. Two ways to compute one mask then give one value.

use super::{Head, Terms, Value, Values};

/// A table of this many arguments fills 64 bits.
const MAX_ATOMS: usize = 6;

/// A function of some words, which are in order.
struct Table {
    atoms: Values,
    bits: u64,
}

impl Table {
    fn atom(value: Value) -> Table {
        Table { atoms: [value][..].into(), bits: 0b10 }
    }

    /// Its bit where bit `i` of `row` is that of `atoms[i]`, which include its own.
    fn at(&self, atoms: &[Value], row: usize) -> usize {
        let own = atoms.iter().enumerate().filter(|(_, atom)| self.atoms.contains(atom));
        let own_row = own.enumerate().fold(0, |own_row, (to, (from, _))| own_row | (row >> from & 1) << to);
        (self.bits >> own_row & 1) as usize
    }

    /// Drops the atoms that it does not depend on.
    fn reduce(&mut self) {
        for position in (0..self.atoms.len()).rev() {
            let bits = self.bits;
            let rows = (0..1usize << self.atoms.len()).filter(|row| row >> position & 1 == 0);
            if rows.clone().all(|row| bits >> row & 1 == bits >> (row | 1 << position) & 1) {
                self.bits = rows.enumerate().fold(0, |kept, (to, from)| kept | (bits >> from & 1) << to);
                self.atoms.remove(position);
            }
        }
    }
}

impl Terms {
    fn table(&self, value: Value) -> Table {
        match self[value].head {
            _ if value == Value::ZERO || value == Value::ONES => {
                Table { atoms: Values::new(), bits: (value == Value::ONES).into() }
            }
            Head::Bitwise(bits) => Table { atoms: self[value].args.clone(), bits },
            _ => Table::atom(value),
        }
    }

    /// Bit `a + 2 * b` of `function` is the result for the bits `a` of `left` and `b` of `right`.
    pub(crate) fn bitwise(&mut self, function: u8, left: Value, right: Value) -> Value {
        if let (Some(a), Some(b)) = (self.bits(left), self.bits(right)) {
            let rows = [!a & !b, a & !b, !a & b, a & b].into_iter().enumerate();
            return self
                .constant(rows.filter(|(row, _)| function >> row & 1 != 0).fold(0, |bits, (_, row)| bits | row));
        }

        let mut operands = [self.table(left), self.table(right)];
        // One that the other has as an atom stays one, or the two would seem unrelated.
        for (own, value) in [(0, left), (1, right)] {
            if operands[1 - own].atoms.contains(&value) {
                operands[own] = Table::atom(value);
            }
        }
        let mut atoms = union(&operands);
        if atoms.len() > MAX_ATOMS {
            operands = [Table::atom(left), Table::atom(right)];
            atoms = union(&operands);
        }

        let bit =
            |row| u64::from(function >> (operands[0].at(&atoms, row) + 2 * operands[1].at(&atoms, row)) & 1) << row;
        let mut table = Table { bits: (0..1 << atoms.len()).map(bit).sum(), atoms };
        table.reduce();
        match (&table.atoms[..], table.bits) {
            ([], 0) => Value::ZERO,
            ([], _) => Value::ONES,
            (&[only], 0b10) => only,
            (atoms, bits) => self.make(Head::Bitwise(bits), atoms),
        }
    }
}

fn union(operands: &[Table; 2]) -> Values {
    let mut atoms: Values = operands.iter().flat_map(|operand| operand.atoms.iter().copied()).collect();
    atoms.sort_unstable();
    atoms.dedup();
    atoms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::logic::*;

    #[test]
    fn restoring_a_mask_gives_the_mask() {
        let mut terms = Terms::new(16);
        let mut outer = Vec::new();
        let mut exec = terms.fresh();
        // This is deep enough for the tables to overflow.
        for _ in 0..20 {
            let condition = terms.fresh();
            let inner = terms.bitwise(AND, exec, condition);
            let saved = terms.bitwise(XOR, inner, exec);
            assert_eq!(saved, terms.bitwise(AND_NOT, exec, inner));
            outer.push((exec, saved));
            exec = inner;
        }
        for (before, saved) in outer.into_iter().rev() {
            exec = terms.bitwise(OR, exec, saved);
            assert_eq!(exec, before);
        }
    }
}
