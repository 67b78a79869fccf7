"""Fetch what a repack will need, so that a machine with no network can make it."""

from __future__ import annotations

from collections.abc import Iterator

from tfwheels.binaries import ptx
from tfwheels.binaries.span import file_named_in_errors
from tfwheels.building.repack.cubins import mended_text
from tfwheels.building.repack.selection import select
from tfwheels.building.repack.toolchain import open_toolchain, packages_to_compile_with
from tfwheels.building.repack.upstream import upstream_wheel
from tfwheels.compat.versions import numbers
from tfwheels.matrix.cell import Cell
from tfwheels.progress import Reporter, Timings
from tfwheels.wheels.archive import open_archive
from tfwheels.wheels.unpack import Unpacked, unpack


def fetch_for_repack(cell: Cell, reporter: Reporter) -> None:
    """Put the official wheel into the cache, and ptxas too if the repack will compile.

    Only the wheel's own PTX tells whether it will, and which ptxas can read it.
    """
    with (
        upstream_wheel(cell, Timings(), reporter) as upstream,
        open_archive(upstream.path) as archive,
        unpack(archive, reporter, whole=False) as unpacked,
    ):
        versions = (ptx.isa_version_of(text) or "1.0" for text in ptx_to_compile(cell, unpacked))
        newest = max(versions, key=numbers, default=None)
    if newest:
        with open_toolchain(packages_to_compile_with(cell.cuda or cell.release.cuda, newest), reporter):
            pass


def ptx_to_compile(cell: Cell, unpacked: Unpacked) -> Iterator[bytes]:
    """The text of each PTX image that the repack will compile."""
    for name, library in unpacked.libraries.items():
        if any(select(fatbin, cell.cc, cell.ptx).compile for fatbin, _ in library.code.groups):
            with file_named_in_errors(name):
                for fatbin in unpacked.fatbins(name):
                    for source, _ in select(fatbin, cell.cc, cell.ptx).compile:
                        yield mended_text(unpacked.files[name], source)
