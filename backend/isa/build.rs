//! Declares one variant of `Op` for each operation in `table/`. The rows themselves are read at run time.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// In the order in which `src/table/mod.rs` reads them. `V_DUAL` has no table, and comes between the two lists.
const TABLES: [&[&str]; 2] = [
    &["scalar", "vector", "compare", "matrix", "lds", "memory"],
    &["formats", "sparse", "transfers", "hints", "wide", "wmma"],
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=table");
    let mut names = operations(TABLES[0])?;
    names.push("V_DUAL".to_owned());
    names.extend(operations(TABLES[1])?);

    let mut code = String::from("/// An operation: one row of the opcode table, named as LLVM names it.\n");
    code += "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n";
    code += "#[allow(non_camel_case_types)]\n#[non_exhaustive]\npub enum Op {\n";
    for name in &names {
        writeln!(code, "    /// `{}`.\n    {name},", name.to_lowercase())?;
    }
    code += "}\n\nimpl Op {\n    /// Every operation.\n";
    writeln!(code, "    pub const ALL: &[Self] = &[Self::{}];\n}}", names.join(", Self::"))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("op.rs"), code)?)
}

fn operations(tables: &[&str]) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for table in tables {
        let text = fs::read_to_string(format!("table/{table}.tbl"))?;
        let rows = text.lines().filter(|line| !line.starts_with('#'));
        names.extend(rows.filter_map(|row| row.split([' ', '|', '.']).next()).map(str::to_owned));
    }
    names.retain(|name| !name.is_empty());
    names.dedup();
    Ok(names)
}
