"""Write a zip file from members that are copied as stored, or deflated on all cores.

The bytes depend only on the input: not on the time, nor on the number of cores.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO

from isal import isal_zlib

from tfwheels.wheels.archive import DEFLATED, LOCAL_HEADER, LOCAL_SIGNATURE, UTF8_NAME, Member
from tfwheels.wheels.parallel import in_order, threads
from tfwheels.wheels.splice import Piece

_BLOCK = 2 << 20
_LEVEL = 2
_HISTORY = 16
_STORED_BLOCK = struct.Struct("<xHH")
_LAST_BLOCK = b"\x03\x00"
_CENTRAL_HEADER = struct.Struct("<4sHHHHHHIIIHHHHHII")
_END = struct.Struct("<4sHHHHIIH")
_END64 = struct.Struct("<4sQHHIIQQQQ")
_END64_LOCATOR = struct.Struct("<4sIQI")
_FULL32, _FULL16 = 0xFFFFFFFF, 0xFFFF
# Deflate can grow its input a little, and a header's length must be fixed before the data is written.
_ZIP64_FROM = _FULL32 - (_FULL32 >> 4)
_UNIX, _VERSION, _VERSION64 = 3 << 8, 20, 45


class ZipWriter:
    def __init__(self, file: BinaryIO, advance: Callable[[int], None] = lambda size: None) -> None:
        """`advance` is told how many bytes of content each step has dealt with."""
        self._file = file
        self._advance = advance
        self._directory: list[bytes] = []
        self.finished = file.tell()
        """How many of the file's bytes are final. It is counted here, as each `tell` is a system call."""

    def copy(self, member: Member, stored: Iterable[bytes]) -> None:
        """Add a member from its bytes as another zip stores them."""
        header = _local_header(member)
        self._file.write(header)
        self._file.writelines(stored)
        self._enter(member, len(header))
        self._advance(member.size)

    def add(self, member: Member, content: bytes) -> None:
        deflated = _deflate(content) + _LAST_BLOCK
        member = member._replace(
            method=DEFLATED, size=len(content), compressed_size=len(deflated), crc=isal_zlib.crc32(content)
        )
        header = _local_header(member)
        self._file.write(header + deflated)
        self._enter(member, len(header))

    def splice(self, member: Member, pieces: Sequence[Piece]) -> None:
        """Add a member of the same size as before, from pieces of its old stream and newly deflated ones."""
        member = member._replace(method=DEFLATED, compressed_size=0)
        offset = self.finished
        self._file.write(_local_header(member))
        start, crc = self._file.tell(), 0
        for piece in pieces:
            for deflated, part_crc, size in _parts_of(piece):
                self._file.writelines(deflated)
                crc = isal_zlib.crc32_combine(crc, part_crc, size)
                self._advance(size)
        if not pieces[-1].stored:
            self._file.write(_LAST_BLOCK)
        end = self._file.tell()
        # The sizes go into the header, not after the data: some indexes refuse wheels with data descriptors.
        member = member._replace(crc=crc, compressed_size=end - start)
        self._file.seek(offset)
        self._file.write(_local_header(member))
        self._file.seek(end)
        self._enter(member, start - offset)

    def _enter(self, member: Member, header_size: int) -> None:
        """Put the member that has just been written into the zip's directory."""
        self._directory.append(_central_header(member, self.finished))
        self.finished += header_size + member.compressed_size

    def finish(self) -> None:
        start = self._file.tell()
        self._file.writelines(self._directory)
        end, count = self._file.tell(), len(self._directory)
        size = end - start
        if count >= _FULL16 or end >= _FULL32:
            versions = (_UNIX | _VERSION64, _VERSION64)
            self._file.write(
                _END64.pack(b"PK\x06\x06", _END64.size - 12, *versions, 0, 0, count, count, size, start)
            )
            self._file.write(_END64_LOCATOR.pack(b"PK\x06\x07", 0, end, 1))
        count = min(count, _FULL16)
        self._file.write(
            _END.pack(b"PK\x05\x06", 0, 0, count, count, min(size, _FULL32), min(start, _FULL32), 0)
        )


def _parts_of(piece: Piece) -> Iterable[tuple[Iterable[bytes], int, int]]:
    """Its deflate blocks, in parts. Each comes with the CRC and the size of its content."""
    if piece.stored:
        return [(piece.stored.chunks(), piece.crc, piece.content.size)]

    def deflate_from(offset: int) -> tuple[list[bytes], int, int]:
        block = piece.content.read_up_to(offset, _BLOCK)
        return [_deflate(block)], isal_zlib.crc32(block), len(block)

    return in_order(deflate_from, range(0, piece.content.size, _BLOCK), workers=threads())


def _deflate(block: bytes) -> bytes:
    """A sync flush ends on a byte boundary, so blocks that were deflated apart can be joined.

    Where ISA-L starts with no history, its matches depend on its own address in memory. So the first bytes
    are stored as they are, and serve as its history.
    """
    head, rest = block[:_HISTORY], memoryview(block)[_HISTORY:]
    stored = _STORED_BLOCK.pack(len(head), len(head) ^ _FULL16) + head
    if not rest:
        return stored
    deflater = isal_zlib.compressobj(_LEVEL, isal_zlib.DEFLATED, -isal_zlib.MAX_WBITS, zdict=head)
    return b"".join((stored, deflater.compress(rest), deflater.flush(isal_zlib.Z_SYNC_FLUSH)))


def _local_header(member: Member) -> bytes:
    name = member.name.encode()
    large = member.size >= _ZIP64_FROM or member.compressed_size >= _FULL32
    extra = _zip64_field([member.size, member.compressed_size]) if large else b""
    sizes = (_FULL32, _FULL32) if large else (member.compressed_size, member.size)
    version = _VERSION64 if large else _VERSION
    fields = (version, *_shared_fields(member), *sizes, len(name), len(extra))
    return LOCAL_HEADER.pack(LOCAL_SIGNATURE, *fields) + name + extra


def _central_header(member: Member, offset: int) -> bytes:
    name = member.name.encode()
    size, compressed_size, extra = member.size, member.compressed_size, b""
    if size >= _FULL32 or compressed_size >= _FULL32 or offset >= _FULL32:
        values = (size, compressed_size, offset)
        extra = _zip64_field([value for value in values if value >= _FULL32])
        size, compressed_size, offset = (min(value, _FULL32) for value in values)
    version = _VERSION64 if extra or size >= _ZIP64_FROM else _VERSION
    fields = (_UNIX | version, version, *_shared_fields(member), compressed_size, size, len(name), len(extra))
    return _CENTRAL_HEADER.pack(b"PK\x01\x02", *fields, 0, 0, 0, member.attributes, offset) + name + extra


def _shared_fields(member: Member) -> tuple[int, ...]:
    return (0 if member.name.isascii() else UTF8_NAME, member.method, member.time, member.date, member.crc)


def _zip64_field(values: list[int]) -> bytes:
    return struct.pack(f"<HH{len(values)}Q", 1, 8 * len(values), *values)
