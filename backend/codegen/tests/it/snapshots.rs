//! Compiles each file of `corpus/backend` in the ways that its header lists, and compares the code with the `.snap`
//! file beside it. `UPDATE_SNAPSHOTS=1` rewrites those. `lanefuzz replay corpus` runs the same files.

use lanefuzz_codegen::{Compiled, Path, compile};
use std::collections::BTreeSet;
use std::fs;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/backend");
const HEADER: &str = "# lanefuzz v1: --target ";

fn paths_of(compiled: &Compiled) -> BTreeSet<Path> {
    compiled.functions.iter().flat_map(|function| &function.paths).map(|&(path, _)| path).collect()
}

/// The labels and the instructions, with the paths that they took above them.
fn snapshot(way: &str, compiled: &Compiled) -> String {
    let paths: Vec<_> = paths_of(compiled).into_iter().map(Path::name).collect();
    let assembly = compiled.assembly();
    let code = assembly.lines().take_while(|line| !line.contains(".amdgpu_metadata"));
    let code = code.filter(|line| line.ends_with(':') || !line.is_empty() && !line.trim_start().starts_with('.'));
    code.fold(format!("; {way}\n; paths: [{}]\n", paths.join(", ")), |text, line| text + line + "\n")
}

#[test]
fn the_corpus_compiles_to_its_snapshots_and_takes_every_path() {
    let (mut stale, mut taken) = (Vec::new(), BTreeSet::new());
    let files = fs::read_dir(CORPUS).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "mir")) {
        let text = fs::read_to_string(&file).unwrap();
        let module = lanefuzz_mir::parse(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let compile_one = |way: &str| {
            let (target, settings) = way.split_once(" -- ").unwrap();
            let compiled = compile(&module, target.parse().unwrap(), &settings.replace(' ', ",").parse().unwrap());
            let compiled = compiled.unwrap_or_else(|error| panic!("{}: {way}: {error}", file.display()));
            taken.extend(paths_of(&compiled));
            snapshot(way, &compiled)
        };
        let actual =
            text.lines().filter_map(|line| line.strip_prefix(HEADER)).map(compile_one).collect::<Vec<_>>().join("\n");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(file.with_extension("snap"), actual).unwrap();
        } else if fs::read_to_string(file.with_extension("snap")).unwrap_or_default().replace('\r', "") != actual {
            stale.push(file);
        }
    }
    assert!(stale.is_empty(), "the code differs for {stale:#?}; run with UPDATE_SNAPSHOTS=1 and read the diff");
    let missing: Vec<_> = Path::ALL.iter().filter(|path| !taken.contains(path)).collect();
    assert!(missing.is_empty(), "no file takes {missing:?}");
}
