"""Whole nights: `act` runs the real workflows against the stand-ins for GitHub and for the package index."""

import os
import re
import sys
import xml.etree.ElementTree as ET

import pytest

from tests.support import machine
from tests.support.github import TARGET, stand_in
from tests.support.github_spec import description
from tests.support.upstream import official_wheels, upstream_index
from tests.support.workflow import RUNNER_PYTHON, Fork, act, only_loopback, runner_tools
from tfwheels.compat.cuda_packages import packages_for
from tfwheels.compat.releases import releases
from tfwheels.targets import open_target

pytestmark = pytest.mark.slow

KNOWN = releases()[-1]
NEW = f"2.{int(KNOWN.minor.partition('.')[2]) + 1}.0"
SHIPPED_PYTHONS = ("3.10", "3.11", "3.12", "3.13")


@pytest.fixture
def start(tmp_path, monkeypatch, request):
    """A function that leaves the network, and returns a new fork and the folder that its index serves."""

    def entered(manager):
        value = manager.__enter__()
        request.addfinalizer(lambda: manager.__exit__(None, None, None))
        return value

    def start(pythons=(RUNNER_PYTHON,), packages=()):
        wheels = [
            *(machine.downloaded("numpy==2.2.6", python) for python in pythons),
            *(machine.downloaded(each, RUNNER_PYTHON) for each in packages),
        ]
        others = [machine.conda_env(f"python={each}") / "bin" for each in pythons if each != RUNNER_PYTHON]
        monkeypatch.setenv("PATH", os.pathsep.join([os.environ["PATH"], *map(str, others)]))
        program, tools, judge = act(), runner_tools(), description()
        entered(only_loopback())
        github = entered(stand_in(tmp_path / "github", monkeypatch, judge))
        index = entered(upstream_index(tmp_path / "index", monkeypatch))
        for wheel in wheels:
            (index / wheel.name).symlink_to(wheel)
        official_wheels(index, "2.21.0", pythons)
        official_wheels(index, KNOWN.latest, pythons, cuda=KNOWN.cuda, cudnn=KNOWN.cudnn)
        return Fork(tmp_path / "fork", github, program, tools), index

    return start


def on_site(fork):
    return {entry.record.cell.id: entry for entry in open_target(str(fork.site)).catalog.wheels}


def three_nights(fork, index, pythons, per_release, **inputs):
    first = fork.night(**inputs)
    assert first.is_green
    assert [first.count(job) for job in ("build", "verify", "publish")] == [2 * per_release] * 2 + [2]
    wheels = on_site(fork)
    assert len(wheels) == 2 * per_release
    for entry in wheels.values():
        assert [(run.device, run.passed) for run in entry.evidence] == [("cpu", True)]
        assert f"{entry.record.sha256}  {entry.record.wheel}\n" in (first.folder / "attested").read_text()
    reports = [ET.parse(path) for path in first.artifacts("junit-*/junit.xml")]
    assert [report.find(".//testcase") is not None for report in reports] == [True] * len(wheels)

    notes = fork.github.repo.tagged("tf2.21.0-1").body
    assert "**Unverified: not run on a GPU**" in notes
    tag = RUNNER_PYTHON.replace(".", "")
    url = re.search(rf'@ (http[^"\s]+sm61\.repack-cp{tag}[^"\s]+)', notes)[1]
    options = (f"--python-version={RUNNER_PYTHON}", "--only-binary=:all:", "--target=installed")
    machine.run(sys.executable, "-m", "pip", "install", "--no-compile", *options, f"tensorflow @ {url}")
    assert "tensorflow-2.21.0+cu125.cudnn93.sm61.repack.dist-info" in os.listdir("installed")  # noqa: PTH208

    fork.github.requests.clear()
    second = fork.night(**inputs)
    assert (second.is_green, second.count("plan"), second.count("publish")) == (True, 1, 0)
    assert fork.github.writes == []

    # It has another CUDA and cuDNN than the data's newest, and drops the oldest Python.
    kept = [python for python in pythons if python != "3.10"]
    official_wheels(index, NEW, kept, cuda="12.8", cudnn="9.8")
    third = fork.night(**inputs)
    assert third.is_green
    added = on_site(fork).keys() - wheels.keys()
    assert len(added) == third.count("build") == per_release * len(kept) // len(pythons)
    assert f"tf{NEW}-py{RUNNER_PYTHON}-cu128.cudnn98.sm61.repack" in added
    assert fork.github.repo.latest == f"tf{NEW}-1"


def test_an_unedited_fork_publishes_rests_and_follows_a_new_release(start):
    three_nights(*start(), [RUNNER_PYTHON], 1, all=True, cc="6.1", python=RUNNER_PYTHON)


@pytest.mark.extended
@pytest.mark.timeout(3600)
def test_the_same_by_schedule_for_every_shipped_row(start):
    tools = packages_for("12.8")
    packages = (f"nvidia-cuda-nvcc-cu12=={tools.nvcc}", f"nvidia-nvfatbin-cu12=={tools.nvfatbin}")
    three_nights(*start(SHIPPED_PYTHONS, packages), SHIPPED_PYTHONS, 16)


def test_a_gpus_name_gives_its_wheel_and_a_request_for_nothing_is_red(start):
    fork, _ = start()
    assert fork.night(cc="GeForce GTX 1080").is_green
    assert list(on_site(fork)) == [f"tf2.21.0-py{RUNNER_PYTHON}-cu125.cudnn93.sm61.repack"]

    too_old = fork.night(cc="GTX 970")
    assert (too_old.is_green, too_old.count("plan", "failure")) == (False, 1)
    assert "No runner is declared to compile it" in too_old.log

    as_text = fork.night(cc=f'6.1"; touch {fork.folder}/ran; echo "$(touch {fork.folder}/ran)')
    assert (as_text.is_green, (fork.folder / "ran").exists()) == (False, False)


@pytest.mark.extended
def test_failures_hold_back_only_their_own_wheels(start):
    fork, index = start()
    official_wheels(index, "2.20.0", [RUNNER_PYTHON], works=False)
    fork.labels = ["ampere"]  # this machine, where `verify` finds no GPU
    (fork.checkout / "build_matrix.yaml").write_text(
        """defaults: {tf: 2.21.0, python: native, method: repack}
builds: [{cc: [6.1, 8.6]}, {cc: 6.1, tf: [2.19.1, 2.20.0]}]
runners: {gpu: {8.6: ampere}}\n"""
    )
    night = fork.night()
    assert (night.is_green, night.count("build", "failure")) == (False, 1)  # the index has no 2.19.1
    refused = re.findall(r"refused: tensorflow-([\d.]+)\S+(sm\d+)\S+ It (failed|has not passed)", night.log)
    assert sorted(refused) == [("2.20.0", "sm61", "failed"), ("2.21.0", "sm86", "has not passed")]
    (entry,) = open_target(TARGET).catalog.wheels
    assert (entry.record.cell.tf, entry.record.cell.cc) == ("2.21.0", ["6.1"])

    # A GPU that is declared later is asked for evidence, though nothing is built.
    (fork.checkout / "build_matrix.yaml").write_text(
        "{builds: [{cc: 6.1, python: native, method: repack}], runners: {gpu: {6.1: ampere}}}"
    )
    night = fork.night()
    assert (night.count("build"), night.count("verify", "failure")) == (0, 1)
    assert "There is no GPU on this machine" in night.log


@pytest.mark.extended
def test_the_site_can_be_deployed_alone(start):
    fork, _ = start()
    night = fork.night(site=True, cc="GTX 970")
    assert (night.is_green, night.count("build"), on_site(fork)) == (True, 0, {})
