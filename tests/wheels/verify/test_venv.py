"""Real TensorFlow in environments that `verify` makes."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.cli import tfwheels
from tests.support.driver import fake_driver
from tests.support.machine import official_wheel, run, tool
from tests.support.verification import (
    assert_passed,
    causes,
    checks_of,
    gpus_named,
    probe,
    record_for,
    repacked,
)
from tfwheels.host.interpreter import find_interpreter
from tfwheels.progress import Reporter
from tfwheels.verifying.checklist import checklist_for
from tfwheels.verifying.existing import check_environment
from tfwheels.verifying.payload.protocol import COMPUTATIONS
from tfwheels.verifying.pythons import python_for
from tfwheels.wheels.store import Store

pytestmark = pytest.mark.slow

RECORD = record_for("2.4.0+cu110.cudnn80.sm61", "cp38-cp38")
ON_CPU = ("verify", "--device", "cpu", "--runner", "venv", "--json")

# Damages real TensorFlow in the worker, as soon as it has been imported.
SABOTAGE = """
import builtins, ctypes, sys, time
plain_import = builtins.__import__

def damage(tf):
    tf.config.set_logical_device_configuration(
        tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
    )
    def elsewhere(*args, product=tf.sparse.sparse_dense_matmul):
        with tf.device("/CPU:1"):
            return product(*args)
    tf.sparse.sparse_dense_matmul = elsewhere
    tf.signal.fft = lambda x: ctypes.string_at(0)
    tf.linalg.cholesky = lambda x: time.sleep(600)
    tf.matmul = lambda a, b, matmul=tf.matmul: matmul(a, b) * 1.01
    tf.exp = lambda x: tf.constant(x) * float("nan")
    tf.random.uniform = lambda shape, seed, **more: tf.zeros(shape)
    tf.keras.optimizers.Adam = lambda rate, adam=tf.keras.optimizers.Adam: adam(0.0)

def watching(name, *args, **options):
    module = plain_import(name, *args, **options)
    if name == "tensorflow" and sys._getframe(1).f_code.co_name == "check_import":
        builtins.__import__ = plain_import
        damage(module)
    return module

builtins.__import__ = watching
"""


def test_a_repacked_240_passes_on_the_cpu_and_is_not_thereby_verified(verified_240):
    assert_passed(verified_240.result, "cpu")
    (stored,) = Store(verified_240.dist).wheels()
    (evidence,) = stored.evidence
    assert (evidence.device, evidence.gpus, stored.verdict.status) == ("cpu", [], "unverified")
    assert evidence.libraries["tensorflow"] == "2.4.0"
    assert evidence.libraries["python"].startswith("3.8.")
    assert str(verified_240.dist.parent) not in evidence.dumps()


def test_a_crash_a_hang_and_wrong_numbers_each_fail_their_own_check(verified_240, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    checklist = checklist_for(RECORD.cell, ())
    patience = 5 + 2 * checks_of(verified_240.result)["import"]["seconds"]
    checks = probe(
        verified_240.python, checklist, tmp_path, timeout=patience, env={"PYTHONPATH": str(tmp_path)}
    )
    assert causes(checks) == {
        "elementwise": "wrong-result",
        "matmul": "wrong-result",
        "fft": "crash",
        "cholesky": "hang",
        "sparse": "wrong-device",
        "random": "wrong-result",
        "keras-fit": "wrong-result",
    }
    assert {checks[name].status for name in COMPUTATIONS if name not in causes(checks)} == {"passed"}


def test_an_existing_environment_is_checked_on_the_cpu_and_by_its_loader(verified_240):
    python = find_interpreter(str(verified_240.python))
    found = check_environment(python, Reporter(), variables={"CUDA_VISIBLE_DEVICES": "-1"})
    statuses = {check.name: check.status for check in found.checks}
    assert {statuses[name] for name in COMPUTATIONS} == {"passed"}
    assert (statuses["cuda:libcudnn.so.8"], found.gpus, found.passed) == ("failed", (), False)
    assert found.libraries["tensorflow"] == "2.4.0"


def test_a_driver_that_only_lists_a_gpu_gives_neither_a_pass_nor_a_failure_on_it(verified_240, tmp_path):
    python, driver = find_interpreter(str(verified_240.python)), fake_driver(tmp_path, "GTX 1080")
    found = check_environment(python, Reporter(), variables=driver, gpus=gpus_named("GTX 1080"))
    assert {check.status for check in found.checks if check.gpu == 0} == {"skipped"}
    assert found.machine_error
    assert {check.name: check.cause for check in found.failed}["cuda:libcudnn.so.8"] == "cudnn-missing"


def emulated(python, folder, cpu=None):
    tool("qemu-x86_64")
    checklist = checklist_for(record_for("2.4.0+cpu.noavx", "cp38-cp38").cell, ())
    group = checklist.groups[-1]
    group = replace(group, emulator=(*group.emulator[:-1], cpu)) if cpu else group
    return probe(python, replace(checklist, groups=(group,)), folder)


def test_official_code_fails_without_avx_where_numpy_alone_passes(verified_240, tmp_path):
    checks = emulated(verified_240.python, tmp_path)
    assert checks["noavx:numpy"].status == "passed"
    assert causes(checks) == {"noavx:import": "cpu-lacks-avx"}


@pytest.mark.extended
def test_the_same_emulated_checks_pass_on_a_cpu_that_has_the_instructions(verified_240, tmp_path):
    assert {check.status for check in emulated(verified_240.python, tmp_path, "Haswell").values()} == {
        "passed"
    }


@pytest.mark.extended
@pytest.mark.timeout(2400)
@pytest.mark.parametrize(("tf", "python"), [("2.21.0", "3.11"), ("2.4.0", "3.8")])
def test_the_install_lines_of_a_repack_bring_all_of_cuda(tf, python):
    tool("micromamba")
    repacked(tf, python, "dist")
    (wheel,) = tfwheels(*ON_CPU, "--cuda-packages").json["wheels"]
    assert_passed(wheel, "cpu")
    assert {"cudart", "cublas", "cusolver", "cudnn", "ptxas"} <= set(wheel["libraries"])
    assert checks_of(wheel)["cuda:libdevice"]["detail"].startswith("$ENV/")


@pytest.mark.extended
@pytest.mark.timeout(2400)
def test_official_2210_with_its_cuda_extra_cannot_load_cusolver():
    words = ("--wheel", official_wheel("2.21.0"), "--dist", "evidence", "--cuda-packages")
    (wheel,) = tfwheels(*ON_CPU, *words, expect=1).json["wheels"]
    assert causes(wheel) == {"cuda:libcusolver.so.11": "pip-nvidia-libs-not-found"}


@pytest.mark.extended
@pytest.mark.timeout(2400)
def test_official_2220_passes_all_but_the_no_avx_check():
    tool("qemu-x86_64")
    words = ("--wheel", official_wheel("2.22.0"), "--dist", "evidence", "--cpu", "noavx")
    (wheel,) = tfwheels(*ON_CPU, *words, expect=1).json["wheels"]
    assert causes(wheel) == {"noavx:import": "cpu-lacks-avx"}
    assert {checks_of(wheel)[name]["status"] for name in (*COMPUTATIONS, "noavx:numpy")} == {"passed"}
    assert json.loads(Path(wheel["evidence"]).read_text())["libraries"]["tensorflow"] == "2.22.0"


@pytest.mark.extended
def test_a_repack_of_the_oldest_release_passes_on_the_oldest_python():
    repacked("2.1.4", "3.6", "dist")
    assert_passed(tfwheels(*ON_CPU).json["wheels"][0], "cpu")


@pytest.mark.extended
def test_a_python_that_is_not_installed_is_fetched_once(tmp_path, monkeypatch):
    (tmp_path / "micromamba").symlink_to(tool("micromamba"))
    for name in ("PATH", "PYENV_ROOT", "UV_PYTHON_INSTALL_DIR", "RUNNER_TOOL_CACHE", "TFWHEELS_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    with python_for("3.7", Reporter()) as python:
        assert run(python.path, "-V").stdout.startswith("Python 3.7.")
    (tmp_path / "micromamba").unlink()
    with python_for("3.7", Reporter()) as again:
        assert again.path == python.path == tmp_path / "pythons/3.7/bin/python3.7"
