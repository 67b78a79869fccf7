"""tfwheels verify"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from tfwheels.api.verify import verify as api_verify
from tfwheels.cli import output
from tfwheels.cli.command import command
from tfwheels.errors import MachineError

if TYPE_CHECKING:
    from tfwheels.verifying.results import Verification


@command(
    help={
        "wheel": "Verify this file, which need not be one of ours.",
        "dist": "Verify this folder's wheels (default: dist). With --wheel or --from, evidence goes here.",
        "from_": "Verify what is published: github:OWNER/REPO, a folder, a site or an index.",
        "cell": "Only wheels whose cell id or file name matches this glob. May be repeated.",
        "only_missing": "Skip wheels that have passed such a run already.",
        "reproduce": "Make each repack again from the official wheel, and compare every file.",
        "device": "gpu (the default), cpu, or none for the static checks alone.",
        "cuda_packages": "With --device cpu, also install CUDA and ask TensorFlow's loader for it.",
        "cpu": "noavx: run a wheel that has no record or variant on an emulated CPU without AVX.",
        "runner": "container, venv, or auto (the default): a container where an engine can run one.",
        "engine": "docker, podman or apptainer. Default: TFWHEELS_ENGINE, or else the one that is there.",
        "image": "The container's base image (default: the Ubuntu that the wheel is for).",
        "interpreter": "The Python that makes the virtual environment (default: found, or fetched).",
        "keep": "Keep the virtual environment.",
        "fetch_only": "Check nothing: get the packages and the Python or image that --offline will need.",
        "offline": "Use no network: take everything from the wheelhouse, or from what --fetch-only got.",
        "slurm": "Verify in Slurm jobs: one for each wheel on each kind of GPU that runs it.",
        "matrix": "With --slurm, the matrix file whose `runners.slurm` declares the GPUs.",
        "dry_run": "With --slurm, print the jobs' scripts and submit nothing.",
        "timeout": "How long one check may take before it counts as hung (default: 10m).",
        "junit": "Write JUnit XML to this file.",
        "json": "Print the results as JSON.",
    },
    flags_of=api_verify,
)
def verify(json: bool = False, **flags: Any) -> int:
    """Check wheels, run them on this machine's GPU, and write the evidence that `publish` asks for.

    A wheel that this machine cannot run is listed as skipped. A pass on the CPU never counts as a pass on a
    GPU. Under GitHub Actions, the results also go to the job summary.
    """
    from tfwheels.verifying.results import exit_code

    results = api_verify(
        **flags, progress=output.ProgressPrinter(partial(_show, quietly=json or flags["dry_run"]))
    )
    if json:
        output.result_json({"wheels": [result.as_json() for result in results]})
    elif flags["dry_run"]:
        output.result_scripts([result.job.script for result in results if result.job])
    elif len(results) > 1:
        output.result_table(
            ["WHEEL", "THIS RUN", "ALL EVIDENCE"], ([r.wheel, r.summary, r.overall] for r in results)
        )
    if flags["wheel"] and not flags["dry_run"] and all(one.skipped and not one.verdict for one in results):
        raise MachineError(
            f"This machine cannot verify the wheel: {results[0].skipped}.", "Use one that can."
        )
    return exit_code(results)


def _show(result: Verification, *, quietly: bool) -> None:
    if result.error:
        output.error(result.error, about=result.wheel)
    if quietly or result.error:
        return
    width = max((len(result.label_of(check)) for check in result.checks), default=0)
    lines = [f"{result.wheel}, on {result.job.node}" if result.job else result.wheel]
    for check in result.checks:
        status = "FAILED" if check.status == "failed" else check.status
        detail = f"{check.cause}: {check.detail}" if check.cause else check.detail
        lines.append(f"  {status:7}  {result.label_of(check):{width}}  {detail}")
        if check.fix:
            lines.append(f"  {'':7}  {'':{width}}  Fix: {check.fix}")
    lines.append(f"  Result: {'; '.join(filter(None, [result.summary, result.overall]))}")
    if result.evidence_file:
        lines.append(f"  Evidence: {result.evidence_file}")
    output.result("\n".join(lines) + "\n")
