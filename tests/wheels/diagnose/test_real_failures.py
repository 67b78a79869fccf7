"""Failures provoked with the real programs, so that their wordings are today's and not ours."""

import os
import socket
import sys

import pytest

from tests.support import environments
from tests.support.cli import tfwheels
from tests.support.installs import shared_library, write
from tests.support.machine import cuda_tools, official_wheel, run, tool
from tfwheels.faults import findings_in


def cause_of(*command, **options):
    done = run(*command, check=False, **options)
    assert done.returncode != 0
    findings = findings_in((done.stdout + done.stderr).splitlines())
    assert findings, done.stdout + done.stderr
    return findings[0].cause


@pytest.fixture
def dead_url(monkeypatch):
    """A port of our own on which nothing listens."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_downloads(dead_url):
    assert cause_of(tool("git"), "clone", f"{dead_url}/tensorflow.git") == "download-failed"
    assert cause_of(tool("curl"), "-fsS", f"{dead_url}/bazel") == "download-failed"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--isolated",
        "download",
        "--retries=1",
        "--disable-pip-version-check",
    ]
    alone = {**os.environ, "PIP_CONFIG_FILE": os.devnull}
    assert cause_of(*pip, "--index-url", dead_url, "tensorflow", env=alone) == "download-failed"


def test_sources_and_patches(tmp_path):
    write(tmp_path / "BUILD", "one\n")
    write(tmp_path / "fix.patch", "--- a/BUILD\n+++ b/BUILD\n@@ -1 +1 @@\n-two\n+three\n")
    run(tool("git"), "init", "-q")
    assert cause_of(tool("git"), "apply", "fix.patch") == "patch-does-not-apply"
    assert cause_of(tool("patch"), "-p1", "-f", "-i", "fix.patch") == "patch-does-not-apply"
    assert cause_of(tool("git"), "fetch", tmp_path, "v2.99.0") == "source-not-found"


def test_compilers(tmp_path):
    source = write(tmp_path / "a.c", "int main(void) { return 0; }\n")
    assert cause_of(tool("gcc"), "-S", source, "-o", "/dev/full") == "disk-full"
    killed = write(tmp_path / "bin/cc1", "#!/bin/sh\nkill -9 $$\n", executable=True)
    assert cause_of(tool("gcc"), f"-B{killed.parent}", "-c", source) == "out-of-memory"
    script = write(tmp_path / "gen.py", "#!/usr/bin/env python\n", executable=True)
    assert cause_of(script, env={"PATH": "/none", "LC_ALL": "C.UTF-8"}) == "python-not-on-path"


def test_imports(tmp_path):
    assert (
        cause_of(sys.executable, "-m", "pip", "install", "--no-index", official_wheel("2.4.0", "3.8"))
        == "wheel-tag-mismatch"
    )
    script = write(tmp_path / "future.map", "GLIBC_2.99 { global: future; };")
    flags = ["-shared", "-fPIC", "-xc", "-"]
    run(
        tool("gcc"),
        *flags,
        "-o",
        "libm.so.6",
        f"-Wl,-soname,libm.so.6,--version-script={script}",
        input="int future;",
    )
    run(
        tool("gcc"),
        *flags,
        "-xnone",
        "libm.so.6",
        "-o",
        "new.so",
        input="extern int future; int *use = &future;",
    )
    assert cause_of(sys.executable, "-c", "import ctypes; ctypes.CDLL('./new.so')") == "glibc-too-old"
    shared_library(tmp_path / "dnn.so", needs=["libcudnn.so.7"])
    assert cause_of(sys.executable, "-c", "import ctypes; ctypes.CDLL('./dnn.so')") == "cudnn-missing"


@pytest.mark.extended
def test_nvcc_and_ptxas(tmp_path):
    tools, kernel = cuda_tools(), write(tmp_path / "k.cu", "__global__ void k() {}\n")
    nvcc = [tools / "nvcc", "-ccbin", tools / "x86_64-conda-linux-gnu-g++", "-c", kernel]
    assert cause_of(*nvcc, "-gencode=arch=compute_35,code=sm_35") == "gpu-arch-unknown-to-compiler"
    assert cause_of(*nvcc, "-arch=sm_121") == "gpu-arch-unknown-to-compiler"
    assert cause_of(*nvcc, "-Xcompiler=-U__GNUC__,-D__GNUC__=99") == "host-compiler-too-new-for-cuda"
    ptx = write(tmp_path / "k.ptx", ".version 9.9\n.target sm_90\n.address_size 64\n")
    assert cause_of(tools / "ptxas", "-arch=sm_90", ptx) == "ptxas-too-old"


@pytest.mark.extended
@pytest.mark.parametrize(
    ("package", "cause"), [("protobuf==4.25.3", "protobuf-too-new"), ("numpy==2.0.1", "numpy-abi-mismatch")]
)
def test_tensorflow_211_with_a_newer_package(tmp_path, package, cause):
    python = environments.tf211_with_cuda112() / "bin/python"
    run(tool("uv"), "pip", "install", "-q", "--native-tls", "-p", python, "--target", tmp_path, package)
    environ = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert cause_of(python, "-c", "import tensorflow", env=environ) == cause
    report = tfwheels("doctor", "--interpreter", python, "--json", env=environ, expect=1).json
    assert report["findings"][0]["cause"] == cause


@pytest.mark.extended
def test_tensorflow_on_a_cpu_without_avx():
    python = environments.tf23_with_cuda101() / "bin/python"
    emulated = f'{tool("qemu-x86_64")} -cpu Nehalem {python} -c "import tensorflow"'
    line = f"unset OPENBLAS_CORETYPE; ulimit -c 0; {emulated}; exit 1"
    assert cause_of(tool("bash"), "-c", line) == "illegal-instruction"
