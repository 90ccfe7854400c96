//! What `audit` reads, and how it reports.

use crate::audit_rules::{function, kernel};
use crate::objects::{TOOLS, compile, folder, object, tool};
use crate::{has, lanefuzz};
use std::fs;

const UNAWAITED: &str = r#"#include <hip/hip_runtime.h>
#line 7 "a<b>.hip"
template <class T> __global__ void gemm(T* p) { asm volatile("s_load_dword s8, %0, 0\nv_mov_b32 v1, s8" :: "s"(p) : "s8", "v1"); }
template __global__ void gemm<float>(float*);
template __global__ void gemm<int>(int*);
"#;

#[test]
fn it_reads_libraries_and_archives_and_names_what_it_lacks() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let at = folder.path();
    compile(at, "fat.o", "--offload-arch=gfx942 --offload-arch=gfx1100 --offload-arch=gfx700 --offload-compress -c");
    tool(at, "ld.lld-22 -shared fat.o -o library.so");
    tool(at, "llvm-ar-22 rc library.a fat.o");
    for file in ["fat.o", "library.so", "library.a"].map(|name| at.join(name)) {
        lanefuzz("audit {}", &[&file]).ends(3, &["1 object is for gfx700", "in 2 objects", "0 findings"]);
        lanefuzz("audit {} --target gfx942,gfx1100", &[&file]).ends(0, &["gfx1100 (", "gfx942 ("]);
        lanefuzz("audit {} --target gfx900", &[&file]).ends(2, &["no code for gfx900"]);
    }

    let listed = lanefuzz("audit {} --target gfx942 --kernel gather --list --json", &[&at.join("library.so")]).json();
    assert_eq!(listed["functions"], 1);
    assert_eq!(listed["kernels"][0]["name"], "gather(int const* const*, int*)");
    assert_eq!(listed["kernels"][0]["occupancy"], 8);
}

#[test]
fn a_damaged_file_does_not_stop_the_others() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let bytes = fs::read(object(folder.path(), "whole.hsaco", "-c")).unwrap();
    fs::write(folder.path().join("cut short.hsaco"), &bytes[..bytes.len() / 2]).unwrap();
    lanefuzz("audit {}", &[folder.path()]).ends(2, &["cut short.hsaco", "in 1 object", "0 findings"]);
    lanefuzz("audit {}", &[&folder.path().join("hip")]).ends(2, &["no AMD GPU code"]);
}

#[test]
fn code_that_is_not_understood_is_never_clean() {
    if !has(&["llvm-mc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("code.s");
    fs::write(&file, kernel("k", "s_setpc_b64 s[4:5]")).unwrap();
    lanefuzz("audit {}", &[&file]).ends(3, &["cannot be followed"]);
    fs::write(&file, function("f", ".long 0xbfff0000; s_setpc_b64 s[30:31]")).unwrap();
    lanefuzz("audit {}", &[&file]).ends(3, &["inconclusive"]);
}

#[test]
fn one_cause_in_a_template_is_listed_once_and_can_be_known() {
    if !has(TOOLS) {
        return;
    }
    let folder = folder();
    let [known, out] = ["known.txt", "out"].map(|name| folder.path().join(name));
    fs::write(folder.path().join("scale.hip"), UNAWAITED).unwrap();
    let file = object(folder.path(), "gemm.hsaco", "-g -c");

    let texts = ["FINDING audit/wait/sgpr/gemm", "gemm<float>", "a<b>.hip:7", "2 functions have it", "1 finding,"];
    lanefuzz("audit {} --out {}", &[&file, &out]).ends(1, &texts);
    let read = |name: &str| fs::read_to_string(out.join(name)).unwrap();
    let json = |name: &str| serde_json::from_str::<serde_json::Value>(&read(name)).unwrap();
    assert!(read("index.html").contains("a&lt;b&gt;.hip") && !read("index.html").contains("a<b>"));
    assert_eq!(json("audit.sarif")["runs"][0]["results"].as_array().unwrap().len(), 1);
    assert_eq!(json("audit.json")["format"], 1);
    assert_eq!(json("audit.json")["causes"][0]["count"], 2);

    fs::write(&known, "audit/wait/sgpr/gemm\n").unwrap();
    lanefuzz("audit {} --known {}", &[&file, &known]).ends(0, &["known: audit/wait/sgpr/gemm"]);
}
