"""Inflate a wheel's ELF files, once, to a place where they can be read and changed at any offset."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from tfwheels.binaries.elf import is_elf, unread_parts
from tfwheels.binaries.fatbin import Fatbin, find_fatbins
from tfwheels.binaries.library import Library, may_be_library, parse_library
from tfwheels.binaries.span import CHUNK, HoleError, Span, file_named_in_errors
from tfwheels.cache import cache_dir
from tfwheels.errors import MachineError
from tfwheels.progress import Reporter
from tfwheels.wheels.archive import Archive, Mark, Member
from tfwheels.wheels.manifest import Digest, digest_of
from tfwheels.wheels.parallel import ByteCounter, in_order, threads
from tfwheels.wheels.splice import Inflated

_BATCH = 500
_LARGE = 256 << 10


@dataclass(frozen=True)
class Unpacked:
    """A wheel's ELF files, by member name, and the digests of its other members if they were asked for."""

    files: Mapping[str, Span]
    libraries: Mapping[str, Library]
    digests: Callable[[], Mapping[str, Digest]]  # waits for them, as they are computed in the background
    marks: Mapping[str, list[Mark]]

    def fatbins(self, name: str) -> Iterator[Fatbin]:
        """The fatbins of one file. They are found again on each call, so that none is kept in memory."""
        return find_fatbins(self.files[name], self.libraries[name].elf)

    def changed(self, archive: Archive) -> dict[str, Inflated]:
        """The files that have been written to."""
        return {
            name: Inflated(file, archive.raw(archive.members[name]), self.marks[name])
            for name, file in self.files.items()
            if file.writes
        }


@contextmanager
def unpack(
    archive: Archive, reporter: Reporter, *, hash_like: Mapping[str, Digest] | None = None, whole: bool = True
) -> Iterator[Unpacked]:
    """Inflate and read the ELF files. They are gone when the block ends.

    With `hash_like` (the wheel's RECORD), every other member is inflated too, and hashed with the algorithm
    that RECORD names for it. With `whole=False`, machine code and symbol tables are not written out, which
    halves the writing. That is enough for `libraries`, but the files can then be neither hashed nor changed.
    """
    members = list(archive.members.values())
    binaries = [m for m in members if may_be_library(m.name) and is_elf(archive.head(m, 8))]
    binaries.sort(key=lambda member: -member.size)
    with _scratch_file(sum(member.size for member in binaries)) as scratch, _pool() as pool:
        files, offset = {}, 0
        for member in binaries:
            files[member.name] = Span(scratch.fileno(), offset, member.size)
            offset += member.size
        others = [] if hash_like is None else [member for member in members if member.name not in files]
        counter = ByteCounter(reporter, "Reading the wheel", offset)
        libraries: dict[str, Library] = {}
        marks: dict[str, list[Mark]] = {name: [] for name in files}

        def inflate(member: Member, whole: bool = whole) -> None:
            file = files[member.name]
            holes = _store(archive.chunks(member, marks[member.name]), file, counter, whole=whole)
            try:
                with file_named_in_errors(f"{archive.path}: {member.name}"):
                    libraries[member.name] = parse_library(replace(file, holes=holes))
            except HoleError:
                marks[member.name].clear()
                inflate(member, whole=True)

        def measure(batch: list[Member]) -> dict[str, Digest]:
            source, like = archive.reading_ahead(), hash_like or {}
            return {member.name: digest_like(like, member.name, source.chunks(member)) for member in batch}

        def digests() -> dict[str, Digest]:
            return {name: digest for batch in measuring for name, digest in batch.result().items()}

        inflating = [pool.submit(inflate, member) for member in binaries]
        measuring = [pool.submit(measure, batch) for batch in _batches(others)]
        for library in inflating:
            library.result()
        logged = {name: replace(file, writes=[]) for name, file in files.items()}
        yield Unpacked(logged, {name: libraries[name] for name in sorted(libraries)}, digests, marks)


@contextmanager
def _pool() -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(threads())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(members: list[Member]) -> list[list[Member]]:
    """Large members come last: they hardly need the interpreter, which the caller uses by then."""
    small = [member for member in members if member.size < _LARGE]
    batches = [small[start : start + _BATCH] for start in range(0, len(small), _BATCH)]
    return batches + [[member] for member in members if member.size >= _LARGE]


def digest_files(files: Mapping[str, Span], like: Mapping[str, Digest]) -> dict[str, Digest]:
    def measure(name: str) -> Digest:
        return digest_like(like, name, files[name].chunks())

    return dict(zip(files, in_order(measure, files, workers=threads(), ahead=len(files)), strict=True))


def digest_members(archive: Archive, reporter: Reporter) -> dict[str, Digest]:
    """The SHA-256 and size of every member, as RECORD would list them."""
    members = sorted(archive.members.values(), key=lambda member: -member.size)
    counter = ByteCounter(reporter, "Reading the wheel", sum(member.size for member in members))

    def measure(member: Member) -> Digest:
        digest = digest_of(archive.chunks(member))
        counter.add(member.size)
        return digest

    digests = in_order(measure, members, workers=threads(), ahead=len(members))
    return {member.name: digest for member, digest in zip(members, digests, strict=True)}


def digest_like(listed: Mapping[str, Digest], name: str, chunks: Iterator[bytes]) -> Digest:
    return digest_of(chunks, listed[name].algorithm if name in listed else "sha256")


def _store(chunks: Iterator[bytes], file: Span, counter: ByteCounter, *, whole: bool) -> list[range]:
    """Write a member's content to `file`, and return the parts that were left out."""
    holes: list[range] = []

    def placed() -> Iterator[tuple[int, bytes]]:
        end, unread = 0, list[range]()
        for chunk in chunks:
            offset, end = end, end + len(chunk)
            counter.add(len(chunk))
            if not offset and not whole:
                unread = unread_parts(chunk)
            # The section names lie somewhere among the symbol tables, which come last.
            inside = next((part for part in unread if part.start <= offset and end < part.stop), None)
            if inside is None or (inside is unread[-1] and b".shstrtab" in chunk):
                yield offset, chunk
            else:
                joins = holes and holes[-1].stop == file.start + offset
                holes.append(range(holes.pop().start if joins else file.start + offset, file.start + end))

    def write(piece: tuple[int, bytes]) -> None:
        file.write(*piece)

    # Inflating cannot be split, so the largest library sets the pace: a second thread does its writing.
    for _ in (
        in_order(write, placed(), workers=1, ahead=8) if file.size > 64 * CHUNK else map(write, placed())
    ):
        pass
    return holes


@contextmanager
def _scratch_file(size: int) -> Iterator[IO[bytes]]:
    """A file with no name, which not even a kill leaves behind. /tmp comes second, as it may be in RAM."""
    folders = [cache_dir(), Path(tempfile.gettempdir())]
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            usable = os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > size
        except OSError:
            usable = False
        if usable:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                yield file
            return
    raise MachineError(
        f"Reading this wheel takes {size / 1e9:.1f} GB of scratch space, "
        f"which neither {folders[0]} nor {folders[1]} has.",
        "Free some disk space (see `tfwheels clean`), or point TFWHEELS_CACHE_DIR at a larger disk.",
    )
