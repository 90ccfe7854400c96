#!/usr/bin/env python3
"""Holds full-size campaigns to what the manual promises. `cargo test` has small versions of all but the last."""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLANT = "address-clobbers-vcc"
COUNTS = ("cases", "runs", "instructions", "simulated", "inconclusive", "reasons", "failed", "paths", "costs")
KILLS = 20
MISCOMPILE = "corpus/miscompiles/select-frame-address.ll"
MEMORY_GROWTH = 1.1
MEMORY_LIMIT_MB = 300


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def run(*command: object) -> None:
    """Runs lanefuzz, which must report a finding."""
    ran = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    require(ran.returncode == 1, f"{command} exited with {ran.returncode}:\n{ran.stdout}{ran.stderr}")


def outcome(out: Path) -> dict[str, object]:
    """What must not depend on threads, shards or interruptions: the counts, and the files of every finding."""
    summary = json.loads((out / "campaign.json").read_text())
    parts: dict[str, object] = {key: summary[key] for key in COUNTS}
    parts |= {found["signature"]: (found["count"], found["case"]) for found in summary["findings"]}
    files = (path for path in (out / "findings").rglob("*") if path.is_file())
    return parts | {str(path.relative_to(out)): path.read_text() for path in files}


def require_equal(expected: Path, actual: Path) -> None:
    left, right = outcome(expected), outcome(actual)
    differences = sorted(key for key in left.keys() | right.keys() if left.get(key) != right.get(key))
    require(not differences, f"{actual.name} differs from {expected.name} in {differences}")
    print(f"{actual.name} equals {expected.name}, with {len(saved(actual))} findings")


def saved(out: Path) -> set[Path]:
    return {folder for folder in out.glob("findings/*") if not folder.name.startswith(".")}


def repeatable(lanefuzz: str, campaign: list[str], scratch: Path) -> None:
    """One job, two jobs and four merged shards give the same findings."""
    for jobs in (1, 2):
        run(*campaign, "--jobs", jobs, "--out", scratch / f"jobs-{jobs}")
    require_equal(scratch / "jobs-1", scratch / "jobs-2")
    shards = [scratch / f"shard-{index}" for index in range(1, 5)]
    for index, shard in enumerate(shards, 1):
        subprocess.run([*campaign, "--shard", f"{index}/4", "--out", shard], stdout=subprocess.DEVNULL, check=False)
    run(lanefuzz, "report", *shards, "--out", scratch / "merged")
    require_equal(scratch / "jobs-1", scratch / "merged")


def kills(lanefuzz: str, campaign: list[str], scratch: Path) -> None:
    """After each SIGKILL every finding so far is there and replays, and the end equals an uninterrupted campaign."""
    whole, killed, started = scratch / "uninterrupted", scratch / "killed", time.monotonic()
    run(*campaign, "--out", whole)
    # A kill loses up to a second of work. With that allowed for, the kills are spread over the whole campaign.
    longest = 2 * (time.monotonic() - started) / KILLS + 0.5
    for kill in range(1, KILLS + 1):
        before = saved(killed)
        with subprocess.Popen([*campaign, "--out", killed], stdout=subprocess.DEVNULL) as process:
            time.sleep(random.uniform(0, longest))
            process.kill()
        require(before <= saved(killed), f"kill {kill} lost {before - saved(killed)}")
        if saved(killed):
            replay = [lanefuzz, "replay", str(killed / "findings"), "--expect-findings"]
            require(subprocess.run(replay, stdout=subprocess.DEVNULL, check=False).returncode == 0, f"kill {kill}")
        summary = killed / "campaign.json"
        cases = json.loads(summary.read_text())["cases"] if summary.exists() else 0
        print(f"kill {kill}: status {process.returncode}, {cases} cases and {len(saved(killed))} findings saved")
    run(*campaign, "--out", killed)
    require_equal(whole, killed)


def processes_in(folder: Path) -> list[str]:
    """Those that have `folder` or one below it as their TMPDIR."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"TMPDIR={folder}".encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
    return found


def kill_within(seconds: float, command: list[str], temporary: Path) -> None:
    """Kills the command at a random moment, after which none of its processes may be left."""
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        time.sleep(random.uniform(0.5, seconds))
        require(process.poll() is None, f"{command} ended before it was killed")
        process.kill()
    time.sleep(0.5)
    require(not processes_in(temporary), f"{processes_in(temporary)} outlived {command}")


def llc_kills(lanefuzz: str, scratch: Path) -> None:
    """SIGKILL of a campaign against llc, or of `reduce`, loses nothing and leaves nothing."""
    out, temporary, reduced = scratch / "out", scratch / "temporary", scratch / "reduced.ll"
    temporary.mkdir()
    campaign = [lanefuzz, "fuzz", "--llc", "llc-22", "--time", "1h", "--out", str(out)]
    # There must be findings to lose, and the first take longer than a campaign is given below.
    run(lanefuzz, "fuzz", "--llc", "llc-22", "--time", "20s", "--out", out)
    for _ in range(KILLS):
        before = saved(out)
        kill_within(8, campaign, temporary)
        require(before <= saved(out), f"a kill lost {before - saved(out)}")
    replay = [lanefuzz, "replay", str(out), "--expect-findings"]
    require(subprocess.run(replay, stdout=subprocess.DEVNULL, check=False).returncode == 0, "a finding does not replay")
    print(f"After {KILLS} kills, all {len(saved(out))} findings replay.")

    folders_left = 0
    for _ in range(KILLS):
        kill_within(4, [lanefuzz, "reduce", MISCOMPILE, "--llc", "llc-22", "-o", str(reduced), "--", "-O2"], temporary)
        folders_left += any(temporary.iterdir())
        environment = os.environ | {"TMPDIR": str(temporary)}
        subprocess.run([lanefuzz, "list", "targets"], stdout=subprocess.DEVNULL, env=environment, check=True)
        require(not any(temporary.iterdir()), "the next command left a temporary folder")
        if reduced.exists():
            run(lanefuzz, "check", reduced, "--llc", "llc-22")
    print(f"After each of {KILLS} kills, OUT still fails. The next command cleared the {folders_left} folders left.")


def resident_mb(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def memory(lanefuzz: str, minutes: int, scratch: Path) -> None:
    """The resident set at the end is within a tenth of that after one minute, and its peak is under the limit."""
    command = [lanefuzz, "fuzz", "--time", f"{minutes + 1}m", "--out", str(scratch)]
    sizes = []
    with subprocess.Popen(command) as process:
        for minute in range(1, minutes + 1):
            time.sleep(60)
            sizes.append(resident_mb(process.pid, "VmRSS"))
            peak = resident_mb(process.pid, "VmHWM")
            print(f"minute {minute}: {sizes[-1]:.1f} MB, and {peak:.1f} MB at the peak", flush=True)
        process.terminate()
    require(sizes[-1] <= MEMORY_GROWTH * sizes[0], "memory grew by more than a tenth")
    require(peak < MEMORY_LIMIT_MB, f"the peak is over {MEMORY_LIMIT_MB} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lanefuzz", help="the binary")
    parser.add_argument("check", choices=["repeatable", "kills", "llc-kills", "memory"])
    parser.add_argument("--cases", default="2000", help="for repeatable and kills")
    parser.add_argument("--plant", default=PLANT, help="for repeatable and kills")
    parser.add_argument("--minutes", type=int, default=10, help="for memory, which needs Linux")
    args = parser.parse_args()
    campaign = [args.lanefuzz, "fuzz", "--plant", args.plant, "--cases", args.cases]
    with tempfile.TemporaryDirectory() as scratch:
        if args.check == "memory":
            memory(args.lanefuzz, args.minutes, Path(scratch))
        elif args.check == "llc-kills":
            llc_kills(args.lanefuzz, Path(scratch))
        else:
            (repeatable if args.check == "repeatable" else kills)(args.lanefuzz, campaign, Path(scratch))


if __name__ == "__main__":
    main()
