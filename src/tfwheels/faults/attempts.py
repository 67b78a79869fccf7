"""Split a log into attempts, and work out which faults a later attempt got past."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from tfwheels.faults.explanation import Explanation, QuotedLine, Success
from tfwheels.faults.finding import Finding
from tfwheels.faults.observed import Observed
from tfwheels.faults.ranking import IMPORT_NEEDED_A_LIBRARY
from tfwheels.faults.reasoning import findings_of, only_the_import_looked
from tfwheels.faults.signs import COMMAND, ERROR, Hit, LogLine, hits_in
from tfwheels.faults.table import (
    BUILD_STAGES,
    GPU_SETUP_STAGES,
    HARMLESS,
    RUN_STAGES,
    Cause,
    all_signs,
    as_reported,
    causes,
    clues,
    noises,
)

# Commands that look at the machine. Their output belongs to the attempt before them.
_LOOKS = re.compile(
    rb"(?:sudo)?(?:nvidia-smi|nvcc-V|echo|cat|ls|grep|ldd|ldconfig-p|find|which|dmesg|printenv|env\||free|df"
    rb"|uname|dpkg|tail|head|readlink|\S*(?:pip3?|conda|mamba)(?:list|show|freeze|debug)|\S*--version)"
)
_STARTS_A_CONTAINER = re.compile(
    rb"(?:sudo)?(?:(?:docker|podman)(?:container)?run|(?:singularity|apptainer)(?:exec|run))"
)
# For each sign of progress: the last stage that it shows was passed, and another sign that must be there too.
_PROOFS = {
    "configured": ("configure", None),
    "analysed": ("fetch", None),
    "compiling": ("compile", "ended"),
    "built": ("package", None),
    "installed": ("install", None),
    "gpu_found": ("driver", None),
    "gpu_listed": ("libraries", None),
    "trained": ("gpu", "gpu_listed"),
}
_SUCCESSES: dict[str, Literal["gpu-found", "built", "installed"]] = {
    "gpu_listed": "gpu-found",
    "built": "built",
    "installed": "installed",
}
_ABOUT_THE_GPU = re.compile(rb"(?i)cuda|dnn|blas|gpu|nvidia|libcu|device|traceback|\.dll|\.so\b")
# What a program raises when it takes the first GPU of an empty list, or asserts that there is one.
_FROM_AN_EMPTY_LIST = re.compile(rb"IndexError|AssertionError")
# What the scripts around a program print when it has exited. ./configure says "finished" even then.
_AFTER_LAST_WORDS = (ERROR, "configured")
_REPORTS_AN_EXIT = re.compile(rb"(?i)exit(?:ed with)? (?:code|status)|non-zero|job failed|failed to solve")
_UNKNOWN_ERROR = "stopped-by-unknown-error"
_MOST_REMEMBERED = 1000


class _Seen(NamedTuple):
    finding: Finding
    place: LogLine
    attempt: int
    mended_in: int | None = None


def explain_blocks(blocks: Iterable[bytes]) -> Explanation:
    """Explain a log, given as the blocks that `reading` makes of it."""
    history = _History()
    for seen in history.split(hits_in(blocks, all_signs(), known={*causes(), *noises()})):
        history.add(seen)
    return history.explanation()


class _History:
    """The attempts so far: which faults remain, which were mended, and how the last attempt ended."""

    def __init__(self) -> None:
        self._attempts = 0
        self._standing: dict[str, _Seen] = {}
        self._mended: dict[str, _Seen] = {}
        self._noise: dict[str, LogLine] = {}
        self._unexplained: LogLine | None = None
        self._unexplained_until = ""  # the stage that a later attempt must pass to clear that error
        self._success: Success | None = None
        self._remembered: dict[Hashable, list[tuple[Finding, Hashable]]] = {}

    def split(self, hits: Iterable[Hit]) -> Iterator[Observed]:
        """A command starts an attempt. Without prompts, so does any event after one has ended or failed."""
        events = {*causes(), *clues("symptoms"), *_PROOFS} - {"no_gpu_listed", "gave_up", "killed"}
        lasting = clues("facts")
        seen = Observed()
        for hit in hits:
            if hit.name == COMMAND:
                fresh = bool(seen.names()) and not _LOOKS.match(hit.fields["line"])
            elif (hit.name in events and "ended" in seen) or (hit.name == ERROR and "built" in seen):
                fresh = True
            elif "last_words" in seen:
                fresh = hit.name not in lasting and hit.name not in _AFTER_LAST_WORDS
            else:
                fresh = hit.name in _PROOFS and hit.name not in seen and self._passes_an_error(hit.name, seen)
            if fresh:
                yield seen
                seen = Observed({name: seen.sightings(name) for name in _lasting(seen) if name in seen})
            if hit.name != COMMAND:
                seen.add(hit)
            elif _STARTS_A_CONTAINER.match(hit.fields["line"]):
                seen.add(hit._replace(name="docker_run"))
        yield seen

    def add(self, seen: Observed) -> None:
        placed = self._findings(seen)
        findings = [finding for finding, _ in placed]
        passed = _stages_passed(seen, findings)
        gpu_fault = any(causes()[finding.cause].stage in GPU_SETUP_STAGES for finding in findings)
        error, until = _unexplained_error(seen, findings), "package" if "bazel" in seen else "gpu"
        roots = [] if "installed" in seen else self._roots_of(findings)
        left = [
            one.finding
            for name, one in self._standing.items()
            if not (causes()[name].broad or causes()[name].stage in passed)
        ]
        if error and (unknown := _unknown_ending(error, seen, findings, left)):
            placed.insert(0, (causes()[unknown].finding({}), error))
        if not (error or findings or "gpu_listed" in seen) and (no_gpu := seen.first("no_gpu_listed")):
            error, until = no_gpu.place, "libraries"
        if success := _success(seen):
            self._success = success
        for name in filter(noises().__contains__, seen.names()):
            if not (gpu_fault and noises()[name].unless_gpu_fault):
                self._noise.setdefault(name, seen.sightings(name)[0].place)
        mends = [name for name in self._standing if causes()[name].stage in passed and name not in roots]
        # Installing is what people do between attempts, unless it is what had failed.
        if not (findings or error or mends or passed - {"install"}):
            return
        self._attempts += 1
        now = {finding.cause: _Seen(finding, place, self._attempts) for finding, place in placed}
        self._mended.update(
            (name, self._standing.pop(name)._replace(mended_in=self._attempts)) for name in mends
        )
        earlier = {name: one for name, one in self._standing.items() if name not in now}
        if not error and only_the_import_looked(seen) and _all_about_the_gpu_setup(findings):
            roots += [name for name in earlier if causes()[name].stage == "import" or causes()[name].anywhere]
        self._standing = {name: earlier[name] for name in roots} | now | earlier
        for name in now:
            self._mended.pop(name, None)
        if error or self._unexplained_until in passed or any(one.severity == "error" for one in findings):
            self._unexplained, self._unexplained_until = error, until

    def explanation(self) -> Explanation:
        standing = sorted(self._standing.values(), key=lambda one: one.finding.severity != "error")
        if len(standing) == 1 and standing[0].finding.cause == _UNKNOWN_ERROR:
            standing = []  # it only keeps other findings from the first place
        findings = as_reported(map(self._with_place, standing))
        error = self._unexplained
        success = None if findings or error else self._success
        if self._noise:
            findings.append(self._harmless(healthy=bool(success)))
        return Explanation(
            findings=tuple(findings),
            mended=tuple(as_reported(map(self._with_place, self._mended.values()))),
            attempts=max(self._attempts, 1),
            unexplained=QuotedLine(error.line, error.evidence) if error else None,
            success=success,
        )

    def _roots_of(self, findings: list[Finding]) -> list[str]:
        """The faults of an earlier attempt of which this attempt shows only a consequence."""
        later = [causes()[one.cause] for one in findings if one.severity == "error"]
        return [
            name
            for name, one in self._standing.items()
            if later
            and one.finding.severity == "error"
            and all(_follows_from(cause, causes()[name]) for cause in later)
        ]

    def _findings(self, seen: Observed) -> list[tuple[Finding, LogLine]]:
        """A program in a restart loop makes the same attempt thousands of times, so the answers are kept."""
        sightings = seen.by_key()
        key = tuple(sightings)
        if key not in self._remembered:
            if len(self._remembered) == _MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = [(finding, sighting.key) for finding, sighting in findings_of(seen)]
        return [(finding, sightings[shown_by].place) for finding, shown_by in self._remembered[key]]

    def _passes_an_error(self, proof: str, seen: Observed) -> bool:
        """Whether this progress is impossible after the errors so far, so that the program was run again."""
        stage, together_with = _PROOFS[proof]
        return not together_with and any(
            finding.severity == "error" and causes()[finding.cause].stage in _up_to(stage)
            for finding, _ in self._findings(seen)
        )

    def _with_place(self, one: _Seen) -> Finding:
        attempt = one.attempt if self._attempts > 1 else None
        place = one.place
        return replace(
            one.finding, line=place.line, evidence=place.evidence, attempt=attempt, mended_in=one.mended_in
        )

    def _harmless(self, *, healthy: bool) -> Finding:
        kinds = [noises()[name] for name in self._noise]
        first = next(iter(self._noise.values()))
        fix = " ".join(kind.fix for kind in kinds if kind.fix) or "Ignore these messages."
        if self._unexplained:
            fix = f"{fix} The log also has an error, which is still unexplained."
        return Finding(
            HARMLESS,
            "Harmless: " + "; ".join(f"{kind.what} ({kind.why})" for kind in kinds) + ".",
            "The log shows no fault, so there is nothing to fix." if healthy else fix,
            severity="note",
            line=first.line,
            evidence=first.evidence,
        )


def _follows_from(later: Cause, earlier: Cause) -> bool:
    """Whether `later` says only that TensorFlow or its GPU is still missing, or is `earlier` made vaguer."""
    if later.id == "gpu-not-listed":
        return later is not earlier and earlier.stage in GPU_SETUP_STAGES
    if later is earlier or not (earlier.stage == "install" or earlier.network):
        return False
    same_kind = (later.kind_of or later.id) == (earlier.kind_of or earlier.id)
    return later.id == "tensorflow-missing" or (same_kind and later.vague and not earlier.vague)


def _unexplained_error(seen: Observed, findings: list[Finding]) -> LogLine | None:
    """The most telling error line of an attempt, unless its findings account for its errors."""
    by_form = {one.fields["form"]: one.place for one in seen.sightings(ERROR)}
    errors = [causes()[finding.cause] for finding in findings if finding.severity == "error"]
    stages = {cause.stage for cause in errors if not cause.broad}
    if "built" in seen:  # what looked like an error was a compiler quoting source, or a mirror that failed
        return None
    if not stages:
        # A traceback's own error says more than the messages before it, and either more than "Aborted".
        messages = [place for form, place in by_form.items() if form != "aftermath"]
        return by_form.get("exception") or min(messages, default=by_form.get("aftermath"))
    exception = None if any(cause.is_the_exception for cause in errors) else by_form.get("exception")
    if exception and stages <= set(GPU_SETUP_STAGES) and not _ABOUT_THE_GPU.search(exception.text):
        return exception  # the program went on without the GPU, and then died of something else
    return None


def _unknown_ending(error: LogLine, seen: Observed, findings: list[Finding], earlier: list[Finding]) -> str:
    """The cause to name for an unknown error, where a fault that did not end the run would else be first."""
    form = next((one.fields["form"] for one in seen.sightings(ERROR) if one.place == error), "")
    if _REPORTS_AN_EXIT.search(error.text):
        return ""
    about_the_gpu = _ABOUT_THE_GPU.search(error.text)
    if not findings:
        may_follow = about_the_gpu and _all_about_the_gpu_setup(earlier)
        return _UNKNOWN_ERROR if earlier and form in ("exception", "message") and not may_follow else ""
    if form != "exception" or about_the_gpu:
        return ""
    if causes()[findings[0].cause].stage not in GPU_SETUP_STAGES:
        return _UNKNOWN_ERROR if findings[0].severity != "error" else ""
    wanted_a_gpu = "no_gpu_listed" in seen and _FROM_AN_EMPTY_LIST.search(error.text)
    stopped = wanted_a_gpu or seen.first(*IMPORT_NEEDED_A_LIBRARY, "dll_load_failed")
    return "" if stopped else "exception-unrelated-to-gpu"


def _all_about_the_gpu_setup(findings: list[Finding]) -> bool:
    return all(causes()[one.cause].stage in GPU_SETUP_STAGES for one in findings)


def _success(seen: Observed) -> Success | None:
    for name, what in _SUCCESSES.items():
        if sighting := seen.first(name):
            return Success(what, sighting.place.line, sighting.place.evidence)
    return None


def _lasting(seen: Observed) -> list[str]:
    """The names that carry over to the next attempt: the facts, and a `docker run` that opened a shell."""
    in_shell = "docker_run" in seen and re.search(r"(ba|/|-gpu)sh$", seen.value("docker_run", "line"))
    return [*clues("facts"), *(["docker_run"] if in_shell else [])]


def _up_to(stage: str) -> tuple[str, ...]:
    ladder = BUILD_STAGES if stage in BUILD_STAGES else RUN_STAGES
    return ladder[: ladder.index(stage) + 1]


def _stages_passed(seen: Observed, findings: list[Finding]) -> set[str]:
    """The stages that an attempt got through. An earlier fault of such a stage is mended unless it recurs."""
    reached = [stage for name, (stage, other) in _PROOFS.items() if name in seen and (other or name) in seen]
    passed = {stage for last in reached for stage in _up_to(last)}
    for finding in findings:
        cause = causes()[finding.cause]
        if cause.stage in GPU_SETUP_STAGES and only_the_import_looked(seen):
            passed.add("install")
        elif finding.severity == "error" and not (cause.anywhere or cause.broad):
            passed.update(_up_to(cause.stage)[: -1 if cause.vague else None])
    return passed
