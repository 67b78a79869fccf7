"""Fetch wheels with our own pip, for any Python and system, without installing them."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from tfwheels.host import offline
from tfwheels.host.installer_failures import InstallerFailure
from tfwheels.host.installers import (
    OUR_PIP,
    PROGRESS_LINE,
    Action,
    DownloadError,
    progress_bar,
    run_installer,
)
from tfwheels.host.wheel_platform import WheelPlatform
from tfwheels.progress import Reporter

_PIP_FOR_MARKERS = (sys.executable, str(Path(__file__).parent / "payload" / "pip_for_markers.py"))


def download_wheel(
    requirement: str, folder: Path, reporter: Reporter, *, options: Sequence[str] = (), otherwise: str = ""
) -> Path:
    """Download one wheel, without its dependencies, into `folder`. Raises DownloadError.

    `options` go to `pip download`. `otherwise` is a sentence that offers a way without this download.
    """
    offline.refuse_download(f"The package {requirement.replace('===', '==')}")
    with tempfile.TemporaryDirectory(prefix="pip-", dir=folder) as scratch:
        command = [
            *(*OUR_PIP, "download", "--no-deps", "--only-binary=:all:", "--no-cache-dir"),
            *(f"--progress-bar={progress_bar(None)}", f"--dest={scratch}"),
            *(*options, requirement),
        ]
        failure = run_installer(command, partial(_report_download, reporter), {"TMPDIR": scratch})
        if not failure and (wheel := next(Path(scratch).glob("*.whl"), None)):
            return wheel.rename(folder / wheel.name)
    failure = failure or InstallerFailure("unknown", ("It saved no wheel.",))
    raise DownloadError(f"pip could not download {requirement.replace('===', '==')}:", failure, otherwise)


def download_wheels(
    platform: WheelPlatform,
    requirements: Sequence[str],
    folder: Path,
    reporter: Reporter,
    constraints: Sequence[str] = (),
) -> list[str]:
    """Add to `folder` what it lacks of these packages and all that they need. Raises DownloadError.

    Returns the names of the files that pip would then install from it.
    """
    with tempfile.TemporaryDirectory(prefix="pip-", dir=folder.parent) as scratch:
        limits = Path(scratch, "constraints.txt")
        limits.write_text("\n".join(constraints), encoding="utf-8")
        command = [
            *_pip_on(platform, "download"),
            *(f"--progress-bar={progress_bar(None)}", f"--dest={folder}", f"--find-links={folder.as_uri()}"),
            *(f"--constraint={limits}", *requirements),
        ]
        if failure := run_installer(command, partial(_report_download, reporter), {"TMPDIR": scratch}):
            raise DownloadError("pip could not download the packages:", failure)
    return choose_wheels(platform, requirements, folder)


def choose_wheels(platform: WheelPlatform, requirements: Sequence[str], folder: Path) -> list[str]:
    """The names of the files that pip would install from `folder` alone. Raises DownloadError."""
    with tempfile.TemporaryDirectory(prefix="tfwheels-report-") as scratch:
        report = Path(scratch, "report.json")
        command = [
            *_pip_on(platform, "install"),
            *("--dry-run", "--ignore-installed", "--no-user", f"--target={scratch}", f"--report={report}"),
            *requirements,
        ]
        # The pin that `install` may have put into our own environment says nothing about these packages.
        variables = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri(), "PIP_REQUIREMENT": os.devnull}
        if failure := run_installer(command, lambda _: None, variables):
            raise DownloadError(f"pip cannot resolve the packages from {folder}:", failure)
        urls = [item["download_info"]["url"] for item in json.loads(report.read_bytes())["install"]]
    return sorted(unquote(url.rpartition("/")[2]) for url in urls)


def versions_on_index(project: str, *, options: Sequence[str] = ()) -> list[str]:
    """The versions that pip's indexes have a wheel of, yanked ones aside. Raises DownloadError for none."""
    found: list[str] = []

    def on_line(line: str) -> None:
        if line.startswith("Available versions: "):
            found.extend(line.partition(": ")[2].strip().split(", "))

    command = [*OUR_PIP, "index", "versions", "--only-binary=:all:", *options, project]
    if failure := run_installer(command, on_line, {"PIP_QUIET": "0"}):
        raise DownloadError(f"pip could not list the versions of {project}:", failure)
    return found


def _pip_on(platform: WheelPlatform, action: Action) -> list[str]:
    return [*_PIP_FOR_MARKERS, json.dumps(platform.markers), action, *platform.pip_options]


def _report_download(reporter: Reporter, line: str) -> None:
    if found := PROGRESS_LINE.match(line):
        reporter.progress("Downloading", int(found[1]), int(found[2]), in_bytes=True)
