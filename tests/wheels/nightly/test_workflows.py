"""The workflow files, and the script that sets a runner up."""

import functools
import json
import os
import re
import shutil
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml

from tests.support import machine
from tests.support.github import serving
from tests.support.workflow import RUNNER_PYTHON, SETUP, runner_tools

pytestmark = pytest.mark.slow

WORKFLOWS = sorted((machine.ROOT / ".github/workflows").glob("*.yml"))


def test_actionlint_passes():
    tools = machine.conda_env("actionlint=1.7.12", "shellcheck") / "bin"
    machine.run(tools / "actionlint", "-shellcheck", tools / "shellcheck", *WORKFLOWS, cwd=machine.ROOT)


def test_zizmor_passes():
    machine.run(machine.tool("zizmor"), "--offline", "--strict-collection", machine.ROOT / ".github")


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_what_a_fork_can_trigger_runs_on_hosted_runners_only(path):
    workflow = yaml.safe_load(path.read_text())
    if set(workflow[True]) - {
        "schedule",
        "workflow_dispatch",
        "workflow_call",
    }:  # YAML reads the key `on` as true
        assert all(re.fullmatch(r"ubuntu-[\w.]+", job["runs-on"]) for job in workflow["jobs"].values())


def test_only_the_publishing_job_can_write():
    jobs = yaml.safe_load((machine.ROOT / ".github/workflows/wheels.yml").read_text())["jobs"]
    assert [name for name, job in jobs.items() if job["permissions"] != {"contents": "read"}] == ["publish"]
    assert [name for name, job in jobs.items() if "secrets" in json.dumps(job)] == ["publish"]


@pytest.fixture
def bare_runner(tmp_path):
    """The variables of a runner that has a shell's usual tools, and neither Python nor conda."""
    (tmp_path / "bin").mkdir()
    tools = "bash cat chmod curl cut dirname ln mkdir mv rm sha256sum touch uname"
    for name in tools.split():
        (tmp_path / "bin" / name).symlink_to(machine.tool(name))
    (tmp_path / "a job").mkdir()
    folders = {"RUNNER_TEMP": "a job", "RUNNER_TOOL_CACHE": "kept", "GITHUB_PATH": "path", "PATH": "bin"}
    return {name: str(tmp_path / folder) for name, folder in folders.items()}


def test_set_up_brings_a_python_and_a_conda_that_need_no_variables(bare_runner, tmp_path):
    (tmp_path / "bin/micromamba").symlink_to(machine.tool("micromamba"))
    machine.run("bash", SETUP, env={**bare_runner, "RUNNER_TOOL_CACHE": str(runner_tools())})
    alone = {"PATH": Path("path").read_text().strip(), "HOME": str(tmp_path)}
    ask = (
        "from tfwheels.host.installers import find_conda; from tfwheels.progress import Reporter\n"
        "from tfwheels.verifying.pythons import python_for\n"
        f"with python_for('{RUNNER_PYTHON}', Reporter()) as python: print(python.variables, find_conda())"
    )
    assert machine.run("python", "-c", ask, env=alone).stdout == f"{{}} {alone['PATH']}/micromamba\n"
    planned = machine.run(
        "tfwheels", "plan", "--matrix", os.environ["TFWHEELS_DEFAULT_MATRIX"], "--cc=6.1", env=alone
    )
    assert f"tf2.21.0-py{RUNNER_PYTHON}-" in planned.stdout


@pytest.mark.parametrize(
    ("is_served", "message"), [(True, "pinned SHA-256"), (False, "could not be downloaded")]
)
def test_set_up_runs_no_other_micromamba_than_the_pinned_one(bare_runner, tmp_path, is_served, message):
    release = re.search(r"micromamba_release=(\S+)", SETUP.read_text())[1]
    folder = tmp_path / "mirror/mamba-org/micromamba-releases/releases/download" / release
    folder.mkdir(parents=True)
    if is_served:
        shutil.copy(machine.tool("true"), folder / "micromamba-linux-64")
    with serving(functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")) as url:
        done = machine.run("bash", SETUP, env={**bare_runner, "TFWHEELS_GITHUB_MIRROR": url}, check=False)
    assert (done.returncode, message in done.stderr, Path("path").exists()) == (3, True, False)
