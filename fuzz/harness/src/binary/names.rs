//! The names of C++ kernels, as their authors know them.

use cpp_demangle::{DemangleOptions, Symbol};

/// The name with its parameters, such as `void scale<float>(float*, int)`.
pub(crate) fn readable(symbol: &str) -> String {
    demangled(symbol, DemangleOptions::new()).unwrap_or_else(|| symbol.to_owned())
}

/// Whether a user who writes `wanted` means `symbol`. The parameters, and then the template's arguments, may be left out.
pub(crate) fn is_named(symbol: &str, wanted: &str) -> bool {
    if symbol == wanted {
        return true;
    }
    let Some(short) = demangled(symbol, DemangleOptions::new().no_params().no_return_type()) else { return false };
    short == wanted || short.split('<').next() == Some(wanted) || readable(symbol) == wanted
}

/// The name with neither its parameters nor the arguments of any template, such as `scale`.
pub(crate) fn template(symbol: &str) -> String {
    let Some(short) = demangled(symbol, DemangleOptions::new().no_params().no_return_type()) else {
        return symbol.to_owned();
    };
    let mut depth = 0;
    let is_outside = |&letter: &char| {
        depth += i32::from(letter == '<');
        let is_outside = depth <= 0;
        depth -= i32::from(letter == '>');
        is_outside
    };
    short.chars().filter(is_outside).collect()
}

fn demangled(symbol: &str, options: DemangleOptions) -> Option<String> {
    // A plain name such as `f` would read as a mangled type.
    if !symbol.starts_with("_Z") {
        return None;
    }
    let mangled = Symbol::new(symbol).ok()?;
    mangled.demangle(&options).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_answers_to_each_of_its_spellings() {
        let symbol = "_Z5scaleIfEvPT_i";
        for name in [symbol, "scale", "scale<float>", "void scale<float>(float*, int)"] {
            assert!(is_named(symbol, name), "{name}");
        }
        assert_eq!([template(symbol), template("f")], ["scale", "f"]);
        assert!(!is_named(symbol, "scale<double>") && !is_named(symbol, "scal") && !is_named("f", "float"));
    }
}
