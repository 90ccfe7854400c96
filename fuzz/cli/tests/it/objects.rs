//! Code that is already compiled, in the files that compilers write, and source.

use crate::{has, lanefuzz, root};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const HIP: &str = "fuzz/cli/tests/kernels/scale.hip";
pub(crate) const TOOLS: &[&str] = &["clang-22", "llc-22", "ld.lld-22", "clang-offload-bundler-22", "llvm-ar-22"];

const LAUNCH: &str = "\
version = 1
kernel = 'iterate'
grid = 128
block = 64
args = [['@x', 'f32:0.7', 'f32:-0.3'], '@y', 'i32:100']
buffers.x = { type = 'f32', random = 100 }
buffers.y = { type = 'f32', zeros = 100 }
";

pub(crate) fn tool(folder: &Path, line: &str) {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A folder with the source, its launch, and the header that stands in for ROCm.
pub(crate) fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("hip")).unwrap();
    fs::copy(root().join("fuzz/harness/src/compiler/frontend/hip.h"), folder.path().join("hip/hip_runtime.h")).unwrap();
    fs::copy(root().join(HIP), folder.path().join("scale.hip")).unwrap();
    fs::write(folder.path().join("launch.toml"), LAUNCH).unwrap();
    folder
}

pub(crate) fn compile(folder: &Path, output: &str, flags: &str) -> PathBuf {
    tool(folder, &format!("clang-22 -O2 -nogpulib -nogpuinc -I. -fPIC -DBIAS=0 {flags} scale.hip -o {output}"));
    folder.join(output)
}

/// The code object for gfx942 alone.
pub(crate) fn object(folder: &Path, output: &str, flags: &str) -> PathBuf {
    compile(folder, output, &format!("--offload-arch=gfx942 --offload-device-only --no-gpu-bundle-output -w {flags}"))
}

#[test]
fn every_wrapper_gives_the_same_kernel() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let at = folder.path();
    let launch = at.join("launch.toml");
    let both = "--offload-arch=gfx942 --offload-arch=gfx1100 --offload-arch=gfx700";
    let mut files = vec![
        compile(at, "plain.hipfb", &format!("{both} --offload-device-only -c")),
        compile(at, "packed.hipfb", &format!("{both} --offload-device-only --offload-compress -c")),
        compile(at, "fat.o", &format!("{both} --offload-compress -c")),
    ];
    fs::write(at.join("other.hip"), "#include <hip/hip_runtime.h>\n__global__ void other() {}").unwrap();
    tool(at, &format!("clang-22 -nogpulib -nogpuinc -I. -fPIC -O2 {both} -c other.hip"));
    tool(at, "ld.lld-22 -shared other.o fat.o -o library.so");
    tool(at, "llvm-ar-22 rc library.a other.o fat.o");
    files.extend([at.join("library.so"), at.join("library.a")]);

    for file in &files {
        lanefuzz("run {} --launch {} --target gfx1100", &[file, &launch]).ends(0, &["iterate", "on gfx1100: clean"]);
        lanefuzz("run {} --launch {}", &[file, &launch]).ends(2, &["--target", "gfx942", "gfx700 (a processor"]);
        lanefuzz("run {} --launch {} --target gfx900", &[file, &launch]).ends(2, &["no code for gfx900"]);
    }
    let library = &files[3];
    lanefuzz("launch {} --target gfx942", &[library])
        .ends(2, &["--kernel", "gather(int const* const*, int*)", "other()"]);
    lanefuzz(&format!("check {HIP} --clang clang-22 --cflag=-DBIAS=0 --target gfx942 --object {{}}"), &[library])
        .ends(0, &["gather", "iterate", "clean"]);

    for file in &files[..2] {
        let bytes = fs::read(file).unwrap();
        fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
        lanefuzz("run {} --launch {} --target gfx942", &[file, &launch]).ends(2, &[".hipfb: the file is cut short"]);
    }
    let bitcode = compile(at, "rdc.o", "--offload-arch=gfx942 -fgpu-rdc -c");
    lanefuzz("run {} --launch {}", &[&bitcode, &launch]).ends(2, &["its device code is bitcode"]);
}

#[test]
fn a_compressed_bundle_past_the_limit_is_not_unpacked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("large.hipfb");
    fs::write(&file, [&b"CCOB\x03\0\x01\0"[..], &32u64.to_le_bytes(), &(1u64 << 40).to_le_bytes(), &[0; 8]].concat())
        .unwrap();
    lanefuzz("run {} --grid 1 --block 1", &[&file]).ends(2, &["large.hipfb", "the limit of 512 MiB"]);
}

#[test]
fn other_rounding_is_no_finding_and_a_slightly_wrong_value_is() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let at = folder.path();
    let launch = at.join("launch.toml");
    let ir = object(at, "scale.ll", "-ffp-contract=off -S -emit-llvm");
    let unfused = object(at, "unfused.hsaco", "-ffp-contract=off -c");
    let fused = object(at, "fused.hsaco", "-ffp-contract=fast -c");
    let wrong = object(at, "wrong.hsaco", "-DBIAS=0.0001f -c");

    let check = |program: &Path, code: &Path| {
        lanefuzz("check {} --object {} --launch {} --llc llc-22", &[program, code, &launch])
    };
    check(&ir, &unfused).ends(0, &["clean"]);
    check(&ir, &fused).ends(0, &["clean"]);
    check(&ir, &wrong).ends(1, &["MISCOMPILE", "global memory is wrong"]);

    check(&unfused, &unfused).ends(0, &["the reference is the other object"]);
    check(&unfused, &fused).ends(3, &["differ a little"]);
    check(&unfused, &wrong).ends(1, &["MISCOMPILE"]);
    lanefuzz("check {}", &[&fused]).ends(2, &["--object"]);

    // With a tolerance, two objects that both meet it agree.
    lanefuzz(
        "run {} --launch {} --dump {}",
        &[&unfused, &launch, Path::new(&format!("y={}", at.join("y.bin").display()))],
    )
    .ends(0, &[]);
    fs::write(&launch, LAUNCH.replace("zeros = 100", "zeros = 100, expect = 'y.bin', atol = 1e-6")).unwrap();
    check(&unfused, &fused).ends(0, &["clean"]);
    check(&wrong, &wrong).ends(3, &["the compiler is not to blame", "y[0] is"]);
}

#[test]
fn a_folder_of_triton_s_cache_is_its_object_against_its_ir() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let kernel = folder.path().join("cache/ABC");
    fs::create_dir_all(&kernel).unwrap();
    object(folder.path(), "cache/ABC/k.llir", "-S -emit-llvm");
    object(folder.path(), "cache/ABC/k.hsaco", "-c");
    fs::write(kernel.join("k.json"), r#"{"shared": 512, "num_warps": 2, "warp_size": 64, "name": "k"}"#).unwrap();

    lanefuzz("check {} --llc llc-22 --kernel gather", &[&folder.path().join("cache")]).ends(0, &["ABC: @_Z6gather"]);
    lanefuzz("launch {} --kernel gather", &[&kernel]).ends(0, &["block = [128, 1, 1]", "lds = 512"]);
    fs::write(kernel.join("k.json"), "{\n}").unwrap();
    lanefuzz("launch {}", &[&kernel]).ends(2, &["k.json:2", "shared"]);
}

#[test]
fn source_goes_through_clang() {
    if !has(TOOLS) {
        return;
    }
    lanefuzz(&format!("check {HIP} --clang clang-22 --cflag=-DBIAS=1 --target gfx1100 -- -O3"), &[])
        .ends(0, &["iterate", "clean"]);
    lanefuzz(&format!("check {HIP} --clang clang-22 --target gfx1100"), &[]).ends(2, &["scale.hip:13", "BIAS"]);
    lanefuzz(&format!("check {HIP} --clang clang-22"), &[]).ends(2, &["--target"]);

    let folder = tempfile::tempdir().unwrap();
    let (source, output) = (folder.path().join("a b.cl"), folder.path().join("out"));
    fs::write(&source, "kernel void k(global int *out, int add) { out[get_global_id(0)] = get_group_id(0) + add; }")
        .unwrap();
    let line = "run {} --clang clang-22 --target gfx900 --grid 4 --block 2 --arg zeros:16 --arg i32:5 --dump {}";
    lanefuzz(line, &[&source, Path::new(&format!("0={}", output.display()))]).ends(0, &["clean"]);
    assert_eq!(fs::read(output).unwrap(), [5u32, 5, 6, 6].map(u32::to_le_bytes).concat());
    lanefuzz("launch {} --clang clang-22 --target gfx900", &[&source]).ends(0, &["type = \"i32\"", "\"i32:0\""]);
}

#[test]
fn a_host_call_is_not_run_and_is_named() {
    if !has(TOOLS) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("call.c");
    let body = "**(int *const __attribute__((address_space(4))) *)(__builtin_amdgcn_implicitarg_ptr() + 80) = 1;";
    fs::write(&source, format!("__attribute__((amdgpu_kernel)) void k(void) {{ {body} }}")).unwrap();
    lanefuzz("run {} --clang clang-22 --target gfx942 --grid 1 --block 1", &[&source]).ends(3, &["printf, assert"]);
    lanefuzz("check {} --clang clang-22 --target gfx942 -- -O2", &[&source])
        .ends(0, &["by proof alone", "printf, assert"]);
}
