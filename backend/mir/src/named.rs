//! Enums whose variants are words of the MIR language.

/// Defines an enum with `name` and `from_name`. A variant with no `= "text"` is spelled as it is named.
macro_rules! named {
    ($(#[$meta:meta])* pub enum $enum:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum {
            $(#[doc = concat!("`", $text, "`.")] $(#[$variant_meta])* $variant,)*
        }

        impl $enum {
            /// Every variant.
            pub const ALL: &[$enum] = &[$($enum::$variant,)*];

            /// The spelling in MIR.
            pub const fn name(self) -> &'static str {
                match self {
                    $($enum::$variant => $text,)*
                }
            }

            /// The variant with this spelling.
            pub fn from_name(name: &str) -> Option<$enum> {
                match name {
                    $($text => Some($enum::$variant),)*
                    _ => None,
                }
            }
        }
    };
    ($(#[$meta:meta])* pub enum $enum:ident { $($variant:ident)* }) => {
        named! {
            $(#[$meta])*
            #[allow(non_camel_case_types, reason = "the variants are spelled as LLVM spells them")]
            #[non_exhaustive]
            pub enum $enum { $($variant = stringify!($variant),)* }
        }
    };
}
