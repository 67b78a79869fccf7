"""Read from the output of pip, uv or conda why it failed. Callers decide on the code, never on the words."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tfwheels.faults import network_failure
from tfwheels.redact import without_secrets

FailureCode = Literal[
    "disk-full",
    "killed",
    "not-writable",
    "index-refuses",
    "index-unreachable",
    "damaged-file",
    "wrong-platform",
    "package-absent",
    "conflict",
    "unknown",
]

# pip says that an index did not answer only in its debug log. Its output just says that no version was found.
FETCH_FAILURE = "Could not fetch URL"

_PAGE_NOT_FOUND = re.compile(rf"{FETCH_FAILURE} \S+ 404 ")
_LINES_SHOWN = 8
_CHARACTERS_SHOWN = 300
_MACHINE_SIGNS: dict[FailureCode, str] = {
    "disk-full": r"No space left on device|Disk quota exceeded|File too large",
    "killed": r"\bMemoryError\b|Cannot allocate memory|memory allocation of \d+ bytes failed",
    "not-writable": r"Permission denied|Read-only file system",
}
_PACKAGE_SIGNS: dict[FailureCode, str] = {
    "damaged-file": r"Wheel '.*' located at .* is invalid|invalid package format|BadZipFile|Bad CRC-32"
    r"|DO NOT MATCH THE HASHES|Hash mismatch for|Failed to extract archive"
    r"|^(?:zlib\.error|[\w.]*IsalError): ",
    "wrong-platform": r"is not a supported wheel on this platform|requires a different Python"
    r"|has no wheels with a matching|dependency is incompatible with the current platform",
    "package-absent": r"No matching distribution found|was not found in the (?:package registry|provided)"
    r"|there (?:is no version|are no versions) of|PackagesNotFoundError|does not exist \(perhaps",
    "conflict": r"ResolutionImpossible|No solution found when resolving|UnsatisfiableError"
    r"|Could not solve for environment specs",
}
_NEXT_STEPS: dict[FailureCode, str] = {
    "disk-full": "Free some disk space (see `tfwheels clean`), and run the command again.",
    "killed": "Something ended the installer, which is often a lack of memory. Run the command again.",
    "not-writable": "Check the permissions of that path.",
    "index-refuses": "Check the login for the package index or the proxy (`pip config list`).",
    "index-unreachable": "Check the network, the proxy and the index settings (`pip config list`).",
    "damaged-file": "Run the command again. If it fails alike, the file that it names is damaged.",
    "wrong-platform": "Use a Python and a system that the package is made for.",
    "package-absent": "Check that the package index has it (`pip config list` shows which is used).",
    "conflict": "Loosen one of the requirements that conflict, or use a new environment.",
    "unknown": "The installer's messages say why.",
}
# A shell reports a program that a signal ended as 128 plus the signal's number.
# These are SIGHUP, SIGINT, SIGKILL, SIGTERM and SIGXCPU, not all of which Windows has names for.
_ENDED_FROM_OUTSIDE = {code for number in (1, 2, 9, 15, 24) for code in (-number, 128 + number)}


@dataclass(frozen=True)
class InstallerFailure:
    """Why pip, uv or conda failed."""

    code: FailureCode
    lines: tuple[str, ...]  # what the installer said of it, without secrets

    @property
    def next_step(self) -> str:
        return _NEXT_STEPS[self.code]

    def message(self, heading: str) -> str:
        """The heading, with the installer's own words indented below it."""
        return "\n  ".join([heading, *self.lines])


def read_failure(exit_code: int, output: Sequence[str]) -> InstallerFailure:
    """Give a failure its code. For pip, `output` should include the `FETCH_FAILURE` lines of its log."""
    lines = [line.strip() for line in output if line.strip() and "Ignored the following" not in line]
    if exit_code in _ENDED_FROM_OUTSIDE:
        return InstallerFailure("killed", (f"It was ended by a signal (exit code {exit_code}).",))
    # An index that fails also makes packages look absent or in conflict, so those are considered last.
    if failure := _first_of(_MACHINE_SIGNS, lines):
        return failure
    # An index answers 404 for a package that it lacks, which is no outage.
    outage = network_failure(line for line in lines if not _PAGE_NOT_FOUND.search(line))
    if outage:
        code: FailureCode = "index-refuses" if outage.kind == "denied" else "index-unreachable"
        return InstallerFailure(code, _shown(lines, [outage.evidence]))
    unknown = InstallerFailure("unknown", _shown(lines, []) or (f"It exited with code {exit_code}.",))
    return _first_of(_PACKAGE_SIGNS, lines) or unknown


def _first_of(signs: Mapping[FailureCode, str], lines: Sequence[str]) -> InstallerFailure | None:
    for code, sign in signs.items():
        if found := [line for line in lines if re.search(sign, line)]:
            return InstallerFailure(code, _shown(lines, found[-1:]))
    return None


def _shown(lines: Sequence[str], signs: Sequence[str]) -> tuple[str, ...]:
    errors = [index for index, line in enumerate(lines) if line.lower().startswith(("error", "critical"))]
    telling = lines[errors[0] :][:_LINES_SHOWN] if errors else lines[-_LINES_SHOWN:]
    shown = [*(line for line in signs if line not in telling), *telling]
    return tuple(without_secrets(line)[:_CHARACTERS_SHOWN] for line in shown)
