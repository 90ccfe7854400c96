//! Runs both functions from one meeting to their next branches: the target first, and then the source.
//!
//! In that order the source, where it leaves a value undefined, can take whichever the target had.

mod compute;
mod pairing;
mod scratch;

pub(crate) use pairing::Partners;
pub(crate) use scratch::ScratchSetUp;

use crate::cell::{Cell, Home, Part};
use crate::code::{Action, Input, Site, Step};
use crate::lead::{Failure, History, Mismatch};
use crate::search::Problem;
use crate::state::{Side, State};
use crate::term::{Terms, Value, Values};
use lanefuzz_isa::RegSet;
use pairing::Records;
use rustc_hash::FxHashMap;

pub(crate) type Ran<T = ()> = Result<T, Box<Failure>>;

/// What all the runs of one proof share.
pub(crate) struct Workshop {
    pub(crate) terms: Terms,
    pub(crate) partners: Partners,
    pub(crate) set_up: ScratchSetUp,
    pub(crate) history: Option<History>,
    records: Records,
    /// For a `v_readfirstlane` of the target, the caller's SGPR that it gets back from a vector, if it does.
    restored: FxHashMap<Site, Option<Value>>,
    /// How many steps have run.
    pub(crate) steps: u64,
}

/// Where a run could go several ways, it takes one, and is repeated for each of the others.
#[derive(Default)]
pub(crate) struct Choices {
    /// For each such point, the way that is taken and how many there are.
    ways: Vec<(usize, usize)>,
    next: usize,
}

pub(crate) struct Run<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) shop: &'a mut Workshop,
    pub(crate) state: State,
    choices: &'a mut Choices,
    /// The blocks at which the two sides started.
    start: [usize; 2],
    side: Side,
    site: Site,
    /// Whether the lane is on, if that has been asked since EXEC was written.
    is_on: Option<bool>,
    /// The vectors of the target that have one value in all the lanes of the present EXEC.
    uniform: FxHashMap<Cell, Value>,
}

impl Workshop {
    pub(crate) fn new(terms: Terms, set_up: ScratchSetUp, names: usize, keeps_history: bool) -> Workshop {
        let history = keeps_history.then(History::default);
        let records = Records::new(names);
        Workshop {
            terms,
            partners: Partners::default(),
            set_up,
            history,
            records,
            restored: FxHashMap::default(),
            steps: 0,
        }
    }
}

impl Choices {
    pub(crate) fn choose(&mut self, count: usize) -> usize {
        if self.next == self.ways.len() {
            self.ways.push((0, count));
        }
        self.next += 1;
        self.ways[self.next - 1].0
    }

    /// Prepares the next repetition, if there is one.
    pub(crate) fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((way, count)) = self.ways.pop() {
            if way + 1 < count {
                self.ways.push((way + 1, count));
                return true;
            }
        }
        false
    }
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        shop: &'a mut Workshop,
        state: State,
        choices: &'a mut Choices,
        start: [usize; 2],
    ) -> Run<'a> {
        shop.records.clear();
        let site = problem.code(Side::Target).blocks[start[1]].site;
        Run {
            problem,
            shop,
            state,
            choices,
            start,
            side: Side::Target,
            site,
            is_on: None,
            uniform: FxHashMap::default(),
        }
    }

    /// Runs one side from the start of `block` for as long as it has no choice, and gives the block that it ends.
    pub(crate) fn go(&mut self, side: Side, mut block: usize) -> Ran<usize> {
        self.side = side;
        self.is_on = None;
        let code = self.problem.code(side);
        loop {
            self.shop.steps += 1 + code.blocks[block].steps.len() as u64;
            for Step { action, site } in &code.blocks[block].steps {
                self.site = *site;
                self.act(action)?;
            }
            if side == Side::Source {
                self.visit(code.blocks[block].site);
            }
            match code.blocks[block].end {
                crate::code::End::Jump(next) if !self.problem.is_endless(side, block) => block = next,
                _ => return Ok(block),
            }
        }
    }

    pub(crate) fn visit(&mut self, site: Site) {
        if self.shop.history.is_some() {
            let exec = self.state.words(Side::Source, &self.problem.exec);
            let is_on = self.is_on.or_else(|| self.state.lane.is_in(&self.shop.terms, &exec));
            let block = self.problem.code(Side::Source).function[site.block].number;
            self.state.path = self.state.path.then(crate::lead::Visit { block, is_on });
        }
    }

    pub(crate) fn choose(&mut self, count: usize) -> usize {
        self.choices.choose(count)
    }

    fn act(&mut self, action: &Action) -> Ran {
        match action {
            Action::Move { from, to, is_whole_wave } => self.move_values(from, to, *is_whole_wave),
            Action::Compute(computation) => self.compute(computation),
            Action::Pair(paired) => self.pair(paired, None),
            Action::Access(access) => self.access(access),
            Action::WriteLane { value, lane, old, to } => self.write_lane([*value, *old], *lane, *to),
            Action::ReadLane { lane, paired } => self.read_lane(*lane, paired),
            Action::SetInactive { active, inactive, to } => {
                let from = if self.is_on()? { active } else { inactive };
                let values = self.read_all(from);
                to.iter().zip(values).for_each(|(&cell, value)| self.overwrite(cell, Some(value)));
                Ok(())
            }
            Action::Fault(why) => Err(Box::new(Failure::Fault { site: self.site, why: why.clone() })),
            Action::Refuse(why) => Err(self.refusal(why)),
        }
    }

    fn refusal(&self, why: &str) -> Box<Failure> {
        Box::new(Failure::NotUnderstood(format!("{why}: {}", self.problem.code(self.side).text(self.site))))
    }

    /// Whether the lane is on. If that is not known, it is now chosen.
    fn is_on(&mut self) -> Ran<bool> {
        if let Some(is_on) = self.is_on {
            return Ok(is_on);
        }
        let exec = self.exec()?;
        let is_on = self.state.lane.is_in(&self.shop.terms, &exec).unwrap_or_else(|| {
            let mut cases = self.state.lane.cases(&self.shop.terms, &exec);
            let (lane, is_on) = cases.swap_remove(self.choices.choose(cases.len()));
            self.state.lane = lane;
            is_on
        });
        Ok(*self.is_on.insert(is_on))
    }

    pub(crate) fn exec(&mut self) -> Ran<Values> {
        let exec = self.state.words(self.side, &self.problem.exec);
        let is_definite = |&word: &Value| word != Value::UNKNOWN && !self.shop.terms.is_loose(word);
        if exec.iter().all(is_definite) { Ok(exec) } else { Err(self.refusal("EXEC is undefined")) }
    }

    /// Whether the two halves of `cell` are kept apart, so that each can be undefined by itself.
    fn is_split(&self, cell: Cell) -> bool {
        self.problem.has_halves && cell.is_vector() && cell.home != Home::PrivateMemory
    }

    fn stored(&mut self, side: Side, cell: Cell) -> Value {
        match self.state.of(side).get(&cell) {
            Some(&value) => value,
            None if side == Side::Source => Value::UNDEFINED,
            None => {
                let junk = self.shop.terms.fresh();
                self.state.of_mut(side).insert(cell, junk);
                junk
            }
        }
    }

    pub(crate) fn value_in(&mut self, side: Side, cell: Cell) -> Value {
        match (cell.part, self.is_split(cell)) {
            (Part::Whole, true) => {
                let [low, high] = [Part::Low, Part::High].map(|part| self.stored(side, cell.with(part)));
                self.shop.terms.pack(low, high)
            }
            (Part::Low | Part::High, false) => {
                let whole = self.stored(side, cell.with(Part::Whole));
                if cell.part == Part::Low { self.shop.terms.low(whole) } else { self.shop.terms.high(whole) }
            }
            _ => self.stored(side, cell),
        }
    }

    pub(crate) fn read_in(&mut self, side: Side, input: Input) -> Value {
        match input {
            Input::Cell(cell) => self.value_in(side, cell),
            Input::Known(value) => value,
        }
    }

    fn read(&mut self, input: Input) -> Value {
        self.read_in(self.side, input)
    }

    fn read_all(&mut self, inputs: &[Input]) -> Values {
        inputs.iter().map(|&input| self.read(input)).collect()
    }

    /// Gives the lane's part of `cell` a value.
    fn write(&mut self, cell: Cell, value: Value) {
        match (cell.part, self.is_split(cell)) {
            (Part::Whole, true) => {
                let halves = [self.shop.terms.low(value), self.shop.terms.high(value)];
                self.store(cell.with(Part::Low), halves[0]);
                self.store(cell.with(Part::High), halves[1]);
            }
            (Part::Low | Part::High, false) => {
                let whole = self.stored(self.side, cell.with(Part::Whole));
                let mut halves = [self.shop.terms.low(whole), self.shop.terms.high(whole)];
                halves[usize::from(cell.part == Part::High)] = value;
                let packed = self.shop.terms.pack(halves[0], halves[1]);
                self.store(cell.with(Part::Whole), packed);
            }
            _ => self.store(cell, value),
        }
    }

    fn store(&mut self, cell: Cell, value: Value) {
        if cell.is_exec() {
            self.is_on = None;
            self.uniform.clear();
        }
        let cells = self.state.of_mut(self.side);
        let old = if value == Value::UNDEFINED { cells.remove(&cell) } else { cells.insert(cell, value) };
        if let Some(history) = &mut self.shop.history {
            history.note_write(self.side, self.site, cell, (old, value), &self.shop.terms);
        }
    }

    /// An instruction has written `cell` in lanes that are not known, and perhaps in the one that is followed.
    fn overwrite(&mut self, cell: Cell, own: Option<Value>) {
        if cell.is_vector() {
            self.forget_other_lanes(cell);
        }
        own.into_iter().for_each(|value| self.write(cell, value));
    }

    fn forget_other_lanes(&mut self, cell: Cell) {
        if !self.uniform.is_empty() {
            self.uniform.remove(&cell.with(Part::Whole));
        }
        if self.problem.has_lanes && self.state.of(self.side).contains_key(&cell.with(Part::Lanes)) {
            self.store(cell.with(Part::Lanes), Value::UNDEFINED);
        }
    }

    /// The value of an input in all the lanes that are on, if it is known to have only one.
    fn uniform(&mut self, input: Input) -> Option<Value> {
        match input {
            Input::Cell(cell) if cell.is_vector() => self.uniform.get(&cell).copied(),
            _ => Some(self.read(input)),
        }
    }

    /// Frame lowering computes addresses in vector registers, and nothing else needs to be known of those.
    fn note_uniform(&mut self, cell: Cell, value: Option<Value>) {
        let is_address = |&value: &Value| self.shop.terms.linear(value).is_fixed();
        if let Some(address) = value.filter(is_address)
            && self.side == Side::Target
            && cell.part == Part::Whole
        {
            self.uniform.insert(cell, address);
        }
    }

    fn lanes(&self, input: Input) -> Option<Value> {
        let cell = input.cell().filter(|cell| self.problem.has_lanes && cell.part == Part::Whole)?;
        self.state.of(self.side).get(&cell.with(Part::Lanes)).copied()
    }

    fn move_values(&mut self, from: &[Input], to: &[Cell], is_whole_wave: bool) -> Ran {
        let values = self.read_all(from);
        if !to[0].is_vector() {
            to.iter().zip(values).for_each(|(&cell, value)| self.write(cell, value));
            return Ok(());
        }

        let is_written = is_whole_wave || self.is_on()?;
        let others: smallvec::SmallVec<[_; 4]> =
            from.iter().map(|&input| (self.uniform(input), self.lanes(input))).collect();
        for ((&cell, value), (uniform, lanes)) in to.iter().zip(values).zip(others) {
            let old_lanes = self.lanes(Input::Cell(cell));
            self.overwrite(cell, is_written.then_some(value));
            self.note_uniform(cell, uniform);
            if lanes.is_some() || old_lanes.is_some() {
                let mask =
                    if is_whole_wave { self.problem.exec.iter().map(|_| Value::ONES).collect() } else { self.exec()? };
                let none = self.no_lanes();
                let blended = self.shop.terms.blend(&mask, lanes.unwrap_or(none), old_lanes.unwrap_or(none));
                if blended != none {
                    self.store(cell.with(Part::Lanes), blended);
                }
            }
            if let (false, Side::Target, Some(history)) = (is_written, self.side, &mut self.shop.history) {
                history.note_skipped(self.site, value, &self.shop.terms);
            }
        }
        Ok(())
    }

    fn no_lanes(&mut self) -> Value {
        self.shop.terms.no_lanes(self.problem.setting.target.wave.lanes())
    }

    fn write_lane(&mut self, inputs: [Input; 2], lane: u32, to: Cell) -> Ran {
        let old_lanes = self.lanes(inputs[1]).unwrap_or_else(|| self.no_lanes());
        // What a lane gets is agreed on by itself, since the rest of the vector may differ where it is undefined.
        let mut args: Values = [self.read(inputs[0]), self.shop.terms.constant(lane)][..].into();
        self.agree_on(self.problem.lane_value, &mut args);
        args.insert(1, self.read(inputs[1]));
        self.agree_on(self.problem.write_lane, &mut args);

        let mut own = args[1];
        if self.state.lane.possible >> lane & 1 != 0 {
            own = self.shop.terms.make(crate::term::Head::Apply(self.problem.write_lane, 0), &args);
        }
        self.uniform.remove(&to);
        self.write(to, own);
        let lanes = self.shop.terms.with_lane(old_lanes, lane as usize, args[0]);
        self.store(to.with(Part::Lanes), lanes);
        Ok(())
    }

    fn read_lane(&mut self, lane: Option<u32>, paired: &crate::code::Paired) -> Ran {
        let vector = paired.inputs[self.problem.exec.len()];
        let known = match lane {
            Some(lane) => self.lanes(vector).and_then(|lanes| self.shop.terms.lane(lanes, lane as usize)),
            None if self.side == Side::Target => self.first_lane(vector)?,
            None => None,
        };
        match (known, self.side) {
            (Some(value), Side::Source) => {
                // The target has this one too, and the next that needs a partner should look past it.
                self.shop.records.count(paired.name);
                self.write(paired.outputs[0], value);
            }
            _ => self.pair(paired, known)?,
        }
        Ok(())
    }

    /// The target's value in the first lane that is on, if all such lanes are known to have the same.
    fn first_lane(&mut self, vector: Input) -> Ran<Option<Value>> {
        let is_on = self.is_on()?;
        if is_on {
            let own = self.read(vector);
            let saved = Some(own).filter(|&own| self.problem.is_saved_scalar(own, &self.shop.terms));
            // Invariant: every lane that is on here has what the entry says, so the first of them does.
            let restored = *self.shop.restored.entry(self.site).or_insert(saved);
            if let Some(expected) = restored.filter(|&expected| expected != own) {
                return Err(Box::new(Failure::Value(Mismatch { site: self.site, expected, found: own })));
            }
        }
        let uniform = self.uniform(vector).or(self.shop.restored.get(&self.site).copied().flatten());

        // With no lane on it reads lane 0, which the value never reached. If no lane is on, then neither is one that
        // came on, and that is when its case fails.
        let exec = self.exec()?;
        let has_lane = is_on || !self.state.came_on || self.state.non_empty == Some(exec);
        Ok(if has_lane { uniform } else { None })
    }

    /// A callee keeps the lanes that are off, whatever the register.
    fn clobber(&mut self, preserved: &RegSet) -> Ran {
        let is_on = self.is_on()?;
        let is_lost = |cell: &Cell| cell.physical().is_some_and(|reg| !preserved.contains(reg));
        let mut lost: Vec<Cell> = self.state.of(self.side).keys().copied().filter(is_lost).collect();
        lost.sort_unstable();
        for cell in lost {
            if cell.part == Part::Lanes {
                let (exec, none) = (self.exec()?, self.no_lanes());
                let kept = self.shop.terms.blend(&exec, none, self.state.of(self.side)[&cell]);
                self.store(cell, if kept == none { Value::UNDEFINED } else { kept });
            } else if is_on || !cell.is_vector() {
                self.store(cell, Value::UNDEFINED);
            }
        }
        self.uniform.clear();
        Ok(())
    }
}
