"""Releases that are newer than the data, with the real pip and an index on loopback."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cli import tfwheels
from tests.support.machine import ROOT, run
from tests.support.upstream import official_wheels, upstream_index
from tests.support.wheels import raw_wheel
from tfwheels.compat.releases import releases

pytestmark = pytest.mark.slow

KNOWN = releases()[-1]
NEXT_MINOR = f"2.{int(KNOWN.minor.partition('.')[2]) + 1}"
NEW = f"{NEXT_MINOR}.0"
NEXT_PATCH = f"{KNOWN.minor}.{int(KNOWN.latest.rpartition('.')[2]) + 1}"
OLDEST, NEWEST = KNOWN.pythons[0], KNOWN.pythons[-1]


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("TFWHEELS_CACHE_DIR", str(tmp_path / "cache"))
    row = f"{{tf: latest, python: ['{OLDEST}', '{NEWEST}'], cc: [6.1, 7.5], method: repack}}"
    Path("build_matrix.yaml").write_text(f"builds: [{row}]\npublish: house\n")
    with upstream_index(tmp_path / "index", monkeypatch) as folder:
        yield folder


def plan(*flags, **options):
    return tfwheels("plan", "--against", "default", "--json", *flags, **options)


def test_latest_is_no_prerelease_no_yanked_release_and_no_wheel_of_ours(index, monkeypatch):
    monkeypatch.setenv("PIP_PRE", "1")
    raw_wheel(index, "2.21.0", "3.13")  # as on a mirror that lags behind our data
    for version in (f"{NEW}rc1", f"{NEW}+cu125.cudnn93.sm61"):
        (index / f"tensorflow-{version}-cp313-cp313-manylinux_2_27_x86_64.whl").touch()
    Path(f"{raw_wheel(index, NEW, '3.13')}.yanked").touch()
    assert [each["tf"] for each in plan("--tf", "latest", "--cc", "6.1").json["cells"]] == ["2.21.0"]


def test_without_an_index_latest_is_the_newest_that_we_know(index, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    result = plan().json
    assert {each["tf"] for each in result["cells"]} == {KNOWN.latest}
    assert "the newest in our data" in result["warnings"][0]


@pytest.mark.parametrize("version", [NEW, pytest.param(NEXT_PATCH, marks=pytest.mark.extended)])
def test_a_new_release_is_repacked_and_stays_published_once_the_data_has_it(index, tmp_path, version):
    official_wheels(index, version, [NEWEST], cuda="12.8", cudnn="9.8", sass=(75, 80, 90, 120))
    first = plan()
    assert [each["id"] for each in first.json["cells"]] == [
        f"tf{version}-py{NEWEST}-cu128.cudnn98.sm75.repack"
    ]
    assert "no code that 6.1 runs natively" in first.err
    Path("plan.json").write_text(first.out)

    # As in a workflow, each task is a process of its own, and knows only what it is handed.
    [built] = tfwheels("build", "--plan", "plan.json", "--json").json["cells"]
    assert built["fingerprint"] == first.json["cells"][0]["fingerprint"]
    tfwheels("verify", "--device", "none", "--reproduce")
    tfwheels("publish", "--allow-unverified")

    updated = shutil.copytree(ROOT / "src/tfwheels", tmp_path / "updated/tfwheels")
    entry = run(sys.executable, ROOT / "scripts/release-entry.py").stdout
    with (updated / "compat/data/tensorflow.yaml").open("a") as data:
        data.write(entry + ("  os: ubuntu24.04\n  bazel: '8.0.0'\n" if version == NEW else ""))
    later = plan(env={"PYTHONPATH": updated.parent})
    assert "Read from the official" in first.err
    assert "Read from the official" not in later.err
    assert (later.json["cells"], [each["cause"] for each in later.json["left_out"]]) == ([], ["published"])


@pytest.mark.extended
@pytest.mark.parametrize("fault", ["is damaged", "has an unknown CUDA"])
def test_a_release_whose_facts_are_of_no_use_is_left_out(index, fault):
    header = "tensorflow/include/external/local_config_cuda/cuda/cuda/cuda_config.h"
    wheel = raw_wheel(index, NEW, NEWEST, files={header: '#define TF_CUDA_VERSION "29.0"\n'})
    if fault == "is damaged":
        wheel.write_bytes(wheel.read_bytes()[:-100])
    result = plan().json
    assert (result["cells"], {each["cause"] for each in result["left_out"]}) == ([], {"unresolved"})
    assert ("CUDA 29.0" in result["warnings"][0]) == (fault == "has an unknown CUDA")
