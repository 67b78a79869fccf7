import io
import os
import random
import struct
import sys
import warnings
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.binaries import span_of
from tests.support.machine import run, tool
from tests.support.wheels import write_zip
from tfwheels.binaries.span import CorruptError
from tfwheels.wheels.archive import DEFLATED, Member, open_archive
from tfwheels.wheels.splice import Inflated, Piece, pieces_of
from tfwheels.wheels.zipwriter import ZipWriter, _deflate


def member(name, size=0):
    return Member(name, size, 0, 0, DEFLATED, date=33, time=0, attributes=0o100644 << 16)


def read_all(path):
    with open_archive(path) as archive:
        return {name: b"".join(archive.chunks(each)) for name, each in archive.members.items()}


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_reads_and_copies_what_zipfile_wrote(tmp_path, method):
    files = {
        "empty": b"",
        "zeros": bytes(9 << 20),
        "noise": random.Random(0).randbytes(1 << 20),
        "größe.py": b"x",
    }
    assert read_all(write_zip(tmp_path / "in.zip", {"folder/": b"", **files}, method)) == files
    with open_archive(tmp_path / "in.zip") as archive, (tmp_path / "out.zip").open("wb") as file:
        writer = ZipWriter(file)
        for each in archive.members.values():
            writer.copy(each, archive.stored_chunks(each))
        writer.finish()
    with zipfile.ZipFile(tmp_path / "out.zip") as copy:
        assert {name: copy.read(name) for name in copy.namelist()} == files
        assert copy.getinfo("zeros").date_time == (2026, 1, 2, 3, 4, 6)


def test_reading_ahead_gives_each_member_whole_in_any_order(tmp_path):
    chance = random.Random(2)
    files = {
        str(n): chance.randbytes(chance.choice([0, 9, 5000, 90_000, 262_100, 300_000])) for n in range(80)
    }
    with open_archive(write_zip(tmp_path / "in.zip", files)) as archive:
        ahead = archive.reading_ahead()
        for name in [*files, *chance.sample(list(files), k=len(files))]:
            assert b"".join(ahead.chunks(archive.members[name])) == files[name]


@pytest.mark.parametrize("name", ["../up", "a/../../up", "/etc/x", "a\\..\\b", "C:x", "a//b", "./a", "a\nb"])
def test_paths_that_could_escape_are_refused(tmp_path, name):
    with pytest.raises(CorruptError, match="could escape"):
        read_all(write_zip(tmp_path / "bad.zip", {name: b"x"}))


def test_a_repeated_name_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        archive.writestr("a", "1")
        archive.writestr("a", "2")
    with pytest.raises(CorruptError, match="holds a twice"):
        read_all(tmp_path / "bad.zip")


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (8, 1, "encrypted"),
        (16, 0, "does not match its CRC"),
        (20, 5000, "overlaps what follows"),
        (20, 8, "is cut short"),
        (24, 10, "is larger than the zip says"),
        (24, 3000, "is smaller than the zip says"),
        (24, 1 << 31, "cannot have the size"),
        (42, 3, "is not where"),
        (42, 1 << 30, "lie outside the zip"),
    ],
)
def test_a_directory_that_lies_is_named(tmp_path, field, value, cause):
    content = bytearray(write_zip(tmp_path / "bad.zip", {"a": b"text " * 400}).read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + field, value)
    (tmp_path / "bad.zip").write_bytes(content)
    with pytest.raises(CorruptError, match=cause):
        read_all(tmp_path / "bad.zip")


def test_members_beyond_4_gib_and_more_than_65535_of_them(tmp_path):
    with (tmp_path / "far.zip").open("wb") as file:
        writer = ZipWriter(file)
        writer.add(member("near"), b"near")
        writer.finished = file.seek(1 << 32)  # a hole takes no disk
        for index in range(1 << 16):
            writer.add(member(str(index)), b"far")
        writer.finish()
    with open_archive(tmp_path / "far.zip") as archive:
        assert len(archive.members) == 65537
        assert archive.text(archive.members["65535"]) == "far"
    with zipfile.ZipFile(tmp_path / "far.zip") as archive:
        assert (archive.read("near"), archive.read("0")) == (b"near", b"far")


@pytest.mark.extended
def test_a_member_larger_than_4_gib(tmp_path):
    with span_of(bytes(1 << 22)) as zeros, (tmp_path / "large.zip").open("wb") as file:
        writer = ZipWriter(file)
        writer.splice(member("zeros", 1025 << 22), 1025 * [Piece(zeros, None)])
        writer.add(member("after"), b"after")
        writer.finish()
    assert "No errors" in run(tool("unzip"), "-t", tmp_path / "large.zip").stdout
    with open_archive(tmp_path / "large.zip") as archive:
        assert sum(map(len, archive.chunks(archive.members["zeros"]))) == 1025 << 22


@pytest.fixture(scope="module")
def deflated(tmp_path_factory):
    """A member with a stream of several megabytes and far-reaching matches, as a library has."""
    chance = random.Random(1)
    words = [chance.randbytes(chance.choice([3, 4, 5, 6, 8, 12, 20, 40, 90])) for _ in range(9000)]
    content = b"".join(chance.choices(words, k=500_000))
    return content, write_zip(tmp_path_factory.mktemp("splice") / "in.zip", {"lib": content})


def splice(path, writes):
    """The new content, its new zip file, and how many of its bytes kept their stream."""
    output, marks = io.BytesIO(), []
    with open_archive(path) as archive:
        old = archive.members["lib"]
        with span_of(b"".join(archive.chunks(old, marks))) as file:
            for offset, size in writes:
                file.write(offset % (file.size - size + 1), b"\xaa" * size)
            pieces = pieces_of(Inflated(file, archive.raw(old), marks))
            writer = ZipWriter(output)
            writer.splice(old, pieces)
            writer.finish()
            return (
                file.read(0, file.size),
                output,
                sum(piece.content.size for piece in pieces if piece.stored),
            )


def test_most_of_the_stream_survives_a_change_in_the_middle(deflated):
    content, output, reused = splice(deflated[1], [(len(deflated[0]) // 2, 1000)])
    assert zipfile.ZipFile(output).read("lib") == content != deflated[0]
    assert reused > 0.6 * len(content)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(-1, 1 << 24), st.integers(1, 100_000)), min_size=1, max_size=3))
def test_zlib_reads_back_any_splice(deflated, writes):
    content, output, _ = splice(deflated[1], writes)
    assert zlib.crc32(zipfile.ZipFile(output).read("lib")) == zlib.crc32(content)


def test_the_bytes_do_not_depend_on_the_number_of_cores(deflated, monkeypatch):
    outputs = set()
    for cores in (1, 7):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _, cores=cores: range(cores))
        outputs.add(splice(deflated[1], [(0, 10), (3 << 20, 5 << 20)])[1].getvalue())
    assert len(outputs) == 1


@given(st.lists(st.binary(max_size=40) | st.integers(0, 300).map(bytes), max_size=4))
def test_blocks_of_any_length_join_into_one_stream(blocks):
    assert zlib.decompressobj(-zlib.MAX_WBITS).decompress(b"".join(map(_deflate, blocks))) == b"".join(blocks)


AT_MANY_ADDRESSES = """
import random, zlib
from isal import isal_zlib
from tfwheels.wheels.zipwriter import _deflate

chance = random.Random(0)
start = chance.randbytes(40)
block = start + b"".join(chance.randbytes(20) + start[i : i + 5] for i in range(30))
block += bytes(chance.choices(b"abcd", k=3000))
ballast, seen = [], set()
for _ in range(10_000):
    ballast.append(isal_zlib.compressobj())  # takes the place of the last one, so that the next one moves
    seen.add(zlib.crc32(_deflate(block)))
print(*seen)
"""


@pytest.mark.extended
def test_the_bytes_do_not_depend_on_where_the_compressor_lies_in_memory():
    """Left to start on its own, ISA-L gives other bytes at about one address in 30,000."""
    seen = {crc for _ in range(20) for crc in run(sys.executable, "-c", AT_MANY_ADDRESSES).stdout.split()}
    assert len(seen) == 1
