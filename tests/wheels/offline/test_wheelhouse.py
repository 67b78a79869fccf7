"""`publish --with-dependencies`, with the real pip and uv, on an index of tiny wheels."""

import json
from pathlib import Path

import pytest

from tests.support.cli import TFWHEELS, tfwheels
from tests.support.install_index import CUDA, PYTHON, Environment
from tests.support.machine import run, tool
from tests.support.no_network import without_network
from tests.support.package_index import package_index, small_wheel, use_index
from tests.support.publishing import cell, stub_wheel, task
from tests.support.verification import checks_of
from tests.support.wheels import stored_wheel
from tfwheels.wheels.record import Requires

pytestmark = pytest.mark.slow

PUBLISH = ("publish", "--to", "house", "--with-dependencies", "--allow-unverified", "--json")


class Index:
    def __init__(self, folder, requested, url):
        self.folder, self._requested, self.url = folder, requested, url

    def add(self, name, version, *requires, tag="py3-none-any"):
        wheel = small_wheel(self.folder, name, version, *requires)
        return wheel.rename(wheel.with_name(f"{name}-{version}-{tag}.whl")).name

    def add_cuda(self):
        for name, floor in CUDA.items():
            self.add(f"nvidia_{name.replace('-', '_')}_cu12", f"{floor}.1")
        self.add("nvidia_cudnn_cu12", "9.20.0")  # which has dropped the GTX 1080

    def requests(self):
        """Those since the last call."""
        made = self._requested[:]
        self._requested.clear()
        return made

    def downloads(self):
        return sorted({path.rpartition("/")[2] for path in self.requests() if path.endswith(".whl")})


@pytest.fixture
def index(tmp_path, monkeypatch):
    requested = []
    monkeypatch.setenv("TFWHEELS_CACHE_DIR", str(tmp_path / "cache"))
    with package_index(tmp_path / "index", requested) as url:
        use_index(monkeypatch, f"{url}/ok/")
        yield Index(tmp_path / "index", requested, url)


def needing(*packages, platform="manylinux_2_27_x86_64", **axes):
    return stub_wheel(cell(**axes), platform=platform, requires=Requires(packages=packages, and_cuda=True))


def held(folder="house"):
    return sorted(path.name for path in Path(folder).glob("*.whl") if not path.name.startswith("tensorflow-"))


def offline(*words, **options):
    return tfwheels(*words, program=without_network(*TFWHEELS), **options)


def test_pip_uv_install_and_verify_need_no_network(index, tmp_path):
    index.add_cuda()
    index.add("keras", "3", "rich")
    index.add("rich", "1")
    index.add("unneeded", "1")
    wheel = stored_wheel("dist", python=PYTHON, requires=["keras"])
    published = task(*PUBLISH).json
    assert [each["file_name"] for each in published["dependencies"]] == held()
    assert {"rich-1-py3-none-any.whl", "nvidia_cudnn_cu12-9.3.1-py3-none-any.whl"} < set(held())
    assert len(held()) == len(CUDA) + 2
    assert f"pip install --no-index --find-links {tmp_path}/house " in published["sent"][0]["install"][-1]
    index.requests()

    words = ("install", "--no-index", "--find-links", "house", "tensorflow[and-cuda]")
    by_pip, by_uv = Environment(tmp_path / "pip"), Environment(tmp_path / "uv", with_pip=False)
    run(*without_network(by_pip.python, "-m", "pip", *words))
    expected = by_pip.versions()
    assert (expected["tensorflow"], len(expected)) == (wheel.record.cell.version, len(CUDA) + 3)
    tool("uv")  # which `install` uses where there is no pip
    by_uv.install("--from", "house", "--cc", "6.1", program=without_network(*TFWHEELS))
    assert by_uv.versions() == expected

    # The stand-in computes nothing, so only the installation can pass.
    flags = ("--device", "cpu", "--cuda-packages", "--runner", "venv", "--json")
    [verified] = offline("verify", "--dist", "house", *flags, expect=1).json["wheels"]
    assert checks_of(verified)["install"]["detail"] == "with its CUDA packages"


def test_each_wheel_gets_what_its_own_python_and_platform_need(index):
    """The index's own packages have markers too, which pip would hold against the Python that runs it."""
    index.add("middle", "1", 'old; python_version < "3.10"', 'arm; platform_machine == "aarch64"')
    index.add("shared", "1", f'absent; python_version == "{PYTHON}"')
    for name in ("old", "arm", "new"):
        index.add(name, "1")
    index.add("binary", "2", tag="cp39-cp39-manylinux_2_34_x86_64")  # too new for the wheel's glibc
    for_39 = index.add("binary", "1", tag="cp39-cp39-manylinux2014_x86_64")
    for_arm = index.add("binary", "2", tag="cp314-cp314-manylinux_2_28_aarch64")
    index.add("binary", "2", tag="cp314-cp314-manylinux_2_27_x86_64")
    requires = ("middle", "shared", "binary", 'new; python_version >= "3.13"')
    needing(*requires, python="3.9", tf="2.19.0")
    needing(*requires, python="3.14", platform="manylinux_2_27_aarch64")
    done = task(*PUBLISH)

    listed = json.loads(Path("house/dependencies.json").read_text())["wheels"].values()
    pure = "{}-1-py3-none-any.whl".format
    assert {each["wheel"].split("-")[2]: set(each["files"]) for each in listed} == {
        "cp39": {for_39, *map(pure, ["middle", "shared", "old"])},
        "cp314": {for_arm, *map(pure, ["middle", "shared", "arm", "new"])},
    }
    assert len(held()) == 7
    assert done.err.count("only with glibc 2.28") == 1
    assert sum(path.endswith(pure("middle")) for path in index.requests()) <= 3  # one try at 2.27 fails


def test_nothing_is_fetched_twice_and_damage_is_mended(index):
    large = index.add("large", "1")
    needing('large; extra == "and-cuda"')
    task(*PUBLISH)
    assert index.downloads() == [large]
    assert [each["added"] for each in task(*PUBLISH).json["dependencies"]] == [False]
    assert index.requests() == []

    index.add("large", "2")
    small = index.add("small", "1")
    needing("large", "small", cc="7.5")
    task(*PUBLISH)
    assert index.downloads() == [small]

    Path("house", small).write_bytes(b"damaged")
    assert "is missing or has changed" in task("pick", "--from", "house", "--cc", "7.5").err
    assert "has changed since it was fetched" in task(*PUBLISH).err
    assert index.downloads() == [small]
    assert Path("house", small).read_bytes() == (index.folder / small).read_bytes()
    assert "--no-index" in task("pick", "--from", "house", "--cc", "7.5").out


@pytest.mark.extended
def test_a_wheel_is_not_sent_without_its_dependencies(index):
    index.add("leaf", "1")
    needing("absent", cc="6.1")
    good = needing("leaf", cc="7.5")
    done = task(*PUBLISH, expect=3)
    assert [each["wheel"] for each in done.json["sent"]] == [good.record.wheel]
    assert "No matching distribution found for absent" in done.err
    assert [path.name for path in Path("house").glob("tensorflow-*.whl")] == [good.record.wheel]

    small_wheel(Path("house"), "absent", "1")  # as the advice says
    assert len(task(*PUBLISH).json["dependencies"]) == 2


@pytest.mark.extended
def test_an_older_split_wheelhouse_gets_them_later(index, tmp_path):
    leaf = index.add("leaf", "1")
    stored_wheel("dist", None, python=PYTHON, requires=["leaf"])
    task("publish", "--to", "house", "--split-by-cpu", "--allow-unverified")
    assert "Would fetch" in task(*PUBLISH, "--dry-run").err
    assert (held(), index.requests()) == ([], [])
    task(*PUBLISH)
    assert Path("house/avx", leaf).is_symlink()
    moved = Path("house").rename("moved")
    assert (moved / "avx" / leaf).samefile(moved / leaf)

    small_wheel(moved / "avx", "companion", "1")
    environment = Environment(tmp_path / "env")
    flags = ("--from", moved, "--cc", "none", "--with", "companion")
    assert environment.install(*flags, program=without_network(*TFWHEELS)).json["downloads"] == []
    assert set(environment.versions()) == {"tensorflow", "leaf", "companion"}

    needing("leaf")
    assert "add --with-dependencies" in task("publish", "--to", moved, "--allow-unverified").err


@pytest.mark.extended
def test_verify_fetches_ahead_and_publish_reuses_that(index):
    index.add_cuda()
    stored_wheel("dist", python=PYTHON)
    flags = ("verify", "--runner", "venv", "--json")
    on_cpu = (*flags, "--device", "cpu", "--cuda-packages", "--offline")
    assert "has not been fetched" in offline(*on_cpu, expect=3).err
    [fetched] = task(*flags, "--fetch-only").json["wheels"]  # for a GPU, which this machine need not have
    assert (fetched["status"], fetched["evidence"]) == ("fetched", None)
    index.requests()
    task(*PUBLISH)
    assert (len(held()), index.requests()) == (len(CUDA), [])
    [verified] = offline(*on_cpu, expect=1).json["wheels"]
    assert checks_of(verified)["install"]["status"] == "passed"


def test_flags_that_cannot_work_are_refused(index, monkeypatch):
    stored_wheel("dist", tf="2.11.0", python="3.10")
    assert "for a folder" in task("publish", "--to", "github:a/b", "--with-dependencies", expect=2).err
    assert "cannot go together" in task("verify", "--fetch-only", "--offline", expect=2).err
    assert "only from a folder" in task("verify", "--from", index.url, "--offline", expect=2).err
    assert "from conda" in task("verify", "--fetch-only", "--runner", "venv", expect=3).err
