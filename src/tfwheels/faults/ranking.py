"""Put the findings of one attempt in order.

The error that ended the run comes first, unless it follows from another finding. Among findings that this
does not tell apart, the table's order decides.
"""

from __future__ import annotations

from collections.abc import Mapping

from tfwheels.faults.finding import Finding
from tfwheels.faults.observed import Observed, Sighting
from tfwheels.faults.table import BUILD_STAGES, GPU_SETUP_STAGES, RUN_STAGES, Cause, causes, ranked

# Signs that a missing library was fatal, because the import itself needed it.
IMPORT_NEEDED_A_LIBRARY = ("import_error", "native_module_missing")
# Errors that a program can get merely because it has no GPU.
_FROM_HAVING_NO_GPU = ("op-has-no-gpu-kernel",)


def in_order(findings: list[Finding], shown_by: Mapping[str, Sighting], seen: Observed) -> list[Finding]:
    """First what ended the run, then the faults that it had got past, each group by its root cause."""
    errors = [causes()[one.cause] for one in findings if one.severity == "error"]
    setup = [causes()[one.cause] for one in findings if causes()[one.cause].stage in GPU_SETUP_STAGES]
    passed = [one for one in errors if any(_got_past(one, later, shown_by) for later in errors)]
    others = [one for one in errors if one not in setup]
    if any(one.anywhere or _unrelated(one, setup, shown_by, seen) for one in others):
        passed += setup
    last = [one for one in findings if causes()[one.cause] not in passed]
    return [*_most_exact(last), *_most_exact([one for one in findings if one not in last])]


def _got_past(earlier: Cause, later: Cause, shown_by: Mapping[str, Sighting]) -> bool:
    """Whether the log goes on from `earlier` to a known error of a later step, which it does not lead to."""
    if any(
        one.anywhere or one.vague or one.broad or one.stage in GPU_SETUP_STAGES for one in (earlier, later)
    ):
        return False
    if later.id in earlier.leads_to:
        return False
    stages = BUILD_STAGES if earlier.stage in BUILD_STAGES else RUN_STAGES
    is_later_step = later.stage in stages[stages.index(earlier.stage) + 1 :]
    return is_later_step and shown_by[earlier.id].place.line < shown_by[later.id].place.line


def _unrelated(error: Cause, setup: list[Cause], shown_by: Mapping[str, Sighting], seen: Observed) -> bool:
    """Whether TensorFlow went on after the faults of its GPU's set-up, and then stopped with `error`."""
    if seen.first(*IMPORT_NEEDED_A_LIBRARY) or any(error.id in one.leads_to for one in setup):
        return False
    # A cause's own message, unlike the loader's warnings and the driver's, may itself be the fatal one.
    own = [shown_by[one.id].place.line for one in setup if shown_by[one.id] in seen.sightings(one.id)]
    if own:
        is_import = error.stage == "import" and not error.broad and "dll_load_failed" not in seen
        return is_import and max(own) < shown_by[error.id].place.line
    if error.stage == "gpu":
        return not (error.vague or error.broad or error.id in _FROM_HAVING_NO_GPU)
    return not any(shown_by[one.id] in seen.sightings("library_missing") for one in setup)


def _most_exact(findings: list[Finding]) -> list[Finding]:
    """Rank the findings, without the broad and the vague ones that a more exact one accounts for."""
    fallback = ranked(one for one in findings if causes()[one.cause].broad)[:1]
    known = [one for one in findings if not causes()[one.cause].broad]
    if fallback and not any(one.severity == "error" for one in known):
        return ranked([*fallback, *known])
    precise = [one for one in known if not causes()[one.cause].vague]
    explained = {"error": any(one.severity == "error" for one in precise), "warning": bool(precise)}
    return ranked(one for one in known if one in precise or not explained.get(one.severity))
