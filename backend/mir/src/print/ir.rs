//! An IR section for a module that was built without one.

use super::{commas, ir_name, quoted};
use crate::ir::{Convention, Global, Initializer, Linkage, Param, Signature};
use crate::{AddressSpace, Module, Operand};

/// The IR that declares what the MIR relies on. It is empty where llc's own stand-ins would do.
pub(super) fn derive(module: &Module) -> String {
    let names_a_global = |operand: &Operand| matches!(operand, Operand::Global { .. });
    let is_needed = module.functions.iter().any(|function| {
        *function.signature != Signature::default()
            || function.instrs().flat_map(|instr| &instr.operands).any(names_a_global)
    });
    if !is_needed {
        return String::new();
    }
    let globals = module.globals.iter().map(|global| variable(module, global));
    let defined = module
        .functions
        .iter()
        .map(|function| format!("define {} {{ unreachable }}\n", ir_header(&function.name, &function.signature)));
    let declared =
        module.declarations.iter().filter(|(name, _)| !name.starts_with("llvm.")).map(|(name, signature)| {
            let linkage = if signature.linkage == Linkage::Internal { Linkage::Bound } else { signature.linkage };
            format!("declare {}\n", ir_header(name, &Signature { linkage, ..signature.clone() }))
        });
    globals.chain(defined).chain(declared).collect()
}

fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Bound => "hidden ",
        Linkage::Internal => "internal ",
    }
}

/// What follows `define` or `declare` in LLVM IR, up to the body. The parameters have no names.
pub fn ir_header(name: &str, signature: &Signature) -> String {
    let convention =
        if signature.convention == Convention::C { String::new() } else { format!("{} ", signature.convention.name()) };
    let params = commas(
        signature.params.iter().map(|param| format!("{} {}", typed(param), attributes(param)).trim_end().to_owned()),
    );
    let result = &signature.result;
    let mut text = format!(
        "{}{convention}{}{} @{}({params})",
        linkage(signature.linkage),
        attributes(result),
        result.ty,
        ir_name(name)
    );
    for keyword in &signature.keywords {
        text += &keyword.split_once('=').map_or(format!(" {keyword}"), |(key, value)| format!(" {key}({value})"));
    }
    for (key, value) in &signature.attributes {
        text += &format!(" {}", quoted(key.as_bytes()));
        text.extend((!value.is_empty()).then(|| format!("={}", quoted(value.as_bytes()))));
    }
    text
}

/// With typed pointers, `byval` and `byref` must name the type pointed at.
fn typed(param: &Param) -> String {
    match (param.by_value.as_ref().or(param.by_reference.as_ref()), &param.ty) {
        (Some(pointee), crate::ir::IrType::Pointer(space)) => format!("{pointee} addrspace({})*", space.0),
        _ => param.ty.to_string(),
    }
}

fn attributes(param: &Param) -> String {
    let words = [(param.in_reg, "inreg "), (param.zero_extended, "zeroext "), (param.sign_extended, "signext ")];
    let mut text: String = words.iter().filter(|(set, _)| *set).map(|(_, word)| *word).collect();
    text.extend(param.by_value.as_ref().map(|ty| format!("byval({ty}) ")));
    text.extend(param.by_reference.as_ref().map(|ty| format!("byref({ty}) ")));
    text.extend(param.align.map(|align| format!("align {align} ")));
    text.extend(param.range.map(|(low, high)| format!("range({} {low}, {high}) ", param.ty)));
    text
}

fn variable(module: &Module, global: &Global) -> String {
    let (visibility, contents) = match &global.initializer {
        Some(initializer) => (linkage(global.linkage).to_owned(), contents(module, global, initializer)),
        None if global.space == AddressSpace::LOCAL => {
            (linkage(global.linkage).to_owned(), format!("{} undef", global.ty))
        }
        None if global.linkage == Linkage::External => ("external ".to_owned(), global.ty.to_string()),
        None => ("external hidden ".to_owned(), global.ty.to_string()),
    };
    let kind = if global.constant { "constant" } else { "global" };
    format!(
        "@{} = {visibility}addrspace({}) {kind} {contents}, align {}\n",
        ir_name(&global.name),
        global.space.0,
        global.align
    )
}

/// A packed struct of byte strings and pointers, which lays the contents out exactly.
fn contents(module: &Module, global: &Global, initializer: &Initializer) -> String {
    if initializer.pointers.is_empty() && initializer.bytes.iter().all(|&byte| byte == 0) {
        return format!("{} zeroinitializer", global.ty);
    }
    let bytes = |from: u32, to: u32| {
        let bytes: Vec<u8> = (from..to).map(|at| initializer.bytes.get(at as usize).copied().unwrap_or(0)).collect();
        (format!("[{} x i8]", bytes.len()), format!("c{}", quoted(&bytes)))
    };
    let (mut fields, mut end) = (Vec::new(), 0);
    for (offset, name) in &initializer.pointers {
        let space = module.globals.iter().find(|other| other.name == *name).map_or(0, |other| other.space.0);
        fields.extend([bytes(end, *offset), (format!("ptr addrspace({space})"), format!("@{}", ir_name(name)))]);
        end = offset + 8;
    }
    fields.push(bytes(end, global.ty.size()));
    let values = commas(fields.iter().map(|(ty, value)| format!("{ty} {value}")));
    format!("<{{ {} }}> <{{ {values} }}>", commas(fields.iter().map(|(ty, _)| ty)))
}
