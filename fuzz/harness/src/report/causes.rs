//! The confirmed faults of LLVM, which `--known builtin` stands for.

use serde::Deserialize;
use std::fmt;
use std::sync::LazyLock;

/// One fault of LLVM that has been confirmed in its assembly.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct KnownCause {
    /// That of its folder in `reports`, or of its file in `corpus/miscompiles`.
    pub name: String,
    /// That of its reproducer, and then those under which it shows in other programs.
    pub signatures: Vec<String>,
    /// The releases that fail on its reproducer.
    pub wrong_in: Vec<u32>,
    /// The first release that is known not to have it.
    pub fixed_in: Option<u32>,
    /// Where LLVM's tracker has it.
    pub link: Option<String>,
}

impl KnownCause {
    /// All of them.
    pub fn all() -> &'static [KnownCause] {
        #[derive(Deserialize)]
        struct List {
            cause: Vec<KnownCause>,
        }
        static LIST: LazyLock<List> =
            LazyLock::new(|| toml::from_str(include_str!("causes.toml")).expect("a test reads the list"));
        &LIST.cause
    }

    /// Those that the compiler of this description may have. One that comes back after its fix is new again.
    pub(super) fn all_in(compiler: &str) -> impl Iterator<Item = &'static KnownCause> + use<> {
        let version = compiler.strip_prefix("LLVM ").or(compiler.strip_prefix("clang "));
        let release = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        let may_have = move |cause: &&KnownCause| {
            release.is_some_and(|release| cause.fixed_in.is_none_or(|fixed| release < fixed))
        };
        KnownCause::all().iter().filter(may_have)
    }
}

/// Its releases and its link.
impl fmt::Display for KnownCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let releases: Vec<String> = self.wrong_in.iter().map(u32::to_string).collect();
        write!(f, "wrong in {}", releases.join(", "))?;
        self.fixed_in.iter().try_for_each(|release| write!(f, "; fixed in {release}"))?;
        self.link.iter().try_for_each(|link| write!(f, "; {link}"))
    }
}
