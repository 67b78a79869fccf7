"""What a log says about the machine, and what the compatibility data adds to that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from tfwheels.compat.cuda import Toolkit, oldest_toolkit_for, toolkit, toolkits
from tfwheels.compat.gpus import Capability, capability, capability_of_product
from tfwheels.compat.releases import Release, release, releases
from tfwheels.compat.versions import minor_of, numbers
from tfwheels.errors import InputError
from tfwheels.faults import sonames
from tfwheels.faults.observed import Observed


def operating_system(seen: Observed) -> str:
    """`windows` or `macos`. It is empty for Linux, which includes WSL, and where the log does not say."""
    if "windows_program" in seen:
        return "" if "wsl" in seen and "linux_program" in seen else "windows"
    if "macos_loader" in seen and "container" not in seen:
        return "macos"
    if "linux_program" in seen or "wsl" in seen or "container" in seen:
        return ""
    if "macos_program" in seen:
        return "macos"
    return "windows" if "windows_named" in seen else "macos" if "macos_named" in seen else ""


def tf_release(seen: Observed) -> Release | None:
    return _known_release(seen.value("tf"))


def _known_release(version: str) -> Release | None:
    known = "." in version and numbers(version) >= numbers(releases()[0].minor)
    return release(version) if known else None


def capabilities(seen: Observed) -> list[Capability]:
    """The compute capabilities that the log states, or else those of the GPUs that it names."""
    stated = [
        read_capability(one.fields.get("cc") or "{major}.{minor}".format(**one.fields))
        for one in seen.sightings("cc")
    ]
    named = [_product(name) for name in seen.values("gpu_name", "name")]
    # With white space removed, "RTX 3070 8GB" gives the number 30708.
    # "RTX 5000" is as often a series as a card.
    models = [number[:4] for number in seen.values("gpu_name", "rtx") if number[1:4] != "000"]
    named += [capability_of_product(f"RTX {model}") for model in models]
    return [cc for cc in stated if cc] or [cc for cc in named if cc]


def read_capability(text: str) -> Capability | None:
    try:
        return capability(text) if text[:1].isdecimal() else None
    except InputError:
        return None


def pip_majors(seen: Observed) -> list[int]:
    """The CUDA majors of which pip has installed NVIDIA's packages."""
    # With white space removed, the package's own version follows the two digits of the major.
    return sorted({int(digits[:2]) for digits in seen.values("pip_cuda", "major") if digits[:2].isdecimal()})


def toolkits_present(seen: Observed) -> list[Toolkit]:
    """The CUDA toolkits that the log shows on the machine: in a path, from nvcc, or in a package list."""
    versions = [minor_of(version) for version in seen.values("toolkit", "toolkit") if "." in version]
    versions = versions or [f"{major}.0" for major in pip_majors(seen)]
    return [kit for kit in toolkits() if kit.version in versions]


def toolkits_wanted(seen: Observed, missing: Iterable[str] = ()) -> list[Toolkit]:
    """The toolkits that suit this TensorFlow, going by the libraries it asked for, or else by its version."""
    asked = [*missing, *map(sonames.from_dll, seen.values("library_opened", "library"))]
    tf = tf_release(seen)
    own = toolkit(tf.cuda) if tf else None
    return sonames.toolkits_with(asked or ([own.soname("cudart"), own.soname("cusolver")] if own else []))


def cuda_wanted(seen: Observed, missing: Iterable[str] = ()) -> str:
    kits, tf = toolkits_wanted(seen, missing), tf_release(seen)
    return tf.cuda if tf and (not kits or toolkit(tf.cuda) in kits) else sonames.span(kits)


def values_for_texts(seen: Observed, own: Mapping[str, str]) -> dict[str, str]:
    """The values for a cause's summary and fix: the log's facts, `own`, and what the data adds to them."""
    values = {name: seen.value(name) for name in ("tf", "python", "driver", "driver_cuda")}
    values.update(cc=next(map(str, capabilities(seen)), ""), cuda=cuda_wanted(seen))
    values.update(own)
    if cc := read_capability(values.get("arch") or values["cc"]):
        first = oldest_toolkit_for(cc)
        dropped = next((kit for kit in toolkits() if min(kit.capabilities) > cc), None)
        values.update(cc=str(cc), first_cuda=first.version if first else "")
        values.update(dropped_in=dropped.version if dropped else "")
    wanted = values["cuda"].removesuffix(".x")
    if kits := [kit for kit in toolkits() if f"{kit.version}.".startswith(f"{wanted}.")]:
        values.update(least_driver=kits[-1].driver, needed_cuda=kits[-1].version)
    tf, newest = tf_release(seen), releases()[-1]
    values.update(
        release=seen.value("tf") if tf else "", newest_tf=newest.minor, newest_pythons=_pythons(newest)
    )
    if asked := _known_release(values.get("asked", "")):
        values["asked_pythons"] = _pythons(asked) if asked.known else ""
    if "." in values["python"]:
        suiting = [one.minor for one in releases() if minor_of(values["python"]) in one.pythons]
        values["suiting_tf"] = " to ".join(dict.fromkeys(suiting[:1] + suiting[-1:]))
    values.update(system=operating_system(seen), arm="yes" * ("arm" in seen))
    if tag := values.get("python_tag"):
        values["wheel_python"] = f"{tag[0]}.{tag[1:]}"
    # A limit such as 4.99.0 is no release. Bazelisk takes 4.x for the newest of that major.
    values["newest_bazel"] = re.sub(r"\.99\.\d+$", ".x", values.get("most", ""))
    if built := values.get("built_cudnn"):
        values["cudnn"] = minor_of(built)
    return values


def _pythons(tf: Release) -> str:
    return f"{tf.pythons[0]} to {tf.pythons[-1]}"


def _product(squeezed: str) -> Capability | None:
    words = re.sub(r"(?i)nvidia|geforce|tesla|laptop", " ", squeezed)
    return capability_of_product(re.sub(r"(?i)(gtx|rtx|titan|quadro|pro)", r" \1 ", words))
