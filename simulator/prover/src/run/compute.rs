//! Functions of their inputs alone.

use super::{Ran, Run};
use crate::code::{Computation, Meaning, logic};
use crate::state::Side;
use crate::term::{Head, Name, Terms, Value, Values};

impl Run<'_> {
    pub(super) fn compute(&mut self, computation: &Computation) -> Ran {
        let Computation { name, meaning, inputs, outputs } = computation;
        let is_vector = outputs[0].is_vector();
        let mut uniform = None;
        if is_vector && *meaning != Meaning::None && self.side == Side::Target {
            let args: Option<Values> = inputs.iter().map(|&input| self.uniform(input)).collect();
            uniform = args.and_then(|args| first_result(*meaning, &args, &mut self.shop.terms));
        }

        if is_vector && !self.is_on()? {
            outputs.iter().for_each(|&cell| self.overwrite(cell, None));
        } else {
            let mut args = self.read_all(inputs);
            self.agree_on(*name, &mut args);
            let results = results(*name, *meaning, &args, outputs.len(), &mut self.shop.terms);
            outputs.iter().zip(results).for_each(|(&cell, value)| self.overwrite(cell, Some(value)));
        }
        self.note_uniform(outputs[0], uniform);
        Ok(())
    }
}

fn results(name: Name, meaning: Meaning, args: &[Value], count: usize, terms: &mut Terms) -> Values {
    let mut results = Values::new();
    match meaning {
        Meaning::Logic(function) => {
            let (left, right) = args.split_at(count - 1);
            for (&left, &right) in left.iter().zip(right) {
                let mask = terms.bits(right).filter(|_| function == logic::AND && count == 2);
                let aligned = mask.and_then(|mask| terms.align_down(left, mask));
                results.push(aligned.unwrap_or_else(|| terms.bitwise(function, left, right)));
            }
            results.push(terms.non_zero(&results));
        }
        Meaning::Select if args.len() == 2 * count + 1 => {
            results.extend((0..count).map(|word| terms.select(args[2 * count], args[word], args[count + word])));
        }
        Meaning::LoadDwords => {
            let mut args: Values = args.into();
            for _ in 0..count {
                results.push(terms.make(Head::Apply(name, 0), &args));
                let offset = args.last_mut().expect("the offset comes last");
                *offset = terms.add_constant(*offset, 4);
            }
        }
        Meaning::Add if count == 2 && args.iter().all(|&arg| terms.is_small(arg)) => {
            results.extend([terms.add(args[0], args[1]), Value::ZERO]);
        }
        _ => results.extend(first_result(meaning, args, terms)),
    }
    for output in results.len()..count {
        results.push(terms.make(Head::Apply(name, output as u8), args));
    }
    results
}

fn first_result(meaning: Meaning, args: &[Value], terms: &mut Terms) -> Option<Value> {
    let ordered = |is_reversed: bool| if is_reversed { (args[1], args[0]) } else { (args[0], args[1]) };
    match meaning {
        Meaning::Add => Some(terms.add(args[0], args[1])),
        Meaning::AddWithCarry => {
            let sum = terms.add(args[0], args[1]);
            let carry = terms.flag(args[2]);
            Some(terms.add(sum, carry))
        }
        Meaning::Subtract(is_reversed) => {
            let (left, right) = ordered(is_reversed);
            terms.subtract(left, right)
        }
        Meaning::ShiftLeft(is_reversed) => {
            let (value, amount) = ordered(is_reversed);
            terms.multiply(value, 1 << (terms.bits(amount)? % 32))
        }
        Meaning::ShiftRight(is_reversed) => {
            let (value, amount) = ordered(is_reversed);
            terms.shift_right(value, terms.bits(amount)? % 32)
        }
        Meaning::Multiply => {
            let (value, factor) = ordered(terms.bits(args[0]).is_some());
            terms.multiply(value, terms.bits(factor)?)
        }
        // This shifts without writing SCC.
        Meaning::MultiplyHigh => {
            let factor = terms.bits(args[1]).filter(|&factor| factor > 1 && factor.is_power_of_two())?;
            terms.shift_right(args[0], 32 - factor.ilog2())
        }
        Meaning::MultiplyAdd24 => {
            let [left, right] = [terms.bits(args[0])?, terms.bits(args[1])?].map(|factor| factor % (1 << 24));
            Some(terms.add_constant(args[2], left.wrapping_mul(right)))
        }
        Meaning::NonZero => Some(terms.non_zero(args)),
        Meaning::TestLowestBit => Some(terms.split_lowest_bit(args[0])?.0),
        Meaning::ClearLowestBit => Some(terms.split_lowest_bit(args[1])?.1),
        Meaning::SetLowestBit => {
            let (_, even) = terms.split_lowest_bit(args[1])?;
            Some(terms.add_constant(even, 1))
        }
        Meaning::None | Meaning::Logic(_) | Meaning::Select | Meaning::LoadDwords => None,
    }
}
