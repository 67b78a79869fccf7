"""The cache trusts nothing unchecked, and `clean` takes nothing that is in use."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.cli import TFWHEELS, tfwheels
from tfwheels.cache import cache_dir, cache_entry, checksum_of, scratch_folder
from tfwheels.files import sha256_of
from tfwheels.progress import Reporter


def use_entry(fills):
    def fill(folder):
        fills.append(folder)
        (folder / "tool").write_bytes(b"whole")

    return cache_entry("tools", "one", fill, Reporter())


def change_the_stored_sha256(folder):
    checksums = next(folder.glob(".*"))
    checksums.write_text(checksums.read_text().replace(sha256_of(folder / "tool"), "0" * 64))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "tool").write_bytes(b"wh0le"),
        lambda folder: (folder / "tool").unlink(),
        lambda folder: (folder / "extra").touch(),
        lambda folder: next(folder.glob(".*")).write_bytes(b"\xff"),
        lambda folder: next(folder.glob(".*")).write_bytes(b"{}"),
        lambda folder: next(folder.glob(".*")).unlink(),
        lambda folder: next(folder.glob(".*")).write_bytes(b'{"tool": [1, null]}'),
        change_the_stored_sha256,
    ],
)
def test_a_damaged_entry_is_made_again_and_a_whole_one_is_not(damage):
    fills = []
    for _ in range(2):
        with use_entry(fills) as folder:
            assert len(fills) == 1
    damage(folder)
    with use_entry(fills) as folder:
        assert len(fills) == 2
        assert (folder / "tool").read_bytes() == b"whole"
        assert checksum_of(folder / "tool") == sha256_of(folder / "tool")


def test_an_entry_with_only_a_sha256_is_kept_while_it_is_whole():
    fills = []
    with use_entry(fills) as folder:
        next(folder.glob(".*")).write_text(json.dumps({"tool": sha256_of(folder / "tool")}))
    with use_entry(fills):
        assert len(fills) == 1
    (folder / "tool").write_bytes(b"wh0le")
    with use_entry(fills):
        assert len(fills) == 2


def test_a_fill_that_fails_leaves_no_entry():
    def fill(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), cache_entry("tools", "one", fill, Reporter()):
        pass
    assert list(cache_dir("tools").iterdir()) == []


def test_clean_spares_what_is_in_use():
    with use_entry([]) as tool, scratch_folder("environments", "verify") as environment:
        said = tfwheels("clean", "--cache", "tools,environments").err
        assert (tool.is_dir(), environment.is_dir()) == (True, True)
        assert "in use" in said
    tfwheels("clean", "--cache", "tools")
    assert not tool.exists()


def test_several_runs_of_clean_at_once_all_succeed():
    for entry in range(150):
        (cache_dir("cubins", str(entry), "deep")).mkdir(parents=True)
        for name in "abcde":
            cache_dir("cubins", str(entry), "deep", name).write_text(name)
    runs = [
        subprocess.Popen([*TFWHEELS, "clean", "--cache", "cubins"], stdout=subprocess.DEVNULL)
        for _ in range(3)
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert list(cache_dir("cubins").iterdir()) == []


def test_a_tilde_in_the_variable_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/somewhere")
    monkeypatch.setenv("TFWHEELS_CACHE_DIR", "~/c")
    assert cache_dir("wheels") == Path("/somewhere/c/wheels")
