"""Run pip, uv and conda. The user's index, proxy and certificate settings apply, as when they run them."""

from __future__ import annotations

import ast
import importlib.metadata
import importlib.util
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from packaging.utils import canonicalize_name

from tfwheels.cache import cache_dir
from tfwheels.compat.versions import minor_of, numbers
from tfwheels.errors import JobError, MachineError, TfwheelsError
from tfwheels.host import processes
from tfwheels.host.installer_failures import FETCH_FAILURE, InstallerFailure, read_failure
from tfwheels.host.interpreter import Interpreter
from tfwheels.progress import Reporter
from tfwheels.redact import without_secrets

Action = Literal["install", "uninstall", "download"]

OUR_PIP = (sys.executable, "-m", "pip")
_QUICK_PIP = Path(__file__).parent / "payload" / "quick_pip.py"
_LINES_KEPT = 200
PROGRESS_LINE = re.compile(r"Progress ([0-9]+) of ([0-9]+)")
_FIRST_PIP_WITH_RAW_PROGRESS = (24, 1)
_FIRST_PIP_WITH_REPORTS = (22, 2)
# What pip, uv and conda print when they have downloaded everything, and begin to write to the environment.
_BEGINS_TO_WRITE = re.compile(
    r"\s*(Installing collected packages|Found existing installation|(Prepared|Uninstalled|Installed) \d+ pack"
    r"|error: Failed to install|(Preparing|Executing) transaction|Linking \S+$)"
)
_CHATTER = re.compile(
    r"\s*($|Requirement already satisfied|Collecting|Obtaining dependency|Looking in|Saved|Successfully down"
    r"|(Downloading|Using cached) \S+( \([0-9.]+ ?(bytes|kB|KiB)\))?$|Attempting uninstall|Found existing"
    r"|Uninstalling \S+:|Processing|[-+~] \S+==|Using Python|Resolved \d|"
    r"WARNING: Location 'file:.* is ignored)"
)
_PIP_SECTIONS = ("global", "install", ":env:")  # later ones win
_PIP_PATH_SETTINGS = ("find-links", "cert", "client-cert", "cache-dir")


class InstallerError(TfwheelsError):
    """pip, uv or conda failed. `failure.code` says why."""

    def __init__(self, heading: str, failure: InstallerFailure, otherwise: str = "") -> None:
        super().__init__(failure.message(heading), f"{failure.next_step} {otherwise}".strip())
        self.failure = failure


class DownloadError(InstallerError, MachineError):
    """A package or a Python could not be fetched."""


class InstallError(InstallerError, JobError):
    """An environment's packages could not be changed."""


@dataclass(frozen=True)
class ResolvedPackage:
    """A package that pip would install."""

    name: str  # normalised
    version: str
    requires: tuple[str, ...]  # its Requires-Dist lines


def pip_command(python: Interpreter, action: Action, *words: str) -> list[str]:
    """The command that changes a Python's packages: with its own pip, else with uv, else with our pip."""
    if _uses_uv(python):
        return ["uv", "pip", action, "--python", str(python.path), *words]
    return [*_pip_for(python, own=python.has_pip), action, *words]


def download_command(python: Interpreter, folder: Path, requirements: Sequence[str]) -> list[str]:
    """The command that fetches packages, and not their dependencies, and leaves the environment alone.

    pip saves their wheels in `folder`. uv has no such command: it unpacks them there, which fills its cache.
    """
    if _uses_uv(python):
        return pip_command(python, "install", "--quiet", "--no-deps", "--target", str(folder), *requirements)
    return pip_command(python, "download", "--no-deps", "--dest", str(folder), *requirements)


def resolve(python: Interpreter, words: Sequence[str], variables: Mapping[str, str]) -> list[ResolvedPackage]:
    """What `pip install` would add or replace for this Python. Raises InstallError."""
    pip = _pip_for(python, own=python.has_pip and _pip_version(python) >= _FIRST_PIP_WITH_REPORTS)
    with tempfile.NamedTemporaryFile(prefix="tfwheels-report-") as report:
        command = [*pip, "install", "--dry-run", f"--report={report.name}", *words]
        if failure := run_installer(command, lambda _: None, variables):
            raise InstallError("pip cannot resolve the packages:", failure)
        described = [item["metadata"] for item in json.load(report)["install"]]
    return [
        ResolvedPackage(canonicalize_name(one["name"]), one["version"], tuple(one.get("requires_dist", ())))
        for one in described
    ]


def quickened(python: Interpreter, command: Sequence[str], to_compile: Path | None = None) -> list[str]:
    """A command of the environment's own pip, made quicker for gigabytes of wheels. Others stay as they are.

    It gets ISA-L to inflate with, and an old pip is replaced by ours for this one run.
    With `to_compile`, it compiles no bytecode, and lists the files there for `bytecode.compiling`.
    """
    if list(command[:3]) != list(_pip_for(python, own=True)) or not python.has_pip:
        return list(command)
    names = ("isal", "pip") if _is_lent_our_pip(python) else ("isal",)
    paths = {name: spec.origin for name in names if (spec := importlib.util.find_spec(name))}
    if to_compile:
        paths["bytecode"] = str(to_compile)
    return [command[0], str(_QUICK_PIP), json.dumps(paths), *command[3:]]


def progress_bar(python: Interpreter | None) -> str:
    """The `--progress-bar` for a `quickened` command, or for our pip: lines that we can read, or none."""
    own = python if python and python.has_pip and not _is_lent_our_pip(python) else None
    return "raw" if _pip_version(own) >= _FIRST_PIP_WITH_RAW_PROGRESS else "off"


def pip_line(python: Interpreter, action: Action, *words: str) -> str:
    """What `install` or `uninstall` would run, as a line for the user's shell."""
    return shlex.join(pip_command(python, action, *words))


def install(python: Interpreter, words: Sequence[str], reporter: Reporter) -> None:
    """Install for a Python. `words` are requirements and pip's options. Raises InstallError."""
    reporter.note(f"Installing for {python.path}")
    change_environment(quickened(python, pip_command(python, "install", *words)), reporter)


def uninstall(python: Interpreter, names: Sequence[str], reporter: Reporter) -> None:
    """Remove packages without asking. Raises InstallError."""
    change_environment(pip_command(python, "uninstall", *names), reporter)


def change_environment(command: Sequence[str], reporter: Reporter) -> None:
    """Run a `pip_command` or `conda_command` without questions, and report its lines. Raises InstallError."""
    with in_background(command, reporter, {}):
        pass


@contextmanager
def in_background(
    command: Sequence[str],
    reporter: Reporter,
    variables: Mapping[str, str],
    *,
    on_writing: Callable[[], None] = lambda: None,
) -> Iterator[None]:
    """Like `change_environment`, while the block does something else. Leaving the block waits for it.

    An error or Ctrl-C ends the installer at once, unless it has begun to write: then it is left to finish.
    """
    is_writing = threading.Event()

    def on_line(line: str) -> None:
        if _BEGINS_TO_WRITE.match(line):
            is_writing.set()
            on_writing()
        if found := PROGRESS_LINE.match(line):
            reporter.progress("Downloading a package", int(found[1]), int(found[2]), in_bytes=True)
        elif not _CHATTER.match(line):
            reporter.note(f"  {without_secrets(line.strip())}")

    agreed = {"PIP_YES": "1", "CONDA_ALWAYS_YES": "true", "MAMBA_ALWAYS_YES": "true"}
    variables = {**agreed, "PIP_PROGRESS_BAR": "off", **conda_mirror(os.environ), **variables}
    with _started(command, on_line, variables) as wait:
        try:
            yield
            failure = wait()
        except BaseException:
            if is_writing.is_set():
                reporter.note("Letting the installer finish, so that no package is left half-written")
                wait()
            raise
    if failure:
        raise InstallError("The installer failed:", failure)


def pip_configuration() -> dict[str, str]:
    """What pip's files and variables set for `pip install`, such as `index-url`. Paths are made absolute."""
    listing = _pip_config_list(tuple(sorted(os.environ.items())))
    found = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=(['\"].*)$", listing)
    found.sort(key=lambda setting: _PIP_SECTIONS.index(setting[0]))
    return {key: _with_absolute_paths(key, ast.literal_eval(value)) for _, key, value in found}


def find_conda() -> str | None:
    """The path of micromamba, mamba or conda, in that order."""
    names = (os.environ.get("MAMBA_EXE"), "micromamba", "mamba", os.environ.get("CONDA_EXE"), "conda")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def conda_variables() -> dict[str, str]:
    """Keep micromamba's downloads in our cache, unless the user has a place for them."""
    root = os.environ.get("MAMBA_ROOT_PREFIX") or str(cache_dir("conda"))
    return {"MAMBA_ROOT_PREFIX": root, **conda_mirror(os.environ)}


def conda_mirror(environ: Mapping[str, str]) -> dict[str, str]:
    """micromamba ignores CONDA_CHANNEL_ALIAS, so it gets that mirror under its own name."""
    mirror = environ.get("MAMBA_CHANNEL_ALIAS") or environ.get("CONDA_CHANNEL_ALIAS")
    return {"MAMBA_CHANNEL_ALIAS": mirror} if mirror else {}


def conda_command(python: Interpreter, *packages: str) -> list[str]:
    """The command that adds packages to a conda environment, with the program that last changed it."""
    try:
        history = (python.prefix / "conda-meta" / "history").read_text(errors="replace")
    except OSError:
        history = ""
    last = history.rpartition("# cmd:")[2].split()[:1]
    program = next((name for name in ("micromamba", "mamba") if last and last[0].endswith(name)), "conda")
    if not shutil.which(program):  # in an activated shell it may be only a function
        program = find_conda() or program
    return [program, "install", "-p", str(python.prefix), "-c", "conda-forge", *packages]


def _is_lent_our_pip(python: Interpreter) -> bool:
    """An old pip shows no progress, and takes half as much CPU time again to download and unpack CUDA."""
    runs_ours = numbers(minor_of(python.version)) >= sys.version_info[:2]
    return runs_ours and _pip_version(python) < _FIRST_PIP_WITH_RAW_PROGRESS <= _pip_version(None)


def _uses_uv(python: Interpreter) -> bool:
    return not python.has_pip and bool(shutil.which("uv"))


def _pip_for(python: Interpreter, *, own: bool) -> tuple[str, ...]:
    return (str(python.path), "-m", "pip") if own else (*OUR_PIP, "--python", str(python.path))


def _pip_version(python: Interpreter | None) -> tuple[int, ...]:
    """Of an environment's pip, or of ours. Empty if it is not known."""
    package = python and python.packages.get("pip")
    version = package.version if package else "" if python else importlib.metadata.version("pip")
    found = re.match(r"[0-9]+\.[0-9]+", version)
    return numbers(found[0]) if found else ()


def run_installer(
    command: Sequence[str], on_line: Callable[[str], None], variables: Mapping[str, str]
) -> InstallerFailure | None:
    """Run pip, uv or conda to its end. Returns why it failed, or None if it succeeded."""
    with _started(command, on_line, variables) as wait:
        return wait()


@contextmanager
def _started(
    command: Sequence[str], on_line: Callable[[str], None], variables: Mapping[str, str]
) -> Iterator[Callable[[], InstallerFailure | None]]:
    """Gives a function that waits for the installer. `on_line` is called from another thread."""
    output: deque[str] = deque(maxlen=_LINES_KEPT)
    quiet = {"PIP_NO_INPUT": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "NO_COLOR": "1"}
    environment = {**os.environ, **quiet, "PYTHONUNBUFFERED": "1", **variables}
    with (
        tempfile.NamedTemporaryFile("r", prefix="tfwheels-pip-", encoding="utf-8", errors="replace") as log,
        ThreadPoolExecutor(1) as reader,
        processes.started(command, env={**environment, "PIP_LOG": log.name}) as process,
    ):

        def read() -> InstallerFailure | None:
            for raw in process.stdout or ():
                line = raw.decode(errors="replace").rstrip("\r\n")
                if not PROGRESS_LINE.match(line):
                    output.append(line)
                on_line(line)
            if not (exit_code := process.wait()):
                return None
            hidden = [line[line.index(FETCH_FAILURE) :] for line in log if FETCH_FAILURE in line]
            return read_failure(exit_code, [*hidden, *output])

        yield reader.submit(read).result


def _with_absolute_paths(key: str, value: str) -> str:
    if key not in _PIP_PATH_SETTINGS:
        return value
    words = value.split() if key == "find-links" else [value]
    return " ".join(os.path.realpath(word) if os.path.lexists(word) else word for word in words)


@cache
def _pip_config_list(environment: tuple[tuple[str, str], ...]) -> str:
    return processes.run([*OUR_PIP, "config", "list"], env=dict(environment)).text
