"""What `pick --format` prints, given to the real tools. Our wheels are small, with the real requirements."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.machine import cached, run, tool
from tests.support.publishing import cell, task
from tests.support.snippets import ANY_MACHINE, publish_stub, real_requirements, served, snippet_for

pytestmark = pytest.mark.slow

BLACKWELL = cell("12.0", cuda="12.8", cudnn="9.8", method="repack")


def poetry():
    def install(folder):
        run(tool("uv"), "venv", "-q", "-p", sys.executable, folder)
        run(tool("uv"), "pip", "install", "-q", "--native-tls", "-p", folder, "poetry>=2")

    return cached("poetry", install) / "bin" / "poetry"


def lock(format_, text):
    """Lock a project, and return its lock file with each package's version."""
    project = Path(format_)
    project.mkdir(exist_ok=True)
    uv = ("--native-tls", "--no-python-downloads", "-p", sys.executable)
    if format_ == "requirements":
        (project / "requirements.txt").write_text(text)
        compiling = ("pip", "compile", "requirements.txt", "--format", "pylock.toml")
        locked = run(tool("uv"), *compiling, *uv, cwd=project).stdout
    else:
        (project / "pyproject.toml").write_text(text)
        settings = {"POETRY_VIRTUALENVS_CREATE": "false", "POETRY_KEYRING_ENABLED": "false"}
        command = (tool("uv"), "lock", *uv) if format_ == "uv" else (poetry(), "lock")
        run(*command, cwd=project, env=os.environ | settings)
        locked = (project / f"{format_}.lock").read_text()
    return locked, dict(re.findall(r'(?m)^name = "(.*)"\nversion = "(.*)"', locked))


def with_companion(text):
    """Write tf-keras where the snippet's comment says to."""
    return re.sub(r"(?m)^( *)# Add packages.*", lambda at: '"tf-keras",' if at[1] else "tf-keras", text)


@pytest.mark.parametrize("on_disk", [False, True], ids=["served", "on-disk"])
@pytest.mark.parametrize(
    "format_", ["requirements", "uv", pytest.param("poetry", marks=pytest.mark.extended)]
)
def test_our_wheel_is_locked_with_cuda_and_a_companion_does_not_replace_it(format_, on_disk):
    record = publish_stub(BLACKWELL, real_requirements(BLACKWELL))
    with served("house") as url:
        text = snippet_for(BLACKWELL, "house" if on_disk else url, format_)
        locked, versions = lock(format_, with_companion(text))
    assert versions["tensorflow"] == BLACKWELL.version
    assert record.sha256 in locked
    assert versions["tf-keras"].startswith("2.21.")
    assert {"nvidia-cublas-cu12", "nvidia-cuda-nvcc-cu12", "nvidia-cudnn-cu12"} <= versions.keys()


@pytest.mark.parametrize("format_", ["uv", pytest.param("poetry", marks=pytest.mark.extended)])
def test_the_official_wheel_is_locked_with_a_cudnn_that_knows_the_gpu(format_):
    text = task("pick", "--cc", "GTX 1080", "--python", BLACKWELL.python, *ANY_MACHINE, "--format", format_)
    _, versions = lock(format_, with_companion(text.out))
    assert versions["tensorflow"] == "2.21.0"
    assert versions["nvidia-cudnn-cu12"].startswith("9.10.")


def test_poetry_locks_our_wheel_with_its_extra():
    """The quick form of the extended tests: Poetry may download a whole wheel to read its requirements."""
    record = publish_stub(BLACKWELL, ['nvidia-cuda-runtime-cu12>=12.8,<13; extra == "and-cuda"'])
    with served("house") as url:
        for source in (url, "house"):
            Path("poetry/poetry.lock").unlink(missing_ok=True)
            locked, versions = lock("poetry", snippet_for(BLACKWELL, source, "poetry"))
            assert versions.keys() == {"tensorflow", "nvidia-cuda-runtime-cu12"}
            assert record.sha256 in locked


@pytest.mark.parametrize("format_", ["requirements", "uv"])
def test_other_bytes_at_the_address_are_refused(format_):
    record = publish_stub(BLACKWELL, [])
    with served("house") as url:
        text = snippet_for(BLACKWELL, url, format_).replace(record.sha256, "0" * 64)
        Path("requirements.txt" if format_ == "requirements" else "pyproject.toml").write_text(text)
        pip = (sys.executable, "-m", "pip", "install", "--target", "packages", "-r", "requirements.txt")
        uv = (tool("uv"), "sync", "--no-python-downloads", "-p", sys.executable)
        done = run(*(pip if format_ == "requirements" else uv), check=False)
    assert done.returncode
    assert "hash" in done.stderr.lower()


def test_micromamba_solves_the_environment_of_an_old_release():
    flags = ("--tf", "2.11", "--python", "3.10", "--cc", "7.5", *ANY_MACHINE)
    Path("environment.yml").write_text(task("pick", *flags, "--format", "conda").out)
    create = (tool("micromamba"), "create", "--dry-run", "--repodata-ttl", 3600, "-y")
    solved = run(*create, "-f", "environment.yml").stdout
    assert all(re.search(rf"\+ {name}", solved) for name in (r"cudatoolkit +11\.2", r"cudnn +8\.1", "pip "))


@pytest.mark.extended
def test_micromamba_creates_the_environment_with_our_wheel():
    publish_stub(BLACKWELL, ['nvidia-cuda-runtime-cu12>=12.8,<13; extra == "and-cuda"'])
    with served("house") as url:
        Path("environment.yml").write_text(snippet_for(BLACKWELL, url, "conda"))
        run(tool("micromamba"), "create", "-y", "-f", "environment.yml", "-p", Path("env").absolute())
    printed = run(
        "env/bin/python", "-c", "import nvidia.cuda_runtime, tensorflow as tf; print(tf.__version__)"
    )
    assert printed.stdout.strip() == BLACKWELL.version
