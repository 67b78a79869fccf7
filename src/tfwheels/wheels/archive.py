"""Read a wheel's zip file, trusting none of its names, sizes or offsets."""

from __future__ import annotations

import copy
import re
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from isal import igzip_lib, isal_zlib

from tfwheels.binaries.span import CHUNK, CorruptError, Span, file_named_in_errors, open_span
from tfwheels.errors import InputError

STORED, DEFLATED = 0, 8
LOCAL_HEADER = struct.Struct("<4sHHHHHIIIHH")
LOCAL_SIGNATURE = b"PK\x03\x04"
UTF8_NAME = 0x800

MAX_MEMBERS = 500_000
MAX_UNPACKED_BYTES = 100 << 30
MAX_TEXT_BYTES = 128 << 20

_ENCRYPTED = 0x41
_COMPRESSED_CHUNK = CHUNK // 4
_DEFLATE_BEST_RATIO = 1032
_UNSAFE_PARTS = frozenset(("", ".", ".."))
_UNSAFE_CHARACTER = re.compile(r"[\\\x00-\x1f]")
_WINDOWS_DRIVE = re.compile(r"[A-Za-z]:")


class Member(NamedTuple):
    name: str
    size: int
    compressed_size: int
    crc: int
    method: int
    date: int  # date and time as the zip format packs them
    time: int
    attributes: int  # the Unix mode is in the upper half
    offset: int = 0  # of its local header
    limit: int = 0  # where the next member starts


class Mark(NamedTuple):
    """A point in a deflate stream: how many of its bytes were read, and how much content they gave."""

    stored: int
    content: int
    crc: int = 0  # of that content; known only for the marks that `Archive.chunks` makes


class Archive:
    """The files of a zip, in its own order. Threads may share it."""

    def __init__(self, path: Path, file: Span) -> None:
        self.path = path
        self._file = file
        self._read_small_member = file.read_up_to
        with file_named_in_errors(path):
            self.members = _directory(file)

    def reading_ahead(self) -> Archive:
        """The same archive for one thread that takes the members in order. Many small ones share a read."""
        view = copy.copy(self)
        view._read_small_member = _ReadAhead(self._file).read_up_to
        return view

    def raw(self, member: Member) -> Span:
        """A member's bytes as they are stored."""
        header = self._file.read_up_to(member.offset, LOCAL_HEADER.size + 4 * len(member.name))
        return Span(self._file.fd, self._data_offset(member, header), member.compressed_size)

    def stored_chunks(self, member: Member) -> Iterable[bytes]:
        """The same bytes. A wheel has twenty thousand small members, so each takes only one read."""
        if member.limit - member.offset > _COMPRESSED_CHUNK:
            return self.raw(member).chunks()
        whole = self._read_small_member(member.offset, member.limit - member.offset)
        start = self._data_offset(member, whole) - member.offset
        return (whole[start : start + member.compressed_size],)

    def _data_offset(self, member: Member, header: bytes) -> int:
        """Check a member's own header against the zip's directory, and return where its data starts."""
        if len(header) < LOCAL_HEADER.size or not header.startswith(LOCAL_SIGNATURE):
            raise self._damaged(member, "is not where the zip's directory says")
        _, _, flags, method, _, _, _, _, _, name_size, extra_size = LOCAL_HEADER.unpack_from(header)
        encoded = header[LOCAL_HEADER.size : LOCAL_HEADER.size + name_size]
        name = encoded.decode("utf-8" if flags & UTF8_NAME or encoded.isascii() else "cp437", "replace")
        start: int = member.offset + LOCAL_HEADER.size + name_size + extra_size
        if name != member.name or method != member.method:
            raise self._damaged(member, "has a header that disagrees with the zip's directory")
        if start + member.compressed_size > member.limit:
            raise self._damaged(member, "overlaps what follows it")
        return start

    def chunks(self, member: Member, marks: list[Mark] | None = None) -> Iterator[bytes]:
        """A member's content. Its size and CRC are checked before the iteration ends.

        `marks` receives one for every quarter megabyte of a deflate stream.
        """
        size = crc = 0
        on_step = None if marks is None else lambda stored: marks.append(Mark(stored, size, crc))
        for chunk in self._unchecked(member, _COMPRESSED_CHUNK, min(member.size + 1, CHUNK), on_step):
            size += len(chunk)
            if size > member.size:
                raise self._damaged(member, "is larger than the zip says")
            crc = isal_zlib.crc32(chunk, crc)
            yield chunk
        if size < member.size:
            raise self._damaged(member, "is smaller than the zip says")
        if crc != member.crc:
            raise self._damaged(member, "does not match its CRC")

    def head(self, member: Member, size: int) -> bytes:
        return next(filter(None, self._unchecked(member, 1024, size)), b"")[:size]

    def text(self, member: Member) -> str:
        """Bytes that are not UTF-8 survive a round trip through `errors="surrogateescape"`."""
        if member.size > MAX_TEXT_BYTES:
            raise self._damaged(member, f"is larger than {MAX_TEXT_BYTES >> 20} MiB")
        return b"".join(self.chunks(member)).decode("utf-8-sig", "surrogateescape")

    def _unchecked(
        self, member: Member, step: int, most: int, on_step: Callable[[int], None] | None = None
    ) -> Iterator[bytes]:
        """Read `step` bytes at a time, and inflate `most`. `on_step` is told how many are wholly inflated."""
        is_small = member.compressed_size <= step and member.limit - member.offset <= _COMPRESSED_CHUNK
        pieces = self.stored_chunks(member) if is_small else self.raw(member).chunks(step)
        if member.method == STORED:
            yield from pieces
            return
        inflater = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_DEFLATE)
        for count, piece in enumerate(pieces, 1):
            data, full = piece, True
            while full:
                try:
                    chunk = inflater.decompress(data, most)
                except isal_zlib.IsalError:  # type: ignore[misc]
                    raise self._damaged(member, "cannot be decompressed") from None
                yield chunk
                if inflater.eof:
                    return
                data, full = b"", len(chunk) == most
            if on_step:
                on_step(count * step)
        raise self._damaged(member, "is cut short")

    def _damaged(self, member: Member, fault: str) -> CorruptError:
        return CorruptError(f"{self.path}: {member.name} {fault}.")


class _ReadAhead:
    def __init__(self, file: Span) -> None:
        self._file = file
        self._start, self._block = 0, b""

    def read_up_to(self, offset: int, size: int) -> bytes:
        if not self._start <= offset <= self._start + len(self._block) - size:
            self._start, self._block = offset, self._file.read_up_to(offset, max(size, _COMPRESSED_CHUNK))
        return self._block[offset - self._start : offset - self._start + size]


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if not path.exists():
        raise InputError(f"{path} does not exist.", "Check the path.")
    with open_span(path) as file:
        yield Archive(path, file)


def _directory(file: Span) -> dict[str, Member]:
    try:
        with open(file.fd, "rb", closefd=False) as stream, zipfile.ZipFile(stream) as archive:
            entries, end = archive.infolist(), archive.start_dir
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError, OSError, struct.error):
        if file.read_up_to(0, 4) == LOCAL_SIGNATURE:
            raise CorruptError("the zip file is cut short or damaged.") from None
        raise CorruptError("it is not a wheel, nor any zip file.", "Name a .whl file.") from None
    if len(entries) > MAX_MEMBERS or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise CorruptError(f"it claims more than {MAX_MEMBERS:,} files or {MAX_UNPACKED_BYTES >> 30} GiB.")
    starts = sorted(entry.header_offset for entry in entries)
    limits = dict(zip(starts, [*starts[1:], end], strict=False))
    if starts and (len(limits) < len(entries) or starts[0] < 0 or starts[-1] >= end):
        raise CorruptError("its files overlap, or lie outside the zip.")
    members: dict[str, Member] = {}
    for entry in entries:
        if _could_escape(entry.orig_filename.removesuffix("/")):
            raise CorruptError(
                f"the path {entry.orig_filename!r} could escape the folder it is installed in."
            )
        if entry.filename in members:
            raise CorruptError(f"it holds {entry.filename} twice.")
        if entry.file_size or not entry.filename.endswith("/"):
            members[entry.filename] = _member(entry, limits[entry.header_offset])
    return members


def _could_escape(name: str) -> bool:
    has_unsafe_part = not _UNSAFE_PARTS.isdisjoint(name.split("/"))
    return has_unsafe_part or bool(_UNSAFE_CHARACTER.search(name) or _WINDOWS_DRIVE.match(name))


def _member(entry: zipfile.ZipInfo, limit: int) -> Member:
    if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (STORED, DEFLATED):
        raise CorruptError(f"{entry.filename} is encrypted, or compressed in another way than wheels are.")
    if entry.file_size > entry.compress_size * _DEFLATE_BEST_RATIO or entry.filename.endswith("/"):
        raise CorruptError(f"{entry.filename} cannot have the size that the zip gives it.")
    year, month, day, hour, minute, second = entry.date_time
    return Member(
        entry.filename,
        entry.file_size,
        entry.compress_size,
        entry.CRC,
        entry.compress_type,
        (year - 1980) << 9 | month << 5 | day,
        hour << 11 | minute << 5 | second // 2,
        entry.external_attr,
        entry.header_offset,
        limit,
    )
