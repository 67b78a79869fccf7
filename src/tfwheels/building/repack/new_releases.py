"""Find the newest official release on pip's index, and read the facts of one that our data lacks."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tfwheels.building.repack.upstream import downloaded_wheel, pip_options
from tfwheels.compat.releases import release_in_data, releases
from tfwheels.compat.versions import numbers
from tfwheels.errors import InputError
from tfwheels.host.installers import DownloadError
from tfwheels.host.wheel_downloads import versions_on_index
from tfwheels.matrix.cell import Cell
from tfwheels.progress import Reporter, Timings
from tfwheels.wheels.official import read_release
from tfwheels.wheels.scan import scan_wheel

_FINAL_RELEASE = re.compile(r"[0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,4}")  # no pre-release, and no wheel of ours
_LATER_PYTHONS = 2  # how many Pythons after the data's last a new release is looked for with


class OfficialIndex:
    """The official wheels on the indexes that pip is set up to use. pip answers for one Python at a time."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._versions: dict[str, list[str]] = {}
        self._error: DownloadError | None = None

    def newest(self) -> str:
        """The newest final release that is not yanked. Releases drop old Pythons, so the newest tells."""
        for python in reversed(releases()[-1].pythons):
            if versions := self._versions_for(python):
                return max(versions, key=numbers)
        raise self._error or InputError("pip's index has no final release of TensorFlow.")

    def read(self, tf: str) -> dict[str, Any]:
        """The keys of a data entry for a version, from its list of wheels and from one of them."""
        inherited = release_in_data(tf)
        first, last = (numbers(inherited.pythons[end])[1] for end in (0, -1))
        candidates = [f"3.{minor}" for minor in range(first, last + _LATER_PYTHONS + 1)]
        with ThreadPoolExecutor() as pool:
            listed = dict(zip(candidates, pool.map(self._versions_for, candidates), strict=True))
        if not (pythons := [python for python, versions in listed.items() if tf in versions]):
            raise InputError(f"pip finds no wheel of TensorFlow {tf}.", "Check the version and pip's index.")
        cell = Cell(tf, pythons[-1], cuda=None, cudnn=None, cc=(), os=inherited.os)
        with downloaded_wheel(cell, Timings(), self._reporter) as wheel:
            scan = scan_wheel(wheel.path, reporter=self._reporter)
            return {"pythons": pythons, **read_release(wheel.path.name, scan, inherited)}

    def _versions_for(self, python: str) -> list[str]:
        if python not in self._versions:
            try:
                found = versions_on_index("tensorflow", options=pip_options(python))
            except DownloadError as error:
                self._error, found = error, []
            self._versions[python] = list(filter(_FINAL_RELEASE.fullmatch, found))
        return self._versions[python]
