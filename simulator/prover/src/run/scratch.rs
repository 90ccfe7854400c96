//! Accesses to scratch. One of the target's at a fixed address beside the program's objects is a spill or a reload.

use super::{Ran, Run};
use crate::Span;
use crate::cell::{Cell, Part};
use crate::code::{Access, Input, Paired, Route};
use crate::lead::Failure;
use crate::state::Side;
use crate::term::{Head, Terms, Value, Values};
use lanefuzz_isa::{Reg, ScratchMode};

/// How the target comes by its scratch. A function is given it, and a kernel adds the wave's offset to what all waves get.
pub(crate) struct ScratchSetUp {
    /// The words of the descriptor, once they are known.
    pub(crate) descriptor: Option<[Value; 4]>,
    pub(crate) flat_scratch: Option<[Value; 2]>,
    /// What the launch gives, where the target says in which registers.
    pub(crate) wave_offset: Option<Value>,
    pub(crate) launch_descriptor: Option<Values>,
    pub(crate) launch_flat_scratch: Option<Values>,
}

impl ScratchSetUp {
    /// The two words of an address that the wave's offset was added to, if `sum` is such a one.
    fn before_offset(&self, sum: &[Value], terms: &Terms) -> Option<[Value; 2]> {
        let parts =
            |value: Value| (terms[value].head == Head::Sum).then(|| (terms[value].args[0], terms[value].args[1]));
        let (low, offset) = parts(sum[0])?;
        let (high, flag) = parts(sum[1])?;
        if terms[flag].head != Head::Flag {
            return None;
        }
        let carry = *terms[flag].args.first()?;
        let is_offset = self.wave_offset.map_or(matches!(terms[offset].head, Head::Entry(_)), |known| known == offset);
        (is_offset && terms[carry].args[..] == [low, offset]).then_some([low, high])
    }

    fn is_descriptor(&mut self, words: &[Value], terms: &Terms) -> bool {
        if self.descriptor.is_none()
            && let (Some(base), &[_, _, size, flags]) = (self.before_offset(words, terms), words)
            && self.launch_descriptor.as_ref().is_none_or(|given| given[..] == [base[0], base[1], size, flags])
        {
            self.descriptor = words.try_into().ok();
        }
        self.descriptor.is_some_and(|known| known == words)
    }

    fn is_flat_scratch(&mut self, words: &[Value], terms: &Terms) -> bool {
        if self.flat_scratch.is_none()
            && let Some(base) = self.before_offset(words, terms)
            && self.launch_flat_scratch.as_ref().is_none_or(|given| given[..] == base)
        {
            self.flat_scratch = words.try_into().ok();
        }
        self.flat_scratch.is_some_and(|known| known == words)
    }
}

impl Run<'_> {
    fn is_lowered(&self) -> bool {
        self.side == Side::Target && self.problem.setting.span == Span::AcrossFrame
    }

    fn check_flat_scratch(&mut self) -> Ran {
        if !self.is_lowered() {
            return Ok(());
        }
        let words =
            Reg::FLAT_SCRATCH.units().map(|half| self.value_in(Side::Target, Cell::of(half))).collect::<Values>();
        if self.shop.set_up.is_flat_scratch(&words, &self.shop.terms) {
            return Ok(());
        }
        Err(Box::new(Failure::Fault { site: self.site, why: "FLAT_SCRATCH is not this wave's scratch".into() }))
    }

    /// A callee needs the wave's scratch. Among `args`, a kernel's descriptor becomes what the source calls it.
    pub(super) fn pass_scratch_on(&mut self, args: &mut Values) -> Ran {
        if self.problem.setting.scratch == ScratchMode::Flat {
            return self.check_flat_scratch();
        }
        if self.is_lowered() && self.problem.code(Side::Target).function.is_kernel() {
            let start =
                (4..=args.len()).find(|&end| self.shop.set_up.is_descriptor(&args[end - 4..end], &self.shop.terms));
            start.into_iter().for_each(|end| args[end - 4..end].copy_from_slice(&Value::DESCRIPTOR));
        }
        Ok(())
    }

    pub(super) fn access(&mut self, access: &Access) -> Ran {
        match &access.route {
            Route::Direct => {}
            Route::FlatScratch => self.check_flat_scratch()?,
            Route::Buffer { descriptor, otherwise } => {
                let words = self.read_all(descriptor);
                let is_scratch = if self.is_lowered() {
                    self.shop.set_up.is_descriptor(&words, &self.shop.terms)
                } else {
                    words[..] == Value::DESCRIPTOR
                };
                if !is_scratch {
                    self.note_foreign_load(access, words);
                    return self.act(otherwise);
                }
            }
        }

        let is_on = self.is_on()?;
        let address = self.address(access, is_on);
        let mask = access.mask.map_or(Value::ONES, |mask| self.read(mask));
        let mask = self.shop.terms.bits(mask).ok_or_else(|| self.refusal("the mask of a block is not a constant"))?;
        for (piece, &data) in (0..).zip(&access.data).filter(|(piece, _)| mask >> piece & 1 == 1) {
            let address = address.map(|address| self.shop.terms.add_constant(address, 4 * piece));
            let slot = address.and_then(|address| self.slot(address, access, data));
            match (slot, address) {
                (Some(slot), _) if access.is_store => self.move_values(&[data], &[slot], false)?,
                (Some(slot), _) => self.move_values(&[Input::Cell(slot)], data.cell().as_slice(), false)?,
                (None, Some(address)) if is_on => self.access_object(access, address, data)?,
                // A store to an object changes nothing for this lane. If it is one to a slot, the case of a lane that
                // is on has seen that.
                (None, _) if access.is_store => {}
                (None, _) => data.cell().into_iter().for_each(|cell| self.overwrite(cell, None)),
            }
        }
        Ok(())
    }

    /// A reload through any other descriptor may fault, even if nothing uses its result.
    fn note_foreign_load(&mut self, access: &Access, mut descriptor: Values) {
        if access.is_store || self.side == Side::Target && access.is_original {
            return;
        }
        self.agree_on(self.problem.address, &mut descriptor);
        let key = self.shop.terms.make(Head::Apply(self.problem.address, 1), &descriptor);
        match self.side {
            Side::Target => self.shop.records.stray_loads.push((key, self.site)),
            Side::Source => self.shop.records.stray_loads.retain(|&(stray, _)| stray != key),
        }
    }

    /// In bytes for each lane. If the lane is off, it is known only where it is the same in all that are on.
    fn address(&mut self, access: &Access, is_on: bool) -> Option<Value> {
        let vector = if is_on { self.read(access.vector_address) } else { self.uniform(access.vector_address)? };
        let mut parts: Values = [vector, self.read(access.scalar_address)][..].into();
        if is_on {
            self.agree_on(self.problem.address, &mut parts);
        } else if self.side == Side::Source {
            return None;
        }

        let terms = &mut self.shop.terms;
        let scale = self.problem.frame.scale;
        if matches!(access.route, Route::Buffer { .. }) {
            // The scalar part is not swizzled, so only a dword for every lane leaves each lane in its own place.
            let is_whole_rows = terms.linear(parts[1]).offset.is_multiple_of(4 * scale);
            let rows = if is_whole_rows { terms.shift_right(parts[1], scale.ilog2()) } else { None };
            parts[1] = rows.unwrap_or_else(|| terms.make(Head::Apply(self.problem.address, 0), &parts[1..]));
        }
        let sum = terms.add(parts[0], parts[1]);
        Some(terms.add_constant(sum, access.offset))
    }

    fn slot(&self, address: Value, access: &Access, data: Input) -> Option<Cell> {
        if !self.is_lowered() || access.is_original {
            return None;
        }
        let (dword, offset) = self.problem.frame.slot(address, access.bytes, &self.shop.terms)?;
        match (access.bytes, data.cell()?.part) {
            (4, Part::Whole) => Some(dword),
            (2, Part::Low | Part::High) => Some(dword.with(if offset == 0 { Part::Low } else { Part::High })),
            _ => None,
        }
    }

    fn access_object(&mut self, access: &Access, address: Value, data: Input) -> Ran {
        if !access.is_store {
            let mut args: Values = [address, self.read(Input::Cell(Cell::PRIVATE_MEMORY))][..].into();
            args.extend(access.kept.map(|kept| self.read(kept)));
            self.agree_on(access.name, &mut args);
            // A load may fault even if nothing uses its result.
            match self.side {
                Side::Target if self.problem.frame.holds(address, access.bytes, &self.shop.terms) => {}
                Side::Target => self.shop.records.stray_loads.push((address, self.site)),
                Side::Source => self.shop.records.stray_loads.retain(|&(stray, _)| stray != args[0]),
            }
            let loaded = self.shop.terms.make(Head::Apply(access.name, 0), &args);
            data.cell().into_iter().for_each(|cell| self.overwrite(cell, Some(loaded)));
            return Ok(());
        }

        let exec = self.problem.exec.iter().copied().map(Input::Cell);
        let store = Paired {
            name: access.name,
            inputs: exec.chain([Input::Known(address), data]).collect(),
            outputs: vec![Cell::PRIVATE_MEMORY],
            is_ordered: true,
            is_masked: true,
            reads_inactive: false,
            writes_inactive: false,
            gives_masks: false,
            commutes: false,
            last_part: None,
            preserved: None,
        };
        self.pair(&store, None)
    }
}
