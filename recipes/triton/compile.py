#!/usr/bin/env python3
"""Makes the code generator of the installed Triton, which is a build of LLVM main, a command for lanefuzz to test.

    lanefuzz fuzz --command 'python3 recipes/triton/compile.py {input} {output} {target} {wave}'

It needs Triton 3.9 or later, and no GPU. Triton inlines every function that is not `noinline`, and optimizes as for -O3.
"""

import argparse
import sys
from pathlib import Path

from triton.backends.amd import compiler as triton  # type: ignore[import-untyped]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", type=Path, help="a file of LLVM IR")
    parser.add_argument("output", type=Path, help="the file for the object")
    parser.add_argument("processor", help="such as gfx942")
    parser.add_argument("wave", nargs="?", choices=["32", "64"], help="the wave size [default: the processor's]")
    parser.add_argument("-O", dest="level", choices="0123", default="3", help="0 turns optimization off")
    parser.add_argument("--flag", action="append", default=[], help="turns on a boolean option of LLVM's, by its name")
    parser.add_argument("--assembly", action="store_true", help="writes assembly in place of the object")
    return parser.parse_args()


def compile_ir(arguments: argparse.Namespace) -> bytes:
    processor = arguments.processor
    # Only RDNA, which is gfx10 and later, has a choice of wave sizes.
    is_rdna = len(processor) > len("gfx999")
    features = "+wavefrontsize64" if is_rdna and arguments.wave == "64" else ""
    assembly: str = triton.compile_amdgpu(
        arguments.input.read_text(encoding="utf-8"),
        triton.get_amd_codegen_target_triple(processor),
        processor,
        features,
        flags=[*triton.get_llvm_flags(processor), *arguments.flag],
        # With fusion on, results would be Triton's choice, and could not be compared.
        enable_fp_fusion=False,
        disable_optimization=arguments.level == "0",
        canonicalize_gep=False,
        disabled_passes="",
        dump_ir=False,
        enable_timing=False,
    )
    # Only its own assembler is sure to read what LLVM main writes.
    return assembly.encode() if arguments.assembly else bytes(triton.assemble_amdgcn(assembly, processor, features))


def main() -> None:
    arguments = parse_arguments()
    try:
        arguments.output.write_bytes(compile_ir(arguments))
    except RuntimeError as error:
        # Triton raises this for IR that it cannot read. With the file's name, lanefuzz takes it for bad input.
        sys.exit(f"{arguments.input}: error: {error}")


if __name__ == "__main__":
    main()
