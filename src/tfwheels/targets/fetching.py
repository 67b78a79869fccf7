"""Fill a folder with the packages that wheels need, for each wheel's own Python and platform."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import Version

from tfwheels.cache import in_use, scratch_folder
from tfwheels.compat.platforms import arch_of_tag, glibc_of_tag
from tfwheels.compat.versions import numbers
from tfwheels.errors import InputError
from tfwheels.files import move_into_place, partial_file, sha256_of, write_atomically
from tfwheels.fit.install import record_recipe
from tfwheels.host import wheel_downloads
from tfwheels.host.installers import DownloadError
from tfwheels.host.wheel_platform import NEWEST_GLIBC, OLDEST_GLIBC, WheelPlatform
from tfwheels.matrix.names import WheelFileName, abi_tag
from tfwheels.progress import Reporter
from tfwheels.targets.dependencies import DependencyFile, DependencyList, WheelDependencies, dependency_cache
from tfwheels.wheels.documents import NewerFormatError
from tfwheels.wheels.record import Record
from tfwheels.wheels.store import DEPENDENCIES_FILE, is_dependency

# Tried in turn where some package has no file for the wheel's own glibc. Most projects now build for 2.28.
_LATER_GLIBCS = ("2.28", NEWEST_GLIBC)
_NO_SOLUTION = ("package-absent", "conflict", "wrong-platform")


@dataclass(frozen=True)
class _Wanted:
    """What pip is asked for. Wheels that differ only in their GPU code often want the same."""

    platform: WheelPlatform
    requirements: tuple[str, ...]


class DependencyFolder:
    """A folder of dependencies that is being filled. The caller keeps other writers out."""

    def __init__(self, folder: Path, reporter: Reporter) -> None:
        self.folder = folder
        self.added: set[str] = set()  # the files that this run has put there
        self._reporter = reporter
        self._listing = _read_listing(folder, reporter)
        self._is_sound: dict[str, bool] = {}
        self._resolved: dict[_Wanted, list[str]] = {}

    @property
    def files(self) -> Mapping[str, DependencyFile]:
        return self._listing.files

    def listed_for(self, record: Record, *, with_cuda: bool = True) -> list[str] | None:
        """The names of a wheel's dependencies, if all of them are here with the bytes that were fetched."""
        names = self._listing.files_for(record, with_cuda=with_cuda)
        return names if names is not None and all(map(self._holds, names)) else None

    def add(self, record: Record, *, with_cuda: bool = True) -> list[str]:
        """Fetch what the wheel needs and the folder lacks. Returns the names of all that it needs."""
        if (names := self.listed_for(record, with_cuda=with_cuda)) is not None:
            return names
        wanted = _Wanted(platform_of(record), requirements_of(record, with_cuda=with_cuda))
        if wanted not in self._resolved:
            self._reporter.note(f"Finding the packages that {record.wheel} needs")
            self._resolved[wanted] = self._fetch(wanted, record.wheel) if wanted.requirements else []
        names = self._resolved[wanted]
        entry = WheelDependencies(wheel=record.wheel, with_cuda=with_cuda, files=names)
        self._listing.wheels[record.sha256] = entry
        self._save()
        return names

    def _holds(self, name: str) -> bool:
        if name not in self._is_sound:
            path, listed = self.folder / name, self.files.get(name)
            self._reporter.progress("Checking the dependencies", len(self._is_sound) + 1, len(self.files))
            self._is_sound[name] = bool(listed and path.is_file() and sha256_of(path) == listed.sha256)
            if listed and path.exists() and not self._is_sound[name]:
                self._reporter.warn(f"{path} has changed since it was fetched.")
        return self._is_sound[name]

    def _usable(self) -> list[Path]:
        """The folder's packages, except those that we fetched and that are now damaged."""
        packages = (path for path in sorted(self.folder.glob("*.whl")) if is_dependency(path.name))
        return [path for path in packages if path.name not in self.files or self._holds(path.name)]

    def _fetch(self, wanted: _Wanted, wheel: str) -> list[str]:
        with scratch_folder("wheels", "resolve") as scratch, in_use(dependency_cache(), self._reporter):
            # pip works among links to our files. So it fetches none of them again, and writes nothing here.
            candidates = scratch / "candidates"
            candidates.mkdir()
            _link_into(candidates, self._usable())
            try:
                names = list(filter(is_dependency, self._choose(wanted, candidates)))
            except DownloadError as error:
                raise _explained(error, wheel, self.folder) from None
            self._save()  # from now on, the folder's other wheels are known not to be ours
            for name in names:
                self._adopt(candidates / name)
        needed = max(map(_glibc_for, names), key=numbers, default=OLDEST_GLIBC)
        if numbers(needed) > numbers(wanted.platform.glibc):
            self._reporter.warn(f"The packages that {wheel} needs install only with glibc {needed} or later.")
        return names

    def _choose(self, wanted: _Wanted, candidates: Path) -> list[str]:
        """Prefer the oldest glibc, so that the packages install wherever the wheel does."""
        later = [glibc for glibc in _LATER_GLIBCS if numbers(glibc) > numbers(wanted.platform.glibc)]
        *first, last = [replace(wanted.platform, glibc=glibc) for glibc in (wanted.platform.glibc, *later)]
        for platform in first:
            with _unless_unsolvable():
                return self._choose_for(platform, wanted.requirements, candidates)
        return self._choose_for(last, wanted.requirements, candidates)

    def _choose_for(
        self, platform: WheelPlatform, requirements: Sequence[str], candidates: Path
    ) -> list[str]:
        """What is here comes first, then what the cache has, and only then the index."""
        for more in self._from_elsewhere():
            _link_into(candidates, more)
            with _unless_unsolvable():
                return wheel_downloads.choose_wheels(platform, requirements, candidates)
        self._reporter.note(f"Downloading packages for Python {platform.python} on {platform.arch}")
        # Left to itself, pip would take a newer release of each package, and CUDA's are gigabytes.
        files = [path.name for path in candidates.iterdir() if _suits(path.name, platform)]
        if held := _same_versions(files, requirements):
            with _unless_unsolvable():
                return wheel_downloads.download_wheels(
                    platform, requirements, candidates, self._reporter, held
                )
        return wheel_downloads.download_wheels(platform, requirements, candidates, self._reporter)

    def _from_elsewhere(self) -> Iterator[list[Path]]:
        """No further files at first, and then those that `verify --fetch-only` has fetched."""
        yield []
        cache = dependency_cache()
        if cache != self.folder and (cached := DependencyFolder(cache, Reporter())._usable()):
            yield cached

    def _adopt(self, source: Path) -> None:
        """Copy a file here unless it lies here already, and list it."""
        final = self.folder / source.name
        if not (final.exists() and final.samefile(source)):
            self._reporter.note(f"Adding {final.name}")
            with partial_file(self.folder) as partial:
                shutil.copyfile(source, partial)
                move_into_place(partial, final)
            source.unlink()
            self.added.add(final.name)
        elif final.name in self.files:
            return
        self._listing.files[final.name] = DependencyFile(sha256=sha256_of(final), size=final.stat().st_size)
        self._is_sound[final.name] = True

    def _save(self) -> None:
        write_atomically(self.folder / DEPENDENCIES_FILE, self._listing.dumps())


def platform_of(record: Record) -> WheelPlatform:
    """The Python, the architecture and the oldest glibc that the wheel installs on, by its own tags."""
    name = WheelFileName.parse(record.wheel)
    tags = name.platforms if name else ()
    arches = list(filter(None, map(arch_of_tag, tags)))
    if not arches:
        raise InputError(f"{record.wheel} names no Linux platform, so its packages cannot be chosen.")
    python = record.cell.python
    glibc = min(filter(None, map(glibc_of_tag, tags)), key=numbers, default=record.glibc or OLDEST_GLIBC)
    return WheelPlatform(python, abi_tag(python), arches[0], max(glibc, OLDEST_GLIBC, key=numbers))


def requirements_of(record: Record, *, with_cuda: bool) -> tuple[str, ...]:
    """All that the wheel's install recipe asks of pip, apart from the wheel itself."""
    recipe = record_recipe(record, Path("/", record.wheel), with_cuda=with_cuda)
    wheel, *limits = recipe.requirements
    extras, markers = ("", *Requirement(wheel).extras), platform_of(record).markers
    needed = [*limits, *recipe.side_requirements]
    for line in record.requires.packages:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            raise InputError(f"{record.wheel} has a requirement that pip would refuse: '{line}'.") from None
        marker, requirement.marker = requirement.marker, None
        if not marker or any(marker.evaluate({**markers, "extra": extra}) for extra in extras):
            needed.append(str(requirement))
    return tuple(sorted(set(needed)))


def _read_listing(folder: Path, reporter: Reporter) -> DependencyList:
    if (folder / DEPENDENCIES_FILE).exists():
        try:
            return DependencyList.read(folder / DEPENDENCIES_FILE)
        except NewerFormatError:
            raise
        except InputError as error:
            reporter.warn(f"{error.message} The list is made anew.")
    return DependencyList()


@contextmanager
def _unless_unsolvable() -> Iterator[None]:
    """Go on after the block if pip finds no set of packages. An outage or a full disk is still raised."""
    try:
        yield
    except DownloadError as error:
        if error.failure.code not in _NO_SOLUTION:
            raise


def _suits(file_name: str, platform: WheelPlatform) -> bool:
    try:
        return not platform.tags.isdisjoint(parse_wheel_filename(file_name)[3])
    except InvalidWheelFilename:
        return False


def _link_into(folder: Path, files: Iterable[Path]) -> None:
    for file in files:
        with suppress(FileExistsError):
            (folder / file.name).symlink_to(file.absolute())


def _same_versions(files: Iterable[str], requirements: Sequence[str]) -> list[str]:
    """Constraints that keep each package at the newest version among `files` that `requirements` allow."""
    wanted = [Requirement(line) for line in requirements]
    newest: dict[str, Version] = {}
    for file in files:
        project, version, *_ = parse_wheel_filename(file)
        limits = [each.specifier for each in wanted if canonicalize_name(each.name) == project]
        if all(limit.contains(version, prereleases=True) for limit in limits):
            newest[project] = max(version, newest.get(project, version))
    return [f"{project}=={version}" for project, version in newest.items()]


def _glibc_for(file_name: str) -> str:
    name = WheelFileName.parse(file_name)
    glibcs = filter(None, map(glibc_of_tag, name.platforms if name else ()))
    return min(glibcs, key=numbers, default=OLDEST_GLIBC)


def _explained(error: DownloadError, wheel: str, folder: Path) -> DownloadError:
    supply = f"If a package has no wheel there, make one with `pip wheel` and put it into {folder}."
    heading = f"The packages that {wheel} needs could not be fetched:"
    return DownloadError(heading, error.failure, supply if error.failure.code == "package-absent" else "")
