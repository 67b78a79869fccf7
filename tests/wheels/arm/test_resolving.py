"""What an ARM owner is told to install, given to the real resolver for that platform."""

import functools
import itertools
import shlex
import zipfile
from email import message_from_bytes

import pytest

import tfwheels
from tests.support.arm import UV_PLATFORM
from tests.support.machine import ROOT, official_wheel, run, tool
from tfwheels.compat.platforms import architecture
from tfwheels.compat.releases import releases
from tfwheels.compat.versions import minor_of
from tfwheels.errors import InputError
from tfwheels.wheels.requirements import requirements_for

pytestmark = pytest.mark.slow

ARM = architecture("aarch64")


@functools.cache  # many cells share their requirements
def resolved(python, *sources, lines=()):
    command = [tool("uv"), "pip", "compile", "--no-python-downloads", "--python-version", python]
    return run(*command, *UV_PLATFORM, *(sources or ["-"]), input="\n".join(lines), check=False)


@functools.cache
def declared_by(tf):
    """A tree declares the same requirements on every architecture."""
    with zipfile.ZipFile(official_wheel(tf)) as wheel:
        name = next(name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        return message_from_bytes(wheel.read(name)).get_all("Requires-Dist")


def resolved_with_cuda(cell):
    required = requirements_for(cell, declared_by(cell.tf))
    lines = tuple(line.removesuffix('; extra == "and-cuda"') for line in required)
    done = resolved(cell.python, lines=lines)
    assert done.returncode == 0, f"{cell.id}: {done.stderr}"
    return done.stdout


@pytest.mark.parametrize("python", ["3.10", "3.13"])
def test_our_own_dependencies_have_wheels(python):
    done = resolved(python, ROOT / "pyproject.toml", "--constraint", ROOT / "constraints.txt")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("gpu", "cudnn"),
    [("DGX Spark", "nvidia-cudnn-cu12"), ("Jetson Thor", "nvidia-cudnn-cu13"), ("Jetson Orin", None)],
)
def test_a_wheel_gets_the_cuda_of_its_machine(gpu, cudnn):
    packages = resolved_with_cuda(tfwheels.plan(tf="2.21.0", python="3.12", cc=gpu)[0].cell)
    assert cudnn in packages if cudnn else "nvidia-" not in packages


def test_the_resolver_refuses_what_nvidia_made_only_for_x86_64():
    assert resolved("3.12", lines=("nvidia-cudnn-cu12<9",)).returncode


@pytest.mark.extended
@pytest.mark.parametrize(
    "facts", [r for r in releases() if not ARM.is_too_old("tf", r.minor)], ids=lambda r: r.minor
)
def test_every_wheel_that_can_be_planned(facts):
    cudas = sorted({minor_of(key) for key in facts.cuda_keys})
    choices = [{"cc": gpu, "cuda": cuda} for gpu, cuda in itertools.product(["7.0", "9.0", "12.1"], cudas)]
    choices += [{"cc": "9.0", "cudnn": cudnn} for cudnn in (ARM.oldest["cudnn"], facts.cudnn_keys[-1])]
    cells = []
    for axes in choices:
        try:
            cells.append(tfwheels.plan(**axes, python="3.11", tf=facts.latest, arch="aarch64")[0].cell)
        except InputError:
            continue
    assert cells
    for cell in cells:
        resolved_with_cuda(cell)


@pytest.mark.extended
@pytest.mark.parametrize(
    "facts", [r for r in releases() if ARM.has_official_wheel(r.minor)], ids=lambda facts: facts.minor
)
def test_every_official_wheel_that_pick_offers(facts):
    for python in facts.pythons:
        picked = tfwheels.pick(arch="aarch64", cc="none", python=python, glibc="2.28", tf=facts.latest)
        [line] = picked.install
        done = resolved(python, lines=tuple(shlex.split(line)[2:]))
        assert done.returncode == 0, f"{python}: {done.stderr}"
