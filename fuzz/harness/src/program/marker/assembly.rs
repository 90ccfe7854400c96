//! The markers of LLVM IR, which are its calls to inline assembly.

use super::PREFIX;
use lanefuzz_ir::{self as ir, InlineAsm, Statement};
use lanefuzz_isa::{Reg, abi};
use lanefuzz_machine as machine;
use lanefuzz_reference::Marker;

/// Inline assembly with side effects and some constraint on registers.
pub(crate) struct AssemblyMarker {
    /// Where its code starts in the text, after the quote.
    offset: usize,
    has_code: bool,
    constraints: Vec<String>,
}

impl AssemblyMarker {
    pub(crate) fn all_in(module: &ir::Module) -> Vec<AssemblyMarker> {
        let statements = module.definitions().flat_map(|function| function.body());
        statements.filter_map(Statement::inline_asm).filter_map(AssemblyMarker::new).collect()
    }

    fn new(asm: InlineAsm) -> Option<AssemblyMarker> {
        let constraints = asm.constraints.value();
        if !asm.has_side_effects || ["", "~{memory}"].contains(&&*constraints) {
            return None;
        }
        Some(AssemblyMarker {
            offset: asm.code.offset + 1,
            has_code: !asm.code.value().is_empty(),
            constraints: constraints.split(',').map(str::to_owned).collect(),
        })
    }

    /// Whether it is empty, and does nothing but destroy general registers one by one. No compiler has a choice then.
    pub(crate) fn is_plain_clobber(&self) -> bool {
        let is_plain = |reg: Reg| reg.dwords() == 1 && (reg.is_sgpr() || !reg.is_scalar()) && reg != abi::STACK_POINTER;
        !self.has_code && self.constraints.iter().all(|constraint| clobbered(constraint).is_some_and(is_plain))
    }

    /// The constraints of `$0`, `$1` and so on.
    fn operands(&self) -> impl Iterator<Item = &String> {
        self.constraints.iter().filter(|constraint| !constraint.starts_with('~'))
    }

    /// What it does to which register, if its operands were printed as `printed`.
    fn with_operands(&self, printed: &[&str]) -> Option<Marker> {
        if printed.len() != self.operands().count() {
            return None;
        }
        let mut marker = Marker::default();
        for (constraint, printed) in self.operands().zip(printed) {
            let is_number = printed.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if is_number {
                continue;
            }
            let reg = Reg::from_assembly_name(printed)?;
            match constraint.strip_prefix('=') {
                // MIR, which the reference runs, spells an early output in a named register just as it does a clobber.
                Some(output) if output.starts_with("&{") => marker.clobbers.push(reg),
                Some(_) => marker.defs.push(reg),
                None => marker.uses.push(reg),
            }
        }
        marker.clobbers.extend(self.constraints.iter().filter_map(|constraint| clobbered(constraint)));

        for regs in [&mut marker.uses, &mut marker.defs, &mut marker.clobbers] {
            regs.retain(|&reg| !Marker::is_fixed(reg));
        }
        Some(marker)
    }
}

fn clobbered(constraint: &str) -> Option<Reg> {
    let name = constraint.strip_prefix("~{")?.strip_suffix('}')?;
    Reg::from_assembly_name(name).or_else(|| Reg::from_mir_name(name))
}

/// `text` with a label and a no-op at the start of each of its `markers`. `${:uid}` keeps the labels of copies apart.
pub(crate) fn label_ir(text: &str, markers: &[AssemblyMarker]) -> String {
    insert_labels(text, markers, |number, _| format!("{PREFIX}{number}.${{:uid}}"))
}

/// The same, for a compiler that shows no MIR. Each label ends with the marker's operands, which the compiler fills in.
pub(crate) fn label_ir_with_operands(text: &str, markers: &[AssemblyMarker]) -> String {
    insert_labels(text, markers, |number, marker| {
        let operands: String = (0..marker.operands().count()).map(|operand| format!(",${operand}")).collect();
        format!("\\22{PREFIX}{number}.${{:uid}}{operands}\\22")
    })
}

fn insert_labels(text: &str, markers: &[AssemblyMarker], label: impl Fn(usize, &AssemblyMarker) -> String) -> String {
    let insertion = |(number, marker): (usize, &AssemblyMarker)| {
        (marker.offset..marker.offset, format!("{}:\\0As_nop 0\\0A", label(number, marker)))
    };
    ir::replaced(text, (1..).zip(markers).map(insertion))
}

/// Each copy of each of `markers` in the object, from its label alone. One with operands must have them in its label.
pub(crate) fn locate_by_labels(
    markers: &[AssemblyMarker],
    program: &machine::Program,
) -> Result<Vec<(machine::Marker, Marker)>, String> {
    let locate = |symbol: &machine::Symbol, label: &str| {
        let mut parts = label.split(',');
        let number: usize = parts.next()?.split('.').next()?.parse().ok()?;
        let marker = markers.get(number.checked_sub(1)?)?.with_operands(&parts.collect::<Vec<_>>())?;
        let written = [&marker.defs[..], &marker.clobbers].concat();
        Some((machine::Marker::new(symbol.address, marker.uses.clone(), written), marker))
    };

    let mut located = Vec::new();
    for symbol in program.symbols() {
        let Some(label) = symbol.name.strip_prefix(PREFIX) else { continue };
        let unknown = || format!("the operands of inline assembly cannot be followed into the object: {label}");
        located.push(locate(symbol, label).ok_or_else(unknown)?);
    }
    Ok(located)
}
