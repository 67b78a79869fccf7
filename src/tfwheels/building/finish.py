"""The last step of a source build and of a repack: correct a wheel's metadata, check it and store it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tfwheels.binaries.coverage import DeviceCode
from tfwheels.binaries.elf import set_search_path
from tfwheels.binaries.library import parse_library
from tfwheels.binaries.span import CorruptError, file_named_in_errors
from tfwheels.building.conformance import check_architecture, check_gpu_code, file_name_for
from tfwheels.cache import cache_dir
from tfwheels.compat.cuda import oldest_driver
from tfwheels.compat.gpus import Capability
from tfwheels.compat.versions import minor_of, numbers
from tfwheels.errors import InputError
from tfwheels.files import partial_file, remove_abandoned_partials, write_atomically
from tfwheels.matrix.cell import Cell
from tfwheels.matrix.names import WheelFileName
from tfwheels.progress import Reporter, Timings
from tfwheels.wheels import manifest
from tfwheels.wheels.archive import Archive, open_archive
from tfwheels.wheels.build_info import BUILD_INFO, BuildInfo, with_capabilities
from tfwheels.wheels.manifest import Digest
from tfwheels.wheels.metadata import Metadata, read_manifest, read_metadata
from tfwheels.wheels.record import CellAxes, GpuCode, Record, Requires
from tfwheels.wheels.requirements import EXTRA, cuda_components, extras_for, requirements_for
from tfwheels.wheels.scan import WheelScan, installed_member, read_build_info
from tfwheels.wheels.search_paths import loaders, mend_search_path
from tfwheels.wheels.stamp import stamped, write_wheel
from tfwheels.wheels.store import Store, StoredWheel
from tfwheels.wheels.unpack import Unpacked, digest_files, unpack


@dataclass(frozen=True)
class Edits:
    """What a step that changed the unpacked libraries has to say about them."""

    limits: Sequence[str] = ()  # what a user should know before installing
    may_use_ptx: Collection[Capability] = ()  # GPUs without full native code; `limits` says what they lack
    made_with: Mapping[str, Any] = field(default_factory=dict)


def finish(
    cell: Cell,
    raw_wheel: Path,
    store: Store,
    *,
    fingerprint: str,
    made_from: dict[str, Any],
    made_with: dict[str, Any],
    timings: Timings,
    reporter: Reporter,
    edit: Callable[[Unpacked], Edits] = lambda unpacked: Edits(),
    raw_sha256: str | None = None,
) -> StoredWheel:
    """Turn `raw_wheel`, which is only read, into the cell's wheel. `edit` may change its libraries first."""
    remove_abandoned_partials(store.folder)
    with ExitStack() as stack:
        with timings.step("read"):
            archive = stack.enter_context(open_archive(raw_wheel))
            old = read_metadata(archive)
            name = file_name_for(cell, raw_wheel, old)
            build_info = read_build_info(archive)
            limits = _cuda_limits(cell, build_info)
            listed = read_manifest(archive, old)
            # The same file is often repacked for several GPUs, and is held to its RECORD only once.
            checked = cache_dir("wheels", f"checked-{raw_sha256}") if raw_sha256 else None
            is_checked = bool(checked and checked.exists())
            unpacked = stack.enter_context(
                unpack(archive, reporter, hash_like=None if is_checked else listed)
            )
        check_architecture(cell, unpacked.libraries)
        edits = edit(unpacked)
        with timings.step("check"):
            new = _new_metadata(cell, old, name)
            limits += _mend_search_paths(cell, unpacked, new)
            changed = unpacked.changed(archive)
            to_hash = {
                name: file for name, file in unpacked.files.items() if name in changed or not is_checked
            }
            like = {name: digest for name, digest in listed.items() if name not in changed}
            hashing = stack.enter_context(ThreadPoolExecutor(1)).submit(digest_files, to_hash, like)
            with file_named_in_errors(raw_wheel):
                read_back = {name: parse_library(unpacked.files[name]) for name in changed}
            scan = WheelScan(new, build_info, {**unpacked.libraries, **read_back})
            check_gpu_code(cell, scan.device_code, may_use_ptx=edits.may_use_ptx)

        def checked_digests() -> dict[str, Digest]:
            digests = {**(listed if is_checked else unpacked.digests()), **hashing.result()}
            if not is_checked:
                _check_against_manifest(archive, old, listed, digests, changed, checked)
            return digests

        output = stack.enter_context(partial_file(store.folder))
        with timings.step("write"):
            texts = _true_build_info(archive, scan.device_code)
            sha256 = write_wheel(
                archive,
                output,
                old=old,
                new=new,
                digests=checked_digests,
                changed={**changed, **texts},
                reporter=reporter,
            )
        record = Record(
            wheel=name.file_name,
            sha256=sha256,
            size=output.stat().st_size,
            cell=CellAxes(**cell.axes()),
            fingerprint=fingerprint,
            made_from=made_from,
            made_with={**made_with, **edits.made_with},
            requires=Requires(
                packages=new.requires, and_cuda=EXTRA in new.extras, driver=oldest_driver(cell.cuda, cell.cc)
            ),
            gpu_code=_gpu_code(cell, scan.device_code),
            glibc=scan.floor("GLIBC"),
            glibcxx=scan.floor("GLIBCXX"),
            limits=[*edits.limits, *limits],
            timings=dict(timings),
        )
        for limit in record.limits:
            reporter.warn(limit)
        return store.add(output, record)


def _new_metadata(cell: Cell, old: Metadata, name: WheelFileName) -> Metadata:
    requires = requirements_for(cell, old.requires)
    core = old.core.replacing("Requires-Dist", requires).replacing(
        "Provides-Extra", extras_for(old.extras, requires)
    )
    return stamped(replace(old, core=core), name)


def _cuda_limits(cell: Cell, build_info: BuildInfo) -> list[str]:
    """Warn or fail if the wheel says that it was compiled with another CUDA than its cell implies."""
    expected = cell.release.cuda if cell.method == "repack" else cell.cuda
    if not expected or not build_info.cuda or f"{expected}.".startswith(f"{minor_of(build_info.cuda)}."):
        return []
    message = f"The wheel says that it was compiled with CUDA {build_info.cuda}, not {expected}."
    if cell.from_wheel and cell.release.known:
        raise InputError(message, "Give the official wheel to --from-wheel, or use --method source.")
    return [message]


def _mend_search_paths(cell: Cell, unpacked: Unpacked, metadata: Metadata) -> list[str]:
    """Add the folders of `[and-cuda]` to the RUNPATH. Returns a warning if a needed one does not fit."""
    components = cuda_components(metadata.requires)
    if not components or not cell.cuda:
        return []
    unreachable: dict[str, None] = {}
    for name in loaders(unpacked.libraries):
        elf = unpacked.libraries[name].elf
        mended = mend_search_path(name, elf, components, numbers(cell.cuda)[0], cell.release.opens)
        if mended.folders:
            set_search_path(unpacked.files[name], elf, mended.folders)
        unreachable |= dict.fromkeys(mended.unreachable)
    advice = f"Its RUNPATH has no room for {', '.join(unreachable)}: put these in LD_LIBRARY_PATH."
    return [advice] if unreachable else []


def _check_against_manifest(
    archive: Archive,
    old: Metadata,
    listed: Mapping[str, Digest],
    digests: Mapping[str, Digest],
    changed: Collection[str],
    mark_if_exact: Path | None,
) -> None:
    """Fail if a member that is copied differs from its RECORD line: the new RECORD would hide that damage."""
    copied = {name: digest for name, digest in digests.items() if name not in changed}
    faults = manifest.compare(listed, copied, archive.members, old.dist_info)._replace(unlisted=())
    if sentences := faults.sentences():
        raise CorruptError(f"{archive.path}: {' '.join(sentences)}")
    names = archive.members.keys() - manifest.unlisted_by_design(old.dist_info)
    if mark_if_exact and all(
        name in listed and copied.get(name, listed[name]) == listed[name] for name in names
    ):
        with suppress(OSError):
            write_atomically(mark_if_exact, b"")


def _true_build_info(archive: Archive, code: DeviceCode) -> dict[str, bytes]:
    member = installed_member(archive, BUILD_INFO)
    if not member or not code.fatbins:
        return {}
    names = code.only(lambda fatbin: not fatbin.nccl).compiler_names
    return {member.name: with_capabilities(archive.text(member), names).encode(errors="surrogateescape")}


def _gpu_code(cell: Cell, code: DeviceCode) -> GpuCode:
    return GpuCode(
        fatbins=code.fatbins,
        sass=list(map(str, code.sass)),
        ptx=list(map(str, code.ptx)),
        coverage={str(cc): code.coverage(cc) for cc in cell.cc},
    )
