"""Write a wheel again under another version: its folders, METADATA, WHEEL and RECORD together."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

from tfwheels.binaries.span import CHUNK, CorruptError, Span
from tfwheels.matrix.names import WheelFileName
from tfwheels.progress import Reporter
from tfwheels.wheels.archive import Archive, Member
from tfwheels.wheels.manifest import Digest, digest_of, render_manifest, unlisted_by_design
from tfwheels.wheels.metadata import Metadata
from tfwheels.wheels.parallel import ByteCounter
from tfwheels.wheels.splice import Inflated, pieces_of
from tfwheels.wheels.zipwriter import ZipWriter


def stamped(metadata: Metadata, name: WheelFileName) -> Metadata:
    core = metadata.core.replacing("Name", [name.project]).replacing("Version", [name.version])
    tags = [f"{name.python}-{name.abi}-{platform}" for platform in name.platforms]
    wheel = metadata.wheel.replacing("Tag", tags).replacing("Build", filter(None, [name.build]))
    return Metadata(f"{name.project}-{name.version}.dist-info", core, wheel)


def write_wheel(
    archive: Archive,
    output: Path,
    *,
    old: Metadata,
    new: Metadata,
    digests: Callable[[], Mapping[str, Digest]],
    changed: Mapping[str, bytes | Inflated],
    reporter: Reporter,
) -> str:
    """Write `archive` with `new` metadata and the `changed` members, and return the file's SHA-256.

    Every other member is copied as it is stored. `digests` gives the RECORD line of each member, except those
    that `changed` gives as bytes. It is called last, so the members may be hashed while they are written.
    """
    changed = {
        **changed,
        f"{old.dist_info}/METADATA": new.core.encode(),
        f"{old.dist_info}/WHEEL": new.wheel.encode(),
    }
    dropped = unlisted_by_design(old.dist_info)
    members = [member for name, member in archive.members.items() if name not in dropped]
    members.sort(key=lambda member: member.name.startswith(f"{old.dist_info}/"))
    counter = ByteCounter(reporter, "Writing the wheel", sum(member.size for member in members))
    names = _new_names(archive, members, old.dist_info, new.dist_info)
    with (
        output.open("w+b", buffering=CHUNK) as file,
        _Follower(file) as follower,
    ):
        texts = {name: digest_of([text]) for name, text in changed.items() if isinstance(text, bytes)}

        def advance(size: int) -> None:
            counter.add(size)
            follower.sync_now_and_then(size)

        writer, source = ZipWriter(file, advance), archive.reading_ahead()
        for member in members:
            name, content = names[member.name], changed.get(member.name)
            renamed = member if name == member.name else member._replace(name=name)
            if content is None:
                writer.copy(renamed, source.stored_chunks(member))
            elif isinstance(content, bytes):
                writer.add(renamed, content)
            else:
                writer.splice(renamed, pieces_of(content))
            follower.hash_up_to(writer.finished)
        known = {**digests(), **texts}
        lines = {names[name]: known[name] for name in names}
        record = archive.members[f"{old.dist_info}/METADATA"]._replace(name=f"{new.dist_info}/RECORD")
        writer.add(record, render_manifest(lines, record.name))
        writer.finish()
        return follower.sha256()


class _Follower:
    """Hashes the finished part of a file, and sends it to the disk, while the rest is being written."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._hashed = self._unsynced = 0
        self._digest = hashlib.sha256()
        self._hasher, self._syncer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._steps: list[Future[None]] = []

    def __enter__(self) -> _Follower:
        return self

    def __exit__(self, *_: object) -> None:
        self._hasher.shutdown(cancel_futures=True)
        self._syncer.shutdown(cancel_futures=True)

    def sync_now_and_then(self, content_size: int) -> None:
        """The disk need not wait for the end of a large member, as the hash does for its header's sake."""
        self._unsynced += content_size
        if self._unsynced >= 128 * CHUNK:
            self._steps.append(self._syncer.submit(os.fsync, self._file.fileno()))
            self._unsynced = 0

    def hash_up_to(self, end: int, stride: int = 8 * CHUNK) -> None:
        if end - self._hashed >= stride:
            self._file.flush()
            finished = Span(self._file.fileno(), self._hashed, end - self._hashed)
            self._steps.append(self._hasher.submit(self._hash, finished))
            self._hashed = end

    def sha256(self) -> str:
        self.hash_up_to(self._file.tell(), stride=0)
        for step in self._steps:
            step.result()
        return self._digest.hexdigest()

    def _hash(self, span: Span) -> None:
        for chunk in span.chunks():
            self._digest.update(chunk)


def _new_names(archive: Archive, members: Sequence[Member], old: str, new: str) -> dict[str, str]:
    """The `.data` folder carries the project and version, as `.dist-info` does."""
    folders = {old: new, old.replace(".dist-info", ".data"): new.replace(".dist-info", ".data")}
    names = {}
    for member in members:
        folder, slash, rest = member.name.partition("/")
        names[member.name] = folders.get(folder, folder) + slash + rest
    if len({f"{new}/RECORD", *names.values()}) <= len(names):
        raise CorruptError(f"{archive.path} already has files in a folder of the new version.")
    return names
