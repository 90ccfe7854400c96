//! Keeps the flags that a file gives llc from reaching anything outside llc.
//!
//! LLVM has thousands of options, and more with each release, so they are judged by their words and not from a list.

/// The words, between dashes, of options that write a file, run a program or load code.
const REACHING_OUT: [&str; 17] = [
    "output",
    "file",
    "filename",
    "path",
    "dir",
    "directory",
    "prefix",
    "plugin",
    "log",
    "dump",
    "dot",
    "view",
    "trace",
    "channel",
    "save",
    "print",
    "stats",
];
const WHOLE_NAMES: [&str; 3] = ["o", "load", "exec-on-ir-change"];

fn is_harmless(flag: &str) -> bool {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    // A word with no dash is an axis of the built-in backend.
    let name = if name.starts_with('-') { name.trim_start_matches('-') } else { "" };
    let reaches_out = WHOLE_NAMES.contains(&name) || name.split('-').any(|word| REACHING_OUT.contains(&word));

    // An option that is not known by its words may still be given a path. `@FILE` reads more options.
    let has_extension = value.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let names_file = flag.contains(['/', '\\', '@']) || has_extension && !["mattr", "mtriple"].contains(&name);
    !reaches_out && !names_file
}

/// Takes out of `flags` those that write files or load code, and gives them.
pub(crate) fn remove_harmful(flags: &mut Vec<String>) -> Vec<String> {
    // A value that follows its option as a word of its own goes with it.
    let mut is_after_harmful = false;
    let is_harmful = |flag: &mut String| {
        let is_value = !flag.starts_with('-') && is_after_harmful;
        let is_harmful = is_value || !is_harmless(flag);
        is_after_harmful = is_harmful && !is_value && !flag.contains('=');
        is_harmful
    };
    flags.extract_if(.., is_harmful).collect()
}

/// Tells the user of flags that [`remove_harmful`] has taken out.
pub(crate) fn note(removed: &[String]) -> Option<String> {
    (!removed.is_empty())
        .then(|| format!("dropped, since a file may not make llc write files or load code: {}", removed.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flags_that_reach_outside_llc_are_removed() {
        let harmful =
            ["-split-dwarf-output=x", "--load", "evil", "-load-pass-plugin=p", "@more", "-new-thing=/etc/x", "-o=y"];
        let usual =
            ["-mattr=+dot1-insts", "-start-before=greedy,1", "-amdgpu-load-store-vectorizer=0", "pointer-save=memory"];
        let mut flags: Vec<String> = harmful.into_iter().chain(usual).map(str::to_owned).collect();
        assert_eq!(remove_harmful(&mut flags), harmful);
    }
}
