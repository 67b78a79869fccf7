"""Say why a builder failed and what the user can do, and decide whether another attempt may help."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tfwheels.building.source.log import BuildLog, MissingDownload
from tfwheels.building.source.payload.remote import REMOTE_EXIT_CODES
from tfwheels.errors import InputError, JobError, MachineError, TfwheelsError
from tfwheels.faults import Retry, findings_in, network_failure
from tfwheels.host.offline import NotFetchedError, is_offline
from tfwheels.redact import without_secrets

_KINDS = {"input": InputError, "machine": MachineError, "build": JobError}
# The container as a whole was stopped or killed, or the engine went down under it.
_ENDED_FROM_OUTSIDE = (137, 143, 255)
_LINES_SHOWN = 15
# Answers that an address will give again. 408 and 429 ask the client to come back.
_FINAL_ANSWER = re.compile(r"Checksum was|GET returned 4(?!08|29)")


@dataclass(frozen=True)
class BuildFailure:
    error: TfwheelsError  # what is raised if there is no further attempt
    summary: str  # one sentence, for the warning before another attempt
    retry: Retry = "never"
    step: str = ""


def name_failure(log: BuildLog, exit_code: int, out_of_memory: bool) -> BuildFailure:
    def failure(summary: str, details: list[str], advice: list[str], retry: Retry = "never") -> BuildFailure:
        error = JobError("\n  ".join([summary, *filter(None, details)]), "\n".join([*advice, where]))
        return BuildFailure(error, summary, retry, log.step)

    where = f"The full log is {log.path}."
    if refusal := log.refusal:
        if refusal["kind"] == "not-fetched":
            error = NotFetchedError.about(refusal["message"], refusal["next_step"])
            return BuildFailure(error, error.message)
        kind = _KINDS.get(refusal["kind"], JobError)
        return BuildFailure(kind(refusal["message"], f"{refusal['next_step']} {where}"), refusal["message"])
    finding = next(iter(findings_in(log.step_lines)), None)
    if out_of_memory and not (finding and finding.cause == "out-of-memory"):
        summary = "The kernel killed a process of the build for lack of memory. (out-of-memory)"
        return failure(summary, [], ["Give the engine more memory or swap, or lower --jobs."], "fewer-jobs")
    if exit_code in _ENDED_FROM_OUTSIDE and not out_of_memory:
        return failure(
            "The builder was stopped from outside.", [], ["Run the same command to resume."], "same"
        )
    if exit_code in REMOTE_EXIT_CODES:
        advice = ["Check the service, and run the same command to resume."]
        return failure("The remote cache or executor failed.", _error_lines(log), advice, "same")
    download = finding if finding and finding.cause == "download-failed" else None
    if is_offline() and download:
        advice = [
            "Only what Bazel's repository rules download can be fetched ahead. Build without --offline."
        ]
        return failure("A step of the build tried to download, under --offline.", [download.evidence], advice)
    if log.missing_downloads and not (finding and finding.cause == "disk-full"):
        missing = log.missing_downloads[0]
        summary, details, advice, retry = _download_failure(missing)
        if download and not missing.wanted and _was_refused(log):
            summary = f"{missing.file} could not be downloaded. {download.summary} ({download.cause})"
            advice, retry = [download.fix, f"Or get the file another way, {_supply(missing)}"], download.retry
        return failure(summary, details, advice, retry)
    if finding:
        advice = [finding.fix, *finding.commands]
        if log.step == "bazel" and download and (url := log.facts.get("bazel_url")):
            advice = [f"Check the network, or save {url} in a folder and pass that with --distdir."]
        return failure(f"{finding.summary} ({finding.cause})", [finding.evidence], advice, finding.retry)
    return failure(f"The step '{log.step}' failed with exit code {exit_code}.", _error_lines(log), [])


def _was_refused(log: BuildLog) -> bool:
    """Whether a certificate or a login is in the way. A finding has one id for every failed download."""
    failure = network_failure(log.step_lines)
    return failure is not None and failure.kind in ("certificate", "denied")


def _download_failure(missing: MissingDownload) -> tuple[str, list[str], list[str], Retry]:
    """The summary, details, advice and retry. Unlike the table of faults, these can name the file."""
    details = [without_secrets(f"{each.url}: {each.answer}") for each in missing.answers]
    may_pass = [each for each in missing.answers if not _FINAL_ANSWER.search(each.answer)]
    supply = _supply(missing)
    if missing.wanted:
        summary = f"{missing.file} arrived with another checksum than the tree pins. (checksum-mismatch)"
        advice = [f"Find the file whose checksum is {missing.wanted}, {supply}"]
        if missing.pinned_in:
            advice.append(
                "Or check that the new file holds the same sources, and add a patch to the row's "
                f"`patches` that puts its checksum into {' and '.join(missing.pinned_in)}."
            )
    elif any(not each.from_mirror for each in may_pass):
        summary = f"{missing.file} could not be downloaded. (download-failed)"
        advice = [
            "Run the same command again: what has arrived is kept. If it keeps failing, check the proxy "
            f"(HTTPS_PROXY), or get the file another way, {supply}"
        ]
    else:
        summary = f"{missing.file} is not to be had at any of its addresses. (download-gone)"
        advice = [
            f"Find a copy, {supply} Bazel checks it against the tree's checksum.",
            "Or name a mirror that has it in TFWHEELS_DOWNLOAD_MIRRORS.",
        ]
    return summary, details, advice, "same" if may_pass else "never"


def _supply(missing: MissingDownload) -> str:
    return f"save it in a folder as {missing.file}, and run the same command with --distdir FOLDER."


def _error_lines(log: BuildLog) -> list[str]:
    """The lines that the step's output marks as errors, or else its last lines."""
    lines = [without_secrets(line)[:300] for line in log.step_lines if line.strip()]
    errors = [line for line in lines if line.startswith(("ERROR", "Error", "FATAL")) or "error:" in line]
    return errors[:_LINES_SHOWN] or lines[-_LINES_SHOWN:]
