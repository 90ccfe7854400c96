//! Keeps the crate's top-level modules free of import cycles, so that each can be read knowing only those before it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules. Each may import only those before it.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    // The words that the rest is written in.
    "error", "path", "pass", "strategy", "registers", "round", "calls",
    // What the passes share.
    "query", "legal", "scratch_mode", "realign", "budget", "context", "build", "analysis",
    // The passes. Allocation comes last because it sets registers aside for `frame` and `finish`.
    "prepare", "select", "frame", "finish", "allocate",
    // The drivers, and what they make.
    "state", "compiled", "emit", "pipeline", "session",
];

#[test]
fn each_module_imports_only_those_before_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code_of(&src.join("lib.rs"));
    let exporters = exporters(&root);

    let mut faults = BTreeSet::new();
    for file in files_under(&src) {
        let relative = file.strip_prefix(&src).unwrap();
        let module = relative.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if module == "lib" {
            continue;
        }

        for name in names_after("crate::", &code_of(&file)) {
            let imported = exporters.get(name).copied().unwrap_or(name);
            if rank(imported) > rank(module) {
                faults.insert(format!("{} imports `{imported}`, which comes after it", relative.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn rank(module: &str) -> usize {
    let position = ORDER.iter().position(|&known| known == module);
    position.unwrap_or_else(|| panic!("`{module}` has no place in ORDER"))
}

/// The module that each item which the crate's root re-exports comes from.
fn exporters(root: &str) -> BTreeMap<&str, &str> {
    let mut exporters = BTreeMap::new();
    for export in root.split("pub use ").skip(1) {
        let (module, items) = export.split_once("::").unwrap();
        for item in first_names(items) {
            exporters.insert(item, module);
        }
    }
    exporters
}

fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    code.split(prefix).skip(1).flat_map(first_names).collect()
}

/// The first name of the path that `text` starts with, or of each path if it starts with a list in braces.
fn first_names(text: &str) -> Vec<&str> {
    if !text.starts_with('{') {
        return vec![first_word(text)];
    }

    let mut names = Vec::new();
    let mut depth = 0;
    for (position, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 1 => break,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(character, '{' | ',') {
            names.push(first_word(text[position + 1..].trim_start()));
        }
    }

    // A list may end with a comma.
    names.retain(|name| !name.is_empty());
    names
}

fn first_word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap()
}

/// The file without its comments, in which a link may point anywhere.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    lines.join("\n")
}

fn files_under(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}
