"""Logs of several attempts."""

from pathlib import Path

import pytest

from tfwheels.faults import explain_lines

RUN = "$ python train.py\n"
BUILD = "ada@lab:~/tensorflow$ bazel build //tensorflow/tools/pip_package:wheel\n"
TRAINED = (
    "I gpu_device.cc:1929] Created device /job:localhost/replica:0/task:0/device:GPU:0 with 9621 MB memory\n"
    "782/782 [==============================] - 4s 5ms/step - loss: 0.3\n"
)
BUILT = "INFO: Build completed successfully, 20413 total actions\n"


def log(name):
    return (Path(__file__).parent / "logs" / f"{name}.log").read_text()


def outcome(*parts):
    explanation = explain_lines("".join(parts).splitlines())
    standing = [one.cause for one in explanation.findings if one.is_fault]
    return standing, [one.cause for one in explanation.mended]


@pytest.mark.parametrize("prompts", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "mended"),
    [
        ("libcudart-10-1-on-cuda-10-2", "libcudnn-8-absent", "cuda-version-mismatch"),
        ("libcudnn-8-absent", "libdevice-keras-optimizer", "cudnn-missing"),
        ("protobuf-4-descriptors", "cudnn-8-8-vs-8-9", "protobuf-too-new"),
        ("protobuf-4-descriptors", "numpy-2-array-api", "protobuf-too-new"),
        ("glibc-2-29-community-wheel", "libcudart-10-1-on-cuda-10-2", "glibc-too-old"),
        ("libdevice-keras-optimizer", "ptxas-absent-runtime-image", "libdevice-not-found"),
        ("kernel-dso-mismatch", "ptx-jit-h100", "driver-library-mismatch"),
        ("bazel-too-old-configure", "gcc-9-with-cuda-10-1", "wrong-bazel-version"),
        ("download-read-timed-out", "cc1plus-killed", "download-failed"),
        ("env-python-missing", "disk-full-output-base", "python-not-on-path"),
        ("cc1plus-killed", "patchelf-missing", "out-of-memory"),
        ("keras-preprocessing-missing", "patchelf-missing", "python-build-dependency-missing"),
    ],
)
def test_the_last_attempt_leads(first, second, mended, prompts):
    prompt = (BUILD if "Build did NOT" in log(second) else RUN) * prompts
    assert outcome(prompt, log(first), prompt, log(second)) == (outcome(log(second))[0], [mended])


@pytest.mark.parametrize(
    ("name", "success"),
    [
        ("and-cuda-libs-not-found", RUN + TRAINED),
        ("container-without-gpus-flag", TRAINED),
        ("ptxas-11-0-sm-86", RUN + TRAINED),
        (
            "wheel-cp38-on-python-3-10",
            "$ python3.8 -m pip install x.whl\nSuccessfully installed tensorflow-2.4.0\n",
        ),
        ("cc1plus-killed", BUILT),
        ("patchelf-missing", BUILD + BUILT),
    ],
)
def test_a_success_mends_everything(name, success):
    assert outcome(log(name), success) == ([], outcome(log(name))[0])


def test_a_fault_is_not_mended_by_an_attempt_that_stops_sooner():
    explanation = explain_lines(
        (RUN + log("libdevice-keras-optimizer") + log("numpy-2-array-api")).splitlines()
    )
    faults = [(one.cause, one.attempt) for one in explanation.findings if one.is_fault]
    assert (faults, explanation.mended) == ([("numpy-abi-mismatch", 2), ("libdevice-not-found", 1)], ())


def test_training_on_the_cpu_mends_nothing():
    on_cpu = "782/782 [==============================] - 400s 500ms/step\n"
    assert outcome(log("libcudnn-8-absent"), on_cpu, RUN, on_cpu) == (["cudnn-missing"], [])


def test_a_fault_that_comes_back_stands():
    assert outcome(log("cc1plus-killed"), BUILT, log("cc1plus-killed")) == (["out-of-memory"], [])


def test_an_unknown_error_is_not_blamed_on_noise_or_on_a_mended_fault():
    text = log("libcudnn-8-absent") + RUN + log("noise-factory-registration") + "ValueError: shapes differ\n"
    explanation = explain_lines(text.splitlines())
    assert [one.cause for one in explanation.findings] == ["harmless"]
    assert "nothing to fix" not in explanation.findings[0].fix
    assert explanation.unexplained.evidence == "ValueError: shapes differ"


WRONG_WHEEL = "ERROR: tensorflow-1.9.0-cp35-none-any.whl is not a supported wheel on this platform.\n"
NOT_THERE = RUN + "ModuleNotFoundError: No module named 'tensorflow'\n"


def test_a_less_exact_error_of_the_installer_does_not_hide_the_first():
    again = "$ pip install tensorflow\nERROR: No matching distribution found for tensorflow\n"
    [finding] = explain_lines((WRONG_WHEEL + again).splitlines()).findings
    assert "CPython 3.5" in finding.summary


def test_a_failed_install_is_the_root_of_a_missing_tensorflow():
    assert outcome(WRONG_WHEEL, NOT_THERE) == (["wheel-tag-mismatch", "tensorflow-missing"], [])
    installed = "$ pip install tensorflow\nSuccessfully installed tensorflow-2.18.0\n"
    assert outcome(WRONG_WHEEL, installed, NOT_THERE) == (["tensorflow-missing"], ["wheel-tag-mismatch"])
