#!/usr/bin/env python3
"""Sets a Triton f16 matmul on gfx942, simulated with every check on, beside numpy's f32 product on one thread.

Usage, with Triton and numpy installed: matmul.py LANEFUZZ
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# numpy reads this when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # type: ignore[import-not-found, unused-ignore]
import triton  # type: ignore[import-untyped]
import triton.language as tl  # type: ignore[import-untyped]
from triton.backends.compiler import GPUTarget  # type: ignore[import-untyped]

SIZE, TILE, STEP, WARPS = 512, 128, 64, 4
ROUNDS = 15

LAUNCH = f"""
version = 1
grid = [{SIZE // TILE * WARPS * 64}, {SIZE // TILE}]
block = {WARPS * 64}
args = ["@a", "@b", "@c", "u64:0", "u64:0"]
buffers.a.file = "a.npy"
buffers.b.file = "b.npy"
buffers.c = {{ type = "f32", zeros = {SIZE * SIZE} EXPECTED }}
"""


@triton.jit  # type: ignore[misc]
def matmul(a: tl.tensor, b: tl.tensor, c: tl.tensor, size: tl.constexpr, tile: tl.constexpr, step: tl.constexpr):  # type: ignore[no-untyped-def]  # noqa: ANN201
    rows = tl.program_id(0) * tile + tl.arange(0, tile)[:, None]
    columns = tl.program_id(1) * tile + tl.arange(0, tile)[None, :]
    sums = tl.zeros((tile, tile), tl.float32)
    for start in range(0, size, step):
        depth = start + tl.arange(0, step)
        sums = tl.dot(tl.load(a + rows * size + depth[None, :]), tl.load(b + depth[:, None] * size + columns), sums)
    tl.store(c + rows * size + columns, sums)


def compile_into(cache: Path) -> Path:
    """Returns the kernel's folder in the cache."""
    os.environ["TRITON_CACHE_DIR"] = str(cache)
    constants = {"size": SIZE, "tile": TILE, "step": STEP}
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32"} | dict.fromkeys(constants, "constexpr")
    aligned = {(argument,): [["tt.divisibility", 16]] for argument in range(3)}
    source = triton.compiler.ASTSource(matmul, signature, constants, aligned)
    triton.compile(source, target=GPUTarget("hip", "gfx942", 64), options={"num_warps": WARPS})
    return next(cache.glob("*/matmul.hsaco")).parent


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    a, b = np.random.default_rng(1).standard_normal((2, SIZE, SIZE)).astype(np.float16)
    wide_a, wide_b = a.astype(np.float32), b.astype(np.float32)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, array in {"a.npy": a, "b.npy": b, "c.npy": wide_a @ wide_b}.items():
            np.save(folder / file, array)
        launch = folder / "launch.toml"
        command = [sys.argv[1], "run", str(compile_into(folder / "cache")), "--launch", str(launch)]

        launch.write_text(LAUNCH.replace("EXPECTED", ', expect = "c.npy", atol = 1e-3'))
        subprocess.run(command, check=True)
        launch.write_text(LAUNCH.replace("EXPECTED", ""))

        def simulate() -> None:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

        def native() -> float:
            """The first products after a pause run with cold caches."""
            return statistics.median(seconds(lambda: wide_a @ wide_b) for _ in range(9))

        rounds = [(seconds(simulate), native()) for _ in range(ROUNDS)]

    ours, numpys = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"lanefuzz run: {1000 * ours:.1f} ms; numpy: {1000 * numpys:.2f} ms; ratio {ours / numpys:.1f}")


if __name__ == "__main__":
    main()
