"""Real pip and uv, against an index on the loopback interface."""

import os
import shlex
import shutil
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

import isal
import pytest

from tests.support.installs import write
from tests.support.machine import run, tool
from tests.support.package_index import leaf_and_branch_index, use_index
from tfwheels.host import installers, wheel_downloads
from tfwheels.host.interpreter import find_interpreter
from tfwheels.progress import Reporter


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with leaf_and_branch_index(tmp_path_factory.mktemp("index")) as url:
        yield url


@pytest.fixture(params=["pip", "uv"])
def python(request, tmp_path, monkeypatch):
    """An environment without pip, which uv fills if it is on the PATH, and our own pip if not."""
    folder = tmp_path / "tools"
    folder.mkdir()
    if request.param == "uv":
        (folder / "uv").symlink_to(tool("uv"))
    venv.create(tmp_path / "env", symlinks=True)
    monkeypatch.setenv("PATH", str(folder))
    return find_interpreter(str(tmp_path / "env"))


def installed(python):
    return {name: package.version for name, package in find_interpreter(str(python.path)).packages.items()}


def test_packages_are_installed_and_removed_and_the_printed_line_does_the_same(python, index, monkeypatch):
    use_index(monkeypatch, f"{index}/ok/")
    installers.install(python, ["branch"], Reporter())
    assert installed(python) == {"branch": "1", "leaf": "2"}
    installers.uninstall(python, ["branch"], Reporter())
    run(*shlex.split(installers.pip_line(python, "install", "--force-reinstall", "leaf<2")))
    assert installed(python) == {"leaf": "1"}


@pytest.mark.parametrize(
    ("behaviour", "words", "code"),
    [
        ("503", ["leaf"], "index-unreachable"),
        ("hangs-up", ["leaf"], "index-unreachable"),
        ("files-503", ["leaf"], "index-unreachable"),
        ("403", ["leaf"], "index-refuses"),
        ("404", ["leaf"], "package-absent"),
        ("files-damaged", ["leaf"], "damaged-file"),
        ("ok", ["leaf==3"], "package-absent"),
        ("ok", ["leaf==1", "branch"], "conflict"),
    ],
)
def test_a_failure_has_a_code(python, index, monkeypatch, behaviour, words, code):
    use_index(monkeypatch, f"{index}/{behaviour}/")
    with pytest.raises(installers.InstallError) as caught:
        installers.install(python, words, Reporter())
    assert (caught.value.failure.code, caught.value.exit_code) == (code, 4), caught.value


def test_one_wheel_is_downloaded_without_its_dependencies(index, tmp_path, monkeypatch):
    use_index(monkeypatch, f"{index}/ok/")
    (folder := tmp_path / "wheels").mkdir()
    wheel = wheel_downloads.download_wheel("branch", folder, Reporter())
    assert list(folder.iterdir()) == [wheel] == [folder / "branch-1-py3-none-any.whl"]


def test_a_failed_download_names_the_outage_and_hides_the_login(index, tmp_path, monkeypatch):
    use_index(monkeypatch, f"{index.replace('//', '//me:hunter2@')}/503/")
    (folder := tmp_path / "wheels").mkdir()
    with pytest.raises(installers.DownloadError) as caught:
        wheel_downloads.download_wheel("leaf===1", folder, Reporter(), otherwise="Or give the file.")
    assert (caught.value.failure.code, caught.value.exit_code) == ("index-unreachable", 3)
    assert "too many 503" in caught.value.message
    assert "hunter2" not in str(caught.value)
    assert caught.value.next_step.endswith("Or give the file.")
    assert not list(folder.iterdir())


def test_a_python_that_has_pip_uses_it():
    assert installers.pip_command(find_interpreter(sys.executable), "install")[:3] == [
        sys.executable,
        *("-m", "pip"),
    ]


def wheel_to_inflate(text):
    wheel = Path("words-1-py3-none-any.whl")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("words.txt", text)
        archive.writestr("words-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: words\nVersion: 1\n")
        archive.writestr("words-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("words-1.dist-info/RECORD", "")
    return wheel


@pytest.mark.parametrize("inflater", ["IsalError", "zlib.error"])
def test_pip_inflates_with_isal_where_it_loads_and_with_zlib_where_not(inflater, tmp_path, monkeypatch):
    if inflater == "zlib.error":
        # As a Python of another version sees the package: none of its compiled modules has a fitting name.
        elsewhere = shutil.copytree(Path(isal.__file__).parent, tmp_path / "isal")
        for module in elsewhere.glob("*.so"):
            module.rename(module.with_name(module.name.replace("cpython-3", "cpython-2")))
        monkeypatch.setattr(isal.__spec__, "origin", str(elsewhere / "__init__.py"))
    text = " ".join(str(number * number) for number in range(400_000)) + 3_000_000 * " "
    wheel, python = wheel_to_inflate(text), find_interpreter(sys.executable)
    installers.install(python, ["--no-index", "--target=whole", str(wheel)], Reporter())
    assert Path("whole/words.txt").read_text() == text

    with wheel.open("r+b") as file:
        file.seek(file.read(100).index(b"words.txt") + len("words.txt"))
        file.write(b"\x07")  # a kind of block that deflate does not have
    with pytest.raises(installers.InstallError) as caught:
        installers.install(python, ["--no-index", "--target=damaged", str(wheel)], Reporter())
    assert caught.value.failure.code == "damaged-file"
    assert inflater in caught.value.message


def test_a_large_file_is_whole_on_a_file_system_that_is_nothing_but_cache(monkeypatch):
    """tmpfs refuses writes past the page cache, as older kernels do everywhere."""
    text = " ".join(map(str, range(700_000)))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.setenv("TMPDIR", folder)  # pip unpacks there first
        words = ["--no-index", f"--target={folder}/site", str(wheel_to_inflate(text))]
        installers.install(find_interpreter(sys.executable), words, Reporter())
        assert Path(folder, "site/words.txt").read_text() == text


def test_an_old_pip_is_left_as_it_is_while_ours_installs_into_its_environment(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    write(site / "pip/__init__.py", "raise SystemExit('The old pip ran.')")
    metadata = write(site / "pip-24.0.dist-info/METADATA", "Name: pip\nVersion: 24.0\n")
    words = ["--no-index", str(wheel_to_inflate("text"))]
    python = find_interpreter(str(tmp_path / "env"))
    installers.install(python, words, Reporter())
    assert installed(python) == {"pip": "24.0", "words": "1"}

    metadata.write_text("Name: pip\nVersion: 24.1\n")
    metadata.parent.rename(site / "pip-24.1.dist-info")
    with pytest.raises(installers.InstallError, match="The old pip ran"):
        installers.install(find_interpreter(str(tmp_path / "env")), words, Reporter())


def test_variables_win_over_pips_files_and_paths_become_absolute(tmp_path, monkeypatch):
    Path("links").mkdir()
    Path("pip.conf").write_text("[global]\ntimeout = 7\nretries = 1\n[install]\nfind-links = links\n")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    monkeypatch.setenv("PIP_RETRIES", "2")
    wanted = {"timeout": "7", "retries": "2", "find-links": str(tmp_path / "links")}
    assert wanted.items() <= installers.pip_configuration().items()
