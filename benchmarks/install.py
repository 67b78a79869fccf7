"""`install` against plain pip, with empty caches: python -m benchmarks.install [ROW ...] [--rounds N]

The rows are 6.1, 12.0 and nothing; by default, all. Each run starts in a new virtual environment with pip,
and has --no-check. The peer is `pip install "tensorflow[and-cuda]==VERSION"` for the same release. For 12.0
it is the longer of that and ptxas alone: the `compile` step of `tfwheels build`, with nothing beside it.

It needs 12 GB in TMPDIR. The row for 12.0 compiles twice, about 12 CPU-minutes each time. Prints a Markdown
table of medians, and exits with 1 if a row misses its limit.
"""

import argparse
import json
import os
import resource
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.cli import TFWHEELS
from tests.support.machine import run
from tfwheels import markdown
from tfwheels.compat.releases import default_release

VERSION = default_release().latest
MOST_TIMES = {"6.1": 1.25, "12.0": 1.15}
MOST_SECONDS_FOR_NOTHING = 2


@contextmanager
def new_environment():
    """Gives its folder, and a function that runs a command with caches of its own and returns the seconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(sys.executable, "-m", "venv", folder / "env")
        caches = {"TFWHEELS_CACHE_DIR": str(folder / "cache"), "PIP_CACHE_DIR": str(folder / "pip")}

        def timed(*command):
            start, cpu_start = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run(*command, env={**os.environ, **caches}, cwd=folder)
            seconds = time.perf_counter() - start
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_start
            print(f"{' '.join(command[2:])}: {seconds:.1f} s, {cpu:.1f} s of CPU", file=sys.stderr)
            return seconds

        yield folder, timed


def plain_pip():
    with new_environment() as (folder, timed):
        return timed(
            str(folder / "env/bin/python"), "-m", "pip", "install", f"tensorflow[and-cuda]=={VERSION}"
        )


def record_in(folder):
    """Also prints the CPU time of ptxas. Its work is always the same, so that shows a machine that drifts."""
    record = json.loads(next(folder.rglob("*.whl.json")).read_text())
    if seconds := record["made_with"].get("ptxas_cpu_seconds"):
        print(f"  ptxas: {seconds} s of CPU, in {record['timings']['compile']} s", file=sys.stderr)
    return record


def ptxas_alone():
    with new_environment() as (folder, timed):
        timed(*TFWHEELS, "build", "--tf", VERSION, "--cc", "12.0", "--method", "repack")
        return record_in(folder / "dist")["timings"]["compile"]


def ours(cc):
    """The seconds of the first run, and the median of five more, which have nothing to do."""
    with new_environment() as (folder, timed):
        command = (
            *TFWHEELS,
            "install",
            "--interpreter",
            "env",
            "--cc",
            cc,
            "--method",
            "repack",
            "--no-check",
        )
        first = timed(*command)
        record_in(folder / "cache/wheels")
        return first, statistics.median(timed(*command) for _ in range(5))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", default=[*MOST_TIMES, "nothing"])
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {*MOST_TIMES, "nothing"}:
        parser.error(f"there is no row {unknown.pop()}")
    table, missed, idle = [], False, []
    for cc in (cc for cc in MOST_TIMES if cc in arguments.rows):
        # The two take turns, so that a slow moment of the machine hits both.
        rounds = [
            (max(plain_pip(), ptxas_alone() if cc == "12.0" else 0), *ours(cc))
            for _ in range(arguments.rounds)
        ]
        peer, first, again = map(statistics.median, zip(*rounds, strict=True))
        idle.append(again)
        missed |= first / peer > MOST_TIMES[cc]
        table.append(
            (f"A repack for {cc}", f"{first:.1f} s", f"{peer:.1f} s", f"{first / peer:.2f}", MOST_TIMES[cc])
        )
    if "nothing" in arguments.rows:
        seconds = max(idle or [ours("6.1")[1]])
        missed |= seconds > MOST_SECONDS_FOR_NOTHING
        table.append(("Nothing to do", f"{seconds:.2f} s", "", "", f"{MOST_SECONDS_FOR_NOTHING} s"))
    print(
        markdown.table(("Case", "install", "Peer", "Ratio", "Limit"), [list(map(str, row)) for row in table])
    )
    return missed


if __name__ == "__main__":
    sys.exit(int(main()))
