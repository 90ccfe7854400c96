#!/usr/bin/env python3
"""Deletes one `s_nop` or wait at a time from llc's code, and counts the deletions that `lanefuzz run` catches.

The kernels are those of tests/kernels/spills, and each folder of BUILDS that has a `kernel.ll` and a `launch.json`.
Only executed instructions are deleted. A deletion that is not caught is needless only if this script's own reading of
the trace, which shares nothing with the simulator's checks, shows that. Any other is missed.
"""

import argparse
import json
import random
import re
import struct
import subprocess
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[3] / "tests/kernels"
PROCESSORS = ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]
C_LAUNCH = ["--grid", "64", "--block", "64", "--arg", "file:in.bin", "--arg", "zeros:6144"]
NOP = struct.pack("<I", 0xBF800000)
# No hazard of gfx9 lasts for more wait states, with an MFMA and without.
LONGEST_HAZARD, LONGEST_PLAIN_HAZARD = 20, 5
REGISTER = re.compile(r"\b([vsa])(?:(\d+)|\[(\d+):(\d+)\])|\b(vcc|exec|m0)")
JUMP = re.compile(r"s_(c?branch|setpc|swappc|getpc|endpgm)")


@dataclass(frozen=True)
class Kernel:
    name: str
    processor: str
    ir: bytes
    launch: list[str]
    folder: Path


@dataclass(frozen=True)
class Step:
    address: int
    text: str


@cache
def registers(text: str) -> frozenset[str]:
    named = set()
    for file, single, first, last, special in REGISTER.findall(text):
        numbers = [] if special else range(int(single or first), int(single or last) + 1)
        named |= {special} if special else {f"{file}{number}" for number in numbers}
    return frozenset(named)


@cache
def queue_of(text: str, processor: str) -> str | None:
    """The counter that a memory instruction goes on."""
    if text.startswith("ds_"):
        return "lds"
    if re.match(r"s_(buffer_)?load", text):
        return "scalar"
    if not re.match(r"(buffer|global|scratch|flat)_(load|store|atomic)", text):
        return None
    return "load" if processor.startswith("gfx9") or result(text) or "lds" in text else "store"


@cache
def result(text: str) -> frozenset[str]:
    """The registers that a memory instruction loads."""
    returns = re.match(r"\w*(load|read|rtn|permute|swizzle)", text) or re.search(r"atomic.*(glc|sc0|RETURN)", text)
    return registers(text.split(",")[0]) if returns and "lds" not in text else frozenset()


@cache
def limits(text: str) -> dict[str, int]:
    """How many operations a wait leaves outstanding on each counter."""
    counts = {name: int(count) for name, count in re.findall(r"(vm|lgkm)cnt\((\d+)\)", text)}
    if split := re.match(r"s_wait(?:cnt)?_(vs|load|store|ds|km)cnt(_dscnt)? (?:null, )?(\w+)", text):
        count = int(split[3], 0)
        counts = {split[1]: count >> 8, "ds": count & 63} if split[2] else {split[1]: count}
    queues = {"vm": ["load"], "lgkm": ["lds", "scalar"], "vs": ["store"], "ds": ["lds"], "km": ["scalar"]}
    return {queue: count for name, count in counts.items() for queue in queues.get(name, [name])}


def wait_is_needless(address: int, wave: list[Step], processor: str) -> bool:
    """Without it, nothing names the result of a load in flight, and no barrier or message passes any access."""
    queues: dict[str, list[str]] = defaultdict(list)
    # For each queue, how many of its oldest operations the deleted wait would have seen to their end.
    late: Counter[str] = Counter()
    for step in wave:
        for queue, count in limits(step.text).items():
            done = max(len(queues[queue]) - count, 0) if queue != "scalar" or count == 0 else 0
            if step.address == address:
                late[queue] = max(late[queue], done)
            else:
                del queues[queue][:done]
                late[queue] = max(late[queue] - done, 0)
        for queue, count in late.items():
            for text in queues[queue][:count]:
                is_ordered = step.text.startswith(("s_barrier", "s_sendmsg")) and not result(text)
                reads_lds = "lds" in text and step.text.startswith("ds_")
                if result(text) & registers(step.text) or is_ordered or reads_lds:
                    return False
        if own := queue_of(step.text, processor):
            queues[own].append(step.text)
    return True


def written(text: str) -> frozenset[str]:
    """The registers that a VALU writes."""
    first, _, rest = text.partition(",")
    has_second = re.search(r"_co_|div_scale|mad_[iu]64|swap", first)
    mask = {"exec"} if "cmpx" in first else set()
    return registers(first) | (registers(rest.split(",")[0]) if has_second else frozenset()) | mask


def may_alias(load: str, store: str) -> bool:
    """Whether it may be: scratch is not global memory, and one base with two distant offsets is two places."""
    if load.startswith("global") != store.startswith("global"):
        return False
    offsets = [int(match[1]) if (match := re.search(r"offset:(\d+)", text)) else 0 for text in (load, store)]
    is_plain = all(re.match(r"scratch_\w+ (off, [^,]+|[^,]+, off), off\b", text) for text in (load, store))
    return not is_plain or abs(offsets[0] - offsets[1]) < 16


def shares_nothing(before: list[str], held: str) -> bool:
    """Whether the instruction `held` takes nothing from those `before` it that the manuals ask for a gap after."""
    operands = registers(held)
    if queue_of(held, "gfx9"):
        # Under XNACK, a run of accesses may be issued again.
        run = [*takewhile(lambda text: queue_of(text, "gfx9"), reversed(before)), held]
        results = frozenset().union(*map(result, run))
        reads = frozenset().union(*(registers(text.partition(",")[2] if result(text) else text) for text in run))
        if results & reads or not result(held) and any(may_alias(text, held) for text in run if result(text)):
            return False
        # A memory instruction can take a plain VALU's vector result at once.
        late = [text for text in before if re.match(r"v_(s?mfma|dot|accvgpr)", text)]
        scalars = frozenset().union(*(written(text) for text in before[-5:] if text.startswith("v_")))
        is_scalar = any(name[0] not in "va" or name == "vcc" for name in scalars & operands)
        return not is_scalar and not any(registers(text) & operands for text in late) and "lds" not in held
    if held.startswith("v_writelane"):
        operands = registers(held.partition(",")[2]) | {"exec"}
    elif re.match(r"v_(add|sub)[cb]", held):
        # CDNA3's manual asks for no gap before a carry.
        operands = registers(",".join(held.split(",")[2:4])) | registers(held.split(",")[0])
        before = [text for text in before if not re.match(r"v_(add|sub)\w*_co_", text)]
    for distance, text in enumerate(reversed(before)):
        if re.match(r"v_s?mfma", text) and registers(text) & operands:
            return False
        # A load's result is waited for by a counter, and no gap would do for it.
        shared = written(text) if text.startswith("v_") else registers(text) - result(text)
        if distance < LONGEST_PLAIN_HAZARD and not text.startswith("s_") and shared & operands:
            return False
    return "m0" not in before[-1] and "setreg" not in " ".join(before[-2:])


def recent(wave: list[Step], position: int) -> list[str]:
    """What the longest hazard could reach back to without this `s_nop`. Any other counts for its wait states."""
    texts: list[str] = []
    for step in wave[max(position - LONGEST_HAZARD, 0) : position]:
        texts += [step.text] * (int(step.text.split()[1], 0) + 1 if step.text.startswith("s_nop") else 1)
    return texts[-LONGEST_HAZARD:]


def gap_is_needless(address: int, wave: list[Step]) -> bool:
    for position in (position for position, step in enumerate(wave) if step.address == address):
        held = next(later.text for later in wave[position:] if not later.text.startswith("s_nop"))
        if not shares_nothing(recent(wave, position), held):
            return False
    return True


def alu_wait_is_needless(address: int, wave: list[Step]) -> bool:
    """Until the next such wait, nothing reads an SGPR that was written, since the last one, after a VALU had read it."""
    field = re.findall(r"sa_sdst|va_sdst|va_vcc", next(step.text for step in wave if step.address == address))
    read: set[str] = set()
    changed: set[str] = set()
    exposed: set[str] = set()
    for step in wave:
        if step.address == address:
            exposed |= changed
        elif any(name in step.text for name in field):
            changed.clear()
            exposed.clear()
        elif step.text.startswith(("s_", "v_")):
            first, _, rest = step.text.partition(",")
            has_result = not re.match(r"s_(cmp|bitcmp|setpc|cbranch)|v_cmpx", first)
            sources = {name for name in registers(rest if has_result else step.text) if name[0] == "s" or name == "vcc"}
            if sources & exposed:
                return False
            if step.text.startswith("v_"):
                # The hardware follows pairs.
                read |= sources | {f"s{int(name[1:]) ^ 1}" for name in sources - {"vcc"}}
            is_scalar = step.text.startswith("s_")
            if is_scalar and "sa_sdst" in field or not is_scalar and field != ["sa_sdst"]:
                carry = registers(rest.split(",")[0]) if "_co_" in first or "div_scale" in first else frozenset()
                changed |= ((registers(first) if has_result else frozenset()) | carry) & read
    return bool(field)


def is_needless(step: Step, waves: list[list[Step]], processor: str) -> bool:
    through = [wave for wave in waves if step in wave]
    if step.text.startswith("s_nop"):
        return all(gap_is_needless(step.address, wave) for wave in through)
    if step.text.startswith(("s_wait_alu", "s_waitcnt_depctr")):
        return all(alu_wait_is_needless(step.address, wave) for wave in through)
    return all(wait_is_needless(step.address, wave, processor) for wave in through)


def trace(command: list[str], folder: Path) -> list[list[Step]]:
    """What each wave executes. The unchanged code must be clean."""
    output = subprocess.run([*command, "--trace", "--lane", "0"], cwd=folder, capture_output=True, text=True, check=True)
    waves: dict[str, list[Step]] = defaultdict(list)
    current = ""
    for line in output.stdout.splitlines():
        if line.startswith("workgroup"):
            current = line
        elif step := re.match(r" +(0x\w+) +(.*?) +exec=", line):
            waves[current].append(Step(int(step[1], 16), step[2]))
    return list(waves.values())


def deleted(code: bytes, step: Step, wave: list[Step], entries: set[int]) -> bytes | None:
    """A wait becomes an `s_nop 0`. An `s_nop` moves behind the instruction that it held back, so no address changes."""
    at = step.address
    if not step.text.startswith("s_nop"):
        return code[:at] + NOP + code[at + 4 :]
    later = wave[wave.index(step) + 1 :]
    held = next(position for position, other in enumerate(later) if not other.text.startswith("s_nop"))
    moved = later[: held + 1]
    if JUMP.match(moved[-1].text) or any(other.address in entries for other in moved):
        return None
    end = later[held + 1].address
    return code[:at] + code[at + 4 : end] + NOP + code[end:]


def text_offset(elf: bytes) -> int:
    """Where the executable section of a relocatable object starts."""
    (table,), (count,) = struct.unpack_from("<Q", elf, 40), struct.unpack_from("<H", elf, 60)
    headers = [struct.unpack_from("<IIQQQ", elf, table + 64 * index) for index in range(count)]
    return int(next(offset for _, _, flags, _, offset in headers if flags & 4))


def measure(options: argparse.Namespace, kernel: Kernel) -> Counter[str]:
    compile_command = [options.llc, "-O3", f"-mcpu={kernel.processor}", "-filetype=obj", "-o", "-"]
    elf = subprocess.run(compile_command, input=kernel.ir, capture_output=True, check=True).stdout
    start = text_offset(elf)
    outcomes: Counter[str] = Counter()
    with tempfile.NamedTemporaryFile(suffix=".o") as file:
        Path(file.name).write_bytes(elf)
        command = [str(options.lanefuzz.resolve()), "run", file.name, *kernel.launch]
        waves = trace(command, kernel.folder)
        entries = {after.address for wave in waves for jump, after in zip(wave, wave[1:]) if JUMP.match(jump.text)}
        executed = {step: wave for wave in waves for step in wave if step.text.startswith(("s_nop", "s_wait"))}

        chosen = sorted(executed, key=lambda step: step.address)
        for step in random.Random(1).sample(chosen, min(options.most, len(chosen))):
            if (code := deleted(elf[start:], step, executed[step], entries)) is None:
                continue
            Path(file.name).write_bytes(elf[:start] + code)
            if subprocess.run(command, cwd=kernel.folder, capture_output=True, check=False).returncode == 1:
                outcomes["caught"] += 1
            elif is_needless(step, waves, kernel.processor):
                outcomes["needless"] += 1
            else:
                outcomes["missed"] += 1
                print(f"missed: {kernel.name} on {kernel.processor}: {step.text} at {step.address:#x}", flush=True)
    return outcomes


def c_kernels(folder: Path) -> list[Kernel]:
    (folder / "in.bin").write_bytes(random.Random(1).randbytes(16384))
    kernels = []
    for source in sorted((KERNELS / "spills").glob("*.c")):
        flags = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-w", f"-I{KERNELS}", "-S", "-emit-llvm", "-o", "-"]
        ir = subprocess.run(["clang-22", *flags, str(source)], capture_output=True, check=True).stdout
        kernels += [Kernel(source.stem, processor, ir, C_LAUNCH, folder) for processor in PROCESSORS]
    return kernels


def built_kernel(folder: Path) -> Kernel:
    facts = json.loads((folder / "launch.json").read_text())
    # One workgroup runs all the code that the others do, or nearly.
    launch = ["--grid", facts["block"], "--block", facts["block"], "--lds", str(facts["lds"])]
    launch += [word for argument in facts["args"] for word in ("--arg", argument)]
    return Kernel(folder.name, facts["target"], (folder / "kernel.ll").read_bytes(), launch, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lanefuzz", type=Path)
    parser.add_argument("builds", type=Path, nargs="?")
    parser.add_argument("--llc", default="llc-23")
    parser.add_argument("--most", type=int, default=30, help="deletions from each kernel, chosen at random")
    options = parser.parse_args()

    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        built = sorted(options.builds.glob("*/launch.json")) if options.builds else []
        kernels = c_kernels(Path(folder)) + [built_kernel(launch.parent) for launch in built]
        for kernel, outcomes in zip(kernels, pool.map(partial(measure, options), kernels), strict=True):
            totals[kernel.processor] += outcomes

    print("| Processor | Deleted | Caught | Needless | Missed | Caught, of the needed |\n|---|---|---|---|---|---|")
    for processor, counts in totals.items():
        share = counts["caught"] / (counts["caught"] + counts["missed"])
        cells = [processor, counts.total(), counts["caught"], counts["needless"], counts["missed"], f"{share:.1%}"]
        print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    main()
