"""Two of NVIDIA's packages with the same files, installed by the real pip, and the fix run for real."""

import importlib.util

import pytest

from tests.support.cli import tfwheels
from tests.support.driver import fake_driver
from tests.support.installs import Install, shared_library
from tests.support.machine import run
from tests.support.wheels import with_record, write_zip

pytestmark = pytest.mark.slow


@pytest.fixture
def install(tmp_path, monkeypatch):
    for cuda, version in (("cu12", "9.10.2.21"), ("cu13", "9.19.0.56")):
        library = shared_library(tmp_path / cuda / "libcudnn.so.9", source=f'char cuda[] = "{cuda}";')
        info = f"nvidia_cudnn_{cuda}-{version}.dist-info"
        members = {
            "nvidia/cudnn/lib/libcudnn.so.9": library.read_bytes(),
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: nvidia-cudnn-{cuda}\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        write_zip(tmp_path / f"nvidia_cudnn_{cuda}-{version}-py3-none-any.whl", with_record(members))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    install = Install(tmp_path, "2.20.0").and_cuda(cudnn=None)
    (install.site / "pip").symlink_to(importlib.util.find_spec("pip").submodule_search_locations[0])
    return install


def test_doctor_names_the_collision_and_its_command_mends_it(install, tmp_path):
    driver = fake_driver(tmp_path, "GTX 1080")

    def pip(*words):
        run(install.python, "-m", "pip", *words)

    def findings():
        report = tfwheels("doctor", "--interpreter", install.python, "--json", env=driver, expect=None).json
        # This machine's own /usr/local/cuda may add findings about XLA.
        return [finding for finding in report["findings"] if finding["cause"].startswith(("cudnn", "cuda-m"))]

    def mend(cause, words):
        (finding,) = findings()
        assert finding["cause"] == cause
        assert words in finding["summary"]
        run("sh", "-c", finding["commands"][0])
        assert findings() == []

    pip("install", "nvidia-cudnn-cu12")
    pip("install", "nvidia-cudnn-cu13")
    mend(
        "cudnn-version-mismatch", "nvidia-cudnn-cu13 9.19.0.56 has overwritten the files of nvidia-cudnn-cu12"
    )
    pip("uninstall", "--yes", "nvidia-cudnn-cu13")
    mend("cudnn-missing", "some of its files are gone")
    pip("uninstall", "--yes", "nvidia-cudnn-cu12")
    pip("install", "nvidia-cudnn-cu13")
    mend("cudnn-version-mismatch", "is from nvidia-cudnn-cu13, and this wheel is for CUDA 12.5")
