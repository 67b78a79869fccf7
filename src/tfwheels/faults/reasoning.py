"""Work out the findings of one attempt.

Most signs name their cause outright. Others are symptoms, such as "no kernel image is available", whose
cause depends on the versions and the GPU that the rest of the log shows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tfwheels.compat.cuda import first_cudnn_without, toolkits
from tfwheels.compat.gpus import Capability
from tfwheels.compat.releases import Trait, releases
from tfwheels.compat.versions import numbers
from tfwheels.faults import facts, sonames
from tfwheels.faults.conditions import evidence_for
from tfwheels.faults.finding import Finding
from tfwheels.faults.observed import Observed, Sighting
from tfwheels.faults.ranking import in_order
from tfwheels.faults.table import causes

# A cause, the line that shows it, and values for its texts.
Verdict = tuple[str, Sighting, Mapping[str, str]]


def findings_of(seen: Observed) -> list[tuple[Finding, Sighting]]:
    """One finding per cause, root cause first, each with what shows it."""
    verdicts = [*_named(seen), *_op_faults(seen), *_kernel_faults(seen)]
    if "bazel" not in seen:  # a build imports TensorFlow, and needs no GPU to do it
        verdicts += [*_driver_faults(seen), *_library_faults(seen)]
    verdicts = _with_combinations(verdicts, seen)
    findings: dict[str, Finding] = {}
    shown_by: dict[str, Sighting] = {}
    for name, sighting, values in reversed(verdicts):
        finding = causes()[name].finding(facts.values_for_texts(seen, values))
        findings[name] = replace(finding, severity="warning") if sighting.weak else finding
        shown_by[name] = sighting
    if findings.keys() & {"gpu-too-new-for-wheel", "gpu-too-old-for-wheel", "gpu-code-missing"}:
        findings.pop("ptx-jit-slow-start", None)
    return [(one, shown_by[one.cause]) for one in in_order(list(findings.values()), shown_by, seen)]


def only_the_import_looked(seen: Observed) -> bool:
    """Whether the one sign of GPU trouble is the warning about libcudart, which comes early in the import."""
    stems = [sonames.stem(sonames.from_dll(name)) for name in seen.values("dso_missing", "library")]
    later = seen.first("gave_up", "no_gpu_listed", "gpu_found", "driver_did_not_start", "trained")
    return stems == ["cudart"] and not later


def _with_combinations(verdicts: list[Verdict], seen: Observed) -> list[Verdict]:
    """Add the causes whose `when` holds, and drop those that a more exact cause `replaces`."""
    found = {name: sighting for name, sighting, _ in reversed(verdicts)}
    added: list[Verdict] = []
    for cause in causes().values():
        if evidence := next(filter(None, (evidence_for(one, seen, found) for one in cause.when)), None):
            found.setdefault(cause.id, evidence)
            added.append((cause.id, evidence, evidence.fields))
    replaced = {other for name in found for other in causes()[name].replaces}
    return [verdict for verdict in verdicts + added if verdict[0] not in replaced]


def _named(seen: Observed) -> Iterator[Verdict]:
    """The causes whose own signs were seen."""
    in_build = "bazel" in seen
    for name in filter(causes().__contains__, seen.names()):
        sightings = sorted(seen.sightings(name), key=lambda one: (one.weak, not one.fields))
        values = {key: value for one in reversed(sightings) for key, value in one.fields.items()}
        if in_build and name == "ptxas-too-old" and "arch" in values:
            yield "gpu-arch-unknown-to-compiler", sightings[0]._replace(weak=False), values
        else:
            yield name, sightings[0], values
    if module := seen.first("no_module"):
        name = module.fields["module"]
        is_own = name.startswith(("tensorflow.", "_pywrap", "pywrap"))  # the build makes those itself
        if (in_build and not is_own) or name in ("keras_preprocessing", "keras_applications"):
            yield "python-build-dependency-missing", module, module.fields
        elif name == "tensorflow":
            yield "tensorflow-missing", module, {}
    if killed := seen.first("killed"):
        yield "out-of-memory" if in_build else "process-killed", killed, {}


def _driver_faults(seen: Observed) -> Iterator[Verdict]:
    missing = _missing(seen)
    if unversioned := missing.get("libcuda.so"):
        yield "wsl-libcuda-not-on-path" if "wsl" in seen else "driver-link-missing", unversioned, {}
    no_driver = _sign_of_no_driver(seen)
    trouble = no_driver or seen.first("no_device", "gave_up", "no-cuda-runtime", "no_gpu_listed")
    if too_old := seen.first("driver-insufficient"):
        yield from _driver_versions(seen, too_old)
    if not trouble or "gpu_listed" in seen:
        return
    yield from _driver_versions(seen, trouble)
    if "gpu_found" in seen or "gave_up" in seen:  # each needs a driver that lists a GPU
        return
    hidden = _hiding_value(seen)
    without_gpus = "docker_run" in seen and not re.search(
        r"--gpus|--nv|--runtime=?nvidia|nvidia\.com/gpu", seen.value("docker_run", "onward")
    )
    if hidden is not None and not no_driver:
        yield "cuda-visible-devices", seen.first("visible") or trouble, {"visible": f"'{hidden}'"}
    elif without_gpus or (no_driver and "container" in seen):
        yield "container-without-gpu", trouble, {}
    elif no_driver:
        yield "wsl-libcuda-not-on-path" if "wsl" in seen else "driver-missing", no_driver, {}
    elif "no_device" in seen:
        chosen = next(reversed(seen.values("visible", "visible")), "0")
        yield "no-gpu-found", trouble, {} if chosen == "0" else {"visible": f"'{chosen}'"}


def _sign_of_no_driver(seen: Observed) -> Sighting | None:
    sign = _missing(seen).get(sonames.DRIVER) or seen.first("no_libcuda")
    # WSL has no kernel driver even when all is well. There, "no device" shows that the driver did answer.
    if not ("wsl" in seen and "no_device" in seen):
        sign = sign or seen.first("no_kernel_driver")
    # A Jetson has a driver and no nvidia-smi. Other ARM boards and Macs need neither.
    has_nvidia_smi = "arm" not in seen and facts.operating_system(seen) != "macos"
    return sign or (seen.first("no_nvidia_smi") if has_nvidia_smi else None)


def _driver_versions(seen: Observed, trouble: Sighting) -> Iterator[Verdict]:
    driver, library, kits = seen.value("driver"), seen.value("libcuda_version"), facts.toolkits_wanted(seen)
    if driver and library and numbers(driver)[:2] != numbers(library)[:2]:
        values = {"module_version": driver, "library_version": library}
        yield "driver-library-mismatch", seen.first("libcuda_version") or trouble, values
    if driver and kits and numbers(driver) < numbers(kits[0].driver):
        yield "driver-too-old", seen.first("driver") or trouble, {}


def _hiding_value(seen: Observed) -> str | None:
    """The value of CUDA_VISIBLE_DEVICES, where the log shows that it names no GPU of this machine."""
    values = seen.values("visible", "visible")
    if not values:
        return None
    first = values[-1].strip("'").partition(",")[0]
    if first.isdecimal():
        indexes = seen.values("gpu_index", "index")
        return values[-1] if indexes and first not in {"0", *indexes} else None
    if first.lower().startswith(("gpu-", "mig-")):
        return None
    return values[-1] if "no_device" in seen or first in ("", "-1") else None


def _library_faults(seen: Observed) -> Iterator[Verdict]:
    missing, gave_up = _missing(seen), seen.first("gave_up")
    if not gave_up and any(_op_faults(seen)):
        return
    toolkit = {name: sighting for name, sighting in missing.items() if sonames.is_toolkit(name)}
    cudnn = {name: sighting for name, sighting in missing.items() if sonames.is_cudnn(name)}
    for cupti in [name for name in toolkit if sonames.stem(name) == "cupti"]:
        yield "cupti-missing", toolkit[cupti], toolkit.pop(cupti).fields
    wanted, present = facts.toolkits_wanted(seen, toolkit), facts.toolkits_present(seen)
    others = [kit.version for kit in present if wanted and kit not in wanted]
    optional = "cudart-optional" in seen or (only_the_import_looked(seen) and "crashed" in seen)
    if optional and len(toolkit) == 1 and not _wants_gpu(seen) and not others:
        toolkit = {}  # the import's own try, in a program that never asked for a GPU
    hint = seen.first("no-cuda-runtime") if "gpu_listed" not in seen else None
    first = next(iter({**toolkit, **cudnn}.values()), gave_up or (hint and hint._replace(weak=True)))
    if not first:
        return
    as_logged = ", ".join(sighting.fields["library"] for sighting in toolkit.values())
    values = {"libraries": as_logged, "cuda": facts.cuda_wanted(seen, toolkit)}
    if not first.weak and _has_pip_libraries(seen, [*toolkit, *cudnn]):
        yield "pip-nvidia-libs-not-found", first, {}
        return
    searched = set(seen.values("toolkit_searched", "toolkit"))
    off_the_path = present and not searched & {kit.version for kit in present}
    if off_the_path and not others and "cudart" in map(sonames.stem, toolkit):
        yield "cuda-not-on-path", first, values
    elif toolkit or (not cudnn and others and len(others) == len(present)):
        only_others = others and len(others) == len(present)
        found = others[0] if only_others else _toolkit_that_loaded(seen, list(toolkit))
        yield (
            "cuda-version-mismatch" if found else "cuda-library-not-found",
            first,
            {**values, "found": found},
        )
    elif not cudnn and (major := _cudnn_not_installed(seen)):
        yield "cudnn-missing", first, {"cudnn": major}
    elif not cudnn:
        yield "gpu-libraries-not-found", first, {}
    for name, sighting in list(cudnn.items())[:1]:
        yield "cudnn-missing", sighting, {**sighting.fields, "cudnn": _major(name), "cuda": values["cuda"]}


def _wants_gpu(seen: Observed) -> bool:
    """Whether the log shows a GPU, or a wish for one that no fault of the driver accounts for."""
    if seen.first("gave_up", "gpu_found") or ("driver" in seen and "no_gpu_listed" in seen):
        return True
    if _sign_of_no_driver(seen) or seen.first("no_device", "driver_did_not_start"):
        return False
    wish = seen.first("gpu_wanted", "asks_for_gpus", "no_gpu_listed", "driver", "gpu_name", "toolkit")
    return bool(wish) and "gpu_listed" not in seen


def _has_pip_libraries(seen: Observed, missing: list[str]) -> bool:
    """Whether pip's NVIDIA packages are installed, and are the ones that TensorFlow wants."""
    wanted = {kit.major for kit in facts.toolkits_wanted(seen, filter(sonames.is_toolkit, missing))}
    installed, tf = set(facts.pip_majors(seen)), facts.tf_release(seen)
    if (wanted and installed and not wanted & installed) or (not missing and _cudnn_not_installed(seen)):
        return False
    if missing and all(map(sonames.is_cudnn, missing)) and installed:
        return seen.value("pip_cudnn").partition(".")[0] in map(_major, missing)
    if tf and not tf.has(Trait.AND_CUDA):
        return bool(installed)
    return "pip_nvidia" in seen


def _cudnn_not_installed(seen: Observed) -> str:
    """The major that the release wants, where the log shows only others installed."""
    versions = [*seen.values("pip_cudnn", "pip_cudnn"), *seen.values("system_cudnn", "system_cudnn")]
    tf, installed = facts.tf_release(seen), {version.partition(".")[0] for version in versions}
    wanted = tf.cudnn.partition(".")[0] if tf else ""
    return wanted if installed and wanted not in installed else ""


def _toolkit_that_loaded(seen: Observed, missing: list[str]) -> str:
    """The toolkit that has what loaded and lacks what did not."""
    opened = sonames.toolkits_with(seen.values("library_opened", "library"))
    return sonames.span([kit for kit in opened if not any(sonames.provides(kit, name) for name in missing)])


def _op_faults(seen: Observed) -> Iterator[Verdict]:
    """Faults of a custom op: it lacks a symbol, or a CUDA library that TensorFlow itself did not ask for."""
    own = {sonames.from_dll(name) for name in seen.values("dso_missing", "library")}
    opened = {sonames.stem(name) for name in seen.values("library_opened", "library")}
    for sighting in seen.sightings("library_missing"):
        name = sighting.fields["library"]
        by_an_op = "op_loading" in seen or ("import_error" in seen and sonames.stem(name) in opened)
        if by_an_op and name not in own and (sonames.is_toolkit(name) or sonames.is_cudnn(name)):
            op_cuda = sonames.span(sonames.toolkits_with([name]))
            values = {"library": name, "op_cuda": op_cuda, "cuda": facts.cuda_wanted(seen, own)}
            yield "custom-op-cuda-mismatch", sighting, values
    for sighting in seen.sightings("undefined_symbol") if "op_loading" in seen else ():
        symbol = sighting.fields["symbol"]
        if re.match(r"_*cu(da|blas|dnn|solver|sparse|fft)", symbol):
            yield "op-lacks-cuda-symbol", sighting, {}
        elif re.match(r"TF_|_Z\w*(tensorflow|tsl|absl|xla|protobuf|stream_executor|Eigen|St\d)", symbol):
            yield "custom-op-symbol-undefined", sighting, {}
        else:
            yield "custom-op-lacks-symbol", sighting, {}


def _kernel_faults(seen: Observed) -> Iterator[Verdict]:
    """Is the GPU below the range of the wheel's code, or above it?"""
    gpus, tf, kits = facts.capabilities(seen), facts.tf_release(seen), facts.toolkits_wanted(seen)
    lowest = min((tf or releases()[-1]).sass)
    # Where the log does not say which wheel it is, only a GPU that the oldest CUDA knows can be too old.
    newest = tf.ptx if tf else max((kits or toolkits())[0].capabilities)
    if jit := seen.first("jit_warning"):
        cc = facts.read_capability(jit.fields["cc"])
        gpus = [cc] if cc else gpus
        yield "gpu-too-old-for-wheel" if cc and cc < lowest else "ptx-jit-slow-start", jit, _about(gpus)
    above = [cc for cc in gpus if cc > newest]
    if refused := seen.first("no_kernel_image", "invalid_ptx"):
        # Without the release, the kernel may as well be a custom op's, above all in TensorFlow 1's time.
        may_be_an_op = not tf and seen.first("tensorflow_1", "invalid_device_function")
        if gpus and min(gpus) < lowest and not may_be_an_op:
            yield "gpu-too-old-for-wheel", refused, _about(sorted(gpus))
        elif above and (tf or kits or max(above) > releases()[-1].ptx):
            yield "gpu-too-new-for-wheel", refused, _about(above)
        else:
            yield "gpu-code-missing", refused, _about(sorted(gpus))
    # Older releases do not warn of a GPU that is a generation ahead of their CUDA.
    ahead = [cc for cc in above if kits and cc.major > max(kits[-1].capabilities).major]
    failed = seen.first("cudnn-failed")
    uses_cuda = "gave_up" not in seen and seen.first("gpu_listed", "library_opened")
    if ahead and failed:
        yield "gpu-too-new-for-wheel", failed, _about(ahead)
    elif ahead and uses_cuda and (stated := seen.first("cc")):
        yield "ptx-jit-slow-start", stated, _about(ahead)
    dropped = first_cudnn_without(min(gpus)) if gpus else None
    if failed and dropped and _loaded_cudnn(seen) >= numbers(dropped.version):
        yield "cudnn-drops-gpu", failed, _about(sorted(gpus))


def _loaded_cudnn(seen: Observed) -> tuple[int, ...]:
    """8904 is 8.9.4, and 91400 is 9.14.0."""
    number = int(seen.value("loaded_cudnn").partition(".")[0] or 0)
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return major, rest // 100


def _about(gpus: list[Capability]) -> dict[str, str]:
    return {"cc": str(gpus[0])} if gpus else {}


def _major(soname: str) -> str:
    return soname.partition(".so.")[2].partition(".")[0]


def _missing(seen: Observed) -> dict[str, Sighting]:
    """The libraries that did not load, and that no later try opened, by their Linux names."""
    sightings = [*seen.sightings("dso_missing"), *seen.sightings("library_missing")]
    opened = {one.fields["library"]: one.place.line for one in seen.sightings("library_opened")}
    innocent = set(_not_to_blame(seen))
    missing: dict[str, Sighting] = {}
    for one in sorted(sightings, key=lambda one: one.place.line):
        name = one.fields["library"]
        if opened.get(name, 0) < one.place.line and (name, one.place.line) not in innocent:
            missing.setdefault(sonames.from_dll(name), one)
    return missing


def _not_to_blame(seen: Observed) -> Iterator[tuple[str, int]]:
    """The libraries that a line reports as missing and that are not the fault, with that line's number.

    In "could not load A: B is missing", A is installed. If A is TensorRT, the GPU works without B.
    """
    for one in seen.sightings("library_lacks_another"):
        library, needed = one.fields["library"], one.fields["needed"]
        if library != needed and (sonames.is_toolkit(library) or sonames.is_cudnn(library)):
            yield library, one.place.line
        elif library.startswith("libnvinfer"):
            yield needed, one.place.line
