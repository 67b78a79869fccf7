"""An error is reported whether or not its cause is known, and a log is healthy only on evidence."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.machine import tool
from tests.support.publishing import task
from tfwheels.faults import explain_lines, findings_in
from tfwheels.faults.table import causes

*BANNER, GPU_LIST = (Path(__file__).parent / "logs/noise-factory-registration.log").read_text().splitlines()
NO_GPU = [
    "Num GPUs Available:  0",
    "[PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]",
    "Out[2]: [PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]",
    "[LogicalDevice(name='/device:CPU:0', device_type='CPU')]",
    '[name: "/device:CPU:0"\ndevice_type: "CPU"\nmemory_limit: 268435456\nlocality {\n}\nincarnation: 12\n]',
    "GPU is NOT AVAILABLE",
    "No GPU found, using the CPU",
    "GPUs: []",
    "TensorFlow doesn't detect my GPU",
]
ERRORS = [
    "2025-01-21 08:58:55.000001: E external/local_xla/xla/service/new_pass.cc:12] The pass gave up",
    "E0000 00:00:1737449934.000001   30181 new_pass.cc:12] The pass gave up",
    "2025-01-21 08:58:55.000001: F ./tensorflow/core/util/new.h:12] The pass gave up",
    "F0121 08:58:55.000001 30181 new_pass.cc:12] The pass gave up",
    "2025-01-21 08:58:55.000001: W op_kernel.cc:1] OP_REQUIRES failed at new.cc:3 : odd",
    "new.cc:1:10: fatal error: new.h: No such file or directory",
    'new.cu(3): error: identifier "odd" is undefined',
    "new.cc(3): error C2065: 'odd': undeclared identifier",
    "ERROR: /src/BUILD:1:1: something new",
    "critical libmamba something new",
    "[rank0]: tensorflow.python.framework.errors_impl.DataLossError: something new",
    "AssertionError",
    "Traceback (most recent call last):",
    "Segmentation fault (core dumped)",
    "Bus error",
    "Process finished with exit code -1073741819 (0xC0000005)",
    "Makefile:9: recipe for target 'all' failed",
    "10/10 - 1s - loss: nan",
    "Abort trap: 6",
    "Abgebrochen (Speicherabzug geschrieben)",
    "KernelRestarter: restarting kernel (1/5), keep random ports",
    "CMake Error at CMakeLists.txt:9 (message):",
    "step 40, Loss = NaN",
    "./serve: error while loading shared libraries: libodd.so.3: cannot open shared object file",
    "'odd' is not recognized as an internal or external command,",
    "*** Received signal 11 ***",
    "After this the training hangs for good.",
]
ONLY_KINDS = ("process-crashed", "bazel-build-failed", "code-does-not-compile")
NO_ERRORS = [
    "10/10 - 1s - loss: 0.3 - mean_absolute_error: 0.21",
    "Validation error: 1.2%",
    "    except ImportError:",
    "2025-01-21 08:58:55.000001: E external/local_xla/xla/service/slow_operation_alarm.cc:65] It is slow",
    "2025-01-21 08:58:55.000001: E external/local_xla/cuda_executor.cc:984] could not "
    "open file to read NUMA node: /sys/bus/pci/devices/0000:01:00.0/numa_node",
]


def assert_no_cause_is_claimed(lines):
    explanation = explain_lines(lines)
    kinds = [one.cause for one in explanation.findings if one.is_fault]
    assert explanation.unexplained
    assert (explanation.verdict, kinds) in [("unexplained", []), *(("fault", [kind]) for kind in ONLY_KINDS)]


@pytest.mark.parametrize("line", ERRORS)
def test_an_unknown_error_after_the_usual_banner_is_quoted(line):
    Path("log").write_text("\n".join([*BANNER, line]))
    out = task("explain", "log", expect=None).out
    assert f"line {len(BANNER) + 1}: {' '.join(line.split())}" in out
    assert "nothing to fix" not in out
    assert "also has an error, which is still unexplained" in " ".join(out.split())


@pytest.mark.parametrize("line", ERRORS)
def test_a_gpu_does_not_make_an_error_harmless(line):
    for lines in ([*BANNER, GPU_LIST, line], [*BANNER, line, GPU_LIST], [line, "$ python list.py", GPU_LIST]):
        assert_no_cause_is_claimed(lines)


@pytest.mark.parametrize("line", NO_ERRORS)
def test_what_only_looks_like_an_error(line):
    assert explain_lines([*BANNER, GPU_LIST, line]).verdict == "healthy"


def test_a_log_is_healthy_only_on_evidence():
    Path("log").write_text("\n".join(BANNER))
    assert task("explain", "log", "--json").json["verdict"] == "inconclusive"
    assert "nothing to fix" not in task("explain", "log").out
    Path("log").write_text("\n".join([*BANNER, GPU_LIST]))
    assert f"TensorFlow found the GPU, on line {len(BANNER) + 1}" in task("explain", "log").out


def test_a_missing_driver_is_not_blamed_for_a_later_exception():
    explanation = explain_lines(
        ["E driver.cc:1] failed call to cuInit: UNKNOWN ERROR (303)", "KeyError: 'label'"]
    )
    assert [one.cause for one in explanation.findings] == ["exception-unrelated-to-gpu", "driver-missing"]
    assert explanation.unexplained.evidence == "KeyError: 'label'"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("AttributeError: module 'tensorflow' has no attribute 'odd'", "tensorflow-api-differs"),
        ("NotFoundError: ./op.so: undefined symbol: _ZN10tensorflow3OddE", "custom-op-symbol-undefined"),
        ("Segmentation fault (core dumped)", "process-crashed"),
        ("MemoryError: Unable to allocate 80 GiB for an array", "out-of-memory"),
    ],
)
def test_the_error_that_stopped_the_program_comes_before_a_missing_driver(line, cause):
    findings = explain_lines(["E driver.cc:1] failed call to cuInit: UNKNOWN ERROR (303)", line]).findings
    assert [one.cause for one in findings] == [cause, "driver-missing"]


@pytest.mark.parametrize("line", ERRORS)
def test_a_finished_build_does_not_make_a_later_error_harmless(line):
    built = "INFO: Build completed successfully, 9 total actions"
    assert_no_cause_is_claimed([built, line])


def test_a_broad_finding_is_a_last_resort_and_leaves_the_error_quoted():
    log = [
        "tensorflow/core/new.cc:3:1: error: something new",
        "ERROR: /src/BUILD:1:1: Compiling tensorflow/core/new.cc failed: (Exit 1)",
        "collect2: error: ld returned 1 exit status",
    ]
    explanation = explain_lines(log)
    assert [one.cause for one in explanation.findings] == ["source-does-not-compile"]
    assert explanation.unexplained.evidence == log[0]
    assert findings_in(log) == []
    known = explain_lines([*log, "gcc: fatal error: Killed signal terminated program cc1plus"])
    assert [one.cause for one in known.findings] == ["out-of-memory"]


@pytest.mark.parametrize("line", NO_GPU)
def test_a_missing_gpu_gets_the_usual_causes(line):
    for before in ([], BANNER):
        assert explain_lines([*before, *line.splitlines()]).findings[0].cause == "gpu-not-listed"
    assert explain_lines([*line.splitlines(), GPU_LIST]).verdict == "healthy"


def test_a_bare_empty_list_needs_another_sign_of_tensorflow():
    assert explain_lines(["[]"]).verdict == "unexplained"
    assert explain_lines([*BANNER, "[]"]).findings[0].cause == "gpu-not-listed"


def output_of(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert done.returncode
    return explain_lines(done.stdout.splitlines())


@pytest.mark.parametrize(
    ("source", "flags", "cause"),
    [
        ("", "-c --cuda-gpu-arch=sm_80", "flags-for-another-compiler"),
        ("int main() {}", "-ltensorflow_framework", "op-needs-tensorflow-flags"),
        ('#include "tensorflow/core/framework/op.h"', "-c", "op-needs-tensorflow-flags"),
        (
            "namespace tensorflow { void f(); } int main() { tensorflow::f(); }",
            "",
            "tensorflow-symbol-not-linked",
        ),
        ('#include "third_party/gpus/cuda/include/cuda_fp16.h"', "-c", "op-needs-cuda-headers"),
        ('#include "tensorflow/core/util/cuda_kernel_helper.h"', "-c", "op-header-moved"),
        ("#include <string_view>\nstd::string_view text;", "-c -std=c++11", "cxx-standard-too-old"),
        ("int main() { return odd; }", "-c", "code-does-not-compile"),
    ],
)
def test_the_real_compiler(source, flags, cause):
    Path("op.cc").write_text(source + "\n")
    explanation = output_of(tool("g++"), "op.cc", *flags.split())
    assert [one.cause for one in explanation.findings] == [cause]
    assert bool(explanation.unexplained) == causes()[cause].broad


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize(
    ("requirements", "cause"),
    [
        ("tensorflow", "wheel-tag-mismatch"),
        ("tensorflow==1.15.0", "wheel-tag-mismatch"),
        ("tensorflow-cpu numpy==2.0", "dependency-conflict"),
        ("absent", None),
    ],
)
def test_the_real_installers(installer, requirements, cause):
    for name, tag, requires in [
        ("tensorflow-1.15.0", "cp37-cp37m-manylinux2010_x86_64", "numpy"),
        ("tensorflow_cpu-2.15.0", "py3-none-any", "numpy<2"),
        ("numpy-2.0", "py3-none-any", "numpy"),
    ]:
        project, version = name.split("-")
        with zipfile.ZipFile(f"{name}-{tag}.whl", "w") as wheel:
            metadata = (
                f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\nRequires-Dist: {requires}\n"
            )
            wheel.writestr(f"{name}.dist-info/METADATA", metadata)
            wheel.writestr(
                f"{name}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"
            )
    pip = [sys.executable, "-m", "pip", "install", "--ignore-installed"]
    uv = [tool("uv"), "pip", "install", "--python", sys.executable, "--target", "site"]
    options = ["--dry-run", "--no-index", "--find-links", ".", *requirements.split()]
    explanation = output_of(*(pip if installer == "pip" else uv), *options)
    assert [one.cause for one in explanation.findings] == [cause] * bool(cause)
    assert bool(explanation.unexplained) == (cause is None)


def test_the_real_python():
    Path("tensorflow.py").write_text("import tensorflow as tf\ntf.constant(1)\n")
    assert output_of(sys.executable, "tensorflow.py").findings[0].cause == "tensorflow-shadowed"
    assert output_of(sys.executable, "-c", "{}['label']").unexplained.evidence == "KeyError: 'label'"


def test_the_real_shell():
    Path("build.sh").write_bytes(b"true\r\n\r\n")
    assert output_of("bash", "build.sh").findings[0].cause == "script-has-windows-line-ends"
