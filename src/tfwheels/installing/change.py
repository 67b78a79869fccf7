"""One change of an environment: from the TensorFlow that it has, if any, to the chosen one."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from packaging.requirements import Requirement

from tfwheels.cache import scratch_folder
from tfwheels.errors import JobError, TfwheelsError, as_exported
from tfwheels.files import locked, write_atomically
from tfwheels.fit.install import InstallRecipe
from tfwheels.host import bytecode, installers, pin
from tfwheels.host.interpreter import Interpreter, Package
from tfwheels.host.limits import usable_cores
from tfwheels.host.marker import FOLDER
from tfwheels.installing.journal import Journal
from tfwheels.installing.requirements import applying_to, installed_tensorflows, unmet
from tfwheels.progress import Reporter
from tfwheels.targets.dependencies import LocalDependencies


@contextmanager
def changing(python: Interpreter, reporter: Reporter) -> Iterator[EnvironmentChange]:
    """If the block fails or is interrupted, the user is told what state the environment is in."""
    with (
        locked(python.prefix / FOLDER / "install.lock", str(python.prefix), reporter, temporary=True),
        scratch_folder("wheels", "install") as scratch,
    ):
        if earlier := Journal.left_in(python):
            reporter.note("Finishing an installation that was cut short")
            earlier.clear_up()
        python = replace(python)  # its packages are read again
        journal = earlier or Journal.of(python)
        journal.write()
        change = EnvironmentChange(python, journal, scratch, reporter, is_resumed=bool(earlier))
        try:
            yield change
        except Exception as caught:
            error: TfwheelsError = as_exported(caught)
            error.next_step = f"{error.next_step}\n{change.abandon()}".strip()
            raise error from error.__cause__
        except BaseException:
            reporter.warn(change.abandon())
            raise
        journal.remove()


class EnvironmentChange:
    def __init__(
        self, python: Interpreter, journal: Journal, scratch: Path, reporter: Reporter, *, is_resumed: bool
    ) -> None:
        self._python, self._journal, self._reporter = python, journal, reporter
        self._has_written = is_resumed
        self._downloads = scratch / "downloads"
        self._to_compile = scratch / "to-compile"
        self._downloaded: list[str] = []
        self._has_conda_packages = False
        self._variables = {
            **pin.variables_to_ignore(python),
            "PIP_PROGRESS_BAR": installers.progress_bar(python),
            "TMPDIR": str(scratch),  # CUDA is several gigabytes, which a /tmp in memory may not hold
        }

    @contextmanager
    def fetching_meanwhile(self, recipe: InstallRecipe, requires: Sequence[str]) -> Iterator[None]:
        """While the block makes the wheel, get what it will need. `requires` are its Requires-Dist lines.

        Where there is a TensorFlow that might stop working, CUDA is only downloaded, and nothing changes.
        """
        python, extras = self._python, Requirement(recipe.requirements[0]).extras
        needed = applying_to(python, requires, extras)
        plain = applying_to(python, requires)
        cuda = [str(one) for one in unmet(python, [one for one in needed if one not in plain])]
        command = None
        if self._journal.tensorflows:
            if cuda:
                command = installers.download_command(python, self._downloads, cuda)
                self._downloaded = cuda
        elif recipe.conda_packages:
            command = installers.conda_command(python, *recipe.conda_packages)
            self._has_conda_packages = True
        elif unmet(python, needed):
            command = installers.pip_command(python, "install", *map(str, needed))
        if not command:
            yield
            return
        with self._running(command):
            yield

    def install(
        self,
        recipe: InstallRecipe,
        companions: Sequence[str],
        version: str,
        *,
        keep: bool,
        local: LocalDependencies | None = None,
    ) -> None:
        """Carry out a recipe. With `keep`, the wheel that is installed is the wanted one.

        With `local`, every Python package comes from that folder.
        """
        if local:
            self._variables |= local.variables
        python, old = self._python, installed_tensorflows(self._python)
        if not keep:
            self._journal = replace(self._journal, touches_tensorflow=True)
            self._journal.write()
        if old and not keep and (line := self._journal.way_back()):
            self._reporter.note(f"If this is cut short, run it again, or go back with: {line}")
        if self._has_conda_packages:
            recipe = replace(recipe, conda_packages=())
        *for_cuda, for_the_wheel = recipe.commands(python, options=local.options if local else ())
        for command in for_cuda:
            self._run(command)
        if any(self._downloads.glob("*.whl")):  # uv keeps its downloads in its own cache instead
            offline = ("--no-deps", "--no-index", "--find-links", str(self._downloads))
            self._run(installers.pip_command(python, "install", *offline, *self._downloaded))
        if not keep and any((one.name, one.version) == ("tensorflow", version) for one in old):
            # An installer takes the same version for the same files.
            again = ("--force-reinstall", "--no-deps", recipe.requirements[0])
            self._run(installers.pip_command(python, "install", *again))
        # pip unpacks the wheel on one core, which leaves the others for the packages that came before it.
        with bytecode.compiling(python, self._to_compile, usable_cores() - 1):
            self._run([*for_the_wheel, *companions])
        if Journal.of(replace(python)).versions.get("tensorflow") != version:
            raise JobError(
                f"The installer succeeded, but TensorFlow {version} is not in {python.prefix}.",
                "A setting such as `target` or `prefix` may send it elsewhere: see `pip config list`.",
            )
        if rivals := [one for one in old if one.name != "tensorflow"]:
            self._remove(rivals)
        with bytecode.compiling(python, self._to_compile, usable_cores()):
            pass

    def abandon(self) -> str:
        """Give up, and return a sentence on the state that this leaves."""
        if not self._has_written and not self._journal.has_changes():
            self._journal.remove()
            return "The environment's packages are as they were."
        line = self._journal.way_back()
        way_back = f", or get the old packages back with:\n  {line}" if line else "."
        return f"The installation is unfinished. Run the same command to finish it{way_back}"

    def _remove(self, rivals: Sequence[Package]) -> None:
        """Uninstall packages such as tensorflow-cpu, but not the files that the new wheel has taken over.

        They go last, so that they still work if a download fails.
        """
        taken = {row[0] for row in _files_of(replace(self._python).packages["tensorflow"])}
        for rival in rivals:
            text = io.StringIO()
            csv.writer(text).writerows(row for row in _files_of(rival) if row[0] not in taken)
            write_atomically(rival.metadata / "RECORD", text.getvalue())
        self._run(installers.pip_command(self._python, "uninstall", *(rival.name for rival in rivals)))

    def _run(self, command: Sequence[str]) -> None:
        with self._running(command):
            pass

    def _running(self, command: Sequence[str]) -> AbstractContextManager[None]:
        def note_writing() -> None:
            self._has_written = True

        command = installers.quickened(self._python, command, self._to_compile)
        return installers.in_background(command, self._reporter, self._variables, on_writing=note_writing)


def _files_of(package: Package) -> list[list[str]]:
    return [row for row in csv.reader(package.read("RECORD").splitlines()) if row]
