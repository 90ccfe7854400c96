//! Makes the code object: encodes each function, and adds kernel descriptors, metadata and data.

mod banks;
mod code;
mod kernel;
mod memo;

pub(crate) use memo::Memo;

use crate::state::State;
use crate::{Compiled, CompiledFunction, Error};
use lanefuzz_isa::object::{Data, ObjectBuilder, Reference, RelocationKind, Visibility};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::ir::{Global, Linkage};
use lanefuzz_mir::{AddressSpace, Module};

/// The largest variable that is given room in the object, in bytes.
const LARGEST_VARIABLE: u32 = 1 << 28;

pub(crate) fn run(
    module: Module,
    target: Target,
    scratch: ScratchMode,
    states: Vec<State>,
    memo: &mut Memo,
) -> Result<Compiled, Error> {
    let (mut builder, mut functions) = (ObjectBuilder::new(target), Vec::new());
    for (function, state) in module.functions.iter().zip(states) {
        let (encoded, paths) = code::encode(function, target, memo)?;
        builder.functions.push(encoded);
        let callee_saved = state.context.registers.callee_saved;
        functions.push(CompiledFunction { name: function.name.clone(), frame: state.frame, callee_saved, paths });
    }
    for (index, function) in module.functions.iter().enumerate() {
        builder.functions[index].visibility = visibility(function.signature.linkage);
        builder.functions[index].kernel =
            function.is_kernel().then(|| kernel::describe(&module, &functions, index, target));
    }
    builder.data = module
        .globals
        .iter()
        .filter(|global| global.space != AddressSpace::LOCAL)
        .filter_map(data)
        .collect::<Result<_, _>>()?;
    Ok(Compiled { object: builder.to_bytes(), module, scratch, functions, builder })
}

fn visibility(linkage: Linkage) -> Visibility {
    if linkage == Linkage::Internal { Visibility::Local } else { Visibility::Protected }
}

/// The contents of a variable, unless it is defined elsewhere.
fn data(global: &Global) -> Option<Result<Data, Error>> {
    let initializer = global.initializer.clone().or((global.linkage == Linkage::Internal).then(Default::default))?;
    if global.ty.size() > LARGEST_VARIABLE {
        return Some(Err(Error::UnsupportedFunction {
            function: global.name.clone(),
            reason: "it is larger than 256 MiB".into(),
        }));
    }
    let mut bytes = initializer.bytes;
    bytes.resize(global.ty.size() as usize, 0);
    let reference = |(offset, symbol)| Reference { offset, kind: RelocationKind::Abs64, symbol, addend: 0 };
    Some(Ok(Data {
        name: global.name.clone(),
        visibility: visibility(global.linkage),
        is_writable: !global.constant || !initializer.pointers.is_empty(),
        align: global.align,
        bytes,
        references: initializer.pointers.into_iter().map(reference).collect(),
    }))
}
