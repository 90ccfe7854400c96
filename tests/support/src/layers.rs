//! Reads a crate's source, to hold its modules to an order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each file below `src`, by its path from there, without its comments.
pub fn sources(src: &Path) -> Vec<(PathBuf, String)> {
    let source = |file: PathBuf| (file.strip_prefix(src).expect("it was found there").to_owned(), code_of(&file));
    files_under(src).into_iter().map(source).collect()
}

/// The imports in the crate at `src` of a top-level module that comes later in `order` than the one that has them.
///
/// # Panics
///
/// If a module has no place in `order`.
pub fn upward_imports(src: &Path, order: &[&str]) -> BTreeSet<String> {
    let root = code_of(&src.join("lib.rs"));
    let exporters = exporters(&root);
    let rank = |module: &str| {
        order
            .iter()
            .position(|&known| known == module)
            .unwrap_or_else(|| panic!("`{module}` has no place in the order"))
    };

    let mut faults = BTreeSet::new();
    for (file, code) in sources(src) {
        let first = file.iter().next().unwrap_or_default().to_string_lossy();
        let module = first.trim_end_matches(".rs");
        if module == "lib" {
            continue;
        }
        for name in names_after("crate::", &code) {
            let imported = exporters.get(name).copied().unwrap_or(name);
            if rank(imported) > rank(module) {
                faults.insert(format!("{} imports `{imported}`, which comes after it", file.display()));
            }
        }
    }
    faults
}

/// The module that each item which the crate's root re-exports comes from.
fn exporters(root: &str) -> BTreeMap<&str, &str> {
    let mut exporters = BTreeMap::new();
    for export in root.split("pub use ").skip(1) {
        let (module, items) = export.split_once("::").expect("the source is well formed");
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
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .next()
        .expect("the source is well formed")
}

/// The file without its comments, in which a link may point anywhere.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).expect("the source can be read");
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    lines.join("\n")
}

fn files_under(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).expect("the source can be read") {
        let path = entry.expect("the source can be read").path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}
