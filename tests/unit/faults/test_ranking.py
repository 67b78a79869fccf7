"""The error that ended the run comes first, unless it follows from another finding."""

import pytest

from tfwheels.faults import explain_lines

RUN = "$ python train.py"
NO_CUDART = "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'"
NO_CUDNN = "W dso_loader.cc:64] Could not load dynamic library 'libcudnn.so.8'"
NO_DRIVER = "E driver.cc:1] failed call to cuInit: UNKNOWN ERROR (303)"
NO_GPU = "Num GPUs Available: 0"
OLD_BAZEL = "Please upgrade your bazel installation to version 0.21.0 or higher to build TensorFlow!"
WRONG_WHEEL = "ERROR: tensorflow-1.9.0-cp35-none-any.whl is not a supported wheel on this platform."
UNKNOWN = "KeyError: 'label'"


def first(*lines):
    return explain_lines(lines).findings[0].cause


@pytest.mark.parametrize("survived", [NO_CUDART, NO_CUDNN, NO_DRIVER, NO_GPU])
@pytest.mark.parametrize(
    ("fatal", "cause"),
    [
        ("ImportError: numpy.core.multiarray failed to import", "numpy-does-not-load"),
        ("ImportError: /env/odd.so: undefined symbol: odd_init", "native-module-does-not-load"),
        ("ValueError: Memory growth cannot differ between GPU devices", "gpu-configured-too-late"),
        ("op.cc:3:1: error: something new", "code-does-not-compile"),
        (UNKNOWN, "exception-unrelated-to-gpu"),
    ],
)
def test_what_tensorflow_survives_comes_after_what_stopped_it(survived, fatal, cause):
    assert first(survived, fatal) == cause


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([NO_CUDNN, "UnknownError: Failed to get convolution algorithm"], "cudnn-missing"),
        ([NO_DRIVER, "failed because no supported kernel for GPU devices is available"], "driver-missing"),
        ([NO_GPU, "IndexError: list index out of range"], "gpu-not-listed"),
        ([NO_DRIVER, RUN, NO_GPU], "driver-missing"),
    ],
)
def test_a_consequence_comes_after_its_cause(lines, cause):
    assert first(*lines) == cause


@pytest.mark.parametrize(
    "before",
    [
        ["W bfc_allocator.cc:1] Allocator (GPU_0_bfc) ran out of memory trying to allocate 2GiB"],
        ["InternalError: libdevice not found at ./libdevice.10.bc", RUN],
        ["numpy.dtype size changed, may indicate binary incompatibility. Expected 96, got 88"],
    ],
)
def test_an_unknown_error_is_not_blamed_on_a_warning_or_an_earlier_attempt(before):
    explanation = explain_lines([*before, UNKNOWN])
    assert [one.cause for one in explanation.findings] == ["stopped-by-unknown-error", first(*before)]
    assert explanation.unexplained.evidence == UNKNOWN


def test_an_error_that_the_log_goes_on_from_is_not_first():
    assert first(OLD_BAZEL, "Xcode version must be specified to use an Apple CROSSTOOL") == "xcode-missing"
    assert first(WRONG_WHEEL, "TypeError: Descriptors cannot be created directly.") == "protobuf-too-new"


def test_the_warning_about_libcudart_does_not_show_that_the_import_passed():
    assert first("TypeError: Descriptors cannot be created directly.", RUN, NO_CUDART) == "protobuf-too-new"


@pytest.mark.parametrize(
    "after", [["Configuration finished"], ["+ cleanup", "ERROR: Job failed: exit code 1"], ["ERROR: odd"]]
)
def test_what_a_script_prints_after_the_failure_does_not_take_its_place(after):
    assert first(OLD_BAZEL, *after) == "wrong-bazel-version"


def test_an_ignored_gpu_or_a_missing_libcudart_does_not_stop_the_program():
    assert first("The minimum required Cuda capability is 3.5.", UNKNOWN) == "exception-unrelated-to-gpu"
    assert first(NO_CUDART, "Segmentation fault (core dumped)") == "process-crashed"
