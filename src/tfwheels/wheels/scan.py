"""Read everything that can be known about a wheel without running it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tfwheels.binaries.coverage import DeviceCode
from tfwheels.binaries.elf import newest_version
from tfwheels.binaries.library import Library, device_code_of
from tfwheels.compat.cuda import LIBRARIES
from tfwheels.progress import Reporter
from tfwheels.wheels import manifest
from tfwheels.wheels.archive import Archive, Member, open_archive
from tfwheels.wheels.build_info import BUILD_INFO, CUDA_CONFIG, BuildInfo, parse_build_info
from tfwheels.wheels.metadata import Metadata, installed_path, read_manifest, read_metadata
from tfwheels.wheels.unpack import digest_files, unpack

_CUDA_SONAME = re.compile(rf"lib({'|'.join(LIBRARIES)})(Lt)?\.so\..+")


@dataclass(frozen=True)
class WheelScan:
    metadata: Metadata
    build_info: BuildInfo
    libraries: Mapping[str, Library]  # every ELF file, by member name
    names: tuple[str, ...] = ()  # of all members
    record_faults: manifest.RecordFaults | None = None  # None unless the hashes were checked

    @cached_property
    def device_code(self) -> DeviceCode:
        return device_code_of(self.libraries.values())

    @property
    def cuda_sonames(self) -> list[str]:
        """The CUDA and cuDNN libraries that the binaries open at run time or link against."""
        linked = {name for library in self.libraries.values() for name in library.elf.needed}
        return sorted({*self.build_info.sonames.values(), *filter(_CUDA_SONAME.fullmatch, linked)})

    def floor(self, family: str) -> str | None:
        """The newest version of `GLIBC`, `GLIBCXX` or `CXXABI` that any of its binaries needs."""
        return newest_version((name for lib in self.libraries.values() for name in lib.elf.versions), family)


def scan_wheel(path: Path, *, hashes: bool = False, reporter: Reporter | None = None) -> WheelScan:
    """With `hashes`, every member's hash is also compared with RECORD.

    A file that is not a wheel, or whose zip, ELF files or fatbins are damaged, raises `CorruptError`.
    """
    with open_archive(path) as archive:
        metadata = read_metadata(archive)
        listed = read_manifest(archive, metadata) if hashes else None
        with unpack(archive, reporter or Reporter(), hash_like=listed, whole=hashes) as unpacked:
            faults = None
            if listed is not None:
                measured = {**digest_files(unpacked.files, listed), **unpacked.digests()}
                faults = manifest.compare(listed, measured, archive.members, metadata.dist_info)
        return WheelScan(
            metadata, read_build_info(archive), unpacked.libraries, tuple(archive.members), faults
        )


def read_build_info(archive: Archive) -> BuildInfo:
    members = (installed_member(archive, pattern) for pattern in (BUILD_INFO, CUDA_CONFIG))
    return parse_build_info(*(archive.text(member) if member else "" for member in members))


def installed_member(archive: Archive, pattern: re.Pattern[str]) -> Member | None:
    """The member that is installed at a path matching `pattern`."""
    candidates = (member for name, member in archive.members.items() if pattern.search(name))
    return next((member for member in candidates if pattern.fullmatch(installed_path(member.name))), None)
