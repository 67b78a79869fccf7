"""Rewrite every fatbin of some libraries for a cell's GPUs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from tfwheels.binaries import fatbin as fatbins
from tfwheels.binaries.coverage import DeviceCode
from tfwheels.binaries.images import GpuImage, content_of, stored_bytes, with_ptx
from tfwheels.binaries.library import device_code_of
from tfwheels.binaries.span import Span, file_named_in_errors
from tfwheels.building.finish import Edits
from tfwheels.building.repack.cubins import CompileJob, Cubins, mended_text
from tfwheels.building.repack.selection import ImageChoice, ptx_for, select
from tfwheels.compat.gpus import Capability
from tfwheels.errors import InputError
from tfwheels.matrix.cell import Cell
from tfwheels.matrix.repack_rules import inherited_limits
from tfwheels.progress import Reporter, Timings
from tfwheels.wheels.unpack import Unpacked

_USE_SOURCE = "Use --method source."


@dataclass
class _Survey:
    """What a repack would find, counted over the fatbins that the program loads, before anything changes."""

    loaded: int = 0
    mended: int = 0
    without_code: Counter[Capability] = field(default_factory=Counter)
    without_ptx: Counter[Capability] = field(default_factory=Counter)
    bare_without_native_code: Counter[Capability] = field(default_factory=Counter)
    without_nccl: set[Capability] = field(default_factory=set)


def rewrite_gpu_code(cell: Cell, unpacked: Unpacked, *, timings: Timings, reporter: Reporter) -> Edits:
    """Leave in each fatbin only what the cell's GPUs run, compiling it from PTX where it is missing."""

    def choices(needs_work: Callable[[ImageChoice], object]) -> Iterator[tuple[str, ImageChoice]]:
        """Walk the fatbins that need work. A library is skipped unread if none of its groups needs any."""
        for name, library in unpacked.libraries.items():
            if any(needs_work(select(fatbin, cell.cc, cell.ptx)) for fatbin, _ in library.code.groups):
                selected = (select(fatbin, cell.cc, cell.ptx) for fatbin in unpacked.fatbins(name))
                yield from ((name, choice) for choice in selected if needs_work(choice))

    survey = _survey(cell, device_code_of(unpacked.libraries.values()))
    _refuse_gaps(survey)

    to_compile = choices(lambda choice: choice.compile)
    jobs = [job for name, choice in to_compile for job in _jobs(name, unpacked, choice)]
    cubins, made_with = None, {}
    left_as_ptx = Counter[Capability]()
    with ExitStack() as stack:
        if jobs:
            unpacked.digests()  # a damaged member is named now, not after minutes of compiling
            with timings.step("compile"):
                cubins = Cubins(jobs, cell.cuda or cell.release.cuda, reporter)
                made_with = stack.enter_context(cubins.compiled())
        with timings.step("rewrite"):
            for name, choice in choices(lambda choice: not choice.changes_nothing):
                compiled = {job: cubins.image(job) for job in _jobs(name, unpacked, choice)} if cubins else {}
                with file_named_in_errors(name):
                    left_as_ptx.update(_rewrite(unpacked.files[name], choice, compiled))

    without_nccl = sorted(survey.without_nccl)
    on_ptx = [gpu for gpu in cell.cc if any(cc.runs_on(gpu) for cc in left_as_ptx)]
    return Edits(
        [*_limits(jobs, without_nccl, left_as_ptx, survey.loaded), *inherited_limits(cell.tf)],
        {*without_nccl, *on_ptx},
        {**made_with, **({"ptx_mended": survey.mended} if survey.mended else {})},
    )


def _jobs(name: str, unpacked: Unpacked, choice: ImageChoice) -> list[CompileJob]:
    return [CompileJob(name, unpacked.files[name], source, gpu) for source, gpu in choice.compile]


def _survey(cell: Cell, code: DeviceCode) -> _Survey:
    survey = _Survey(loaded=code.fatbins)
    for fatbin, count in code.loaded:
        choice = select(fatbin, cell.cc, cell.ptx)
        used = (*choice.keep, *(source for source, _ in choice.compile))
        survey.mended += count * any(image.mislabelled for image in used)
        if fatbin.bare and not fatbin.empty:
            survey.bare_without_native_code.update(
                {gpu: count for gpu in cell.cc if not fatbin.best("sass", gpu)}
            )
        if fatbin.nccl:
            survey.without_nccl.update(choice.without_code)
        elif not fatbin.empty:
            survey.without_code.update(dict.fromkeys(choice.without_code, count))
            survey.without_ptx.update({gpu: count for gpu in cell.ptx if not ptx_for(fatbin, gpu)})
    return survey


def _refuse_gaps(survey: _Survey) -> None:
    """Refuse a wheel that cannot serve the cell. Only NCCL may lack code, as one GPU works without it."""
    if not survey.loaded:
        raise InputError("This wheel holds no GPU code to repack.", f"Start from a GPU wheel. {_USE_SOURCE}")
    if survey.bare_without_native_code:
        gpu, short = min(survey.bare_without_native_code.items())
        raise InputError(
            f"{short:,} of this wheel's kernels have no native code for {gpu}, and lie outside any fatbin, "
            "where a repack cannot add it. That is so in a wheel that was built for one GPU.",
            "Start from the official wheel, or use --method source.",
        )
    if survey.without_code:
        gpu, short = min(survey.without_code.items())
        raise InputError(
            f"{short:,} of this wheel's {survey.loaded:,} fatbins have no code and no PTX for {gpu}.",
            _USE_SOURCE,
        )
    if survey.without_ptx:
        gpu, short = min(survey.without_ptx.items())
        raise InputError(
            f"{short:,} of this wheel's {survey.loaded:,} fatbins have no PTX that {gpu} can load.",
            "Leave +ptx out, or use --method source.",
        )


def _rewrite(file: Span, choice: ImageChoice, compiled: Mapping[CompileJob, bytes]) -> list[Capability]:
    """Rewrite one fatbin. Returns the GPUs whose compiled code did not fit, and which keep PTX instead."""
    fitting = dict(compiled)
    while True:
        dropped = [job for job in compiled if job not in fitting]
        kept = {*choice.keep, *(job.source for job in dropped)}
        sass = [
            _stored(file, image) for image in choice.fatbin.images if image in kept and image.kind != "ptx"
        ]
        ptx = [
            _stored(file, image) for image in choice.fatbin.images if image in kept and image.kind == "ptx"
        ]
        images = [*sass, *fitting.values(), *ptx]
        if fatbins.fits(choice.fatbin, images):
            fatbins.rewrite(file, choice.fatbin, images)
            return [job.gpu for job in dropped]
        if not fitting:
            raise InputError(
                f"The fatbin at offset {choice.fatbin.offset:,} has no room for working code.", _USE_SOURCE
            )
        fitting.popitem()


def _stored(file: Span, image: GpuImage) -> bytes:
    if image.mislabelled:
        return with_ptx(file, image, mended_text(file, image))
    content_of(file, image)  # what is kept must at least unpack
    return stored_bytes(file, image)


def _limits(
    jobs: Sequence[CompileJob],
    without_nccl: Sequence[Capability],
    left_as_ptx: Mapping[Capability, int],
    total: int,
) -> list[str]:
    limits = []
    if without_nccl:
        limits.append(
            f"For one GPU only: NCCL has no code for {', '.join(map(str, without_nccl))} and no PTX to make "
            "it from, so NCCL collectives (the default of MirroredStrategy) cannot be relied on."
        )
    limits += [
        f"{count:,} of {total:,} fatbins had no room for sm_{gpu.arch} code and keep their PTX, "
        "which the driver compiles on first use."
        for gpu, count in sorted(left_as_ptx.items())
    ]
    newer = sorted(
        {(job.gpu, job.source.declared.cc) for job in jobs if not job.source.declared.cc.runs_on(job.gpu)}
    )
    limits += [
        f"The sm_{gpu.arch} code was compiled from PTX for {source} and uses no newer instructions. "
        "TensorFlow's warning that kernels will be JIT-compiled still prints."
        for gpu, source in newer
    ]
    return limits
