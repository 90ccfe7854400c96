//! What MIR needs from LLVM IR: function signatures, attributes and global variables. Bodies are not read.

mod ty;

pub use ty::IrType;

use crate::AddressSpace;

named! {
    /// A calling convention.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Convention {
        #[default]
        C = "ccc",
        Fast = "fastcc",
        Cold = "coldcc",
        Kernel = "amdgpu_kernel",
        Gfx = "amdgpu_gfx",
        GfxWholeWave = "amdgpu_gfx_whole_wave",
        Chain = "amdgpu_cs_chain",
        ChainPreserve = "amdgpu_cs_chain_preserve",
        Compute = "amdgpu_cs",
        Pixel = "amdgpu_ps",
        Vertex = "amdgpu_vs",
        Geometry = "amdgpu_gs",
        Hull = "amdgpu_hs",
        Export = "amdgpu_es",
        Local = "amdgpu_ls",
    }
}

impl Convention {
    /// Whether the hardware starts such a function.
    pub fn is_entry(self) -> bool {
        self == Convention::Kernel || self.is_shader()
    }

    /// Whether it is that of a stage of a graphics pipeline.
    pub fn is_shader(self) -> bool {
        use Convention::*;
        matches!(self, Compute | Pixel | Vertex | Geometry | Hull | Export | Local)
    }

    /// Whether such a function is entered by a chain call, and never returns.
    pub fn is_chain(self) -> bool {
        matches!(self, Convention::Chain | Convention::ChainPreserve)
    }
}

/// Who can see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// Anyone; it is reached through the GOT.
    #[default]
    External,
    /// Anyone, but it binds within the code object: `hidden`, `protected` or `dso_local`.
    Bound,
    /// This module alone.
    Internal,
}

/// A parameter or a result, with the attributes that constrain its values.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its type.
    pub ty: IrType,
    /// `inreg`.
    pub in_reg: bool,
    /// `zeroext`.
    pub zero_extended: bool,
    /// `signext`.
    pub sign_extended: bool,
    /// `byval(T)`.
    pub by_value: Option<IrType>,
    /// `byref(T)`.
    pub by_reference: Option<IrType>,
    /// `align N`.
    pub align: Option<u32>,
    /// `range(T low, high)`: from `low` up to but without `high`, wrapping.
    pub range: Option<(i64, i64)>,
    /// `nofpclass(..)`.
    pub excludes_floats: bool,
}

impl Param {
    /// A parameter with no attributes.
    pub fn new(ty: IrType) -> Param {
        Param { ty, ..Param::default() }
    }
}

/// The head of an IR function.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Signature {
    /// The calling convention.
    pub convention: Convention,
    /// Who can see it.
    pub linkage: Linkage,
    /// The result.
    pub result: Param,
    /// The parameters.
    pub params: Vec<Param>,
    /// Attributes such as `noinline` and `alignstack=64`.
    pub keywords: Vec<String>,
    /// Quoted attributes, such as `"amdgpu-num-vgpr"="16"`. One with no value has an empty one.
    pub attributes: Vec<(String, String)>,
    /// `!reqd_work_group_size`.
    pub workgroup_size: Option<[u32; 3]>,
}

impl Signature {
    /// The value of a quoted attribute.
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Sets a quoted attribute.
    pub fn set_attribute(&mut self, key: &str, value: impl ToString) {
        self.attributes.retain(|(name, _)| name != key);
        self.attributes.push((key.to_owned(), value.to_string()));
    }

    /// The offset of each parameter in a kernel's argument segment, and the size of them all.
    pub fn kernarg_layout(&self) -> (Vec<u32>, u32) {
        let mut end = 0u32;
        let place = |param: &Param| {
            let (ty, align) = param.by_reference.as_ref().map_or((&param.ty, None), |ty| (ty, param.align));
            let offset = end.next_multiple_of(align.unwrap_or(ty.align()));
            end = offset + ty.size();
            offset
        };
        (self.params.iter().map(place).collect(), end)
    }
}

/// The initial contents of a global variable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Initializer {
    /// The bytes. Those past the end are zero.
    pub bytes: Vec<u8>,
    /// The offsets that hold the 64-bit address of a symbol.
    pub pointers: Vec<(u32, String)>,
}

/// A global variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Global {
    /// Its symbol.
    pub name: String,
    /// Who can see it.
    pub linkage: Linkage,
    /// Where it lives.
    pub space: AddressSpace,
    /// Its type.
    pub ty: IrType,
    /// Its alignment in bytes.
    pub align: u32,
    /// Whether it is never written.
    pub constant: bool,
    /// Its contents, or `None` where it is only declared, or is `undef` or `poison` (as LDS variables are).
    pub initializer: Option<Initializer>,
    /// `!absolute_symbol`: the address that LDS lowering gave it.
    pub address: Option<u32>,
}

impl Global {
    /// A variable with no contents.
    pub fn new(name: impl Into<String>, space: AddressSpace, ty: IrType) -> Global {
        let (name, linkage, align) = (name.into(), Linkage::External, ty.align());
        Global { name, linkage, space, ty, align, constant: false, initializer: None, address: None }
    }
}
