"""`op` and `env --compile` with a real nvcc, on small kernels that include none of TensorFlow's headers."""

import os
from pathlib import Path

import pytest

import tfwheels
from tests.support.driver import fake_driver, no_driver
from tests.support.installs import compiler, cuda_libraries, write
from tests.support.machine import cuda_tools, run, tool
from tests.support.ops import KEPT_CACHE, listed_by_cuobjdump, returned_by, small_tensorflow
from tfwheels.binaries.elf import read_elf

pytestmark = pytest.mark.slow

KERNEL = """
#include "third_party/gpus/cuda/include/cuda_runtime_api.h"
#include "words.h"
__global__ void kernel(int* out) { *out = 1; }
extern "C" void launch(int* out) { kernel<<<1, 1>>>(out); }
extern "C" const char* words() { return WORDS; }
"""
MAKEFILE = """
CXX := g++
op.so: kernel.o
\t$(CXX) -std=c++11 -shared -o $@ $^ -L/usr/local/cuda/lib64 -lcudart
kernel.o: kernel.cu
\tnvcc -std=c++11 -c $^ -I/usr/local/cuda/include -Xcompiler -fPIC -arch=sm_61
"""
CMAKE = """
cmake_minimum_required(VERSION 3.20)
project(op LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_library(op SHARED kernel.cu)
set_target_properties(op PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(op CUDA::cublas)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """TensorFlow has CUDA's real runtime from pip. Another CUDA is first on PATH, and in CUDA_HOME."""
    install = small_tensorflow(tmp_path / "my envs, old").and_cuda("12.2", "8.9.7")
    runtime = cuda_tools().parent / "targets/x86_64-linux/lib/libcudart.so.12"
    write(install.site / "nvidia/cuda_runtime/lib/libcudart.so.12", runtime.read_bytes())
    wrong = compiler(tmp_path / "cuda-13.0", "13.0")
    cuda_libraries(wrong / "lib64", "13.0")
    write(wrong / "include/cuda_runtime.h", "#error the wrong CUDA\n")
    for name, value in no_driver(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", f"{wrong / 'bin'}:{os.environ['PATH']}:{cuda_tools()}")
    for name, value in {
        "CUDA_HOME": wrong,
        "CPATH": wrong / "include",
        "LIBRARY_PATH": wrong / "lib64",
    }.items():
        monkeypatch.setenv(name, str(value))
    write(tmp_path / "kernel.cu", KERNEL)
    write(tmp_path / "words.h", '#ifndef WORDS\n#define WORDS "none"\n#endif\n')
    return install


def runtime_of(library):
    """The libcudart that the real loader gives it, with no variable set."""
    lines = run(tool("ldd"), Path(library).absolute(), env={"PATH": os.defpath}).stdout.splitlines()
    return next(Path(line.partition(" => ")[2].rpartition(" (")[0]) for line in lines if "libcudart" in line)


def test_the_code_is_what_was_asked_for_and_the_libraries_are_tensorflows(install, monkeypatch):
    monkeypatch.setenv("TFWHEELS_CACHE_DIR", str(Path("my cache").absolute()))
    monkeypatch.setenv("NVCC_PREPEND_FLAGS", "-ccbin=/absent")
    source, header = write(Path("my op/a kernel.cu"), KERNEL), write(Path("my, headers/words.h"), "")
    flags = {"interpreter": install.python, "cc": ["GTX 1080", "8.6+ptx"], "include": header.parent}
    flags |= {
        "define": 'WORDS="a, b $HOME \\\\ `c` \\"d\\""',
        "library": ["cublas", "cudart"],
        "out": "op.so",
    }
    result = tfwheels.op(source, **flags)
    assert set(result.gpu_code) == listed_by_cuobjdump("op.so") == {"sm_61", "sm_86", "compute_86"}
    assert result.cuda.startswith("12.")
    assert runtime_of("op.so") == install.site / "nvidia/cuda_runtime/lib/libcudart.so.12"
    assert returned_by(result.library, "words", "c_char_p") == b'a, b $HOME \\ `c` "d"'
    assert tfwheels.op(source, **flags).up_to_date
    header.write_text("// changed\n")
    assert tfwheels.op(source, **flags).compiled == (source.absolute(),)


def test_the_gpus_are_the_machines_or_else_the_wheels(install, tmp_path, monkeypatch):
    claimed = "build_info = {'is_cuda_build': True, 'cuda_compute_capabilities': ['compute_75']}"
    write(install.folder / "python/platform/build_info.py", claimed)
    assert tfwheels.op("kernel.cu", interpreter=install.python).gpu_code == ("sm_75", "compute_75")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    for name, value in fake_driver(tmp_path, "RTX 5090").items():
        monkeypatch.setenv(name, value)
    assert tfwheels.op("kernel.cu", interpreter=install.python).gpu_code == ("sm_120",)


def test_a_cuda_source_without_a_kernel_fails_the_check(install):
    with pytest.raises(tfwheels.CheckError, match="no GPU code"):
        tfwheels.op(write(Path("empty.cu"), "#if 0\n#endif\n"), interpreter=install.python, cc="6.1")


@pytest.mark.parametrize("build", ["make", pytest.param("cmake", marks=pytest.mark.extended)])
def test_env_compile_builds_a_project_unchanged(install, build):
    write(Path("Makefile"), MAKEFILE)
    write(Path("CMakeLists.txt"), CMAKE)
    lines = tfwheels.env(interpreter=install.python, compile=True, cc="6.1").lines
    tool(build)
    command = "make" if build == "make" else "cmake -B out . && cmake --build out && cp out/libop.so op.so"
    run("sh", "-ec", "\n".join([*lines, command]))
    assert "sm_61" in listed_by_cuobjdump("op.so")
    assert runtime_of("op.so").resolve() == install.site / "nvidia/cuda_runtime/lib/libcudart.so.12"


@pytest.mark.extended
def test_a_machine_with_no_compiler_and_no_conda_gets_everything_fetched(tmp_path, monkeypatch):
    install = small_tensorflow(tmp_path, "2.21.0")
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TFWHEELS_CACHE_DIR", str(KEPT_CACHE.with_name("ops without conda")))
    for name in ("CXX", "MAMBA_EXE", "CONDA_EXE", "CUDA_HOME", "CUDA_PATH"):
        monkeypatch.delenv(name, raising=False)
    write(tmp_path / "words.h", '#include <string>\n#define WORDS (new std::string("made"))->c_str()\n')
    result = tfwheels.op(write(tmp_path / "kernel.cu", KERNEL), interpreter=install.python, cc="6.1")
    assert result.compiler.startswith("Clang 18.")
    assert returned_by(result.library, "words", "c_char_p") == b"made"
    # This TensorFlow has no CUDA runtime, and the library must outlive the cache.
    assert not [name for name in read_elf(result.library).needed if "cudart" in name]
