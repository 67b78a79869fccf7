"""The table of causes in `data/`. Its order is the ranking: a cause stands above what it can lead to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import yaml

from tfwheels.faults.finding import Component, Finding, Need, Retry, Severity
from tfwheels.faults.signs import Sign

HARMLESS = "harmless"
FOR_LINUX = "This fix is for Linux, which includes WSL2 and containers."
NetworkFailureKind = Literal["unavailable", "certificate", "denied", "not-found"]

# The steps of a build and of a run, in order. Failing at one shows that those before it were passed.
BUILD_STAGES = ("configure", "fetch", "compile", "package")
RUN_STAGES = ("install", "import", "driver", "libraries", "gpu")
# After a fault of these stages, TensorFlow goes on without the GPU.
GPU_SETUP_STAGES = ("driver", "libraries")

_FILES = (
    *("bazel", "downloads", "compilers", "ops", "clusters", "install", "imports"),
    *("packages", "models", "driver", "libraries", "op_libraries", "running", "programs", "broad"),
)
_OPTIONAL = re.compile(r"\[\[(.*?)(?:\|\|(.*?))?\]\]", re.DOTALL)
_FIELD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Cause:
    """One entry; docs/faults.md describes the fields."""

    id: str
    stage: str
    summary: str
    fix: str
    retry: Retry = "never"
    severity: Severity = "error"
    kind_of: str | None = None
    network: NetworkFailureKind | None = None
    vague: bool = False
    broad: bool = False
    anywhere: bool = False
    is_the_exception: bool = False
    on_windows: str = ""
    on_macos: str = ""
    for_linux: bool = False
    needs: Component | None = None
    when: list[str] = field(default_factory=list)
    replaces: list[str] = field(default_factory=list)
    leads_to: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def finding(self, values: Mapping[str, str]) -> Finding:
        """The cause with a log's values in its texts, and with the fix for the log's operating system."""
        system = values.get("system", "")
        fix = {"windows": self.on_windows, "macos": self.on_macos}.get(system)
        if not fix:
            fix = f"{FOR_LINUX} {self.fix}" if system and self.for_linux else self.fix
        need = None
        if self.needs and not system and not values.get("arm"):  # the packages are for Linux on x86-64
            versions = (values.get(name, "") for name in ("release", "needed_cuda", "cudnn", "cc"))
            need = Need(self.needs, *versions)
        summary = filled(self.summary, values)
        return Finding(self.id, summary, filled(fix, values), self.retry, self.severity, need=need)


@dataclass(frozen=True)
class Noise:
    """A message that worries people and means nothing."""

    what: str
    why: str
    signs: list[str]
    unless_gpu_fault: bool = False
    fix: str = ""  # for a message that is harmless only to some users


def filled(template: str, values: Mapping[str, str]) -> str:
    """Put in `{fields}`. `[[this||that]]` is `this` where all of its fields are known, and else `that`."""

    def choose(part: re.Match[str]) -> str:
        return part[1] if all(values.get(name) for name in _FIELD.findall(part[1])) else part[2] or ""

    return _FIELD.sub(lambda name: values[name[1]], _OPTIONAL.sub(choose, template))


@cache
def causes() -> Mapping[str, Cause]:
    """Every cause by its id, in the order of the ranking."""
    return {name: Cause(name, **entry) for file in _FILES for name, entry in _data(file).items()}


@cache
def noises() -> Mapping[str, Noise]:
    return {name: Noise(**entry) for name, entry in _data("noise").items()}


def clues(kind: str) -> Mapping[str, list[str]]:
    """One section of `data/clues.yaml`: facts, symptoms or progress."""
    section: Mapping[str, list[str]] = _data("clues")[kind]
    return section


@cache
def all_signs() -> list[Sign]:
    named = {name: cause.signs for name, cause in causes().items()}
    named.update((name, noise.signs) for name, noise in noises().items())
    for kind in _data("clues"):
        named.update(clues(kind))
    return [
        *(Sign(name, one, is_fact=name in clues("facts")) for name, all_ in named.items() for one in all_),
        *(Sign(cause.id, wording, weak=True) for cause in causes().values() for wording in cause.warnings),
    ]


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Errors before warnings, each in the table's order, with every consequence marked."""
    order = [*causes(), HARMLESS]
    ordered = sorted(
        findings, key=lambda one: (get_args(Severity).index(one.severity), order.index(one.cause))
    )
    roots: dict[str, str] = {}
    for finding in ordered:
        for consequence in causes()[finding.cause].leads_to if finding.is_fault else ():
            roots.setdefault(consequence, finding.cause)
    return [replace(finding, follows_from=roots.get(finding.cause)) for finding in ordered]


def as_reported(findings: Iterable[Finding]) -> list[Finding]:
    """Report each entry that is a `kind_of` another under that other's id, and keep the first of each id."""
    reported: dict[str, Finding] = {}
    for finding in findings:
        name = causes()[finding.cause].kind_of or finding.cause
        root = finding.follows_from and (causes()[finding.follows_from].kind_of or finding.follows_from)
        reported.setdefault(name, replace(finding, cause=name, follows_from=root))
    return list(reported.values())


@cache
def _data(name: str) -> Any:
    text = (Path(__file__).parent / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
