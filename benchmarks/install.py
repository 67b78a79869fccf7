"""`install` against plain pip, with empty caches: python -m benchmarks.install [ROW ...] [--rounds N]

The rows are 6.1, 12.0 and nothing; by default, all. Each run starts in a new virtual environment with pip,
and has --no-check. The peer is `pip install "tensorflow[and-cuda]==VERSION"` for the same release. For 12.0
it is the longer of that and plain ptxas: xargs runs it on every core, over the same PTX, the largest first.
Those two take minutes, in which a shared machine's speed drifts by more than the limit, so they take turns.

It needs 12 GB in TMPDIR. The row for 12.0 compiles twice, about 10 CPU-minutes each time. Prints a Markdown
table of medians, and exits with 1 if a row misses its limit.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.turns import seconds_in_turns
from tests.support.cli import TFWHEELS
from tests.support.machine import run
from tests.support.wheels import make_cell
from tfwheels import markdown
from tfwheels.building.repack.ahead import fetch_for_repack, ptx_to_compile
from tfwheels.building.repack.upstream import downloaded_wheel
from tfwheels.cache import cache_dir
from tfwheels.compat.releases import default_release
from tfwheels.host.limits import usable_cores
from tfwheels.progress import Reporter, Timings
from tfwheels.wheels.archive import open_archive
from tfwheels.wheels.unpack import unpack

VERSION = default_release().latest
MOST_TIMES = {"6.1": 1.25, "12.0": 1.15}
MOST_SECONDS_FOR_NOTHING = 2


def with_own_caches(folder):
    caches = {"TFWHEELS_CACHE_DIR": str(folder / "cache"), "PIP_CACHE_DIR": str(folder / "pip")}
    return {"env": {**os.environ, **caches}, "cwd": folder}


@contextmanager
def new_environment():
    """Gives its folder, and a function that runs a command with caches of its own and returns the seconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(sys.executable, "-m", "venv", folder / "env")

        def timed(*command):
            start, cpu_start = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run(*command, **with_own_caches(folder))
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


def install_command(cc):
    return (*TFWHEELS, "install", "--interpreter", "env", "--cc", cc, "--method", "repack", "--no-check")


def with_nothing_to_do(timed, cc):
    return statistics.median(timed(*install_command(cc)) for _ in range(5))


def ours(cc):
    """The seconds of the first run, and those of a run that has nothing to do."""
    with new_environment() as (_, timed):
        return timed(*install_command(cc)), with_nothing_to_do(timed, cc)


def lay_out_for_ptxas(folder):
    """Fill the folder with ptxas and each PTX module that a repack for 12.0 compiles. Returns how many."""
    cell = make_cell("12.0", VERSION, "{}.{}".format(*sys.version_info), cuda="12.8")
    reporter = Reporter(None)
    fetch_for_repack(cell, reporter)
    [ptxas] = cache_dir("tools").glob("*/ptxas")
    shutil.copy(ptxas, folder)
    with (
        downloaded_wheel(cell, Timings(), reporter) as official,
        open_archive(official.path) as archive,
        unpack(archive, reporter, whole=False) as unpacked,
    ):
        texts = sorted(set(ptx_to_compile(cell, unpacked)), key=len, reverse=True)
    for index, text in enumerate(texts):
        (folder / f"{index:05}.ptx").write_bytes(text)
    return len(texts)


def round_for_6_1():
    """The seconds of the peer, of `install`, and of `install` with nothing to do."""
    return plain_pip(), *ours("6.1")


def round_for_12_0():
    pip = plain_pip()
    with new_environment() as (folder, timed):
        (folder / "peer").mkdir()
        os.environ["TFWHEELS_CACHE_DIR"] = str(folder / "peer/cache")
        modules = lay_out_for_ptxas(folder / "peer")
        os.sync()
        line = f"cd peer; ls *.ptx | xargs -P {usable_cores()} -I@ ./ptxas -arch=sm_120 @ -o @.cubin"
        quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        first, ptxas = seconds_in_turns(
            install_command("12.0"), ("sh", "-c", line), **with_own_caches(folder), **quietly
        )
        made_with = json.loads(next((folder / "cache/wheels").rglob("*.whl.json")).read_text())["made_with"]
        assert made_with["ptx_compiled"] == modules, "the two did not compile the same code"
        assert f"V{made_with['ptxas']}" in run(folder / "peer/ptxas", "--version").stdout
        own = made_with["ptxas_cpu_seconds"]
        print(f"install: {first:.1f} s, with {own} s of CPU in ptxas; ptxas: {ptxas:.1f} s", file=sys.stderr)
        return max(pip, ptxas), first, with_nothing_to_do(timed, "12.0")


ROUNDS = {"6.1": round_for_6_1, "12.0": round_for_12_0}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", default=[*MOST_TIMES, "nothing"])
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {*MOST_TIMES, "nothing"}:
        parser.error(f"there is no row {unknown.pop()}")
    table, missed, idle = [], False, []
    for cc in (cc for cc in MOST_TIMES if cc in arguments.rows):
        rounds = [ROUNDS[cc]() for _ in range(arguments.rounds)]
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
