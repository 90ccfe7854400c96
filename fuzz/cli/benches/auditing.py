#!/usr/bin/env python3
"""Sets the audit of a library beside `llvm-objdump -d` on the same code objects, each on all cores.

Usage, on Linux: auditing.py LANEFUZZ OBJDUMP LIBRARY
The library has uncompressed offload bundles. Taking them apart for objdump is not timed.
"""

import json
import mmap
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"


def code_objects(library: mmap.mmap) -> Iterator[tuple[str, bytes]]:
    """Each code object, with its processor."""
    start = library.find(MAGIC)
    while start >= 0:
        (count,) = struct.unpack_from("<Q", library, start + len(MAGIC))
        at = start + len(MAGIC) + 8
        for _ in range(count):
            offset, size, name_size = struct.unpack_from("<3Q", library, at)
            at += 24 + name_size
            if processor := re.search(r"gfx\w+", library[at - name_size : at].decode()):
                yield processor[0], library[start + offset : start + offset + size]
        start = library.find(MAGIC, at)


def main(lanefuzz: str, objdump: str, library: str) -> None:
    start = time.monotonic()
    with subprocess.Popen([lanefuzz, "audit", library, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        audit = json.load(process.stdout)
        memory = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    ours = time.monotonic() - start
    print(f"audit: {audit['objects']} objects, {audit['instructions']} instructions, {ours:.1f} s, {memory:.0f} MiB")

    def disassemble(file: Path) -> None:
        subprocess.run([objdump, "-d", file], stdout=subprocess.DEVNULL, check=True)

    with tempfile.TemporaryDirectory() as scratch, Path(library).open("rb") as file:
        objects = code_objects(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        for number, (processor, code) in enumerate(objects):
            if processor in audit["processors"]:
                Path(scratch, f"{number}.o").write_bytes(code)
        files = list(Path(scratch).iterdir())
        start = time.monotonic()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(disassemble, files))
    theirs = time.monotonic() - start
    print(f"objdump: {len(files)} objects, {theirs:.1f} s, which is {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
