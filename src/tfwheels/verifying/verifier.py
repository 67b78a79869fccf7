"""Verify one wheel: static checks, then run-time checks, then evidence."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tfwheels import __version__
from tfwheels.errors import InputError, MachineError, TfwheelsError, error_for_os
from tfwheels.progress import Reporter
from tfwheels.verifying.checklist import CUDA_PREFIX, Checklist, checklist_for
from tfwheels.verifying.environments import EnvironmentMaker, Hardware, machine_from
from tfwheels.verifying.listing import ListedWheel
from tfwheels.verifying.offline import fetch_dependencies, local_dependencies
from tfwheels.verifying.results import REPRODUCE_CHECK, Verification
from tfwheels.verifying.script import Installation, ScriptReader
from tfwheels.verifying.skipping import gpus_for, reason_to_skip
from tfwheels.verifying.unrecorded import cell_without_label, temporary_record
from tfwheels.wheels.evidence import DEVICES, Check, Device, Evidence, EvidenceGpu, verdict
from tfwheels.wheels.record import Record
from tfwheels.wheels.scan import WheelScan
from tfwheels.wheels.static_checks import static_checks
from tfwheels.wheels.store import Store

_NOT_RUN = Check(name="run-time", status="skipped", detail="Not run, because a static check failed.")


@dataclass(frozen=True)
class Verifier:
    device: Device
    store: Store  # takes the evidence
    reporter: Reporter
    maker: EnvironmentMaker | None = None  # None for static checks alone
    hardware: Hardware = field(default_factory=Hardware)
    cuda_packages: bool = False
    without_avx: bool = False  # try a wheel without AVX, where neither a record nor a variant gives a level
    only_missing: bool = False
    fetch_only: bool = False  # get what the checks will need, and run none
    fallback: EnvironmentMaker | None = None  # what a later run may use in place of `maker`
    reproduce: Callable[[Path, Record | None, Reporter], Check] | None = None

    def verify(self, listed: ListedWheel) -> Verification:
        """An error with one wheel is returned as its result, so that the others still get their turn."""
        try:
            if self.fetch_only:
                return self._fetch_ahead(listed)
            if skipped := self._skip_before_download(listed):
                return skipped
            with listed.fetch() as wheel:
                return self._verify(listed, wheel)
        except BrokenPipeError:
            raise
        except OSError as error:
            return Verification(listed.name, error=error_for_os(error))
        except TfwheelsError as error:
            return Verification(listed.name, error=error)

    def _fetch_ahead(self, listed: ListedWheel) -> Verification:
        """No wheel is skipped for this machine's GPU or CPU, as another machine will run it."""
        record = listed.record
        if self.reproduce or (self.maker and not record):
            with listed.fetch() as wheel:
                if self.reproduce:
                    self.reproduce(wheel, record, self.reporter)  # which leaves its downloads in the cache
                if self.maker and not record:
                    static = static_checks(wheel, listed.label, None, self.reporter)
                    # One that cannot be read fails its static checks later, and needs nothing for that.
                    record = self._record_of(listed, static.sha256, static.scan) if static.scan else None
        if self.maker and record:
            on_gpu = self.device == "gpu"
            with_cuda = bool(record.cell.cuda) and (on_gpu or self.cuda_packages)
            fetch_dependencies(record, listed.folder, self.reporter, with_cuda=with_cuda)
            self.maker.fetch_ahead(record.cell, on_gpu)
            if self.fallback:
                with suppress(MachineError):  # most runs will not need it
                    self.fallback.fetch_ahead(record.cell, on_gpu)
        return Verification(listed.name, fetched=True)

    def _record_of(self, listed: ListedWheel, sha256: str, scan: WheelScan) -> Record:
        cell = listed.label or cell_without_label(listed.name, scan, self.hardware.gpus, self.without_avx)
        return listed.record or temporary_record(listed.name, sha256, scan, cell)

    def _skip_before_download(self, listed: ListedWheel) -> Verification | None:
        if listed.claims and (reason := self._reason_to_skip(listed.claims)):
            return Verification(listed.name, skipped=reason)
        if self.only_missing and listed.record and self.has_passed_before(listed.record, listed):
            return Verification(
                listed.name, skipped="it has passed such a run already", verdict=listed.verdict()
            )
        return None

    def _verify(self, listed: ListedWheel, wheel: Path) -> Verification:
        self.reporter.note(f"Checking the contents of {listed.name}")
        static = static_checks(wheel, listed.label, listed.record, self.reporter)
        checks = list(static.checks)
        if self.reproduce and static.passed:
            checks.append(self.reproduce(wheel, listed.record, self.reporter))
        is_sound = all(check.status != "failed" for check in checks)
        evidence = Evidence(
            wheel=listed.name,
            sha256=static.sha256,
            device="none",
            passed=is_sound,
            checks=[*checks, *([_NOT_RUN] if self.maker and not is_sound else [])],
            environment={"tfwheels": __version__},
        )
        if self.maker and is_sound and static.scan:
            record = self._record_of(listed, static.sha256, static.scan)
            if reason := self._reason_to_skip(record):
                return Verification(listed.name, skipped=reason)
            checklist = self._checklist(record)
            with local_dependencies(
                record, listed.folder, self.reporter, with_cuda=checklist.with_cuda
            ) as local:
                if local:
                    self.reporter.note(f"Taking the packages from {local.folder}")
                installation = Installation(wheel, record, checklist, local)
                evidence = self._with_run_time_checks(evidence, installation, static.scan)
        is_recorded = listed.record and listed.record.sha256 == static.sha256
        overall = listed.verdict(evidence) if is_recorded else None
        return Verification(listed.name, evidence, self.store.add_evidence(evidence), overall)

    def _with_run_time_checks(
        self, static: Evidence, installation: Installation, scan: WheelScan
    ) -> Evidence:
        """Raises MachineError where the run neither passed nor showed a fault of the wheel."""
        assert self.maker
        by_hand, cell = " ".join(installation.recipe.by_hand), installation.record.cell
        if by_hand and not cell.uses_jetpack_cuda:
            raise MachineError("No installer can bring all that this wheel needs.", by_hand)
        checklist = installation.checklist
        reader = ScriptReader(checklist, self.reporter)
        ended = self.maker.run(installation, reader.add)
        checks, libraries = [reader.install_check(ended.code, scan)], {}
        if checks[0].status == "passed":
            found = reader.probe.finish(ended.code, out_of_memory=ended.out_of_memory)
            # Of a remote engine's CPU and an image's glibc, nothing was known before the probe ran there.
            machine = machine_from({"arch": self.hardware.machine.arch, **reader.probe.machine})
            if found.failed and (lack := reason_to_skip(installation.record, "cpu", machine, ())):
                raise MachineError(f"This machine cannot verify the wheel: {lack}.", "Use one that can.")
            failed = (check.name for check in found.checks if check.status == "failed")
            if cell.uses_jetpack_cuda and any(name.startswith(CUDA_PREFIX) for name in failed):
                raise MachineError(
                    "JetPack's CUDA does not load here, and the wheel cannot bring it.", by_hand
                )
            if found.machine_error and not found.failed:
                raise found.machine_error
            checks, libraries = [*checks, *found.checks], dict(found.libraries)
        return Evidence(
            wheel=static.wheel,
            sha256=static.sha256,
            device=checklist.device,
            passed=all(check.status != "failed" for check in checks),
            checks=[*static.checks, *checks],
            gpus=[EvidenceGpu(name=gpu.name, capability=str(gpu.capability)) for gpu in checklist.gpus],
            driver=self.hardware.machine.driver if checklist.gpus else None,
            libraries=libraries,
            environment={**static.environment, **ended.environment},
        )

    def _checklist(self, record: Record) -> Checklist:
        gpus = gpus_for(record, self.hardware.gpus) if self.device == "gpu" else ()
        return checklist_for(record.cell, gpus, cuda_packages=self.cuda_packages)

    def _reason_to_skip(self, record: Record) -> str | None:
        if self.without_avx and record.cell.cpu != "noavx":
            # The failure would stand against the wheel for good, though it never claimed that level.
            raise InputError(
                f"The wheel says that it is for the CPU level {record.cell.cpu}, not noavx.",
                "Leave --cpu out: it is for wheels that have neither a record nor a variant of ours.",
            )
        return reason_to_skip(record, self.device, self.hardware.machine, self.hardware.gpus)

    def has_passed_before(self, record: Record, listed: ListedWheel) -> bool:
        """Whether no failure stands, and earlier passes cover all that this run would show."""
        if verdict(record, listed.evidence).failures or listed.has_damaged_evidence:
            return False
        checklist, good_runs = self._checklist(record), [run for run in listed.evidence if not run.failed]
        if self.reproduce and all(check.name != REPRODUCE_CHECK for run in good_runs for check in run.checks):
            return False
        enough = DEVICES if self.device == "none" else ("gpu", checklist.device)
        passes = [run for run in good_runs if run.device in enough]
        seen = {gpu.capability for run in passes for gpu in run.gpus}
        return bool(passes) and {str(gpu.capability) for gpu in checklist.gpus} <= seen
