//! The YAML keys of a function. Those at their default are left out, so that older releases of llc read the rest.

use super::{Printer, commas};
use crate::{Info, Instr, ObjectKind, Properties, Reg, StackObject, VReg, VRegName, Value};
use std::collections::HashSet;
use std::fmt::{self, Formatter};

impl Printer<'_> {
    pub(super) fn header(self) -> Properties {
        let function = self.function;
        let mut header = Properties::default();
        header.set("name", &function.name);
        header.set_unless("tracksRegLiveness", function.tracks_liveness, false);
        header.0.extend(function.properties.0.iter().cloned());
        header.set_list("registers", self.registers());
        header.set_list("liveins", function.live_ins.iter().map(|&(reg, copy)| self.live_in(reg.into(), copy)));
        let mut frame = Properties::default();
        frame.set_unless("stackSize", function.frame.size, 0);
        frame.0.extend(function.frame.properties.0.iter().cloned());
        header.set_map("frameInfo", frame);
        for (key, fixed) in [("fixedStack", true), ("stack", false)] {
            let objects = function.frame.objects.iter().filter(|object| object.fixed == fixed);
            header.set_list(key, objects.map(|object| self.object(object)));
        }
        header.set_map("machineFunctionInfo", self.info(&function.info));
        header
    }

    /// Classes and types are written on defs and undefined uses, so only the registers with more to say are listed.
    fn registers(self) -> impl Iterator<Item = Value> {
        let copied: Vec<_> = self.function.live_ins.iter().filter_map(|&(_, copy)| copy).collect();
        let hinted: Vec<_> = self.function.vregs.iter().filter_map(|info| info.hint?.as_virtual()).collect();
        // A debug instruction may name a register that nothing else does.
        let debug = self.function.instrs().filter(|instr| self.has_ir && instr.opcode.is_debug());
        let debugged: HashSet<_> = debug.flat_map(Instr::regs).filter_map(|operand| operand.reg.as_virtual()).collect();
        (0..).map(VReg).zip(&self.function.vregs).filter_map(move |(vreg, info)| {
            let VRegName::Number(id) = info.name else { return None };
            if !debugged.contains(&vreg)
                && info.hint.is_none()
                && !info.whole_wave
                && !copied.contains(&vreg)
                && !hinted.contains(&vreg)
            {
                return None;
            }
            let mut entry = Properties::default();
            entry.set("id", id);
            entry.set("class", self.constraint(vreg));
            entry.set_unless(
                "preferred-register",
                info.hint.map(|hint| self.reg(hint)).unwrap_or_default(),
                String::new(),
            );
            entry.set_list("flags", info.whole_wave.then(|| Value::Scalar("WWM_REG".into())));
            Some(Value::Map(entry))
        })
    }

    fn live_in(self, reg: Reg, copy: Option<VReg>) -> Value {
        let mut entry = Properties::default();
        entry.set("reg", self.reg(reg));
        entry.set_unless("virtual-reg", copy.map(|copy| self.reg(copy.into())).unwrap_or_default(), String::new());
        Value::Map(entry)
    }

    fn object(self, object: &StackObject) -> Value {
        let mut entry = Properties::default();
        entry.set("id", object.id);
        entry.set_unless("name", object.name.as_deref().filter(|_| self.has_ir).unwrap_or(""), "");
        match object.kind {
            ObjectKind::Default => {}
            ObjectKind::SpillSlot | ObjectKind::SgprSpillSlot => entry.set("type", "spill-slot"),
            ObjectKind::VariableSized => entry.set("type", "variable-sized"),
        }
        entry.set_unless("offset", object.offset, 0);
        if object.kind != ObjectKind::VariableSized {
            entry.set("size", object.size);
        }
        entry.set("alignment", object.align);
        if object.kind == ObjectKind::SgprSpillSlot {
            entry.set("stack-id", "sgpr-spill");
        }
        entry.0.extend(
            object.properties.0.iter().filter(|(key, _)| self.has_ir || !key.starts_with("debug-info")).cloned(),
        );
        Value::Map(entry)
    }

    fn info(self, info: &Info) -> Properties {
        let (mut map, default) = (Properties::default(), Info::default());
        map.set_unless("explicitKernArgSize", info.kernarg_size, 0);
        map.set_unless("ldsSize", info.lds_size, 0);
        map.set_unless("isEntryFunction", info.is_entry, false);
        map.set_unless("scratchRSrcReg", self.reg(info.scratch_descriptor), self.reg(default.scratch_descriptor));
        map.set_unless("frameOffsetReg", self.reg(info.frame_pointer), self.reg(default.frame_pointer));
        map.set_unless("stackPtrOffsetReg", self.reg(info.stack_pointer), self.reg(default.stack_pointer));
        let arguments = info.preloaded.iter().map(|preloaded| {
            let mut entry = Properties::default();
            entry.set("reg", preloaded.reg.mir_name());
            entry.set_unless("mask", preloaded.mask.unwrap_or(0), 0);
            (preloaded.name.clone(), Value::Map(entry))
        });
        map.set_map("argumentInfo", Properties(arguments.collect()));
        map.set_list(
            "wwmReservedRegs",
            info.whole_wave_regs.iter().map(|reg| Value::Scalar(reg.mir_name().to_string())),
        );
        map.0.extend(info.properties.0.iter().cloned());
        map
    }
}

impl Properties {
    fn set_unless<T: PartialEq + ToString>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.set(key, value);
        }
    }

    fn set_list(&mut self, key: &str, items: impl IntoIterator<Item = Value>) {
        let items: Vec<_> = items.into_iter().collect();
        self.0.extend((!items.is_empty()).then(|| (key.to_owned(), Value::List(items))));
    }

    fn set_map(&mut self, key: &str, map: Properties) {
        self.0.extend((!map.0.is_empty()).then(|| (key.to_owned(), Value::Map(map))));
    }
}

/// Writes a mapping a key to a line, with list items and deeper mappings each on one line.
pub(super) fn write(f: &mut Formatter, map: &Properties, depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    map.0.iter().try_for_each(|(key, value)| match value {
        Value::Map(inner) if depth < 2 && !inner.0.is_empty() => {
            writeln!(f, "{indent}{}:", scalar(key)).and_then(|()| write(f, inner, depth + 1))
        }
        Value::List(items) if !items.is_empty() => {
            writeln!(f, "{indent}{}:", scalar(key))?;
            items.iter().try_for_each(|item| writeln!(f, "{indent}  - {}", flow(item)))
        }
        _ => writeln!(f, "{indent}{}: {}", scalar(key), flow(value)),
    })
}

fn flow(value: &Value) -> String {
    match value {
        Value::Scalar(text) => scalar(text),
        Value::List(items) => format!("[{}]", commas(items.iter().map(flow))),
        Value::Map(map) => {
            format!("{{ {} }}", commas(map.0.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value)))))
        }
    }
}

fn scalar(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    if is_plain && text.bytes().any(|byte| byte.is_ascii_alphanumeric()) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
