"""Turn what a log shows to be missing into the lines that install it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfwheels.compat import cuda_packages as packages
from tfwheels.compat.gpus import capability
from tfwheels.compat.releases import Trait, default_release, release
from tfwheels.faults import Need
from tfwheels.fit.install import InstallRecipe, official_recipe

# Where pip's and conda's packages put their files depends on the environment, which `env` looks at.
_FIND_THEM = 'eval "$(tfwheels env)"'


def install_lines(need: Need) -> tuple[str, ...]:
    """Empty where the log does not give the versions: a guess could install the wrong CUDA."""
    gpus = [capability(need.capability)] if need.capability else []
    tf = release(need.tf) if need.tf else None
    if need.component == "tensorflow":
        recipe = official_recipe(default_release().latest, gpus)
        installs = replace(recipe, library_folders=(), xla_folder="")
        return (*installs.lines(), _FIND_THEM) if installs != recipe else tuple(recipe.lines())
    if not need.cuda:
        return ()
    if need.component == "compiler":
        return _lines(pip=[packages.pip_compiler(need.cuda, gpus)])
    if need.component == "cuda":
        from_pip = packages.pip_cuda(need.cuda) if tf and tf.has(Trait.AND_CUDA) else []
        return _lines(pip=from_pip) or _lines(conda=packages.conda_cuda(need.cuda))
    least = need.cudnn if "." in need.cudnn or not (tf and tf.cudnn.startswith(need.cudnn)) else tf.cudnn
    if not least:
        return ()
    if requirement := packages.pip_cudnn(need.cuda, least, gpus):
        return _lines(pip=[requirement])
    from_conda = packages.conda_cudnn(need.cuda, least, gpus)
    return _lines(conda=[packages.conda_cuda(need.cuda)[0], from_conda] if from_conda else [])


def _lines(pip: Sequence[str] = (), conda: Sequence[str] = ()) -> tuple[str, ...]:
    recipe = InstallRecipe(conda_packages=tuple(conda), requirements=tuple(pip))
    lines = recipe.lines() if pip else recipe.cuda_lines()
    return (*lines, _FIND_THEM) if lines else ()
