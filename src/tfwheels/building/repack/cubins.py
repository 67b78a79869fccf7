"""Compile PTX to native code on all cores, and cache each result under the hash of its PTX."""

from __future__ import annotations

import hashlib
import os
import shutil
import socket
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from tfwheels.binaries import ptx
from tfwheels.binaries.images import GpuImage, content_of
from tfwheels.binaries.span import Span, file_named_in_errors
from tfwheels.building.repack.resources import compile_jobs
from tfwheels.building.repack.toolchain import open_toolchain, packages_to_compile_with
from tfwheels.cache import cache_dir, in_use
from tfwheels.compat.gpus import Capability
from tfwheels.compat.versions import numbers
from tfwheels.errors import MachineError
from tfwheels.files import locked, make_folder, partial_file, remove_abandoned_partials
from tfwheels.host.slurm import current_job
from tfwheels.progress import Reporter

_CHECKSUM_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True)
class CompileJob:
    """One PTX image to compile for one GPU."""

    member: str  # the library's name in the wheel
    file: Span
    source: GpuImage
    gpu: Capability

    def text(self) -> bytes:
        with file_named_in_errors(self.member):
            return mended_text(self.file, self.source)


def mended_text(file: Span, image: GpuImage) -> bytes:
    """An image's PTX, without the `a` of a `.target sm_90a` that its header does not declare."""
    text = content_of(file, image)
    return ptx.without_suffix(text) if image.mislabelled else text


class Cubins:
    """The compiled images of some jobs. They stay on disk, and `image` reads one at a time.

    A file of the cache holds a checksum and then the image. One that does not match is compiled again.
    """

    def __init__(self, jobs: Sequence[CompileJob], cuda: str, reporter: Reporter) -> None:
        self._reporter = reporter
        self._file_names: dict[CompileJob, str] = {}
        versions = {"1.0"}
        for job in jobs:
            text = job.text()
            self._file_names[job] = f"sm{job.gpu.arch}-{hashlib.sha256(text).hexdigest()}"
            versions.add(ptx.isa_version_of(text) or "1.0")
        self._packages = packages_to_compile_with(cuda, max(versions, key=numbers))
        self._folder = cache_dir("cubins", f"ptxas-{self._packages.nvcc}")

    @contextmanager
    def compiled(self) -> Iterator[dict[str, Any]]:
        """Compile what the cache lacks, and give the facts for the record. Call `image` inside the block."""
        distinct = list({name: job for job, name in self._file_names.items()}.values())
        with in_use(self._folder, self._reporter):
            count, seconds = self._fill_cache(distinct)
            yield {
                "ptxas": self._packages.nvcc,
                "nvfatbin": self._packages.nvfatbin,
                "ptx_compiled": count,
                "ptx_cached": len(distinct) - count,
                "ptxas_cpu_seconds": round(seconds, 1),
            }

    def image(self, job: CompileJob) -> bytes:
        """The job's native code, as a fatbin stores it."""
        if image := self._cached(job):
            return image
        self._fill_cache([job])  # it was deleted or damaged since it was compiled
        if image := self._cached(job):
            return image
        raise MachineError(
            f"{self._folder} does not give back what was written to it.",
            "Check that disk, or point TFWHEELS_CACHE_DIR at another.",
        )

    def _fill_cache(self, jobs: list[CompileJob]) -> tuple[int, float]:
        """Returns how many of the jobs had to be compiled, and the CPU seconds that took."""
        if not self._folder.is_dir() and (self._folder.is_file() or self._folder.is_symlink()):
            self._folder.unlink(missing_ok=True)
        make_folder(self._folder)
        os.utime(self._folder)  # `clean` removes what has gone unused for longest
        if not (missing := self._uncached(jobs)):
            return 0, 0.0
        with self._turn_to_compile(jobs):
            if not (missing := self._uncached(missing)):  # the run that held the lock has compiled them
                return 0, 0.0
            remove_abandoned_partials(self._folder)
            return len(missing), self._compile_all(missing, cached=len(jobs) - len(missing))

    @contextmanager
    def _turn_to_compile(self, jobs: list[CompileJob]) -> Iterator[None]:
        """Wait for any run that compiles the same code, and for any that is using the same cores.

        The nodes of a cluster share the cache, and must not wait for each other's different code.
        """
        code = [self._folder.name, *sorted(self._file_names[job] for job in jobs)]
        cores = [socket.gethostname(), str(current_job())]
        with ExitStack() as stack:
            for words, what in ((code, "the same GPU code"), (cores, "GPU code on this machine")):
                lock = cache_dir("locks", f"cubins-{hashlib.sha256(repr(words).encode()).hexdigest()[:16]}")
                stack.enter_context(locked(lock, what, self._reporter, temporary=True))
            yield

    def _uncached(self, jobs: list[CompileJob]) -> list[CompileJob]:
        return [job for job in jobs if not self._cached(job)]

    def _cached(self, job: CompileJob) -> bytes | None:
        try:
            stored = (self._folder / self._file_names[job]).read_bytes()
        except OSError:
            return None
        checksum, image = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return image if self._checksum(job, image) == checksum else None

    def _store(self, job: CompileJob, image: bytes) -> None:
        path = self._folder / self._file_names[job]
        shutil.rmtree(path, ignore_errors=True)  # a rename replaces anything but a folder
        with partial_file(self._folder) as partial:
            partial.write_bytes(self._checksum(job, image) + image)
            partial.replace(path)

    def _checksum(self, job: CompileJob, image: bytes) -> bytes:
        """It covers the file's name too, so that the code of other PTX is never taken for this job's."""
        return hashlib.sha256(self._file_names[job].encode() + image).digest()

    def _compile_all(self, jobs: list[CompileJob], cached: int) -> float:
        """The longest go first, so that no core is left alone with one at the end. Returns CPU seconds."""
        jobs = sorted(jobs, key=lambda job: -job.source.content_size)
        workers = compile_jobs(jobs[0].source.content_size)
        with open_toolchain(self._packages, self._reporter) as toolchain:
            self._reporter.note(
                f"Compiling {len(jobs):,} PTX modules with ptxas {self._packages.nvcc}, {workers} at a time"
                + (f"; {cached:,} more are in the cache" if cached else "")
            )

            def compile_one(job: CompileJob) -> int:
                what = f"the PTX at offset {job.source.offset:,} of {job.member}"
                self._store(job, toolchain.pack(toolchain.assemble(job.text(), job.gpu, what), job.gpu))
                return job.source.content_size

            done, whole = 0, sum(job.source.content_size for job in jobs)
            pool = ThreadPoolExecutor(workers)
            try:
                for future in as_completed([pool.submit(compile_one, job) for job in jobs]):
                    done += future.result()
                    self._reporter.progress("Compiling PTX", done, whole, in_bytes=True)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                toolchain.stop()
                pool.shutdown()
        return toolchain.cpu_seconds
