"""`explain` as a user runs it."""

import bz2
import fcntl
import gzip
import io
import lzma
import os
import random
import subprocess
import termios
import time
import zipfile
from pathlib import Path

import pytest
import zstandard

from tests.support.cli import TFWHEELS, tfwheels
from tests.support.publishing import task
from tfwheels.api.explain import explain

LOGS = Path(__file__).parent / "logs"
KILLED = (LOGS / "cc1plus-killed.log").read_bytes()


def test_standard_input_and_several_attempts():
    text = (LOGS / "download-read-timed-out.log").read_text() + KILLED.decode()
    result = tfwheels("explain", "-", "--json", input=text, expect=1).json
    assert [finding["cause"] for finding in result["findings"]] == ["out-of-memory", "harmless"]
    assert [(one["cause"], one["mended_in"]) for one in result["mended"]] == [("download-failed", 2)]
    out = tfwheels("explain", "-", input=text, expect=1).out
    assert out.index("Mended: download-failed") < out.index("1. out-of-memory") < out.index("Fix: Run again")


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.log", content)
    return buffer.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2 -9": bz2.compress,
    "bzip2 -1": lambda text: bz2.compress(text, 1),
    "xz": lzma.compress,
    "lzma": lambda text: lzma.compress(text, lzma.FORMAT_ALONE),
    "zstd": zstandard.compress,
    "zstd in two frames": lambda text: zstandard.compress(b"start\n") + zstandard.compress(text),
    "zip": zipped,
    "gzip in a zip": lambda text: zipped(gzip.compress(text)),
    "UTF-16 in gzip": lambda text: gzip.compress(text.decode().encode("utf-16")),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_compressed_logs(pack):
    Path("log").write_bytes(pack(KILLED))
    assert task("explain", "log", "--json", expect=1).json["findings"][0]["cause"] == "out-of-memory"
    Path("log").write_bytes(pack(KILLED)[:-20])
    assert "cannot be unpacked" in task("explain", "log", expect=2).err


def test_gzip_from_a_slow_pipe():
    packed = gzip.compress(KILLED)
    with subprocess.Popen(
        [*TFWHEELS, "explain", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        os.write(process.stdin.fileno(), packed[:1])
        while any(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4))) and process.poll() is None:
            time.sleep(0.05)  # until it has read that one byte
        assert process.communicate(packed[1:])[0].startswith(b"1. out-of-memory")


def test_closed_standard_input():
    done = subprocess.run(
        ["sh", "-c", '"$@" <&-', "sh", *TFWHEELS, "explain", "-"], capture_output=True, check=False
    )
    assert done.returncode == 2
    assert b"Standard input is" in done.stderr


def test_the_commands_install_what_the_log_lacks():
    first = explain(LOGS / "libcudart-10-1-on-cuda-10-2.log").findings[0]
    assert first.commands[0] == "conda install -c conda-forge cudatoolkit=10.1"
    Path("log").write_text(
        "TensorFlow version: 2.11.0\nInternalError: libdevice not found at ./libdevice.10.bc\n"
    )
    assert explain("log").findings[0].commands[0] == 'pip install "nvidia-cuda-nvcc-cu11"'
    Path("log").write_text("InternalError: libdevice not found at ./libdevice.10.bc\n")
    assert explain("log").findings[0].commands == ()


@pytest.mark.parametrize(
    "message",
    ['The "tensorflow-gpu" package has been removed!', "ModuleNotFoundError: No module named 'tensorflow'"],
)
def test_the_commands_install_before_they_set_variables(message):
    Path("log").write_text(message)
    install, *later = explain("log").findings[0].commands
    assert install.startswith('pip install "tensorflow[and-cuda]')
    assert later in ([], ['eval "$(tfwheels env)"'])


def test_it_says_when_it_recognises_nothing():
    Path("log").write_text("Epoch 1/3\n")
    assert "No known fault is recognised" in task("explain", "log").out
    Path("log").write_text("Epoch 1/3\nKeyError: 'label'\n")
    assert "error on line 2: KeyError: 'label'" in task("explain", "log").out
    assert task("explain", "log", "--json").json["findings"] == []
    assert "nothing to fix" in task("explain", LOGS / "noise-factory-registration.log").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (gzip.compress(b""), "is empty"),
        (b"\x89PNG\r\n", "a picture"),
        (None, "No such file"),
        (bytes(1_000_000), "is not text"),
        (zipped(b"one", b"two"), "zip file of 2 files"),
        (gzip.compress(random.Random(0).randbytes(5000)), "is not text"),
        *(
            (random.Random(seed).randbytes(size), "is not text")
            for seed, size in enumerate([64, 999, 500_000])
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_log(content, message):
    if content is not None:
        Path("log").write_bytes(content)
    assert message in task("explain", "log", expect=2).err


def test_a_login_in_the_log_is_not_repeated():
    Path("log").write_text("fatal: unable to access 'https://ada:opensesame@git.example.org/tf/': timeout\n")
    assert "opensesame" not in task("explain", "log", "--json", expect=1).out


@pytest.mark.parametrize("megabytes", [60, pytest.param(500, marks=pytest.mark.extended)])
@pytest.mark.parametrize("separator", [b"\n", b" "], ids=["lines", "one line"])
def test_a_long_log_is_streamed(megabytes, separator):
    line = b"tensorflow/core/kernels/op.cc:12:3: warning: comparison of different signs [-Wsign-compare]"
    megabyte = (line + separator) * (1_000_000 // len(line))
    process = subprocess.Popen([*TFWHEELS, "explain", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with process:
        for _ in range(megabytes):
            process.stdin.write(megabyte)
        process.stdin.flush()
        status = Path(f"/proc/{process.pid}/status").read_text()
        out = process.communicate(KILLED)[0]
    assert out.startswith(b"1. out-of-memory")
    assert int(status.partition("VmHWM:")[2].split()[0]) < 58_000  # kB
