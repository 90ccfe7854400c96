//! The last part of a triple, which decides how an entry function is started and how it finds its scratch.

use crate::verdict::Strategy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum System {
    /// Of a strategy that names none.
    #[default]
    Hsa,
    Pal,
    Mesa,
    Bare,
}

impl System {
    pub(crate) fn in_triple(triple: &str) -> System {
        let named = |system: &System| triple.contains(system.suffix());
        [System::Hsa, System::Pal, System::Mesa].into_iter().find(named).unwrap_or(System::Bare)
    }

    pub(crate) fn of(strategy: &Strategy) -> System {
        strategy.flags.iter().rfind(|flag| System::is_flag(flag)).map_or(System::Hsa, |flag| System::in_triple(flag))
    }

    /// Whether the flag of a strategy is the one that names its system.
    pub(crate) fn is_flag(flag: &str) -> bool {
        flag.starts_with("-mtriple=")
    }

    pub(crate) fn flag(self) -> String {
        format!("-mtriple={}", self.triple("amdgcn"))
    }

    pub(crate) fn triple(self, architecture: &str) -> String {
        let vendor = match self {
            System::Hsa | System::Pal => "amd",
            System::Mesa => "mesa",
            System::Bare => "",
        };
        format!("{architecture}-{vendor}{}", self.suffix())
    }

    fn suffix(self) -> &'static str {
        match self {
            System::Hsa => "-amdhsa",
            System::Pal => "-amdpal",
            System::Mesa => "-mesa3d",
            System::Bare => "-",
        }
    }
}
