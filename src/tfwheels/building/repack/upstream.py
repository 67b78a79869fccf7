"""The official wheel that a repack starts from."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tfwheels.binaries.span import CorruptError
from tfwheels.cache import cache_dir, cache_entry, checksum_of, remove_entry
from tfwheels.errors import InputError
from tfwheels.files import sha256_of
from tfwheels.host.wheel_downloads import download_wheel
from tfwheels.host.wheel_platform import WheelPlatform
from tfwheels.matrix.cell import Cell
from tfwheels.matrix.names import abi_tag
from tfwheels.progress import Reporter, Timings

_OTHER_WAYS = "Or give the file with --from-wheel, or use --method source."


class UpstreamWheel(NamedTuple):
    path: Path
    sha256: str


@contextmanager
def upstream_wheel(cell: Cell, timings: Timings, reporter: Reporter) -> Iterator[UpstreamWheel]:
    """The file that the user gave with --from-wheel, or else the official wheel."""
    if not cell.from_wheel:
        with downloaded_wheel(cell, timings, reporter, otherwise=_OTHER_WAYS) as wheel:
            yield wheel
    elif cell.from_wheel.is_file():
        yield UpstreamWheel(cell.from_wheel, sha256_of(cell.from_wheel))
    else:
        raise InputError(f"{cell.from_wheel} is not a file.", "Give --from-wheel an official wheel.")


@contextmanager
def downloaded_wheel(
    cell: Cell, timings: Timings, reporter: Reporter, *, otherwise: str = ""
) -> Iterator[UpstreamWheel]:
    """The package index's wheel for the cell's release and Python, from the cache if it is intact there.

    If the block finds that the download itself was damaged, it is removed from the cache.
    """
    name = f"tensorflow-{cell.tf}-{cell.python_tag}"
    try:
        with ExitStack() as stack:
            with timings.step("download"):
                fill = partial(_download, cell, reporter=reporter, otherwise=otherwise)
                folder = stack.enter_context(cache_entry("wheels", name, fill, reporter))
            wheel = next(folder.glob("*.whl"))
            yield UpstreamWheel(wheel, checksum_of(wheel))
    except CorruptError as error:
        if not remove_entry(cache_dir("wheels", name)):
            raise
        raise CorruptError(
            error.message, "The download has been removed from the cache: run the command again."
        ) from None


def pip_options(python: str) -> list[str]:
    """The options with which pip finds the official wheels for a Python, whatever machine it runs on."""
    options = WheelPlatform(python, abi_tag(python), "x86_64").pip_options
    # A wheel with this tag is somebody's own build, as every official one is a manylinux wheel.
    return [option for option in options if option != "--platform=linux_x86_64"]


def _download(cell: Cell, folder: Path, *, reporter: Reporter, otherwise: str) -> None:
    reporter.note(f"Downloading the official TensorFlow {cell.tf} for Python {cell.python}")
    download_wheel(
        f"tensorflow==={cell.tf}",  # `==` would prefer a local version, such as one of ours in a wheelhouse
        folder,
        reporter,
        options=pip_options(cell.python),
        otherwise=otherwise,
    )
