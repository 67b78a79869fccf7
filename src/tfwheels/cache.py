"""This user's cache folder: where it is, and how an entry is made, checked, held and removed.

The cache has one folder for each kind of thing, and each name in such a folder is one entry. Nothing in it is
trusted unchecked: `cache_entry` makes an entry again when its files are not as they were left.
"""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tfwheels import values
from tfwheels.files import PARTIAL_SUFFIX, LockBusyError, locked, sha256_of
from tfwheels.progress import Reporter

# The kinds that `clean` knows.
KINDS = (
    *("wheels", "sources", "tools", "cubins", "pythons", "conda", "environments", "catalogs"),
    *("toolchains", "objects"),
)

_CHECKSUMS = ".checksums.json"


class _Checksums(NamedTuple):
    """Of one file. Its CRC shows damage at a fraction of the cost of computing its SHA-256 again.

    Neither guards against someone who can write to the cache, who could change these too.
    """

    sha256: str
    crc: int | None = None  # of the SHA-256 and then the content; an older tfwheels does not store it

    @classmethod
    def of(cls, file: Path) -> _Checksums:
        sha256 = sha256_of(file)
        return cls(sha256, _crc_of(sha256, file))

    def agree_with(self, file: Path) -> bool:
        return sha256_of(file) == self.sha256 if self.crc is None else _crc_of(self.sha256, file) == self.crc


def cache_dir(*parts: str) -> Path:
    """A path in the cache. Nothing is created."""
    root = os.environ.get("TFWHEELS_CACHE_DIR")
    if not root:
        import platformdirs

        root = platformdirs.user_cache_dir("tfwheels")
    return values.path("TFWHEELS_CACHE_DIR", root).absolute().joinpath(*parts)


@contextmanager
def cache_entry(
    kind: str,
    name: str,
    fill: Callable[[Path], None],
    reporter: Reporter,
    *,
    works: Callable[[Path], bool] | None = None,
) -> Iterator[Path]:
    """Give a folder of the cache, calling `fill` first if it is absent or damaged.

    `clean` leaves the folder alone until the `with` block ends.

    An entry is whole if each of its files has the checksum that it had after `fill`.
    An entry that changes while it is used, such as a conda environment, is judged by `works` instead.
    A `fill` that fails or is killed leaves no entry.
    """
    folder = cache_dir(kind, name)
    with in_use(folder, reporter):
        with locked(_lock_file(folder, "fill"), name, reporter):
            recorded = _recorded_checksums(folder)
            if recorded is None or not (works(folder) if works else _matches(folder, recorded)):
                if recorded is not None:
                    reporter.warn(f"{folder} is damaged, so it is made again.")
                _fill(folder, fill, with_checksums=not works)
            os.utime(folder)  # `clean` removes what has gone unused for longest
        yield folder


def checksum_of(file: Path) -> str:
    """The SHA-256 of a file at the top of an entry, which `cache_entry` has just checked."""
    recorded = (_recorded_checksums(file.parent) or {}).get(file.name)
    return recorded.sha256 if recorded else sha256_of(file)


@contextmanager
def scratch_folder(kind: str, prefix: str, *, keep: bool = False) -> Iterator[Path]:
    """A new folder for one run's work. The system's /tmp is often too small, or mounted noexec."""
    folder = cache_dir(kind, f"{prefix}-{secrets.token_hex(4)}")
    with locked(_lock_file(folder, "use"), folder.name, Reporter(), temporary=True):
        folder.mkdir(mode=0o700, parents=True)
        try:
            yield folder
        finally:
            if not keep:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def in_use(entry: Path, reporter: Reporter) -> Iterator[None]:
    """Keep `clean` from removing an entry. Any number of runs may hold the same one."""
    with locked(_lock_file(entry, "use"), entry.name, reporter, shared=True):
        yield


def is_in_use(entry: Path) -> bool:
    with _held_alone(entry) as free:
        return not free


def remove_entry(entry: Path) -> bool:
    """Remove an entry unless a run is using it. Returns whether it is gone."""
    with _held_alone(entry) as free:
        if free:
            _remove(entry)
        return free


@contextmanager
def _held_alone(entry: Path) -> Iterator[bool]:
    """Give True if no run is using the entry, and keep it so until the `with` block ends."""
    with ExitStack() as stack:
        # Two runs of `clean` take turns, so that neither takes the other for a user of the entry.
        stack.enter_context(locked(cache_dir("locks", "cleaning"), "the cache", Reporter()))
        try:
            stack.enter_context(
                locked(_lock_file(entry, "use"), entry.name, Reporter(), wait=False, temporary=True)
            )
        except LockBusyError:
            yield False
        else:
            yield True


def _lock_file(entry: Path, purpose: str) -> Path:
    name = hashlib.sha256(os.fsencode(f"{entry.parent.name}/{entry.name}")).hexdigest()[:16]
    return cache_dir("locks", f"{purpose}-{name}")


def _fill(folder: Path, fill: Callable[[Path], None], *, with_checksums: bool) -> None:
    """Make an entry at its final path, because some programs work only where they were installed.

    The checksums are written last, so an entry without them is known to be unfinished.
    """
    _remove(folder)
    folder.mkdir(parents=True)
    try:
        fill(folder)
        files = [path for path in folder.rglob("*") if path.is_file()] if with_checksums else []
        checksums = {str(path.relative_to(folder)): _Checksums.of(path) for path in files}
        (folder / _CHECKSUMS).write_text(json.dumps(checksums), encoding="ascii")
    except BaseException:
        _remove(folder)
        raise


def _crc_of(sha256: str, path: Path) -> int:
    from isal import isal_zlib

    crc = isal_zlib.crc32(sha256.encode("ascii", "replace"))
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = isal_zlib.crc32(block, crc)
    return crc


def _recorded_checksums(folder: Path) -> dict[str, _Checksums] | None:
    try:
        stored = json.loads((folder / _CHECKSUMS).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(stored, dict):
        return None
    checksums = {}
    for name, value in stored.items():
        match value:
            case str(sha256):
                checksums[name] = _Checksums(sha256)
            case [str(sha256), int(crc)]:
                checksums[name] = _Checksums(sha256, crc)
    return checksums


def _matches(folder: Path, checksums: dict[str, _Checksums]) -> bool:
    present = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()} - {_CHECKSUMS}
    try:
        return present == set(checksums) and all(checksums[n].agree_with(folder / n) for n in present)
    except OSError:
        return False


def _remove(entry: Path) -> None:
    with suppress(FileNotFoundError):
        if entry.is_dir() and not entry.is_symlink():
            # Renamed first, so that nobody takes a half-removed entry for a whole one.
            doomed = entry.rename(entry.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}"))
            shutil.rmtree(doomed, ignore_errors=True)
        else:
            entry.unlink()
