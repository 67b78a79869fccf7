"""`install` with the real pip and uv, on wheels of a few kilobytes."""

import json
import os
import shlex
import signal
import subprocess
from importlib.util import cache_from_source
from pathlib import Path

import pytest

import tfwheels
from tests.support.cli import TFWHEELS
from tests.support.install_index import PYTHON, REPACK_61, Environment, official_wheel
from tests.support.installs import write
from tests.support.machine import run, tool
from tests.support.package_index import package_index, small_wheel, use_index
from tests.support.wheels import stored_wheel
from tfwheels.host.interpreter import find_interpreter
from tfwheels.installing.journal import Journal

REPACK = ("--cc", "6.1", "--method", "repack")


def uv(env, *words, **options):
    return run(tool("uv"), "pip", "install", "--python", env.python, *words, **options)


def test_a_repack_replaces_the_old_tensorflow_only_after_a_yes(any_env):
    uv(any_env, "tensorflow[and-cuda]==2.20.0", "lagging")
    before, said = any_env.versions(), []
    flags = {"interpreter": any_env.prefix, "tf": "2.21", "cc": "6.1", "method": "repack", "no_check": True}
    result = tfwheels.install(**flags, confirm=lambda question: False, progress=said.append)
    assert (result.status, result.exit_code, any_env.versions()) == ("declined", 1, before)
    assert next(one.message for one in said if one.kind == "warning").startswith("lagging 2.20.0 needs")
    assert not (any_env.prefix / "etc").exists()

    result = tfwheels.install(**flags, confirm=lambda question: True)
    assert (result.source, result.replaces) == ("repack", ("tensorflow 2.20.0",))
    changed = any_env.versions().items() - before.items()
    assert changed == {("tensorflow", REPACK_61), ("keras", "2.0"), ("nvidia-cudnn-cu12", "9.3.1")}


def test_a_second_run_needs_no_index_and_a_third_adds_only_what_is_missing(any_env, index, monkeypatch):
    first = any_env.install(*REPACK)
    assert (first.json["status"], first.json["version"]) == ("installed", REPACK_61)
    assert first.err.index("To download") < first.err.index("Downloading the official")
    complete, written = any_env.versions(), (any_env.site / "tensorflow/__init__.py").stat().st_ctime_ns
    with monkeypatch.context() as patch:
        use_index(patch, f"{index}/500/")
        assert any_env.install("--cc", "6.1").json["status"] == "unchanged"
    run(tool("uv"), "pip", "uninstall", "--python", any_env.python, "nvidia-cublas-cu12")
    assert any_env.install("--cc", "6.1", "--with", "tf-keras").json["version"] == REPACK_61
    assert any_env.versions() == {**complete, "tf-keras": "2.21.0"}
    assert (any_env.site / "tensorflow/__init__.py").stat().st_ctime_ns == written


@pytest.mark.parametrize("compile_", ["yes", "no"])
def test_bytecode_is_there_unless_pip_is_told_otherwise_and_leaves_with_its_package(
    env, compile_, monkeypatch
):
    monkeypatch.setenv("PIP_COMPILE", compile_)
    env.install(*REPACK)
    for package in ("tensorflow", "keras"):
        sources = list(env.site.glob(f"{package}/**/*.py")) or [env.site / f"{package}.py"]
        assert {Path(cache_from_source(source)).exists() for source in sources} == {compile_ == "yes"}
    run(env.python, "-m", "pip", "uninstall", "--yes", "tensorflow")
    assert not (env.site / "tensorflow").exists()


def test_the_pin_holds_beside_the_users_own_constraints_and_can_be_lifted(env, tmp_path):
    settings = write(env.prefix / "pip.conf", "# mine\n[install]\ncompile = no\n[list]\nformat = freeze\n")
    mine = settings.read_text()
    constraints = env.install(*REPACK).json["constraints"]
    write(tmp_path / "mine.txt", "lagging<2.20\n")
    env.pip("install", "tf-keras", "lagging", env={**os.environ, "PIP_CONSTRAINT": "mine.txt"})
    assert {
        "tensorflow": REPACK_61,
        "tf-keras": "2.21.0",
        "lagging": "2.15.0",
    }.items() <= env.versions().items()
    assert env.pip("install", "needs-cpu", check=False).returncode
    uv(env, "--upgrade", "tf-keras", "nvidia-cudnn-cu12", "-c", constraints)
    assert {"tensorflow": REPACK_61, "nvidia-cudnn-cu12": "9.3.1"}.items() <= env.versions().items()

    assert env.install("--cc", "6.1", "--no-pin").json["constraints"] is None
    assert settings.read_text() == mine
    env.pip("install", "--upgrade", "tf-keras")
    assert env.versions()["tensorflow"] == "2.22.0"
    # The marker's command brings the wheel back, and the pin does not stop a later change of our own.
    marker = json.loads((env.prefix / "etc/tfwheels/installed.json").read_text())
    run(*TFWHEELS, *shlex.split(marker["command"])[1:], "--yes", "--no-check")
    assert env.versions()["tensorflow"] == REPACK_61
    env.install("--cc", "6.1", "--method", "official", "--yes")
    assert env.versions()["tensorflow"] == "2.21.0"


def test_the_official_wheel_keeps_its_cudnn_limit_and_its_variable(env):
    assert env.install("--cc", "GTX 1080").json["source"] == "official"
    env.pip("install", "--upgrade", "nvidia-cudnn-cu12")
    assert env.versions()["nvidia-cudnn-cu12"] == "9.3.1"
    (env.site / "nvidia/cusolver/lib").mkdir(parents=True)
    seen = run(env.python, "-c", "import os, tensorflow; print(os.environ['LD_LIBRARY_PATH'])").stdout
    assert str(env.site / "nvidia/cusolver/lib") in seen


def test_companions_choose_the_release(any_env):
    result = any_env.install("--cc", "8.9", "--with", "tf-keras", "--with", "lagging")
    assert "Not TensorFlow 2.21.0: lagging 2.20.0 needs tensorflow~=2.20.0" in result.err
    assert {any_env.versions()[name] for name in ("tensorflow", "tf-keras", "lagging")} == {"2.20.0"}


def test_companions_that_no_release_serves_change_nothing(env):
    result = env.install("--cc", "8.9", "--tf", "2.21", "--with", "leading", expect=2)
    assert "2.21.0: leading 2.22.0 needs tensorflow~=2.22.0" in result.err
    assert "no-such-thing" in env.install("--cc", "8.9", "--with", "no-such-thing", expect=4).err
    assert "need tensorflow-cpu" in env.install("--cc", "8.9", "--with", "needs-cpu", expect=2).err
    assert env.versions() == {}


def test_tensorflow_cpu_goes_without_taking_the_new_files_along(any_env):
    uv(any_env, "tensorflow-cpu")
    assert "--yes" in any_env.install("--cc", "8.9", expect=1).err
    assert any_env.install("--cc", "8.9", "--tf", "2.21", "--yes").json["replaces"] == [
        "tensorflow-cpu 2.20.0"
    ]
    assert "tensorflow-cpu" not in any_env.versions()
    assert not (any_env.site / "tensorflow/cpu_only.py").exists()
    assert run(any_env.python, "-c", "import tensorflow; print(tensorflow.__version__)").stdout == "2.21.0\n"


def test_a_published_wheel_comes_first_and_a_mended_one_replaces_it(env, tmp_path):
    for content in ("first", "mended"):
        wheel = stored_wheel(tmp_path / "dist", "6.1", python=PYTHON, files={"tensorflow/note": content})
        result = env.install("--cc", "6.1", "--from", "dist", "--yes").json
        assert (result["source"], result["version"]) == ("published", wheel.record.cell.version)
        assert (env.site / "tensorflow/note").read_text() == content
    assert env.install("--cc", "6.1", "--from", "dist").json["status"] == "unchanged"


def test_a_failed_download_leaves_the_old_tensorflow(env, index, monkeypatch):
    uv(env, "tensorflow-cpu")
    before = env.versions()
    use_index(monkeypatch, f"{index}/files-503/")
    assert "are as they were" in env.install("--cc", "8.9", "--yes", expect=4).err
    assert env.versions() == before
    assert not list(env.prefix.rglob("unfinished.json"))


def test_a_failure_half_way_gives_a_way_back_that_works(env, tmp_path, monkeypatch):
    uv(env, "tensorflow[and-cuda]==2.20.0")
    before = env.versions()
    # This index has the cuDNN that replaces the installed one, and lacks the Keras that comes after it.
    official_wheel(tmp_path / "gappy", "2.21.0", "keras>=2")
    small_wheel(tmp_path / "gappy", "nvidia_cudnn_cu12", "9.3.1")
    with monkeypatch.context() as patch, package_index(tmp_path / "gappy") as url:
        use_index(patch, f"{url}/ok/")
        failed = env.install(*REPACK, "--tf", "2.21", "--yes", expect=4)
    assert env.versions() != before
    run(*shlex.split(failed.err.splitlines()[-1]))
    assert env.versions() == before


@pytest.mark.parametrize("kill", [False, True], ids=["ctrl-c", "kill"])
def test_a_rerun_finishes_what_was_stopped_while_pip_wrote(env, tmp_path, kill):
    uv(env, "tensorflow==2.20.0")
    # It holds pip still at TensorFlow's last file but RECORD, until the test has sent its signal.
    hold = f"""import os, sys, time
def hold(event, arguments):
    if event == "open" and str(arguments[0]).endswith("repack.dist-info/WHEEL") and "w" in str(arguments[1]):
        print("holding", os.getpid(), flush=True)
        while not os.path.exists({str(tmp_path / "go")!r}):
            time.sleep(0.02)
sys.addaudithook(hold)
"""
    write(env.site / "hold.py", hold)
    write(env.site / "hold.pth", "import hold\n")
    flags = [*REPACK, "--tf", "2.21", "--yes"]
    command = [*TFWHEELS, "install", "--interpreter", env.prefix, "--no-check", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        pip_id = next(int(line.split()[1]) for line in process.stderr if "holding" in line)
        process.send_signal(signal.SIGKILL if kill else signal.SIGINT)
        if kill:
            os.kill(pip_id, signal.SIGKILL)
        else:
            assert "Letting the installer finish" in process.stderr.readline()
        (tmp_path / "go").touch()
        assert kill or "tensorflow===2.20.0" in process.stderr.read()
    assert process.returncode == (-signal.SIGKILL if kill else 130)
    assert bool(list(env.site.glob("~*"))) == kill

    assert env.install(*REPACK, "--tf", "2.21").json["status"] == "installed"
    assert env.versions()["tensorflow"] == REPACK_61
    assert next(env.site.glob("tensorflow-*/WHEEL")).read_text()
    assert not list(env.site.glob("~*"))
    assert env.pip("check").returncode == 0


def test_a_run_that_never_touched_the_wheel_is_finished_without_a_question(tmp_path, index):
    env = Environment(tmp_path / "env", with_pip=False)
    env.install(*REPACK)
    Journal.of(find_interpreter(env.prefix)).write()  # as a kill leaves it, while a companion downloads
    result = env.install("--cc", "6.1").json
    assert (result["status"], result["version"], result["replaces"]) == ("installed", REPACK_61, [])

    uv(env, "tensorflow-cpu")
    assert "tensorflow-cpu 2.20.0" in env.install(*REPACK, "--yes").json["replaces"]
    assert run(env.python, "-c", "import tensorflow; print(tensorflow.__version__)").stdout == "2.21.0\n"


def test_failed_checks_are_reported_and_never_remembered(env):
    for _ in range(2):
        done = run(*TFWHEELS, "install", "--interpreter", env.prefix, "--cc", "none", check=False)
        assert (done.returncode, "fails these checks" in done.stdout) == (1, True), done.stderr
        assert "works" not in done.stdout.splitlines()[-1]
    assert not (env.prefix / "pip.conf").exists()


def test_an_environment_with_neither_pip_nor_uv(tmp_path, index, monkeypatch):
    env = Environment(tmp_path / "bare", with_pip=False)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert env.install(*REPACK).json["version"] == env.versions()["tensorflow"] == REPACK_61
