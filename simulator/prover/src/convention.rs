//! The state in which both functions start, and what the target must give back to its caller.

use crate::cell::{Cell, Home, Part};
use crate::code::{Action, Site};
use crate::lane::Lane;
use crate::lead::{Failure, Mismatch};
use crate::lower::placeholder;
use crate::run::{Ran, Run, ScratchSetUp};
use crate::search::Problem;
use crate::state::{Cells, Path, Side, State};
use crate::term::{Head, Terms, Value, Values};
use crate::{Setting, Span, frame};
use lanefuzz_isa::{Reg, RegFile, RegSet, ScratchMode, abi};
use lanefuzz_mir::{self as mir, Function, Instr, Placeholder, Pseudo};

const CHAIN_DESCRIPTOR: Reg = Reg::sgprs(48, 4);
/// A chain function need keep no lane of these.
const CHAIN_TEMPORARIES: Reg = Reg::vgprs(0, 8);

/// What the target's registers held on entry, and which of them it answers for.
pub(crate) struct Duties {
    entry: Cells,
    /// Those that it must preserve in the lanes that are on. It must preserve the other lanes of every VGPR.
    saved: RegSet,
    /// Those that it or its callees may write.
    watched: RegSet,
}

fn cells_of(reg: mir::Reg) -> Vec<Cell> {
    match reg {
        mir::Reg::Physical(reg) => Cell::all_of(reg),
        mir::Reg::Placeholder(name) => placeholder(name),
        mir::Reg::Virtual(_) => Vec::new(),
    }
}

/// The register that stands for the scratch descriptor in the source. A kernel's is one that nothing has written.
fn descriptor(source: &Function, scratch: ScratchMode) -> Option<Reg> {
    if scratch != ScratchMode::Mubuf {
        return None;
    }
    if source.signature.convention.is_chain() {
        return Some(CHAIN_DESCRIPTOR);
    }
    let stated = source.info.scratch_descriptor.as_physical();
    if !source.is_kernel() {
        return Some(stated.unwrap_or(abi::SCRATCH_DESCRIPTOR));
    }
    let live_ins = source[source.layout[0]].live_ins.iter().map(|&(reg, _)| reg);
    let mut written: RegSet = live_ins.filter(|&reg| stated.is_none_or(|stated| !stated.overlaps(reg))).collect();
    for instr in source.instrs() {
        let mut read = instr.reads().filter_map(|operand| operand.reg.as_physical());
        if let Some(quad) = read.find(|&reg| reg.is_sgpr() && reg.dwords() == 4 && !written.overlaps(reg)) {
            return Some(quad);
        }
        written.extend(instr.physical_defs().map(Reg::whole));
    }
    None
}

/// A register that the frame needs, and that inline assembly writes. No compiler undertakes to keep such a one.
pub(crate) fn reserved_by_assembly(source: &Function, setting: &Setting) -> Option<Reg> {
    let pointers = [frame::stack_pointer(source), frame::frame_pointer(source)];
    let mut reserved: RegSet = pointers.into_iter().filter_map(mir::Reg::as_physical).collect();
    reserved.extend(descriptor(source, setting.scratch));

    let assembly = source.instrs().filter(|instr| instr.opcode == Pseudo::INLINEASM.into());
    assembly.flat_map(Instr::defs).filter_map(|def| def.reg.as_physical()).find(|&reg| reserved.overlaps(reg))
}

/// The state on entry, for a lane of which nothing is known yet.
pub(crate) fn enter(problem: &Problem, terms: &mut Terms) -> (State, Duties, ScratchSetUp) {
    let [source, target] = [Side::Source, Side::Target].map(|side| problem.code(side).function);
    let setting = problem.setting;
    let mut watched = problem.code(Side::Source).named | problem.code(Side::Target).named;
    watched.extend([Reg::exec(setting.target.wave), Reg::FLAT_SCRATCH, abi::RETURN_ADDRESS]);
    for step in problem.code(Side::Target).steps() {
        if let Action::Pair(paired) = &step.action
            && let Some(preserved) = paired.preserved
        {
            watched |= setting.duty - preserved;
            // A callee of a whole-wave function runs in lanes whose every VGPR is owed.
            if source.is_whole_wave() {
                watched |= (0..setting.target.processor.vgpr_count()).map(Reg::vgpr).collect::<RegSet>() - preserved;
            }
        }
    }

    let mut cells = Cells::default();
    for cell in watched
        .iter()
        .map(Cell::of)
        .chain([Cell::MEMORY, Cell::PRIVATE_MEMORY])
        .chain(placeholder(Placeholder::FramePointer))
    {
        cells.insert(cell, terms.make(Head::Entry(cell), &[]));
    }
    let mut sides = [cells.clone(), cells];
    let mut set_up = launch(problem, &mut sides[Side::Target as usize], terms);

    if setting.span != Span::AfterFrame {
        let is_set_up_by_target = setting.span == Span::AcrossFrame && source.is_kernel();
        let given = &mut sides[..if is_set_up_by_target { 1 } else { 2 }];
        let named = descriptor(source, setting.scratch).map(Cell::all_of);
        for quad in named.into_iter().chain([placeholder(Placeholder::ScratchDescriptor)]) {
            given.iter_mut().for_each(|cells| cells.extend(quad.iter().copied().zip(Value::DESCRIPTOR)));
        }
        if !source.is_kernel() {
            set_up.descriptor = Some(Value::DESCRIPTOR);
        }
        if !source.is_kernel() || setting.target.processor.has_architected_flat_scratch() {
            set_up.flat_scratch =
                Some([Reg::FLAT_SCRATCH_LO, Reg::FLAT_SCRATCH_HI].map(|half| sides[0][&Cell::of(half)]));
        }

        // The source has the pointers that the target's prologue leaves.
        let [incoming, in_body] = problem.frame.stack_pointers(terms);
        let pointers = [
            (Side::Target, frame::stack_pointer(target), incoming),
            (Side::Source, frame::stack_pointer(source), in_body),
            (Side::Source, frame::frame_pointer(source), problem.frame.frame_pointer(terms)),
        ];
        for (side, reg, value) in pointers {
            sides[side as usize].extend(cells_of(reg).into_iter().zip(value));
        }
    }

    let duties = Duties { entry: sides[Side::Target as usize].clone(), saved: saved(problem), watched };
    if problem.has_halves {
        sides.iter_mut().for_each(|cells| split_vectors(cells, terms));
    }
    let lane = Lane::any_of(setting.target.wave.full_mask());
    let mut state = State { cells: sides, lane, came_on: true, non_empty: None, path: Path::default() };
    state.non_empty = Some(state.words(Side::Target, &problem.exec));
    (state, duties, set_up)
}

fn split_vectors(cells: &mut Cells, terms: &mut Terms) {
    let mut vectors: Vec<(Cell, Value)> =
        cells.extract_if(|cell, _| matches!(cell.home, Home::Vgpr | Home::Agpr)).collect();
    vectors.sort_unstable();
    for (cell, value) in vectors {
        cells.extend([(cell.with(Part::Low), terms.low(value)), (cell.with(Part::High), terms.high(value))]);
    }
}

/// A kernel's target may ask the launch for more than its source did, which moves what both get.
fn launch(problem: &Problem, cells: &mut Cells, terms: &mut Terms) -> ScratchSetUp {
    let [source, target] = [Side::Source, Side::Target].map(|side| problem.code(side).function);
    if source.is_kernel() && source.info.preloaded != target.info.preloaded {
        for cell in source.info.preloaded.iter().flat_map(|input| Cell::all_of(input.reg)) {
            cells.insert(cell, terms.fresh());
        }
        for input in &target.info.preloaded {
            let expected = source.info.preloaded(&input.name).map(|expected| Cell::all_of(expected.reg));
            for (dword, cell) in Cell::all_of(input.reg).into_iter().enumerate() {
                let same = expected
                    .as_ref()
                    .and_then(|expected| expected.get(dword))
                    .map(|&cell| terms.make(Head::Entry(cell), &[]));
                cells.insert(cell, same.unwrap_or_else(|| terms.fresh()));
            }
        }
    }

    // LLVM's dumps have no `argumentInfo`, but frame lowering adds what it needs to the live-ins.
    let is_added = |reg: &Reg| reg.is_sgpr() && source.live_ins.iter().all(|(known, _)| known != reg);
    let added =
        |dwords: u32| target.live_ins.iter().map(|&(reg, _)| reg).filter(is_added).find(|reg| reg.dwords() == dwords);
    let given = |name: &str, dwords: u32| -> Option<Values> {
        let reg = target
            .info
            .preloaded(name)
            .map(|input| input.reg)
            .or_else(|| added(dwords).filter(|_| !target.signature.convention.is_shader()))?;
        reg.units().map(|unit| cells.get(&Cell::of(unit)).copied()).collect()
    };
    ScratchSetUp {
        descriptor: None,
        flat_scratch: None,
        wave_offset: given("privateSegmentWaveByteOffset", 1).map(|words| words[0]),
        launch_descriptor: given("privateSegmentBuffer", 4),
        launch_flat_scratch: given("flatScratchInit", 2),
    }
}

fn saved(problem: &Problem) -> RegSet {
    let source = problem.code(Side::Source).function;
    let mut reserved: RegSet =
        [Reg::FLAT_SCRATCH].into_iter().chain(frame::frame_pointer(source).as_physical()).collect();
    reserved.extend(descriptor(source, problem.setting.scratch));

    // What the program itself does to a reserved register is not the compiler's to undo. A dynamic alloca is.
    let is_own = |instr: &&Instr| !instr.opcode.is_call();
    let written = source.instrs().filter(is_own).flat_map(Instr::defs).filter_map(|def| def.reg.as_physical());
    written.for_each(|reg| reserved.remove(reg.whole()));
    reserved.extend(frame::stack_pointer(source).as_physical());

    let is_chain = source.signature.convention.is_chain();
    let mut saved = if is_chain { problem.setting.duty } else { problem.setting.duty | reserved };
    let results = source
        .instrs()
        .filter(|instr| instr.opcode.is_return() || is_chain && instr.opcode.is_tail_call())
        .flat_map(Instr::reads)
        .filter(|operand| operand.is_implicit());
    results.filter_map(|operand| operand.reg.as_physical()).for_each(|reg| saved.remove(reg.whole()));
    saved
}

impl Duties {
    /// Checks the target at a return or a tail call, which goes back to the address in `link`.
    pub(crate) fn check(&self, run: &mut Run, link: &[Cell], site: Site) -> Ran {
        let span = run.problem.setting.span;
        if span == Span::BeforeFrame {
            return Ok(());
        }
        let came_on = run.state.came_on;
        let is_chain = link.is_empty();
        // Some lane came on, and its cases answer for the scalars.
        let is_owed = |reg: &Reg| match came_on {
            true => self.saved.contains(*reg),
            false => reg.file() == RegFile::Vector && !(is_chain && CHAIN_TEMPORARIES.contains(*reg)),
        };
        let owed = self.watched.iter().filter(is_owed).map(|reg| (Cell::of(reg), Cell::of(reg)));
        // The return address is owed only to the jump.
        let returned = Cell::all_of(abi::RETURN_ADDRESS).into_iter().zip(link.iter().copied()).filter(|_| came_on);

        for (original, cell) in returned.chain(owed) {
            let expected =
                if span == Span::AfterFrame { run.value_in(Side::Source, cell) } else { self.entry[&original] };
            let found = run.value_in(Side::Target, cell);
            if !run.shop.terms.allows(expected, found) {
                return Err(Box::new(Failure::Duty { cell, mismatch: Mismatch { site, expected, found } }));
            }
        }
        Ok(())
    }
}
