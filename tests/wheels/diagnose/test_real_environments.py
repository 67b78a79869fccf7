"""`doctor` and `env` on real environments, held against TensorFlow's own loader."""

import json
import os
import re
import shlex
import shutil
import zipfile

import pytest

from tests.support import environments
from tests.support.cli import TFWHEELS, tfwheels
from tests.support.driver import fake_driver
from tests.support.installs import write
from tests.support.machine import conda_env, official_wheel, run, tool

pytestmark = pytest.mark.slow

LIBRARY_FAULTS = {"cuda-version-mismatch", "cuda-missing", "cuda-not-on-path", "cudnn-missing"}
LIBRARY_FAULTS |= {"cudnn-version-mismatch", "pip-nvidia-libs-not-found"}

# Calls the function with which TensorFlow decides whether to use a GPU. It logs each library that it tries.
ASK_TENSORFLOW = """
import ctypes, json, os, re, sys
import tensorflow as tf
framework = os.path.join(os.path.dirname(tf.__file__), "libtensorflow_framework.so.2")
with open(framework, "rb") as file:
    name = re.search(rb"_ZN\\w+8internal9DsoLoader22TryDlopenCUDALibrariesEv", file.read()).group().decode()
print("PROBE", file=sys.stderr, flush=True)
getattr(ctypes.CDLL(framework), name)(ctypes.create_string_buffer(64))
print(json.dumps([line.split(None, 5)[-1].strip() for line in open("/proc/self/maps")]))
"""


def doctor(prefix, environ, *flags):
    """The report, once its verdict on each library has been held against TensorFlow's."""
    report = tfwheels("doctor", "--interpreter", prefix, "--json", *flags, env=environ, expect=None).json
    verbose = {**os.environ, **environ, "TF_CPP_VMODULE": "dso_loader=3", "TF_CPP_MIN_LOG_LEVEL": "0"}
    done = run(prefix / "bin/python", "-c", ASK_TENSORFLOW, env=verbose)
    tried = re.findall(r"(opened|not load) dynamic library '?([\w.]+)", done.stderr.partition("PROBE")[2])
    ours = [one for one in report["libraries"] if one["soname"] != "libcuda.so.1"]
    assert [(one["soname"], one["found"]) for one in ours] == [
        (name, verb == "opened") for verb, name in tried
    ]
    assert {os.path.realpath(one["path"]) for one in ours if one["found"]} <= set(json.loads(done.stdout))
    return [finding["cause"] for finding in report["findings"]]


def after_env(prefix, environ):
    command = shlex.join([*TFWHEELS, "env", "--interpreter", str(prefix)])
    listing = run(tool("bash"), "-ec", f'eval "$({command})"; env -0', env={**os.environ, **environ}).stdout
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


@pytest.fixture
def gpu(tmp_path):
    return fake_driver(tmp_path, "Tesla T4")


def test_the_official_wheel_under_python_36_whose_import_cannot_work(tmp_path, gpu):
    """Only the libraries and the metadata of 2.4.0 are there, and they are for another Python."""
    python = conda_env("python=3.6") / "bin/python"
    with zipfile.ZipFile(official_wheel("2.4.0", "3.8")) as wheel:
        wanted = r"tensorflow/__init__.py|.*(work.so.2|flow_internal.so|build_info.py|cuda_config.h|WHEEL)"
        wheel.extractall(tmp_path / "site", filter(re.compile(wanted).fullmatch, wheel.namelist()))
    environ = {**fake_driver(tmp_path, "GTX 980M", "GTX 680"), "PYTHONPATH": tmp_path / "site"}
    report = tfwheels("doctor", "--interpreter", python, "--json", env=environ, expect=1).json
    assert report["python"].startswith("3.6.")
    assert [report["tensorflow"][key] for key in ("version", "cuda", "cudnn")] == ["2.4.0", "11.0", "8.0"]
    assert "libcusolver.so.10" in [library["soname"] for library in report["libraries"]]
    status = {row["item"]: row["status"] for row in report["checks"]}
    assert (status["GTX 980M"], status["GTX 680"], status["glibc"]) == ("ok", "fault", "ok")
    assert "gpu-too-old-for-wheel" in [finding["cause"] for finding in report["findings"]]

    emulated = f'#!/bin/sh\nexec {tool("qemu-x86_64")} -cpu Nehalem {python} "$@"\n'
    wrapper = write(tmp_path / "python", emulated, executable=True)
    findings = tfwheels("doctor", "--interpreter", wrapper, "--json", env=environ, expect=1).json["findings"]
    assert findings[0]["cause"] == "cpu-lacks-avx"


@pytest.mark.extended
def test_tf22_with_another_cuda_and_no_cudnn(gpu):
    assert doctor(environments.tf22_with_cuda102(), gpu) == ["cuda-version-mismatch", "cudnn-missing"]


@pytest.mark.extended
def test_tf23_finds_everything_through_the_rpath_of_conda(gpu):
    assert doctor(environments.tf23_with_cuda101(), gpu) == []


@pytest.mark.extended
def test_tf211_needs_the_path_and_libdevice(gpu):
    prefix = environments.tf211_with_cuda112()
    assert doctor(prefix, gpu)[0] == "cuda-not-on-path"
    environ = {**gpu, "LD_LIBRARY_PATH": f"{prefix}/lib:{gpu['LD_LIBRARY_PATH']}"}
    before = set(doctor(prefix, environ))
    assert "libdevice-not-found" in before
    assert not before & LIBRARY_FAULTS
    assert not set(doctor(prefix, after_env(prefix, environ))) & {"libdevice-not-found", *LIBRARY_FAULTS}


@pytest.mark.extended
def test_tf221_misses_the_cusolver_that_it_installs(gpu):
    prefix = environments.tf221_and_cuda()
    assert doctor(prefix, gpu)[0] == "pip-nvidia-libs-not-found"
    assert doctor(prefix, after_env(prefix, gpu)) == []


@pytest.mark.extended
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("conda", "pip", "first_fault"),
    [
        (
            ["python=3.8", "cudatoolkit=10.2"],
            ["tensorflow==2.2.0", "protobuf<3.21", "numpy<1.19"],
            "cuda-version-mismatch",
        ),
        (
            ["python=3.10", "cudatoolkit=11.2", "cudnn=8.1"],
            ["tensorflow==2.11.0", "numpy<2"],
            "cuda-not-on-path",
        ),
    ],
    ids=["2.2", "2.11"],
)
def test_fix_leaves_no_fault_in_a_conda_environment(tmp_path, gpu, conda, pip, first_fault):
    """Each gets an environment of its own, since the cached ones must not change."""
    prefix = tmp_path / "env"
    run(tool("micromamba"), "create", "-q", "-y", "-c", "conda-forge", "-p", prefix, "pip", *conda)
    run(tool("uv"), "pip", "install", "-q", "--native-tls", "-p", prefix / "bin/python", *pip)
    assert doctor(prefix, gpu)[0] == first_fault
    report = tfwheels("doctor", "--interpreter", prefix, "--fix", "--yes", "--json", env=gpu).json
    print(json.dumps({key: report[key] for key in ("fixes", "persisted")}, indent=2))
    assert {step["status"] for step in report["fixes"]} == {"done"}
    assert doctor(prefix, gpu) == []

    # Keras needs these two from 2.11. What TensorFlow's process is told must lead to them.
    ask = "import os, shutil, tensorflow; print(os.environ['XLA_FLAGS'], shutil.which('ptxas'), sep='\\n')"
    flag, ptxas = run(prefix / "bin/python", "-c", ask, env={"PATH": os.defpath}).stdout.splitlines()
    assert os.path.isfile(f"{flag.partition('=')[2]}/nvvm/libdevice/libdevice.10.bc")  # noqa: PTH113
    if "tensorflow==2.11.0" in pip:
        assert "release 11." in run(ptxas, "--version").stdout
        tfwheels("env", "--interpreter", prefix, "--unpersist")
        assert doctor(prefix, gpu)[0] == first_fault
    shutil.rmtree(prefix)


@pytest.mark.extended
@pytest.mark.parametrize("cuda", ["10.0", "10.1"])
def test_an_op_beside_a_tensorflow_on_cuda_101(tmp_path, gpu, cuda):
    prefix = environments.tf23_with_cuda101()
    runtime = (environments.cuda100() if cuda == "10.0" else prefix) / f"lib/libcudart.so.{cuda}"
    source = "int cudaGetLastError(void); int op(void) { return cudaGetLastError(); }"
    run(
        tool("gcc"), "-shared", "-fPIC", "-o", tmp_path / "op.so", "-xc", "-", "-xnone", runtime, input=source
    )
    expected = ["custom-op-cuda-mismatch"] if cuda == "10.0" else []
    assert doctor(prefix, gpu, "--op", tmp_path / "op.so") == expected

    load = f"import tensorflow as tf; tf.load_op_library({str(tmp_path / 'op.so')!r})"
    log = run(prefix / "bin/python", "-c", load, check=False).stderr
    findings = tfwheels("explain", "-", "--json", input=log, expect=len(expected)).json["findings"]
    assert [finding["cause"] for finding in findings] == expected
