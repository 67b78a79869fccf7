"""Tiers and isolation. A test's folder is its tier: unit, wheels, docker, cluster or gpu."""

import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.engine"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_AMBIENT = ("GITHUB_", "GH_", "TWINE_", "TFWHEELS_")
_OURS = ("TFWHEELS_TEST_",)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")
    parser.addoption("--extended", action="store_true", help="also run those, and the acceptance tests")


def marks_left_out(config):
    """Whoever names a file or folder gets its slow tests too."""
    if config.getoption("--extended"):
        return ()
    with_slow = config.getoption("--slow") or config.args_source == pytest.Config.ArgsSource.ARGS
    return ("extended",) if with_slow else ("slow", "extended")


def pytest_terminal_summary(terminalreporter, config):
    if "slow" in marks_left_out(config):
        terminalreporter.write_line("The slow tests were left out. Add --slow to run all that CI runs.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        tier = item.path.relative_to(Path(__file__).parent).parts[0]
        if tier in ("wheels", "docker", "cluster", "gpu"):
            item.add_marker(tier)
        # A file's tests share fixtures, and the engine's tests share images, so each set has one process.
        uses_engine = tier == "docker" or "engine" in item.fixturenames
        item.add_marker(pytest.mark.xdist_group("docker" if uses_engine else item.path.stem))
        if uses_engine or tier == "cluster":
            item.add_marker("slow")
    left_out = {item for item in items if any(map(item.get_closest_marker, marks_left_out(config)))}
    config.hook.pytest_deselected(items=[item for item in items if item in left_out])
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    """Keep the user's tokens, cache and CI variables away from the tests."""
    # A shell's background job starts with Ctrl-C ignored, which the processes under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(_AMBIENT) and not name.startswith(_OURS):
                patch.delenv(name)
        # The code under test finds uv and the like on PATH, whether or not this environment is activated.
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("TFWHEELS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        # The checkout's own matrix file is the user's to edit.
        patch.setenv("TFWHEELS_DEFAULT_MATRIX", str(Path(__file__).parent / "support/unedited_matrix.yaml"))
        yield


@pytest.fixture(autouse=True)
def _isolated_test(request, tmp_path, monkeypatch):
    """Start in an empty folder. A unit test also gets an empty cache, no engine and no package index."""
    monkeypatch.chdir(tmp_path)
    if "unit" in request.path.relative_to(Path(__file__).parent).parts[:1]:
        monkeypatch.setenv("TFWHEELS_CACHE_DIR", str(tmp_path / ".cache"))
        monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")
        monkeypatch.setenv("PIP_NO_INDEX", "1")
