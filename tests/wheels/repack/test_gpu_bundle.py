"""The offline GPU bundle, packed from TensorFlow's real kernels and run against a stand-in driver."""

import json
import re
import sys
import zlib
from pathlib import Path

import pytest

from scripts.gpu_bundle.launches import OPERATIONS
from tests.support import binaries, machine
from tests.support.computing_driver import computing_driver
from tests.support.gpu_code import PACK_BUNDLE, SOURCE, Nvcc, mlir_fatbins, wheel_around
from tests.support.wheels import members_of, raw_wheel, write_zip
from tfwheels.binaries.fatbin import parse_fatbin
from tfwheels.binaries.images import content_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def kernels():
    """The official fatbins with the names that a bundle runs, every form of each, and their PTX."""
    names, found = {operation.kernel for operation in OPERATIONS}, {}
    for fatbin in mlir_fatbins("2.21.0"):
        with binaries.span_of(fatbin) as file:
            [ptx] = [
                content_of(file, each).decode() for each in parse_fatbin(file).images if each.kind == "ptx"
            ]
        if re.search(r"\.entry (\w+)", ptx)[1] in names:
            found[fatbin] = ptx
    return found


@pytest.fixture(scope="module")
def driver(kernels, tmp_path_factory):
    """It can run the forms that do not broadcast, which have 11 or 16 parameters."""
    runnable = [ptx for ptx in kernels.values() if len(re.findall(r"(?m)^\.param", ptx)) in (11, 16)]
    return computing_driver(tmp_path_factory.mktemp("driver"), runnable)


@pytest.fixture(scope="module")
def wheel(kernels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (folder / "saxpy.cu").write_text(SOURCE)
    targets = [f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in (60, 90)]
    machine.run(*Nvcc.from_conda().command, "-fatbin", *targets, "saxpy.cu", cwd=folder)
    return wheel_around(folder, binaries.library([(folder / "saxpy.fatbin").read_bytes()], rodata=kernels))


@pytest.fixture(scope="module")
def bundle(wheel):
    return packed(wheel, "9.0")


def packed(wheel, cc, *words):
    path = wheel.with_name(f"{cc}-{len(words)}.pyz")
    machine.run(sys.executable, PACK_BUNDLE, "--cc", cc, "--from-wheel", wheel, "--out", path, *words)
    return path


def run(bundle, environment, python=sys.executable):
    """Without site-packages. Returns the exit code, and each check by name."""
    done = machine.run(python, "-I", "-S", bundle, "--json", "report.json", env=environment, check=False)
    assert done.returncode in (0, 1), done.stderr
    assert not done.stderr
    checks = json.loads(Path("report.json").read_text())["checks"]
    return done.returncode, {check["name"]: check for check in checks}


def failed(checks):
    return [name for name, check in checks.items() if check["status"] != "passed"]


def changed(bundle, name, change):
    files = members_of(bundle)
    files[name] = change(files[name])
    return write_zip(bundle.with_name("changed.pyz"), files)


def test_compiled_and_slimmed_code_loads_and_computes(bundle, driver, kernels):
    code, checks = run(bundle, driver(90))
    assert (code, failed(checks)) == (0, [])
    assert checks["load element-wise, compiled"]["detail"].startswith(f"{len(kernels)} of {len(kernels)} ")
    assert checks["load registered, slimmed"]["detail"] == "1 of 1 fatbins, with 1 kernels"
    assert "JIT_COMPILATION_DISABLED" in checks["refuse PTX alone"]["detail"]
    assert sum(name.startswith("run ") for name in checks) == 12


def test_an_older_gpu_runs_the_official_code(wheel, driver):
    code, checks = run(packed(wheel, "GTX 1080"), driver(61), machine.conda_env("python=3.8") / "bin/python")
    assert (code, failed(checks)) == (0, [])
    assert "load element-wise, slimmed" in checks


@pytest.mark.parametrize(
    ("defect", "detail"),
    [
        ("runs-nothing", "10,007 of 10,007 results are wrong"),
        ("not-a-number", "results are wrong"),
        ("writes-too-much", "past the end"),
        ("wild-pointer", "CUDA_ERROR_ILLEGAL_ADDRESS"),
    ],
)
def test_wrong_results_fail_every_kernel(bundle, driver, defect, detail):
    code, checks = run(bundle, driver(90, defect))
    details = [check["detail"] for name, check in checks.items() if name.startswith("run ")]
    assert (code, len(failed(checks))) == (1, 12)
    assert all(detail in each for each in details)


def test_one_wrong_bit_fails(bundle, driver):
    code, checks = run(bundle, driver(90, "one-wrong-number"))
    assert code == 1
    assert checks["run Tanh_GPU_DT_FLOAT_DT_FLOAT_kernel"]["detail"].startswith(
        "1 of 10,007 results are wrong"
    )


def test_a_driver_that_loads_anything_proves_nothing(bundle, driver):
    code, checks = run(bundle, driver(90, "loads-anything"))
    assert (code, failed(checks)) == (1, ["refuse code for another GPU"])


@pytest.mark.parametrize(("key", "value"), [("blocks", 2), ("threads_per_block", 128)])
def test_the_stand_in_holds_a_launch_to_the_real_kernel(bundle, driver, key, value):
    def change(content):
        manifest = json.loads(content)
        for launch in manifest["launches"]:
            launch[key] = value
        return json.dumps(manifest).encode()

    code, checks = run(changed(bundle, "manifest.json", change), driver(90))
    assert (code, len(failed(checks))) == (1, 12)


@pytest.mark.parametrize(
    ("file", "change"),
    [("fatbin", lambda content: content[:200] + bytes(len(content) - 200)), ("kernels", lambda _: b"lost")],
)
def test_damaged_code_or_a_lost_kernel_fails(bundle, driver, file, change):
    damaged = changed(bundle, f"modules/20.{file}.z", lambda z: zlib.compress(change(zlib.decompress(z))))
    code, checks = run(damaged, driver(90))
    assert (code, failed(checks)) == (1, ["load element-wise, compiled"])


def test_a_machine_that_cannot_run_it_is_no_failure_of_the_code(bundle, driver, tmp_path):
    done = machine.run(sys.executable, bundle, env=driver(86), check=False)
    assert (done.returncode, "is for compute capability 9.0" in done.stderr) == (3, True)
    (tmp_path / "libcuda.so.1").write_bytes(b"")
    done = machine.run(sys.executable, bundle, env={"LD_LIBRARY_PATH": str(tmp_path)}, check=False)
    assert (done.returncode, "driver cannot be used" in done.stderr) == (3, True)


def test_a_tight_limit_is_kept_with_every_group(wheel, bundle, driver):
    limit = bundle.stat().st_size - 20_000
    smaller = packed(wheel, "9.0", "--limit", limit)
    code, checks = run(smaller, driver(90))
    assert smaller.stat().st_size < limit
    assert (code, len(checks)) == (0, 16)


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--cc", "5.2"), "has no code that 5.2 runs"), (("--cc", "9.0"), "12 of the 12 kernels")],
)
def test_what_cannot_be_packed_is_refused(tmp_path, words, cause):
    done = machine.run(
        sys.executable, PACK_BUNDLE, *words, "--from-wheel", raw_wheel(tmp_path, sass=[]), check=False
    )
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not list(tmp_path.glob("*.pyz"))


@pytest.mark.extended
def test_the_whole_official_wheel_for_9_0(driver, tmp_path):
    path = tmp_path / "bundle.pyz"
    official = machine.official_wheel("2.21.0")
    machine.run(sys.executable, PACK_BUNDLE, "--cc", "9.0", "--from-wheel", official, "--out", path)
    code, checks = run(path, driver(90))
    assert path.stat().st_size < 55e6
    assert (code, len(checks), failed(checks)) == (0, 16, [])
