"""Fill a new folder with a Python, or with packages from conda-forge."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tfwheels.cache import cache_entry, scratch_folder
from tfwheels.host import offline
from tfwheels.host.installer_failures import InstallerFailure
from tfwheels.host.installers import DownloadError, conda_variables, find_conda, run_installer
from tfwheels.host.wheel_downloads import download_wheel
from tfwheels.progress import Reporter

_RATTLER = "py-rattler==0.30.*"
_CONDA_CREATE = Path(__file__).parent / "payload" / "conda_create.py"


def download_python(version: str, folder: Path) -> None:
    """Fill `folder` with a CPython, from conda-forge or else through uv. Raises DownloadError."""
    offline.refuse_download(f"Python {version}")
    commands = []
    if conda := find_conda():
        commands.append(_conda_create(conda, folder, [f"python={version}"]))
    if uv := shutil.which("uv"):
        commands.append([uv, "python", "install", "--no-bin", "--install-dir", str(folder), version])
    failures = []
    for command in commands:
        shutil.rmtree(folder, ignore_errors=True)
        if not (failure := run_installer(command, lambda _: None, conda_variables())):
            return
        failures.append(failure)
    failures.append(InstallerFailure("unknown", ("Neither conda nor uv is installed.",)))
    raise DownloadError(f"Python {version} could not be fetched:", failures[0])


def create_conda_environment(folder: Path, packages: Sequence[str], reporter: Reporter) -> None:
    """Fill `folder` with packages from conda-forge. Raises DownloadError.

    On a machine with no conda program, pip fetches rattler, the conda project's library for this work.
    """
    with ExitStack() as stack:
        variables = conda_variables()
        if conda := find_conda():
            command = _conda_create(conda, folder, packages)
        else:
            fetch = partial(_fetch_rattler, reporter)
            rattler = stack.enter_context(cache_entry("tools", "py-rattler", fetch, reporter))
            channel = f"{variables.get('MAMBA_CHANNEL_ALIAS', '').rstrip('/')}/conda-forge".lstrip("/")
            downloads = stack.enter_context(scratch_folder("conda", "rattler"))
            places = map(str, (_CONDA_CREATE, rattler, folder, downloads))
            command = [sys.executable, "-B", *places, channel, *packages]
        shutil.rmtree(folder, ignore_errors=True)
        if failure := run_installer(command, lambda _: None, variables):
            raise DownloadError(f"{' '.join(packages)} could not be fetched:", failure)


def _conda_create(conda: str, folder: Path, packages: Sequence[str]) -> list[str]:
    return [
        conda,
        "create",
        "-y",
        "--override-channels",
        "--channel",
        "conda-forge",
        "-p",
        str(folder),
        *packages,
    ]


def _fetch_rattler(reporter: Reporter, folder: Path) -> None:
    wheel = download_wheel(_RATTLER, folder, reporter)
    shutil.unpack_archive(wheel, folder, "zip")
    wheel.unlink()
