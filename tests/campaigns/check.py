#!/usr/bin/env python3
"""Holds full-size campaigns to what the manual promises. `cargo test` has small versions of the first two checks."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLANT = "address-clobbers-vcc"
COUNTS = ("cases", "runs", "instructions", "simulated", "inconclusive", "reasons", "failed", "paths", "costs")
KILLS = 20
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
    parser.add_argument("check", choices=["repeatable", "kills", "memory"])
    parser.add_argument("--cases", default="2000", help="for repeatable and kills")
    parser.add_argument("--plant", default=PLANT, help="for repeatable and kills")
    parser.add_argument("--minutes", type=int, default=10, help="for memory, which needs Linux")
    args = parser.parse_args()
    campaign = [args.lanefuzz, "fuzz", "--plant", args.plant, "--cases", args.cases]
    with tempfile.TemporaryDirectory() as scratch:
        if args.check == "memory":
            memory(args.lanefuzz, args.minutes, Path(scratch))
        else:
            (repeatable if args.check == "repeatable" else kills)(args.lanefuzz, campaign, Path(scratch))


if __name__ == "__main__":
    main()
