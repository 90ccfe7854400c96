#!/usr/bin/env python3
"""Runs a campaign against one llc, and prints where its processor time went and when it met each known miscompile.

Usage, from the repository's root, on Linux: hunt.py LANEFUZZ LLC OUT [OPTION..]
The options go to `lanefuzz fuzz`. LLC is named as in the headers of corpus/miscompiles, such as llc-22.
"""

import json
import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

STARTS_MEASURED = 30


def known_causes(lanefuzz: str, llc: str) -> dict[str, str]:
    """The signature of each file of corpus/miscompiles that this llc gets wrong."""
    replay = subprocess.run([lanefuzz, "replay", "corpus/miscompiles", "--json"], capture_output=True, check=False)
    causes = {}
    for entry in json.loads(replay.stdout)["replayed"]:
        _, found, rest = entry["outcome"].partition("fails as expected, with ")
        if found and f"--llc {llc} " in rest:
            causes[Path(entry["path"]).name] = rest.split()[0]
    return causes


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def start_up_seconds(llc: str) -> float:
    """What llc takes for an empty module."""
    before = children_seconds()
    for _ in range(STARTS_MEASURED):
        subprocess.run([llc, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=null"], input=b"", check=True)
    return (children_seconds() - before) / STARTS_MEASURED


def campaign(command: list[str]) -> tuple[float, float]:
    """The processor time of the campaign itself, and that of its children."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.wait() > 1:
        sys.exit("the campaign did not run")
    user, system, children_user, children_system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15])
    return user + system, children_user + children_system


def main(lanefuzz: str, llc: str, out: str, *options: str) -> None:
    # The script that counts llc's starts stays in the campaign's folder, because the findings name it.
    folder = Path(out, "counted").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    counter, starts = folder / Path(llc).name, folder / "starts"
    counter.write_text(f'#!/bin/sh\necho >>{shlex.quote(str(starts))}\nexec {shlex.quote(llc)} "$@"\n')
    counter.chmod(0o755)
    starts.write_text("")
    own, children = campaign([lanefuzz, "fuzz", "--llc", str(counter), "--out", out, *options])
    runs = starts.stat().st_size
    summary = json.loads(Path(out, "campaign.json").read_text())
    first = {found["signature"]: found["first_seconds"] for found in summary["findings"]}
    wrong_code = sum(found["kind"] in ("miscompile", "check") for found in summary["findings"])
    print(f"{summary['cases']} programs, {len(first)} signatures, {wrong_code} of them for wrong code")
    print(f"llc had {children / (own + children):.1%} of {own + children:.0f} s of processor time")
    print(f"its {runs} starts were {runs * start_up_seconds(llc) / children:.1%} of that")
    for name, signature in known_causes(lanefuzz, llc).items():
        print(f"{name:32} {f'{first[signature]:.0f} s' if signature in first else 'not met':>8}  {signature}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
