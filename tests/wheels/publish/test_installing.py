"""Real pip and uv install from each kind of target, and real twine uploads to a real pypiserver."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import machine
from tests.support.cli import TFWHEELS, tfwheels
from tests.support.github import TARGET, TOKEN
from tests.support.publishing import THIS_PYTHON, cell, stub_wheel, task
from tfwheels.targets import open_target

pytestmark = pytest.mark.slow

INSTALLERS = pytest.mark.parametrize("installer", ["pip", "uv"])
PASSWORD = "pass word@/0123"
# Runs a command as its only child, and prints that child's peak memory in KiB.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Started through its API, since its command line checks passwords with passlib, which fails beside bcrypt 5.
PYPISERVER = """
import sys, pypiserver, wsgiref.simple_server
app = pypiserver.app(
    roots=["packages"],
    authenticate=["update", "list", "download"],
    auther=lambda *login: login == ("me", sys.argv[1]),
    fallback_url=sys.argv[2],
)
server = wsgiref.simple_server.make_server("127.0.0.1", 0, app)
print(server.server_port, flush=True)
server.serve_forever()
"""


def install(installer, *arguments, python=THIS_PYTHON, check=True):
    """Install into an empty folder, with no index but those named, and return the version that arrived."""
    folder = Path("installed")
    shutil.rmtree(folder, ignore_errors=True)
    program = [
        sys.executable,
        "-m",
        "pip",
        "--isolated",
        "--disable-pip-version-check",
        "install",
        "--no-compile",
    ]
    if installer == "uv":
        program = [machine.tool("uv"), "pip", "install", "--no-config", "--python", sys.executable]
    flags = ["--no-deps", "--no-cache-dir", "--target", folder, "--python-version", python]
    flags += [] if "--index-url" in arguments else ["--no-index"]
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    machine.run(*program, *flags, *arguments, env={**variables, "PIP_CONFIG_FILE": os.devnull}, check=check)
    return next((path.stem.partition("-")[2] for path in folder.glob("tensorflow-*.dist-info")), None)


@pytest.fixture
def variants():
    """Versions by capability. Left to choose among them, an installer takes 7.5, the last in text order."""
    return {cc: stub_wheel(cell(cc)).record.cell.version for cc in ("5.2", "6.1", "7.5")}


@pytest.mark.parametrize(
    ("tf", "python"), [("2.4.0", "3.8"), pytest.param("2.21.0", "3.11", marks=pytest.mark.extended)]
)
def test_a_real_repack_goes_to_a_release_and_installs_from_its_notes(github, tf, python):
    official = machine.official_wheel(tf, python)
    selection = ("--tf", tf, "--python", python, "--cc", "6.1", "--method", "repack")
    (built,) = tfwheels("build", *selection, "--from-wheel", official, "--json").json["cells"]
    publish = (*TFWHEELS, "publish", "--to", TARGET, "--allow-unverified")
    done = machine.run(sys.executable, "-c", PEAK, *publish)
    peak, size = int(done.stdout.split()[-1]) * 1024, Path(built["wheel"]).stat().st_size
    print(f"Peak memory: {peak / 1e6:.0f} MB, for a wheel of {size / 1e6:.0f} MB")
    assert peak < min(200e6, size)
    assert "Uploading tensorflow-" in done.stderr
    assert TOKEN not in done.stdout + done.stderr

    (line,) = re.findall(r'^pip install "tensorflow.*', github.repo.tagged(f"tf{tf}-1").body, re.MULTILINE)
    for installer in ("pip", "uv"):
        assert install(installer, *shlex.split(line)[2:], python=python) == built["version"]
        assert list(Path("installed/tensorflow").glob("libtensorflow_framework.so*"))


@INSTALLERS
def test_a_wheelhouse_gives_the_pinned_variant(installer, variants, static_host):
    stub_wheel(cell("6.1", revision=1))
    task("publish", "--to", "house")
    pin = f"tensorflow=={variants['6.1']}"
    for place in (Path("house").absolute(), f"{static_host}/house/"):
        assert install(installer, "--find-links", place, pin) == variants["6.1"]
        assert "REVISION = 1" in Path("installed/tensorflow/__init__.py").read_text()
    index = f"{static_host}/house/simple/cu125.cudnn93.sm52/"
    assert install(installer, "--index-url", index, "tensorflow") == variants["5.2"]


@INSTALLERS
def test_a_split_wheelhouse_gives_the_nodes_cpu_level(installer, static_host):
    versions = {cpu: stub_wheel(cell("7.0", cpu=cpu)).record.cell.version for cpu in ("noavx", "avx2")}
    task("publish", "--to", "house", "--split-by-cpu")
    assert install(installer, "--find-links", "house/avx2", "tensorflow") == versions["avx2"]
    assert (
        install(installer, "--find-links", f"{static_host}/house/noavx/", "tensorflow") == versions["noavx"]
    )


@INSTALLERS
def test_the_site_gives_its_variant_from_a_release_and_checks_the_hash(
    installer, variants, static_host, github
):
    task("publish", "--to", TARGET)
    task("site", "--from", TARGET, "--out", "site")
    index = ("--index-url", f"{static_host}/site/simple/cu125.cudnn93.sm61/", "tensorflow")
    assert install(installer, *index) == variants["6.1"]
    assert len(open_target(f"{static_host}/site").catalog.wheels) == 3

    other = stub_wheel(cell("6.1"), "other", filling=b"other bytes")
    shutil.copy(other.path, github.repo.tagged("tf2.21.0-1").asset(other.path.name).path)
    assert install(installer, *index, check=False) is None


@pytest.fixture
def pypiserver(github, monkeypatch):
    """The URL of an index that needs a login for everything, and sends unknown projects to an upstream."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    Path("packages").mkdir()
    upstream = github.web.replace("127.0.0.1", "localhost")
    with subprocess.Popen(
        [sys.executable, "-c", PYPISERVER, PASSWORD, upstream], stdout=subprocess.PIPE
    ) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/"
        finally:
            server.kill()
    assert not github.requests, "the index's upstream was asked"


def test_twine_publishes_twice_and_the_index_can_be_planned_against(pypiserver, monkeypatch):
    monkeypatch.setenv("TWINE_USERNAME", "me")
    monkeypatch.setenv("TWINE_PASSWORD", PASSWORD)
    versions = [stub_wheel(cell(cc)).record.cell.version for cc in ("6.1", "7.5")]
    first, second = (task("publish", "--to", pypiserver, "--json") for _ in range(2))
    assert [(len(run.json["sent"]), len(run.json["skipped"])) for run in (first, second)] == [(2, 0), (0, 2)]
    assert PASSWORD not in first.out + first.err

    index = pypiserver.replace("//", "//me:pass%20word%40%2F0123@") + "simple/"
    for installer in ("pip", "uv"):
        assert install(installer, "--index-url", index, f"tensorflow=={versions[0]}") == versions[0]

    Path("build_matrix.yaml").write_text("builds: [{tf: 2.21.0, python: native, cc: [6.1, 8.6]}]\n")
    planned = task("plan", "--against", pypiserver, "--ignore-runners", "--dist", "none", "--json").json
    assert [each["cc"] for each in planned["cells"]] == [["8.6"]]

    stub_wheel(cell("6.1"), filling=b"rebuilt")
    assert task("publish", "--to", pypiserver, "--json", expect=1).json["refused"][0]["cause"] == "conflict"


def test_a_login_may_be_in_the_url_and_a_wrong_one_is_named(pypiserver):
    stub_wheel()
    wrong = task("publish", "--to", pypiserver.replace("//", "//me:not-this-one@"), expect=4)
    assert "Check the login" in wrong.err
    right = task("publish", "--to", pypiserver.replace("//", "//me:pass%20word%40%2F0123@") + "simple")
    assert len(list(Path("packages").iterdir())) == 1
    assert not re.search("not-this-one|pass.{1,3}word", wrong.err + right.out + right.err)
